ducktb_suite(packed ducktb_builder)
add_dependencies(packed_tests ducktb)
