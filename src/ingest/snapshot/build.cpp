#include "ingest/snapshot/build.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "ingest/formats/csv.h"
#include "ingest/formats/json_lines.h"
#include "ingest/formats/parquet.h"
#include "ingest/formats/xlsx.h"
#include "ingest/snapshot/load.h"
#include "platform/files.h"

namespace martlet::ingest {
namespace {

// An entry, or one sheet of it.
struct Table {
  std::string name;
  std::string longer_name;  // for when another table has the same name
  const Entry* entry = nullptr;
  std::optional<Part> sheet;
};

std::string usable_name(std::string_view written) {
  const std::string name = as_name(written);
  return name.empty() ? "table" : name;
}

bool is_default_sheet_name(std::string_view name) {
  constexpr auto stems =
      std::to_array<std::string_view>({"Sheet", "Tabelle", "Feuil", "Feuille", "Hoja", "Foglio", "Planilha", "Blad"});
  return std::ranges::contains(stems, name.substr(0, name.find_last_not_of(" 0123456789") + 1));
}

db::DuckdbOptions duckdb_options(const std::string& path) {
  return {.path = path, .settings = {{"temp_directory", path_from(folder_of(path), "spill")}}};
}

class Builder {
 public:
  Builder(db::DuckdbConnection& connection, const BuildPaths& paths, const db::Source& source, const db::Notify& notify)
      : connection_(connection), paths_(paths), source_(source), notify_(notify) {}

  Result<Built> build(const Listing& listing) {
    for (const auto& [path, reason] : listing.passed_over) pass_over(path, reason);
    for (const Entry& entry : listing.entries) TRY(add_tables(entry));
    make_names_unique();
    bool has_table = false;
    for (const Table& table : tables_) has_table = TRY(create(table)) || has_table;
    if (!has_table) return std::unexpected(nothing_to_read());
    for (const Error& skipped : passed_over_) remark_(skipped.place, "passed over: " + skipped.message);
    return Built{notes_, findings_};
  }

 private:
  void pass_over(const std::string& path, std::string reason) {
    passed_over_.push_back({.message = std::move(reason), .place = {path}});
  }

  [[nodiscard]] Error nothing_to_read() const {
    if (passed_over_.size() == 1) return passed_over_.front();
    const std::string example = passed_over_.empty() ? "" : "; " + passed_over_.front().describe();
    return {.message = "it holds no table" + example, .place = {source_.location}};
  }

  Status add_tables(const Entry& entry) {
    if (entry.format == Format::xlsx) return add_sheets(entry);
    const std::string name = usable_name(entry.name);
    if (entry.doubtful && !TRY(is_table(entry, name))) {
      pass_over(entry.path, "it does not look like a table");
    } else {
      tables_.push_back({name, usable_name(replace_all(file_name(entry.path), ".", "_")), &entry});
    }
    return {};
  }

  Status add_sheets(const Entry& entry) {
    const ReadOptions options = TRY(ReadOptions::of(source_.files, {}));
    const std::size_t first = tables_.size();
    for (Sheet& sheet : TRY(open_workbook(entry.path))) {
      const std::string label = cat(entry.path, '[', one_line(sheet.name), ']');
      if (is_ignored(sheet.name, options.ignored)) continue;
      Record record;
      if (sheet.hidden || !TRY(TRY(sheet.open())->next(record))) {
        pass_over(label, sheet.hidden ? "the sheet is hidden" : "the sheet is empty");
        continue;
      }
      tables_.push_back({usable_name(sheet.name), usable_name(cat(entry.name, '_', sheet.name)), &entry,
                         Part{label, std::move(sheet.open)}});
    }
    // A lone sheet is known by its file's name, and so is the one sheet that nobody has named.
    const std::span sheets = std::span(tables_).subspan(first);
    const auto is_unnamed = [&](const Table& table) { return sheets.size() == 1 || is_default_sheet_name(table.name); };
    if (std::ranges::count_if(sheets, is_unnamed) == 1)
      std::ranges::find_if(sheets, is_unnamed)->name = usable_name(entry.name);
    return {};
  }

  void make_names_unique() {
    std::map<std::string, int> uses;
    for (const Table& table : tables_) ++uses[lower(table.name)];
    for (Table& table : tables_) {
      if (uses[lower(table.name)] == 1) continue;
      std::string name = table.longer_name;
      for (int copy = 2; uses.contains(lower(name)); ++copy) name = cat(table.longer_name, '_', copy);
      remark_({table.entry->path},
              cat("several tables would be named ", excerpt(table.name), ", so this is ", excerpt(name)));
      uses[lower(name)] = 1;
      table.name = name;
    }
  }

  [[nodiscard]] static Part part_of(const DataFile& file, Format format, const ReadOptions& options) {
    const auto open = format == Format::csv ? open_csv : open_json_lines;
    return {file.path, [=] { return open(file.path, options); }, file.partition};
  }

  // Prose has no steady number of fields, and a JSON file of settings has only one object.
  [[nodiscard]] Result<bool> is_table(const Entry& entry, const std::string& name) const {
    const ReadOptions options = TRY(ReadOptions::of(source_.files, name));
    const Part part = part_of(entry.files.front(), entry.format, options);
    const auto reader = part.open();
    if (!reader) return false;
    if (entry.format == Format::csv) {
      const auto layout = find_layout(**reader, part.path, options, say_nothing).value_or(std::nullopt);
      return layout && layout->width > 1 && layout->regular;
    }
    Record record;
    return (*reader)->next(record).value_or(false) && (*reader)->next(record).value_or(false);
  }

  // The names of a part's columns; for JSON, those of its first object.
  static Result<std::set<std::string>> names_in(const Part& part, const ReadOptions& options) {
    const auto reader = TRY(part.open());
    const auto layout = TRY(find_layout(*reader, part.path, options, say_nothing));
    std::set<std::string> names;
    if (!layout) return names;
    for (const std::string& name : reader->traits().keys.value_or(layout->header)) names.insert(lower(name));
    if (names.empty()) names.insert(cat(layout->width));
    return names;
  }

  // CSV parts have the same columns. JSON objects may leave keys out, so there most must be shared.
  static Result<bool> are_alike(const std::vector<Part>& parts, Format format, const ReadOptions& options) {
    std::set<std::string> first;
    for (const Part& part : parts) {
      const std::set<std::string> names = TRY(names_in(part, options));
      if (first.empty()) first = names;
      const std::size_t shared = std::ranges::count_if(names, [&](const auto& name) { return first.contains(name); });
      const bool alike = format == Format::csv ? names == first : shared * 2 > std::min(names.size(), first.size());
      if (!names.empty() && !alike) return false;
    }
    return true;
  }

  bool pass_over_unlike(const Entry& entry) {
    pass_over(entry.path, "its files have different columns, so they are not the parts of one table");
    return false;
  }

  // False if the table turns out to be none.
  Result<bool> create(const Table& table) {
    const Entry& entry = *table.entry;
    if (entry.format == Format::parquet) {
      return TRY(create_parquet_view(connection_, table.name, entry, source_.files, paths_.links)) ||
             pass_over_unlike(entry);
    }
    announce(entry);
    if (table.sheet) return load(table, {*table.sheet});
    const ReadOptions options = TRY(ReadOptions::of(source_.files, table.name));
    std::vector<Part> parts;
    for (const DataFile& file : entry.files) parts.push_back(part_of(file, entry.format, options));
    if (parts.size() > 1 && !TRY(are_alike(parts, entry.format, options))) return pass_over_unlike(entry);
    return load(table, parts);
  }

  Result<bool> load(const Table& table, const std::vector<Part>& parts) {
    auto findings = TRY(load_table(connection_, table.name, parts, source_.files, folder_of(paths_.database), remark_));
    if (!findings) {
      pass_over(table.entry->path, "it is empty");
      return false;
    }
    findings_.push_back(*std::move(findings));
    if (parts.size() > 1) remark_({table.entry->path}, cat("read its ", parts.size(), " files as one table"));

    return true;
  }

  void announce(const Entry& entry) const {
    constexpr std::int64_t slow_megabytes = 20;
    std::int64_t bytes = 0;
    struct stat status{};
    for (const DataFile& file : entry.files) bytes += stat(file.path.c_str(), &status) == 0 ? status.st_size : 0;
    if (notify_ && bytes >> 20 >= slow_megabytes)
      notify_(cat(one_line(entry.path), ": loading ", bytes >> 20, " MB, once until it changes"));
  }

  db::DuckdbConnection& connection_;
  const BuildPaths& paths_;
  const db::Source& source_;
  const db::Notify& notify_;
  std::vector<std::string> notes_;
  std::vector<TableFindings> findings_;
  const Remark remark_ = [this](const Place& place, const std::string& message) {
    notes_.push_back(Error{.message = message, .place = place}.describe());
    if (notify_) notify_(notes_.back());
  };
  std::vector<Table> tables_;
  std::vector<Error> passed_over_;
};

}  // namespace

Result<Built> build_database(const BuildPaths& paths, const Listing& listing, const db::Source& source,
                             const db::Notify& notify) {
  db::DuckdbConnection connection = TRY(db::DuckdbConnection::open(duckdb_options(paths.database)));
  Built built = TRY(Builder(connection, paths, source, notify).build(listing));
  // Closing would do this too, but could not report a full disk.
  TRY(connection.execute("CHECKPOINT"));
  return built;
}

}  // namespace martlet::ingest
