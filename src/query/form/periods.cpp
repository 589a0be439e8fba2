#include "query/form/periods.h"

#include "base/text.h"
#include "query/calendar.h"
#include "query/form/constructs.h"

namespace martlet::query {
namespace {

constexpr std::int64_t most_steps_back = 1000;

std::optional<Period> written_period(const std::string& text) {
  const auto starting = [](const std::string& day, TimeGrain grain) -> std::optional<Period> {
    const auto start = Date::parse(day);
    return start ? std::optional(Period{start, stepped(*start, grain, 1)}) : std::nullopt;
  };
  if (text.size() == 4) return starting(text + "-01-01", TimeGrain::year);
  if (text.size() != 7) return starting(text, TimeGrain::day);
  if (text[5] != 'q') return starting(text + "-01", TimeGrain::month);
  if (text[6] < '1' || text[6] > '4') return std::nullopt;
  const int month = (text[6] - '1') * 3 + 1;
  return starting(cat(text.substr(0, 4), month < 10 ? "-0" : "-", month, "-01"), TimeGrain::quarter);
}

std::optional<TimeGrain> stretch_named(std::string_view name) {
  const Construct* named = construct_named(name.ends_with('s') ? name.substr(0, name.size() - 1) : name);
  if (named == nullptr || named->kind != Construct::Kind::grain) return std::nullopt;
  const auto grain = static_cast<TimeGrain>(named->variant);
  return is_cyclic(grain) ? std::nullopt : std::optional(grain);
}

std::optional<Period> relative_period(std::string_view text, const mart::Mart& mart, Date today) {
  constexpr std::string_view to_date = " to date";
  if (text == "all time") return Period{};
  if (text == "today" || text == "yesterday")
    return period_holding(today, TimeGrain::day, mart, text == "today" ? 0 : -1);
  if (text.ends_with(to_date)) {
    const auto grain = stretch_named(text.substr(0, text.size() - to_date.size()));
    return grain ? std::optional(Period{start_of(today, *grain, mart), today.plus_days(1)}) : std::nullopt;
  }
  const bool is_last = text.starts_with("last ");
  if (!is_last && !text.starts_with("this ")) return std::nullopt;
  text.remove_prefix(text.find(' ') + 1);
  if (const auto grain = stretch_named(text); grain && !text.ends_with('s'))
    return period_holding(today, *grain, mart, is_last ? -1 : 0);
  // Whole days, weeks or months, up to the one that holds today.
  const auto count = parse_integer(text.substr(0, text.find(' ')));
  const auto grain = stretch_named(text.substr(text.find(' ') + 1));
  if (!is_last || !grain || !count || *count < 1 || *count > most_steps_back) return std::nullopt;
  const Date end = start_of(today, *grain, mart);
  return Period{stepped(end, *grain, -static_cast<int>(*count)), end};
}

Result<Period> one_period(std::string_view given, const mart::Mart& mart, Date today) {
  const std::string text = replace_all(lower(trim(given)), "_", " ");
  if (text.empty()) return Period{};
  if (const auto period = written_period(text)) return *period;
  if (const auto period = relative_period(text, mart, today)) return *period;
  return bad_input(
      cat("unknown period ", in_quotes(shortened(trim(given), 100)),
          "; write YYYY, YYYY-Qn, YYYY-MM, YYYY-MM-DD, FIRST..LAST, last month, this year or last 30 days"));
}

Result<Period> period_between(std::string_view first, std::string_view last, const mart::Mart& mart, Date today) {
  const auto start = TRY(one_period(first, mart, today)).start;
  const auto end = TRY(one_period(last, mart, today)).end;
  if (!start && !end) return bad_input("a period needs a first day or a last");
  if (start && end && *start >= *end) return bad_input("the period ends before it starts");
  return Period{start, end};
}

}  // namespace

Result<Period> period_named(std::string_view text, const mart::Mart& mart, Date today) {
  for (const std::string_view between : {"..", " to "}) {
    const std::size_t at = text.find(between);
    if (at != std::string::npos && lower(trim(text.substr(at))) != "to date")
      return period_between(text.substr(0, at), text.substr(at + between.size()), mart, today);
  }
  return one_period(text, mart, today);
}

std::string period_text(const Period& period) {
  if (!period.start && !period.end) return "all time";
  const std::string first = period.start ? period.start->text() : "";
  if (period.start) {
    const std::string year = first.substr(0, 4);
    for (const std::string& text :
         {year, cat(year, "-Q", (period.start->month() + 2) / 3), first.substr(0, 7), first}) {
      if (written_period(lower(text)) == period) return text;
    }
  }
  return cat(first, "..", period.end ? period.end->plus_days(-1).text() : "");
}

}  // namespace martlet::query
