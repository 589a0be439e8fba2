// The suites that an operator named, and their runs. A run is an ordinary folder of `martlet eval`, under
// RUNS/SUITE/, and the stored verdicts are those of the latest there that finished. Sealed cases are never run, since
// each scoring would cost a holdout its worth.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "eval/suites/suite.h"
#include "live/live_mart.h"
#include "server/http/message.h"

namespace martlet::server {

struct NamedSuite {
  std::string name;
  std::string path;
};

struct OpenCases {
  std::vector<eval::Case> cases;
  std::size_t sealed = 0;
};
Result<OpenCases> read_open_cases(const NamedSuite& suite);

// All are empty where no run has finished.
struct StoredRun {
  std::string folder;
  Json score;
  std::map<std::string, Json> verdicts;            // by id
  std::map<std::string, std::string> case_hashes;  // likewise; empty where the run did not keep one
};

// May be shared between threads.
class Run {
 public:
  Run(std::string suite, std::size_t size);

  // Scores into a new folder under `folder`, and returns at the end.
  void perform(const std::string& suite_path, const live::MartSource& mart, const std::string& folder,
               live::FailureLog& failures);
  void stop() { stop_ = true; }

  [[nodiscard]] bool is_running() const;
  [[nodiscard]] Json to_json() const;
  // Gives each verdict from the first, and returns when the run has ended or `cancel` is set.
  void follow(const std::atomic<bool>& cancel, const std::function<void(const Json&)>& on_verdict) const;

 private:
  Status score(const std::string& suite_path, const live::MartSource& mart, const std::string& folder);

  std::string suite_;
  std::size_t size_;
  std::string started_;
  std::atomic<bool> stop_ = false;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::string state_ = "running";
  Json error_;
  std::vector<Json> verdicts_;
};

// May be shared between threads.
class Evaluations {
 public:
  Evaluations(std::vector<NamedSuite> suites, std::string runs_folder, live::MartSource mart,
              std::shared_ptr<live::FailureLog> failures);

  // For a fault in the operator's files, whose paths go to the log.
  [[nodiscard]] std::unexpected<Problem> failure(const Error& error) const;
  ~Evaluations() { close(); }

  [[nodiscard]] Status check() const;  // that each suite can be read, and has a name of its own
  [[nodiscard]] const std::vector<NamedSuite>& suites() const { return suites_; }
  [[nodiscard]] Result<StoredRun> stored(const NamedSuite& suite) const;
  [[nodiscard]] std::shared_ptr<Run> latest_run(const NamedSuite& suite) const;  // of this process; may be null

  Served<std::shared_ptr<Run>> start(const NamedSuite& suite);  // a 409 while another goes on
  void close();                                                 // stops the run, and starts no other

 private:
  std::vector<NamedSuite> suites_;
  std::string runs_folder_;
  live::MartSource mart_;
  std::shared_ptr<live::FailureLog> failures_;
  mutable std::mutex mutex_;
  bool closed_ = false;
  std::map<std::string, std::shared_ptr<Run>> runs_;  // by suite
  std::jthread thread_;
};

}  // namespace martlet::server
