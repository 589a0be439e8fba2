#include "agent/checks/clauses.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "language/calendar.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

constexpr char blank = '_';

std::vector<std::string> names_of(const Value& cell, const std::string& column) {
  const auto day = day_in(cell, column);
  if (!day) {
    std::string text = fold(trim(to_text(cell)));
    if (is_null(cell) || text.size() < 2 || std::ranges::none_of(text, is_ascii_letter)) return {};
    return {std::move(text)};
  }
  if (to_double(cell)) return {cat(day->year())};
  std::vector<std::string> names{day->text(), day->text().substr(0, 7), cat(day->year())};
  const std::string quarter = cat('q', (day->month() + 2) / 3);
  const std::string whole = lower(language::month_name(day->month()));
  for (const std::string& period : {whole, whole.substr(0, 3), quarter})
    names.append_range(std::array{period, cat(period, ' ', day->year())});
  for (const std::string& month : {whole, whole.substr(0, 3)}) {
    for (const char* ending : {"", "st", "nd", "rd", "th"})
      names.append_range(std::array{cat(month, ' ', day->day(), ending), cat(day->day(), ending, ' ', month)});
  }
  return names;
}

bool stands_alone(std::string_view text, std::size_t at, std::size_t end) {
  const auto goes_on = [&](std::size_t next, std::size_t beyond) {
    return next < text.size() &&
           (tools::is_word_character(text[next]) ||
            ((text[next] == '.' || text[next] == ',') && beyond < text.size() && is_digit(text[beyond])));
  };
  const bool is_the_verb =
      text.substr(at, end - at) == "may" && tools::is_among(tools::word_after(text.substr(end)), " be have not ");
  return !goes_on(at - 1, at - 2) && !goes_on(end, end + 1) && !is_the_verb;
}

// Blanks them out, the longest first. A name that all rows have tells none apart.
std::vector<RowName> take_row_names(std::string& text, const ResultSet& result) {
  std::map<std::string, RowName> known;
  for (std::size_t column = 0; column < result.columns.size(); ++column) {
    for (std::size_t row = 0; row < result.rows.size(); ++row) {
      for (std::string& name : names_of(result.rows[row][column], result.columns[column])) {
        if (text.contains(name)) known.try_emplace(std::move(name), RowName{0, column}).first->second.rows.insert(row);
      }
    }
  }
  std::vector<std::pair<std::string, RowName>> longest_first(known.begin(), known.end());
  std::ranges::stable_sort(longest_first, std::greater(), [](const auto& name) { return name.first.size(); });
  std::vector<RowName> found;
  for (auto& [words, name] : longest_first) {
    for (name.at = text.find(words); name.at != std::string::npos; name.at = text.find(words, name.at + 1)) {
      if (!stands_alone(text, name.at, name.at + words.size())) continue;
      text.replace(name.at, words.size(), words.size(), blank);
      if (name.rows.size() < result.rows.size()) found.push_back(name);
    }
  }
  std::ranges::sort(found, {}, &RowName::at);
  return found;
}

// A column is named by a word that no other column of figures has.
std::set<std::size_t> columns_named(const std::string& words, const ResultSet& result) {
  std::map<std::string, std::set<std::size_t>> by_word;
  for (std::size_t column = 0; column < result.columns.size(); ++column) {
    for (std::string word :
         holds_figures(result, column) ? name_words(result.columns[column]) : std::vector<std::string>()) {
      if (word.size() < 3 || tools::is_among(word, " total sum count num number cents minor the per and for "))
        continue;
      if (word.ends_with('s')) word.pop_back();
      by_word[word == "avg" ? "average" : word].insert(column);
    }
  }
  std::set<std::size_t> named;
  for (const auto& [word, columns] : by_word) {
    if (columns.size() == 1 && (tools::mentions(words, word) || tools::mentions(words, word + 's')))
      named.insert(*columns.begin());
  }
  return named;
}

bool ends_sentence(std::string_view rest) {
  return rest[0] == '\n' || (std::string_view(".!?").contains(rest[0]) && (rest.size() == 1 || rest[1] == ' '));
}

bool opens_clause(std::string_view rest) {
  return std::ranges::any_of(std::array{", ", "; ", " and ", " while ", " whereas ", " but ", " than ", " to ",
                                        " from ", " vs", " versus ", " against ", " compared ", " followed "},
                             [&](const char* mark) { return rest.starts_with(mark); });
}

}  // namespace

std::optional<Date> day_in(const Value& cell, const std::string& column) {
  if (const auto* year = std::get_if<std::int64_t>(&cell)) {
    const auto words = name_words(column);
    const bool is_year = !words.empty() && words.back() == "year" && *year >= 1900 && *year <= 2100;
    return is_year ? Date::of(static_cast<int>(*year), 1, 1) : std::nullopt;
  }
  const std::string text = to_text(cell);
  return Date::parse(text.size() == 4   ? text + "-01-01"
                     : text.size() == 7 ? text + "-01"
                                        : text.substr(0, 10))
      .and_then([&](Date day) { return to_double(cell) ? std::nullopt : std::optional(day); });
}

bool holds_figures(const ResultSet& result, std::size_t column) {
  return std::ranges::any_of(result.rows, [&](const Row& row) {
    return to_double(row[column]) && !day_in(row[column], result.columns[column]);
  });
}

std::vector<Sentence> sentences_in(std::string_view folded_prose, const ResultSet& result) {
  std::string text(folded_prose);
  const std::vector<RowName> names = take_row_names(text, result);
  std::vector<Sentence> sentences(1);
  for (std::size_t begin = 0, at = 0; at <= text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    const bool is_last = rest.empty() || ends_sentence(rest);
    if (!is_last && !opens_clause(rest)) continue;
    Clause& clause = sentences.back().emplace_back(std::string(folded_prose.substr(begin, at - begin)),
                                                   text.substr(begin, at - begin));
    for (const RowName& name : names) {
      if (name.at >= begin && name.at < at) clause.names.push_back({name.at - begin, name.column, name.rows});
    }
    clause.figures = claims_in(replace_all(clause.words, "_", " ")).figures;
    std::erase_if(clause.figures, [](const StatedNumber& figure) { return figure.is_place; });
    clause.columns = columns_named(clause.words, result);
    begin = std::min(at + 1, text.size());
    if (is_last) sentences.emplace_back();
  }
  return sentences;
}

}  // namespace martlet::agent
