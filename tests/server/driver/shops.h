// A mart in DuckDB with a tenant for each shop, in which every row tells whose it is, and a token for each tenant.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "platform/files.h"

namespace martlet::test {

// Order number i belongs to shop i % count. Its total is i, its tag "shop N", and it has one line, of N + 1 pieces.
struct Shops {
  Shops(int count, int orders_each);

  [[nodiscard]] std::string path(const std::string& name) const { return path_from(folder.path(), name); }
  [[nodiscard]] std::int64_t revenue_of(int shop) const;

  int count;
  int orders_each;
  TemporaryFolder folder;  // holds shops.duckdb, mart.yaml and martlet.store
  std::vector<std::string> tokens;
};

}  // namespace martlet::test
