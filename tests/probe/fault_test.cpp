#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "../support/made_up_table.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "io/hdf5/handles.h"

namespace ducktb::testing {
namespace {

// All that a file tells, to compare a damaged copy with the original.
struct Contents {
  explicit Contents(const std::filesystem::path& path) {
    const TableFile table(path);
    const TableInfo& info = table.info();
    material = info.material;
    table.require({}, Metric::dtm, material);
    statistics = info.statistics;
    sources = info.sources;
    for (Index chunk = 0; chunk < table.layout().chunks(); ++chunk)
      checksums.push_back(table.read_chunk(chunk).checksum());
    checksums.push_back(info.checksum);
  }
  bool operator==(const Contents&) const = default;

  Material material;
  Statistics statistics;
  std::map<std::string, std::uint64_t> sources;
  std::vector<std::uint64_t> checksums;
};

// Every tenth is cut short; the others have one bit flipped.
std::string damaged(std::string bytes, int trial, std::mt19937_64& random) {
  const std::size_t at = random() % bytes.size();
  if (trial % 10 == 0) return bytes.substr(0, at);
  bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
  return bytes;
}

// Returns how many of the damaged copies were refused. A flip in padding changes nothing, and may pass.
int refusals_of_damage(const std::filesystem::path& original, int trials) {
  const TempDir dir;
  const std::filesystem::path copy = dir / "KRvK.h5";
  const std::string bytes = read_file(original);
  const Contents truth(original);
  std::mt19937_64 random(bytes.size());
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::filesystem::remove(copy);
    write_file(copy, damaged(bytes, trial, random));
    try {
      EXPECT_TRUE(Contents(copy) == truth) << "trial " << trial;
    } catch (const BadTable& error) {
      EXPECT_THAT(error.what(), ::testing::StartsWith(copy.string()));
      EXPECT_THAT(error.what(), ::testing::EndsWith("build the table again"));
      ++refused;
    }
  }
  return refused;
}

TEST(Damage, NeverGivesAWrongAnswer) {
  EXPECT_GT(refusals_of_damage(shared_tables({"KRvK"}) / "duck/KRvK.h5", 2000), 1500);
}

TEST(Damage, NeverGivesAWrongAnswerInAFileThatIsMostlyMetadata) {
  // This one has no labels, which are never read.
  EXPECT_GT(refusals_of_damage(DUCKTB_SOURCE_DIR "/tests/data/format-1/duck/KvK.h5", 1000), 500);
}

class BadFile : public ::testing::Test {
 protected:
  auto opening() const {
    return [this] { const TableFile table(path); };
  }

  // Changes the table through HDF5, so that the library's own checksums are right.
  template <class Edit>
  void edit(Edit change) const {
    const hdf5::Lock lock;
    change(hdf5::Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::file_access().id()), "file"));
  }

  void set_numbers(const char* name, const std::vector<std::uint64_t>& numbers) const {
    edit([&](const hdf5::Handle& file) {
      ASSERT_GE(H5Adelete(file.id(), name), 0);
      hdf5::write_numbers(file, name, numbers);
    });
  }

  TempDir dir;
  std::filesystem::path path = write_made_up_table(dir.path(), made_up_info("KRvK"));
};

TEST_F(BadFile, Missing) {
  std::filesystem::remove(path);
  EXPECT_THAT(opening(), fails_with<MissingTable>(path));
}

TEST_F(BadFile, Empty) {
  write_file(path, "");
  EXPECT_THAT(opening(), fails_with<BadTable>(path, "is empty", "build the table again"));
}

TEST_F(BadFile, Text) {
  write_file(path, "<html>404</html>");
  EXPECT_THAT(opening(), fails_with<BadTable>(path, "not an HDF5 file", "build the table again"));
}

TEST_F(BadFile, PipeThatWouldBlock) {
  std::filesystem::remove(path);
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  EXPECT_THAT(opening(), fails_with<BadTable>(path, "is not a file"));
}

TEST_F(BadFile, ForeignHdf5) {
  {
    const hdf5::Lock lock;
    const hdf5::Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT), "file");
    hdf5::write_array(file, "score", H5T_STD_U8LE, {2}, std::vector<std::uint64_t>{1, 2});
  }
  EXPECT_THAT(opening(), fails_with<BadTable>(path, "not a ducktb table", "build the table again"));
}

TEST_F(BadFile, NewerVersion) {
  set_numbers("format_version", {format_version + 1});
  EXPECT_THAT(opening(), fails_with<BadTable>(path, "format version 2", "use a newer ducktb"));
}

TEST_F(BadFile, EditedAttribute) {
  set_numbers("wins", {1, 0});
  EXPECT_THAT(opening(), fails_with<BadTable>(path, "header checksum"));
}

TEST_F(BadFile, EditedValues) {
  edit([](const hdf5::Handle& file) {
    const hdf5::Handle scores(H5Dopen2(file.id(), "score", H5P_DEFAULT), "score");
    const Bytes draws(std::size_t{2} * 462 * 64, code::draw);
    ASSERT_GE(H5Dwrite(scores.id(), H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, draws.data()), 0);
  });
  EXPECT_THAT([&] { TableFile(path).read_chunk(1); }, fails_with<BadTable>(path, "chunk 1"));
}

TEST_F(BadFile, Renamed) {
  const TableFile table(path);
  const auto requiring = [&](Rules rules, Metric metric, const Material& material) {
    return [=, &table] { table.require(variant_of(rules), metric, material); };
  };
  EXPECT_NO_THROW(requiring(Rules::duck, Metric::dtm, {"K", "KR"})());
  EXPECT_THAT(requiring(Rules::duck, Metric::dtm, {"KQ", "K"}), fails_with<BadTable>(path, "holds KRvK", "not KQvK"));
  EXPECT_THAT(requiring(Rules::orthodox, Metric::dtm, {"KR", "K"}), fails_with<BadTable>(path, "orthodox"));
  EXPECT_THAT(requiring(Rules::duck, Metric::dtz, {"KR", "K"}), fails_with<BadTable>(path, "dtz"));
}

TEST_F(BadFile, BuiltWithAnotherPiece) {
  const TableFile table(write_made_up_table(dir.path(), made_up_info("KXvK", variant_of(Rules::duck, {"X=WN"}))));
  EXPECT_NO_THROW(table.require(variant_of(Rules::duck, {"X=NW"}), Metric::dtm, {"KX", "K"}));
  const auto requiring = [&] { table.require(variant_of(Rules::duck, {"X=FN"}), Metric::dtm, {"KX", "K"}); };
  EXPECT_THAT(requiring, fails_with<BadTable>(table.path(), "--piece X=WN"));
}

// Makes writes past a size fail, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST(FailedWrite, AtAnyPointLeavesTheFinishedTableAndNothingElse) {
  const TempDir dir;
  const TableInfo info = made_up_info("KPvK");
  const std::filesystem::path path = write_made_up_table(dir.path(), info);
  const std::string finished = read_file(path);
  const TempDir elsewhere;
  const std::size_t needed = std::filesystem::file_size(write_made_up_table(elsewhere.path(), info, 1));
  for (std::size_t room = 0; room < needed; room += needed / 23) {
    const auto writing = [&] {
      const FileSizeLimit limit(room);
      write_made_up_table(dir.path(), info, 1);
    };
    EXPECT_THAT(writing, fails_with<Error>("cannot write", path, "File too large")) << room;
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir / "duck"), {}), 1);
    EXPECT_TRUE(read_file(path) == finished);
  }
  EXPECT_NO_THROW(TableFile(write_made_up_table(dir.path(), info, 1)).read_chunk(0));
}

TEST(FailedWrite, NamesAReadOnlyFolder) {
  const TempDir dir;
  std::filesystem::permissions(dir.path(), std::filesystem::perms(0555));
  const uid_t user = ::geteuid();
  constexpr uid_t nobody = 65534;
  if (user == 0 && ::seteuid(nobody) != 0) GTEST_SKIP() << "root may write anywhere, and there is no other user";
  const auto writing = [&] { const TableWriter writer(dir / "KvK.h5", made_up_info("KvK")); };
  EXPECT_THAT(writing, fails_with<Error>(dir / "KvK.h5", "Permission denied", "choose a folder"));
  EXPECT_EQ(::seteuid(user), 0);
}

}  // namespace
}  // namespace ducktb::testing
