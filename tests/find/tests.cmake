# Its brute force goes over whole boards.
if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
  list(APPEND optimised_suites find)
endif()
ducktb_suite(find ducktb_analysis ducktb_builder)
add_dependencies(find_tests ducktb)
