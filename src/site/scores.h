// A suite, scored on a site's own copy of the data, so that its report can show nothing that the site does not hold.
#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "loading/workspace.h"

namespace martlet::site {

struct Scores {
  Json cases;  // for the browser to score again
  std::string report;
  std::string said;  // to the user
};

// It takes the cases for the mart file `mart`. With `only`, those of that session's caller alone, and none
// that is sealed. `folder` has the site's mart.yaml.
Result<Scores> score_suite(const std::string& path, const std::string& mart, const std::string& folder,
                           const tools::Session* only, const loading::WorkspaceOptions& options);

}  // namespace martlet::site
