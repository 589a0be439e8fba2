// Sockets on 127.0.0.1, and a scripted HTTP server to stand in for one that misbehaves on cue.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace martlet::test {

int free_port();  // nothing listens on it

struct HttpCall {
  std::string method;
  std::string path;
  std::map<std::string, std::string> headers;  // by lower-case name
  std::string body;
};

struct HttpAnswer {
  int status = 200;  // 0 closes the connection without a word
  std::string body;
  std::vector<std::string> headers;  // each "Name: value"
};

// Answers one request at a time, on a thread of its own, until it is destroyed.
class ScriptedServer {
 public:
  using Script = std::function<HttpAnswer(const HttpCall&)>;
  explicit ScriptedServer(Script script);
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ~ScriptedServer();

  [[nodiscard]] std::string address() const;  // 127.0.0.1:port
  [[nodiscard]] std::vector<HttpCall> calls() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace martlet::test
