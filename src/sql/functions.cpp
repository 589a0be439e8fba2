// Reads the allow-lists in data/, each when its dialect is first used.
#include "sql/functions.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sql/data.h"
#include "sql/parse/lexer.h"

namespace martlet::sql {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

template <class Value>
class NameTable {
 public:
  using Entry = std::pair<std::string_view, Value>;

  void add(std::string_view name, Value value) { entries_.emplace_back(name, value); }
  void sort() { std::ranges::sort(entries_); }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::optional<Value> find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(entries_, name, {}, &Entry::first);
    return found != entries_.end() && found->first == name ? std::optional(found->second) : std::nullopt;
  }

 private:
  std::vector<Entry> entries_;
};

struct AllowList {
  NameTable<FunctionKind> functions;
  NameTable<std::string_view> table_columns;
  std::vector<std::string_view> type_words;

  explicit AllowList(std::string_view file) {
    std::string_view section;
    while (!file.empty()) {
      const std::string_view line = take_until(file, '\n');
      if (line.starts_with('[')) {
        section = line;
      } else if (!line.empty() && !line.starts_with('#')) {
        add_line(section, line);
      }
    }
    functions.sort();
    table_columns.sort();
  }

  void add_line(std::string_view section, std::string_view line) {
    if (section == "[table]") {
      const std::string_view name = take_until(line, ' ');
      return table_columns.add(name, line);
    }
    const FunctionKind kind = section == "[aggregate]" ? FunctionKind::aggregate
                              : section == "[window]"  ? FunctionKind::window
                                                       : FunctionKind::scalar;
    while (!line.empty()) {
      const std::string_view name = take_until(line, ' ');
      section == "[type]" ? type_words.push_back(name) : functions.add(name, kind);
    }
  }
};

template <std::string_view (*file)()>
const AllowList& read_once() {
  static const AllowList list(file());
  return list;
}

const AllowList& allow_list(Dialect dialect) {
  switch (dialect) {
    case Dialect::duckdb: return read_once<data::duckdb_txt>();
    case Dialect::sqlite: return read_once<data::sqlite_txt>();
    case Dialect::postgres: return read_once<data::postgres_txt>();
    case Dialect::trino: return read_once<data::trino_txt>();
  }
  std::unreachable();
}

bool is_type_word(const Token& token, Dialect dialect) {
  return token.kind == Token::Kind::word &&
         std::ranges::any_of(allow_list(dialect).type_words,
                             [&](std::string_view word) { return iequals(word, token.text); });
}

}  // namespace

std::optional<FunctionKind> function_kind(std::string_view function, Dialect dialect) {
  return allow_list(dialect).functions.find(function);
}

std::optional<std::vector<std::string>> table_function_columns(const TableFunction& function, Dialect dialect) {
  const Call& call = *function.call->as<Call>();
  const std::optional<std::string_view> listed = allow_list(dialect).table_columns.find(call.function);
  if (!listed) return std::nullopt;
  std::vector<std::string> columns = split(*listed, ' ');
  const auto add = [&](std::string_view name) {
    columns.push_back(dialect == Dialect::trino ? cat("_col", columns.size()) : std::string(name));
  };
  if (call.function == "unnest" && dialect != Dialect::duckdb) {
    while (columns.size() < call.arguments.size()) add("unnest");
  }
  if (function.with_ordinality) add("ordinality");
  return columns;
}

std::vector<std::string> function_names(Dialect dialect) {
  std::vector<std::string> names;
  for (const auto& [name, kind] : allow_list(dialect).functions.entries()) names.emplace_back(name);
  return names;
}

bool is_aggregate(const Call& call, Dialect dialect) {
  if (call.over != nullptr) return false;
  if (!call.within_group.empty()) return true;  // PostgreSQL's rank(1) WITHIN GROUP (…) too
  const bool extreme = call.function == "min" || call.function == "max";
  if (dialect == Dialect::sqlite && extreme && call.arguments.size() > 1) return false;
  return function_kind(call.function, dialect) == FunctionKind::aggregate;
}

bool is_allowed_type(const TypeName& type, Dialect dialect) {
  if (dialect == Dialect::sqlite) return true;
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
