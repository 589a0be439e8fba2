// DuckDB for queries that are not trusted: read-only, with no files but the source's, and its settings locked.
#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "db/duckdb/connection.h"
#include "db/duckdb/small_tables.h"
#include "db/duckdb/thread_control.h"
#include "db/failures.h"
#include "db/limits.h"
#include "db/statement.h"
#include "db/worker/engines.h"
#include "dialects/duckdb/dialect.h"

namespace martlet::db {
namespace {

// DuckDB starts to spill at this share of the memory limit. It does not count the rest: results and scalar functions.
constexpr std::int64_t managed_memory_percent = 65;

DuckdbOptions options_for(const WorkerSetup& setup) {
  return {.settings = {{"memory_limit", cat(setup.memory_mb * managed_memory_percent / 100, "MiB")},
                       {"temp_directory", setup.spill_folder},
                       {"max_temp_directory_size", cat(setup.spill_mb(), "MiB")},
                       {"allow_persistent_secrets", "false"}},
          .library = setup.library};
}

// DuckDB names a database after its file, and then finds `x.y` ambiguous if x.duckdb has a schema x.
Result<DuckdbConnection> open_file(const WorkerSetup& setup) {
  DuckdbOptions options = options_for(setup);
  options.path = setup.path;
  options.read_only = true;
  if (DuckdbConnection direct = TRY(DuckdbConnection::open(options));
      TRY(direct.query("FROM duckdb_schemas() WHERE lower(schema_name) = lower(current_database())")).rows.empty()) {
    return direct;
  }
  DuckdbConnection renamed = TRY(DuckdbConnection::open(options_for(setup)));
  TRY(renamed.execute(cat("ATTACH ", dialects::duckdb.quote_text(setup.path), " AS martlet_source (READ_ONLY);",
                          "USE martlet_source; DETACH memory")));
  return renamed;
}

Result<DuckdbConnection> open_locked(const WorkerSetup& setup) {
  DuckdbConnection connection = TRY(open_file(setup));
  if (setup.one_thread) TRY(connection.execute("SET threads = 1"));
  std::vector<std::string> paths;
  for (const std::string& path : setup.read_in_place) paths.push_back(dialects::duckdb.quote_text(path));
  TRY(connection.execute(cat("SET allowed_paths = [", join(paths, ", "), "]; SET enable_external_access = false;",
                             "SET allowed_configs = ['TimeZone', 'disabled_optimizers', '", ThreadControl::setting,
                             "']; SET lock_configuration = true")));
  return connection;
}

// ADBC would run every statement of the text. A WITH clause can hold a COPY, which DuckDB lets write to any file that
// it may read, and two functions run SQL that is built from strings. None can be spelled without one of these.
bool needs_parsing(std::string_view sql) {
  constexpr std::array<std::string_view, 5> signs{";", "copy", "query", "execute", "u&"};
  const std::string text = lower(sql);
  return std::ranges::any_of(signs, [&](std::string_view sign) { return text.contains(sign); });
}

Status check_with_parser(DuckdbConnection& connection, std::string_view sql) {
  constexpr std::string_view verdict = R"sql(
    SELECT CASE WHEN (tree ->> 'error_type') = 'parser' THEN tree ->> 'error_message' END,
           (tree ->> 'error') = 'true' OR regexp_matches(tree,
             '"type":"COPY_QUERY_NODE"|"function_name":"(query|json_execute_serialized_sql)"', 'i'),
           json_array_length(tree, 'statements') > 1
    FROM (SELECT system.main.json_serialize_sql()sql";
  const Row row = TRY(connection.query(cat(verdict, dialects::duckdb.quote_text(sql), ") AS tree)"))).rows.at(0);
  if (!is_null(row[0])) return fail(ErrorKind::database, to_text(row[0]));
  if (row[1] != Value(false)) return not_a_query();
  if (row[2] != Value(false)) return several_statements();
  return {};
}

// Such an error can name a path or a URL, as of a view over files.
bool is_about_files(std::string_view message) {
  constexpr std::array<std::string_view, 7> kinds{
      "IO ", "Permission ", "HTTP ", "Serialization ", "Missing Extension ", "FATAL", "INTERNAL"};
  return std::ranges::any_of(kinds, [&](std::string_view kind) { return message.starts_with(kind); });
}

class DuckdbReader final : public Connection {
 public:
  explicit DuckdbReader(WorkerSetup setup) : setup_(std::move(setup)) {}

  Status connect() {
    if (connection_) return {};
    DuckdbConnection connection = TRY(open_locked(setup_));
    if (setup_.read_in_place.empty()) disabled_ = TRY(needless_optimizers(connection));
    if (!disabled_.empty()) TRY(disable_optimizers(connection, disabled_));
    if (!setup_.one_thread) threads_.emplace(TRY(connection.another()));
    connection_ = std::move(connection);
    return {};
  }

  Result<Schema> schema() override {
    Schema schema = TRY(connected([&] { return connection_->schema(); }));
    // Only a snapshot of files reads any in place, and that is all that its views do.
    for (TableInfo& table : schema.tables) {
      table.external = table.is_view && !setup_.read_in_place.empty();
      if (table.external) table.definition.clear();
    }
    return schema;
  }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    return connected([&] { return admit(sql).and_then([&] { return connection_->describe(sql); }); });
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    return connected([&] { return admit(sql).and_then([&] { return query(sql, options); }); });
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> connected(Work work) {
    return explained(connect().and_then([&] {
      if (threads_) threads_->begin_query();
      auto result = work();
      if (threads_) threads_->end_query();
      return result;
    }));
  }

  void disconnect() {
    threads_.reset();
    connection_.reset();
  }

  Status admit(std::string_view sql) { return needs_parsing(sql) ? check_with_parser(*connection_, sql) : Status(); }

  // DuckDB's planner runs some functions on a column's least and greatest value in the whole table, and quotes that
  // value if one fails, though the query's filters leave it out. So a failure counts only without that step.
  Result<ResultSet> query(std::string_view sql, RunOptions options) {
    const double started = monotonic_ms();
    auto result = connection_->query(sql, options);
    if (result || result.error().kind != ErrorKind::database || result.error().message.starts_with("Out of Memory"))
      return result;
    if (options.seconds > 0) options.seconds = std::max(options.seconds - (monotonic_ms() - started) / 1000, 0.001);
    TRY(disable_optimizers(*connection_, "statistics_propagation"));
    result = connection_->query(sql, options);
    if (!disable_optimizers(*connection_, disabled_)) disconnect();
    return result;
  }

  template <class T>
  Result<T> explained(Result<T> result) {
    if (result || result.error().kind == ErrorKind::limit) return result;
    const std::string& message = result.error().message;
    if (message.starts_with("Out of Memory") || message.contains("bad_alloc")) return out_of_memory(setup_.memory_mb);
    // After one of these, DuckDB refuses everything until it is opened again.
    if (message.starts_with("FATAL") || message.starts_with("INTERNAL")) disconnect();
    return is_about_files(message) ? unavailable(cause_of(message)) : fail(ErrorKind::database, cause_of(message));
  }

  WorkerSetup setup_;
  std::optional<DuckdbConnection> connection_;
  std::string disabled_;  // optimisers
  std::optional<ThreadControl> threads_;
};

}  // namespace

Result<std::unique_ptr<Connection>> open_duckdb_reader(const WorkerSetup& setup) {
  auto reader = std::make_unique<DuckdbReader>(setup);
  TRY(reader->connect());
  return reader;
}

}  // namespace martlet::db
