// A mart that follows its file and its data, for `serve`, `mcp` and `batch`.
//
// 1. A request is served from the data as it is when the request arrives. Data that cannot be read fails its queries.
// 2. A restriction in the file on disk holds at once, whatever else is wrong with the file or the data.
// 3. A restriction is lifted only by a file that is known to be whole: one that came by a rename, or is there at
// SIGHUP.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "agent/assistant.h"
#include "live/failure_log.h"
#include "loading/workspace.h"
#include "tools/session.h"

namespace martlet::live {

struct MartSource {
  std::string path;
  loading::WorkspaceOptions options;
  agent::Settings assistant;
};

// Why the file on disk is not the one that is served, or does not fit the data.
struct Staleness {
  enum class Kind : std::uint8_t { broken, loosens, misfit };
  Kind kind = Kind::broken;
  Error cause;  // for the operator: it may quote the file, hidden names and all
};

// One reading of the file and the data. A request keeps the edition that it began with. All that is remembered of the
// data is in its sessions, and goes with them.
struct Edition {
  std::shared_ptr<tools::Workspace> workspace;
  std::shared_ptr<agent::Assistant> assistant;
  std::int64_t loaded_at = 0;  // when the mart file was, in microseconds of UTC
  std::optional<Staleness> staleness;
  std::optional<Error> data_problem;  // what every query fails with
};

struct Events {
  db::Notify notify;  // a line for the operator, from any thread
  std::function<void()> on_reload;
  const std::atomic<unsigned>* hangups = nullptr;  // counts SIGHUPs
};

// May be shared between threads.
class LiveMart {
 public:
  // Fails if the file or its data is bad now. Later faults are reported in editions.
  static Result<std::shared_ptr<LiveMart>> open(MartSource source, std::shared_ptr<FailureLog> failures, Events events);
  virtual ~LiveMart() = default;

  // Looks at the file and the data, and first waits for whatever has changed to be read.
  virtual std::shared_ptr<const Edition> current() = 0;
  // Whether the mart file or a data file has changed since latest(). It asks no server.
  [[nodiscard]] virtual bool is_behind() const = 0;
  // The last that was made, with no look and no wait.
  [[nodiscard]] virtual std::shared_ptr<const Edition> latest() const = 0;
  [[nodiscard]] virtual double loading_ms() const = 0;  // how long requests have been waiting for a reading; or 0
};

}  // namespace martlet::live
