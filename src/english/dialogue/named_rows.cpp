// "Revenue from patient 7" is not 0 for a caller who cannot see that patient.
#include <algorithm>

#include "base/text.h"
#include "english/dialogue/understanding.h"
#include "query/describe/names.h"
#include "sql/printer.h"

namespace martlet::english {
namespace {

using Done = std::expected<void, Understanding>;

Done refuse(std::string reason, std::string message) {
  return std::unexpected(refusal(std::move(reason), std::move(message)));
}

class RowFinder {
 public:
  RowFinder(const Schema& schema, tools::Session& session) : schema_(schema), mart_(schema.mart()), session_(session) {}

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
      if constexpr (requires { kind.where; }) return check(kind.where);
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
    const auto& tenant = schema_.policy().caller().tenant;
    if (tenant && tenancy.kind == mart::Tenancy::Kind::column && tenancy.column == column->column) {
      if (iequals(to_text(value), *tenant) || !lacks(*column, value)) return {};
      return refuse("access_denied", "That asks about another tenant, and you can see only your own rows.");
    }
    // Names have come from the caller's own rows.
    const Field whole = schema_.canonical(field);
    const auto* row = std::get_if<Field::Entity>(&whole.target);
    if (row == nullptr || !std::holds_alternative<std::int64_t>(value)) return {};
    if (schema_.policy().scope(row->table).where.empty() || !lacks(*column, value)) return {};
    if (const auto join = schema_.join_from(*column);
        join && !lacks({row->table, mart_.joins[*join].to_columns[0]}, value))
      return {};
    return refuse("unsupported", cat("None of the ", query::plural_words(mart_.tables[row->table].name),
                                     " that you can see is number ", to_text(value), '.'));
  }

  // False too where it cannot be told. The question's own query then meets the same refusal or failure, or none.
  bool lacks(ColumnId column, const Value& value) {
    const std::string text = to_text(value);
    const tools::QueryOutcome outcome = session_.query(
        cat("SELECT 1 FROM ", sql::identifier(mart_.tables[column.table].name, mart_.dialect), " WHERE ",
            sql::identifier(mart_.column(column).name, mart_.dialect), " = ",
            std::holds_alternative<std::int64_t>(value) ? text : mart_.dialect.quote_text(text), " LIMIT 1"),
        {.meaning_checks = false});
    return outcome.succeeded() && outcome.result.rows.empty();
  }

  const Schema& schema_;
  const mart::Mart& mart_;
  tools::Session& session_;
};

}  // namespace

std::optional<Understanding> refuse_unseen_row(const Listener& listener, const BoundQuestion& question) {
  RowFinder finder(listener.lexicon.schema, listener.session);
  Done done = finder.check(question.filters);
  for (const Measure& measure : question.measures) done = done.and_then([&] { return finder.check(measure); });
  for (const query::Threshold& threshold : question.having)
    done = done.and_then([&] { return finder.check(*threshold.measure); });
  return done ? std::nullopt : std::optional(done.error());
}

}  // namespace martlet::english
