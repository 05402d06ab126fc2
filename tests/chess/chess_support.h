#pragma once

#include <gmock/gmock.h>

#include "base/error.h"
#include "chess/fen.h"
#include "chess/notation.h"

namespace ducktb::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

inline const Variant duck_chess{Rules::duck, {}};
inline const Variant orthodox_chess{Rules::orthodox, {}};

// The message of the InputError that the action throws.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace ducktb::testing
