// What asking a model used, and what that costs. A figure that is not known is nothing, never zero.
#pragma once

#include <cstdint>
#include <optional>

#include "base/json.h"

namespace martlet::llm {

struct Tokens {
  std::int64_t input = 0;          // all of the prompt, of which these two are parts:
  std::int64_t cached = 0;         // read from the provider's cache
  std::int64_t cache_written = 0;  // and written to it
  std::int64_t output = 0;
};

// Of one request, or of several added up. One unknown part makes the sum unknown.
struct Cost {
  int requests = 0;
  std::optional<Tokens> tokens = Tokens();
  std::optional<double> usd = 0;
  std::optional<double> usd_without_cache = 0;
  double model_ms = 0;
  double total_ms = 0;  // of the whole answer; whoever makes the answer sets it

  Cost& operator+=(const Cost& other);
};

// {"requests", "tokens": {"input", "cached", "cache_written", "output"}, "usd", "usd_without_cache", "model_ms",
// "total_ms"}, with null for what is unknown.
Json to_json(const Cost& cost);

}  // namespace martlet::llm
