#pragma once

#include <map>

#include "io/hdf5/handles.h"

namespace ducktb::hdf5 {

using Labels = std::vector<std::string>;

// A dataset of numbers or characters, deflated if it is long.
Handle write_plain(const Handle& group, const std::string& name, hid_t type, const Extents& extents, const void* data);

// The dimension scales of a file, by their paths. They are written here because HDF5's own calls for them store
// the padding of a struct, whose bytes can differ from run to run.
class Scales {
 public:
  explicit Scales(const Handle& file) : file_(file) {}

  void add_labels(const std::string& path, const Labels& labels, const std::string& meaning);
  // Counts from 0, and stays below 65536.
  void add_numbers(const std::string& path, hsize_t size, const std::string& meaning);
  // Has a name and a size, and takes no room.
  void add_bare(const std::string& path, hsize_t size);

  void attach(const std::string& dataset, const Labels& scales);
  // Tells each scale where it is attached.
  void finish();

 private:
  struct Use {
    hobj_ref_t dataset;
    std::int64_t dimension;
  };

  hobj_ref_t reference_to(const std::string& path) const;

  const Handle& file_;
  std::map<std::string, std::vector<Use>> uses_;
};

}  // namespace ducktb::hdf5
