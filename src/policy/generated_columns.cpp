// SQLite tells a generated column's expression only in its table's statement. Names are picked from the tokens, so that
// an expression which Martlet's grammar lacks is followed too.
#include "policy/generated_columns.h"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "sql/parse/lexer.h"
#include "sql/rules/names.h"

namespace martlet::policy {
namespace {

using ColumnTokens = std::vector<sql::Token>;

bool is_symbol(const sql::Token& token, std::string_view symbol) {
  return token.kind == sql::Token::Kind::symbol && token.text == symbol;
}

// What stands between the commas of CREATE TABLE name (…). Gives nothing if the list cannot be read to its end.
std::vector<ColumnTokens> column_definitions(std::string_view statement, Dialect dialect, sql::Arena& arena) {
  std::vector<ColumnTokens> definitions(1);
  sql::Lexer lexer(statement, dialect, arena);
  for (int depth = 0;;) {
    sql::Token token;
    lexer.read(token);
    if (token.kind == sql::Token::Kind::end || token.kind == sql::Token::Kind::invalid) return {};
    if (is_symbol(token, ")") && --depth == 0) return definitions;
    if (depth == 1 && is_symbol(token, ",")) {
      definitions.emplace_back();
    } else if (depth > 0) {
      token.depth = static_cast<std::uint16_t>(depth - 1);
      definitions.back().push_back(token);
    }
    if (is_symbol(token, "(")) ++depth;
  }
}

// The tokens inside AS (…), and its closing bracket. None for a stored column or a constraint.
std::span<const sql::Token> generating_expression(const ColumnTokens& tokens) {
  for (std::size_t at = 1; at + 2 < tokens.size(); ++at) {
    if (tokens[at].depth != 0 || !tokens[at].is("AS") || !is_symbol(tokens[at + 1], "(")) continue;
    std::size_t closer = at + 2;
    while (closer + 1 < tokens.size() && tokens[closer].depth > 0) ++closer;
    return std::span(tokens).subspan(at + 2, closer - at - 1);
  }
  return {};
}

std::set<std::size_t> columns_called(std::string_view name, const db::TableInfo& table, Dialect dialect) {
  std::set<std::size_t> found;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const std::string& own = table.columns[i].name;
    if (dialect->names.exact_case ? own == name : iequals(own, name)) found.insert(i);
  }
  return found;
}

}  // namespace

bool defines_own_columns(const db::TableInfo& table) { return table.definition.starts_with("CREATE TABLE"); }

std::map<std::size_t, std::set<std::size_t>> generated_columns(const db::TableInfo& table, Dialect dialect) {
  std::map<std::size_t, std::set<std::size_t>> inputs;
  if (!defines_own_columns(table)) return inputs;
  sql::Arena arena;
  const std::vector<ColumnTokens> definitions = column_definitions(table.definition, dialect, arena);
  // Where the statement cannot be read, any column may come from any other.
  for (std::size_t column = 0; definitions.empty() && column < table.columns.size(); ++column) {
    for (std::size_t input = 0; input < table.columns.size(); ++input) inputs[column].insert(input);
  }
  for (const ColumnTokens& definition : definitions) {
    const auto expression = generating_expression(definition);
    for (std::size_t at = 0; at + 1 < expression.size(); ++at) {
      const sql::Token& token = expression[at];
      const bool is_name = token.kind == sql::Token::Kind::word || token.kind == sql::Token::Kind::quoted_name;
      const bool is_type = at > 0 && (expression[at - 1].is("AS") || is_symbol(expression[at - 1], "::"));
      if (!is_name || is_type || is_symbol(expression[at + 1], "(")) continue;
      for (const std::size_t column : columns_called(definition.front().text, table, dialect))
        inputs[column].merge(columns_called(token.text, table, dialect));
    }
  }
  return inputs;
}

}  // namespace martlet::policy
