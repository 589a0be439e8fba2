// A mart that follows its file.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "agent/assistant.h"
#include "server/file_watch.h"
#include "server/suggestions.h"
#include "tools/session.h"

namespace martlet::server {

// One reading of the file. A request keeps the edition that it began with, and whatever remembers sessions is made anew
// for each, so that an old edition's workers end with its last request.
struct Edition {
  std::shared_ptr<tools::Workspace> workspace;
  std::shared_ptr<agent::Assistant> assistant;
  std::string loaded_at;
  Suggestions suggestions;
};

struct MartSource {
  std::string path;
  tools::WorkspaceOptions options;
  agent::Settings assistant;
};

// `refresh` is for one thread, and the rest for any.
class ServedMart {
 public:
  explicit ServedMart(MartSource source) : source_(std::move(source)), watch_(source_.path) {}
  Status open();

  [[nodiscard]] const MartSource& source() const { return source_; }
  [[nodiscard]] std::shared_ptr<Edition> edition() const;
  [[nodiscard]] std::optional<Error> problem() const;  // why the file on disk is not the one that is served

  // Reads the file if it has changed, or if it was broken a while ago: its database may be back. True if it took.
  bool refresh(const db::Notify& notify);

 private:
  [[nodiscard]] Result<std::shared_ptr<Edition>> read() const;

  MartSource source_;
  FileWatch watch_;
  double tried_at_ms_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<Edition> edition_;
  std::optional<Error> problem_;
};

}  // namespace martlet::server
