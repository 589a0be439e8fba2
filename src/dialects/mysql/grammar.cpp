// MySQL's words, operators and constructs.
#include "dialects/standard/grammar.h"
#include "dialects/data.h"
#include "dialects/mysql/dialect.h"
#include "sql/functions.h"
#include "sql/rules/grammar.h"

namespace martlet::dialects {
namespace {

using namespace sql;

Vocabulary words() {
  constexpr std::string_view session_values =
      "CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP UTC_DATE UTC_TIME "
      "UTC_TIMESTAMP";
  Vocabulary words;
  words.reserved(
      "ACCESSIBLE ADD ALL ALTER ANALYZE AND AS ASC ASENSITIVE BEFORE BETWEEN BIGINT BINARY BLOB BOTH BY CALL "
      "CASCADE CASE CHANGE CHARACTER CHECK COLLATE COLUMN CONDITION CONSTRAINT CONTINUE CREATE CROSS CURSOR "
      "DATABASES DAY_HOUR DAY_MICROSECOND DAY_MINUTE DAY_SECOND DEC DECIMAL DECLARE DEFAULT DELAYED DELETE DESC "
      "DESCRIBE DETERMINISTIC DISTINCT DISTINCTROW DIV DOUBLE DROP DUAL EACH ELSE ELSEIF ENCLOSED ESCAPED EXCEPT "
      "EXISTS EXIT EXPLAIN FALSE FETCH FLOAT FLOAT4 FLOAT8 FOR FORCE FOREIGN FROM FULLTEXT GRANT GROUP HAVING "
      "HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE HOUR_SECOND IGNORE IN INDEX INFILE INNER INOUT INSENSITIVE INT "
      "INT1 INT2 INT3 INT4 INT8 INTEGER INTERSECT INTERVAL INTO IS ITERATE JOIN KEY KEYS KILL LEADING LEAVE LIKE "
      "LIMIT LINEAR LINES LOAD LOCK LONG LONGBLOB LONGTEXT LOOP LOW_PRIORITY MATCH MAXVALUE MEDIUMBLOB MEDIUMINT "
      "MEDIUMTEXT MIDDLEINT MINUTE_MICROSECOND MINUTE_SECOND MODIFIES NATURAL NOT NO_WRITE_TO_BINLOG NULL NUMERIC "
      "ON OPTIMIZE OPTIONALLY OR ORDER OUT OUTER OUTFILE OVER PARTITION PRECISION PRIMARY PROCEDURE PURGE RANGE "
      "READ READS READ_WRITE REAL RECURSIVE REFERENCES REGEXP RELEASE RENAME REQUIRE RESIGNAL RESTRICT RETURN "
      "REVOKE RLIKE ROWS SCHEMAS SECOND_MICROSECOND SELECT SENSITIVE SEPARATOR SET SHOW SIGNAL SMALLINT SPATIAL "
      "SPECIFIC SQL SQLEXCEPTION SQLSTATE SQLWARNING SQL_BIG_RESULT SQL_CALC_FOUND_ROWS SQL_SMALL_RESULT SSL "
      "STARTING STRAIGHT_JOIN TABLE TERMINATED THEN TINYBLOB TINYINT TINYTEXT TO TRAILING TRIGGER TRUE UNDO UNION "
      "UNIQUE UNLOCK UNSIGNED UPDATE USAGE USE USING VALUES VARBINARY VARCHAR VARCHARACTER VARYING WHEN WHERE WHILE "
      "WITH WRITE XOR YEAR_MONTH ZEROFILL");
  words.functions_only("CHAR CONVERT IF INSERT LEFT MOD REPEAT REPLACE RIGHT");
  words.functions_only(session_values);
  words.bare_calls(session_values);
  // Reserved in MySQL or in MariaDB, or in some releases only. The server that objects to one says so itself.
  words.quoted(
      "ARRAY CUBE CUME_DIST CURRENT_ROLE DATABASE DELETE_DOMAIN_ID DENSE_RANK DO_DOMAIN_IDS EMPTY EXTERNAL "
      "FIRST_VALUE FUNCTION GENERAL GENERATED GET GROUPING GROUPS IGNORE_DOMAIN_IDS IGNORE_SERVER_IDS "
      "IO_AFTER_GTIDS IO_BEFORE_GTIDS JSON_TABLE LAG LAST_VALUE LATERAL LEAD LIBRARY MANUAL MASTER_BIND "
      "MASTER_DEMOTE_TO_REPLICA MASTER_DEMOTE_TO_SLAVE "
      "MASTER_HEARTBEAT_PERIOD MASTER_SSL_VERIFY_SERVER_CERT MEMBER NTH_VALUE NTILE OF OFFSET OPTIMIZER_COSTS "
      "OPTION PAGE_CHECKSUM PARALLEL PARSE_VCOL_EXPR PERCENT_RANK PORTION QUALIFY RANK REF_SYSTEM_ID RETURNING ROW "
      "ROW_NUMBER SCHEMA SETS SLOW SOUNDS SQL_BUFFER_RESULT SQL_CACHE SQL_NO_CACHE STATS_AUTO_RECALC STATS_PERSISTENT "
      "STATS_SAMPLE_PAGES STORED SYSTEM TABLESAMPLE VECTOR VIRTUAL WINDOW");
  // MariaDB, which has no FULL JOIN, would take FULL for an alias and run an inner join.
  words.not_aliases("FULL");
  words.operators(Level::exclusive_or, "XOR");
  words.operators(Level::equality, "= <> != < <= > >= IS");
  words.operator_for(Level::equality, "<=>", BinaryOp::not_distinct_from);
  words.operators(Level::membership, "BETWEEN IN LIKE REGEXP RLIKE");
  words.operators(Level::bitwise, "& | << >>");
  words.operator_for(Level::multiplicative, "DIV", BinaryOp::integer_divide);
  words.operator_for(Level::multiplicative, "MOD", BinaryOp::modulo);
  words.operator_for(Level::power, "^", BinaryOp::other);
  words.operators(Level::sign, "-> ->>");
  words.operators(Level::collate, "COLLATE");
  words.ambiguous("|| && !");
  return words;
}

constexpr std::string_view interval_units =
    "YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MICROSECOND YEAR_MONTH DAY_HOUR DAY_MINUTE DAY_SECOND "
    "DAY_MICROSECOND HOUR_MINUTE HOUR_SECOND HOUR_MICROSECOND MINUTE_SECOND MINUTE_MICROSECOND SECOND_MICROSECOND";

FunctionList functions() { return FunctionList(data::mysql_functions_txt()); }

}  // namespace

constexpr Lexis mysql_lexis{
    .vocabulary = made_once<words>,
    .unicode_spaces = false,
    .order_marks_are_spaces = false,
    .wide_words = true,
    .line_ends = "\n",
    .dashes_need_a_space = true,
    .hash_comments = true,
    .nested_comments = false,
    .unclosed_comments = false,
    .executable_comments = true,
    .name_quotes = "`",
    .empty_names = false,
    .names_cut_at = 0,
    .number_prefixes = "xb",
    .digit_separators = false,
    .wraps_past_128_bits = false,
    .backslash_strings = true,
    .string_prefixes = "nxb",
    .control_escapes = "",
    .unicode_quotes = "",
    .introducers = true,
    .dollar_strings = false,
    .joins_strings = Lexis::Joining::always,
    .spaces_in_blobs = false,
    .half_bytes_in_blobs = false,
};

constexpr Syntax mysql_syntax{
    .functions = made_once<functions>,
    .strings_as_names = Syntax::StringNames::item_aliases,
    .reserved_labels = true,
    .keywords_as_names = false,
    .prefix_aliases = false,
    .trailing_commas = false,
    .bracketed_queries = true,
    .from_first = false,
    .unreserved_clauses = false,
    .distinct_on = false,
    .empty_select_lists = false,
    .grouping_sets = false,
    .with_rollup = true,
    .group_quantifiers = false,
    .by_all = false,
    .qualify = false,
    .values_rows = Syntax::ValuesRows::none,
    .limit_after_values = true,
    .standard_set_operations = true,
    .union_by_name = false,
    .materialized_ctes = false,
    .long_directions = false,
    .limits = Syntax::Limits::offset_and_count,
    .with_ties = false,
    .percent_limits = false,
    .column_aliases = true,
    .lateral = Syntax::Lateral::subqueries,
    .bare_values = false,
    .dual = true,
    .not_indexed = false,
    .index_hints = true,
    .whole_sample = false,
    .comma_is_join = false,
    .optional_join_conditions = true,
    .more_joins = false,
    .quantifiers = Syntax::Quantifiers::subqueries,
    .like_any = false,
    .not_null = Level::none,
    .bit_not = Level::sign,
    .binary_prefix = true,
    .operators_as_aliases = false,
    .operator_fallback = false,
    .is_any_operand = false,
    .truth_tests = true,
    .in_collections = false,
    .empty_in_lists = false,
    .symmetric_between = false,
    .asymmetric_between = false,
    .loose_between = false,
    .between_takes_tests = true,
    .comparison_chains = Syntax::Chains::allowed,
    .typed_literals = Syntax::TypedLiterals::times,
    .intervals = Syntax::Intervals::expression,
    .interval_units = interval_units,
    .try_cast = false,
    .colon_casts = false,
    .row_constructors = true,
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
    .keyword_arguments = true,
    .json_object_keywords = false,
    .unit_functions = "get_format timestampadd timestampdiff",
    .convert = true,
    .separators = true,
    .on_overflow = false,
    .quoted_functions = Syntax::QuotedFunctions::refused,
    .null_treatment = Syntax::NullTreatment::after_brackets,
    .within_group = true,
    .filter_without_where = false,
    .types = Syntax::Types::any_words,
    .array_suffixes = false,
};

}  // namespace martlet::dialects
