#include "agent/rows.h"

#include "agent/checks/provenance.h"
#include "base/text.h"
#include "tools/prose.h"
#include "tools/sentence.h"

namespace martlet::agent {
namespace {

bool reads_the_clock(const std::string& sql) {
  const std::string folded = fold(sql);
  for (const char* clock : {"current_date", "current_timestamp", "localtimestamp", "now()", "today()", "'now'"}) {
    if (tools::mentions(folded, clock)) return true;
  }
  return false;
}

}  // namespace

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
  const std::optional<Date>& today = turn.session().mart().today;
  if (today && turn.settings().meaning_checks && reads_the_clock(answer.sql)) {
    answer.findings.push_back(
        {"wrong_today", cat("the SQL goes by the database's clock, where today in this mart is ", today->text())});
  }
  answer.message = tools::describe_result(answer.result, answer.formats);
  return rows;
}

}  // namespace martlet::agent
