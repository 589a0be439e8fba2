// Reads column names for the tables that they point at. Small whole numbers lie within almost any key, so for them the
// values alone are never a clue.
#include "profile/structure/join_candidates.h"

#include <algorithm>
#include <map>

#include "base/date.h"
#include "base/text.h"
#include "sql/rules/semantics.h"

namespace martlet::profile {
namespace {

using Ending = ColumnName::Ending;

bool is_single_key(const DraftTable& table, std::size_t column) {
  return table.key_columns() == Columns{column} || table.identity() == column;
}

bool can_join(Type type) { return type != Type::real && type != Type::boolean; }

// SQLite converts between numbers and text, and its schemas often mix them.
bool comparable(const DraftColumn& child, const DraftColumn& target, Dialect dialect) {
  const bool converts = dialect->semantics.dynamic_types && !child.sample.values.empty();
  return can_join(child.type) && can_join(target.type) &&
         (child.type == target.type || (is_number(child.type) && is_number(target.type)) || converts);
}

// At least a few letters, and so unlikely to be in another table by chance.
bool is_wordy(const std::string& value) { return value.size() >= 3 && !parse_double(value) && !Date::parse(value); }

// Whole numbers that fill little of their range, as drawn or coded ones do and counted ones do not.
bool is_sparse(const ColumnSample& sample) {
  std::vector<double> numbers;
  for (const std::string& value : sample.values) numbers.push_back(parse_double(value).value_or(0));
  if (numbers.empty()) return false;
  const auto [least, most] = std::ranges::minmax(numbers);
  return least >= 100 && most - least >= 20 * static_cast<double>(numbers.size());
}

std::optional<Clue> role_clue(const DraftColumn& column, const DraftTable& parent, bool same_table) {
  Words role = column.reading.stem;
  const bool passive = role.size() > 1 && (role.back() == "to" || role.back() == "by");
  if (passive) role.pop_back();
  const bool staff = ends_in_a("staff_role", role) && ends_in_a("staff_table", parent.subject);
  const bool user = ends_in_a("user_role", role) && ends_in_a("user_table", parent.subject);
  const bool self = same_table && role.size() == 1 && is_a("self_role", role[0]);
  const bool points = column.reading.ending == Ending::identifier || passive || (same_table && !column.reading.plural);
  // "report" is a role only in reports_to.
  if (!points || (!passive && !role.empty() && role.back() == "report") || !(staff || user || self)) return {};
  return Clue::role;
}

std::optional<Clue> name_clue(const DraftColumn& column, const DraftTable& parent, std::size_t target,
                              bool same_table) {
  const ColumnName& name = column.reading;
  const ColumnName& target_name = parent.columns[target].reading;
  const bool to_key = is_single_key(parent, target);
  const bool is_id = name.ending == Ending::identifier;
  const bool same_name = !target_name.stem.empty() && same_words(name.words, target_name.words);
  // Text that matches is evidence of its own; a number needs a name that says it is a pointer.
  const bool points = is_id || same_name || column.type == Type::text;
  if (name.plural || (!to_key && column.type != Type::text && !same_name)) return std::nullopt;

  if (!same_table) {
    if (same_words(name.stem, parent.subject)) return points ? Clue::table_name : Clue::loose_name;
    if (same_name && to_key && name.ending != Ending::none) return Clue::key_name;
    if (is_id && abbreviates(name.stem, parent.subject)) return Clue::loose_name;
    if (ends_with_words(parent.subject, name.stem)) return Clue::loose_name;
  }
  const bool after_role =
      ends_with_words(name.stem, parent.subject) || (to_key && is_id && ends_with_words(name.stem, target_name.stem));
  if (after_role && (to_key || !same_table)) return points ? Clue::longer_name : Clue::loose_name;
  return to_key ? role_clue(column, parent, same_table) : std::nullopt;
}

// Names that give a clue to each other agree in their first or their last three letters.
std::vector<std::string> fringes_of(const Words& words) {
  const std::string letters = join(words, "");
  if (letters.empty()) return {};
  return {letters.substr(0, 3),
          words.back().substr(words.back().size() - std::min<std::size_t>(words.back().size(), 3))};
}

Columns targets_in(const DraftTable& table) {
  Columns targets = table.key_columns();
  if (targets.size() > 1) targets.clear();
  if (const auto id = table.identity(); id && !std::ranges::contains(targets, *id))
    targets.insert(targets.begin(), *id);
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const DraftColumn& column = table.columns[index];
    const Words& stem = column.reading.stem;
    const bool names_row = stem.empty() || same_words(stem, table.subject) || ends_in_a("label", stem);
    if (names_row && table.rows != 1 && column.sample.unique() && !is_single_key(table, index))
      targets.push_back(index);
  }
  return targets;
}

}  // namespace

JoinCandidates::JoinCandidates(const Draft& draft) : draft_(&draft) {
  for (const DraftTable& table : draft.tables) {
    if (const Columns key = table.key_columns(); key.size() == 1) {
      const ColumnSample& sample = table.columns[key[0]].sample;
      if (std::ranges::all_of(sample.values, is_wordy) || is_sparse(sample)) {
        for (const std::string& value : sample.values) tables_by_key_value_.emplace(value, targets_.size());
      }
    }
    const std::size_t index = targets_.size();
    targets_.push_back(targets_in(table));
    std::vector<std::string> fringes = fringes_of(table.subject);
    for (const std::size_t target : targets_.back())
      fringes.append_range(fringes_of(table.columns[target].reading.stem));
    for (std::string& fringe : fringes) tables_by_fringe_.emplace(std::move(fringe), index);
    if (ends_in_a("staff_table", table.subject) || ends_in_a("user_table", table.subject)) people_.insert(index);
  }
}

std::set<std::size_t> JoinCandidates::tables_to_try(std::size_t table, const ColumnName& name) const {
  std::set<std::size_t> tables = people_;
  tables.insert(table);
  for (const std::string& fringe : fringes_of(name.stem)) {
    for (auto [entry, end] = tables_by_fringe_.equal_range(fringe); entry != end; ++entry) tables.insert(entry->second);
  }
  return tables;
}

void JoinCandidates::add_by_values(std::size_t table, std::size_t column, std::vector<Candidate>& found) const {
  constexpr std::size_t fewest_hits = 3;
  const DraftColumn& child = draft_->tables[table].columns[column];
  if (is_single_key(draft_->tables[table], column) || has_a("money", child.reading.words)) return;
  std::map<std::size_t, std::size_t> hits;
  for (const std::string& value : child.sample.values) {
    for (auto [entry, end] = tables_by_key_value_.equal_range(value); entry != end; ++entry) ++hits[entry->second];
  }
  for (const auto& [parent, count] : hits) {
    const std::size_t key = draft_->tables[parent].key_columns().front();
    if (count >= fewest_hits && comparable(child, draft_->tables[parent].columns[key], draft_->dialect)) {
      found.push_back({parent, key, Clue::values});
    }
  }
}

std::vector<Candidate> JoinCandidates::of(std::size_t table, std::size_t column) const {
  const DraftTable& own = draft_->tables[table];
  const DraftColumn& child = own.columns[column];
  const bool is_key = is_single_key(own, column);
  std::vector<Candidate> found;
  if (!can_join(child.type) || (is_key && same_words(child.reading.stem, own.subject))) return found;
  for (const std::size_t index : tables_to_try(table, child.reading)) {
    const DraftTable& parent = draft_->tables[index];
    for (const std::size_t target : targets_[index]) {
      if (index == table && target == column) continue;
      if (!comparable(child, parent.columns[target], draft_->dialect)) continue;
      const auto clue = name_clue(child, parent, target, index == table);
      // Between two keys, only a table's name says which of them leads.
      if (clue && (!is_key || *clue == Clue::table_name)) found.push_back({index, target, *clue});
    }
  }
  add_by_values(table, column, found);
  std::ranges::stable_sort(found, {}, &Candidate::clue);
  return found;
}

}  // namespace martlet::profile
