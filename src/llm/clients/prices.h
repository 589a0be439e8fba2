// What models cost: a built-in table, and a user's file over it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "llm/cost.h"

namespace martlet::llm {

// In US dollars for a million tokens.
struct Price {
  double input = 0;
  double cached = 0;
  double cache_write = 0;
  double output = 0;
  std::optional<std::int64_t> up_to;  // the longest prompt, in tokens, that it holds for

  // Nothing for a prompt longer than `up_to`.
  [[nodiscard]] std::optional<double> usd(const Tokens& tokens) const;
  [[nodiscard]] std::optional<double> usd_without_cache(const Tokens& tokens) const;
  // However the cache treats the prompt.
  [[nodiscard]] std::optional<double> most_usd(std::int64_t input_tokens, std::int64_t output_tokens) const;
};

class Prices {
 public:
  static Prices built_in();
  Status add_file(const std::string& path);  // its entries replace those of the same name

  // `model` is PROVIDER:NAME. A dated snapshot, such as NAME-2025-04-14, has NAME's price unless it has its own.
  [[nodiscard]] std::optional<Price> of(const std::string& model) const;

 private:
  Status add(std::string_view text, const std::string& path);

  std::map<std::string, std::optional<Price>> by_model_;
};

}  // namespace martlet::llm
