// Formats money, fractions and dates, and sums a result up in a sentence.
#include "tools/sentence.h"

#include <algorithm>

#include "base/text.h"
#include "query/names.h"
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
  if (grain == month) return date.text().substr(0, 7);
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

}  // namespace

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
