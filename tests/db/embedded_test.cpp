// DuckDB and SQLite files: the sandbox, each engine's own protections, the workers, and leaving users' files alone.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/text.h"
#include "db/drivers/writer.h"
#include "db/fixture.h"
#include "db/worker/sandbox.h"
#include "db/worker/wire.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "loading/database.h"

namespace martlet::test {
namespace {

bool has_ended(pid_t process) { return status_of(process).empty() || status_of(process).contains("State:\tZ"); }

// Every name in a folder, with a hash of its content.
std::string contents_of(const std::string& folder) {
  std::string contents;
  for (const std::string& path : must(list_folder(folder)))
    contents += cat(path, ' ', sha256(must(read_file(path))), '\n');
  return contents;
}

// Runs `work` in a child process, which it may cripple, and gives what it returns.
template <class Work>
std::string in_child(Work work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
  const pid_t child = fork();
  if (child == 0) {
    const std::string text = work();
    _exit(write(ends[1], text.data(), text.size()) < 0 ? 1 : 0);
  }
  close(ends[1]);
  waitpid(child, nullptr, 0);
  std::string text(4096, '\0');
  text.resize(read(ends[0], text.data(), text.size()));
  close(ends[0]);
  return text;
}

class Embedded : public testing::TestWithParam<Dialect> {
 protected:
  Embedded() { make(path_, 7); }

  static void make(const std::string& path, int n) {
    must(must(db::open_writer(path))->execute(cat("CREATE TABLE t AS SELECT ", n, " AS n")));
  }

  Scratch scratch_;
  std::string suffix_ = "." + lower(name_of(GetParam()));
  std::string path_ = scratch_.path("it's 100% #1" + suffix_);
};

TEST_P(Embedded, AFileIsKnownByItsContentAndNothingStartsUntilNeeded) {
  ASSERT_EQ(rename(path_.c_str(), scratch_.path("data").c_str()), 0);
  const auto database = opened(scratch_.path("data"));
  EXPECT_EQ(database->dialect(), GetParam());
  EXPECT_TRUE(workers_of(getpid()).empty());
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
}

TEST_P(Embedded, AWorkerIsConfinedAndKnowsNothingOfItsParent) {
  const int inherited = dup2(STDOUT_FILENO, 99);
  const auto database = opened(path_);
  must(database->run("SELECT 1", {}));
  close(inherited);
  const pid_t worker = workers_of(getpid()).at(0);
  EXPECT_THAT(status_of(worker), testing::AllOf(HasSubstr("NoNewPrivs:\t1"), HasSubstr("Seccomp:\t2")));
  EXPECT_EQ(must(read_file(cat("/proc/", worker, "/environ"))), "");
  EXPECT_FALSE(path_exists(cat("/proc/", worker, "/fd/99")));
}

TEST_P(Embedded, EvenUnconfinedTheEngineReachesNoOtherFileAndChangesNone) {
  const std::string other = dialects::duckdb.quote_text(scratch_.write("other.csv", "a\n1\n"));
  const std::string fresh = dialects::duckdb.quote_text(scratch_.path("fresh")),
                    own = dialects::duckdb.quote_text(path_);
  const std::string before = contents_of(scratch_.path());
  const auto database = opened(path_, {.sandbox = false});
  for (const std::string& sql :
       {"SELECT * FROM " + other, cat("SELECT * FROM read_text(", other, ")"),
        cat("SELECT load_extension(", other, ")"),
        cat("SELECT * FROM glob(", dialects::duckdb.quote_text(scratch_.path("*")), ")"), "COPY t TO " + fresh,
        "VACUUM INTO " + fresh, cat("ATTACH ", fresh, " AS fresh"),
        cat("WITH c AS (COPY t TO ", fresh, ") SELECT * FROM c"),
        cat("WITH c AS (COPY t TO ", own, " (FORMAT csv, USE_TMP_FILE false)) SELECT * FROM c"),
        cat("FROM query('WITH c AS (CO' || 'PY t TO ' || ", dialects::duckdb.quote_text(own),
            " || ' (USE_TMP_FILE false)) FROM c')"),
        cat("SELECT * FROM enable_logging()"), cat("SELECT * FROM pragma_journal_mode")}) {
    EXPECT_FALSE(database->run(sql, {})) << sql;
  }
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  EXPECT_EQ(contents_of(scratch_.path()), before);
}

TEST_P(Embedded, AQueryThatDevoursMemoryCostsOnlyItself) {
  const auto database = opened(path_, {.memory_mb = 128, .connections = 1});
  const Error error =
      error_of(database->run(GetParam() == dialects::duckdb ? "SELECT length(repeat('x', 500000000 + n)) FROM t"
                                                            : "SELECT length(hex(randomblob(400000000 + n))) FROM t",
                             {}));
  EXPECT_EQ(error.kind, ErrorKind::limit);
  EXPECT_THAT(error.message, HasSubstr("memory limit of 128 MB"));
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
}

TEST_P(Embedded, ASortLargerThanMemorySpillsAwayFromTheSource) {
  const std::string before = contents_of(scratch_.path());
  const auto database = opened(path_, {.memory_mb = GetParam() == dialects::duckdb ? 160 : 32});
  const char* sql = GetParam() == dialects::duckdb
                        ? "SELECT range, repeat('x', 200) || range FROM range(1000000) ORDER BY hash(range)"
                        : "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r LIMIT 80000) "
                          "SELECT i, printf('%1000d', i) FROM r ORDER BY random()";
  EXPECT_TRUE(must(database->run(sql, {.max_rows = 1})).truncated);
  EXPECT_EQ(contents_of(scratch_.path()), before);
}

TEST_P(Embedded, AKilledWorkerCostsItsOwnRequestAtMost) {
  const auto database = opened(path_, {.connections = 2});
  must(database->run("SELECT 1", {}));
  const pid_t busy = workers_of(getpid()).at(0);
  const auto ticks_used = [&] {
    return parse_integer(split(must(read_file(cat("/proc/", busy, "/stat"))), ' ').at(13));
  };
  const auto idle_ticks = *ticks_used();
  std::jthread victim(
      [&] { EXPECT_THAT(rows_of(*database, endless_query(GetParam())), HasSubstr("stopped unexpectedly")); });
  wait_until([&] { return ticks_used() > idle_ticks + 2; });
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  kill(busy, SIGKILL);
  victim.join();
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");

  for (const pid_t idle : workers_of(getpid())) {
    kill(idle, SIGKILL);
    siginfo_t ended{};
    waitid(P_PID, idle, &ended, WEXITED | WNOWAIT);
  }
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
}

TEST_P(Embedded, AWorkerOutlivesTheThreadThatStartedItButNotTheDatabase) {
  auto database = opened(path_);
  std::jthread([&] { must(database->run("SELECT 1", {})); }).join();
  const std::vector<pid_t> workers = workers_of(getpid());
  const std::string spill = absolute_path(cat("/proc/", workers.at(0), "/cwd"));
  must(database->run("SELECT 1", {}));
  EXPECT_EQ(workers_of(getpid()), workers);
  database.reset();
  EXPECT_TRUE(has_ended(workers.at(0)));
  EXPECT_FALSE(path_exists(spill));
}

TEST_P(Embedded, ABusyWorkerDiesWithItsParent) {
  const auto worker = parse_integer(in_child([&] {
    setenv("TMPDIR", scratch_.path().c_str(), 1);
    db::Database* database = opened(path_).release();
    must(database->run("SELECT 1", {}));
    std::thread([database] { std::ignore = database->run(endless_query(GetParam()), {}); }).detach();
    usleep(100'000);
    return cat(workers_of(getpid()).at(0));
  }));
  ASSERT_TRUE(worker);
  EXPECT_NO_THROW(wait_until([&] { return has_ended(static_cast<pid_t>(*worker)); }));
}

TEST_P(Embedded, AReplacedFileIsReadAfresh) {
  const auto database = opened(path_);
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  EXPECT_EQ(must(database->schema()).tables.size(), 1);
  const std::string next = scratch_.path("next" + suffix_);
  must(must(db::open_writer(next))->execute("CREATE TABLE t AS SELECT 8 AS n; CREATE TABLE u (n INT)"));
  ASSERT_EQ(rename(next.c_str(), path_.c_str()), 0);
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[8]]");
  EXPECT_EQ(must(database->schema()).tables.size(), 2);
}

TEST_P(Embedded, BadFilesAreNamedAsSuch) {
  const auto message = [](const std::string& path) {
    const Error error =
        error_of(loading::open_database({path}).and_then([](const auto& database) { return database->schema(); }));
    EXPECT_EQ(error.kind, ErrorKind::bad_input) << error.message;
    return error.message;
  };
  EXPECT_THAT(message(scratch_.path("missing" + suffix_)), HasSubstr("no such file"));
  EXPECT_THAT(message(scratch_.write("empty" + suffix_, "")), HasSubstr("is empty"));
  EXPECT_THAT(message(scratch_.write("text" + suffix_, "a,b\n1,2\n")), HasSubstr("not a DuckDB or SQLite database"));
  const std::string broken = must(read_file(path_)).substr(0, 24) + std::string(20'000, 'x');
  EXPECT_THAT(message(scratch_.write("broken" + suffix_, broken)), testing::StartsWith("cannot open broken"));
  EXPECT_THAT(error_of(db::open_writer(path_)).message, HasSubstr("exists already"));
}

TEST_P(Embedded, WithoutLandlockItStopsUnlessToldOtherwise) {
  const std::string outcomes = in_child([&] {
    constexpr unsigned landlock_create_ruleset = 444;
    std::array<sock_filter, 4> steps{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, landlock_create_ruleset, 0, 1),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog older_kernel{steps.size(), steps.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &older_kernel);
    return cat(rows_of(*opened(path_), "SELECT n FROM t"), '\n',
               rows_of(*opened(path_, {.sandbox = false}), "SELECT n FROM t"));
  });
  EXPECT_THAT(outcomes, testing::MatchesRegex("error: .*Landlock.*--no-sandbox.*\n\\[\\[7]]"));
}

INSTANTIATE_TEST_SUITE_P(, Embedded, testing::Values(dialects::duckdb, dialects::sqlite),
                         [](const auto& info) { return std::string(name_of(info.param)); });

TEST(Sandbox, LeavesOnlyReadingTheSourceAndWritingTheSpillFolder) {
  Scratch scratch, spill;
  const std::string source = scratch.write("source", "rows"), other = scratch.write("other", "rows");
  const std::string before = contents_of(scratch.path());
  const std::string allowed = in_child([&] {
    const pid_t parent = getppid();
    must(db::confine({source}, spill.path()));
    std::string names;
    const auto attempt = [&](std::string_view name, long outcome) { names += outcome >= 0 ? cat(name, ' ') : ""; };
    attempt("read-source", ::open(source.c_str(), O_RDONLY));
    attempt("spill", ::open(spill.path("part").c_str(), O_RDWR | O_CREAT | O_TRUNC, 0600));
    attempt("write-source", ::open(source.c_str(), O_WRONLY));
    attempt("truncate", ::open(source.c_str(), O_RDONLY | O_TRUNC));
    attempt("chmod", chmod(source.c_str(), 0));
    attempt("remove", unlink(source.c_str()));
    attempt("read-other", ::open(other.c_str(), O_RDONLY));
    attempt("link", link(other.c_str(), spill.path("link").c_str()));
    attempt("list", ::open(scratch.path().c_str(), O_RDONLY | O_DIRECTORY));
    attempt("create", ::open(scratch.path("fresh").c_str(), O_WRONLY | O_CREAT, 0600));
    attempt("network", socket(AF_INET, SOCK_STREAM, 0));
    attempt("local-socket", socket(AF_UNIX, SOCK_STREAM, 0));
    attempt("signal", kill(parent, 0));
    attempt("fork", fork());
    return names;
  });
  EXPECT_EQ(allowed, "read-source spill ");
  EXPECT_EQ(contents_of(scratch.path()), before);
}

TEST(Wire, ACutOrPaddedMessageIsRefused) {
  const ResultSet result{{"a"},
                         {{Value(), true, INT64_MIN, Decimal{"1.50"}, -0.1, "text", Date{-1}, Timestamp{5, -3600}}}};
  const std::string bytes = db::encode(db::WorkerReply(result));
  EXPECT_TRUE(std::get<ResultSet>(*db::decode<db::WorkerReply>(bytes)).rows == result.rows);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(db::decode<db::WorkerReply>(bytes.substr(0, size)));
  EXPECT_FALSE(db::decode<db::WorkerReply>(bytes + '\0'));
}

TEST(DuckdbFile, ItsSchemaIsReadAgainWithNoEngineUnlessTheCacheIsDamaged) {
  const std::string path = make_database(dialects::duckdb, {{"t", {"n BIGINT"}}});
  const auto workers_used = [&] {
    const auto database = opened(path);
    EXPECT_EQ(outline(must(database->schema())), "t(n integer)\n");
    return workers_of(getpid()).size();
  };
  EXPECT_EQ(workers_used(), 1);
  EXPECT_EQ(workers_used(), 0);
  for (const std::string& kept : must(list_folder(cache_folder() + "/schemas")))
    must(write_file(kept, must(read_file(kept)) + "x"));
  EXPECT_EQ(workers_used(), 1);
}

TEST(DuckdbFile, MayBeNamedLikeOneOfItsSchemas) {
  const Scratch scratch;
  must(must(db::open_writer(scratch.path("shop.duckdb")))
           ->execute("CREATE SCHEMA shop; CREATE TABLE shop.shop.t AS SELECT 7"));
  const auto database = opened(scratch.path("shop.duckdb"));
  EXPECT_EQ(rows_of(*database, "FROM shop.t"), "[[7]]");
  EXPECT_EQ(must(database->schema()).tables.at(0).schema, "shop");
}

TEST(DuckdbFile, AWriterIsReportedAndTheLogThatItLeavesIsRead) {
  Scratch scratch, copy;
  const auto writer = must(db::open_writer(scratch.path("live.duckdb")));
  must(writer->execute("CREATE TABLE t AS SELECT 7 AS n"));
  // From another process, as closing a file drops all of a process's locks on it, the writer's too.
  EXPECT_THAT(in_child([&] { return rows_of(*opened(scratch.path("live.duckdb")), "FROM t"); }), HasSubstr("lock"));
  for (const char* name : {"live.duckdb", "live.duckdb.wal"}) copy.write(name, must(read_file(scratch.path(name))));
  const std::string before = contents_of(copy.path());
  EXPECT_EQ(rows_of(*opened(copy.path("live.duckdb")), "FROM t"), "[[7]]");
  EXPECT_EQ(contents_of(copy.path()), before);
}

TEST(DuckdbFile, EveryTypeThatDuckdbHasCanBeRead) {
  EXPECT_EQ(must(opened(make_database(dialects::duckdb, {}))->run("FROM test_all_types()", {.time_zone = "Asia/Tokyo"}))
                .rows.size(),
            3);
}

TEST(DuckdbFile, ASnapshotReadsItsOwnParquetFilesAndNoOthers) {
  const Scratch scratch;
  const auto writer = must(db::open_writer(scratch.path("maker.duckdb")));
  const std::string own = scratch.path("own.parquet"), other = scratch.path("other.parquet");
  for (const std::string& path : {own, other})
    must(writer->execute("COPY (SELECT 7 AS n) TO " + dialects::duckdb.quote_text(path)));
  for (const bool sandbox : {true, false}) {
    const auto database = opened(own, {.sandbox = sandbox});
    EXPECT_FALSE(database->run("FROM " + dialects::duckdb.quote_text(other), {}));
    EXPECT_FALSE(database->run(
        cat("WITH c AS (COPY (SELECT 8 AS n) TO ", dialects::duckdb.quote_text(own), " (USE_TMP_FILE false)) FROM c"),
        {}));
    EXPECT_EQ(rows_of(*database, "FROM own"), "[[7]]");
  }
}

class SqliteLog : public testing::Test {
 protected:
  SqliteLog() { must(writer_->execute("PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 7 AS n")); }

  Scratch scratch_;
  std::string path_ = scratch_.path("live.sqlite");
  std::unique_ptr<db::Writer> writer_ = must(db::open_writer(path_));
};

TEST_F(SqliteLog, ALiveWritersCommitsAreSeenAndNothingElse) {
  const auto database = opened(path_);
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  must(writer_->execute("BEGIN; UPDATE t SET n = 8"));
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  must(writer_->execute("COMMIT"));
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[8]]");
  must(writer_->execute("PRAGMA wal_checkpoint(TRUNCATE); UPDATE t SET n = 9"));
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[9]]");
}

TEST_F(SqliteLog, CopiesAreReadWithOrWithoutTheirLogsAndGainNoFile) {
  const auto expect_read = [&](std::initializer_list<const char*> suffixes) {
    Scratch copy;
    for (const char* suffix : suffixes) copy.write(cat("copy", suffix), must(read_file(path_ + suffix)));
    const std::string before = contents_of(copy.path());
    for (const bool sandbox : {true, false}) {
      EXPECT_EQ(rows_of(*opened(copy.path("copy"), {.sandbox = sandbox}), "SELECT n FROM t"), "[[7]]") << before;
    }
    EXPECT_EQ(contents_of(copy.path()), before);
  };
  expect_read({"", "-wal", "-shm"});
  expect_read({"", "-wal"});
  writer_.reset();
  expect_read({""});
}

TEST_F(SqliteLog, AWriterIsNoticedAtAFileThatHasLongBeenQuiet) {
  must(writer_->execute("PRAGMA wal_checkpoint(TRUNCATE)"));
  Scratch quiet;
  const std::string path = quiet.write("quiet.sqlite", must(read_file(path_)));
  std::this_thread::sleep_for(std::chrono::milliseconds(3100));
  const auto database = opened(path);
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  must(writer_->execute(cat("ATTACH ", dialects::duckdb.quote_text(path), " AS quiet; UPDATE quiet.t SET n = 8")));
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[8]]");
}

TEST_F(SqliteLog, AWriterThatArrivesLaterIsNoticed) {
  must(writer_->execute("PRAGMA wal_checkpoint(TRUNCATE)"));
  const std::string settled = scratch_.write("settled.sqlite", must(read_file(path_)));
  const auto database = opened(settled);
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  must(writer_->execute(
      cat("ATTACH ", dialects::duckdb.quote_text(settled), " AS settled; UPDATE settled.t SET n = 8")));
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[8]]");
}

TEST(SqliteFile, VirtualTablesAndAKeptJournalAreRead) {
  const auto database = opened(make_database_from_script(dialects::sqlite, R"(PRAGMA journal_mode = PERSIST;
    CREATE VIRTUAL TABLE notes USING fts5(body);
    INSERT INTO notes VALUES ('a swift');
    CREATE VIRTUAL TABLE boxes USING rtree(id, low, high);
    INSERT INTO boxes VALUES (1, 2, 3))"));
  EXPECT_EQ(rows_of(*database, "SELECT body, id FROM notes('swift'), boxes"), R"([["a swift", 1]])");
}

}  // namespace
}  // namespace martlet::test
