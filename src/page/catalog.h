// The mart as one caller sees it, for the catalogue.
#pragma once

#include "tools/documentation/documentation.h"

namespace martlet::page {

Json mart_json(const mart::Mart& mart);
Result<Json> catalog_json(const tools::Documentation& documentation, tools::Session& session);

}  // namespace martlet::page
