#include "platform/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "base/text.h"

namespace martlet {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Close>;

std::unexpected<Error> cannot(std::string_view verb, const std::string& path, int code = errno) {
  return bad_input(cat("cannot ", verb, " it: ", lower(std::strerror(code))), {path});
}

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Result<std::string> read_file(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return cannot("read", path);
  std::string content;
  std::array<char, 1 << 16> buffer{};
  while (const auto size = std::fread(buffer.data(), 1, buffer.size(), file.get())) content.append(buffer.data(), size);
  if (std::ferror(file.get()) != 0) return cannot("read", path);
  return content;
}

Status write_file(const std::string& path, std::string_view content) {
  static std::atomic<unsigned> drafts;
  TRY(make_folders(folder_of(path)));
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  // A device or a pipe, such as /dev/stdout, is written to and never replaced.
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const std::string target = in_place ? path : absolute_path(path);
  const std::string draft = in_place ? path : cat(target, ".part", getpid(), '-', drafts++);
  File file(std::fopen(draft.c_str(), "wbe"));
  if (!file) return cannot("write", path);
  const bool written = std::fwrite(content.data(), 1, content.size(), file.get()) == content.size();
  if (std::fclose(file.release()) == 0 && written) {
    if (in_place) return {};
    if (fs::exists(status)) fs::permissions(draft, status.permissions(), ignored);
    if (std::rename(draft.c_str(), target.c_str()) == 0) return {};
  }
  const int code = errno;
  if (!in_place) fs::remove(draft, ignored);
  return cannot("write", path, code);
}

Status make_folders(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return cannot("create", path, error.value());
  return {};
}

Result<std::vector<std::string>> list_folder(const std::string& path) {
  std::error_code error;
  std::vector<std::string> paths;
  for (const auto& entry : fs::directory_iterator(path, error)) paths.push_back(entry.path());
  if (error) return cannot("list", path, error.value());
  std::ranges::sort(paths);
  return paths;
}

bool path_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::string absolute_path(const std::string& path) {
  std::error_code error;
  const auto resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved.string();
}

std::string path_from(const std::string& folder, const std::string& path) {
  return folder == "." ? path : (fs::path(folder) / path).string();
}

std::string relative_path(const std::string& path, const std::string& folder) {
  return fs::path(absolute_path(path)).lexically_proximate(absolute_path(folder));
}

std::string folder_of(const std::string& path) {
  const std::string parent = fs::path(path).parent_path();
  return parent.empty() ? "." : parent;
}

std::string file_name(const std::string& path) {
  const fs::path whole(path);
  return whole.has_filename() ? whole.filename() : whole.parent_path().filename();
}

std::string cache_folder() {
  if (auto chosen = from_environment("MARTLET_CACHE"); !chosen.empty()) return chosen;
  if (auto caches = from_environment("XDG_CACHE_HOME"); !caches.empty()) return caches + "/martlet";
  if (auto home = from_environment("HOME"); !home.empty()) return home + "/.cache/martlet";
  return cat("/tmp/martlet-", getuid());
}

Result<TemporaryFolder> TemporaryFolder::make() {
  const std::string parent = from_environment("TMPDIR");
  std::string path = cat(parent.empty() ? "/tmp" : parent, "/martlet-XXXXXX");
  if (mkdtemp(path.data()) == nullptr) return cannot("create", path);
  return TemporaryFolder(path);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace martlet
