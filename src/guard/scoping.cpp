#include "guard/scoping.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "base/text.h"
#include "guard/exposure.h"
#include "sql/parser.h"
#include "sql/printer.h"

namespace martlet::guard {
namespace {

constexpr std::size_t max_scoped_bytes = 8 * sql::max_sql_bytes;

// What keeps an engine from moving the caller's expressions inside a subquery.
std::string_view fence(Dialect dialect) {
  switch (dialect) {
    case Dialect::sqlite: return " LIMIT -1 OFFSET 0";
    case Dialect::trino: return " LIMIT 9223372036854775807";  // its planner drops OFFSET 0
    case Dialect::duckdb:
    case Dialect::postgres: break;
  }
  return " OFFSET 0";
}

// A LIMIT cannot follow VALUES in SQLite, nor brackets that hold one already in PostgreSQL.
bool takes_a_limit(const sql::Query& query) {
  const auto* operation = query.as<sql::SetOperation>();
  return query.as<sql::Select>() != nullptr ||
         (operation != nullptr && operation->steps.back().query->as<sql::Values>() == nullptr);
}

class Scoper : public sql::Rewriter {
 public:
  Scoper(const bind::BoundQuery& query, const policy::Policy& policy, std::size_t max_rows)
      : query_(query), policy_(policy), max_rows_(max_rows) {
    bool filters_rows = false;
    for (const bind::Block* block : query.blocks()) {
      for (const bind::Relation* relation : block->relations) {
        relations_.push_back(relation);
        filters_rows =
            filters_rows || (relation->table != nullptr && !policy.scope(*relation->table->id).where.empty());
      }
    }
    std::ranges::sort(relations_, {}, &bind::Relation::syntax);
    fenced_ = filters_rows && needs_fences(query, policy);
    if (fenced_) copies_ = conditions_to_copy(query, policy);
    if (query.dialect() == Dialect::postgres) find_dependent_columns();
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
    // A replaced table has an alias and no schema, so main.orders.id becomes orders.id.
    if (const auto* column = expr.as<sql::ColumnRef>()) {
      const bind::Binding& binding = query_.binding(expr);
      if (const auto* text = std::get_if<bind::QuotedString>(&binding)) {
        printer.write(quote_text(text->text));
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

  // SQLite and DuckDB name a result column after its text, which must stay the caller's and not show the scoping.
  void after_item(const sql::SelectItem& item, sql::Printer& printer) override {
    const sql::Expr& expr = *item.expr;
    if (expr.as<sql::Star>() != nullptr) return;
    if (expr.as<sql::ColumnRef>() != nullptr && !std::holds_alternative<bind::QuotedString>(query_.binding(expr)))
      return;
    const bool rewritten = last_rewritten_ >= expr.span.begin && last_rewritten_ < expr.span.end;
    const bool renamed = query_.dialect() == Dialect::sqlite
                             ? !printer.text().ends_with(query_.tree().source(expr.span))
                             : query_.dialect() == Dialect::duckdb && rewritten;
    if (!renamed || printer.text().size() > max_scoped_bytes) return;
    printer.write(" AS ");
    printer.write(quote_name(sql::column_name(expr, 0, query_.tree())));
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
  [[nodiscard]] bool is_wrapped(const bind::Relation& relation) const {
    const policy::Scope& scope = policy_.scope(*relation.table->id);
    return !scope.where.empty() || !scope.columns.empty();
  }

  void write_scope(const bind::Relation& relation, std::string& out) {
    const policy::Scope& scope = policy_.scope(*relation.table->id);
    const auto begin = static_cast<std::uint32_t>(out.size());
    if (is_wrapped(relation)) {
      out.append("(SELECT ").append(scope.columns.empty() ? std::string_view("*") : scope.columns);
      out.append(" FROM ").append(scope.from).append(" AS ").append(scope.alias);
      if (!scope.where.empty()) {
        out.append(" WHERE ").append(scope.where);
        if (const auto copies = copies_.find(&relation); copies != copies_.end()) out += copies->second;
        if (fenced_) out += fence(query_.dialect());
      }
      out += ')';
    } else {
      out += scope.from;
    }
    replacements_.push_back({{begin, static_cast<std::uint32_t>(out.size())}, *relation.table->id});
  }

  // PostgreSQL lets a query that groups by a table's primary key show that table's other columns, but it knows no key
  // of a subquery. Grouping by those columns too changes no group.
  void find_dependent_columns() {
    std::unordered_map<const bind::Relation*, std::vector<bool>> grouped;
    for (const bind::Block* block : query_.blocks()) {
      if (block->select == nullptr) continue;
      // A key inside ROLLUP or its kin fixes nothing, and has no slot here.
      for (const sql::Expr* group : block->select->group_by) {
        const auto [relation, column] = query_.slot(*group);
        if (relation == nullptr || relation->owner != block || relation->table == nullptr) continue;
        grouped.try_emplace(relation, relation->column_count()).first->second[column] = true;
      }
    }
    std::erase_if(grouped, [&](const auto& entry) {
      return !is_wrapped(*entry.first) || !holds_primary_key(*entry.first, entry.second);
    });
    for (const bind::Slot slot : query_.columns_read()) {
      const auto entry = grouped.find(slot.relation);
      if (entry == grouped.end() || entry->second[slot.column]) continue;
      entry->second[slot.column] = true;
      const std::string& type = policy_.mart().column(*bind::mart_column(slot)).type_name;
      if (type == "json" || type == "xml" || type == "point") continue;  // these have no equality
      more_groups_[slot.relation->owner->select] +=
          cat(", ", sql::identifier(slot.relation->alias, Dialect::postgres), '.',
              sql::identifier(slot.relation->column_name(slot.column), Dialect::postgres));
    }
  }

  [[nodiscard]] bool holds_primary_key(const bind::Relation& relation, const std::vector<bool>& columns) const {
    const mart::Table& table = policy_.mart().tables[*relation.table->id];
    const auto* stored = std::get_if<std::size_t>(&table.origin);
    if (stored == nullptr) return false;
    const auto& key = policy_.mart().schema.tables[*stored].primary_key;
    return !key.empty() &&
           std::ranges::all_of(key, [&](const std::string& name) { return columns[*table.find_column(name)]; });
  }

  const bind::BoundQuery& query_;
  const policy::Policy& policy_;
  std::size_t max_rows_;
  std::vector<const bind::Relation*> relations_;  // by the address of their syntax
  bool fenced_ = false;
  std::unordered_map<const bind::Relation*, std::string> copies_;
  std::unordered_map<const sql::Select*, std::string> more_groups_;
  std::unordered_map<const sql::Cte*, std::size_t> cte_numbers_;
  std::uint32_t last_rewritten_ = UINT32_MAX;  // where in the caller's text
  std::vector<ScopedText::Replacement> replacements_;
};

}  // namespace

sql::OrRefusal<ScopedText> print_scoped(const bind::BoundQuery& query, const policy::Policy& policy,
                                        std::size_t max_rows) {
  return Scoper(query, policy, max_rows).print();
}

}  // namespace martlet::guard
