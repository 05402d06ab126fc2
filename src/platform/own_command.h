#pragma once

#include <string>

namespace ducktb {

// What stands for `ducktb` in a command that a message suggests: the way in which the user started this program,
// which need not be on the PATH. It is quoted for a shell.
std::string own_command();

}  // namespace ducktb
