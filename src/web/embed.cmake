# Writes OUTPUT, the C++ source that holds every file of the folder INPUT. With no INPUT it holds none.
set(files "")
if(INPUT)
  file(GLOB files RELATIVE "${INPUT}" "${INPUT}/*")
endif()

set(lookups "")
foreach(name IN LISTS files)
  file(SIZE "${INPUT}/${name}" size)
  file(READ "${INPUT}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND lookups "  if (name == \"${name}\") return std::string_view(\"${bytes}\", ${size});\n")
endforeach()

file(WRITE "${OUTPUT}" "// Written by embed.cmake.
// NOLINTBEGIN
#include \"web/page_files.h\"

std::optional<std::string_view> ducktb::web::page_file([[maybe_unused]] std::string_view name) {
${lookups}  return std::nullopt;
}
// NOLINTEND
")
