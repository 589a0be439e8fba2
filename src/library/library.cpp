// include/martlet/martlet.h, over the core.
#include <martlet/martlet.h>

#include "base/text.h"
#include "english/reader.h"
#include "tools/described_mart.h"
#include "tools/read_form.h"

// NOLINTNEXTLINE(readability-identifier-naming): a C name.
struct martlet_mart {
  std::shared_ptr<martlet::tools::Workspace> workspace;
};

namespace martlet::library {
namespace {

using Session = std::shared_ptr<tools::Session>;

struct Decided {
  martlet_outcome outcome = MARTLET_FAILED;
  std::string sql;
  std::string time_zone;
  std::size_t max_rows = 0;
  bool may_quote_hidden = false;
  std::string message;
  std::string json;
};

// A result, and the strings that it points into.
struct Held : martlet_result {
  explicit Held(Decided decided) : martlet_result(), own(std::move(decided)) {
    static_cast<martlet_result&>(*this) = {
        own.outcome,         own.sql.c_str(), own.time_zone.c_str(), own.max_rows, own.may_quote_hidden ? 1 : 0,
        own.message.c_str(), own.json.c_str()};
  }
  Decided own;
};

martlet_result* failed(const std::string& message) noexcept try {
  return new Held({.message = message, .json = Json::object({{"error", message}}).dump()});
} catch (...) {
  return nullptr;
}

std::string_view or_empty(const char* text) { return text == nullptr ? "" : text; }

Result<policy::Caller> caller_from(const martlet_caller* given) {
  policy::Caller caller;
  if (given == nullptr) return caller;
  if (given->role != nullptr) caller.role = given->role;
  if (given->tenant != nullptr) caller.tenant = given->tenant;
  for (const char* const* pair = given->attributes; pair != nullptr && *pair != nullptr; pair += 2) {
    if (pair[1] == nullptr) return bad_input(cat("the attribute ", in_quotes(*pair), " has no value"));
    caller.attributes[*pair] = pair[1];
  }
  return caller;
}

martlet_result* decide(martlet_mart* mart, const martlet_caller* caller, const auto& how) noexcept try {
  const auto decided = [&]() -> Result<Decided> {
    if (mart == nullptr) return bad_input("the mart is null");
    return how(TRY(mart->workspace->session(TRY(caller_from(caller)))));
  }();
  return decided ? new Held(*decided) : failed(decided.error().describe());
} catch (const std::exception& error) {
  return failed(error.what());
}

Result<Decided> approved(const guard::ApprovedQuery& query, tools::Session& session, const Json& json) {
  const std::string zone = TRY(session.zone());
  return Decided{MARTLET_APPROVED, query.text(), zone, query.max_rows(), query.may_quote_hidden(), "", json.dump()};
}

// `answer` takes a way to run the question's SQL, and is given one that only checks it.
Result<Decided> prepared(tools::Session& session, const auto& answer_by) {
  std::optional<guard::Verdict> verdict;
  tools::Answer answer = answer_by([&](const std::string& sql) {
    verdict = session.check(sql, {});
    const auto& refusal = verdict->refusal;
    return tools::Answer{.outcome = refusal ? tools::Outcome::refused : tools::Outcome::answered,
                         .message = refusal ? refusal->message : "",
                         .reason = std::string(refusal ? name_of(refusal->reason) : ""),
                         .sql = sql};
  });
  if (answer.outcome == tools::Outcome::answered && verdict && verdict->approved) {
    answer.message.clear();  // it speaks of rows, which were not read
    return approved(*verdict->approved, session, to_json(answer));
  }
  return Decided{.outcome = answer.outcome == tools::Outcome::clarify   ? MARTLET_CLARIFY
                            : answer.outcome == tools::Outcome::refused ? MARTLET_REFUSED
                                                                        : MARTLET_FAILED,
                 .message = answer.message,
                 .json = to_json(answer).dump()};
}

Result<std::shared_ptr<tools::Workspace>> open(std::string_view mart, std::string_view schema, martlet_run run,
                                               void* context) {
  db::RunElsewhere elsewhere;
  if (run != nullptr) {
    elsewhere = [=](const Json& request) {
      return Json::parse(or_empty(run(context, request.dump().c_str()))).value_or(Json());
    };
  }
  if (mart.starts_with("\xEF\xBB\xBF")) mart.remove_prefix(3);
  if (!is_utf8(mart)) return bad_input("the mart is not UTF-8");
  const auto description = Json::parse(schema);
  if (!description) return bad_input("cannot read the schema: " + description.error().message);
  return tools::open_described(TRY(mart::yaml::parse(mart, "mart.yaml")), *description, std::move(elsewhere));
}

}  // namespace
}  // namespace martlet::library

using namespace martlet;

martlet_mart* martlet_open(const char* mart, const char* schema, martlet_run run, void* context,
                           martlet_result** failure) {
  const auto report = [&](const std::string& message) {
    if (failure != nullptr) *failure = library::failed(message);
    return nullptr;
  };
  if (failure != nullptr) *failure = nullptr;
  try {
    const auto workspace = library::open(library::or_empty(mart), library::or_empty(schema), run, context);
    return workspace ? new martlet_mart{*workspace} : report(workspace.error().describe());
  } catch (const std::exception& error) {
    return report(error.what());
  }
}

void martlet_close(martlet_mart* mart) { delete mart; }

martlet_result* martlet_check(martlet_mart* mart, const martlet_caller* caller, const char* sql, size_t size) {
  const std::string_view text = sql == nullptr ? "" : std::string_view(sql, size);
  return library::decide(mart, caller, [&](const library::Session& session) -> Result<library::Decided> {
    const guard::Verdict verdict = session->check(text, {});
    const Json json = tools::to_json(verdict, text);
    if (verdict.approved) return library::approved(*verdict.approved, *session, json);
    return library::Decided{.outcome = MARTLET_REFUSED, .message = verdict.refusal->message, .json = json.dump()};
  });
}

martlet_result* martlet_ask(martlet_mart* mart, const martlet_caller* caller, const char* question) {
  return library::decide(mart, caller, [&](const library::Session& session) {
    return library::prepared(*session, [&](const tools::Runner& run) {
      return english::reader_of(session)->answer(library::or_empty(question), run);
    });
  });
}

martlet_result* martlet_ask_form(martlet_mart* mart, const martlet_caller* caller, const char* form) {
  return library::decide(mart, caller, [&](const library::Session& session) {
    return library::prepared(
        *session, [&](const tools::Runner& run) { return tools::answer_form(*session, library::or_empty(form), run); });
  });
}

void martlet_free(martlet_result* result) { delete static_cast<library::Held*>(result); }
