ducktb_suite(scripts fmt::fmt)
