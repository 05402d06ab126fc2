find_package(rapidcheck CONFIG REQUIRED)
ducktb_suite(results ducktb_builder ducktb::ducktb rapidcheck)
