#include "policy/owner_sql.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "bind/binder.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/walk.h"

namespace martlet::policy {
namespace {

std::string qualified(std::string_view schema, std::string_view table, Dialect dialect) {
  return cat(sql::identifier(schema, dialect), '.', sql::identifier(table, dialect));
}

// Prints the owner's SQL so that nothing around it can change what its names mean.
class Pinning : public sql::Rewriter {
 public:
  Pinning(const bind::BoundQuery& query, OwnerSql& owner, const AttributeSql* attribute)
      : query_(query), owner_(owner), attribute_(attribute) {
    for (const bind::Block* block : query.blocks()) {
      for (const bind::Relation* relation : block->relations) relations_[relation->syntax] = relation;
    }
  }

  bool expression(const sql::Expr& expr, sql::Printer& printer) override {
    if (const auto* text = std::get_if<bind::QuotedString>(&query_.binding(expr))) {
      printer.write(quote_text(text->text));
      return true;
    }
    if (const auto* parameter = expr.as<sql::Parameter>()) {
      return write((*attribute_)(parameter->name.text, compared_with_[&expr]), printer);
    }
    note_comparison(expr);
    return false;
  }

  bool table(const sql::TableRef& syntax, sql::Printer& printer) override {
    const bind::CatalogTable* table = relations_.at(&syntax)->table;
    if (table == nullptr) return false;
    write(table->id ? owner_.from(*table->id) : qualified(table->schema, table->name, printer.dialect()), printer);
    if (syntax.alias.absent() && !table->id) return true;
    printer.write(" AS ");
    printer.name(syntax.alias.absent() ? syntax.as<sql::NamedTable>()->parts.back() : syntax.alias);
    return true;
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
  OwnerSql& owner_;
  const AttributeSql* attribute_;
  std::map<const sql::TableRef*, const bind::Relation*> relations_;
  std::map<const sql::Expr*, const bind::CatalogColumn*> compared_with_;
  std::optional<Error> error_;
};

}  // namespace

bind::CatalogColumn stored_column(const mart::Mart& mart, mart::ColumnId id) {
  const mart::Column& column = mart.column(id);
  const auto* stored = std::get_if<std::size_t>(&mart.tables[id.table].origin);
  const Type type = stored != nullptr ? mart.schema.tables[*stored].columns[id.column].type : column.type;
  return {.name = column.name, .type = type, .type_name = column.type_name};
}

bind::CatalogTable whole_table(const mart::Mart& mart, mart::TableId id) {
  const mart::Table& table = mart.tables[id];
  const auto* stored = std::get_if<std::size_t>(&table.origin);
  bind::CatalogTable whole{
      .schema = stored != nullptr ? mart.schema.tables[*stored].schema : mart.schema.default_schema,
      .name = table.name,
      .id = id,
      .key = table.key};
  for (std::size_t i = 0; i < table.columns.size(); ++i) whole.columns.push_back(stored_column(mart, {id, i}));
  return whole;
}

sql::OrRefusal<bind::BoundQuery> bind_with_tables(const mart::Mart& mart, std::optional<mart::TableId> table,
                                                  const mart::Expression& expression, const bind::Catalog& catalog) {
  std::string text = cat("SELECT ", sql::print(expression.root(), mart.dialect));
  if (table) text += cat(" FROM ", quote_name(mart.tables[*table].name));
  std::vector<std::string> joined;
  for (const auto& reference : expression.references) {
    const std::string name = quote_name(mart.tables[reference.column.table].name);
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

const bind::Catalog& OwnerSql::physical() {
  if (!physical_) physical_ = bind::Catalog::physical(mart_.dialect, mart_.schema);
  return *physical_;
}

const bind::Catalog& OwnerSql::physical_and_mart() {
  if (physical_and_mart_) return *physical_and_mart_;
  bind::Catalog& catalog = physical_and_mart_.emplace(mart_.dialect, mart_.schema);
  catalog.trust();
  for (mart::TableId id = 0; id < mart_.tables.size(); ++id) catalog.add(whole_table(mart_, id));
  for (const bind::CatalogTable& table : physical().tables()) {
    if (table.schema != mart_.schema.default_schema || !mart_.find_table(table.name)) catalog.add(table);
  }
  return catalog;
}

Result<bind::BoundQuery> OwnerSql::bind_derived(mart::TableId id) {
  const mart::Table& table = mart_.tables[id];
  auto bound = bind::bind(std::get<sql::Tree>(table.origin), physical());
  if (!bound) return mistake_in(cat("the sql of ", table.name), bound.error(), table.place);
  return *std::move(bound);
}

Result<std::string> OwnerSql::from(mart::TableId id) {
  if (const auto* stored = std::get_if<std::size_t>(&mart_.tables[id].origin)) {
    const db::TableInfo& table = mart_.schema.tables[*stored];
    return qualified(table.schema, table.name, mart_.dialect);
  }
  const bind::BoundQuery bound = TRY(bind_derived(id));
  Pinning pinning(bound, *this, nullptr);
  return pinning.checked(cat('(', sql::print(*bound.tree().query, mart_.dialect, &pinning), ')'));
}

Result<std::string> OwnerSql::filter(mart::TableId id, const mart::Expression& expression,
                                     const AttributeSql& attribute) {
  const std::string& name = mart_.tables[id].name;
  const std::string text =
      cat("SELECT 1 FROM ", quote_name(name), " WHERE (", sql::print(expression.root(), mart_.dialect), ')');
  const auto bound = sql::parse_query(text, mart_.dialect, {.parameters = true}).and_then([&](const sql::Tree& tree) {
    return bind::bind(tree, physical_and_mart());
  });
  if (!bound) return mistake_in(cat("the row filter of ", name), bound.error(), expression.place);
  Pinning pinning(*bound, *this, &attribute);
  return pinning.checked(sql::print(*bound->root().select->where, mart_.dialect, &pinning));
}

}  // namespace martlet::policy
