#include "cli/output/streams.h"

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "base/error.h"

namespace ducktb {
namespace {

[[noreturn]] void fail_output() {
  const std::string cause = errno == 0 ? "an earlier write failed" : std::generic_category().message(errno);
  throw Error("cannot write to standard output: " + cause);
}

}  // namespace

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_output();
}

void flush_output() {
  errno = 0;
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_output();
}

void print_message(std::string_view text) { std::fputs((std::string(text) + '\n').c_str(), stderr); }

}  // namespace ducktb
