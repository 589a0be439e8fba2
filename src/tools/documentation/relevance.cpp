#include "tools/documentation/relevance.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::tools {
namespace {

using Part = Relevance::Part;
using Scores = std::vector<double>;  // one for each word of the question

constexpr std::size_t most_picked = 12;
constexpr std::size_t longest_detour = 4;  // joins between two picked tables

std::vector<std::string> stems(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string& word : name_words(text)) {
    std::string stem = query::singular_words(word);
    for (const std::string_view ending : {"ing", "ed", "e"}) {
      if (stem.size() > ending.size() + 3 && stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
    }
    if (!std::ranges::contains(words, stem)) words.push_back(std::move(stem));
  }
  return words;
}

double total(const Scores& scores) {
  double sum = 0;
  for (const double score : scores) sum += score;
  return sum;
}

void raise(Scores& scores, const Scores& other, double weight = 1) {
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = std::max(scores[i], other[i] * weight);
}

class Matcher {
 public:
  explicit Matcher(std::string_view question) : words_(stems(question)) {}

  [[nodiscard]] Scores none() const { return Scores(words_.size()); }

  // A name counts by how much of it the question has, so "order" prefers orders to order_notes.
  void add_name(Scores& scores, std::string_view name, double weight) const {
    const auto parts = stems(name);
    const auto found =
        std::ranges::count_if(parts, [&](const std::string& part) { return std::ranges::contains(words_, part); });
    const double share = static_cast<double>(found) / static_cast<double>(std::max<std::size_t>(parts.size(), 1));
    for (std::size_t i = 0; found > 0 && i < words_.size(); ++i) {
      // A short word such as "by" or "in" counts only as part of a whole name.
      const bool counts = std::ranges::contains(parts, words_[i]) && (words_[i].size() > 3 || share == 1);
      if (counts) scores[i] = std::max(scores[i], weight * share);
    }
  }

  [[nodiscard]] Scores of(const mart::Named& named) const {
    Scores scores = none();
    add_name(scores, named.name, 1);
    for (const std::string& synonym : named.synonyms) add_name(scores, synonym, 1);
    const auto described = stems(named.description);
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (words_[i].size() > 4 && std::ranges::contains(described, words_[i])) scores[i] = std::max(scores[i], 0.15);
    }
    return scores;
  }

 private:
  std::vector<std::string> words_;
};

class Ranker {
 public:
  Ranker(const policy::Policy& policy, const Documentation& whole, std::string_view question)
      : policy_(policy), mart_(policy.mart()), whole_(whole), matcher_(question) {
    for (mart::JoinId id = 0; id < mart_.joins.size(); ++id) {
      const mart::Join& join = mart_.joins[id];
      if (!policy::usable(policy.join_access(id))) continue;
      neighbours_[join.from].push_back(join.to);
      neighbours_[join.to].push_back(join.from);
      for (const std::size_t column : join.from_columns) essential_.insert({join.from, column});
      for (const std::size_t column : join.to_columns) essential_.insert({join.to, column});
    }
    for (const auto& table : whole.tables) score_table(table);
    // At every level, a metric's name leads to its tables.
    for (mart::MetricId id = 0; id < mart_.metrics.size(); ++id) {
      if (!policy::usable(policy.metric_access(id))) continue;
      for (const mart::TableId table : query::tables_of(id, mart_))
        raise(tables_.at(table), matcher_.of(mart_.metrics[id]));
    }
    for (const auto& dimension : mart_.dimensions) score_expression(dimension, dimension.table, dimension.sql);
    for (const auto& segment : mart_.segments) score_expression(segment, segment.table, segment.where);
  }

  std::vector<Part> rank() {
    pick();
    const bool matched = !picked_.empty();
    if (!matched) {
      for (const auto& table : whole_.tables) picked_.push_back(table.id);
      std::ranges::stable_sort(picked_, std::greater(), [&](mart::TableId id) { return neighbours_[id].size(); });
    }
    for (const mart::TableId table : picked_) {
      parts_.push_back({Part::Kind::table, table});
      add_columns(table, true);
      if (!matched) add_columns(table, false);
    }
    add_definitions(true);
    for (const mart::TableId table : picked_) {
      if (matched) add_columns(table, false);
    }
    add_definitions(false);
    return std::move(parts_);
  }

 private:
  void score_table(const Documentation::Table& table) {
    const mart::Table& source = mart_.tables[table.id];
    Scores& scores = tables_[table.id] = matcher_.of(source);
    for (const auto& column : table.columns) {
      Scores own = matcher_.of(mart_.column(column.id));
      // For a caller who sees only some rows, a match would tell that the list holds the value.
      for (const auto& value :
           policy_.scope(table.id).where.empty() ? mart_.column(column.id).values : std::vector<mart::ListedValue>()) {
        matcher_.add_name(own, value.text, 1);
        for (const std::string& synonym : value.synonyms) matcher_.add_name(own, synonym, 1);
      }
      raise(scores, own, 0.6);
      const bool structural = std::ranges::contains(source.key, column.id.column) || source.time == column.id ||
                              (source.label && source.label->only_column() == column.id);
      if (structural || total(own) > 0) essential_.insert(column.id);
    }
  }

  void score_expression(const mart::Named& named, mart::TableId table, const mart::Expression& expression) {
    if (tables_.contains(table) && policy::usable(policy_.expression_access(expression)))
      raise(tables_[table], matcher_.of(named), 0.9);
  }

  // Each round takes the table that adds most for the words, a near one before a far one.
  void pick() {
    Scores rarity = matcher_.none();
    Scores covered = matcher_.none();
    for (std::size_t i = 0; i < rarity.size(); ++i) {
      const auto fitting = std::ranges::count_if(tables_, [&](const auto& entry) { return entry.second[i] > 0; });
      rarity[i] = 1 / (1 + std::log(static_cast<double>(std::max<std::ptrdiff_t>(fitting, 1))));
    }
    while (picked_.size() < most_picked) {
      const auto previous = ways_from_picked();
      std::optional<mart::TableId> best;
      double best_gain = 0.03;
      for (const auto& [table, scores] : tables_) {
        double gain = 0;
        for (std::size_t i = 0; i < scores.size(); ++i) gain += rarity[i] * std::max(scores[i] - covered[i], 0.0);
        const auto way = previous.find(table);
        if (!picked_.empty()) gain *= way == previous.end() ? 0.3 : 1 - 0.1 * static_cast<double>(way->second.second);
        if (gain > best_gain) std::tie(best, best_gain) = std::pair(table, gain);
      }
      if (!best) break;
      for (mart::TableId step = *best; !std::ranges::contains(picked_, step);) {
        picked_.push_back(step);
        raise(covered, tables_.at(step));
        if (previous.contains(step)) step = previous.at(step).first;
      }
    }
    // A period needs the table that holds the date; a name that the question gives may be a parent's.
    for (std::size_t i = 0, count = picked_.size(); i < count; ++i) {
      if (const auto time = mart_.tables[picked_[i]].time) add_picked(time->table);
    }
    for (std::size_t i = 0, count = picked_.size(); i < count; ++i) {
      for (const mart::TableId parent : neighbours_[picked_[i]]) {
        if (picked_.size() < most_picked && mart_.tables[parent].label && query::leads_to(picked_[i], parent, mart_))
          add_picked(parent);
      }
    }
  }

  void add_picked(mart::TableId table) {
    if (tables_.contains(table) && !std::ranges::contains(picked_, table)) picked_.push_back(table);
  }

  // For each table near the picked ones: the next table toward them, and how many joins away it is.
  std::map<mart::TableId, std::pair<mart::TableId, std::size_t>> ways_from_picked() {
    std::map<mart::TableId, std::pair<mart::TableId, std::size_t>> ways;
    std::vector<mart::TableId> queue = picked_;
    for (const mart::TableId table : picked_) ways[table] = {table, 0};
    for (std::size_t i = 0; i < queue.size() && ways[queue[i]].second < longest_detour; ++i) {
      for (const mart::TableId next : neighbours_[queue[i]]) {
        if (ways.try_emplace(next, queue[i], ways[queue[i]].second + 1).second) queue.push_back(next);
      }
    }
    return ways;
  }

  void add_columns(mart::TableId table, bool essential) {
    for (std::size_t column = 0; column < mart_.tables[table].columns.size(); ++column) {
      if (essential_.contains({table, column}) == essential) parts_.push_back({Part::Kind::column, table, column});
    }
  }

  void add_definitions(bool matching) {
    std::vector<std::pair<double, std::size_t>> ranked;
    const std::set<mart::TableId> picked(picked_.begin(), picked_.end());
    for (std::size_t i = 0; i < whole_.definitions.size(); ++i) {
      const auto& definition = whole_.definitions[i];
      const double score = total(matcher_.of({definition.name, definition.description, definition.synonyms}));
      const bool near =
          std::ranges::any_of(definition.tables, [&](mart::TableId table) { return picked.contains(table); });
      if (near && (score > 0) == matching) ranked.emplace_back(-score, i);
    }
    std::ranges::sort(ranked);
    for (const auto& [score, index] : ranked) parts_.push_back({Part::Kind::definition, index});
  }

  const policy::Policy& policy_;
  const mart::Mart& mart_;
  const Documentation& whole_;
  Matcher matcher_;
  std::map<mart::TableId, Scores> tables_;
  std::map<mart::TableId, std::vector<mart::TableId>> neighbours_;
  std::set<mart::ColumnId> essential_;  // keys, labels, time columns, and those that the question names
  std::vector<mart::TableId> picked_;
  std::vector<Part> parts_;
};

}  // namespace

Relevance::Relevance(const policy::Policy& policy, const Documentation& whole, std::string_view question)
    : parts_(Ranker(policy, whole, question).rank()) {}

bool Relevance::may_keep(mart::TableId table) const {
  return std::ranges::any_of(parts_,
                             [&](const Part& part) { return part.kind == Part::Kind::table && part.index == table; });
}

Documentation Relevance::first(const Documentation& whole, std::size_t count) const {
  std::set<std::size_t> tables;
  std::set<mart::ColumnId> columns;
  std::set<std::size_t> definitions;
  for (const Part& part : std::span(parts_).first(count)) {
    if (part.kind == Part::Kind::column) columns.insert({part.index, part.column});
    if (part.kind != Part::Kind::column) (part.kind == Part::Kind::table ? tables : definitions).insert(part.index);
  }
  Documentation kept{whole.level, whole.dialect, whole.name, whole.description, whole.notes};
  for (const Documentation::Table& table : whole.tables) {
    if (!tables.contains(table.id)) continue;
    Documentation::Table& copy = kept.tables.emplace_back(table);
    copy.columns_left_out =
        std::erase_if(copy.columns, [&](const auto& column) { return !columns.contains(column.id); });
  }
  kept.tables_left_out = whole.tables.size() - kept.tables.size();
  for (const Documentation::Join& join : whole.joins) {
    if (tables.contains(join.from) && tables.contains(join.to)) kept.joins.push_back(join);
  }
  for (const std::size_t index : definitions) kept.definitions.push_back(whole.definitions[index]);
  return kept;
}

std::optional<Documentation> Relevance::most_that_fits(const Documentation& whole,
                                                       const std::function<bool(const Documentation&)>& fits) const {
  if (Documentation all = first(whole, parts_.size()); fits(all)) return all;
  std::size_t fitting = 0;
  for (std::size_t too_many = parts_.size(); too_many - fitting > 1;) {
    const std::size_t middle = (fitting + too_many) / 2;
    (fits(first(whole, middle)) ? fitting : too_many) = middle;
  }
  return fitting > 0 ? std::optional(first(whole, fitting)) : std::nullopt;
}

}  // namespace martlet::tools
