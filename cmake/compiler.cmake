add_compile_options(-Wall -Wextra -fopenmp-simd $<$<BOOL:${DUCKTB_WERROR}>:-Werror>)
# `omp simd` is a hint, and clang++ warns wherever it does not take it.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # g++ 12 sees an overlap in "text" + std::string, where there is none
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
