#pragma once

#include "io/open_files.h"
#include "io/table_reader.h"

namespace ducktb {

// Without `open_files` it stays open.
std::unique_ptr<const TableReader> open_dense_file(const std::filesystem::path& path,
                                                   std::shared_ptr<OpenFiles> open_files);

}  // namespace ducktb
