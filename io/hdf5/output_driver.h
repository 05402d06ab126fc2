#pragma once

#include <exception>
#include <optional>
#include <utility>

#include "io/hdf5/handles.h"
#include "io/posix/descriptor.h"

namespace ducktb::hdf5 {

// A file driver for new files. HDF5 lays the file out and writes its own structures, one thread at a time. The bulk
// is held back, so that any number of threads can write it outside HDF5's lock. The bytes are those that HDF5's own
// driver gives.
class Output {
 public:
  // The file outlives this, which outlives the HDF5 file.
  explicit Output(const Descriptor& file) : file_(file) {}

  // For H5Fcreate.
  Handle file_access();

  // HDF5's next write of these very bytes does not reach the file. The second tells where it would have gone.
  void hold_back(ByteSpan bytes) { held_ = bytes; }
  std::optional<std::uint64_t> end_holding() {
    held_ = {};
    return std::exchange(held_at_, {});
  }

  // From now on nothing reaches the file.
  void abandon() { abandoned_ = true; }

  // Call it after HDF5's calls. HDF5 is not told of a failed write, since it could then never close the file.
  void pass_on_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Driver;

  const Descriptor& file_;
  bool abandoned_ = false;
  ByteSpan held_;
  std::optional<std::uint64_t> held_at_;
  std::exception_ptr failure_;
};

}  // namespace ducktb::hdf5
