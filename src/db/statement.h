// What is checked of SQL on its way to any engine, and what is kept of an error on its way back.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace martlet::db {

// The text without its final semicolons, if it opens as a query or as EXPLAIN of one. A read-only session alone would
// let through SET, COPY TO, ATTACH and CALL. Each engine sees to it that no second statement follows.
Result<std::string_view> as_query(std::string_view sql);

std::unexpected<Error> not_a_query();
std::unexpected<Error> several_statements();

// An engine's message without the echo of the SQL, the position in it, or the names that it offers instead.
std::string cause_of(std::string_view message);

}  // namespace martlet::db
