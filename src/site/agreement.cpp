#include "site/agreement.h"

#include "base/text.h"
#include "eval/grading/rows.h"
#include "tools/documentation/documentation.h"
#include "tools/read_form.h"

namespace martlet::site {
namespace {

using Definition = tools::Documentation::Definition;

std::string form_name(const std::string& name) { return cat('"', replace_all(name, "\"", "\"\""), '"'); }

std::vector<std::string> forms_for(const Definition& term) {
  const std::string name = form_name(term.name), count = cat("count(", form_name(term.table), ')');
  switch (term.kind) {
    case Definition::Kind::metric: return {name, name + " during 'all time'"};
    case Definition::Kind::dimension: return {cat(count, " by dimension(", name, ')')};
    case Definition::Kind::segment: return {cat(count, " where ", name)};
    default: return {};
  }
}

Status check_same(const std::string& name, const tools::Answer& original, const tools::Answer& copy) {
  if (original.outcome != tools::Outcome::answered || original.result.truncated) return {};
  const bool answered = copy.outcome == tools::Outcome::answered;
  if (answered && eval::compare_rows(original.result.rows, copy.result.rows, {}).same()) return {};
  return bad_input(cat("a site runs on DuckDB, where ", in_quotes(name),
                       answered ? " gives other rows" : " fails: " + copy.message,
                       "; write its SQL so that both engines read it alike"));
}

}  // namespace

Status check_agreement(tools::Session& original, tools::Session& copy) {
  const tools::Documentation told = TRY(tools::document(original, {.values_in = std::vector<mart::TableId>()}));
  const auto check_form = [&](const std::string& name, const std::string& form) {
    return check_same(name, answer_form(original, form), answer_form(copy, form));
  };
  for (const auto& table : told.tables) TRY(check_form(table.name, cat("count(", form_name(table.name), ')')));
  for (const Definition& term : told.definitions) {
    for (const std::string& form : forms_for(term)) TRY(check_form(term.name, form));
    if (term.kind == Definition::Kind::verified)
      TRY(check_same(term.name, answer_with(original, term.sql, ""), answer_with(copy, term.sql, "")));
  }
  return {};
}

}  // namespace martlet::site
