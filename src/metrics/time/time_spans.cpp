// Joins rows to a list of steps. Sums and counts are first taken for each pair of a first and a last step, so that the
// join meets a few hundred pairs, however many rows there are.
#include "metrics/time/time_spans.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/text/exports.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

class Spreader {
 public:
  Spreader(Rows& rows, const Plan& plan, const Spread& spread, Source& source)
      : rows_(rows),
        job_(rows.job()),
        plan_(plan),
        spread_(spread),
        source_(source),
        grain_(*plan.groups[spread.group].group.grain),
        last_(start_of(spread.days.period.end->plus_days(-1), grain_, job_.mart)) {}

  void write(Node node) {
    const std::string step = std::string(name_of(grain_));
    job_.add_note(in_force_note(job_.mart.tables[rows_.table(node)], grain_ == TimeGrain::day ? "on each day"
                                                                     : spread_.at_end
                                                                         ? cat("on the last day of each ", step)
                                                                         : cat("at some time in each ", step)));
    const Sql column = source_.groups[spread_.group].front();
    Sql first = column;
    if (is_history(job_.mart.tables[rows_.table(node)]))
      first.text = cat("coalesce(", first.text, ", ", day(*Date::of(1, 1, 1)).text, ')');
    Sql past = step_past(node);
    const std::string steps = steps_cte(rows_.table(node));
    std::erase(source_.select.group_by, column);
    source_.groups[spread_.group].clear();
    if (spread_.in_parts && !rows_.repeats()) aggregate_spans(first, past);

    const Sql each{cat(steps, ".first_day"), Precedence::atom, Type::date, false};
    source_.select.from.push_back(
        join_clause("JOIN " + steps, {compared(each, ">=", first), compared(each, "<", past)}));
    source_.select.sole_table.reset();
    source_.groups[spread_.group] = {each};
    for (const std::vector<Sql>& columns : source_.groups) source_.group_rows_by(columns);
  }

 private:
  [[nodiscard]] Sql day(Date date) const { return date_literal(date, job_.dialect); }

  // The first step in which a row no longer counts.
  Sql step_past(Node node) {
    const Sql end = validity_end(rows_, node);
    const Sql step = truncated(end, grain_, job_.mart);
    std::string ended = step.text;
    if (!spread_.at_end) {
      ended = cat("CASE WHEN ", compared_times(end, ">", step, job_.dialect).text, " THEN ",
                  moved(step, length_of(grain_), 1, job_.dialect).text, " ELSE ", step.text, " END");
    }
    return {cat("CASE WHEN ", compared_times(end, "<", day(*spread_.days.period.end), job_.dialect).text, " THEN ",
                ended, " ELSE ", day(stepped(last_, grain_, 1)).text, " END"),
            Precedence::atom, Type::date, false};
  }

  std::string steps_cte(mart::TableId table) {
    Sql first;
    if (const auto& start = spread_.days.period.start) {
      first = day(start_of(*start, grain_, job_.mart));
      if (stepped(start_of(*start, grain_, job_.mart), grain_, most_spread_steps) <= last_)
        job_.refuse(cat("a period must have from 1 to ", most_spread_steps, " steps to list them all"));
    } else {
      Rows all(job_, table);
      const Sql earliest = aggregated(Function::minimum, all.value(spread_.days.field), "", job_.dialect);
      const Sql step = truncated(earliest, grain_, job_.mart);
      // A start such as 1900-01-01 may stand for none, and Trino's sequence() fails if it starts after its end.
      const Sql oldest = day(
          std::max(stepped(last_, grain_, 1 - most_spread_steps), start_of(*Date::of(1900, 1, 1), grain_, job_.mart)));
      Select select{
          .items = {{{cat("CASE WHEN ", step.text, " < ", oldest.text, " THEN ", oldest.text, " WHEN ", step.text,
                          " < ", day(last_).text, " THEN ", step.text, " ELSE ", day(last_).text, " END")}}}};
      all.fill(select);
      first = {bracketed(text_of(select, job_.dialect)), Precedence::atom, Type::date, false};
    }
    std::string cte = job_.cte_name(cat("each_", snake_case(name_of(grain_))));
    job_.add_cte(cte, job_.dialect->spelling.date_series({first, day(last_), length_of(grain_), cte, "first_day"}),
                 job_.dialect->spelling.recursive_series);
    return cte;
  }

  // Makes the scan a CTE with a row for each span, and points the source and the two bounds at that.
  void aggregate_spans(Sql& first, Sql& past) {
    for (const std::vector<Sql>& columns : source_.groups) source_.group_rows_by(columns);
    source_.group_rows_by({first, past});
    source_.select.sole_table.reset();
    Exports exports(job_, std::move(source_.select), snake_case(job_.mart.tables[rows_.table()].name) + "_spans");
    exports.value(first, "starts");
    exports.value(past, "ends");
    for (std::size_t group = 0; group < source_.groups.size(); ++group) {
      for (std::size_t i = 0; i < source_.groups[group].size(); ++i)
        exports.value(source_.groups[group][i], plan_.groups[group].names[i]);
    }
    for (std::size_t i = 0; i < source_.values.size(); ++i) {
      const Figure& figure = plan_.figures[source_.figures[i]];
      Sql& value = source_.values[i];
      exports.value(value, figure.name);
      const bool nullable = value.nullable;
      value = aggregated(figure.counts() ? Function::sum : *figure.function, value, "", job_.dialect);
      if (figure.counts()) value.text = job_.dialect.cast(value.text, Type::integer);
      value.nullable = nullable;
    }
    source_.select = exports.finish();
  }

  static constexpr int most_spread_steps = 10'000;  // what Trino's sequence() allows

  Rows& rows_;
  Job& job_;
  const Plan& plan_;
  const Spread& spread_;
  Source& source_;
  TimeGrain grain_;
  Date last_;  // the first day of the last step
};

}  // namespace

std::optional<Spread> spread_of(const Job& job, const Plan& plan, const Figure& figure) {
  const Filter::During* days = in_force_test(figure);
  const auto along = std::ranges::find_if(figure.by, [&](std::size_t index) {
    return !plan.groups[index].group.field && step_of(plan.groups[index].group, job.mart);
  });
  if (!days || !days->period.end || along == figure.by.end()) return std::nullopt;
  const bool at_end = is_read_at_end(figure, job.mart) || plan.groups[*along].group.grain == TimeGrain::day;
  // Two versions of one thing may both be in force during a step, and are counted once.
  const bool counts_rows = figure.function == Function::count && !is_history(job.mart.tables[figure.table]);
  const bool in_parts = counts_rows || figure.function == Function::sum || figure.function == Function::minimum ||
                        figure.function == Function::maximum;
  return Spread{*along, *days, at_end, in_parts};
}

void spread_over_time(Rows& rows, const Plan& plan, const Spread& spread, Source& source) {
  const auto location = rows.locate(spread.days.field);
  if (location) Spreader(rows, plan, spread, source).write(rows.follow(0, location->route));
}

}  // namespace martlet::metrics
