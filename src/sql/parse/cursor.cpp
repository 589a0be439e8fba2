// Pairs brackets, reads names, and says why a token cannot stand where it does.
#include "sql/parse/cursor.h"

#include "base/text.h"

namespace martlet::sql {
namespace {

using Kind = Token::Kind;

constexpr std::string_view statement_words =
    "ABORT ALTER ANALYSE ANALYZE ATTACH BEGIN CALL CHECKPOINT CLOSE CLUSTER COMMENT COMMIT CONNECT COPY CREATE "
    "DEALLOCATE DECLARE DELETE DENY DESC DESCRIBE DETACH DISCARD DISCONNECT DO DROP END EXECUTE EXPLAIN EXPORT FETCH "
    "FLUSH FORCE GRANT HANDLER IMPORT INSERT INSTALL KILL LISTEN LOAD LOCK MERGE MOVE NOTIFY PRAGMA PREPARE REASSIGN "
    "REFRESH REINDEX "
    "RELEASE REPLACE RESET REVOKE ROLLBACK SAVEPOINT SECURITY SET SHOW START SUMMARIZE TRUNCATE UNLISTEN UPDATE USE "
    "VACUUM";

// What the engines have and the tree cannot hold, by the words at which parsing stops.
struct Construct {
  std::string_view first_words;
  std::string_view second_words;  // empty for any
  std::string_view message;
  Reason reason = Reason::syntax;
};
constexpr Construct constructs[] = {
    {"INTO", "", "SELECT INTO makes a table, and only reading is allowed", Reason::not_select},
    {"FOR", "UPDATE SHARE NO KEY", "FOR UPDATE and FOR SHARE lock rows, and only reading is allowed",
     Reason::not_select},
    {"PIVOT PIVOT_WIDER", "", "PIVOT is not supported; use an aggregate with FILTER for each column"},
    {"UNPIVOT PIVOT_LONGER", "", "UNPIVOT is not supported; use UNION ALL"},
    {"TABLESAMPLE", "", "TABLESAMPLE is not supported; use ORDER BY random() with a LIMIT"},
    {"USING", "SAMPLE", "USING SAMPLE is not supported; use ORDER BY random() with a LIMIT"},
    {"USING", "KEY", "USING KEY is not supported"},
    {"MATCH_RECOGNIZE", "", "MATCH_RECOGNIZE is not supported"},
    {"INDEXED", "BY", "INDEXED BY is not supported"},
    {"SEARCH", "DEPTH BREADTH", "SEARCH is not supported in a recursive CTE"},
    {"CYCLE", "", "CYCLE is not supported in a recursive CTE"},
    {"AT", "(", "reading a table AT an earlier version is not supported"},
    {"FOR", "VERSION TIMESTAMP", "reading a table AS OF an earlier version is not supported"},

    {"LOCK", "IN", "LOCK IN SHARE MODE locks rows, and only reading is allowed", Reason::not_select},
    {"VARIADIC", "", "VARIADIC is not supported"},
    {"EXPORT_STATE", "", "EXPORT_STATE is not supported"},
    {"?", "", "bind parameters are not supported; write the value itself"},
    {"#", "", "a column by its position, as in #1, is not supported; write its name"},
};

bool is_one_of(const Token& token, std::string_view words) {
  return (token.kind == Kind::word || token.kind == Kind::symbol) && is_among(token.text, words);
}
bool opens(const Token& token) { return token.is("(") || token.is("[") || token.is("{"); }
bool closes(const Token& token) { return token.is(")") || token.is("]") || token.is("}"); }

bool may_follow_query(const Token& token) {
  return token.is(")") || token.is("UNION") || token.is("INTERSECT") || token.is("EXCEPT") || token.is("ORDER") ||
         token.is("LIMIT") || token.is("OFFSET") || token.is("FETCH");
}

bool ends_list(const Token& token) {
  return token.kind == Kind::end || closes(token) || may_follow_query(token) || token.is(";") || token.is("FROM") ||
         token.is("SELECT") || token.is("WHERE") || token.is("GROUP") || token.is("HAVING") || token.is("WINDOW") ||
         token.is("QUALIFY");
}

Refusal not_a_select(const Token& token) {
  return {Reason::not_select, cat("only SELECT is allowed, and this is ", upper(token.text)), token.span};
}

constexpr std::size_t longest_token_shown = 40;

}  // namespace

Cursor::Cursor(std::string_view text, Dialect dialect, ParseOptions options, Arena& arena)
    : dialect(dialect),
      has(dialect->syntax),
      options(options),
      arena(arena),
      text_(text),
      nesting_limit_(options.printed ? 2 * max_nesting : max_nesting),
      height_limit_(options.printed ? 2 * max_height : max_height) {
  read_tokens();
  next_ = tokens_.data();
  last_ = &tokens_.back();
}

void Cursor::read_tokens() {
  Lexer lexer(text_, dialect, arena);
  tokens_.reserve(std::min(text_.size(), max_sql_bytes) + 1);
  // Until it is closed, a bracket's `closer` links to the bracket around it.
  std::uint32_t innermost = 0;
  int depth = 0;
  const auto close_innermost = [&](std::uint32_t closer) {
    close_bracket(std::exchange(innermost, tokens_[innermost].closer), closer);
    --depth;
  };
  for (std::uint32_t index = 0;; ++index) {
    Token& token = tokens_.emplace_back();
    lexer.read(token);
    token.depth = static_cast<std::uint16_t>(depth);
    if (token.kind == Kind::end) {
      while (depth > 0) close_innermost(index);
      return;
    }
    if (opens(token)) {
      if (++depth > nesting_limit_) too_deep(token);
      token.closer = std::exchange(innermost, index);
    } else if (closes(token) && depth > 0) {
      close_innermost(index);
    }
  }
}

// Settles here, with no backtracking, that ((SELECT 1) UNION SELECT 2) is a query and ((SELECT 1) + 2) is not.
void Cursor::close_bracket(std::uint32_t opener, std::uint32_t closer) {
  Token& bracket = tokens_[opener];
  const Token& first = tokens_[opener + 1];
  bracket.closer = closer;
  if (!bracket.is("(")) return;
  bracket.opens_query = first.opens_query
                            ? has.bracketed_queries && may_follow_query(tokens_[std::min(first.closer + 1, closer)])
                            : starts_query(first);
}

bool Cursor::starts_query(const Token& token) const {
  if (token.is("VALUES")) return token.usage.not_name || (&token)[1].is("(");
  return token.is("SELECT") || token.is("WITH") || (token.is("FROM") && has.from_first) ||
         (token.is("TABLE") && has.bracketed_queries);
}

bool Cursor::at_unreserved_clause() const {
  if (at("WINDOW")) return peek(2).is("AS");
  if (at("FOR")) return peek(1).is("UPDATE");
  if (!has.unreserved_clauses) return false;
  if (at("LIMIT") || at("OFFSET")) return peek(1).kind == Kind::integer || peek(1).is("ALL") || peek(1).is("?");
  return at("FETCH", "FIRST") || at("FETCH", "NEXT") || at("MATCH_RECOGNIZE", "(") ||
         (at("TABLESAMPLE") && peek(2).is("("));
}

std::string_view Cursor::accept_any(std::initializer_list<Term> terms) {
  for (const Term term : terms) {
    if (accept(term)) return term.text();
  }
  return {};
}

bool Cursor::accept_comma() { return accept(",") && !(has.trailing_commas && ends_list(peek())); }

bool Cursor::is_name_or_string(const Token& token) const {
  using enum Syntax::StringNames;
  if (token.kind != Kind::string) return is_name(token);
  return has.strings_as_names == anywhere || (has.strings_as_names == unless_empty && !token.text.empty());
}

bool Cursor::is_label(const Token& token) const {
  return is_name(token) || (token.kind == Kind::word && has.reserved_labels) ||
         (token.kind == Kind::string && has.strings_as_names == Syntax::StringNames::anywhere);
}

Name Cursor::take_name() {
  const Token& token = take();
  return {token.text, token.quote, token.span};
}

Name Cursor::name(std::string_view what) {
  if (!is_name_or_string(peek())) expected(what);
  return take_name();
}

Name Cursor::label(std::string_view what) {
  if (!is_label(peek())) expected(what);
  return take_name();
}

List<Name> Cursor::dotted_name(std::string_view what) {
  ListBuilder<Name> parts(arena);
  parts.add(name(what));
  while (accept(".")) parts.add(label("a name after the dot"));
  return parts.list();
}

List<Name> Cursor::names(std::string_view what) {
  return comma_list([&] { return name(what); });
}

List<Name> Cursor::bracketed_names() {
  expect("(");
  const List<Name> list = names("a name");
  if (at(Kind::word)) unsupported("a column list with types");
  expect(")");
  return list;
}

void Cursor::refuse(Reason reason, std::string message) const {
  throw Refusal{reason, std::move(message), peek().span};
}

void Cursor::unsupported(std::string_view construct) const {
  refuse(Reason::syntax, cat(construct, " is not supported"));
}

void Cursor::refuse_other_statement() const {
  if (is_one_of(peek(), statement_words)) throw not_a_select(peek());
}

void Cursor::refuse_known_construct() const {
  // (DELETE FROM t) reads as a name at first, so parsing may stop a few words after the bracket.
  for (std::ptrdiff_t back = 0; back <= 3 && back < next_ - tokens_.data(); ++back) {
    const Token& word = next_[-back];
    const bool writes = is_one_of(word, "INSERT UPDATE DELETE MERGE DESCRIBE SHOW SUMMARIZE");
    if (writes && next_[-back - 1].is("(") && peek(1 - back).kind != Kind::symbol) throw not_a_select(word);
  }
  for (const Construct& construct : constructs) {
    const bool second = construct.second_words.empty() || is_one_of(peek(1), construct.second_words);
    if (second && is_one_of(peek(), construct.first_words)) refuse(construct.reason, std::string(construct.message));
  }
}

void Cursor::expected(std::string_view what) const {
  const Token& found = peek();
  if (found.kind == Kind::end) refuse(Reason::syntax, cat("expected ", what, ", but the text ends"));
  const std::string source =
      one_line(shortened(text_.substr(found.span.begin, found.span.end - found.span.begin), longest_token_shown));
  if (found.kind == Kind::invalid) refuse(Reason::syntax, cat(found.text, ": ", source));
  refuse_known_construct();
  const std::string shown = found.quote == Quote::none ? in_quotes(source) : source;
  refuse(Reason::syntax,
         cat("expected ", what, ", but found ", found.usage.not_name ? "the reserved word " : "", shown));
}

void Cursor::missing(Term term) const {
  expected(is_ascii_letter(term.text().front()) ? std::string(term.text()) : in_quotes(term.text()));
}

void Cursor::too_tall() const {
  refuse(Reason::too_large, cat("the SQL chains more than ", height_limit_, " operators, joins and subqueries"));
}

void Cursor::too_deep(const Token& token) const {
  throw Refusal{Reason::too_large, cat("the SQL is nested more than ", nesting_limit_, " deep"), token.span};
}

}  // namespace martlet::sql
