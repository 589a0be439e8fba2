// The shipped examples, small, for tests of any module.
#pragma once

#include <cstdint>
#include <string>

#include "dialects/duckdb/dialect.h"
#include "sql/dialect.h"

namespace martlet::test {

inline constexpr std::int64_t example_size = 2000;

// The path of the mart.yaml of "ledger", "cafes", "saas" or "shop", with its data in any engine but SQLite. It is
// generated on first use and lasts as long as the program, so a test must not change it.
std::string example_mart(const std::string& name, Dialect dialect = dialects::duckdb, std::int64_t seed = 1);

}  // namespace martlet::test
