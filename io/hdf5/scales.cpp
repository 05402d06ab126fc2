#include "io/hdf5/scales.h"

#include <fmt/format.h>

#include <numeric>

namespace ducktb::hdf5 {
namespace {

constexpr const char* scales_part = "the dimension scales";
constexpr hssize_t fewest_deflated = 512;

Handle space_of(const Extents& extents) {
  return {H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr), scales_part};
}

Handle create_plain(const Handle& group, const std::string& name, hid_t type, const Handle& space,
                    const Handle& creation) {
  return {H5Dcreate2(group.id(), name.c_str(), type, space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT), scales_part};
}

void write_list(const Handle& object, const char* name, const Handle& type, hsize_t size, const void* items) {
  const Handle attribute(H5Acreate2(object.id(), name, type.id(), space_of({size}).id(), H5P_DEFAULT, H5P_DEFAULT),
                         name);
  check(H5Awrite(attribute.id(), type.id(), items), name);
}

void mark_as_scale(const Handle& dataset, const std::string& name) {
  write_text(dataset, "CLASS", "DIMENSION_SCALE");
  write_text(dataset, "NAME", name);
}

void name_scale(const Handle& dataset, const std::string& path, const std::string& meaning) {
  mark_as_scale(dataset, path.substr(path.rfind('/') + 1));
  write_text(dataset, "long_name", meaning);
}

}  // namespace

Handle write_plain(const Handle& group, const std::string& name, hid_t type, const Extents& extents, const void* data) {
  const Handle space = space_of(extents);
  const Handle creation = creation_list(H5P_DATASET_CREATE);
  if (H5Sget_simple_extent_npoints(space.id()) >= fewest_deflated) {
    check(H5Pset_chunk(creation.id(), static_cast<int>(extents.size()), extents.data()), scales_part);
    check(H5Pset_shuffle(creation.id()), scales_part);
    check(H5Pset_deflate(creation.id(), 6), scales_part);
  }
  Handle dataset = create_plain(group, name, type, space, creation);
  check(H5Dwrite(dataset.id(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data), scales_part);
  return dataset;
}

// Of variable length, since netCDF 4.9.0 crashes on a dataset of the other kind.
void Scales::add_labels(const std::string& path, const Labels& labels, const std::string& meaning) {
  const Handle type(H5Tcopy(H5T_C_S1), scales_part);
  check(H5Tset_size(type.id(), H5T_VARIABLE), scales_part);
  check(H5Tset_cset(type.id(), H5T_CSET_UTF8), scales_part);
  std::vector<const char*> texts(labels.size());
  for (std::size_t at = 0; at < labels.size(); ++at) texts[at] = labels[at].c_str();
  name_scale(write_plain(file_, path, type.id(), {labels.size()}, static_cast<const void*>(texts.data())), path,
             meaning);
}

void Scales::add_numbers(const std::string& path, hsize_t size, const std::string& meaning) {
  std::vector<std::uint16_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), std::uint16_t{0});
  name_scale(write_plain(file_, path, H5T_NATIVE_UINT16, {size}, numbers.data()), path, meaning);
}

void Scales::add_bare(const std::string& path, hsize_t size) {
  // netCDF knows a dimension without values by these words.
  mark_as_scale(create_plain(file_, path, H5T_STD_U8LE, space_of({size}), creation_list(H5P_DATASET_CREATE)),
                fmt::format("This is a netCDF dimension but not a netCDF variable.{:10}", size));
}

hobj_ref_t Scales::reference_to(const std::string& path) const {
  hobj_ref_t reference{};
  check(H5Rcreate(&reference, file_.id(), path.c_str(), H5R_OBJECT, -1), scales_part);
  return reference;
}

void Scales::attach(const std::string& dataset, const Labels& scales) {
  std::vector<hobj_ref_t> references(scales.size());
  std::vector<hvl_t> lists(scales.size());
  for (std::size_t dimension = 0; dimension < scales.size(); ++dimension) {
    references[dimension] = reference_to(scales[dimension]);
    lists[dimension] = {1, &references[dimension]};
    uses_[scales[dimension]].push_back({reference_to(dataset), static_cast<std::int64_t>(dimension)});
  }
  write_list(Handle(H5Oopen(file_.id(), dataset.c_str(), H5P_DEFAULT), scales_part), "DIMENSION_LIST",
             Handle(H5Tvlen_create(H5T_STD_REF_OBJ), scales_part), lists.size(), lists.data());
}

void Scales::finish() {
  const Handle type(H5Tcreate(H5T_COMPOUND, sizeof(Use)), scales_part);
  check(H5Tinsert(type.id(), "dataset", offsetof(Use, dataset), H5T_STD_REF_OBJ), scales_part);
  check(H5Tinsert(type.id(), "dimension", offsetof(Use, dimension), H5T_NATIVE_INT64), scales_part);
  for (const auto& [scale, uses] : uses_)
    write_list(Handle(H5Oopen(file_.id(), scale.c_str(), H5P_DEFAULT), scales_part), "REFERENCE_LIST", type,
               uses.size(), uses.data());
}

}  // namespace ducktb::hdf5
