#include "tools/metric_period.h"

#include "base/text.h"
#include "query/calendar.h"
#include "tools/metric_names.h"
#include "tools/tool_arguments.h"

namespace martlet::tools {
namespace {

using query::Period;
using query::TimeGrain;

constexpr std::int64_t most_steps_back = 1000;

std::optional<Period> written_period(const std::string& text) {
  const auto starting = [](const std::string& day, TimeGrain grain) -> std::optional<Period> {
    const auto start = Date::parse(day);
    return start ? std::optional(Period{start, query::stepped(*start, grain, 1)}) : std::nullopt;
  };
  if (text.size() == 4) return starting(text + "-01-01", TimeGrain::year);
  if (text.size() != 7) return starting(text, TimeGrain::day);
  if (text[5] != 'q') return starting(text + "-01", TimeGrain::month);
  if (text[6] < '1' || text[6] > '4') return std::nullopt;
  const int month = (text[6] - '1') * 3 + 1;
  return starting(cat(text.substr(0, 4), month < 10 ? "-0" : "-", month, "-01"), TimeGrain::quarter);
}

std::optional<TimeGrain> stretch_named(std::string_view name) {
  const auto grain = grain_named(name.ends_with('s') ? name.substr(0, name.size() - 1) : name);
  return grain && !query::is_cyclic(*grain) ? grain : std::nullopt;
}

std::optional<Period> relative_period(std::string_view text, const mart::Mart& mart, Date today) {
  constexpr std::string_view to_date = " to date";
  if (text == "all time") return Period{};
  if (text == "today" || text == "yesterday")
    return query::period_holding(today, TimeGrain::day, mart, text == "today" ? 0 : -1);
  if (text.ends_with(to_date)) {
    const auto grain = stretch_named(text.substr(0, text.size() - to_date.size()));
    return grain ? std::optional(Period{query::start_of(today, *grain, mart), today.plus_days(1)}) : std::nullopt;
  }
  const bool is_last = text.starts_with("last ");
  if (!is_last && !text.starts_with("this ")) return std::nullopt;
  text.remove_prefix(text.find(' ') + 1);
  if (const auto grain = stretch_named(text); grain && !text.ends_with('s'))
    return query::period_holding(today, *grain, mart, is_last ? -1 : 0);
  // Whole days, weeks or months, up to the one that holds today.
  const auto count = parse_integer(text.substr(0, text.find(' ')));
  const auto grain = stretch_named(text.substr(text.find(' ') + 1));
  if (!is_last || !grain || !count || *count < 1 || *count > most_steps_back) return std::nullopt;
  const Date end = query::start_of(today, *grain, mart);
  return Period{query::stepped(end, *grain, -static_cast<int>(*count)), end};
}

Result<Period> one_period(std::string_view given, const mart::Mart& mart, Date today) {
  const std::string text = replace_all(lower(trim(given)), "_", " ");
  if (text.empty()) return Period{};
  if (const auto period = written_period(text)) return *period;
  if (const auto period = relative_period(text, mart, today)) return *period;
  return bad_input(
      cat("unknown period ", in_quotes(trim(given)),
          "; write YYYY, YYYY-Qn, YYYY-MM, YYYY-MM-DD, FIRST..LAST, last month, this year or last 30 days"));
}

Result<Period> range(std::string_view first, std::string_view last, const mart::Mart& mart, Date today) {
  const auto start = TRY(one_period(first, mart, today)).start;
  const auto end = TRY(one_period(last, mart, today)).end;
  if (!start && !end) return bad_input("a period needs a first day or a last");
  if (start && end && *start >= *end) return bad_input("the period ends before it starts");
  return Period{start, end};
}

}  // namespace

Result<Period> period_in(const Json& given, const mart::Mart& mart, Date today) {
  if (const Json ends = unwrapped(given); ends.is(Json::Kind::object)) {
    const Json schema = Json::object({{"properties", Json::object({{"from", true}, {"to", true}})}});
    TRY(object_for(ends, schema, "a period"));
    const auto end = [&](std::string_view key) {
      return is_left_out(ends[key]) ? std::string() : text_of(ends[key], key);
    };
    const std::string first = TRY(end("from"));
    return range(first, TRY(end("to")), mart, today);
  }
  const std::string text = TRY(text_of(given, "period"));
  for (const std::string_view between : {"..", " to "}) {
    const std::size_t at = text.find(between);
    if (at != std::string::npos && lower(text).substr(at) != " to date")
      return range(text.substr(0, at), text.substr(at + between.size()), mart, today);
  }
  return one_period(text, mart, today);
}

}  // namespace martlet::tools
