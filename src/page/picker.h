// The roles, tenants and attributes to pick from in an example. Its data is made up, so they are read unscoped.
#pragma once

#include <string>

#include "tools/session.h"

namespace martlet::page {

struct ExampleInfo {
  std::string name;
  std::string summary;
  policy::Caller start;
};

Result<Json> example_json(tools::Workspace& workspace, const ExampleInfo& example);

}  // namespace martlet::page
