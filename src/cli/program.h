#pragma once

#include <span>

#include "cli/commands.h"

namespace ducktb {

// The whole of a main(): parses the command line, runs a command, prints its failure, and returns the exit code.
int run_program(const std::string& name, const std::string& summary, std::span<const std::unique_ptr<Command>> commands,
                int argc, const char* const* argv);

// The same for a program that is one command, with no word to select it.
int run_program(const std::string& name, Command& command, int argc, const char* const* argv);

}  // namespace ducktb
