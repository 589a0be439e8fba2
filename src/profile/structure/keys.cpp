// Finds a table's grain. In a small table many columns are unique by chance, so a key needs a reason besides: its name,
// its place, or that chance would have brought repeats.
#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t widest_key = 4;
constexpr std::size_t most_key_parts = 12;  // columns that composite keys are made from
constexpr std::size_t most_tries = 8;       // queries, each over the whole table
constexpr std::int64_t trial_rows = 200'000;

bool is_identifier(const DraftColumn& column) {
  return column.reading.ending != ColumnName::Ending::none && column.type != Type::real && !is_time(column.type);
}

bool names_own_table(const DraftTable& table, const DraftColumn& column) {
  const Words& stem = column.reading.stem;
  const bool shortened = stem.size() > 1 && table.subject.size() > 2 && stem.front() == table.subject.front() &&
                         stem.back() == table.subject.back();
  return is_identifier(column) &&
         (stem.empty() || shortened || same_words(stem, table.subject) || abbreviates(stem, table.subject));
}

bool names_other_table(const Draft& draft, const DraftTable& table, const DraftColumn& column) {
  const Words& stem = column.reading.stem;
  return std::ranges::any_of(draft.tables, [&](const DraftTable& other) {
    return &other != &table && (same_words(stem, other.subject) || ends_with_words(stem, other.subject) ||
                                abbreviates(stem, other.subject));
  });
}

// Single columns that are unique in the sample and look the part, the likeliest first.
std::vector<Columns> single_keys(const Draft& draft, const DraftTable& table) {
  std::vector<Columns> own;
  std::vector<Columns> others;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const DraftColumn& column = table.columns[index];
    if (!column.sample.unique()) continue;
    const bool leads = index == 0 && table.rows > 1;
    if (names_own_table(table, column)) {
      own.push_back({index});
    } else if (is_identifier(column) && table.rows > 1 && !names_other_table(draft, table, column)) {
      const bool paired = table.columns.size() == 2 && is_identifier(table.columns[1 - index]);
      if (!paired && (leads || ends_with_words(table.subject, column.reading.stem) || table.rows >= 100)) {
        others.push_back({index});
      }
    } else if (leads && column.type == Type::text && !is_identifier(column)) {
      if (same_words(column.reading.words, table.subject) || ends_in_a("label", column.reading.words) ||
          draft.tables.size() > 1) {
        others.push_back({index});
      }
    }
  }
  own.append_range(others);
  for (std::size_t index = 0; index < table.columns.size() && table.rows >= 20; ++index) {
    const DraftColumn& column = table.columns[index];
    if (column.sample.unique() && column.holds_codes() && !names_other_table(draft, table, column) &&
        !std::ranges::contains(own, Columns{index})) {
      own.push_back({index});
    }
  }
  return own;
}

// A leading date, year or foreign key: the table has one row for each day, or for each row of another table.
std::optional<Columns> leading_key(const DraftTable& table) {
  const DraftColumn& column = table.columns.front();
  const bool is_period = column.type == Type::date || ends_in_a("position", column.reading.words);
  if (!column.sample.unique() || table.rows < (is_period ? 24 : 2)) return std::nullopt;
  if (is_period || is_identifier(column)) return Columns{0};
  return std::nullopt;
}

// Identifiers first, then dates and positions, then categories, then identifiers that may be null.
Columns key_parts(const DraftTable& table) {
  const auto rank = [](const DraftColumn& column) {
    if (column.sample.distinct < 2) return 0;
    if (column.sample.nulls > 0) return is_identifier(column) ? 4 : 0;
    if (is_identifier(column)) return 1;
    if (is_time(column.type)) return 2;
    if (column.type == Type::integer) return has_a("position", column.reading.words) && !column.reading.plural ? 2 : 0;
    return column.type == Type::text && column.sample.distinct * 2 <= column.sample.rows ? 3 : 0;
  };
  Columns parts;
  for (const int wanted : {1, 2, 3, 4}) {
    for (std::size_t index = 0; index < table.columns.size() && parts.size() < most_key_parts; ++index) {
      if (rank(table.columns[index]) == wanted) parts.push_back(index);
    }
  }
  return parts;
}

bool is_no_accident(const DraftTable& table, const Columns& columns) {
  const auto links = [&](std::size_t column) {
    return is_identifier(table.columns[column]) && table.columns[column].sample.nulls == 0;
  };
  return (columns == Columns{0, 1} && links(0) && links(1)) || expected_repeats(table, columns) >= 3;
}

void add_combinations(std::span<const std::size_t> parts, std::size_t more, Columns& chosen,
                      std::vector<Columns>& out) {
  if (more == 0) {
    out.push_back(chosen);
    std::ranges::sort(out.back());
    return;
  }
  for (std::size_t index = 0; index < parts.size(); ++index) {
    chosen.push_back(parts[index]);
    add_combinations(parts.subspan(index + 1), more - 1, chosen, out);
    chosen.pop_back();
  }
}

std::vector<Columns> composite_keys(const DraftTable& table) {
  std::vector<Columns> combinations;
  Columns chosen;
  const Columns parts = key_parts(table);
  for (std::size_t width = 2; width <= widest_key; ++width) add_combinations(parts, width, chosen, combinations);
  // The narrowest first, and of those the least likely to be unique by chance.
  std::ranges::stable_sort(combinations, {}, [&](const Columns& columns) {
    return std::pair(columns.size(), -expected_repeats(table, columns));
  });
  std::vector<Columns> keys;
  for (Columns& columns : combinations) {
    if (keys.size() == most_tries) break;
    if (is_no_accident(table, columns) && sampled_repeats(table, columns, 1) == 0) keys.push_back(std::move(columns));
  }
  return keys;
}

Status try_keys(DraftTable& table, const std::vector<Columns>& candidates, const Survey& survey) {
  for (const Columns& columns : candidates) {
    // Most wrong guesses fail early, which spares a pass over a large table.
    if (table.rows > trial_rows && TRY(survey.probe.repeats(Survey::first(trial_rows, table, columns))) > 0) continue;
    if (TRY(survey.probe.key_fault(survey.checked(table, columns))).empty()) {
      table.key = {columns, table.rows > 0 ? guess() : suggestion("no rows to check it on")};
      break;
    }
  }
  return {};
}

}  // namespace

std::size_t sampled_repeats(const DraftTable& table, const Columns& columns, std::size_t most) {
  static_assert(widest_key <= 4, "a row's codes must fit one integer");
  std::unordered_set<std::uint64_t> seen;
  std::size_t repeats = 0;
  for (std::size_t row = 0; row < table.columns.front().sample.rows && repeats < most; ++row) {
    std::uint64_t packed = 0;
    for (const std::size_t column : columns) packed = packed << 16 | table.columns[column].sample.codes[row];
    if (!seen.insert(packed).second) ++repeats;
  }
  return repeats;
}

double expected_repeats(const DraftTable& table, const Columns& columns) {
  const auto rows = static_cast<double>(table.columns.front().sample.rows);
  double pairs = rows * (rows - 1) / 2;
  for (const std::size_t column : columns) {
    if (table.columns[column].sample.unique()) return 0;
    pairs /= static_cast<double>(table.columns[column].sample.distinct);
  }
  return pairs;
}

Status find_key(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  if (table.key) {
    const std::string fault = TRY(survey.probe.key_fault(survey.checked(table, table.key->value)));
    if (fault.empty()) return {};
    draft.left_out.push_back(cat("the key of ", table.name, ": the data has ", fault));
    table.key.reset();
  }
  if (const auto declared = table.find_columns(table.source.primary_key)) {
    table.key = {*declared, {}};
    return {};
  }
  std::vector<Columns> candidates = single_keys(draft, table);
  for (const auto& names : table.source.unique_keys) {
    if (const auto declared = table.find_columns(names)) candidates.push_back(*declared);
  }
  TRY(try_keys(table, candidates, survey));
  if (table.key) return {};
  candidates = composite_keys(table);
  if (const auto leading = leading_key(table)) candidates.push_back(*leading);
  return try_keys(table, candidates, survey);
}

}  // namespace martlet::profile
