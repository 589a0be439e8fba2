// A mart over a database that someone else holds, for the library and for a browser.
#pragma once

#include <memory>

#include "db/described.h"
#include "tools/session.h"

namespace martlet::tools {

// It has no documents, and its `source` is not read.
Result<std::shared_ptr<Workspace>> open_described(const mart::yaml::Node& root, const Json& description,
                                                  db::RunElsewhere run);
// The description that suits this mart.
Result<Json> describe_source(const mart::yaml::Node& root, db::Database& database);

}  // namespace martlet::tools
