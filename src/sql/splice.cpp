#include "sql/splice.h"

#include <algorithm>

#include "sql/printer.h"

namespace martlet::sql {
namespace {

// The printer is the one pass that reaches every clause.
class Visitor final : public Rewriter {
 public:
  explicit Visitor(Callback<void(const Expr&)> visit) : visit_(visit) {}

  bool expression(const Expr& expr, Printer& /*printer*/) override {
    visit_(expr);
    return false;
  }

 private:
  Callback<void(const Expr&)> visit_;
};

}  // namespace

std::string spliced(const Tree& tree, std::vector<Splice> splices) {
  std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return splice.span.begin; });
  std::string text;
  std::uint32_t copied = 0;
  for (const Splice& splice : splices) {
    text.append(tree.source({copied, splice.span.begin})).append(splice.text);
    copied = splice.span.end;
  }
  return text.append(tree.text.substr(copied));
}

void for_each_expression(const Tree& tree, Callback<void(const Expr&)> visit) {
  Visitor visitor(visit);
  print(*tree.query, tree.dialect, &visitor);
}

}  // namespace martlet::sql
