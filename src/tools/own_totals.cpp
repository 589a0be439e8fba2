#include "tools/own_totals.h"

#include "meaning/own_totals.h"

namespace martlet::tools {

std::string with_own_totals(Session& session, std::string sql) {
  if (!meaning::may_hide_totals(session.policy())) return sql;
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

}  // namespace martlet::tools
