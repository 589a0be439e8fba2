#include "agent/form_prompt.h"

#include <algorithm>

#include "agent/briefing.h"
#include "agent/data.h"
#include "agent/declining.h"
#include "base/text.h"
#include "query/form/constructs.h"
#include "query/resolve/resolve.h"
#include "sql/printer.h"
#include "tools/calls/tool_text.h"

namespace martlet::agent {
namespace {

using Definition = tools::Documentation::Definition;

constexpr std::size_t most_values_shown = 6;  // the reader finds the others, where the question has them
constexpr std::size_t most_candidates = 3;

std::string form_name(std::vector<std::string> parts) {
  query::Node node = query::node_of(query::Construct::Kind::name);
  node.name = std::move(parts);
  return query::form_text(node);
}

std::string remarks(const std::string& description, const std::vector<std::string>& synonyms) {
  std::vector<std::string> parts;
  if (!trim(description).empty()) parts.emplace_back(trim(description));
  if (!synonyms.empty()) parts.push_back("also " + join(synonyms, ", "));
  return parts.empty() ? "" : cat(" (", join(parts, "; "), ')');
}

std::string column_line(const tools::Documentation::Column& column, const mart::Mart& mart) {
  const mart::Column& source = mart.column(column.id);
  std::string text = cat(form_name({column.name}), is_time(source.type) ? " date" : "");
  if (source.minor_units > 0) text += " in minor units";
  if (column.values && column.values->size() <= most_values_shown) {
    std::vector<std::string> values;
    for (const Value& value : *column.values) {
      if (!is_null(value)) values.push_back(enclosed(to_text(value), '\''));
    }
    text += cat(" [", join(values, ", "), ']');
  }
  return text + remarks(column.description, column.synonyms);
}

// Without SQL, types or the risks of joins, all of which the compiler sees to.
std::string outline_of(const tools::Documentation& documentation, const mart::Mart& mart) {
  std::vector<std::string> lines{"The database" + remarks(documentation.description, {}) + ':'};
  for (const tools::Documentation::Table& table : documentation.tables) {
    std::vector<std::string> columns;
    for (const tools::Documentation::Column& column : table.columns) columns.push_back(column_line(column, mart));
    lines.push_back(
        cat(form_name({table.name}), remarks(table.description, table.synonyms), ": ", join(columns, ", ")));
  }
  for (const tools::Documentation::Join& link : documentation.joins) {
    lines.push_back(cat("Each row of ", mart.tables[link.from].name, " has one of ", mart.tables[link.to].name,
                        link.name.empty() ? "" : cat(", named ", link.name), '.'));
  }
  for (const Definition& one : documentation.definitions) {
    if (one.kind == Definition::Kind::verified) continue;
    const char* kind = one.kind == Definition::Kind::metric      ? "Metric "
                       : one.kind == Definition::Kind::dimension ? "Group "
                       : one.kind == Definition::Kind::segment   ? "Condition "
                                                                 : "Ambiguous word ";
    lines.push_back(cat(kind, form_name({one.name}), remarks(one.description, one.synonyms),
                        one.kind == Definition::Kind::ambiguous ? cat(": ", join(one.notes, " ")) : ""));
  }
  for (std::string& line : lines) line = tools::inert_line(line);
  return join(lines, "\n") + '\n';
}

query::FormNames names_in(const tools::Documentation& documentation) {
  query::FormNames names;
  for (const tools::Documentation::Table& table : documentation.tables) {
    names.tables.push_back(form_name({table.name}));
    for (const auto& column : table.columns) {
      names.values.push_back(form_name({table.name, column.name}));
      for (const auto& link : documentation.joins) {
        if (link.to == table.id && !link.name.empty()) names.values.push_back(form_name({link.name, column.name}));
      }
    }
  }
  for (const Definition& one : documentation.definitions) {
    if (one.kind <= Definition::Kind::segment)
      (one.kind == Definition::Kind::metric ? names.metrics : names.values).push_back(form_name({one.name}));
  }
  return names;
}

}  // namespace

Result<llm::Request> form_request(const Turn& turn, const english::Readings& readings) {
  const policy::Policy& policy = turn.session().policy();
  const std::vector<std::string> labels = missing_labels(policy);
  const auto render = [&](const tools::Documentation& told) { return outline_of(told, policy.mart()); };
  const Briefing briefing = TRY(briefing_for(turn, render));
  const std::string today = cat("Today is ", TRY(turn.session().today()).text(), ".\n");
  llm::Request request = request_with(turn, replace_all(data::form_txt(), "{missing}", list_of(labels, "or")),
                                      {briefing.text + today, briefing.is_whole}, findings_of(readings, policy));
  query::FormNames names = names_in(*briefing.documentation);
  names.other_replies = {"tools", "refuse write_request", "refuse unsupported", "refuse out_of_scope"};
  for (const std::string& label : labels) names.other_replies.push_back("ask " + label);
  request.grammar = query::question_grammar(&names);
  return request;
}

std::string findings_of(const english::Readings& readings, const policy::Policy& policy) {
  std::string text;
  for (const auto& [column, value] : readings.values)
    text += tools::inert_line(cat(column, " has the value ", enclosed(value, '\''), '.')) + '\n';
  std::vector<std::string> forms;
  for (const english::Option& option : readings.options) {
    if (option.fit != english::Option::Fit::suggestion && forms.size() < most_candidates)
      forms.push_back(tools::inert_line(query::form_text(query::form_of(option.question, policy))));
  }
  if (forms.empty()) return text;
  return cat(text, "A parser's readings, the likeliest first. Copy one if it is right:\n", join(forms, "\n"), '\n');
}

}  // namespace martlet::agent
