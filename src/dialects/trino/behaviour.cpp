// How Trino resolves names and treats types, and what keeps callers apart in it.
#include "dialects/standard/behaviour.h"
#include "base/text.h"
#include "dialects/trino/dialect.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"

namespace martlet::dialects {
namespace {

using namespace sql;

std::string column_name(const Expr& /*expr*/, std::size_t position, const Tree& /*tree*/) {
  return cat("_col", position);
}

// Its planner drops OFFSET 0.
std::string barrier(std::string_view select) { return cat(select, " LIMIT 9223372036854775807"); }

// CHAR pads an id with spaces.
std::string is_tenant(const ScopedColumn& column, std::string_view typed, std::string_view as_text) {
  const std::string plain = cat(column.name, " = ", typed);
  return column.type_name.starts_with("char") ? cat(plain, " AND ", as_text, " NOT LIKE '% '") : plain;
}

}  // namespace

constexpr Names trino_names{
    .exact_case = false,
    .stored_in_lower = true,
    .lookalikes = false,
    .rowid_names = "",
    .system_schema = "",
    .struct_fields = true,
    .whole_rows = false,
    .quoted_strings = false,
    .nearest_qualifier_only = false,
    .aliased_joins_show_tables = false,
    .merged_columns_first = true,
    .using_takes_leftmost = false,
    .implicit_lateral = false,
    .on_sees_all_tables = false,
    .visible_ctes = Names::Ctes::earlier,
    .cte_may_read_its_table = false,
    .unnest_takes_several = true,
    .function_column_takes_alias = false,
    .numbered_function_columns = true,
    .aliases_in_select = false,
    .aliases_in_where = false,
    .aliases_in_having = false,
    .aliases_in_group_by = Names::GroupAliases::none,
    .aliases_in_order_by = Names::OrderAliases::before_columns,
    .order_by_needs_alias = false,
    .unaliased_outputs = false,
    .outputs_settle_ambiguity = false,
    .result_names = Names::ResultNames::unchanged_by_scoping,
    .column_name = column_name,
    .longest_inner_name = 0,
    .values_column = [](std::size_t position) { return cat("_col", position); },
    .repeat_separator = "",
};

constexpr Semantics trino_semantics{
    .type_named = type_named,
    .usable_type = standard::usable_type,
    .without_nested_enums = standard::without_nested_enums,
    .dynamic_types = false,
    .booleans = true,
    .min_of_booleans = true,
    .converts_text = false,
    .casts_columns = false,
    .enum_literals = false,
    .whole_division = true,
    .fraction_type = "DOUBLE",
    .zero_divides_to_null = false,
    .sums_widen = false,
    .scalar_extremes = false,
    .matches_grouped = true,
    .like_ignores_case = false,
    .equality_ignores_case = false,
    .cuts_days_in = Semantics::Zones::stored,
    .in_process = false,
    .columnar = false,
    .stable_rowids = false,
    .prefers_not_exists = false,
    .confuses_aggregates = false,
};

constexpr Scoping trino_scoping{
    .barrier = barrier,
    .is_tenant = is_tenant,
    .row_order = Scoping::RowOrder::hidden,
    .exact_order = standard::exact_order,
    .bare_columns = false,
    .moves_expressions_below_joins = true,
    .groups_need_dependents = false,
    .indexes_in_lists = false,
    .views_hide_collations = false,
    .views_printed_for_session = false,
    .row_security = false,
};

}  // namespace martlet::dialects
