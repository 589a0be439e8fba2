// DuckDB's words, operators and constructs.
#include "dialects/standard/grammar.h"
#include "dialects/data.h"
#include "dialects/duckdb/dialect.h"
#include "sql/functions.h"
#include "sql/rules/grammar.h"

namespace martlet::dialects {
namespace {

using namespace sql;

Vocabulary words() {
  Vocabulary words = standard::postgres_family();
  words.reserved("DESCRIBE LAMBDA PIVOT PIVOT_LONGER PIVOT_WIDER QUALIFY SHOW SUMMARIZE UNPIVOT");
  words.functions_only("ANTI ASOF AT BY GLOB POSITIONAL SEMI UNPACK");
  words.item_aliases(
      "CENTURIES CENTURY DAY DAYS DECADE DECADES ESCAPE EXCLUDE EXPORT_STATE FILTER HOUR HOURS IGNORE MICROSECOND "
      "MICROSECONDS MILLENNIA MILLENNIUM MILLISECOND MILLISECONDS MINUTE MINUTES MONTH MONTHS OVER PRECISION QUARTER "
      "QUARTERS RENAME REPLACE RESPECT SECOND SECONDS VARYING WEEK WEEKS WITHIN WITHOUT YEAR YEARS",
      false);

  words.operators(Level::arrow, "->");
  words.operators(Level::equality, "==");
  words.operators(Level::membership, "GLOB ~ ~* !~ !~* ~~ ~~* !~~ !~~* ~~~");
  words.operators(Level::bitwise, "& | << >>");
  words.operators(Level::multiplicative, "//");
  words.operators(Level::power, "**");
  words.operators(Level::collate_before_zone, "COLLATE");
  return words;
}

constexpr std::string_view interval_units =
    "YEAR MONTH DAY HOUR MINUTE SECOND YEARS MONTHS DAYS HOURS MINUTES SECONDS MILLISECOND MILLISECONDS MICROSECOND "
    "MICROSECONDS WEEK WEEKS QUARTER QUARTERS DECADE DECADES CENTURY CENTURIES MILLENNIUM MILLENNIA";

// Anywhere else DuckDB reads x -> y as a JSON lookup, in which x is a column that the binder must see.
constexpr std::string_view lambda_functions =
    "apply array_apply array_filter array_reduce array_transform filter list_apply list_filter list_reduce "
    "list_transform reduce";

FunctionList functions() { return FunctionList(data::duckdb_functions_txt()); }

}  // namespace

constexpr Lexis duckdb_lexis{
    .vocabulary = made_once<words>,
    .unicode_spaces = true,
    .order_marks_are_spaces = true,
    .wide_words = true,
    .line_ends = "\n\r",
    .dashes_need_a_space = false,
    .hash_comments = false,
    .nested_comments = true,
    .unclosed_comments = false,
    .executable_comments = false,
    .name_quotes = "\"",
    .empty_names = false,
    .names_cut_at = 0,
    .number_prefixes = "",
    .digit_separators = true,
    .wraps_past_128_bits = true,
    .backslash_strings = false,
    .string_prefixes = "enxb",
    .control_escapes = "bfnrt",
    .unicode_quotes = "",
    .introducers = false,
    .dollar_strings = true,
    .joins_strings = Lexis::Joining::across_lines,
    .spaces_in_blobs = false,
    .half_bytes_in_blobs = true,
};

constexpr Syntax duckdb_syntax{
    .functions = made_once<functions>,
    .strings_as_names = Syntax::StringNames::unless_empty,
    .reserved_labels = true,
    .keywords_as_names = false,
    .prefix_aliases = true,
    .trailing_commas = true,
    .bracketed_queries = true,
    .from_first = true,
    .unreserved_clauses = false,
    .distinct_on = true,
    .empty_select_lists = false,
    .grouping_sets = true,
    .with_rollup = false,
    .group_quantifiers = false,
    .by_all = true,
    .qualify = true,
    .values_rows = Syntax::ValuesRows::bracketed,
    .limit_after_values = true,
    .standard_set_operations = true,
    .union_by_name = true,
    .materialized_ctes = true,
    .long_directions = true,
    .limits = Syntax::Limits::either_order,
    .with_ties = false,
    .percent_limits = true,
    .column_aliases = true,
    .lateral = Syntax::Lateral::functions_too,
    .bare_values = true,
    .dual = false,
    .not_indexed = false,
    .index_hints = false,
    .whole_sample = true,
    .comma_is_join = false,
    .optional_join_conditions = false,
    .more_joins = true,
    .quantifiers = Syntax::Quantifiers::collections_too,
    .like_any = false,
    .not_null = Level::is,
    .bit_not = Level::additive,
    .binary_prefix = false,
    .operators_as_aliases = true,
    .operator_fallback = true,
    .is_any_operand = false,
    .truth_tests = true,
    .in_collections = true,
    .empty_in_lists = false,
    .symmetric_between = false,
    .asymmetric_between = true,
    .loose_between = false,
    .between_takes_tests = false,
    .comparison_chains = Syntax::Chains::after_tests,
    .typed_literals = Syntax::TypedLiterals::any,
    .intervals = Syntax::Intervals::string_or_number,
    .interval_units = interval_units,
    .try_cast = true,
    .colon_casts = true,
    .row_constructors = true,
    .arrays = true,
    .array_subqueries = true,
    .nested_array_brackets = false,
    .slices = Syntax::Slices::stepped,
    .collection_literals = true,
    .star_options = true,
    .method_calls = true,
    .fields_may_call = false,
    .lambdas = Syntax::Lambdas::keyword,
    .arrow_lambda_functions = lambda_functions,
    .named_arguments = " := ",
    .keyword_arguments = true,
    .json_object_keywords = false,
    .unit_functions = "",
    .convert = false,
    .separators = false,
    .on_overflow = false,
    .quoted_functions = Syntax::QuotedFunctions::allowed,
    .null_treatment = Syntax::NullTreatment::inside_brackets,
    .within_group = true,
    .filter_without_where = true,
    .types = Syntax::Types::nested_with_names,
    .array_suffixes = true,
};

}  // namespace martlet::dialects
