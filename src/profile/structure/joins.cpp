// Holds joins against the data: those that were declared or imported, and those that names and values suggest.
#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "profile/structure/join_candidates.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_candidates = 12;  // for one column; each costs a query

void add_declared(Draft& draft, std::size_t index) {
  const DraftTable& table = draft.tables[index];
  for (const db::ForeignKey& key : table.source.foreign_keys) {
    const auto parent = draft.find_source(key.to_schema, key.to_table);
    const auto from = table.find_columns(key.columns);
    const auto to = parent ? draft.tables[*parent].find_columns(key.to_columns) : std::nullopt;
    if (from && to && from->size() == to->size()) {
      draft.add_join({index, *from, *parent, *to});
    } else {
      draft.left_out.push_back(cat("the foreign key from ", table.name, '.', join(key.columns, ", "), " to ",
                                   key.to_table, ": its target is not in the mart"));
    }
  }
}

std::string orphans_note(const Overlap& overlap) {
  return overlap.orphans == 0 ? "" : cat("no match for ", overlap.orphans, " of ", counted(overlap.values, "value"));
}

class JoinFinder {
 public:
  JoinFinder(Draft& draft, const Survey& survey) : draft_(&draft), survey_(&survey), candidates_(draft) {}

  Status check_given(DraftJoin& join) {
    if (!TRY(leads_to_one_row(join))) {
      join.standing = suggestion("declared, but its target is not unique in the data");
      return {};
    }
    const Result<Overlap> found = overlap(join);
    if (found) {
      join.standing.note = orphans_note(*found);
    } else if (found.error().kind == ErrorKind::database) {
      join.standing = suggestion(cat("declared, but ", found.error().message));
    } else {
      return std::unexpected(found.error());
    }
    return {};
  }

  // Takes the best clue that the data bears out. Two tables that fit equally are both left to a person.
  Status infer(std::size_t table, std::size_t column) {
    std::vector<Candidate> candidates = candidates_.of(table, column);
    if (candidates.size() > most_candidates) candidates.resize(most_candidates);
    std::vector<DraftJoin> fitting;
    std::optional<DraftJoin> doubtful;
    std::optional<Clue> best;
    for (const Candidate& candidate : candidates) {
      if (best && candidate.clue != *best) break;
      if (std::ranges::contains(fitting, candidate.table, &DraftJoin::to)) continue;
      DraftJoin join{table, {column}, candidate.table, {candidate.column}};
      const auto standing = TRY(judge(join, candidate.clue));
      if (!standing) continue;
      join.standing = *standing;
      if (standing->active()) {
        best = candidate.clue;
        fitting.push_back(join);
      } else if (!doubtful) {
        doubtful = join;
      }
    }
    keep_nearest(fitting);
    for (DraftJoin& join : fitting) {
      if (fitting.size() > 1) join.standing = suggestion("more than one table fits");
      draft_->add_join(join);
    }
    if (fitting.empty() && doubtful) draft_->add_join(*doubtful);
    return {};
  }

  // To each composite key whose identifiers this table has too, under the same names.
  Status infer_composite(std::size_t index) {
    const DraftTable& table = draft_->tables[index];
    for (std::size_t other = 0; other < draft_->tables.size(); ++other) {
      DraftJoin join{index, {}, other, draft_->tables[other].key_columns(), guess()};
      if (other == index || join.to_columns.size() < 2) continue;
      join.from_columns = namesakes(table, draft_->tables[other], join.to_columns);
      if (join.from_columns.empty() || std::ranges::is_permutation(join.from_columns, table.key_columns())) continue;
      const Overlap found = TRY(overlap(join));
      if (found.values > 0 && found.orphans == 0 && TRY(leads_to_one_row(join))) draft_->add_join(join);
    }
    return {};
  }

 private:
  static Columns namesakes(const DraftTable& table, const DraftTable& parent, const Columns& key) {
    Columns found;
    for (const std::size_t part : key) {
      const DraftColumn& wanted = parent.columns[part];
      const auto namesake = std::ranges::find_if(table.columns, [&](const DraftColumn& column) {
        return column.type == wanted.type && same_words(column.reading.words, wanted.reading.words);
      });
      if (namesake == table.columns.end() || is_time(wanted.type)) return {};
      found.push_back(namesake - table.columns.begin());
    }
    return found;
  }

  // Of several tables that fit, those in the same schema whose names begin as this one's does.
  void keep_nearest(std::vector<DraftJoin>& joins) const {
    const auto nearness = [&](const DraftJoin& join) {
      const DraftTable& from = draft_->tables[join.from];
      const DraftTable& to = draft_->tables[join.to];
      const bool same_start = !from.subject.empty() && !to.subject.empty() && from.subject[0] == to.subject[0];
      const bool plain = name_words(to.name).size() == to.subject.size();
      return (from.source.schema == to.source.schema ? 4 : 0) + (same_start ? 2 : 0) + (plain ? 1 : 0);
    };
    int nearest = 0;
    for (const DraftJoin& join : joins) nearest = std::max(nearest, nearness(join));
    std::erase_if(joins, [&](const DraftJoin& join) { return nearness(join) < nearest; });
  }

  [[nodiscard]] Result<Overlap> overlap(const DraftJoin& join) const {
    return survey_->probe.overlap(survey_->checked(draft_->tables[join.from], join.from_columns),
                                  Survey::whole(draft_->tables[join.to], join.to_columns));
  }

  // On all rows, however many: a target that repeats would repeat rows into sums.
  Result<bool> leads_to_one_row(const DraftJoin& join) {
    const DraftTable& parent = draft_->tables[join.to];
    if (parent.validity && parent.validity->value.thing && join.to_columns == Columns{*parent.validity->value.thing})
      return true;
    const bool to_key = std::ranges::is_permutation(join.to_columns, parent.key_columns());
    if (to_key && (parent.rows <= survey_->checked_rows || !parent.source.primary_key.empty())) return true;
    const auto [entry, is_new] = unique_.try_emplace({join.to, join.to_columns});
    if (is_new) entry->second = TRY(survey_->probe.repeats(Survey::whole(parent, join.to_columns))) == 0;
    return entry->second;
  }

  // Nothing where the data speaks against the join.
  Result<std::optional<Standing>> judge(const DraftJoin& join, Clue clue) {
    const Result<Overlap> tried = overlap(join);
    if (!tried && tried.error().kind == ErrorKind::database) return std::nullopt;  // types that cannot be compared
    const Overlap found = TRY(tried);
    const bool named = clue <= Clue::key_name;
    if (found.values == 0) {
      if (!named) return std::nullopt;
      // A target with rows has at least been seen to be unique.
      const std::string note = "by name alone, as there are no values to check";
      return draft_->tables[join.to].rows > 0 ? guess(note) : suggestion(note);
    }
    if (found.orphans * 2 > found.values || !TRY(leads_to_one_row(join))) return std::nullopt;
    if (found.orphans > 0) {
      if (clue > Clue::loose_name) return std::nullopt;
      const bool few = found.orphans * 10 <= found.values || (found.orphans == 1 && found.values >= 6);
      return named && few ? guess(orphans_note(found)) : suggestion(orphans_note(found));
    }
    const DraftColumn& column = draft_->tables[join.from].columns[join.from_columns[0]];
    // A rating of 1 to 5 lies within the ids of a table of ratings, but uses hardly any of them.
    const bool uses_few = found.values * 3 < draft_->tables[join.to].rows;
    if (clue == Clue::loose_name && column.type != Type::text && uses_few) return suggestion("the name fits loosely");
    return guess(clue == Clue::values ? "by its values alone" : "");
  }

  Draft* draft_;
  const Survey* survey_;
  JoinCandidates candidates_;
  std::map<std::pair<std::size_t, Columns>, bool> unique_;
};

// What a join's column says besides the table that it leads to: "pickup shop" for pickup_shop_id, nothing for shop_id.
std::string role_of(const Draft& draft, const DraftJoin& join) {
  const DraftTable& parent = draft.tables[join.to];
  for (std::size_t part = 0; part < join.from_columns.size(); ++part) {
    const DraftColumn& column = draft.tables[join.from].columns[join.from_columns[part]];
    const Words& stem = column.reading.stem;
    if (stem.empty() || same_words(stem, parent.subject) || abbreviates(stem, parent.subject) ||
        ends_with_words(parent.subject, stem) || same_words(stem, parent.columns[join.to_columns[part]].reading.stem)) {
      continue;
    }
    // As written, where that is possible: "reports to" and not "report to".
    Words written = name_words(column.name);
    if (written.size() != column.reading.words.size() || written[0] == "id" || written[0] == "fk") written = stem;
    written.resize(stem.size());
    return martlet::join(written, " ");
  }
  return "";
}

}  // namespace

Status find_joins(Draft& draft, const Survey& survey) {
  for (std::size_t table = 0; table < draft.tables.size(); ++table) add_declared(draft, table);
  JoinFinder finder(draft, survey);
  for (DraftJoin& join : draft.joins) TRY(finder.check_given(join));
  for (std::size_t table = 0; table < draft.tables.size(); ++table) {
    for (std::size_t column = 0; column < draft.tables[table].columns.size(); ++column) {
      if (!draft.refers(table, column)) TRY(finder.infer(table, column));
    }
    TRY(finder.infer_composite(table));
  }
  std::ranges::stable_sort(draft.joins, {},
                           [](const DraftJoin& join) { return std::tie(join.from, join.from_columns); });
  return {};
}

void name_joins(Draft& draft) {
  std::set<std::pair<std::size_t, std::size_t>> unnamed;
  std::set<std::pair<std::size_t, std::string>> taken;
  for (const DraftJoin& join : draft.joins) {
    if (join.usual) unnamed.emplace(join.from, join.to);
  }
  for (DraftJoin& join : draft.joins) {
    if (join.usual) continue;
    join.name = role_of(draft, join);
    if (join.name.empty() && (!join.standing.active() || unnamed.emplace(join.from, join.to).second)) continue;
    if (join.name.empty()) join.name = lower(martlet::join(draft.tables[join.from].names_of(join.from_columns), " "));
    while (!taken.emplace(join.from, join.name).second) join.name += cat(' ', lower(draft.tables[join.to].name));
  }
}

}  // namespace martlet::profile
