#include "tasks/gold.h"

#include <map>

#include "base/text.h"
#include "metrics/compiler.h"
#include "query/calendar.h"
#include "sql/printer.h"

namespace martlet::tasks {
namespace {

bool goes_by_its_own_name(const mart::Table& table, const mart::Mart& mart) {
  const auto* stored = std::get_if<std::size_t>(&table.origin);
  if (stored == nullptr) return false;
  const db::TableInfo& physical = mart.schema.tables[*stored];
  return physical.name == table.name && physical.schema == mart.schema.default_schema;
}

class Speller : public sql::Rewriter {
 public:
  Speller(const bind::BoundQuery& query, const policy::Policy& policy) : policy_(policy) {
    for (const bind::Block* block : query.blocks()) {
      for (const bind::Relation* relation : block->relations) {
        if (relation->table != nullptr) tables_.emplace(relation->syntax, *relation->table->id);
      }
    }
  }

  bool table(const sql::TableRef& syntax, sql::Printer& printer) override {
    const auto found = tables_.find(&syntax);
    if (found == tables_.end()) return false;
    const policy::Scope& scope = policy_.scope(found->second);
    const bool as_named = goes_by_its_own_name(policy_.mart().tables[found->second], policy_.mart());
    if (as_named && scope.where.empty()) return false;
    const std::string from = as_named ? scope.alias : cat(scope.from, " AS ", scope.alias);
    printer.write(scope.where.empty() ? scope.from : cat("(SELECT * FROM ", from, " WHERE ", scope.where, ')'));
    printer.write(" AS ");
    printer.name(syntax.alias.absent() ? syntax.as<sql::NamedTable>()->parts.back() : syntax.alias);
    return true;
  }

 private:
  const policy::Policy& policy_;
  std::map<const sql::TableRef*, mart::TableId> tables_;
};

}  // namespace

Result<std::shared_ptr<const policy::Policy>> open_policy(const mart::Mart& mart) {
  auto open = std::make_shared<mart::Mart>(mart);
  open->roles.clear();
  open->default_role.reset();
  for (mart::Table& table : open->tables) table.tenancy = {};
  return policy::Policy::make(std::move(open), {});
}

std::optional<std::string> solution_of(const query::BoundQuestion& query, const policy::Policy& open) {
  auto compiled = metrics::compile(query, open, query::today_without_caller(open.mart()));
  if (!compiled) return std::nullopt;
  // The compiler puts each clause of the outermost query at the start of a line.
  std::string& sql = compiled->sql;
  if (query.limit) return std::move(sql);
  if (const std::size_t order = sql.rfind("\nORDER BY "); order != std::string::npos) sql.resize(order);
  if (compiled->columns.size() == 1 && sql.starts_with("SELECT ") && query.groups.empty()) {
    const std::string alias = cat(" AS ", sql::identifier(compiled->columns[0].name, open.mart().dialect), '\n');
    const std::size_t at = sql.find(alias);
    if (at < sql.find('\n')) sql.erase(at, alias.size() - 1);
  }
  return std::move(sql);
}

std::string gold_of(const bind::BoundQuery& solution, const policy::Policy& policy) {
  Speller speller(solution, policy);
  return sql::print(*solution.tree().query, solution.dialect(), &speller);
}

}  // namespace martlet::tasks
