// PostgreSQL's words, operators and constructs.
#include "dialects/standard/grammar.h"
#include "dialects/data.h"
#include "dialects/postgres/dialect.h"
#include "sql/functions.h"
#include "sql/rules/grammar.h"

namespace martlet::dialects {
namespace {

using namespace sql;

Vocabulary words() {
  constexpr std::string_view session_values =
      "CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME "
      "LOCALTIMESTAMP SESSION_USER SYSTEM_USER USER";
  Vocabulary words = standard::postgres_family();
  words.reserved("GRANT");
  words.functions_only(session_values);
  words.bare_calls(session_values);
  words.item_aliases_are_all_but(
      "ARRAY AS CHAR CHARACTER CREATE DAY EXCEPT FETCH FILTER FOR FROM GRANT GROUP HAVING HOUR INTERSECT INTO ISNULL "
      "LIMIT MINUTE MONTH NOTNULL OFFSET ON ORDER OVER OVERLAPS PRECISION RETURNING SECOND TO UNION VARYING WHERE "
      "WINDOW WITH WITHIN WITHOUT YEAR");
  words.operators(Level::other,
                  "OVERLAPS -> #> #>> #- ? ?| ?& @? @@ ~ ~* !~ !~* ~~ ~~* !~~ !~~* & | # << >> <<= >>= -|- &< &>");
  words.operators(Level::collate, "COLLATE");
  return words;
}

FunctionList functions() { return FunctionList(data::postgres_functions_txt()); }

}  // namespace

constexpr Lexis postgres_lexis{
    .vocabulary = made_once<words>,
    .unicode_spaces = false,
    .order_marks_are_spaces = false,
    .wide_words = true,
    .line_ends = "\n\r",
    .dashes_need_a_space = false,
    .hash_comments = false,
    .nested_comments = true,
    .unclosed_comments = false,
    .executable_comments = false,
    .name_quotes = "\"",
    .empty_names = false,
    .names_cut_at = 63,
    .number_prefixes = "xXoObB",
    .digit_separators = true,
    .wraps_past_128_bits = false,
    .backslash_strings = false,
    .string_prefixes = "enxb",
    .control_escapes = "bfnrtv",
    .unicode_quotes = "'\"",
    .introducers = false,
    .dollar_strings = true,
    .joins_strings = Lexis::Joining::across_lines,
    .spaces_in_blobs = false,
    .half_bytes_in_blobs = true,
};

constexpr Syntax postgres_syntax{
    .functions = made_once<functions>,
    .strings_as_names = Syntax::StringNames::never,
    .reserved_labels = true,
    .keywords_as_names = false,
    .prefix_aliases = false,
    .trailing_commas = false,
    .bracketed_queries = true,
    .from_first = false,
    .unreserved_clauses = false,
    .distinct_on = true,
    .empty_select_lists = true,
    .grouping_sets = true,
    .with_rollup = false,
    .group_quantifiers = true,
    .by_all = false,
    .qualify = false,
    .values_rows = Syntax::ValuesRows::bracketed,
    .limit_after_values = true,
    .standard_set_operations = true,
    .union_by_name = false,
    .materialized_ctes = true,
    .long_directions = false,
    .limits = Syntax::Limits::either_order,
    .with_ties = true,
    .percent_limits = false,
    .column_aliases = true,
    .lateral = Syntax::Lateral::functions_too,
    .bare_values = false,
    .dual = false,
    .not_indexed = false,
    .index_hints = false,
    .whole_sample = false,
    .comma_is_join = false,
    .optional_join_conditions = false,
    .more_joins = false,
    .quantifiers = Syntax::Quantifiers::collections_too,
    .like_any = true,
    .not_null = Level::none,
    .bit_not = Level::additive,
    .binary_prefix = false,
    .operators_as_aliases = true,
    .operator_fallback = false,
    .is_any_operand = false,
    .truth_tests = true,
    .in_collections = false,
    .empty_in_lists = false,
    .symmetric_between = true,
    .asymmetric_between = true,
    .loose_between = true,
    .between_takes_tests = false,
    .comparison_chains = Syntax::Chains::after_tests,
    .typed_literals = Syntax::TypedLiterals::any,
    .intervals = Syntax::Intervals::string,
    .interval_units = standard::interval_units,
    .try_cast = false,
    .colon_casts = true,
    .row_constructors = true,
    .arrays = true,
    .array_subqueries = true,
    .nested_array_brackets = true,
    .slices = Syntax::Slices::plain,
    .collection_literals = false,
    .star_options = false,
    .method_calls = false,
    .fields_may_call = true,
    .lambdas = Syntax::Lambdas::none,
    .arrow_lambda_functions = "",
    .named_arguments = " => ",
    .keyword_arguments = true,
    .json_object_keywords = true,
    .unit_functions = "",
    .convert = false,
    .separators = false,
    .on_overflow = false,
    .quoted_functions = Syntax::QuotedFunctions::in_lower_case,
    .null_treatment = Syntax::NullTreatment::none,
    .within_group = true,
    .filter_without_where = false,
    .types = Syntax::Types::sized,
    .array_suffixes = true,
};

}  // namespace martlet::dialects
