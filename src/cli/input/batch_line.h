#pragma once

#include <string>
#include <string_view>

// Positions come in lists, spreadsheets and other programs' output, so a line's form has to be guessed.

namespace ducktb {

// Blank, a comment, a Markdown fence, or a spreadsheet's empty row.
bool holds_no_position(std::string_view line);

// Whether one of its columns is named for positions.
bool is_header(std::string_view line);

// Whether a FEN4 begins here, and goes on in the next line.
bool starts_long_fen4(std::string_view line);

// The FEN, without the columns before and after it. The whole line if it has none.
std::string fen_in_line(std::string_view line);

}  // namespace ducktb
