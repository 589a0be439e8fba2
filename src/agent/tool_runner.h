// Carries out a model's calls of the shared tools for one question, and keeps what they have shown it. For one thread.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agent/rows.h"
#include "agent/turn.h"
#include "tools/calls/toolbox.h"

namespace martlet::agent {

// What goes back to the model, unless the question has ended.
struct Observation {
  std::string text;
  bool is_error = false;
  bool warns = false;  // it has rows, and findings about them
  std::optional<tools::Answer> end;
};

class ToolRunner {
 public:
  explicit ToolRunner(Turn& turn);

  [[nodiscard]] std::vector<llm::Tool> tools() const { return tools::tools_for(turn_.session(), options_); }
  // A call that was made before is not run again. It ends the question at too many of those, or for want of approval.
  Observation call(const std::string& id, const std::string& name, const Json& arguments);
  // The model no longer sees what this call gave, so it may fairly repeat it.
  void forget(const std::string& id);
  [[nodiscard]] Observation bad_call(const Error& error) const;

  [[nodiscard]] const std::optional<Rows>& rows() const { return rows_; }  // of the last query that gave any
  [[nodiscard]] const std::optional<tools::Answer>& setback() const { return setback_; }  // of a query since then
  // Whether the model has asked for rows since it last searched, be the call good or bad.
  [[nodiscard]] bool wants_rows() const { return wants_rows_; }
  [[nodiscard]] const std::vector<retrieval::Section>& sections() const { return sections_; }
  // The question, and the sections that were shown.
  [[nodiscard]] std::string known_text() const;

 private:
  struct Done {
    std::string id;
    std::optional<Rows> rows;
  };

  Observation repeat(const Done& done);
  tools::ToolResult run(const std::string& name, const Json& arguments);
  Observation absorb(tools::ToolResult result, Done& done);

  Turn& turn_;
  tools::ToolOptions options_;
  std::map<std::string, Done> done_;  // by name and arguments
  int repeats_ = 0;
  bool wants_rows_ = false;
  std::optional<Rows> rows_;
  std::optional<tools::Answer> setback_;
  std::vector<retrieval::Section> sections_;
};

}  // namespace martlet::agent
