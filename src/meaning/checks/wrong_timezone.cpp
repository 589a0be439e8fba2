// wrong_timezone: days or bounds cut in a zone other than the caller's, which is the session's.
//
//   flags        SELECT CAST(scanned_at AT TIME ZONE 'UTC' AS DATE), count(*) FROM scans GROUP BY 1
//   lets pass    SELECT CAST(scanned_at AS DATE), count(*) FROM scans GROUP BY 1
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/vocabulary.h"
#include "sql/rules/semantics.h"

namespace martlet::meaning {
namespace {

struct Conversion {
  const sql::Expr* value = nullptr;
  const sql::Expr* zone = nullptr;
};

std::optional<Conversion> conversion_of(const sql::Expr& expr) {
  if (const auto* binary = expr.as<sql::Binary>(); binary != nullptr && binary->op == sql::BinaryOp::at_time_zone) {
    return Conversion{binary->left, binary->right};
  }
  const auto* call = expr.as<sql::Call>();
  if (!is_call(call, {"timezone", "at_timezone", "with_timezone"}) || call->arguments.size() != 2) return std::nullopt;
  const sql::Expr* first = call->arguments[0].value;
  const sql::Expr* second = call->arguments[1].value;
  return call->function == "timezone" ? Conversion{second, first} : Conversion{first, second};
}

// Zones have several names, so they are told apart by their clocks, in winter, in summer, and between the dates on
// which different countries change them.
bool keep_same_time(std::string_view a, std::string_view b) {
  if (iequals(a, b)) return true;
  if (iequals(a, "utc") || a == "Z" || a == "+00:00") a = "UTC";
  if (!is_time_zone(a)) return false;
  return std::ranges::all_of(std::array{1, 3, 7, 11}, [&](int month) {
    const std::int64_t instant = Date::of(2024, month, 20)->days * micros_per_day;
    return Timestamp::in_zone(instant, a) == Timestamp::in_zone(instant, b);
  });
}

bool is_edge_of_day(const Timestamp& moment) {
  const std::int64_t into_day = moment.micros - moment.date().days * micros_per_day;
  return into_day == 0 || into_day >= micros_per_day - micros_per_second;
}

// A literal with an offset, or with a zone's name after it.
std::optional<Timestamp> zoned_literal(std::string_view text) {
  if (const auto moment = Timestamp::parse(text)) return moment->offset_seconds ? moment : std::nullopt;
  const std::size_t space = text.rfind(' ');
  if (space == std::string_view::npos) return std::nullopt;
  const std::string_view zone = text.substr(space + 1);
  auto moment = Timestamp::parse(text.substr(0, space));
  if (!moment || !is_time_zone(zone)) return Timestamp::parse(cat(text.substr(0, space), zone));
  const auto guess = Timestamp::in_zone(moment->micros, zone).offset_seconds.value_or(0);
  moment->offset_seconds = Timestamp::in_zone(moment->micros - guess * micros_per_second, zone).offset_seconds;
  return moment;
}

bool question_names(const Analysis& analysis, std::string_view zone) {
  return mentions(analysis.question(), zone.substr(zone.rfind('/') + 1));
}

// The caller's zone may be read from a column that the caller may not.
std::string own_zone(const Analysis& analysis, const std::string& zone) {
  const auto* column = std::get_if<mart::ColumnId>(&analysis.mart().time_zone);
  const bool is_shown = column == nullptr || analysis.policy().column_access(*column) == bind::Access::visible;
  return cat("the caller's days are those of ", is_shown ? zone : "another zone");
}

using Zones = sql::Semantics::Zones;
Zones zones_of(const Analysis& analysis) { return analysis.dialect()->semantics.cuts_days_in; }

std::string in_session_zone(const Analysis& analysis, const sql::Expr& value) {
  const std::string text = analysis.written(value);
  return zones_of(analysis) == Zones::stored ? cat("at_timezone(", text, ", current_timezone())") : text;
}

// A converted value that is only shown cuts nothing, and nor does one that Trino converts again.
bool cuts_days(const Analysis& analysis, const Site& site, const Conversion& conversion) {
  if (site.parent == nullptr && site.frame->parent == nullptr) return false;
  const bool converted_again = site.parent != nullptr && conversion_of(*site.parent->expr);
  if (converted_again && zones_of(analysis) == Zones::stored) return false;
  const auto literal = analysis.literal(analysis.term(*site.frame, conversion.value));
  const auto moment = Timestamp::parse(literal.value_or(""));
  return !moment || is_edge_of_day(*moment);
}

void check_conversion(Analysis& analysis, const Site& site, const Conversion& conversion) {
  const auto zone = analysis.literal(analysis.term(*site.frame, conversion.zone));
  if (!zone || !cuts_days(analysis, site, conversion) || question_names(analysis, *zone)) return;
  if (site.parent != nullptr) {
    const auto next = conversion_of(*site.parent->expr);
    const auto next_zone = next ? analysis.literal(analysis.term(*site.frame, next->zone)) : std::nullopt;
    if (next_zone && question_names(analysis, *next_zone)) return;
  }
  const auto own = analysis.lookup().time_zone();
  if (!own || keep_same_time(*zone, *own)) return;
  const std::string plain = in_session_zone(analysis, *conversion.value);
  analysis.report(site.expr->span,
                  cat("this cuts days in ", analysis.written(*conversion.zone), ", but ", own_zone(analysis, *own),
                      "; write ", plain, " in its place, as the session is in that zone"),
                  {plain});
}

void check_bound(Analysis& analysis, const Comparison& comparison) {
  if ((!comparison.is_lower_bound() && !comparison.is_upper_bound()) || comparison.others.size() != 1) return;
  const sql::Expr& bound = *comparison.others.front();
  const auto text = analysis.literal(analysis.term(comparison.frame(), &bound));
  constexpr std::size_t bare_date = 10;
  const auto moment = text && text->size() > bare_date ? zoned_literal(*text) : std::nullopt;
  if (!moment || !moment->offset_seconds || !is_edge_of_day(*moment)) return;
  const auto columns = analysis.table_columns(analysis.term(comparison.frame(), comparison.subject));
  const auto is_zoned = [&](Term column) {
    return analysis.mart().column(*column.column_id()).type == Type::timestamptz;
  };
  if (std::ranges::none_of(columns, is_zoned) || has_word(analysis.question(), {"utc", "gmt"})) return;
  const auto own = analysis.lookup().time_zone();
  if (!own || is_edge_of_day(Timestamp::in_zone(moment->utc_micros(), *own))) return;
  const std::string local =
      cat("TIMESTAMP ", analysis.dialect().quote_text(replace_all(Timestamp{moment->micros}.text(), "T", " ")));
  analysis.report(
      bound.span,
      cat(analysis.written(bound), " is midnight in its own zone, but ", own_zone(analysis, *own), "; write ", local),
      {local});
}

// The value from which a cast or a call takes a day or an hour without regard to the session's zone, or null.
// SQLite's functions work in UTC, and Trino's in the zone that each value was stored with.
const sql::Expr* cut_outside_session(const Analysis& analysis, const Site& site) {
  const auto* call = site.as<sql::Call>();
  if (zones_of(analysis) == Zones::utc) {
    if (is_call(call, {"date"}) && call->arguments.size() == 1) return call->arguments.front().value;
    if (!is_call(call, {"strftime"}) || call->arguments.size() != 2) return nullptr;
    return analysis.literal(analysis.term(*site.frame, call->arguments.front().value)) == "%s"
               ? nullptr
               : call->arguments.back().value;
  }
  if (const auto* cast = site.as<sql::Cast>()) return iequals(cast->type.text, "date") ? cast->operand : nullptr;
  if (call == nullptr || call->arguments.empty()) return nullptr;
  if (is_call(call, {"date_trunc", "extract"})) return call->arguments.back().value;
  const bool cuts = is_call(call, {"date", "date_format", "format_datetime", "year", "quarter", "month", "week", "day",
                                   "day_of_month", "day_of_week", "hour"});
  return cuts ? call->arguments.front().value : nullptr;
}

void check_cut(Analysis& analysis, const Site& site) {
  const sql::Expr* value = cut_outside_session(analysis, site);
  const auto column = analysis.resolved(*site.frame, value).column_id();
  if (!column || analysis.mart().column(*column).type != Type::timestamptz || question_names(analysis, "UTC")) return;
  const auto own = analysis.lookup().time_zone();
  if (!own || keep_same_time("UTC", *own)) return;
  const bool in_utc = zones_of(analysis) == Zones::utc;
  analysis.report(
      site.expr->span,
      cat(name_of(analysis.dialect()), " cuts ", analysis.name(*column),
          in_utc ? " in UTC" : " in the zone that it was stored with", ", but ", own_zone(analysis, *own),
          in_utc ? "; add the argument 'localtime' after " : "; write ", in_session_zone(analysis, *value)));
}

}  // namespace

void check_wrong_timezone(Analysis& analysis) {
  for (const Site* site : analysis.sites()) {
    const auto conversion = conversion_of(*site->expr);
    if (conversion && !analysis.full()) check_conversion(analysis, *site, *conversion);
  }
  if (!analysis.reads_column([](const mart::Column& column) { return column.type == Type::timestamptz; })) return;
  for_each_comparison(analysis.sites(), [&](const Comparison& comparison) {
    if (!analysis.full()) check_bound(analysis, comparison);
  });
  if (zones_of(analysis) == Zones::session) return;
  for (const Site* site : analysis.sites()) {
    if (!analysis.full()) check_cut(analysis, *site);
  }
}

}  // namespace martlet::meaning
