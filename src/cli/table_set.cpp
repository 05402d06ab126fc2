#include "cli/table_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "io/table_file.h"
#include "io/table_paths.h"
#include "probe/tablebase.h"

namespace ducktb {
namespace {

constexpr std::size_t longest_list_line = 4096;
constexpr std::size_t most_list_lines = 100'000;

// No material has these characters.
bool is_table_path(std::string_view word) { return word.find_first_of("/.") != std::string_view::npos; }

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

// Whether a search of its folder leads to this file.
bool lies_in_place(const std::filesystem::path& file, Rules rules, Metric metric, const Material& material) {
  std::error_code absent;
  const auto found = find_table(folder_of(file), rules, metric, material);
  return found && std::filesystem::equivalent(*found, file, absent);
}

// What a file holds. A damaged one is taken for what its name says, so that the command can report it among the rest.
TableInfo identify_table(const std::filesystem::path& file, const Options& options) {
  std::error_code unknown;
  if (std::filesystem::is_directory(file, unknown))
    throw InputError(fmt::format("{} is a folder; give it to --dir, and name the tables", file.string()));
  try {
    return TableFile(file).info();
  } catch (const BadTable& damage) {
    const std::string name = file.filename().string();
    TableInfo info;
    info.variant = options.variant;
    for (const Rules rules : {Rules::duck, Rules::orthodox})
      if (file.parent_path().filename() == name_of(rules)) info.variant.rules = rules;
    for (const Metric metric : {Metric::dtc, Metric::dtz, Metric::wdl})
      if (name.find(fmt::format(".{}", name_of(metric))) != std::string::npos) info.metric = metric;
    try {
      info.material = Material::parse(info.variant, name.substr(0, name.find('.'))).canonical();
    } catch (const InputError&) {
      throw BadTable(damage.what());
    }
    if (!lies_in_place(file, info.variant.rules, info.metric, info.material)) throw;
    return info;
  }
}

bool same_pieces(const PieceSet& a, const PieceSet& b, const Material& material) {
  return std::ranges::all_of(material.side(white) + material.side(black),
                             [&](char kind) { return a.has(kind) && b.has(kind) && same_moves(a[kind], b[kind]); });
}

// Gathers tables, in their order, into as few selections as that allows.
class SelectionMaker {
 public:
  SelectionMaker(const Options& options, int max_pawns) : given_(options), max_pawns_(max_pawns) {}

  void add_word(const std::string& word) {
    if (is_table_path(word)) return add_file(word);
    if (word.find('?') != std::string::npos) return add_many(matching_materials(folder_variant(), word));
    const Material material = Material::parse(folder_variant(), word);
    std::vector<Material>& materials = in_folder().materials;
    if (std::ranges::find(materials, material) == materials.end()) materials.push_back(material);
    seen_.insert(material.canonical());
  }

  void add_list(const std::filesystem::path& list) {
    LineReader lines(list, longest_list_line);
    bool any = false;
    while (const auto line = lines.next()) {
      try {
        if (line->too_long || line->number > most_list_lines) throw InputError("this is too long for a list of tables");
        std::string_view word = trimmed(std::string_view(line->text).substr(0, line->text.find('#')));
        // Spreadsheets quote, and a pattern is quoted for the shell.
        if (word.size() > 1 && is_one_of(word.front(), "'\"") && word.back() == word.front())
          word = word.substr(1, word.size() - 2);
        if (word.empty()) continue;
        add_word(std::string(word));
        any = true;
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}, line {}: {}", list.string(), line->number, error.what()));
      }
    }
    if (!any) throw InputError(fmt::format("{} names no table; write one material or pattern a line", list.string()));
  }

  // These were not named one by one, so --max-pawns applies.
  void add_many(const std::vector<Material>& materials) {
    for (const Material& material : materials)
      if (material.pawns() <= max_pawns_ && seen_.insert(material.canonical()).second)
        in_folder().materials.push_back(material);
  }

  const Variant& folder_variant() {
    if (!folder_variant_) folder_variant_ = given_.variant_with_table_pieces();
    return *folder_variant_;
  }

  std::vector<Selection> finish() {
    if (selections_.empty())
      throw InputError(fmt::format("no table is left: each has more pawns than --max-pawns {}", max_pawns_));
    for (Selection& selection : selections_) {
      for (const auto& [material, file] : selection.files)
        if (!lies_in_place(file, selection.options.variant.rules, selection.options.metric, material))
          selection.places.push_back(file);
      selection.places.push_back(selection.options.dir);
      if (selection.options.dir != given_.dir) selection.places.push_back(given_.dir);
    }
    return std::move(selections_);
  }

 private:
  Selection& in_folder() {
    if (selections_.empty() || !selections_.back().files.empty()) {
      selections_.push_back({given_, {}, {}, {}});
      selections_.back().options.variant = folder_variant();
    }
    return selections_.back();
  }

  void add_file(const std::filesystem::path& file) {
    const TableInfo info = identify_table(file, given_);
    const std::filesystem::path folder = folder_of(file);
    const auto takes_it = [&](const Selection& last) {
      const Options& own = last.options;
      return !last.files.empty() && !last.files.contains(info.material) && own.dir == folder &&
             own.metric == info.metric && own.variant.rules == info.variant.rules &&
             same_pieces(own.variant.pieces, info.variant.pieces, info.material);
    };
    if (selections_.empty() || !takes_it(selections_.back())) {
      Options& own = selections_.emplace_back(Selection{given_, {}, {}, {}}).options;
      own.dir = folder;
      own.metric = info.metric;
      own.variant = info.variant;
      own.variant = own.variant_with_table_pieces();
    }
    selections_.back().materials.push_back(info.material);
    selections_.back().files[info.material] = file;
  }

  const Options& given_;
  int max_pawns_;
  std::optional<Variant> folder_variant_;
  std::set<Material> seen_;  // canonical, and not by path
  std::vector<Selection> selections_;
};

}  // namespace

std::vector<Material> Selection::canonical_materials() const {
  std::set<Material> seen;
  std::vector<Material> canonical;
  for (const Material& material : materials)
    if (seen.insert(material.canonical()).second) canonical.push_back(material.canonical());
  return canonical;
}

void TableSet::declare(CLI::App& app, const std::string& help) {
  app.add_option("MATERIAL", words_, help + ": materials (KQvKR), patterns ('KR?vK?') or paths")->take_all();
  app.add_option("--men", men_, "All tables of KQRBNP with up to N men")->transform(number_between(2, max_table_men));
  app.add_option("--max-pawns", max_pawns_, "Leave tables with more pawns out of --men and patterns")
      ->transform(number_between(0, 16));
  app.add_option_function<std::filesystem::path>(
         "--list", [this](const std::filesystem::path& list) { lists_.push_back(list); },
         "A file with one material or pattern a line; may be repeated")
      ->transform(some_path("FILE"))
      ->trigger_on_parse();
}

std::vector<Selection> TableSet::select(const Options& options) const {
  if (empty()) throw InputError("no table is named; give a material such as KQvKR, a pattern, --men N or --list FILE");
  SelectionMaker maker(options, max_pawns_);
  for (const std::string& word : words_) maker.add_word(word);
  for (const std::filesystem::path& list : lists_) maker.add_list(list);
  maker.add_many(standard_materials(men_));
  return maker.finish();
}

std::vector<Selection> TableSet::select_or_all(const Options& options) const {
  if (!empty()) return select(options);
  SelectionMaker maker(options, max_pawns_);
  const std::vector<Material> present = Tablebase({options.dir}, maker.folder_variant(), options.metric).materials();
  if (present.empty()) options.report_no_tables();
  maker.add_many(present);
  return maker.finish();
}

std::vector<Material> TableSet::within_max_pawns(std::vector<Material> materials) const {
  std::erase_if(materials, [&](const Material& material) { return material.pawns() > max_pawns_; });
  return materials;
}

Selection TableSet::select_one(const Options& options) const {
  std::vector<Selection> selections = select(options);
  if (selections.size() > 1)
    throw InputError("these tables differ in their folder, rules, metric or pieces; run the command once for each");
  Selection& only = selections.front();
  for (const auto& [material, file] : only.files) {
    if (options.metric != Metric::dtm && options.metric != only.options.metric)
      throw InputError(fmt::format("{} is a {} table; for --metric {}, name its material", file.string(),
                                   name_of(only.options.metric), name_of(options.metric)));
    if (options.dir != Options().dir)
      only.options.dir = options.dir;
    else if (!lies_in_place(file, only.options.variant.rules, only.options.metric, material))
      throw InputError(fmt::format("{} holds {}, but under another name; give --dir, or name its material",
                                   file.string(), material.name()));
  }
  return std::move(only);
}

}  // namespace ducktb
