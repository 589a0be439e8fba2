// The --batch loop: a JSON object a line in, and one a line out, in order and flushed.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "agent/assistant.h"
#include "base/json.h"
#include "cli/command.h"
#include "tools/session.h"

namespace martlet::cli {

struct Request {
  std::string sql;                          // empty if the line has none
  std::string question;                     // likewise
  std::shared_ptr<tools::Session> session;  // for the line's role, tenant and attrs, over those of the flags
  std::shared_ptr<agent::Assistant> assistant;
  const Json* line = nullptr;  // all of it, for a command that reads further keys
};

// Empty if the line has no such key.
Result<std::string> text_member(const Json& line, std::string_view key);

struct Batch {
  std::string needs;  // the key that each line must have: "sql" or "question"
  Json failure;       // what a bad line's reply holds besides `error`, such as {"allowed": false}
  std::function<Result<Json>(const Request&)> reply;  // gives an object, to which the line's `id` is added
  bool is_quick = false;                              // then the replies to requests that came together go out together
};

Option batch_option();  // --batch

// Follows the mart that the flags name, and serves standard input to its end. A bad line gets an error line; only a bad
// mart or flag, a closed pipe or Ctrl-C ends it early.
Result<Exit> run_batch(const Arguments& arguments, const Batch& batch);

}  // namespace martlet::cli
