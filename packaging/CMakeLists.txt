include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(programs ducktb)
if(TARGET ducktb-mpi)
  list(APPEND programs ducktb-mpi)
endif()
install(TARGETS ${programs})
install(TARGETS ducktb_library EXPORT ducktb INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# A cluster's libraries often lie outside the loader's path.
set_target_properties(${programs} ducktb_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ducktb)
install(EXPORT ducktb NAMESPACE ducktb:: FILE ducktb-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(ducktb-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ducktb-config-version.cmake DESTINATION ${package_dir})

# Paths relative to the .pc file hold for any prefix, also one given at install time.
file(RELATIVE_PATH includes_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(ducktb.pc.in ducktb.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ducktb.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

include(${PROJECT_SOURCE_DIR}/cluster/install.cmake OPTIONAL)
install(FILES ducktb.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ducktb.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ducktb)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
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
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "hdf5-tools, openmpi-bin, python3-h5py")
include(CPack)
