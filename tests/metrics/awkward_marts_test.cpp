// Marts that the store does not cover: awkward names, composite joins, two equal ways, tenants, dates held as text.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "metrics/compiler.h"
#include "support/helpers.h"
#include "support/store.h"

namespace martlet::metrics {
namespace {

using namespace query;

using test::days;
using test::must;
using test::shared;
using testing::HasSubstr;

class Asker : public test::QueryParts {
 public:
  Asker(const std::string& source, const std::string& mart_body, const policy::Caller& caller = {})
      : Asker(must(must(loading::workspace_over(must(loading::load_mart_text("martlet: 1\nsource: x\n" + mart_body,
                                                                             "mart.yaml", {.source = source}))))
                       ->session(caller))) {}

  [[nodiscard]] auto compiled(const BoundQuestion& query) const {
    return compile(query, session_->policy(), *session_->today());
  }

  // The rows as "a 1; b 2", or what went wrong.
  [[nodiscard]] std::string answer(const BoundQuestion& query) const {
    const auto result = compiled(query);
    if (!result) return result.error().front().message;
    const tools::QueryOutcome outcome = session_->query(result->sql, {.strict = true});
    if (!outcome.succeeded())
      return cat(outcome.error ? outcome.error->message : outcome.verdict.refusal->message, '\n', result->sql);
    std::vector<std::string> rows;
    for (const Row& row : outcome.result.rows) {
      std::vector<std::string> cells;
      for (const Value& value : row)
        cells.push_back(to_decimal(value) ? to_decimal(value)->rounded(4).trimmed().text : to_text(value));
      rows.push_back(join(cells, " "));
    }
    return join(rows, "; ");
  }

 private:
  explicit Asker(std::shared_ptr<tools::Session> session) : QueryParts(session->mart()), session_(std::move(session)) {}

  std::shared_ptr<tools::Session> session_;
};

// Text serves for every type; "-" is null.
test::TableData table(std::string name, std::vector<std::string> columns, std::string_view rows) {
  test::TableData data{std::move(name), std::move(columns)};
  for (const std::string& line : split(rows, ';')) {
    Row& row = data.rows.emplace_back();
    for (const std::string& cell : split(trim(line), ' ')) row.push_back(cell == "-" ? Value() : Value(cell));
  }
  return data;
}

TEST(AwkwardMartsOnEngines, QuotesNamesAndHidesNoTable) {
  for (const Dialect dialect : test::engines()) {
    const Asker mart(
        test::make_database(dialect,
                            {table("order", {"id BIGINT", "group VARCHAR", "unit price DECIMAL(6,2)", "rank BIGINT"},
                                   "1 a 0.01 10; 2 a 0.02 9; 3 b 5.00 -"),
                             table("figures", {"order_id BIGINT", "units BIGINT"}, "1 1; 1 2; 3 4")}),
        R"(
tables: {order: {key: [id], columns: {rank: {null_label: none}}}, figures: {}}
joins: [{from: figures.order_id, to: order.id}]
metrics: {units: {table: figures, sql: sum(units)}}
)");
    const Measure units = mart.metric("units");
    const Group group{mart.field("order.group")};
    EXPECT_EQ(mart.answer({.measures = {mart.aggregate(Function::average, "order.unit price"),
                                        mart.aggregate(Function::median, "order.unit price"), units},
                           .groups = {group},
                           .having = {{shared(units), Comparison::less, Value(std::int64_t{4})}}}),
              "a 0.015 0.015 3");
    EXPECT_EQ(mart.answer({.measures = {mart.count("order")}, .groups = {{mart.field("order.rank")}}}),
              "9 1; 10 1; none 1");
    EXPECT_EQ(mart.answer({.measures = {units},
                           .groups = {{mart.field("figures.order_id")}},
                           .having = {{shared(units), Comparison::less, Value(std::int64_t{4})}},
                           .include_empty = true}),
              "1 3; 2 0");
    EXPECT_THAT(mart.answer({.measures = {units}, .groups = {{mart.field("figures")}}}), HasSubstr("no key or label"));
  }
}

TEST(AwkwardMartsOnEngines, FollowsCompositeKeysAndAsksBetweenEqualWays) {
  for (const Dialect dialect : test::engines()) {
    const Asker mart(
        test::make_database(
            dialect, {table("towns", {"id BIGINT", "name VARCHAR"}, "1 east; 2 west"),
                      table("rooms", {"block VARCHAR", "door BIGINT", "town_id BIGINT", "listed BIGINT"},
                            "a 1 1 1; a 2 1 0; b 1 2 1"),
                      table("guests", {"id BIGINT", "town_id BIGINT", "host_id BIGINT"}, "1 2 -; 2 2 1"),
                      table("stays", {"id BIGINT", "block VARCHAR", "door BIGINT", "guest_id BIGINT", "nights BIGINT"},
                            "1 a 1 1 1; 2 a 1 1 2; 3 a 2 2 4; 4 b 1 1 8; 5 - - 2 16")}),
        R"(
tables: {towns: {key: [id], label: name}, rooms: {key: [block, door], filter: listed = 1}, guests: {key: [id]}, stays: {key: [id]}}
joins:
  - {from: rooms.town_id, to: towns.id}
  - {from: guests.town_id, to: towns.id}
  - {from: guests.host_id, to: guests.id, name: host}
  - {from: stays.guest_id, to: guests.id}
  - {from: [stays.block, stays.door], to: [rooms.block, rooms.door]}
metrics:
  nights: {table: stays, sql: sum(nights)}
  weighted_nights: {table: stays, sql: 'sum(nights * coalesce(rooms.town_id, 1))'}
)");
    const Measure nights = mart.metric("nights");
    const auto asked = mart.compiled({.measures = {nights}, .groups = {{mart.field("towns")}}}).error().front();
    ASSERT_EQ(asked.kind, Obstacle::Kind::ambiguous_path);
    std::vector<std::string> answers;
    for (const mart::JoinId via : asked.joins)
      answers.push_back(mart.answer({.measures = {nights}, .groups = {{Field{mart.field("towns").target, via}}}}));
    EXPECT_THAT(answers, testing::UnorderedElementsAre("west 31", "east 7; west 8; NULL 16"));

    EXPECT_EQ(mart.answer({.measures = {nights}, .groups = {{mart.field("rooms")}}}),
              "a, 1 3; a, 2 4; b, 1 8; NULL 16");
    EXPECT_EQ(mart.answer({.measures = {mart.aggregate(Function::count_distinct, "rooms", "stays")}}), "2");
    EXPECT_EQ(mart.answer({.measures = {mart.count("rooms")}, .groups = {{mart.field("stays.guest_id")}}}), "1 2");
    // The room that is not listed is left out, and the stay with no room is not.
    EXPECT_EQ(mart.answer({.measures = {mart.metric("weighted_nights")}}), "35");
    EXPECT_EQ(mart.answer({.listing = mart.table("guests"),
                           .filters = {{Filter::Has{mart.table("guests"), mart.table("guests")}}}}),
              "1 2 NULL");
  }
}

TEST(AwkwardMartsOnEngines, ATenantFixesAUnitAndSiblingsShareIt) {
  for (const Dialect dialect : test::engines()) {
    const std::vector<std::string> event{"branch_id BIGINT", "currency VARCHAR", "amount BIGINT"};
    const std::string source = test::make_database(
        dialect, {table("branches", {"id BIGINT", "currency VARCHAR"}, "1 EUR; 2 CHF"),
                  table("sales", event, "1 EUR 10; 1 EUR 20; 2 CHF 40"), table("costs", event, "1 EUR 3; 2 CHF 5")});
    const std::string body = R"(
tables:
  branches: {key: [id], tenant: id}
  sales: {tenant: branch_id, columns: {amount: {unit: {column: currency}, minor_units: 2}}}
  costs: {tenant: branch_id, columns: {amount: {unit: {column: currency}, minor_units: 2}}}
joins: [{from: sales.branch_id, to: branches.id}, {from: costs.branch_id, to: branches.id}]
metrics:
  income: {table: sales, sql: sum(amount)}
  outlay: {table: costs, sql: sum(amount)}
  profit: {formula: income - outlay}
  whole_income: {table: sales, sql: sum(amount) / 100.0}
roles: {manager: {}, auditor: {all_tenants: true}}
)";
    const Asker manager(source, body, {.role = "manager", .tenant = "1"});
    const BoundQuestion profit{.measures = {manager.metric("profit")}};
    EXPECT_EQ(manager.answer(profit), "27");
    EXPECT_EQ(manager.compiled({.measures = {manager.metric("whole_income")}})->columns[0].minor_units, 0);
    EXPECT_EQ(Asker(source, body, {.role = "manager"}).compiled(profit).error().front().kind,
              Obstacle::Kind::access_denied);

    const Asker auditor(source, body, {.role = "auditor"});
    EXPECT_THAT(auditor.answer(profit), HasSubstr("more than one currency"));
    EXPECT_EQ(auditor.answer({.measures = profit.measures, .filters = {auditor.is("sales.currency", {"CHF"})}}), "35");
    EXPECT_EQ(auditor.answer({.measures = profit.measures, .groups = {{auditor.field("costs.branch_id")}}}),
              "1 27; 2 35");
  }
}

TEST(AwkwardMartsOnEngines, TestsAStockOnItsReadingDate) {
  for (const Dialect dialect : test::engines()) {
    const Asker mart(
        test::make_database(dialect, {table("tanks", {"id BIGINT"}, "1; 2"),
                                      table("gauges", {"tank_id BIGINT", "read_at TIMESTAMP", "litres BIGINT"},
                                            "1 2024-02-28T09:00:00 90; 2 2024-02-28T10:00:00 1; 1 2024-02-29T09:00:00 "
                                            "5; 2 2024-02-29T10:00:00 70")}),
        R"(
tables: {tanks: {key: [id]}, gauges: {key: [tank_id, read_at], time: read_at, columns: {litres: {stock: end}}}}
joins: [{from: gauges.tank_id, to: tanks.id}]
)");
    const Measure litres = mart.aggregate(Function::sum, "gauges.litres");
    const Filter until{
        Filter::Compare{mart.field("gauges.read_at"), Comparison::less_equal, Value(*Date::of(2024, 2, 28))}};
    EXPECT_EQ(mart.answer({.measures = {litres}}), "75");
    EXPECT_EQ(mart.answer({.measures = {litres}, .filters = {until}}), "91");
    EXPECT_EQ(mart.answer({.measures = {litres, {Measure::Previous{shared(litres), TimeGrain::day}}},
                           .period = days("2024-02-29", "2024-03-01")}),
              "75 91");
    EXPECT_EQ(mart.answer({.listing = mart.table("tanks"),
                           .filters = {{Filter::Compare{mart.field("gauges.litres"), Comparison::greater,
                                                        Value(std::int64_t{50})}}}}),
              "2");
  }
}

TEST(AwkwardMarts, ReadsEverySpellingOfADateInSqlite) {
  const Asker mart(
      test::make_database_from_script(dialects::sqlite, R"(
CREATE TABLE sites (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE visits (site_id INTEGER NOT NULL REFERENCES sites (id), seen DATETIME);
INSERT INTO sites VALUES (1, 'pier');
INSERT INTO visits VALUES (1, '2024-01-31T23:59:59.5'), (1, '2024-02-01'), (1, '2024-02-01 00:00:00'), (1, '2024-02-29T23:59Z'), (1, '2024-03-01');
)"),
      "tables: {sites: {label: name}, visits: {time: seen}}\njoins: [{from: visits.site_id, to: sites.id}]");
  const std::vector visits{mart.count("visits")};
  EXPECT_EQ(mart.answer({.measures = visits, .period = days("2024-02-01", "2024-03-01")}), "3");
  EXPECT_EQ(mart.answer({.measures = visits, .groups = {{.grain = TimeGrain::month}}}),
            "2024-01-01 1; 2024-02-01 3; 2024-03-01 1");
  EXPECT_EQ(mart.answer({.measures = visits, .filters = {mart.is("visits.seen", {*Date::of(2024, 2, 1)})}}), "2");
  EXPECT_EQ(mart.answer(
                {.measures = visits, .filters = {mart.is("visits.seen", {*Timestamp::parse("2024-02-01T00:00:00")})}}),
            "2");
  EXPECT_THAT(mart.compiled({.measures = visits, .groups = {{mart.field("sites")}}})->sql,
              HasSubstr("\nJOIN sites ON"));
}

}  // namespace
}  // namespace martlet::metrics
