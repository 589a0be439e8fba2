// The marts that a suite is asked of, open, on their own data and on any other.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "eval/suites/suite.h"
#include "loading/workspace.h"
#include "tools/session.h"

namespace martlet::eval {

struct MartOptions {
  std::string path;  // for the cases that name none
  loading::WorkspaceOptions workspace;
  std::vector<std::string> also_on;
  policy::Caller caller;  // for what a case does not say
};

struct Dataset {
  db::Source source;
  std::shared_ptr<tools::Workspace> workspace;
};

class Marts {
 public:
  // Completes each case's caller. A case whose own mart or caller is at fault is given that as its problem.
  static Result<Marts> open(Suite& suite, const MartOptions& options);

  // The mart's own data first. The case must have no problem.
  [[nodiscard]] const std::vector<Dataset>& of(const Case& item) const { return by_name_.at(item.mart); }
  // Each mart's path and hash, and those of its data. It reads every data file.
  [[nodiscard]] Result<Json> fingerprints() const;

 private:
  std::map<std::string, std::vector<Dataset>> by_name_;
};

std::string mart_path(const Case& item, const Suite& suite, const MartOptions& options);
void complete(policy::Caller& caller, const policy::Caller& defaults);  // with what it does not say
Result<std::string> hash_of_file(const std::string& path);

}  // namespace martlet::eval
