// Exchanges with a model, kept under the hash of their request.
//
// A recording is a folder of files HASH.json, each one line:
//   {"martlet_recording": 1, "hash", "at", "request", "reply"}, or "error" in place of "reply".
// Each is written whole and renamed into place, so threads and processes can share the folder. For replay it may also
// be one file of such lines, which need no "request".
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/json.h"
#include "base/result.h"
#include "llm/clients/key.h"

namespace martlet::llm {

struct RecordingOptions {
  enum class Mode : std::uint8_t {
    off,
    record,  // always ask, and keep the latest reply
    reuse,   // ask only what has no recorded reply
    replay,  // never ask
  };
  Mode mode = Mode::record;
  std::string place;  // empty: recordings/ in the cache folder
  // Is told, once, that exchanges cannot be kept. The replies are paid for by then, so the run goes on.
  std::function<void(const std::string&)> warn;
};

// May be shared between threads.
class Recording {
 public:
  // Fails for a place that the user chose and that cannot serve.
  static Result<std::unique_ptr<Recording>> open(RecordingOptions options, Key key);

  // The recorded reply, or nothing where the model is to be asked. In replay, a recorded failure fails again, and a
  // miss is an error that names the request by `about`.
  [[nodiscard]] Result<std::optional<Json>> find(const std::string& hash, const std::string& about) const;
  // A failure is kept only if it was the model's, and never in place of a reply.
  void keep(const std::string& hash, const Json& request, const Result<Json>& outcome);

 private:
  Recording(RecordingOptions options, Key key) : options_(std::move(options)), key_(std::move(key)) {}
  Status read_lines();
  [[nodiscard]] std::string path_of(const std::string& hash) const;
  [[nodiscard]] Result<Json> entry(const std::string& hash) const;  // null where there is none

  RecordingOptions options_;
  Key key_;
  std::optional<std::map<std::string, Json>> lines_;  // where the place is one file
  std::atomic<bool> warned_ = false;
};

}  // namespace martlet::llm
