include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

foreach(program ducktb ducktb-mpi)
  if(TARGET ${program})
    list(APPEND programs ${program})
    install(TARGETS ${program})
  endif()
endforeach()
install(TARGETS ducktb_library EXPORT ducktb INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# A cluster's libraries often lie outside the loader's path.
set_target_properties(${programs} ducktb_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ducktb)
install(EXPORT ducktb NAMESPACE ducktb:: FILE ducktb-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(ducktb-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ducktb-config-version.cmake DESTINATION ${package_dir})

# Paths relative to the .pc file hold for any prefix, also one given at install time.
file(RELATIVE_PATH includes_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_property(needed_libraries TARGET ducktb_library PROPERTY DUCKTB_NEEDS)
list(JOIN needed_libraries " " needed_libraries)
configure_file(ducktb.pc.in ducktb.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ducktb.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
if(NOT DUCKTB_PROGRAM)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cluster/install.cmake OPTIONAL)
install(FILES ducktb.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ducktb.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ducktb)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/read_table.py DESTINATION ${CMAKE_INSTALL_DOCDIR}/scripts)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ducktb project" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Builds, verifies and probes exact endgame tables, and has a C library for engines.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-numpy, python3-xarray")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "hdf5-tools, netcdf-bin, openmpi-bin, python3-h5netcdf, python3-h5py, python3-matplotlib")
include(CPack)
