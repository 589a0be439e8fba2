// The parser and the printer by themselves: case files, limits, hooks, and the corpus.
#include <gmock/gmock.h>

#include "dialects/duckdb/dialect.h"
#include "dialects/list.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "sql/cases.h"
#include "sql/functions.h"
#include "sql/printer.h"
#include "sql/rules/names.h"
#include "sql/shape.h"
#include "sql/walk.h"
#include "support/respelling.h"

namespace martlet::sql {
namespace {

using test::parsed;
using testing::ElementsAre;
using testing::HasSubstr;

std::string repeated(std::string_view piece, int count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::string_view verdict(std::string_view text, Dialect dialect = dialects::duckdb, ParseOptions options = {}) {
  const auto tree = parse_query(text, dialect, options);
  return tree ? "parsed" : name_of(tree.error().reason);
}

void expect_stable(const Tree& tree) {
  const std::string printed = print(*tree.query, tree.dialect);
  EXPECT_TRUE(test::shape_of(*parsed(printed, tree.dialect).query) == test::shape_of(*tree.query)) << printed;
}

TEST(Printing, FollowsTheCases) {
  for (const Dialect dialect : dialects::all()) {
    for (const test::Case& one : test::sql_cases("printing.txt", dialect)) {
      SCOPED_TRACE(cat(one.where, ' ', name_of(dialect)));
      const Tree tree = parsed(one.body, dialect);
      const auto& [form, expected] = one.parts.at(0);
      EXPECT_EQ(form == "grouped" ? test::fully_bracketed(tree) : print(*tree.query, dialect), expected);
      expect_stable(tree);
    }
  }
}

TEST(Printing, GivesTheSameTreeBack) {
  for (const Dialect dialect : dialects::all()) {
    for (const test::Case& one : test::sql_cases("queries.txt", dialect)) {
      for (const std::string& text : split(one.body, '\n')) {
        const bool is_shared = one.title.starts_with("all");
        if (is_shared && test::lacks(dialect, text)) continue;
        expect_stable(parsed(is_shared ? test::respelled_query(text, dialect) : text, dialect));
      }
    }
  }
}

TEST(Refusals, FollowTheCases) {
  for (const Dialect dialect : dialects::all()) {
    for (const test::Case& one : test::sql_cases("refusals.txt", dialect)) {
      for (const std::string& text : split(one.body, '\n')) {
        SCOPED_TRACE(cat(one.where, ' ', name_of(dialect), ' ', text));
        const auto tree = parse_query(text, dialect);
        EXPECT_EQ(verdict(text, dialect), one.parts.at(0).first);
        EXPECT_THAT(tree ? "" : tree.error().message, HasSubstr(one.parts.at(0).second));
      }
    }
  }
}

TEST(Refusals, PointAtTheFault) {
  const auto place = [](std::string_view text) {
    const Span span = parse_query(text, dialects::duckdb).error().span;
    return std::pair<int, int>(span.begin, span.end);
  };
  EXPECT_EQ(place("SELECT a FROM WHERE b"), std::pair(14, 19));
  EXPECT_EQ(place(std::string("SELECT 'a\0'", 11)), std::pair(9, 10));
  EXPECT_EQ(place("SELECT '\xff'"), std::pair(8, 9));
  EXPECT_EQ(place(""), std::pair(0, 0));
}

TEST(Limits, NestingOfEveryKindStopsAtTheStatedDepth) {
  const std::pair<std::string_view, std::string_view> wrappers[] = {{"(", ")"},
                                                                    {"f(", ")"},
                                                                    {"[", "]"},
                                                                    {"(SELECT ", ")"},
                                                                    {"NOT ", ""},
                                                                    {"- ", ""},
                                                                    {"CASE WHEN a THEN ", " END"},
                                                                    {"(SELECT a FROM t WHERE b = 1 AND a IN ", ")"},
                                                                    {"(WITH c AS (SELECT 1) SELECT * FROM c, ", " t)"}};
  for (const auto& [before, after] : wrappers) {
    const auto nested = [&](int depth) { return cat("SELECT ", repeated(before, depth), "a", repeated(after, depth)); };
    EXPECT_EQ(verdict(nested(max_nesting - 1)), "parsed") << before;
    EXPECT_EQ(verdict(nested(max_nesting + 1)), "too_large") << before;
    EXPECT_EQ(verdict(nested(max_nesting + 1), dialects::duckdb, {.printed = true}), "parsed") << before;
    EXPECT_EQ(verdict(nested(20'000)), "too_large") << before;
  }
  EXPECT_EQ(verdict(cat("SELECT ", repeated("(", max_nesting), "1", repeated(")", max_nesting))), "parsed");
}

TEST(Limits, ChainsThatDeepenTheTreeAreBounded) {
  for (const std::string_view link : {" + 1", "::INT", "[1]", ".f()", " IS NULL", " -> 'a'"}) {
    EXPECT_EQ(verdict(cat("SELECT a", repeated(link, 300))), "parsed") << link;
    EXPECT_EQ(verdict(cat("SELECT a", repeated(link, 20'000))), "too_large") << link;
  }
  for (const std::string_view link : {", t", " JOIN t", " JOIN t ON a"}) {
    EXPECT_EQ(verdict(cat("SELECT a FROM t", repeated(link, 20'000))), "too_large") << link;
  }
  EXPECT_EQ(verdict(cat("SELECT a", repeated(" BETWEEN a", 20'000)), dialects::sqlite), "too_large");
}

TEST(Limits, LongFlatListsAreFine) {
  for (const std::string& text :
       {cat("SELECT a IN (1", repeated(", 1", 50'000), ")"), cat("SELECT a", repeated(" OR a = 1", 20'000)),
        cat("SELECT 1", repeated(" UNION SELECT 1", 20'000)), cat("VALUES (1)", repeated(", (1)", 20'000))}) {
    EXPECT_EQ(print(*parsed(text, dialects::postgres).query, dialects::postgres).size(), text.size());
  }
}

TEST(Limits, LengthIsBounded) {
  const std::string longest = cat("SELECT 1", std::string(max_sql_bytes - 8, ' '));
  EXPECT_EQ(verdict(longest), "parsed");
  EXPECT_EQ(verdict(longest + ' '), "too_large");
}

TEST(Limits, AColumnNameCannotGrowWithoutBound) {
  const std::string text =
      cat("SELECT ", repeated("CASE ", 100), "a", repeated(" WHEN 1 THEN 1 WHEN 2 THEN 2 END", 100));
  const Tree tree = parsed(text, dialects::duckdb);
  EXPECT_LT(tree.dialect->names.column_name(*first_select(*tree.query)->items[0].expr, 0, tree).size(), text.size());
}

TEST(Tree, CommasAndIntersectGroupAsInEachEngine) {
  const auto top_join = [](Dialect dialect) {
    return parsed("SELECT 1 FROM a, b JOIN c ON x", dialect).query->as<Select>()->from->as<Join>()->kind;
  };
  EXPECT_EQ(top_join(dialects::sqlite), Join::Kind::inner);
  EXPECT_EQ(top_join(dialects::postgres), Join::Kind::comma);
  const auto steps = [](Dialect dialect) {
    return parsed("SELECT 1 UNION SELECT 2 INTERSECT SELECT 3", dialect).query->as<SetOperation>()->steps.size();
  };
  EXPECT_EQ(steps(dialects::sqlite), 2U);
  EXPECT_EQ(steps(dialects::duckdb), 1U);
}

TEST(Walk, MeetsEveryColumnInOrderAndSplitsConjuncts) {
  const Tree tree = *parse_expression(
      "(f(a ORDER BY b) FILTER (c) OVER (PARTITION BY d ORDER BY e ROWS BETWEEN g PRECEDING AND h FOLLOWING) AND "
      "i[j:k:l]) "
      "AND (m LIKE :p ESCAPE n OR [o FOR x IN q IF r] IN (SELECT z))",
      dialects::duckdb, {.parameters = true});
  std::string columns;
  std::vector<bool> seen(tree.expression_count);
  walk(*tree.expression, [&](const Expr& expr) {
    if (expr.as<ColumnRef>() != nullptr) columns += tree.source(expr.span);
    EXPECT_FALSE(seen.at(expr.id));
    seen[expr.id] = true;
    return true;
  });
  EXPECT_EQ(columns, "abcdeghijklmnoqr");
  EXPECT_EQ(conjuncts(tree.expression).size(), 3U);
}

struct EveryHook : Rewriter {
  bool expression(const Expr& expr, Printer& printer) override {
    if (expr.as<ColumnRef>() != nullptr) printer.write("-7");
    return expr.as<ColumnRef>() != nullptr;
  }
  bool table(const TableRef& /*table*/, Printer& printer) override { return printer.write("scoped"), true; }
  bool cte_name(const Cte& /*cte*/, Printer& printer) override { return printer.write("renamed"), true; }
  void after_item(const SelectItem& /*item*/, Printer& printer) override { printer.write(" AS n"); }
  void after_group_by(const Select& /*select*/, Printer& printer) override { printer.write(", more"); }
  std::int64_t limit(const Query& /*query*/) override { return 9; }
};

TEST(Rewriter, IsCalledAtEveryDepth) {
  const Tree tree = parsed("SELECT f(1 ORDER BY (WITH c AS (SELECT -a FROM t x(y) GROUP BY (a)) FROM c SELECT 2 m)) k",
                           dialects::duckdb);
  EveryHook hooks;
  EXPECT_EQ(print(*tree.query, tree.dialect, &hooks),
            "SELECT f(1 ORDER BY (WITH renamed AS (SELECT - -7 AS n FROM scoped(y) GROUP BY (-7), more LIMIT 9) "
            "SELECT 2 AS m FROM scoped LIMIT 9)) AS k LIMIT 9");
}

TEST(Scripts, SplitAtSemicolonsOutsideQuotesAndComments) {
  const std::string script = "CREATE x $$;$$; -- only; a comment\n; SELECT ';' /* ; */ ; last";
  std::vector<std::string> statements;
  for (const Span span : split_statements(script, dialects::duckdb))
    statements.push_back(script.substr(span.begin, span.end - span.begin));
  EXPECT_THAT(statements, ElementsAre("CREATE x $$;$$", "SELECT ';'", "last"));
}

TEST(Functions, NothingThatReadsBeyondItsArgumentsIsListed) {
  constexpr std::string_view barred =
      "read_text read_csv glob_files current_setting set_config getenv getvariable stats vector_type bitstring_agg "
      "nextval currval "
      "list_aggregate list_aggr aggregate array_aggregate finalize query query_table json_serialize_plan enum_range "
      "sleep_ms "
      "pg_sleep pg_read_file lo_import query_to_xml ts_stat dblink load_extension last_insert_rowid version "
      "current_user "
      "current_query current_schema setseed";
  for (const Dialect dialect : dialects::all()) {
    for (const std::string& name : split(barred, ' ')) {
      EXPECT_FALSE(function_kind(name, dialect)) << name;
      const Tree tree = parsed(cat("SELECT 1 FROM ", name, "('x')"), dialect);
      EXPECT_FALSE(table_function_columns(*tree.query->as<Select>()->from->as<TableFunction>(), dialect)) << name;
    }
    EXPECT_EQ(function_kind("sum", dialect), FunctionKind::aggregate);
    EXPECT_EQ(function_kind("lag", dialect), FunctionKind::window);
    EXPECT_EQ(function_kind(dialect == dialects::mysql ? "rand" : "random", dialect), FunctionKind::scalar);
  }
}

TEST(Functions, AnAggregateFoldsRows) {
  const auto folds = [](std::string_view text, Dialect dialect) {
    return is_aggregate(*parse_expression(text, dialect)->expression->as<Call>(), dialect);
  };
  EXPECT_TRUE(folds("MAX(a)", dialects::sqlite));
  EXPECT_FALSE(folds("max(a, b)", dialects::sqlite));
  EXPECT_TRUE(folds("max(a, 2)", dialects::duckdb));
  EXPECT_FALSE(folds("sum(a) OVER ()", dialects::duckdb));
  EXPECT_TRUE(folds("rank(1) WITHIN GROUP (ORDER BY a)", dialects::postgres));
}

TEST(Types, OnlyBuiltInOnesAreAllowedAtAnyDepth) {
  const auto allowed = [](std::string_view type, Dialect dialect) {
    return is_allowed_type(parse_expression(cat("CAST(a AS ", type, ")"), dialect)->expression->as<Cast>()->type,
                           dialect);
  };
  for (const char* type :
       {"NUMERIC(10, 2)[]", "timestamp(3) with time zone", "character varying", "interval day to second"}) {
    EXPECT_TRUE(allowed(type, dialects::postgres)) << type;
  }
  for (const char* type : {"regclass", "regproc[]", "mood", "public.text", "\"regclass\"", "xml"}) {
    EXPECT_FALSE(allowed(type, dialects::postgres)) << type;
  }
  EXPECT_TRUE(allowed("STRUCT(mood INT, \"a b\" MAP(TEXT, DOUBLE PRECISION))", dialects::duckdb));
  for (const char* type : {"STRUCT(a mood)", "MAP(mood ARRAY, INT)", "mood[]"})
    EXPECT_FALSE(allowed(type, dialects::duckdb)) << type;
}

// Spider's predictions are as models wrote them, and a few are not SQL at all.
TEST(Corpus, EveryQueryParsesAndPrintsStably) {
  SKIP_WITHOUT_CORPUS();
  const std::pair<const char*, Dialect> files[] = {
      {"spider/questions.jsonl", dialects::sqlite},    {"bird/questions.jsonl", dialects::sqlite},
      {"tpch/queries.jsonl", dialects::duckdb},        {"tpcds/queries.jsonl", dialects::duckdb},
      {"banking-study/suite.jsonl", dialects::duckdb}, {"banking-study/responses.jsonl", dialects::duckdb},
      {"cafes/guard-cases.jsonl", dialects::duckdb}};
  for (const auto& [file, dialect] : files) {
    int count = 0;
    for (const Json& line : test::read_json_lines(test::corpus_path(file))) {
      for (const Json* holder : {&line, &line["expect"], &line["response"]}) {
        if (!holder->has("sql") || line.has("refuse")) continue;
        expect_stable(parsed((*holder)["sql"].text(), dialect));
        ++count;
      }
    }
    EXPECT_GT(count, 20) << file;
  }
}

}  // namespace
}  // namespace martlet::sql
