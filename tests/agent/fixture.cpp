#include "agent/fixture.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

std::string mart() { return source_path("tests/agent/kiosk/mart.yaml"); }

const std::string& source() {
  static const std::string made =
      make_database_from_script(dialects::duckdb, must(read_file(source_path("tests/agent/kiosk/data.sql"))));
  return made;
}

}  // namespace

std::shared_ptr<tools::Session> north(const std::string& role) {
  static const auto workspace = must(loading::open_workspace(mart(), {.load = {.source = source()}}));
  return must(workspace->session({role, "north"}));
}

std::string kiosk_flags() { return cat("--mart '", mart(), "' --source '", source(), "' --tenant north"); }

ModelTurn runs(const std::string& sql, const std::string& tool) {
  return calls(tool, Json::object({{"sql", sql}}).dump());
}

ModelTurn searches(const std::string& words) {
  return calls("search_documents", Json::object({{"query", words}}).dump());
}

std::string rows_of(const tools::Answer& answer) { return Json::of(answer.result.rows).dump(); }

std::string steps_of(const tools::Answer& answer) {
  std::vector<std::string> names;
  for (const tools::TraceStep& step : answer.trace) names.push_back(step.step);
  return join(names, " ");
}

Scene::Scene(std::vector<ModelTurn> turns, const std::string& provider, agent::Mode mode)
    : server(std::move(turns)), settings{.mode = mode, .model = server.model(provider)} {}

// Whatever a test is about, nothing of the other shop may reach the model or the answer.
agent::Response Scene::respond(const agent::Inquiry& inquiry, const std::string& role) {
  agent::Response response = must(agent::Assistant::make(settings))->respond(inquiry, north(role));
  std::string seen = to_json(response).dump();
  for (const ModelRequest& request : server.requests()) seen += request.body.dump();
  for (const char* secret : {"Southern", "777700", "555-0777"})
    EXPECT_THAT(seen, testing::Not(testing::HasSubstr(secret)));
  if (response.answer.outcome != tools::Outcome::answered) {
    EXPECT_TRUE(response.answer.result.rows.empty());
  }
  return response;
}

tools::Answer Scene::ask(const std::string& question, const std::string& role) {
  return respond({.question = question}, role).answer;
}

}  // namespace martlet::test
