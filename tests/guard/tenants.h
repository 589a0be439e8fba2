// A small database of three tenants, and for each caller a copy that physically holds only what that caller may see.
// The copies are cut by hand here, sharing nothing with the policy. Hidden rows are poisoned: their text holds SECRET
// and is no number, their quantities are zero and their totals overflow.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "db/database.h"
#include "support/engines.h"
#include "tools/session.h"

namespace martlet::test {

// All of tenant 2. "owner" sees all of it; "clerk" has denied and masked columns; "north" has row filters.
inline const std::vector<std::string> tenant_roles{"owner", "clerk", "north"};

struct Tenants {
  static Tenants& on(Dialect dialect);  // made once for each engine

  std::string location;
  std::size_t last_rows = 0;  // how many the latest difference() compared
  std::shared_ptr<tools::Workspace> workspace;

  [[nodiscard]] std::shared_ptr<tools::Session> session(const std::string& role) const;
  db::Database& copy_for(const std::string& role);
  // Runs SQL through the guard and, as it is, on the copy. Gives what differs or leaks; empty if nothing does.
  std::string difference(const std::string& sql, const std::string& role, bool must_run);

 private:
  std::map<std::string, std::unique_ptr<db::Database>> copies_;
};

std::string tenants_mart();
std::vector<TableData> tenants_tables();
// Rows as sorted lines of JSON, with doubles cut to six decimals.
std::vector<std::string> sorted_rows(const ResultSet& result);

}  // namespace martlet::test
