#include "loading/database.h"

#include <sched.h>
#include <filesystem>

#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/drivers/list.h"
#include "db/duckdb/connection.h"
#include "ingest/snapshot/snapshot.h"
#include "platform/files.h"
#include "platform/installed.h"

#include "db/url.h"
#include "db/worker/connection.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/sqlite/dialect.h"

namespace martlet::loading {
namespace {

using namespace db;

std::string zone_folder() {
  const std::string system = "/usr/share/zoneinfo";
  return path_exists(system + "/UTC") ? system : installed_path("share/zoneinfo");
}

int usable_processors() {
  cpu_set_t usable{};
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : CPU_SETSIZE;
}

std::unique_ptr<Database> open_embedded(Dialect dialect, const ingest::Snapshot& file, const OpenOptions& options,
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
  if (is_url(location)) {
    const ServerDriver& driver = *TRY(driver_for(location));
    return make_pool(driver.dialect, options.connections, TRY(driver.readers(location, options.notify)));
  }
  if (const auto dialect = engine_by_content(location)) return open_embedded(*dialect, {location}, options, one_thread);
  if (engine_by_name(location) && !is_folder(location)) return not_a_database(location);
  return open_embedded(dialects::duckdb, TRY(ingest::snapshot_of(source, options)), options, one_thread);
}

}  // namespace

Result<std::unique_ptr<Database>> open_database(const Source& source, const OpenOptions& options) {
  return open_source(source, options, false);
}

Result<std::unique_ptr<Database>> open_repeatable(const Source& source, const OpenOptions& options) {
  return open_source(source, options, true);
}

Version version_of_files(const Source& source) {
  const std::string& path = source.location;
  const auto engine = engine_by_content(path);
  // The log lies beside the file that a link leads to. To resolve every path would cost a system call for each folder.
  std::error_code ignored;
  const std::string file = engine && std::filesystem::is_symlink(path, ignored) ? absolute_path(path) : path;
  if (engine == dialects::sqlite)
    return {.files = cat(file, ' ', identity_of(file)), .content = stamp_of(file) + stamp_of(file + "-wal")};
  if (engine == dialects::duckdb) {
    if (is_locked_for_writing(file)) return {.has_writer = true};
    return {.files = cat(file, ' ', stamp_of(file), stamp_of(file + ".wal"))};
  }
  if (engine_by_name(path) && !is_folder(path)) return {.files = stamp_of(path)};
  return {.files = ingest::stamp_of_source(source)};
}

}  // namespace martlet::loading
