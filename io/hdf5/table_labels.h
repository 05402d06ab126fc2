#pragma once

#include "io/hdf5/handles.h"
#include "io/table_file.h"

namespace ducktb {

// Adds what explains a file to people and their tools: dimension scales, descriptions, and a plot for NeXus viewers.
// All the table's datasets are there already. ducktb reads none of this.
void write_labels(const hdf5::Handle& file, const TableInfo& info, const Layout& layout);

}  // namespace ducktb
