#pragma once

#include <filesystem>
#include <functional>

#include "io/deflate/chunk_codec.h"
#include "probe/tablebase.h"

namespace ducktb {

// Called often, on one thread at a time, with the part of the work that is done. It throws to stop the work.
using ReportProgress = std::function<void(double fraction)>;

// Each writes `table`, which is one of `tables` and of either kind, as a new file with the same checksum.
void write_packed(const Tablebase& tables, const TableFile& table, const std::filesystem::path& path,
                  const ReportProgress& reached);
void write_dense(const Tablebase& tables, const TableFile& table, const std::filesystem::path& path,
                 Compression compression, const ReportProgress& reached);

}  // namespace ducktb
