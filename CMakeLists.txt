cmake_minimum_required(VERSION 3.20)
project(ducktb VERSION 1.0.0 DESCRIPTION "Endgame tablebases for Duck Chess and fairy chess" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(DUCKTB_TESTS "Build the tests" OFF)
option(DUCKTB_MPI "Build ducktb-mpi if MPI is there" ON)
option(DUCKTB_BENCHMARKS "Build the benchmarks" OFF)
option(DUCKTB_FUZZ "Build the fuzzers, as scripts/fuzz does" OFF)
option(DUCKTB_LINT "List the sources for clang-tidy, as scripts/lint does" OFF)
option(DUCKTB_WERROR "Treat warnings as errors" OFF)

find_package(Threads REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(hwy CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)

add_compile_options(-Wall -Wextra -fopenmp-simd $<$<BOOL:${DUCKTB_WERROR}>:-Werror>)
# `omp simd` is a hint, and clang++ warns wherever it does not take it.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # g++ 12 sees an overlap in "text" + std::string, where there is none
  # It would gather neighbouring byte fields on the stack and load them as one vector, which stalls the load.
  set_source_files_properties(kernels/row_kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mpopcnt)  # since 2008; all else is chosen at run time
  # Intel's cores from Skylake to Cascade Lake decode a loop slowly if one of its jumps crosses a 32-byte boundary.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-Wa,-mbranches-within-32B-boundaries DUCKTB_CAN_ALIGN_JUMPS)
  if(DUCKTB_CAN_ALIGN_JUMPS AND NOT DUCKTB_LINT)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbranches-within-32B-boundaries>)
  endif()
endif()
# In a unity build g++ takes every source file for a header, and warns of its anonymous types.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)

# A layer is every source file of one folder. It may use only the layers that it links.
function(ducktb_layer name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(ducktb_${name} STATIC ${sources})
  target_link_libraries(ducktb_${name} PUBLIC ${ARGN})
endfunction()

ducktb_layer(chess src/chess fmt::fmt)
ducktb_layer(table src/table ducktb_chess PkgConfig::xxhash hwy::hwy)
ducktb_layer(kernels kernels ducktb_table)
# Nearly all cores that have popcnt have SSE4 too. The sanitizers and the lint leave out what repeats other targets.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set(unwanted_targets "HWY_SSSE3|HWY_SSE4|HWY_AVX3")
elseif(DUCKTB_LINT)
  set(unwanted_targets "HWY_SSSE3|HWY_SSE4")
else()
  set(unwanted_targets HWY_SSSE3)
endif()
target_compile_definitions(ducktb_table PUBLIC HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(${unwanted_targets})")
# Highway has these files include themselves, once for each instruction set.
set_source_files_properties(src/table/entry_run.cpp src/table/value_runs.cpp kernels/row_kernel.cpp io/plane_tokens.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
ducktb_layer(io io ducktb_table HDF5::HDF5 PkgConfig::deflate PkgConfig::lz4 Threads::Threads)
ducktb_layer(probe src/probe ducktb_kernels ducktb_io)
add_subdirectory(src/probe/api)
ducktb_layer(build src/build ducktb_probe TBB::tbb)
ducktb_layer(analysis src/analysis ducktb_build nlohmann_json::nlohmann_json)
ducktb_layer(engine src/engine ducktb_build)
target_compile_definitions(ducktb_engine PRIVATE DUCKTB_VERSION="${PROJECT_VERSION}")
add_subdirectory(src/web)
ducktb_layer(cli src/cli ducktb_analysis ducktb_engine ducktb_web CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing the command line takes no time to run, but long to optimise.
set_source_files_properties(src/cli/program.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS DUCKTB_VERSION="${PROJECT_VERSION}")

# A sanitizer run is over sooner if the layers above the inner loops are optimised little, and the front ends not at all.
foreach(layer io build analysis)
  target_compile_options(ducktb_${layer} PRIVATE $<$<CONFIG:Sanitize>:-Og>)
endforeach()
foreach(front_end engine web cli)
  target_compile_options(ducktb_${front_end} PRIVATE $<$<CONFIG:Sanitize>:-O0>)
endforeach()

add_executable(ducktb src/cli/main.cpp)
target_link_libraries(ducktb PRIVATE ducktb_cli)

if(DUCKTB_MPI)
  add_subdirectory(cluster)
endif()
add_subdirectory(packaging)

if(DUCKTB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(DUCKTB_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(DUCKTB_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(DUCKTB_LINT)
  include(tests/lint_units.cmake)
endif()
