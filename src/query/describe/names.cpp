// Puts fields, measures and filters into words.
#include "query/describe/names.h"

#include <array>
#include <utility>

#include "base/text.h"
#include "language/inflection.h"
#include "query/calendar.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

std::string_view way_to(const Field& field, const mart::Mart& mart) {
  return field.via ? std::string_view(mart.joins[*field.via].name) : "";
}

// With its table, since a reading must tell apart two columns of one name.
std::string exact_name(const Field& field, const mart::Mart& mart) {
  const auto* column = std::get_if<mart::ColumnId>(&field.target);
  return column && way_to(field, mart).empty() ? mart.full_name(*column) : display_name(field, mart);
}

std::string shown(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text ? enclosed(one_line(*text), '\'') : to_text(value);
}

std::string_view phrase(Comparison op) {
  switch (op) {
    case Comparison::equal: return "";
    case Comparison::not_equal: return "other than ";
    case Comparison::less: return "under ";
    case Comparison::less_equal: return "at most ";
    case Comparison::greater: return "over ";
    case Comparison::greater_equal: return "at least ";
  }
  std::unreachable();
}

std::string_view phrase(Filter::Text::Match match) {
  switch (match) {
    case Filter::Text::Match::contains: return "containing";
    case Filter::Text::Match::starts_with: return "starting with";
    case Filter::Text::Match::ends_with: return "ending with";
  }
  std::unreachable();
}

std::string_view phrase(Measure::Arithmetic::Op op) {
  using enum Measure::Arithmetic::Op;
  switch (op) {
    case add: return " plus ";
    case subtract: return " minus ";
    case multiply: return " times ";
    case divide: return " over ";
    case growth: return " growth from ";
  }
  std::unreachable();
}

std::string describe_all(const std::vector<Filter>& filters, std::string_view separator, const mart::Mart& mart) {
  std::vector<std::string> parts;
  for (const Filter& filter : filters) parts.push_back(describe(filter, mart));
  return join(parts, separator);
}

std::string_view phrase(Operator op) {
  switch (op) {
    case Operator::add: return " plus ";
    case Operator::subtract: return " minus ";
    case Operator::multiply: return " times ";
    case Operator::divide: return " over ";
  }
  std::unreachable();
}

std::string question_name(const BoundQuestion& question, const mart::Mart& mart) {
  const auto* field = question.columns.empty() ? nullptr : std::get_if<Field>(&question.columns.front().of);
  if (field) return display_name(*field, mart);
  if (question.listing) return plural_words(mart.tables[*question.listing].name);
  if (!question.groups.empty()) return display_name(question.groups.front(), mart);
  return question.measures.empty() ? "nothing" : display_name(question.measures.front(), mart);
}

std::string derived_name(const Derivation& how, const mart::Mart& mart) {
  constexpr std::array parts{"year", "quarter", "month", "day", "weekday", "weekend", "hour"};
  constexpr std::array units{"seconds", "minutes", "hours", "days", "weeks", "months", "quarters", "years"};
  const auto name = [&](const Field& field) { return display_name(field, mart); };
  return std::visit(
      Overloaded{
          [](const Derivation::Literal& literal) { return shown(literal.value); },
          [](Derivation::Today) { return std::string("today"); },
          [&](const Derivation::DatePart& of) { return cat(name(of.of), ' ', parts.at(std::to_underlying(of.part))); },
          [&](const Derivation::StartOf& start) { return cat(name(start.of), ' ', name_of(start.grain)); },
          [&](const Derivation::Elapsed& span) {
            return cat(units.at(std::to_underlying(span.unit)), " from ", name(span.from), " to ", name(span.to));
          },
          [&](const Derivation::Arithmetic& sum) { return cat(name(sum.left), phrase(sum.op), name(sum.right)); },
          [&](const Derivation::Bucket& bucket) { return name(bucket.of) + " range"; },
          [&](const Derivation::Rounded& rounded) { return "rounded " + name(rounded.of); },
          [&](const Derivation::Scalar& scalar) { return question_name(*scalar.question, mart); },
          [&](const Derivation::FigureOf& of) { return display_name(*of.figure, mart); }},
      how.kind);
}

std::string describe_has(const Filter::Has& has, bool negated, const mart::Mart& mart) {
  return cat("the ", singular_words(mart.tables[has.of].name), negated ? " has no " : " has ",
             plural_words(mart.tables[has.table].name), has.period ? " " + describe(*has.period) : "",
             has.where.empty() ? "" : " where ", describe_all(has.where, " and ", mart));
}

std::string aggregate_name(const Measure::Aggregate& aggregate, const mart::Mart& mart) {
  if (!aggregate.field) return singular_words(mart.tables[aggregate.table].name) + " count";
  const std::string field = display_name(*aggregate.field, mart);
  if (aggregate.function == Function::count) return field + " count";
  if (aggregate.function == Function::count_distinct) return cat("distinct ", field, " count");
  if (aggregate.function == Function::percentile) return cat('p', aggregate.percent, ' ', field);
  const std::string_view function = name_of(aggregate.function);
  return field.starts_with(function) ? field : cat(function, ' ', field);
}

std::string per_group_name(const Measure::PerGroup& steps, const mart::Mart& mart) {
  std::vector<std::string> groups;
  for (const Group& group : steps.per) groups.push_back(display_name(group, mart));
  if (!steps.of) return join(groups, " and ") + " count";
  return cat(name_of(steps.function), ' ', display_name(*steps.of, mart), " per ", join(groups, " and "));
}

}  // namespace

std::string plain_words(std::string_view name) {
  const std::vector<std::string> words = name_words(name);
  return words.empty() ? one_line(name) : join(words, " ");
}

std::string singular_words(std::string_view name) { return language::singular(plain_words(name)); }
std::string plural_words(std::string_view name) { return language::plural(plain_words(name)); }

std::string snake_case(std::string_view words) { return replace_all(plain_words(words), " ", "_"); }

std::string display_name(const Field& field, const mart::Mart& mart) {
  const std::string_view way = way_to(field, mart);
  const auto after_way = [&](std::string_view name) {
    return way.empty() ? plain_words(name) : cat(plain_words(way), ' ', plain_words(name));
  };
  const auto of_entity = [&](Field::Entity entity) {
    if (!way.empty() && mart.joins[*field.via].to == entity.table) return plain_words(way);
    return after_way(singular_words(mart.tables[entity.table].name));
  };
  return std::visit(
      Overloaded{[&](mart::ColumnId column) { return after_way(mart.column(column).name); },
                 [&](Field::Computed computed) { return after_way(mart.dimensions[computed.dimension].name); },
                 of_entity, [&](const Field::Derived& worked_out) { return derived_name(*worked_out.how, mart); }},
      field.target);
}

std::string display_name(const Group& group, const mart::Mart& mart) {
  if (group.grain) return std::string(name_of(*group.grain));
  return group.field ? display_name(*group.field, mart) : "time";
}

std::string display_name(const Measure& measure, const mart::Mart& mart) {
  if (!measure.name.empty()) return measure.name;
  const auto inner = [&](const MeasurePointer& of) { return of ? display_name(*of, mart) : "nothing"; };
  std::string name = std::visit(
      Overloaded{[&](const Measure::Named& named) { return plain_words(mart.metrics[named.metric].name); },
                 [&](const Measure::Aggregate& aggregate) { return aggregate_name(aggregate, mart); },
                 [&](const Measure::Arithmetic& sum) { return cat(inner(sum.left), phrase(sum.op), inner(sum.right)); },
                 [&](const Measure::ShareOfTotal& share) { return "share of " + inner(share.of); },
                 [&](const Measure::Previous& previous) { return "previous " + inner(previous.of); },
                 [&](const Measure::RunningTotal& running) { return "running " + inner(running.of); },
                 [&](const Measure::Rate& rate) { return "rate of " + describe_all(rate.where, " and ", mart); },
                 [&](const Measure::Correlation& pair) {
                   return cat("correlation of ", display_name(pair.left, mart), " and ",
                              display_name(pair.right, mart));
                 },
                 [&](const Measure::Constant& constant) { return display_name(constant.value, mart); },
                 [&](const Measure::Rounded& rounded) { return inner(rounded.of); },
                 [&](const Measure::Rolling& rolling) { return "rolling " + inner(rolling.of); },
                 [&](const Measure::ToDate& so_far) { return inner(so_far.of) + " to date"; },
                 [&](const Measure::Rank& rank) { return "rank by " + inner(rank.of); },
                 [&](const Measure::PerGroup& steps) { return per_group_name(steps, mart); }},
      measure.kind);
  if (!measure.filters.empty()) name += " where " + describe_all(measure.filters, " and ", mart);
  if (measure.period) name += " " + describe(*measure.period);
  return name;
}

std::string_view name_of(Function function) {
  switch (function) {
    case Function::count: return "count";
    case Function::count_distinct: return "distinct count";
    case Function::sum: return "total";
    case Function::average: return "average";
    case Function::minimum: return "lowest";
    case Function::maximum: return "highest";
    case Function::median: return "median";
    case Function::percentile: return "percentile";
    case Function::standard_deviation: return "standard deviation";
  }
  std::unreachable();
}

std::string describe(const Filter& filter, const mart::Mart& mart) {
  const std::string_view is = filter.negated ? " is not " : " is ";
  const auto said_of = [&](const Field& field, const auto&... rest) {
    return cat(exact_name(field, mart), is, rest...);
  };
  const auto bracketed = [&](const std::vector<Filter>& filters, std::string_view separator) {
    return cat(filter.negated ? "not (" : "(", describe_all(filters, separator, mart), ')');
  };
  return std::visit(Overloaded{[&](const Filter::OneOf& test) {
                                 std::vector<std::string> values;
                                 for (const Value& value : test.values) values.push_back(shown(value));
                                 return said_of(test.field, list_of(values, "or"));
                               },
                               [&](const Filter::Compare& test) {
                                 const auto* field = std::get_if<Field>(&test.other);
                                 return said_of(test.field, phrase(test.op),
                                                field ? exact_name(*field, mart) : shown(std::get<Value>(test.other)));
                               },
                               [&](const Filter::Text& test) {
                                 return said_of(test.field, "text ", phrase(test.match), ' ', shown(test.text));
                               },
                               [&](const Filter::IsNull& test) { return said_of(test.field, "missing"); },
                               [&](const Filter::During& test) {
                                 if (!test.in_force) return said_of(test.field, describe(test.period));
                                 return cat("the ", singular_words(mart.tables[table_of(test.field, mart)].name),
                                            " is in force ", describe(test.period));
                               },
                               [&](const Filter::InSegment& test) {
                                 const mart::Segment& segment = mart.segments[test.segment];
                                 return cat("the ", singular_words(mart.tables[segment.table].name), is, "in ",
                                            plain_words(segment.name));
                               },
                               [&](const Filter::Has& test) { return describe_has(test, filter.negated, mart); },
                               [&](const Filter::HasEvery& test) {
                                 return cat(filter.negated ? "it is not so that " : "",
                                            describe_has(test.has, false, mart), " for every ",
                                            display_name(test.each, mart));
                               },
                               [&](const Filter::In& test) {
                                 return said_of(test.field, "among the chosen ", question_name(*test.question, mart));
                               },
                               [&](const Filter::AnyOf& test) { return bracketed(test.filters, " or "); },
                               [&](const Filter::AllOf& test) { return bracketed(test.filters, " and "); }},
                    filter.test);
}

std::string describe(const Threshold& threshold, const mart::Mart& mart) {
  const auto* other = std::get_if<MeasurePointer>(&threshold.other);
  return cat(display_name(*threshold.measure, mart), " is ", phrase(threshold.op),
             other ? display_name(**other, mart) : shown(std::get<Value>(threshold.other)));
}

}  // namespace martlet::query
