#include "guard/scoping.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "guard/enums.h"
#include "guard/exposure.h"
#include "guard/row_order.h"
#include "policy/row_sql.h"
#include "policy/subqueries.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/spelling.h"
#include "sql/walk.h"

namespace martlet::guard {
namespace {

constexpr std::size_t max_scoped_bytes = 8 * sql::max_sql_bytes;

// A LIMIT cannot follow VALUES in SQLite, nor brackets that hold one already in PostgreSQL.
bool takes_a_limit(const sql::Query& query) {
  const auto* operation = query.as<sql::SetOperation>();
  return query.as<sql::Select>() != nullptr ||
         (operation != nullptr && operation->steps.back().query->as<sql::Values>() == nullptr);
}

class Scoper : public sql::Rewriter {
 public:
  Scoper(const bind::BoundQuery& query, const policy::Policy& policy, const Expressions& as_text, std::size_t max_rows)
      : query_(query), policy_(policy), as_text_(as_text), max_rows_(max_rows) {
    bool filters_rows = false;
    for (const bind::Block* block : query.blocks()) {
      for (const bind::Relation* relation : block->relations) {
        relations_.push_back(relation);
        if (relation->table == nullptr) continue;
        const policy::Scope& scope = policy.scope(*relation->table->id);
        filters_rows = filters_rows || !scope.where.empty();
        if (!scope.order.empty() && may_show_row_order(query, *block)) sorted_.insert(relation);
      }
    }
    std::ranges::sort(relations_, {}, &bind::Relation::syntax);
    barred_ = filters_rows && needs_barriers(query, policy);
    if (barred_ || !sorted_.empty()) copies_ = conditions_to_copy(query, policy);
    more_groups_ = policy::dependent_groups(query, policy.mart().schema,
                                            [&](const bind::Relation& one) { return is_wrapped(one); });
  }

  sql::OrRefusal<ScopedText> print() && {
    sql::Printer printer(query_.dialect(), this);
    printer.text().reserve(2 * query_.tree().text.size() + 256);
    printer.write(policy_.tag());
    printer.query(*query_.tree().query);
    if (printer.text().size() > max_scoped_bytes) {
      return std::unexpected(
          sql::Refusal{sql::Reason::too_large, "with its tables scoped, the query is longer than 8 MB"});
    }
    return ScopedText{std::move(printer.text()), std::move(replacements_)};
  }

  bool table(const sql::TableRef& syntax, sql::Printer& printer) override {
    const bind::Relation& relation = **std::ranges::lower_bound(relations_, &syntax, {}, &bind::Relation::syntax);
    if (relation.cte != nullptr) {
      cte_name(*relation.cte, printer);
    } else if (printer.text().size() <= max_scoped_bytes) {
      write_scope(relation, printer.text());
    }
    printer.write(" AS ");
    printer.name(syntax.alias.absent() ? syntax.as<sql::NamedTable>()->parts.back() : syntax.alias);
    last_rewritten_ = syntax.span.begin;
    return true;
  }

  bool cte_name(const sql::Cte& cte, sql::Printer& printer) override {
    const std::size_t number = cte_numbers_.try_emplace(&cte, cte_numbers_.size() + 1).first->second;
    printer.write(cat("cte_", number, '_'));
    for (const char c : cte.name.text.substr(0, 40))
      printer.text() += is_ascii_letter(c) || is_digit(c) ? ascii_lower(c) : '_';
    return true;
  }

  bool expression(const sql::Expr& expr, sql::Printer& printer) override {
    if (as_text_.contains(&expr)) {
      printer.write("CAST(");
      printer.expression(sql::Expr(expr));  // a copy is not among those to cast
      printer.write(cat(" AS ", lower(query_.dialect()->spelling.type_name(Type::text)), ')'));
      last_rewritten_ = expr.span.begin;
      return true;
    }
    // A replaced table has an alias and no schema, so main.orders.id becomes orders.id.
    if (const auto* column = expr.as<sql::ColumnRef>()) {
      const bind::Binding& binding = query_.binding(expr);
      if (const auto* text = std::get_if<bind::QuotedString>(&binding)) {
        printer.write(query_.dialect().quote_text(text->text));
        return true;
      }
      if (column->parts.size() <= 2 || !std::holds_alternative<bind::Slot>(binding)) return false;
      last_rewritten_ = expr.span.begin;
      printer.expression({.node = sql::ColumnRef{column->parts.last(2)}, .id = expr.id});
      return true;
    }
    const auto* star = expr.as<sql::Star>();
    if (star == nullptr || star->qualifier.size() <= 1) return false;
    printer.expression(
        {.node = sql::Star{star->qualifier.last(1), star->exclude, star->replace, star->rename}, .id = expr.id});
    return true;
  }

  // Some engines name a result column after its text, which must stay the caller's and not show the scoping.
  void after_item(const sql::SelectItem& item, sql::Printer& printer) override {
    const sql::Expr& expr = *item.expr;
    if (expr.as<sql::Star>() != nullptr) return;
    if (const auto* column = expr.as<sql::ColumnRef>(); column != nullptr && as_text_.contains(&expr)) {
      printer.write(" AS ");
      printer.name(column->parts.back());
      return;
    }
    if (expr.as<sql::ColumnRef>() != nullptr && !std::holds_alternative<bind::QuotedString>(query_.binding(expr)))
      return;
    const bool rewritten = last_rewritten_ >= expr.span.begin && last_rewritten_ < expr.span.end;
    const sql::Names& names = query_.dialect()->names;
    const bool renamed = names.result_names == sql::Names::ResultNames::source_text
                             ? !printer.text().ends_with(query_.tree().source(expr.span))
                             : names.result_names == sql::Names::ResultNames::rendered && rewritten;
    if (!renamed || printer.text().size() > max_scoped_bytes) return;
    std::string name = names.column_name(expr, 0, query_.tree());
    if (names.longest_inner_name > 0 && !is_of_result(item)) name = trim(first_bytes(name, names.longest_inner_name));
    if (!name.empty()) printer.write(" AS " + query_.dialect().quote_name(name));
  }

  void after_group_by(const sql::Select& select, sql::Printer& printer) override {
    if (const auto more = more_groups_.find(&select); more != more_groups_.end()) printer.write(more->second);
  }

  // One row more than the limit is fetched, to learn whether the result was cut. Where the query's own LIMIT is not a
  // plain number it stands, and the fetch alone stops at the limit.
  std::int64_t limit(const sql::Query& query) override {
    const sql::Limit& own = query.limit;
    if (&query != query_.tree().query || max_rows_ >= INT32_MAX || own.percent || own.with_ties ||
        !takes_a_limit(query))
      return -1;
    const auto cap = static_cast<std::int64_t>(max_rows_) + 1;
    if (own.count == nullptr) return cap;
    const auto* literal = own.count->as<sql::Literal>();
    const bool plain = literal != nullptr && literal->kind == sql::Literal::Kind::integer;
    return plain && parse_integer(literal->text).value_or(0) > cap ? cap : -1;
  }

 private:
  [[nodiscard]] bool is_of_result(const sql::SelectItem& item) const {
    const sql::Select* first = sql::first_select(*query_.tree().query);
    return first != nullptr && std::ranges::contains(first->items, item.expr, &sql::SelectItem::expr);
  }

  [[nodiscard]] bool is_wrapped(const bind::Relation& relation) const {
    const policy::Scope& scope = policy_.scope(*relation.table->id);
    return !scope.where.empty() || !scope.columns.empty() || sorted_.contains(&relation);
  }

  [[nodiscard]] std::string subquery_for(const bind::Relation& relation) const {
    const policy::Scope& scope = policy_.scope(*relation.table->id);
    const bool sorted = sorted_.contains(&relation);
    std::string select = policy::select_of(scope);
    if (!sorted && (!barred_ || scope.where.empty())) return select;
    if (const auto copies = copies_.find(&relation); copies != copies_.end())
      select += cat(scope.where.empty() ? " WHERE 1 = 1" : "", copies->second);
    // An engine may drop the ORDER BY of a subquery that it can merge with the query around it.
    if (sorted) select += cat(" ORDER BY ", scope.order);
    return query_.dialect()->scoping.barrier(select);
  }

  void write_scope(const bind::Relation& relation, std::string& out) {
    const auto begin = static_cast<std::uint32_t>(out.size());
    if (is_wrapped(relation)) {
      out.append(1, '(').append(subquery_for(relation)).append(1, ')');
    } else {
      out += policy_.scope(*relation.table->id).from;
    }
    replacements_.push_back({{begin, static_cast<std::uint32_t>(out.size())}, *relation.table->id});
  }

  const bind::BoundQuery& query_;
  const policy::Policy& policy_;
  const Expressions& as_text_;
  std::size_t max_rows_;
  std::vector<const bind::Relation*> relations_;  // by the address of their syntax
  bool barred_ = false;
  std::unordered_set<const bind::Relation*> sorted_;
  std::unordered_map<const bind::Relation*, std::string> copies_;
  std::unordered_map<const sql::Select*, std::string> more_groups_;
  std::unordered_map<const sql::Cte*, std::size_t> cte_numbers_;
  std::uint32_t last_rewritten_ = UINT32_MAX;  // where in the caller's text
  std::vector<ScopedText::Replacement> replacements_;
};

}  // namespace

sql::OrRefusal<ScopedText> print_scoped(const bind::BoundQuery& query, const policy::Policy& policy,
                                        meaning::Lookup& lookup, std::size_t max_rows) {
  const Expressions as_text = TRY(enums_to_cast(query, policy, lookup));
  return Scoper(query, policy, as_text, max_rows).print();
}

}  // namespace martlet::guard
