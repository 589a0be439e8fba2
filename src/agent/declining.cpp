#include "agent/declining.h"

#include <algorithm>
#include <array>

#include "agent/checks/claims.h"
#include "agent/checks/prose_check.h"
#include "base/text.h"
#include "query/describe/names.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t longest_question = 400, longest_option = 80, most_options = 6;

void add_once(Names& names, const std::string& name) {
  if (!std::ranges::contains(names, name)) names.push_back(name);
}

Names texts_in(const Json& json) {
  Names texts;
  if (!trim(json.text()).empty()) texts.emplace_back(trim(json.text()));
  for (const Json& item : json.items()) {
    if (!trim(item.text()).empty()) add_once(texts, std::string(trim(item.text())));
  }
  return texts;
}

bool is_usable(const mart::Ambiguity& ambiguity, const policy::Policy& policy) {
  return std::ranges::any_of(ambiguity.between, [&](const auto& reading) {
    const auto* metric = std::get_if<mart::MetricId>(&reading);
    return policy::usable(metric ? policy.metric_access(*metric)
                                 : policy.column_access(std::get<mart::ColumnId>(reading)));
  });
}

// A mart may leave a column of units undeclared, and a model may still rightly ask for it.
bool names_a_column(const std::string& label, const policy::Policy& policy) {
  for (const bind::CatalogTable& table : policy.catalog().tables()) {
    for (const bind::CatalogColumn& column : table.columns) {
      if (column.name == label && policy::usable(table.access) && policy::usable(column.access)) return true;
    }
  }
  return false;
}

// Whether the words hold a citation, or a figure that `known` lacks. A small count and a length of time are none.
bool asserts_something(const std::string& words, std::string_view known) {
  if (tools::first_figure(words, known) || !check_prose(words, {}).unknown_citations.empty()) return true;
  const std::string folded = fold(words);
  const Claims said = claims_in(folded), given = claims_in(fold(known));
  return std::ranges::any_of(said.figures, [&](const StatedNumber& figure) {
    const bool is_plain = figure.value < 10 || std::ranges::none_of(figure.written, is_ascii_letter);
    if (is_plain && figure.unit == StatedNumber::Unit::none) return false;
    const auto is_so_many = [&](const char* unit) { return folded.contains(cat(figure.written, ' ', unit)); };
    return !std::ranges::contains(given.figures, figure.value, &StatedNumber::value) && !figure.is_place &&
           std::ranges::none_of(std::array{"hour", "day", "week", "month", "year"}, is_so_many);
  });
}

std::string question_about(const std::string& label) {
  if (label == "time_window") return "For which period?";
  if (label == "metric_definition") return "Which figure or definition should that go by?";
  if (label == "value" || label == "column") return cat("A name fits more than one ", label, ". Which do you mean?");
  return cat("Which ", query::plain_words(label), " do you mean?");
}

}  // namespace

Names missing_labels(const policy::Policy& policy) {
  Names labels{"time_window", "metric_definition", "value", "column"};
  const mart::Mart& mart = policy.mart();
  for (mart::TableId table = 0; table < mart.tables.size(); ++table) {
    for (std::size_t column = 0; column < mart.tables[table].columns.size(); ++column) {
      const auto* unit = std::get_if<mart::ColumnId>(&mart.column({table, column}).unit);
      if (unit != nullptr && policy::usable(policy.column_access({table, column})) &&
          policy::usable(policy.column_access(*unit)))
        add_once(labels, mart.column(*unit).name);
    }
  }
  for (const mart::Ambiguity& ambiguity : mart.ambiguous) {
    if (is_usable(ambiguity, policy)) add_once(labels, ambiguity.missing);
  }
  return labels;
}

Json one_of(const Names& words) { return Json::object({{"type", "string"}, {"enum", words}}); }

Json list_schema(Json item) { return Json::object({{"type", "array"}, {"items", std::move(item)}}); }

Json object_schema(Json properties, const Names& required) {
  return Json::object({{"type", "object"},
                       {"properties", std::move(properties)},
                       {"required", required},
                       {"additionalProperties", false}});
}

std::vector<llm::Tool> declining_tools(const policy::Policy& policy) {
  const Json text = Json::object({{"type", "string"}});
  const Json asking = Json::object(
      {{"missing", list_schema(one_of(missing_labels(policy)))}, {"question", text}, {"options", list_schema(text)}});
  return {{"clarify", "End by asking the user for what the question leaves out.", object_schema(asking, {"missing"})},
          {"refuse", "End without an answer. Causes and forecasts are unsupported.",
           object_schema(Json::object({{"reason", one_of(refusal_reasons)}}), {"reason"})}};
}

tools::Answer question_back(Names missing) {
  Names questions;
  for (const std::string& label : missing) questions.push_back(question_about(label));
  return {.outcome = tools::Outcome::clarify, .message = join(questions, " "), .missing = std::move(missing)};
}

Result<tools::Answer> clarification_from(const Json& arguments, const policy::Policy& policy, std::string_view known,
                                         bool has_seen_rows) {
  tools::Answer answer = question_back(texts_in(arguments["missing"]));
  const Names labels = missing_labels(policy);
  const auto is_label = [&](const std::string& one) {
    return std::ranges::contains(labels, one) || names_a_column(one, policy);
  };
  if (answer.missing.empty() || !std::ranges::all_of(answer.missing, is_label))
    return bad_input(cat("\"missing\" must list one or more of ", list_of(labels, "and")));

  const auto may_show = [&](const std::string& words, std::size_t longest) {
    return !has_seen_rows && !words.empty() && words.size() <= longest && !asserts_something(words, known);
  };
  const std::string own = one_line(trim(arguments["question"].text()));
  if (may_show(own, longest_question)) answer.message = own;
  for (const std::string& option : texts_in(arguments["options"])) {
    if (may_show(option, longest_option) && answer.options.size() < most_options)
      answer.options.push_back(one_line(option));
  }
  return answer;
}

tools::Answer refusal_for(std::string_view reason) {
  const auto refusal = [](const char* label, const char* message) {
    return tools::Answer{tools::Outcome::refused, message, label};
  };
  if (reason == "access_denied") return refusal("access_denied", "That needs data which you may not see.");
  if (reason == "write_request")
    return refusal("write_request", "That asks for a change to the data, and Martlet only reads.");
  if (reason == "out_of_scope") return refusal("out_of_scope", "That is not something that this data is about.");
  return refusal("unsupported", "That cannot be answered from this data.");
}

tools::Answer model_declined() { return {tools::Outcome::refused, "The model declined to answer.", "unsupported"}; }

}  // namespace martlet::agent
