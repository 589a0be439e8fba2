// Compiles subquestions, and tests rows against them.
#include "metrics/lower/subquestions.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "metrics/lower/groups.h"
#include "metrics/lower/variants.h"
#include "metrics/text/formulas.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/functions.h"
#include "sql/rules/semantics.h"

namespace martlet::metrics {
namespace {

bool gives_one_row(const BoundQuestion& query) {
  return !query.listing && query.groups.empty() && query.combined.empty() && query.having.empty() && query.offset == 0;
}

// Several rows will do if they agree. If they do not, there is no value, and the answer is withdrawn.
void reduce_to_one_value(Job& job, Statement& statement) {
  statement.select.items.resize(1);
  statement.outputs.resize(1);
  statement.outputs.front().keys.clear();
  Select::Item& item = statement.select.items.front();
  const Sql different = aggregated(Function::count_distinct, item.value, "", job.dialect);
  job.add_probe(
      {.sql = cat("SELECT 1 FROM (SELECT ", different.text, " AS different FROM ", statement.select.from.front(),
                  ") AS counted WHERE different > 1"),
       .sentence = cat("More than one ", plain_words(item.name),
                       " fits, so there is no single value to use. Say which one, or the highest or the lowest."),
       .refuses = true});
  item.value = only_where(compared(different, "=", {"1"}), aggregated(Function::minimum, item.value, "", job.dialect));
  Exports exports = exports_of(job, statement, "one_" + snake_case(item.name));
  close(exports, statement);
}

// The column of `table` that a field holds: the one that a foreign key refers to, or itself if it is unique there.
std::optional<mart::ColumnId> identifying(const Field& field, mart::TableId table, const mart::Mart& mart) {
  const auto* column = std::get_if<mart::ColumnId>(&field.target);
  if (!column) return std::nullopt;
  if (column->table == table && is_unique(*column, mart)) return *column;
  const auto id = join_from(*column, mart);
  if (!id || mart.joins[*id].to != table) return std::nullopt;
  return mart::ColumnId{table, mart.joins[*id].to_columns.front()};
}

std::optional<mart::TableId> entity_in(const std::optional<Field>& field) {
  const auto* entity = field ? std::get_if<Field::Entity>(&field->target) : nullptr;
  return entity ? std::optional(entity->table) : std::nullopt;
}

struct Sides {
  std::vector<Rows::Reached> ours;
  std::vector<Sql> theirs;
};

// Rows are matched by key wherever both sides stand for rows of one table, and otherwise by what is shown.
Sides sides_of(Rows& rows, const Location& location, const Statement& chosen) {
  const mart::Mart& mart = rows.job().mart;
  const Output& output = chosen.outputs.front();
  const Sql& shown = chosen.select.items.front().value;
  const auto ours = entity_in(location.field);
  const auto theirs = entity_in(output.field);
  if (ours && ours == theirs && !key_of(mart.tables[*ours]).empty()) return {rows.key_at(location), output.keys};
  if (const auto column = ours && output.field ? identifying(*output.field, *ours, mart) : std::nullopt)
    return {{rows.value({{*column}, location.route})}, output.keys.empty() ? std::vector{shown} : output.keys};
  if (const auto column = theirs ? identifying(location.field, *theirs, mart) : std::nullopt) {
    if (key_of(mart.tables[*theirs]) == std::vector{column->column}) return {{rows.value(location)}, output.keys};
    Location row{*output.field, location.route};
    const auto own = std::get<mart::ColumnId>(location.field.target);
    if (own != *column) row.route.push_back({*join_from(own, mart)});
    return {rows.key_at(row), output.keys};
  }
  const bool labelled = output.field && null_label_of(*output.field, mart);
  Sides sides{{rows.tested(location)}, labelled && !theirs && !output.keys.empty() ? output.keys : std::vector{shown}};
  if (labelled && null_label_of(location.field, mart)) sides = {{{rows.shown(location)}}, {shown}};
  const std::vector<Field> fields{output.field.value_or(location.field), location.field};
  for (Sql* value : {&sides.ours.front().value, &sides.theirs.front()})
    *value = shared_spelling(rows.job(), fields, *value);
  return sides;
}

}  // namespace

const Statement& subquestion(Job& job, const BoundQuestion& query, Purpose purpose, std::string_view name) {
  for (const Job::Subquestion& known : job.subquestions) {
    if (known.purpose == purpose && known.query == query) return *known.statement;
  }
  ++job.depth;
  Statement statement = statement_of(job, query, purpose);
  if (statement.select.items.empty()) statement = {{.items = {{{"NULL"}, "value"}}}, {{}}, {{}}};
  Exports exports = exports_of(job, statement, name);
  close(exports, statement);
  if (purpose == Purpose::value && !gives_one_row(query)) reduce_to_one_value(job, statement);
  --job.depth;
  return *job.subquestions.emplace_back(query, purpose, std::make_shared<const Statement>(std::move(statement)))
              .statement;
}

const Statement& scalar_of(Job& job, const Derivation::Scalar& scalar) {
  const std::string name = snake_case(display_name(derived({scalar}), job.mart));
  const Statement& statement = subquestion(job, *scalar.question, Purpose::value, "overall_" + name);
  if (statement.select.items.size() != 1) job.refuse("a question that stands for a value must give one column");
  return statement;
}

const Statement& figures_of(Job& job, const Derivation::FigureOf& figure) {
  const mart::Table& table = job.mart.tables[figure.entity];
  const std::vector<std::size_t>& key = key_of(table);
  if (key.empty()) job.refuse(cat("rows of ", table.name, " have no key, so none can have a figure of its own"));
  Field owner{Field::Entity{figure.entity}, figure.via};
  if (key.size() == 1) owner.target = mart::ColumnId{figure.entity, key.front()};
  // Across a bridge from a table to itself, `via` is the far end, so the way back takes the other join.
  if (figure.via && job.mart.joins[*figure.via].from != figure.entity &&
      tables_of(*figure.figure, job.mart) == std::vector{figure.entity}) {
    const std::vector<Route> ways = routes(figure.entity, figure.entity, figure.via, job.mart);
    if (ways.size() == 1) owner.via = ways.front().front().join;
  }
  const bool of_others = figure.via && std::ranges::contains(tables_of(*figure.figure, job.mart), figure.entity);
  const auto* named = std::get_if<Measure::Named>(&figure.figure->kind);
  const auto* aggregation =
      named ? std::get_if<mart::Aggregation>(&job.mart.metrics[named->metric].definition) : nullptr;
  const bool one_aggregate = std::holds_alternative<Measure::Aggregate>(figure.figure->kind) ||
                             (aggregation && aggregation->sql.root().as<sql::Call>() &&
                              sql::is_aggregate(*aggregation->sql.root().as<sql::Call>(), job.dialect));
  return subquestion(
      job,
      {.measures = {*figure.figure}, .groups = {{owner}}, .include_empty = !one_aggregate || figure.figure->times_100},
      of_others ? Purpose::rows : Purpose::figures, cat(snake_case(singular_words(table.name)), "_figures"));
}

Condition membership(Rows& rows, const Filter::In& test, bool negated) {
  Job& job = rows.job();
  BoundQuestion query = *test.question;
  if (query.listing && query.columns.empty() && query.combined.empty())
    query.columns = {{Field{Field::Entity{*query.listing}}}};
  const Statement& chosen =
      subquestion(job, query, Purpose::rows, "chosen_" + snake_case(display_name(test.field, job.mart)));
  const auto location = rows.locate(test.field);
  if (!location) return {};
  const auto [ours, theirs] = sides_of(rows, *location, chosen);
  if (ours.size() != theirs.size()) return {};  // an obstacle has said why

  const std::string& cte = chosen.select.from.front();
  Select select{.from = {cte}};
  Condition condition;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (!are_comparable(ours[i].value.type, theirs[i].type, job.dialect))
      job.refuse(cat(display_name(test.field, job.mart), " cannot be compared with ",
                     plain_words(chosen.columns.front().name)));
    select.where.push_back(
        compared(against_times(theirs[i], job.dialect), "=", against_times(ours[i].value, job.dialect)));
    condition.needs.append_range(ours[i].needs);
    if (column_of(test.field, job.mart) || entity_in(test.field)) condition.needs.push_back(ours[i].node);
  }
  // PostgreSQL makes an anti-join of NOT EXISTS alone, while SQLite would run that once for each row.
  if (ours.size() > 1 || (negated && job.dialect->semantics.prefers_not_exists)) {
    select.items = {{{"1"}}};
    condition.sql = {"EXISTS " + bracketed(text_of(select, job.dialect)), Precedence::atom, Type::boolean, false};
  } else {
    condition.sql = compared(against_times(ours.front().value, job.dialect), "IN",
                             {cat("(SELECT ", against_times(theirs.front(), job.dialect).text, " FROM ", cte, ')')});
  }
  return negated ? Condition{complement(condition.sql)} : condition;
}

Filter as_counts(const Filter::HasEvery& test, const mart::Mart& mart) {
  const Filter::Has& has = test.has;
  const mart::TableId own = table_of(test.each, mart);
  const Field each{test.each.target};
  Measure found{Measure::Aggregate{Function::count_distinct, has.table, test.each}, has.where, has.period};
  found.filters.push_back({Filter::In{test.each, std::make_shared<const BoundQuestion>(BoundQuestion{
                                                     .listing = own, .filters = test.among, .columns = {{each}}})}});
  const Field count =
      derived({Derivation::FigureOf{has.of, std::make_shared<const Measure>(std::move(found)), has.via}});
  const Field wanted = derived({Derivation::Scalar{std::make_shared<const BoundQuestion>(
      BoundQuestion{.measures = {{Measure::Aggregate{Function::count_distinct, own, each}}}, .filters = test.among})}});
  Filter::AllOf all{{{Filter::Compare{count, Comparison::equal, wanted}},
                     {Filter::Compare{count, Comparison::greater, Value(std::int64_t{0})}}}};
  if (has.only) all.filters.push_back({has});
  return {std::move(all)};
}

}  // namespace martlet::metrics
