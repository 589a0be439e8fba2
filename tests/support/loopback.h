// Sockets on 127.0.0.1, and a scripted HTTP server to stand in for one that misbehaves on cue.
#pragma once

#include <cstdint>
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

// Answers on threads of its own, until it is destroyed.
class ScriptedServer {
 public:
  using Script = std::function<HttpAnswer(const HttpCall&)>;
  enum class Manner : std::uint8_t {
    in_turn,  // one request at a time, and a connection for each
    at_once,  // the script may run on several threads, and connections stay open
  };
  explicit ScriptedServer(Script script, Manner manner = Manner::in_turn);
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ~ScriptedServer();

  [[nodiscard]] std::string address() const;  // 127.0.0.1:port
  [[nodiscard]] std::vector<HttpCall> calls() const;
  [[nodiscard]] int connections() const;  // accepted so far

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace martlet::test
