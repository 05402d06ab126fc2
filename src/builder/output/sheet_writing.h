#pragma once

#include "builder/store/saved_work.h"
#include "io/table_writer.h"

namespace ducktb {

// Gives a sheet's chunks. It is called from many threads.
using SheetMaker = std::function<std::vector<DeflatedChunk>(std::uint64_t sheet)>;

// Makes the sheets and writes them, on all threads. False if `must_stop` ended it early.
bool write_sheets(std::uint64_t sheets, const SheetMaker& make, TableWriter& writer, SavedWork& work, int threads,
                  const std::function<bool()>& must_stop);

}  // namespace ducktb
