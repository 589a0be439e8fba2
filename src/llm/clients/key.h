// A provider's key, and the means to keep it out of everything but the request's header.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace martlet::llm {

class Key {
 public:
  Key() = default;
  // `variable` is where the key came from, for messages. Fails for text that would break out of a header.
  static Result<Key> of(std::string_view text, std::string_view variable);

  [[nodiscard]] const std::string& secret() const { return secret_; }  // empty where there is no key
  [[nodiscard]] const std::string& variable() const { return variable_; }

  [[nodiscard]] std::string removed_from_message(std::string_view text) const;
  // Leaves a placeholder such as "none" or "ollama" alone, as a reply or a row may hold that word in its own right.
  [[nodiscard]] Json removed_from(Json data) const;

 private:
  std::string secret_;
  std::string variable_;
};

}  // namespace martlet::llm
