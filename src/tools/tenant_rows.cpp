#include "tools/tenant_rows.h"

#include <algorithm>

#include "base/text.h"
#include "policy/row_sql.h"
#include "sql/printer.h"

namespace martlet::tools {
namespace {

std::vector<mart::TableId> narrowed_tables(const policy::Policy& policy, Narrowing narrowing) {
  const mart::Mart& mart = policy.mart();
  std::vector<mart::TableId> tables;
  if (narrowing == Narrowing::tenant) {
    for (mart::TableId id = 0; policy.caller().tenant && id < mart.tables.size(); ++id) {
      const mart::Tenancy::Kind kind = mart.tables[id].tenancy.kind;
      if (kind == mart::Tenancy::Kind::column || kind == mart::Tenancy::Kind::via) tables.push_back(id);
    }
  } else if (policy.role() != nullptr && !policy.caller().attributes.empty()) {
    const auto conditions = policy::row_conditions(mart, policy.role()).value_or(policy::RowConditions());
    for (mart::TableId id = 0; id < conditions.size(); ++id) {
      if (!std::ranges::all_of(conditions[id], &policy::RowCondition::is_for_tenant)) tables.push_back(id);
    }
  }
  return tables;
}

bool has_blank_column(const ResultSet& result) {
  for (std::size_t column = 0; column < result.columns.size(); ++column) {
    const auto is_blank = [&](const Row& row) { return is_null(row[column]) || to_double(row[column]) == 0.0; };
    if (std::ranges::all_of(result.rows, is_blank)) return true;
  }
  return false;
}

std::string quoted_tenant(const std::string& id) { return in_quotes(one_line(shortened(repair_utf8(id), 100))); }

}  // namespace

Status check_tenant_id(const mart::Mart& mart, const policy::Caller& caller) {
  if (!caller.tenant || !mart.has_tenants()) return {};
  if (trim(*caller.tenant).empty()) return bad_input("the tenant id is empty");
  std::string kind;
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    const mart::Tenancy& tenancy = mart.tables[id].tenancy;
    if (tenancy.kind != mart::Tenancy::Kind::column) continue;
    const bind::CatalogColumn column = policy::stored_column(mart, {id, tenancy.column});
    const bool is_whole = column.type == Type::integer;
    const auto number = Decimal::parse(*caller.tenant);
    const bool fits = !is_number(column.type) || (number && !(is_whole && number->text.contains('.')));
    if (fits && policy::literal_for(*caller.tenant, &column, mart.dialect) != "NULL") return {};
    kind = is_whole ? "whole numbers, written plainly, as in 7" : cat("of type ", lower(column.type_name));
  }
  return bad_input(cat(quoted_tenant(*caller.tenant), " cannot be a tenant id: those of this mart are ", kind));
}

bool may_rest_on_no_rows(const QueryOutcome& outcome, const policy::Policy& policy, Narrowing narrowing) {
  if (!has_blank_column(outcome.result)) return false;
  const std::vector<mart::TableId> tables = narrowed_tables(policy, narrowing);
  const auto is_narrowed = [&](const bind::Relation* relation) {
    return relation->table != nullptr && std::ranges::contains(tables, *relation->table->id);
  };
  return std::ranges::any_of(outcome.verdict.approved->bound().blocks(), [&](const bind::Block* block) {
    return std::ranges::any_of(block->relations, is_narrowed);
  });
}

std::vector<std::string> row_probes(const policy::Policy& policy, Narrowing narrowing) {
  const mart::Mart& mart = policy.mart();
  std::vector<mart::TableId> tables = narrowed_tables(policy, narrowing);
  std::erase_if(tables, [&](mart::TableId id) { return !policy::usable(policy.table_access(id)); });
  // A table that others join to is smaller than they are, and one with its own tenant column needs no join.
  std::ranges::stable_sort(tables, {}, [&](mart::TableId id) {
    return std::pair(mart.tables[id].tenancy.kind == mart::Tenancy::Kind::via,
                     std::ranges::count(mart.joins, id, &mart::Join::from));
  });
  std::vector<std::string> queries;
  queries.reserve(tables.size());
  for (const mart::TableId id : tables)
    queries.push_back(cat("SELECT 1 FROM ", sql::identifier(mart.tables[id].name, mart.dialect), " LIMIT 1"));
  return queries;
}

void note_no_data(QueryOutcome& outcome, const policy::Policy& policy, Narrowing narrowing) {
  std::string what = "no data";
  if (narrowing == Narrowing::tenant) what += " for tenant " + quoted_tenant(*policy.caller().tenant);
  if (policy.role() != nullptr && !policy.role()->rows.empty()) what += " that this caller can see";
  outcome.no_data = cat("There is ", what, '.');
  outcome.verdict.findings.push_back({"no_data", cat("there is ", what, ", so a zero here measures nothing")});
}

}  // namespace martlet::tools
