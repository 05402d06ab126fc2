#pragma once

#include <atomic>
#include <csignal>

namespace ducktb {

// The flag that SIGINT, SIGTERM, SIGUSR1 and SIGHUP raise from now on. Repeats change nothing: launchers send several.
inline const std::atomic<bool>& stop_on_signals() {
  static std::atomic<bool> stop = false;
  struct sigaction action {};
  ::sigaction(SIGHUP, nullptr, &action);
  const bool under_nohup = action.sa_handler == SIG_IGN;
  action.sa_handler = [](int) { stop = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) ::sigaction(signal, &action, nullptr);
  if (!under_nohup) ::sigaction(SIGHUP, &action, nullptr);
  return stop;
}

}  // namespace ducktb
