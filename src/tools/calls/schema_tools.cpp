// list_tables and describe_table: parts of the caller's documentation.
#include <algorithm>

#include "base/text.h"
#include "query/resolve/lookup.h"
#include "sql/printer.h"
#include "tools/calls/tool_arguments.h"
#include "tools/calls/tool_calls.h"
#include "tools/calls/tool_text.h"
#include "tools/memo.h"

namespace martlet::tools {
namespace {

using Definition = Documentation::Definition;

void keep_only(Documentation& documentation, mart::TableId table, const mart::Mart& mart) {
  std::erase_if(documentation.tables, [&](const auto& other) { return other.id != table; });
  std::erase_if(documentation.joins, [&](const auto& join) { return join.from != table && join.to != table; });
  std::erase_if(documentation.definitions, [&](const Definition& one) {
    return one.table.empty() ? !std::ranges::contains(one.tables, table) : one.table != mart.tables[table].name;
  });
  documentation.name.clear();
  documentation.description.clear();
  documentation.notes.clear();
}

// One table with its values, or every table without.
Result<Memo::Kept> documentation_of(const ToolCall& call, std::optional<mart::TableId> table) {
  const auto make = [&]() -> Result<Memo::Kept> {
    DocumentationOptions options{.level = call.options.level, .values_in = std::vector<mart::TableId>()};
    if (table) options.values_in->push_back(*table);
    Documentation documentation = TRY(document(call.session, options));
    if (table) keep_only(documentation, *table, call.session.mart());
    return std::make_shared<const Documentation>(std::move(documentation));
  };
  auto* memo = dynamic_cast<Memo*>(&call.session);
  if (memo == nullptr) return make();
  return memo->recall(cat(std::to_underlying(call.options.level), ' ', table ? cat(*table) : ""), make);
}

// Null where it would not fit. Values cost queries, so they are read only if the rest leaves room for them.
Result<Memo::Kept> whole_schema(const ToolCall& call, const Documentation& without_values) {
  const auto fits = [&](const Documentation& told, std::size_t bytes) { return to_markdown(told).size() <= bytes; };
  auto* memo = dynamic_cast<Memo*>(&call.session);
  if (memo == nullptr || !fits(without_values, call.options.text_bytes * 3 / 4)) return nullptr;
  const Memo::Kept whole =
      TRY(memo->recall(cat("whole ", std::to_underlying(call.options.level)), [&]() -> Result<Memo::Kept> {
        return std::make_shared<const Documentation>(TRY(document(call.session, {.level = call.options.level})));
      }));
  return fits(*whole, call.options.text_bytes * 9 / 10) ? whole : nullptr;
}

std::string inert_lines(std::string_view markdown) {
  std::vector<std::string> lines;
  for (const std::string& line : split(markdown, '\n')) {
    if (!line.empty()) lines.push_back(inert_line(line));
  }
  return join(lines, "\n");
}

// ---- list_tables ----

struct Listed {
  std::string name;
  std::string description;
};
struct List {
  std::string_view key;
  std::string_view title;
  std::vector<Listed> entries;
};

std::vector<List> lists_in(const Documentation& documentation, const std::string& word) {
  std::vector<List> lists{
      {"tables", "Tables"}, {"metrics", "Metrics"}, {"dimensions", "Dimensions"}, {"segments", "Segments"}};
  const auto add = [&](List& list, const auto& thing, std::string name) {
    if (word.empty() || fold(cat(thing.name, ' ', thing.description, ' ', join(thing.synonyms, " "))).contains(word))
      list.entries.push_back({std::move(name), std::string(trim(thing.description))});
  };
  for (const auto& table : documentation.tables)
    add(lists[0], table, sql::identifier(table.name, documentation.dialect));
  for (const Definition& one : documentation.definitions) {
    if (one.kind <= Definition::Kind::segment) add(lists[1 + std::to_underlying(one.kind)], one, one.name);
  }
  return lists;
}

std::string lists_text(const Documentation& documentation, const std::vector<List>& lists, bool described) {
  std::string out = cat("The dialect is ", name_of(documentation.dialect), '.');
  if (described && !documentation.description.empty()) out += cat(' ', inert_line(trim(documentation.description)));
  for (const std::string& note : documentation.notes) out += cat(' ', inert_line(note));
  for (const List& list : lists) {
    if (list.entries.empty() && &list != lists.data()) continue;
    out += cat('\n', list.title, list.entries.empty() ? ": none" : ":");
    for (const Listed& entry : list.entries) {
      out += cat("\n- ", inert_line(entry.name));
      if (described && !entry.description.empty()) out += cat(": ", inert_line(entry.description));
    }
  }
  return out;
}

// ---- describe_table ----

std::string table_text(const Documentation& documentation) {
  const std::string markdown = to_markdown(documentation);
  // What stands before the table's heading is said by list_tables.
  return inert_lines(std::string_view(markdown).substr(markdown.find("\n## ")));
}

// No query can be written without the columns' names, so they are the last thing to go.
std::string shortened_text(Documentation documentation, std::size_t bytes) {
  const auto text_without = [&](std::string_view what) {
    return cat(table_text(documentation), "\nCut: ", what, " do not fit.");
  };
  documentation.definitions.clear();
  if (std::string text = text_without("its metrics and other definitions"); text.size() <= bytes) return text;
  for (Documentation::Column& column : documentation.tables[0].columns) column = {column.id, column.name, column.type};
  return within(text_without("its definitions, and its columns' values and notes,"), bytes);
}

}  // namespace

Result<ToolResult> list_tables(const ToolCall& call) {
  const Json& containing = call.arguments["containing"];
  const std::string word = is_left_out(containing) ? "" : fold(TRY(text_of(containing, "containing")));
  const Memo::Kept documentation = TRY(documentation_of(call, std::nullopt));
  const std::vector<List> lists = lists_in(*documentation, word);

  ToolResult result{.text = lists_text(*documentation, lists, true)};
  if (result.text.size() > call.options.text_bytes) {
    result.text = within(
        cat("Cut to names alone; narrow the list with \"containing\".\n", lists_text(*documentation, lists, false)),
        call.options.text_bytes);
  }
  result.structured = Json::object({{"dialect", name_of(documentation->dialect)},
                                    {"description", documentation->description},
                                    {"notes", documentation->notes}});
  for (const List& list : lists) {
    Json entries = Json::array();
    for (const Listed& entry : list.entries)
      entries.push(Json::object({{"name", entry.name}, {"description", entry.description}}));
    result.structured.set(list.key, std::move(entries));
  }
  const Memo::Kept whole =
      call.options.for_outsider && word.empty() ? TRY(whole_schema(call, *documentation)) : nullptr;
  if (whole) {
    result.text = within("This is the whole schema: describe_table has no more.\n" + inert_lines(to_markdown(*whole)),
                         call.options.text_bytes);
    result.structured.set("schema", to_json(*whole));
  }
  return result;
}

Result<ToolResult> describe_table(const ToolCall& call) {
  const auto table = query::Names(call.session.policy()).table(TRY(text_of(call.arguments["table"], "table")));
  if (!table) {
    if (table.error().kind != query::FormError::Kind::denied) return std::unexpected(table.error().error);
    ToolResult refusal = result_of({Outcome::refused, table.error().error.message, "access_denied"}, call.options);
    refusal.query.reset();
    return refusal;
  }
  const Memo::Kept documentation = TRY(documentation_of(call, *table));
  ToolResult result{table_text(*documentation), call.options.structured ? to_json(*documentation) : Json::object()};
  if (result.text.size() > call.options.text_bytes)
    result.text = shortened_text(*documentation, call.options.text_bytes);
  return result;
}

}  // namespace martlet::tools
