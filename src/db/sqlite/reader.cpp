// SQLite for queries that are not trusted: read-only, behind an authorizer, and leaving nothing beside the file.
#include <cstdlib>
#include <ctime>
#include <map>

#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/failures.h"
#include "db/limits.h"
#include "db/schema_rows.h"
#include "db/sqlite/handle.h"
#include "db/statement.h"
#include "db/values.h"
#include "db/worker/engines.h"
#include "dialects/sqlite/dialect.h"
#include "platform/files.h"

namespace martlet::db {
namespace {

constexpr int busy_wait_ms = 5000;
constexpr int most_readings = 3;

constexpr std::string_view tables_query = R"(
  SELECT name, type = 'view' FROM sqlite_schema
  WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
    AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
  ORDER BY name)";

// A view says BLOB of a column whose type it does not know.
constexpr std::string_view columns_query = R"(
  SELECT 'main', ?1, ?2, NULL, name, iif(?2 AND type = 'BLOB', '', type), NULL, "notnull", NULL
  FROM pragma_table_xinfo(?1) WHERE hidden <> 1)";

constexpr std::string_view keys_query = R"(
  SELECT 'main', ?1, id, kind, name, 'main', to_table, to_column FROM (
    SELECT 0 AS id, 'p' AS kind, pk AS position, name, NULL AS to_table, NULL AS to_column
    FROM pragma_table_xinfo(?1) WHERE pk > 0
    UNION ALL
    SELECT -i.seq, 'u', c.seqno, c.name, NULL, NULL FROM pragma_index_list(?1) i, pragma_index_info(i.name) c
    WHERE i."unique" AND NOT i.partial AND i.origin <> 'pk'
    UNION ALL
    SELECT -i.seq, 'i', 0, c.name, NULL, NULL FROM pragma_index_list(?1) i, pragma_index_xinfo(i.name) c
    WHERE c.seqno = 0 AND c.coll = 'BINARY' AND NOT i.partial
    UNION ALL
    SELECT -id, 'f', seq, "from", "table", "to" FROM pragma_foreign_key_list(?1))
  WHERE NOT ?2 ORDER BY kind, id, position)";

// A full-text table may hold another table's text, or list its words. A collation, and the columns of an index on an
// expression, show only in their statements.
constexpr std::string_view facts_query = R"(
  WITH own AS MATERIALIZED (SELECT type, name, sql FROM sqlite_schema WHERE tbl_name = ?1 COLLATE NOCASE)
  SELECT 'main', ?1, 'view', sql, NULL FROM own
  WHERE type = 'view' OR (sql LIKE 'CREATE VIRTUAL TABLE%' AND (replace(sql, ' ', '') LIKE '%content=%'
                          OR sql LIKE '%fts5vocab%' OR sql LIKE '%fts4aux%'))
  UNION ALL
  SELECT 'main', ?1, 'generates', sql, NULL FROM own
  WHERE type = 'table' AND EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden IN (2, 3))
  UNION ALL
  SELECT 'main', ?1, 'collated', c.name, NULL FROM own, pragma_table_xinfo(?1) c
  WHERE own.type = 'table' AND sql LIKE '%collate%'
  UNION ALL
  SELECT 'main', ?1, 'orders_rows', name, NULL FROM pragma_table_xinfo(?1) c
  WHERE NOT ?2 AND (pk > 0 OR EXISTS (
    SELECT 1 FROM pragma_index_list(?1) i, pragma_index_info(i.name) part
    WHERE part.name = c.name
       OR (part.name IS NULL AND instr((SELECT lower(sql) FROM own WHERE name = i.name), lower(c.name)) > 0))))";

int authorize(void* trusted, int action, const char* first, const char* second, const char* /*database*/,
              const char* /*view*/) {
  if (*static_cast<bool*>(trusted)) return SQLITE_OK;
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
    // A virtual table prepares these for itself when it is read. A caller's own are refused once prepared.
    case SQLITE_INSERT:
    case SQLITE_UPDATE:
    case SQLITE_DELETE: return SQLITE_OK;
    case SQLITE_FUNCTION: return iequals(second, "load_extension") ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_PRAGMA:  // full-text tables ask for these two
      return second == nullptr && (iequals(first, "data_version") || iequals(first, "page_size")) ? SQLITE_OK
                                                                                                  : SQLITE_DENY;
    default: return SQLITE_DENY;
  }
}

// Left to itself, even a read-only SQLite makes the -wal and -shm files that it does not find.
std::string uri_of(const std::string& path, SqliteLog log) {
  std::string uri = "file://" + replace_all(replace_all(replace_all(path, "%", "%25"), "?", "%3f"), "#", "%23");
  switch (log) {
    case SqliteLog::rollback:
    case SqliteLog::shared: return uri + "?mode=ro&readonly_shm=1";
    case SqliteLog::without_index: return uri + "?mode=ro&vfs=unix-none";
    case SqliteLog::checkpointed: return uri + "?mode=ro&immutable=1";
  }
  std::unreachable();
}

Value value_at(sqlite3_stmt* statement, int column) {
  const auto bytes = [&](const void* data) {
    return std::string_view(static_cast<const char*>(data), sqlite3_column_bytes(statement, column));
  };
  switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER: return static_cast<std::int64_t>(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT: return sqlite3_column_double(statement, column);
    case SQLITE_TEXT: return std::string(bytes(sqlite3_column_text(statement, column)));
    case SQLITE_BLOB: return blob_value(bytes(sqlite3_column_blob(statement, column)));
    default: return {};
  }
}

class SqliteReader final : public Connection {
 public:
  Status open(const WorkerSetup& setup) {
    path_ = setup.path;
    log_ = sqlite_log_of(path_);
    memory_mb_ = setup.memory_mb;
    zone_folder_ = setup.zone_folder;
    // Each temporary table would otherwise start with 20 pages, which are mapped in and given back for every query.
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
    sqlite3_hard_heap_limit64(std::int64_t{memory_mb_} << 20);
    sqlite3_temp_directory = sqlite3_mprintf("%s", setup.spill_folder.c_str());
    return connect();
  }

  Status connect() {
    stamp_.clear();
    own_.clear();
    std::string stamp = stamp_of(path_);
    TRY(handle_.open(uri_of(path_, log_), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX));
    for (const int on : {SQLITE_DBCONFIG_DEFENSIVE, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, SQLITE_DBCONFIG_DQS_DML}) {
      sqlite3_db_config(handle_.get(), on, 1, nullptr);
    }
    for (const int off : {SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER}) {
      sqlite3_db_config(handle_.get(), off, 0, nullptr);
    }
    sqlite3_limit(handle_.get(), SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_busy_timeout(handle_.get(), busy_wait_ms);
    // In exclusive mode the log's index is kept in memory; this VFS takes no locks, so nobody is shut out.
    if (log_ == SqliteLog::without_index) TRY(handle_.execute("PRAGMA locking_mode = EXCLUSIVE"));
    TRY(handle_.execute("PRAGMA query_only = ON; PRAGMA cache_size = -16000; SELECT count(*) FROM sqlite_schema"));
    sqlite3_set_authorizer(handle_.get(), authorize, &trusted_);
    stamp_ = std::move(stamp);
    return {};
  }

  Result<Schema> schema() override {
    return of_one_file([&] {
      trusted_ = true;
      auto schema = read_schema();
      trusted_ = false;
      return schema;
    });
  }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    const SqliteStatement statement = TRY(of_one_file([&] { return prepare(sql); }));
    std::vector<ColumnInfo> columns;
    for (int i = 0; i < sqlite3_column_count(statement.get()); ++i) {
      const char* type = sqlite3_column_decltype(statement.get(), i);
      columns.push_back(
          column_of(sqlite3_column_name(statement.get(), i), type != nullptr ? type : "", dialects::sqlite));
    }
    return columns;
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    TRY(use_zone(options.time_zone));
    return of_one_file(
        [&] { return prepare(sql).and_then([&](const auto& statement) { return collect(statement, options); }); });
  }

 private:
  // SQLite trusts its cached pages while the file's change counter stays the same, as it can when another file is
  // copied over this one: an old index would then lead to new rows. A copy takes no lock either, so a file that changes
  // while we hold one has been overwritten. In WAL mode that may also be a checkpoint, which does no harm.
  template <class Work>
  std::invoke_result_t<Work> of_one_file(Work work) {
    for (int reading = 0; reading < most_readings; ++reading) {
      if (stamp_of(path_) != stamp_) TRY(explained(connect()));
      const Status begun =
          execute_own("BEGIN").and_then([&] { return execute_own("SELECT 1 FROM sqlite_schema LIMIT 1"); });
      const std::string before = stamp_of(path_);
      auto result = begun.and_then(work);
      const bool undisturbed = log_ == SqliteLog::shared || stamp_of(path_) == before;
      if (!execute_own("ROLLBACK")) stamp_.clear();
      if (undisturbed) return explained(std::move(result));
    }
    return being_refreshed();
  }

  // One of the few statements that go around every query, and are kept prepared.
  Status execute_own(std::string_view sql) {
    trusted_ = true;
    const auto run = [&]() -> Status {
      SqliteStatement& statement = own_[sql];
      if (!statement) statement = TRY(handle_.take_statement(sql));
      const Result<bool> stepped = handle_.step(statement);
      sqlite3_reset(statement.get());
      return stepped.transform([](bool) {});
    };
    Status done = run();
    trusted_ = false;
    return done;
  }

  // For the 'localtime' modifier. Given a zone that it cannot find, the C library would quietly use UTC.
  Status use_zone(const std::string& zone) {
    if (zone == zone_) return {};
    const std::string file = cat(zone_folder_, '/', zone);
    if (zone != "UTC" && !path_exists(file)) {
      return fail(ErrorKind::database, cat("this system has no file for the time zone ", zone, "; install tzdata"));
    }
    setenv("TZ", zone == "UTC" ? "UTC0" : file.c_str(), 1);
    tzset();
    zone_ = zone;
    return {};
  }

  Result<SqliteStatement> prepare(std::string_view sql) {
    SqliteStatement statement = TRY(handle_.take_statement(sql));
    if (!statement || sqlite3_stmt_readonly(statement.get()) == 0) return not_a_query();
    if (const auto next = handle_.take_statement(sql); !next || *next) return several_statements();
    return statement;
  }

  Result<ResultSet> collect(const SqliteStatement& statement, const RunOptions& options = {}) {
    Collector collector(options);
    bool has_row = TRY(handle_.step(statement));  // first, as a changed schema can change the columns
    const int width = sqlite3_column_count(statement.get());
    for (int i = 0; i < width; ++i) collector.add_column(sqlite3_column_name(statement.get(), i));
    while (has_row && collector.has_room()) {
      Row row;
      row.reserve(width);
      for (int i = 0; i < width; ++i) row.push_back(value_at(statement.get(), i));
      TRY(collector.add(std::move(row)));
      has_row = TRY(handle_.step(statement));
    }
    return collector.finish();
  }

  // Table by table, which costs no round trips here, so that a broken view or a missing module spoils only itself.
  Result<std::vector<Row>> rows_for_each(const std::vector<Row>& tables, std::string_view sql) {
    const SqliteStatement statement = TRY(prepare(sql));
    std::vector<Row> rows;
    for (const Row& table : tables) {
      sqlite3_bind_text(statement.get(), 1, to_text(table[0]).c_str(), -1, SQLITE_TRANSIENT);
      sqlite3_bind_int64(statement.get(), 2, std::get<std::int64_t>(table[1]));
      auto found = collect(statement);
      if (sqlite3_reset(statement.get()) != SQLITE_ERROR) rows.append_range(TRY(std::move(found)).rows);
    }
    return rows;
  }

  Result<Schema> read_schema() {
    const ResultSet tables = TRY(collect(TRY(prepare(tables_query))));
    const std::vector<Row> columns = TRY(rows_for_each(tables.rows, columns_query));
    const std::vector<Row> keys = TRY(rows_for_each(tables.rows, keys_query));
    const std::vector<Row> facts = TRY(rows_for_each(tables.rows, facts_query));
    return Schema{.default_schema = "main", .tables = tables_from(dialects::sqlite, columns, keys, facts)};
  }

  template <class T>
  [[nodiscard]] Result<T> explained(Result<T> result) const {
    if (result) return result;
    if (result.error().message == sqlite3_errstr(SQLITE_NOMEM)) return out_of_memory(memory_mb_);
    if (result.error().message == sqlite3_errstr(SQLITE_BUSY)) return being_refreshed();
    return fail(result.error().kind, cause_of(result.error().message));
  }

  std::string path_;
  SqliteLog log_ = SqliteLog::rollback;
  std::string stamp_;  // of the file, when it was opened
  SqliteHandle handle_;
  std::map<std::string_view, SqliteStatement> own_;
  bool trusted_ = false;  // while the statements are our own
  int memory_mb_ = 0;
  std::string zone_folder_;
  std::string zone_;
};

}  // namespace

Result<std::unique_ptr<Connection>> open_sqlite_reader(const WorkerSetup& setup) {
  auto reader = std::make_unique<SqliteReader>();
  TRY(reader->open(setup));
  return reader;
}

}  // namespace martlet::db
