// Finds tables whose rows hold from one date to another: type-2 history, and things such as subscriptions. Such a table
// answers with its current rows, so a pair of dates is not enough: a trip or a finished project has those too.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr double far_future = 47'000;  // days to the year 2098: an end beyond it stands for no end

// The name without the word for its side: "valid" for valid_from. Nothing if it has no such word.
std::optional<Words> range_name(const DraftColumn& column, std::string_view side) {
  const Words words = without("plain_date", column.reading.meaning);
  if (!has_a(side, words)) return std::nullopt;
  return without(side, words);
}

std::optional<Validity> range_of(const DraftTable& table) {
  std::optional<Validity> found;
  for (std::size_t from = 0; from < table.columns.size(); ++from) {
    const DraftColumn& start = table.columns[from];
    auto name = range_name(start, "range_start");
    if (!name && without("plain_date", start.reading.meaning) == Words{"effective"}) name = Words{"effective"};
    if (!name || !is_time(start.type) || start.sample.nulls * 20 > start.sample.rows) continue;
    for (std::size_t to = 0; to < table.columns.size(); ++to) {
      const auto other = range_name(table.columns[to], "range_end");
      if (!other || !is_time(table.columns[to].type)) continue;
      if (without("in_force", *other) != without("in_force", *name)) continue;
      // Not a trial's or a billing period's dates, which are of a part of the thing.
      const Words rest = without("in_force", *name);
      const bool is_own = std::ranges::all_of(rest, [&](const std::string& word) {
        return std::ranges::contains(table.subject, word) || is_a("held_over_time", word);
      });
      if (is_own && (!found || has_a("in_force", *name))) found = Validity{from, to};
    }
  }
  return found;
}

// A subscription with no `end` runs from its start, or its creation, until it is cancelled.
std::optional<Validity> lifetime_of(const DraftTable& table) {
  const auto dated = [&](std::string_view word_class) -> std::optional<std::size_t> {
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
      const Words words = without("plain_date", table.columns[at].reading.meaning);
      if (is_time(table.columns[at].type) && words.size() == 1 && is_a(word_class, words[0])) return at;
    }
    return std::nullopt;
  };
  const auto from = dated("range_start").or_else([&] { return dated("creation"); });
  const auto to = dated("range_end").or_else([&] { return dated("lapse"); });
  if (!from || !to || !ends_in_a("held_over_time", table.subject)) return std::nullopt;
  return Validity{*from, *to};
}

bool is_open_ended(const ColumnSample& end, std::size_t row) {
  return end.point(row).value_or(far_future) >= far_future;
}

bool is_own_id(const DraftTable& table, const DraftColumn& id) {
  const Words subject = without("history", table.subject);
  return id.reading.stem.empty() || same_words(id.reading.stem, subject) || abbreviates(id.reading.stem, subject);
}

// The id that has several rows, one after another. Unless `by_any_name`, it is named after the table.
Result<std::optional<std::size_t>> versioned_id(const DraftTable& table, const Validity& range, const Survey& survey,
                                                bool by_any_name) {
  const ColumnSample& end = table.columns[range.to].sample;
  for (std::size_t id = 0; id < table.columns.size(); ++id) {
    const DraftColumn& column = table.columns[id];
    if (!column.is_identifier() || column.sample.nulls > 0 || table.key_columns() == Columns{id}) continue;
    if (!by_any_name && !is_own_id(table, column)) continue;
    std::vector<bool> has_open_row(column.sample.distinct + 1);
    bool one_each = true;
    for (std::size_t row = 0; row < end.rows && one_each; ++row) {
      if (!is_open_ended(end, row)) continue;
      one_each = !has_open_row[column.sample.codes[row]];
      has_open_row[column.sample.codes[row]] = true;
    }
    if (!one_each) continue;
    const std::string from = survey.probe.dialect().quote_name(table.columns[range.from].name);
    const std::string to = survey.probe.dialect().quote_name(table.columns[range.to].name);
    const std::int64_t overlaps = TRY(survey.probe.count(
        cat("(SELECT t.", to, " AS ends, lead(t.", from, ") OVER (PARTITION BY ", survey.probe.qualified(column.name),
            " ORDER BY t.", from, ", t.", to, ") AS next_starts FROM ", table.relation,
            " t) versions WHERE next_starts IS NOT NULL AND (ends IS NULL OR ends > next_starts)")));
    if (overlaps == 0 && TRY(survey.probe.repeats(Survey::whole(table, {id}))) > 0) return id;
  }
  return std::nullopt;
}

// Versions follow one another at once, where one car's hires leave days between them.
bool leaves_no_gaps(const DraftTable& table, const Validity& range, std::size_t id) {
  const ColumnSample& ids = table.columns[id].sample;
  std::set<std::pair<std::uint16_t, double>> starts;
  for (std::size_t row = 0; row < ids.rows; ++row)
    starts.emplace(ids.codes[row], table.columns[range.from].sample.point(row).value_or(0));
  std::size_t followed = 0;
  for (std::size_t row = 0; row < ids.rows; ++row) {
    const auto end = table.columns[range.to].sample.point(row);
    if (end && (starts.contains({ids.codes[row], *end}) || starts.contains({ids.codes[row], *end + 1}))) ++followed;
  }
  return followed >= 5 && followed * 10 >= (ids.rows - ids.distinct) * 9;
}

// With several rows that follow one another, do they meet on one day, or does the next start the day after?
bool ends_on_last_day(const DraftTable& table, const Validity& range) {
  const DraftColumn& start = table.columns[range.from];
  const DraftColumn& end = table.columns[range.to];
  if (end.type != Type::date) return false;
  std::size_t meet = 0;
  std::size_t follow = 0;
  for (const DraftColumn& id : table.columns) {
    if (!id.is_identifier() || id.sample.unique()) continue;
    std::set<std::pair<std::uint16_t, double>> starts;
    for (std::size_t row = 0; row < id.sample.rows; ++row)
      starts.emplace(id.sample.codes[row], start.sample.point(row).value_or(0));
    for (std::size_t row = 0; row < id.sample.rows; ++row) {
      const auto day = end.sample.point(row);
      if (!day || day == start.sample.point(row)) continue;
      meet += starts.count({id.sample.codes[row], *day});
      follow += starts.count({id.sample.codes[row], *day + 1});
    }
  }
  return follow > 2 * meet;
}

}  // namespace

Status find_validity(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  std::optional<Validity> range = range_of(table).or_else([&] { return lifetime_of(table); });
  if (!range || table.rows == 0) return {};
  const DraftColumn& start = table.columns[range->from];
  const DraftColumn& end = table.columns[range->to];
  const std::string from = survey.probe.qualified(start.name);
  const std::string to = survey.probe.qualified(end.name);
  const std::string never = draft.dialect.date_literal(*Date::of(2099, 1, 1));
  const std::vector<std::int64_t> rows = TRY(
      survey.probe.totals({rows_where(cat(to, " IS NULL OR ", to, " >= ", never)), rows_where(cat(to, " < ", from))},
                          cat(table.relation, " t")));
  const std::int64_t open = rows[0];
  const std::int64_t backwards = rows[1];
  if (open == 0 || backwards * 50 > table.rows) return {};

  range->thing = TRY(versioned_id(table, *range, survey, false));
  const bool named_so = has_a("in_force", start.reading.meaning) || has_a("history", table.subject);
  const bool is_held = ends_in_a("held_over_time", table.subject) || table.has_column("recurring");
  // A customer's subscriptions may follow one another too, and are no versions of the customer.
  if (!range->thing && !is_held && (named_so || table.has_column("current") || draft.tables.size() == 1)) {
    const auto thing = TRY(versioned_id(table, *range, survey, true));
    if (thing && (named_so || table.has_column("current") || leaves_no_gaps(table, *range, *thing)))
      range->thing = thing;
  }
  if (!range->thing && !named_so && !is_held) return {};
  const ResultSet last = TRY(survey.probe.run(cat("SELECT max(", to, ") FROM ", table.relation, " t")));
  if (const auto time = Timestamp::parse(to_text(last.rows.at(0).at(0))); time && time->date().days >= far_future) {
    range->open_end = time->date().text();
  }
  range->inclusive = ends_on_last_day(table, *range);
  table.validity = {*range, guess(cat("only rows in force count; ", open, " of ", table.rows, " have no end"))};
  const Words thing = without("history", table.subject);
  const auto holds_them = [&](const DraftTable& other) {
    return &other != &table && other.subject == thing && other.identity();
  };
  if (range->thing && is_own_id(table, table.columns[*range->thing]) && !thing.empty() &&
      std::ranges::none_of(draft.tables, holds_them)) {
    table.validity->value.is_joined_to = true;
    table.subject = thing;
  }
  if (!range->thing || (table.key && table.key->standing.kind == Standing::Kind::fact)) return {};
  const Columns key{*range->thing, range->from};
  if (table.key_columns().size() != 1 && TRY(survey.probe.key_fault(survey.checked(table, key))).empty()) {
    table.key = {key, guess()};
  }
  return {};
}

}  // namespace martlet::profile
