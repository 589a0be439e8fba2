// Resolves figures, and conditions on them.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/default_measure.h"
#include "query/resolve/resolver.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

constexpr int most_window_steps = 10'000;
constexpr int most_figure_places = 18;

MeasurePointer shared_measure(Measure measure) { return std::make_shared<const Measure>(std::move(measure)); }

template <class Enum>
std::optional<Enum> word_in(const Node& node, std::string_view key) {
  const Node* word = node.find(key);
  return word ? std::optional(static_cast<Enum>(construct_named(to_text(word->value))->variant)) : std::nullopt;
}

double percent_in(const Node& node) {
  return node.find("percent") ? to_double(node.at("percent").value).value_or(0) : 0;
}

Comparison opposite(Comparison op) {
  using enum Comparison;
  switch (op) {
    case equal: return not_equal;
    case not_equal: return equal;
    case less: return greater_equal;
    case less_equal: return greater;
    case greater: return less_equal;
    case greater_equal: return less;
  }
  std::unreachable();
}

}  // namespace

const Measure* Resolver::measure_called(const Node& name, const Scope& scope) {
  const auto found = std::ranges::find_if(scope.measures, [&](const Measure& known) {
    return name.name.size() == 1 && !known.name.empty() && same_name(known.name, name.name.front());
  });
  return found == scope.measures.end() ? nullptr : &*found;
}

bool Resolver::is_figure(const Node& node, Home home) const {
  if (is(node, Kind::name)) {
    if (!names_.is_metric(join(node.name, "."))) return false;
    return !names_.field(node.name, home).has_value();
  }
  if (is(node, Kind::round)) return is_figure(node.at("of"), home);
  if (is(node, Kind::arithmetic)) return is_figure(node.at("left"), home) || is_figure(node.at("right"), home);
  return node.construct->is_figure();
}

mart::TableId Resolver::table_under(const Field& field, Home home) const {
  const std::vector<Field> leaves = leaves_of(field);
  if (leaves.empty()) return home.value_or(0);
  mart::TableId lowest = table_of(field, mart_);
  for (const Field& leaf : leaves) {
    if (leaf.via && leads_to(mart_.joins[*leaf.via].from, lowest, mart_)) lowest = mart_.joins[*leaf.via].from;
  }
  return lowest;
}

Resolved<Measure> Resolver::measure(const Node& node, const Scope& scope) const {
  Resolved<Measure> found = bare_measure(node, scope);
  if (!found && !node.written.empty() && names_.is_metric(node.written))
    return Measure{Measure::Named{TRY(at_node(node, names_.metric(node.written)))}};
  if (!found || is(node, Kind::question)) return found;
  const std::vector<mart::TableId> tables = tables_of(*found, mart_);
  const Scope own{tables.empty() ? scope.home : tables.front()};
  found->filters.append_range(TRY(filters(node.all("filters"), own)));
  // What is set nearer the figure stands.
  if (const auto period = TRY(period_in(node)); !found->period) found->period = period;
  if (const auto time = TRY(time_in(node, own.home)); !found->time) found->time = time;
  return found;
}

Resolved<Measure> Resolver::named_measure(const Node& node, const Scope& scope) const {
  const std::string name = join(node.name, ".");
  Resolved<mart::MetricId> metric = at_node(node, names_.metric(name));
  if (metric) return Measure{Measure::Named{*metric}};
  if (metric.error().kind != FormError::Kind::invalid) return std::unexpected(metric.error());
  if (const Measure* called = measure_called(node, scope))
    return Measure{called->kind, called->filters, called->period, called->time, called->times_100};
  const Resolved<Field> found = named_field(node, scope.home);
  if (!found) {
    const bool says_more =
        node.name.size() > 1 || !node.syntax_error.empty() || found.error().kind != FormError::Kind::invalid;
    return std::unexpected(says_more ? found.error() : metric.error());
  }
  const std::string text = form_text(node);
  std::vector<std::string> ways = metric.error().error.suggestions;
  if (std::holds_alternative<Field::Entity>(found->target)) {
    ways.insert(ways.end(), {cat("count(", text, ')'), "list " + text});
  } else if (quantity_of(*found, mart_).is_numeric()) {
    if (auto usual = default_measure(*found, mart_)) return *std::move(usual);
    ways.clear();
    const auto column = column_of(*found, mart_);
    for (const mart::Metric& known : mart_.metrics) {
      const auto* plain = std::get_if<mart::Aggregation>(&known.definition);
      if (plain && std::ranges::contains(plain->sql.references, column, &mart::Expression::Reference::column) &&
          names_.metric(known.name))
        ways.push_back(form_text(name_node({known.name})));
    }
    if (default_agg(*found, mart_) != mart::Agg::none) ways.push_back(cat("sum(", text, ')'));
    for (const char* function : {"avg(", "max(", "min("}) ways.push_back(cat(function, text, ')'));
    const Error doubt =
        bad_input(cat(in_quotes(text), " is not known to add up. Which figure is meant?"), node.place, ways).error();
    return std::unexpected(FormError(doubt, FormError::Kind::ambiguous, "metric_definition"));
  } else {
    ways.push_back(cat("list ", form_text(name_node({mart_.tables[table_of(*found, mart_)].name})), " show ", text));
  }
  return bad_input(cat(in_quotes(text), " is not a metric"), node.place, ways);
}

Resolved<Measure> Resolver::bare_measure(const Node& node, const Scope& scope) const {
  switch (node.construct->kind) {
    case Kind::name: return named_measure(node, scope);
    case Kind::literal:
    case Kind::date:
    case Kind::money:
    case Kind::question: return Measure{Measure::Constant{TRY(field(node, scope))}};
    case Kind::aggregate: return aggregate(node, scope);
    case Kind::rate: {
      const mart::TableId rows = TRY(table(node.at("table")));
      return Measure{Measure::Rate{rows, TRY(filters(node.all("meeting"), {rows}))}};
    }
    case Kind::correlation: {
      const Home over = node.find("over") ? Home(TRY(table(node.at("over")))) : subject_of(node, false);
      Field left = TRY(field(node.at("left"), {over}));
      Field right = TRY(field(node.at("right"), {over}));
      return Measure{Measure::Correlation{over.value_or(table_under(left, scope.home)), left, right}};
    }
    case Kind::arithmetic:
    case Kind::growth: return combined_measures(node, scope);
    case Kind::round: {
      const int places = TRY(whole_number(node.find("places"), -most_figure_places, most_figure_places, 0));
      return Measure{Measure::Rounded{shared_measure(TRY(measure(node.at("of"), scope))), places}};
    }
    case Kind::share:
    case Kind::previous:
    case Kind::running_total:
    case Kind::rolling:
    case Kind::to_date:
    case Kind::rank: return window(node, scope);
    case Kind::figure:
    case Kind::percent:
    case Kind::alias: {
      Measure inner = TRY(measure(node.at("of"), scope));
      if (is(node, Kind::alias)) inner.name = join(node.at("name").name, ".");
      if (is(node, Kind::percent) && std::exchange(inner.times_100, true))
        return bad_input("this is a percentage already", node.place);
      return inner;
    }
    default: {
      const std::string text = form_text(node);
      if (node.construct->is_condition()) {
        return bad_input(cat(text, " is a condition, not a figure; write it after \"where\", or in rate(TABLE, ...)"),
                         node.place);
      }
      return bad_input(
          cat(text, " has a value for each row; write avg(", text, ") or the like, or list rows and show it"),
          node.place);
    }
  }
}

Resolved<Measure> Resolver::aggregate(const Node& node, const Scope& scope) const {
  const auto function =
      node.find("distinct") ? Function::count_distinct : static_cast<Function>(node.construct->variant);
  if (node.find("per") || node.find("having")) return per_group(node, function, scope);
  const Home over = node.find("over") ? Home(TRY(table(node.at("over")))) : Home();
  const Node* of = node.find("of");
  if (of == nullptr && !over) return bad_input("name the table, as in count(table) or sum(table.column)", node.place);
  if (of == nullptr) return Measure{Measure::Aggregate{Function::count, *over}};
  if (is_figure(*of, over)) {
    TRY(measure(*of, scope));
    return bad_input(cat(form_text(*of), " is a figure already; say for what it is worked out, as in ",
                         node.construct->name(), '(', form_text(*of), " per TABLE)"),
                     node.place);
  }
  Measure::Aggregate result{function, 0, TRY(field(*of, {over})), percent_in(node)};
  result.table = over.value_or(table_under(*result.field, scope.home));
  if (function == Function::count && result.field == Field{Field::Entity{result.table}}) result.field.reset();
  return Measure{std::move(result)};
}

Resolved<Measure> Resolver::per_group(const Node& node, Function function, const Scope& scope) const {
  if (node.find("over")) return bad_input("\"over\" is for rows, and \"per\" for groups; write one", node.place);
  Measure::PerGroup steps{.function = function, .percent = percent_in(node)};
  const Node* of = node.find("of");
  Scope inner{subject_of(node, true), false, scope.has_time || node.find("time") != nullptr};
  if (!inner.home) inner.home = scope.home;
  for (const Node& part : node.all("per")) steps.per.push_back(TRY(group(part, inner)));
  if (steps.per.empty()) {
    // "count(customers having revenue > 45)"
    if (of == nullptr || function > Function::count_distinct)
      return bad_input("\"having\" picks among groups; name them after \"per\"", node.place);
    steps.function = Function::count;
    steps.per.push_back(TRY(group(*std::exchange(of, nullptr), {subject_of(node.at("having"), true)})));
  }
  std::vector<Group> groups(scope.groups.begin(), scope.groups.end());
  groups.append_range(steps.per);
  inner.groups = groups;
  if (of) steps.of = shared_measure(TRY(measure(*of, inner)));
  for (const Node& part : node.all("having")) steps.having.append_range(TRY(thresholds(part, inner)));
  return Measure{std::move(steps)};
}

Resolved<Measure> Resolver::combined_measures(const Node& node, const Scope& scope) const {
  using Op = Measure::Arithmetic::Op;
  // An amount of money takes its scale from the other side.
  const bool right_first = is_constant(node.at("left"));
  const Node& other = node.at(right_first ? "left" : "right");
  Measure first = TRY(measure(node.at(right_first ? "right" : "left"), scope));
  Measure second = is_constant(other)
                       ? Measure{Measure::Constant{TRY(field_beside(other, quantity_of(first, mart_), scope))}}
                       : TRY(measure(other, scope));
  if (right_first) std::swap(first, second);
  return Measure{Measure::Arithmetic{is(node, Kind::growth) ? Op::growth : static_cast<Op>(node.construct->variant),
                                     shared_measure(std::move(first)), shared_measure(std::move(second))}};
}

Resolved<Measure> Resolver::window(const Node& node, const Scope& scope) const {
  const MeasurePointer of = shared_measure(TRY(measure(node.at("of"), scope)));
  const int steps = TRY(whole_number(node.find("steps"), 1, most_window_steps, 1));
  const auto step = word_in<TimeGrain>(node, "step");
  std::vector<std::size_t> within;
  for (const Node& part : node.all("within")) within.push_back(TRY(group_index(part, scope)));
  if (is(node, Kind::share)) return Measure{Measure::ShareOfTotal{of, within}};
  if (is(node, Kind::rank)) return Measure{Measure::Rank{of, within, node.find("ascending") != nullptr}};
  if (is(node, Kind::previous)) return Measure{Measure::Previous{of, step, steps}};
  if (is(node, Kind::rolling)) return Measure{Measure::Rolling{of, steps, step, word_in<Function>(node, "using")}};
  if (is(node, Kind::to_date)) return Measure{Measure::ToDate{of, word_in<TimeGrain>(node, "since")}};
  return Measure{Measure::RunningTotal{of}};
}

Resolved<Threshold> Resolver::threshold(const Node& left, Comparison op, const Node& right, const Scope& scope) const {
  if (is_constant(left) && !is_constant(right)) return threshold(right, mirrored(op), left, scope);
  const MeasurePointer tested = shared_measure(TRY(measure(left, scope)));
  if (!is_constant(right)) return Threshold{tested, op, shared_measure(TRY(measure(right, scope)))};
  return Threshold{tested, op, TRY(constant(right, quantity_of(*tested, mart_)))};
}

Resolved<std::vector<Threshold>> Resolver::thresholds(const Node& node, const Scope& scope) const {
  std::vector<Threshold> found;
  if (is(node, Kind::all)) {
    for (const Node& part : node.all("of")) found.append_range(TRY(thresholds(part, scope)));
  } else if (is(node, Kind::between)) {
    found.push_back(TRY(threshold(node.at("field"), Comparison::greater_equal, node.at("from"), scope)));
    found.push_back(TRY(threshold(node.at("field"), Comparison::less_equal, node.at("to"), scope)));
  } else if (is(node, Kind::compare) || (is(node, Kind::in) && node.all("value").size() == 1)) {
    found.push_back(TRY(threshold(node.at("field"), comparison_in(node), node.at("value"), scope)));
  } else if (is(node, Kind::negation) && is(node.at("of"), Kind::compare)) {
    found = TRY(thresholds(node.at("of"), scope));
    found.front().op = opposite(found.front().op);
  } else {
    return bad_input(cat("a figure can only be compared, with a number or another figure, and such tests joined by ",
                         "\"and\"; for anything else, test figure_of(TABLE, FIGURE) after \"where\""),
                     node.place);
  }
  return found;
}

}  // namespace martlet::query
