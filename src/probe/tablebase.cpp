#include "probe/tablebase.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "probe/chunk_cache.h"
#include "probe/material_key.h"

namespace ducktb {
namespace {

struct OpenTable {
  explicit OpenTable(const std::filesystem::path& path) : file(path), layout(file.layout()), slots(layout.chunks()) {}

  TableFile file;
  const Layout& layout;
  std::vector<ChunkCache::Slot> slots;  // by chunk
};

// A hash map that only grows, so that readers need no lock. One thread adds at a time.
class TableDirectory {
 public:
  OpenTable* find(MaterialKey key) const {
    const Link* link = buckets_[bucket_of(key)].load(std::memory_order_acquire);
    while (link != nullptr && link->key != key) link = link->next;
    return link == nullptr ? nullptr : link->table;
  }

  void add(MaterialKey key, OpenTable& table) {
    std::atomic<const Link*>& bucket = buckets_[bucket_of(key)];
    links_.push_back({key, &table, bucket.load()});
    bucket.store(&links_.back(), std::memory_order_release);
  }

 private:
  struct Link {
    MaterialKey key;
    OpenTable* table;
    const Link* next;
  };
  static constexpr int bucket_bits = 10;
  static std::size_t bucket_of(MaterialKey key) { return key * 0x9e3779b97f4a7c15 >> (64 - bucket_bits); }

  std::array<std::atomic<const Link*>, 1 << bucket_bits> buckets_{};
  std::deque<Link> links_;
};

void require_same_source(const TableFile& table, const TableFile& source) {
  const auto recorded = table.info().sources.find(source.info().material.name());
  if (recorded == table.info().sources.end() || recorded->second == source.info().checksum) return;
  throw BadTable(
      fmt::format("{} was built from a {} with checksum {}, but {} has {}; run `ducktb verify` on both, and build the "
                  "wrong one again",
                  table.path().string(), recorded->first, checksum_text(recorded->second), source.path().string(),
                  checksum_text(source.info().checksum)));
}

std::set<char> custom_kinds_in(std::string_view table_name) {
  std::set<char> kinds;
  for (const char kind : table_name)
    if (kind >= 'A' && kind <= 'Z' && !is_builtin(kind)) kinds.insert(kind);
  return kinds;
}

}  // namespace

struct Tablebase::State {
  State(std::vector<std::filesystem::path> folders, Variant game, Metric counted, std::size_t cache_bytes)
      : cache(cache_bytes), dirs(std::move(folders)), variant(std::move(game)), metric(counted) {}

  std::optional<std::filesystem::path> find_file(const Material& material) const {
    for (const std::filesystem::path& dir : dirs) {
      std::filesystem::path path = table_path(dir, variant.rules, metric, material);
      // A folder that cannot be searched counts as a find, so that opening the file says what is wrong.
      std::error_code error;
      if (std::filesystem::status(path, error).type() != std::filesystem::file_type::not_found) return path;
    }
    return std::nullopt;
  }

  std::string build_command(const Material& material) const {
    std::string command = "ducktb build " + material.name();
    if (variant.rules != Rules::duck) command += fmt::format(" --rules {}", name_of(variant.rules));
    if (metric != Metric::dtm) command += fmt::format(" --metric {}", name_of(metric));
    for (const char kind : custom_kinds_in(material.name()))
      command += fmt::format(" --piece {}={}", kind, variant.pieces[kind].betza());
    if (!dirs.empty()) command += " --dir " + quoted_for_shell(dirs.front().string());
    return command;
  }

  OpenTable& open(const Material& either_way) {
    const std::scoped_lock lock(opening);
    if (OpenTable* known = directory.find(key_of(either_way))) return *known;
    either_way.check(variant);
    const Material material = either_way.canonical();
    const auto path = find_file(material);
    if (!path)
      throw MissingTable(
          fmt::format("the table {} is missing; build it with: {}", material.name(), build_command(material)));

    auto table = std::make_unique<OpenTable>(*path);
    table->file.require(variant, metric, material);
    for (const auto& other : tables) {
      require_same_source(table->file, other->file);
      require_same_source(other->file, table->file);
    }
    OpenTable& kept = *tables.emplace_back(std::move(table));
    directory.add(key_of(material), kept);
    directory.add(key_of(material.swapped()), kept);
    return kept;
  }

  std::shared_ptr<const Chunk> load(OpenTable& table, Index chunk) {
    return cache.insert(table.slots[chunk], table.file.read_chunk(chunk));
  }

  ChunkCache cache;
  std::vector<std::filesystem::path> dirs;
  Variant variant;
  Metric metric;
  TableDirectory directory;
  std::mutex opening;
  std::vector<std::unique_ptr<OpenTable>> tables;
};

Tablebase::Tablebase(std::vector<std::filesystem::path> dirs, Variant variant, Metric metric, std::size_t cache_bytes)
    : state_(std::make_unique<State>(std::move(dirs), std::move(variant), metric, cache_bytes)) {}

Tablebase::~Tablebase() = default;

const Variant& Tablebase::variant() const { return state_->variant; }
Metric Tablebase::metric() const { return state_->metric; }
std::size_t Tablebase::cached_bytes() const { return state_->cache.bytes(); }

bool Tablebase::has(const Material& material) const {
  return state_->directory.find(key_of(material)) != nullptr || state_->find_file(material).has_value();
}

std::string Tablebase::build_command(const Material& material) const {
  return state_->build_command(material.canonical());
}

std::vector<Material> Tablebase::materials() const {
  std::set<std::pair<int, Material>> by_men;
  for (const std::filesystem::path& dir : state_->dirs) {
    for (const std::string& name : table_names(dir, variant().rules, metric())) {
      try {
        const Material material = Material::parse(variant(), name).canonical();
        if (material.name() == name) by_men.emplace(material.men(), material);
      } catch (const InputError&) {
        continue;  // some other file, or a piece that this variant lacks
      }
    }
  }
  std::vector<Material> materials;
  materials.reserve(by_men.size());
  for (const auto& [men, material] : by_men) materials.push_back(material);
  return materials;
}

const TableFile& Tablebase::table(const Material& material) const {
  const OpenTable* known = state_->directory.find(key_of(material));
  return known != nullptr ? known->file : state_->open(material).file;
}

std::shared_ptr<const Chunk> Tablebase::chunk(const TableFile& table, Index chunk) const {
  OpenTable* known = state_->directory.find(key_of(table.info().material));
  if (known == nullptr || &known->file != &table) return std::make_shared<Chunk>(table.read_chunk(chunk));
  auto cached = state_->cache.find(known->slots.at(chunk));
  return cached ? cached : state_->load(*known, chunk);
}

Entry Tablebase::stored_entry(const Position& position) const {
  OpenTable* known = state_->directory.find(key_of(position));
  OpenTable& table = known != nullptr ? *known : state_->open(Material::of(position));
  const std::optional<Location> location = table.layout.locate(position);
  if (!location) return touching_kings(state_->variant.rules);

  const Index chunk = location->index >> table.layout.chunk_bits();
  const Index offset = location->index & (table.layout.chunk_entries() - 1);
  Entry entry;
  if (!state_->cache.read(table.slots[chunk], offset, entry)) entry = (*state_->load(table, chunk))[offset];
  return location->symmetry.inverse()(entry);
}

void adopt_pieces(Variant& variant, const std::filesystem::path& dir, Metric metric) {
  for (const std::string& name : table_names(dir, variant.rules, metric)) {
    std::set<char> lacking = custom_kinds_in(name);
    std::erase_if(lacking, [&](char kind) { return variant.pieces.has(kind); });
    const std::size_t versus = name.find('v');
    if (lacking.empty() || versus == std::string::npos) continue;
    try {
      const Material material(name.substr(0, versus), name.substr(versus + 1));
      const TableFile table(table_path(dir, variant.rules, metric, material));
      const PieceSet& pieces = table.info().variant.pieces;
      for (const char kind : lacking)
        if (pieces.has(kind)) variant.pieces.define(fmt::format("{}={}", kind, pieces[kind].betza()));
    } catch (const Error&) {
      continue;  // a bad file must not stand in the way of the other tables
    }
  }
}

}  // namespace ducktb
