ducktb_suite(scripts)
