#include "io/hdf5/output_driver.h"

#if __has_include(<H5FDdevelop.h>)
#include <H5FDdevelop.h>
#endif

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

namespace ducktb::hdf5 {

// An open file as HDF5 holds it, and the functions that it calls.
struct Output::Driver : H5FD_t {
  Output* output = nullptr;
  haddr_t allocated = 0;
  haddr_t size = 0;

  static Driver& of(H5FD_t* file) { return *static_cast<Driver*>(file); }
  static const Driver& of(const H5FD_t* file) { return *static_cast<const Driver*>(file); }

  // No exception may pass through HDF5.
  template <class Action>
  herr_t attempt(Action action) const {
    try {
      if (!output->failure_) action(output->file_);
    } catch (...) {
      output->failure_ = std::current_exception();
    }
    return 0;
  }

  static H5FD_t* open(const char* /*name*/, unsigned /*flags*/, hid_t access, haddr_t /*greatest*/) {
    return new (std::nothrow) Driver{{}, *static_cast<Output* const*>(H5Pget_driver_info(access))};
  }

  static herr_t close(H5FD_t* file) {
    delete &of(file);
    return 0;
  }

  // Those of the default driver that decide the layout. Its buffers are left out: they could take in a part that
  // is not written yet, and later write it back.
  static herr_t features(const H5FD_t* /*file*/, unsigned long* flags) {
    *flags = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
    return 0;
  }

  static herr_t read(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t offset, size_t size, void* to) {
    const std::span bytes(static_cast<std::uint8_t*>(to), size);
    std::ranges::fill(bytes, 0);  // HDF5 may read past the end
    return of(file).attempt([&](const Descriptor& descriptor) { descriptor.read(offset, bytes); });
  }

  static herr_t write(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t offset, size_t size,
                      const void* from) {
    Driver& driver = of(file);
    Output& output = *driver.output;
    if (output.abandoned_) return 0;
    const ByteSpan bytes(static_cast<const std::uint8_t*>(from), size);
    driver.size = std::max(driver.size, offset + size);
    if (bytes.data() != output.held_.data() || size != output.held_.size())
      return driver.attempt([&](const Descriptor& descriptor) { descriptor.write(offset, bytes); });
    output.held_at_ = offset;
    return 0;
  }

  static herr_t truncate(H5FD_t* file, hid_t /*transfer*/, hbool_t /*closing*/) {
    Driver& driver = of(file);
    if (driver.output->abandoned_) return 0;
    driver.size = driver.allocated;
    return driver.attempt([&](const Descriptor& descriptor) { descriptor.resize(driver.size); });
  }

  // By name, since releases of HDF5 add fields.
  static hid_t enrol() {
    H5FD_class_t functions{};
#ifdef H5FD_CLASS_VERSION
    functions.version = H5FD_CLASS_VERSION;
    functions.value = H5_VFD_RESERVED;  // the first of those for private use
#endif
    functions.name = "ducktb";
    functions.maxaddr = std::numeric_limits<std::int64_t>::max();
    functions.fc_degree = H5F_CLOSE_WEAK;
    functions.fapl_size = sizeof(void*);
    functions.open = open;
    functions.close = close;
    functions.query = features;
    functions.get_eoa = [](const H5FD_t* file, H5FD_mem_t) { return of(file).allocated; };
    functions.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) {
      of(file).allocated = end;
      return herr_t{0};
    };
    functions.get_eof = [](const H5FD_t* file, H5FD_mem_t) { return of(file).size; };
    functions.read = read;
    functions.write = write;
    functions.truncate = truncate;
    std::ranges::copy(std::array<H5FD_mem_t, H5FD_MEM_NTYPES>{H5FD_FLMAP_DICHOTOMY}, functions.fl_map);
    return check(H5FDregister(&functions), "the file driver");
  }
};

Handle Output::file_access() {
  static const hid_t driver = Driver::enrol();
  Handle list = hdf5::file_access();
  Output* const self = this;
  check(H5Pset_driver(list.id(), driver, &self), "the file driver");
  return list;
}

}  // namespace ducktb::hdf5
