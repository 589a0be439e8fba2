// The steps that writing a new file and updating an old one share.
#pragma once

#include <memory>
#include <string>

#include "db/url.h"
#include "mart/mart.h"
#include "profile/draft.h"
#include "profile/init.h"

namespace martlet::profile {

// Imports, profiles, and sets aside whatever would keep the file from loading or a definition from running.
Result<Draft> complete_draft(Draft draft, const std::shared_ptr<db::Database>& database, const InitOptions& options);

// The source as the file says it: a path from the file's folder, or a URL with ${NAME} for each password.
db::WrittenSource written_source(const std::string& source, const std::string& file);

}  // namespace martlet::profile
