#pragma once

#include "io/hdf5/handles.h"
#include "io/table_file.h"

namespace ducktb {

// The header is all of a file but its chunks and their checksums: the attributes, the histograms and the king pairs.
// It is written last, since it also labels the other datasets.
void write_header(const hdf5::Handle& file, const TableInfo& info, const Layout& layout);

// Empty for an HDF5 file that is no table.
std::optional<std::uint64_t> read_format_version(const hdf5::Handle& file);
// Throws hdf5::Failure if a part is missing or fails the header's checksum.
TableInfo read_header(const hdf5::Handle& file);

}  // namespace ducktb
