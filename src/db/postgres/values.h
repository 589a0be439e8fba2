// Values from PostgreSQL's text output, with DateStyle ISO.
#pragma once

#include <map>
#include <string_view>

#include "base/value.h"

namespace martlet::db {

// What is needed to read arrays, whose type ids differ between databases.
struct PostgresArray {
  unsigned element = 0;
  char delimiter = ',';
};
using PostgresArrays = std::map<unsigned, PostgresArray>;

Value postgres_value(std::string_view text, unsigned type, const PostgresArrays& arrays);

}  // namespace martlet::db
