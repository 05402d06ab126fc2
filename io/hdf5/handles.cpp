#include "io/hdf5/handles.h"

#include <cstring>
#include <utility>

namespace ducktb::hdf5 {
namespace {

constexpr std::size_t most_attribute_bytes = std::size_t{64} << 10;
constexpr std::size_t metadata_cache_bytes = std::size_t{512} << 10;
constexpr std::size_t most_repacked_chunk_bytes = std::size_t{256} << 20;

std::recursive_mutex& library_mutex() {
  static std::recursive_mutex mutex;
  // HDF5's exit handler crashes on a file whose last write failed.
  [[maybe_unused]] static const herr_t no_exit_handler = H5dont_atexit();
  return mutex;
}

std::size_t points_of(const Handle& space, std::size_t most, const char* name) {
  const auto points = static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(space.id()), name));
  if (points > most) throw Failure(name);
  return points;
}

void write_attribute(const Handle& file, const char* name, hid_t type, hsize_t points, const void* data) {
  const Handle space(points == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &points, nullptr), name);
  const Handle attribute(H5Acreate2(file.id(), name, type, space.id(), H5P_DEFAULT, H5P_DEFAULT), name);
  check(H5Awrite(attribute.id(), type, data), name);
}

}  // namespace

Lock::Lock() : held_(library_mutex()) {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  errno = 0;
}

Lock::~Lock() {
  H5Eclear2(H5E_DEFAULT);
  H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
}

Handle::~Handle() {
  if (id_ < 0) return;
  const Lock lock;
  H5Idec_ref(id_);
}

void Handle::close() {
  if (id_ >= 0) check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)), "closing");
}

Handle file_access() {
  const char* what = "file access";
  Handle list(H5Pcreate(H5P_FILE_ACCESS), what);
  check(H5Pset_libver_bounds(list.id(), H5F_LIBVER_V110, H5F_LIBVER_V110), what);
  // A table never changes under its final name, and many cluster file systems have no locks.
  check(H5Pset_file_locking(list.id(), false, true), what);
  check(H5Pset_cache(list.id(), 0, 0, 0, 1), what);

  H5AC_cache_config_t cache{};
  cache.version = H5AC__CURR_CACHE_CONFIG_VERSION;
  check(H5Pget_mdc_config(list.id(), &cache), what);
  cache.set_initial_size = true;
  cache.initial_size = cache.min_size = cache.max_size = metadata_cache_bytes;
  cache.incr_mode = H5C_incr__off;
  cache.flash_incr_mode = H5C_flash_incr__off;
  cache.decr_mode = H5C_decr__off;
  check(H5Pset_mdc_config(list.id(), &cache), what);
  return list;
}

Handle reading_access() {
  const char* what = "file access";
  Handle list = file_access();
  check(H5Pset_libver_bounds(list.id(), H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST), what);
  // The plain driver under another name, with nothing to log. HDF5 shares a file among the users of one driver, and
  // refuses if they differ about locks, as h5py in the same process does.
  check(H5Pset_fapl_log(list.id(), nullptr, 0, 0), what);
  // Ignores the mark that a writer leaves while it has the file open, as h5clear does. The checksums guard the values.
  hbool_t clear = true;
  check(H5Pset(list.id(), "clear_status_flags", &clear), what);
  // One chunk of each dataset, since after h5repack it may hold many of ours.
  check(H5Pset_cache(list.id(), 0, 1, most_repacked_chunk_bytes, 1), what);
  return list;
}

Handle creation_list(hid_t list_class) {
  Handle list(H5Pcreate(list_class), "creation list");
  check(H5Pset_obj_track_times(list.id(), false), "creation list");
  return list;
}

Extents extents_of(const Handle& dataset) {
  const Handle space(H5Dget_space(dataset.id()), "dimensions");
  Extents extents(check(H5Sget_simple_extent_ndims(space.id()), "dimensions"));
  check(H5Sget_simple_extent_dims(space.id(), extents.data(), nullptr), "dimensions");
  return extents;
}

// Strings have a fixed length: HDF5 keeps the others on a heap that has no checksum.
void write_text(const Handle& file, const char* name, const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1), name);
  check(H5Tset_size(type.id(), text.size() + 1), name);
  write_attribute(file, name, type.id(), 1, text.c_str());
}

std::string read_text(const Handle& file, const char* name) {
  const Handle attribute(H5Aopen(file.id(), name, H5P_DEFAULT), name);
  const Handle type(H5Aget_type(attribute.id()), name);
  points_of(Handle(H5Aget_space(attribute.id()), name), 1, name);
  const std::size_t size = H5Tget_size(type.id());
  if (H5Tget_class(type.id()) != H5T_STRING || H5Tis_variable_str(type.id()) != 0 || size > most_attribute_bytes)
    throw Failure(name);
  std::string text(size, '\0');
  check(H5Aread(attribute.id(), type.id(), text.data()), name);
  text.resize(std::strlen(text.c_str()));
  return text;
}

void write_numbers(const Handle& file, const char* name, std::span<const std::uint64_t> numbers) {
  write_attribute(file, name, H5T_STD_U64LE, numbers.size(), numbers.data());
}

std::vector<std::uint64_t> read_numbers(const Handle& file, const char* name) {
  const Handle attribute(H5Aopen(file.id(), name, H5P_DEFAULT), name);
  const Handle space(H5Aget_space(attribute.id()), name);
  std::vector<std::uint64_t> numbers(points_of(space, most_attribute_bytes / sizeof(std::uint64_t), name));
  check(H5Aread(attribute.id(), H5T_NATIVE_UINT64, numbers.data()), name);
  return numbers;
}

void write_array(const Handle& file, const char* name, hid_t stored_type, const Extents& extents,
                 std::span<const std::uint64_t> numbers) {
  const Handle space(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr), name);
  const Handle creation = creation_list(H5P_DATASET_CREATE);
  Handle dataset(H5Dcreate2(file.id(), name, stored_type, space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT), name);
  check(H5Dwrite(dataset.id(), H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data()), name);
  dataset.close();
}

std::vector<std::uint64_t> read_array(const Handle& file, const char* name, std::size_t most_numbers) {
  const Handle dataset(H5Dopen2(file.id(), name, H5P_DEFAULT), name);
  std::vector<std::uint64_t> numbers(points_of(Handle(H5Dget_space(dataset.id()), name), most_numbers, name));
  check(H5Dread(dataset.id(), H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data()), name);
  return numbers;
}

void read_box(const Handle& dataset, const hsize_t* origin, const Extents& extents, hid_t type, void* numbers,
              const char* name) {
  const Lock lock;
  const Handle stored(H5Dget_space(dataset.id()), name);
  check(H5Sselect_hyperslab(stored.id(), H5S_SELECT_SET, origin, nullptr, extents.data(), nullptr), name);
  const Handle box(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr), name);
  check(H5Dread(dataset.id(), type, box.id(), stored.id(), H5P_DEFAULT, numbers), name);
}

std::optional<int> lacking_filter(const Handle& dataset) {
  const Lock lock;
  const Handle creation(H5Dget_create_plist(dataset.id()), "filters");
  for (int at = 0; at < H5Pget_nfilters(creation.id()); ++at) {
    const H5Z_filter_t filter = H5Pget_filter2(creation.id(), at, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (H5Zfilter_avail(filter) <= 0) return filter;
  }
  return std::nullopt;
}

}  // namespace ducktb::hdf5
