#include "ingest/snapshot/load.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <thread>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "ingest/formats/merged_cells.h"
#include "ingest/formats/scans.h"
#include "ingest/infer/date_parts.h"
#include "ingest/infer/fill_down.h"
#include "platform/files.h"

namespace martlet::ingest {
namespace {

constexpr std::string_view staged_null = "\\N";

constexpr std::size_t most_narrow_columns = 500;

// Each thread holds rows of its own, so bounding memory means bounding threads. It also reserves a block for each
// column, most of which a wide table never touches.
Status set_memory_for(db::DuckdbConnection& connection, std::size_t columns) {
  constexpr unsigned most_threads = 8;
  constexpr std::size_t usual_megabytes = 1200;
  const bool is_wide = columns > most_narrow_columns;
  return connection.execute(
      cat("SET threads = ", is_wide ? 1 : std::clamp(std::thread::hardware_concurrency(), 1U, most_threads),
          "; SET memory_limit = '", usual_megabytes + (is_wide ? columns / 3 : 0), "MB'"));
}

// The same word is the same value, however the system that saved it composes accents.
std::string selected(const ColumnPlan& column, const std::string& field) {
  if (column.type.kind != ColumnType::Kind::text) return field;
  if (!column.trim) return cat("nfc_normalize(", field, ')');
  return cat("nfc_normalize(nullif(trim(", field, ", ' \t", no_break_space, "' || chr(0)), ''))");
}

Status create_from_csv(db::DuckdbConnection& connection, const TablePlan& plan, const std::vector<std::string>& paths,
                       std::string_view format) {
  std::vector<std::string> fields;
  std::vector<std::string> selections;
  for (std::size_t index = 0; index < plan.columns.size(); ++index) {
    const ColumnPlan& column = plan.columns[index];
    const std::string field = cat("field_", index);
    fields.push_back(cat(field, ": '", column.type.sql(), '\''));
    if (!plan.omitted[index])
      selections.push_back(cat(selected(column, "file." + field), " AS ", dialects::duckdb.quote_name(column.name)));
  }
  TRY(set_memory_for(connection, plan.columns.size()));
  return connection.execute(
      cat("CREATE OR REPLACE TABLE ", dialects::duckdb.quote_name(plan.name), " AS SELECT ", join(selections, ", "),
          " FROM read_csv(", path_list(paths), ", auto_detect = false, header = true, hive_partitioning = false, ",
          R"(quote = '"', escape = '"', columns = {)", join(fields, ", "), "}, ", format, ") AS file"));
}

Status check_row_count(db::DuckdbConnection& connection, const TablePlan& plan) {
  const Value loaded =
      TRY(connection.query("SELECT count(*) FROM main." + dialects::duckdb.quote_name(plan.name))).rows.front().front();
  if (loaded == Value(plan.rows)) return {};
  return bad_input(cat("it has ", counted(plan.rows, "row"), ", but ", to_text(loaded), " were loaded"));
}

bool is_tidy(const TablePlan& plan) {
  const PartPlan& first = plan.parts.front();
  return std::ranges::all_of(plan.columns, &ColumnPlan::as_written) && first.columns.size() == plan.columns.size() &&
         std::ranges::all_of(plan.parts, [&](const PartPlan& part) {
           return part.tidy && part.columns == first.columns && part.traits.delimiter == first.traits.delimiter &&
                  part.traits.compressed == first.traits.compressed;
         });
}

Status load_tidy(db::DuckdbConnection& connection, const TablePlan& plan) {
  std::vector<std::string> paths;
  for (const PartPlan& part : plan.parts) paths.push_back(absolute_path(part.part.path));
  const FileTraits& traits = plan.parts.front().traits;
  return create_from_csv(connection, plan, paths,
                         cat("delim = ", dialects::duckdb.quote_text(cat(traits.delimiter)),
                             ", compression = ", traits.compressed ? "'gzip'" : "'none'"));
}

// Loads a large file by the plan that its first rows suggest, while the survey checks the rest against that plan.
class EarlyLoad {
 public:
  explicit EarlyLoad(db::DuckdbConnection& connection) : connection_(connection) {}

  void start(TablePlan guess) {
    if (!is_tidy(guess)) return;
    guess_ = std::move(guess);
    thread_ = std::jthread([this] { loaded_ = load_tidy(connection_, guess_).has_value(); });
  }

  // Whether it has made the table that `plan` asks for. Either way, the connection is free again.
  bool finish(const TablePlan& plan) {
    if (thread_.joinable()) thread_.join();
    return loaded_ && is_tidy(plan) && plan.columns == guess_.columns && plan.omitted == guess_.omitted;
  }

 private:
  db::DuckdbConnection& connection_;
  TablePlan guess_;
  bool loaded_ = false;
  std::jthread thread_;
};

// The second pass: writes each row in the spelling that DuckDB reads.
class Stager {
 public:
  Stager(const TablePlan& plan, std::string path) : plan_(plan), path_(std::move(path)) {}

  Status write() {
    file_.reset(std::fopen(path_.c_str(), "wbe"));
    if (!file_) return cannot_write();
    buffer_ = join(std::vector<std::string>(plan_.columns.size(), "field"), ",") + '\n';
    for (const PartPlan& part : plan_.parts) TRY(write_part(part));
    TRY(flush());
    return std::fclose(file_.release()) == 0 ? Status() : cannot_write();
  }

  [[nodiscard]] std::size_t longest_row() const { return longest_row_; }

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  Status write_part(const PartPlan& part) {
    const auto reader = TRY(part.part.open());
    BodyReader body(*reader, part.layout);
    std::vector<Cell> row(plan_.columns.size());
    for (std::size_t index = 0; index < part.partition_columns.size(); ++index) {
      row[part.partition_columns[index]] = {part.part.partition[index].second};
    }
    MergedCells merged(plan_, part);
    Record record;
    while (TRY(body.next(record))) {
      for (std::size_t cell = 0; cell < part.columns.size(); ++cell) {
        row[part.columns[cell]] = cell < record.cells.size() ? record.cells[cell] : Cell();
      }
      merged.fill(row, record.line);
      TRY(write_row(row, part.part.path, record.line));
    }
    return {};
  }

  Status write_row(const std::vector<Cell>& row, const std::string& file, std::int64_t line) {
    constexpr std::size_t buffer_bytes = 1U << 20;
    const std::size_t start = buffer_.size();
    for (std::size_t index = 0; index < row.size(); ++index) {
      const ColumnPlan& column = plan_.columns[index];
      if (!write_cell(row[index], column)) {
        return bad_input(
            cat("column ", excerpt(column.name), ": ", excerpt(row[index].text), " does not fit its type, ",
                lower(column.type.sql()), "; mend it, change the column's type:, or if it means no value, ",
                how_to_set("nulls", "WORD")),
            place_at(file, line));
      }
      buffer_ += index + 1 < row.size() ? ',' : '\n';
    }
    longest_row_ = std::max(longest_row_, buffer_.size() - start);
    return buffer_.size() < buffer_bytes ? Status() : flush();
  }

  bool write_cell(const Cell& cell, const ColumnPlan& column) {
    const bool is_text = column.type.kind == ColumnType::Kind::text;
    const std::string_view text = unpadded(cell.text);
    const bool is_empty = is_text ? cell.text.empty() && cell.origin != Cell::Origin::string : text.empty();
    if (is_empty || std::ranges::contains(column.null_words, text)) {
      buffer_ += staged_null;
    } else if (is_text) {
      buffer_ += '"';
      buffer_ += cell.text.contains('"') ? std::string_view(replace_all(cell.text, "\"", "\"\"")) : cell.text;
      buffer_ += '"';
    } else if (column.as_written) {
      buffer_ += text;
    } else {
      const auto respelled = column.respell(text, cell.origin);
      if (!respelled) return false;
      buffer_ += *respelled;
    }
    return true;
  }

  Status flush() {
    if (std::fwrite(buffer_.data(), 1, buffer_.size(), file_.get()) != buffer_.size()) return cannot_write();
    buffer_.clear();
    return {};
  }

  [[nodiscard]] std::unexpected<Error> cannot_write() const {
    return bad_input(cat("cannot write it: ", lower(std::strerror(errno))), {path_});
  }

  const TablePlan& plan_;
  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
  std::string buffer_;
  std::size_t longest_row_ = 0;
};

Status load_staged(db::DuckdbConnection& connection, const TablePlan& plan, const std::string& scratch_folder) {
  constexpr std::size_t usual_line_limit = 2'000'000;
  const std::string path = path_from(scratch_folder, "staged.csv");
  Stager stager(plan, path);
  TRY(stager.write());
  const std::size_t line_limit = std::max(usual_line_limit, stager.longest_row() + 16);
  const std::string format =
      cat("delim = ',', new_line = '\\n', nullstr = ", dialects::duckdb.quote_text(staged_null),
          ", allow_quoted_nulls = false, max_line_size = ", line_limit, ", buffer_size = ", 4 * line_limit);
  const Status loaded =
      create_from_csv(connection, plan, {path}, format).and_then([&] { return check_row_count(connection, plan); });
  return loaded ? loaded : blame(plan.parts.front().part.path, "cannot load it", loaded.error());
}

// These have no setting of their own, so the findings ask for `reshape` at each load.
Status complete_rows(db::DuckdbConnection& connection, TablePlan& plan, const Remark& remark) {
  const auto say = [&](const std::string& what) {
    plan.findings.settings["reshape"] = "auto";
    remark({plan.parts.front().part.path}, cat(what, "; to read it as it is, ", how_to_set("reshape", "none")));
  };
  std::vector<std::string> filled = TRY(fill_down(connection, plan));
  for (std::string& name : filled) name = excerpt(name);
  if (!filled.empty()) say(cat("filled the blanks in ", list_of(filled, "and"), " from the row above"));
  const std::string date = TRY(add_date_from_parts(connection, plan));
  if (!date.empty()) say(cat("added the column ", excerpt(date), ", made from the year and its parts"));
  return {};
}

// A mart's SQL may name a value as it is written, so without the setting only those change that the column also has
// with plain spaces.
Status finish_table(db::DuckdbConnection& connection, const TablePlan& plan) {
  const std::string table = "main." + dialects::duckdb.quote_name(plan.name);
  for (const std::size_t index : plan.with_no_break_spaces) {
    const std::string name = dialects::duckdb.quote_name(plan.columns[index].name);
    const std::string plain = cat("translate(", name, ", '", no_break_space, narrow_no_break_space, "', '  ')");
    TRY(connection.execute(
        cat("UPDATE ", table, " SET ", name, " = ", plain, " WHERE ", name, " <> ", plain,
            plan.replace_no_break_spaces ? "" : cat(" AND ", plain, " IN (SELECT ", name, " FROM ", table, ')'))));
  }
  if (plan.unpivot) TRY(connection.execute(unpivot_sql(*plan.unpivot, plan.name, plan.columns, plan.omitted)));
  // The next table may be given less memory.
  return plan.columns.size() > most_narrow_columns ? connection.execute("CHECKPOINT") : Status();
}

}  // namespace

Result<std::optional<TableFindings>> load_table(db::DuckdbConnection& connection, const std::string& table,
                                                const std::vector<Part>& parts, const db::FileSettings& settings,
                                                const std::string& scratch_folder, const Remark& remark) {
  EarlyLoad early(connection);
  auto plan = TRY(survey(table, parts, settings, remark, [&](TablePlan guess) { early.start(std::move(guess)); }));
  if (!plan) return std::nullopt;
  if (plan->rows == 0) remark({parts.front().path}, "it has a header but no rows");
  const bool loaded = early.finish(*plan) || (is_tidy(*plan) && load_tidy(connection, *plan));
  // Should DuckDB read a tidy file otherwise than the survey did, the survey's reading is the one that holds.
  if (!loaded || !check_row_count(connection, *plan)) TRY(load_staged(connection, *plan, scratch_folder));
  Status finished = TRY(ReadOptions::of(settings, table)).reshape ? complete_rows(connection, *plan, remark) : Status();
  if (finished) finished = finish_table(connection, *plan);
  if (!finished) return blame(parts.front().path, "cannot load it", finished.error());
  return plan->findings;
}

}  // namespace martlet::ingest
