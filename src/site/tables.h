// A site's copy of the data: a table for each of the mart's, in a DuckDB file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/session.h"

namespace martlet::site {

struct TableCopy {
  bool readable = true;
  std::vector<bool> shown;  // by column: whether its values are copied. The others are null
  std::vector<Row> rows;    // a cell for each column
  std::map<std::size_t, std::vector<std::string>> members;  // by column of an ENUM: those in `rows`, in its order

  [[nodiscard]] bool holds(std::size_t column, std::string_view text) const;
};

// By TableId. Every row comes through the session, and so through the guard.
Result<std::vector<TableCopy>> copy_for(tools::Session& session);
// Every row and column, for an example.
Result<std::vector<TableCopy>> copy_whole(tools::Workspace& workspace);

// `kept` says, by table and column, which columns the file has.
Status write_tables(const std::string& path, const mart::Mart& mart, std::vector<TableCopy> copies,
                    const std::vector<std::vector<bool>>& kept);

}  // namespace martlet::site
