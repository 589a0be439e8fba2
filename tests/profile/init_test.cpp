// init, update and validate, on small sources that the case files spell out.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "mart/personal.h"
#include "mart/yaml.h"
#include "profile/drafting.h"
#include "profile/output/render.h"
#include "profile/validation/validate.h"
#include "support.h"
#include "support/engines.h"
#include "support/paths.h"

namespace martlet::profile {

using test::must;
using testing::HasSubstr;
using testing::Not;

Written write_mart(const InitOptions& options) {
  Initialized made = must(init(options));
  must(write_file(options.path, made.text));
  return {std::move(made), must(loading::load_mart(options.path))};
}

void write_parts(const test::Case& example, const std::string& prefix, test::Scratch& scratch,
                 const std::string& folder) {
  for (const auto& [name, content] : example.parts) {
    if (name.starts_with(prefix) && name.contains('.') && !name.substr(prefix.size()).contains('/')) {
      scratch.write(folder + name.substr(prefix.size()), cat(content, content.ends_with('\n') ? "" : "\n"));
    }
  }
}

std::string part_of(const test::Case& example, const std::string& name) {
  for (const auto& [title, content] : example.parts) {
    if (title == name) return content;
  }
  return "";
}

void expect_text(const test::Case& example, const std::string& text) {
  for (const std::string part : {"has", "lacks"}) {
    for (const std::string& line : split(part_of(example, part), '\n')) {
      if (line.empty()) continue;
      EXPECT_EQ(text.contains(replace_all(line, "\\n", "\n")), part == "has") << part << ": " << line << "\n" << text;
    }
  }
}

void expect_valid(const mart::Loaded& loaded) {
  const Validation validation = must(validate(loaded));
  EXPECT_TRUE(validation.passed()) << validation.text();
}

namespace {

std::vector<test::Case> cases(const std::string& name) {
  return test::read_cases(test::source_path(cat("tests/profile/cases/", name, ".txt")));
}

std::string source_of(const test::Case& example, test::Scratch& scratch) {
  for (const auto& [part, dialect] :
       {std::pair{"sqlite", dialects::sqlite}, {"duckdb", dialects::duckdb}, {"postgres", dialects::postgres}}) {
    const std::string script = part_of(example, part);
    if (!script.empty()) return test::make_database_from_script(dialect, script + '\n');
  }
  write_parts(example, "", scratch, "data/");
  return scratch.path("data");
}

TEST(Init, Cases) {
  std::vector<test::Case> all = cases("init");
  all.append_range(cases("traps"));
  for (const test::Case& example : all) {
    SCOPED_TRACE(example.where + " " + example.title);
    test::Scratch scratch;
    const Written written = write_mart({.source = source_of(example, scratch), .path = scratch.path("mart.yaml")});
    expect_text(example, written.made.text);
    const Validation validation = must(validate(written.loaded));
    const std::string fault(trim(part_of(example, "fault")));
    EXPECT_EQ(validation.passed(), fault.empty()) << validation.text();
    EXPECT_THAT(validation.text(), HasSubstr(fault));
  }
}

TEST(Init, SaysWhenItCheckedOnlyASample) {
  test::Scratch scratch;
  const std::string source = test::make_database_from_script(
      dialects::duckdb,
      "CREATE TABLE ticks AS SELECT i % 9000 AS id, if(i < 9999, 'up', 'down') AS status FROM range(10000) r(i);\n");
  const Written written = write_mart({.source = source, .path = scratch.path("mart.yaml"), .checked_rows = 6000});
  EXPECT_THAT(written.made.text, HasSubstr("sampled: key and joins were checked on 6,000 rows of 10,000 rows"));
  EXPECT_THAT(written.made.text, HasSubstr("values: [down, up]"));
  EXPECT_THAT(must(validate(written.loaded)).text(), HasSubstr("key ticks.id: 1,000 values in more than one row"));
}

TEST(Init, WritesReadSettingsAndASourcePathThatWorksFromTheFile) {
  test::Scratch scratch;
  const std::string source = scratch.write("in/visits.csv", "day,guests\n01/02/2026,3\n03/04/2026,4\n");
  const Written written = write_mart({source, scratch.path("out/mart.yaml"), {{"date_order", "dmy"}}});
  EXPECT_THAT(written.made.text, HasSubstr("source: \"../in/visits.csv\"\n\nfiles:\n  date_order: dmy\n"));
  EXPECT_EQ(to_text(must(written.loaded.database->run("SELECT min(day) FROM visits", {})).rows[0][0]), "2026-02-01");
  EXPECT_THAT(init({source, "", {{"date_ordre", "dmy"}}}).error().describe(), HasSubstr("date_order"));
}

TEST(Init, NeverWritesAPassword) {
  const auto written = [](const std::string& url) { return written_source(url, "mart.yaml").text; };
  EXPECT_EQ(written("postgresql://me:s3:c%40t@localhost:5432/shop"),
            "postgresql://me:${MARTLET_PASSWORD}@localhost:5432/shop");
  EXPECT_EQ(written("postgresql://me:a?c@d@localhost/shop"), "postgresql://me:${MARTLET_PASSWORD}@localhost/shop");
  EXPECT_EQ(written("postgresql://localhost:5432/shop?password=a@b&user=me@work"),
            "postgresql://localhost:5432/shop?password=${MARTLET_PASSWORD}&user=me@work");
  EXPECT_EQ(written("trino://me@localhost:8080/hive/sales"), "trino://me@localhost:8080/hive/sales");
}

TEST(Init, AnyTextSurvivesYaml) {
  for (const std::string text :
       {"", " a", "null", "No", "007", "a: b", "a #b", "[x], {y}", "it's \"so\"", "back\\slash \"",
        "two\nlines\ttabbed\x01", "é\u2028\u0085", "- x", "*x", "!x", "%", "~", "a - b", "<<"}) {
    const auto root =
        must(loading::parse_yaml(cat("a: ", yaml_scalar(text), "\nb: [", yaml_scalar(text), "]\n"), "test"));
    EXPECT_EQ(root["a"].text, text);
    EXPECT_EQ(root["b"].children.at(0).text, text);
  }
}

TEST(InitEngines, FindsTheSameOnEach) {
  std::vector<Row> sales;
  for (std::int64_t id = 1; id <= 30; ++id) {
    sales.push_back({id, id % 3 + 1, std::string(id % 2 == 0 ? "web" : "it's a shop"), cat("2026-01-", id % 9 + 10),
                     std::string("1.50")});
  }
  const std::vector<Row> shops{{1, std::string("North")}, {2, std::string("South")}, {3, std::string("East")}};
  for (const Dialect dialect : test::engines()) {
    SCOPED_TRACE(name_of(dialect));
    test::Scratch scratch;
    const std::string source = test::make_database(
        dialect,
        {{"shops", {"id BIGINT", "name VARCHAR"}, shops},
         {"sales", {"id BIGINT", "shop_id BIGINT", "channel VARCHAR", "sold_on DATE", "amount DECIMAL(9,2)"}, sales}});
    const Written written = write_mart({.source = source, .path = scratch.path("mart.yaml")});
    for (const char* line : {"key: [id]", "label: name", "time: sold_on", "channel: {values: [\"it's a shop\", web]}",
                             "{from: sales.shop_id, to: shops.id}", "sql: sum(amount)"}) {
      EXPECT_THAT(written.made.text, HasSubstr(line));
    }
    expect_valid(written.loaded);
  }
}

TEST(Personal, ByNameTableOrShape) {
  for (const char* column : {"email", "HomePhone", "billing_address", "address2", "first_name", "customername",
                             "created_by", "sales_rep", "ShippingCity", "zip_code", "api_token"}) {
    EXPECT_TRUE(mart::looks_personal("orders", column)) << column;
  }
  for (const char* column : {"status", "country", "product_name", "customer_segment", "address_type", "name", "city"}) {
    EXPECT_FALSE(mart::looks_personal("orders", column)) << column;
  }
  EXPECT_TRUE(mart::looks_personal("Employees", "Name"));
  EXPECT_TRUE(mart::looks_personal("customers", "city"));
  for (const std::string value :
       {"a@example.com", "+1 (555) 010-9999", "12 Mill Road", "Maria Okafor", "192.168.10.20"}) {
    EXPECT_TRUE(mart::looks_personal("t", "x", std::vector<std::string>{value, "other"})) << value;
  }
  EXPECT_FALSE(mart::looks_personal("t", "x", std::vector<std::string>{"Rock", "2026-01-01", "10-19"}));
}

// A case's "edit" holds lines of the form `old => new`, which stand for a person's changes to the first file.
std::string edited(std::string text, const test::Case& example) {
  for (const std::string& line : split(part_of(example, "edit"), '\n')) {
    const std::string edit = replace_all(line, "\\n", "\n");
    const std::size_t arrow = edit.find(" =>");
    if (arrow == std::string::npos) continue;
    EXPECT_THAT(text, HasSubstr(edit.substr(0, arrow)));
    text = replace_all(text, edit.substr(0, arrow), edit.substr(std::min(arrow + 4, edit.size())));
  }
  return text;
}

TEST(Update, Cases) {
  for (const test::Case& example : cases("update")) {
    SCOPED_TRACE(example.where + " " + example.title);
    test::Scratch scratch;
    const std::string path = scratch.path("mart.yaml");
    write_parts(example, "before/", scratch, "before/");
    write_parts(example, "after/", scratch, "after/");
    const std::string own = part_of(example, "mart");
    scratch.write("mart.yaml", own.empty() ? edited(must(init({scratch.path("before"), path})).text, example) : own);

    const Result<Initialized> updated = update({scratch.path("after"), path});
    expect_text(example, updated ? updated->text : "error: " + updated.error().describe());
    if (!updated) continue;
    scratch.write("mart.yaml", updated->text);
    expect_valid(must(loading::load_mart(path)));
    const Initialized again = must(update({.path = path}));
    EXPECT_EQ(again.text, updated->text);
    EXPECT_THAT(again.changes, testing::IsEmpty());
  }
}

TEST(Update, KeepsWindowsLineEndings) {
  test::Scratch scratch;
  const std::string path = scratch.path("mart.yaml");
  scratch.write("data/a.csv", "id\n1\n");
  scratch.write("mart.yaml", replace_all(must(init({scratch.path("data"), path})).text, "\n", "\r\n"));
  scratch.write("data/b.csv", "id\n1\n");
  const std::string text = must(update({.path = path})).text;
  EXPECT_THAT(text, HasSubstr("\r\n  b:\r\n"));
  EXPECT_THAT(replace_all(text, "\r\n", ""), Not(HasSubstr("\n")));
}

TEST(Validate, Cases) {
  for (const test::Case& example : cases("validate")) {
    SCOPED_TRACE(example.where + " " + example.title);
    test::Scratch scratch;
    const std::string head = cat("martlet: 1\nsource: ", source_of(example, scratch), '\n');
    const Validation validation =
        must(validate(must(loading::load_mart(scratch.write("mart.yaml", head + example.body)))));
    expect_text(example, validation.text());
    EXPECT_EQ(validation.json()["passed"].is_true(), validation.text().contains("checks passed"));
  }
}

}  // namespace
}  // namespace martlet::profile
