// The one set of tools that the agent, MCP clients and trainees all use. Each works through the caller's session, and
// none takes a role or a tenant.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "llm/model.h"
#include "tools/answer.h"
#include "tools/documentation/documentation.h"
#include "tools/session.h"

namespace martlet::tools {

struct ToolOptions {
  bool search_documents = true;  // offered only where the caller has documents
  bool query_metrics = true;
  bool meaning_checks = true;
  Level level = Level::full;      // what list_tables and describe_table tell
  std::size_t text_bytes = 4000;  // a result's text is cut to this, by whole rows, and says so
  std::string_view question;      // informs the meaning checks
  std::string_view approved_sql;  // a person said yes to this very text
  const std::atomic<bool>* cancel = nullptr;
  bool for_outsider =
      false;               // one who was told nothing before: list_tables gives a small schema whole, and SQL is shown
  bool structured = true;  // false saves the making of ToolResult::structured, which is then not to be read
};

// list_tables, describe_table, search_documents, query_metrics and run_sql, as far as they are offered.
std::vector<llm::Tool> tools_for(const Session& session, const ToolOptions& options);

struct ToolResult {
  std::string text;       // for a model; the same for the same call and data
  Json structured;        // an object with the same content, uncut
  bool is_error = false;  // a bad call, a refusal or a failed query: the text says what to do about it
  // Of run_sql and query_metrics, once the arguments were understood: the SQL, rows, findings and reading, or the
  // refusal (`approval_required` keeps its SQL), question back or failure. Its trace is in `trace`.
  std::optional<Answer> query;
  std::vector<retrieval::Section> sections;  // of search_documents: those that the text shows
  std::vector<TraceStep> trace;
};

// Whatever the name and the arguments, it gives a result. Safe from any thread.
ToolResult call_tool(Session& session, std::string_view name, const Json& arguments, const ToolOptions& options);
// How call_tool tells of a bad call or a failure, for those who add tools of their own.
ToolResult error_result(const Error& error, std::size_t text_bytes);

}  // namespace martlet::tools
