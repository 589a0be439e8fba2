#include "rules/named_rows.h"

#include "base/text.h"
#include "query/names.h"
#include "sql/printer.h"

namespace martlet::rules {
namespace {

class RowFinder {
 public:
  RowFinder(const Terrain& terrain, tools::Session& session)
      : terrain_(terrain), mart_(terrain.mart()), session_(session) {}

  Done check(const std::vector<Filter>& filters) {
    for (const Filter& filter : filters) {
      if (!filter.negated) TRY(std::visit([&](const auto& test) { return check_test(test); }, filter.test));
    }
    return {};
  }

  Done check(const Measure& measure) {
    TRY(check(measure.filters));
    const auto inside = [&](const auto& kind) -> Done {
      if constexpr (requires { *kind.left; }) return check(*kind.left).and_then([&] { return check(*kind.right); });
      if constexpr (requires { kind.of; }) return kind.of ? check(*kind.of) : Done();
      return {};
    };
    return std::visit(inside, measure.kind);
  }

 private:
  Done check_test(const auto& /*other*/) { return {}; }
  Done check_test(const Filter::Has& has) { return check(has.where); }
  Done check_test(const Filter::AnyOf& any) { return check(any.filters); }
  Done check_test(const Filter::AllOf& all) { return check(all.filters); }
  Done check_test(const Filter::Compare& compare) {
    const auto* value = std::get_if<Value>(&compare.other);
    return value != nullptr && compare.op == query::Comparison::equal ? check_value(compare.field, *value) : Done();
  }
  Done check_test(const Filter::OneOf& one_of) {
    for (const Value& value : one_of.values) TRY(check_value(one_of.field, value));
    return {};
  }

  Done check_value(const Field& field, const Value& value) {
    const auto column = column_of(field);
    if (!column || is_null(value)) return {};
    const mart::Tenancy& tenancy = mart_.tables[column->table].tenancy;
    const auto& tenant = terrain_.policy().caller().tenant;
    if (tenant && tenancy.kind == mart::Tenancy::Kind::column && tenancy.column == column->column) {
      if (iequals(to_text(value), *tenant) || !lacks(*column, value)) return {};
      return refuse("access_denied", "That asks about another tenant, and you can see only your own rows.");
    }
    // Names have come from the caller's own rows.
    const Field whole = terrain_.canonical(field);
    const auto* row = std::get_if<Field::Entity>(&whole.target);
    if (row == nullptr || !std::holds_alternative<std::int64_t>(value)) return {};
    if (terrain_.policy().scope(row->table).where.empty() || !lacks(*column, value)) return {};
    if (const auto join = terrain_.join_from(*column);
        join && !lacks({row->table, mart_.joins[*join].to_columns[0]}, value))
      return {};
    return refuse("unsupported", cat("None of the ", query::plural_words(mart_.tables[row->table].name),
                                     " that you can see is number ", to_text(value), '.'));
  }

  // False too where it cannot be told. The question's own query then meets the same refusal or failure, or none.
  bool lacks(ColumnId column, const Value& value) {
    const std::string text = to_text(value);
    const tools::QueryOutcome outcome =
        session_.query(cat("SELECT 1 FROM ", sql::identifier(mart_.tables[column.table].name, mart_.dialect), " WHERE ",
                           sql::identifier(mart_.column(column).name, mart_.dialect), " = ",
                           std::holds_alternative<std::int64_t>(value) ? text : quote_text(text), " LIMIT 1"),
                       {.meaning_checks = false});
    return outcome.succeeded() && outcome.result.rows.empty();
  }

  const Terrain& terrain_;
  const mart::Mart& mart_;
  tools::Session& session_;
};

}  // namespace

Done check_named_rows(const query::BoundQuestion& query, const Terrain& terrain, tools::Session& session) {
  RowFinder finder(terrain, session);
  TRY(finder.check(query.filters));
  for (const Measure& measure : query.measures) TRY(finder.check(measure));
  for (const query::Threshold& threshold : query.having) TRY(finder.check(*threshold.measure));
  return {};
}

}  // namespace martlet::rules
