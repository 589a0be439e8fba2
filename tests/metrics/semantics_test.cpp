// Levels, validity ranges, histories, range joins, grains and the defaults, against figures worked out by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "base/text.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "metrics/compiler.h"
#include "metrics/plan/defaults.h"
#include "metrics/vocabulary.h"
#include "query/default_measure.h"
#include "support/helpers.h"
#include "support/store.h"
#include "tools/read_form.h"

namespace martlet::metrics {
namespace {

// Text serves for every type; "-" is null, and "_" a space.
test::TableData gym_table(std::string name, std::vector<std::string> columns, std::string_view rows) {
  test::TableData data{std::move(name), std::move(columns)};
  for (const std::string& line : split(rows, ';')) {
    Row& row = data.rows.emplace_back();
    for (const std::string& cell : split(trim(line), ' '))
      row.push_back(cell == "-" ? Value() : Value(replace_all(cell, "_", " ")));
  }
  return data;
}

std::vector<test::TableData> gym_tables() {
  return {
      gym_table("clubs", {"id BIGINT", "name VARCHAR", "chain VARCHAR", "currency VARCHAR", "closed BIGINT"},
                "1 Dock a GBP 0; 2 Park a EUR 0; 3 Mill b GBP 0; 4 Gone a GBP 1"),
      gym_table("passes",
                {"id BIGINT", "club_id BIGINT", "kind VARCHAR", "status VARCHAR", "fee BIGINT", "began DATE",
                 "ended DATE", "renews DATE"},
                "1 1 gold active 100 2025-12-10 - 2026-07-01; 2 1 basic lapsed 20 2026-01-05 2026-03-01 2026-07-02; "
                "3 2 basic lapsed 30 2026-01-20 2026-02-15 -; 4 2 gold active 200 2026-03-31 - 2026-08-01; "
                "5 3 gold active 400 2026-02-01 2026-04-20 -; 6 1 gold active 800 2026-04-25 - -; "
                "7 4 gold active 7 2026-01-01 - -"),
      gym_table(
          "members",
          {"id BIGINT", "club_id BIGINT", "name VARCHAR", "tier VARCHAR", "since TIMESTAMP", "till TIMESTAMP"},
          "1 1 Ann_Lee basic 2025-01-01_00:00:00 2026-02-09_23:59:59; 1 1 Ann_Roy gold 2026-02-10_00:00:00 "
          "9999-12-31_00:00:00; "
          "2 1 Bo basic 2025-01-01_00:00:00 9999-12-31_00:00:00; 3 3 Cy gold 2025-01-01_00:00:00 2026-01-31_23:59:59"),
      gym_table("visits",
                {"id BIGINT", "club_id BIGINT", "member_id BIGINT", "made_on DATE", "minutes BIGINT", "spent BIGINT",
                 "door VARCHAR"},
                "1 1 1 2025-03-01 10 1 Main; 2 1 1 2025-04-15 30 2 MAIN; 3 1 2 2025-04-16 60 4 side; 4 1 1 2026-02-09 "
                "45 8 main; "
                "5 2 1 2026-02-10 90 16 Main; 6 3 3 2026-01-31 20 32 side; 7 1 2 2026-03-03 29 64 side; "
                "8 1 2 2026-04-07 5 3 Main; 9 1 1 2026-04-14 6 5 Main; 10 4 2 2026-03-04 500 9 side"),
      gym_table("bands", {"name VARCHAR", "low BIGINT", "high BIGINT"}, "short 0 30; medium 30 60; long 60 -"),
      gym_table("staffing", {"site VARCHAR", "fiscal_year BIGINT", "heads BIGINT", "hired BIGINT", "age BIGINT"},
                "Dock 2023 5 10 30; Dock 2024 6 12 32; Dock 2025 - 15 34; Park 2023 3 4 40; Park 2024 4 7 44; All 2024 "
                "10 19 36"),
      gym_table("budgets", {"club_id BIGINT", "month VARCHAR", "planned BIGINT"},
                "1 2025-01 1; 1 2025-04 2; 1 2026-01 4; 1 2026-02 8; 1 2026-04 16"),
  };
}

constexpr const char* gym_mart = R"(
martlet: 1
source: x
today: 2026-04-15
tables:
  clubs: {key: id, label: name, tenant: chain, filter: closed = 0, cascade_filter: true}
  passes:
    key: id
    tenant: {via: clubs}
    validity: {start: began, end: ended}
    columns: {status: {values: [active, lapsed]}, fee: {agg: level}, ended: {date_of: {status: lapsed}}}
  members:
    label: name
    tenant: {via: clubs}
    validity: {start: since, end: till, end_included: true, open_end: 9999-12-31, key: id}
  visits:
    key: id
    time: made_on
    tenant: {via: clubs}
    columns: {spent: {unit: {column: clubs.currency}}}
  bands: {label: name, tenant: shared}
  staffing:
    key: [site, fiscal_year]
    time: fiscal_year
    tenant: shared
    filter: site <> 'All'
    columns: {site: {has_totals: true}, heads: {agg: level}, hired: {agg: running_total}, age: {agg: average}}
  budgets: {time: month, grain: month, tenant: {via: clubs}}
joins:
  - {from: passes.club_id, to: clubs.id}
  - {from: members.club_id, to: clubs.id}
  - {from: visits.club_id, to: clubs.id}
  - {from: budgets.club_id, to: clubs.id}
  - {from: visits.member_id, to: members.id, as_of: made_on}
  - {from: visits.minutes, to: bands.low, until: bands.high}
metrics:
  fees: {table: passes, sql: sum(fee), unit: GBP}
  new_fees: {table: passes, sql: sum(fee), time: began}
  spending: {table: visits, sql: 'sum(coalesce(spent, 0))'}
  takings: {formula: spending + fees}
  paying_clubs: {table: passes, sql: count(DISTINCT club_id)}
  minutes: {table: visits, sql: sum(minutes)}
  weekly_visitors: {table: visits, sql: count(DISTINCT member_id), grain: week}
  planned: {table: budgets, sql: sum(planned)}
default_role: owner
roles:
  owner: {all_tenants: true}
  gold_desk: {all_tenants: true, rows: {members: tier = 'gold'}}
  long_desk: {all_tenants: true, rows: {bands: low >= 30}}
)";

class Gym : public test::QueryParts {
 public:
  explicit Gym(Dialect dialect, const policy::Caller& caller = {})
      : Gym(test::must(workspace(dialect).session(caller))) {}

  // The rows as "a 1; b 2", or what went wrong. Any finding is a failure.
  std::string operator()(BoundQuestion question) {
    const Date today = *session_->mart().today;
    std::vector<std::string> said = apply_defaults(question, session_->policy(), *session_, today);
    const auto compiled = compile(question, session_->policy(), today);
    if (!compiled) return compiled.error().front().message;
    const tools::QueryOutcome outcome = session_->query(compiled->sql, {.strict = true});
    if (!outcome.succeeded())
      return cat(outcome.error ? outcome.error->message : outcome.verdict.refusal->message, '\n', compiled->sql);
    said.append_range(compiled->notes);
    said.push_back(unfinished_row_note(compiled->columns, outcome.result, session_->mart(), today).value_or(""));
    notes = join(said, " ");
    std::vector<std::string> rows;
    for (const Row& row : outcome.result.rows) {
      std::vector<std::string> cells;
      for (const Value& value : row)
        cells.push_back(to_decimal(value) ? to_decimal(value)->rounded(2).trimmed().text : to_text(value));
      rows.push_back(join(cells, " "));
    }
    return join(rows, "; ");
  }

  [[nodiscard]] Measure bare(std::string_view name) const {
    return default_measure(field(name), session_->mart()).value();
  }
  [[nodiscard]] bool asks_about(std::string_view name) const { return !default_measure(field(name), session_->mart()); }
  [[nodiscard]] Filter has(std::string_view name, const char* value) const { return is(name, {std::string(value)}); }

  [[nodiscard]] tools::Answer form(const std::string& text) const {
    const auto question = tools::read_form(*session_, text, tools::Asker::form);
    return question ? tools::answer_question(*session_, *question, tools::Asker::form) : question.error();
  }

  std::string ask(const std::string& text) {
    const auto question = tools::read_form(*session_, text, tools::Asker::form);
    return question ? (*this)(*question) : question.error().message;
  }

  std::string notes;  // of the last answer

 private:
  explicit Gym(std::shared_ptr<tools::Session> session) : QueryParts(session->mart()), session_(std::move(session)) {}

  static tools::Workspace& workspace(Dialect dialect) {
    static std::map<Dialect, std::shared_ptr<tools::Workspace>> open;
    if (!open.contains(dialect)) {
      const std::string source = test::make_database(dialect, gym_tables());
      open[dialect] = test::must(
          loading::workspace_over(test::must(loading::load_mart_text(gym_mart, "mart.yaml", {.source = source}))));
    }
    return *open[dialect];
  }

  std::shared_ptr<tools::Session> session_;
};

class SemanticsOnEngines : public testing::Test {
 protected:
  static void on_each_engine(const auto& check) {
    for (const Dialect dialect : test::engines()) {
      SCOPED_TRACE(martlet::name_of(dialect));
      Gym gym(dialect);
      check(gym, dialect);
    }
  }
  static Measure in(Measure measure, const Period& period) {
    measure.period = period;
    return measure;
  }

  const Group by_month{.grain = TimeGrain::month};
  const Period february = test::days("2026-02-01", "2026-03-01");
  const Period this_year = test::days("2026-01-01", "2027-01-01");
  const Period last_year = test::days("2025-01-01", "2026-01-01");
  const Order highest{{Term::OfMeasure{0}}, true};
  const Order lowest{{Term::OfMeasure{0}}, false};
};

TEST_F(SemanticsOnEngines, RowsWithValidityAreThoseInForce) {
  on_each_engine([&](Gym& gym, Dialect) {
    const Measure fees = gym.metric("fees");
    const Measure passes = gym.count("passes");
    EXPECT_EQ(gym({.measures = {fees, passes}}), "700 3");
    EXPECT_THAT(gym.notes, testing::HasSubstr("Only passes in force today count."));
    EXPECT_EQ(gym({.measures = {fees, passes}, .period = february}), "520 4");
    EXPECT_EQ(gym({.measures = {fees, passes}, .period = test::days("", "2026-03-02")}), "500 2");
    EXPECT_EQ(gym({.measures = {fees, passes}, .period = this_year}), "700 5");
    EXPECT_EQ(gym({.measures = {fees}, .period = test::days("2026-05-01", "2026-06-01")}), "1100");
    EXPECT_EQ(gym({.listing = gym.table("passes"), .period = february, .columns = {{gym.field("passes.id")}}}),
              "1; 2; 3; 5");
    const Filter has_basic{Filter::Has{gym.table("clubs"), gym.table("passes"), {gym.has("passes.kind", "basic")}}};
    EXPECT_EQ(gym({.measures = {gym.count("clubs")}, .filters = {has_basic}}), "0");
  });
}

TEST_F(SemanticsOnEngines, RowsCountInEveryMonthThatTheyAreInForce) {
  on_each_engine([&](Gym& gym, Dialect dialect) {
    const Measure fees = gym.metric("fees");
    EXPECT_EQ(gym({.measures = {fees, gym.count("passes"), gym.metric("paying_clubs")}, .groups = {by_month}}),
              "2025-12-01 100 1 1; 2026-01-01 150 3 2; 2026-02-01 520 4 3; 2026-03-01 700 3 3; 2026-04-01 700 3 3");
    EXPECT_EQ(gym({.measures = {fees}, .groups = {by_month, {gym.field("passes.kind")}}, .period = february}),
              "2026-02-01 basic 20; 2026-02-01 gold 500");
    EXPECT_EQ(
        gym({.measures = {gym.aggregate(Function::average, "passes.fee")}, .groups = {{.grain = TimeGrain::year}}}),
        "2025-01-01 100; 2026-01-01 233.33");
    EXPECT_EQ(
        gym({.measures = {fees, {Measure::Previous{test::shared(fees)}}}, .groups = {by_month}, .period = february}),
        "2026-02-01 520 150");
    EXPECT_EQ(gym({.measures = {{Measure::Rolling{test::shared(fees), 2, {}, Function::maximum}}},
                   .groups = {by_month},
                   .period = february}),
              "2026-02-01 520");
    EXPECT_THAT(gym({.measures = {{Measure::Rolling{test::shared(fees), 2}}}, .groups = {by_month}}),
                testing::HasSubstr("a level cannot"));
    EXPECT_THAT(gym({.measures = {{Measure::RunningTotal{test::shared(fees)}}}, .groups = {by_month}}),
                testing::HasSubstr("running total"));
    EXPECT_EQ(gym({.measures = {gym.metric("new_fees")},
                   .groups = {by_month},
                   .period = test::days("2026-01-01", "2026-03-01")}),
              "2026-01-01 50; 2026-02-01 400");
    EXPECT_EQ(Gym(dialect, {.tenant = "b"})({.measures = {fees}, .groups = {by_month}}),
              "2026-02-01 400; 2026-03-01 400; 2026-04-01 400");
  });
}

TEST_F(SemanticsOnEngines, AStatusMovesThePeriodToItsDate) {
  on_each_engine([&](Gym& gym, Dialect) {
    const Measure passes = gym.count("passes");
    const Filter lapsed = gym.has("passes.status", "lapsed");
    EXPECT_EQ(gym({.measures = {passes}, .filters = {lapsed}}), "2");
    EXPECT_EQ(gym({.measures = {passes}, .filters = {lapsed}, .period = february}), "1");
    EXPECT_THAT(gym.notes, testing::HasSubstr("The period follows ended"));
    EXPECT_EQ(gym({.measures = {passes}, .groups = {by_month}, .filters = {lapsed}}), "2026-02-01 1; 2026-03-01 1");
    EXPECT_EQ(gym({.measures = {passes},
                   .filters = {gym.has("passes.status", "active")},
                   .period = test::days("2026-01-31", "2026-02-01")}),
              "3");
  });
}

TEST_F(SemanticsOnEngines, AHistoryHasOneVersionAtATime) {
  on_each_engine([&](Gym& gym, Dialect dialect) {
    const Measure members = gym.count("members");
    const Measure minutes = gym.metric("minutes");
    EXPECT_EQ(gym({.measures = {members}}), "2");
    EXPECT_EQ(gym({.measures = {members}, .period = february}), "2");
    EXPECT_EQ(gym({.measures = {members}, .groups = {by_month}, .period = test::days("2026-01-01", "2026-03-01")}),
              "2026-01-01 3; 2026-02-01 2");
    EXPECT_EQ(gym({.measures = {members},
                   .groups = {{gym.field("members.tier")}},
                   .period = test::days("2026-02-09", "2026-02-10")}),
              "basic 2");
    EXPECT_EQ(gym({.measures = {minutes}, .groups = {{gym.field("members.tier")}}}), "basic 179; gold 116");
    EXPECT_EQ(gym({.measures = {minutes}, .groups = {{gym.field("members")}}, .order = {highest}, .limit = 2}),
              "Ann Roy 181; Bo 94");
    EXPECT_EQ(Gym(dialect, {.tenant = "a"})({.measures = {minutes}, .groups = {{gym.field("members.tier")}}}),
              "basic 179; gold 96");
    EXPECT_EQ(Gym(dialect, {.role = "gold_desk"})({.measures = {minutes}}), "116");
  });
}

TEST_F(SemanticsOnEngines, ARangeJoinFindsOneBand) {
  on_each_engine([&](Gym& gym, Dialect dialect) {
    const Measure minutes = gym.metric("minutes");
    EXPECT_EQ(gym({.measures = {minutes}, .groups = {{gym.field("bands")}}}), "long 150; medium 75; short 70");
    EXPECT_EQ(gym({.measures = {minutes}, .groups = {{gym.field("bands.low")}}}), "0 70; 30 75; 60 150");
    const Filter used{Filter::Has{gym.table("bands"), gym.table("visits"), {}, february}};
    EXPECT_EQ(gym({.listing = gym.table("bands"), .filters = {used}}), "medium; long");
    EXPECT_EQ(Gym(dialect, {.tenant = "b"})({.measures = {minutes}, .groups = {{gym.field("bands")}}}), "short 20");
    EXPECT_EQ(Gym(dialect, {.role = "long_desk"})({.measures = {minutes}}), "225");
  });
}

TEST_F(SemanticsOnEngines, LevelsAndRunningTotalsAreReadOnOneDate) {
  on_each_engine([&](Gym& gym, Dialect) {
    const Measure heads = gym.bare("staffing.heads");
    const Measure hired = gym.bare("staffing.hired");
    EXPECT_EQ(gym({.measures = {heads, hired, gym.bare("staffing.age")}}), "10 22 36");
    EXPECT_THAT(gym.notes, testing::AllOf(testing::HasSubstr("each site is read on its last year"),
                                          testing::HasSubstr("site <> 'All'")));
    EXPECT_EQ(gym({.measures = {hired}, .period = last_year}), "22");
    EXPECT_EQ(gym({.measures = {heads}, .period = last_year}), to_text(Value()));
    EXPECT_EQ(gym({.measures = {heads}, .period = test::days("2023-01-01", "2024-01-01")}), "8");
    EXPECT_EQ(gym({.measures = {hired}, .groups = {{gym.field("staffing.site")}}}), "Dock 15; Park 7");
    EXPECT_EQ(gym({.measures = {hired}, .filters = {gym.has("staffing.site", "All")}}), "19");
    EXPECT_EQ(gym({.measures = {heads}, .groups = {{.grain = TimeGrain::year}}}), "2023 8; 2024 10; 2025 NULL");
    EXPECT_EQ(gym({.measures = {heads, {Measure::Previous{test::shared(heads)}}},
                   .groups = {{gym.field("staffing.fiscal_year")}},
                   .period = test::days("2024-01-01", "2025-01-01")}),
              "2024-01-01 10 8");
    EXPECT_TRUE(gym.asks_about("visits.spent"));
    EXPECT_FALSE(gym.asks_about("visits.minutes"));
  });
}

TEST_F(SemanticsOnEngines, NothingIsFinerThanItsGrain) {
  on_each_engine([&](Gym& gym, Dialect) {
    const Measure planned = gym.metric("planned");
    const Measure visitors = gym.metric("weekly_visitors");
    EXPECT_EQ(gym({.measures = {planned}, .period = february}), "8");
    EXPECT_EQ(gym({.measures = {planned}, .groups = {{.grain = TimeGrain::quarter}}, .period = this_year}),
              "2026-01-01 12; 2026-04-01 16");
    EXPECT_THAT(gym({.measures = {planned}, .period = test::days("2026-03-16", "2026-04-15")}),
                testing::HasSubstr("only for whole months"));
    EXPECT_THAT(gym({.measures = {planned}, .groups = {{.grain = TimeGrain::week}}}),
                testing::HasSubstr("cannot be split by week"));
    EXPECT_THAT(gym({.measures = {gym.bare("staffing.hired")}, .period = february}),
                testing::HasSubstr("only for whole years"));
    EXPECT_EQ(gym({.measures = {visitors}}), "1");
    EXPECT_THAT(gym.notes, testing::HasSubstr("last whole week, from 2026-04-06 to 2026-04-12"));
    EXPECT_THAT(gym({.measures = {visitors}, .groups = {by_month}}), testing::HasSubstr("one week at a time"));
    EXPECT_THAT(gym({.measures = {visitors}, .period = february}), testing::HasSubstr("one week at a time"));
    EXPECT_EQ(gym({.measures = {visitors}, .groups = {{.grain = TimeGrain::week}}, .period = february}),
              "2026-01-26 1; 2026-02-09 1");
  });
}

TEST_F(SemanticsOnEngines, ARunningPeriodIsComparedLikeForLike) {
  on_each_engine([&](Gym& gym, Dialect) {
    const Measure minutes = gym.metric("minutes");
    EXPECT_EQ(gym({.measures = {in(minutes, this_year), in(minutes, last_year)}}), "195 40");
    EXPECT_THAT(gym.notes, testing::HasSubstr("from 2026-01-01 to 2026-04-15, and from 2025-01-01 to 2025-04-15"));
    EXPECT_EQ(
        gym({.measures = {minutes, {Measure::Previous{test::shared(minutes), TimeGrain::year}}}, .period = this_year}),
        "195 40");
    EXPECT_EQ(gym({.measures = {in(minutes, february), in(minutes, last_year)}}), "135 100");
    EXPECT_EQ(gym({.measures = {in(gym.metric("planned"), this_year), in(gym.metric("planned"), last_year)}}), "12 1");
  });
}

TEST_F(SemanticsOnEngines, AnUnfinishedMonthIsLeftOutOrMarked) {
  on_each_engine([&](Gym& gym, Dialect) {
    const Measure minutes = gym.metric("minutes");
    EXPECT_EQ(gym({.measures = {minutes},
                   .groups = {by_month},
                   .period = this_year,
                   .include_empty = true,
                   .order = {lowest},
                   .limit = 1}),
              "2026-01-01 20");
    EXPECT_THAT(gym.notes, testing::HasSubstr("April 2026 is not over, so it is left out."));
    EXPECT_EQ(gym({.measures = {{Measure::PerGroup{Function::average, test::shared(minutes), {by_month}}}},
                   .period = this_year}),
              "61.33");
    const Measure change{Measure::Arithmetic{Measure::Arithmetic::Op::subtract, test::shared(minutes),
                                             test::shared({Measure::Previous{test::shared(minutes)}})}};
    EXPECT_EQ(gym({.measures = {change}, .groups = {by_month}, .period = test::days("2026-02-01", "")}),
              "2026-02-01 115; 2026-03-01 -106");
    EXPECT_EQ(
        gym({.measures = {minutes}, .groups = {{gym.field("budgets.month")}}, .period = test::days("2026-03-01", "")}),
        "2026-03-01 29; 2026-04-01 11");
    EXPECT_THAT(gym.notes, testing::HasSubstr("April 2026 is not over yet"));
  });
}

TEST_F(SemanticsOnEngines, UnitsAreNotRankedTogether) {
  on_each_engine([&](Gym& gym, Dialect) {
    const Measure spent = gym.aggregate(Function::sum, "visits.spent");
    BoundQuestion best{.measures = {spent}, .groups = {{gym.field("clubs")}}, .order = {highest}, .limit = 1};
    EXPECT_THAT(gym(best), testing::HasSubstr("cannot be ranked together"));
    best.groups.push_back({gym.field("clubs.currency")});
    EXPECT_EQ(gym(best), "Park EUR 16; Dock GBP 87");
    BoundQuestion largest{.listing = gym.table("visits"),
                          .columns = {{gym.field("visits.id")}},
                          .order = {{{gym.field("visits.spent")}, true}},
                          .limit = 1};
    EXPECT_THAT(gym(largest), testing::HasSubstr("cannot be ranked together"));
    largest.filters = {gym.has("clubs.currency", "GBP")};
    EXPECT_EQ(gym(largest), "7");
  });
}

TEST_F(SemanticsOnEngines, CaseVariantsAreOneValue) {
  on_each_engine([&](Gym& gym, Dialect) {
    EXPECT_EQ(gym({.measures = {gym.aggregate(Function::count_distinct, "visits.door")}}), "2");
    EXPECT_THAT(gym.notes, testing::HasSubstr("count as one"));
    EXPECT_EQ(gym({.measures = {gym.count("visits")}, .groups = {{gym.field("visits.door")}}}), "Main 6; side 3");
    EXPECT_EQ(gym({.listing = gym.table("visits"), .distinct = true, .columns = {{gym.field("visits.door")}}}),
              "Main; side");
  });
}

TEST_F(SemanticsOnEngines, AFilterOnTheDateIsAPeriod) {
  on_each_engine([&](Gym& gym, Dialect) {
    for (const char* march : {"made_on between '2026-03-01' and '2026-03-31'", "in_period(made_on, '2026-03')",
                              "made_on > '2026-02-28' and made_on < '2026-04-01'", "month(made_on) = '2026-03-01'"}) {
      EXPECT_EQ(gym.ask(cat("rolling(minutes, 2), previous(minutes) by month where ", march)), "2026-03-01 164 135");
    }
    EXPECT_EQ(gym.ask("planned where budgets.month <= '2025-04'"), "3");
    EXPECT_EQ(gym.ask("count(passes) where status = 'lapsed' and began >= '2026-01-10' and began < '2026-02-01'"), "1");
    EXPECT_EQ(gym.form("minutes where made_on between '2026-03-01' and '2026-03-31'").message,
              "Minutes in March 2026: 29.");
  });
}

TEST_F(SemanticsOnEngines, OwnFiguresAndSubquestionsAreComparedLikeForLike) {
  on_each_engine([&](Gym& gym, Dialect) {
    const std::string own = "figure_of(clubs, (minutes during '2025'))";
    EXPECT_EQ(gym.ask("list clubs where figure_of(clubs, (minutes during '2026')) > " + own), "Dock; Park; Mill");
    EXPECT_EQ(gym.ask("minutes - {minutes during '2025'} during '2026'"), "155");
    EXPECT_EQ(gym.ask("(minutes where made_on >= '2026-01-01') - (minutes during '2025')"), "155");
    // Last year only picks the clubs here, and is compared with nothing.
    EXPECT_EQ(gym.ask(cat("minutes where ", own, " > 50 during '2026'")), "85");
  });
}

TEST_F(SemanticsOnEngines, OtherDatesLeaveTheRowsCurrent) {
  on_each_engine([&](Gym& gym, Dialect) {
    EXPECT_EQ(gym.ask("fees where in_period(renews, '2026-07')"), "100");
    EXPECT_EQ(gym.ask("fees where began < '2026-02-01'"), "100");
    EXPECT_EQ(gym.ask("count(passes) where began < '2026-02-01'"), "3");
    EXPECT_EQ(gym.ask("fees where in_period(ended, '2026-02')"), "30");
    EXPECT_EQ(gym.ask("list passes show passes.id order by renews"), "1; 4; 5");
    EXPECT_EQ(gym.ask("list passes show passes.id, ended"), "1 NULL; 4 NULL; 5 2026-04-20");
    EXPECT_EQ(gym.ask("list passes show passes.id order by ended desc limit 2"), "5; 2");
  });
}

TEST_F(SemanticsOnEngines, BothSidesOfARatioAreReadOnOneDay) {
  on_each_engine([&](Gym& gym, Dialect) {
    EXPECT_EQ(gym.ask("fees / paying_clubs, paying_clubs during '2026-02'"), "260 3");
    EXPECT_EQ(gym.ask("fees / count(passes) by month during '2026-02'"), "2026-02-01 173.33");
  });
}

TEST_F(SemanticsOnEngines, AStepThatThePeriodClipsIsLeftOut) {
  on_each_engine([&](Gym& gym, Dialect) {
    EXPECT_EQ(gym.ask("minutes by month during '2026-01-15..2026-03-10' order by minutes limit 1"), "2026-02-01 135");
    EXPECT_THAT(gym.notes, testing::HasSubstr("March 2026 is only partly in the period"));
    EXPECT_EQ(gym.ask("avg(minutes per month) during '2026-01-15..2026-04-15'"), "82");
    EXPECT_EQ(gym.ask("minutes by month during '2026-02-10..2026-02-20' order by minutes"), "2026-02-01 90");
    EXPECT_EQ(gym.ask("minutes by month_number(made_on) during '2026' order by minutes limit 1"), "1 20");
    EXPECT_EQ(gym.ask("minutes by year_number(made_on) order by minutes desc limit 1"), "2025 100");
  });
}

TEST_F(SemanticsOnEngines, EmptyStepsCountUpToToday) {
  on_each_engine([&](Gym& gym, Dialect) {
    EXPECT_EQ(gym.ask("count(month having minutes = 0) during '2026'"), "0");
    EXPECT_EQ(gym.ask("avg(minutes per month) during '2025'"), "10");
    EXPECT_EQ(gym.ask("avg(minutes per quarter)"), "56.8");
    EXPECT_EQ(gym.ask("avg(minutes per week) during '2026-02-02..2026-03-01'"), "33.75");
    EXPECT_EQ(gym.ask("avg(minutes per day) by month during '2026-02..2026-04'"),
              "2026-02-01 4.82; 2026-03-01 0.94; 2026-04-01 0.79");
    EXPECT_EQ(gym.ask("avg(minutes per week) by month during '2026-01-05..2026-03-01'"),
              "2026-01-01 5.19; 2026-02-01 33.75");
    EXPECT_EQ(gym.ask("avg(planned per month) during '2025'"), "0.25");
    EXPECT_EQ(gym.ask("avg(minutes per day) where is_weekend(made_on)"), "15");
    EXPECT_EQ(gym.ask("avg(minutes per clubs) during '2025'"), "100");
    EXPECT_THAT(gym.notes, testing::HasSubstr("Any club with no rows is left out of the average"));
  });
}

TEST_F(SemanticsOnEngines, UnitsAreNotAddedOrCompared) {
  on_each_engine([&](Gym& gym, Dialect) {
    for (const char* mixed :
         {"sum(spent) + fees by currency", "sum(spent) / fees by currency", "takings by currency",
          "sum(spent) by currency having sum(spent) > 20", "count(visits) by bucket(spent width 10)",
          "count(clubs having sum(spent) > 20)", "count(visits) where spent > {avg(spent) where currency = 'EUR'}"})
      EXPECT_THAT(gym.ask(mixed), testing::HasSubstr("more than one currency")) << mixed;
    EXPECT_EQ(gym.ask("takings where currency = 'GBP'"), "619");
    EXPECT_EQ(gym.ask("sum(spent) by currency having sum(spent) > 0"), "EUR 16; GBP 119");
    EXPECT_EQ(gym.ask("count(visits) where spent > 10"), "3");
    EXPECT_THAT(gym.notes, testing::HasSubstr("each amount in its own currency"));
  });
}

TEST_F(SemanticsOnEngines, CaseVariantsMatchAcrossQuestions) {
  on_each_engine([&](Gym& gym, Dialect) {
    const auto door = [](int id) { return cat("list visits show door where visits.id = ", id); };
    EXPECT_EQ(gym.ask(cat("count(visits) where door in {", door(2), '}')), "6");
    EXPECT_EQ(gym.ask(cat(door(2), " intersect {", door(4), '}')), "Main");
    EXPECT_EQ(gym.ask(cat(door(2), " except {", door(4), '}')), "");
    EXPECT_EQ(gym.ask("list visits show visits.id order by made_on limit 1 per door"), "1; 3");
  });
}

TEST_F(SemanticsOnEngines, AThingKeepsItsLastNameAndItsLastTotal) {
  on_each_engine([&](Gym& gym, Dialect) {
    EXPECT_EQ(gym.ask("minutes by members"), "Ann Roy 181; Bo 94; Cy 20");
    EXPECT_EQ(gym.ask("hired by year"), "2023 14; 2024 19; 2025 22");
    EXPECT_EQ(gym.ask("hired by year, site during '2025'"), "2025 Dock 15; 2025 Park 7");
  });
}

TEST_F(SemanticsOnEngines, NotesSayWhatIsAddedOrLeftOut) {
  on_each_engine([&](Gym& gym, Dialect) {
    const auto notes = [&](const std::string& form) { return join(gym.form(form).notes, " "); };
    EXPECT_THAT(notes("count(clubs) where closed >= 0"), testing::HasSubstr("closed = 0, is not applied"));
    EXPECT_THAT(notes("fees by renews order by fees desc limit 1"), testing::HasSubstr("Rows with no renews"));
    EXPECT_THAT(notes("fees by kind order by fees desc limit 1"), testing::Not(testing::HasSubstr("Rows with no")));
    EXPECT_THAT(notes("share(paying_clubs) by kind"), testing::HasSubstr("need not add up to 100%"));
  });
}

TEST(DefaultsOfForms, ABareColumnGoesByItsAggOrIsAskedAbout) {
  const Gym gym(test::engines().front());
  const tools::Answer level = gym.form("heads");
  EXPECT_EQ(to_text(level.result.rows.at(0).at(0)), "10");
  EXPECT_THAT(level.notes, testing::Contains(testing::HasSubstr("is a level")));
  EXPECT_EQ(to_text(gym.form("heads by site order by heads limit 1").result.rows.at(0).at(0)), "Park");
  const tools::Answer spread = gym.form("fees by passes.kind during '2026-01' including empty");
  EXPECT_EQ(spread.result.rows.size(), 2U);
  EXPECT_THAT(spread.notes, testing::Not(testing::Contains(testing::HasSubstr("today"))));
  const tools::Answer unknown = gym.form("bands.low");
  EXPECT_EQ(unknown.outcome, tools::Outcome::clarify);
  EXPECT_THAT(unknown.options, testing::Contains("form: avg(bands.low)"));
  EXPECT_THAT(gym.form("minutes by month during 'this year'").notes,
              testing::Contains(testing::HasSubstr("April 2026 is not over yet")));
}

TEST(DefaultsOnEngines, NameTheZoneThatCutsTheDays) {
  for (const Dialect dialect : test::engines()) {
    const auto session = test::open_store(dialect);
    const test::QueryParts parts(session->mart());
    const auto notes = [&](BoundQuestion question) {
      return join(apply_defaults(question, session->policy(), *session, *Date::of(2026, 9, 1)), " ");
    };
    EXPECT_THAT(notes({.measures = {parts.count("orders")}, .groups = {{.grain = TimeGrain::day}}}),
                testing::HasSubstr(*session->time_zone()));
    const Field day =
        derived({Derivation::StartOf{TimeGrain::day, {*session->mart().tables[parts.table("orders")].time}}});
    EXPECT_THAT(notes({.listing = parts.table("orders"), .columns = {{day}}}),
                testing::HasSubstr(*session->time_zone()));
    EXPECT_EQ(notes({.measures = {parts.count("orders")}}), "");
  }
}

}  // namespace
}  // namespace martlet::metrics
