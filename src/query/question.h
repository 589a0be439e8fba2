// A question as it is written down: with names, not ids. It has two notations, JSON and text, which say the same.
// Reading one checks its shape and size, and needs no mart; resolve.h gives it a meaning.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "base/value.h"

namespace martlet::query {

inline constexpr std::size_t max_form_bytes = 65'536;
inline constexpr std::size_t max_form_depth = 32;
inline constexpr std::size_t max_form_parts = 500;     // names and operators
inline constexpr std::size_t max_list_items = 64;      // metrics, groups, conditions or the like
inline constexpr std::size_t max_list_values = 1'000;  // after `in`

struct Construct;

// A name, a literal, or one of the constructs of constructs.h with its arguments.
struct Node {
  const Construct* construct = nullptr;
  std::vector<std::vector<Node>> arguments;  // a list for each of the construct's parameters
  std::vector<std::string> name;             // of a name: its parts, between dots
  Value value;                               // of a literal: null, true, false, a number or text

  // These three take no part in equality.
  Place place;               // a line and column in text; in JSON, the path as `file`
  std::string written;       // of arithmetic, which may turn out to be one name: "year-over-year"
  std::string syntax_error;  // of a JSON string that was taken for a name because it is no expression

  // Nothing, too, where the construct has no such parameter.
  [[nodiscard]] const std::vector<Node>& all(std::string_view key) const;
  [[nodiscard]] const Node* find(std::string_view key) const;
  [[nodiscard]] const Node& at(std::string_view key) const { return *find(key); }  // of a required parameter
  Node& add(std::string_view key, Node argument);

  bool operator==(const Node& other) const;
};

struct Question {
  Node root;
  bool operator==(const Question&) const = default;
};

Result<Question> parse_question(std::string_view text);
// An object, or a string that holds the text or the JSON. Mistakes that can mean only one thing are forgiven: one item
// for a list, a number in quotes, null or "" for what is left out.
Result<Question> question_from(const Json& form);

std::string form_text(const Question& question);
std::string form_text(const Node& node);
Json form_json(const Question& question);

// What docs/question.schema.json and docs/question.gbnf hold.
Json question_schema();
// With names, the grammar allows no others.
struct FormNames {
  std::vector<std::string> tables;  // each as a form spells it
  std::vector<std::string> metrics;
  std::vector<std::string> values;         // columns, dimensions and segments
  std::vector<std::string> other_replies;  // whole lines that may stand in place of a form
};
std::string question_grammar(const FormNames* own = nullptr);

// The message with its suggestions and its place: `unknown metric "x"; did you mean "y"? (line 1, column 7)`.
std::string located(const Error& error);

}  // namespace martlet::query
