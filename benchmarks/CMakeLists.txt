find_package(benchmark CONFIG REQUIRED)

# Each source file is a program. They build their tables into the build tree.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ducktb_builder ducktb::ducktb benchmark::benchmark_main)
  target_compile_definitions(${name} PRIVATE DUCKTB_BINARY_DIR="${PROJECT_BINARY_DIR}")
endforeach()
