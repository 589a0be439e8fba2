// Tree to text, on one line, in the dialect that it was parsed from. Printed text parses to the same tree, holds no
// comment, and gives every string as a plain literal.
#pragma once

#include <string>
#include <string_view>

#include "sql/ast.h"

namespace martlet::sql {

class Printer;

// Lets a later stage change what is printed, since trees themselves never change. A hook that returns true has
// written the node itself; by default none does.
class Rewriter {
 public:
  virtual ~Rewriter() = default;
  // Called inside the expression's own parentheses. The hook brackets what it writes, if that needs it.
  virtual bool expression(const Expr& /*expr*/, Printer& /*printer*/) { return false; }
  // Called for a NamedTable. It stands for the name and the alias both, but not the column aliases that follow.
  virtual bool table(const TableRef& /*table*/, Printer& /*printer*/) { return false; }
  // Stands for the name where the CTE is defined.
  virtual bool cte_name(const Cte& /*cte*/, Printer& /*printer*/) { return false; }
  // Called after an item that has no alias, to add " AS name".
  virtual void after_item(const SelectItem& /*item*/, Printer& /*printer*/) {}
  // Called after the last GROUP BY expression, to add ", more".
  virtual void after_group_by(const Select& /*select*/, Printer& /*printer*/) {}
  // May change a query's LIMIT: a count of zero or more is printed in place of Limit::count.
  virtual std::int64_t limit(const Query& /*query*/) { return -1; }
};

class Printer {
 public:
  explicit Printer(Dialect dialect, Rewriter* rewriter = nullptr) : dialect_(dialect), rewriter_(rewriter) {}

  void query(const Query& query);
  void expression(const Expr& expr);
  void name(const Name& name);  // quoted if it was
  void write(std::string_view text) { out_ += text; }

  [[nodiscard]] Dialect dialect() const { return dialect_; }
  [[nodiscard]] Rewriter* rewriter() const { return rewriter_; }
  std::string& text() { return out_; }

 private:
  Dialect dialect_;
  Rewriter* rewriter_;
  std::string out_;
};

std::string print(const Query& query, Dialect dialect, Rewriter* rewriter = nullptr);
std::string print(const Expr& expr, Dialect dialect, Rewriter* rewriter = nullptr);

// A table's or column's exact name as SQL: bare where the dialect would read it back unchanged, else in quotes.
std::string identifier(std::string_view name, Dialect dialect);

}  // namespace martlet::sql
