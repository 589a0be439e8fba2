// Reads a number's name and sampled values. Calling a number an amount makes questions sum it, so that takes a name
// which says so and values which do not speak against it; in doubt the kind is unknown.
#include "profile/measures/numbers.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t rows_to_show_a_shape = 20;
constexpr std::size_t most_categories = 12;

class NumberReader {
 public:
  NumberReader(const DraftTable& table, const DraftColumn& column, const ColumnName& name)
      : table_(table),
        column_(column),
        name_(name),
        words_(without("currency_name", without("currency_code", name.meaning))),
        spread_(column.sample) {}

  [[nodiscard]] NumberKind kind() const {
    if (words_.empty()) return by_values();
    if (column_.notation.percent || is_ratio()) return NumberKind::measure;
    // A running balance falls as often as it rises.
    if (has_a("cumulative", words_) || ends_with_words(words_, {"to", "date"}))
      return name_.says("balance") ? NumberKind::level : NumberKind::cumulative;
    if (is_label()) return NumberKind::label;
    if (!is_named_a_total() && is_measurement()) return NumberKind::measure;
    if (ends_in_a("part_time_count", words_) && spread_.most != 100) return NumberKind::headcount;
    if (!has_a("flow", words_) && !spread_.fractions()) {
      if (has_a("stock", words_)) return NumberKind::level;
      if (is_headcount()) return NumberKind::headcount;
    }
    if (is_named_a_total() || (words_.back() == "value" && has_a("valued", words_))) return NumberKind::amount;
    if (has_a("amount", words_) || has_a("money", words_)) return as_amount();
    const bool ends_in_things = name_.says_plural(words_.back()) && !ends_in_a("duration", words_);
    if (has_a("duration", words_) && !(ends_in_things && counts_things())) return as_duration();
    if (table_.series && spread_.whole && ends_in_a("difference", words_)) return NumberKind::amount;
    // A book's pages describe it, and its copies add up. Nothing tells them apart.
    return counts_things() && !lists_goods() ? NumberKind::amount : by_values();
  }

 private:
  [[nodiscard]] bool has_plural(std::string_view word_class) const {
    return std::ranges::any_of(words_,
                               [&](const auto& word) { return is_a(word_class, word) && name_.says_plural(word); });
  }

  [[nodiscard]] bool has_singular(std::string_view word_class) const {
    return std::ranges::any_of(words_,
                               [&](const auto& word) { return is_a(word_class, word) && !name_.says_plural(word); });
  }

  [[nodiscard]] bool is_dated() const { return table_.time && table_.time->value != "none"; }

  [[nodiscard]] bool lists_goods() const {
    return !table_.series && (ends_in_a("catalogue", table_.subject) || ends_in_a("described_thing", table_.subject));
  }

  [[nodiscard]] bool is_ratio() const {
    const bool of_each = has_singular("each") && (has_a("money", words_) || name_.says("value"));
    const bool one_to_another = words_.size() == 3 && words_[1] == "to" && !spread_.whole &&
                                !ends_in_a("plain_date", words_) && !has_a("duration", words_) &&
                                has_a("money", {words_[2]});
    // "Tax 5%" is the tax at that rate, and a variance in dollars is an amount.
    const bool only_named_for_one =
        (name_.says("percent") && std::ranges::any_of(column_.name, is_digit) && has_a("levy", words_)) ||
        (words_ == Words{"variance"} && table_.has_column("money"));
    return (has_a("statistic", words_) && !only_named_for_one) || of_each || one_to_another;
  }

  [[nodiscard]] bool is_label() const {
    // "YearSold" and "MonthSold" are no numbers sold.
    if (words_.size() == 2 && is_a("time_span", words_[0]) && !name_.says_plural(words_[0]) && words_[1] == "sold")
      return true;
    const bool numbers = (ends_in_a("numbering", words_) && !name_.says_plural(words_.back())) ||
                         (is_year(column_) && !name_.says_plural("year"));
    if (has_a("coordinate", words_) || numbers) {
      return !is_named_a_total() && !has_a("money", words_) && !has_a("amount", words_) &&
             !has_a("measurement", words_);
    }
    return spread_.whole && ends_in_a("category", words_) && !name_.says_plural(words_.back()) &&
           !has_a("stock", words_) && spread_.distinct <= most_listed_values;
  }

  // "rating_count", "number of rooms", "total price": whatever else the name has, these say that it is a total.
  [[nodiscard]] bool is_named_a_total() const {
    if (spread_.fractions()) return false;
    if (ends_in_a("tally", words_)) return !spread_.gathered(0.2) || !has_a("measurement", words_);
    const bool opens = words_.size() > 1 && is_a("tally_opening", words_.front());
    if (opens && spread_.whole) return !has_a("attribute_count", words_) && !has_a("time_span", words_);
    return has_a("summed", words_) && has_a("summable", words_);
  }

  [[nodiscard]] bool is_measurement() const {
    // A margin may be the money or the rate.
    if (name_.says("margin") && std::max(spread_.most, -spread_.least) > 100) return false;
    // "Shares" and "ratings" may be counts.
    const bool is_rate =
        has_singular("rate") || (has_a("rate", words_) && !(spread_.whole && has_a("counted_rate", words_)));
    // "Rooms" describes a house. "Room revenue" and "rooms sold" do not.
    const bool describes = has_a("attribute_count", words_) && !name_.says("sold") && !name_.says("night") &&
                           !has_a("money", without("vague_amount", words_));
    if (describes || is_rate || has_a("measurement", words_)) return true;
    if (has_a("content", words_) && !is_dated()) return true;
    return words_.size() > 1 && ends_in_a("measurement_unit", words_);
  }

  [[nodiscard]] bool is_headcount() const {
    return has_a("holding", words_) || has_plural("member") || (has_a("member", words_) && is_named_a_total());
  }

  [[nodiscard]] NumberKind as_amount() const {
    if (spread_.fractions() && (has_a("adjustment", words_) || has_a("levy", words_))) return NumberKind::measure;
    const bool round_percentages = spread_.most <= 100 && spread_.distinct <= most_categories && spread_.whole;
    if (name_.says("discount") && round_percentages && !has_a("minor_unit", words_)) return NumberKind::unknown;
    // What each person earns is as often averaged as summed, and what each product costs is a price.
    const bool of_people = (!table_.series && table_.has_column("trait")) || !table_.has_column("accounts");
    if (has_a("pay", words_) || (of_people && name_.says("income"))) return NumberKind::unknown;
    const bool is_catalogue = has_a("catalogue", table_.subject) && !ends_in_a("detail_table", table_.subject) &&
                              !has_a("sales_table", table_.subject) && !table_.series;
    if ((is_catalogue || (table_.label && !is_dated())) && has_a("tariff", words_)) return NumberKind::measure;
    // "Total cholesterol", "net carbs": such a word alone says little.
    const Words rest = without("vague_amount", words_);
    if (name_.says("volume") && table_.has_column("extent")) return NumberKind::measure;
    const bool vague = !rest.empty() && rest.size() + 1 == words_.size() && !has_a("amount", rest) &&
                       !has_a("money", rest) && !has_a("duration", rest);
    if (rest == Words{"in"} || rest == Words{"out"}) return NumberKind::amount;
    const bool is_large = name_.says("gross") && spread_.mean > 10'000;
    if (vague && words_.back() != "total" && !is_large && !counts_things())
      return is_money_by_notation() ? NumberKind::amount : by_values();
    return NumberKind::amount;
  }

  // Time spent or distance gone adds up. The time until something happens does not.
  [[nodiscard]] NumberKind as_duration() const {
    if (has_a("elapsed", words_)) return NumberKind::measure;
    if (has_a("spent", words_) || words_.front() == "total") return NumberKind::amount;
    if (has_a("time_span", words_)) return NumberKind::measure;
    const bool of_events = has_a("activity", table_.subject) || has_a("activity", words_) ||
                           (is_dated() && !table_.label && !table_.series);
    const bool only_a_unit = words_.size() == 1 && name_.says_plural(words_[0]);
    return (of_events || only_a_unit) && spread_.least >= 0 && !spread_.gathered(0.25) ? NumberKind::amount
                                                                                       : NumberKind::unknown;
  }

  // A plural, such as "goals", whose values look like counts.
  [[nodiscard]] bool counts_things() const {
    const bool is_plural = std::ranges::any_of(words_, [&](const std::string& word) {
      return word.size() > 2 && name_.says_plural(word) && !is_a("not_counted", word) && !word.ends_with("a");
    });
    if (!is_plural || spread_.least < 0 || spread_.gathered(0.08)) return false;
    if (!spread_.whole) return words_.front() == "total" && !spread_.gathered(0.6);
    // Prices are round more often than counts are.
    std::size_t round = 0;
    for (std::size_t row = 0; row < column_.sample.rows; ++row) {
      const double point = column_.sample.point(row).value_or(0);
      round += point > 0 && std::fmod(point, 10) == 0 ? 1 : 0;
    }
    if (round * 2 > spread_.count && spread_.gathered(0.5) && !table_.series) return false;
    // A scale of 1 to 5 in a survey has no zero, and no date.
    return !spread_.few_and_small() || spread_.least == 0 || is_dated();
  }

  [[nodiscard]] bool is_money_by_notation() const { return !column_.notation.currency.empty() && is_dated(); }

  [[nodiscard]] NumberKind by_values() const {
    if (is_money_by_notation() && !table_.series && !table_.label) return NumberKind::amount;
    // Large counts gather too, so whole numbers show nothing. Nor does a level that changes slowly.
    if (spread_.fractions() || (spread_.gathered(0.35) && !spread_.whole && !table_.series)) return NumberKind::measure;
    return NumberKind::unknown;
  }

  const DraftTable& table_;
  const DraftColumn& column_;
  const ColumnName& name_;
  Words words_;
  Spread spread_;
};

}  // namespace

Spread::Spread(const ColumnSample& sample) : distinct(sample.distinct) {
  if (sample.points.empty()) return;
  least = std::ranges::min(sample.points);
  most = std::ranges::max(sample.points);
  whole = std::ranges::all_of(sample.points, [](double point) { return point == std::floor(point); });
  count = sample.rows - sample.nulls;
  for (std::size_t row = 0; row < sample.rows; ++row) mean += sample.point(row).value_or(0);
  mean /= static_cast<double>(count);
  for (std::size_t row = 0; row < sample.rows; ++row) deviation += std::pow(sample.point(row).value_or(mean) - mean, 2);
  deviation = std::sqrt(deviation / static_cast<double>(count));
}

bool Spread::gathered(double within) const {
  return count >= rows_to_show_a_shape && distinct > 2 && least > 0 && deviation < within * mean;
}

bool Spread::few_and_small() const {
  return whole && distinct > 1 && distinct <= most_categories && least >= 0 && most <= most_categories;
}

NumberKind kind_of_number(const DraftTable& table, const DraftColumn& column, const ColumnName& name) {
  return NumberReader(table, column, name).kind();
}

}  // namespace martlet::profile
