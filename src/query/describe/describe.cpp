// The reading of a question. Phrases come from Wording; this adds what the mart says that they mean, and the joins.
#include "query/describe/describe.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "query/calendar.h"
#include "query/describe/names.h"
#include "query/describe/wording.h"
#include "query/routes.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

void add_line(std::vector<std::string>& lines, std::string line) {
  if (!line.empty() && !std::ranges::contains(lines, line)) lines.push_back(std::move(line));
}

// Goes through every part of a question, for the mart's definitions and the joins that each rests on.
class Glossary {
 public:
  explicit Glossary(const policy::Policy& policy) : policy_(policy), mart_(policy.mart()) {}

  std::vector<std::string> metrics;
  std::vector<std::string> others;  // columns, dimensions and segments
  std::vector<std::string> joins;

  void add(const BoundQuestion& question) {
    Tables from = question.listing ? Tables{*question.listing} : Tables();
    for (const Measure& measure : question.measures) from.append_range(add(measure));
    for (const Threshold& threshold : question.having) from.append_range(add(threshold));
    if (from.empty()) from.push_back(subject_table(question, mart_));
    add(question.groups, from);
    add(question.filters, from);
    if (question.time) add(Field{*question.time}, from);
    for (const Field& field : question.rows_per) add(field, from);
    for (const Term& term : question.columns) add(term, from);
    for (const Order& order : question.order) add(order.term, from);
    for (const auto& combination : question.combined) add(*combination.with);
  }

 private:
  using Tables = std::vector<mart::TableId>;

  static std::string defined(std::string_view name, std::string_view description) {
    std::string text = one_line(trim(description));
    if (text.ends_with('.')) text.pop_back();
    // A capital that only opens the sentence goes.
    if (text.size() > 1 && text[1] == ascii_lower(text[1])) text[0] = ascii_lower(text[0]);
    return cat(name, ": ", text);
  }

  void define(const mart::Named& thing, std::string_view sql) {
    const std::string name = plain_words(thing.name);
    if (!thing.description.empty()) return add_line(others, defined(name, thing.description));
    if (!sql.empty()) add_line(others, cat(name, " is ", one_line(sql)));
  }

  void add_metric(mart::MetricId id) {
    const mart::Metric& metric = mart_.metrics[id];
    const std::string name = metric_words(id, mart_);
    if (!metric.description.empty()) return add_line(metrics, defined(name, metric.description));
    const std::string over_time = mart::describe_over_time(metric, mart_);
    const std::string ending = over_time.empty() ? "" : ", " + over_time;
    if (const auto* plain = std::get_if<mart::Aggregation>(&metric.definition)) {
      return add_line(metrics,
                      cat(name, " is ", plain->percentile ? cat("percentile ", *plain->percentile, " of ") : "",
                          one_line(plain->sql.text()), " over ", plural_words(mart_.tables[plain->table].name),
                          plain->where ? " where " + one_line(plain->where->text()) : "", ending));
    }
    const auto& formula = std::get<mart::Formula>(metric.definition);
    const std::size_t known = metrics.size();
    add_line(metrics, cat(name, " is ", one_line(formula.tree.text), ending));
    if (metrics.size() == known) return;
    for (const auto& [node, operand] : formula.operands) add_metric(operand);
  }

  void add_route(mart::TableId from, mart::TableId to, std::optional<mart::JoinId> via) {
    const std::vector<Route> ways = routes(from, to, via, mart_);
    if (ways.size() != 1) return;
    for (const Step& step : ways.front()) {
      if (!policy::usable(policy_.join_access(step.join))) continue;
      const mart::Join& link = mart_.joins[step.join];
      std::vector<std::string> columns;
      for (const std::size_t column : link.from_columns)
        columns.push_back(plain_words(mart_.column({link.from, column}).name));
      const std::string parent = singular_words(mart_.tables[link.to].name);
      add_line(joins,
               cat("each ", singular_words(mart_.tables[link.from].name), " is matched to its ",
                   link.name.empty() ? parent
                                     : cat(plain_words(link.name), " among ", plural_words(mart_.tables[link.to].name)),
                   " by ", list_of(columns, "and")));
    }
  }

  void add(const Term& term, const Tables& from) {
    if (const auto* field = std::get_if<Field>(&term.of)) add(*field, from);
  }

  void add(const std::vector<Group>& groups, const Tables& from) {
    for (const Group& group : groups) {
      if (group.field) add(*group.field, from);
    }
  }

  void add(const Field& field, const Tables& from) {
    if (const auto* scalar = derived_as<Derivation::Scalar>(field)) add(*scalar->question);
    if (const auto* own = derived_as<Derivation::FigureOf>(field)) {
      const Tables below = add(*own->figure);
      for (const mart::TableId table : below) add_route(table, own->entity, own->via);
    }
    if (std::holds_alternative<Field::Derived>(field.target)) {
      for (Field& operand : operands_of(field)) add(Field{operand.target, operand.via ? operand.via : field.via}, from);
      return;
    }
    if (const auto* column = std::get_if<mart::ColumnId>(&field.target)) define(mart_.column(*column), "");
    if (const auto* computed = std::get_if<Field::Computed>(&field.target)) {
      const mart::Dimension& dimension = mart_.dimensions[computed->dimension];
      define(dimension, dimension.age ? mart::describe(*dimension.age, mart_) : std::string(dimension.sql.text()));
    }
    for (const mart::TableId table : from)
      add_route(table, table_of(as_seen_from(table, field, mart_), mart_), field.via);
  }

  void add(const Filter::Has& has) {
    add_route(has.of, has.table, has.via);
    add(has.where, {has.table});
  }

  void add(const std::vector<Filter>& filters, const Tables& from) {
    for (const Filter& filter : filters) {
      for (const Field& field : fields_of(filter, mart_)) add(field, from);
      const auto of_segment = [&](const Filter::InSegment& test) {
        define(mart_.segments[test.segment], mart_.segments[test.segment].where.text());
      };
      const auto of_every = [&](const Filter::HasEvery& test) {
        add(test.has);
        add(test.each, {test.has.table});
        add(test.among, {table_of(test.each, mart_)});
      };
      std::visit(
          Overloaded{[&](const Filter::Has& test) { add(test); }, [&](const Filter::In& test) { add(*test.question); },
                     [&](const Filter::AnyOf& test) { add(test.filters, from); },
                     [&](const Filter::AllOf& test) { add(test.filters, from); }, [](const Filter::OneOf&) {},
                     [](const Filter::Compare&) {}, [](const Filter::Text&) {}, [](const Filter::IsNull&) {},
                     [](const Filter::During&) {}, of_segment, of_every},
          filter.test);
    }
  }

  Tables add(const Threshold& threshold) {
    Tables tables = add(*threshold.measure);
    if (const auto* other = std::get_if<MeasurePointer>(&threshold.other)) tables.append_range(add(**other));
    return tables;
  }

  // Gives the tables that it is over.
  Tables add(const Measure& measure) {
    Tables from = tables_of(measure, mart_);
    const auto of_steps = [&](const Measure::PerGroup& steps) {
      if (steps.of) add(*steps.of);
      for (const Threshold& threshold : steps.having) add(threshold);
      add(steps.per, from);
    };
    std::visit(Overloaded{[&](const Measure::Named& named) { add_metric(named.metric); },
                          [&](const Measure::Aggregate& aggregate) {
                            if (aggregate.field) add(*aggregate.field, from);
                          },
                          [&](const Measure::Rate& rate) { add(rate.where, from); },
                          [&](const Measure::Correlation& pair) {
                            add(pair.left, from);
                            add(pair.right, from);
                          },
                          [&](const Measure::Constant& constant) { add(constant.value, from); },
                          [&](const Measure::Arithmetic& sum) {
                            add(*sum.left);
                            add(*sum.right);
                          },
                          of_steps, [&](const auto& over_one) { add(*over_one.of); }},
               measure.kind);
    add(measure.filters, from);
    return from;
  }

  const policy::Policy& policy_;
  const mart::Mart& mart_;
};

std::vector<std::string> period_columns(const BoundQuestion& question, const policy::Policy& policy) {
  const mart::Mart& mart = policy.mart();
  std::vector<std::string> names;
  for (const mart::ColumnId time : times_of(question, mart)) {
    if (policy::usable(policy.column_access(time)))
      names.push_back(cat(singular_words(mart.tables[time.table].name), "'s ", plain_words(mart.column(time).name)));
  }
  return names;
}

}  // namespace

std::vector<std::string> describe(const BoundQuestion& question, const policy::Policy& policy) {
  const Wording words(policy, question);
  Glossary glossary(policy);
  glossary.add(question);
  std::vector<std::string> lines;
  std::vector<std::string> shown;
  for (const Term& term : question.columns) shown.push_back(words.term(term, question));
  if (question.listing) {
    lines.push_back(cat(question.distinct ? "the different values of " : "", list_of(shown, "and"),
                        shown.empty() ? "" : " for ", question.distinct ? "" : "each of ", "the ",
                        words.rows(*question.listing)));
  }
  for (const Measure& measure : question.measures) {
    const bool is_bare_metric = std::holds_alternative<Measure::Named>(measure.kind) && measure.filters.empty() &&
                                !measure.period && !measure.time && !measure.times_100;
    if (!is_bare_metric) add_line(lines, words.measure(measure));
  }
  lines.append_range(glossary.metrics);
  if (!question.groups.empty()) lines.push_back("by " + words.groups(question.groups));
  if (question.include_empty) lines.emplace_back("groups with no rows are included");
  for (const Filter& filter : question.filters)
    lines.push_back("only where " + words.conditions({&filter, 1}, Wording::Style::statement));
  if (question.period) {
    const std::vector<std::string> columns = period_columns(question, policy);
    lines.push_back(
        cat(describe(*question.period), columns.empty() ? "" : ", going by the ", list_of(columns, "and the")));
  }
  for (const Threshold& threshold : question.having) lines.push_back("only where " + words.threshold(threshold));
  add_line(lines, words.ranking(question));
  for (const auto& [op, with] : question.combined) {
    constexpr std::array leads{"together with the ", "only those that are also among the ", "except the "};
    lines.push_back(leads.at(std::to_underlying(op)) + Wording(policy, *with).whole(*with));
  }
  lines.append_range(glossary.others);
  lines.append_range(glossary.joins);
  return lines;
}

}  // namespace martlet::query
