// "What can I ask?", "How are we doing?": questions with no one reading, which lead to some that have.
#include <algorithm>

#include "english/constructs/constructs.h"
#include "english/dialogue/understanding.h"
#include "english/parse/name_links.h"
#include "query/calendar.h"

namespace martlet::english {
namespace {

const Wording asking_for_help(
    "what (can|could|should) (i|we) ask|what (kind of |sort of |)questions|what (can you|do you) (do|know|answer|tell)|"
    "what is in (this|the|here)|what data|help|where (do|should) i start|give me some (examples|ideas)|examples");
const Wording asking_how_it_goes(
    "how (are|were) (we|things) (doing|going)|how (is|was) (it|business|the business) (going|doing)|how (is|was) "
    "business|"
    "how are things|how did we do|(give me |)(an |a |the )(overview|summary)|overview|summary|key "
    "(numbers|figures|metrics)|kpis");
const Wording small_words(
    "data|here|you|about|please|hi|hello|hey|quick|overall|lately|recently|these|days|database|mart|file|dataset|ask|"
    "available");

constexpr std::size_t most_plain_questions = 5;

// Whether the wording is all that the question says.
bool is_only(const Wording& wording, const Tokens& tokens) {
  return std::ranges::any_of(wording.in(tokens), [&](const Wording::Found& words) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool inside = at >= words.first && at < words.last;
      if (!inside && tokens[at].kind != Token::Kind::sign && !is_function_word(tokens[at]) &&
          !small_words.has(tokens[at]))
        return false;
    }
    return true;
  });
}

// The mart's metrics in its own order, and then counts of rows; of these tables first.
std::vector<Measure> main_figures(const Listener& listener, std::vector<TableId> tables) {
  constexpr std::size_t most_figures = 8;
  const Schema& schema = listener.lexicon.schema;
  const mart::Mart& mart = schema.mart();
  std::vector<Measure> figures;
  const auto add = [&](Measure measure) {
    if (figures.size() < most_figures && !std::ranges::contains(figures, measure))
      figures.push_back(std::move(measure));
  };
  const auto add_metrics = [&](const auto& wanted) {
    for (std::size_t id = 0; id < mart.metrics.size() && figures.size() < most_figures; ++id) {
      const Measure measure{Measure::Named{id}};
      if (schema.policy().metric_access(id) == bind::Access::visible && wanted(schema.table_of(measure))) add(measure);
    }
  };
  for (const TableId table : tables) {
    if (schema.policy().table_access(table) == bind::Access::visible) add(*count_of(table));
  }
  add_metrics([&](TableId table) {
    return std::ranges::any_of(tables, [&](TableId named) { return schema.reaches(table, named); });
  });
  add_metrics([](TableId) { return true; });
  for (TableId table = 0; table < mart.tables.size() && figures.size() < most_figures; ++table) {
    if (schema.policy().table_access(table) == bind::Access::visible) add(*count_of(table));
  }
  return figures;
}

}  // namespace

std::vector<Field> dimensions_of(const Schema& schema, const JoinPaths& paths, TableId table) {
  constexpr std::size_t most_dimensions = 8;
  constexpr std::size_t most_tables = 8;
  const mart::Mart& mart = schema.mart();
  std::vector<Field> fields;
  std::vector<TableId> tables{table};
  for (std::size_t next = 0; next < std::min(tables.size(), most_tables); ++next) {
    const mart::Table& entry = mart.tables[tables[next]];
    const auto add = [&](const Field& field) {
      if (fields.size() < most_dimensions && schema.access_of(field) == bind::Access::visible) fields.push_back(field);
    };
    if (next > 0 && entry.label && !entry.time) add({Field::Entity{tables[next]}});
    for (std::size_t index = 0; index < entry.columns.size(); ++index) {
      const Field field{ColumnId{tables[next], index}};
      if (entry.columns[index].values.size() > 1 && schema.canonical(field) == field) add(field);
    }
    for (const Step step : paths.steps_from(tables[next])) {
      if (!step.down && !std::ranges::contains(tables, step.destination(mart)))
        tables.push_back(step.destination(mart));
    }
  }
  return fields;
}

void offer_plain_questions(const Listener& listener, Understanding& understanding, std::vector<TableId> tables) {
  const Schema& schema = listener.lexicon.schema;
  const std::size_t wanted = tables.empty() ? most_plain_questions : 3;
  for (const Measure& figure : main_figures(listener, std::move(tables))) {
    if (understanding.options.size() >= wanted) break;
    const TableId table = schema.table_of(figure);
    const std::vector<Field> dimensions = dimensions_of(schema, listener.lexicon.paths, table);
    const std::size_t before = understanding.options.size();
    BoundQuestion question{.measures = {figure}};
    if (before % 2 == 0 && schema.mart().tables[table].time && !is_row_count(figure)) {
      question.groups = {{{}, TimeGrain::month}};
    } else if (!dimensions.empty() && before > 0) {
      question.groups = {{dimensions[before % dimensions.size()]}};
    }
    offer(listener, understanding, question);
    if (understanding.options.size() == before && !question.groups.empty())
      offer(listener, understanding, {.measures = {figure}});
  }
}

std::optional<Understanding> answer_opener(const Listener& listener, const Tokens& tokens) {
  if (is_only(asking_for_help, tokens)) {
    Understanding understanding = question_back(
        "question", "Ask for a figure, a breakdown, a ranking or a list, in your own words. For example:");
    offer_plain_questions(listener, understanding, {});
    return understanding;
  }
  if (!is_only(asking_how_it_goes, tokens)) return std::nullopt;
  Understanding understanding =
      question_back("metric_definition", "That depends on what you measure. These are good places to start:");
  const mart::Mart& mart = listener.session.mart();
  for (const Measure& figure : main_figures(listener, {})) {
    if (understanding.options.size() >= 3) break;
    BoundQuestion question{.measures = {figure, figure}};
    const TimeGrain grain = understanding.options.empty() ? TimeGrain::year : TimeGrain::month;
    const int latest = grain == TimeGrain::year ? 0 : -1;
    question.measures[0].period = query::period_holding(listener.today, grain, mart, latest);
    question.measures[1].period = query::period_holding(listener.today, grain, mart, latest - 1);
    offer(listener, understanding, question);
  }
  offer_plain_questions(listener, understanding, {});
  return understanding;
}

}  // namespace martlet::english
