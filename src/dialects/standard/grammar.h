// Parts of a grammar that several dialects share.
#pragma once

#include <string_view>

#include "sql/vocabulary.h"

namespace martlet::dialects {

// Vocabularies and lists of functions are made when a dialect is first used.
template <auto make>
const auto& made_once() {
  static const auto made = make();
  return made;
}

namespace standard {

inline constexpr std::string_view interval_units = "YEAR MONTH DAY HOUR MINUTE SECOND";
// DuckDB's grammar began as PostgreSQL's.
sql::Vocabulary postgres_family();

}  // namespace standard
}  // namespace martlet::dialects
