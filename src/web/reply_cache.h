#pragma once

#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/key.hpp>
#include <boost/multi_index/sequenced_index.hpp>
#include <boost/multi_index_container.hpp>
#include <mutex>
#include <optional>
#include <string>

namespace ducktb::web {

// The latest replies, within a bound. Safe from many threads.
class ReplyCache {
 public:
  explicit ReplyCache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  std::optional<std::string> find(const std::string& question) const {
    const std::scoped_lock lock(mutex_);
    const auto found = kept_.get<1>().find(question);
    return found == kept_.get<1>().end() ? std::nullopt : std::optional(found->reply);
  }

  void keep(const std::string& question, const std::string& reply) {
    const std::scoped_lock lock(mutex_);
    if (const auto [kept, is_new] = kept_.push_back({question, reply}); is_new) bytes_ += kept->bytes();
    for (; bytes_ > most_bytes_; kept_.pop_front()) bytes_ -= kept_.front().bytes();
  }

 private:
  struct Kept {
    std::string question;
    std::string reply;

    std::size_t bytes() const { return 2 * sizeof(Kept) + question.size() + reply.size(); }
  };
  using ByAgeAndQuestion =
      boost::multi_index::indexed_by<boost::multi_index::sequenced<>,
                                     boost::multi_index::hashed_unique<boost::multi_index::key<&Kept::question>>>;

  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  mutable std::mutex mutex_;
  boost::multi_index_container<Kept, ByAgeAndQuestion> kept_;
};

}  // namespace ducktb::web
