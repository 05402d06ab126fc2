# libducktb holds the probing layers, and exports the C interface alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ducktb_library SHARED ${sources})
target_link_libraries(ducktb_library PRIVATE ducktb_probe)
target_link_options(ducktb_library PRIVATE LINKER:--as-needed
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_definitions(ducktb_library PRIVATE DUCKTB_VERSION="${PROJECT_VERSION}")
target_include_directories(ducktb_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(ducktb_library PROPERTIES
  OUTPUT_NAME ducktb
  EXPORT_NAME ducktb
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  PUBLIC_HEADER "${CMAKE_CURRENT_SOURCE_DIR}/ducktb.h;${CMAKE_CURRENT_SOURCE_DIR}/ducktb.hpp")
add_library(ducktb::ducktb ALIAS ducktb_library)
