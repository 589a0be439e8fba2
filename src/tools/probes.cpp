// Runs the compiler's probes through the guard, as the caller.
#include "tools/probes.h"
#include "base/text.h"

#include <algorithm>

namespace martlet::tools {

void apply_probes(const std::vector<metrics::Probe>& probes, Session& session, Answer& answer) {
  for (const metrics::Probe& probe : probes) {
    if (answer.outcome != Outcome::answered) return;
    if (answer.result.rows.size() < probe.least_rows || std::ranges::contains(answer.notes, probe.sentence)) continue;
    if (!probe.sql.empty()) {
      const QueryOutcome found = session.query(probe.sql, {.meaning_checks = false});
      if (probe.refuses && found.error) {
        answer = {.message = cat("A check of the answer failed: ", found.error->message),
                  .sql = answer.sql,
                  .trace = answer.trace};
        return;
      }
      if (found.result.rows.empty()) continue;
    }
    if (!probe.refuses) {
      answer.notes.push_back(probe.sentence);
      continue;
    }
    answer.outcome = Outcome::refused;
    answer.reason = "unsupported";
    answer.message = probe.sentence;
    answer.result = {};
    answer.formats.clear();
  }
}

}  // namespace martlet::tools
