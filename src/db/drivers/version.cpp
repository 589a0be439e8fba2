#include "db/drivers/version.h"

#include "base/files.h"
#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/files/snapshot.h"
#include "db/worker/wire.h"

namespace martlet::db {
namespace {

constexpr double catalog_seconds = 10;

// Every change to a table, column, index, view or parent writes a catalog row, which gets a new xmin. Users' objects
// are numbered from 16384.
constexpr std::string_view catalog_query = R"(
  WITH own AS (SELECT oid, xmin FROM pg_catalog.pg_class
               WHERE oid >= 16384 AND relpersistence <> 't' AND relkind IN ('r', 'p', 'f', 'v', 'm', 'i', 'I'))
  SELECT count(*), sum(xmin::text::bigint) FROM (
    SELECT xmin FROM own
    UNION ALL SELECT a.xmin FROM pg_catalog.pg_attribute a JOIN own ON own.oid = a.attrelid
              WHERE a.attrelid >= 16384 AND a.attnum > 0
    UNION ALL SELECT r.xmin FROM pg_catalog.pg_rewrite r JOIN own ON own.oid = r.ev_class
    UNION ALL SELECT i.xmin FROM pg_catalog.pg_inherits i JOIN own ON own.oid = i.inhrelid) changes)";

}  // namespace

Version version_of_files(const Source& source) {
  const std::string& path = source.location;
  const auto engine = engine_by_content(path);
  if (engine == Dialect::sqlite) {
    const std::string file = absolute_path(path);
    return {.files = cat(file, ' ', identity_of(file)), .content = stamp_of(file) + stamp_of(file + "-wal")};
  }
  if (engine == Dialect::duckdb) {
    const std::string file = absolute_path(path);
    if (is_locked_for_writing(file)) return {.has_writer = true};
    return {.files = cat(file, ' ', stamp_of(file), stamp_of(file + ".wal"))};
  }
  if (engine_by_name(path) && !is_folder(path)) return {.files = stamp_of(path)};
  return {.files = files::stamp_of_source(source)};
}

Result<Version> version_of_server(Database& database) {
  if (database.dialect() != Dialect::postgres)
    return Version{.content = sha256(encode(WorkerReply(TRY(database.schema()))))};
  const Row row = TRY(database.run(catalog_query, {.seconds = catalog_seconds})).rows.at(0);
  return Version{.content = cat(to_text(row[0]), ' ', to_text(row[1]))};
}

}  // namespace martlet::db
