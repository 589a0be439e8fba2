// Resolves conditions on rows.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "language/calendar.h"
#include "query/calendar.h"
#include "query/resolve/resolver.h"
#include "query/routes.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

// "year(day) = 2025" can only mean the year's number.
Field as_compared_with(Field field, const Node& value) {
  using Part = Derivation::DatePart::Part;
  const auto* start = derived_as<Derivation::StartOf>(field);
  if (start == nullptr || !std::holds_alternative<std::int64_t>(value.value)) return field;
  for (const auto& [grain, part] :
       {std::pair(TimeGrain::year, Part::year), std::pair(TimeGrain::quarter, Part::quarter),
        std::pair(TimeGrain::month, Part::month), std::pair(TimeGrain::day, Part::day)}) {
    if (start->grain == grain) return derived({Derivation::DatePart{part, start->of}});
  }
  return field;
}

}  // namespace

Comparison comparison_in(const Node& node) {
  return node.construct->variant == other_than ? Comparison::not_equal
                                               : static_cast<Comparison>(node.construct->variant);
}

Comparison mirrored(Comparison op) {
  using enum Comparison;
  switch (op) {
    case equal:
    case not_equal: return op;
    case less: return greater;
    case less_equal: return greater_equal;
    case greater: return less;
    case greater_equal: return less_equal;
  }
  std::unreachable();
}

Resolved<std::vector<Filter>> Resolver::filters(const Nodes& nodes, const Scope& scope) const {
  std::vector<Filter> found;
  for (const Node& node : nodes) found.push_back(TRY(filter(node, scope)));
  return found;
}

Resolved<Filter> Resolver::filter(const Node& node, const Scope& scope) const {
  const int variant = node.construct->variant;
  const auto tested = [&] { return field(node.at("field"), scope); };
  switch (node.construct->kind) {
    case Kind::compare: {
      const bool is_complement = variant == std::to_underlying(Comparison::not_equal);
      Filter test = TRY(comparison(node.at("field"), is_complement ? Comparison::equal : comparison_in(node),
                                   node.at("value"), scope));
      test.negated = is_complement;
      return test;
    }
    case Kind::between: {
      Filter least = TRY(comparison(node.at("field"), Comparison::greater_equal, node.at("from"), scope));
      Filter most = TRY(comparison(node.at("field"), Comparison::less_equal, node.at("to"), scope));
      return Filter{Filter::AllOf{{std::move(least), std::move(most)}}};
    }
    case Kind::in: {
      Field subject = TRY(tested());
      if (node.all("value").size() > 1 || !is(node.at("value"), Kind::question))
        return one_of(std::move(subject), node.all("value"), variant == 1);
      auto among = std::make_shared<const BoundQuestion>(TRY(question(node.at("value"))));
      return Filter{Filter::In{std::move(subject), std::move(among)}, variant == 1};
    }
    case Kind::text: {
      const Value text = TRY(constant(node.at("value"), {}));
      return Filter{Filter::Text{TRY(tested()), static_cast<Filter::Text::Match>(variant), to_text(text)}};
    }
    case Kind::is_null: return Filter{Filter::IsNull{TRY(tested())}, variant == 1};
    case Kind::in_period: {
      const Period period = *TRY(period_in(node));
      return Filter{Filter::During{TRY(tested()), period}};
    }
    case Kind::has: return Filter{TRY(has(node, scope))};
    case Kind::has_every: {
      Filter::HasEvery every{TRY(has(node, scope))};
      every.each = TRY(field(node.at("each"), {every.has.table}));
      every.among = TRY(filters(node.all("among"), {table_of(every.each, mart_)}));
      return Filter{std::move(every)};
    }
    case Kind::negation: {
      Filter inner = TRY(filter(node.at("of"), scope));
      inner.negated = !inner.negated;
      return inner;
    }
    case Kind::all: return Filter{Filter::AllOf{TRY(filters(node.all("of"), scope))}};
    case Kind::any: return Filter{Filter::AnyOf{TRY(filters(node.all("of"), scope))}};
    default: return segment_or_flag(node, scope);
  }
}

Resolved<Filter> Resolver::segment_or_flag(const Node& node, const Scope& scope) const {
  const Resolved<mart::SegmentId> segment = at_node(node, names_.segment(join(node.name, ".")));
  const bool is_name = is(node, Kind::name);
  if (is_name && segment) return Filter{Filter::InSegment{*segment}};
  if (is_name && segment.error().kind == FormError::Kind::denied) return std::unexpected(segment.error());
  const Resolved<Field> flag = field(node, scope);
  if (!flag) {
    const bool says_more =
        node.name.size() != 1 || !node.syntax_error.empty() || flag.error().kind != FormError::Kind::invalid;
    return std::unexpected(says_more ? flag.error() : segment.error());
  }
  const Quantity::Kind kind = quantity_of(*flag, mart_).kind;
  if (kind == Quantity::Kind::truth) return Filter{Filter::OneOf{*flag, {true}}};
  const std::string text = form_text(node);
  const std::string example = kind == Quantity::Kind::date ? cat("in_period(", text, ", '2025')")
                              : std::holds_alternative<Field::Entity>(flag->target) ? cat("has(", text, ')')
                                                                                    : cat(text, " = VALUE");
  return bad_input(cat(text, " is not a segment, nor yes or no; write a test, such as ", example), node.place);
}

Resolved<Filter> Resolver::comparison(const Node& left, Comparison op, const Node& right, const Scope& scope) const {
  if (is_constant(left) && !is_constant(right)) return comparison(right, mirrored(op), left, scope);
  Field subject = TRY(field(left, scope));
  if (!is_constant(right)) {
    Resolved<Field> other = field(right, scope);
    if (other) return Filter{Filter::Compare{std::move(subject), op, *std::move(other)}};
    Error& error = other.error().error;
    if (right.name.size() == 1 && other.error().kind == FormError::Kind::invalid &&
        error.message.starts_with("unknown"))
      error.suggestions.insert(error.suggestions.begin(), form_text(literal_node(right.name.front())));
    return std::unexpected(other.error());
  }
  if (is(right, Kind::literal) && is_null(right.value))
    return bad_input("nothing is equal to null, or more or less; write \"is null\" or \"is not null\"", right.place);
  if (op == Comparison::equal) return one_of(std::move(subject), std::span(&right, 1), false);
  subject = as_compared_with(std::move(subject), right);
  const Value value = TRY(stored(right, subject));
  if (op != Comparison::not_equal) return Filter{Filter::Compare{subject, op, value}};
  std::vector<Filter> each;
  for (Value& spelling : spellings_of(value, subject))
    each.push_back({Filter::Compare{subject, op, std::move(spelling)}});
  return each.size() == 1 ? each.front() : Filter{Filter::AllOf{std::move(each)}};
}

Resolved<Filter> Resolver::one_of(Field field, std::span<const Node> values, bool negated) const {
  Filter::OneOf test{as_compared_with(std::move(field), values.front())};
  for (const Node& node : values) {
    std::vector<Value> spellings = spellings_of(TRY(stored(node, test.field)), test.field);
    for (Value& value : spellings) {
      if (!std::ranges::contains(test.values, value)) test.values.push_back(std::move(value));
    }
  }
  return Filter{std::move(test), negated};
}

Result<Value> Resolver::stored(const Node& node, const Field& field) const {
  const Quantity quantity = quantity_of(field, mart_);
  Value value = TRY(constant(node, quantity));
  const auto* number = std::get_if<Decimal>(&value);
  const auto column = column_of(field, mart_);
  if (number && is(node, Kind::literal) && quantity.minor_units > 0 && column &&
      mart_.column(*column).type == Type::integer) {
    return bad_input(cat(mart_.full_name(*column),
                         " is stored in minor units, as whole numbers; for an amount, write money(", number->text, ')'),
                     node.place);
  }
  // A table's rows are compared by their label, so a key's number would quietly match none.
  const auto* entity = std::get_if<Field::Entity>(&field.target);
  if (entity && mart_.tables[entity->table].label && !quantity.is_numeric() && to_double(value)) {
    return bad_input(
        cat("a row of ", mart_.tables[entity->table].name, " is named by text; for a number, write table.column"),
        node.place);
  }
  return value;
}

// A listed value's own spelling, for its synonym or another case; else those that the data holds.
std::vector<Value> Resolver::spellings_of(Value value, const Field& field) const {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return {value};
  const auto* start = derived_as<Derivation::StartOf>(field);
  for (int day = 0; start && start->grain == TimeGrain::day_of_week && day < 7; ++day) {
    if (iequals(language::weekdays.at(day), *text)) return {language::weekday_name(day)};
  }
  const auto column = column_of(field, mart_);
  if (!column) return {value};
  const mart::Column& holder = mart_.column(*column);
  const auto fits = [&](const std::string& known) { return same_name(known, *text); };
  if (holder.null_label && fits(*holder.null_label)) return {*holder.null_label};
  std::vector<Value> meant;
  for (const mart::ListedValue& listed : holder.values) {
    if (listed.text == *text) return {value};
    if (!fits(listed.text) && std::ranges::none_of(listed.synonyms, fits)) continue;
    if (!stored_ || stored_->holds(*column, listed.text).value_or(fits(listed.text))) meant.emplace_back(listed.text);
  }
  if (meant.size() == 1) return meant;
  meant.clear();
  if (stored_ && holder.values.empty() && holder.type == Type::text) {
    for (std::string& held : stored_->spellings(*column, *text)) meant.emplace_back(std::move(held));
  }
  return meant.empty() ? std::vector{value} : meant;
}

Resolved<Filter::Has> Resolver::has(const Node& node, const Scope& scope) const {
  Filter::Has has{.table = TRY(table(node.at("table"))), .only = is(node, Kind::has) && node.construct->variant == 1};
  has.via = TRY(join_in(node, has.table));
  if (const Node* owner = node.find("of")) {
    has.of = TRY(table(*owner));
  } else {
    if (!scope.home) return bad_input("say whose rows are meant, as in has(TABLE of TABLE)", node.place);
    // The row that has them is the one from which the way first leads down.
    has.of = *scope.home;
    const std::vector<Route> ways =
        has.of == has.table ? std::vector<Route>() : routes(has.of, has.table, has.via, mart_);
    for (std::size_t i = 0; !ways.empty() && repeats_rows(ways[0]) && !ways[0][i].down; ++i)
      has.of = ways[0][i].destination(mart_);
  }
  has.where = TRY(filters(node.all("filters"), {has.table}));
  has.period = TRY(period_in(node));
  return has;
}

}  // namespace martlet::query
