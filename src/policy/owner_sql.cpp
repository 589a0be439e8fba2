#include "policy/owner_sql.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "bind/binder.h"
#include "policy/subqueries.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"
#include "sql/walk.h"

namespace martlet::policy {
namespace {

// Prints the owner's SQL so that nothing around it can change what its names mean.
class Pinning : public sql::Rewriter {
 public:
  Pinning(const bind::BoundQuery& query, const db::Schema& schema, const TableSql& tables,
          const AttributeSql* attribute)
      : query_(query),
        schema_(schema),
        tables_(tables),
        attribute_(attribute),
        more_groups_(
            dependent_groups(query, schema, [&](const bind::Relation& one) { return tables.contains(&one); })) {
    for (const bind::Block* block : query.blocks()) {
      for (const bind::Relation* relation : block->relations) relations_[relation->syntax] = relation;
    }
  }

  bool expression(const sql::Expr& expr, sql::Printer& printer) override {
    if (const auto* text = std::get_if<bind::QuotedString>(&query_.binding(expr))) {
      printer.write(query_.dialect().quote_text(text->text));
      return true;
    }
    if (const auto* parameter = expr.as<sql::Parameter>()) {
      return write((*attribute_)(parameter->name.text, compared_with_[&expr]), printer);
    }
    note_comparison(expr);
    // A table has an alias and no schema here, so main.orders.id becomes orders.id.
    const auto* column = expr.as<sql::ColumnRef>();
    if (column == nullptr || column->parts.size() <= 2 || !std::holds_alternative<bind::Slot>(query_.binding(expr)))
      return false;
    printer.expression({.node = sql::ColumnRef{column->parts.last(2)}, .id = expr.id});
    return true;
  }

  bool table(const sql::TableRef& syntax, sql::Printer& printer) override {
    const bind::Relation* relation = relations_.at(&syntax);
    if (relation->table == nullptr) return false;
    const auto replaced = tables_.find(relation);
    printer.write(replaced != tables_.end()
                      ? replaced->second
                      : qualified_name(schema_.tables[*relation->table->stored], printer.dialect()));
    const auto parts = syntax.as<sql::NamedTable>()->parts;
    if (syntax.alias.absent() && replaced == tables_.end()) return true;
    printer.write(" AS ");
    printer.name(syntax.alias.absent() ? parts.back() : syntax.alias);
    return true;
  }

  void after_group_by(const sql::Select& select, sql::Printer& printer) override {
    if (const auto more = more_groups_.find(&select); more != more_groups_.end()) printer.write(more->second);
  }

  Result<std::string> checked(std::string text) {
    if (error_) return std::unexpected(*error_);
    return text;
  }

 private:
  bool write(const Result<std::string>& text, sql::Printer& printer) {
    if (!text) error_ = text.error();
    printer.write(text.value_or(""));
    return true;
  }

  void note_comparison(const sql::Expr& expr) {
    const auto* binary = expr.as<sql::Binary>();
    const bool compares = (binary != nullptr && sql::is_comparison(binary->op)) || expr.as<sql::Between>() != nullptr ||
                          (expr.as<sql::In>() != nullptr && expr.as<sql::In>()->collection == nullptr);
    if (!compares) return;
    const bind::CatalogColumn* column = nullptr;
    sql::for_each_child(expr, [&](const sql::Expr& child) {
      const bind::Slot slot = bind::origin(query_.slot(child));
      if (slot && slot.relation->table != nullptr) column = &slot.relation->table->columns[slot.column];
    });
    sql::for_each_child(expr, [&](const sql::Expr& child) { compared_with_[&child] = column; });
  }

  const bind::BoundQuery& query_;
  const db::Schema& schema_;
  const TableSql& tables_;
  const AttributeSql* attribute_;
  std::unordered_map<const sql::Select*, std::string> more_groups_;
  std::map<const sql::TableRef*, const bind::Relation*> relations_;
  std::map<const sql::Expr*, const bind::CatalogColumn*> compared_with_;
  std::optional<Error> error_;
};

}  // namespace

std::string pinned_query(const bind::BoundQuery& query, const db::Schema& schema, const TableSql& tables) {
  Pinning pinning(query, schema, tables, nullptr);
  return sql::print(*query.tree().query, query.dialect(), &pinning);
}

Result<std::string> pinned_condition(const bind::BoundQuery& query, const db::Schema& schema, const TableSql& tables,
                                     const AttributeSql& attribute) {
  Pinning pinning(query, schema, tables, &attribute);
  return pinning.checked(sql::print(*query.root().select->where, query.dialect(), &pinning));
}

Status for_each_attribute(
    const bind::BoundQuery& filter, const db::Schema& schema,
    const std::function<Status(std::string_view name, const bind::CatalogColumn* column)>& visit) {
  TableSql tables;  // the text is not wanted
  for (const bind::Block* block : filter.blocks()) {
    for (const bind::Relation* relation : block->relations) tables[relation];
  }
  const auto note = [&](std::string_view name, const bind::CatalogColumn* column) {
    return visit(name, column).transform([] { return std::string(); });
  };
  TRY(pinned_condition(filter, schema, tables, note));
  return {};
}

std::string qualified_name(const db::TableInfo& table, Dialect dialect) {
  return cat(sql::identifier(table.schema, dialect), '.', sql::identifier(table.name, dialect));
}

bind::CatalogColumn stored_column(const mart::Mart& mart, mart::ColumnId id) {
  if (const auto* stored = std::get_if<std::size_t>(&mart.tables[id.table].origin))
    return bind::catalog_column(mart.schema.tables[*stored], id.column, mart.dialect);
  const mart::Column& column = mart.column(id);
  const bool may_be_collated = column.type == Type::text || mart.dialect->semantics.dynamic_types;
  return {.name = column.name, .type = column.type, .type_name = column.type_name, .collated = may_be_collated};
}

bind::CatalogTable whole_table(const mart::Mart& mart, mart::TableId id) {
  const mart::Table& table = mart.tables[id];
  const auto* stored = std::get_if<std::size_t>(&table.origin);
  bind::CatalogTable whole{
      .schema = stored != nullptr ? mart.schema.tables[*stored].schema : mart.schema.default_schema,
      .name = table.name,
      .id = id,
      .key = table.key,
      .stored = stored != nullptr ? std::optional(*stored) : std::nullopt};
  for (std::size_t i = 0; i < table.columns.size(); ++i) whole.columns.push_back(stored_column(mart, {id, i}));
  return whole;
}

sql::OrRefusal<bind::BoundQuery> bind_with_tables(const mart::Mart& mart, std::optional<mart::TableId> table,
                                                  const mart::Expression& expression, const bind::Catalog& catalog) {
  std::string text = cat("SELECT ", sql::print(expression.root(), mart.dialect));
  if (table) text += cat(" FROM ", mart.dialect.quote_name(mart.tables[*table].name));
  std::vector<std::string> joined;
  for (const auto& reference : expression.references) {
    const std::string name = mart.dialect.quote_name(mart.tables[reference.column.table].name);
    if (reference.column.table != table && !std::ranges::contains(joined, name)) joined.push_back(name);
  }
  // They stand outside, so that a bare name is the table's own even where they have it too.
  if (!joined.empty()) text = cat("SELECT (", text, ") FROM ", join(joined, ", "));
  return sql::parse_query(text, mart.dialect).and_then([&](const sql::Tree& tree) {
    return bind::bind(tree, catalog);
  });
}

std::unexpected<Error> mistake_in(std::string_view what, const sql::Refusal& refusal, const Place& place) {
  return bad_input(cat("in ", what, ": ", refusal.message), place, refusal.suggestions);
}

Result<bind::BoundQuery> bind_filter(const mart::Mart& mart, mart::TableId table, const mart::Expression& filter,
                                     const bind::Catalog& catalog) {
  const std::string& name = mart.tables[table].name;
  const std::string text =
      cat("SELECT 1 FROM ", mart.dialect.quote_name(name), " WHERE (", sql::print(filter.root(), mart.dialect), ')');
  auto bound = sql::parse_query(text, mart.dialect, {.parameters = true}).and_then([&](const sql::Tree& tree) {
    return bind::bind(tree, catalog);
  });
  if (!bound) return mistake_in(cat("the row filter of ", name), bound.error(), filter.place);
  return *std::move(bound);
}

}  // namespace martlet::policy
