// The libFuzzer target. In each dialect, any bytes are refused with a place inside them, or else parse, bind and print,
// and the printed text parses to the same tree.
#include <cstdio>
#include <cstdlib>
#include <map>

#include "base/random.h"
#include "base/text.h"
#include "bind/binder.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/list.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "sql/parse/lexer.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/shape.h"
#include "sql/walk.h"

namespace martlet {
namespace {

// The tables of tests/sql/cases, with a column of each kind of access.
bind::Catalog sample_catalog(Dialect dialect) {
  using enum bind::Access;
  bind::Catalog catalog(dialect, db::Schema{.default_schema = "main"});
  catalog.add({"main",
               "t",
               {{"a", Type::integer}, {"b", Type::integer}, {"s", Type::text}, {"d", Type::date}},
               {},
               visible,
               true});
  catalog.add({"main", "u", {{"a", Type::integer}, {"c", Type::integer}}});
  catalog.add(
      {"main",
       "v",
       {{"a", Type::integer}, {"m", Type::text, masked}, {"x", Type::text, denied}, {"h", Type::text, hidden}}});
  catalog.add({"main", "w", {{"a", Type::integer}}, {}, denied});
  return catalog;
}

const bind::Catalog& catalog_for(Dialect dialect) {
  static std::map<std::string_view, bind::Catalog> catalogs;
  const auto known = catalogs.find(name_of(dialect));
  return (known != catalogs.end() ? known : catalogs.emplace(name_of(dialect), sample_catalog(dialect)).first)->second;
}

void require(bool holds, const char* promise, Dialect dialect, std::string_view text) {
  if (holds) return;
  std::fprintf(stderr, "broken in %s: %s\n%s\n", std::string(name_of(dialect)).c_str(), promise,
               std::string(text).c_str());
  std::abort();
}

void check_refusal(const sql::Refusal& refusal, Dialect dialect, std::string_view text) {
  const bool placed = refusal.span.begin <= refusal.span.end && refusal.span.end <= text.size();
  require(placed && !refusal.message.empty(), "a refusal has a message and a place in the text", dialect, text);
}

void check(std::string_view text, Dialect dialect) {
  for (const sql::Span span : sql::split_statements(text, dialect)) {
    require(span.begin < span.end && span.end <= text.size(), "a statement lies in its script", dialect, text);
  }
  const auto tree = sql::parse_query(text, dialect);
  if (!tree) return check_refusal(tree.error(), dialect, text);

  const std::string printed = sql::print(*tree->query, dialect);
  const auto again = sql::parse_query(printed, dialect, {.printed = true});
  require(again.has_value(), "printed text parses", dialect, printed);
  require(test::shape_of(*again->query) == test::shape_of(*tree->query), "printed text gives the same tree", dialect,
          printed);

  const std::string limited = test::with_limit(*tree, 1);
  require(sql::parse_query(limited, dialect, {.printed = true}).has_value(), "any query takes a limit", dialect,
          limited);

  if (const sql::Select* select = sql::first_select(*tree->query)) {
    for (const sql::SelectItem& item : select->items) tree->dialect->names.column_name(*item.expr, 0, *tree);
  }
  const auto bound = bind::bind(*tree, catalog_for(dialect));
  if (!bound) check_refusal(bound.error(), dialect, text);
}

// Changing whole tokens keeps far more inputs valid than changing bytes does.
std::string with_tokens_changed(std::string_view text, Random& random) {
  static const std::vector<std::string> terms = split(trim(sql::Term::all), ' ');
  sql::Arena arena;
  sql::Lexer lexer(text, random.pick(dialects::all()), arena);
  std::vector<std::size_t> edges{0};
  for (sql::Token token; lexer.read(token), token.kind != sql::Token::Kind::end; token = {})
    edges.push_back(token.span.end);
  const auto some_tokens = [&](int most) {
    const std::size_t first = random.below(edges.size());
    return std::pair(edges[first], edges[std::min(first + random.between(0, most), edges.size() - 1)]);
  };
  const auto [begin, end] = some_tokens(2);
  const auto [copy_begin, copy_end] = some_tokens(6);
  const std::string insertion = random.chance(15)   ? cat('(', text.substr(begin, end - begin), ')')
                                : random.chance(40) ? random.pick(terms)
                                                    : std::string(text.substr(copy_begin, copy_end - copy_begin));
  return cat(text.substr(0, begin), ' ', trim(insertion), text.substr(end));
}

}  // namespace
}  // namespace martlet

extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t room, unsigned seed) {
  martlet::Random random(seed);
  if (random.chance(30)) return LLVMFuzzerMutate(bytes, size, room);
  return martlet::with_tokens_changed({bytes, size}, random).copy(bytes, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  for (const martlet::Dialect dialect : martlet::dialects::all()) martlet::check({bytes, size}, dialect);
  return 0;
}
