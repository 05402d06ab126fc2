#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace ducktb::web {

// Replies that can never change, within a bound: when it is full it starts afresh. Safe from many threads.
class ReplyCache {
 public:
  explicit ReplyCache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  std::optional<std::string> find(const std::string& key) const {
    const std::lock_guard lock(mutex_);
    const auto found = replies_.find(key);
    return found == replies_.end() ? std::nullopt : std::optional(found->second);
  }

  void keep(const std::string& key, const std::string& reply) {
    const std::size_t bytes = key.size() + reply.size() + bytes_per_node;
    const std::lock_guard lock(mutex_);
    if (bytes_ + bytes > most_bytes_) {
      replies_.clear();
      bytes_ = 0;
    }
    if (replies_.emplace(key, reply).second) bytes_ += bytes;
  }

 private:
  static constexpr std::size_t bytes_per_node = 128;

  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::string> replies_;
};

}  // namespace ducktb::web
