#pragma once

#include <gmock/gmock.h>

#include "../support/rows.h"
#include "../support/run_program.h"
#include "../support/tables.h"

namespace ducktb::testing {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// A win in 15 plies.
inline const std::string queen_fen = "4k3/8/8/8/4*3/8/8/3QK3 w - - 0 1";

inline std::string queen_tables() {
  static const std::string dir = shared_tables({"KQvK"});
  return dir;
}

inline void expect_one_line_failure(const ProgramResult& result, int status, std::string_view cause) {
  EXPECT_EQ(result.status, status) << cause;
  EXPECT_EQ(result.out, "") << cause;
  EXPECT_THAT(lines_of(result.err), ElementsAre(HasSubstr(cause)));
}

}  // namespace ducktb::testing
