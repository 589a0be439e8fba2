// Whether SQL that gave the gold's rows did so by luck: it is run again, beside the gold, on subsets of the data.
//
// 1. It must agree with the gold on each subset tried, and on at least one of them the gold must have changed. So no
//    constant passes.
// 2. A subset counts only if it reaches a table that the answer reads. So a total stored on an order is as good as the
//    sum of its lines.
// 3. What a question leaves open decides nothing: a tie or an error that the subset brings about, or whether a group
//    with nothing left in it is shown.
// 4. Nor does a subset that leaves an order with no lines, where every order had some and one query counts on that.
// 5. A constant can lose its rows when the gold does: SELECT 290 FROM shops is empty once the shop is dropped. So that
//    is change enough only for an answer that shows stored values, or that sat out no subset which changed the gold.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "env/subsets.h"
#include "eval/grading/ties.h"

namespace martlet::env {

// A query over physical tables, and what it gave on all of the data.
struct Played {
  const bind::BoundQuery& query;
  const std::vector<Row>& rows;
};

struct Luck {
  bool lucky = false;
  int checked = 0;  // subsets on which it was held to the gold
};

// Of one gold query, whose results on the subsets it remembers. It borrows all that it is given, and may be shared
// between threads.
class Variants {
 public:
  struct Setting {
    const mart::Mart& mart;
    const bind::Catalog& physical;
    const Subsets& subsets;
    eval::RunSql run;
    std::uint64_t seed = 0;
  };
  Variants(Setting setting, Played gold, eval::RowRules rules);

  [[nodiscard]] Luck check(const Played& answer, int wanted) const;

 private:
  struct Known {
    std::vector<Row> rows;
    bool changed = false;
    bool has_new_row = false;  // so it has not just lost some
  };
  enum class Trial : std::uint8_t { undecided, fails, met_limit, agrees, follows_loss, follows_change, differs };

  [[nodiscard]] std::vector<Subset> subsets_of(const Tables& tables) const;
  [[nodiscard]] std::shared_ptr<const Known> gold_on(const Subset& subset) const;
  [[nodiscard]] Result<ResultSet> run_on(const Subset& subset, const std::string& sql) const;
  [[nodiscard]] bool leaves_childless(const bind::BoundQuery& answer, const Subset& subset) const;
  [[nodiscard]] bool is_tied(const bind::BoundQuery& query, const Subset& subset) const;
  [[nodiscard]] Trial trial(const Played& answer, bool is_gold, const Subset& subset) const;
  [[nodiscard]] std::size_t most_rows() const;
  [[nodiscard]] bool reads_other_views(const Tables& read) const;
  [[nodiscard]] bool changes_with_data(const Played& answer, const Tables& read) const;

  Setting setting_;
  Played gold_;
  eval::RowRules rules_;
  Tables read_;
  std::string canonical_;        // of the gold
  std::vector<Subset> subsets_;  // in the order in which they are tried
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::size_t, int>, std::shared_ptr<const Known>> known_;  // by table and percent
};

}  // namespace martlet::env
