// Names a BoundQuestion. A short name is used only where it resolves to the same thing from anywhere.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/form/constructs.h"
#include "query/form/periods.h"
#include "query/quantity.h"
#include "query/resolve/resolve.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

class FormWriter {
 public:
  explicit FormWriter(const policy::Policy& policy) : mart_(policy.mart()), names_(policy) {}

  [[nodiscard]] Node of(const BoundQuestion& question) const {
    Node node = node_of(Kind::question);
    const std::span<const Group> groups = question.groups;
    for (const Measure& measure : question.measures) {
      Node figure = of(measure, groups);
      node.add("metrics", measure.name.empty() ? figure : call(Kind::alias, 0, {figure, name_node({measure.name})}));
    }
    if (question.listing) node.add("list", table(*question.listing));
    if (question.distinct && question.listing) node.add("distinct", literal_node(true));
    for (const Group& group : groups) node.add("groups", of(group));
    add_rows(node, question.filters, question.period, question.time);
    for (const Threshold& threshold : question.having) node.add("having", of(threshold, groups));
    if (question.include_empty && !question.listing) node.add("include_empty", literal_node(true));
    for (const Term& term : question.columns) node.add("columns", of(term, question));
    for (const Order& order : question.order) {
      Node term = of(order.term, question);
      node.add("order", order.descending ? call(Kind::direction, 1, {term}) : term);
    }
    if (question.limit) node.add("limit", whole(*question.limit));
    if (question.offset > 0) node.add("offset", whole(question.offset));
    for (const std::size_t index : question.limit_per) {
      if (question.limit) node.add("per", of(groups[index]));
    }
    for (const Field& field : question.rows_per) node.add("per", of(field));
    for (const auto& [op, with] : question.combined) node.add("combine", call(Kind::combination, op, {of(*with)}));
    return node;
  }

 private:
  using Kind = Construct::Kind;
  using Groups = std::span<const Group>;

  // With its first arguments.
  static Node call(Kind kind, auto variant, Nodes arguments) {
    Node node = node_of(kind, variant);
    for (std::size_t i = 0; i < arguments.size(); ++i) node.arguments[i].push_back(std::move(arguments[i]));
    return node;
  }
  static Node whole(auto number) { return literal_node(static_cast<std::int64_t>(number)); }
  static Node word(Kind kind, auto variant) {
    return literal_node(std::string(node_of(kind, variant).construct->name()));
  }

  [[nodiscard]] Node table(mart::TableId id) const { return name_node({mart_.tables[id].name}); }
  [[nodiscard]] Node join(mart::JoinId id) const { return name_node(names_.shortest_name(id)); }
  [[nodiscard]] Node column(mart::ColumnId id) const {
    return name_node({mart_.tables[id.table].name, mart_.column(id).name});
  }

  static Node constant(const Value& value, const Quantity& quantity) {
    if (const auto number = to_decimal(value)) {
      const Decimal amount = quantity.minor_units > 0 ? number->shifted(-quantity.minor_units).trimmed() : *number;
      Node digits = number_node(amount.text).value_or(literal_node(amount));
      return quantity.minor_units > 0 ? call(Kind::money, 0, {digits}) : digits;
    }
    if (is_null(value) || std::holds_alternative<bool>(value)) return literal_node(value);
    Node text = literal_node(to_text(value));
    const bool is_time = std::holds_alternative<Date>(value) || std::holds_alternative<Timestamp>(value);
    return is_time && quantity.kind != Quantity::Kind::date ? call(Kind::date, 0, {text}) : text;
  }

  void add_rows(Node& node, const std::vector<Filter>& filters, const std::optional<Period>& period,
                std::optional<mart::ColumnId> time = std::nullopt) const {
    for (const Filter& filter : filters) node.add("filters", of(filter));
    if (period) node.add("period", literal_node(period_text(*period)));
    if (time) node.add("time", column(*time));
  }

  // ---- Fields ----

  [[nodiscard]] bool means(const Node& name, const Field& field) const {
    const Construct* word = name.name.size() == 1 ? construct_named(name.name.front()) : nullptr;
    if ((word && word->kind == Kind::grain) || names_.is_metric(martlet::join(name.name, "."))) return false;
    const Resolved<Field> found = names_.field(name.name, {});
    return found && *found == field;
  }

  [[nodiscard]] Node of(const Field& field) const {
    const Field direct{field.target};
    Node node = std::visit(Overloaded{[&](mart::ColumnId id) { return column(id); },
                                      [&](Field::Computed computed) {
                                        const Node name = name_node({mart_.dimensions[computed.dimension].name});
                                        return means(name, direct) ? name : call(Kind::dimension, 0, {name});
                                      },
                                      [&](Field::Entity entity) {
                                        const Node name = table(entity.table);
                                        return means(name, direct) ? name : call(Kind::row, 0, {name});
                                      },
                                      [&](const Field::Derived& worked_out) { return of(*worked_out.how); }},
                           field.target);
    if (!field.via) return node;
    if (const std::string& way = mart_.joins[*field.via].name; !way.empty() && is(node, Kind::name)) {
      Node after_way = name_node({way, node.name.back()});
      if (means(after_way, field)) return after_way;
    }
    return call(Kind::via, 0, {node, join(*field.via)});
  }

  [[nodiscard]] Node of(const Derivation& how) const {
    const auto of_bucket = [&](const Derivation::Bucket& bucket) {
      const Quantity quantity = quantity_of(bucket.of, mart_);
      Node node = call(Kind::bucket, 0, {of(bucket.of)});
      if (const auto* width = std::get_if<Value>(&bucket.width_or_edges))
        return node.add("width", constant(*width, quantity));
      for (const Value& edge : std::get<1>(bucket.width_or_edges)) node.add("edges", constant(edge, quantity));
      return node;
    };
    const auto of_figure = [&](const Derivation::FigureOf& own) {
      Node node = call(Kind::figure_of, 0, {table(own.entity), of(*own.figure, {})});
      return own.via ? node.add("via", join(*own.via)) : node;
    };
    return std::visit(
        Overloaded{
            [](const Derivation::Literal& literal) { return constant(literal.value, {}); },
            [](Derivation::Today) { return node_of(Kind::today); },
            [&](const Derivation::DatePart& part) { return call(Kind::date_part, part.part, {of(part.of)}); },
            [&](const Derivation::StartOf& start) { return call(Kind::grain, start.grain, {of(start.of)}); },
            [&](const Derivation::Elapsed& span) {
              return call(Kind::elapsed, span.unit, {of(span.from), of(span.to)});
            },
            [&](const Derivation::Arithmetic& sum) {
              return call(Kind::arithmetic, sum.op, {of(sum.left), of(sum.right)});
            },
            [&](const Derivation::Rounded& round) { return call(Kind::round, 0, {of(round.of), whole(round.places)}); },
            [&](const Derivation::Scalar& scalar) { return of(*scalar.question); }, of_bucket, of_figure},
        how.kind);
  }

  [[nodiscard]] Node of(const Group& group) const {
    if (!group.grain) return of(*group.field);
    if (group.field) return call(Kind::grain, *group.grain, {of(*group.field)});
    return name_node({std::string(node_of(Kind::grain, *group.grain).construct->name())});
  }

  [[nodiscard]] Node of(const Term& term, const BoundQuestion& question) const {
    return std::visit(
        Overloaded{[&](Term::OfGroup group) { return of(question.groups[group.index]); },
                   [&](Term::OfMeasure figure) { return of(question.measures[figure.index], question.groups); },
                   [&](const Field& field) { return of(field); }},
        term.of);
  }

  // ---- Filters ----

  static Node negated_if(bool negated, Node node) {
    return negated ? call(Kind::negation, 0, {std::move(node)}) : node;
  }

  [[nodiscard]] Node of(const Filter& filter) const {
    return std::visit([&](const auto& test) { return of_test(test, filter.negated); }, filter.test);
  }

  [[nodiscard]] Nodes of_each(const std::vector<Filter>& filters) const {
    Nodes nodes;
    for (const Filter& filter : filters) nodes.push_back(of(filter));
    return nodes;
  }

  [[nodiscard]] Node of_test(const Filter::OneOf& test, bool negated) const {
    const bool is_single = test.values.size() == 1 && !is_null(test.values.front());
    const Quantity quantity = quantity_of(test.field, mart_);
    Node node = call(is_single ? Kind::compare : Kind::in, negated ? 1 : 0, {of(test.field)});
    for (const Value& value : test.values) node.add("value", constant(value, quantity));
    return node;
  }

  [[nodiscard]] Node of_test(const Filter::Compare& test, bool negated) const {
    const auto* value = std::get_if<Value>(&test.other);
    Node node = call(
        Kind::compare, test.op == Comparison::not_equal ? other_than : std::to_underlying(test.op),
        {of(test.field), value ? constant(*value, quantity_of(test.field, mart_)) : of(std::get<Field>(test.other))});
    return negated_if(negated, std::move(node));
  }

  [[nodiscard]] Node of_test(const Filter::Text& test, bool negated) const {
    return negated_if(negated, call(Kind::text, test.match, {of(test.field), literal_node(test.text)}));
  }
  [[nodiscard]] Node of_test(const Filter::IsNull& test, bool negated) const {
    return call(Kind::is_null, negated ? 1 : 0, {of(test.field)});
  }
  [[nodiscard]] Node of_test(const Filter::During& test, bool negated) const {
    return negated_if(negated, call(Kind::in_period, 0, {of(test.field), literal_node(period_text(test.period))}));
  }
  [[nodiscard]] Node of_test(const Filter::InSegment& test, bool negated) const {
    return negated_if(negated, name_node({mart_.segments[test.segment].name}));
  }
  [[nodiscard]] Node of_test(const Filter::In& test, bool negated) const {
    return call(Kind::in, negated ? 1 : 0, {of(test.field), of(*test.question)});
  }
  [[nodiscard]] Node of_test(const Filter::AnyOf& test, bool negated) const {
    return negated_if(negated, joined(Kind::any, of_each(test.filters)));
  }
  [[nodiscard]] Node of_test(const Filter::AllOf& test, bool negated) const {
    return negated_if(negated, joined(Kind::all, of_each(test.filters)));
  }

  [[nodiscard]] Node with_rows(Node node, const Filter::Has& has) const {
    node.add("table", table(has.table)).add("of", table(has.of));
    add_rows(node, has.where, has.period);
    return has.via ? node.add("via", join(*has.via)) : node;
  }
  [[nodiscard]] Node of_test(const Filter::Has& test, bool negated) const {
    return negated_if(negated, with_rows(node_of(Kind::has, test.only ? 1 : 0), test));
  }
  [[nodiscard]] Node of_test(const Filter::HasEvery& test, bool negated) const {
    Node node = with_rows(node_of(Kind::has_every), test.has).add("each", of(test.each));
    for (const Filter& filter : test.among) node.add("among", of(filter));
    if (test.has.only) node = joined(Kind::all, {node, of_test(test.has, false)});
    return negated_if(negated, std::move(node));
  }

  // ---- Figures ----

  [[nodiscard]] Node of(const Threshold& threshold, Groups groups) const {
    const auto* value = std::get_if<Value>(&threshold.other);
    return call(Kind::compare, threshold.op,
                {of(*threshold.measure, groups), value ? constant(*value, quantity_of(*threshold.measure, mart_))
                                                       : of(*std::get<MeasurePointer>(threshold.other), groups)});
  }

  [[nodiscard]] Node of(const Measure& measure, Groups groups) const {
    Node node = std::visit([&](const auto& kind) { return of_kind(kind, groups); }, measure.kind);
    if (!measure.filters.empty() || measure.period || measure.time) {
      if (!is(node, Kind::aggregate) && !is(node, Kind::rate) && !is(node, Kind::correlation))
        node = call(Kind::figure, 0, {node});
      add_rows(node, measure.filters, measure.period, measure.time);
    }
    return measure.times_100 ? call(Kind::percent, 0, {node}) : node;
  }

  static Node function_node(Function function, double percent) {
    Node node = node_of(Kind::aggregate, function);
    return function == Function::percentile ? node.add("percent", constant(percent, {})) : node;
  }

  static Node with_word(Node node, std::string_view key, const std::optional<TimeGrain>& grain) {
    return grain ? node.add(key, word(Kind::grain, *grain)) : node;
  }

  [[nodiscard]] Node with_groups(Node node, const std::vector<std::size_t>& within, Groups groups) const {
    for (const std::size_t index : within) node.add("within", of(groups[index]));
    return node;
  }

  [[nodiscard]] bool is_plainly_of(const Field& field, mart::TableId rows) const {
    const std::vector<Field> leaves = leaves_of(field);
    const auto is_own = [&](const Field& leaf) { return !leaf.via && table_of(leaf, mart_) == rows; };
    return !leaves.empty() && std::ranges::all_of(leaves, is_own);
  }

  [[nodiscard]] Node of_kind(const Measure::Named& named, Groups /*groups*/) const {
    return name_node({mart_.metrics[named.metric].name});
  }
  [[nodiscard]] Node of_kind(const Measure::Aggregate& aggregate, Groups /*groups*/) const {
    const Field field = aggregate.field.value_or(Field{Field::Entity{aggregate.table}});
    Node node = function_node(aggregate.function, aggregate.percent).add("of", of(field));
    return is_plainly_of(field, aggregate.table) ? node : node.add("over", table(aggregate.table));
  }
  [[nodiscard]] Node of_kind(const Measure::Rate& rate, Groups /*groups*/) const {
    Node node = call(Kind::rate, 0, {table(rate.table)});
    for (const Filter& filter : rate.where) node.add("meeting", of(filter));
    return node;
  }
  [[nodiscard]] Node of_kind(const Measure::Correlation& pair, Groups /*groups*/) const {
    return call(Kind::correlation, 0, {of(pair.left), of(pair.right), table(pair.table)});
  }
  [[nodiscard]] Node of_kind(const Measure::Constant& constant, Groups /*groups*/) const { return of(constant.value); }
  [[nodiscard]] Node of_kind(const Measure::Rounded& round, Groups groups) const {
    return call(Kind::round, 0, {of(*round.of, groups), whole(round.places)});
  }
  [[nodiscard]] Node of_kind(const Measure::Arithmetic& sum, Groups groups) const {
    const Nodes sides{of(*sum.left, groups), of(*sum.right, groups)};
    return sum.op == Measure::Arithmetic::Op::growth ? call(Kind::growth, 0, sides)
                                                     : call(Kind::arithmetic, sum.op, sides);
  }
  [[nodiscard]] Node of_kind(const Measure::ShareOfTotal& share, Groups groups) const {
    return with_groups(call(Kind::share, 0, {of(*share.of, groups)}), share.within, groups);
  }
  [[nodiscard]] Node of_kind(const Measure::Previous& previous, Groups groups) const {
    Node node = with_word(call(Kind::previous, 0, {of(*previous.of, groups)}), "step", previous.step);
    return previous.steps == 1 ? node : node.add("steps", whole(previous.steps));
  }
  [[nodiscard]] Node of_kind(const Measure::RunningTotal& running, Groups groups) const {
    return call(Kind::running_total, 0, {of(*running.of, groups)});
  }
  [[nodiscard]] Node of_kind(const Measure::Rolling& rolling, Groups groups) const {
    Node node =
        with_word(call(Kind::rolling, 0, {of(*rolling.of, groups), whole(rolling.steps)}), "step", rolling.step);
    return rolling.function ? node.add("using", word(Kind::aggregate, *rolling.function)) : node;
  }
  [[nodiscard]] Node of_kind(const Measure::ToDate& so_far, Groups groups) const {
    return with_word(call(Kind::to_date, 0, {of(*so_far.of, groups)}), "since", so_far.grain);
  }
  [[nodiscard]] Node of_kind(const Measure::Rank& rank, Groups groups) const {
    Node node = with_groups(call(Kind::rank, 0, {of(*rank.of, groups)}), rank.within, groups);
    return rank.ascending ? node.add("ascending", literal_node(true)) : node;
  }
  [[nodiscard]] Node of_kind(const Measure::PerGroup& steps, Groups outer) const {
    std::vector<Group> groups(outer.begin(), outer.end());
    groups.append_range(steps.per);
    Node node = function_node(steps.function, steps.percent);
    if (steps.of) node.add("of", of(*steps.of, groups));
    for (const Group& group : steps.per) node.add("per", of(group));
    for (const Threshold& threshold : steps.having) node.add("having", of(threshold, groups));
    return node;
  }

  const mart::Mart& mart_;
  Names names_;
};

}  // namespace

Question form_of(const BoundQuestion& question, const policy::Policy& policy) {
  return {FormWriter(policy).of(question)};
}

}  // namespace martlet::query
