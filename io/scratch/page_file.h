#pragma once

#include <atomic>
#include <vector>

#include "io/posix/descriptor.h"

namespace ducktb {

// Numbered pages of any size, compressed, in a file that has no name and so vanishes with the process.
// Different pages may be used from different threads.
class PageFile {
 public:
  PageFile(const std::filesystem::path& folder, int rank, std::size_t pages);

  void write(std::size_t page, ByteSpan bytes);
  // Throws Error if it does not come back as it was written.
  void read(std::size_t page, Bytes& bytes) const;
  std::uint64_t bytes_written() const { return written_; }

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t checksum = 0;
    std::uint32_t room = 0;
    std::uint32_t packed = 0;
    std::uint32_t size = 0;
  };

  Descriptor file_;
  std::vector<Place> places_;
  std::atomic<std::uint64_t> end_ = 0;
  std::atomic<std::uint64_t> written_ = 0;
};

}  // namespace ducktb
