// A worker, as its parent holds it.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <string_view>

#include "db/limits.h"
#include "db/worker/connection.h"
#include "db/worker/wire.h"
#include "platform/files.h"

namespace martlet::db {

// Destroying it kills the process and removes what it spilled.
class WorkerProcess {
 public:
  // Returns once the worker is confined and has the database open. It chooses the spill folder.
  static Result<std::unique_ptr<WorkerProcess>> start(WorkerSetup setup, const Watch& watch);
  WorkerProcess(TemporaryFolder spill, int memory_mb) : spill_(std::move(spill)), memory_mb_(memory_mb) {}
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  // Fails if the worker dies, outgrows its memory or outlasts the watch, after which it is of no more use.
  Result<WorkerReply> ask(std::string_view message, const Watch& watch);
  [[nodiscard]] bool is_waiting() const;  // alive, with nothing to say

 private:
  Status spawn();

  [[nodiscard]] bool has_outgrown_memory() const;
  std::unexpected<Error> lost();

  TemporaryFolder spill_;
  int memory_mb_;
  pid_t pid_ = 0;
  int socket_ = -1;
};

// Whether main() has called run_worker_if_asked. If not, starting the program again would run it all again.
bool can_start_workers();

}  // namespace martlet::db
