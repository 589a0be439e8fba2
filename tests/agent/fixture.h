// The mart in kiosk/, whose two shops are tenants. All that is the south shop's has "Southern" or 777 in it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/assistant.h"
#include "support/scripted_model.h"

namespace martlet::test {

inline constexpr const char* revenue_sql = "SELECT sum(total_cents) AS revenue FROM sales WHERE status = 'paid'";
inline constexpr const char* keepers_sql =
    "SELECT name, sum(quantity) AS units FROM sales JOIN products ON products.id = product_id WHERE status = 'paid' "
    "GROUP BY name HAVING sum(quantity) >= 25";

std::shared_ptr<tools::Session> north(const std::string& role = "owner");
std::string kiosk_flags();  // for a shell: the mart, its source and the north shop

ModelTurn runs(const std::string& sql, const std::string& tool = "run_sql");
ModelTurn searches(const std::string& words);

std::string rows_of(const tools::Answer& answer);   // as JSON
std::string steps_of(const tools::Answer& answer);  // their names, with spaces between

// A scripted server, and an assistant that asks it in one protocol.
class Scene {
 public:
  Scene(std::vector<ModelTurn> turns, const std::string& provider, agent::Mode mode = agent::Mode::agent);

  agent::Response respond(const agent::Inquiry& inquiry, const std::string& role = "owner");
  tools::Answer ask(const std::string& question = "How did we do?", const std::string& role = "owner");
  [[nodiscard]] std::string told(std::size_t request) const { return server.requests().at(request).last_text(); }

  ScriptedModel server;
  agent::Settings settings;
};

}  // namespace martlet::test
