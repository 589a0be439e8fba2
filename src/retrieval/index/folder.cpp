#include "retrieval/index/folder.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/text.h"
#include "platform/encoding.h"

namespace martlet::retrieval {
namespace {

constexpr std::int64_t ns_per_second = 1'000'000'000;
constexpr const char* is_link = "it is a link, and links are not followed";

struct Entry {
  std::string name;
  unsigned char type = DT_UNKNOWN;
};

struct Close {
  void operator()(DIR* folder) const { closedir(folder); }
};

// Each search lists the top folder, which may hold thousands of tenants, so an entry's type is taken from the listing.
Result<std::vector<Entry>> entries_of(const std::string& path) {
  const std::unique_ptr<DIR, Close> folder(opendir(path.c_str()));
  if (!folder) return bad_input(cat("cannot list it: ", lower(std::strerror(errno))));
  std::vector<Entry> entries;
  while (const dirent* found = readdir(folder.get())) {
    Entry entry{static_cast<const char*>(found->d_name), found->d_type};
    if (entry.name.starts_with('.')) continue;
    struct stat status{};
    if (entry.type == DT_UNKNOWN && lstat(cat(path, '/', entry.name).c_str(), &status) == 0) {
      entry.type = IFTODT(status.st_mode);
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

bool is_markdown(std::string_view name) {
  const std::string small = lower(name);
  return small.ends_with(".md") || small.ends_with(".markdown");
}

bool leads_to_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

class Lister {
 public:
  Lister(std::string root, bool with_folders) : root_(std::move(root)), with_folders_(with_folders) {}

  Shelf run() && {
    list("", 0);
    return std::move(shelf_);
  }

 private:
  [[nodiscard]] std::string path_of(const std::string& name) const {
    return name.empty() ? root_ : cat(root_, '/', name);
  }

  void leave_out(const std::string& name, std::string cause) {
    shelf_.faults.push_back({path_of(name), name.empty() ? "the folder" : name, std::move(cause)});
  }

  void list(const std::string& folder, int depth) {
    auto entries =
        depth > max_depth ? bad_input(cat("it is over ", max_depth, " folders deep")) : entries_of(path_of(folder));
    if (!entries) return leave_out(folder, entries.error().message);
    std::erase_if(*entries, [&](const Entry& entry) {
      return !with_folders_ && (entry.type == DT_DIR || !is_markdown(entry.name));
    });
    std::ranges::sort(*entries, {}, &Entry::name);
    for (const Entry& entry : *entries) {
      if (full_) return;
      const std::string name = folder.empty() ? entry.name : cat(folder, '/', entry.name);
      if (entry.type == DT_DIR) {
        list(name, depth + 1);
      } else if (entry.type == DT_LNK) {
        if (is_markdown(name) || leads_to_folder(path_of(name))) leave_out(name, is_link);
      } else if (is_markdown(name)) {
        add(name);
      }
    }
  }

  void add(const std::string& name) {
    struct stat status{};
    if (lstat(path_of(name).c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
      return leave_out(name, "it is not a file that can be read");
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size > max_file_bytes) return leave_out(name, cat("the file is over ", max_file_bytes >> 20, " MB"));
    bytes_ += size;
    full_ = bytes_ > max_shelf_bytes || shelf_.files.size() == max_shelf_files;
    if (full_) {
      return leave_out(name, cat("it and the files after it are beyond the limit of ", max_shelf_files, " files and ",
                                 max_shelf_bytes >> 20, " MB"));
    }
    const std::int64_t changed = (status.st_ctim.tv_sec * ns_per_second) + status.st_ctim.tv_nsec;
    shelf_.files.push_back({path_of(name), name, {status.st_ino, size, changed}});
  }

  std::string root_;
  bool with_folders_;
  Shelf shelf_;
  std::size_t bytes_ = 0;
  bool full_ = false;
};

std::vector<Entry> top_entries(const Folder& folder) {
  return folder.has_tenants ? entries_of(folder.path).value_or(std::vector<Entry>()) : std::vector<Entry>();
}

Shelf shelf_at(const Folder& folder, const Entry& entry) {
  const std::string path = cat(folder.path, '/', entry.name);
  if (entry.type == DT_DIR) return Lister(path, true).run();
  if (entry.type == DT_LNK && leads_to_folder(path)) return {.faults = {{path, "the folder", is_link}}};
  return {};
}

void add_faults(const Shelf& shelf, std::vector<Fault>& faults) {
  faults.append_range(shelf.faults);
  for (const File& file : shelf.files) {
    const auto text = read_text_file(file.path, max_file_bytes);
    if (!text) faults.push_back({file.path, file.name, cause_of(text.error())});
  }
}

}  // namespace

Shelf shared_shelf(const Folder& folder) { return Lister(folder.path, !folder.has_tenants).run(); }

// The tenant is only ever compared with names, and never made into a path.
Shelf tenant_shelf(const Folder& folder, const std::string& tenant) {
  const std::vector<Entry> entries = top_entries(folder);
  const auto own = std::ranges::find(entries, tenant, &Entry::name);
  return own == entries.end() ? Shelf() : shelf_at(folder, *own);
}

std::vector<std::string> tenants_in(const Folder& folder) {
  std::vector<std::string> tenants;
  for (Entry& entry : top_entries(folder)) {
    if (entry.type == DT_DIR) tenants.push_back(std::move(entry.name));
  }
  std::ranges::sort(tenants);
  return tenants;
}

std::string cause_of(const Error& error) {
  return error.place.line == 0 ? error.message : cat("line ", error.place.line, ": ", error.message);
}

std::vector<Fault> faults_in(const Folder& folder) {
  std::vector<Fault> faults;
  add_faults(shared_shelf(folder), faults);
  for (const Entry& entry : top_entries(folder)) add_faults(shelf_at(folder, entry), faults);
  std::ranges::sort(faults, {}, &Fault::path);
  return faults;
}

}  // namespace martlet::retrieval
