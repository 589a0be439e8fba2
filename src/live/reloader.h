// Decides which rules are in force as a mart file and its data change, and makes an edition of them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "live/known_source.h"
#include "live/live_mart.h"
#include "live/source_state.h"
#include "live/tightening.h"
#include "retrieval/index/library.h"

namespace martlet::live {

enum class Arrival : std::uint8_t { in_place, renamed, confirmed };

// For one thread at a time.
class Reloader {
 public:
  Reloader(MartSource source, Events events) : source_(std::move(source)), events_(std::move(events)) {}

  // Fails for a bad file or bad data. After it, there is always an edition to be made.
  Status start(const std::string& text);
  void take_file(const Result<std::string>& text, Arrival arrival);
  void take_data();
  Edition edition(tools::Hosting hosting);

  [[nodiscard]] const std::shared_ptr<const SourceState>& data() const { return data_; }

 private:
  struct Rules {
    std::string text;
    mart::yaml::Node root;
    std::vector<HeldFile> held;  // later files that could not take its place
    std::string last_held;
    std::int64_t loaded_at = 0;
  };
  struct Candidate {
    Rules rules;
    std::shared_ptr<const SourceState> data;
  };

  [[nodiscard]] Result<Candidate> candidate_of(const std::string& text) const;
  [[nodiscard]] MartReader reader_for(const SourceState& data) const;
  static Result<mart::Mart> mart_of(const Rules& rules, MartReader& reader);
  std::optional<Staleness> consider(const std::string& text, Arrival arrival);
  void hold(const std::string& text, bool is_sound);
  const retrieval::Library& library_for(const mart::Mart& mart);
  void report(const Edition& edition);

  MartSource source_;
  Events events_;
  Rules rules_;
  Rules rules_before_write_;  // before the file began to be written in place
  std::string last_text_;
  bool is_being_written_ = false;
  std::optional<Staleness> file_problem_;
  std::shared_ptr<const SourceState> data_;
  KnownSource known_;
  std::shared_ptr<const mart::Mart> last_mart_;
  std::optional<retrieval::Library> library_;
  std::string said_of_file_;
  std::string said_of_data_;
};

}  // namespace martlet::live
