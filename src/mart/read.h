// From a mart file's tree to a Mart, checked against its source's schema. It opens nothing: src/loading does that.
#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "db/database.h"
#include "mart/mart.h"
#include "mart/yaml.h"

namespace martlet::mart {

struct Loaded {
  std::shared_ptr<const Mart> mart;
  std::shared_ptr<db::Database> database;
};

// A mistake is an ErrorKind::bad_input with its line and the nearest right names. `path` names the file.
Result<Mart> read_mart(const yaml::Node& root, const std::string& path, db::Database& database);

}  // namespace martlet::mart
