#include "dialects/postgres/column_names.h"

#include <utility>

#include "base/text.h"
#include "sql/rules/spelling.h"
#include "sql/walk.h"

namespace martlet::dialects {
namespace {

using namespace sql;

// The type's name in PostgreSQL's catalogue.
std::string postgres_type_name(const TypeName& type) {
  static constexpr std::pair<std::string_view, std::string_view> standard_names[] = {
      {"int", "int4"},     {"integer", "int4"},  {"smallint", "int2"},   {"bigint", "int8"},
      {"real", "float4"},  {"double", "float8"}, {"decimal", "numeric"}, {"dec", "numeric"},
      {"boolean", "bool"}, {"char", "bpchar"},   {"character", "bpchar"}};
  constexpr int float4_bits = 24;
  const std::string text = lower(type.text);
  const std::size_t end = std::min(text.find_first_of(" (["), text.size());
  std::string first = text.substr(0, end);
  if (text.contains(" varying")) return first == "bit" ? "varbit" : "varchar";
  if (text.contains(" with time zone")) return first + "tz";
  if (first == "float") {
    const auto bits = text.contains('(') ? parse_integer(text.substr(end + 1, text.find(')') - end - 1)) : std::nullopt;
    return bits && *bits <= float4_bits ? "float4" : "float8";
  }
  for (const auto& [written, catalogued] : standard_names) {
    if (first == written) return std::string(catalogued);
  }
  return first;
}

struct PostgresName {
  std::string text = "?column?";
  bool strong = false;  // a cast or a CASE around it keeps it
};

PostgresName postgres_name(const Expr& expr);

PostgresName strong_name(const Name& name) {
  return {name.quote == Quote::none ? lower(name.text) : std::string(name.text), true};
}

PostgresName strong_or(const Expr* inner, std::string weak) {
  PostgresName name = inner == nullptr ? PostgresName{} : postgres_name(*inner);
  return name.strong ? name : PostgresName{std::move(weak)};
}

PostgresName postgres_call_name(const Call& call) {
  if (call.function != "trim") return strong_name(call.name);
  return {call.lead == "LEADING" ? "ltrim" : call.lead == "TRAILING" ? "rtrim" : "btrim", true};
}

PostgresName postgres_subquery_name(const Subquery& subquery) {
  if (subquery.kind != Subquery::Kind::scalar)
    return {subquery.kind == Subquery::Kind::exists ? "exists" : "array", true};
  const Select* select = first_select(*subquery.query);
  if (select == nullptr || select->items.empty()) return {"column1", true};
  const SelectItem& item = select->items.front();
  return item.alias.absent() ? PostgresName{postgres_name(*item.expr).text, true} : strong_name(item.alias);
}

PostgresName postgres_name(const Expr& expr) {
  if (const auto* column = expr.as<ColumnRef>()) return strong_name(column->parts.back());
  if (const auto* call = expr.as<Call>()) return postgres_call_name(*call);
  if (const auto* subquery = expr.as<Subquery>()) return postgres_subquery_name(*subquery);
  if (const auto* cast = expr.as<Cast>()) return strong_or(cast->operand, postgres_type_name(cast->type));
  if (const auto* choice = expr.as<Case>()) return strong_or(choice->otherwise, "case");
  if (const auto* subscript = expr.as<Subscript>()) return postgres_name(*subscript->operand);
  if (const auto* collate = expr.as<Collate>()) return postgres_name(*collate->operand);
  if (const auto* literal = expr.as<TypedLiteral>()) return {postgres_type_name(literal->type)};
  if (const auto* items = expr.as<Collection>())
    return {items->kind == Collection::Kind::array ? "array" : "row", true};
  if (expr.as<Interval>() != nullptr) return {"interval"};
  const auto* binary = expr.as<Binary>();
  if (binary != nullptr && binary->op == BinaryOp::at_time_zone) return {"timezone", true};
  if (binary != nullptr && binary->spelling == "OVERLAPS") return {"overlaps", true};
  return {};
}

}  // namespace

std::string postgres_column_name(const sql::Expr& expr, std::size_t /*position*/, const sql::Tree& /*tree*/) {
  return postgres_name(expr).text;
}

}  // namespace martlet::dialects
