#include "db/source.h"

#include <sched.h>

#include "base/files.h"
#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/duckdb/connection.h"
#include "db/files/snapshot.h"
#include "db/installed.h"
#include "db/postgres/reader.h"
#include "db/repeatable.h"
#include "db/trino/reader.h"
#include "db/url.h"
#include "db/worker/connection.h"

namespace martlet::db {
namespace {

Result<std::unique_ptr<Database>> open_server(const std::string& location, Dialect dialect,
                                              const OpenOptions& options) {
  MakeConnection make =
      TRY(dialect == Dialect::postgres ? postgres_readers(location, options.notify) : trino_readers(location));
  return make_pool(dialect, options.connections, std::move(make));
}

std::string zone_folder() {
  const std::string system = "/usr/share/zoneinfo";
  return path_exists(system + "/UTC") ? system : installed_path("share/zoneinfo");
}

int usable_processors() {
  cpu_set_t usable{};
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : CPU_SETSIZE;
}

std::unique_ptr<Database> open_embedded(Dialect dialect, const files::Snapshot& file, const OpenOptions& options,
                                        bool one_thread) {
  const WorkerSetup setup{.dialect = dialect,
                          .path = absolute_path(file.path),
                          .read_in_place = file.read_in_place,
                          .library = duckdb_library(),
                          .zone_folder = zone_folder(),
                          .memory_mb = options.memory_mb,
                          .sandbox = options.sandbox,
                          .one_thread = one_thread};
  // One more than the processors, so that none idles while a reply is on its way.
  const Pace pace{.quick_at_once = usable_processors() + 1, .idle_seconds = file.lease ? 0 : options.idle_seconds};
  return make_pool(
      dialect, options.connections, [setup, lease = file.lease] { return worker_connection(setup, lease); }, pace);
}

Result<std::unique_ptr<Database>> open_source(const Source& source, const OpenOptions& options, bool one_thread) {
  const std::string& location = source.location;
  if (const auto url = Url::cut(location)) return open_server(location, TRY(url->engine()), options);
  if (const auto dialect = engine_by_content(location)) return open_embedded(*dialect, {location}, options, one_thread);
  if (engine_by_name(location) && !is_folder(location)) return not_a_database(location);
  return open_embedded(Dialect::duckdb, TRY(files::snapshot_of(source, options)), options, one_thread);
}

}  // namespace

Result<std::unique_ptr<Database>> open(const Source& source, const OpenOptions& options) {
  return open_source(source, options, false);
}

Result<std::unique_ptr<Database>> open_repeatable(const Source& source, const OpenOptions& options) {
  return open_source(source, options, true);
}

}  // namespace martlet::db
