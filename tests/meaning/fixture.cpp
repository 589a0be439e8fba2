// Makes the parcels database, and runs case files.
#include "meaning/fixture.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/trino/dialect.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/respelling.h"

namespace martlet::test {
namespace {

// Columns and cells are separated by "|", and an empty cell is null.
TableData table(std::string name, std::string_view columns, std::initializer_list<std::string_view> lines) {
  TableData data{std::move(name), split(columns, '|'), {}};
  for (const std::string_view line : lines) {
    Row& row = data.rows.emplace_back();
    for (const std::string& cell : split(line, '|')) {
      const auto number = parse_integer(cell);
      row.push_back(cell.empty() ? Value() : number ? Value(*number) : cell == "true" ? Value(true) : Value(cell));
    }
  }
  return data;
}

const std::string& database(Dialect dialect) {
  static std::map<Dialect, std::string> made;
  if (const auto found = made.find(dialect); found != made.end()) return found->second;
  return made[dialect] = make_database(
             dialect,
             {
                 table(
                     "depots",
                     "id BIGINT|name VARCHAR|country VARCHAR|currency VARCHAR|budget BIGINT|bays BIGINT|vault VARCHAR",
                     {"1|Köln Süd|DE|EUR|900|4|north", "2|Boulder |US|USD|700|6|south"}),
                 table(
                     "vans",
                     "id BIGINT|depot_id BIGINT|kind VARCHAR|seats BIGINT|rent BIGINT|insurance BIGINT|repairs BIGINT",
                     {"1|1|electric|2|500|40|10", "2|2|hydrogen|3|600|50|20"}),
                 table("services", "id BIGINT|name VARCHAR|price BIGINT", {"1|Express|9", "2|Economy|4"}),
                 table("tariffs",
                       "service_id BIGINT|band VARCHAR|zone VARCHAR|valid_from DATE|valid_to DATE|is_current BOOLEAN",
                       {"1|Small|Inner|2025-01-01|2026-01-01|", "1|SMALL|inner|2026-01-01||true",
                        "2|Large|Outer|2025-01-01||true"}),
                 table("offers", "depot_id BIGINT|service_id BIGINT", {"1|1", "1|2"}),
                 table("rates", "currency VARCHAR|rate DECIMAL(8,4)", {"EUR|1.1", "USD|1.0"}),
                 table("parcels",
                       "id BIGINT|depot_id BIGINT|van_id BIGINT|service_id BIGINT|stage VARCHAR|currency "
                       "VARCHAR|postage BIGINT|"
                       "grams BIGINT|booked_at TIMESTAMP|delivered_at TIMESTAMP",
                       {"1|1|1|1|delivered|EUR|9|200|2026-02-28 09:00:00|2026-03-01 10:00:00",
                        "2|2||2|lost|USD|4|900|2026-03-02 09:00:00|"}),
                 table("labels", "id BIGINT|parcel_id BIGINT|ink BIGINT|copies BIGINT|printed_by BIGINT",
                       {"1|1|3|1|1", "2|1|2|2|2"}),
                 table("trips", "id BIGINT|van_id BIGINT|started_on DATE|ended_on DATE|km BIGINT|fuel DECIMAL(8,2)",
                       {"1|1|2026-03-01|2026-03-02|120|9.5"}),
                 table("stops", "id BIGINT|trip_id BIGINT|service_id BIGINT|minutes BIGINT|reached_at TIMESTAMPTZ",
                       {"1|1|1|12|2026-03-01T15:00:00+00:00"}),
                 table("leases", "id BIGINT|van_id BIGINT|valid_from DATE|valid_to DATE|is_current BOOLEAN",
                       {"1|1|2026-01-01|2026-12-31|true"}),
                 table("shelves", "depot_id BIGINT|service_id BIGINT|counted_on DATE|opening BIGINT|on_hand BIGINT",
                       {"1|1|2026-03-01|5|6", "1|1|2026-03-02|6|4"}),
                 table("crates", "depot_id BIGINT|seq BIGINT|tare BIGINT", {"1|1|30", "2|1|40"}),
                 table("items", "depot_id BIGINT|seq BIGINT|pos BIGINT|worth BIGINT", {"1|1|1|70", "2|1|1|80"}),
                 table("headcounts", "depot_id BIGINT|month_end DATE|staff BIGINT",
                       {"1|2026-02-28|11", "1|2026-03-31|12"}),
             });
}

class AsTrino final : public db::Database {
 public:
  explicit AsTrino(std::unique_ptr<db::Database> rows) : rows_(std::move(rows)) {}
  [[nodiscard]] Dialect dialect() const override { return dialects::trino; }
  Result<db::Schema> schema() override { return rows_->schema(); }
  Result<std::vector<db::ColumnInfo>> describe(std::string_view sql) override { return rows_->describe(sql); }
  Result<ResultSet> run(std::string_view sql, const db::RunOptions& options) override {
    return rows_->run(sql, options);
  }

 private:
  std::unique_ptr<db::Database> rows_;
};

std::shared_ptr<tools::Workspace> over(std::shared_ptr<db::Database> rows, const std::string& more) {
  const std::string path = source_path("tests/meaning/parcels/mart.yaml");
  return must(
      loading::workspace_over(must(loading::load_mart_text(must(read_file(path)) + more, path, std::move(rows)))));
}

policy::Caller caller_named(const std::vector<std::string>& words) {
  policy::Caller caller;
  for (const std::string& word : std::span(words).subspan(1)) {
    const auto pair = split(word, '=');
    if (pair.at(0) == "role") {
      caller.role = pair.at(1);
    } else if (pair[0] == "tenant") {
      caller.tenant = pair.at(1);
    } else {
      caller.attributes[pair[0]] = pair.at(1);
    }
  }
  return caller;
}

void run_case(const Case& one, tools::Workspace& workspace, bool run) {
  const std::string code = one.title.substr(0, one.title.find(':'));
  policy::Caller caller;
  std::string question;
  std::string said;
  int balance = 0;
  const Dialect dialect = workspace.mart().dialect;
  for (const auto& [heading, written] : one.parts) {
    const std::string text = heading == "flags" || heading == "passes" ? respelled(written, dialect) : written;
    SCOPED_TRACE(text);
    const auto words = split(heading, ' ');
    const std::string& part = words.front();
    if (part == "only") {
      if (!heading.contains(name_of(workspace.mart().dialect))) return;
    } else if (part == "as") {
      caller = caller_named(words);
    } else if (part == "question") {
      question = text;
    } else if (part == "says" || part == "hides") {
      for (const std::string& line : split(text, '\n')) EXPECT_EQ(said.contains(line), part == "says") << said;
    } else {
      ASSERT_THAT(part, testing::AnyOf("flags", "passes"));
      const auto session = must(workspace.session(caller));
      const auto found = findings(*session, text, std::exchange(question, ""));
      said = describe(found);
      balance += part == "flags" ? 1 : -1;
      EXPECT_EQ(found.empty(), part == "passes") << said;
      for (const meaning::Finding& finding : found) EXPECT_EQ(finding.code, code) << said;
      if (!run || lacks(dialect, text)) continue;
      const auto error = session->query(text, {.meaning_checks = false}).error;
      EXPECT_FALSE(error) << error->describe();
    }
  }
  EXPECT_EQ(balance, 0) << "flagged and sound queries differ in number";
}

}  // namespace

std::shared_ptr<tools::Workspace> parcels(Dialect dialect, const std::string& more) {
  return over(must(loading::open_database({database(dialect)})), more);
}

std::shared_ptr<tools::Workspace> parcels_as_trino() {
  return over(std::make_shared<AsTrino>(must(loading::open_database({database(dialects::duckdb)}))), "");
}

std::vector<meaning::Finding> findings(tools::Session& session, const std::string& sql, const std::string& question) {
  guard::Verdict verdict = session.check(sql, {.question = question});
  EXPECT_FALSE(verdict.refusal) << verdict.refusal->message;
  return std::move(verdict.findings);
}

std::string describe(const std::vector<meaning::Finding>& findings) {
  std::string text;
  for (const meaning::Finding& finding : findings) {
    text += cat(finding.code, ": ", finding.message, " [", join(finding.suggestions, "|"), "]\n");
  }
  return text;
}

void run_cases(const std::string& path, tools::Workspace& workspace, bool run) {
  for (const Case& one : read_cases(source_path(path))) {
    SCOPED_TRACE(cat(one.where, " on ", name_of(workspace.mart().dialect)));
    run_case(one, workspace, run);
  }
}

}  // namespace martlet::test
