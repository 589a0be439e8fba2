// Trino's words, operators and constructs.
#include "dialects/standard/grammar.h"
#include "dialects/data.h"
#include "dialects/trino/dialect.h"
#include "sql/functions.h"
#include "sql/rules/grammar.h"

namespace martlet::dialects {
namespace {

using namespace sql;

Vocabulary words() {
  constexpr std::string_view session_values =
      "CURRENT_CATALOG CURRENT_DATE CURRENT_PATH CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP "
      "CURRENT_USER LOCALTIME LOCALTIMESTAMP";
  Vocabulary words;
  words.reserved(
      "ALTER AND AS BETWEEN BY CASE CAST CONSTRAINT CREATE CROSS CUBE DEALLOCATE DELETE DESCRIBE DISTINCT DROP ELSE "
      "END ESCAPE EXCEPT EXECUTE EXISTS FALSE FOR FROM FULL GROUP HAVING IN INNER INSERT INTERSECT INTO IS JOIN LEFT "
      "LIKE NATURAL NOT NULL ON OR ORDER OUTER PREPARE RECURSIVE RIGHT ROLLUP SELECT SKIP TABLE THEN TRUE UESCAPE "
      "UNION USING VALUES WHEN WHERE WITH");
  words.functions_only(
      "EXTRACT GROUPING JSON_ARRAY JSON_EXISTS JSON_OBJECT JSON_QUERY JSON_TABLE JSON_VALUE LISTAGG NORMALIZE TRIM "
      "UNNEST");
  words.functions_only(session_values);
  words.bare_calls(session_values);
  words.quoted("ALL ARRAY INTERVAL");
  words.operators(Level::equality, "= <> != < <= > >= IS BETWEEN IN LIKE");
  words.operators(Level::other, "||");
  words.operators(Level::time_zone_after_sign, "AT");
  return words;
}

FunctionList functions() { return FunctionList(data::trino_functions_txt()); }

}  // namespace

constexpr Lexis trino_lexis{
    .vocabulary = made_once<words>,
    .unicode_spaces = false,
    .order_marks_are_spaces = false,
    .wide_words = false,
    .line_ends = "\n\r",
    .dashes_need_a_space = false,
    .hash_comments = false,
    .nested_comments = false,
    .unclosed_comments = false,
    .executable_comments = false,
    .name_quotes = "\"",
    .empty_names = false,
    .names_cut_at = 0,
    .number_prefixes = "xXoObB",
    .digit_separators = true,
    .wraps_past_128_bits = false,
    .backslash_strings = false,
    .string_prefixes = "x",
    .control_escapes = "",
    .unicode_quotes = "'",
    .introducers = false,
    .dollar_strings = false,
    .joins_strings = Lexis::Joining::never,
    .spaces_in_blobs = true,
    .half_bytes_in_blobs = false,
};

constexpr Syntax trino_syntax{
    .functions = made_once<functions>,
    .strings_as_names = Syntax::StringNames::never,
    .reserved_labels = false,
    .keywords_as_names = false,
    .prefix_aliases = false,
    .trailing_commas = false,
    .bracketed_queries = true,
    .from_first = false,
    .unreserved_clauses = true,
    .distinct_on = false,
    .empty_select_lists = false,
    .grouping_sets = true,
    .with_rollup = false,
    .group_quantifiers = true,
    .by_all = false,
    .qualify = false,
    .values_rows = Syntax::ValuesRows::any_expression,
    .limit_after_values = true,
    .standard_set_operations = true,
    .union_by_name = false,
    .materialized_ctes = false,
    .long_directions = false,
    .limits = Syntax::Limits::offset_first,
    .with_ties = true,
    .percent_limits = false,
    .column_aliases = true,
    .lateral = Syntax::Lateral::subqueries,
    .bare_values = false,
    .dual = false,
    .not_indexed = false,
    .index_hints = false,
    .whole_sample = false,
    .comma_is_join = false,
    .optional_join_conditions = false,
    .more_joins = false,
    .quantifiers = Syntax::Quantifiers::subqueries,
    .like_any = false,
    .not_null = Level::none,
    .bit_not = Level::none,
    .binary_prefix = false,
    .operators_as_aliases = true,
    .operator_fallback = false,
    .is_any_operand = false,
    .truth_tests = false,
    .in_collections = false,
    .empty_in_lists = false,
    .symmetric_between = false,
    .asymmetric_between = false,
    .loose_between = false,
    .between_takes_tests = false,
    .comparison_chains = Syntax::Chains::refused,
    .typed_literals = Syntax::TypedLiterals::any,
    .intervals = Syntax::Intervals::signed_string,
    .interval_units = standard::interval_units,
    .try_cast = true,
    .colon_casts = false,
    .row_constructors = true,
    .arrays = true,
    .array_subqueries = false,
    .nested_array_brackets = false,
    .slices = Syntax::Slices::none,
    .collection_literals = false,
    .star_options = false,
    .method_calls = false,
    .fields_may_call = false,
    .lambdas = Syntax::Lambdas::arrow,
    .arrow_lambda_functions = "",
    .named_arguments = "",
    .keyword_arguments = true,
    .json_object_keywords = true,
    .unit_functions = "",
    .convert = false,
    .separators = false,
    .on_overflow = true,
    .quoted_functions = Syntax::QuotedFunctions::allowed,
    .null_treatment = Syntax::NullTreatment::after_brackets,
    .within_group = true,
    .filter_without_where = false,
    .types = Syntax::Types::nested,
    .array_suffixes = false,
};

}  // namespace martlet::dialects
