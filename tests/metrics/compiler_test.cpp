// The SQL of common questions, what is said about results, and the questions that have no right answer.
#include "metrics/compiler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/list.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/store.h"

namespace martlet::metrics {
namespace {

using namespace query;

using test::days;
using test::negated;
using test::shared;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Op = Measure::Arithmetic::Op;
using Kind = Obstacle::Kind;

tools::Session& store(Dialect dialect = dialects::duckdb, const std::string& role = "owner") {
  static std::map<std::pair<Dialect, std::string>, std::shared_ptr<tools::Session>> sessions;
  auto& session = sessions[{dialect, role}];
  if (!session) session = test::open_store(dialect, {}, role);
  return *session;
}

Measure in_period(Measure measure, Period period) {
  measure.period = period;
  return measure;
}

class Compiler : public testing::Test, public test::QueryParts {
 protected:
  Compiler() : QueryParts(store().mart()) {}

  static Compiled compiled(const BoundQuestion& query, tools::Session& session = store()) {
    auto result = compile(query, session.policy(), *session.today());
    if (!result) throw std::runtime_error(result.error().front().message);
    const guard::Verdict verdict = session.check(result->sql, {.strict = true});
    EXPECT_TRUE(verdict.approved) << verdict.refusal->message << '\n' << result->sql;
    return *result;
  }

  static std::vector<Obstacle> obstacles(const BoundQuestion& query, tools::Session& session = store()) {
    return compile(query, session.policy(), *session.today()).error_or(std::vector<Obstacle>{});
  }

  static void expect_obstacle(Kind kind, const std::string& words, const BoundQuestion& query,
                              tools::Session& session = store()) {
    const std::vector<Obstacle> found = obstacles(query, session);
    ASSERT_FALSE(found.empty()) << "no obstacle like: " << words;
    EXPECT_EQ(found.front().kind, kind) << found.front().message;
    EXPECT_THAT(found.front().message, HasSubstr(words));
  }

  [[nodiscard]] std::map<std::string, BoundQuestion> common_shapes() const;

  const Measure revenue_ = metric("revenue");
  const Measure units_ = metric("units_sold");
  const Measure closing_ = metric("closing_stock");
  const Filter in_cad_ = is("orders.currency", {"CAD"});
  const Group by_month_{.grain = TimeGrain::month};
  const Period march_ = days("2026-03-01", "2026-04-01");
};

std::map<std::string, BoundQuestion> Compiler::common_shapes() const {
  const Order highest{{Term::OfMeasure{0}}, true};
  const Measure february = in_period(units_, days("2026-02-01", "2026-03-01"));
  return {
      {"a count by a column", {.measures = {count("customers")}, .groups = {{field("customers.tier")}}}},
      {"a sum in a period",
       {.measures = {aggregate(Function::sum, "orders.freight")}, .filters = {in_cad_}, .period = march_}},
      {"a top three along joins",
       {.measures = {revenue_},
        .groups = {{field("categories")}},
        .filters = {in_cad_},
        .order = {highest},
        .limit = 3}},
      {"a ratio by month", {.measures = {metric("units_per_line")}, .groups = {by_month_}}},
      {"two periods in one scan", {.measures = {february, in_period(units_, march_)}}},
      {"two grains side by side", {.measures = {units_, metric("order_count")}, .groups = {{field("orders.channel")}}}},
      {"a count across a one-to-many join", {.measures = {count("orders")}, .groups = {{field("weight_band")}}}},
      {"a complement on a named join",
       {.measures = {count("orders")},
        .filters = {negated({Filter::OneOf{field("shops", "pickup shop"), {"depot"}}})}}},
      {"a stock by month", {.measures = {closing_}, .groups = {by_month_}}},
      {"every entity",
       {.measures = {count("orders")}, .groups = {{field("shops")}}, .filters = {in_cad_}, .include_empty = true}},
      {"every month",
       {.measures = {count("customers")},
        .groups = {by_month_},
        .period = days("2026-01-01", "2026-07-01"),
        .include_empty = true}},
      {"a share before a threshold",
       {.measures = {{Measure::ShareOfTotal{shared(units_)}}},
        .groups = {{field("weight_band")}},
        .having = {{shared(units_), Comparison::greater, Value(std::int64_t{10})}}}},
      {"the month before",
       {.measures = {count("orders"), {Measure::Previous{shared(count("orders"))}}},
        .groups = {by_month_},
        .period = march_}},
      {"a limit in each group",
       {.measures = {count("orders")},
        .groups = {{field("shops")}, {field("orders.channel")}},
        .order = {highest},
        .limit = 1,
        .limit_per = {0}}},
      {"an average per entity",
       {.measures = {{Measure::PerGroup{Function::average, shared(count("orders")), {{field("customers")}}}}}}},
      {"fields that a group fixes",
       {.measures = {count("orders")},
        .groups = {{field("customers")}},
        .columns = {{field("customers.city")}, {field("customers", "referrer")}, {Term::OfMeasure{0}}}}},
      {"a listing of those with none",
       {.listing = table("products"),
        .filters = {negated({Filter::Has{table("products"), table("order_lines"), {}, march_}})}}},
  };
}

TEST_F(Compiler, WritesCommonShapesAsAnAnalystWould) {
  const auto queries = common_shapes();
  const auto cases = test::read_cases(test::source_path("tests/metrics/shapes.txt"));
  ASSERT_EQ(cases.size(), queries.size());
  for (const test::Case& shape : cases) {
    for (const auto& [engine, expected] : shape.parts) {
      const Dialect dialect = *std::ranges::find(dialects::all(), engine, [](Dialect one) { return name_of(one); });
      EXPECT_EQ(compiled(queries.at(shape.title), store(dialect)).sql, trim(expected)) << shape.where;
    }
  }
}

TEST_F(Compiler, SaysWhatItDecided) {
  const BoundQuestion query{.measures = {revenue_},
                            .groups = {{field("shops")}},
                            .filters = {negated(is("orders.channel", {"app"}))},
                            .period = march_};
  EXPECT_THAT(compiled(query).reading, ElementsAre("only orders where state = 'completed'"));
  EXPECT_THAT(compiled({.measures = {closing_}}).reading,
              Contains("levels in inventory are read on the last date that it has"));
}

TEST_F(Compiler, CarriesUnitsThroughFormulas) {
  const Measure growth{Measure::Arithmetic{Op::growth, shared(revenue_), shared(in_period(revenue_, march_))}};
  const auto columns =
      compiled({.measures = {metric("revenue_per_order"), growth, units_}, .filters = {in_cad_}}).columns;
  EXPECT_EQ(std::tuple(columns[0].unit, columns[0].minor_units, columns[0].format),
            std::tuple("CAD", 2, mart::Format::money));
  EXPECT_EQ(std::tuple(columns[1].unit, columns[1].minor_units, columns[1].format),
            std::tuple("", 0, mart::Format::percent));
  EXPECT_EQ(columns[2].unit, "");

  const auto grouped = compiled({.measures = {revenue_}, .groups = {by_month_, {field("shops.currency")}}}).columns;
  EXPECT_EQ(grouped[0].grain, TimeGrain::month);
  EXPECT_EQ(grouped[2].unit_column, 1);
  EXPECT_EQ(compiled({.measures = {aggregate(Function::average, "products.weight")}}).columns[0].unit, "g");
}

TEST_F(Compiler, AKeyOrALabelFixesAUnit) {
  for (const char* name : {"shops", "orders", "orders.shop_id"})
    compiled({.measures = {revenue_}, .groups = {{field(name)}}});
  compiled({.measures = {revenue_}, .filters = {is("shops", {"harbour"})}});
  compiled({.measures = {revenue_}, .filters = {is("orders.id", {std::int64_t{4}})}});
}

TEST_F(Compiler, AsksForAUnitWhereverAmountsWouldMix) {
  const Group by_currency{field("orders.currency")};
  const std::vector<BoundQuestion> mixed{
      {.measures = {metric("revenue_per_order")}},
      {.measures = {revenue_}, .groups = {{field("customers")}}},
      {.measures = {revenue_}, .groups = {{field("shops", "pickup shop")}}},
      {.measures = {revenue_}, .filters = {is("orders.currency", {"CAD", "USD"})}},
      {.measures = {revenue_}, .filters = {negated(in_cad_)}},
      {.measures = {aggregate(Function::maximum, "orders.freight")}},
      {.measures = {{Measure::ShareOfTotal{shared(revenue_)}}}, .groups = {by_currency}},
      {.measures = {{Measure::PerGroup{Function::average, shared(revenue_), {{field("shops")}}}}}},
  };
  for (const BoundQuestion& query : mixed) expect_obstacle(Kind::missing_unit, "currency", query);
  EXPECT_EQ(obstacles(mixed.front()).front().column, column("orders.currency"));

  const Measure cad{revenue_.kind, {in_cad_}};
  const Measure usd{revenue_.kind, {is("orders.currency", {"USD"})}};
  expect_obstacle(Kind::unsupported, "different units",
                  {.measures = {{Measure::Arithmetic{Op::add, shared(cad), shared(usd)}}}});
}

TEST_F(Compiler, GivesEveryObstacleWithTheGravestFirst) {
  const auto found = obstacles({.measures = {revenue_, metric("buyers"), closing_}}, store(dialects::duckdb, "clerk"));
  EXPECT_EQ(found.front().kind, Kind::access_denied);
  EXPECT_THAT(found, Contains(testing::Field(&Obstacle::kind, Kind::missing_period)));
  EXPECT_EQ(found.back().kind, Kind::missing_unit);
}

TEST_F(Compiler, RefusesWhatAJoinWouldRepeat) {
  const Measure freight{aggregate(Function::sum, "orders.freight").kind, {in_cad_}};
  expect_obstacle(Kind::unsupported, "split by product", {.measures = {freight}, .groups = {{field("products")}}});
  expect_obstacle(Kind::unsupported, "split by product",
                  {.measures = {freight}, .filters = {is("products", {"rake"})}});
  expect_obstacle(Kind::unsupported, "repeated",
                  {.measures = {aggregate(Function::sum, "products.weight", "order_lines")}});
  const Field padded =
      derived({Derivation::Arithmetic{Operator::add, field("order_lines.quantity"), field("products.weight")}});
  expect_obstacle(Kind::unsupported, "repeated",
                  {.measures = {{Measure::Aggregate{Function::sum, table("order_lines"), padded}}}});
  expect_obstacle(Kind::unsupported, "several values",
                  {.measures = {units_}, .groups = {{field("categories")}}, .columns = {{field("products.name")}}});
}

TEST_F(Compiler, NeverAddsAStockAcrossDates) {
  const auto by_month = [&](Measure measure) {
    return BoundQuestion{.measures = {std::move(measure)}, .groups = {by_month_}};
  };
  expect_obstacle(Kind::unsupported, "adds up", by_month({Measure::RunningTotal{shared(closing_)}}));
  expect_obstacle(Kind::unsupported, "level", by_month({Measure::ShareOfTotal{shared(closing_)}}));
  expect_obstacle(Kind::unsupported, "level",
                  {.measures = {{Measure::PerGroup{Function::sum, shared(closing_), {by_month_}}}}});
  expect_obstacle(Kind::unsupported, "level", {.measures = {closing_}, .groups = {{.grain = TimeGrain::day_of_week}}});

  const Measure average = aggregate(Function::average, "inventory.closing_units");
  expect_obstacle(Kind::unsupported, "daily totals", {.measures = {average}, .period = march_});
  compiled({.measures = {average}, .groups = {{field("products")}}, .period = march_});
  compiled({.measures = {{Measure::PerGroup{Function::average, shared(closing_), {{.grain = TimeGrain::day}}}}},
            .period = march_});
}

TEST_F(Compiler, NeverIgnoresATimeThatItCannotFollow) {
  expect_obstacle(Kind::unsupported, "no time column", {.measures = {count("products")}, .period = march_});
  expect_obstacle(Kind::unsupported, "no time column",
                  {.measures = {units_, count("products")}, .groups = {by_month_}});
  expect_obstacle(Kind::unsupported, "no time column", {.listing = table("shops"), .period = march_});
  expect_obstacle(Kind::unsupported, "ends before", {.measures = {units_}, .period = days("2026-03-01", "2026-02-01")});
  expect_obstacle(Kind::unsupported, "hour",
                  {.measures = {count("customers")}, .groups = {{.grain = TimeGrain::hour_of_day}}});
  expect_obstacle(Kind::unsupported, "time group", {.measures = {{Measure::RunningTotal{shared(units_)}}}});
  expect_obstacle(
      Kind::unsupported, "exactly one month",
      {.measures = {{Measure::Previous{shared(units_), TimeGrain::month}}}, .groups = {{.grain = TimeGrain::week}}});
  expect_obstacle(Kind::missing_period, "buyers", {.measures = {metric("buyers")}, .groups = {by_month_}});
}

TEST_F(Compiler, KeepsToTheCallersAccess) {
  tools::Session& clerk = store(dialects::duckdb, "clerk");
  expect_obstacle(Kind::access_denied, "revenue", {.measures = {metric("revenue_per_order")}, .filters = {in_cad_}},
                  clerk);
  expect_obstacle(Kind::access_denied, "inventory",
                  {.listing = table("products"), .filters = {{Filter::Has{table("products"), table("inventory")}}}},
                  clerk);
  expect_obstacle(Kind::access_denied, "masked", {.measures = {units_}, .groups = {{field("customers.city")}}}, clerk);
  expect_obstacle(Kind::access_denied, "masked",
                  {.listing = table("customers"), .filters = {is("customers.city", {"reno"})}}, clerk);
  expect_obstacle(Kind::access_denied, "shops.name", {.measures = {units_}, .filters = {is("shops", {"depot"})}},
                  clerk);

  const Compiled masked =
      compiled({.listing = table("customers"), .columns = {{field("customers.city")}}, .limit = 1}, clerk);
  EXPECT_THAT(clerk.query(masked.sql, {}).result.rows, ElementsAre(Row{std::string(policy::mask_text)}));
  EXPECT_EQ(compiled({.measures = {units_}, .groups = {{field("shops")}}}, clerk).columns[0].name, "shop_id");
  EXPECT_THAT(compiled({.listing = table("order_lines")}, clerk).sql, testing::Not(HasSubstr("price_cents")));
}

TEST_F(Compiler, KeepsTextAsText) {
  const std::string text = "it's customers.name\n(SELECT 100%_\\";
  for (const Dialect dialect : test::engines()) {
    const Filter either{Filter::AnyOf{
        {is("customers", {text}), {Filter::Text{field("customers"), Filter::Text::Match::contains, text}}}}};
    const Compiled query = compiled({.measures = {count("customers")}, .filters = {either}}, store(dialect));
    EXPECT_THAT(query.sql, HasSubstr(dialect.quote_text(text)));
    EXPECT_THAT(store(dialect).query(query.sql, {}).result.rows, ElementsAre(Row{std::int64_t{0}}));
  }
  expect_obstacle(Kind::unsupported, "compared",
                  {.measures = {units_}, .filters = {is("products", {std::string(1, '\0')})}});
  expect_obstacle(Kind::unsupported, "compared",
                  {.measures = {units_}, .filters = {is("products.weight", {"1 OR 1"})}});
}

TEST_F(Compiler, RefusesAMalformedQuery) {
  expect_obstacle(Kind::unsupported, "nothing", {});
  expect_obstacle(Kind::unsupported, "does not have", {.measures = {units_}, .order = {{{Term::OfGroup{0}}}}});
  expect_obstacle(Kind::unsupported, "field or a grain", {.measures = {units_}, .groups = {{}}});
  expect_obstacle(Kind::unsupported, "lacks a measure", {.measures = {{Measure::Arithmetic{Op::add, shared(units_)}}}});
  expect_obstacle(Kind::unsupported, "needs groups", {.measures = {{Measure::PerGroup{}}}});
  expect_obstacle(Kind::unsupported, "not a number", {.measures = {aggregate(Function::sum, "products.name")}});
  expect_obstacle(Kind::unsupported, "listing", {.listing = table("orders"), .measures = {units_}});
}

}  // namespace
}  // namespace martlet::metrics
