find_package(GTest CONFIG REQUIRED)

# A suite is every source file of one folder under tests/.
function(ducktb_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main ${ARGN})
  target_compile_definitions(${name}_tests PRIVATE DUCKTB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   DUCKTB_BINARY_DIR="${PROJECT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

ducktb_suite(build ducktb_cli)
add_dependencies(build_tests ducktb)
if(TARGET ducktb-mpi)
  ducktb_suite(cluster ducktb_build)
  add_dependencies(cluster_tests ducktb ducktb-mpi)
endif()
ducktb_suite(web ducktb_web)
add_dependencies(web_tests ducktb)
