#include "probe/tablebase.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "io/results/results_file.h"
#include "probe/file_stamp.h"
#include "probe/material_key.h"
#include "probe/packed/packed_table.h"
#include "probe/table_memory.h"

namespace ducktb {
namespace {

struct OpenTable : TableFile {
  // The stamp is taken first, so that a file that is replaced meanwhile is opened once more.
  OpenTable(const std::filesystem::path& file, FileStamp stamp_before, TableMemory& memory, const ChunkSource& tables)
      : TableFile(file, memory.open_files()),
        stamp(stamp_before),
        index(layout()),
        results(kind() == TableKind::results ? &static_cast<const ResultsFile&>(reader()) : nullptr),
        chunks(memory.cache(), index.chunks(), [this](Index number) { return whole_chunk(number); }) {
    if (kind() == TableKind::packed) packed.emplace(static_cast<const PackedFile&>(reader()), tables, memory.cache());
  }

  bool is_current() const { return FileStamp::of(path()) == stamp; }
  Chunk whole_chunk(Index number) const { return packed ? packed->chunk(number) : read_chunk(number); }
  Entry entry(const Position& position, const Location& location) const {
    if (results != nullptr) return location.symmetry.inverse()(results->entry(location.index));
    const Index number = location.index >> index.chunk_bits();
    const Index offset = location.index & (index.chunk_entries() - 1);
    Entry found;
    if (!chunks.read(number, offset, found)) {
      if (packed) return packed->entry(position, location);
      found = (*chunks.chunk(number))[offset];
    }
    return location.symmetry.inverse()(found);
  }

  FileStamp stamp;
  const Layout& index;
  const ResultsFile* results;
  CachedChunks chunks;
  std::optional<PackedTable> packed;
};

// Where one material's table is kept, while it is open.
struct TableSlot {
  std::atomic<const OpenTable*> table = nullptr;
  std::atomic<std::uint64_t> checked_at = 0;  // the last look at which its file was unchanged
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

bool has_custom_piece(const Material& material) {
  return !std::ranges::all_of(material.side(white) + material.side(black), is_builtin);
}

}  // namespace

struct Tablebase::State {
  // Readers take no lock, so a directory is never changed or freed, but followed by a larger one.
  using Directory = std::unordered_map<MaterialKey, TableSlot*>;

  TableSlot* slot_of(MaterialKey key) const {
    const Directory& listed = *directory.load(std::memory_order_acquire);
    const auto found = listed.find(key);
    return found == listed.end() ? nullptr : found->second;
  }

  const OpenTable* current(MaterialKey key) const {
    TableSlot* slot = slot_of(key);
    if (slot == nullptr) return nullptr;
    const std::uint64_t look = looks.load();
    const bool checked = slot->checked_at.load() >= look;
    const OpenTable* table = slot->table.load();
    if (table == nullptr || checked) return table;
    if (!table->is_current()) return nullptr;
    slot->checked_at = look;
    return table;
  }

  // Null if the folders have to be searched.
  const Tablebase* open_holder(MaterialKey key) const {
    if (!stand_ins || current(key) != nullptr) return &owner;
    return stand_ins->state_->current(key) != nullptr ? stand_ins.get() : nullptr;
  }

  // It makes slots for all the tables in the folders at once, so that there are few directories.
  TableSlot& make_slot(const Material& wanted) {
    if (TableSlot* slot = slot_of(key_of(wanted))) return *slot;
    Directory& larger = directories.emplace_back(*directory.load());
    const auto add = [&](const Material& material) {
      if (!larger.contains(key_of(material)))
        larger[key_of(material)] = larger[key_of(material.swapped())] = &slots.emplace_back();
    };
    add(wanted);
    for (const ListedTable& table : places.list())
      if (const auto material = table.metric == metric ? material_of(table) : std::nullopt) add(*material);
    directory.store(&larger, std::memory_order_release);
    return *larger.at(key_of(wanted));
  }

  // HDF5 would take a file that was overwritten in place for the one that it has open.
  static void forget(TableSlot& slot) {
    if (const OpenTable* table = slot.table.exchange(nullptr)) table->reader().close();
  }

  [[noreturn]] void report_missing(const Material& material) const {
    throw MissingMaterial(material, variant, metric, places.first_dir());
  }

  void require_fitting(const TableFile& table, const Material& material) {
    try {
      table.require(variant, metric, material);
    } catch (const OtherPieces&) {
      if (if_other_pieces == IfOtherPieces::missing) report_missing(material);
      throw;
    }
    for (TableSlot& slot : slots) {
      const OpenTable* other = slot.table.load();
      if (other == nullptr) continue;
      try {
        require_same_source(table, *other);
        require_same_source(*other, table);
      } catch (const BadTable&) {
        if (looks == 0 || other->is_current()) throw;
        forget(slot);
      }
    }
  }

  const OpenTable& open(const Material& either_way) {
    const std::scoped_lock lock(opening);
    if (const OpenTable* known = current(key_of(either_way))) return *known;
    if (TableSlot* stale = slot_of(key_of(either_way))) forget(*stale);
    either_way.check(variant);
    const Material material = either_way.canonical();
    const std::uint64_t look = looks;
    const auto path = places.find(metric, material);
    if (!path) report_missing(material);

    auto table = std::make_unique<OpenTable>(*path, FileStamp::of(*path), *memory, owner);
    require_fitting(*table, material);
    memory->make_room_for(*table);
    TableSlot& slot = make_slot(material);
    slot.table = tables.emplace_back(std::move(table)).get();
    slot.checked_at = look;
    return *tables.back();
  }

  const Tablebase& owner;
  std::shared_ptr<TableMemory> memory;
  Places places;
  Variant variant;
  Metric metric;
  IfOtherPieces if_other_pieces;
  std::unique_ptr<const Tablebase> stand_ins{};
  std::atomic<std::uint64_t> looks = 0;
  std::mutex opening{};  // guards the rest
  std::vector<std::unique_ptr<OpenTable>> tables{};
  std::deque<TableSlot> slots{};
  std::deque<Directory> directories{1};
  std::atomic<const Directory*> directory = &directories.front();
};

MissingMaterial::MissingMaterial(Material wanted, Variant game, Metric counted, std::filesystem::path folder)
    : MissingTable(fmt::format("the table {} is missing", wanted.name())),
      material(std::move(wanted)),
      variant(std::move(game)),
      metric(counted),
      dir(std::move(folder)) {}

Tablebase::Tablebase(const std::vector<std::filesystem::path>& places, Variant variant, Metric metric,
                     std::size_t cache_bytes)
    : Tablebase(places, std::move(variant), metric, std::make_shared<TableMemory>(cache_bytes), IfOtherPieces::bad) {}

Tablebase::Tablebase(const std::vector<std::filesystem::path>& places, Variant variant, Metric metric,
                     std::shared_ptr<TableMemory> memory, IfOtherPieces if_other_pieces)
    : state_(
          new State{*this, std::move(memory), {places, variant.rules}, std::move(variant), metric, if_other_pieces}) {
  if (counts_fifty_moves(metric))
    state_->stand_ins.reset(new Tablebase(*state_, metric == Metric::dtz ? Metric::wdl : Metric::dtz));
}

Tablebase::Tablebase(const State& other, Metric metric)
    : state_(new State{*this, other.memory, other.places, other.variant, metric, IfOtherPieces::missing}) {}

Tablebase::~Tablebase() = default;

const Variant& Tablebase::variant() const { return state_->variant; }
Metric Tablebase::metric() const { return state_->metric; }
ChunkCache& Tablebase::cache() const { return state_->memory->cache(); }

const Tablebase& Tablebase::after_conversion(const Material& material) const {
  if (const Tablebase* known = state_->open_holder(key_of(material))) return *known;
  return !has(material) && state_->stand_ins->has(material) ? *state_->stand_ins : *this;
}

const Tablebase& Tablebase::after_conversion(const Position& position) const {
  const Tablebase* known = state_->stand_ins ? state_->open_holder(key_of(position)) : this;
  return known != nullptr ? *known : after_conversion(Material::of(position));
}

void Tablebase::look_again() const {
  ++state_->looks;
  if (state_->stand_ins) state_->stand_ins->look_again();
}

void Tablebase::close_files() const {
  const std::scoped_lock lock(state_->opening);
  for (const auto& table : state_->tables) table->reader().close();
  if (state_->stand_ins) state_->stand_ins->close_files();
}

bool Tablebase::has(const Material& material) const {
  if (state_->current(key_of(material)) != nullptr) return true;
  if (!state_->places.find(metric(), material)) return false;
  if (state_->if_other_pieces == IfOtherPieces::bad || !has_custom_piece(material)) return true;
  try {
    state_->open(material);
  } catch (const MissingTable&) {
    return false;
  } catch (const BadTable&) {
    return true;  // whoever reads it learns what is wrong
  }
  return true;
}

std::vector<Material> Tablebase::materials() const {
  std::set<std::pair<int, Material>> by_men;
  for (const ListedTable& table : state_->places.list()) {
    const std::optional<Material> material = table.metric == metric() ? material_of(table) : std::nullopt;
    if (!material) continue;
    try {
      material->check(variant());
      if (has(*material)) by_men.emplace(material->men(), *material);
    } catch (const InputError&) {
      continue;  // a piece that this variant lacks
    }
  }
  std::vector<Material> materials;
  materials.reserve(by_men.size());
  for (const auto& [men, material] : by_men) materials.push_back(material);
  return materials;
}

const TableFile& Tablebase::table(const Material& material) const {
  const OpenTable* known = state_->current(key_of(material));
  return known != nullptr ? *known : state_->open(material);
}

const CachedChunks& Tablebase::chunks(const TableFile& table) const {
  return static_cast<const OpenTable&>(table).chunks;
}

Chunk Tablebase::read_chunk(const TableFile& table, Index chunk) const {
  return static_cast<const OpenTable&>(table).whole_chunk(chunk);
}

Entry Tablebase::stored_entry(const Position& position) const {
  const OpenTable* known = state_->current(key_of(position));
  const OpenTable& table = known != nullptr ? *known : state_->open(Material::of(position));
  if (const std::optional<Location> location = table.index.locate(position)) return table.entry(position, *location);
  const Entry touching = touching_kings(state_->variant.rules);
  return state_->metric == Metric::wdl ? touching.reset() : touching;
}

}  // namespace ducktb
