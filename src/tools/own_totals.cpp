#include "tools/own_totals.h"

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "meaning/own_totals.h"

namespace martlet::tools {
namespace {

std::string sql_with_own_totals(const std::string& sql, Session& session) {
  const auto verdict = session.check(sql, {.meaning_checks = false, .approved_by_person = true});
  if (!verdict.approved) return sql;
  // Nothing remembered will do, as this text is run: a total that was added a moment ago must be left out.
  const auto read = [&](const std::string& query, std::size_t most) -> std::optional<std::vector<std::string>> {
    const QueryOutcome outcome = session.query(query, {.meaning_checks = false, .max_rows = most});
    if (!outcome.succeeded() || outcome.result.truncated) return std::nullopt;
    std::vector<std::string> texts;
    for (const Row& row : outcome.result.rows) texts.push_back(to_text(row[0]));
    return texts;
  };
  return meaning::with_own_totals(verdict.approved->bound(), session.policy(), read);
}

// The compiler quotes a filter one condition at a time.
void reword_filter(std::string& line, const mart::Expression& filter, Session& session) {
  for (const sql::Expr* condition : sql::conjuncts(&filter.root())) {
    const std::string written = one_line(filter.tree.source(condition->span));
    if (line.contains(written))
      line =
          replace_all(line, written, one_line(meaning::with_own_totals(filter, *condition, session.policy(), session)));
  }
}

}  // namespace

void keep_own_totals(metrics::Compiled& compiled, Session& session) {
  if (!meaning::may_hide_totals(session.policy())) return;
  compiled.sql = sql_with_own_totals(compiled.sql, session);
  for (const mart::Table& table : session.mart().tables) {
    if (!table.filter) continue;
    for (std::string& line : compiled.reading) reword_filter(line, *table.filter, session);
    for (std::string& line : compiled.notes) reword_filter(line, *table.filter, session);
  }
}

}  // namespace martlet::tools
