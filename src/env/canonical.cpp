#include "env/canonical.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sql/printer.h"

namespace martlet::env {
namespace {

class Canon final : public sql::Rewriter {
 public:
  explicit Canon(const bind::BoundQuery& query) : query_(query) {
    for (const bind::Block* block : query.blocks()) {
      relations_.append_range(block->relations);
      // A name that USING merges is bound to one side, and may mean either.
      is_known = is_known && std::ranges::all_of(block->joins, [](const auto& join) { return join.equated.empty(); });
    }
  }

  bool table(const sql::TableRef& syntax, sql::Printer& printer) override {
    const bind::Relation* relation = *std::ranges::find(relations_, &syntax, &bind::Relation::syntax);
    if (relation->table == nullptr) return false;
    printer.write(cat('@', relation->table->stored.value_or(0)));
    return true;
  }

  bool expression(const sql::Expr& expr, sql::Printer& printer) override {
    const bind::Binding& binding = query_.binding(expr);
    if (const auto* slot = std::get_if<bind::Slot>(&binding)) {
      printer.write(cat('@', std::ranges::find(relations_, slot->relation) - relations_.begin(), '.', slot->column));
    } else if (const auto* output = std::get_if<bind::OutputRef>(&binding)) {
      const auto blocks = query_.blocks();
      printer.write(cat('@', std::ranges::find(blocks, output->block) - blocks.begin(), ':', output->index));
    } else if (const auto* text = std::get_if<bind::QuotedString>(&binding)) {
      printer.write(query_.dialect().quote_text(text->text));
    } else if (const auto* call = expr.as<sql::Call>(); call != nullptr && call->name.text != call->function) {
      sql::Call lowered = *call;
      lowered.name.text = call->function;
      printer.expression({.node = lowered, .id = expr.id});
    } else {
      // These name a table by its alias, which is not printed.
      const auto* star = expr.as<sql::Star>();
      if (expr.as<sql::ColumnRef>() != nullptr ||
          (star != nullptr && (!star->qualifier.empty() || !star->exclude.empty())))
        is_known = false;
      return false;
    }
    return true;
  }

  bool is_known = true;

 private:
  const bind::BoundQuery& query_;
  std::vector<const bind::Relation*> relations_;
};

}  // namespace

std::string canonical_text(const bind::BoundQuery& query, std::size_t most_rows) {
  sql::Query root = *query.tree().query;
  const auto* count = root.limit.count != nullptr ? root.limit.count->as<sql::Literal>() : nullptr;
  if (count != nullptr && !root.limit.percent && std::cmp_greater(parse_integer(count->text).value_or(0), most_rows))
    root.limit.count = nullptr;
  std::vector<sql::SelectItem> items;
  if (auto* select = std::get_if<sql::Select>(&root.body)) {
    for (const sql::SelectItem& item : select->items) items.push_back({item.expr});
    select->items = items;
  }
  Canon canon(query);
  std::string text = sql::print(root, query.dialect(), &canon);
  return canon.is_known ? text : "";
}

}  // namespace martlet::env
