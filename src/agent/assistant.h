// The one way in for a question, from a terminal, a server, MCP or an evaluation: the rules, a model, or both.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "english/reader.h"
#include "llm/model.h"
#include "tools/answer.h"
#include "tools/documentation/documentation.h"

namespace martlet::agent {

enum class Mode : std::uint8_t {
  rules,
  agent,
  automatic,  // the rules, checked by the model where they are not sure
  one_shot,   // one prompt and one JSON reply
  form,       // the model writes the form, from the rules' readings
};
inline const std::vector<std::string> mode_names{"rules", "agent", "auto", "one-shot", "form"};
std::optional<Mode> mode_named(std::string_view name);
const std::string& name_of(Mode mode);

struct Settings {
  Mode mode = Mode::automatic;
  std::shared_ptr<llm::Model> model;
  tools::Level level = tools::Level::full;
  bool meaning_checks = true;
  int max_steps = 10;  // these three bound each question
  double max_seconds = 120;
  std::optional<double> max_usd;
  std::size_t max_context =
      40'000;  // tokens in one request with its reply; documentation and old results are cut to fit
};

struct Approval {
  enum class Decision : std::uint8_t { yes, no, pending };
  Decision decision = Decision::pending;
  std::string by;  // who decided
};

struct Inquiry {
  std::string question;  // a question, a reply to a question back, an option's number, or a fragment such as "by month"
  std::string previous;  // the Response::question of the turn before, if this may follow from it
  Json form;             // in place of `question`, a query::Question as JSON or as text; no model is asked
  std::string hint;      // knowledge that comes with the question, for a model
  // In place of `previous`, the Response::conversation of the turn before: it also holds the options that a model gave.
  std::optional<english::Conversation> conversation;
  std::optional<Mode> mode;
  std::optional<std::int64_t> seed;
  std::function<void(const tools::TraceStep&)> on_step;  // each step of the trace, as it ends
  // Is shown SQL that reads `approve` data. Without one, or while it is pending, the answer is a refusal for
  // approval_required whose `sql` is what waits. After a no, that refusal has no `sql`.
  std::function<Approval(const std::string& sql)> approve;
  std::string resume_sql;  // the SQL that an earlier asking stopped at; it is put to `approve` and run first
  const std::atomic<bool>* cancel = nullptr;
};

// That it has a question or a form, and not both.
Status check_asks(const Inquiry& inquiry);

struct Response {
  tools::Answer answer;
  std::string question;        // the whole question that the line was taken to ask
  Mode engine = Mode::rules;   // which one gave the answer
  std::optional<Error> fatal;  // with a failed answer: no question can work, as with a rejected key or a miss in replay
  english::Conversation conversation;
};
Json to_json(const Response& response);  // the answer's, with `question` and `engine`

// Keeps nothing of a conversation, and may be asked from several threads at once.
class Assistant : public tools::Engine {
 public:
  // Fails for a mode that needs a model and has none.
  static Result<std::shared_ptr<Assistant>> make(Settings settings);

  [[nodiscard]] virtual const Settings& settings() const = 0;
  virtual Response respond(const Inquiry& inquiry, const std::shared_ptr<tools::Session>& session) = 0;

  tools::Answer ask(std::string_view question, const std::shared_ptr<tools::Session>& session) final {
    return respond({.question = std::string(question)}, session).answer;
  }
};

}  // namespace martlet::agent
