#pragma once

#include <exception>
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

  // HDF5's next write of these very bytes goes to `pieces` and not to the file. No bytes ends that.
  void hold_back(ByteSpan bytes, std::vector<FilePiece>& pieces) {
    held_ = bytes;
    pieces_ = &pieces;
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
  std::vector<FilePiece>* pieces_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace ducktb::hdf5
