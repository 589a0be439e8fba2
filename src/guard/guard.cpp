#include "guard/guard.h"

#include <algorithm>

#include "base/text.h"
#include "bind/binder.h"
#include "guard/scoping.h"
#include "sql/parser.h"

namespace martlet::guard {
namespace {

using sql::Reason;
using sql::Refusal;

std::string_view check_that_finds(Reason reason) {
  switch (reason) {
    case Reason::syntax: return "parses";
    case Reason::too_large: return "size";
    case Reason::multiple_statements: return "single_statement";
    case Reason::not_select: return "select_only";
    case Reason::forbidden_function: return "allowed_functions";
    case Reason::unknown_table:
    case Reason::unknown_column:
    case Reason::ambiguous_column:
    case Reason::access_denied: return "allowed_tables_and_columns";
    case Reason::approval_required: return "approval";
    case Reason::finding: return "meaning";
  }
  return "";
}

void refuse(Verdict& verdict, Refusal refusal, std::string_view check = {}) {
  if (check.empty()) check = check_that_finds(refusal.reason);
  std::erase_if(verdict.checks, [&](const Check& passed) { return passed.name == check; });
  verdict.checks.push_back({check, false, refusal.message});
  verdict.refusal = std::move(refusal);
}

void pass(Verdict& verdict, std::string_view check, std::string detail) {
  verdict.checks.push_back({check, true, std::move(detail)});
}

// The tables that a query reads, each once.
std::vector<const bind::CatalogTable*> tables_read(const bind::BoundQuery& query) {
  std::vector<const bind::CatalogTable*> tables;
  for (const bind::Block* block : query.blocks()) {
    for (const bind::Relation* relation : block->relations) {
      if (relation->table != nullptr && !std::ranges::contains(tables, relation->table))
        tables.push_back(relation->table);
    }
  }
  return tables;
}

std::string names_of(const std::vector<const bind::CatalogTable*>& tables, std::string_view lead, const auto& wanted) {
  std::string names;
  for (const bind::CatalogTable* table : tables) {
    if (wanted(*table)) names.append(names.empty() ? lead : ", ").append(table->name);
  }
  return names;
}

std::optional<Refusal> approval_needed(const bind::BoundQuery& query,
                                       const std::vector<const bind::CatalogTable*>& tables) {
  std::vector<std::string> names;
  for (const bind::CatalogTable* table : tables) {
    if (table->access == bind::Access::approve) names.push_back(table->name);
  }
  for (const bind::Slot slot : query.columns_read()) {
    const bind::CatalogTable& table = *slot.relation->table;
    if (table.access == bind::Access::approve || table.columns[slot.column].access != bind::Access::approve) continue;
    std::string name = cat(table.name, '.', table.columns[slot.column].name);
    if (!std::ranges::contains(names, name)) names.push_back(std::move(name));
  }
  if (names.empty()) return std::nullopt;
  return Refusal{Reason::approval_required, cat("reading ", list_of(names, "and"), " waits for a person's yes")};
}

}  // namespace

std::optional<sql::Refusal> refusal_on(const std::vector<meaning::Finding>& findings, const mart::Mart& mart,
                                       bool strict) {
  for (const meaning::Finding& finding : findings) {
    const auto severity = mart.findings.find(finding.code);
    if (strict || (severity != mart.findings.end() && severity->second == mart::Severity::refuse)) {
      return Refusal{Reason::finding, cat(finding.code, ": ", finding.message), finding.span};
    }
  }
  return std::nullopt;
}

Guard::Guard(const mart::Mart& mart) : physical_(bind::Catalog::physical(mart.dialect, mart.schema)) {}

Verdict Guard::check(std::string_view sql, const policy::Policy& policy, meaning::Lookup& lookup,
                     const Options& options) const {
  Verdict verdict;
  verdict.checks.reserve(10);
  const auto refused = [&](Refusal refusal, std::string_view check = {}) {
    refuse(verdict, std::move(refusal), check);
    return std::move(verdict);
  };
  const mart::Mart& mart = policy.mart();
  if (!policy.turned_away().empty()) return refused({Reason::access_denied, policy.turned_away()}, "tenant_scope");

  const auto tree = sql::parse_query(sql, mart.dialect);
  if (!tree) return refused(tree.error());
  pass(verdict, "parses", cat("as ", name_of(mart.dialect)));
  pass(verdict, "single_statement", "one statement");
  pass(verdict, "select_only", "a SELECT");
  pass(verdict, "no_writes", "none inside it");

  auto bound = bind::bind(*tree, policy.catalog());
  if (!bound) return refused(bound.error());
  const auto tables = tables_read(*bound);
  pass(verdict, "allowed_functions", "all are listed");
  pass(verdict, "allowed_tables_and_columns",
       tables.empty() ? "reads no table" : names_of(tables, "reads ", [](const auto&) { return true; }));

  if (options.meaning_checks) verdict.findings = meaning::check(*bound, {policy, lookup, options.question});
  if (auto refusal = refusal_on(verdict.findings, mart, options.strict)) return refused(*std::move(refusal));
  if (auto refusal = approval_needed(*bound, tables)) {
    if (!options.approved_by_person) return refused(*std::move(refusal));
    pass(verdict, "approval", "a person said yes");
  }

  const std::size_t max_rows = options.max_rows.value_or(mart.limits.rows);
  auto scoped = print_scoped(*bound, policy, lookup, max_rows);
  if (!scoped) return refused(scoped.error());
  if (const auto confirmed = confirm(*scoped, policy, physical_); !confirmed)
    return refused(confirmed.error(), "tenant_scope");
  std::string filtered = names_of(tables, "only the caller's rows of ",
                                  [&](const auto& table) { return !policy.scope(*table.id).where.empty(); });
  pass(verdict, "tenant_scope", filtered.empty() ? "no rows to hide" : std::move(filtered));
  pass(verdict, "row_limit", cat("at most ", max_rows, " rows"));
  const bool may_quote_hidden =
      std::ranges::any_of(tables, [&](const auto* table) { return policy.scope(*table->id).may_quote_hidden; });
  verdict.approved = ApprovedQuery(std::move(scoped->text), max_rows, *std::move(bound), may_quote_hidden);
  return verdict;
}

}  // namespace martlet::guard
