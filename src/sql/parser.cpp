// The parser's entry points: checks on the text as a whole, and the one place where a thrown refusal is caught.
#include "sql/parser.h"

#include "base/text.h"
#include "sql/parse/grammar.h"

namespace martlet::sql {
namespace {

Span byte_at(std::size_t offset) {
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(offset + 1)};
}

OrRefusal<void> check_text(std::string_view text, ParseOptions options) {
  const std::size_t most = options.printed ? 16 * max_sql_bytes : max_sql_bytes;
  if (text.size() > most) {
    return std::unexpected(
        Refusal{Reason::too_large, cat("the SQL is ", text.size(), " bytes long, and the limit is ", most)});
  }
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    return std::unexpected(Refusal{Reason::syntax, "the SQL holds a NUL byte", byte_at(nul)});
  }
  if (!is_utf8(text)) {
    const std::size_t bad = std::ranges::mismatch(text, repair_utf8(text)).in1 - text.begin();
    return std::unexpected(
        Refusal{Reason::syntax, "the SQL is not valid UTF-8", byte_at(std::min(bad, text.size() - 1))});
  }
  return {};
}

OrRefusal<Tree> parse(std::string_view text, Dialect dialect, ParseOptions options, void (*read)(Cursor&, Tree&)) {
  if (auto checked = check_text(text, options); !checked) return std::unexpected(std::move(checked).error());
  auto arena = std::make_shared<Arena>();
  Tree tree{.dialect = dialect, .text = arena->keep(text)};
  try {
    Cursor in(tree.text, dialect, options, *arena);
    read(in, tree);
    tree.expression_count = in.expression_count();
  } catch (Refusal& refusal) {
    return std::unexpected(std::move(refusal));
  }
  tree.storage = std::move(arena);
  return tree;
}

// Brackets around a whole statement mean nothing, and would hide its LIMIT from the guard.
const Query* without_brackets(const Query* query) {
  while (query->as<Bracketed>() != nullptr && query->ctes.empty() && query->order_by.empty() &&
         query->limit.count == nullptr && query->limit.offset == nullptr) {
    query = query->as<Bracketed>()->query;
  }
  return query;
}

void skip_semicolons(Cursor& in) {
  while (in.at(";")) in.take();
}

void read_statement(Cursor& in, Tree& tree) {
  skip_semicolons(in);
  tree.query = without_brackets(grammar::query(in));
  if (!in.at(";") && !in.at(Token::Kind::end)) in.expected("the end of the query");
  skip_semicolons(in);
  if (!in.at(Token::Kind::end)) in.refuse(Reason::multiple_statements, "only one statement can be run at a time");
}

void read_expression(Cursor& in, Tree& tree) {
  tree.expression = grammar::expression(in);
  if (!in.at(Token::Kind::end)) in.expected("the end of the expression");
}

}  // namespace

OrRefusal<Tree> parse_query(std::string_view text, Dialect dialect, ParseOptions options) {
  return parse(text, dialect, options, read_statement);
}

OrRefusal<Tree> parse_expression(std::string_view text, Dialect dialect, ParseOptions options) {
  return parse(text, dialect, options, read_expression);
}

std::vector<Span> split_statements(std::string_view script, Dialect dialect) {
  Arena arena;
  Lexer lexer(script, dialect, arena);
  std::vector<Span> statements;
  for (bool inside = false;;) {
    Token token;
    lexer.read(token);
    if (token.kind == Token::Kind::end) return statements;
    if (token.is(";")) {
      inside = false;
    } else if (std::exchange(inside, true)) {
      statements.back().end = token.span.end;
    } else {
      statements.push_back(token.span);
    }
  }
}

}  // namespace martlet::sql
