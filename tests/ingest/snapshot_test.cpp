// The cache of snapshots, and Parquet read in place.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "ingest/loaded.h"
#include "loading/database.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;

struct stat status_of(const std::string& path) {
  struct stat status{};
  EXPECT_EQ(stat(path.c_str(), &status), 0) << path;
  return status;
}

// Loading this says something, so silence shows that nothing was loaded.
const std::string remarkable = "id,name\n\n1,x\n";

TEST(Snapshot, IsReusedWhileNothingChangesAndIsPrivate) {
  Scratch folder;
  folder.write("t.csv", remarkable);
  const Loaded first(folder.path());
  folder.write("mart.yaml", "martlet: 1\n");
  const Loaded second(folder.path() + "/.");
  EXPECT_NE(first.notes, "");
  EXPECT_EQ(second.notes, "");
  const std::string path = must(second.snapshot).path;
  EXPECT_EQ(path, must(first.snapshot).path);
  EXPECT_EQ(status_of(path).st_mode & 0777U, 0600U);
  EXPECT_EQ(status_of(folder_of(path)).st_mode & 0777U, 0700U);
  EXPECT_EQ(must(list_folder(folder.path())).size(), 2U);
}

TEST(Snapshot, IsRebuiltAfterAnEditThatKeepsSizeAndTime) {
  Scratch folder;
  const std::string path = folder.write("t.csv", "id\n1\n");
  EXPECT_EQ(Loaded(path).rows("FROM t"), "1\n");
  const struct stat before = status_of(path);
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  ASSERT_EQ(pwrite(file, "2", 1, 3), 1);
  ASSERT_EQ(futimens(file, std::array{before.st_atim, before.st_mtim}.data()), 0);
  close(file);
  EXPECT_EQ(Loaded(path).rows("FROM t"), "2\n");
  EXPECT_EQ(Loaded(path, {.column_types = {{"t", {{"id", "text"}}}}}).rows("FROM t"), "\"2\"\n");
}

TEST(Snapshot, AStaleOneIsRemovedOnlyOnceNobodyUsesIt) {
  Scratch folder;
  auto old = std::make_optional<Loaded>(folder.write("t.csv", "id\n1\n"));
  const std::string old_path = must(old->snapshot).path;
  EXPECT_EQ(Loaded(folder.write("t.csv", "id\n2\n")).rows("FROM t"), "2\n");
  EXPECT_EQ(old->rows("FROM t"), "1\n");
  old.reset();
  const std::string last_path = must(Loaded(folder.write("t.csv", "id\n3\n")).snapshot).path;
  EXPECT_FALSE(path_exists(old_path));

  ASSERT_EQ(unlink(folder.path("t.csv").c_str()), 0);
  must(Loaded(folder.write("other.csv", "id\n4\n")).snapshot);
  EXPECT_FALSE(path_exists(folder_of(last_path)));
}

TEST(Snapshot, OnlyTheLastFewSettingsAreKept) {
  Scratch folder;
  const std::string path = folder.write("t.csv", "id\n1\n");
  std::vector<std::string> snapshots;
  for (const char* word : {"a", "b", "c", "d"})
    snapshots.push_back(must(Loaded(path, {{{"nulls", word}}}).snapshot).path);
  EXPECT_FALSE(path_exists(snapshots[0]));
  EXPECT_TRUE(path_exists(snapshots[1]));
}

TEST(Snapshot, IsBuiltOnceWhenManyAskAtOnce) {
  Scratch folder;
  const std::string path = folder.write("t.csv", remarkable);
  std::array<std::optional<Loaded>, 4> results;
  {
    std::vector<std::jthread> threads;
    for (auto& result : results) threads.emplace_back([&] { result.emplace(path); });
  }
  EXPECT_EQ(std::ranges::count_if(results, [](const auto& result) { return result->notes.contains("skipped"); }), 1);
  for (const auto& result : results) EXPECT_EQ(result->rows("FROM t"), "1 | \"x\"\n");
}

TEST(Snapshot, WhatAKilledBuildLeftBehindDoesNoHarm) {
  Scratch folder;
  const std::string draft = folder_of(must(Loaded(folder.write("t.csv", "id\n1\n")).snapshot).path) + "/draft";
  must(write_file(draft + "/snapshot.duckdb", "half a database"));
  must(write_file(draft + "/snapshot.duckdb.wal", "half a log"));
  EXPECT_EQ(Loaded(folder.write("t.csv", "id\n2\n")).rows("FROM t"), "2\n");
  EXPECT_FALSE(path_exists(draft));
}

TEST(Snapshot, FilesThatChangeWhileTheyAreReadAreReadAgain) {
  Scratch folder;
  const std::string path = folder.write("t.csv", remarkable);
  const auto rewrite = [&](std::string_view) { folder.write("t.csv", "id,name\n2,y\n"); };
  must(ingest::snapshot_of({path}, {.notify = rewrite}));
  EXPECT_EQ(Loaded(path).rows("FROM t"), "2 | \"y\"\n");
  const auto keep_rewriting = [&](std::string_view) { folder.write("t.csv", remarkable); };
  keep_rewriting("");
  EXPECT_THAT(ingest::snapshot_of({path}, {.notify = keep_rewriting}).error().message, HasSubstr("keep changing"));
}

TEST(Snapshot, WhatIsNoDataIsOneClearError) {
  Scratch folder;
  EXPECT_EQ(Loaded(folder.path("absent.csv")).error(),
            folder.path("absent.csv") + ": cannot read it: no such file or directory");
  ASSERT_EQ(mkfifo(folder.path("pipe.csv").c_str(), 0600), 0);
  EXPECT_THAT(Loaded(folder.path("pipe.csv")).error(), HasSubstr("not a regular file"));
  EXPECT_THAT(Loaded(folder.write("book.csv", "PK\3\4")).error(), HasSubstr("book.csv: it is not text"));
  EXPECT_THAT(Loaded(folder.write("t.parquet", "id\n1\n")).error(), HasSubstr("t.parquet: cannot read it as Parquet"));
}

void write_parquet(Scratch& folder, const std::string& name, const std::string& query) {
  const std::string plain = folder.path(".written");
  run_in_duckdb(cat("COPY (", query, ") TO ", dialects::duckdb.quote_text(plain), " (FORMAT parquet)"));
  folder.write(name, must(read_file(plain)));
}

TEST(Snapshot, PathsAreNeverPatternsOrSql) {
  Scratch folder;
  for (const auto& [name, id] : {std::pair("it's [a] \"b\"*?/k=v", 1), {"it's a \"b\"xy/k=v", 2}}) {
    folder.write(cat(name, "/c*'.csv"), cat("id\n", id, '\n'));
    write_parquet(folder, cat(name, "/p[1].parquet"), cat("SELECT ", id, " AS id"));
  }
  EXPECT_EQ(Loaded(folder.path("it's [a] \"b\"*?/k=v")).tables(), "c*'(id BIGINT)\n1\np[1](id INTEGER)\n1\n");
  const auto confined = must(loading::open_database({folder.path("it's [a] \"b\"*?/k=v")}));
  EXPECT_EQ(must(confined->run("FROM \"p[1]\"", {})).rows, std::vector<Row>{{std::int64_t{1}}});
}

TEST(Parquet, IsReadInPlace) {
  Scratch folder;
  write_parquet(folder, "t.parquet",
                "SELECT md5(i::VARCHAR) AS hash, 0.10 AS price, 7 AS code FROM range(100000) t(i)");
  const Loaded loaded(folder.path(), {.column_types = {{"t", {{"code", "text"}}}}});
  EXPECT_EQ(loaded.rows("SELECT count(DISTINCT hash), sum(price), min(code) FROM t"), "100000 | 10000.00 | \"7\"\n");
  EXPECT_EQ(loaded.snapshot->read_in_place, std::vector{absolute_path(folder.path("t.parquet"))});
  EXPECT_LT(status_of(loaded.snapshot->path).st_size * 4, status_of(folder.path("t.parquet")).st_size);
}

TEST(Parquet, PartsAreOneTableOfTheWidestTypes) {
  Scratch folder;
  write_parquet(folder, "sales/year=2024/shop=007/a.parquet", "SELECT 1 AS id, 2 AS price");
  write_parquet(folder, "sales/year=2025/shop=a%2Fb[1]/a.parquet",
                "SELECT 2.5::DECIMAL(12, 1) AS price, 2 AS id, 'x' AS note");
  folder.write("sales/_SUCCESS", "");
  write_parquet(folder, "misc/a.parquet", "SELECT 1 AS id, 2 AS price");
  write_parquet(folder, "misc/b.parquet", "SELECT 1 AS id, 'x' AS town");
  write_parquet(folder, "versioned/a.parquet", "SELECT 1 AS id");
  folder.write("versioned/_delta_log/0.json", "{}");
  const std::string query = "SELECT id, price, note, year, shop FROM sales ORDER BY id";
  const std::string expected = "1 | 2.0 | NULL | 2024 | \"007\"\n2 | 2.5 | \"x\" | 2025 | \"a/b[1]\"\n";
  const Loaded loaded(folder.path());
  EXPECT_EQ(loaded.rows(query), expected);
  EXPECT_THAT(loaded.notes, HasSubstr("misc: passed over: its files have different columns"));
  EXPECT_THAT(loaded.notes, HasSubstr("versioned: passed over: Delta"));
  EXPECT_EQ(Loaded(folder.path("sales")).rows(query), expected);
  EXPECT_EQ(must(must(loading::open_database({folder.path()}))->run(query, {})).rows.size(), 2U);
}

}  // namespace
}  // namespace martlet::test
