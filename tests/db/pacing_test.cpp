// What keeps small queries cheap without costing large ones: the pool's pace, DuckDB's threads and the block cache.
#include <malloc.h>

#include <atomic>
#include <cstring>
#include <thread>

#include "base/random.h"
#include "base/text.h"
#include "db/drivers/connection.h"
#include "db/duckdb/thread_control.h"
#include "db/fixture.h"

#include "dialects/duckdb/dialect.h"

namespace martlet::test {
namespace {

class CallingBack final : public db::Connection {
 public:
  explicit CallingBack(std::function<void()> on_run) : on_run_(std::move(on_run)) {}
  Result<db::Schema> schema() override { return db::Schema(); }
  Result<std::vector<db::ColumnInfo>> describe(std::string_view /*sql*/) override { return {}; }
  Result<ResultSet> run(std::string_view /*sql*/, const db::RunOptions& /*options*/) override {
    on_run_();
    return ResultSet();
  }

 private:
  std::function<void()> on_run_;
};

// Eight threads run a query each, on a pool with room for all. It gives how many connections the pool made.
int connections_made(db::Pace pace, const std::function<void()>& on_run) {
  int made = 0;
  const auto make = [&] {
    ++made;
    return std::make_unique<CallingBack>(on_run);
  };
  const auto pool = db::make_pool(dialects::duckdb, 8, make, pace);
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 8; ++caller) callers.emplace_back([&] { EXPECT_TRUE(pool->run("SELECT 1", {})); });
  callers.clear();
  return made;
}

TEST(Pace, QuickQueriesShareAFewConnections) {
  std::atomic<int> runs = 0;
  const auto on_run = [&] {
    ++runs;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  };
  EXPECT_LE(connections_made({.quick_at_once = 2, .slow_ms = 1e9}, on_run), 2);
  EXPECT_EQ(runs, 8);
}

TEST(Pace, SlowQueriesHoldUpNoOther) {
  std::atomic<int> running = 0;
  const auto until_all_run = [&] {
    ++running;
    wait_until([&] { return running == 8; });
  };
  EXPECT_EQ(connections_made({.quick_at_once = 2}, until_all_run), 8);
}

class DuckdbThreads : public testing::Test {
 protected:
  void SetUp() override {
    if (rows_of(*database_, "SELECT current_setting('threads')") == "[[1]]") GTEST_SKIP() << "there is one processor";
  }

  bool has_background_threads() {
    const char* sql = "SELECT current_setting('threads') > current_setting('external_threads')";
    return std::get<bool>(must(database_->run(sql, {})).rows.at(0).at(0));
  }

  // Asking is itself a quick query, unless the machine is very busy.
  bool lets_them_go() {
    for (int asked = 0; asked < 100 * db::ThreadControl::quick_run; ++asked) {
      if (!has_background_threads()) return true;
    }
    return false;
  }

  std::unique_ptr<db::Database> database_ =
      opened(make_database_from_script(dialects::duckdb, "CREATE TABLE t AS FROM range(600000) AS r(n)"));
};

TEST_F(DuckdbThreads, TheyGoAfterARunOfQuickQueriesAndJoinASlowOneWhoseRowsKeepTheirOrder) {
  EXPECT_TRUE(has_background_threads());
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(lets_them_go());
    const auto rows = must(database_->run("SELECT n, sha256(sha256(n::VARCHAR))[1] FROM t", {})).rows;
    ASSERT_EQ(rows.size(), 600'000);
    EXPECT_TRUE(std::ranges::is_sorted(rows, {}, [](const Row& row) { return std::get<std::int64_t>(row[0]); }));
    EXPECT_TRUE(has_background_threads());
  }
}

TEST_F(DuckdbThreads, ThoseThatComeLateShareTheRunningQuery) {
  ASSERT_TRUE(lets_them_go());
  const auto busy_threads = [folder = cat("/proc/", workers_of(getpid()).at(0), "/task")] {
    constexpr std::size_t user_ticks = 13;
    return std::ranges::count_if(must(list_folder(folder)), [&](const std::string& thread) {
      const auto fields = split(read_file(thread + "/stat").value_or(""), ' ');
      return fields.size() > user_ticks && parse_integer(fields[user_ticks]) >= 30;
    });
  };
  std::atomic<bool> cancel = false;
  const std::jthread caller([&](const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&] { cancel = true; });
    const char* sql = "SELECT sum(hash(t.n, other.n)) FROM t, t AS other";
    EXPECT_THAT(rows_of(*database_, sql, {.cancel = &cancel}), HasSubstr("cancelled"));
  });
  wait_until([&] { return busy_threads() >= 2; });
}

TEST_F(DuckdbThreads, WithoutThemErrorsAndLimitsAreTheSame) {
  ASSERT_TRUE(lets_them_go());
  EXPECT_THAT(rows_of(*database_, "SELECT ('x' || n)::INTEGER FROM t"), HasSubstr("could not convert"));
  ASSERT_TRUE(lets_them_go());
  EXPECT_EQ(rows_of(*database_, "SELECT n FROM t", {.max_rows = 2}), "[[0], [1]]");
  ASSERT_TRUE(lets_them_go());
  EXPECT_THAT(rows_of(*database_, endless_query(dialects::duckdb), {.seconds = 0.1}), HasSubstr("time limit"));
  EXPECT_EQ(rows_of(*database_, "SELECT count(*) FROM t"), "[[600000]]");
}

}  // namespace
}  // namespace martlet::test
