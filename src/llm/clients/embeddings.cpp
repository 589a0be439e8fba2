// Embeddings from an OpenAI-compatible server. Each text is recorded alone, so that replay does not depend on how the
// texts were batched.
#include <algorithm>
#include <cmath>
#include <span>

#include "base/text.h"
#include "llm/clients/exchange.h"
#include "llm/clients/link.h"
#include "platform/files.h"

namespace martlet::llm {
namespace {

using Vector = std::vector<float>;

constexpr std::size_t batch_size = 32;     // of texts, which the strictest common servers take at once
constexpr std::size_t shortest_cut = 128;  // bytes

std::optional<Vector> vector_of(const Json& numbers) {
  Vector vector;
  for (const Json& item : numbers.items()) {
    const auto number = item.is(Json::Kind::number) ? item.number() : std::nullopt;
    if (!number || !std::isfinite(static_cast<float>(*number))) return std::nullopt;
    vector.push_back(static_cast<float>(*number));
  }
  return vector.empty() ? std::nullopt : std::optional(std::move(vector));
}

class Embeddings final : public Embedder {
 public:
  explicit Embeddings(Link link) : link_(std::move(link)) {}

  Result<std::vector<Vector>> embed(const std::vector<std::string>& texts, const Patience& patience) override {
    const Deadline deadline(patience, link_.timeout_seconds);
    std::vector<Vector> vectors(texts.size());
    std::vector<std::size_t> missing;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::string about = cat(link_.name, " for the embedding of ", excerpt(texts[i]));
      const auto recorded = TRY(link_.recording->find(sha256(request_for(texts[i]).dump()), about));
      if (recorded) {
        vectors[i] = vector_of((*recorded)["embedding"]).value_or(Vector());
      } else {
        missing.push_back(i);
      }
    }
    for (std::size_t start = 0; start < missing.size(); start += batch_size) {
      const auto batch = std::span(missing).subspan(start, std::min(batch_size, missing.size() - start));
      TRY(fetch(texts, batch, vectors, deadline));
    }
    const auto is_odd = [&](const Vector& vector) { return vector.empty() || vector.size() != vectors.front().size(); };
    if (std::ranges::any_of(vectors, is_odd)) {
      return fail(ErrorKind::model, cat("the embeddings of ", link_.name, " differ in length"));
    }
    return vectors;
  }

 private:
  [[nodiscard]] Json request_for(const std::string& text) const {
    return Json::object({{"model", link_.name}, {"embed", text}});
  }

  // Only the server can count tokens, so the longest texts lose a third of their length until it takes them.
  Result<Json> send(const std::vector<std::string>& texts, std::span<const std::size_t> batch,
                    const Deadline& deadline) {
    std::size_t longest = 0;
    for (const std::size_t i : batch) longest = std::max(longest, texts[i].size());
    for (;; longest = longest * 2 / 3) {
      Json input = Json::array();
      for (const std::size_t i : batch)
        input.push(texts[i].empty() ? " " : texts[i].substr(0, longest));  // OpenAI rejects ""
      const Json body = Json::object({{"model", link_.model}, {"input", input}, {"encoding_format", "float"}});
      auto delivery = link_.routes[0].endpoint->post(body, deadline);
      if (delivery) return std::move(delivery->body);
      if (!delivery.error().is_too_long || longest < shortest_cut) return std::unexpected(delivery.error().error);
    }
  }

  Status fetch(const std::vector<std::string>& texts, std::span<const std::size_t> batch, std::vector<Vector>& vectors,
               const Deadline& deadline) {
    const Json reply = TRY(send(texts, batch, deadline));
    const auto& items = reply["data"].items();
    const auto malformed =
        fail(ErrorKind::model, link_.routes[0].endpoint->server() + " did not send an embedding for each text");
    if (items.size() != batch.size()) return malformed;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto index = static_cast<std::size_t>(items[i]["index"].integer().value_or(i));
      auto vector = vector_of(items[i]["embedding"]);
      if (index >= batch.size() || !vector || !vectors[batch[index]].empty()) return malformed;
      vectors[batch[index]] = *std::move(vector);
      const Json request = request_for(texts[batch[index]]);
      link_.recording->keep(sha256(request.dump()), request, Json::object({{"embedding", items[i]["embedding"]}}));
    }
    return {};
  }

  Link link_;
};

}  // namespace

Result<std::shared_ptr<Embedder>> open_embedder(const ProviderOptions& provider) {
  return std::make_shared<Embeddings>(TRY(Link::open(provider, Link::Purpose::embeddings)));
}

}  // namespace martlet::llm
