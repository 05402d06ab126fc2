find_package(GTest CONFIG REQUIRED)

# Optimising a suite's own code takes longer than running it, unless it has loops over millions of positions.
set(optimised_suites answers kernels properties)
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set(optimised_suites)
endif()

# The unoptimised suites share one parse of the headers that they all include.
file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/no_code.cpp)
# HDF5 2 defines macros, and a precompiled header serves only those who define the same.
target_link_libraries(test_headers PRIVATE GTest::gmock fmt::fmt HDF5::HDF5)
set_target_properties(test_headers PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(test_headers PRIVATE -O0 ${CMAKE_CXX_COMPILE_OPTIONS_PIE})  # as for a program
target_precompile_headers(test_headers PRIVATE <gmock/gmock.h> <fmt/format.h> <filesystem> <fstream> <random> <thread>)

add_library(skip_guard OBJECT support/skip_guard.cpp)
target_link_libraries(skip_guard PRIVATE GTest::gtest)

# A suite is every source file of one folder under tests/.
function(ducktb_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  set_property(GLOBAL APPEND PROPERTY ducktb_suites ${name}_tests)
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main skip_guard fmt::fmt HDF5::HDF5 ${ARGN})
  target_compile_definitions(${name}_tests PRIVATE DUCKTB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   DUCKTB_BINARY_DIR="${PROJECT_BINARY_DIR}"
                                                   $<$<CONFIG:Sanitize>:DUCKTB_SANITIZED>)
  if(NOT name IN_LIST optimised_suites)
    target_compile_options(${name}_tests PRIVATE -O0)
    target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES LABELS googletest)
endfunction()

ducktb_suite(chess ducktb_table)
ducktb_suite(kernels ducktb_builder)
ducktb_suite(cli ducktb_cli)
add_dependencies(cli_tests ducktb)
ducktb_suite(engine ducktb_engine)
add_dependencies(engine_tests ducktb)
ducktb_suite(builder ducktb_builder nlohmann_json::nlohmann_json)
add_dependencies(builder_tests ducktb)
if(TARGET ducktb-mpi)
  ducktb_suite(cluster ducktb_builder)
  add_dependencies(cluster_tests ducktb ducktb-mpi)
endif()
ducktb_suite(web ducktb_web)
add_dependencies(web_tests ducktb)

ducktb_suite(analysis ducktb_analysis ducktb_builder)
add_dependencies(analysis_tests ducktb)

# These compare millions of values, which a sanitizer would take too long over.
if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
  ducktb_suite(answers ducktb_analysis ducktb_builder)
  # A conda compiler sees none of the system's libraries, even where CMake does.
  include(CheckIncludeFileCXX)
  unset(HAS_GAVIOTA_HEADER CACHE)
  check_include_file_cxx(gtb-probe.h HAS_GAVIOTA_HEADER)
  find_path(GAVIOTA_DIR kpk.gtb.cp4 PATHS /usr/share/gaviotatb/gtb4)
  if(HAS_GAVIOTA_HEADER AND GAVIOTA_DIR)
    target_link_libraries(answers_tests PRIVATE gaviotatb)
    target_compile_definitions(answers_tests PRIVATE DUCKTB_GAVIOTA_DIR="${GAVIOTA_DIR}")
  else()
    message(STATUS "The comparison with Gaviota's tables is left out (it needs libgaviotatb-dev and gaviotatb)")
    set_source_files_properties(answers/gaviota_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
  endif()
  set_tests_properties(answers PROPERTIES COST 100)  # the longest suite starts first
  add_test(NAME expected COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-expected --ducktb $<TARGET_FILE:ducktb>
                                 --dir ${PROJECT_BINARY_DIR}/test-tables)
endif()
ducktb_suite(probe ducktb_builder)
add_dependencies(probe_tests ducktb)
ducktb_suite(library ducktb_builder ducktb::ducktb)
find_package(rapidcheck CONFIG REQUIRED)
ducktb_suite(properties ducktb_builder rapidcheck)

# A folder with needs of its own declares its tests itself.
file(GLOB declarations CONFIGURE_DEPENDS */tests.cmake)
foreach(declaration IN LISTS declarations)
  include(${declaration})
endforeach()

# The suites share tables, and tables from an older builder would prove nothing about this one.
add_custom_command(OUTPUT test-tables.stamp
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/test-tables
                   COMMAND ${CMAKE_COMMAND} -E touch test-tables.stamp
                   DEPENDS ducktb_chess ducktb_table ducktb_kernels ducktb_io ducktb_probe ducktb_builder)
add_custom_target(fresh_test_tables DEPENDS test-tables.stamp)
add_dependencies(ducktb fresh_test_tables)
