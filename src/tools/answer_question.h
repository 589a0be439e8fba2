// The one way from a question's form to its answer: for a reader of English, a `form` request and query_metrics alike.
#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <string>
#include <string_view>

#include "query/bound_question.h"
#include "query/question.h"
#include "tools/answer.h"

namespace martlet::tools {

inline constexpr std::string_view invalid_form = "invalid_form";  // the reason of a refusal that a better form mends
inline constexpr std::string_view form_prefix = "form: ";         // before a form's text, where a question may stand

// Decides how a question back is put.
enum class Asker : std::uint8_t {
  person,  // options are replies: "last month", "in EUR"
  tool,    // options are values and names for the next call
  form,    // options are whole forms, each after form_prefix
};

// Is handed the SQL, and gives what answer_with does.
using Runner = std::function<Answer(const std::string& sql)>;

// Validates, applies the defaults, compiles, runs, and puts the result into words. What stands in the way becomes a
// question back or a refusal. Without `run`, the SQL goes through the session with the guard's default options.
Answer answer_question(Session& session, const query::BoundQuestion& question, Asker asker, const Runner& run = {});

// The same in two steps, for one who must know that a question can be answered without running it.
struct Prepared {
  query::BoundQuestion question;  // as it was asked
  metrics::Compiled compiled;     // lines that a caller adds to its reading and notes are kept
  Asker asker = Asker::person;
  query::BoundQuestion meant;  // with the defaults applied, as it was compiled
};
std::expected<Prepared, Answer> prepare_question(Session& session, query::BoundQuestion question, Asker asker);
Answer answer_prepared(Session& session, Prepared prepared, const Runner& run = {});

std::string as_question(const query::Question& form);  // its text, after form_prefix

}  // namespace martlet::tools
