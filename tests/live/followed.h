// A mart that is followed in this process, over files that a test changes.
#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <fstream>
#include <mutex>

#include "base/text.h"
#include "live/live_mart.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// As cp or a shell's > does. Scratch::write renames.
inline void overwrite(const std::string& path, const std::string& content) { std::ofstream(path) << content; }

class Followed : public testing::Test {
 protected:
  // `body` is the mart file after its source.
  void follow(const std::string& source, const std::string& body, agent::Settings assistant = {}) {
    head_ = cat("martlet: 1\nsource: ", source, '\n');
    const db::Notify note = [this](std::string_view line) {
      const std::scoped_lock lock(mutex_);
      said_ += cat(line, '\n');
    };
    mart_ =
        must(live::LiveMart::open({.path = rename_in(body), .assistant = std::move(assistant)},
                                  std::make_shared<live::FailureLog>(note), {.notify = note, .hangups = &hangups_}));
  }

  std::string rename_in(const std::string& body) { return folder_.write("mart.yaml", head_ + body); }
  void write_in_place(const std::string& body) { overwrite(folder_.path("mart.yaml"), head_ + body); }

  // The rows as JSON, the reason of a refusal, or the error.
  static std::string outcome_of(tools::Session& session, const std::string& sql) {
    const tools::QueryOutcome outcome = session.query(sql, {});
    if (outcome.verdict.refusal) return std::string(name_of(outcome.verdict.refusal->reason));
    return outcome.error ? "error: " + outcome.error->message : Json::of(outcome.result.rows).dump();
  }
  std::shared_ptr<tools::Session> session(const policy::Caller& caller = {}) {
    return must(mart_->current()->workspace->session(caller));
  }
  std::string query(const std::string& sql, const policy::Caller& caller = {}) {
    return outcome_of(*session(caller), sql);
  }
  tools::Answer ask(const std::string& question, const policy::Caller& caller = {}) {
    const auto edition = mart_->current();
    return edition->assistant->ask(question, must(edition->workspace->session(caller)));
  }
  std::string said() {
    const std::scoped_lock lock(mutex_);
    return said_;
  }

  Scratch folder_;
  std::atomic<unsigned> hangups_ = 0;
  std::string head_;
  std::mutex mutex_;
  std::string said_;
  std::shared_ptr<live::LiveMart> mart_;
};

}  // namespace martlet::test
