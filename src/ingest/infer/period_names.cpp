#include "ingest/infer/period_names.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "ingest/infer/moments.h"
#include "language/calendar.h"

namespace martlet::ingest {
namespace {

using PeriodNames = std::vector<std::optional<PeriodName>>;

bool is_separator(char letter) { return letter > 0 && !is_digit(letter) && !is_ascii_letter(letter); }

// Its runs of digits, and of letters.
std::vector<std::string_view> pieces_of(std::string_view name) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0, end = 0; start < name.size(); start = end) {
    end = start + 1;
    if (is_separator(name[start])) continue;
    while (end < name.size() && !is_separator(name[end]) && is_digit(name[end]) == is_digit(name[start])) ++end;
    pieces.push_back(name.substr(start, end - start));
  }
  return pieces;
}

// Takes the pieces of a period out of a name. The rest must lie all before them, or all after.
class PeriodReader {
 public:
  PeriodReader(std::string_view name, bool spans_years) : name_(name), pieces_(pieces_of(name)), spans_(spans_years) {}

  std::optional<PeriodName> read() {
    while (at_ < pieces_.size() && !take_part()) ++at_;
    if (at_ == 0 || !found_) return std::nullopt;
    while (at_ < pieces_.size() && take_part()) {
    }
    const auto offset = [&](std::size_t piece) {
      return static_cast<std::size_t>(pieces_[piece].data() - name_.data());
    };
    if (first_ > 0 && at_ < pieces_.size()) return std::nullopt;
    std::string_view stem = first_ > 0 ? name_.substr(0, offset(first_)) : "";
    if (at_ < pieces_.size()) stem = name_.substr(offset(at_));
    while (!stem.empty() && std::string_view(" _-.,:([").contains(stem.back())) stem.remove_suffix(1);
    if (stem.ends_with(')') && !stem.contains('(')) stem.remove_suffix(1);
    // "may" and "Q1" alone are periods, but in "may contact" and "Q1 score" they are not.
    if (!period_.year && !stem.empty() && (period_.unit == PeriodUnit::quarters || first_ == 0)) return std::nullopt;
    period_.stem = stem;
    return period_;
  }

 private:
  [[nodiscard]] std::string_view piece(std::size_t ahead) const {
    return at_ + ahead < pieces_.size() ? pieces_[at_ + ahead] : std::string_view();
  }
  [[nodiscard]] int number(std::size_t ahead, std::size_t fewest, std::size_t most) const {
    const std::string_view text = piece(ahead);
    return text.size() >= fewest && text.size() <= most ? static_cast<int>(parse_integer(text).value_or(-1)) : -1;
  }
  static bool is_year(int year) { return year >= 1800 && year <= 2200; }
  static bool is_month(int month) { return month >= 1 && month <= 12; }

  bool take(std::size_t count) {
    if (!std::exchange(found_, true)) first_ = at_;
    at_ += count;
    return true;
  }
  bool take_year(int year, std::size_t count) {
    if (period_.year && period_.year != year) return false;
    period_.year = year;
    return take(count);
  }
  bool take_month(PeriodUnit unit, int month, std::size_t count) {
    period_.unit = unit;
    period_.month = month;
    return take(count);
  }

  bool take_part() { return take_a_year() || (period_.unit == PeriodUnit::years && take_part_of_year()); }

  bool take_a_year() {
    constexpr auto marks = std::to_array<std::string_view>({"y", "yr", "year", "fy", "cy", "x", "f"});
    const std::size_t marked = std::ranges::contains(marks, lower(piece(0))) ? 1 : 0;
    if (is_year(number(marked, 4, 4))) return take_year(number(marked, 4, 4), marked + 1);
    if (iequals(piece(0), "fy") && number(1, 2, 2) >= 0) return take_year(full_year(number(1, 2, 2)), 2);
    const bool after_month = period_.unit != PeriodUnit::years && !period_.year;
    return after_month && number(0, 2, 2) >= 0 && take_year(full_year(number(0, 2, 2)), 1);
  }

  bool take_part_of_year() {
    using enum PeriodUnit;
    if (spans_ && period_.year && number(0, 2, 4) % 100 == (*period_.year + 1) % 100) {
      period_.spans_years = true;
      return take(1);
    }
    if (const auto month = language::month_named(piece(0))) return take_month(months, *month, 1);
    const int quarter = iequals(piece(0), "q") ? number(1, 1, 1) : 0;
    if (quarter >= 1 && quarter <= 4) return take_month(quarters, quarter * 3 - 2, 2);
    if (period_.year && iequals(piece(0), "m") && is_month(number(1, 1, 2)))
      return take_month(months, number(1, 1, 2), 2);
    if (is_month(number(0, 1, 2)) && (period_.year || is_year(number(1, 4, 4))))
      return take_month(months, number(0, 1, 2), 1);
    const int both = period_.year ? -1 : number(0, 6, 6);
    if (!is_year(both / 100) || !is_month(both % 100)) return false;
    period_.year = both / 100;
    return take_month(months, both % 100, 1);
  }

  std::string_view name_;
  std::vector<std::string_view> pieces_;
  bool spans_;
  std::size_t at_ = 0;
  std::size_t first_ = 0;
  bool found_ = false;
  PeriodName period_;
};

// Nothing unless every one is a date in this order.
std::vector<Date> dates_in_order(const std::vector<Moment>& moments, DateOrder order) {
  std::vector<Date> dates;
  for (const Moment& moment : moments) {
    const auto date = moment.date(order);
    if (!date) return {};
    dates.push_back(*date);
  }
  return dates;
}

std::vector<Date> settled_dates(const std::vector<Moment>& moments, std::optional<DateOrder> order) {
  if (order) return dates_in_order(moments, *order);
  std::set<std::vector<Date>> readings{dates_in_order(moments, DateOrder::dmy),
                                       dates_in_order(moments, DateOrder::mdy)};
  readings.erase(std::vector<Date>());
  if (readings.size() > 1) std::erase_if(readings, [](const auto& dates) { return !std::ranges::is_sorted(dates); });
  return readings.size() == 1 ? *readings.begin() : std::vector<Date>();
}

void read_whole_dates(std::span<const std::string> names, std::optional<DateOrder> order, PeriodNames& periods) {
  std::vector<std::size_t> places;
  std::vector<Moment> moments;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto moment = read_moment(names[index]);
    if (!moment) continue;
    periods[index].reset();
    if (moment->shape == Moment::Shape::no_date || moment->micros.value_or(0) != 0) continue;
    places.push_back(index);
    moments.push_back(*moment);
  }
  const std::vector<Date> dates = settled_dates(moments, order);
  // A spreadsheet keeps the heading "Jan 2024" as that month's first day.
  const bool monthly = std::ranges::all_of(dates, [](Date date) { return date.day() == 1; });
  for (std::size_t at = 0; at < dates.size(); ++at) {
    periods[places[at]] = {monthly ? PeriodUnit::months : PeriodUnit::days, "", dates[at].year(), dates[at].month(),
                           dates[at].day()};
  }
}

}  // namespace

PeriodNames read_period_names(std::span<const std::string> names, std::optional<DateOrder> order) {
  const auto read_all = [&](bool spans_years) {
    PeriodNames periods;
    for (const std::string& name : names) periods.push_back(PeriodReader(name, spans_years).read());
    read_whole_dates(names, order, periods);
    return periods;
  };
  PeriodNames periods = read_all(true);
  if (std::ranges::any_of(periods, [](const auto& period) { return period && period->unit == PeriodUnit::months; }))
    periods = read_all(false);
  // "Jan 20", "Jan 21" and "Jan 22" may as well be days.
  std::set<int> months;
  std::set<std::optional<int>> years;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!periods[index] || periods[index]->unit != PeriodUnit::months || !periods[index]->year ||
        names[index].contains(cat(*periods[index]->year)) || read_moment(names[index]))
      continue;
    months.insert(periods[index]->month);
    years.insert(periods[index]->year);
  }
  return years.size() > 1 && years.size() >= months.size() ? PeriodNames(names.size()) : periods;
}

}  // namespace martlet::ingest
