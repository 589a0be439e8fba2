// How PostgreSQL resolves names and treats types, and what keeps callers apart in it.
#include "dialects/standard/behaviour.h"
#include "base/text.h"
#include "dialects/postgres/column_names.h"
#include "dialects/postgres/dialect.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"

namespace martlet::dialects {
namespace {

using namespace sql;

Type type_of(std::string_view sql_type) {
  return iequals(trim(sql_type), "money") ? Type::decimal : type_named(sql_type);
}

// Money can be neither averaged nor compared with a number.
std::string_view usable_type(std::string_view sql_type) { return sql_type == "money" ? "numeric" : ""; }

std::string without_nested_enums(std::string_view sql_type) { return sql_type.ends_with("[]") ? "text[]" : ""; }

std::string barrier(std::string_view select) { return cat(select, " OFFSET 0"); }

std::string in_bytes(std::string_view name) { return cat("CAST(", name, " AS text) COLLATE \"C\""); }

std::string is_tenant(const ScopedColumn& column, std::string_view typed, std::string_view as_text) {
  const std::string plain = cat(column.name, " = ", typed);
  return column.collated ? cat(plain, " AND ", in_bytes(column.name), " = ", as_text) : plain;
}

// Not every type has an order.
std::string exact_order(const ScopedColumn& column) {
  const bool sortable = !column.collated && (column.type != Type::other || column.type_name == "uuid");
  return sortable ? std::string(column.name) : in_bytes(column.name);
}

}  // namespace

constexpr Names postgres_names{
    .exact_case = true,
    .stored_in_lower = true,
    .lookalikes = false,
    .rowid_names = "",
    .system_schema = "pg_catalog",
    .struct_fields = false,
    .whole_rows = true,
    .quoted_strings = false,
    .nearest_qualifier_only = true,
    .aliased_joins_show_tables = false,
    .merged_columns_first = true,
    .using_takes_leftmost = false,
    .implicit_lateral = false,
    .on_sees_all_tables = false,
    .visible_ctes = Names::Ctes::all_if_recursive,
    .cte_may_read_its_table = false,
    .unnest_takes_several = true,
    .function_column_takes_alias = true,
    .numbered_function_columns = false,
    .aliases_in_select = false,
    .aliases_in_where = false,
    .aliases_in_having = false,
    .aliases_in_group_by = Names::GroupAliases::bare,
    .aliases_in_order_by = Names::OrderAliases::bare,
    .order_by_needs_alias = false,
    .unaliased_outputs = true,
    .outputs_settle_ambiguity = false,
    .result_names = Names::ResultNames::unchanged_by_scoping,
    .column_name = postgres_column_name,
    .longest_inner_name = 0,
    .values_column = standard::values_column,
    .repeat_separator = "",
};

constexpr Semantics postgres_semantics{
    .type_named = type_of,
    .usable_type = usable_type,
    .without_nested_enums = without_nested_enums,
    .dynamic_types = false,
    .booleans = true,
    .min_of_booleans = false,
    .converts_text = true,
    .casts_columns = false,
    .enum_literals = true,
    .whole_division = true,
    .fraction_type = "NUMERIC",
    .zero_divides_to_null = false,
    .sums_widen = true,
    .scalar_extremes = false,
    .matches_grouped = true,
    .like_ignores_case = false,
    .equality_ignores_case = false,
    .cuts_days_in = Semantics::Zones::session,
    .in_process = false,
    .columnar = false,
    .stable_rowids = false,
    .prefers_not_exists = true,
    .confuses_aggregates = false,
};

constexpr Scoping postgres_scoping{
    .barrier = barrier,
    .is_tenant = is_tenant,
    .row_order = Scoping::RowOrder::by_indexes,
    .exact_order = exact_order,
    .bare_columns = false,
    .moves_expressions_below_joins = false,
    .groups_need_dependents = true,
    .indexes_in_lists = false,
    .views_hide_collations = false,
    .views_printed_for_session = true,
    .row_security = true,
};

}  // namespace martlet::dialects
