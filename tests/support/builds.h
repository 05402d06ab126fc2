#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "io/table_file.h"
#include "platform/resources.h"
#include "run_program.h"
#include "tables.h"

namespace ducktb::testing {

// A folder that holds all that one table needs, and lacks that table: a place to build it again in another way.
class Rebuild {
 public:
  explicit Rebuild(std::string_view name, const Variant& variant = {}, Metric metric = Metric::dtm) {
    const std::filesystem::path shared = shared_tables({name}, variant, metric);
    options_.dir = folder_.path();
    options_.variant = variant;
    options_.metric = metric;
    material_ = Material::parse(variant, name).canonical();
    expected_ = read_file(path_in(shared, material_));
    std::filesystem::create_directories(table().parent_path());
    copy_successors(shared, material_);
  }

  const Material& material() const { return material_; }
  const BuildOptions& options() const { return options_; }
  std::filesystem::path table() const { return path_in(folder_.path(), material_); }
  std::filesystem::path work() const { return work_folder(material_, options_); }

  // The arguments of `ducktb build`, and the whole command.
  Arguments arguments(Arguments more = {}) const {
    more.insert(more.begin(),
                {material_.name(), "--dir", folder_.string(), "--rules", std::string(name_of(options_.variant.rules)),
                 "--metric", std::string(name_of(options_.metric))});
    return more;
  }
  Arguments command(Arguments more = {}) const {
    more = arguments(std::move(more));
    more.insert(more.begin(), {ducktb_program, "build"});
    return more;
  }

  // The table has the bytes that a plain build gives, and the folder holds nothing but tables.
  ::testing::AssertionResult is_right() const {
    if (!std::filesystem::exists(table())) return ::testing::AssertionFailure() << table() << " is missing";
    if (read_file(table()) != expected_) return ::testing::AssertionFailure() << table() << " has other bytes";
    for (const auto& file : std::filesystem::directory_iterator(table().parent_path()))
      if (file.path().extension() != table().extension())
        return ::testing::AssertionFailure() << file.path() << " was left behind";
    return ::testing::AssertionSuccess();
  }

 private:
  std::filesystem::path path_in(const std::filesystem::path& dir, const Material& material) const {
    return table_path(dir, options_.variant.rules, options_.metric, material);
  }

  void copy_successors(const std::filesystem::path& shared, const Material& material) const {
    for (const Material& successor : material.successors(options_.variant))
      if (std::filesystem::copy_file(path_in(shared, successor), path_in(folder_.path(), successor),
                                     std::filesystem::copy_options::skip_existing))
        copy_successors(shared, successor);
  }

  TempDir folder_;
  BuildOptions options_;
  Material material_;
  std::string expected_;
};

// Runs a command with one of the libraries of tests/mocks preloaded.
inline Arguments with_mock(const std::string& name, Arguments command) {
  command.insert(command.begin(), {"env", "ASAN_OPTIONS=verify_asan_link_order=0",
                                   "LD_PRELOAD=" DUCKTB_BINARY_DIR "/tests/lib" + name + "_mock.so"});
  return command;
}

// Waits until the file exists. False if the program ends first.
inline bool await_file(Process& process, const std::filesystem::path& path) {
  while (process.running() && !std::filesystem::exists(path)) ::usleep(200);
  return std::filesystem::exists(path);
}

inline bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

}  // namespace ducktb::testing
