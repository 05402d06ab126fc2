#pragma once

#include <stdexcept>

namespace ducktb {

// Every message is one line that names the cause and, where there is one, the cure.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Text or options that the caller got wrong.
struct InputError : Error {
  using Error::Error;
};

struct MissingTable : Error {
  using Error::Error;
};

// A file that is damaged, foreign, too new, or built for another game.
struct BadTable : Error {
  using Error::Error;
};

// A signal or a time limit ended a build, and its work is saved.
struct Stopped : Error {
  using Error::Error;
};

}  // namespace ducktb
