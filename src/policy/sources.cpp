#include "policy/sources.h"

#include <algorithm>

#include "base/text.h"
#include "bind/binder.h"
#include "policy/generated_columns.h"
#include "policy/owner_sql.h"
#include "policy/permissions.h"
#include "sql/functions.h"
#include "sql/parse/lexer.h"
#include "sql/parser.h"
#include "sql/rules/grammar.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"
#include "sql/splice.h"

namespace martlet::policy {
namespace {

// SQLite and DuckDB keep the whole of CREATE VIEW name (columns) AS query.
std::string_view query_in(std::string_view definition, Dialect dialect) {
  sql::Arena arena;
  sql::Lexer lexer(definition, dialect, arena);
  for (bool first = true;; first = false) {
    sql::Token token;
    lexer.read(token);
    if (token.is("AS")) return definition.substr(token.span.end);
    if (token.kind == sql::Token::Kind::end || token.kind == sql::Token::Kind::invalid) return definition;
    if (first && !iequals(token.text, "CREATE")) return definition;
  }
}

bool has_name(std::string_view text, std::string_view name) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && (is_ascii_letter(text[at]) || is_digit(text[at]) || text[at] == '_');
  };
  for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if ((at == 0 || !in_word(at - 1)) && !in_word(at + name.size())) return true;
  }
  return false;
}

// The first function that is not known to read only its arguments.
std::string unknown_function(const bind::BoundQuery& query, const mart::Mart& mart) {
  std::set<const sql::Expr*> in_from;  // the binder allows only listed ones there
  for (const bind::Block* block : query.blocks()) {
    for (const bind::Relation* relation : block->relations) {
      if (const auto* function = relation->syntax->as<sql::TableFunction>()) in_from.insert(function->call);
    }
  }
  std::string found;
  sql::for_each_expression(query.tree(), [&](const sql::Expr& expr) {
    const auto* call = expr.as<sql::Call>();
    if (call == nullptr || !found.empty()) return;
    const bool built_in = mart.dialect->syntax.method_calls || call->qualifier.empty() ||
                          call->qualifier.back().text == mart.dialect->names.system_schema;
    const bool is_known = in_from.contains(&expr) || (built_in && sql::function_kind(call->function, mart.dialect));
    if (is_known && !std::ranges::contains(mart.schema.own_functions, call->function)) return;
    if (!std::ranges::contains(mart.functions, call->function)) found = call->function;
  });
  return found;
}

// Of a definition that cannot be read, in lower case. DuckDB's query() and query_table() take a table's name as text.
bool names_unlisted_function(std::string_view text, const mart::Mart& mart) {
  const auto is_called = [&](const std::string& name) {
    return !std::ranges::contains(mart.functions, name) && has_name(text, name) &&
           (text.contains(name + '(') || text.contains(name + "\"("));
  };
  return std::ranges::any_of(mart.schema.own_functions, is_called) || is_called("query") || is_called("query_table");
}

bool reads_rowid(const bind::BoundQuery& query) {
  bool found = false;
  sql::for_each_expression(query.tree(), [&](const sql::Expr& expr) {
    const auto* opaque = std::get_if<bind::Opaque>(&query.binding(expr));
    if (opaque == nullptr || opaque->of) return;
    const std::string name = lower(expr.as<sql::ColumnRef>()->parts.back().text);
    found = found || name == "rowid" || name == "_rowid_" || name == "oid";
  });
  return found;
}

const bind::CatalogColumn* column_behind(bind::Slot slot) {
  slot = bind::origin(slot);
  return slot && slot.relation->table != nullptr ? &slot.relation->table->columns[slot.column] : nullptr;
}

// PostgreSQL writes out the casts that it implies: 'open'::text, (name)::text.
bool is_idle(const bind::BoundQuery& query, const sql::Cast& cast) {
  const auto* column = column_behind(query.slot(*cast.operand));
  const bool stays_text =
      column != nullptr && column->type == Type::text && query.dialect().type_named(cast.type.text) == Type::text;
  return stays_text || cast.operand->as<sql::Literal>() != nullptr;
}

bool are_alike(const bind::CatalogColumn* left, const bind::CatalogColumn* right, Dialect dialect) {
  if (!dialect->semantics.casts_columns) return true;
  return left != nullptr && right != nullptr &&
         (left->type_name == right->type_name || (left->type == Type::integer && right->type == Type::integer));
}

bool compares_safely(const bind::BoundQuery& query, const sql::Expr& comparison) {
  std::vector<const bind::CatalogColumn*> columns;
  bool numbers = false;
  bool constants_fit = true;
  sql::for_each_child(comparison, [&](const sql::Expr& child) {
    if (const auto* literal = child.as<sql::Literal>()) {
      numbers = numbers || literal->kind == sql::Literal::Kind::integer;
      constants_fit = constants_fit && literal->kind != sql::Literal::Kind::decimal;
    } else if (child.as<sql::Parameter>() == nullptr) {
      columns.push_back(column_behind(query.slot(child)));
    }
  });
  if (const bind::Block* inner = query.subquery(comparison)) columns.push_back(column_behind(inner->outputs[0].slot));
  if (!query.dialect()->semantics.casts_columns) return true;
  return constants_fit && std::ranges::all_of(columns, [&](const bind::CatalogColumn* column) {
           return are_alike(column, columns.front(), query.dialect()) && (!numbers || is_number(column->type));
         });
}

bool step_may_fail(const bind::BoundQuery& query, const sql::Expr& expr) {
  if (const auto* binary = expr.as<sql::Binary>())
    return !sql::is_comparison(binary->op) || !compares_safely(query, expr);
  if (expr.as<sql::Between>() != nullptr || expr.as<sql::In>() != nullptr) return !compares_safely(query, expr);
  if (const auto* unary = expr.as<sql::Unary>()) return unary->op != sql::Unary::Op::logical_not;
  if (const auto* subquery = expr.as<sql::Subquery>()) return subquery->kind != sql::Subquery::Kind::exists;
  if (const auto* call = expr.as<sql::Call>()) {
    using Names = std::initializer_list<std::string_view>;
    return !std::ranges::contains(Names{"count", "count_star", "sum", "avg", "min", "max", "lower", "upper"},
                                  call->function);
  }
  if (const auto* cast = expr.as<sql::Cast>()) return !is_idle(query, *cast);
  return expr.as<sql::Literal>() == nullptr && expr.as<sql::ColumnRef>() == nullptr &&
         expr.as<sql::Parameter>() == nullptr && expr.as<sql::Star>() == nullptr &&
         expr.as<sql::Logical>() == nullptr && expr.as<sql::Is>() == nullptr;
}

void add_relatives(StoredId table, const auto& next, std::set<StoredId>& found) {
  for (const StoredId other : next(table)) {
    if (found.insert(other).second) add_relatives(other, next, found);
  }
}

}  // namespace

bool may_fail(const bind::BoundQuery& query) {
  bool found = false;
  sql::for_each_expression(query.tree(), [&](const sql::Expr& expr) { found = found || step_may_fail(query, expr); });
  for (const bind::Block* block : query.blocks()) {
    found = found || (block->branches.size() > 1 && query.dialect()->semantics.casts_columns);
    for (const bind::BoundJoin& join : block->joins) {
      for (const auto& [left, right] : join.equated)
        found = found || !are_alike(column_behind(left), column_behind(right), query.dialect());
    }
  }
  return found;
}

Sources::Sources(const mart::Mart& mart)
    : mart_(mart), names_(mart.schema.tables.size()), children_(mart.schema.tables.size()) {
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    if (const auto table = stored(id)) names_[*table].push_back(id);
  }
  for (StoredId id = 0; id < mart.schema.tables.size(); ++id) {
    for (const StoredId parent : mart.schema.tables[id].parents) children_[parent].push_back(id);
  }
}

std::optional<StoredId> Sources::stored(mart::TableId table) const {
  const auto* id = std::get_if<StoredId>(&mart_.tables[table].origin);
  return id != nullptr ? std::optional(*id) : std::nullopt;
}

std::set<StoredId> Sources::ancestors(StoredId table) const {
  std::set<StoredId> found;
  add_relatives(table, [&](StoredId id) { return mart_.schema.tables[id].parents; }, found);
  return found;
}

std::set<StoredId> Sources::descendants(StoredId table) const {
  std::set<StoredId> found;
  add_relatives(table, [&](StoredId id) { return children_[id]; }, found);
  return found;
}

const bind::Catalog& Sources::physical(const std::optional<std::string>& home) {
  if (const auto known = physical_.find(home); known != physical_.end()) return known->second;
  bind::Catalog catalog = bind::Catalog::physical(mart_.dialect, mart_.schema);
  if (home) catalog.look_first_in(*home);
  return physical_.emplace(home, std::move(catalog)).first->second;
}

const bind::Catalog& Sources::for_filters() {
  if (for_filters_) return *for_filters_;
  bind::Catalog& catalog = for_filters_.emplace(mart_.dialect, mart_.schema);
  catalog.trust();
  for (mart::TableId id = 0; id < mart_.tables.size(); ++id) catalog.add(whole_table(mart_, id));
  for (const bind::CatalogTable& table : physical().tables()) {
    if (table.schema != mart_.schema.default_schema || !mart_.find_table(table.name)) catalog.add(table);
  }
  return catalog;
}

Definition Sources::describe(bind::BoundQuery query) const {
  Definition definition{.rewritable = !reads_rowid(query), .may_fail = may_fail(query)};
  for (const bind::Block* block : query.blocks()) {
    for (const bind::Relation* relation : block->relations) {
      if (relation->table != nullptr) definition.reads.push_back(*relation->table->stored);
    }
  }
  if (const std::string function = unknown_function(query, mart_); !function.empty())
    definition.unknown = cat("calls ", function, ", which `functions` does not list");
  definition.calls_unlisted = !definition.unknown.empty();
  definition.query = std::move(query);
  return definition;
}

Definition Sources::read_view(StoredId id) {
  const db::TableInfo& info = mart_.schema.tables[id];

  const bind::Catalog& catalog =
      physical(mart_.dialect->scoping.views_printed_for_session ? mart_.schema.default_schema : info.schema);
  auto bound =
      sql::parse_query(query_in(info.definition, mart_.dialect), mart_.dialect).and_then([&](const sql::Tree& tree) {
        return bind::bind(tree, catalog);
      });
  const bool calls_forbidden = !bound && bound.error().reason == sql::Reason::forbidden_function;
  if (bound) {
    Definition definition = describe(*std::move(bound));
    // A user may have been given a view and not its tables.
    const auto readable = [&](StoredId table) { return mart_.schema.tables[table].readable; };
    if (!std::ranges::all_of(definition.reads, readable) && !is_behind_wall(mart_.schema))
      definition.rewritable = false;
    if (std::ranges::none_of(definition.reads, [&](StoredId table) { return being_read_.contains(table); }))
      return definition;
  }
  Definition definition{.unknown = "has a definition that cannot be read"};
  const std::string text = lower(info.definition);
  const auto is_named = [&](const std::string& name) { return has_name(text, name); };
  definition.calls_unlisted =
      (calls_forbidden && std::ranges::none_of(mart_.functions, is_named)) || names_unlisted_function(text, mart_);
  for (StoredId other = 0; other < mart_.schema.tables.size(); ++other) {
    if (!being_read_.contains(other) && has_name(text, lower(mart_.schema.tables[other].name)))
      definition.reads.push_back(other);
  }
  return definition;
}

const Definition* Sources::view(StoredId id) {
  const db::TableInfo& info = mart_.schema.tables[id];
  if (info.external || (!info.is_view && info.definition.empty()) || defines_own_columns(info)) return nullptr;
  if (const auto known = views_.find(id); known != views_.end()) return &known->second;
  being_read_.insert(id);
  Definition definition = read_view(id);
  for (const StoredId table : definition.reads) view(table);
  being_read_.erase(id);
  return &views_.emplace(id, std::move(definition)).first->second;
}

Result<const Definition*> Sources::definition(mart::TableId id) {
  if (const auto table = stored(id)) return view(*table);
  if (const auto known = derived_.find(id); known != derived_.end()) return &known->second;
  const mart::Table& table = mart_.tables[id];
  auto bound = bind::bind(std::get<sql::Tree>(table.origin), physical());
  if (!bound) return mistake_in(cat("the sql of ", table.name), bound.error(), table.place);
  return &derived_.emplace(id, describe(*std::move(bound))).first->second;
}

void Sources::add_reach(StoredId table, std::set<StoredId>& tables) {
  if (!tables.insert(table).second) return;
  if (const Definition* inner = view(table)) {
    for (const StoredId read : inner->reads) add_reach(read, tables);
  }
}

Result<std::set<StoredId>> Sources::reach(mart::TableId id) {
  std::set<StoredId> tables;
  if (const auto table = stored(id)) {
    add_reach(*table, tables);
  } else {
    for (const StoredId read : TRY(definition(id))->reads) add_reach(read, tables);
  }
  return tables;
}

Result<std::set<mart::TableId>> Sources::made_of(mart::TableId id) {
  std::set<mart::TableId> tables;
  const std::set<StoredId> reached = TRY(reach(id));
  for (const StoredId table : reached) {
    if (table != stored(id)) tables.insert_range(names_[table]);
    for (const StoredId ancestor : ancestors(table)) tables.insert_range(names_[ancestor]);
  }
  return tables;
}

}  // namespace martlet::policy
