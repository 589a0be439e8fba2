// How MySQL resolves names and treats types, and what keeps callers apart in it.
#include "dialects/standard/behaviour.h"
#include "base/text.h"
#include "dialects/mysql/dialect.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"
#include "sql/vocabulary.h"

namespace martlet::dialects {
namespace {

using namespace sql;

// A string is named by its value, and anything else by its text.
std::string column_name(const Expr& expr, std::size_t /*position*/, const Tree& tree) {
  constexpr std::size_t longest = 255;
  const auto* literal = expr.as<Literal>();
  const bool is_string = literal != nullptr && literal->kind == Literal::Kind::string;
  std::string name(trim(first_bytes(is_string ? literal->text : tree.source(expr.span), longest)));
  // Names are held in UTF-8 of at most three bytes.
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (static_cast<unsigned char>(name[at]) >= 0xf0) name.replace(at, 4, "?");
  }
  return name;
}

// TIMESTAMP is an instant, shown in the session's zone. BOOLEAN is stored as TINYINT(1).
Type type_of(std::string_view sql_type) {
  const std::string whole = lower(trim(sql_type));
  const std::string name = whole.substr(0, whole.find_first_of("( "));
  if (whole == "tinyint(1)" || whole == "bit(1)") return Type::boolean;
  if (name == "timestamp") return Type::timestamptz;
  if (is_among(name, "mediumint year signed unsigned")) return Type::integer;
  if (is_among(name, "tinytext mediumtext longtext nchar set")) return Type::text;
  return type_named(name);
}

// Neither server merges a subquery that has a LIMIT, or pushes a condition into it.
std::string barrier(std::string_view select) { return cat(select, " LIMIT 9223372036854775807"); }

// By way of the connection's character set, which is the literal's too.
std::string in_bytes(std::string_view value) { return cat("CAST(CAST(", value, " AS CHAR) AS BINARY)"); }

// Most collations ignore case, accents or trailing spaces. A date, too, equals any text that begins with it.
std::string is_tenant(const ScopedColumn& column, std::string_view typed, std::string_view as_text) {
  const std::string plain = cat(column.name, " = ", typed);
  const bool exact =
      column.type == Type::text ? !column.collated : is_number(column.type) || column.type == Type::boolean;
  return exact ? plain : cat(plain, " AND ", in_bytes(column.name), " = ", in_bytes(as_text));
}

std::string exact_order(const ScopedColumn& column) {
  return column.collated || column.type == Type::other ? cat("CAST(", column.name, " AS BINARY)")
                                                       : std::string(column.name);
}

}  // namespace

constexpr Names mysql_names{
    .exact_case = false,
    .stored_in_lower = false,
    .lookalikes = true,
    .rowid_names = "_rowid",
    .system_schema = "",
    .struct_fields = false,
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
    .unnest_takes_several = false,
    .function_column_takes_alias = false,
    .numbered_function_columns = false,
    .aliases_in_select = false,
    .aliases_in_where = false,
    .aliases_in_having = true,
    .aliases_in_group_by = Names::GroupAliases::anywhere,
    .aliases_in_order_by = Names::OrderAliases::after_columns,
    .order_by_needs_alias = false,
    .unaliased_outputs = false,
    .outputs_settle_ambiguity = true,
    .result_names = Names::ResultNames::source_text,
    .column_name = column_name,
    .longest_inner_name = 64,
    .values_column = [](std::size_t position) { return cat("column_", position); },
    .repeat_separator = "",
};

constexpr Semantics mysql_semantics{
    .type_named = type_of,
    .usable_type = standard::usable_type,
    .without_nested_enums = standard::without_nested_enums,
    .dynamic_types = false,
    .booleans = false,
    .min_of_booleans = true,
    .converts_text = true,
    .casts_columns = false,
    .enum_literals = false,
    .whole_division = false,
    .fraction_type = "DOUBLE",
    .zero_divides_to_null = true,
    .sums_widen = false,
    .scalar_extremes = false,
    .matches_grouped = false,
    .like_ignores_case = true,
    .equality_ignores_case = true,
    .cuts_days_in = Semantics::Zones::session,
    .in_process = false,
    .columnar = false,
    .stable_rowids = false,
    .prefers_not_exists = false,
    .confuses_aggregates = true,  // MariaDB
};

constexpr Scoping mysql_scoping{
    .barrier = barrier,
    .is_tenant = is_tenant,
    .row_order = Scoping::RowOrder::by_indexes,
    .exact_order = exact_order,
    .bare_columns = true,
    .moves_expressions_below_joins = false,
    .groups_need_dependents = false,
    .indexes_in_lists = false,
    .views_hide_collations = false,
    .views_printed_for_session = false,
    .row_security = false,
};

}  // namespace martlet::dialects
