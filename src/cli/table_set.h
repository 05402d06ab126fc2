#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/options.h"

namespace ducktb {

// Tables that share their rules, pieces, metric and folder.
struct Selection {
  // The command's options, with the pieces that the folder's tables define. Tables that were named by their paths
  // bring their own rules, pieces and metric, and `dir` is then the folder that holds them.
  Options options;
  std::vector<Material> materials;                  // in the order asked for, with the sides as typed
  std::map<Material, std::filesystem::path> files;  // those that were named by their paths, by canonical material
  std::vector<std::filesystem::path> places;        // for a Tablebase: any files of other names, `dir`, and --dir

  // As the files hold them, each once.
  std::vector<Material> canonical_materials() const;
};

// The arguments by which every command chooses tables: materials, patterns, paths, --men, --max-pawns and --list.
class TableSet {
 public:
  void declare(CLI::App& app, const std::string& help);

  // True if no material, pattern, path, --men or --list was given.
  bool empty() const { return words_.empty() && lists_.empty() && men_ == 0; }

  // One selection, unless paths name tables of several kinds or folders. None is empty. Throws InputError if the set
  // is, and MissingTable or BadTable for a path that is no table.
  std::vector<Selection> select(const Options& options) const;
  // The same, but an empty set means all the tables in the folder. Throws MissingTable if there are none.
  std::vector<Selection> select_or_all(const Options& options) const;
  // For commands that work in one folder: --dir if it is given, else that of the paths.
  // Throws InputError if there would be several selections.
  Selection select_one(const Options& options) const;

  // What --max-pawns leaves of these.
  std::vector<Material> within_max_pawns(std::vector<Material> materials) const;

 private:
  std::vector<std::string> words_;
  std::vector<std::filesystem::path> lists_;
  int men_ = 0;
  int max_pawns_ = max_table_men;
};

}  // namespace ducktb
