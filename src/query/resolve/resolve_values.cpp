// Resolves what each row has: fields, groups and constants.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/resolve/resolver.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

constexpr int most_places = 18;

std::optional<Value> time_written(std::string_view text) {
  if (const auto date = Date::parse(text)) return *date;
  return Timestamp::parse(text).transform([](const Timestamp& time) { return Value(time); });
}

Value plainest(const Decimal& number) {
  const auto whole = parse_integer(number.trimmed().text);
  return whole ? Value(*whole) : Value(number.trimmed());
}

}  // namespace

bool Resolver::is_constant(const Node& node) {
  return is(node, Kind::literal) || is(node, Kind::money) || is(node, Kind::date);
}

Result<Value> Resolver::constant(const Node& node, const Quantity& quantity) {
  using enum Quantity::Kind;
  if (is(node, Kind::money)) {
    if (quantity.kind != money && quantity.kind != number && quantity.kind != unknown)
      return bad_input(cat("money cannot stand beside ", in_words(quantity), "; write a plain number"), node.place);
    return plainest(to_decimal(node.at("value").value)->shifted(quantity.minor_units));
  }
  if (is(node, Kind::date)) {
    if (auto time = time_written(to_text(node.at("value").value))) return *std::move(time);
    return bad_input("write a date as 'YYYY-MM-DD', and a time as 'YYYY-MM-DD HH:MM:SS'", node.place);
  }
  if (!is(node, Kind::literal)) return bad_input("expected a number, or text in single quotes", node.place);
  const auto* written = std::get_if<std::string>(&node.value);
  if (written == nullptr) return node.value;
  if (quantity.kind == date) return time_written(*written).value_or(node.value);
  if (const auto digits = number_node(trim(*written)); digits && quantity.is_numeric()) return digits->value;
  if (quantity.kind == truth && (iequals(*written, "true") || iequals(*written, "yes"))) return true;
  if (quantity.kind == truth && (iequals(*written, "false") || iequals(*written, "no"))) return false;
  return node.value;
}

Resolved<Field> Resolver::named_field(const Node& node, Home home) const {
  Resolved<Field> found = at_node(node, names_.field(node.name, home));
  if (found || found.error().kind != FormError::Kind::invalid || node.syntax_error.empty()) return found;
  return bad_input(node.syntax_error, node.place);
}

Resolved<Field> Resolver::field(const Node& node, const Scope& scope) const {
  if (is_figure(node, scope.home) && !is(node, Kind::arithmetic) && !is(node, Kind::round))
    return own_figure(node, scope);
  if (is(node, Kind::name)) return named_field(node, scope.home);
  Resolved<Field> found = worked_out(node, scope);
  if (found || node.written.empty()) return found;
  Resolved<Field> whole = names_.field(split(node.written, '.'), scope.home);
  return whole ? whole : found;
}

// In a list of customers, "revenue" can only be each one's own. Anywhere else it could be that of all.
Resolved<Field> Resolver::own_figure(const Node& node, const Scope& scope) const {
  Measure figure = TRY(measure(node, {scope.home}));
  const auto is_below = [&](mart::TableId table) { return table != scope.home && leads_to(table, *scope.home, mart_); };
  const std::vector<mart::TableId> tables = tables_of(figure, mart_);
  if (scope.lists_rows && !tables.empty() && std::ranges::all_of(tables, is_below))
    return derived({Derivation::FigureOf{*scope.home, std::make_shared<const Measure>(std::move(figure))}});
  const std::string text = form_text(node);
  return bad_input(cat(text, " is a figure over many rows; write {", text, "} for its value over all of them, or ",
                       "figure_of(TABLE, ", text, ") for its value for each row of a table"),
                   node.place);
}

Resolved<Field> Resolver::field_beside(const Node& node, const Quantity& other, const Scope& scope) const {
  if (is_constant(node)) return derived({Derivation::Literal{TRY(constant(node, other))}});
  return field(node, scope);
}

Resolved<Field> Resolver::worked_out(const Node& node, const Scope& scope) const {
  const int variant = node.construct->variant;
  const auto date_in = [&](std::string_view key) { return field_beside(node.at(key), {Quantity::Kind::date}, scope); };
  switch (node.construct->kind) {
    case Kind::literal:
    case Kind::date: return field_beside(node, {}, scope);
    case Kind::money:
      return bad_input("money() needs an amount beside it, to be compared with or added to", node.place);
    case Kind::today: return derived({Derivation::Today{}});
    case Kind::question:
      return derived({Derivation::Scalar{std::make_shared<const BoundQuestion>(TRY(question(node)))}});
    case Kind::row: return Field{Field::Entity{TRY(table(node.at("table")))}};
    case Kind::dimension:
      return Field{Field::Computed{TRY(at_node(node, names_.dimension(join(node.at("name").name, "."))))}};
    case Kind::via: {
      const mart::JoinId way = TRY(at_node(node.at("join"), names_.join(node.at("join").name, scope.home)));
      Field reached = TRY(field(node.at("of"), {mart_.joins[way].to}));
      if (reached.via) return bad_input("a value can take only one join", node.place);
      reached.via = way;
      return reached;
    }
    case Kind::grain: return derived({Derivation::StartOf{static_cast<TimeGrain>(variant), TRY(date_in("of"))}});
    case Kind::date_part:
      return derived({Derivation::DatePart{static_cast<Derivation::DatePart::Part>(variant), TRY(date_in("of"))}});
    case Kind::elapsed: {
      Field from = TRY(date_in("from"));
      Field to = TRY(date_in("to"));
      return derived({Derivation::Elapsed{static_cast<TimeUnit>(variant), std::move(from), std::move(to)}});
    }
    case Kind::arithmetic: return arithmetic(node, scope);
    case Kind::bucket: return bucket(node, scope);
    case Kind::round: {
      const int places = TRY(whole_number(node.find("places"), -most_places, most_places, 0));
      return derived({Derivation::Rounded{TRY(field(node.at("of"), scope)), places}});
    }
    case Kind::figure_of: {
      const mart::TableId entity = TRY(table(node.at("table")));
      auto figure = std::make_shared<const Measure>(TRY(measure(node.at("of"), {subject_of(node.at("of"), true)})));
      const auto way = TRY(join_in(node, subject_of(node.at("of"), true)));
      return derived({Derivation::FigureOf{entity, std::move(figure), way}});
    }
    default:
      return bad_input(cat(form_text(node), " is a condition, where a value is needed; rate(TABLE, CONDITION) gives ",
                           "how often one holds"),
                       node.place);
  }
}

Resolved<Field> Resolver::arithmetic(const Node& node, const Scope& scope) const {
  // An amount of money takes its scale from the other side.
  const bool right_first = is_constant(node.at("left"));
  Field first = TRY(field(node.at(right_first ? "right" : "left"), scope));
  Field second = TRY(field_beside(node.at(right_first ? "left" : "right"), quantity_of(first, mart_), scope));
  if (right_first) std::swap(first, second);
  return derived(
      {Derivation::Arithmetic{static_cast<Operator>(node.construct->variant), std::move(first), std::move(second)}});
}

Resolved<Field> Resolver::bucket(const Node& node, const Scope& scope) const {
  const Node* width = node.find("width");
  if ((width == nullptr) == node.all("edges").empty())
    return bad_input("write bucket(VALUE width 10) or bucket(VALUE edges 0, 10, 50)", node.place);
  Field of = TRY(field(node.at("of"), scope));
  const Quantity quantity = quantity_of(of, mart_);
  if (width) return derived({Derivation::Bucket{of, TRY(constant(*width, quantity))}});
  std::vector<Value> edges;
  for (const Node& edge : node.all("edges")) edges.push_back(TRY(constant(edge, quantity)));
  return derived({Derivation::Bucket{std::move(of), std::move(edges)}});
}

Resolved<Group> Resolver::group(const Node& node, const Scope& scope) const {
  if (is(node, Kind::grain))
    return Group{TRY(field(node.at("of"), scope)), static_cast<TimeGrain>(node.construct->variant)};
  const Construct* word = node.name.size() == 1 ? construct_named(node.name.front()) : nullptr;
  if (word == nullptr || word->kind != Kind::grain) return Group{TRY(field(node, scope))};
  // A table with no time may well have a column called "year". One in another table does not take the word over.
  if (scope.home && !scope.has_time && !mart_.tables[*scope.home].time) {
    const auto column = names_.field(node.name, scope.home);
    if (column && leads_to(*scope.home, table_of(*column, mart_), mart_)) return Group{*column};
  }
  return Group{.grain = static_cast<TimeGrain>(word->variant)};
}

Resolved<std::size_t> Resolver::group_index(const Node& node, const Scope& scope) const {
  const auto found = std::ranges::find(scope.groups, TRY(group(node, scope)));
  if (found != scope.groups.end()) return static_cast<std::size_t>(found - scope.groups.begin());
  return bad_input(cat(in_quotes(form_text(node)), " is not one of the groups; write it after \"by\" too"), node.place);
}

}  // namespace martlet::query
