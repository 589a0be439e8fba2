// Lets one case, written in standard SQL, run on MySQL too.
#pragma once

#include <string>
#include <string_view>

#include "sql/dialect.h"

namespace martlet::test {

// With the dialect's own types in casts, its concat() and its <=>. It serves for the SQL in a mart's text too.
std::string respelled(std::string_view text, Dialect dialect);
// The same for a query alone, with the dialect's own quotes.
std::string respelled_query(std::string_view sql, Dialect dialect);
// Whether it needs what the engine has no spelling for, such as FULL JOIN.
bool lacks(Dialect dialect, std::string_view sql);

}  // namespace martlet::test
