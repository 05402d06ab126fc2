# The first Python on the path may be a private one, without the system's packages.
find_program(DUCKTB_PATH_PYTHON python3)
foreach(candidate ${DUCKTB_PATH_PYTHON} /usr/bin/python3)
  set(python ${candidate})
  execute_process(COMMAND ${python} -c "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
                          h5netcdf h5py matplotlib pip pytest xarray RESULT_VARIABLE lacking)
  if(lacking STREQUAL 0)
    break()
  endif()
endforeach()

# Python cannot load a sanitized library, so that build has no such tests.
if(NOT lacking STREQUAL 0)
  message(STATUS "The Python tests are left out (they need pip, pytest, h5py, h5netcdf, xarray and matplotlib)")
elseif(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
  add_test(NAME python COMMAND ${python} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_LIST_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT
                       "DUCKTB_BINARY_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
