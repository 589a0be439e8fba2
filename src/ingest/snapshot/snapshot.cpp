// The cache. Each source has a folder there, which holds:
//   source                 the source's path, so that the folder can be removed once the source is gone
//   FILES-SETTINGS.duckdb  snapshots, named by digests of the files' stamps and of the settings
//   ….duckdb.notes         what was said while each was built, a line each
//   ….duckdb.findings      what was worked out about its tables, as JSON
//   links/                 plain names for Parquet files
//   draft/                 the snapshot being built
// Invariants:
//   1. Only the holder of the folder's lock writes in it, so a draft found there is a dead process's.
//   2. A snapshot gets its name by rename, once whole, and never changes after.
//   3. A user of a snapshot holds a shared lock on it, and it is removed only under an exclusive one.
// The system releases the locks of a process that dies.
#include "ingest/snapshot/snapshot.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <tuple>

#include "base/text.h"
#include "ingest/options.h"
#include "ingest/snapshot/build.h"
#include "ingest/snapshot/listing.h"
#include "platform/files.h"

namespace martlet::ingest {
namespace {

// Raise it whenever the same files would load differently.
constexpr int format_version = 4;
constexpr std::size_t digest_size = 20;
constexpr mode_t private_folder = 0700;
constexpr mode_t private_file = 0600;

class Lock {
 public:
  explicit Lock(int descriptor) : descriptor_(descriptor) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { close(descriptor_); }

  // Nothing if the lock cannot be had, or if the path is gone by the time that it is.
  static std::unique_ptr<Lock> take(const std::string& path, int kind) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return nullptr;
    auto lock = std::make_unique<Lock>(descriptor);
    while (flock(descriptor, kind) != 0) {
      if (errno != EINTR) return nullptr;
    }
    struct stat status{};
    return fstat(descriptor, &status) == 0 && status.st_nlink > 0 ? std::move(lock) : nullptr;
  }

 private:
  int descriptor_;
};

std::string digest(std::string_view text) { return sha256(text).substr(0, digest_size); }

std::string settings_text(const db::FileSettings& settings) {
  std::string text;
  const auto add = [&](std::string_view scope, const std::map<std::string, std::string>& entries) {
    for (const auto& [name, value] : entries) text += cat(scope, '\0', name, '\0', value, '\0');
  };
  add("all", settings.all);
  for (const auto& [table, entries] : settings.tables) add("file " + table, entries);
  for (const auto& [table, entries] : settings.column_types) add("type " + table, entries);
  return text;
}

std::unexpected<Error> cache_failure(const std::string& path, std::string_view cause) {
  return bad_input(cat("cannot keep snapshots here: ", cause, "; set MARTLET_CACHE to another folder"), {path});
}

std::unexpected<Error> cache_failure(const std::string& path) {
  return cache_failure(path, lower(std::strerror(errno)));
}

// Snapshots hold every row, whatever a mart hides, and whoever could plant one could choose the answers.
Status make_private_folder(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) {
    if (const Status made = make_folders(folder_of(path)); !made) return cache_failure(path, made.error().message);
    if ((mkdir(path.c_str(), private_folder) != 0 && errno != EEXIST) || lstat(path.c_str(), &status) != 0)
      return cache_failure(path);
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()) return cache_failure(path, "it is not a folder of yours");
  if ((status.st_mode & 0777U) != private_folder && chmod(path.c_str(), private_folder) != 0)
    return cache_failure(path);
  return {};
}

void remove_tree(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

// Newest first.
std::vector<std::string> snapshots_in(const std::string& folder) {
  std::vector<std::string> paths = list_folder(folder).value_or(std::vector<std::string>());
  std::erase_if(paths, [](const std::string& path) { return !path.ends_with(".duckdb"); });
  std::error_code ignored;
  std::ranges::sort(paths, std::greater(),
                    [&](const std::string& path) { return std::filesystem::last_write_time(path, ignored); });
  return paths;
}

std::string notes_path(const std::string& snapshot) { return snapshot + ".notes"; }
std::string findings_path(const std::string& snapshot) { return snapshot + ".findings"; }

bool remove_if_unused(const std::string& snapshot) {
  const auto lock = Lock::take(snapshot, LOCK_EX | LOCK_NB);
  if (!lock || unlink(snapshot.c_str()) != 0) return false;
  unlink(notes_path(snapshot).c_str());
  unlink(findings_path(snapshot).c_str());
  return true;
}

// Keeps a few of the same files, as several marts may read them with different settings.
void remove_stale_snapshots(const std::string& folder, std::string_view files_digest) {
  constexpr int most_kept = 3;
  int kept = 0;
  for (const std::string& path : snapshots_in(folder)) {
    if (!file_name(path).starts_with(files_digest) || ++kept > most_kept) remove_if_unused(path);
  }
}

void remove_orphans(const std::string& cache) {
  for (const std::string& folder : list_folder(cache).value_or(std::vector<std::string>())) {
    const auto source = read_file(path_from(folder, "source"));
    if (!source || path_exists(*source)) continue;
    const auto lock = Lock::take(folder, LOCK_EX | LOCK_NB);
    if (lock && std::ranges::all_of(snapshots_in(folder), remove_if_unused)) remove_tree(folder);
  }
}

std::vector<std::string> files_read_in_place(const Listing& listing) {
  std::vector<std::string> paths;
  for (const Entry& entry : listing.entries) {
    if (entry.format != Format::parquet) continue;
    for (const DataFile& file : entry.files) paths.push_back(absolute_path(file.path));
  }
  return paths;
}

std::string digest_of(const Listing& listing) {
  return digest(cat(format_version, '\0', listing.stamp, join(files_read_in_place(listing), "\n")));
}

Result<Listing> listing_of(const db::Source& source) {
  return list_source(source.location, TRY(ReadOptions::of(source.files, {})).ignored);
}

class SourceCache {
 public:
  SourceCache(const db::Source& source, const db::Notify& notify)
      : source_(source),
        notify_(notify),
        location_(absolute_path(source.location)),
        cache_(path_from(absolute_path(cache_folder()), "snapshots")),
        folder_(path_from(cache_, digest(location_))) {}

  // Nothing if the files changed meanwhile.
  Result<std::optional<Snapshot>> attempt() {
    const Listing listing = TRY(list());
    TRY(make_private_folder(cache_));
    Snapshot snapshot{path_of(listing), files_read_in_place(listing)};
    snapshot.lease = Lock::take(snapshot.path, LOCK_SH);
    if (snapshot.lease) return snapshot;

    const auto lock = TRY(lock_folder());
    if (!path_exists(snapshot.path) && !TRY(build(listing, snapshot.path))) return std::nullopt;
    snapshot.lease = Lock::take(snapshot.path, LOCK_SH);
    if (!snapshot.lease) return cache_failure(snapshot.path);
    remove_stale_snapshots(folder_, digest_of(listing));
    remove_orphans(cache_);
    return snapshot;
  }

  [[nodiscard]] Result<std::string> notes() const { return read_file(notes_path(path_of(TRY(list())))); }
  [[nodiscard]] Result<std::string> findings() const { return read_file(findings_path(path_of(TRY(list())))); }

  // The snapshot itself is linked last, as it is whole only with the other two.
  [[nodiscard]] Status link_as(const SourceCache& other) const {
    const Listing listing = TRY(list());
    const std::string from = path_of(listing);
    const std::string to = other.path_of(listing);
    if (!path_exists(from) || path_exists(to)) return {};
    const auto lock = TRY(lock_folder());
    std::error_code ignored;
    std::filesystem::create_hard_link(notes_path(from), notes_path(to), ignored);
    std::filesystem::create_hard_link(findings_path(from), findings_path(to), ignored);
    std::filesystem::create_hard_link(from, to, ignored);
    return {};
  }

 private:
  [[nodiscard]] std::string path_of(const Listing& listing) const {
    return path_from(folder_, cat(digest_of(listing), '-', digest(settings_text(source_.files)), ".duckdb"));
  }

  [[nodiscard]] Result<Listing> list() const { return listing_of(source_); }

  [[nodiscard]] Result<std::unique_ptr<Lock>> lock_folder() const {
    TRY(make_private_folder(folder_));
    auto lock = Lock::take(folder_, LOCK_EX | LOCK_NB);
    if (!lock && notify_) notify_(cat(one_line(source_.location), ": waiting for another process to load it"));
    if (!lock) lock = Lock::take(folder_, LOCK_EX);
    if (!lock) return cache_failure(folder_);
    return lock;
  }

  // False if the files changed meanwhile, in which case neither a snapshot nor an error can be trusted.
  [[nodiscard]] Result<bool> build(const Listing& listing, const std::string& path) const {
    const std::string draft_folder = path_from(folder_, "draft");
    const std::string draft = path_from(draft_folder, "snapshot.duckdb");
    remove_tree(draft_folder);
    TRY(make_private_folder(draft_folder));
    TRY(write_file(path_from(folder_, "source"), location_));
    const auto made = build_database({draft, path_from(folder_, "links")}, listing, source_, notify_);
    const auto after = list();
    const bool unchanged = after && after->stamp == listing.stamp;
    Status built = made.and_then([&](const Built& about) -> Status {
      if (!unchanged) return {};
      TRY(write_file(findings_path(path), findings_text(about.findings)));
      return about.notes.empty() ? Status() : write_file(notes_path(path), join(about.notes, "\n"));
    });
    if (built && unchanged && (chmod(draft.c_str(), private_file) != 0 || rename(draft.c_str(), path.c_str()) != 0)) {
      built = cache_failure(path);
    }
    remove_tree(draft_folder);
    if (unchanged) TRY(built);
    return unchanged;
  }

  const db::Source& source_;
  const db::Notify& notify_;
  std::string location_;
  std::string cache_;
  std::string folder_;
};

}  // namespace

Result<Snapshot> snapshot_of(const db::Source& source, const db::OpenOptions& options) {
  constexpr int attempts = 3;
  SourceCache cache(source, options.notify);
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (auto snapshot = TRY(cache.attempt())) return *std::move(snapshot);
  }
  return bad_input("its files keep changing while they are read; try again once they are written", {source.location});
}

std::string stamp_of_source(const db::Source& source) {
  const auto listing = listing_of(source);
  return listing ? listing->stamp : listing.error().describe();
}

std::vector<std::string> notes_on_snapshot(const db::Source& source) {
  if (db::is_url(source.location)) return {};
  const Result<std::string> notes = SourceCache(source, db::Notify()).notes();
  return notes ? split(*notes, '\n') : std::vector<std::string>();
}

std::vector<TableFindings> findings_on_snapshot(const db::Source& source) {
  if (db::is_url(source.location)) return {};
  return parse_findings(SourceCache(source, db::Notify()).findings().value_or(""));
}

void keep_snapshot_as(const db::Source& source, const db::FileSettings& settings) {
  if (db::is_url(source.location)) return;
  const db::Source same{source.location, settings};
  std::ignore = SourceCache(source, db::Notify()).link_as(SourceCache(same, db::Notify()));
}

}  // namespace martlet::ingest
