// DuckDB names a result column by writing its own tree back as text: a+1 gives "(a + 1)". This follows it.
// The text is only ever a name, and is never run.
#pragma once

#include <string>

#include "dialects/duckdb/dialect.h"
#include "sql/print/writer.h"

namespace martlet::dialects {

using namespace sql;

std::string duckdb_rendering(const Expr& expr, std::size_t position, const Tree& tree);

// Stands where a Printer would, for render_expressions.cpp and render_queries.cpp.
struct DuckdbRenderer {
  List<NamedWindow> windows;  // in force; DuckDB writes a definition out at each use
  std::size_t budget = 0;     // some nodes are written more than once, so nesting could double the text at each level
  std::string rendered;

  static Dialect dialect() { return duckdb; }
  std::string& text() { return rendered; }
  void write(std::string_view piece) { rendered += piece; }
  void name(const Name& name);
  void expression(const Expr& expr);
  void query(const Query& query);
  void window(const Window& written);
};

struct DuckdbWriter : Writer<DuckdbRenderer> {
  explicit DuckdbWriter(DuckdbRenderer& renderer) : Writer(renderer, "COLUMNS(*)") {}
};

}  // namespace martlet::dialects
