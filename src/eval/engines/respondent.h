// Whatever is being scored: an engine in this process, a file of answers, a program or a URL.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/patience.h"
#include "tools/answer.h"

namespace martlet::eval {

inline constexpr std::size_t max_reply_bytes = 256U << 20;

// Both are a caller's view. Neither can reach the gold.
struct Request {
  Json body;  // id, arm, run, question, the caller, the documentation
  std::shared_ptr<tools::Session> session;
};

// May be asked from several threads at once.
class Respondent {
 public:
  virtual ~Respondent() = default;
  // The reply as a line of a recorded file. ErrorKind::bad_input says that no request can ever work, and ends the run.
  virtual Result<Json> ask(const Request& request) = 0;
};

std::unique_ptr<Respondent> in_process(std::shared_ptr<tools::Engine> engine);
// Run by the shell, once for each thread that asks, and kept for the next request.
std::unique_ptr<Respondent> program(std::string command, Patience patience);
std::unique_ptr<Respondent> web_service(std::string url, Patience patience);

struct Recording {
  struct Arm {
    std::string name;
    int runs = 0;  // 0 if no line says which run it is
  };
  std::shared_ptr<Respondent> respondent;
  std::vector<Arm> arms;
  std::vector<std::pair<std::string, std::string>> questions;  // each line's id, and its question if it has one
  std::vector<Error> problems;                                 // lines that were passed over
};
Result<Recording> read_recording(const std::string& path);

// A program's or a service's reply, which may be a response or hold one, as a recorded line.
Json line_from_reply(std::string_view reply, const Json& request, double ms);

}  // namespace martlet::eval
