// Random queries are put into English, in one of several wordings, and asked. Each answer must be the one that the
// query itself gets. tests/metrics holds that to a naive evaluation.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "dialects/trino/dialect.h"
#include "english/reader.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "support/naive.h"
#include "support/random_query.h"
#include "support/store.h"

namespace martlet::english {
namespace {

using namespace metrics;
using namespace query;

class Speaker {
 public:
  Speaker(const mart::Mart& mart, Random& random) : mart_(mart), random_(random) {}

  // Nothing for a query that English has no one plain way to ask: one that says a thing twice or ranks pairs, say.
  std::optional<std::string> say(const BoundQuestion& query) {
    std::set<std::string> said;
    std::vector<std::string> figures;
    std::vector<std::string> groups;
    std::vector<std::string> rest;
    for (const Measure& measure : query.measures) {
      if (!said.insert(display_name(measure, mart_)).second) return std::nullopt;
      figures.push_back(figure(measure));
    }
    for (const Group& one : query.groups) groups.push_back(group(one));
    for (const Filter& filter : query.filters) {
      if (!said.insert(cat("filter ", display_name(fields_of(filter, mart_)[0], mart_))).second) return std::nullopt;
      rest.push_back(condition(filter, query.groups));
    }
    if (query.period) rest.insert(rest.begin() + random_.below(rest.size() + 1), period(*query.period));
    if (query.limit && groups.size() > 1) return std::nullopt;
    // "Customers by order channel in May" is taken to be about orders in May, not customers who joined then.
    const bool of_customers = said.contains("customer count") && std::ranges::contains(groups, "order channel");
    if (of_customers && (query.period || query.groups[0].grain)) return std::nullopt;
    std::string text = cat(one_of({"", "show me ", "what is the ", "please give me the "}), list_of(figures, "and"));
    if (!groups.empty()) text += cat(one_of({" by ", " for each ", " broken down by "}), list_of(groups, "and"));
    for (const std::string& clause : rest) text += ' ' + clause;
    for (const Threshold& threshold : query.having) {
      text += cat(", having ", figure(*threshold.measure), ' ', comparison(threshold.op), ' ', number(threshold));
    }
    if (query.limit) text += cat(query.order[0].descending ? ", top " : ", bottom ", *query.limit);
    return text + one_of({"", "?", ". Thanks!"});
  }

 private:
  std::string one_of(std::initializer_list<const char*> wordings) {
    return wordings.begin()[random_.below(wordings.size())];
  }

  [[nodiscard]] std::string name(const Field& field) const {
    const std::string table = singular_words(mart_.tables[table_of(field, mart_)].name);
    if (const auto* computed = std::get_if<Field::Computed>(&field.target))
      return plain_words(mart_.dimensions[computed->dimension].name);
    const auto* column = std::get_if<mart::ColumnId>(&field.target);
    return column ? cat(table, ' ', plain_words(mart_.column(*column).name)) : table;
  }

  std::string figure(const Measure& measure) {
    if (const auto* named = std::get_if<Measure::Named>(&measure.kind)) {
      return random_.chance(80) ? plain_words(mart_.metrics[named->metric].name) : mart_.metrics[named->metric].name;
    }
    const auto& aggregate = std::get<Measure::Aggregate>(measure.kind);
    if (!aggregate.field)
      return one_of({"number of ", "count of ", "# of "}) + plural_words(mart_.tables[aggregate.table].name);
    const std::string column = display_name(*aggregate.field, mart_);
    switch (aggregate.function) {
      case Function::count:
      case Function::count_distinct:
        return cat(one_of({"number of distinct ", "number of different "}), plural_words(column), " sold");
      case Function::sum: return one_of({"total ", "sum of "}) + column;
      case Function::average: return one_of({"average ", "avg ", "mean "}) + column;
      case Function::minimum: return one_of({"minimum ", "min "}) + column;
      case Function::maximum: return one_of({"maximum ", "max "}) + column;
      case Function::percentile:
      case Function::standard_deviation:
      case Function::median: break;
    }
    return "median " + column;
  }

  [[nodiscard]] std::string group(const Group& one) const {
    return one.field ? name(*one.field) : display_name(one, mart_);
  }

  std::string comparison(Comparison op) {
    switch (op) {
      case Comparison::equal: return "equal to";
      case Comparison::not_equal: return "not equal to";
      case Comparison::less: return one_of({"under", "<", "less than"});
      case Comparison::less_equal: return one_of({"at most", "<=", "no more than"});
      case Comparison::greater: return one_of({"over", ">", "greater than"});
      case Comparison::greater_equal: break;
    }
    return one_of({"at least", ">="});
  }

  // People say whole amounts, where the store keeps cents.
  [[nodiscard]] std::string number(const Threshold& threshold) const {
    const Decimal stored = *to_decimal(std::get<Value>(threshold.other));
    return display_name(*threshold.measure, mart_) == "revenue" ? stored.shifted(-2).text : stored.text;
  }

  std::string condition(const Filter& filter, const std::vector<Group>& grouped_by) {
    if (const auto* segment = std::get_if<Filter::InSegment>(&filter.test)) {
      return (filter.negated ? one_of({"excluding ", "apart from "}) : "for ") +
             plain_words(mart_.segments[segment->segment].name);
    }
    const std::string verb = filter.negated ? " is not " : " is ";
    if (const auto* compare = std::get_if<Filter::Compare>(&filter.test)) {
      return cat("where ", display_name(compare->field, mart_), verb, comparison(compare->op), ' ',
                 to_text(std::get<Value>(compare->other)));
    }
    const auto& one = std::get<Filter::OneOf>(filter.test);
    std::vector<std::string> values;
    for (const Value& value : one.values) values.push_back(to_text(value));
    if (random_.chance(40)) return cat("where ", name(one.field), verb, list_of(values, "or"));
    const std::string lead = filter.negated ? one_of({"excluding ", "other than "}) : one_of({"for ", "in "});
    // "By currency in CAD" may be one condition.
    const bool is_grouped = std::ranges::contains(grouped_by, one.field, &Group::field);
    return (is_grouped && !filter.negated ? "for " : lead) + list_of(values, "or");
  }

  std::string day(Date date) {
    constexpr std::array months{"Jan",  "February", "March",     "Apr", "May",      "June",
                                "July", "Aug",      "September", "Oct", "November", "Dec"};
    const char* month = months.at(date.month() - 1);
    return random_.pick(std::array{date.text(), cat(date.day(), ' ', month, ' ', date.year()),
                                   cat(month, ' ', date.day(), ", ", date.year())});
  }

  std::string period(const Period& days) {
    if (!days.start) return random_.chance(50) ? "before " + day(*days.end) : "until " + day(days.end->plus_days(-1));
    if (!days.end) return random_.chance(50) ? "since " + day(*days.start) : "after " + day(days.start->plus_days(-1));
    const std::string first = day(*days.start);
    const std::string last = day(days.end->plus_days(-1));
    if (*days.end == days.start->plus_days(1)) return "on " + first;
    return random_.chance(50) ? cat("from ", first, " to ", last) : cat("between ", first, " and ", last);
  }

  const mart::Mart& mart_;
  Random& random_;
};

class RoundTripEngines : public testing::TestWithParam<Dialect> {};

TEST_P(RoundTripEngines, EnglishGivesWhatTheQueryMeans) {
  const int rounds = GetParam() == dialects::trino ? 40 : 150;
  const auto session = test::open_store(GetParam());
  const auto engine = make_engine();
  Random random(2026);
  std::vector<std::string> declined;
  for (int asked = 0; asked < rounds;) {
    const BoundQuestion query = test::random_query(session->mart(), random, true);
    const auto question = Speaker(session->mart(), random).say(query);
    if (!question) continue;
    ++asked;
    const tools::Answer answer = engine->ask(*question, session);
    ASSERT_NE(answer.outcome, tools::Outcome::failed) << *question << '\n' << answer.message;
    if (answer.outcome == tools::Outcome::answered) {
      const tools::Answer meant = tools::answer_question(*session, query, tools::Asker::form);
      EXPECT_EQ(test::difference(meant.result.rows, answer.result.rows), "") << *question << '\n'
                                                                             << answer.form.dump() << '\n'
                                                                             << meant.form.dump();
    } else {
      declined.push_back(cat(*question, "\n  ", answer.message));
    }
  }
  // To decline is never wrong, but an engine that declined everything would pass the rest of this test.
  EXPECT_LE(std::ssize(declined), rounds / 10) << join(declined, "\n");
}

INSTANTIATE_TEST_SUITE_P(All, RoundTripEngines, testing::ValuesIn(test::engines()),
                         [](const auto& info) { return std::string(name_of(info.param)); });

}  // namespace
}  // namespace martlet::english
