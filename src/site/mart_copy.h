// The mart file of a site, over its copy of the data.
#pragma once

#include <vector>

#include "site/tables.h"

namespace martlet::site {

inline constexpr std::string_view data_file = "data.duckdb";

struct MartCopy {
  Json file;
  std::vector<std::vector<bool>> kept;  // by table and column: whether it still has it
};

// `file` is the mart file's tree as JSON. The copy has no tenants and one role, and of what is not the caller's only
// the names: a question about a denied column must be refused, and not read as one about another.
Result<MartCopy> mart_for(const Json& file, tools::Session& session, const std::vector<TableCopy>& copies);
// With every role and tenant, for an example.
MartCopy whole_mart(const Json& file, const mart::Mart& mart);

}  // namespace martlet::site
