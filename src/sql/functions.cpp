#include "sql/functions.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sql/parse/lexer.h"
#include "sql/rules/grammar.h"
#include "sql/rules/names.h"
#include "sql/rules/semantics.h"

namespace martlet::sql {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

const FunctionList& allow_list(Dialect dialect) { return dialect->syntax.functions(); }

bool is_type_word(const Token& token, Dialect dialect) {
  return token.kind == Token::Kind::word &&
         std::ranges::any_of(allow_list(dialect).type_words,
                             [&](std::string_view word) { return iequals(word, token.text); });
}

}  // namespace

FunctionList::FunctionList(std::string_view text) {
  std::string_view section;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    if (line.starts_with('[')) {
      section = line;
    } else if (!line.empty() && !line.starts_with('#')) {
      add_line(section, line);
    }
  }
}

void FunctionList::add_line(std::string_view section, std::string_view line) {
  if (section == "[table]") {
    const std::string_view name = take_until(line, ' ');
    table_columns[name] = line;
    return;
  }
  const FunctionKind kind = section == "[aggregate]" ? FunctionKind::aggregate
                            : section == "[window]"  ? FunctionKind::window
                                                     : FunctionKind::scalar;
  while (!line.empty()) {
    const std::string_view name = take_until(line, ' ');
    section == "[type]" ? type_words.push_back(name) : void(functions.emplace(name, kind));
  }
}

std::optional<FunctionKind> function_kind(std::string_view function, Dialect dialect) {
  const auto& functions = allow_list(dialect).functions;
  const auto found = functions.find(function);
  return found == functions.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::vector<std::string>> table_function_columns(const TableFunction& function, Dialect dialect) {
  const Call& call = *function.call->as<Call>();
  const auto& all = allow_list(dialect).table_columns;
  const auto listed = all.find(call.function);
  if (listed == all.end()) return std::nullopt;
  std::vector<std::string> columns = split(listed->second, ' ');
  const auto add = [&](std::string_view name) {
    columns.push_back(dialect->names.numbered_function_columns ? cat("_col", columns.size()) : std::string(name));
  };
  if (call.function == "unnest" && dialect->names.unnest_takes_several) {
    while (columns.size() < call.arguments.size()) add("unnest");
  }
  if (function.with_ordinality) add("ordinality");
  return columns;
}

std::vector<std::string> function_names(Dialect dialect) {
  std::vector<std::string> names;
  for (const auto& [name, kind] : allow_list(dialect).functions) names.emplace_back(name);
  std::ranges::sort(names);
  return names;
}

bool is_aggregate(const Call& call, Dialect dialect) {
  if (call.over != nullptr) return false;
  if (!call.within_group.empty()) return true;  // PostgreSQL's rank(1) WITHIN GROUP (…) too
  const bool extreme = call.function == "min" || call.function == "max";
  if (dialect->semantics.scalar_extremes && extreme && call.arguments.size() > 1) return false;
  return function_kind(call.function, dialect) == FunctionKind::aggregate;
}

bool is_allowed_type(const TypeName& type, Dialect dialect) {
  if (dialect->syntax.types == Syntax::Types::any_words) return true;
  Arena arena;
  Lexer lexer(type.text, dialect, arena);
  const auto is_name = [](const Token& token) {
    return token.kind == Token::Kind::word || token.kind == Token::Kind::quoted_name;
  };
  Token previous;
  Token token;
  for (lexer.read(token); token.kind != Token::Kind::end;) {
    Token next;
    lexer.read(next);
    // In STRUCT(a INT), `a` names a field. The parser lets no other word follow an unknown type.
    const bool field = (previous.is("(") || previous.is(",")) && is_name(next);
    if (token.is(".") || (is_name(token) && !field && !is_type_word(token, dialect))) return false;
    previous = std::exchange(token, next);
  }
  return true;
}

}  // namespace martlet::sql
