#include "env/variants.h"

#include <algorithm>
#include <array>

#include "base/random.h"
#include "env/canonical.h"

namespace martlet::env {
namespace {

// An empty table comes last, for gold that nothing less will change.
constexpr std::array percents{60, 35, 80, 20, 50, 70, 45, 10, 90, 3, 0};

// Leaves out the rows of groups that the subset has emptied: those that are new, and hold a null or a zero.
std::vector<Row> without_emptied(const std::vector<Row>& rows, const std::vector<Row>& before) {
  const std::vector<bool> is_old = eval::compare_rows(before, rows, {.distinct = true}).answer_found;
  std::vector<Row> kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (is_old[i] || std::ranges::none_of(rows[i], eval::is_blank)) kept.push_back(rows[i]);
  }
  return kept;
}

bool has_blank(const std::vector<Row>& rows) {
  return std::ranges::any_of(rows, [](const Row& row) { return std::ranges::any_of(row, eval::is_blank); });
}

bool agree(const std::vector<Row>& gold, const std::vector<Row>& gold_before, const std::vector<Row>& answer,
           const std::vector<Row>& answer_before, const eval::RowRules& rules) {
  if (eval::compare_rows(gold, answer, rules).same()) return true;
  return (has_blank(gold) || has_blank(answer)) &&
         eval::compare_rows(without_emptied(gold, gold_before), without_emptied(answer, answer_before), rules).same();
}

bool has_changed(const std::vector<Row>& rows, const std::vector<Row>& before, eval::RowRules rules) {
  rules.columns = eval::RowRules::Columns::by_position;
  return !agree(rows, before, before, before, rules);
}

bool has_new_row(const std::vector<Row>& rows, const std::vector<Row>& before) {
  const std::vector<bool> is_old = eval::compare_rows(before, rows, {.distinct = true}).answer_found;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!is_old[i] && std::ranges::none_of(rows[i], eval::is_blank)) return true;
  }
  return false;
}

}  // namespace

Variants::Variants(Setting setting, Played gold, eval::RowRules rules)
    : setting_(std::move(setting)), gold_(gold), rules_(rules), read_(setting_.subsets.tables_read(gold.query)) {
  canonical_ = canonical_text(gold.query, most_rows());
  rules_.ordered = false;  // a subset brings ties that the order does not settle
  subsets_ = subsets_of(setting_.subsets.with_ancestors(read_));
  if (gold.rows.empty()) return;
  if (auto aimed = setting_.subsets.without_source_of(gold.rows[0], gold.query)) {
    subsets_.insert(subsets_.begin(), *std::move(aimed));
  }
}

std::vector<Subset> Variants::subsets_of(const Tables& tables) const {
  std::vector<Subset> subsets;
  for (const int percent : percents) {
    for (const std::size_t table : tables) {
      Random random(setting_.seed * 1'000'003 + table * 101 + percent);
      subsets.push_back({table, percent, static_cast<std::uint32_t>(random.next())});
    }
  }
  return subsets;
}

std::size_t Variants::most_rows() const { return std::max(gold_.rows.size(), setting_.mart.limits.rows); }

// Null where it fails, or has more rows than the answer's SQL was given room for.
std::shared_ptr<const Variants::Known> Variants::gold_on(const Subset& subset) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = known_.try_emplace({subset.table, subset.percent});
  if (!is_new) return entry->second;
  auto result = setting_.run(setting_.subsets.rewrite(gold_.query, subset));
  if (!result || result->rows.size() > most_rows()) return nullptr;
  const bool changed = has_changed(result->rows, gold_.rows, rules_);
  const bool gained = changed && has_new_row(result->rows, gold_.rows);
  return entry->second = std::make_shared<const Known>(std::move(result->rows), changed, gained);
}

Result<ResultSet> Variants::run_on(const Subset& subset, const std::string& sql) const {
  const auto bound = eval::bind_trusted(sql, setting_.physical);
  if (!bound) return bad_input("the query cannot be read");
  return setting_.run(setting_.subsets.rewrite(*bound, subset));
}

bool Variants::leaves_childless(const bind::BoundQuery& answer, const Subset& subset) const {
  Tables children = setting_.subsets.tables_read(answer);
  children.append_range(read_);
  std::vector<std::string> searches = setting_.subsets.searches_for_childless(answer, children);
  searches.append_range(setting_.subsets.searches_for_childless(gold_.query, children));
  const auto finds = [](const Result<ResultSet>& result) { return result && !result->rows.empty(); };
  return std::ranges::any_of(
      searches, [&](const std::string& sql) { return finds(run_on(subset, sql)) && !finds(setting_.run(sql)); });
}

bool Variants::is_tied(const bind::BoundQuery& query, const Subset& subset) const {
  return eval::tie_in(query, rules_, [&](const std::string& sql) { return run_on(subset, sql); }) != eval::Tie::none;
}

Variants::Trial Variants::trial(const Played& answer, bool is_gold, const Subset& subset) const {
  const auto gold = gold_on(subset);
  if (!gold) return Trial::undecided;
  const Trial agreed = !gold->changed ? Trial::agrees : gold->has_new_row ? Trial::follows_change : Trial::follows_loss;
  if (is_gold) return agreed;
  const auto result = setting_.run(setting_.subsets.rewrite(answer.query, subset));
  if (!result && result.error().kind != ErrorKind::database) return Trial::met_limit;
  if (!result) return gold->has_new_row ? Trial::fails : Trial::undecided;
  if (agree(gold->rows, gold_.rows, result->rows, answer.rows, rules_)) return agreed;
  if (leaves_childless(answer.query, subset)) return Trial::undecided;
  // However a tie is broken, it cannot bring back a value that was dropped.
  if (!subset.condition.empty() && gold->changed && !has_changed(result->rows, answer.rows, rules_))
    return Trial::differs;
  if (is_tied(gold_.query, subset)) return Trial::undecided;
  const bool newly_tied =
      is_tied(answer.query, subset) && eval::tie_in(answer.query, rules_, setting_.run) == eval::Tie::none;
  return newly_tied ? Trial::undecided : Trial::differs;
}

// What a view is made of is not known, so it would not shrink with its tables.
bool Variants::reads_other_views(const Tables& read) const {
  const auto has_own_view = [&](const Tables& one, const Tables& other) {
    return std::ranges::any_of(one, [&](std::size_t table) {
      return setting_.mart.schema.tables[table].is_view && !std::ranges::contains(other, table);
    });
  };
  return has_own_view(read, read_) || has_own_view(read_, read);
}

bool Variants::changes_with_data(const Played& answer, const Tables& read) const {
  return std::ranges::any_of(subsets_of(read), [&](const Subset& subset) {
    if (subset.percent == 0) return false;
    const auto result = setting_.run(setting_.subsets.rewrite(answer.query, subset));
    return result && has_changed(result->rows, answer.rows, rules_);
  });
}

Luck Variants::check(const Played& answer, int wanted) const {
  const Tables read = setting_.subsets.tables_read(answer.query);
  if (reads_other_views(read)) return {.lucky = !changes_with_data(answer, read)};
  const Tables reaching_answer = setting_.subsets.with_ancestors(read);
  const auto reaches = [&](const Subset& subset) { return std::ranges::contains(reaching_answer, subset.table); };
  // The gold itself, however it is spelled, need not be run again.
  const bool is_gold = !canonical_.empty() && canonical_text(answer.query, most_rows()) == canonical_;
  Luck luck;
  bool followed = false, lost_alike = false, failed = false;
  for (const Subset& subset : subsets_) {
    if ((followed && luck.checked >= wanted) || ((followed || lost_alike) && subset.percent == 0)) break;
    const Trial found = reaches(subset) ? trial(answer, is_gold, subset) : Trial::undecided;
    failed |= found == Trial::fails || found == Trial::met_limit;
    if (found == Trial::met_limit) break;  // each further one could take as long
    if (found != Trial::undecided && found != Trial::fails) ++luck.checked;
    if (found == Trial::differs) return {true, luck.checked};
    lost_alike |= found == Trial::follows_loss;
    followed |= found == Trial::follows_change || (found == Trial::follows_loss && shows_stored_values(answer.query));
  }
  const auto shows_luck = [&](const Subset& subset) {
    if (lost_alike && reaches(subset)) return false;
    const auto gold = gold_on(subset);
    return gold && gold->changed;
  };
  luck.lucky = !followed && ((lost_alike && failed) || std::ranges::any_of(subsets_, shows_luck));
  return luck;
}

}  // namespace martlet::env
