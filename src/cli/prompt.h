// Lines from a person: with editing and history at a terminal, and as they come from a pipe.
#pragma once

#include <optional>
#include <string>

#include "cli/render/terminal.h"

namespace martlet::cli {

class Prompt {
 public:
  Prompt();

  [[nodiscard]] bool at_terminal() const { return at_terminal_; }
  Result<std::optional<InputLine>> next();  // nothing at the end

 private:
  bool at_terminal_;
  LineReader pipe_;
};

}  // namespace martlet::cli
