// The members of a case or a response, as people and programs write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace martlet::eval {

// A member that is text or a number, as text; empty if it is absent.
Result<std::string> name_in(const Json& object, std::string_view key);
// A member that is a list of those, or a single one.
Result<std::vector<std::string>> names_in(const Json& object, std::string_view key);
// A member that is true or false, yes or no, 1 or 0; false if it is absent.
Result<bool> flag_in(const Json& object, std::string_view key);
// `run`, counted from 1; 0 if it is absent.
Result<int> run_in(const Json& object);
// A list of lists. A row may also be an object, or a lone value.
Result<std::vector<Row>> rows_in(const Json& list);

}  // namespace martlet::eval
