#include "analysis/verify/chunk_proof.h"

#include <algorithm>

#include "analysis/read_once.h"
#include "analysis/shuffle.h"
#include "kernels/runs/chunk_merge.h"

namespace ducktb {
namespace {

// As a results file has nearly all of them.
void drop_plies(Values& values) {
  const auto result_of = [](std::uint16_t number) -> std::uint16_t {
    return number <= code::illegal ? number : code::win(0) + number % 2;
  };
  std::ranges::transform(values.score, values.score.begin(), result_of);
  std::ranges::transform(values.second, values.second.begin(), result_of);
}

unsigned greatest_code(const std::vector<std::uint16_t>& codes) {
  std::uint16_t greatest = 0;
  for (const std::uint16_t number : codes) greatest = std::max(greatest, number);
  return greatest;
}

}  // namespace

SampleCandidates::SampleCandidates(const TableFile& table)
    : packed_(dynamic_cast<const PackedFile*>(&table.reader())) {}

ChunkProof::ChunkProof(const Tablebase& tables, const TableFile& table, Index number)
    : successors_(tables),
      variant_(tables.variant()),
      info_(table.info()),
      layout_(table.layout()),
      evaluator_(variant_, info_.metric, successors_),
      first_(number << layout_.chunk_bits()),
      chunk_(read_once(tables, table, number)) {}

Census ChunkProof::check_all() {
  Values values = merge_chunk(variant_, info_.metric, successors_, layout_, first_ >> layout_.chunk_bits());
  if (info_.metric == Metric::wdl) drop_plies(values);
  if (!has_the_bytes_of(values)) {
    for (Index offset = 0; offset < layout_.chunk_entries(); ++offset) compare(offset, values.get(offset));
    values = chunk_->values();
  }
  for (Index offset = 0; offset < layout_.chunk_entries(); offset += 64)
    positions += count(positions_in_run(layout_, first_ + offset));
  Census census;
  census.add(layout_, first_, values, 0, layout_.chunk_entries());
  return census;
}

void ChunkProof::check_some(const SampleCandidates& candidates, std::uint64_t quota, std::uint64_t seed) {
  const Shuffle offsets(layout_.chunk_entries(), seed + first_);
  for (Index place = 0; place < offsets.size() && positions < quota; ++place) {
    if (!candidates.has_any(first_ + offsets[place], 1)) continue;
    const std::optional<Position> position = layout_.position_at(first_ + offsets[place]);
    compare(offsets[place], position ? evaluator_.derive(*position) : Entry{});
    positions += position ? 1 : 0;
  }
}

bool ChunkProof::has_the_bytes_of(const Values& values) const {
  const ChunkShape& shape = chunk_->shape();
  // A code that is cut down to a byte might pass for another.
  if (shape.score_bytes == 1 && std::max(greatest_code(values.score), greatest_code(values.second)) > 255) return false;
  const Chunk derived(shape, values);
  for (int dataset = 0; dataset < shape.datasets(); ++dataset)
    if (!std::ranges::equal(derived.bytes(static_cast<Dataset>(dataset)), chunk_->bytes(static_cast<Dataset>(dataset))))
      return false;
  return true;
}

void ChunkProof::compare(Index offset, Entry derived) {
  const auto comparable = [&](Entry entry) { return info_.metric == Metric::wdl ? entry.reset() : entry; };
  const Entry stored = comparable((*chunk_)[offset]);
  if (stored != comparable(derived)) misfits.push_back({first_ + offset, stored, comparable(derived)});
}

}  // namespace ducktb
