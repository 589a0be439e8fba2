#include "loading/mart.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/random.h"
#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "facts.h"
#include "ingest/options.h"
#include "loading/database.h"
#include "mart/join_graph.h"
#include "mart/keys.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::mart {
namespace {

using test::must;
using testing::HasSubstr;
using testing::Not;

constexpr const char* shop_script = R"(
CREATE TABLE shops (id INTEGER PRIMARY KEY, name VARCHAR, zone VARCHAR, currency VARCHAR, opened_on DATE);
CREATE TABLE people (id INTEGER PRIMARY KEY, shop_id INTEGER, boss_id INTEGER, email VARCHAR);
CREATE TABLE orders (id INTEGER PRIMARY KEY, shop_id INTEGER, pickup_id INTEGER, person_id INTEGER, state VARCHAR, total DECIMAL(9, 2), closed_at TIMESTAMP);
CREATE TABLE lines (id INTEGER, order_id INTEGER, quantity INTEGER, price DECIMAL(9, 2));
CREATE TABLE "Sales 2.0" ("shop.id" INTEGER, "Net amount" INTEGER);
CREATE TABLE tiers (person_id INTEGER, tier VARCHAR, since DATE, till DATE, is_current BOOLEAN, low INTEGER, high INTEGER);
CREATE TABLE census (shop_id INTEGER, "Year" INTEGER, period VARCHAR, staff INTEGER, hired INTEGER);
CREATE SCHEMA web;
CREATE TABLE web.visits (person_id INTEGER, seen_on DATE);
)";

constexpr const char* usual_joins = R"(
joins:
  - {from: lines.order_id, to: orders.id}
  - {from: orders.shop_id, to: shops.id}
  - {from: orders.pickup_id, to: shops.id, name: pickup}
  - {from: orders.person_id, to: people.id}
  - {from: people.boss_id, to: people.id, name: boss}
)";

Result<Loaded> load_shop(const std::string& text) {
  static const std::shared_ptr<db::Database> database =
      must(loading::open_database({test::make_database_from_script(dialects::duckdb, shop_script)}));
  return loading::load_mart_text(text, "mart.yaml", database);
}

std::string completed(std::string text) {
  if (!text.contains("martlet")) text.insert(0, "martlet: 1\n");
  if (text.contains("tables:")) return text + '\n';
  return cat(text, "\ntables: {shops: {}, people: {}, orders: {}, lines: {}}",
             text.contains("joins:") ? "\n" : usual_joins);
}

std::string error_of(const Result<Loaded>& loaded) { return loaded ? "it loaded" : loaded.error().describe(); }

std::vector<test::Case> cases_in(const std::string& name) {
  return test::read_cases(test::source_path("tests/mart/" + name));
}

TEST(MartFile, EachMistakeGivesItsLineAndCause) {
  for (const auto& one : cases_in("mistakes.txt")) {
    const std::string text = completed(one.body);
    const auto& [kind, message] = one.parts.at(0);
    const std::string expected = cat("mart.yaml:", locate(text, text.find("# <-")).line, ": ", message);
    const std::string error = error_of(load_shop(replace_all(text, "# <-", "")));
    EXPECT_EQ(kind == "error starts" ? error.substr(0, expected.size()) : error, expected) << one.where;
  }
}

TEST(MartFile, SoundFilesMeanWhatTheySay) {
  for (const auto& one : cases_in("readings.txt")) {
    SCOPED_TRACE(one.where);
    auto facts = test::facts_of(*must(load_shop(completed(one.body))).mart);
    for (const auto& [kind, lines] : one.parts) {
      for (const std::string& line : split(lines, '\n')) {
        const std::string subject = line.substr(0, line.find(':'));
        EXPECT_EQ(facts.contains(subject), kind == "gives") << subject;
        if (kind == "gives") {
          EXPECT_EQ(trim(cat(subject, ": ", facts[subject])), trim(line));
        }
      }
    }
  }
}

TEST(MartFile, DamagedFilesLoadOrGiveOneError) {
  const auto cases = cases_in("readings.txt");
  constexpr std::string_view marks = "{}[]:,&*!|>'\"#-? \n\t.";
  Random random(7);
  for (int round = 0; round < 400; ++round) {
    std::string text = completed(random.pick(cases).body);
    for (int edit = random.between(1, 3); edit > 0; --edit) {
      text.replace(random.below(text.size()), random.below(3), random.below(2), random.pick(marks));
    }
    const auto loaded = load_shop(text);
    if (loaded) continue;
    EXPECT_EQ(loaded.error().kind, ErrorKind::bad_input) << text;
    EXPECT_GT(loaded.error().place.line, 0) << loaded.error().describe() << '\n' << text;
  }
}

TEST(MartFile, IsReadAsEditorsSaveIt) {
  const std::u16string wide = u"\uFEFFmartlet: 1\r\nname: crème 🍰\r\ntables:\r\n  orders:\r\n";
  std::string little, big;
  for (const char16_t unit : wide) {
    little.append({static_cast<char>(unit), static_cast<char>(unit >> 8)});
    big.append({static_cast<char>(unit >> 8), static_cast<char>(unit)});
  }
  for (const std::string& text :
       {little, big, little.substr(2), std::string("\uFEFFmartlet: 1\rname: crème 🍰\rtables: {orders: }")}) {
    EXPECT_EQ(must(load_shop(text)).mart->name, "crème 🍰");
  }
  EXPECT_EQ(error_of(load_shop("martlet: 1\nname: cr\xE8me\n")),
            "mart.yaml:2: this line is not UTF-8; save the file as UTF-8");
  EXPECT_THAT(error_of(load_shop("martlet: 1\ntables:\n\torders: {}\n")),
              HasSubstr(":3: not valid YAML: indent with spaces"));
  EXPECT_THAT(error_of(load_shop("")), HasSubstr("the file is empty"));
  EXPECT_THAT(error_of(load_shop("id,name\n1,Ann\n")), HasSubstr("this is not a mart file"));
}

TEST(MartFile, GrowthIsLimited) {
  std::string aliases = "a0: &a0 " + std::string(1 << 20, 'x') + '\n';
  std::string formulas = "metrics:\n  m0: {table: orders, sql: count(*)}\n";
  for (int i = 1; i < 40; ++i) {
    aliases += cat('a', i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
    formulas += cat("  m", i, ": {formula: m", i - 1, " + m", i - 1, "}\n");
  }
  EXPECT_THAT(error_of(load_shop(aliases)), HasSubstr("too large once its aliases are written out"));
  EXPECT_THAT(error_of(load_shop(completed(formulas))), HasSubstr("metric \"m14\" is more than"));
  EXPECT_THAT(error_of(load_shop("name: " + std::string(9000, '[') + std::string(9000, ']'))),
              HasSubstr("nest more than"));
}

TEST(MartFile, SourceComesFromTheFileTheEnvironmentOrTheCaller) {
  test::Scratch scratch;
  scratch.write("data/stock.csv", "code,counted\n12,01/02/2026\n");
  const std::string path = scratch.write("mart.yaml", R"(martlet: 1
source: ${MARTLET_TEST_FOLDER}
tables:
  counts: {from: main.stock, file: {date_order: dmy}, columns: {code: {type: text}}}
)");
  EXPECT_EQ(error_of(loading::load_mart(path)), path + ":2: the environment variable MARTLET_TEST_FOLDER is not set");
  EXPECT_TRUE(loading::load_mart(path, {.source = scratch.path("data")}));

  setenv("MARTLET_TEST_FOLDER", "missing", 1);
  EXPECT_THAT(error_of(loading::load_mart(path)), testing::AllOf(HasSubstr("mart.yaml:2: "), HasSubstr("missing")));
  setenv("MARTLET_TEST_FOLDER", "oracle://ann:secret@localhost/shop", 1);
  EXPECT_THAT(error_of(loading::load_mart(path)), testing::AllOf(HasSubstr("mart.yaml:2: "), Not(HasSubstr("secret"))));

  setenv("MARTLET_TEST_FOLDER", "data", 1);
  const auto rows = must(must(loading::load_mart(path)).database->run("SELECT * FROM stock", {})).rows;
  EXPECT_EQ(Json::of(rows).dump(), Json::array({Json::array({"12", "2026-02-01"})}).dump());
  unsetenv("MARTLET_TEST_FOLDER");
}

TEST(MartEngines, TablesAndDerivedTablesGetTheirColumns) {
  for (const Dialect dialect : test::engines()) {
    SCOPED_TRACE(name_of(dialect));
    const std::string source = test::make_database(dialect, {{"sales", {"id BIGINT", "sold_on DATE"}}});
    const auto loaded = must(loading::load_mart_text(cat(R"(martlet: 1
tables:
  Sales: {time: SOLD_ON}
  days: {sql: "SELECT sold_on AS sale_day, count(*) AS sales FROM sales GROUP BY 1"}
metrics: {sold: {table: days, sql: sum()",
                                                         dialect.quote_name("sales"), ")}}\n"),
                                                     "mart.yaml", {.source = source}));
    auto facts = test::facts_of(*loaded.mart);
    EXPECT_EQ(facts["time Sales"], "Sales.sold_on");
    EXPECT_EQ(facts["type days.sale_day"], "date");
    EXPECT_EQ(facts["metric sold"], "days.sales");
  }
}

TEST(MartFile, CorpusMartsLoad) {
  SKIP_WITHOUT_CORPUS();
  const auto facts = [](const std::string& name) {
    return test::facts_of(*must(loading::load_mart(test::corpus_path(name + "/mart.yaml"))).mart);
  };
  EXPECT_EQ(facts("banking-study")["unit transactions.amount_minor"], "column transactions.currency 2");
  EXPECT_EQ(facts("cafes")["metric margin"],
            "order_items.quantity, order_items.unit_price_cents, items.cost_cents by 3");
  EXPECT_EQ(facts("chinook")["time of revenue"], "Invoice.InvoiceDate");
}

Mart with_joins(std::size_t tables, std::vector<Join> joins) {
  return {.tables = std::vector<Table>(tables), .joins = std::move(joins)};
}

TEST(Paths, AreShortestAndAvoidNamedJoins) {
  using Paths = std::vector<JoinPath>;
  const Mart mart = with_joins(5, {{0, 1},
                                   {1, 2},
                                   {0, 2, {}, {}, "short cut"},
                                   {2, 2},
                                   {2, 3, {}, {}, "only way"},
                                   {0, 1, {}, {}, "second"},
                                   {1, 4, {}, {}, "last"}});
  EXPECT_EQ(mart.paths(2, 2), Paths(1));
  EXPECT_EQ(mart.paths(0, 2), (Paths{{0, 1}}));
  EXPECT_EQ(mart.paths(1, 3), (Paths{{1, 4}}));
  EXPECT_EQ(mart.paths(0, 4), (Paths{{0, 6}}));
  EXPECT_EQ(mart.paths(2, 0), Paths());
}

TEST(Paths, AreBoundedOnALadderOfDiamonds) {
  std::vector<Join> joins;
  for (TableId top = 0; top < 300; top += 3)
    joins.insert(joins.end(), {{top, top + 1}, {top, top + 2}, {top + 1, top + 3}, {top + 2, top + 3}});
  const Mart mart = with_joins(301, joins);
  EXPECT_EQ(mart.paths(0, 3).size(), 2U);
  EXPECT_EQ(mart.paths(0, 300).size(), JoinGraph::max_paths);
}

TEST(JsonSchema, KnowsTheKeysThatTheLoaderKnows) {
  std::vector<std::string_view> settings;
  settings.emplace_back("types");
  for (const ingest::ReadSetting& setting : ingest::read_settings()) settings.push_back(setting.name);
  const std::map<std::string, std::span<const std::string_view>> loader{{"mart", keys::mart},
                                                                        {"limits", keys::limits},
                                                                        {"findings", keys::findings},
                                                                        {"table", keys::table},
                                                                        {"column", keys::column},
                                                                        {"join", keys::join},
                                                                        {"validity", keys::validity},
                                                                        {"metric", keys::metric},
                                                                        {"dimension", keys::dimension},
                                                                        {"segment", keys::segment},
                                                                        {"ambiguity", keys::ambiguity},
                                                                        {"verified", keys::verified},
                                                                        {"role", keys::role},
                                                                        {"from_column", keys::from_column},
                                                                        {"via", keys::via},
                                                                        {"cumulative", keys::cumulative},
                                                                        {"conversion", keys::conversion},
                                                                        {"constant_property", keys::constant_property},
                                                                        {"retention", keys::retention},
                                                                        {"exchange_rates", keys::exchange_rates},
                                                                        {"file_settings", settings}};

  const Json schema = must(Json::parse(must(read_file(test::source_path("docs/mart.schema.json")))));
  Json parts = schema["definitions"];
  parts.set("mart", schema);
  std::size_t compared = 0;
  for (const auto& [name, part] : parts.members()) {
    if (!part.has("properties")) continue;
    std::vector<std::string_view> known;
    for (const auto& [key, property] : part["properties"].members()) {
      known.push_back(key);
      EXPECT_NE(property["description"].text(), "") << name << '.' << key;
    }
    EXPECT_THAT(known, testing::UnorderedElementsAreArray(loader.at(name))) << name;
    EXPECT_EQ(part["additionalProperties"], Json(false)) << name;
    ++compared;
  }
  EXPECT_EQ(compared, loader.size());
}

}  // namespace
}  // namespace martlet::mart
