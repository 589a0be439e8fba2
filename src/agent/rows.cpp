#include "agent/rows.h"

#include "agent/provenance.h"
#include "base/text.h"
#include "rules/prose.h"

namespace martlet::agent {

Result<Rows> rows_of(tools::Answer answered, Turn& turn, std::string_view known) {
  Rows rows{std::move(answered)};
  tools::Answer& answer = rows.answer;
  // The metric compiler gives formats of its own, and types no figure.
  if (answer.formats.empty()) {
    Provenance provenance = provenance_of(answer, turn.session(), known);
    if (provenance.made_up) {
      const std::string cause = "the query spells its result out, where it must read it from the tables";
      turn.record({.step = "check", .detail = Json::object({{"passed", false}, {"error", cause}})});
      return bad_input(cause);
    }
    answer.formats = std::move(provenance.formats);
    rows.typed = std::move(provenance.typed);
  }
  if (!rows.typed.empty()) {
    answer.findings.push_back({"typed_value", cat("the SQL spells out ", rows.typed[0],
                                                  ", which stands in the rows and is not from the data")});
  }
  answer.message = rules::describe_result(answer.result, answer.formats);
  return rows;
}

}  // namespace martlet::agent
