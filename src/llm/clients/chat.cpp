// A model behind a provider's endpoint. A request is settled, looked up in the recording, sent, recorded and priced.
#include <algorithm>
#include <mutex>
#include <set>

#include "base/date.h"
#include "base/text.h"
#include "llm/clients/cut_prompt.h"
#include "llm/clients/exchange.h"
#include "llm/clients/json_calls.h"
#include "llm/clients/link.h"
#include "platform/files.h"

namespace martlet::llm {
namespace {

// What a provider adds to a prompt of its own accord, such as its instructions for calling tools.
constexpr std::int64_t most_added_tokens = 1000;

// Local servers may give no ids, or the same one twice.
void name_calls(std::vector<ToolCall>& calls, const std::string& hash) {
  std::set<std::string> seen{""};
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (!seen.insert(calls[i].id).second) calls[i].id = cat("call_", hash.substr(0, 12), '_', i);
  }
}

class Chat final : public Model {
 public:
  Chat(Link link, ChatOptions options) : link_(std::move(link)), options_(std::move(options)) {}

  [[nodiscard]] const std::string& name() const override { return link_.name; }

  // No token is shorter than a byte.
  [[nodiscard]] std::optional<double> most_usd(const Request& asked) const override {
    if (!options_.price) return std::nullopt;
    const Request request = settled(asked);
    const auto bytes = std::ssize(request_json(name(), request, options_.extra_fields).dump());
    return options_.price->most_usd(bytes + most_added_tokens, request.max_tokens);
  }

  Result<Reply> complete(const Request& asked, const Patience& patience) override {
    const Deadline deadline(patience, link_.timeout_seconds);
    TRY(deadline.check());
    Reply reply = TRY(recorded_or_sent(settled(asked), deadline));
    if (calls_as_json(asked) && reply.stop == Stop::finished) reply.message = with_calls_read(std::move(reply.message));
    name_calls(reply.message.calls, reply.request_hash);
    Cost& cost = reply.cost;
    const bool priced = options_.price && cost.tokens;
    cost.requests = 1;
    cost.usd = priced ? options_.price->usd(*cost.tokens) : std::nullopt;
    cost.usd_without_cache = priced ? options_.price->usd_without_cache(*cost.tokens) : std::nullopt;
    return reply;
  }

 private:
  [[nodiscard]] bool calls_as_json(const Request& asked) const { return options_.json_calls && !asked.tools.empty(); }

  [[nodiscard]] Request settled(const Request& asked) const {
    Request request = calls_as_json(asked) ? with_calls_as_json(asked) : asked;
    request.max_tokens = options_.max_tokens.value_or(request.max_tokens);
    if (options_.temperature) request.temperature = options_.temperature;
    return request;
  }

  Result<Reply> recorded_or_sent(const Request& request, const Deadline& deadline) {
    const Json described = request_json(name(), request, options_.extra_fields);
    const std::string hash = sha256(described.dump());
    const std::string about = cat(name(), " at message ", request.messages.size(), ", ",
                                  excerpt(request.messages.empty() ? "" : request.messages.back().text));
    const auto recorded = TRY(link_.recording->find(hash, about));
    auto reply = recorded ? reply_from(*recorded) : send(request, deadline);
    if (!recorded) link_.recording->keep(hash, described, reply.transform(reply_json));
    if (reply) reply->request_hash = hash;
    return reply;
  }

  // What has been learnt of the server.
  struct Manner {
    std::size_t route = 0;
    Unsupported unsupported;
  };

  // What the server does not take is remembered only once a request without it has worked.
  Result<Reply> send(const Request& request, const Deadline& deadline) {
    const double started = monotonic_ms();
    Manner manner = known_manner();
    for (int rejected = 0;; ++rejected) {
      const auto& [protocol, endpoint] = link_.routes.at(manner.route);
      Json body = protocol->body(link_.model, request, manner.unsupported);
      for (const auto& [field, value] : options_.extra_fields.members()) protocol->set_option(body, field, value);
      const auto delivery = endpoint->post(body, deadline);
      if (!delivery && adapt(manner, body, delivery.error())) continue;
      if (!delivery) return std::unexpected(explained(delivery.error(), request));
      auto reply = protocol->reply(delivery->body);
      if (!reply)
        return fail(ErrorKind::model, cat(endpoint->server(), " sent JSON that is no reply of ", protocol->name));
      TRY(check_prompt_was_read(request, *reply, delivery->body));
      if (reply->cost.tokens) reply->message.prompt_tokens = reply->cost.tokens->input;
      if (delivery->lost_a_reply) reply->cost.tokens.reset();
      reply->attempts = rejected + delivery->attempts;
      reply->cost.model_ms = monotonic_ms() - started;
      reply->remarks = remarks_on(manner, delivery->body);
      const std::scoped_lock lock(mutex_);
      if (rejected > 0) manner_ = manner;
      return *std::move(reply);
    }
  }

  Manner known_manner() {
    const std::scoped_lock lock(mutex_);
    return manner_;
  }

  [[nodiscard]] std::vector<std::string> remarks_on(const Manner& manner, const Json& body) const {
    std::vector<std::string> remarks{cat("it speaks ", link_.routes[manner.route].protocol->name)};
    if (const auto names = manner.unsupported.names(); !names.empty())
      remarks.push_back(cat("it does not take ", list_of(names, "or"), ", so Martlet does without"));
    if (is_from_ollama(body)) remarks.push_back(cat("Ollama's default context is too small: ", ollama_context_advice));
    return remarks;
  }

  // False if the complaint is about nothing that can be changed or left out.
  bool adapt(Manner& manner, const Json& body, const Rejection& rejection) const {
    if (rejection.wants_responses && manner.route + 1 < link_.routes.size()) {
      manner = {manner.route + 1};
      return true;
    }
    const std::string& complaint = rejection.complaint;
    if (complaint.empty()) return false;
    Unsupported& unsupported = manner.unsupported;
    const auto& fallbacks = link_.routes[manner.route].protocol->fallbacks;
    const auto found = std::ranges::find_if(fallbacks, [&](const Fallback& fallback) {
      return !unsupported.has(fallback.feature) && body.has(fallback.field) && complaint.contains(fallback.word);
    });
    if (found != fallbacks.end()) unsupported.add(found->feature);
    return found != fallbacks.end();
  }

  static Error explained(const Rejection& rejection, const Request& request) {
    Error error = rejection.error;
    if (!request.tools.empty() && rejection.complaint.contains("tool")) {
      error.message += " (for a model without tool calls, give --tool-calls json)";
    }
    return error;
  }

  Link link_;
  ChatOptions options_;
  std::mutex mutex_;
  Manner manner_;
};

}  // namespace

Result<std::shared_ptr<Model>> open_model(const ProviderOptions& provider, ChatOptions options) {
  Link link = TRY(Link::open(provider, Link::Purpose::chat));
  return std::make_shared<Chat>(std::move(link), std::move(options));
}

}  // namespace martlet::llm
