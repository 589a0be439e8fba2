// Offers the tools that data/tools.json describes, and hands each call to its own.
#include "tools/calls/toolbox.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "query/form/constructs.h"
#include "query/resolve/lookup.h"
#include "tools/calls/tool_arguments.h"
#include "tools/calls/tool_calls.h"
#include "tools/calls/tool_text.h"
#include "tools/data.h"

namespace martlet::tools {
namespace {

// With fewer, the whole list is short, and a small model does better with no argument to fill.
constexpr std::size_t tables_worth_searching = 40;

struct Entry {
  std::string_view name;
  Result<ToolResult> (*run)(const ToolCall&);
  std::string_view after_a_bad_call;
};
constexpr std::array<Entry, 5> entries{
    {{"list_tables", list_tables, "Call list_tables with no arguments."},
     {"describe_table", describe_table, "Call list_tables for the names."},
     {"search_documents", search_documents, "Call search_documents with a few words as its query."},
     {"query_metrics", query_metrics, "Call describe_table for the names, or run_sql for what a form cannot say."},
     {"run_sql", run_sql, "Call run_sql with one SELECT as its sql."}}};

const Json& description_of(const Entry& entry) {
  static const Json all = Json::parse(data::tools_json()).value();
  return *std::ranges::find_if(all.items(), [&](const Json& tool) { return tool["name"].text() == entry.name; });
}

bool is_offered(const Entry& entry, const Session& session, const ToolOptions& options) {
  if (entry.run == search_documents) return options.search_documents && session.has_documents();
  return entry.run != query_metrics || options.query_metrics;
}

std::size_t tables_seen(const policy::Policy& policy) {
  std::size_t count = 0;
  for (mart::TableId id = 0; id < policy.mart().tables.size(); ++id)
    count += policy::usable(policy.table_access(id)) ? 1 : 0;
  return count;
}

// query_metrics lists the commonest keys of a form, and takes them all.
const Json& parameters_taken(const Entry& entry) {
  static const Json of_form = [] {
    Json keys = description_of({"query_metrics"})["parameters"]["properties"];
    for (const query::Parameter& parameter : query::node_of(query::Construct::Kind::question).construct->parameters)
      keys.set(parameter.key, true);
    return Json::object({{"properties", keys}});
  }();
  return entry.run == query_metrics ? of_form : description_of(entry)["parameters"];
}

Result<ToolResult> dispatch(Session& session, std::string_view name, const Json& given, const ToolOptions& options) {
  const auto* entry = std::ranges::find(entries, name, &Entry::name);
  if (entry == entries.end() || !is_offered(*entry, session, options)) {
    std::vector<std::string> names;
    for (const llm::Tool& tool : tools_for(session, options)) names.push_back(tool.name);
    return query::unknown_name("tool", name, names);
  }
  const Json arguments = TRY(object_for(given, parameters_taken(*entry), name));
  const std::string& turned_away = session.policy().turned_away();
  if (turned_away.empty() || entry->run == run_sql) return entry->run({session, arguments, options});
  ToolResult refusal = result_of({Outcome::refused, turned_away, "access_denied"}, options);
  if (entry->run != query_metrics) refusal.query.reset();
  return refusal;
}

}  // namespace

std::vector<llm::Tool> tools_for(const Session& session, const ToolOptions& options) {
  std::vector<llm::Tool> offered;
  for (const Entry& entry : entries) {
    if (!is_offered(entry, session, options)) continue;
    const Json& tool = description_of(entry);
    offered.push_back({std::string(entry.name),
                       replace_all(tool["description"].text(), "{dialect}", name_of(session.mart().dialect)),
                       tool["parameters"]});
    if (entry.run == list_tables && tables_seen(session.policy()) < tables_worth_searching)
      offered.back().parameters.set("properties", Json::object());
  }
  return offered;
}

ToolResult error_result(const Error& error, std::size_t text_bytes) {
  const std::string message = error.describe();
  const std::string text =
      error.kind == ErrorKind::bad_input ? "Bad call: " + inert_line(message) : "Failed: " + inert(message);
  return {within(text, text_bytes), Json::object({{"error", message}}), true};
}

ToolResult call_tool(Session& session, std::string_view name, const Json& arguments, const ToolOptions& options) {
  auto result = dispatch(session, name, arguments, options);
  if (result) return *std::move(result);
  ToolResult failure = error_result(result.error(), options.text_bytes);
  const auto* entry = std::ranges::find(entries, name, &Entry::name);
  if (entry != entries.end() && is_offered(*entry, session, options) && result.error().kind == ErrorKind::bad_input)
    failure.text = within(cat(failure.text, '\n', entry->after_a_bad_call), options.text_bytes);
  return failure;
}

}  // namespace martlet::tools
