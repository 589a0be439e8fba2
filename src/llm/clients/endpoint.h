// A provider's endpoint: JSON in and out, with its errors told apart and the passing ones tried again.
#pragma once

#include <expected>
#include <string>
#include <vector>

#include "llm/clients/deadline.h"
#include "llm/clients/key.h"
#include "net/http_client.h"

namespace martlet::llm {

struct Retries {
  int most = 4;
  double first_pause_ms = 500;  // doubled each time, unless the server names a wait
};

struct Delivery {
  Json body;
  int attempts = 1;
  bool lost_a_reply = false;  // an earlier attempt may have been worked on, and billed
};

struct Rejection {
  Error error;
  std::string complaint;         // the server's words in lower case, where it found the request itself at fault
  bool is_too_long = false;      // the text does not fit the model
  bool wants_responses = false;  // it says to use the Responses API
};

// May be shared between threads. Neither a delivery nor a rejection holds the key.
class Endpoint {
 public:
  Endpoint(net::Address address, std::vector<std::string> headers, Key key, Retries retries);

  std::expected<Delivery, Rejection> post(const Json& body, const Deadline& deadline);
  [[nodiscard]] std::string server() const;  // "the model's server at …", for messages

 private:
  struct Setback;
  [[nodiscard]] Setback fault(const net::Reply& reply) const;
  [[nodiscard]] Setback refusal(const net::Reply& reply, const Json& body) const;
  [[nodiscard]] std::string explanation(const Json& body) const;
  [[nodiscard]] double pause_ms(int attempt) const;

  net::Address address_;
  std::vector<std::string> headers_;
  net::HttpClient client_;
  Key key_;
  Retries retries_;
};

}  // namespace martlet::llm
