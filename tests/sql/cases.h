// The case files of this folder. A block's title opens with its dialects: "== duckdb postgres: casts", "== all: joins".
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "base/text.h"
#include "dialects/postgres/dialect.h"
#include "sql/parser.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::test {

inline std::vector<Case> sql_cases(const std::string& file, Dialect dialect) {
  std::vector<Case> cases = read_cases(source_path("tests/sql/cases/" + file));
  const std::string word = dialect == dialects::postgres ? "postgres" : lower(name_of(dialect));
  std::erase_if(cases, [&](const Case& one) {
    const std::string dialects = one.title.substr(0, one.title.find(':'));
    return dialects != "all" && !dialects.contains(word);
  });
  return cases;
}

inline sql::Tree parsed(std::string_view text, Dialect dialect, sql::ParseOptions options = {}) {
  auto tree = sql::parse_query(text, dialect, options);
  if (!tree) throw std::runtime_error(cat(name_of(dialect), ": ", tree.error().message, " in ", text.substr(0, 400)));
  return *std::move(tree);
}

}  // namespace martlet::test
