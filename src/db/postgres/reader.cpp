// Reads the schema and runs queries.
#include "db/postgres/driver.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "db/postgres/client.h"
#include "db/postgres/values.h"
#include "db/schema_rows.h"
#include "dialects/postgres/dialect.h"

namespace martlet::db {
namespace {

constexpr double housekeeping_seconds = 10;  // for statements that a live server answers at once
constexpr double drain_seconds = 0.02;       // about what a new connection costs

// An extension's functions are trusted, as is one that is declared immutable and has no FROM.
constexpr std::string_view functions_query = R"(
SELECT DISTINCT lower(proname) FROM pg_proc p
WHERE pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
  AND pg_function_is_visible(p.oid)
  AND (provolatile <> 'i' OR prosrc = '' OR prosrc ~* '\m(from|table)\M')
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e'))";

constexpr std::string_view arrays_query = R"(
  SELECT a.oid, CASE WHEN e.typtype = 'd' THEN e.typbasetype ELSE e.oid END, e.typdelim
  FROM pg_catalog.pg_type e JOIN pg_catalog.pg_type a ON a.oid = e.typarray)";

constexpr std::string_view columns_query = R"(
  WITH RECURSIVE domains(oid, base, not_null) AS (
    SELECT oid, typbasetype, typnotnull FROM pg_type WHERE typtype = 'd'
    UNION ALL
    SELECT d.oid, t.typbasetype, d.not_null OR t.typnotnull FROM domains d JOIN pg_type t ON t.oid = d.base AND t.typtype = 'd')
  SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), about_table.description,
         a.attname, CASE WHEN t.oid = 'money'::regtype THEN 'money' ELSE format_type(a.atttypid, a.atttypmod) END,
         CASE WHEN t.typtype = 'e' THEN 'text' ELSE format_type(d.base, NULL) END,
         a.attnotnull OR d.not_null, about_column.description, has_column_privilege(c.oid, a.attnum, 'SELECT'),
         greatest(c.reltuples, 0)::int8
  FROM pg_class c
  JOIN pg_namespace n ON n.oid = c.relnamespace
  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN (domains d JOIN pg_type plain ON plain.oid = d.base AND plain.typtype <> 'd') ON d.oid = a.atttypid
  JOIN pg_type t ON t.oid = coalesce(d.base, a.atttypid)
  LEFT JOIN pg_description about_table
    ON (about_table.objoid, about_table.classoid, about_table.objsubid) = (c.oid, c.tableoid, 0)
  LEFT JOIN pg_description about_column
    ON (about_column.objoid, about_column.classoid, about_column.objsubid) = (c.oid, c.tableoid, a.attnum)
  WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND has_schema_privilege(n.oid, 'USAGE')
  ORDER BY n.nspname, c.relname, a.attnum)";

// A foreign key to a partitioned table is listed again for each partition, and those copies are left out.
constexpr std::string_view keys_query = R"(
  SELECT n.nspname, c.relname, k.id, k.kind, a.attname, to_n.nspname, to_c.relname, to_a.attname
  FROM (SELECT indrelid, indexrelid::int8, CASE WHEN indisprimary THEN 'p' ELSE 'u' END,
               (indkey::int2[])[0:indnkeyatts - 1], NULL::oid, NULL::int2[]
        FROM pg_index WHERE indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
        UNION ALL
        SELECT indrelid, -indexrelid::int8, 'i', ARRAY[indkey[0]], NULL, NULL FROM pg_index
        JOIN pg_class i ON i.oid = indexrelid JOIN pg_am am ON am.oid = i.relam AND am.amname IN ('btree', 'hash')
        WHERE indisvalid AND indpred IS NULL AND indkey[0] > 0
        UNION ALL
        SELECT conrelid, oid::int8, 'f', conkey, confrelid, confkey FROM pg_constraint f
        WHERE contype = 'f' AND NOT EXISTS (SELECT FROM pg_constraint WHERE oid = f.conparentid AND conrelid = f.conrelid)
       ) k(relation, id, kind, numbers, to_relation, to_numbers)
  CROSS JOIN unnest(k.numbers, k.to_numbers) WITH ORDINALITY u(number, to_number, position)
  JOIN pg_class c ON c.oid = k.relation
  JOIN pg_namespace n ON n.oid = c.relnamespace AND n.nspname !~ '^pg_'
  JOIN pg_attribute a ON (a.attrelid, a.attnum) = (c.oid, u.number)
  LEFT JOIN pg_class to_c ON to_c.oid = k.to_relation
  LEFT JOIN pg_namespace to_n ON to_n.oid = to_c.relnamespace
  LEFT JOIN pg_attribute to_a ON (to_a.attrelid, to_a.attnum) = (k.to_relation, u.to_number)
  ORDER BY k.relation, k.id, u.position)";

// The columns in an index's expressions are among what it depends on.
constexpr std::string_view facts_query = R"(
  WITH own AS (SELECT c.oid, nspname, relname, relkind, relispartition FROM pg_class c
               JOIN pg_namespace n ON n.oid = relnamespace
               WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
                 AND has_schema_privilege(n.oid, 'USAGE'))
  SELECT nspname, relname, CASE relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized' ELSE 'external' END,
         CASE WHEN relkind <> 'f' THEN pg_get_viewdef(oid) END, NULL
  FROM own WHERE relkind IN ('v', 'm', 'f')
  UNION ALL
  SELECT c.nspname, c.relname, CASE WHEN c.relispartition THEN 'partition' ELSE 'inherits' END,
         parent.nspname::text, parent.relname::text
  FROM pg_inherits JOIN own c ON c.oid = inhrelid JOIN own parent ON parent.oid = inhparent
  UNION ALL
  SELECT nspname, relname, 'generates',
         format('CREATE TABLE %I (%s)', relname, string_agg(format('%I AS (%s)', attname, pg_get_expr(adbin, adrelid)), ', ')),
         NULL
  FROM own JOIN pg_attribute ON attrelid = own.oid AND attgenerated <> ''
  JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) GROUP BY nspname, relname
  UNION ALL
  SELECT nspname, relname, 'orders_rows', attname::text, NULL
  FROM (SELECT indrelid, unnest(indkey::int2[]) FROM pg_index
        UNION SELECT partrelid, unnest(partattrs::int2[]) FROM pg_partitioned_table
        UNION SELECT refobjid, refobjsubid FROM pg_index JOIN pg_depend ON objid = indexrelid
              WHERE indexprs IS NOT NULL AND classid = 'pg_class'::regclass AND refobjid = indrelid) part(oid, number)
  JOIN own USING (oid) JOIN pg_attribute ON (attrelid, attnum) = (own.oid, number)
  UNION ALL
  SELECT nspname, relname, CASE t.typcategory WHEN 'S' THEN 'collated' ELSE 'has_enum' END, attname::text, NULL
  FROM own JOIN pg_attribute ON attrelid = own.oid AND attnum > 0 JOIN pg_type t ON t.oid = atttypid
  WHERE t.typcategory = 'E' OR t.typelem IN (SELECT oid FROM pg_type WHERE typcategory = 'E')
     OR (t.typcategory = 'S' AND (t.oid NOT IN ('text'::regtype, 'varchar'::regtype)
                                  OR attcollation IN (SELECT oid FROM pg_collation WHERE NOT collisdeterministic))))";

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

// Settings last for the transaction alone, so they hold behind a connection pooler, whatever the role's defaults are.
std::string opening(const RunOptions& options) {
  std::string sql =
      cat("BEGIN READ ONLY; SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO;",
          "SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output = hex;",
          "SET LOCAL extra_float_digits = 3; SET LOCAL TimeZone = ", dialects::postgres.quote_text(options.time_zone));
  // The server's own timeout is for when this process is no longer there to cancel.
  const auto milliseconds = static_cast<int>(std::min<double>(std::ceil(options.seconds * 1000), INT_MAX));
  return milliseconds > 0 ? cat(sql, "; SET LOCAL statement_timeout = ", milliseconds) : sql;
}

class PostgresReader final : public Connection {
 public:
  PostgresReader(std::string location, Notify warn) : location_(std::move(location)), warn_(std::move(warn)) {}

  Result<Schema> schema() override {
    return in_transaction<Schema>({}, [&](const Watch& watch) -> Result<Schema> {
      const Row names =
          TRY(fetch("SELECT current_database(), coalesce(current_schema(), 'public'), current_user", {}, watch))
              .rows.at(0);
      TRY(client_.execute("SET LOCAL jit = off", watch));  // compiling would take longer than these queries
      const ResultSet columns = TRY(fetch(columns_query, {}, watch));
      const ResultSet keys = TRY(fetch(keys_query, {}, watch));
      const ResultSet facts = TRY(fetch(facts_query, {}, watch));
      Schema schema{to_text(names[0]), to_text(names[1]),
                    tables_from(dialects::postgres, columns.rows, keys.rows, facts.rows), to_text(names[2])};
      const ResultSet functions = TRY(fetch(functions_query, {}, watch));
      for (const Row& row : functions.rows) schema.own_functions.push_back(to_text(row[0]));
      return schema;
    });
  }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    return in_transaction<std::vector<ColumnInfo>>({}, [&](const Watch& watch) { return columns_of(sql, watch); });
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    return in_transaction<ResultSet>(options, [&](const Watch& watch) { return fetch(sql, options, watch); });
  }

 private:
  Status connect(const Watch& watch) {
    TRY(client_.connect(location_));
    const char* superuser = PQparameterStatus(client_.get(), "is_superuser");
    if (superuser != nullptr && std::string_view(superuser) == "on") {
      warn_(
          "connected to PostgreSQL as a superuser, whom only the guard keeps from the server's files; "
          "`martlet grants` prints a safer role");
    }
    for (const Row& row : TRY(fetch(arrays_query, {}, watch)).rows) {
      const auto id = [&](std::size_t at) { return static_cast<unsigned>(std::get<std::int64_t>(row[at])); };
      arrays_[id(0)] = {id(1), to_text(row[2])[0]};
    }
    return {};
  }

  // A connection that died while idle shows it here, before the query is sent, so it is safe to try a new one.
  Status begin(const RunOptions& options) {
    const std::string sql = opening(options);
    const RunOptions prompt{.seconds = housekeeping_seconds, .cancel = options.cancel};
    if (client_.get() != nullptr && client_.execute(sql, Watch(prompt))) return {};
    TRY(Watch(prompt).check());
    TRY(connect(Watch({.cancel = options.cancel})));
    TRY(client_.execute(sql, Watch(prompt)));
    return {};
  }

  template <class T, class Work>
  Result<T> in_transaction(const RunOptions& options, Work work) {
    TRY(begin(options));
    const Watch watch(options);
    Result<T> result = work(watch);
    if (const Status going = watch.check(); !result && !going) result = std::unexpected(going.error());
    if (client_.get() != nullptr && !client_.execute("ROLLBACK", Watch({.seconds = housekeeping_seconds}))) {
      client_ = {};
    }
    return result;
  }

  // The extended protocol takes one statement only.
  Result<ResultSet> fetch(std::string_view sql, const RunOptions& options, const Watch& watch) {
    PQsendQueryParams(client_.get(), std::string(sql).c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0);
    PQsetSingleRowMode(client_.get());
    Result<ResultSet> result = read_rows(options, watch);
    // What is left is read if it comes at once, which keeps the connection. If not, the query is cancelled.
    const bool was_cut = !result || result->truncated;
    if (client_.get() != nullptr) {
      std::ignore = client_.finish(1, Watch({.seconds = was_cut ? drain_seconds : housekeeping_seconds}));
    }
    return result;
  }

  Result<ResultSet> read_rows(const RunOptions& options, const Watch& watch) {
    Collector collector(options);
    for (bool first = true;; first = false) {
      const PostgresResult part = TRY(client_.next_result(watch, options.max_bytes));
      if (!part) return fail(ErrorKind::database, "lost the connection to PostgreSQL");
      TRY(status_of(part.get()));
      const int width = PQnfields(part.get());
      for (int i = 0; first && i < width; ++i) collector.add_column(PQfname(part.get(), i));
      if (PQntuples(part.get()) == 0 || !collector.has_room()) return collector.finish();
      Row row(width);
      for (int i = 0; i < width; ++i) {
        if (PQgetisnull(part.get(), 0, i) != 0) continue;
        if (std::cmp_greater(PQgetlength(part.get(), 0, i), options.max_bytes))
          return too_many_bytes(options.max_bytes);
        row[i] = postgres_value(PQgetvalue(part.get(), 0, i), PQftype(part.get(), i), arrays_);
      }
      TRY(collector.add(std::move(row)));
    }
  }

  Result<std::vector<ColumnInfo>> columns_of(std::string_view sql, const Watch& watch) {
    TRY(client_.finish(PQsendPrepare(client_.get(), "", std::string(sql).c_str(), 0, nullptr), watch));
    const PostgresResult shape = TRY(client_.finish(PQsendDescribePrepared(client_.get(), ""), watch));
    std::vector<std::string> types;
    for (int i = 0; i < PQnfields(shape.get()); ++i) {
      types.push_back(cat("(", i, ", ", PQftype(shape.get(), i), "::oid, ", PQfmod(shape.get(), i), ")"));
    }
    std::vector<ColumnInfo> columns;
    if (types.empty()) return columns;
    const std::string names = cat("SELECT format_type(oid, modifier), typtype = 'e' FROM (VALUES ", join(types, ", "),
                                  ") v(position, oid, modifier) JOIN pg_type USING (oid) ORDER BY position");
    for (const Row& row : TRY(fetch(names, {}, watch)).rows) {
      const char* name = PQfname(shape.get(), static_cast<int>(columns.size()));
      columns.push_back(column_of(name, to_text(row[0]), dialects::postgres));
      if (row[1] == Value(true)) columns.back().type = Type::text;
    }
    return columns;
  }

  std::string location_;
  Notify warn_;
  PostgresClient client_;
  PostgresArrays arrays_;
};

Result<MakeConnection> postgres_readers(const std::string& location, const Notify& notify) {
  TRY(check_postgres_location(location));
  const Notify warn_once = [notify, warned = std::make_shared<std::atomic<bool>>()](std::string_view line) {
    if (notify && !warned->exchange(true)) notify(line);
  };
  return [location, warn_once] { return std::make_unique<PostgresReader>(location, warn_once); };
}

}  // namespace

constexpr ServerDriver postgres_driver{dialects::postgres, "postgresql postgres", postgres_readers, postgres_writer,
                                       catalog_query};

}  // namespace martlet::db
