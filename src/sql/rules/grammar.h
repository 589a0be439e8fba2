// How a dialect's text is cut into tokens, and which constructs the parser reads in it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sql/dialect.h"
#include "sql/vocabulary.h"

namespace martlet::sql {

class FunctionList;

struct Lexis {
  enum class Joining : std::uint8_t { never, across_lines, always };

  Required<const Vocabulary&()> vocabulary;
  Flag unicode_spaces;          // a no-break space and its kin separate tokens
  Flag order_marks_are_spaces;  // a byte order mark does, anywhere in the text
  Flag wide_words;              // a bare name may hold $ and letters beyond ASCII

  Text line_ends;            // each of these ends a -- comment
  Flag dashes_need_a_space;  // 1--1 is 2
  Flag hash_comments;
  Flag nested_comments;
  Flag unclosed_comments;    // the end of the text closes a comment
  Flag executable_comments;  // the engine runs what is in /*! … */, so it is refused

  Text name_quotes;  // the usual one first. Where the double quote is not among them, it opens a string
  Flag empty_names;
  Required<std::size_t> names_cut_at;  // in bytes; 0 for never

  Text number_prefixes;      // the letters that may follow a 0, as in 0x1F
  Flag digit_separators;     // 1_000
  Flag wraps_past_128_bits;  // such a whole number is refused

  Flag backslash_strings;  // a backslash escapes in every string
  Text string_prefixes;    // of E'…', N'…', X'…' and B'…', in lower case
  Text control_escapes;    // the letters of \b, \f, \n, \r, \t and \v that E'…' knows
  Text unicode_quotes;     // those that may follow U&
  Flag introducers;        // _utf8mb4'…'
  Flag dollar_strings;
  Required<Joining> joins_strings;  // 'a' 'b' is 'ab'
  Flag spaces_in_blobs;
  Flag half_bytes_in_blobs;
};

struct Syntax {
  enum class StringNames : std::uint8_t { never, item_aliases, unless_empty, anywhere };
  enum class ValuesRows : std::uint8_t { none, bracketed, any_expression };
  enum class Limits : std::uint8_t { offset_and_count, either_order, offset_first };  // the first has LIMIT 5, 10
  enum class Lateral : std::uint8_t { none, subqueries, functions_too };
  enum class Quantifiers : std::uint8_t { none, subqueries, collections_too };
  enum class Chains : std::uint8_t { allowed, after_tests, refused };
  enum class TypedLiterals : std::uint8_t { none, times, any };
  enum class Intervals : std::uint8_t { none, string, signed_string, string_or_number, expression };
  enum class Slices : std::uint8_t { none, plain, stepped };
  enum class Lambdas : std::uint8_t { none, arrow, keyword };
  enum class QuotedFunctions : std::uint8_t { allowed, in_lower_case, refused };
  enum class NullTreatment : std::uint8_t { none, inside_brackets, after_brackets };
  enum class Types : std::uint8_t { any_words, sized, nested, nested_with_names };

  Required<const FunctionList&()> functions;

  // Names
  Required<StringNames> strings_as_names;
  Flag reserved_labels;    // a reserved word may follow a dot or AS
  Flag keywords_as_names;  // TRUE and WITH may name a table or a column
  Flag prefix_aliases;     // name: expression
  Flag trailing_commas;

  // Queries
  Flag bracketed_queries;   // (SELECT …) UNION (SELECT …), and TABLE t
  Flag from_first;          // FROM t SELECT …
  Flag unreserved_clauses;  // LIMIT, OFFSET and FETCH may be aliases
  Flag distinct_on;
  Flag empty_select_lists;  // EXISTS (SELECT FROM t)
  Flag grouping_sets;
  Flag with_rollup;        // GROUP BY a WITH ROLLUP
  Flag group_quantifiers;  // GROUP BY DISTINCT
  Flag by_all;             // GROUP BY ALL, ORDER BY ALL
  Flag qualify;
  Required<ValuesRows> values_rows;
  Flag limit_after_values;
  Flag standard_set_operations;  // INTERSECT binds tightest, and each operator takes ALL and DISTINCT
  Flag union_by_name;
  Flag materialized_ctes;
  Flag long_directions;  // ASCENDING
  Required<Limits> limits;
  Flag with_ties;
  Flag percent_limits;

  // FROM
  Flag column_aliases;
  Required<Lateral> lateral;
  Flag bare_values;   // FROM VALUES (1)
  Flag dual;          // FROM DUAL
  Flag not_indexed;   // a hint, which is dropped
  Flag index_hints;   // USE INDEX (…), which is dropped
  Flag whole_sample;  // TABLESAMPLE system(100%)
  Flag comma_is_join;
  Flag optional_join_conditions;
  Flag more_joins;  // SEMI, ANTI, ASOF, POSITIONAL

  // Operators
  Required<Quantifiers> quantifiers;
  Flag like_any;
  Required<Level> not_null;  // of x NOT NULL, or none
  Required<Level> bit_not;   // of the operand of ~, or none
  Flag binary_prefix;        // BINARY x
  Flag operators_as_aliases;
  Flag operator_fallback;  // where no rule for arithmetic matches, its signs bind as any other operator does
  Flag is_any_operand;     // a IS b
  Flag truth_tests;        // IS TRUE
  Flag in_collections;     // x IN list
  Flag empty_in_lists;
  Flag symmetric_between;
  Flag asymmetric_between;
  Flag loose_between;        // its lower bound may hold a comparison
  Flag between_takes_tests;  // a bound may hold an IN, a LIKE or another BETWEEN
  Required<Chains> comparison_chains;

  // Operands
  Required<TypedLiterals> typed_literals;
  Required<Intervals> intervals;
  Text interval_units;
  Flag try_cast;
  Flag colon_casts;
  Flag row_constructors;
  Flag arrays;  // with subscripts, fields and WITH ORDINALITY
  Flag array_subqueries;
  Flag nested_array_brackets;  // ARRAY[[1], [2]]
  Required<Slices> slices;
  Flag collection_literals;  // [1, 2], {'a': 1}, MAP {…} and comprehensions
  Flag star_options;         // EXCLUDE, REPLACE, RENAME

  // Calls
  Flag method_calls;     // name.upper()
  Flag fields_may_call;  // the engine may read (x).f as f(x), so it is refused
  Required<Lambdas> lambdas;
  Text arrow_lambda_functions;  // with keyword lambdas: those whose second argument may be written x -> y
  Text named_arguments;         // the sign that is printed, or empty
  Flag keyword_arguments;       // EXTRACT(… FROM …), TRIM, POSITION, SUBSTRING
  Flag json_object_keywords;
  Text unit_functions;  // those whose first argument is a bare word, as in timestampdiff(DAY, a, b)
  Flag convert;         // CONVERT(x, type)
  Flag separators;      // group_concat(x SEPARATOR ',')
  Flag on_overflow;
  Required<QuotedFunctions> quoted_functions;
  Required<NullTreatment> null_treatment;
  Flag within_group;
  Flag filter_without_where;

  // Types
  Required<Types> types;  // with any_words there are no types of users' own, so every type is allowed
  Flag array_suffixes;    // INT[]
};

}  // namespace martlet::sql
