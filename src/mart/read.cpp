// Runs the steps of sections.h in their order.
#include "mart/read.h"

#include "mart/sections.h"

namespace martlet::mart {

Result<Mart> read_mart(const Node& root, const std::string& path, db::Database& database) {
  Mart mart{.path = path, .dialect = database.dialect()};
  TRY(read_options(root, mart));
  mart.schema = TRY(database.schema());
  TRY(read_tables(root, database, mart));
  for (const auto read : {read_joins, read_table_meanings, read_times, read_tenancy, read_time_zone,
                          read_exchange_rates, read_metrics, read_vocabulary, read_roles}) {
    TRY(read(root, mart));
  }
  return mart;
}

}  // namespace martlet::mart
