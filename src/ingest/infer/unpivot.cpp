#include "ingest/infer/unpivot.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "ingest/infer/moments.h"
#include "ingest/infer/period_names.h"
#include "language/calendar.h"
#include "sql/dialect.h"

namespace martlet::ingest {
namespace {

bool holds_numbers(const Column& column) {
  return (column.evidence.shared_facts() & fact::number) != 0 &&
         column.evidence.first_with(fact::identifier | fact::unit_word | fact::other_unit) == nullptr;
}

bool names_a_total(std::string_view name) {
  constexpr auto totals =
      std::to_array<std::string_view>({"total", "totals", "sum", "annual", "ytd", "average", "avg", "mean"});
  constexpr auto others = std::to_array<std::string_view>({"grand", "year", "yearly", "row"});
  const auto words = name_words(name);
  const auto is_total = [&](const std::string& word) { return std::ranges::contains(totals, word); };
  return std::ranges::any_of(words, is_total) && std::ranges::all_of(words, [&](const std::string& word) {
           return is_total(word) || std::ranges::contains(others, word) || is_digit(word.front());
         });
}

// A number that says which row this is, and so loses nothing by being repeated.
bool names_an_identifier(const Column& column) {
  constexpr auto last_words =
      std::to_array<std::string_view>({"id", "code", "no", "number", "key", "rank", "index", "year", "fips", "zip",
                                       "sku", "lat", "latitude", "lon", "long", "lng", "longitude"});
  const auto words = name_words(column.name);
  return column.unnamed || words.empty() || std::ranges::contains(last_words, words.back());
}

class UnpivotFinder {
 public:
  UnpivotFinder(std::span<const Column> columns, const ReadOptions& options) : columns_(columns) {
    std::vector<std::string> names;
    for (const Column& column : columns)
      names.push_back(column.unnamed || names_a_total(column.name) ? "" : column.name);
    periods_ = read_period_names(names, options.date_order);
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const bool whole = holds_numbers(columns[index]) && !columns[index].evidence.range('.').has_fraction;
      if (iequals(columns[index].name, "year") && whole) year_column_ = index;
    }
  }

  [[nodiscard]] PeriodUnit commonest_unit() const {
    using enum PeriodUnit;
    return std::ranges::max({days, months, quarters, years}, {}, [&](PeriodUnit unit) {
      return std::ranges::count_if(periods_, [&](const auto& period) { return period && period->unit == unit; });
    });
  }

  // Nothing if no column is such a period, or two are the same one.
  [[nodiscard]] std::optional<Unpivot> find(PeriodUnit unit) const {
    Unpivot unpivot{unit};
    const std::vector<std::size_t> folded = columns_of(unit);
    if (folded.empty()) return std::nullopt;
    const bool in_calendar_order =
        std::ranges::is_sorted(folded, {}, [&](std::size_t index) { return periods_[index]->month; });
    std::map<std::string, std::size_t> period_places;
    for (const std::size_t index : folded) {
      const PeriodName& period = *periods_[index];
      const std::string sql = period_sql(period, in_calendar_order);
      const auto [place, is_new] = period_places.try_emplace(sql, unpivot.periods.size());
      if (is_new) unpivot.periods.push_back(sql);
      auto series =
          std::ranges::find_if(unpivot.series, [&](const auto& known) { return iequals(known.name, period.stem); });
      if (series == unpivot.series.end()) series = unpivot.series.insert(series, {period.stem});
      if (!series->columns.emplace(place->second, index).second) return std::nullopt;
    }
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (!std::ranges::binary_search(folded, index))
        (is_total(index, unpivot) ? unpivot.totals : unpivot.kept).push_back(index);
    }
    name_columns(unpivot);
    return unpivot;
  }

  // Other figures would be repeated for each period, so there may be only a few, beside many periods.
  [[nodiscard]] bool is_plain(const Unpivot& unpivot) const {
    std::size_t folded = 0;
    bool has_values = false;
    bool has_stems = false;
    bool has_years = true;
    for (const Unpivot::Series& series : unpivot.series) {
      for (const auto& [period, index] : series.columns) {
        const Column& column = columns_[index];
        if (column.evidence.values() > 0 && !holds_numbers(column)) return false;
        has_values = has_values || column.evidence.values() > 0;
        has_stems = has_stems || !periods_[index]->stem.empty();
        has_years = has_years && periods_[index]->year;
        ++folded;
      }
    }
    const std::size_t figures = std::ranges::count_if(unpivot.kept, [&](std::size_t index) {
      return holds_numbers(columns_[index]) && !names_an_identifier(columns_[index]);
    });
    // Q1 to Q4 may be the questions of a survey.
    if (!has_years && unpivot.unit == PeriodUnit::quarters && (!year_column_ || figures > 0)) return false;
    if (!has_values || unpivot.periods.size() < (has_years && !has_stems ? 2U : 3U)) return false;
    return has_stems ? figures * 8 <= folded && unpivot.kept.size() <= folded : figures * 4 <= folded;
  }

 private:
  // A stem that only one column has, as in "change since 2010", makes no series.
  [[nodiscard]] std::vector<std::size_t> columns_of(PeriodUnit unit) const {
    std::map<std::string, int> uses;
    bool has_years = false;
    for (const auto& period : periods_) {
      if (!period || period->unit != unit) continue;
      ++uses[lower(period->stem)];
      has_years = has_years || period->year;
    }
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < periods_.size(); ++index) {
      const auto& period = periods_[index];
      if (period && period->unit == unit && period->year.has_value() == has_years &&
          (period->stem.empty() || uses[lower(period->stem)] > 1))
        found.push_back(index);
    }
    return found;
  }

  // Months that do not run from January, as in a fiscal year, do not all lie in their row's year.
  [[nodiscard]] std::string period_sql(const PeriodName& period, bool in_calendar_order) const {
    if (period.spans_years) return dialects::duckdb.quote_text(cat(*period.year, '-', cat(*period.year + 1).substr(2)));
    if (period.unit == PeriodUnit::years) return cat(*period.year, "::BIGINT");
    if (period.year) return cat("make_date(", *period.year, ", ", period.month, ", ", period.day, ')');
    if (year_column_ && in_calendar_order)
      return cat("make_date(", dialects::duckdb.quote_name(columns_[*year_column_].name), "::BIGINT, ", period.month,
                 ", 1)");
    return dialects::duckdb.quote_text(period.unit == PeriodUnit::quarters ? cat('Q', period.month / 3 + 1)
                                                                           : language::month_name(period.month));
  }

  // "Total", or a quarter or a year among months.
  [[nodiscard]] bool is_total(std::size_t index, const Unpivot& unpivot) const {
    const auto& period = periods_[index];
    const bool is_longer =
        period && period->unit < unpivot.unit &&
        std::ranges::any_of(unpivot.series, [&](const auto& series) { return iequals(series.name, period->stem); });
    return holds_numbers(columns_[index]) && (is_longer || names_a_total(columns_[index].name));
  }

  void name_columns(Unpivot& unpivot) const {
    std::set<std::string> taken;
    for (const std::size_t index : unpivot.kept) taken.insert(lower(columns_[index].name));
    const auto fresh = [&](const std::string& stem) {
      std::string name = stem;
      for (int copy = 2; !taken.insert(lower(name)).second; ++copy) name = cat(stem, '_', copy);
      return name;
    };
    const std::string_view plural = name_of(unpivot.unit);
    unpivot.period_name = fresh(unpivot.unit == PeriodUnit::days ? "date" : cat(plural.substr(0, plural.size() - 1)));
    for (Unpivot::Series& series : unpivot.series) series.name = fresh(series.name.empty() ? "value" : series.name);
  }

  std::span<const Column> columns_;
  std::vector<std::optional<PeriodName>> periods_;
  std::optional<std::size_t> year_column_;
};

}  // namespace

Result<std::optional<Unpivot>> find_unpivot(std::span<const Column> columns, const ReadOptions& options,
                                            const std::string& file) {
  if (options.unpivot ? options.unpivot == PeriodUnit::none : !options.reshape) return std::nullopt;
  const UnpivotFinder finder(columns, options);
  std::optional<Unpivot> unpivot = finder.find(options.unpivot.value_or(finder.commonest_unit()));
  if (!options.unpivot) return unpivot && finder.is_plain(*unpivot) ? unpivot : std::nullopt;
  if (unpivot) return unpivot;
  return bad_input(cat("unpivot is set, but its columns are not named as ", name_of(*options.unpivot),
                       ", each a different one; for names such as 1/2/24, set date_order too"),
                   {file});
}

void declare_series(const Unpivot::Series& series, std::optional<ColumnType> type, std::span<Column> columns) {
  for (const auto& [period, index] : series.columns) {
    Column& column = columns[index];
    column.declared = type;
    if (type || holds_numbers(column)) continue;
    column.declared = {column.evidence.values() == 0 ? ColumnType::Kind::integer : ColumnType::Kind::decimal};
  }
}

void unify_series(const Unpivot::Series& series, std::span<const Column> columns, std::span<ColumnPlan> plans) {
  using Kind = ColumnType::Kind;
  ColumnType common = plans[series.columns.begin()->second].type;
  if (std::ranges::all_of(series.columns, [&](const auto& entry) { return plans[entry.second].type == common; }))
    return;
  NumberRange range;
  bool is_real = false;
  for (const auto& [period, index] : series.columns) {
    const NumberRange& own = columns[index].evidence.range(plans[index].decimal_mark);
    range.whole_digits = std::max(range.whole_digits, own.whole_digits);
    range.scale = std::max(range.scale, plans[index].type.scale);
    is_real = is_real || plans[index].type.kind == Kind::real;
  }
  common =
      is_real || range.whole_digits + range.scale > max_decimal_digits ? ColumnType{Kind::real} : decimal_for(range);
  for (const auto& [period, index] : series.columns) plans[index].type = common;
}

std::string describe(const Unpivot& unpivot, std::span<const Column> columns) {
  std::vector<std::string> names{excerpt(unpivot.period_name)};
  for (const Unpivot::Series& series : unpivot.series) names.push_back(excerpt(series.name));
  std::vector<std::string> totals;
  for (const std::size_t index : unpivot.totals) totals.push_back(excerpt(columns[index].name));
  return cat("its columns from ", excerpt(columns[unpivot.series.front().columns.begin()->second].name), " on are ",
             name_of(unpivot.unit), ", and are read as rows of ", list_of(names, "and"),
             totals.empty() ? "" : ", without the totals in " + list_of(totals, "and"), "; to keep them as columns, ",
             how_to_set("unpivot", "none"));
}

std::string unpivot_sql(const Unpivot& unpivot, const std::string& table, std::span<const ColumnPlan> plans,
                        const std::vector<bool>& omitted) {
  std::vector<std::string> items;
  for (const std::size_t index : unpivot.kept) {
    if (!omitted[index]) items.push_back(dialects::duckdb.quote_name(plans[index].name));
  }
  items.push_back(
      cat("unnest([", join(unpivot.periods, ", "), "]) AS ", dialects::duckdb.quote_name(unpivot.period_name)));
  std::vector<std::string> filled;
  for (const Unpivot::Series& series : unpivot.series) {
    std::vector<std::string> cells(unpivot.periods.size(), "NULL");
    for (const auto& [period, index] : series.columns) cells[period] = dialects::duckdb.quote_name(plans[index].name);
    items.push_back(cat("unnest([", join(cells, ", "), "]) AS ", dialects::duckdb.quote_name(series.name)));
    filled.push_back(dialects::duckdb.quote_name(series.name) + " IS NOT NULL");
  }
  return cat("CREATE OR REPLACE TABLE ", dialects::duckdb.quote_name(table), " AS FROM (SELECT ", join(items, ", "),
             " FROM main.", dialects::duckdb.quote_name(table), ") WHERE ", join(filled, " OR "));
}

}  // namespace martlet::ingest
