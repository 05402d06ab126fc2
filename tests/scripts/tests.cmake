ducktb_suite(scripts fmt::fmt)

# The benchmarks make this program too, and optimise it.
if(NOT DUCKTB_BENCHMARKS)
  add_executable(simulate_cores ${PROJECT_SOURCE_DIR}/benchmarks/simulate_cores.cpp)
  target_link_libraries(simulate_cores PRIVATE ducktb_builder CLI11::CLI11)
  target_compile_options(simulate_cores PRIVATE -O0)
endif()
add_dependencies(scripts_tests simulate_cores ducktb)
