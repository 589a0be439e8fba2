// Where a mart's data is, for those who must record it or follow it.
#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "db/source.h"
#include "loading/mart.h"
#include "mart/yaml.h"

namespace martlet::loading {

// What load_mart() opens for the same arguments. It may hold a password.
Result<db::Source> source_of(const std::string& path, const LoadOptions& options);

// The steps of load_mart(), for those who keep a file's tree and check it against a source that changes.
struct Opening {
  db::Source source;  // it may hold a password
  db::OpenOptions options;
};
Result<Opening> opening_of(const mart::yaml::Node& root, const std::string& path, const LoadOptions& options);
// A fault of the source as a whole is shown where `root` names it.
Result<std::unique_ptr<db::Database>> open_source(const Opening& opening, const mart::yaml::Node& root,
                                                  const LoadOptions& options);
// As mart::read_mart, but with the settings of data files checked and the folder of documents found.
Result<mart::Mart> read_mart(const mart::yaml::Node& root, const std::string& path, db::Database& database);

}  // namespace martlet::loading
