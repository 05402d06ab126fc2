# The package loads the libducktb.so that lies beside its modules.
include(GNUInstallDirs)
set(DUCKTB_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, under the prefix")
set(library libducktb.so.${PROJECT_VERSION_MAJOR})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ducktb/*.py ducktb/py.typed)

# With this folder of the build tree in PYTHONPATH, it needs no installing.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ducktb)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
file(CREATE_LINK ../../${library} ${CMAKE_CURRENT_BINARY_DIR}/ducktb/libducktb.so SYMBOLIC)

cmake_path(ABSOLUTE_PATH DUCKTB_PYTHON_DIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE installed)
file(RELATIVE_PATH installed_library ${installed}/ducktb ${CMAKE_INSTALL_FULL_LIBDIR}/${library})
file(CREATE_LINK ${installed_library} ${CMAKE_CURRENT_BINARY_DIR}/libducktb.so SYMBOLIC)
install(FILES ${modules} ${CMAKE_CURRENT_BINARY_DIR}/libducktb.so DESTINATION ${DUCKTB_PYTHON_DIR}/ducktb)
