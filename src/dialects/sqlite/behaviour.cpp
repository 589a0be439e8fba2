// How SQLite resolves names and treats types, and what keeps callers apart in it.
#include "dialects/standard/behaviour.h"
#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "sql/parse/lexer.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"

namespace martlet::dialects {
namespace {

using namespace sql;

// It is the text up to the next token, so a comment after the expression is part of the name.
std::string column_name(const Expr& expr, std::size_t /*position*/, const Tree& tree) {
  Arena arena;
  Token next;
  Lexer(tree.text.substr(expr.span.end), sqlite, arena).read(next);
  return std::string(trim(tree.source({expr.span.begin, expr.span.end + next.span.begin})));
}

// SQLite takes any words as a type, and gives a column its affinity by the letters in them.
Type type_of(std::string_view sql_type) {
  const Type usual = type_named(sql_type);
  if (is_time(usual)) return usual == Type::date ? usual : Type::timestamp;
  if (usual == Type::boolean || usual == Type::decimal || trim(sql_type).ends_with(']')) return usual;
  const std::string name = lower(sql_type.substr(0, sql_type.find('(')));
  if (name.contains("int")) return Type::integer;
  if (name.contains("char") || name.contains("clob") || name.contains("text")) return Type::text;
  if (name.contains("blob")) return Type::other;
  if (name.contains("real") || name.contains("floa") || name.contains("doub")) return Type::real;
  return Type::unknown;
}

std::string barrier(std::string_view select) { return cat(select, " LIMIT -1 OFFSET 0"); }

std::string is_tenant(const ScopedColumn& column, std::string_view typed, std::string_view as_text) {
  const std::string plain = cat(column.name, " = ", typed);
  // A column with no type may hold the same id as a number or as text, and one of numbers may hold words.
  if (column.type == Type::unknown) return cat("CAST(", column.name, " AS TEXT) = ", as_text, " COLLATE BINARY");
  return column.collated && typed == as_text ? cat(plain, " AND ", plain, " COLLATE BINARY") : plain;
}

std::string exact_order(const ScopedColumn& column) {
  return cat(column.name, column.collated ? " COLLATE BINARY" : "");
}

}  // namespace

constexpr Names sqlite_names{
    .exact_case = false,
    .stored_in_lower = false,
    .lookalikes = false,
    .rowid_names = "rowid oid _rowid_",
    .system_schema = "",
    .struct_fields = false,
    .whole_rows = false,
    .quoted_strings = true,
    .nearest_qualifier_only = false,
    .aliased_joins_show_tables = true,
    .merged_columns_first = false,
    .using_takes_leftmost = true,
    .implicit_lateral = false,
    .on_sees_all_tables = true,
    .visible_ctes = Names::Ctes::all,
    .cte_may_read_its_table = false,
    .unnest_takes_several = false,
    .function_column_takes_alias = false,
    .numbered_function_columns = false,
    .aliases_in_select = false,
    .aliases_in_where = true,
    .aliases_in_having = true,
    .aliases_in_group_by = Names::GroupAliases::anywhere,
    .aliases_in_order_by = Names::OrderAliases::after_columns,
    .order_by_needs_alias = true,
    .unaliased_outputs = false,
    .outputs_settle_ambiguity = false,
    .result_names = Names::ResultNames::source_text,
    .column_name = column_name,
    .longest_inner_name = 0,
    .values_column = standard::values_column,
    .repeat_separator = ":",
};

constexpr Semantics sqlite_semantics{
    .type_named = type_of,
    .usable_type = standard::usable_type,
    .without_nested_enums = standard::without_nested_enums,
    .dynamic_types = true,
    .booleans = false,
    .min_of_booleans = true,
    .converts_text = true,
    .casts_columns = false,
    .enum_literals = false,
    .whole_division = true,
    .fraction_type = "REAL",
    .zero_divides_to_null = false,
    .sums_widen = false,
    .scalar_extremes = true,
    .matches_grouped = true,
    .like_ignores_case = true,
    .equality_ignores_case = false,
    .cuts_days_in = Semantics::Zones::utc,
    .in_process = true,
    .columnar = false,
    .stable_rowids = true,
    .prefers_not_exists = false,
    .confuses_aggregates = false,
};

constexpr Scoping sqlite_scoping{
    .barrier = barrier,
    .is_tenant = is_tenant,
    .row_order = Scoping::RowOrder::by_indexes_and_filters,
    .exact_order = exact_order,
    .bare_columns = true,
    .moves_expressions_below_joins = false,
    .groups_need_dependents = false,
    .indexes_in_lists = true,
    .views_hide_collations = true,
    .views_printed_for_session = false,
    .row_security = false,
};

}  // namespace martlet::dialects
