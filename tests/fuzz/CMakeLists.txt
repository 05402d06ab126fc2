# scripts/fuzz builds these with clang++ and runs them.
foreach(target fen move material betza engine)
  add_executable(${target}_fuzzer ${target}_fuzzer.cpp)
  target_link_libraries(${target}_fuzzer PRIVATE ducktb_table)
  target_link_options(${target}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(engine_fuzzer PRIVATE ducktb_engine)
target_compile_definitions(engine_fuzzer PRIVATE DUCKTB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
