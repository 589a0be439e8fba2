// Finds yes-or-no columns, and the rows that they or a date mark as deleted, made for tests, or replaced.
#include <algorithm>

#include "base/text.h"
#include "profile/survey.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"

namespace martlet::profile {
namespace {

bool is_named_as_flag(const DraftColumn& column) {
  const Words& words = column.reading.meaning;
  return !words.empty() && (is_a("flag_opening", words.front()) || ends_in_a("flag_ending", words));
}

// A count that has not yet passed one is no flag.
bool may_hold_bits(const DraftColumn& column) {
  const auto is_bit = [](double point) { return point == 0 || point == 1; };
  const Words& words = column.reading.meaning;
  if (!column.is_measure() || column.sample.points.empty() || !std::ranges::all_of(column.sample.points, is_bit))
    return false;
  if (is_named_as_flag(column) || has_a("dead_row", words)) return true;
  return column.sample.distinct == 2 &&
         (!column.reading.plural || (column.sample.rows > 100 && column.sample.chance_of_agreeing() < 0.8)) &&
         !has_a("tally", words) && !has_a("amount", words) && !has_a("tally_opening", words) &&
         !has_a("money", words) && !has_a("trait", words);
}

bool is_answer(const std::string& value) {
  return value.empty() || is_a("yes", lower(value)) || is_a("no", lower(value));
}

// Where there is only "Y", a blank is no.
std::optional<Flag> text_flag(const std::string& name, const std::vector<std::string>& values, Dialect dialect) {
  std::vector<std::string> yes;
  std::vector<std::string> no;
  for (const std::string& value : values) {
    if (!is_answer(value)) return std::nullopt;
    (is_a("yes", lower(value)) ? yes : no).push_back(dialect.quote_text(value));
  }
  if (yes.empty()) return std::nullopt;
  const auto test = [&](const std::vector<std::string>& literals) {
    return literals.size() == 1 ? cat(name, " = ", literals[0]) : cat(name, " IN (", join(literals, ", "), ')');
  };
  return Flag{test(yes), no.empty() ? cat(name, " IS NULL") : test(no)};
}

bool may_be_text_flag(const DraftColumn& column) {
  return column.type == Type::text && column.sample.distinct > 0 &&
         std::ranges::all_of(column.sample.values, is_answer);
}

// One reason for rows not to count.
struct Exclusion {
  std::string kept;           // SQL that is true of the other rows
  std::string rows;           // what they are, for a person
  double greatest_share = 1;  // of the table; any more, and the column means something else
  bool flows_down = false;
  std::string column;  // as `kept` names it
};

// What a column's name says besides "is", "at" and the table's own name.
Words marker_words(const DraftTable& table, const DraftColumn& column) {
  Words words = without("plain_date", without("flag_ending", without("flag_opening", column.reading.meaning)));
  words = without("marker_noise", std::move(words));
  if (words.size() > 1)
    std::erase_if(words, [&](const auto& word) { return std::ranges::contains(table.subject, word); });
  return words;
}

// Whether the flag is set on just one row of nearly every value of the id, and on no more of any.
bool marks_one_of_each(const ColumnSample& flag, const ColumnSample& id) {
  std::vector<int> marked(id.distinct + 1);
  for (std::size_t row = 0; row < id.rows; ++row) {
    if (flag.codes[row] == 0) continue;
    const bool is_set =
        flag.points.empty() ? is_a("yes", lower(flag.values[flag.codes[row] - 1])) : flag.point(row) == 1;
    if (is_set && ++marked[id.codes[row]] > 1) return false;
  }
  return id.distinct >= 5 && static_cast<std::size_t>(std::ranges::count(marked, 1)) * 5 >= id.distinct * 4;
}

bool has_versions(const DraftTable& table, const DraftColumn& current) {
  return std::ranges::any_of(table.columns, [&](const DraftColumn& column) {
    const bool is_own =
        column.reading.stem.empty() || same_words(column.reading.stem, without("history", table.subject));
    return column.is_identifier() && column.sample.nulls == 0 && !column.sample.unique() &&
           (is_own || marks_one_of_each(current.sample, column.sample));
  });
}

std::optional<Exclusion> exclusion_by(const Draft& draft, const DraftTable& table, const DraftColumn& column) {
  const Words words = marker_words(table, column);
  if (words.size() != 1) return std::nullopt;
  const std::string name = draft.sql_name(column);
  const bool is_empty = column.sample.distinct == 0 && has_a("plain_date", column.reading.meaning);
  if (is_a("deleted", words[0]) && !column.flag && (is_time(column.type) || is_empty)) {
    return Exclusion{cat(name, " IS NULL"), "deleted", 0.9};
  }
  if (!column.flag) return std::nullopt;
  const std::string unmarked =
      table.source.columns[&column - table.columns.data()].not_null || column.flag->no.ends_with(" IS NULL")
          ? column.flag->no
          : cat('(', column.flag->no, " OR ", name, " IS NULL)");
  if (is_a("deleted", words[0])) return Exclusion{unmarked, "deleted", 0.9};
  // A bare "test" may be the arm of an experiment.
  if (is_a("test_row", words[0]))
    return Exclusion{unmarked, "made for tests", is_named_as_flag(column) ? 0.4 : 0.2, true};
  if (is_a("own_row", words[0]) && ends_in_a("account_table", table.subject))
    return Exclusion{unmarked, "internal", 0.2, true};
  if (is_a("live_row", words[0])) return Exclusion{column.flag->yes, "made for tests", 0.5, true};
  if (is_a("current", words[0]) && !table.validity && has_versions(table, column)) {
    return Exclusion{column.flag->yes, "earlier versions", 0.99};
  }
  return std::nullopt;
}

// `cascade_filter` would pass on the whole filter. A test account's invoices are no sales, but a deleted account's
// were.
void pass_down(Draft& draft, std::size_t index, const Exclusion& exclusion) {
  const std::string& parent = draft.tables[index].name;
  const std::string column = cat(sql::identifier(parent, draft.dialect), '.', exclusion.column);
  std::string kept = replace_all(exclusion.kept, exclusion.column, column);
  if (!kept.contains(" IS NULL")) kept = cat('(', kept, " OR ", column, " IS NULL)");
  Columns below{index};
  for (std::size_t at = 0; at < below.size(); ++at) {
    for (const DraftJoin& join : draft.joins) {
      if (join.to != below[at] || !join.standing.active() || !join.name.empty() ||
          std::ranges::contains(below, join.from))
        continue;
      below.push_back(join.from);
      draft.tables[join.from].leave_out(kept, cat("rows of ", parent, " that are ", exclusion.rows));
    }
  }
}

}  // namespace

Status find_flags(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  std::vector<DraftColumn*> bits;
  std::vector<std::string> others;
  for (std::size_t position = 0; position < table.columns.size(); ++position) {
    DraftColumn& column = table.columns[position];
    const std::string name = draft.sql_name(column);
    if (column.type == Type::boolean && draft.dialect->semantics.booleans) {
      column.flag = {name, cat("NOT ", name)};
    } else if (may_be_text_flag(column)) {
      std::vector<std::string> values;
      for (Frequency& found : TRY(survey.probe.frequencies(Survey::whole(table, {position}), most_listed_values))) {
        values.push_back(std::move(found.value));
      }
      column.flag = text_flag(name, values, draft.dialect);
      // A lone "T" or "Y" may be any code.
      if (values.size() == 1 && !is_named_as_flag(column) && !has_a("dead_row", column.reading.meaning))
        column.flag.reset();
      if (column.flag && column.values.empty()) column.values = std::move(values);
    } else if ((column.type == Type::boolean || may_hold_bits(column)) && !draft.refers(index, position)) {
      bits.push_back(&column);
      others.push_back(rows_where(cat(survey.probe.qualified(column.name), " NOT IN (0, 1)")));
    }
  }
  if (bits.empty()) return {};
  const std::vector<std::int64_t> strays = TRY(survey.probe.totals(others, cat(table.relation, " t")));
  for (std::size_t at = 0; at < bits.size(); ++at) {
    if (strays[at] > 0) continue;
    const std::string name = draft.sql_name(*bits[at]);
    bits[at]->flag = {cat(name, " = 1"), cat(name, " = 0")};
    if (bits[at]->type == Type::integer && bits[at]->values.empty()) bits[at]->values = {"0", "1"};
  }
  return {};
}

Status find_dead_rows(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  // A log of deletions is about nothing else.
  if (table.rows == 0 || has_a("deleted", table.subject)) return {};
  std::vector<Exclusion> exclusions;
  std::vector<std::string> counts;
  for (const DraftColumn& column : table.columns) {
    const Words words = marker_words(table, column);
    if (table.validity && table.validity->value.thing && column.flag && words.size() == 1 &&
        is_a("current", words[0])) {
      table.validity->value.current = column.flag->yes;
    }
    auto exclusion = exclusion_by(draft, table, column);
    if (!exclusion) continue;
    exclusion->column = draft.sql_name(column);
    counts.push_back(rows_where(exclusion->kept));
    exclusions.push_back(*std::move(exclusion));
  }
  if (exclusions.empty()) return {};
  const std::vector<std::int64_t> kept = TRY(survey.probe.totals(counts, cat(table.relation, " t")));
  const bool all_flow_down = !table.filter && std::ranges::all_of(exclusions, &Exclusion::flows_down);
  for (std::size_t at = 0; at < exclusions.size(); ++at) {
    const std::int64_t dropped = table.rows - kept[at];
    if (static_cast<double>(dropped) > exclusions[at].greatest_share * static_cast<double>(table.rows)) continue;
    table.leave_out(exclusions[at].kept,
                    cat("rows that are ", exclusions[at].rows, " (", dropped, " of ", table.rows, ')'));
    if (!exclusions[at].flows_down || dropped == 0) continue;
    if (all_flow_down) {
      table.filter->value.flows_down = true;
    } else {
      pass_down(draft, index, exclusions[at]);
    }
  }
  return {};
}

}  // namespace martlet::profile
