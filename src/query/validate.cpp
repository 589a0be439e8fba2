#include "query/validate.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "query/calendar.h"
#include "query/describe/names.h"
#include "query/logic.h"
#include "query/quantity.h"
#include "query/tables.h"
#include "query/type_checks.h"

namespace martlet::query {
namespace {

// Each part is checked before anything is asked of it, so that a null pointer is never followed.
class Validator : TypeChecks {
 public:
  using TypeChecks::TypeChecks;

  Status check(const BoundQuestion& question) const {
    if (!question.listing && question.measures.empty() && question.groups.empty())
      return bad_input("the question asks for nothing; give a figure, or a table to list");
    if (question.listing && (!question.measures.empty() || !question.groups.empty() || !question.having.empty()))
      return bad_input("a list of rows has no figures or groups; show figure_of(TABLE, FIGURE) instead");
    const Around around{question.groups.size(), question.filters};
    for (const Group& group : question.groups) TRY(check(group));
    TRY(check_rows(question.filters, {}, question.period, question.time));
    for (const Measure& measure : question.measures) TRY(check(measure, around));
    TRY(check(question.having, around));
    for (const Term& term : question.columns) TRY(check(term, question));
    for (const Order& order : question.order) TRY(check(order.term, question));
    for (const Field& field : question.rows_per) TRY(check(field));
    TRY(check_indexes(question.limit_per, around));
    if (question.limit == 0) return bad_input("a limit of 0 leaves no rows; leave it out for all");
    if (question.offset > 0 && !question.listing && question.groups.empty())
      return bad_input("with no groups there is one row, so an offset leaves none");
    for (const auto& combination : question.combined) TRY(check_combination(question, combination));
    return {};
  }

 private:
  // What the question says of a figure inside it.
  struct Around {
    std::size_t groups = 0;
    std::span<const Filter> filters;
  };

  static Status present(const auto& pointer) {
    return pointer ? Status() : bad_input("a part of the question is missing");
  }

  static Status check_indexes(const std::vector<std::size_t>& indexes, const Around& around) {
    if (std::ranges::all_of(indexes, [&](std::size_t index) { return index < around.groups; })) return {};
    return bad_input("the question refers to a group that it does not have");
  }

  Status check(const Term& term, const BoundQuestion& question) const {
    const auto among = [](std::size_t index, std::size_t count) {
      return index < count ? Status()
                           : bad_input("the question shows or sorts by a group or a figure that it does not have");
    };
    return std::visit(Overloaded{[&](Term::OfGroup of) { return among(of.index, question.groups.size()); },
                                 [&](Term::OfMeasure of) { return among(of.index, question.measures.size()); },
                                 [&](const Field& field) { return check(field); }},
                      term.of);
  }

  Status check_combination(const BoundQuestion& question, const BoundQuestion::Combination& combination) const {
    TRY(present(combination.with));
    TRY(check(*combination.with));
    const std::vector<Quantity> own = column_quantities(question, mart_);
    const std::vector<Quantity> other = column_quantities(*combination.with, mart_);
    if (own.empty() && other.empty() && question.listing == combination.with->listing) return {};
    if (own.empty() || own.size() != other.size())
      return bad_input("questions that are combined need like columns; give each the same number after \"show\"");
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (comparable(own[i], other[i])) continue;
      return bad_input(cat("column ", i + 1, " is ", in_words(own[i]), " in one question and ", in_words(other[i]),
                           " in the other; show like columns, in the same order"));
    }
    return {};
  }

  // ---- Values ----

  Status check_date(const Field& field) const {
    TRY(check(field));
    return is_dated(field) ? Status() : bad_input(cat(said(field), ", where a date is needed; name a date column"));
  }

  Status check(const Group& group) const {
    if (!group.field) return present(group.grain);
    TRY(group.grain ? check_date(*group.field) : check(*group.field));
    if (!leaves_of(*group.field).empty()) return {};
    return bad_input(cat(display_name(*group.field, mart_), " is the same for every row, so it makes no groups"));
  }

  Status check(const Field& field) const {
    const auto* worked_out = std::get_if<Field::Derived>(&field.target);
    if (worked_out == nullptr) return {};
    TRY(present(worked_out->how));
    return std::visit([&](const auto& kind) { return check_derived(kind); }, worked_out->how->kind);
  }

  static Status check_derived(const Derivation::Literal& /*literal*/) { return {}; }
  static Status check_derived(Derivation::Today /*today*/) { return {}; }
  Status check_derived(const Derivation::DatePart& part) const { return check_date(part.of); }
  Status check_derived(const Derivation::StartOf& start) const { return check_date(start.of); }
  Status check_derived(const Derivation::Elapsed& span) const {
    TRY(check_date(span.from));
    TRY(check_date(span.to));
    return span.from == span.to ? bad_input("the time from a date to itself is always 0; name two dates") : Status();
  }
  Status check_derived(const Derivation::Arithmetic& sum) const {
    TRY(check(sum.left));
    TRY(check(sum.right));
    return check_arithmetic(sum.op, sum.left, sum.right);
  }
  Status check_derived(const Derivation::Bucket& bucket) const {
    TRY(check(bucket.of));
    TRY(check_number(bucket.of, "put into ranges"));
    if (const auto* width = std::get_if<Value>(&bucket.width_or_edges))
      return to_double(*width) > 0 ? Status() : bad_input("the width of a bucket is a number above 0");
    const auto& edges = std::get<std::vector<Value>>(bucket.width_or_edges);
    const bool rise = !edges.empty() && to_double(edges.front()) &&
                      std::ranges::adjacent_find(edges, std::greater_equal(), to_double) == edges.end();
    return rise ? Status() : bad_input("the edges of buckets are numbers, from the lowest to the highest");
  }
  Status check_derived(const Derivation::Rounded& rounded) const {
    TRY(check(rounded.of));
    return check_number(rounded.of, "rounded");
  }
  Status check_derived(const Derivation::Scalar& scalar) const {
    TRY(present(scalar.question));
    const BoundQuestion& question = *scalar.question;
    TRY(check(question));
    if (column_quantities(question, mart_).size() != 1)
      return bad_input("a question that stands for a value must have one column; name it after \"show\"");
    if (!question.groups.empty() && question.limit != 1 && question.filters.empty() && question.having.empty())
      return bad_input("a question that stands for a value must have one row; write \"limit 1\", or test with \"in\"");
    return {};
  }
  Status check_derived(const Derivation::FigureOf& own) const { return check(own.figure, {}); }

  // ---- Conditions ----

  static Status check(const std::optional<Period>& period) {
    if (!period || !period->start || !period->end || *period->start < *period->end) return {};
    return bad_input("the period ends before it starts");
  }

  Status check_rows(std::span<const Filter> filters, std::span<const Filter> around,
                    const std::optional<Period>& period = {}, std::optional<mart::ColumnId> time = {}) const {
    for (const Filter& filter : filters)
      TRY(std::visit([&](const auto& test) { return check_test(test); }, filter.test));
    TRY(check(period));
    if (time) TRY(check_date({*time}));
    return check_can_hold(filters, around, mart_);
  }

  Status check_tested(const Field& field) const {
    TRY(check(field));
    if (!derived_as<Derivation::Literal>(field)) return {};
    return bad_input(cat(display_name(field, mart_), " is a constant, so a test of it is the same for every row; name ",
                         "a column, without single quotes"));
  }

  Status check_value(const Field& field, Comparison op, const Value& value) const {
    const auto column = column_of(field, mart_);
    const auto* text = std::get_if<std::string>(&value);
    if (column && text && mart_.column(*column).null_label == *text) return {};
    if (quantity_of(value).kind == Kind::date && is_dated(field)) return {};
    return check_constant(field, op, value);
  }

  Status check_test(const Filter::OneOf& test) const {
    TRY(check_tested(test.field));
    if (test.values.empty()) return bad_input("a list of values is empty, so nothing is in it");
    for (const Value& value : test.values) TRY(check_value(test.field, Comparison::equal, value));
    return {};
  }
  Status check_test(const Filter::Compare& test) const {
    TRY(check_tested(test.field));
    const auto* other = std::get_if<Field>(&test.other);
    if (other == nullptr) return check_value(test.field, test.op, std::get<Value>(test.other));
    TRY(check(*other));
    if (*other == test.field) {
      return bad_input(cat(display_name(test.field, mart_), " is compared with itself, which is the same for every ",
                           "row; name another value, or the join that leads to it"));
    }
    return check_alike(test.field, *other, "compared");
  }
  Status check_test(const Filter::Text& test) const {
    TRY(check_tested(test.field));
    return test.text.empty() ? bad_input("all text holds the empty text; give some letters") : Status();
  }
  Status check_test(const Filter::IsNull& test) const { return check_tested(test.field); }
  Status check_test(const Filter::During& test) const {
    TRY(check_date(test.field));
    return check(std::optional(test.period));
  }
  static Status check_test(const Filter::InSegment& /*test*/) { return {}; }
  Status check_test(const Filter::Has& test) const {
    if (test.only && test.where.empty())
      return bad_input("has_only needs the condition that all rows meet, after \"where\"");
    return check_rows(test.where, {}, test.period);
  }
  Status check_test(const Filter::HasEvery& test) const {
    TRY(check_test(test.has));
    TRY(check_tested(test.each));
    return check_rows(test.among, {});
  }
  Status check_test(const Filter::In& test) const {
    TRY(check_tested(test.field));
    TRY(present(test.question));
    TRY(check(*test.question));
    const std::vector<Quantity> columns = column_quantities(*test.question, mart_);
    // A row is matched by its key, whatever it is shown as.
    if (columns.empty() || std::holds_alternative<Field::Entity>(test.field.target) ||
        comparable(quantity_of(test.field, mart_), columns.front()))
      return {};
    return bad_input(cat(said(test.field), ", and the question's first column is ", in_words(columns.front()),
                         "; name a like one after \"show\""));
  }
  Status check_test(const Filter::AnyOf& test) const {
    TRY(present(!test.filters.empty()));
    for (const Filter& filter : test.filters) TRY(check_rows({&filter, 1}, {}));
    return check_can_fail(test.filters, mart_);
  }
  Status check_test(const Filter::AllOf& test) const {
    TRY(present(!test.filters.empty()));
    return check_rows(test.filters, {});
  }

  // ---- Figures ----

  Status check(const std::vector<Threshold>& thresholds, const Around& around) const {
    for (const Threshold& threshold : thresholds) {
      TRY(check(threshold.measure, around));
      const auto* other = std::get_if<MeasurePointer>(&threshold.other);
      if (other == nullptr) {
        TRY(check_constant(*threshold.measure, threshold.op, std::get<Value>(threshold.other)));
        continue;
      }
      TRY(check(*other, around));
      if (**other == *threshold.measure) {
        return bad_input(cat(display_name(**other, mart_), " is compared with itself; for its value over all groups, ",
                             "write it in braces"));
      }
      TRY(check_alike(*threshold.measure, **other, "compared"));
    }
    return check_can_hold(thresholds, mart_);
  }

  Status check(const MeasurePointer& measure, const Around& around) const {
    TRY(present(measure));
    return check(*measure, around);
  }

  Status check(const Measure& measure, const Around& around) const {
    TRY(check_rows(measure.filters, around.filters, measure.period, measure.time));
    TRY(std::visit([&](const auto& kind) { return check_kind(kind, around); }, measure.kind));
    if (!measure.times_100) return {};
    const Measure plain{measure.kind};
    if (quantity_of(plain, mart_).kind != Kind::money) return check_number(plain, "made a percentage");
    return bad_input(cat(said(plain), ", not a fraction; write percent(share(FIGURE)), or divide it by something"));
  }

  Status check_operand(const MeasurePointer& measure, const Around& around, std::string_view use) const {
    TRY(check(measure, around));
    return check_number(*measure, use);
  }

  template <class Part>
  Status check_function(Function function, double percent, const Part& operand) const {
    if (function == Function::percentile && !(percent >= 0 && percent <= 100))
      return bad_input("a percentile is from 0 to 100, as in percentile(VALUE, 95)");
    const bool takes_any =
        function <= Function::count_distinct || function == Function::minimum || function == Function::maximum;
    return takes_any ? Status() : check_number(operand, function == Function::sum ? "added up" : "averaged");
  }

  static Status check_step(std::optional<TimeGrain> step, int steps) {
    if (steps < 1) return bad_input("a window has at least one step");
    if (!step || !is_cyclic(*step)) return {};
    return bad_input(cat("the ", name_of(*step), " is no length of time; write day, week, month or the like"));
  }

  static Status check_has_groups(const std::vector<std::size_t>& within, const Around& around, std::string_view what) {
    TRY(check_indexes(within, around));
    for (std::size_t index = 0; index < around.groups; ++index) {
      if (!std::ranges::contains(within, index)) return {};
    }
    return bad_input(cat("a ", what, " is among groups, and with only one it is always 1; name them after \"by\", ",
                         "and not all after \"within\""));
  }

  static Status check_kind(const Measure::Named& /*named*/, const Around& /*around*/) { return {}; }
  Status check_kind(const Measure::Aggregate& aggregate, const Around& /*around*/) const {
    const bool counts = aggregate.function <= Function::count_distinct;
    if (!aggregate.field)
      return counts ? Status() : bad_input(cat("the ", name_of(aggregate.function), " needs a column"));
    TRY(check(*aggregate.field));
    const bool picks = aggregate.function == Function::minimum || aggregate.function == Function::maximum;
    if (!counts && !picks && std::holds_alternative<Field::Entity>(aggregate.field->target)) {
      return bad_input(cat("a row has no ", name_of(aggregate.function),
                           "; count the rows, or name one of the columns of ",
                           mart_.tables[table_of(*aggregate.field, mart_)].name));
    }
    return check_function(aggregate.function, aggregate.percent, *aggregate.field);
  }
  Status check_kind(const Measure::Rate& rate, const Around& around) const {
    TRY(present(!rate.where.empty()));
    TRY(check_rows(rate.where, around.filters));
    if (!std::ranges::all_of(rate.where,
                             [&](const Filter& test) { return std::ranges::contains(around.filters, test); }))
      return {};
    return bad_input("the rate's condition also filters the question, so it is always 1; write it once");
  }
  Status check_kind(const Measure::Correlation& pair, const Around& /*around*/) const {
    for (const Field* side : {&pair.left, &pair.right}) {
      TRY(check_tested(*side));
      TRY(check_number(*side, "correlated"));
    }
    return pair.left == pair.right ? bad_input("a value's correlation with itself is always 1; name two") : Status();
  }
  Status check_kind(const Measure::Constant& constant, const Around& /*around*/) const { return check(constant.value); }
  Status check_kind(const Measure::Rounded& rounded, const Around& around) const {
    return check_operand(rounded.of, around, "rounded");
  }
  Status check_kind(const Measure::Arithmetic& sum, const Around& around) const {
    TRY(check(sum.left, around));
    TRY(check(sum.right, around));
    const bool is_growth = sum.op == Measure::Arithmetic::Op::growth;
    return check_arithmetic(is_growth ? Operator::subtract : static_cast<Operator>(sum.op), *sum.left, *sum.right);
  }
  Status check_kind(const Measure::ShareOfTotal& share, const Around& around) const {
    TRY(check_operand(share.of, around, "shared out"));
    return check_has_groups(share.within, around, "share");
  }
  Status check_kind(const Measure::Previous& previous, const Around& around) const {
    TRY(check(previous.of, around));
    return check_step(previous.step, previous.steps);
  }
  Status check_kind(const Measure::RunningTotal& running, const Around& around) const {
    return check_operand(running.of, around, "added up");
  }
  Status check_kind(const Measure::Rolling& rolling, const Around& around) const {
    TRY(check(rolling.of, around));
    if (rolling.function == Function::percentile)
      return bad_input("a rolling figure takes no percentile; write median");
    if (rolling.function) TRY(check_function(*rolling.function, 0, *rolling.of));
    return check_step(rolling.step, rolling.steps);
  }
  Status check_kind(const Measure::ToDate& so_far, const Around& around) const {
    TRY(check(so_far.of, around));
    return check_step(so_far.grain, 1);
  }
  Status check_kind(const Measure::Rank& rank, const Around& around) const {
    TRY(check(rank.of, around));
    return check_has_groups(rank.within, around, "rank");
  }
  Status check_kind(const Measure::PerGroup& steps, const Around& around) const {
    TRY(present(!steps.per.empty() && (steps.of || steps.function == Function::count)));
    for (const Group& group : steps.per) TRY(check(group));
    const Around inner{around.groups + steps.per.size(), around.filters};
    if (steps.of) TRY(check(*steps.of, inner));
    if (steps.of) TRY(check_function(steps.function, steps.percent, *steps.of));
    return check(steps.having, inner);
  }
};

}  // namespace

Status validate(const BoundQuestion& question, const mart::Mart& mart) { return Validator(mart).check(question); }

}  // namespace martlet::query
