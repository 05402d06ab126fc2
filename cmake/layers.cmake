# ducktb_layer(NAME [USES library...] [EXCEPT regex] [SANITIZE_AT -Og])
#
# Makes the library ducktb_NAME of the sources in this folder and below it. It sees only its own headers and those of
# the layers that it uses: its include path is a folder that holds one link, to this folder. EXCEPT leaves out the
# sources whose paths from here, such as /main.cpp, match.
function(ducktb_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "EXCEPT;SANITIZE_AT" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(TRANSFORM sources PREPEND /)
  if(layer_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${layer_EXCEPT}")
  endif()
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(ducktb_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY ducktb_layers ducktb_${name})
  target_link_libraries(ducktb_${name} PUBLIC ${layer_USES})

  set(includes ${PROJECT_BINARY_DIR}/layers/${name})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(MAKE_DIRECTORY ${includes})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${includes}/${folder} SYMBOLIC)
  target_include_directories(ducktb_${name} PUBLIC $<BUILD_INTERFACE:${includes}>)

  # A sanitizer run is over sooner if the layers above the inner loops are optimised little.
  target_compile_options(ducktb_${name} PRIVATE $<$<CONFIG:Sanitize>:${layer_SANITIZE_AT}>)

  # Highway has these files include themselves, once for each instruction set.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes_itself REGEX "^#define HWY_TARGET_INCLUDE")
    if(includes_itself)
      set_source_files_properties(${source} DIRECTORY . ${PROJECT_SOURCE_DIR} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()
