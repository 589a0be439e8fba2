// Reads a source's calendar from its data: what happened on each date, when its fiscal year starts, and its time zone.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

// "shipped" for shipped_at and for Ship Date. Empty if the name holds no verb.
std::string participle_in(const DraftTable& table, const DraftColumn& column) {
  Words words = without("plain_date", column.reading.meaning);
  if (words.size() > 1)
    std::erase_if(words, [&](const auto& word) { return std::ranges::contains(table.subject, word); });
  const std::string name = join(words, "");
  if (is_a("participle", name)) return paired_with("participle", name);
  return words.size() == 1 && name.size() > 4 && name.ends_with("ed") ? name : "";
}

bool is_same_verb(const std::string& value, const std::string& verb) {
  const std::string said = lower(value);
  const auto same = [&](const std::string& form) {
    return replace_all(form, "ll", "l") == replace_all(verb, "ll", "l");
  };
  return same(said) || (is_a("participle", said) && same(paired_with("participle", said)));
}

// The values of a status that the rows with this date have, if the date is named as one, or is given for just those.
std::vector<std::string> statuses_dated(const DraftColumn& date, const DraftColumn& status, const std::string& verb) {
  const std::vector<std::string>& values = status.sample.values;
  for (const std::string& value : values) {
    if (!verb.empty() && is_same_verb(value, verb)) return {value};
  }
  if (!has_a("range_end", without("plain_date", date.reading.meaning))) return {};
  std::vector<std::array<std::size_t, 2>> rows(values.size() + 1);  // without and with the date
  for (std::size_t row = 0; row < date.sample.rows; ++row)
    ++rows[status.sample.codes[row]][date.sample.codes[row] == 0 ? 0 : 1];
  std::vector<std::string> dated;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (rows[at + 1][0] == 0 && is_a("ended", lower(values[at]))) dated.push_back(values[at]);
  }
  return dated;
}

void guess_verbs_of(DraftTable& table) {
  const auto status = std::ranges::find_if(table.columns, [](const DraftColumn& column) {
    return column.type == Type::text && column.sample.distinct <= most_listed_values &&
           ends_in_a("status", column.reading.meaning);
  });
  std::vector<std::string> taken;
  // A date that is named for a status has the first claim on it.
  for (const bool ends : {false, true}) {
    for (DraftColumn& column : table.columns) {
      const std::string verb = participle_in(table, column);
      if (!is_time(column.type) || !column.verbs.empty() || ends != (verb == "ended")) continue;
      if (!verb.empty()) column.verbs = {verb};
      std::vector<std::string> statuses;
      if (status != table.columns.end()) statuses = statuses_dated(column, *status, verb);
      // A ticket that is open now is not every ticket that was opened.
      std::erase_if(statuses, [&](const std::string& value) {
        return std::ranges::contains(taken, value) || has_a("beginning", {lower(value)});
      });
      for (const std::string& value : statuses) {
        if (!std::ranges::contains(column.verbs, lower(value)) && lower(value).ends_with("ed"))
          column.verbs.push_back(lower(value));
      }
      taken.append_range(statuses);
      if (!statuses.empty()) column.status_column = status->name;
      column.statuses = std::move(statuses);
      if (!column.verbs.empty() || !column.statuses.empty()) column.standing.kind = Standing::Kind::guess;
    }
  }
}

// The year in which a fiscal year ends, by its label: FY25, 2025, "2024-25" and "FY 2024/2025" all give 2025.
std::optional<int> year_in(const std::string& label) {
  const std::size_t last = label.find_last_of("0123456789");
  if (last == std::string::npos) return std::nullopt;
  const std::size_t first = label.find_last_not_of("0123456789", last) + 1;
  const std::size_t digits = last + 1 - first;
  if (digits != 2 && digits != 4) return std::nullopt;
  return static_cast<int>(*parse_integer(label.substr(first, digits))) + (digits == 2 ? 2000 : 0);
}

// The months on which a year could start, if every label's dates are to lie in the year that ends in it, or with
// `by_start` in the year that starts in it.
Result<std::vector<int>> possible_starts(const DraftTable& table, const DraftColumn& label, const Probe& probe,
                                         bool by_start) {
  const std::string name = probe.qualified(label.name);
  const std::string time = probe.qualified(table.columns[*table.own_time()].name);
  const ResultSet spans =
      TRY(probe.run(cat("SELECT ", name, ", min(", time, "), max(", time, ") FROM ", table.relation, " t WHERE ", name,
                        " IS NOT NULL AND ", time, " IS NOT NULL GROUP BY ", name, " LIMIT 200")));
  // The commonest first.
  std::vector<int> months{1, 4, 7, 10, 2, 9, 3, 5, 6, 8, 11, 12};
  for (const Row& row : spans.rows) {
    const auto year = year_in(to_text(row[0]));
    const auto first = Timestamp::parse(to_text(row[1]));
    const auto last = Timestamp::parse(to_text(row[2]));
    std::erase_if(months, [&](int month) {
      const auto start = year ? Date::of(month == 1 || by_start ? *year : *year - 1, month, 1) : std::nullopt;
      return !start || !first || !last || first->date() < *start || last->date() >= start->plus_months(12);
    });
  }
  return months;
}

}  // namespace

void guess_verbs(Draft& draft) {
  for (DraftTable& table : draft.tables) guess_verbs_of(table);
}

Status find_fiscal_year(Draft& draft, const Survey& survey) {
  for (const DraftTable& table : draft.tables) {
    if (!table.own_time() || !is_time(table.columns[*table.own_time()].type)) continue;
    for (const DraftColumn& column : table.columns) {
      const Words& words = column.reading.meaning;
      if (!has_a("fiscal", words) || !column.reading.says("year") || words.size() > 3 || is_time(column.type)) continue;
      std::vector<int> months = TRY(possible_starts(table, column, survey.probe, false));
      const bool by_start = months.empty();
      if (by_start) months = TRY(possible_starts(table, column, survey.probe, true));
      if (months.empty() || months[0] == 1) continue;
      draft.fiscal_year_start = {
          months[0],
          guess(cat(table.name, '.', column.name, " changes in this month", months.size() > 1 ? ", or near it" : "",
                    by_start
                        ? "; it names the year that starts then, but FY26 in a question is the one that ends in 2026"
                        : ""))};
      return {};
    }
  }
  return {};
}

void guess_time_zone(Draft& draft) {
  std::vector<Timestamp> times;
  for (const DraftTable& table : draft.tables) {
    // A column that is all in UTC, as a load time often is, says nothing of where the data is from.
    for (const DraftColumn& column : table.columns) {
      const auto is_local = [](const Timestamp& time) { return time.offset_seconds.value_or(0) != 0; };
      if (std::ranges::any_of(column.notation.offsets, is_local)) times.append_range(column.notation.offsets);
    }
  }
  if (times.empty()) return;
  for (const std::string& zone : words_of("zone")) {
    const auto fits = [&](const Timestamp& time) { return Timestamp::in_zone(time.utc_micros(), zone) == time; };
    if (!is_time_zone(zone) || !std::ranges::all_of(times, fits)) continue;
    draft.time_zone = {zone, guess("the data's offsets from UTC fit this zone, and maybe others")};
    return;
  }
}

}  // namespace martlet::profile
