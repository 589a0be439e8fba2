// Holds the ledger's two daily marts against a replay of its raw events, which shares nothing with their SQL.
#include <gtest/gtest.h>

#include <map>
#include <tuple>

#include "base/text.h"
#include "db/duckdb/connection.h"
#include "examples/generate.h"
#include "support/helpers.h"

namespace martlet::examples {
namespace {

using test::must;

std::int64_t number(const Value& value) { return std::get<std::int64_t>(value); }

struct Posting {
  std::int64_t account = 0;
  Date day;
  std::int64_t cents = 0;
  std::string kind;
  Value card;
  Value merchant;
};

struct Recipe {
  std::int64_t size;
  std::int64_t seed;
};

class Ledger : public testing::TestWithParam<Recipe> {
 protected:
  Ledger() {
    must(generate(must(find("ledger")), scratch_.path(), {.size = GetParam().size, .seed = GetParam().seed}));
    data_ = must(db::DuckdbConnection::open({.path = scratch_.path("ledger.duckdb"), .read_only = true}));
    for (const Row& row :
         rows("SELECT status, account_id, posted_on, amount_cents, kind, card_id, merchant_id FROM events")) {
      if (to_text(row[0]) != "posted") continue;
      postings_.push_back({number(row[1]), std::get<Date>(row[2]), number(row[3]), to_text(row[4]), row[5], row[6]});
    }
  }

  std::vector<Row> rows(const std::string& sql) { return must(data_->query(sql)).rows; }

  std::vector<Row> replayed_balances() {
    const Date first = *Date::of(2025, 11, 1), last = *Date::of(2026, 5, 11);
    std::map<std::pair<std::int64_t, Date>, std::vector<std::int64_t>> movements;
    for (const Posting& posting : postings_) {
      EXPECT_TRUE(posting.day >= first && posting.day <= last) << posting.day.text();
      movements[{posting.account, posting.day}].push_back(posting.cents);
    }
    std::vector<Row> expected;
    for (const Row& account : rows("SELECT id, brought_forward_cents FROM accounts ORDER BY id")) {
      std::int64_t balance = number(account[1]);
      for (Date day = first; day <= last; day = day.plus_days(1)) {
        const std::int64_t opening = balance;
        std::int64_t in = 0, out = 0;
        for (const std::int64_t cents : movements[{number(account[0]), day}]) {
          (cents > 0 ? in : out) += std::abs(cents);
          balance += cents;
        }
        expected.push_back({account[0], day, opening, in, out, balance});
      }
    }
    return expected;
  }

  std::vector<Row> replayed_spend() {
    struct Totals {
      std::int64_t purchases = 0, spent = 0, refunded = 0;
    };
    std::map<std::int64_t, std::string> categories;
    for (const Row& row : rows("SELECT id, category FROM merchants")) {
      categories[number(row[0])] = is_null(row[1]) ? "Uncategorised" : to_text(row[1]);
    }
    std::map<std::tuple<std::int64_t, Date, std::string>, Totals> groups;
    for (const Posting& posting : postings_) {
      if (posting.kind != "purchase" && posting.kind != "refund") continue;
      Totals& totals = groups[{number(posting.card), posting.day, categories.at(number(posting.merchant))}];
      if (posting.kind == "refund") {
        totals.refunded += posting.cents;
      } else {
        ++totals.purchases;
        totals.spent -= posting.cents;
      }
    }
    std::vector<Row> expected;
    for (const auto& [key, totals] : groups) {
      const auto& [card, day, category] = key;
      expected.push_back({card, day, category, totals.purchases, totals.spent, totals.refunded});
    }
    return expected;
  }

  void expect_table(const std::string& table, const std::vector<Row>& expected) {
    const std::vector<Row> actual = rows(cat("FROM ", table, " ORDER BY ALL"));
    ASSERT_FALSE(expected.empty());
    ASSERT_EQ(actual.size(), expected.size()) << table;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      ASSERT_TRUE(actual[i] == expected[i]) << table << " differs: " << Json::of({actual[i], expected[i]}).dump();
    }
  }

 private:
  test::Scratch scratch_;
  std::optional<db::DuckdbConnection> data_;
  std::vector<Posting> postings_;
};

TEST_P(Ledger, MartsMatchAReplayOfTheEvents) {
  expect_table("daily_balances", replayed_balances());
  expect_table("daily_card_spend", replayed_spend());
}

INSTANTIATE_TEST_SUITE_P(Recipes, Ledger,
                         testing::Values(Recipe{5, 1}, Recipe{300, 0}, Recipe{4000, 42}, Recipe{12000, INT64_MAX}),
                         [](const auto& info) { return cat("Size", info.param.size, "Seed", info.param.seed); });

}  // namespace
}  // namespace martlet::examples
