#include "io/packed/model.h"

#include <algorithm>

namespace ducktb::packed {

static_assert(feature_count <= 65536);

Bytes Model::serialize() const {
  Bytes bytes;
  put(bytes, distances);
  for (Feature number = 0; number < feature_count; ++number) {
    if (weights[number] == Weights{}) continue;
    put(bytes, static_cast<std::uint16_t>(number));
    for (const std::int16_t weight : weights[number]) put(bytes, static_cast<std::int8_t>(weight));
  }
  return bytes;
}

bool Model::load(ByteSpan bytes) {
  if (bytes.size() < sizeof(Distances) || (bytes.size() - sizeof(Distances)) % (2 + model_width) != 0) return false;
  ByteReader reader(bytes);
  const auto given = reader.get<Distances>();
  if (std::ranges::min(given) == 0 || std::ranges::max(given) > most_distance) return false;
  distances = given;
  while (!reader.done()) {
    const auto number = reader.get<std::uint16_t>();
    if (number >= feature_count) return false;
    std::ranges::copy(reader.get<std::array<std::int8_t, model_width>>(), weights[number].begin());
  }
  return true;
}

}  // namespace ducktb::packed
