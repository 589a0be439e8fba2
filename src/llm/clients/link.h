// All that it takes to reach one named model: its protocol, its endpoint and its recording.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "llm/clients/protocol.h"
#include "llm/clients/providers.h"

namespace martlet::llm {

struct Link {
  enum class Purpose : std::uint8_t { chat, embeddings };
  static Result<Link> open(const ProviderOptions& options, Purpose purpose);

  struct Route {
    const Protocol* protocol = nullptr;  // null for embeddings
    std::unique_ptr<Endpoint> endpoint;
  };

  std::string name;   // openai:NAME
  std::string model;  // NAME
  double timeout_seconds = 0;
  std::unique_ptr<Recording> recording;
  // The second is for a server that turns the first away. None in replay, where the recording answers or fails.
  std::vector<Route> routes;
};

}  // namespace martlet::llm
