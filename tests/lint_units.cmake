# Gives clang-tidy several targets as one translation unit, in place of theirs. It then reads the libraries' headers
# once, and sees a name that two targets define differently, which the linker would merge in silence.
function(ducktb_lint_unit name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/probe/api)
  foreach(target ${ARGN})
    if(NOT TARGET ${target})  # the cluster's, without MPI
      continue()
    endif()
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "page_files\\.cpp$")  # generated
    target_sources(${name} PRIVATE ${sources})
    target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
    target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_OPTIONS>)
    target_include_directories(${name} SYSTEM PRIVATE
      "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_BINARY_DIR}/layers|^${PROJECT_SOURCE_DIR}>")
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
endfunction()

get_property(layers GLOBAL PROPERTY ducktb_layers)
list(APPEND layers ducktb_library)
ducktb_lint_unit(all_layers ${layers})

# The library's suite stays apart, since it replaces operator new.
get_property(suites GLOBAL PROPERTY ducktb_suites)
list(REMOVE_ITEM suites library_tests)
ducktb_lint_unit(all_suites ${suites})
