# Gives clang-tidy several targets as one translation unit, in place of theirs. It then reads the libraries' headers
# once, and sees a name that two targets define differently, which the linker would merge in silence.
function(ducktb_lint_unit name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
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
      "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_SOURCE_DIR}>")
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
endfunction()

set(layers chess table kernels io probe library build analysis engine web cli cluster)
list(TRANSFORM layers PREPEND ducktb_)
ducktb_lint_unit(all_layers ${layers})

# The library's suite stays apart, since it replaces operator new.
set(suites chess kernels cli engine build cluster web analysis answers probe properties)
list(TRANSFORM suites APPEND _tests)
ducktb_lint_unit(all_suites ${suites})
