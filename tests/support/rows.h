#pragma once

#include <string>
#include <vector>

#include "temp_dir.h"

namespace ducktb::testing {

using Fields = std::vector<std::string>;

inline Fields split(std::string_view text, char separator) {
  Fields fields(1);
  for (const char c : text) {
    if (c == separator) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  return fields;
}

// The lines of a text that ends with a newline.
inline Fields lines_of(std::string_view text) {
  Fields lines = split(text, '\n');
  lines.pop_back();
  return lines;
}

// The rows of a TSV file in tests/data, without its header.
inline std::vector<Fields> data_rows(const std::string& name) {
  std::vector<Fields> rows;
  for (const std::string& line : lines_of(read_file(DUCKTB_SOURCE_DIR "/tests/data/" + name)))
    rows.push_back(split(line, '\t'));
  rows.erase(rows.begin());
  return rows;
}

}  // namespace ducktb::testing
