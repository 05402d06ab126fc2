# libducktb holds the probing layers, and exports the C interface alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(BUILD_SHARED_LIBS OR NOT DEFINED BUILD_SHARED_LIBS)
  add_library(ducktb_library SHARED ${sources})
  target_link_libraries(ducktb_library PRIVATE ducktb_probe)
  target_link_options(ducktb_library PRIVATE LINKER:--as-needed
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
else()
  foreach(layer base chess table kernels io probe)
    list(APPEND sources $<TARGET_OBJECTS:ducktb_${layer}>)
  endforeach()
  add_library(ducktb_library STATIC ${sources})
  # Whoever links the installed archive links these too.
  get_target_property(fmt fmt::fmt LOCATION)
  get_target_property(hwy hwy::hwy LOCATION)
  set(needed ${fmt} ${hwy} ${HDF5_C_LIBRARIES} ${deflate_LINK_LIBRARIES} -lstdc++ -lm -pthread)
  set_target_properties(ducktb_library PROPERTIES DUCKTB_NEEDS "${needed}")
  list(TRANSFORM needed REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
  target_link_libraries(ducktb_library PRIVATE $<BUILD_INTERFACE:ducktb_probe> INTERFACE ${needed})
endif()
target_compile_definitions(ducktb_library PRIVATE DUCKTB_VERSION="${PROJECT_VERSION}")
target_include_directories(ducktb_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(ducktb_library PROPERTIES
  OUTPUT_NAME ducktb
  EXPORT_NAME ducktb
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  PUBLIC_HEADER "${CMAKE_CURRENT_SOURCE_DIR}/ducktb.h;${CMAKE_CURRENT_SOURCE_DIR}/ducktb.hpp")
add_library(ducktb::ducktb ALIAS ducktb_library)
