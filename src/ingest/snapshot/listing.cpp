#include "ingest/snapshot/listing.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <optional>

#include "base/text.h"
#include "platform/files.h"

namespace martlet::ingest {
namespace {

constexpr int deepest_folder = 8;
constexpr std::string_view null_partition = "__HIVE_DEFAULT_PARTITION__";
constexpr std::string_view known_formats = "CSV, TSV, Parquet, JSON Lines or xlsx";

struct Extension {
  std::string_view text;
  Format format;
  bool doubtful = false;
};
constexpr auto extensions = std::to_array<Extension>({
    {".csv", Format::csv},
    {".tsv", Format::csv},
    {".tab", Format::csv},
    {".psv", Format::csv},
    {".txt", Format::csv, true},
    {".dat", Format::csv, true},
    {".jsonl", Format::json_lines},
    {".ndjson", Format::json_lines},
    {".json", Format::json_lines, true},
    {".parquet", Format::parquet},
    {".pq", Format::parquet},
    {".xlsx", Format::xlsx},
    {".xlsm", Format::xlsx},
});

bool remove_ending(std::string_view& name, std::string_view ending) {
  if (name.size() <= ending.size() || !iequals(name.substr(name.size() - ending.size()), ending)) return false;
  name.remove_suffix(ending.size());
  return true;
}

bool has_ending(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return remove_ending(name, ending); });
}

std::optional<Entry> entry_for(const std::string& path) {
  const std::string whole = file_name(path);
  std::string_view name = whole;
  const bool gzipped = remove_ending(name, ".gz");
  for (const Extension& extension : extensions) {
    if (!remove_ending(name, extension.text)) continue;
    if (extension.format == Format::parquet) remove_ending(name, ".snappy");
    return Entry{std::string(name), path, extension.format, extension.doubtful, {{path}}};
  }
  if (!gzipped || name.contains('.')) return std::nullopt;
  return Entry{std::string(name), path, Format::csv, true, {{path}}};
}

std::string_view why_unreadable(std::string_view name) {
  if (has_ending(name, {".xls", ".xlsb", ".ods", ".numbers"}))
    return "this kind of spreadsheet is not read; save it as xlsx or CSV";
  if (has_ending(name, {".zip", ".zst", ".bz2", ".xz", ".7z", ".tar", ".tar.gz", ".tgz"}))
    return "this kind of archive is not read; unpack it";
  return {};
}

bool is_clutter(const std::string& name) {
  const std::string stem = lower(name.substr(0, name.find('.')));
  const bool is_prose = stem == "readme" || stem == "license" || stem == "licence" || stem == "changelog";
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX" ||
         (is_prose && has_ending(name, {".txt"}));
}

// What Spark, Arrow and Dask name the pieces of one table: part-00000, part.0.
bool is_piece_name(std::string_view name) {
  return std::ranges::any_of(std::to_array<std::string_view>({"part-", "part."}), [&](std::string_view opening) {
    return name.size() > opening.size() && name.starts_with(opening) && is_digit(name[opening.size()]);
  });
}

std::string percent_decoded(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* const digits = text.data() + at + 1;
    const bool coded =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    out += coded ? static_cast<char>(byte) : text[at];
    at += coded ? 2 : 0;
  }
  return repair_utf8(out);
}

std::optional<std::pair<std::string, std::string>> partition_named(std::string_view folder) {
  const std::size_t mark = folder.find('=');
  if (mark == 0 || mark == std::string_view::npos) return std::nullopt;
  const std::string_view value = folder.substr(mark + 1);
  return std::pair(one_line(percent_decoded(folder.substr(0, mark))),
                   value == null_partition ? "" : percent_decoded(value));
}

class Lister {
 public:
  explicit Lister(const std::vector<std::string>& ignored) : ignored_(ignored) {}

  Result<Listing> list(const std::string& location) {
    struct stat status{};
    if (stat(location.c_str(), &status) != 0) return unreadable(location);
    TRY(S_ISDIR(status.st_mode) ? add_folder(location) : add_named_file(location));
    if (listing_.entries.empty()) {
      const auto& others = listing_.passed_over;
      return bad_input(
          cat("the folder holds no data file (", known_formats, ')',
              others.empty() ? "" : cat("; ", file_name(others.front().first), ": ", others.front().second)),
          {location});
    }
    for (const Entry& entry : listing_.entries) {
      for (const DataFile& file : entry.files) TRY(stamp(file.path, file.path.substr(location.size())));
    }
    return std::move(listing_);
  }

 private:
  static std::unexpected<Error> unreadable(const std::string& path) {
    return bad_input(cat("cannot read it: ", lower(std::strerror(errno))), {path});
  }

  Status stamp(const std::string& path, std::string_view name) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return unreadable(path);
    // Files are read more than once, which a pipe does not allow.
    if (!S_ISREG(status.st_mode)) return bad_input("it is not a regular file; save its content to one", {path});
    listing_.stamp += cat(name.substr(name.starts_with('/') ? 1 : 0), '\0', status.st_ino, ' ', status.st_size, ' ',
                          status.st_mtim.tv_sec, '.', status.st_mtim.tv_nsec, ' ', status.st_ctim.tv_sec, '.',
                          status.st_ctim.tv_nsec, '\0');
    return {};
  }

  // A file that the user names is data, whatever it is called.
  Status add_named_file(const std::string& path) {
    const std::string name = file_name(path);
    if (const std::string_view why = why_unreadable(name); !why.empty()) return bad_input(std::string(why), {path});
    Entry entry =
        entry_for(path).value_or(Entry{name.substr(0, name.find('.', 1)), path, Format::csv, false, {{path}}});
    entry.doubtful = false;
    listing_.stamp = name;
    listing_.entries.push_back(std::move(entry));
    return {};
  }

  [[nodiscard]] Result<std::vector<std::string>> children(const std::string& folder) const {
    std::vector<std::string> paths = TRY(list_folder(folder));
    std::erase_if(paths, [&](const std::string& path) {
      const std::string name = file_name(path);
      const auto entry = entry_for(path);
      return is_clutter(name) || is_ignored(name, ignored_) || (entry && is_ignored(entry->name, ignored_));
    });
    return paths;
  }

  Status add_folder(const std::string& folder) {
    const std::vector<std::string> paths = TRY(children(folder));
    if (holds_one_table(paths)) return add_parts(folder, file_name(absolute_path(folder)));
    for (const std::string& path : paths) {
      auto entry = entry_for(path);
      if (is_folder(path)) {
        const Status added = add_parts(path, entry ? entry->name : file_name(path));
        if (!added) listing_.passed_over.emplace_back(path, added.error().message);
      } else if (entry) {
        listing_.entries.push_back(*std::move(entry));
      } else if (const std::string_view why = why_unreadable(path); !why.empty()) {
        listing_.passed_over.emplace_back(path, why);
      }
    }
    return {};
  }

  static bool holds_one_table(const std::vector<std::string>& paths) {
    bool has_piece = false;
    for (const std::string& path : paths) {
      const std::string name = file_name(path);
      const bool is_piece = is_piece_name(name) || (partition_named(name) && is_folder(path));
      if (!is_piece && !name.starts_with('_') && (entry_for(path) || is_folder(path))) return false;
      has_piece = has_piece || is_piece;
    }
    return has_piece;
  }

  Status add_parts(const std::string& folder, const std::string& name) {
    // Such a table's old versions lie among its files, and only its log says which they are.
    if (path_exists(path_from(folder, "_delta_log")) || path_exists(path_from(folder, ".hoodie")) ||
        (is_folder(path_from(folder, "metadata")) && is_folder(path_from(folder, "data")))) {
      return bad_input("Delta, Hudi and Iceberg tables are not read; export it to Parquet", {folder});
    }
    std::vector<Entry> parts;
    TRY(collect_parts({folder}, 0, parts));
    if (!std::ranges::all_of(parts, &Entry::doubtful))
      std::erase_if(parts, [](const Entry& part) { return part.doubtful; });
    if (parts.empty()) return {};
    Entry table{name, folder, parts.front().format, parts.front().doubtful};
    for (Entry& part : parts) {
      if (part.format != table.format || part.format == Format::xlsx) {
        return bad_input("a subfolder is read only if it holds the CSV, Parquet or JSON Lines parts of one table",
                         {folder});
      }
      table.files.push_back(std::move(part.files.front()));
    }
    listing_.entries.push_back(std::move(table));
    return {};
  }

  Status collect_parts(const DataFile& folder, int depth, std::vector<Entry>& parts) const {
    for (const std::string& path : TRY(children(folder.path))) {
      const std::string name = file_name(path);
      if (name.starts_with('_') && !name.contains('=')) continue;  // _SUCCESS, _temporary
      DataFile child{path, folder.partition};
      if (is_folder(path)) {
        if (depth == deepest_folder) {
          return bad_input(cat("its folders are nested more than ", deepest_folder, " deep"), {path});
        }
        if (auto partition = partition_named(name)) child.partition.push_back(*std::move(partition));
        TRY(collect_parts(child, depth + 1, parts));
      } else if (auto part = entry_for(path)) {
        part->files = {std::move(child)};
        parts.push_back(*std::move(part));
      }
    }
    return {};
  }

  const std::vector<std::string>& ignored_;
  Listing listing_;
};

}  // namespace

bool is_ignored(const std::string& name, const std::vector<std::string>& ignored) {
  return std::ranges::any_of(ignored, [&](const std::string& pattern) {
    return iequals(pattern, name) || fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
  });
}

std::string partition_folder(const std::string& column, const std::string& value) {
  const auto escaped = [&](std::string_view text) {
    std::string out;
    for (const char byte : text) {
      const bool special = std::string_view("*?[/\\%=").contains(byte) || static_cast<unsigned char>(byte) < ' ';
      out += special ? '%' + upper(hex({&byte, 1})) : std::string(1, byte);
    }
    return out;
  };
  return cat(escaped(column), '=', value.empty() ? std::string(null_partition) : escaped(value));
}

Result<Listing> list_source(const std::string& location, const std::vector<std::string>& ignored) {
  return Lister(ignored).list(location);
}

}  // namespace martlet::ingest
