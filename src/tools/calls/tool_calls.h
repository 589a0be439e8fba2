// The tools themselves, for toolbox.cpp. Each is given arguments whose keys have been checked, and a caller who is
// admitted. An error is a bad call, or a failure to read what the tool tells of.
#pragma once

#include "tools/calls/toolbox.h"

namespace martlet::tools {

struct ToolCall {
  Session& session;
  const Json& arguments;
  const ToolOptions& options;
};

Result<ToolResult> list_tables(const ToolCall& call);
Result<ToolResult> describe_table(const ToolCall& call);
Result<ToolResult> search_documents(const ToolCall& call);
Result<ToolResult> query_metrics(const ToolCall& call);
Result<ToolResult> run_sql(const ToolCall& call);

// Its trace moves to the result's.
ToolResult result_of(Answer answer, const ToolOptions& options);

}  // namespace martlet::tools
