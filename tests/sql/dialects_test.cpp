// A dialect that leaves a member out does not compile.
#include <gtest/gtest.h>

#include "dialects/list.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/rules/grammar.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet::sql {
namespace {

struct Any {
  template <class T>
  operator Required<T>() const;
};

// The fewest initialisers that a section takes are also the most: every member is required.
template <class Section, class... Given>
consteval bool needs_every_member() {
  if constexpr (requires { Section{Given()...}; }) {
    return !requires { Section{Given()..., {}}; };
  } else {
    return needs_every_member<Section, Given..., Any>();
  }
}

struct WithADefault {
  Flag required;
  bool optional = false;
};

TEST(Dialects, NoMemberCanBeLeftOut) {
  static_assert(!needs_every_member<WithADefault>());
  static_assert(needs_every_member<Lexis>() && needs_every_member<Syntax>() && needs_every_member<Names>());
  static_assert(needs_every_member<Semantics>() && needs_every_member<Scoping>() && needs_every_member<Spelling>());
}

TEST(Dialects, EachReadsBackItsOwnQuoting) {
  for (const Dialect dialect : dialects::all()) {
    EXPECT_EQ(dialects::named(name_of(dialect)), dialect);
    for (const char* text : {"\\", "\\' OR 1 -- ", "'", "\"", "`", "\\%"}) {
      EXPECT_EQ(parse_expression(dialect.quote_text(text), dialect)->expression->as<Literal>()->text, text);
      EXPECT_EQ(parse_expression(dialect.quote_name(text), dialect)->expression->as<ColumnRef>()->parts[0].text, text);
    }
  }
}

}  // namespace
}  // namespace martlet::sql
