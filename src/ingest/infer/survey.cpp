#include "ingest/infer/survey.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/text.h"
#include "ingest/infer/footer.h"
#include "ingest/snapshot/pins.h"

namespace martlet::ingest {
namespace {

// The columns of a table, which its parts share by name.
class Columns {
 public:
  explicit Columns(const ReadOptions& options) : options_(options) {}

  std::size_t index_of(const std::string& name, bool unnamed = false) {
    const auto [entry, is_new] = indexes_.try_emplace(lower(name), all_.size());
    if (is_new) all_.push_back({name, Evidence(options_), std::nullopt, unnamed});
    return entry->second;
  }
  std::vector<Column>& all() { return all_; }

 private:
  const ReadOptions& options_;
  std::vector<Column> all_;
  std::map<std::string, std::size_t> indexes_;
};

class PartSurvey {
 public:
  PartSurvey(PartPlan& plan, Columns& columns, const ReadOptions& options, const Remark& remark)
      : plan_(plan), file_(plan.part.path), columns_(columns), options_(options), remark_(remark) {}

  // Gives the number of rows. Calls `midway` once, if there are many.
  Result<std::int64_t> run(const std::function<void()>& midway) {
    reader_ = TRY(plan_.part.open());
    name_columns(plan_.layout.header, std::max(plan_.layout.header.size(), plan_.layout.width));
    const bool keyed = reader_->traits().keys.has_value();
    BodyReader body(*reader_, plan_.layout);
    Record record;
    std::int64_t records = 0;
    while (TRY(body.next(record))) {
      const bool hold = !keyed && (may_be_footer(record) || may_adjust_total(record));
      if (!held_.empty()) TRY(release_held(hold ? most_held_rows : 0));
      if (hold) {
        held_.push_back({SavedRecord(record), body.follows_blank()});
      } else {
        TRY(accept(record));
      }
      if (++records == rows_to_forecast_from) {
        judge_tidiness(body.report(file_, say_nothing));
        midway();
      }
    }
    const bool has_footer = TRY(find_footer());
    finish(body.report(file_, remark_) || has_footer);
    return rows_;
  }

 private:
  static constexpr std::size_t most_held_rows = 20;
  static constexpr std::int64_t rows_to_forecast_from = 50'000;
  static constexpr std::size_t most_open_groups = 200;
  struct GroupStart {
    std::vector<ColumnSoFar> columns;
    std::int64_t rows = 0;
  };
  struct Held {
    SavedRecord record;
    bool follows_blank = false;
  };

  // Names the columns up to `count`. SQL cannot tell names apart by case.
  void name_columns(const std::vector<std::string>& written, std::size_t count) {
    for (std::size_t index = plan_.columns.size(); index < written.size(); ++index)
      reserved_.insert(lower(written[index]));
    for (std::size_t index = plan_.columns.size(); index < count; ++index) {
      std::string given = index < written.size() ? as_name(written[index]) : "";
      const bool had_no_break_space = has_no_break_space(given);
      if (options_.replace_no_break_spaces.value_or(options_.reshape))
        given = replace_all(replace_all(given, no_break_space, " "), narrow_no_break_space, " ");
      const std::string stem = given.empty() ? cat("column_", index + 1) : given;
      std::string name = stem;
      for (int copy = 2; names_.contains(lower(name)) || (name != given && reserved_.contains(lower(name))); ++copy) {
        name = cat(stem, '_', copy);
      }
      if (!given.empty() && name != given) {
        remark_(place_at(file_, plan_.layout.header_line),
                cat("a second column ", excerpt(given), " is named ", excerpt(name)));
      }
      names_.insert(lower(name));
      plan_.columns.push_back(columns_.index_of(name, given.empty()));
      columns_.all()[plan_.columns.back()].no_break_space_in_name |= had_no_break_space;
      sums_at_start_.push_back(sums_of(evidence(index)));
    }
  }

  Evidence& evidence(std::size_t cell) { return columns_.all()[plan_.columns[cell]].evidence; }

  static std::array<double, 2> sums_of(const Evidence& evidence) {
    return {evidence.range('.').estimated_sum, evidence.range(',').estimated_sum};
  }

  Status accept(const Record& record) {
    const std::size_t size = record.cells.size();
    if (size != plan_.layout.width) TRY(admit_other_width(record));
    for (std::size_t cell = 0; cell < plan_.columns.size(); ++cell) {
      evidence(cell).add(cell < size ? record.cells[cell] : Cell(), file_, record.line);
    }
    ++rows_;
    return {};
  }

  Status admit_other_width(const Record& record) {
    const std::size_t size = record.cells.size();
    const std::size_t width = plan_.layout.width;
    if (width == 0) {
      if (size > plan_.columns.size()) name_columns(reader_->traits().keys.value_or(plan_.layout.header), size);
      return {};
    }
    uneven_ = true;
    if (size > width && has_stray_delimiters(record)) {
      if (!std::exchange(warned_of_delimiter_, true))
        remark_(place_at(file_, record.line), "passed over an empty field at the end of this row");
      return {};
    }
    if (size < width && options_.pad_short_rows) return {};
    const char delimiter = reader_->traits().delimiter;
    std::vector<std::string> fields;
    for (const Cell& cell : record.cells) fields.emplace_back(cell.text);
    const std::string cure = size < width ? "if the missing fields are empty, " + how_to_set("short_rows", "pad")
                                          : cat("put quotes around a value that holds ", excerpt({&delimiter, 1}),
                                                ", or if that is not the delimiter, ", how_to_set("delimiter", "MARK"));
    return bad_input(cat("this row has ", counted(std::ssize(fields), "field"), " where the table has ", width, ": ",
                         excerpt(join(fields, {&delimiter, 1})), "; ", cure),
                     place_at(file_, record.line));
  }

  // An unquoted delimiter within a value also leaves an empty field over, but only if the last column may be empty.
  bool has_stray_delimiters(const Record& record) {
    constexpr std::int64_t rows_to_show_it_is_filled = 20;
    const std::size_t last = plan_.layout.width - 1;
    const auto is_blank = [](const Cell& cell) { return unpadded(cell.text).empty(); };
    const Evidence& above = evidence(last);
    const Facts readings = readings_of(record.cells[last], options_);
    return std::ranges::all_of(std::span(record.cells).subspan(last + 1), is_blank) && !is_blank(record.cells[last]) &&
           !above.has_blanks() && ((readings & above.shared_facts()) != 0 || rows_ >= rows_to_show_it_is_filled);
  }

  // "Advances, 50" below "Subtotal, 300": as sparse as the total that is held above it.
  [[nodiscard]] bool may_adjust_total(const Record& record) const {
    if (held_.empty() || totals_label_in(*held_.front().record).empty()) return false;
    const std::size_t filled = filled_cells(record);
    return filled <= filled_cells(*held_.front().record) && filled < plan_.columns.size();
  }

  Status release_held(std::size_t keep) {
    for (; held_.size() > keep; held_.pop_front()) {
      const Record& record = *held_.front().record;
      if (TRY(is_subtotal(record))) {
        plan_.layout.subtotal_lines.push_back(record.line);
      } else {
        TRY(accept(record));
      }
    }
    return {};
  }

  Result<bool> is_subtotal(const Record& record) {
    if (options_.skip_totals == false || record.cells.size() < 2) return false;
    const std::string_view label = totals_label_in(record);
    if (label.empty() && evidence(0).has_blanks()) return false;
    const std::vector<ColumnSoFar> columns = columns_so_far();
    if (const auto start = start_of_group(record, columns)) {
      group_starts_.resize(*start + 1);
      start_group(columns);
      return true;
    }
    const Likeness likeness = likeness_to_subtotal(record, columns);
    const Place place = place_at(file_, record.line);
    if (likeness == Likeness::strong) {
      if (!options_.skip_totals) {
        return bad_input(
            cat("this row is labelled ", excerpt(label), ", but its numbers are not the sums of those above; ",
                how_to_set("totals", "skip", "keep")),
            place);
      }
      start_group(columns);
      return true;
    }
    if (likeness == Likeness::slight && !std::exchange(warned_of_subtotal_, true)) {
      remark_(place, cat("a row labelled ", excerpt(label), " is read as data; if it adds up others, remove it"));
    }
    return false;
  }

  void start_group(const std::vector<ColumnSoFar>& columns) {
    if (group_starts_.size() == most_open_groups) group_starts_.erase(group_starts_.begin() + 1);
    group_starts_.push_back({columns, rows_});
  }

  // Where the rows that this one adds up begin, as an index into group_starts_. Groups may lie within groups.
  [[nodiscard]] std::optional<std::size_t> start_of_group(const Record& record,
                                                          const std::vector<ColumnSoFar>& columns) const {
    for (std::size_t index = group_starts_.size(); index-- > 0;) {
      const GroupStart& start = group_starts_[index];
      std::vector<ColumnSoFar> group = columns;
      for (std::size_t cell = 0; cell < start.columns.size(); ++cell) {
        for (const std::size_t mark : {0U, 1U}) group[cell].sums[mark] -= start.columns[cell].sums[mark];
      }
      if (rows_ > start.rows && sums_up(record, {group, rows_ - start.rows})) return index;
    }
    return std::nullopt;
  }

  std::vector<ColumnSoFar> columns_so_far() {
    std::vector<ColumnSoFar> columns;
    for (std::size_t cell = 0; cell < plan_.columns.size(); ++cell) {
      const auto sums = sums_of(evidence(cell));
      columns.push_back({{sums[0] - sums_at_start_[cell][0], sums[1] - sums_at_start_[cell][1]},
                         (evidence(cell).shared_facts() & fact::typed) != 0,
                         evidence(cell).has_blanks(),
                         evidence(cell).values() > 0});
    }
    return columns;
  }

  Result<bool> find_footer() {
    const auto continues = [](const Held& held) { return may_continue_footer(*held.record); };
    // What lies between the sum of all rows and a last total, such as tax or an advance, belongs to the footer.
    const auto adjusts = [&](const Held& held) { return continues(held) || may_adjust_total(*held.record); };
    while (!held_.empty()) {
      const Record& first = *held_.front().record;
      const std::vector<ColumnSoFar> columns = columns_so_far();
      const auto start = start_of_group(first, columns);
      const bool is_adjusted = start == 0U && continues(held_.back()) && std::ranges::all_of(held_, adjusts);
      if (start.value_or(0) == 0 && (is_adjusted || std::all_of(held_.begin() + 1, held_.end(), continues)) &&
          TRY(opens_footer(first, {columns, rows_, held_.front().follows_blank}, options_, file_))) {
        plan_.layout.last_line = first.line - 1;
        remark_(place_at(file_, first.line),
                cat("skipped ", counted(std::ssize(held_), "row"), " of totals or notes below the table, from ",
                    excerpt(first_filled(first)), "; if that is data, ", how_to_set("totals", "keep")));
        return true;
      }
      TRY(release_held(held_.size() - 1));
    }
    return false;
  }

  void finish(bool skipped_rows) {
    // A column that the file has itself outranks the folder's name.
    std::erase_if(plan_.part.partition, [&](const auto& entry) { return names_.contains(lower(entry.first)); });
    for (const auto& [name, value] : plan_.part.partition) {
      plan_.partition_columns.push_back(columns_.index_of(name));
      columns_.all()[plan_.partition_columns.back()].evidence.add({value}, file_, 0);
    }
    judge_tidiness(skipped_rows);
    for (const std::string& message : plan_.traits.remarks) remark_({file_}, message);
  }

  void judge_tidiness(bool skipped_rows) {
    plan_.traits = reader_->traits();
    const Layout& layout = plan_.layout;
    plan_.tidy = plan_.traits.standard_csv && !skipped_rows && !uneven_ && layout.header_line == 1 &&
                 layout.first_line == 2 && layout.width == layout.header.size();
  }

  PartPlan& plan_;
  const std::string& file_;
  Columns& columns_;
  const ReadOptions& options_;
  const Remark& remark_;
  std::unique_ptr<RecordReader> reader_;
  std::set<std::string> names_;
  std::set<std::string> reserved_;  // as the file has them
  std::vector<std::array<double, 2>> sums_at_start_;
  std::deque<Held> held_;
  std::vector<GroupStart> group_starts_ = std::vector<GroupStart>(1);  // the first row, and those after subtotals
  std::int64_t rows_ = 0;
  bool uneven_ = false;
  bool warned_of_subtotal_ = false;
  bool warned_of_delimiter_ = false;
};

void read_unusual_dates(std::vector<Column>& columns, const Remark& remark) {
  for (Column& column : columns) {
    if (column.declared) continue;
    if (holds_terse_dates(column)) {
      column.declared = {ColumnType::Kind::date};
      const ValueGroup& first = *column.evidence.first();
      remark(first.place, cat("column ", excerpt(column.name), ": read values such as ", excerpt(first.value),
                              " as dates; if they are not, give it type: text"));
      continue;
    }
    column.declared = serial_date_type(column);
    if (!column.declared) continue;
    const ValueGroup& first = *column.evidence.first_with(fact::number);
    remark(first.place, cat("column ", excerpt(column.name), ": read numbers such as ", excerpt(first.value),
                            " as a spreadsheet's dates; if they are not, give it type: decimal"));
  }
}

void plan_no_break_spaces(TablePlan& plan, const std::vector<Column>& columns, const ReadOptions& options,
                          const Remark& remark) {
  if (options.replace_no_break_spaces == false) return;
  plan.replace_no_break_spaces = options.replace_no_break_spaces.value_or(options.reshape);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (!columns[index].evidence.has_no_break_spaces() || plan.columns[index].type.kind != ColumnType::Kind::text)
      continue;
    plan.with_no_break_spaces.push_back(index);
    if (plan.replace_no_break_spaces) continue;
    remark({plan.parts.front().part.path},
           cat("column ", excerpt(columns[index].name), " has no-break spaces; to make them ", "all plain spaces, ",
               how_to_set("no_break_spaces", "replace")));
  }
}

// False if there is no column to keep.
Result<bool> decide_columns(TablePlan& plan, std::vector<Column>& columns, const db::FileSettings& settings,
                            const ReadOptions& options, const Remark& remark) {
  for (Column& column : columns) {
    column.declared = TRY(declared_type(settings, plan.name, column.name));
    plan.omitted.push_back(column.unnamed && column.evidence.values() == 0 && column.evidence.null_words().empty());
  }
  if (!std::ranges::contains(plan.omitted, false)) return false;
  if (options.reshape) read_unusual_dates(columns, remark);
  const std::string& file = plan.parts.front().part.path;
  plan.unpivot = TRY(find_unpivot(columns, options, file));
  const auto all_series = plan.unpivot ? plan.unpivot->series : std::vector<Unpivot::Series>();
  for (const auto& series : all_series)
    declare_series(series, TRY(declared_type(settings, plan.name, series.name)), columns);
  plan.columns = TRY(plan_columns(columns, options, plan.parts.front().traits.delimiter, remark));
  for (const auto& series : all_series) unify_series(series, columns, plan.columns);
  if (plan.unpivot && !options.unpivot) remark({file}, describe(*plan.unpivot, columns));
  plan_no_break_spaces(plan, columns, options, remark);
  return true;
}

}  // namespace

Result<std::optional<TablePlan>> survey(const std::string& table, const std::vector<Part>& parts,
                                        const db::FileSettings& settings, const Remark& remark,
                                        const Forecast& forecast) {
  const ReadOptions options = TRY(ReadOptions::of(settings, table));
  TablePlan plan{table};
  Columns columns(options);
  const auto midway = [&] {
    if (parts.size() > 1) return;
    TablePlan guess = plan;
    if (decide_columns(guess, columns.all(), settings, options, say_nothing).value_or(false))
      forecast(std::move(guess));
  };
  for (const Part& part : parts) {
    auto layout = TRY(find_layout(*TRY(part.open()), part.path, options, remark));
    if (!layout) continue;
    if (layout->header.size() > max_columns || layout->width > max_columns) {
      return bad_input(cat("it has more than ", max_columns, " columns"), {part.path});
    }
    PartPlan& part_plan = plan.parts.emplace_back(part, *std::move(layout));
    plan.rows += TRY(PartSurvey(part_plan, columns, options, remark).run(midway));
    if (columns.all().size() > max_columns)
      return bad_input(cat("with this part, the table has more than ", max_columns, " columns"), {part.path});
  }
  if (!TRY(decide_columns(plan, columns.all(), settings, options, remark))) return std::nullopt;
  plan.findings = findings_of(plan, columns.all(), options);
  return plan;
}

}  // namespace martlet::ingest
