// How DuckDB resolves names and treats types, and what keeps callers apart in it.
#include "dialects/standard/behaviour.h"
#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/duckdb/enums.h"
#include "dialects/duckdb/rendering.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"

namespace martlet::dialects {
namespace {

using namespace sql;

std::string without_nested_enums(std::string_view sql_type) {
  const std::string plain = without_enum_members(sql_type, "VARCHAR");
  return plain == "VARCHAR" ? "" : plain;
}

// An OFFSET would hold all that follows it to one thread. A sample of every block does not.
std::string barrier(std::string_view select) { return cat("SELECT * FROM (", select, ") TABLESAMPLE system(100%)"); }

std::string is_tenant(const ScopedColumn& column, std::string_view typed, std::string_view as_text) {
  std::string plain = cat(column.name, " = ", typed);
  if (!column.collated || column.type != Type::text) return plain;
  return cat(plain, " AND encode(CAST(", column.name, " AS VARCHAR)) = encode(CAST(", as_text, " AS VARCHAR))");
}

}  // namespace

constexpr Names duckdb_names{
    .exact_case = false,
    .stored_in_lower = false,
    .lookalikes = false,
    .rowid_names = "rowid",
    .system_schema = "main",
    .struct_fields = true,
    .whole_rows = true,
    .quoted_strings = false,
    .nearest_qualifier_only = false,
    .aliased_joins_show_tables = false,
    .merged_columns_first = false,
    .using_takes_leftmost = false,
    .implicit_lateral = true,
    .on_sees_all_tables = false,
    .visible_ctes = Names::Ctes::earlier,
    .cte_may_read_its_table = true,
    .unnest_takes_several = false,
    .function_column_takes_alias = false,
    .numbered_function_columns = false,
    .aliases_in_select = true,
    .aliases_in_where = true,
    .aliases_in_having = true,
    .aliases_in_group_by = Names::GroupAliases::anywhere,
    .aliases_in_order_by = Names::OrderAliases::after_columns,
    .order_by_needs_alias = false,
    .unaliased_outputs = false,
    .outputs_settle_ambiguity = false,
    .result_names = Names::ResultNames::rendered,
    .column_name = duckdb_rendering,
    .longest_inner_name = 0,
    .values_column = [](std::size_t position) { return cat("col", position); },
    .repeat_separator = "_",
};

constexpr Semantics duckdb_semantics{
    .type_named = type_named,
    .usable_type = standard::usable_type,
    .without_nested_enums = without_nested_enums,
    .dynamic_types = false,
    .booleans = true,
    .min_of_booleans = true,
    .converts_text = true,
    .casts_columns = true,
    .enum_literals = false,
    .whole_division = false,
    .fraction_type = "DOUBLE",
    .zero_divides_to_null = false,
    .sums_widen = false,
    .scalar_extremes = false,
    .matches_grouped = true,
    .like_ignores_case = false,
    .equality_ignores_case = false,
    .cuts_days_in = Semantics::Zones::session,
    .in_process = true,
    .columnar = true,
    .stable_rowids = false,
    .prefers_not_exists = false,
    .confuses_aggregates = false,
};

constexpr Scoping duckdb_scoping{
    .barrier = barrier,
    .is_tenant = is_tenant,
    .row_order = Scoping::RowOrder::hidden,
    .exact_order = standard::exact_order,
    .bare_columns = false,
    .moves_expressions_below_joins = false,
    .groups_need_dependents = false,
    .indexes_in_lists = false,
    .views_hide_collations = true,
    .views_printed_for_session = false,
    .row_security = false,
};

}  // namespace martlet::dialects
