#include "ingest/infer/footer.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "language/numbers.h"

namespace martlet::ingest {
namespace {

constexpr auto totals_words = std::to_array<std::string_view>(
    {"total",     "totals",      "grand total",    "subtotal",      "sub-total",  "sum",       "summe",
     "gesamt",    "gesamtsumme", "gesamtergebnis", "insgesamt",     "totale",     "totaal",    "totalt",
     "totaux",    "somme",       "suma",           "summa",         "soma",       "razem",     "celkem",
     "toplam",    "Итого",       "Всего",          "合計",          "合计",       "总计",      "합계",
     "subtotals", "sub total",   "ergebnis",       "zwischensumme", "sous-total", "subtotale", "subtotaal",
     "Итог",      "小計",        "小计",           "集計",          "汇总",       "소계"});
constexpr auto note_openings = std::to_array<std::string_view>(
    {"#", "*", "(", "```", "©", "source:", "note:", "notes:", "generated ", "exported ", "printed ", "end of "});

bool opens_with(std::string_view text, std::string_view opening) {
  return text.size() >= opening.size() && iequals(text.substr(0, opening.size()), opening);
}

constexpr int most_label_cells = 3;
constexpr std::size_t longest_totals_word = 31;

// For each first byte, a bit for the size of each word that starts so. Every row is tested, and few get past this.
constexpr auto totals_word_sizes = [] {
  std::array<std::uint32_t, 256> sizes{};
  for (const std::string_view word : totals_words) sizes[static_cast<unsigned char>(word.front())] |= 1U << word.size();
  return sizes;
}();

bool is_totals_word(std::string_view text) {
  if (text.empty() || text.size() > longest_totals_word) return false;
  const std::uint32_t sizes = totals_word_sizes[static_cast<unsigned char>(ascii_lower(text.front()))];
  return ((sizes >> text.size()) & 1U) != 0 &&
         std::ranges::any_of(totals_words, [&](std::string_view word) { return iequals(word, text); });
}

// "Total Energies" only opens with the word, and "North Total" closes with it.
enum class Label : std::uint8_t { none, opening, closing, whole };

Label totals_label(std::string_view text) {
  if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) return Label::none;
  if (text.ends_with(')')) text = unpadded(text.substr(0, text.find('(')));
  if (text.ends_with(':')) text = unpadded(text.substr(0, text.size() - 1));
  if (is_totals_word(text)) return Label::whole;
  const auto gap = std::ranges::find_if(text, [](char c) { return c == ' ' || c == ':'; });
  if (gap == text.end()) return Label::none;
  if (is_totals_word({text.begin(), gap})) return Label::opening;
  return is_totals_word(text.substr(text.rfind(' ') + 1)) ? Label::closing : Label::none;
}

bool is_filled(const Cell& cell) { return !unpadded(cell.text).empty(); }

bool is_lone_text(const Record& record) {
  const auto first = std::ranges::find_if(record.cells, is_filled);
  return std::none_of(first + 1, record.cells.end(), is_filled) && !language::measure_number(unpadded(first->text));
}

// The column of the row's first cell, if it is also the table's first: a table on a sheet may start anywhere.
std::optional<ColumnSoFar> leading_column(const Record& record, std::span<const ColumnSoFar> columns) {
  const auto leading = std::ranges::find_if(columns, &ColumnSoFar::has_values);
  const auto cell = std::ranges::find_if(record.cells, is_filled) - record.cells.begin();
  return leading != columns.end() && cell <= leading - columns.begin() ? std::optional(*leading) : std::nullopt;
}

// To within the rounding of what is written.
bool equals_sum(std::string_view text, const ColumnSoFar& column) {
  return std::ranges::any_of(std::array{0, 1}, [&](int index) {
    const auto written = language::read_number(text, index == 0 ? '.' : ',');
    if (!written) return false;
    const language::PlainNumber number = *language::measure_number(written->plain);
    const double slack = 0.5 * std::pow(10.0, -number.scale) + 1e-9 * std::abs(number.estimate);
    return number.estimate != 0 && std::abs(number.estimate - column.sums[index]) <= slack;
  });
}

// How a row's cells, its label apart, sit with the columns above.
struct Signs {
  int sums = 0;
  int other_numbers = 0;
  int texts = 0;
  bool misfit = false;  // a label among numbers or dates, or a blank where there is no other
};

Signs signs_of(const Record& record, std::span<const ColumnSoFar> columns, std::string_view label) {
  Signs signs;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::string_view text = index < record.cells.size() ? unpadded(record.cells[index].text) : "";
    if (text.empty()) {
      signs.misfit = signs.misfit || !columns[index].has_blanks;
    } else if (text.data() == label.data()) {
      signs.misfit = signs.misfit || columns[index].typed;
    } else if (equals_sum(text, columns[index])) {
      ++signs.sums;
    } else {
      ++(language::read_number(text, '.') || language::read_number(text, ',') ? signs.other_numbers : signs.texts);
    }
  }
  return signs;
}

bool is_note(const Record& record, const FooterContext& context) {
  const std::string_view text = first_filled(record);
  const auto column = leading_column(record, context.columns);
  if (context.columns.size() < 2 || !column || !is_lone_text(record)) return false;
  if (context.follows_blank && (text.contains(' ') || column->typed)) return true;
  const bool could_be_value = record.cells.size() > 1 && !column->typed && !text.contains(' ');
  return !could_be_value && std::ranges::any_of(note_openings, [&](auto opening) { return opens_with(text, opening); });
}

}  // namespace

bool may_be_footer(const Record& record) {
  return unpadded(record.cells.front().text).empty() || !totals_label_in(record).empty() || is_lone_text(record);
}

bool may_continue_footer(const Record& record) {
  return totals_label(first_filled(record)) != Label::none || is_lone_text(record);
}

std::string_view totals_label_in(const Record& record) {
  int filled = 0;
  for (const Cell& cell : record.cells) {
    const std::string_view text = unpadded(cell.text);
    if (totals_label(text) != Label::none) return text;
    if (!text.empty() && ++filled == most_label_cells) break;
  }
  return {};
}

bool sums_up(const Record& record, const FooterContext& group) {
  const std::string_view label = totals_label_in(record);
  const Signs signs = signs_of(record, group.columns, label);
  if (signs.sums == 0) return false;
  if (label.empty()) return group.rows > 1 && signs.misfit && signs.texts + signs.other_numbers == 0;
  if (totals_label(label) == Label::whole) return group.rows > 1 || signs.misfit || signs.texts == 0;
  if (signs.texts > 0) return group.rows > 1 && signs.misfit && signs.sums > signs.other_numbers;
  return signs.misfit || (group.rows > 1 && signs.sums >= signs.other_numbers);
}

Likeness likeness_to_subtotal(const Record& record, std::span<const ColumnSoFar> columns) {
  const std::string_view label = totals_label_in(record);
  if (label.empty()) return Likeness::none;
  const Signs signs = signs_of(record, columns, label);
  if (signs.sums + signs.other_numbers == 0) return Likeness::none;
  const bool whole = totals_label(label) == Label::whole;
  if (signs.texts > 0) return whole || signs.misfit ? Likeness::slight : Likeness::none;
  return signs.misfit || (whole && label == first_filled(record)) ? Likeness::strong : Likeness::slight;
}

Result<bool> opens_footer(const Record& record, const FooterContext& context, const ReadOptions& options,
                          const std::string& file) {
  if (options.skip_totals == false || context.rows == 0) return false;
  if (is_note(record, context)) return true;
  const std::string_view first = first_filled(record);
  const Label label = totals_label(first);
  if (options.skip_totals == true && label != Label::none) return true;
  const Signs signs = signs_of(record, context.columns, label == Label::none ? std::string_view() : first);
  const bool label_among_values = leading_column(record, context.columns).value_or(ColumnSoFar()).typed;
  const bool adds_up = signs.sums > 0 && context.rows > 1;
  switch (label) {
    case Label::none: return adds_up && signs.misfit && signs.texts + signs.other_numbers == 0;
    case Label::opening:
    case Label::closing: return (adds_up && signs.texts == 0) || label_among_values;
    case Label::whole: break;
  }
  if (adds_up || (signs.texts == 0 && (signs.misfit || signs.sums > 0))) return true;
  if (signs.texts > 0 || signs.other_numbers == 0) return label_among_values;
  return bad_input(cat("the last row is labelled ", excerpt(first),
                       ", but its numbers are not the sums of those above; ", how_to_set("totals", "skip", "keep")),
                   place_at(file, record.line));
}

}  // namespace martlet::ingest
