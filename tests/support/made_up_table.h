#pragma once

#include <gmock/gmock.h>

#include <random>

#include "io/table_writer.h"

namespace ducktb::testing {

inline TableInfo made_up_info(std::string_view material, const Variant& variant = {}, int score_bytes = 1) {
  TableInfo info;
  info.variant = variant;
  info.material = Material::parse(variant, material).canonical();
  info.score_bytes = score_bytes;
  return info;
}

// Mostly draws, and in every chunk other entries at other places. They mean nothing, and need no solver.
inline Chunk made_up_chunk(const ChunkShape& shape, Index chunk, int seed = 0) {
  std::mt19937_64 random(chunk * 1000 + seed);
  const int most_plies = shape.score_bytes == 1 ? code::max_plies_in_a_byte : Score::max_plies;
  Values values;
  values.reset(shape.entries);
  for (int entry = 0; entry < 32; ++entry) {
    const Score score = Score::loss(static_cast<int>(random() % most_plies));
    const Score second = shape.duck ? Score::win(static_cast<int>(random() % most_plies)) : score;
    const auto square = static_cast<Square>(random() % 64);
    values.set(random() % shape.entries, Entry::of(score, second, square));
  }
  return {shape, values};
}

inline std::filesystem::path write_made_up_table(const std::filesystem::path& dir, const TableInfo& info,
                                                 int seed = 0) {
  std::filesystem::path path = table_path(dir, info.variant.rules, info.metric, info.material);
  const Layout layout(info.variant, info.material);
  TableWriter writer(path, info);
  for (Index chunk = 0; chunk < layout.chunks(); ++chunk)
    writer.append(deflate_chunk(made_up_chunk(chunk_shape(info, layout), chunk, seed), Compression::fast));
  writer.commit();
  return path;
}

// A well-formed table with one entry at every index.
inline void write_uniform_table(const std::filesystem::path& dir, const TableInfo& info, Entry entry) {
  const Layout layout(info.variant, info.material);
  Values values;
  values.reset(layout.chunk_entries());
  for (Index offset = 0; offset < layout.chunk_entries(); ++offset) values.set(offset, entry);
  const DeflatedChunk packed = deflate_chunk(Chunk(chunk_shape(info, layout), values), Compression::fast);
  TableWriter writer(table_path(dir, info.variant.rules, info.metric, info.material), info);
  for (Index chunk = 0; chunk < layout.chunks(); ++chunk) writer.append(packed);
  writer.commit();
}

// Matches a call that throws this error, with all these parts in its message.
template <class Thrown, class... Parts>
auto fails_with(const Parts&... parts) {
  return ::testing::ThrowsMessage<Thrown>(::testing::AllOf(::testing::HasSubstr(std::string(parts))...));
}

}  // namespace ducktb::testing
