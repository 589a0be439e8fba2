// The fields whose values people name, and the queries that read them through a caller's session.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "english/values/values.h"

namespace martlet::english {

// A source, and the SQL that reads it: `SELECT text FROM from`.
struct NameField {
  ValueSource source;
  TableId table = 0;
  std::string text;
  std::string from;
  std::string indexed_column;  // its quoted name, if it is a text column that an index starts with
};

// Those that the caller may read outright and the mart has no list for, with each table's together.
std::vector<NameField> name_fields(const Schema& schema);

using NameLists = std::vector<std::vector<std::string>>;  // for each field, in the order given

// The values in the first rows of some tables, each of which is read once.
struct FirstRows {
  NameLists lists;                // one that is longer than `most_values` has been cut
  std::vector<std::size_t> rows;  // for each field, how many were read
};
Result<FirstRows> read_first_rows(tools::Session& session, std::span<const NameField> fields, std::size_t most_rows,
                                  std::size_t most_values);

// Stops counting at `most`.
Result<std::size_t> count_rows(tools::Session& session, const std::string& from, std::size_t most);

struct NameSearch {
  // Otherwise a value must be as typed, in lower case, in capitals, or with a capital to each word. That costs a row
  // store far less, and can use an index.
  bool any_case = false;
  std::optional<std::size_t> most_rows;
};
// The values that are among the phrases, in fields that have the same `from`.
Result<NameLists> search_names(tools::Session& session, std::span<const NameField> fields,
                               std::span<const std::string> phrases, const NameSearch& search);

}  // namespace martlet::english
