#include "eval/grading/pairing.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "base/random.h"

namespace martlet::eval {
namespace {

constexpr int deepest_split = 64;
constexpr std::uint32_t nobody = UINT32_MAX;

struct Entry {
  std::uint64_t group = 0;
  double number = 0;  // of the column that the entries are sorted by
  std::uint32_t row = 0;
};
using Entries = std::span<Entry>;

struct ColumnRule {
  bool loose = false;    // its numbers may differ and still match
  bool instants = true;  // it has no moment without a zone
};

void observe(const Side& side, bool is_gold, std::vector<ColumnRule>& rules) {
  for (const std::uint32_t row : side.rows) {
    for (std::size_t column = 0; column < rules.size(); ++column) {
      const Cell& cell = side.at(row, column);
      rules[column].loose |= is_gold ? cell.is_number() && !cell.integer : cell.kind == Cell::Kind::fraction;
      rules[column].instants &= cell.kind != Cell::Kind::moment || cell.zoned;
    }
  }
}

// Rows that can match are in the same group.
std::vector<Entry> grouped(const Side& side, const std::vector<ColumnRule>& rules) {
  std::vector<Entry> entries;
  entries.reserve(side.rows.size());
  for (const std::uint32_t row : side.rows) {
    std::uint64_t group = 0;
    for (std::size_t column = 0; column < rules.size(); ++column) {
      const Cell& cell = side.at(row, column);
      const bool any_number = rules[column].loose && cell.is_number();
      group = Random(group ^ (any_number ? 0 : hash_of(cell, rules[column].instants))).next();
    }
    entries.push_back({.group = group, .row = row});
  }
  std::ranges::sort(entries,
                    [](const Entry& a, const Entry& b) { return std::tie(a.group, a.row) < std::tie(b.group, b.row); });
  return entries;
}

Entries take(Entries& entries, std::size_t count) {
  return std::exchange(entries, entries.subspan(count)).first(count);
}

Entries take_group(Entries& entries, std::uint64_t group) {
  std::size_t count = 0;
  while (count < entries.size() && entries[count].group == group) ++count;
  return take(entries, count);
}

// A largest matching by augmenting paths. Both sides are sorted by one column, which narrows each row's candidates.
class Search {
 public:
  Search(Side& gold, Entries golds, Side& answer, Entries answers, double tolerance)
      : gold_(gold),
        answer_(answer),
        golds_(golds),
        answers_(answers),
        tolerance_(tolerance),
        answer_of_(golds.size(), nobody),
        gold_of_(answers.size(), nobody),
        reached_from_(answers.size(), nobody) {}

  void run() {
    std::size_t paired = pair_greedily();
    for (std::uint32_t gold = 0; gold < golds_.size() && paired < answers_.size(); ++gold) {
      if (answer_of_[gold] == nobody && augment(gold)) ++paired;
    }
    for (std::uint32_t gold = 0; gold < golds_.size(); ++gold) {
      if (answer_of_[gold] == nobody) continue;
      gold_.found[golds_[gold].row] = true;
      answer_.found[answers_[answer_of_[gold]].row] = true;
    }
  }

 private:
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> candidates(std::uint32_t gold) const {
    const double number = golds_[gold].number;
    const auto near = [&](const Entry& entry) { return is_near(entry.number, number, tolerance_); };
    const auto below = [&](const Entry& entry) { return entry.number < number && !near(entry); };
    const auto not_above = [&](const Entry& entry) { return entry.number < number || near(entry); };
    return {std::ranges::partition_point(answers_, below) - answers_.begin(),
            std::ranges::partition_point(answers_, not_above) - answers_.begin()};
  }

  [[nodiscard]] bool fits(std::uint32_t gold, std::uint32_t answer) const {
    return rows_match(gold_, golds_[gold].row, answer_, answers_[answer].row, tolerance_);
  }

  std::size_t pair_greedily() {
    std::size_t paired = 0;
    std::uint32_t first_free = 0;
    for (std::uint32_t gold = 0; gold < golds_.size(); ++gold) {
      const auto [begin, end] = candidates(gold);
      first_free = std::max(first_free, begin);
      while (first_free < end && gold_of_[first_free] != nobody) ++first_free;
      for (std::uint32_t answer = first_free; answer < end; ++answer) {
        if (gold_of_[answer] != nobody || !fits(gold, answer)) continue;
        gold_of_[answer] = gold;
        answer_of_[gold] = answer;
        ++paired;
        break;
      }
    }
    return paired;
  }

  // What a failed search reached stays marked, since no later path can lead through it.
  bool augment(std::uint32_t start) {
    std::vector<std::uint32_t> queue{start};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const std::uint32_t gold = queue[next];
      for (auto [answer, end] = candidates(gold); answer < end; ++answer) {
        if (reached_from_[answer] != nobody || !fits(gold, answer)) continue;
        reached_from_[answer] = gold;
        if (gold_of_[answer] == nobody) {
          shift_partners(answer, queue);
          return true;
        }
        queue.push_back(gold_of_[answer]);
      }
    }
    return false;
  }

  void shift_partners(std::uint32_t free_answer, const std::vector<std::uint32_t>& searched) {
    for (std::uint32_t answer = free_answer; answer != nobody;) {
      gold_of_[answer] = reached_from_[answer];
      answer = std::exchange(answer_of_[gold_of_[answer]], answer);
    }
    for (const std::uint32_t gold : searched) reached_from_[answer_of_[gold]] = nobody;
  }

  Side& gold_;
  Side& answer_;
  Entries golds_;
  Entries answers_;
  double tolerance_;
  std::vector<std::uint32_t> answer_of_;
  std::vector<std::uint32_t> gold_of_;
  std::vector<std::uint32_t> reached_from_;
};

struct Splitter {
  Side& gold;
  Side& answer;
  double tolerance;
  std::vector<std::size_t> loose;

  void pair_up(Entries golds, Entries answers, std::size_t turn = 0, int depth = 0) {
    if (golds.empty() || answers.empty() || pair_in_step(golds, answers)) return;
    if (golds.size() == 1 && answers.size() == 1) return;
    for (const std::size_t last = turn + loose.size(); turn < last; ++turn) {
      sort_by(gold, golds, loose[turn % loose.size()]);
      sort_by(answer, answers, loose[turn % loose.size()]);
      if (depth == deepest_split || before_gap(golds, answers) == std::pair(golds.size(), answers.size())) continue;
      while (!golds.empty() && !answers.empty()) {
        const auto [gold_count, answer_count] = before_gap(golds, answers);
        pair_up(take(golds, gold_count), take(answers, answer_count), turn + 1, depth + 1);
      }
      return;
    }
    Search(gold, golds, answer, answers, tolerance).run();
  }

  // The first with the first, and so on, if that leaves nothing of the shorter side.
  bool pair_in_step(Entries golds, Entries answers) {
    const std::size_t count = std::min(golds.size(), answers.size());
    for (std::size_t i = 0; i < count; ++i) {
      if (!rows_match(gold, golds[i].row, answer, answers[i].row, tolerance)) return false;
    }
    for (std::size_t i = 0; i < count; ++i) {
      gold.found[golds[i].row] = true;
      answer.found[answers[i].row] = true;
    }
    return true;
  }

  static void sort_by(const Side& side, Entries entries, std::size_t column) {
    for (Entry& entry : entries) entry.number = side.at(entry.row, column).number;
    std::ranges::sort(entries, {}, &Entry::number);
  }

  // How many entries of each side come before the first gap in their numbers taken together.
  [[nodiscard]] std::pair<std::size_t, std::size_t> before_gap(Entries golds, Entries answers) const {
    std::size_t g = 0, a = 0;
    for (double last = std::min(golds[0].number, answers[0].number); g < golds.size() || a < answers.size();) {
      const bool from_gold = a == answers.size() || (g < golds.size() && golds[g].number <= answers[a].number);
      const double number = from_gold ? golds[g].number : answers[a].number;
      if (!is_near(last, number, tolerance)) break;
      last = number;
      ++(from_gold ? g : a);
    }
    return {g, a};
  }
};

}  // namespace

bool rows_match(const Side& gold, std::size_t gold_row, const Side& answer, std::size_t answer_row, double tolerance) {
  for (std::size_t column = 0; column < gold.columns.size(); ++column) {
    if (!matches(gold.at(gold_row, column), answer.at(answer_row, column), tolerance)) return false;
  }
  return true;
}

void pair_rows(Side& gold, Side& answer, double tolerance) {
  std::vector<ColumnRule> rules(gold.columns.size());
  observe(gold, true, rules);
  observe(answer, false, rules);
  Splitter splitter{gold, answer, tolerance};
  for (std::size_t column = 0; column < rules.size(); ++column) {
    rules[column].loose &= tolerance > 0;
    if (rules[column].loose) splitter.loose.push_back(column);
  }
  std::vector<Entry> all_golds = grouped(gold, rules), all_answers = grouped(answer, rules);
  for (Entries golds = all_golds, answers = all_answers; !golds.empty() && !answers.empty();) {
    const std::uint64_t group = std::min(golds[0].group, answers[0].group);
    splitter.pair_up(take_group(golds, group), take_group(answers, group));
  }
}

std::vector<std::uint32_t> first_occurrences(const Side& side) {
  std::vector<std::uint32_t> firsts(side.grid.height());
  std::vector<Entry> all = grouped(side, std::vector<ColumnRule>(side.columns.size()));
  for (Entries entries = all; !entries.empty();) {
    const Entries group = take_group(entries, entries[0].group);
    for (const Entry& entry : group) {
      const auto is_twin = [&](const Entry& other) { return rows_match(side, other.row, side, entry.row, 0); };
      firsts[entry.row] = std::ranges::find_if(group, is_twin)->row;
    }
  }
  return firsts;
}

}  // namespace martlet::eval
