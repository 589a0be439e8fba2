// The parcels mart on each engine, and the runner of case files.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/session.h"

namespace martlet::test {

// `more` is appended to the mart file.
std::shared_ptr<tools::Workspace> parcels(Dialect dialect, const std::string& more = "");
// DuckDB's copy of the rows under Trino's grammar and rules, for checking queries where no Trino runs.
std::shared_ptr<tools::Workspace> parcels_as_trino();

// The findings of a query that the guard allows; a refusal fails the test.
std::vector<meaning::Finding> findings(tools::Session& session, const std::string& sql,
                                       const std::string& question = "");
std::string describe(const std::vector<meaning::Finding>& findings);

// Runs each case of a file. A title opens with a finding's code and a colon, and the parts are read in order:
//   -- only DIALECT...     the case is for these dialects alone
//   -- as NAME=VALUE...    the role, tenant or attributes for the rest of the case
//   -- question            goes with the next query
//   -- flags               a query whose findings all have that code
//   -- says, -- hides      lines that those findings must, or must not, hold
//   -- passes              a query with no finding at all
// Each case has as many flagged queries as sound ones. With `run`, the engine must also accept each.
void run_cases(const std::string& path, tools::Workspace& workspace, bool run);

}  // namespace martlet::test
