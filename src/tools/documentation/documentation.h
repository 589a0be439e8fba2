// What an agent is told about a mart. It holds only what the session's caller may see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "tools/session.h"

namespace martlet::tools {

enum class Level : std::uint8_t {
  bare,    // names and types
  values,  // and the values of each category column, read from the caller's rows
  full,    // and what they mean: grain, time rules, units, joins, metrics
};
inline const std::vector<std::string> level_names{"bare", "values", "full"};
std::optional<Level> level_named(std::string_view name);

// Text that a level leaves out is empty. Names are the mart's own, and unquoted.
struct Documentation {
  struct Column {
    mart::ColumnId id;
    std::string name;
    std::string type;
    std::string description;
    std::vector<std::string> synonyms;
    std::optional<std::vector<Value>> values;  // a null among them means that the column holds some
    std::vector<std::string> notes;
  };
  struct Table {
    mart::TableId id = 0;
    std::string name;
    std::string description;
    std::vector<std::string> synonyms;
    std::vector<std::string> key;
    std::string label;
    std::string time;
    std::string filter;
    std::vector<Column> columns;
    std::size_t columns_left_out = 0;
  };
  struct Join {
    mart::TableId from = 0;
    mart::TableId to = 0;
    std::string name;
    std::string on;
    std::string risk;
  };
  // A metric, dimension, segment, ambiguous word or verified question.
  struct Definition {
    enum class Kind : std::uint8_t { metric, dimension, segment, ambiguous, verified };
    Kind kind = Kind::metric;
    std::string name;
    std::string description;
    std::vector<std::string> synonyms;
    std::string table;
    std::string sql;
    std::string where;
    std::vector<std::string> notes;
    std::vector<mart::TableId> tables;  // all that it reads
  };

  Level level = Level::full;
  Dialect dialect;
  std::string name;
  std::string description;
  std::vector<std::string> notes;
  std::vector<Table> tables;
  std::vector<Join> joins;
  std::vector<Definition> definitions;
  std::size_t tables_left_out = 0;
};

struct DocumentationOptions {
  Level level = Level::full;
  std::string question;                                 // if given, only what bears on it
  std::optional<std::size_t> max_tokens;                // with a question, default_token_budget if not given
  bool as_json = false;                                 // which rendering the budget is measured on
  std::optional<std::vector<mart::TableId>> values_in;  // if given, values are read for these tables alone
};
inline constexpr std::size_t default_token_budget = 4000;

Result<Documentation> document(Session& session, const DocumentationOptions& options);

std::string to_markdown(const Documentation& documentation);
Json to_json(const Documentation& documentation);
// Three bytes a token, which is more tokens than common tokenizers make of such text.
constexpr std::size_t estimate_tokens(std::string_view text) { return (text.size() + 2) / 3; }

}  // namespace martlet::tools
