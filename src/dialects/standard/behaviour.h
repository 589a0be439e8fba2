// What a dialect names where its engine does nothing unusual.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"
#include "sql/rules/scoping.h"

namespace martlet::dialects::standard {

inline std::string values_column(std::size_t position) { return cat("column", position + 1); }
inline std::string_view usable_type(std::string_view /*sql_type*/) { return ""; }
inline std::string without_nested_enums(std::string_view /*sql_type*/) { return ""; }
inline std::string exact_order(const sql::ScopedColumn& column) { return std::string(column.name); }

}  // namespace martlet::dialects::standard
