// The grammar of periods: a point (a day, a month, a quarter, a year, or one relative to today), and what is built on
// it.
#include "english/lexicon/periods.h"

#include <algorithm>

#include "base/text.h"
#include "query/calendar.h"

namespace martlet::english {
namespace {

using enum query::TimeGrain;

constexpr int first_year = 1900;
constexpr int last_year = 2100;
constexpr int most_steps = 5'000;  // in "the last N days"

std::optional<int> small_number(std::string_view text) {
  const auto number = text.size() <= 4 ? parse_integer(text) : std::nullopt;
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

std::optional<int> year_in(const Token& token) {
  const auto number = small_number(token.text);
  if (token.kind == Token::Kind::short_year) return *number + (*number < 70 ? 2000 : 1900);
  const bool plain = token.kind == Token::Kind::number && token.extent.end - token.extent.begin == 4;
  return plain && number >= first_year && number <= last_year ? number : std::nullopt;
}

// A place in the calendar, whose year may be left to the context.
struct Point {
  TimeGrain grain = day;
  int month = 1;  // for a fiscal quarter, counted from the fiscal year's first
  int day_of_month = 1;
  std::optional<int> year;
  std::optional<Stretch> fixed;  // in place of all that, where it is relative to today
};

class PeriodReader {
 public:
  PeriodReader(std::span<const Token> tokens, std::size_t at, const mart::Mart& mart, Date today)
      : tokens_(tokens), start_(at), at_(at), mart_(mart), today_(today) {}

  std::optional<PeriodMatch> run() {
    if (!attempt([&] { return bounded(); }) && !attempt([&] { return range_or_point(); })) return std::nullopt;
    match_.length = at_ - start_;
    const Period& period = match_.whole.period;
    if (period.start && period.end && *period.start >= *period.end) match_.impossible = true;
    return match_;
  }

 private:
  // ---- Tokens ----

  [[nodiscard]] const Token& token(std::size_t ahead = 0) const {
    static const Token end{.kind = Token::Kind::sign};
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end;
  }

  // Takes the first of the phrases, parted by "|", that stands here.
  bool take(std::string_view phrases) {
    std::size_t words = 0;
    bool fits = true;
    while (!phrases.empty()) {
      const std::size_t end = std::min(phrases.find_first_of(" |"), phrases.size());
      fits = fits && token(words++).text == phrases.substr(0, end);
      if (end == phrases.size() || phrases[end] == '|') {
        if (fits) return (at_ += words) > 0;
        words = 0;
        fits = true;
      }
      phrases.remove_prefix(std::min(end + 1, phrases.size()));
    }
    return false;
  }

  template <class Rule>
  auto attempt(const Rule& rule) -> decltype(rule()) {
    const std::size_t mark = at_;
    auto result = rule();
    if (!result) at_ = mark;
    return result;
  }

  std::optional<int> take_form(std::string_view section) {
    const auto number = words::number_form(section, token().text);
    if (number) ++at_;
    return number;
  }

  std::optional<int> take_count() {
    if (token().kind != Token::Kind::number) return take_form("number");
    const auto number = small_number(token().text);
    return number > 0 && number <= most_steps && ++at_ > 0 ? number : std::nullopt;
  }

  std::optional<TimeGrain> take_grain() {
    if (take("fiscal year|fiscal years|financial year|financial years|fy")) return fiscal_year;
    if (take("fiscal quarter|fiscal quarters")) return fiscal_quarter;
    return attempt([&]() -> std::optional<TimeGrain> {
      take("full|whole|complete|completed");
      take("calendar");
      if (take("day|days")) return day;
      if (take("week|weeks")) return week;
      if (take("month|months")) return month;
      if (take("quarter|quarters")) return quarter;
      if (take("half year")) return half;
      return take("year|years") ? std::optional(year) : std::nullopt;
    });
  }

  // ---- Points ----

  [[nodiscard]] Stretch holding(Date date, TimeGrain grain, int offset = 0) const {
    return {query::period_holding(date, grain, mart_, offset), grain};
  }
  static Point fixed(const Stretch& stretch) { return {.fixed = stretch}; }
  static Point between(Date start, Date end) { return fixed({{start, end}}); }

  // A fiscal year is called by the year in which it ends.
  [[nodiscard]] std::optional<Date> first_day(const Point& point, int in_year) const {
    if (point.grain != fiscal_year && point.grain != fiscal_quarter)
      return Date::of(in_year, point.month, point.day_of_month);
    return Date::of(in_year - (mart_.fiscal_year_start > 1 ? 1 : 0), mart_.fiscal_year_start, 1)
        ->plus_months(point.month - 1);
  }

  [[nodiscard]] std::optional<int> year_elsewhere() const {
    for (std::size_t away = 1; away < tokens_.size(); ++away) {
      for (const std::size_t at : {start_ + away, start_ - away}) {
        if (at >= tokens_.size()) continue;
        if (const auto found = year_in(tokens_[at])) return found;
      }
    }
    return std::nullopt;
  }

  Stretch settle(const Point& point) {
    if (point.fixed) return *point.fixed;
    const std::optional<int> named = point.year ? point.year : year_elsewhere();
    auto date = first_day(point, named.value_or(today_.year() + 1));
    for (int back = 0; !named && back < 8 && (!date || *date > today_); ++back)
      date = first_day(point, today_.year() - back);
    match_.impossible |= !date;
    return holding(date.value_or(today_), point.grain);
  }

  std::optional<int> fiscal_year_number() {
    return attempt([&]() -> std::optional<int> {
      std::optional<int> number;
      if (token().text.starts_with("fy") && token().text.size() > 2) {
        number = small_number(token().text.substr(2));
      } else if (take("fy|fiscal year|financial year|fiscal")) {
        number = small_number(token().text);
      }
      if (!number || (*number >= 100 && (*number < first_year || *number > last_year))) return std::nullopt;
      ++at_;
      return *number < 100 ? *number + 2000 : *number;
    });
  }

  std::optional<int> trailing_year() {
    return attempt([&]() -> std::optional<int> {
      take("of|,|in|/");
      if (take("last year")) return today_.year() - 1;
      if (take("this year|the year")) return today_.year();
      const auto found = year_in(token());
      return found && ++at_ > 0 ? found : std::nullopt;
    });
  }

  std::optional<int> day_number() {
    const auto number = token().kind == Token::Kind::number ? small_number(token().text) : std::nullopt;
    if (!number || *number < 1 || *number > 31) return std::nullopt;
    ++at_;
    take("st|nd|rd|th");
    return number;
  }

  std::optional<Point> digits() {
    if (token().kind != Token::Kind::date) return std::nullopt;
    const std::string& text = tokens_[at_++].text;
    std::vector<int> parts;
    for (const std::string& part : split(text, text[text.find_first_of("-/.")])) parts.push_back(*small_number(part));
    if (parts.size() == 2) return Point{month, std::min(parts[0], parts[1]), 1, std::max(parts[0], parts[1])};
    if (parts[0] > 31) return Point{day, parts[1], parts[2], parts[0]};
    const int in_year = parts[2] < 100 ? parts[2] + 2000 : parts[2];
    const auto month_first = Date::of(in_year, parts[0], parts[1]);
    const auto day_first = Date::of(in_year, parts[1], parts[0]);
    if (month_first && day_first && month_first != day_first) match_.unclear = {*month_first, *day_first};
    return month_first ? Point{day, parts[0], parts[1], in_year} : Point{day, parts[1], parts[0], in_year};
  }

  std::optional<Point> with_month() {
    take("month of");
    std::optional<int> day_of_month = day_number();
    if (day_of_month) take("of");
    const std::size_t name_at = at_;
    const auto number = take_form("month");
    if (!number) return std::nullopt;
    if (!day_of_month) day_of_month = day_number();
    const Point point{day_of_month ? day : month, *number, day_of_month.value_or(1), trailing_year()};
    const bool verb = tokens_[name_at].text == "may" && !day_of_month && !point.year &&
                      (token().text == "i" || token().text == "we" || token().text == "be" || token().text == "have");
    return verb ? std::nullopt : std::optional(point);
  }

  // Q3, H1, "third quarter", "quarter 3", "3Q".
  std::optional<Point> part_of_year() {
    const std::string& text = token().text;
    std::optional<int> number;
    bool is_half = text.starts_with('h');
    if (text.size() == 2 && (text[0] == 'q' || is_half) && is_digit(text[1])) {
      number = text[1] - '0';
      ++at_;
    } else if (take("quarter")) {
      number = take_count();
    } else {
      number = take_form("ordinal").or_else([&] {
        return attempt([&] { return token(1).extent.begin == token().extent.end ? day_number() : std::nullopt; });
      });
      is_half = take("half|h");
      if (!is_half && !take("quarter|q")) return std::nullopt;
    }
    if (!number || *number < 1 || *number > (is_half ? 2 : 4)) return std::nullopt;
    Point point{is_half ? half : quarter, (*number - 1) * (is_half ? 6 : 3) + 1};
    if (const auto fiscal = attempt([&] { return (take("of"), fiscal_year_number()); }))
      return in_fiscal_year(point, *fiscal);
    point.year = trailing_year();
    if (!point.year && token().kind == Token::Kind::number && token().text.size() == 2)
      point.year = 2000 + *small_number(tokens_[at_++].text);
    return point;
  }

  [[nodiscard]] Point in_fiscal_year(const Point& part, int number) const {
    const Point point{fiscal_quarter, part.month, 1, number};
    const Date start = *first_day(point, number);
    return part.grain == half ? between(start, start.plus_months(6)) : point;
  }

  std::optional<Point> whole_year() {
    if (const auto fiscal = fiscal_year_number()) {
      const auto part = attempt([&] { return part_of_year(); });
      return part ? in_fiscal_year(*part, *fiscal) : Point{fiscal_year, 1, 1, fiscal};
    }
    take("calendar year|full year|year|calendar|cy");
    const auto number = year_in(token());
    if (!number) return std::nullopt;
    ++at_;
    if (*number % 10 == 0 && token().extent.begin == tokens_[at_ - 1].extent.end && take("s"))
      return between(*Date::of(*number, 1, 1), *Date::of(*number + 10, 1, 1));
    std::optional<Point> part = attempt([&] { return part_of_year(); });
    if (!part) part = Point{year};
    part->year = number;
    return part;
  }

  // "The first three months of 2024", "the last week of May", "the last quarter of 2023".
  std::optional<Point> slice() {
    const bool from_start = take("first");
    if (!from_start && !take("last|final")) return std::nullopt;
    const int count = take_count().value_or(1);
    const auto grain = take_grain();
    const auto whole = grain && take("of|in") ? point() : std::nullopt;
    if (!whole) return std::nullopt;
    const Period period = settle(*whole).period;
    return from_start ? between(*period.start, query::stepped(*period.start, *grain, count))
                      : between(query::stepped(*period.end, *grain, -count), *period.end);
  }

  std::optional<Point> to_date() {
    std::optional<TimeGrain> grain;
    if (take("fytd|fiscal ytd")) grain = fiscal_year;
    if (take("ytd")) grain = year;
    if (take("qtd")) grain = quarter;
    if (take("mtd")) grain = month;
    if (take("wtd")) grain = week;
    const bool abbreviated = grain.has_value();
    if (!abbreviated) grain = take_grain();
    if (!grain || (!abbreviated && !take("to date"))) return std::nullopt;
    if (year_in(token()) == today_.year()) ++at_;
    return between(query::start_of(today_, *grain, mart_), today_.plus_days(1));
  }

  std::optional<Point> last_weekday() {
    const auto weekday = take_form("weekday");
    if (!weekday) return std::nullopt;
    return fixed(holding(today_, day, -((today_.weekday() - *weekday + 6) % 7) - 1));
  }

  std::optional<Point> backwards() {
    const bool rolling = take("past|trailing|rolling");
    if (!rolling && !take("last|previous|prior|preceding|most recent")) return std::nullopt;
    if (auto weekday = last_weekday()) return weekday;
    if (const auto number = take_form("month")) {
      return Point{month, *number, 1, today_.year() - (*number < today_.month() ? 0 : 1)};
    }
    const auto count = take_count();
    const auto grain = take_grain();
    if (!grain) return std::nullopt;
    if (!count && !rolling) return fixed(holding(today_, *grain, -1));
    const Date end = count ? query::start_of(today_, *grain, mart_) : today_;
    return between(query::stepped(end, *grain, -count.value_or(1)), end);
  }

  std::optional<Point> relative() {
    if (take("today")) return fixed(holding(today_, day));
    if (take("yesterday")) return fixed(holding(today_, day, -1));
    if (take("day before yesterday")) return fixed(holding(today_, day, -2));
    if (take("next|coming")) {
      const auto count = take_count();
      return take_grain().transform([&](TimeGrain grain) {
        return count ? between(today_, query::stepped(today_, grain, *count)) : fixed(holding(today_, grain, 1));
      });
    }
    if (take("this|current")) {
      if (const auto number = take_form("month")) return Point{month, *number, 1, today_.year()};
      return take_grain().transform([&](TimeGrain grain) { return fixed(holding(today_, grain)); });
    }
    if (take("week of|week starting|week beginning|week commencing")) {
      const auto first = point();
      return first ? std::optional(fixed(holding(*settle(*first).period.start, week))) : std::nullopt;
    }
    const auto count = take_count();
    const auto grain = take_grain();
    if (grain && !count && take("before last")) return fixed(holding(today_, *grain, -2));
    return grain && count && take("ago") ? std::optional(fixed(holding(today_, *grain, -*count))) : std::nullopt;
  }

  std::optional<Point> point() {
    for (const auto rule :
         {&PeriodReader::digits, &PeriodReader::slice, &PeriodReader::to_date, &PeriodReader::backwards,
          &PeriodReader::with_month, &PeriodReader::part_of_year, &PeriodReader::whole_year, &PeriodReader::relative}) {
      if (auto found = attempt([&] { return (take("the"), (this->*rule)()); })) return found;
    }
    return std::nullopt;
  }

  // A point, or its first or last day.
  std::optional<Point> edge() {
    const auto side = attempt([&]() -> std::optional<Point> {
      take("the");
      const bool first = take("start of|beginning of");
      const auto whole = first || take("end of|close of") ? point() : std::nullopt;
      if (!whole) return std::nullopt;
      const Period period = settle(*whole).period;
      return fixed(holding(first ? *period.start : period.end->plus_days(-1), day));
    });
    return side ? side : point();
  }

  // ---- Periods ----

  bool bounded() {
    enum class Bound : std::uint8_t { since, after, before, until, as_of };
    Bound bound = Bound::since;
    if (take("on or before|in or before|until|up until|up to and including|up to|through|no later than")) {
      bound = Bound::until;
    } else if (take("as of|as at") ||
               attempt([&] { return take("at|by") && (token().text == "end" || token(1).text == "end"); })) {
      bound = Bound::as_of;
    } else if (take("before|prior to|earlier than|pre")) {
      bound = Bound::before;
    } else if (take("after|later than|post")) {
      bound = Bound::after;
    } else if (!take("since|on or after|in or after|starting from|starting in|starting on|starting|beginning in")) {
      return false;
    }
    const auto found = edge();
    if (!found) return false;
    const Period period = settle(*found).period;
    switch (bound) {
      case Bound::since: match_.whole.period = {period.start, {}}; break;
      case Bound::after: match_.whole.period = {period.end, {}}; break;
      case Bound::before: match_.whole.period = {{}, period.start}; break;
      case Bound::as_of: match_.as_of = period.end->plus_days(-1); [[fallthrough]];
      case Bound::until: match_.whole.period = {{}, period.end}; break;
    }
    return true;
  }

  // The far end of a range. In "July 3 to 9" it is a bare day.
  std::optional<Point> far_end(const Point& first, bool after_between) {
    if (token(1).hyphened) take(":");
    if (!(after_between && take("and")) && !take("to|through|until|up to|-") && !token().hyphened) return std::nullopt;
    if (take("now|date|present")) return fixed(holding(today_, day));
    if (auto last = edge()) return last;
    const auto day_of_month = !first.fixed && first.grain == day ? day_number() : std::nullopt;
    return day_of_month ? std::optional(Point{day, first.month, *day_of_month, trailing_year()}) : std::nullopt;
  }

  // "3 to 9 July": the first day borrows the month.
  std::optional<Point> near_day(bool after_between) {
    take("the");
    const auto day_of_month = day_number();
    const std::size_t mark = at_;
    const auto last = day_of_month ? far_end({.grain = year}, after_between) : std::nullopt;
    at_ = mark;
    return last && !last->fixed && last->grain == day ? std::optional(Point{day, last->month, *day_of_month})
                                                      : std::nullopt;
  }

  void set_range(Point first, Point last) {
    if (!last.year) last.year = first.year;
    Stretch end = settle(last);
    const bool borrows = !first.year && !first.fixed;
    if (borrows) first.year = end.period.start->year();
    Stretch start = settle(first);
    if (!last.fixed && !first.fixed && start.period.start > end.period.start &&
        first.year == end.period.start->year() && first.month != last.month) {
      // It runs over the new year.
      if (borrows) --*first.year;
      if (!borrows) last.year = *first.year + 1;
      start = settle(first);
      end = borrows ? end : settle(last);
    }
    match_.whole.period = {start.period.start, end.period.end};
    match_.ends = {start, end};
  }

  bool range_or_point() {
    const bool after_between = take("between");
    const bool after_from = !after_between && take("from");
    auto first = edge();
    if (!first) first = attempt([&] { return near_day(after_between); });
    if (!first) return false;
    if (const auto last = attempt([&] { return far_end(*first, after_between); })) {
      set_range(*first, *last);
      return true;
    }
    match_.whole = settle(*first);
    const Period period = match_.whole.period;
    if (take("onwards|onward|or later|and later|or after|and after") || (after_from && take("on"))) {
      match_.whole = {{period.start, {}}};
    } else if (take("or earlier|and earlier|or before|and before")) {
      match_.whole = {{{}, period.end}};
    } else if (period.start <= today_ && period.end > today_ && take("so far|ytd|year to date")) {
      match_.whole = {{period.start, today_.plus_days(1)}};
    }
    return !after_between;
  }

  std::span<const Token> tokens_;
  std::size_t start_;
  std::size_t at_;
  const mart::Mart& mart_;
  Date today_;
  PeriodMatch match_;
};

}  // namespace

std::optional<PeriodMatch> read_period(std::span<const Token> question, std::size_t at, const mart::Mart& mart,
                                       Date today) {
  return PeriodReader(question, at, mart, today).run();
}

}  // namespace martlet::english
