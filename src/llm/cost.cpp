#include "llm/cost.h"

#include <cmath>

namespace martlet::llm {
namespace {

std::optional<double> sum(std::optional<double> a, std::optional<double> b) {
  return a && b ? std::optional(*a + *b) : std::nullopt;
}

Json rounded(std::optional<double> number, double scale) {
  return number ? Json(std::round(*number * scale) / scale) : Json();
}

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  requests += other.requests;
  if (tokens && other.tokens) {
    tokens->input += other.tokens->input;
    tokens->cached += other.tokens->cached;
    tokens->cache_written += other.tokens->cache_written;
    tokens->output += other.tokens->output;
  } else {
    tokens.reset();
  }
  usd = sum(usd, other.usd);
  usd_without_cache = sum(usd_without_cache, other.usd_without_cache);
  model_ms += other.model_ms;
  total_ms += other.total_ms;
  return *this;
}

Json to_json(const Cost& cost) {
  Json tokens;
  if (cost.tokens) {
    tokens = Json::object({{"input", cost.tokens->input},
                           {"cached", cost.tokens->cached},
                           {"cache_written", cost.tokens->cache_written},
                           {"output", cost.tokens->output}});
  }
  return Json::object({{"requests", cost.requests},
                       {"tokens", std::move(tokens)},
                       {"usd", rounded(cost.usd, 1e9)},
                       {"usd_without_cache", rounded(cost.usd_without_cache, 1e9)},
                       {"model_ms", rounded(cost.model_ms, 1e3)},
                       {"total_ms", rounded(cost.total_ms, 1e3)}});
}

}  // namespace martlet::llm
