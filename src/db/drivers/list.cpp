#include "db/drivers/list.h"

#include <algorithm>

#include "base/text.h"
#include "db/drivers/version.h"
#include "db/mysql/driver.h"
#include "db/postgres/driver.h"
#include "db/trino/driver.h"
#include "db/url.h"
#include "db/worker/wire.h"

namespace martlet::db {
namespace {

constexpr double catalog_seconds = 10;
constexpr const ServerDriver* drivers[]{&postgres_driver, &mysql_driver, &trino_driver};

}  // namespace

Result<const ServerDriver*> driver_for(std::string_view location) {
  const Url url = Url::cut(location).value_or(Url());
  TRY(url.check());
  std::vector<std::string> schemes;
  std::vector<std::string> kinds{"a file", "a folder"};
  for (const ServerDriver* driver : drivers) {
    if (std::ranges::contains(split(driver->schemes, ' '), url.scheme)) return driver;
    kinds.push_back(schemes.emplace_back(split(driver->schemes, ' ').front()) + "://…");
  }
  return bad_input(cat("a source is ", list_of(kinds, "or"), ", not ", url.scheme, "://…"), {},
                   nearest(url.scheme, schemes));
}

Result<Version> version_of_server(Database& database) {
  const auto* driver = std::ranges::find(drivers, database.dialect(), &ServerDriver::dialect);
  if (driver == std::end(drivers) || (*driver)->catalog_version.empty())
    return Version{.content = sha256(encode(WorkerReply(TRY(database.schema()))))};
  const ResultSet result = TRY(database.run((*driver)->catalog_version, {.seconds = catalog_seconds}));
  Version version;
  for (const Value& value : result.rows.at(0)) version.content += to_text(value) + ' ';
  return version;
}

}  // namespace martlet::db
