# scripts/fuzz builds these with clang++ and runs them.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ducktb_engine ducktb_analysis)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_compile_definitions(${name} PRIVATE DUCKTB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()
