#pragma once

#include <hdf5.h>

#include <cerrno>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace ducktb::hdf5 {

// A call failed, or found something unexpected. The reader and the writer turn it into a message for the user.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& what) : std::runtime_error(what), error_number(errno) {}
  int error_number;
};

template <class Status>
Status check(Status status, const char* what) {
  if (status < 0) throw Failure(what);
  return status;
}

// Held around every use of HDF5, which is not always built for threads and prints its errors unless told not to.
class Lock {
 public:
  Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

 private:
  std::scoped_lock<std::recursive_mutex> held_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

// Owns a file, dataset, attribute, dataspace, type or property list.
class Handle {
 public:
  Handle() = default;
  Handle(hid_t id, const char* what) : id_(check(id, what)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  hid_t id() const { return id_; }
  // Unlike the destructor, it reports a failed write.
  void close();

 private:
  hid_t id_ = H5I_INVALID_HID;
};

using Extents = std::vector<hsize_t>;

// Checksummed metadata, small caches and no file locks.
Handle file_access();
// The same, for whatever other programs made of a table, or hold open.
Handle reading_access();
// Without time stamps, which would make every file differ.
Handle creation_list(hid_t list_class);
Extents extents_of(const Handle& dataset);

void write_text(const Handle& file, const char* name, const std::string& text);
std::string read_text(const Handle& file, const char* name);
// One number makes a scalar attribute.
void write_numbers(const Handle& file, const char* name, std::span<const std::uint64_t> numbers);
std::vector<std::uint64_t> read_numbers(const Handle& file, const char* name);

// Plain datasets, of `stored_type` in the file.
void write_array(const Handle& file, const char* name, hid_t stored_type, const Extents& extents,
                 std::span<const std::uint64_t> numbers);
std::vector<std::uint64_t> read_array(const Handle& file, const char* name, std::size_t most_numbers);
// A box of any dataset, through its filters.
void read_box(const Handle& dataset, const hsize_t* origin, const Extents& extents, hid_t type, void* numbers,
              const char* name);
// The number of a filter of the dataset that this HDF5 cannot undo.
std::optional<int> lacking_filter(const Handle& dataset);

}  // namespace ducktb::hdf5
