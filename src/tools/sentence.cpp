// Formats money, fractions and dates, and sums a result up in a sentence.
#include "tools/sentence.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "query/calendar.h"
#include "query/describe/names.h"
#include "query/describe/wording.h"
#include "query/quantity.h"

namespace martlet::tools {
namespace {

using metrics::ResultColumn;

constexpr std::size_t most_rows_told = 3;
constexpr std::size_t most_cells_told = 4;
constexpr std::size_t longest_cell = 60;

std::string period_name(Date date, query::TimeGrain grain) {
  using enum query::TimeGrain;
  if (grain == year) return cat(date.year());
  if (grain == quarter) return cat('Q', (date.month() + 2) / 3, ' ', date.year());
  if (grain == month) return query::describe({date, date.plus_months(1)}).substr(std::string_view("in ").size());
  return grain == day ? date.text() : cat("the ", grain == week ? "week" : "period", " from ", date.text());
}

// A column's name in words, without the "cents" that a sentence has scaled away.
std::string heading(const std::string& name, const ResultColumn& column) {
  std::vector<std::string> words = split(one_line(query::plain_words(name)), ' ');
  if (column.minor_units > 0 && words.size() > 1 && (words.back() == "cents" || words.back() == "minor"))
    words.pop_back();
  return join(words, " ");
}

// "Coffee ($12.50)", or "revenue $12.00 and orders 3" where a row has nothing but figures.
std::string describe_row(const ResultSet& result, std::span<const ResultColumn> formats, const Row& row,
                         bool name_figures) {
  std::vector<std::string> labels;
  std::vector<std::string> figures;
  for (std::size_t at = 0; at < std::min(row.size(), most_cells_told); ++at) {
    const ResultColumn column = formats.empty() ? ResultColumn{} : formats[at];
    const std::string text = format_value(row[at], column, row);
    if (column.is_measure) {
      figures.push_back(name_figures ? cat(heading(result.columns[at], column), ' ', text) : text);
    } else {
      labels.push_back(text);
    }
  }
  if (labels.empty() || figures.empty()) return join(labels.empty() ? figures : labels, ", ");
  return cat(join(labels, ", "), " (", join(figures, ", "), ')');
}

// The two ends of one figure say more than the first rows, unless the rows are ranked by it already.
std::optional<std::string> extremes_of(const ResultSet& result, std::span<const ResultColumn> formats) {
  if (result.truncated || formats.size() < 2 || formats.size() > most_cells_told ||
      std::ranges::count(formats, true, &ResultColumn::is_measure) != 1)
    return std::nullopt;
  const std::size_t at = std::ranges::find(formats, true, &ResultColumn::is_measure) - formats.begin();
  if (formats[at].unit_column) return std::nullopt;
  std::vector<double> figures;
  for (const Row& row : result.rows) {
    if (!to_decimal(row[at])) return std::nullopt;
    figures.push_back(to_double(row[at]).value_or(0));
  }
  const auto [low, high] = std::ranges::minmax_element(figures);
  if (std::ranges::is_sorted(figures) || std::ranges::is_sorted(figures, std::greater()) ||
      std::ranges::count(figures, *low) > 1 || std::ranges::count(figures, *high) > 1)
    return std::nullopt;
  const auto told = [&](auto end) { return describe_row(result, formats, result.rows[end - figures.begin()], false); };
  const std::string name = heading(result.columns[at], formats[at]);
  if (name.starts_with("highest ") || name.starts_with("lowest "))
    return cat("the ", name, " runs from ", told(low), " to ", told(high));
  return cat(told(high), " has the highest ", name, ", and ", told(low), " the lowest");
}

// Tells a result by the question that it answers.
class Teller {
 public:
  Teller(const query::BoundQuestion& question, const policy::Policy& policy, Date today, const ResultSet& result,
         std::span<const ResultColumn> formats)
      : question_(question),
        mart_(policy.mart()),
        words_(policy, question),
        today_(today),
        result_(result),
        formats_(formats) {}

  [[nodiscard]] std::string tell() const {
    if (!question_.combined.empty()) return result_.rows.empty() ? "none were found" : rows_after("");
    if (question_.listing) return of_listing();
    const std::string subject = cat(figures_named(), scope());
    if (result_.rows.empty()) return cat(subject, by_groups(), ": none were found");
    if (question_.groups.empty() && question_.columns.empty() && question_.measures.size() > 1) return of_figures();
    if (question_.groups.empty()) return cat(subject, ": ", row_told(result_.rows.front()));
    if (const auto ranked = of_ranking(subject)) return *ranked;
    if (const auto ends = of_extremes(subject)) return *ends;
    return rows_after(subject + by_groups());
  }

 private:
  static constexpr std::size_t longest_clause = 120;

  [[nodiscard]] std::vector<std::size_t> shown_measures() const {
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < question_.measures.size(); ++i) {
      if (question_.columns.empty() || std::ranges::contains(question_.columns, query::Term{query::Term::OfMeasure{i}}))
        shown.push_back(i);
    }
    return shown;
  }

  // Several figures are each named beside their value.
  [[nodiscard]] std::string figures_named() const {
    const std::vector<std::size_t> shown = shown_measures();
    if (shown.size() != 1) return shown.empty() ? "results" : "figures";
    query::Measure figure = question_.measures[shown.front()];
    std::string name = words_.measure(figure);
    if (name.size() > longest_clause && !figure.filters.empty()) {
      figure.filters.clear();
      name = words_.measure(figure) + " under those conditions";
    }
    const auto column = std::ranges::find(formats_, true, &ResultColumn::is_measure);
    return name.size() <= longest_clause || column == formats_.end() ? name : heading(column->name, *column);
  }

  [[nodiscard]] bool is_over() const {
    return question_.period && question_.period->end && question_.period->end <= today_;
  }

  // " in 2026 so far, where channel is web"
  [[nodiscard]] std::string scope() const {
    std::string text;
    const auto has_own = [](const query::Measure& measure) { return measure.period.has_value(); };
    if (question_.period && (question_.listing || !std::ranges::all_of(question_.measures, has_own))) {
      const bool is_running = question_.period->end > today_.plus_days(1) && question_.period->start <= today_;
      text = cat(' ', query::describe(*question_.period), is_running ? " so far" : "");
    }
    std::string tests = words_.conditions(question_.filters, query::Wording::Style::statement);
    for (const query::Threshold& threshold : question_.having)
      tests += cat(tests.empty() ? "" : " and ", words_.threshold(threshold));
    if (tests.empty()) return text;
    return tests.size() > longest_clause ? text + " under those conditions" : cat(text, " where ", tests);
  }

  [[nodiscard]] std::string by_groups() const {
    std::vector<std::string> names;
    for (const query::Group& group : question_.groups) names.push_back(query::display_name(group, mart_));
    return ", by " + list_of(names, "and");
  }

  [[nodiscard]] std::string row_told(const Row& row) const {
    return describe_row(result_, formats_, row, std::ranges::count(formats_, true, &ResultColumn::is_measure) > 1);
  }

  // "LEAD: a, b and c", or how many there are and the first few.
  [[nodiscard]] std::string rows_after(const std::string& lead) const {
    std::vector<std::string> rows;
    for (const Row& row : result_.rows | std::views::take(most_rows_told)) rows.push_back(row_told(row));
    const bool has_commas = std::ranges::any_of(rows, [](const std::string& row) { return row.contains(", "); });
    const std::string told = has_commas ? join(rows, "; ") : list_of(rows, "and");
    const std::string start = lead.empty() ? "" : lead + ": ";
    if (rows.size() == result_.rows.size() && !result_.truncated) return (lead.empty() ? "found " : start) + told;
    return cat(start, result_.truncated ? "more than " : "", query::with_commas({cat(result_.rows.size())}),
               question_.limit ? " shown" : " in all", ", starting with ", told);
  }

  // "In 2025, revenue: $10.00; number of orders: 3"
  [[nodiscard]] std::string of_figures() const {
    std::vector<std::string> told;
    for (std::size_t at = 0; at < std::min({question_.measures.size(), formats_.size(), most_cells_told}); ++at) {
      const std::string name = words_.measure(question_.measures[at]);
      told.push_back(cat(name.size() > longest_clause ? heading(formats_[at].name, formats_[at]) : name, ": ",
                         figure_of(result_.rows.front(), at)));
    }
    const std::string when = scope();
    return cat(trim(when), when.empty() ? "" : ", ", join(told, "; "));
  }

  [[nodiscard]] std::string of_listing() const {
    const std::string rows = words_.rows(*question_.listing);
    if (result_.rows.empty()) return cat("no ", rows, " were found", scope());
    std::vector<std::string> shown;
    for (const query::Term& term : question_.columns | std::views::take(most_cells_told)) {
      if (term != query::Term{query::Field{query::Field::Entity{*question_.listing}}})
        shown.push_back(words_.term(term, question_));
    }
    const bool names_them = !shown.empty() && shown.size() == std::min(question_.columns.size(), most_cells_told);
    const std::string ranking = question_.limit ? ", " + words_.ranking(question_) : "";
    return rows_after(cat(question_.distinct ? "different " : "", names_them ? list_of(shown, "and") + " of " : "",
                          rows, scope(), ranking));
  }

  // The one column that is a figure, if every other is a group and all its values are in one unit.
  [[nodiscard]] std::optional<std::size_t> lone_figure() const {
    if (formats_.size() < 2 || formats_.size() > most_cells_told ||
        std::ranges::count(formats_, true, &ResultColumn::is_measure) != 1)
      return std::nullopt;
    const std::size_t at = std::ranges::find(formats_, true, &ResultColumn::is_measure) - formats_.begin();
    const auto is_number = [&](const Row& row) { return to_decimal(row[at]).has_value(); };
    const bool has_one_unit = !formats_[at].unit_column || !formats_[at].unit.empty();
    return has_one_unit && std::ranges::all_of(result_.rows, is_number) ? std::optional(at) : std::nullopt;
  }

  // "in December", "for Audio".
  [[nodiscard]] std::string place_of(const Row& row) const {
    std::vector<std::string> labels;
    std::string_view word = "for";
    for (std::size_t at = 0; at < formats_.size(); ++at) {
      if (formats_[at].is_measure) continue;
      const auto grain = formats_[at].grain;
      labels.push_back(is_null(row[at]) ? "no " + heading(formats_[at].name, {})
                                        : format_value(row[at], formats_[at], row));
      if (!grain || formats_.size() > 2 || is_null(row[at])) continue;
      if (grain == query::TimeGrain::hour_of_day) return cat("in the hour from ", labels.back(), ":00");
      word = grain == query::TimeGrain::day || grain == query::TimeGrain::day_of_week ? "on" : "in";
      const auto start = Date::parse(to_text(row[at]));
      const std::string year = start ? cat(' ', start->year()) : "";
      if (grain == query::TimeGrain::month && question_.period && query::describe(*question_.period) == "in" + year)
        labels.back().resize(labels.back().size() - year.size());
    }
    return cat(word, ' ', join(labels, ", "));
  }

  [[nodiscard]] std::string figure_of(const Row& row, std::size_t at) const {
    return format_value(row[at], formats_[at], row);
  }

  [[nodiscard]] std::optional<std::string> of_ranking(const std::string& subject) const {
    const auto at = lone_figure();
    const std::vector<std::size_t> shown = shown_measures();
    if (!at || shown.size() != 1 || question_.order.empty() || question_.offset > 0 || !question_.limit_per.empty() ||
        question_.order.front().term != query::Term{query::Term::OfMeasure{shown.front()}})
      return std::nullopt;
    const Row& first = result_.rows.front();
    std::vector<std::string> tied;
    std::vector<std::string> next;
    for (const Row& row : result_.rows | std::views::take(most_rows_told + 1)) {
      if (row[*at] == first[*at]) tied.push_back(place_of(row));
      if (row[*at] != first[*at] && tied.size() + next.size() < most_rows_told)
        next.push_back(cat(place_of(row), " (", figure_of(row, *at), ')'));
    }
    if (tied.size() > most_rows_told) tied.back() = "others";
    return cat(subject, is_over() ? " was " : " is ", question_.order.front().descending ? "highest " : "lowest ",
               list_of(tied, "and"), ", at ", figure_of(first, *at), next.empty() ? "" : "; then ",
               list_of(next, "and"));
  }

  // A month that is not over, or that the period cuts, is no fair rival to whole ones.
  [[nodiscard]] bool is_whole(const Row& row) const {
    for (std::size_t at = 0; at < formats_.size(); ++at) {
      const auto grain = formats_[at].grain;
      const auto start = grain && !query::is_cyclic(*grain) ? Date::parse(to_text(row[at])) : std::nullopt;
      if (!start) continue;
      const Date end = query::stepped(*start, *grain, 1);
      const query::Period asked = question_.period.value_or(query::Period{});
      if (end > today_ || start < asked.start.value_or(*start) || end > asked.end.value_or(end)) return false;
    }
    return true;
  }

  [[nodiscard]] std::optional<std::string> of_extremes(const std::string& subject) const {
    const auto at = lone_figure();
    if (!at || result_.truncated || question_.limit || question_.offset > 0) return std::nullopt;
    std::vector<const Row*> rows;
    for (const Row& row : result_.rows) {
      if (is_whole(row)) rows.push_back(&row);
    }
    if (rows.size() <= most_rows_told) return std::nullopt;
    const auto figure = [&](const Row* row) { return to_double((*row)[*at]).value_or(0); };
    const auto [low, high] = std::ranges::minmax(rows, {}, figure);
    const auto is_alone = [&](const Row* row) { return std::ranges::count(rows, figure(row), figure) == 1; };
    if (!is_alone(high)) return std::nullopt;
    return cat(subject, is_over() ? " was" : " is", " highest ", place_of(*high), ", at ", figure_of(*high, *at),
               is_alone(low) ? cat(", and lowest ", place_of(*low), ", at ", figure_of(*low, *at)) : "",
               rows.size() < result_.rows.size() ? ", among whole periods" : "");
  }

  const query::BoundQuestion& question_;
  const mart::Mart& mart_;
  query::Wording words_;
  Date today_;
  const ResultSet& result_;
  std::span<const ResultColumn> formats_;
};

}  // namespace

std::string describe_answer(const query::BoundQuestion& question, const policy::Policy& policy, Date today,
                            const ResultSet& result, std::span<const ResultColumn> formats) {
  return sentence(Teller(question, policy, today, result, formats).tell());
}

std::string sentence(std::string_view clause) {
  std::string text = cat(upper(clause.substr(0, 1)), clause.substr(std::min<std::size_t>(1, clause.size())));
  return text.ends_with('.') || text.ends_with('?') ? text : text + '.';
}

std::string format_value(const Value& value, const ResultColumn& column, const Row& row) {
  if (is_null(value)) return "none";
  const std::optional<Decimal> number = to_decimal(value);
  if (!number) {
    const std::string text = one_line(to_text(value));
    if (const auto date = column.grain ? Date::parse(text) : std::nullopt) return period_name(*date, *column.grain);
    return shortened(text, longest_cell);
  }
  if (column.format == mart::Format::percent) return query::with_commas(number->shifted(2).rounded(1)) + '%';
  const std::string unit = column.unit_column && !is_null(row[*column.unit_column])
                               ? one_line(to_text(row[*column.unit_column]))
                               : column.unit;
  const Decimal scaled = number->shifted(-column.minor_units);
  const bool is_currency = unit.size() == 3 && unit == upper(unit);
  if (column.format == mart::Format::money || column.minor_units > 0 || is_currency)
    return query::money_text(scaled.rounded(unit == "JPY" ? 0 : std::max(column.minor_units, 2)), unit);
  if (!column.is_measure) return number->text;
  return cat(query::with_commas(scaled.rounded(scaled.text.starts_with("0.") ? 4 : 2).trimmed()),
             unit.empty() ? "" : " ", unit);
}

std::string describe_result(const ResultSet& result, std::span<const ResultColumn> formats) {
  if (result.rows.empty()) return "No rows match.";
  const auto figures = std::ranges::count(formats, true, &ResultColumn::is_measure);
  if (result.rows.size() == 1 && result.columns.size() == 1) {
    return sentence(cat(heading(result.columns[0], formats.empty() ? ResultColumn{} : formats[0]), ": ",
                        describe_row(result, formats, result.rows[0], false)));
  }
  if (result.rows.size() == 1) return sentence(describe_row(result, formats, result.rows[0], true));
  std::vector<std::string> rows;
  for (const Row& row : std::span(result.rows).first(std::min(result.rows.size(), most_rows_told)))
    rows.push_back(describe_row(result, formats, row, figures > 1));
  const std::string count =
      cat(result.truncated ? "more than " : "", query::with_commas({cat(result.rows.size())}), " rows");
  if (const auto ends = rows.size() < result.rows.size() ? extremes_of(result, formats) : std::nullopt)
    return sentence(cat("of ", count, ", ", *ends));
  return sentence(cat(count, rows.size() < result.rows.size() ? ", starting with " : ": ",
                      figures == 0 && result.columns.size() > 1 ? join(rows, "; ") : list_of(rows, "and")));
}

}  // namespace martlet::tools
