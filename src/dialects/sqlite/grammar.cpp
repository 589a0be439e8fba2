// SQLite's words, operators and constructs.
#include "dialects/standard/grammar.h"
#include "dialects/data.h"
#include "dialects/sqlite/dialect.h"
#include "sql/functions.h"
#include "sql/rules/grammar.h"

namespace martlet::dialects {
namespace {

using namespace sql;

Vocabulary words() {
  Vocabulary words;
  words.reserved(
      "ADD ALL ALTER AND AS AUTOINCREMENT BETWEEN CASE CHECK COLLATE COMMIT CONSTRAINT CREATE DEFAULT DEFERRABLE "
      "DELETE DISTINCT DROP ELSE ESCAPE EXCEPT EXISTS FOREIGN FROM GROUP HAVING IN INDEX INSERT INTERSECT INTO IS "
      "ISNULL JOIN LIMIT NOT NOTHING NOTNULL NULL ON OR ORDER PRIMARY REFERENCES RETURNING SELECT SET TABLE THEN TO "
      "TRANSACTION UNION UNIQUE UPDATE USING VALUES WHEN WHERE");
  words.not_aliases("CROSS FULL INDEXED INNER LEFT NATURAL OUTER RIGHT");
  words.quoted("RAISE");
  words.operators(Level::equality, "= == <> != IS ISNULL NOTNULL BETWEEN IN LIKE GLOB REGEXP");
  words.operators(Level::ordering, "< <= > >=");
  words.operators(Level::bitwise, "& | << >>");
  words.operators(Level::power, "|| -> ->>");
  words.operators(Level::collate, "COLLATE");
  return words;
}

FunctionList functions() { return FunctionList(data::sqlite_functions_txt()); }

}  // namespace

constexpr Lexis sqlite_lexis{
    .vocabulary = made_once<words>,
    .unicode_spaces = false,
    .order_marks_are_spaces = true,
    .wide_words = true,
    .line_ends = "\n",
    .dashes_need_a_space = false,
    .hash_comments = false,
    .nested_comments = false,
    .unclosed_comments = true,
    .executable_comments = false,
    .name_quotes = "\"`[",
    .empty_names = true,
    .names_cut_at = 0,
    .number_prefixes = "xX",
    .digit_separators = true,
    .wraps_past_128_bits = false,
    .backslash_strings = false,
    .string_prefixes = "x",
    .control_escapes = "",
    .unicode_quotes = "",
    .introducers = false,
    .dollar_strings = false,
    .joins_strings = Lexis::Joining::never,
    .spaces_in_blobs = false,
    .half_bytes_in_blobs = false,
};

constexpr Syntax sqlite_syntax{
    .functions = made_once<functions>,
    .strings_as_names = Syntax::StringNames::anywhere,
    .reserved_labels = false,
    .keywords_as_names = true,
    .prefix_aliases = false,
    .trailing_commas = false,
    .bracketed_queries = false,
    .from_first = false,
    .unreserved_clauses = false,
    .distinct_on = false,
    .empty_select_lists = false,
    .grouping_sets = false,
    .with_rollup = false,
    .group_quantifiers = false,
    .by_all = false,
    .qualify = false,
    .values_rows = Syntax::ValuesRows::bracketed,
    .limit_after_values = false,
    .standard_set_operations = false,
    .union_by_name = false,
    .materialized_ctes = true,
    .long_directions = false,
    .limits = Syntax::Limits::offset_and_count,
    .with_ties = false,
    .percent_limits = false,
    .column_aliases = false,
    .lateral = Syntax::Lateral::none,
    .bare_values = false,
    .dual = false,
    .not_indexed = true,
    .index_hints = false,
    .whole_sample = false,
    .comma_is_join = true,
    .optional_join_conditions = true,
    .more_joins = false,
    .quantifiers = Syntax::Quantifiers::none,
    .like_any = false,
    .not_null = Level::equality,
    .bit_not = Level::sign,
    .binary_prefix = false,
    .operators_as_aliases = false,
    .operator_fallback = false,
    .is_any_operand = true,
    .truth_tests = true,
    .in_collections = false,
    .empty_in_lists = true,
    .symmetric_between = false,
    .asymmetric_between = false,
    .loose_between = true,
    .between_takes_tests = false,
    .comparison_chains = Syntax::Chains::allowed,
    .typed_literals = Syntax::TypedLiterals::none,
    .intervals = Syntax::Intervals::none,
    .interval_units = "",
    .try_cast = false,
    .colon_casts = false,
    .row_constructors = false,
    .arrays = false,
    .array_subqueries = false,
    .nested_array_brackets = false,
    .slices = Syntax::Slices::none,
    .collection_literals = false,
    .star_options = false,
    .method_calls = false,
    .fields_may_call = false,
    .lambdas = Syntax::Lambdas::none,
    .arrow_lambda_functions = "",
    .named_arguments = "",
    .keyword_arguments = false,
    .json_object_keywords = false,
    .unit_functions = "",
    .convert = false,
    .separators = false,
    .on_overflow = false,
    .quoted_functions = Syntax::QuotedFunctions::allowed,
    .null_treatment = Syntax::NullTreatment::none,
    .within_group = false,
    .filter_without_where = false,
    .types = Syntax::Types::any_words,
    .array_suffixes = false,
};

}  // namespace martlet::dialects
