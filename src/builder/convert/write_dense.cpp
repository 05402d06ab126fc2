#include "builder/convert/in_order.h"
#include "builder/convert/rewrite.h"
#include "io/table_writer.h"

namespace ducktb {

// Every chunk is held against its checksum as it is read.
void write_dense(const Tablebase& tables, const TableFile& table, const std::filesystem::path& path,
                 Compression compression, const ReportProgress& reached) {
  const Index chunks = table.layout().chunks();
  const bool merges = table.kind() == TableKind::packed;
  TableWriter writer(path, table.info());
  make_in_order(
      chunks,
      [&](Index number) {
        return merges ? deflate_chunk(*tables.chunk(table, number), compression)
                      : deflate_chunk(table.read_chunk(number), compression);
      },
      [&](std::vector<DeflatedChunk> deflated, Index done) {
        writer.write(writer.place(std::move(deflated)));
        reached(static_cast<double>(done) / static_cast<double>(chunks));
      });
  writer.commit();
}

}  // namespace ducktb
