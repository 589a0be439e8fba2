// Decides how each number aggregates: from its kind, and from how it moves over time.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "profile/measures/numbers.h"
#include "profile/survey.h"
#include "profile/validation/validate_time.h"

namespace martlet::profile {
namespace {

using mart::Agg;

constexpr std::size_t series_followed = 25;
constexpr std::size_t most_cells_followed = 200'000;

// A column's steps from one date to the next, over several things.
struct Trend {
  std::size_t series = 0;
  std::size_t steps = 0;
  std::size_t rises = 0;
  std::size_t falls = 0;
  double first = 0;  // the sums of each thing's first and last values
  double last = 0;
  double moved = 0;  // the sums of the steps' sizes, and of the values that they start from
  double size = 0;
  double fallen = 0;  // the part of `moved` that is downward

  [[nodiscard]] bool never_moves() const {
    return rises + falls == 0 && first > 0 && steps >= 5 * series && series > 1;
  }
  // What is counted afresh in each period varies by more than this.
  [[nodiscard]] bool barely_moves() const { return rises + falls >= 20 && moved < 0.015 * size; }

  [[nodiscard]] bool jumps_about() const { return falls >= 10 && rises >= 10 && moved > 0.04 * size; }
  [[nodiscard]] bool seldom_falls() const { return rises >= 10 && rises >= 3 * series && falls * 8 <= rises; }
  // Real running totals are corrected now and then: rarely, or by little.
  [[nodiscard]] bool never_falls() const {
    return seldom_falls() && (falls * 40 <= rises || fallen <= small_correction * (moved - fallen));
  }
  // A total of n like amounts ends about n times as high as it began.
  [[nodiscard]] bool grows_from_nothing() const {
    return last >= first * std::min(static_cast<double>(rises) / static_cast<double>(series) / 2, 20.0);
  }
};

Result<std::map<std::size_t, Trend>> trends_of(const DraftTable& table, const Columns& numbers, const Probe& probe) {
  const Series& series = *table.series;
  std::vector<std::string> shown;
  for (const std::size_t thing : series.things) shown.push_back(probe.qualified(table.columns[thing].name));
  std::vector<std::string> order = shown;
  order.push_back(probe.qualified(table.columns[series.time].name));
  std::string where = cat(order.back(), " IS NOT NULL");
  if (series.part) order.push_back(probe.qualified(table.columns[*series.part].name));
  if (!shown.empty()) {
    where += cat(" AND ", shown[0], " IN (SELECT DISTINCT ", shown[0], " FROM ", table.relation, " t WHERE ", shown[0],
                 " IS NOT NULL ORDER BY 1 LIMIT ", series_followed, ')');
  }
  for (const std::size_t number : numbers) shown.push_back(probe.qualified(table.columns[number].name));
  const ResultSet result =
      TRY(probe.run(cat("SELECT ", join(shown, ", "), " FROM ", table.relation, " t WHERE ", where, " ORDER BY ",
                        join(order, ", "), " LIMIT ", std::min(most_cells_followed / shown.size(), 4 * sample_rows))));
  std::map<std::size_t, Trend> trends;
  const auto things = std::ssize(series.things);
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    Trend& trend = trends[numbers[at]];
    const Row* before = nullptr;
    double previous = 0;
    for (const Row& row : result.rows) {
      const auto value = to_double(row[things + at]);
      if (!value) continue;
      if (before == nullptr || !std::equal(row.begin(), row.begin() + things, before->begin())) {
        ++trend.series;
        trend.first += *value;
        previous = 0;
      } else if (*value == previous) {
        ++trend.steps;
      } else {
        ++trend.steps;
        ++(*value > previous ? trend.rises : trend.falls);
        trend.moved += std::abs(*value - previous);
        trend.fallen += std::max(previous - *value, 0.0);
        trend.size += std::abs(previous);
      }
      trend.last += *value - previous;
      previous = *value;
      before = &row;
    }
  }
  return trends;
}

// In a long table, the column that says what each row's `value` is.
const DraftColumn* indicator_of(const DraftTable& table) {
  const auto found = std::ranges::find_if(table.columns, [](const DraftColumn& column) {
    const Words words = without("label", column.reading.meaning);
    return column.type == Type::text && column.sample.distinct > 0 && words.size() == 1 && is_a("indicator", words[0]);
  });
  return found == table.columns.end() ? nullptr : &*found;
}

class Aggregator {
 public:
  Aggregator(Draft& draft, std::size_t index, const Survey& survey)
      : draft_(draft), index_(index), table_(draft.tables[index]), probe_(survey.probe) {}

  Status run() {
    Columns followed;
    for (std::size_t position = 0; position < table_.columns.size(); ++position) {
      if (!is_open(position)) continue;
      const NumberKind kind = kinds_[position] = TRY(kind_of(table_.columns[position]));
      if (kind != NumberKind::label && kind != NumberKind::measure) followed.push_back(position);
    }
    if (table_.series && !followed.empty()) trends_ = TRY(trends_of(table_, followed, probe_));
    for (const auto& [position, kind] : kinds_) {
      if (kind == NumberKind::measure || kind == NumberKind::label || !is_repeated_by_unpivot(position))
        decide(position, kind);
    }
    relate_numbers(table_, kinds_, !table_.series && !may_repeat_by_period());
    for (const auto& [position, kind] : kinds_) {
      DraftColumn& column = table_.columns[position];
      const bool is_unsaid = column.agg == Agg::unspecified && !column.hidden && column.standing.note.empty();
      if (is_unsaid && !is_imported() && table_.rows > 0) column.standing = guess("with no `agg`, it is asked about");
    }
    return group_running_totals();
  }

 private:
  [[nodiscard]] bool is_open(std::size_t position) const {
    const DraftColumn& column = table_.columns[position];
    return column.is_measure() && !column.flag && column.stock.empty() && column.agg == Agg::unspecified &&
           !draft_.refers(index_, position) && table_.own_time() != position &&
           !std::ranges::contains(table_.key_columns(), position);
  }

  // A column that stood beside the years' columns is now on every year's row.
  bool is_repeated_by_unpivot(std::size_t position) {
    if (!table_.file.contains("unpivot") || only_of("plain_value", table_.columns[position].reading.meaning))
      return false;
    return !table_.series || trends_[position].rises + trends_[position].falls == 0;
  }

  Result<NumberKind> kind_of(DraftColumn& column) {
    if (!only_of("plain_value", column.reading.meaning)) return kind_of_number(table_, column, column.reading);
    std::string held = table_.series ? table_.name : column.name;
    if (const DraftColumn* indicator = indicator_of(table_)) {
      const auto found = TRY(probe_.frequencies(Slice{table_.relation, {indicator->name}}, 2));
      if (found.size() != 1) {
        if (column.unit_column.empty() && column.unit.empty()) column.unit_column = indicator->name;
        column.standing = guess(cat("what it holds depends on ", indicator->name));
        return NumberKind::unknown;
      }
      held = found[0].value;
      if (column.description.empty()) column.description = held;
    }
    const ColumnName name = column_name(held);
    if (table_.series && column.synonyms.empty()) {
      const std::string lead = lower(trim(held.substr(0, held.find_first_of(",("))));
      if (held != table_.name && !lead.empty()) column.synonyms = {lead};
    }
    const NumberKind kind = kind_of_number(table_, column, name);
    // The value of a deal or an order is an amount.
    const bool of_dealings = has_a("sales_table", table_.subject) || has_a("dealing", table_.subject);
    return kind == NumberKind::unknown && of_dealings ? NumberKind::amount : kind;
  }

  void set(DraftColumn& column, Agg agg, std::string why = "") const {
    if ((agg == Agg::level || agg == Agg::running_total) && table_.series && !table_.series->has_dates) {
      column.stock.clear();
      agg = Agg::unspecified;
      why = "it does not add up over time, and the table has no date to read it on";
    }
    column.agg = agg;
    if (!why.empty() || column.standing.note.empty()) column.standing = guess(std::move(why));
  }

  void decide(std::size_t position, NumberKind kind) {
    DraftColumn& column = table_.columns[position];
    switch (kind) {
      case NumberKind::measure: return set(column, Agg::average);
      case NumberKind::label: return set(column, Agg::none);
      case NumberKind::level: return decide_level(column, true);
      case NumberKind::headcount: return decide_level(column, false);
      case NumberKind::cumulative:
        // Each person's sick days in the year to date add up over people.
        if (!table_.series && table_.label && has_a("restarting", column.reading.meaning))
          return decide_level(column, false);
        if (!table_.series || is_imported()) return set(column, Agg::none, "it is named as a running total");
        return set(column, has_a("restarting", column.reading.meaning) ? Agg::level : Agg::running_total);
      case NumberKind::amount:
        if (is_held_on_date(column)) return set(column, Agg::level, "the table holds a snapshot for each date");
        return decide_by_trend(position, true);
      case NumberKind::unknown: return decide_by_trend(position, false);
    }
  }

  // In snapshots, a quantity or an amount due is what was there on the date. Units sold are still each date's own.
  [[nodiscard]] bool is_held_on_date(const DraftColumn& column) const {
    const auto time = table_.own_time();
    const Words words = without("currency_code", without("minor_unit", column.reading.meaning));
    if (!time || is_imported() || table_.validity || !ends_in_a("held_amount", words)) return false;
    const bool is_plain = std::ranges::all_of(words, [&](const std::string& word) {
      return is_a("held_amount", word) || std::ranges::contains(table_.subject, word) || is_a("catalogue", word);
    });
    const bool is_snapshot =
        has_a("snapshot_date", table_.columns[*time].reading.meaning) ||
        (table_.series && ends_in_a("taken_on_a_date", table_.subject) && Spread(column.sample).least >= 0);
    return is_plain && is_snapshot;
  }

  // Counts differ many times over between large things and small ones, and rates and scores do not.
  [[nodiscard]] bool varies_with_size(const DraftColumn& column) const {
    const Type time = table_.columns[table_.series->time].type;
    if (is_time(time) && time != Type::date) return false;  // rows with a time of day are events
    const Spread spread(column.sample);
    if (table_.series->things.empty() || !spread.whole || spread.least < 0 || spread.deviation < 0.8 * spread.mean)
      return false;
    const ColumnSample& thing = table_.columns[table_.series->things[0]].sample;
    std::vector<std::pair<double, double>> sums(thing.distinct + 1);  // of each thing's values, and how many
    for (std::size_t row = 0; row < thing.rows; ++row) {
      const auto value = column.sample.point(row);
      if (value) sums[thing.codes[row]] = {sums[thing.codes[row]].first + *value, sums[thing.codes[row]].second + 1};
    }
    double between = 0;
    for (const auto& [sum, count] : sums) between += count == 0 ? 0 : count * std::pow(sum / count - spread.mean, 2);
    return thing.distinct >= 5 && between > 0.6 * static_cast<double>(spread.count) * std::pow(spread.deviation, 2);
  }

  // A campaign's budget is repeated beside each day's clicks. A steady payment, with nothing beside it, is paid each
  // time.
  [[nodiscard]] bool is_attribute(std::size_t position) const {
    const auto moves = [](const auto& entry) { return entry.second.rises > 0 && entry.second.falls > 0; };
    return trends_.at(position).never_moves() && table_.columns[position].sample.distinct > 1 &&
           !ends_in_a("main_dealing", table_.subject) && std::ranges::any_of(trends_, moves);
  }

  void decide_by_trend(std::size_t position, bool is_amount) {
    DraftColumn& column = table_.columns[position];
    const Trend& trend = trends_[position];
    const Words& words = column.reading.meaning;
    // Sales that rise every month are still each month's own.
    const bool is_flow = has_a("flow", words) || has_a("periodic", words) || is_money(table_, column);
    if (is_attribute(position)) {
      const std::string why = cat("it is fixed for each ", table_.columns[table_.series->things[0]].name);
      set(column, has_a("main_amount", words) ? Agg::unspecified : Agg::average, why);
    } else if (!is_flow && !trend.never_falls() && trend.seldom_falls() && trend.grows_from_nothing()) {
      set(column, Agg::unspecified, "it seldom falls; if it is a running total, add `agg: running_total`");
    } else if (!trend.never_falls() || (is_flow && (!trend.grows_from_nothing() || !has_a("summed", words)))) {
      // A plural alone may be jobs or homes, which are there from one date to the next.
      if (is_amount && (is_flow || has_a("amount", words) || !trend.barely_moves())) set(column, Agg::sum);
      if (!is_amount && trend.jumps_about() && varies_with_size(column)) set(column, Agg::sum, "it looks like a count");
    } else if (is_imported()) {
      column.standing.note = "it never falls; if it is a running total, add `agg: running_total`";
    } else if (trend.grows_from_nothing()) {
      set(column, Agg::running_total, "it never falls from one date to the next");
    } else if (is_amount && trend.rises >= 24) {
      set(column, Agg::level, "it never falls from one date to the next");
    } else if (is_amount && is_year(table_.columns[table_.series->time]) && !table_.series->part) {
      set(column, Agg::sum);
    }
  }

  // Where things report when they have news, each is read on its own last date. Where they report on every date, one
  // that has stopped was most likely renamed or merged, and would be counted twice.
  Status group_running_totals() {
    const bool has_any = std::ranges::contains(table_.columns, Agg::running_total, &DraftColumn::agg);
    if (!has_any || !table_.series || table_.series->things.empty()) return {};
    const Slice things = Survey::whole(table_, table_.series->things);
    std::vector<std::string> names;
    for (const std::string& name : things.columns) names.push_back(probe_.qualified(name));
    const std::string time = probe_.qualified(table_.columns[table_.series->time].name);
    const std::vector<std::int64_t> counts = TRY(
        probe_.totals({"count(*)", rows_where(cat("latest = (SELECT max(", time, ") FROM ", table_.relation, " t)"))},
                      cat("(SELECT max(", time, ") AS latest FROM ", table_.relation, " t GROUP BY ", join(names, ", "),
                          ") things")));
    if (counts[0] == counts[1]) return {};
    for (DraftColumn& column : table_.columns) {
      if (column.agg != Agg::running_total) continue;
      column.window_groupings = counts[1] * 3 >= counts[0] * 2 ? std::vector<std::string>() : things.columns;
    }
    return {};
  }

  // A guess must not change what an imported metric means.
  [[nodiscard]] bool is_imported() const {
    return std::ranges::contains(draft_.metrics, table_.name, &DraftDefinition::table);
  }

  [[nodiscard]] bool is_in_ledger(const DraftColumn& column) const {
    const Columns key = table_.key_columns();
    return has_a("ledger", table_.subject) || has_a("ledger", column.reading.words) ||
           (key.size() == 1 && has_a("ledger", table_.columns[key[0]].reading.stem));
  }

  // Whether a thing may have a row for each of several periods, though these are no dates that it could be read on.
  [[nodiscard]] bool may_repeat_by_period() const {
    const Columns key = table_.key_columns();
    if (key.size() == 1 && table_.label) return false;
    return std::ranges::any_of(table_.columns, [&](const DraftColumn& column) {
      return column.sample.distinct > 1 && has_a("period", column.reading.stem) &&
             (key.size() != 1 || only_of("period", column.reading.stem)) && (key.size() != 1 || !is_time(column.type));
    });
  }

  // Where each row is a thing of its own, such as an account, its levels do add up.
  void decide_level(DraftColumn& column, bool by_name) {
    const auto time = table_.own_time();
    const bool opening = has_a("stock_start", column.reading.meaning);
    const bool in_ledger = by_name && time && is_in_ledger(column);
    const bool has_amounts =
        std::ranges::any_of(kinds_, [](const auto& entry) { return entry.second == NumberKind::amount; });
    const bool snapshots = table_.series && (!in_ledger || table_.columns[*time].type == Type::date);
    // With an age beside it, each row is another person's.
    const bool unkeyed = by_name && time && !table_.has_column("trait") && !is_year(table_.columns[*time]) &&
                         !table_.key && !table_.validity && !table_.label;
    if (is_imported() && (snapshots || in_ledger || unkeyed)) {
      column.standing.note = "if this is a level that is read once a date, add `agg: level`";
    } else if (!snapshots && (in_ledger || (unkeyed && has_amounts && column.reading.says("balance")))) {
      column.hidden = true;
      column.standing = guess(
          "it looks like a running level, which no sum gives; if each thing has one row a date, "
          "write `agg: level` instead");
    } else if (snapshots || (unkeyed && !has_amounts)) {
      if (opening) column.stock = "start";
      set(column, Agg::level);
    } else if (table_.validity || (!unkeyed && !may_repeat_by_period())) {
      set(column, Agg::sum);
    }
  }

  const Draft& draft_;
  std::size_t index_;
  DraftTable& table_;
  const Probe& probe_;
  std::map<std::size_t, NumberKind> kinds_;
  std::map<std::size_t, Trend> trends_;
};

}  // namespace

Status find_aggregations(Draft& draft, std::size_t table, const Survey& survey) {
  return Aggregator(draft, table, survey).run();
}

}  // namespace martlet::profile
