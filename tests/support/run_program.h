#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

#include "temp_dir.h"

namespace ducktb::testing {

using Arguments = std::vector<std::string>;

constexpr const char* ducktb_program = DUCKTB_BINARY_DIR "/ducktb";

struct ProgramResult {
  int status = 0;  // the exit code, or 128 plus the signal that ended it
  std::string out;
  std::string err;
  std::uint64_t peak_bytes = 0;  // resident
};

// A running program, found by PATH, whose streams are files. For a changed environment, start it through `env`.
class Process {
 public:
  explicit Process(Arguments command, std::string_view input = {}) {
    write_file(files_ / "in", input);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, (files_ / "in").c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, (files_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, (files_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::runtime_error("cannot start " + command[0]);
  }
  ~Process() {
    signal(SIGKILL);
    reap(0);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const { return id_; }
  bool running() { return !reap(WNOHANG); }
  void signal(int number) const {
    if (!ended_) ::kill(id_, number);
  }

  // What it has written so far.
  std::string out() const { return read_file(files_ / "out"); }
  std::string err() const { return read_file(files_ / "err"); }

  // Waits until standard error holds this text. False if the program ends without it.
  bool await_err(std::string_view text) {
    while (running() && err().find(text) == std::string::npos) ::usleep(1000);
    return err().find(text) != std::string::npos;
  }

  ProgramResult wait() {
    reap(0);
    const int status = WIFEXITED(status_) ? WEXITSTATUS(status_) : 128 + WTERMSIG(status_);
    return {status, out(), err(), static_cast<std::uint64_t>(usage_.ru_maxrss) * 1024};
  }

 private:
  bool reap(int flags) {
    ended_ = ended_ || ::wait4(id_, &status_, flags, &usage_) == id_;
    return ended_;
  }

  TempDir files_;
  pid_t id_ = 0;
  bool ended_ = false;
  int status_ = 0;
  rusage usage_{};
};

inline ProgramResult run_program(Arguments command, std::string_view input = {}) {
  return Process(std::move(command), input).wait();
}

// Runs the ducktb of this build tree.
inline ProgramResult run_ducktb(Arguments arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), ducktb_program);
  return run_program(std::move(arguments), input);
}

}  // namespace ducktb::testing
