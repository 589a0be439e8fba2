// Clients of a scripted server, and a request to send them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "llm/clients/providers.h"
#include "support/helpers.h"
#include "support/scripted_model.h"

namespace martlet::test {

inline constexpr const char* secret_key = "sk-test/0123456789abcdef";

inline llm::ProviderOptions options_for(const ScriptedModel& server, const std::string& provider = "openai") {
  return {.name = provider + ":scripted",
          .base_url = server.base_url(),
          .key = secret_key,
          .retries = {.first_pause_ms = 1},
          .recording = {.mode = llm::RecordingOptions::Mode::off}};
}

inline llm::Request question(std::string text = "How many orders?") {
  return {.system = "You answer from a database.", .messages = {{.text = std::move(text)}}};
}

inline llm::Request question_with_tools() {
  llm::Request request = question();
  const Json parameters = must(Json::parse(R"({"type":"object","properties":{"sql":{"type":"string"}}})"));
  request.tools = {{"list_tables", "Lists tables.", Json::object({{"type", "object"}})},
                   {"run_sql", "Runs a query.", parameters}};
  request.must_call = true;
  return request;
}

template <class T>
Error error_of(const Result<T>& result) {
  if (result) throw std::runtime_error("it was expected to fail");
  return result.error();
}

}  // namespace martlet::test
