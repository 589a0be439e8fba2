// Where a mart's data is, for those who must record it.
#pragma once

#include <string>

#include "base/result.h"
#include "db/source.h"
#include "mart/load.h"

namespace martlet::mart {

// What load() opens for the same arguments. It may hold a password.
Result<db::Source> source_of(const std::string& path, const LoadOptions& options);

}  // namespace martlet::mart
