// Writes a few questions to try on a new mart, in its own words.
#include <algorithm>

#include "base/text.h"
#include "profile/output/review.h"
#include "profile/words.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_questions = 3;

std::string said(const mart::Named& thing) {
  std::string text = join(name_words(thing.name), " ");
  const bool is_cryptic =
      !thing.synonyms.empty() && (thing.name.contains('?') || column_name(thing.name).spoken != name_words(thing.name));
  return is_cryptic ? thing.synonyms[0] : text;
}

// The better a number is for a first question, the lower.
int rank_as_figure(const mart::Column& column) {
  if (column.hidden || column.belongs_to || std::holds_alternative<mart::ColumnId>(column.unit)) return 9;
  const Words words = column_name(column.name).meaning;
  switch (column.agg) {
    case mart::Agg::sum:
      return only_of("revenue", words) || only_of("generic_amount", words) ? 0 : has_a("money", words) ? 1 : 2;
    case mart::Agg::level:
    case mart::Agg::running_total: return 3;
    case mart::Agg::average: return 4;
    case mart::Agg::unspecified:
    case mart::Agg::none: return 9;
  }
  return 9;
}

std::string figure_of(const mart::Table& table) {
  const auto best = std::ranges::min_element(table.columns, {}, rank_as_figure);
  if (best == table.columns.end() || rank_as_figure(*best) == 9) return "";
  const std::string name = said(*best);
  if (best->agg == mart::Agg::average) return name.starts_with("average") ? name : cat("average ", name);
  return best->agg == mart::Agg::sum && !name.contains("total") ? cat("total ", name) : name;
}

std::string category_of(const mart::Table& table) {
  const auto rank = [](const mart::Column& column) {
    if (column.type != Type::text || column.values.size() < 2 || column.belongs_to ||
        name_words(column.name).size() > 3)
      return 3;
    return column.values.size() > 12 ? 2 : ends_in_a("category", column_name(column.name).meaning) ? 0 : 1;
  };
  const auto best = std::ranges::min_element(table.columns, {}, rank);
  return best == table.columns.end() || rank(*best) == 3 ? "" : said(*best);
}

std::string rows_of(const mart::Table& table) {
  const std::string name = join(name_words(table.name), " ");
  Words subject = table_subject(table.name);
  if (!subject.empty() && !std::ranges::contains(name_words(name), subject.back())) {
    subject.back() = plural(subject.back());
    return join(subject, " ");
  }
  return table.synonyms.empty() ? "rows" : plural(table.synonyms[0]);
}

// The table with most to ask about: a figure, a date, and tables that it joins to.
mart::TableId main_table(const mart::Mart& mart) {
  mart::TableId best = 0;
  std::int64_t highest = -1;
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    const mart::Table& table = mart.tables[id];
    const std::int64_t score = (9 - rank_as_figure(std::ranges::min(table.columns, {}, rank_as_figure))) +
                               (figure_of(table).empty() ? 0 : 4) + (table.time ? 3 : 0) +
                               (category_of(table).empty() ? 0 : 2) +
                               std::min<std::int64_t>(std::ranges::count(mart.joins, id, &mart::Join::from), 2);
    if (score > highest) best = id;
    highest = std::max(highest, score);
  }
  return best;
}

}  // namespace

std::vector<std::string> questions_to_try(const mart::Mart& mart) {
  const mart::TableId id = main_table(mart);
  const mart::Table& table = mart.tables[id];
  const std::string rows = mart.tables.size() > 1 && rows_of(table) == "rows" ? said(table) : rows_of(table);
  std::string figure = mart.ambiguous.empty() ? figure_of(table) : "";
  if (const auto out = mart.find_metric("money_out"))
    figure = mart.metrics[*out].synonyms.empty() ? "money out" : "spending";
  const std::string counted = figure.empty() ? cat("number of ", rows) : figure;
  std::vector<std::string> questions;
  if (const std::string category = category_of(table); !category.empty())
    questions.push_back(cat(counted, " by ", category));
  if (table.time) questions.push_back(cat(counted, table.grain >= mart::Grain::quarter ? " by year" : " by month"));
  for (const mart::Join& join : mart.joins) {
    if (join.from != id || join.to == id || !join.name.empty() || !mart.tables[join.to].label ||
        rows_of(mart.tables[join.to]) == "rows")
      continue;
    questions.push_back(cat("top 5 ", rows_of(mart.tables[join.to]), " by ", counted));
    break;
  }
  questions.push_back(cat("how many ", rows, " are there?"));
  if (!figure.empty()) questions.push_back(figure);
  questions.resize(std::min(questions.size(), most_questions));
  return questions;
}

}  // namespace martlet::profile
