if(NOT DUCKTB_PROGRAM)
  set(without_solver EXCEPT "^/(pass|state)/")
endif()
ducktb_layer(kernels USES ducktb_table ${without_solver})

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # It would gather neighbouring byte fields on the stack and load them as one vector, which stalls the load.
  set_source_files_properties(pass/row_kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()
