// Learns what a number is from the other numbers of its row: a term of a sum, a part of a total, a count that grows
// with another, or a ratio of two amounts.
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "profile/measures/numbers.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_related_columns = 40;  // each three of them are tried
constexpr std::size_t rows_to_show_a_tie = 12;

// Of their logarithms, so that a few large rows do not decide it. Zero if too few rows have both.
double correlation(const ColumnSample& one, const ColumnSample& other) {
  double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
  for (std::size_t row = 0; row < one.rows; ++row) {
    if (!one.point(row) || !other.point(row)) continue;
    const double a = std::log1p(*one.point(row));
    const double b = std::log1p(*other.point(row));
    n += 1, x += a, y += b, xx += a * a, yy += b * b, xy += a * b;
  }
  const double spread = (n * xx - x * x) * (n * yy - y * y);
  return n < rows_to_show_a_tie || spread <= 0 ? 0 : (n * xy - x * y) / std::sqrt(spread);
}

bool never_exceeds(const ColumnSample& part, const ColumnSample& whole) {
  for (std::size_t row = 0; row < part.rows; ++row) {
    if (part.point(row) && whole.point(row) && *part.point(row) > *whole.point(row)) return false;
  }
  return true;
}

bool is_price(const DraftColumn& column) {
  return has_a("tariff", column.reading.meaning) || column.reading.says("rate");
}

class NumberRelater {
 public:
  using Agg = mart::Agg;

  NumberRelater(DraftTable& table, const std::map<std::size_t, NumberKind>& kinds) : table_(table), kinds_(kinds) {
    for (const auto& [position, kind] : kinds) {
      if (kind != NumberKind::label && numbers_.size() < most_related_columns) numbers_.push_back(position);
    }
  }

  void relate_threes() {
    for (const std::size_t a : numbers_) {
      for (const std::size_t b : numbers_) {
        for (const std::size_t c : numbers_) {
          if (a == b || c == a || c == b) continue;
          if (a < b) relate_sum(a, b, c);
          relate_product(a, b, c);
          relate_quotient(a, b, c);
        }
      }
    }
  }

  // Whether it found any, which may in turn show others.
  bool relate_pairs() {
    std::map<std::size_t, Spread> spreads;
    for (const std::size_t position : numbers_) spreads.emplace(position, table_.columns[position].sample);
    bool found = false;
    for (const std::size_t open : numbers_) {
      for (const std::size_t known : numbers_) {
        if (!is_open(open) || table_.columns[known].agg != Agg::sum) continue;
        const std::string why = tie(table_.columns[open], spreads.at(open), table_.columns[known], spreads.at(known));
        if (why.empty()) continue;
        set(table_.columns[open], Agg::sum, why);
        found = true;
      }
    }
    return found;
  }

 private:
  static void set(DraftColumn& column, Agg agg, std::string why) {
    column.agg = agg;
    column.standing = guess(std::move(why));
  }

  [[nodiscard]] bool is_open(std::size_t position) const {
    const DraftColumn& column = table_.columns[position];
    return column.agg == Agg::unspecified && !column.hidden && column.standing.note.empty() &&
           kinds_.at(position) == NumberKind::unknown;
  }

  // Where the rows are things of different sizes, whatever is counted in them grows together, and rates do not.
  [[nodiscard]] std::string tie(const DraftColumn& column, const Spread& own, const DraftColumn& known,
                                const Spread& its) const {
    if (own.count < rows_to_show_a_tie || own.least < 0 || its.least < 0 || own.few_and_small()) return "";
    if (known.reading.says("total") && !only_of("money", known.reading.meaning) && own.deviation > 0.7 * own.mean &&
        own.mean > its.mean / 200 && never_exceeds(column.sample, known.sample)) {
      return cat("it looks like a part of ", known.name);
    }
    const bool are_counts = own.whole && its.whole && !is_money(table_, known) && own.deviation > 0.35 * own.mean;
    return are_counts && correlation(column.sample, known.sample) > 0.75 ? cat("it grows with ", known.name) : "";
  }

  // Whether `holds` for the three columns on nearly every sampled row, and on enough that are not zero.
  template <class Test>
  [[nodiscard]] bool always(std::size_t a, std::size_t b, std::size_t c, std::size_t enough, Test holds) const {
    std::size_t telling = 0;
    std::size_t failed = 0;
    for (std::size_t row = 0; row < table_.columns[a].sample.rows; ++row) {
      const auto x = table_.columns[a].sample.point(row);
      const auto y = table_.columns[b].sample.point(row);
      const auto z = table_.columns[c].sample.point(row);
      if (!x || !y || !z || *x == 0 || *y == 0) continue;
      ++(holds(*x, *y, *z) ? telling : failed);
      if (failed > 2 + telling / 20) return false;
    }
    return telling >= enough && failed <= telling / 20;
  }

  // What is a term of a sum, or the sum itself, adds up if another of the three does.
  void relate_sum(std::size_t a, std::size_t b, std::size_t total) {
    const auto count = [&](Agg agg) {
      return std::ranges::count(Columns{a, b, total}, agg, [&](std::size_t at) { return table_.columns[at].agg; });
    };
    if (count(Agg::sum) == 0 || count(Agg::unspecified) == 0 || count(Agg::sum) + count(Agg::unspecified) < 3) return;
    if (!always(a, b, total, 10, [](double x, double y, double z) { return std::abs(x + y - z) < 0.011; })) return;
    for (const std::size_t at : {a, b, total}) {
      if (!is_open(at)) continue;
      set(table_.columns[at], Agg::sum,
          cat(table_.columns[a].name, " + ", table_.columns[b].name, " = ", table_.columns[total].name));
    }
  }

  // A count times a price adds up, even if it is itself called a price.
  void relate_product(std::size_t count, std::size_t price, std::size_t product) {
    const DraftColumn& times = table_.columns[count];
    DraftColumn& column = table_.columns[product];
    const bool may_add =
        is_open(product) || (column.agg == Agg::average && !has_a("statistic", column.reading.meaning));
    if (!may_add || times.agg != Agg::sum || times.type != Type::integer || table_.columns[price].agg != Agg::average ||
        !is_price(table_.columns[price]) || times.sample.chance_of_agreeing() > 0.8 ||
        !always(count, price, product, 10, [](double x, double y, double z) { return std::abs(x * y - z) < 0.011; })) {
      return;
    }
    set(column, Agg::sum, cat("it is ", times.name, " * ", table_.columns[price].name));
  }

  // A ratio of two amounts is worked out afresh from their sums, and not averaged.
  void relate_quotient(std::size_t above, std::size_t below, std::size_t ratio) {
    DraftColumn& column = table_.columns[ratio];
    // A room's rate is set first, and the revenue follows from it. A cost per click is worked out afterward.
    const bool is_per_count = table_.columns[above].type != Type::integer && !is_money(table_, table_.columns[below]);
    const bool is_set_price = has_a("tariff", column.reading.meaning)
                                  ? !(column.reading.says("cost") && column.reading.says("per"))
                                  : column.reading.says("rate") && is_per_count;
    if (table_.columns[above].agg != Agg::sum || table_.columns[below].agg != Agg::sum || column.quotient ||
        column.sample.distinct < 3 || (column.agg != Agg::average && column.agg != Agg::unspecified) || is_set_price) {
      return;
    }
    for (const double scale : {1.0, 100.0}) {
      const auto fits = [&](double x, double y, double z) {
        return std::abs(scale * x / y - z) <= std::min(0.0051 * scale, 0.03 * std::abs(z));
      };
      if (!always(above, below, ratio, 3, fits)) continue;
      column.quotient = {above, below, scale > 1};
      set(column, Agg::average, cat("it is ", table_.columns[above].name, " / ", table_.columns[below].name));
    }
  }

  DraftTable& table_;
  const std::map<std::size_t, NumberKind>& kinds_;
  Columns numbers_;
};

}  // namespace

void relate_numbers(DraftTable& table, const std::map<std::size_t, NumberKind>& kinds, bool one_row_each) {
  NumberRelater relater(table, kinds);
  for (bool more = one_row_each; more;) more = relater.relate_pairs();
  relater.relate_threes();
}

}  // namespace martlet::profile
