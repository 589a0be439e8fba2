// A language model, whoever provides it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/patience.h"
#include "base/result.h"
#include "llm/cost.h"

namespace martlet::llm {

struct Tool {
  std::string name;
  std::string description;
  Json parameters;  // a JSON Schema of an object
};

struct ToolCall {
  std::string id;  // never empty, and the same on replay
  std::string name;
  std::string arguments;  // as the model wrote them, which may not be JSON
};

struct Message {
  enum class Role : std::uint8_t { user, assistant, tool };
  Role role = Role::user;
  std::string text;
  std::vector<ToolCall> calls;     // of an assistant; each must be followed by one tool message
  std::string call_id;             // of a tool message
  bool is_error = false;           // of a tool message
  bool warns = false;              // of a tool message: its result stands, but may be wrong
  Json provider_state;             // of an assistant: what its provider wants back unchanged, such as signed thinking
  std::int64_t prompt_tokens = 0;  // of an assistant: the server's count of all before it; 0 once that has been edited
};

// `tools` and then `system` are the prefix that providers cache: keep them the same from one request to the next.
struct Request {
  std::string system;
  std::vector<Tool> tools;
  bool must_call = false;  // prose alone is no reply
  std::vector<Message> messages;
  std::optional<Json> schema;  // without tools: the reply's text is to be JSON of this schema
  std::string grammar;         // or to follow this GBNF, where the server can hold it to one
  int max_tokens = 1024;
  std::optional<double> temperature;  // nothing: the model's own setting
  std::optional<std::int64_t> seed;   // it also tells repeated runs apart in a recording
};

enum class Stop : std::uint8_t { finished, truncated, refused };

struct Reply {
  Message message;  // ready to be appended to the next request
  Stop stop = Stop::finished;
  Cost cost;
  int attempts = 1;
  bool replayed = false;
  std::string request_hash;          // what it is recorded under
  std::vector<std::string> remarks;  // on how the server was spoken to, for whoever sets it up
};

// May be shared between threads.
class Model {
 public:
  virtual ~Model() = default;
  [[nodiscard]] virtual const std::string& name() const = 0;  // openai:NAME
  // Fails as `model`, or `cancelled`; as `limit` where it ran out of patience or of budget; as `bad_input` where no
  // request can work: a miss in replay, a missing or rejected key, an unknown model. No error holds a key.
  virtual Result<Reply> complete(const Request& request, const Patience& patience) = 0;
  // The most that the request can cost. Nothing where the model has no price.
  [[nodiscard]] virtual std::optional<double> most_usd(const Request& request) const = 0;
};

// The same model, but each request first reserves its most_usd() from `usd`, and fails as `limit` where that is not
// left even for a short reply. A reply of unknown cost keeps all of its reservation. A model without a price fails as
// `bad_input`.
std::shared_ptr<Model> within_budget(std::shared_ptr<Model> model, double usd);

// May be shared between threads.
class Embedder {
 public:
  virtual ~Embedder() = default;
  virtual Result<std::vector<std::vector<float>>> embed(const std::vector<std::string>& texts,
                                                        const Patience& patience) = 0;
};

}  // namespace martlet::llm
