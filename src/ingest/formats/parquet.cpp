#include "ingest/formats/parquet.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "ingest/formats/records.h"
#include "ingest/formats/scans.h"
#include "ingest/options.h"
#include "platform/files.h"

namespace martlet::ingest {
namespace {

// A confined worker cannot list folders, so it cannot match a pattern; and DuckDB takes every column=value in a path
// for a partition, those above the table too. A link with a plain name avoids both.
Result<std::string> scannable_path(const DataFile& file, const std::string& links_folder) {
  std::string target = absolute_path(file.path);
  if (file.partition.empty() && target.find_first_of(pattern_marks) == std::string::npos) return target;
  std::string link = path_from(links_folder, sha256(target));
  for (const auto& [column, value] : file.partition) link = path_from(link, partition_folder(column, value));
  TRY(make_folders(link));
  link = path_from(link, "part.parquet");
  if (symlink(target.c_str(), link.c_str()) == 0 || errno == EEXIST) return link;
  return bad_input(cat("cannot create it: ", lower(std::strerror(errno))), {link});
}

// Parts may have gained or lost a column over time, but most columns are in all of them.
Result<bool> are_alike(db::DuckdbConnection& connection, const std::string& files, std::size_t count) {
  const ResultSet shares = TRY(connection.query(
      cat("SELECT 2 * count(*) FILTER (files = ", count, ") > count(*) FROM (SELECT count(DISTINCT file_name) AS files",
          " FROM parquet_schema(", files, ") WHERE coalesce(num_children, 0) = 0 GROUP BY lower(name))")));
  return shares.rows.front().front() == Value(true);
}

Result<std::string> view_columns(db::DuckdbConnection& connection, const std::string& scan, const std::string& table,
                                 const db::FileSettings& settings) {
  std::vector<std::string> selections;
  for (const db::ColumnInfo& column : TRY(connection.describe("SELECT * FROM " + scan))) {
    const std::string name = dialects::duckdb.quote_name(column.name);
    auto type = TRY(declared_type(settings, table, column.name));
    if (type && type->kind == ColumnType::Kind::decimal && type->precision == 0) {
      if (column.type != Type::decimal && column.type != Type::integer) {
        return bad_input(cat("the type of column ", excerpt(column.name), " needs a size, such as decimal(18, 2)"));
      }
      type.reset();
    }
    selections.push_back(type ? cat("CAST(", name, " AS ", type->sql(), ") AS ", name) : name);
  }
  return join(selections, ", ");
}

}  // namespace

Result<bool> create_parquet_view(db::DuckdbConnection& connection, const std::string& table, const Entry& entry,
                                 const db::FileSettings& settings, const std::string& links_folder) {
  std::vector<std::string> paths;
  for (const DataFile& file : entry.files) paths.push_back(TRY(scannable_path(file, links_folder)));
  const auto create = [&]() -> Result<bool> {
    const std::string files = path_list(paths);
    const bool several = paths.size() > 1;
    if (several && !TRY(are_alike(connection, files, paths.size()))) return false;
    // Without union_by_name, later parts are cast to the first one's types, however much that loses.
    const std::string scan =
        cat("read_parquet(", files, ", union_by_name = ", several ? "true" : "false",
            ", hive_partitioning = ", entry.files.front().partition.empty() ? "false" : "true", ')');
    TRY(connection.execute(cat("CREATE VIEW ", dialects::duckdb.quote_name(table), " AS SELECT ",
                               TRY(view_columns(connection, scan, table, settings)), " FROM ", scan)));
    return true;
  };
  const Result<bool> created = create();
  return created ? created : blame(entry.path, "cannot read it as Parquet", created.error());
}

}  // namespace martlet::ingest
