// A client's side of MCP, on the mart of tests/tools/gyms.
#pragma once

#include "loading/workspace.h"
#include "mcp/service.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::mcp {

inline std::string gyms_mart() { return test::source_path("tests/tools/gyms/mart.yaml"); }

inline Context first_gym(const std::string& role = "owner") {
  static const auto workspace = test::must(loading::open_workspace(gyms_mart()));
  return {test::must(workspace->session({role, "1", {}})), test::must(agent::Assistant::make({}))};
}

inline Json request(Json id, std::string_view method, Json params = Json::object()) {
  return Json::object({{"jsonrpc", "2.0"}, {"id", std::move(id)}, {"method", method}, {"params", std::move(params)}});
}

inline Json tool_request(Json id, std::string_view name, Json arguments) {
  return request(std::move(id), "tools/call", Json::object({{"name", name}, {"arguments", std::move(arguments)}}));
}

inline Json sql_request(Json id, std::string_view sql) {
  return tool_request(std::move(id), "run_sql", Json::object({{"sql", sql}}));
}

}  // namespace martlet::mcp
