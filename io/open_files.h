#pragma once

#include <deque>
#include <memory>

namespace ducktb {

// Owns the files that were read last, and lets the others close. Its users hold HDF5's lock.
class OpenFiles {
 public:
  using File = std::shared_ptr<const void>;
  // What HDF5 takes for each.
  static constexpr std::size_t bytes_each = std::size_t{1} << 20;

  // It keeps as many as `most_bytes` holds, or a position's moves lead to, but a quarter of the descriptors at most.
  explicit OpenFiles(std::size_t most_bytes);

  std::size_t most() const { return most_; }
  void keep(File file);
  void drop(const File& file);

 private:
  std::size_t most_;
  std::deque<File> files_;  // the last read first
};

}  // namespace ducktb
