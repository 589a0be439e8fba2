// Questions that the random ones do not reach, on a school whose few rows can be checked by eye.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "base/text.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "metrics/compiler.h"
#include "query/describe/describe.h"
#include "support/helpers.h"
#include "support/store.h"
#include "tools/probes.h"

namespace martlet::metrics {
namespace {

using namespace query;
using testing::HasSubstr;

constexpr std::string_view school_mart = R"yaml(
martlet: 1
source: unused
today: 2026-03-10
tables:
  pupils: {key: [id], label: name, time: none}
  clubs: {key: [id], label: name}
  rooms: {key: [id], label: name}
  members: {}
  bookings: {}
  friends: {}
  payments:
    key: [id]
    time: paid_on
    columns:
      cents: {unit: EUR, minor_units: 2}
joins:
  - {from: members.pupil_id, to: pupils.id}
  - {from: members.club_id, to: clubs.id}
  - {from: bookings.club_id, to: clubs.id}
  - {from: bookings.room_id, to: rooms.id}
  - {from: payments.pupil_id, to: pupils.id}
  - {from: friends.pupil_id, to: pupils.id}
  - {from: friends.friend_id, to: pupils.id, name: friend}
default_role: head
roles:
  head: {}
  helper: {mask: [pupils.born_on]}
)yaml";

Row cells(std::string_view text) {
  Row row;
  for (const std::string& cell : split(text, ',')) {
    const auto number = parse_integer(cell);
    row.push_back(number                          ? Value(*number)
                  : cell == "yes" || cell == "no" ? Value(cell == "yes")
                  : cell.empty()                  ? Value()
                                                  : Value(cell));
  }
  return row;
}

std::vector<test::TableData> school_tables() {
  const auto table = [](std::string name, std::vector<std::string> columns, std::string_view rows) {
    test::TableData data{std::move(name), std::move(columns)};
    for (const std::string& row : split(rows, ' ')) data.rows.push_back(cells(row));
    return data;
  };
  return {table("pupils", {"id BIGINT", "name VARCHAR", "born_on DATE", "boards BOOLEAN"},
                "1,ann,2012-03-10,yes 2,bo,2012-03-11,no 3,cy,2008-02-29, 4,di,2014-12-31,yes"),
          table("clubs", {"id BIGINT", "name VARCHAR", "weekday VARCHAR", "places BIGINT"},
                "1,chess,Friday,8 2,choir,Monday,30 3,judo,Wednesday,30 4,drama,Monday,8"),
          table("rooms", {"id BIGINT", "name VARCHAR"}, "1,hall 2,library"),
          table("members", {"pupil_id BIGINT", "club_id BIGINT"}, "1,1 1,2 2,2 2,2 3,3"),
          table("bookings", {"club_id BIGINT", "room_id BIGINT"}, "1,2 2,1 3,1"),
          table("friends", {"pupil_id BIGINT", "friend_id BIGINT"}, "1,2 1,3 2,3"),
          table("payments", {"id BIGINT", "pupil_id BIGINT", "paid_on DATE", "cents BIGINT"},
                "1,1,2025-12-30,1000 2,1,2026-03-01,1000 3,2,2026-03-05,4049 4,3,2026-03-10,700")};
}

tools::Session& school(Dialect dialect, const std::string& role = "head") {
  static std::map<Dialect, std::shared_ptr<tools::Workspace>> workspaces;
  static std::vector<std::shared_ptr<tools::Session>> sessions;
  auto& workspace = workspaces[dialect];
  if (!workspace) {
    workspace = test::must(loading::workspace_over(test::must(loading::load_mart_text(
        std::string(school_mart), "school.yaml", {.source = test::make_database(dialect, school_tables())}))));
  }
  return *sessions.emplace_back(test::must(workspace->session({.role = role})));
}

class CompositionOnEngines : public testing::Test, public test::QueryParts {
 protected:
  CompositionOnEngines() : QueryParts(school(test::engines().front()).mart()) {}

  // The rows as "a,b c,d", and then each note in brackets; or why there are none.
  static std::string result_of(const BoundQuestion& query, tools::Session& session) {
    const auto compiled = compile(query, session.policy(), *session.today());
    if (!compiled) return compiled.error().front().message;
    tools::Answer answer = tools::answer_with(session, compiled->sql, join(describe(query, session.policy()), "; "));
    answer.notes = compiled->notes;
    tools::apply_probes(compiled->probes, session, answer);
    if (answer.outcome != tools::Outcome::answered) return answer.message;
    std::vector<std::string> parts;
    for (const Row& row : answer.result.rows) {
      std::vector<std::string> texts;
      for (const Value& value : row) {
        const auto number = to_decimal(value);
        texts.push_back(number ? number->rounded(3).trimmed().text : to_text(value));
      }
      parts.push_back(join(texts, ","));
    }
    for (const std::string& note : answer.notes) parts.push_back(cat('[', note, ']'));
    for (const auto& finding : answer.findings)
      parts.push_back(cat(finding.code, ": ", finding.message, '\n', compiled->sql));
    return join(parts, " ");
  }

  static void expect(const BoundQuestion& query, const testing::Matcher<std::string>& result,
                     const std::string& role = "head") {
    for (const Dialect dialect : test::engines())
      EXPECT_THAT(result_of(query, school(dialect, role)), result) << name_of(dialect);
  }

  [[nodiscard]] BoundQuestion names(std::string_view of, std::vector<Filter> filters = {}) const {
    return {.listing = table(of), .filters = std::move(filters), .columns = {{field(of)}}};
  }

  static QuestionPointer nested(BoundQuestion query) { return std::make_shared<const BoundQuestion>(std::move(query)); }

  const Measure paid_ = aggregate(Function::sum, "payments.cents");
  const Field age_ =
      derived({Derivation::Elapsed{TimeUnit::year, field("pupils.born_on"), derived({Derivation::Today{}})}});
};

TEST_F(CompositionOnEngines, SaysWhenARankingMeetsATie) {
  BoundQuestion largest = names("clubs");
  largest.order = {{{field("clubs.places")}, true}};
  largest.limit = 1;
  expect(largest, "choir judo [Several tie for first place, and all of them are shown.]");
  expect({.measures = {count("members")}, .filters = {{Filter::In{field("clubs"), nested(largest)}}}},
         "4 [Several tie for first place, and all of them are counted.]");
  largest.offset = 1;
  expect(largest, "chess drama [Several tie for place 2, and all of them are shown.]");
  largest.offset = 0;
  largest.limit = 2;
  expect(largest, "choir judo");
  largest.limit = 3;
  expect(largest, "choir judo chess [The first 3 cut through a tie: others rank the same and are left out.]");
  expect({.measures = {count("members")},
          .groups = {{field("clubs")}},
          .order = {{{Term::OfMeasure{0}}, true}},
          .limit = 2},
         "choir,3 chess,1 [The first 2 cut through a tie: others rank the same and are left out.]");
}

TEST_F(CompositionOnEngines, ComparesOnlyWithASingleValue) {
  const auto larger_than = [&](std::vector<Value> clubs) {
    const BoundQuestion places{
        .listing = table("clubs"), .filters = {is("clubs", std::move(clubs))}, .columns = {{field("clubs.places")}}};
    return names(
        "clubs",
        {{Filter::Compare{field("clubs.places"), Comparison::greater, derived({Derivation::Scalar{nested(places)}})}}});
  };
  expect(larger_than({"chess", "drama"}), "choir judo");
  expect(larger_than({"chess", "judo"}), HasSubstr("no single value"));
}

TEST_F(CompositionOnEngines, CrossesBridgesWithoutRepeatingARow) {
  expect({.measures = {paid_}, .filters = {is("clubs", {"choir", "chess"})}}, "6049");
  expect({.measures = {paid_}, .groups = {{field("clubs")}}},
         testing::StartsWith("chess,2000 choir,6049 judo,700 [A row of payments counts in full"));
  expect(names("pupils", {is("rooms", {"library"})}), "ann");
  expect({.measures = {count("pupils")}, .groups = {{field("rooms")}}}, "hall,3 library,1");
  expect({.listing = table("rooms"), .columns = {{field("rooms")}, {field("clubs")}}, .order = {{{field("clubs")}}}},
         "library,chess hall,choir hall,judo");
}

TEST_F(CompositionOnEngines, FollowsABridgeFromATableToItself) {
  const auto via = field("pupils", "friend").via;
  expect(names("pupils", {{Filter::OneOf{field("pupils", "friend"), {"cy"}}}}), "ann bo");
  expect(names("pupils",
               {{Filter::Has{
                   .of = table("pupils"), .table = table("pupils"), .where = {is("pupils", {"bo"})}, .via = via}}}),
         "ann");
  BoundQuestion counted = names("pupils");
  counted.columns.push_back({derived({Derivation::FigureOf{table("pupils"), test::shared(count("pupils")), via}})});
  expect(counted, "ann,2 bo,1 cy,0 di,0");
}

TEST_F(CompositionOnEngines, FiltersOnACountOfZero) {
  const auto members = test::shared(count("members"));
  expect({.groups = {{field("clubs")}}, .having = {{members, Comparison::equal, Value(std::int64_t{0})}}}, "drama");
  const Field rooms = derived({Derivation::Scalar{nested({.measures = {count("rooms")}})}});
  expect(
      {.groups = {{field("clubs")}}, .having = {{members, Comparison::less, test::shared({Measure::Constant{rooms}})}}},
      "chess drama judo");
  expect({.measures = {{Measure::PerGroup{
              Function::count, nullptr, {{field("clubs")}}, {{members, Comparison::less, Value(std::int64_t{2})}}}}}},
         "3");
}

TEST_F(CompositionOnEngines, SortsTheNamesOfDaysAsTheWeekDoes) {
  expect({.measures = {count("clubs")}, .groups = {{field("clubs.weekday")}}}, "Monday,2 Wednesday,1 Friday,1");
  expect({.listing = table("clubs"), .distinct = true, .columns = {{field("clubs.weekday")}}},
         "Monday Wednesday Friday");
}

TEST_F(CompositionOnEngines, CountsAgesInWholeYears) {
  expect({.listing = table("pupils"), .columns = {{age_}}}, "14 13 18 11");
  expect({.measures = {count("payments")}, .groups = {{field("pupils")}}, .columns = {{age_}, {Term::OfMeasure{0}}}},
         "14,2 13,1 18,1");
}

TEST_F(CompositionOnEngines, GroupsByTheDateOfAFirstEvent) {
  const Field first =
      derived({Derivation::FigureOf{table("pupils"), test::shared(aggregate(Function::minimum, "payments.paid_on"))}});
  expect({.measures = {paid_}, .groups = {{derived({Derivation::StartOf{TimeGrain::month, first}})}}},
         "2025-12-01,2000 2026-03-01,4749");
  BoundQuestion latest = names("pupils");
  latest.order = {{{field("payments.paid_on")}, true}};
  expect(latest, "cy bo ann di");
}

TEST_F(CompositionOnEngines, EndsAWindowTodayWhereThereIsNoTimeGroup) {
  expect({.measures = {{Measure::Rolling{test::shared(paid_), 6, TimeGrain::day}},
                       {Measure::Rolling{test::shared(paid_), 10, TimeGrain::day, Function::average}},
                       {Measure::ToDate{test::shared(paid_), TimeGrain::year}}}},
         "4749,574.9,5749");
}

TEST_F(CompositionOnEngines, RoundsMoneyAsItIsShown) {
  expect({.measures = {{Measure::Rounded{test::shared(paid_), 0}}, {Measure::Rounded{test::shared(paid_), 1}}}},
         "6700,6750");
}

TEST_F(CompositionOnEngines, LeavesUnknownsOutOfARateOfYesOrNo) {
  expect({.measures = {{Measure::Rate{table("pupils"), {is("pupils.boards", {true})}}}}}, "0.667");
}

TEST_F(CompositionOnEngines, NeverComputesWithAMaskedValue) {
  const BoundQuestion births{.listing = table("pupils"), .columns = {{field("pupils.born_on")}}};
  BoundQuestion both = births;
  both.combined = {{BoundQuestion::Combination::Op::intersection, nested(births)}};
  expect({.listing = table("pupils"), .columns = {{age_}}}, HasSubstr("masked"), "helper");
  expect(names("payments", {{Filter::In{field("payments.paid_on"), nested(births)}}}), HasSubstr("masked"), "helper");
  expect(both, HasSubstr("masked"), "helper");
  BoundQuestion last = births;
  last.order = {{{field("pupils.name")}, true}};
  last.limit = 1;
  expect(last, std::string(policy::mask_text), "helper");
}

TEST_F(CompositionOnEngines, RefusesSetsThatDoNotMatch) {
  BoundQuestion query = names("pupils");
  query.combined = {{BoundQuestion::Combination::Op::union_of,
                     nested({.listing = table("payments"), .columns = {{field("payments.cents")}}})}};
  expect(query, HasSubstr("different kinds or units"));
  query.columns.push_back({age_});
  expect(query, HasSubstr("same number of columns"));
}

}  // namespace
}  // namespace martlet::metrics
