// Reads:    "fees over £50", as 5000 in a column of pence; "longer than 2 hours", as 120 in a column of minutes.
// Must not: "a fee over 5 kg".
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "query/tables.h"

namespace martlet::english {
namespace {

const Wording ordinal_endings("st|nd|rd|th");
const Wording before_one_unit("than|over|under|within|at least");
const Meanings<std::string_view> after_a_unit{{"old|of age", "age"}, {"long", "length"}, {"late", "delay"}};

std::optional<Value> plain_value(const Decimal& number) {
  Decimal trimmed = number.trimmed();
  if (const auto whole = parse_integer(trimmed.text)) return *whole;
  return trimmed;
}

std::optional<Value> in_units_of(const mart::Column* column, const Amount& amount, const Decimal& number) {
  if (column == nullptr) return plain_value(number);
  const auto* currency = std::get_if<std::string>(&column->unit);
  if (currency != nullptr && amount.currency && !amount.currency->empty() && !iequals(*currency, *amount.currency))
    return std::nullopt;
  return plain_value(amount.minor ? number : number.shifted(column->minor_units));
}

// The column of money that a metric's amounts come from.
const mart::Column* money_of(const mart::Mart& mart, mart::MetricId id) {
  const auto& definition = mart.metrics[id].definition;
  if (mart.metrics[id].format == mart::Format::percent) return nullptr;
  if (const auto* formula = std::get_if<mart::Formula>(&definition))
    return formula->operands.empty() ? nullptr : money_of(mart, formula->operands.front().second);
  const auto* aggregation = std::get_if<mart::Aggregation>(&definition);
  for (const auto& reference :
       aggregation ? std::span(aggregation->sql.references) : std::span<const mart::Expression::Reference>()) {
    if (const mart::Column& column = mart.column(reference.column); column.unit.index() != 0 || column.minor_units != 0)
      return &column;
  }
  return nullptr;
}

}  // namespace

void add_numbers(Chart& chart) {
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    const Token& token = chart.tokens[at];
    const Tokens quoted = token.kind == Token::Kind::quoted ? tokenize(token.text) : Tokens{};
    auto match = read_amount(quoted.empty() ? std::span(chart.tokens).subspan(at) : std::span(quoted));
    if (!match && (token.text == "a" || token.text == "an") && before_one_unit.ends_at(chart.tokens, at) &&
        words::unit(chart.word(at + 1))) {
      chart.add({.kind = Kind::number,
                 .first = at,
                 .last = at + 2,
                 .amounts = {{{"1"}}},
                 .unit = words::unit(chart.word(at + 1))});
    }
    if (!match || (!quoted.empty() && match->length != quoted.size())) continue;
    Phrase number{.kind = Kind::number, .first = at, .last = at + (quoted.empty() ? match->length : 1)};
    number.amounts = {match->amount};
    chart.add(number);
    number.unit = words::unit(chart.word(number.last) == "minimum" ? "minute" : chart.word(number.last));
    if (!number.unit) continue;
    ++number.last;
    chart.add(number);
    for (const Wording::Found& words : after_a_unit.at(chart.tokens, number.last)) {
      number.last = words.last;
      number.topic = after_a_unit[words];
      chart.add(number);
    }
  }
}

std::optional<std::pair<int, std::size_t>> ordinal_at(const Chart& chart, std::size_t at) {
  if (const auto place = words::number_form("ordinal", chart.word(at))) return std::pair(*place, at + 1);
  const auto digits = chart.word(at).size() < 4 ? parse_integer(chart.word(at)) : std::nullopt;
  if (!digits || at + 1 >= chart.tokens.size() || !ordinal_endings.has(chart.tokens[at + 1])) return std::nullopt;
  return std::pair(static_cast<int>(*digits), at + 2);
}

std::optional<Unit> unit_of(const Chart& chart, const Field& field) {
  if (const auto* computed = std::get_if<Field::Derived>(&field.target)) {
    constexpr std::array names{"second", "minute", "hour", "day", "week", "month", "", "year"};
    const auto* elapsed = std::get_if<Derivation::Elapsed>(&computed->how->kind);
    return elapsed != nullptr ? words::unit(names.at(std::to_underlying(elapsed->unit))) : std::nullopt;
  }
  std::optional<Unit> found;
  for (const std::string& word : words_of_column(chart.schema, field)) {
    if (word == "per") break;
    if (const auto unit = words::unit(word == "age" ? "year" : words::form("unit_ending", word).value_or(word)))
      found = unit;
  }
  return found;
}

bool is_numeric(const Chart& chart, const Field& field) {
  if (const auto* computed = std::get_if<Field::Derived>(&field.target)) {
    const auto* figure = std::get_if<Derivation::FigureOf>(&computed->how->kind);
    const auto* aggregate = figure != nullptr ? std::get_if<Measure::Aggregate>(&figure->figure->kind) : nullptr;
    const bool picks =
        aggregate != nullptr && (aggregate->function == Function::minimum || aggregate->function == Function::maximum);
    return !picks || is_numeric(chart, *aggregate->field);
  }
  return is_number(chart.schema.type_of(field));
}

bool is_date(const Chart& chart, const Field& field) {
  if (std::holds_alternative<Field::Derived>(field.target)) return !is_numeric(chart, field);
  return is_time(chart.schema.type_of(field));
}

bool is_money(const Chart& chart, const Field& field) {
  const auto column = column_of(field);
  return column && chart.schema.is_amount(field) &&
         (chart.mart.column(*column).unit.index() != 0 || chart.schema.has_word(field, "money"));
}

bool is_money(const Chart& chart, const Measure& measure) {
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  return named != nullptr && chart.mart.metrics[named->metric].format == mart::Format::money;
}

std::string_view type_name(const Chart& chart, const Field& field) {
  const auto column = column_of(field);
  if (std::holds_alternative<Field::Entity>(field.target)) return "entity";
  if (!column) return "computed";
  if (chart.schema.join_from(*column)) return "foreign key";
  if (chart.schema.key_of(column->table) == Field{*column}) return "key";
  if (std::holds_alternative<Field::Entity>(chart.schema.canonical(field).target)) return "label";
  if (is_date(chart, field)) return "date";
  if (!is_numeric(chart, field)) return "text";
  return chart.schema.is_dated(field) ? "year" : chart.schema.is_key(*column) ? "id" : "number";
}

std::optional<Value> stored(const Chart& chart, const Phrase& number, std::size_t which, const Field& field) {
  const Amount& amount = number.amounts[which];
  std::optional<Decimal> value = amount.value;
  const auto id = column_of(field);
  const mart::Column* column = id ? &chart.mart.column(*id) : nullptr;
  if (number.unit) {
    const auto unit = unit_of(chart, field);
    if (unit ? unit->family != number.unit->family : is_money(chart, field)) return std::nullopt;
    // A column that does not say its unit cannot be compared with a measurement, but stars and points are only counted.
    const bool usual = (chart.schema.has_word(field, "delay") && number.unit == words::unit("minute")) ||
                       (chart.schema.has_word(field, "in_grams") && number.unit == words::unit("gram"));
    if (!unit && !usual &&
        (number.unit->family == "time" || number.unit->family == "mass" || number.unit->family == "length"))
      return std::nullopt;
    if (unit) value = rescaled(amount.value, number.unit->size, unit->size);
  }
  if (!value || is_date(chart, field) || (amount.currency && unit_of(chart, field))) return std::nullopt;
  if (column != nullptr && column->type == Type::text) return value->text;
  return in_units_of(column, amount, *value);
}

std::optional<Value> stored(const Chart& chart, const Phrase& number, std::size_t which, const Measure& measure) {
  const Amount& amount = number.amounts[which];
  if (const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind)) {
    if (aggregate->function != Function::count && aggregate->function != Function::count_distinct)
      return stored(chart, number, which, *aggregate->field);
    return amount.currency || amount.percent || number.unit ? std::nullopt : plain_value(amount.value);
  }
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  if (number.unit) return std::nullopt;
  if (amount.percent) return plain_value(amount.value.shifted(-2));
  return in_units_of(named != nullptr ? money_of(chart.mart, named->metric) : nullptr, amount, amount.value);
}

}  // namespace martlet::english
