// The settings at the top of a mart file: its version, calendar, limits and checks.
#include <algorithm>

#include "base/host.h"
#include "base/text.h"
#include "language/calendar.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/sections.h"

namespace martlet::mart {
namespace {

constexpr std::int64_t max_rows = 1'000'000'000;
constexpr std::int64_t max_megabytes = 100'000'000;
constexpr double max_seconds = 7 * 86'400;

// Comes before the keys are checked, since a newer format may have keys that this one lacks.
Status check_version(const Node& root, const std::string& path) {
  const std::string first_line = cat("\"martlet: ", format_version, '"');
  if (root.blank()) return bad_input(cat("the file is empty; a mart file starts with ", first_line), {path, 1});
  if (!root.is(Node::Kind::map))
    return bad_input(cat("this is not a mart file, which starts with ", first_line), root.place);
  const Node& version = root["martlet"];
  if (!version.given()) {
    if (root["tables"].given()) TRY(check_keys(root, keys::mart));
    return bad_input(cat("the format version is missing; start the file with ", first_line), root.place);
  }
  const double number = parse_double(version.text).value_or(0);
  if (number == format_version) return {};
  if (number > format_version) {
    return bad_input(cat("format version ", version.text, " is newer than this Martlet, which reads version ",
                         format_version, "; upgrade Martlet"),
                     version.place);
  }
  return bad_input(cat("unknown format version ", shown(version.text), "; write ", first_line), version.place);
}

Status read_calendar(const Node& root, Mart& mart) {
  if (const Node& today = root["today"]; today.given()) {
    mart.today = Date::parse(TRY(text_of(today)));
    if (!mart.today)
      return bad_input(cat("\"today\" takes a real date as YYYY-MM-DD, not ", shown(today.text)), today.place);
  }
  if (root["week_start"].given()) mart.week_start = TRY(choice_of(root["week_start"], language::weekdays));
  const Node& month = root["fiscal_year_start"];
  const bool by_name = !month.text.empty() && is_ascii_letter(month.text.front());
  mart.fiscal_year_start = by_name ? TRY(choice_of(month, language::months)) + 1 : TRY(integer_or(month, 1, 1, 12));
  return {};
}

Result<Limits> limits_of(const Node& node) {
  TRY(check_keys(node, keys::limits));
  Limits limits;
  limits.rows = TRY(integer_or(node["rows"], limits.rows, 1, max_rows));
  limits.memory_mb = TRY(integer_or(node["memory_mb"], limits.memory_mb, 1, max_megabytes));
  limits.result_mb = TRY(integer_or(node["result_mb"], limits.result_mb, 1, max_megabytes));
  if (const Node& seconds = node["seconds"]; seconds.given()) {
    limits.seconds = parse_double(seconds.text).value_or(0);
    if (limits.seconds > 0 && limits.seconds <= max_seconds) return limits;
    return bad_input(cat("\"seconds\" takes a number above 0 and up to ", max_seconds, ", not ", shown(seconds.text)),
                     seconds.place);
  }
  return limits;
}

Result<Severity> severity_of(const Node& node) {
  // Tools that follow YAML 1.1 rewrite a bare `off` as `false`.
  if (flag_or(node, true) == false) return Severity::off;
  constexpr std::string_view names[] = {"off", "warn", "refuse"};
  constexpr Severity severities[] = {Severity::off, Severity::warn, Severity::refuse};
  return severities[TRY(choice_of(node, names))];
}

Result<std::string> zone_of(const Node& node) {
  std::string name = TRY(text_of(node));
  if (is_time_zone(name)) return name;
  const std::vector<std::string> zones = host::zone_names();
  const std::string spelled = replace_all(name, " ", "_");
  const auto same = std::ranges::find_if(zones, [&](const std::string& zone) { return iequals(zone, spelled); });
  if (same != zones.end()) return *same;
  return bad_input(cat("unknown time zone ", shown(name), "; it takes an IANA name, such as Europe/Paris or UTC"),
                   node.place, nearest(spelled, zones, 1));
}

}  // namespace

Status read_options(const Node& root, Mart& mart) {
  TRY(check_version(root, mart.path));
  TRY(check_keys(root, keys::mart));
  mart.name = TRY(prose_of(root["name"]));
  mart.description = TRY(prose_of(root["description"]));
  TRY(read_calendar(root, mart));
  if (root["documents"].given()) mart.documents = TRY(text_of(root["documents"]));
  mart.limits = TRY(limits_of(root["limits"]));
  for (const std::string& function : TRY(texts_of(root["functions"]))) mart.functions.push_back(lower(function));
  TRY(check_keys(root["findings"], keys::findings));
  for (const Node& finding : root["findings"].children) mart.findings[finding.key] = TRY(severity_of(finding));
  return {};
}

Status read_time_zone(const Node& root, Mart& mart) {
  const Node& zone = root["timezone"];
  if (zone.is(Node::Kind::map)) {
    mart.time_zone = TRY(qualified_column_of(mart, *TRY(sole_member(zone, keys::from_column))));
  } else if (zone.given()) {
    mart.time_zone = TRY(zone_of(zone));
  }
  return {};
}

}  // namespace martlet::mart
