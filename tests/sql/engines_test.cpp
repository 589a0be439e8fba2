// Holds the parser and the printer to the real engines.
#include "support/engines.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "base/random.h"
#include "db/source.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/list.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "loading/database.h"
#include "sql/cases.h"
#include "sql/functions.h"
#include "sql/printer.h"
#include "sql/rules/grammar.h"
#include "sql/rules/names.h"
#include "sql/shape.h"
#include "sql/vocabulary.h"
#include "sql/walk.h"
#include "support/respelling.h"

namespace martlet::sql {
namespace {

using test::must;
using test::parsed;

std::vector<std::string> sorted_rows(const ResultSet& result) {
  std::vector<std::string> rows;
  for (const Row& row : result.rows) {
    rows.emplace_back();
    for (const Value& value : row) rows.back() += to_text(value) + '|';
  }
  std::ranges::sort(rows);
  return rows;
}

std::unique_ptr<db::Database> open_sample(Dialect dialect) {
  const auto n = [](std::int64_t number) { return Value(number); };
  const test::TableData t{"t",
                          {"a BIGINT", "b BIGINT", "s VARCHAR", "d DATE"},
                          {{n(1), n(2), "a", "2026-01-31"},
                           {n(2), n(2), "ab", "2026-02-01"},
                           {n(3), n(1), "B", "2025-12-31"},
                           {n(0), n(5), "1", "2024-02-29"},
                           {Null{}, n(3), Null{}, Null{}}}};
  const test::TableData u{"u", {"a BIGINT", "c BIGINT"}, {{n(1), n(10)}, {n(3), n(30)}, {n(7), n(70)}}};
  return must(loading::open_database({test::make_database(dialect, {t, u})}));
}

class SqlEngines : public testing::TestWithParam<Dialect> {
 protected:
  static Dialect dialect() { return GetParam(); }
  static db::Database& database() {
    static std::map<std::string_view, std::unique_ptr<db::Database>> databases;
    auto& opened = databases[name_of(dialect())];
    if (!opened) opened = open_sample(dialect());
    return *opened;
  }
  static Result<ResultSet> attempt(std::string_view text) { return database().run(text, {}); }
  static ResultSet run(std::string_view text) {
    auto result = attempt(text);
    if (!result) ADD_FAILURE() << result.error().message << " in " << text;
    return result.value_or(ResultSet{});
  }
  static std::vector<std::string> first_column(std::string_view text) {
    std::vector<std::string> values;
    for (const Row& row : run(text).rows) values.push_back(to_text(row.at(0)));
    return values;
  }
};

// Gives each item the name that it would have had, as the guard does.
struct Namer : Rewriter {
  explicit Namer(const Tree& source) : tree(source) {}
  void after_item(const SelectItem& item, Printer& printer) override {
    const Select* select = first_select(*tree.query);
    if (select == nullptr || item.expr->as<Star>() != nullptr || item.expr->as<ColumnRef>() != nullptr) return;
    for (std::size_t i = 0; i < select->items.size(); ++i) {
      if (&select->items[i] == &item)
        printer.write(" AS " + tree.dialect.quote_name(tree.dialect->names.column_name(*item.expr, i, tree)));
    }
  }
  const Tree& tree;
};

TEST_P(SqlEngines, PrintedTextGivesTheSameRowsAndNames) {
  for (const test::Case& one : test::sql_cases("queries.txt", dialect())) {
    for (const std::string& line : split(one.body, '\n')) {
      const bool is_shared = one.title.starts_with("all");
      if (is_shared && test::lacks(dialect(), line)) continue;
      const std::string text = is_shared ? test::respelled_query(line, dialect()) : line;
      SCOPED_TRACE(text);
      const Tree tree = parsed(text, dialect());
      const ResultSet original = run(text);
      Namer namer(tree);
      const ResultSet printed = run(print(*tree.query, dialect(), &namer));
      EXPECT_EQ(sorted_rows(printed), sorted_rows(original));
      EXPECT_EQ(printed.columns, original.columns);
      EXPECT_EQ(run(test::with_limit(tree, 1)).rows.size(), std::min<std::size_t>(1, original.rows.size()));
    }
  }
}

// Chains of operators with no brackets. They are built by type, so that a fair share run however they are grouped.
class ChainMaker {
 public:
  explicit ChainMaker(Dialect dialect) : forms_(forms_of(dialect)), typeless_(dialect == dialects::sqlite) {}

  // N is a number, T is text and B is a truth value.
  std::string make(char type, int depth) {
    if (typeless_) type = random_.pick(std::string_view("NNTBB"));
    if (depth == 0)
      return random_.pick(split(type == 'N' ? "a b 1 2 3" : type == 'T' ? "s 'a' '1'" : "true false", ' '));
    std::string text;
    for (const char letter : random_.pick(split(forms_.at(std::string_view("NTB").find(type)), ';'))) {
      const bool hole = letter == 'N' || letter == 'T' || letter == 'B';
      text += hole ? make(letter, random_.between(0, depth - 1)) : std::string(1, letter);
    }
    return text;
  }

 private:
  static std::array<std::string, 3> forms_of(Dialect dialect) {
    std::string number = "N + N;N - N;N * N;N / N;N % N;- N;+ N";
    std::string text = "T || T";
    std::string truth =
        "B and B;B or B;not B;N < N;N = N;N >= N;B = B;B <> B;B < B;T like T;T not like T;N between N and N;"
        "B not between B and B;N in (1, 2);B not in (true);N is null;B is not null;N is distinct from N;B is not "
        "distinct from B";
    if (dialect == dialects::mysql) {
      truth = truth.substr(0, truth.find(";N is distinct"));
      return {number + ";N div N;N mod N;N ^ N;~ N;N & N", "binary T;T collate utf8mb4_bin",
              truth + ";B xor B;N <=> N;B is true;T rlike T"};
    }
    if (dialect != dialects::trino) {
      number += ";N & N;N | N;N << N;~ N";
      text += ";T || N;N || T";
      truth += ";B is true;B is not false;N isnull;B notnull;T like T escape '!'";
    }
    if (dialect == dialects::sqlite)
      return {number + ";N ->> N", text + ";T collate nocase", truth + ";N is N;N not null;T glob T"};
    if (dialect == dialects::trino) return {number, text, truth};
    return {number + ";N ^ N;N::int;B::int", text + ";N::text",
            truth + ";T ~ T;T ^@ T;N = any (select 1);B = all (select true)"};
  }

  std::array<std::string, 3> forms_;
  bool typeless_;
  Random random_{20260701};
};

TEST_P(SqlEngines, OperatorsGroupAsTheEngineGroupsThem) {
  ChainMaker maker(dialect());
  const int count = dialect() == dialects::trino ? 60 : 1000;
  int compared = 0;
  for (int i = 0; i < count; ++i) {
    const std::string text = cat("SELECT a, ", maker.make("NTBB"[i % 4], 3), " FROM t");
    const auto original = attempt(text);
    if (!original) continue;
    ++compared;
    const std::string bracketed = test::fully_bracketed(parsed(text, dialect()));
    EXPECT_EQ(sorted_rows(run(bracketed)), sorted_rows(*original)) << text << '\n' << bracketed;
  }
  EXPECT_GT(compared, count / 3);
}

TEST_P(SqlEngines, OddStringsAndNamesStayData) {
  const std::vector<std::string> pieces{"'", "\"", "\\", "--",     "/*",     "*/", "$$", "$a$", "?",
                                        ";", "\n", "\r", "\u00a0", "\u200b", "`",  "]",  "e",   " "};
  Random random(7);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::string> texts(12, "x");
    std::vector<std::string> items;
    for (std::string& text : texts) {
      text += std::to_string(items.size());
      for (int length = random.between(1, 5); length > 0; --length) text += random.pick(pieces);
      if (dialect() == dialects::mysql) text += 'x';  // a name there cannot end in a space
      items.push_back(cat(dialect().quote_text(text), " AS ", identifier(text, dialect())));
    }
    const ResultSet result = run(print(*parsed("SELECT " + join(items, ","), dialect()).query, dialect()));
    EXPECT_EQ(result.columns, texts);
    EXPECT_EQ(sorted_rows(result), std::vector{join(texts, "|") + '|'});
  }
}

TEST_P(SqlEngines, KeywordsAreNamesExactlyWhereTheEngineTakesThem) {
  std::vector<std::string> words = split(lower(trim(Term::all)), ' ');
  if (dialect() == dialects::duckdb) words = first_column("SELECT DISTINCT keyword_name FROM duckdb_keywords()");
  if (dialect() == dialects::postgres) words = first_column("SELECT word FROM pg_get_keywords()");
  if (dialect() == dialects::mysql) words = first_column("SELECT lower(word) FROM information_schema.keywords");
  // SQLite renames a subquery's column that is called true or false, however it is quoted.
  std::erase_if(words,
                [](const std::string& word) { return !is_ascii_letter(word.front()) || is_among(word, "true false"); });
  std::vector<std::string> names;
  std::vector<std::string> accepted;
  for (const std::string& word : words) {
    names.push_back(identifier(word, dialect()));
    for (const std::string& text :
         {cat("SELECT 1 ", word, ", 2"), cat("SELECT 1, 2 FROM (SELECT 1) ", word, " WHERE 1 = 1")}) {
      // Which of MySQL's words are reserved depends on the server, so the parser leaves those to it.
      const Usage usage = dialect()->lexis.vocabulary().find(word);
      if (dialect() == dialects::mysql && (word == "full" || (usage.needs_quotes && !usage.not_name))) continue;
      if (parse_query(text, dialect())) {
        accepted.push_back(cat("SELECT 1 FROM (", text, ") AS q"));
      } else {
        EXPECT_FALSE(attempt(text)) << text;
      }
    }
  }
  // What must run is sent in one piece, since each query costs Trino a good part of a second.
  EXPECT_EQ(first_column(join(accepted, " UNION ALL ")).size(), accepted.size());
  const ResultSet named =
      run(cat("SELECT ", join(names, ", "), " FROM (SELECT 5 AS ", join(names, ", 5 AS "), ") AS t"));
  EXPECT_EQ(named.columns, words);
  EXPECT_THAT(named.rows, testing::ElementsAre(Row(words.size(), std::int64_t{5})));
}

TEST_P(SqlEngines, EveryAllowedFunctionIsTheEnginesOwn) {
  std::map<std::string_view, std::string_view> listings{
      {"DuckDB", "SELECT DISTINCT lower(function_name) FROM duckdb_functions()"},
      {"PostgreSQL", "SELECT proname FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace"}};
  // These are part of a grammar, and so in no list.
  constexpr std::string_view syntax =
      "coalesce ifnull nullif if try greatest least grouping grouping_id extract trim position date unlist "
      "percentile_cont "
      "percentile_disc current_date current_time current_timestamp localtime localtimestamp json_array json_arrayagg "
      "json_object "
      "json_exists json_query json_value json_scalar normalize format";
  const std::string_view listing = listings[name_of(dialect())];
  const std::vector<std::string> listed = listing.empty() ? std::vector<std::string>{} : first_column(listing);
  const auto exists = [&](const std::string& name) {
    if (!listing.empty()) return std::ranges::contains(listed, name);
    const auto result = attempt(cat("SELECT ", name, "()"));  // the engine's list is closed to a read-only connection
    return result || !result.error().message.contains(dialect() == dialects::trino   ? "not registered"
                                                      : dialect() == dialects::mysql ? "does not exist"
                                                                                     : "no such function");
  };
  EXPECT_FALSE(exists("no_such_name"));
  // MySQL's list is of those that either server has.
  const std::string_view others = dialect() != dialects::mysql ? ""
                                  : test::is_mariadb() ? "any_value bin_to_uuid is_uuid uuid_to_bin regexp_like"
                                                       : "median md5 sha sha1";  // the hashes left the server in 9.6
  std::vector<std::string> unknown = function_names(dialect());
  std::erase_if(unknown, [&](const std::string& name) {
    return is_among(name, syntax) || is_among(name, others) || exists(name);
  });
  EXPECT_THAT(unknown, testing::IsEmpty());
}

TEST_P(SqlEngines, TableFunctionsHaveTheEnginesColumns) {
  std::map<std::string_view, std::string_view> calls{
      {"DuckDB", "range(2);generate_series(1, 2) WITH ORDINALITY;unnest([1]);json_each('[1]');json_tree('[1]')"},
      {"SQLite", "json_each('[1]');json_tree('[1]')"},
      {"PostgreSQL",
       "generate_series(1, 2);unnest(ARRAY[1], ARRAY[2]) WITH "
       "ORDINALITY;json_each_text('{}');jsonb_array_elements('[]');"
       "regexp_split_to_table('a', 'b');json_object_keys('{}')"},
      {"Trino", "unnest(ARRAY[1], ARRAY[2]) WITH ORDINALITY"}};
  for (const std::string& call : split(calls[name_of(dialect())], ';')) {
    if (call.empty()) continue;  // none of MySQL's is allowed
    const Tree tree = parsed("SELECT * FROM " + call, dialect());
    EXPECT_EQ(table_function_columns(*tree.query->as<Select>()->from->as<TableFunction>(), dialect()),
              run(tree.text).columns)
        << call;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, SqlEngines, testing::ValuesIn(test::engines()),
                         [](const auto& instance) { return std::string(name_of(instance.param)); });

}  // namespace
}  // namespace martlet::sql
