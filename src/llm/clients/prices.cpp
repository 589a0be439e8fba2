#include "llm/clients/prices.h"

#include <algorithm>

#include "base/text.h"
#include "llm/data.h"
#include "platform/encoding.h"

namespace martlet::llm {
namespace {

constexpr std::int64_t prices_version = 1;
constexpr std::size_t max_prices_bytes = 4U << 20;
constexpr double million = 1e6;

Status only_keys(const Json& object, const std::vector<std::string>& known, const std::string& where) {
  for (const auto& [key, value] : object.members()) {
    if (std::ranges::contains(known, key)) continue;
    return bad_input(cat("unknown key ", in_quotes(key), " in ", where), {}, nearest(key, known, 1));
  }
  return {};
}

Result<double> rate_of(const Json& entry, const char* key, const std::string& model, std::optional<double> otherwise) {
  if (otherwise && entry[key].is_null()) return *otherwise;
  const auto rate = entry[key].is(Json::Kind::number) ? entry[key].number() : std::nullopt;
  if (rate && *rate >= 0 && *rate <= million) return *rate;
  return bad_input(cat(model, " needs ", in_quotes(key), " as a number of dollars for a million tokens, 0 or more"));
}

Result<std::optional<Price>> price_of(const Json& entry, const std::string& model) {
  if (!model.starts_with("openai:") && !model.starts_with("anthropic:") && !model.starts_with("azure:")) {
    return bad_input(cat("name ", in_quotes(model), " as --model does"), {}, {"openai:" + model, "anthropic:" + model});
  }
  if (entry.is_null()) return std::nullopt;
  TRY(only_keys(entry, {"input", "cached", "cache_write", "output", "up_to", "note"}, model));
  Price price;
  price.input = TRY(rate_of(entry, "input", model, std::nullopt));
  price.output = TRY(rate_of(entry, "output", model, std::nullopt));
  price.cached = TRY(rate_of(entry, "cached", model, price.input));
  price.cache_write = TRY(rate_of(entry, "cache_write", model, price.input));
  price.up_to = entry["up_to"].integer();
  if (entry.has("up_to") && price.up_to.value_or(0) < 1)
    return bad_input(model + " needs \"up_to\" as a count of tokens");
  return price;
}

Result<std::map<std::string, std::optional<Price>>> table_of(std::string_view text) {
  const Json file = TRY(Json::parse(text));
  const auto version = file["martlet_prices"].integer();
  if (version > prices_version) {
    return bad_input(cat("these prices are in format ", *version, ", and this Martlet reads up to ", prices_version));
  }
  if (version != prices_version || !file["models"].is(Json::Kind::object)) {
    return bad_input(
        R"(a price table looks like {"martlet_prices": 1, "models": {"openai:NAME": {"input": 1, "output": 4}}})");
  }
  TRY(only_keys(file, {"martlet_prices", "note", "models"}, "the price table"));
  std::map<std::string, std::optional<Price>> table;
  for (const auto& [model, entry] : file["models"].members()) table[model] = TRY(price_of(entry, model));
  return table;
}

std::string without_date(const std::string& model) {
  for (const std::string_view shape : {"-0000-00-00", "-00000000"}) {
    if (model.size() <= shape.size()) continue;
    const std::size_t start = model.size() - shape.size();
    const auto fits = [](char letter, char wanted) { return wanted == '0' ? is_digit(letter) : letter == wanted; };
    if (std::ranges::equal(model.substr(start), shape, fits)) return model.substr(0, start);
  }
  return model;
}

}  // namespace

std::optional<double> Price::usd(const Tokens& tokens) const {
  if (up_to && tokens.input > *up_to) return std::nullopt;
  const auto at = [](double rate, std::int64_t count) { return rate * static_cast<double>(count) / million; };
  return at(input, tokens.input - tokens.cached - tokens.cache_written) + at(cached, tokens.cached) +
         at(cache_write, tokens.cache_written) + at(output, tokens.output);
}

std::optional<double> Price::usd_without_cache(const Tokens& tokens) const {
  return usd({.input = tokens.input, .output = tokens.output});
}

std::optional<double> Price::most_usd(std::int64_t input_tokens, std::int64_t output_tokens) const {
  const Price dearest{.input = std::max({input, cached, cache_write}), .output = output, .up_to = up_to};
  return dearest.usd({.input = input_tokens, .output = output_tokens});
}

Prices Prices::built_in() {
  Prices prices;
  prices.add(data::prices_json(), "the built-in prices").value();
  return prices;
}

Status Prices::add_file(const std::string& path) { return add(TRY(read_text_file(path, max_prices_bytes)), path); }

Status Prices::add(std::string_view text, const std::string& path) {
  auto table = table_of(text);
  if (!table) {
    table.error().place.file = path;
    return std::unexpected(std::move(table).error());
  }
  for (const auto& [model, price] : *table) by_model_[model] = price;
  return {};
}

std::optional<Price> Prices::of(const std::string& model) const {
  auto found = by_model_.find(model);
  if (found == by_model_.end()) found = by_model_.find(without_date(model));
  return found != by_model_.end() ? found->second : std::nullopt;
}

}  // namespace martlet::llm
