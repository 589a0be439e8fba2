// Keeps one folder for each source in the cache, with its mart, a stamp of its files, and whatever a server stores.
#include "cli/drafted_mart.h"

#include <filesystem>
#include <set>

#include "base/build_info.h"
#include "base/text.h"
#include "cli/context.h"
#include "db/url.h"
#include "platform/files.h"
#include "profile/init.h"

namespace martlet::cli {
namespace {

// The sizes and times of a file or of all that is in a folder. A database's log of recent writes lies beside it.
std::string stamp_of_files(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  std::set<std::string> files{path, path + "-wal", path + ".wal"};
  for (fs::recursive_directory_iterator at(path, ignored); at != fs::recursive_directory_iterator();
       at.increment(ignored)) {
    files.insert(at->path().string());
  }
  std::string stamp(version());
  for (const std::string& file : files) {
    stamp += cat('\n', file, ' ', fs::file_size(file, ignored), ' ',
                 fs::last_write_time(file, ignored).time_since_epoch().count());
  }
  return sha256(stamp);
}

}  // namespace

Result<std::string> drafted_mart(const Arguments& arguments) {
  // A mart file that is missing by mistake must not leave the data open to callers whom it would have restricted.
  for (const char* flag : {"--role", "--tenant", "--attr", "--host", "--jwt-key", "--jwt-secret", "--store"}) {
    if (!arguments.has(flag)) continue;
    return bad_input(cat(flag,
                         " needs a mart file, and this folder has no mart.yaml; name one with --mart, or write one "
                         "with `martlet init`"));
  }
  const std::string source = *arguments.text("--source");
  if (source.empty()) return bad_input("--source is empty");
  const bool is_server = db::is_url(source);
  const std::string name = is_server ? db::without_secrets(source) : absolute_path(source);
  const std::string marts = path_from(absolute_path(cache_folder()), "marts");
  std::string path = path_from(marts, cat(sha256(name).substr(0, 20), "/mart.yaml"));
  const std::string stamp = is_server ? "" : stamp_of_files(name);
  static std::set<std::string> drafted;  // commands ask for the path before they start any thread
  if (drafted.contains(path) || (!is_server && path_exists(path) && read_file(path + ".stamp") == stamp)) return path;

  const profile::Initialized made =
      TRY(profile::init({.source = source, .open = open_options(arguments), .cancel = &interrupted()}));
  // Value lists are the owner's data.
  TRY(make_folders(marts));
  std::error_code failure;
  std::filesystem::permissions(marts, std::filesystem::perms::owner_all, failure);
  if (failure) return bad_input(cat("cannot keep a mart here: ", lower(failure.message())), {marts});
  TRY(write_file(path, made.text));
  TRY(write_file(path + ".stamp", stamp));
  drafted.insert(path);
  tell("There is no mart.yaml, so this uses what `martlet init` would write.");
  for (const std::string& guess : made.guesses) tell(cat("  - ", guess));
  return path;
}

}  // namespace martlet::cli
