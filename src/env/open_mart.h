// One mart, open for episodes.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "env/databases.h"
#include "env/settings.h"
#include "env/subsets.h"
#include "eval/marts.h"
#include "tools/calls/toolbox.h"

namespace martlet::env {

// Its mart has no `verified` entries, which could be a task's gold, and its clock is stopped. May be shared between
// threads.
class OpenMart {
 public:
  static Result<std::unique_ptr<OpenMart>> open(const std::string& path, const eval::MartOptions& options,
                                                const Settings& settings, Databases& databases);

  [[nodiscard]] const mart::Mart& mart() const { return graded_.front()->mart(); }
  [[nodiscard]] bool pins_today() const { return pins_today_; }  // otherwise it is the day that it was opened
  [[nodiscard]] const bind::Catalog& physical() const { return *physical_; }
  [[nodiscard]] const Subsets& subsets() const { return *subsets_; }
  [[nodiscard]] tools::Workspace& explored() const { return *explored_; }  // what the tools read
  // What answers are graded on: the mart's own data, and then that of each other source.
  [[nodiscard]] const std::vector<std::shared_ptr<tools::Workspace>>& graded() const { return graded_; }

  // The text of a tool that tells of tables, which is the same for all of a caller's episodes.
  struct Told {
    std::string text;
    bool is_error = false;
  };
  Told describe(tools::Session& session, const std::string& tool, const Json& arguments,
                const tools::ToolOptions& options);

 private:
  bool pins_today_ = false;
  std::unique_ptr<bind::Catalog> physical_;
  std::vector<std::shared_ptr<tools::Workspace>> graded_;
  std::shared_ptr<tools::Workspace> explored_;
  std::unique_ptr<Subsets> subsets_;
  std::mutex mutex_;
  std::map<std::pair<policy::Caller, std::string>, std::string> told_;
};

}  // namespace martlet::env
