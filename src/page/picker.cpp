#include "page/picker.h"

#include <algorithm>

#include "base/text.h"
#include "page/replies.h"
#include "policy/row_sql.h"
#include "sql/printer.h"

namespace martlet::page {
namespace {

constexpr std::size_t most_choices = 500;

class Choices {
 public:
  explicit Choices(tools::Workspace& workspace) : database_(workspace.unguarded_database()), mart_(workspace.mart()) {}

  // The rows of the table whose key is its tenant.
  Result<Json> tenants() {
    Json list = Json::array();
    for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
      const mart::Table& table = mart_.tables[id];
      if (table.tenancy.kind != mart::Tenancy::Kind::column || table.key != std::vector{table.tenancy.column}) continue;
      for (const Row& row : TRY(read({id, table.key[0]}, false))) list.push(choice(row));
      break;
    }
    return list;
  }

  Result<Json> role(const mart::Role& role) {
    const bool needs_tenant = mart_.has_tenants() && !role.all_tenants;
    Json attributes = Json::array();
    for (const std::string& name : TRY(policy::attributes_of(mart_, role))) {
      Json list = Json::array();
      if (const auto column = compared_with(name, role)) {
        for (const Row& row : TRY(read(*column, needs_tenant)))
          list.push(choice(row).set("tenant", is_null(row[2]) ? Json() : Json(to_text(row[2]))));
      }
      attributes.push(Json::object({{"name", name}, {"choices", list}}));
    }
    return Json::object({{"name", role.name}, {"needs_tenant", needs_tenant}, {"attrs", attributes}});
  }

 private:
  static Json choice(const Row& row) { return Json::object({{"value", to_text(row[0])}, {"label", to_text(row[1])}}); }

  static std::optional<mart::ColumnId> compared_with(const std::string& attribute, const mart::Role& role) {
    for (const mart::RowRule& rule : role.rows) {
      const auto* filter = std::get_if<mart::Expression>(&rule.rule);
      if (filter != nullptr && filter->text().contains(":" + attribute) && !filter->references.empty())
        return filter->references.front().column;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string name_of(mart::ColumnId id) const {
    return sql::identifier(mart_.column(id).name, mart_.dialect);
  }

  // A column's values, each with a label and a tenant. A foreign key is labelled as the row that it leads to is.
  Result<std::vector<Row>> read(mart::ColumnId column, bool with_tenant) {
    const std::string used =
        cat("(SELECT ", name_of(column), " FROM ", TRY(policy::unscoped_from(mart_, column.table)), ')');
    const auto join = std::ranges::find_if(mart_.joins, [&](const mart::Join& one) {
      return one.from == column.table && one.from_columns == std::vector{column.column};
    });
    if (join != mart_.joins.end()) column = {join->to, join->to_columns.front()};
    const mart::Table& table = mart_.tables[column.table];
    const bool labelled = table.label && table.key == std::vector{column.column};
    const bool tenanted = with_tenant && table.tenancy.kind == mart::Tenancy::Kind::column;
    const std::string sql =
        cat("SELECT DISTINCT ", name_of(column), ", ", labelled ? std::string(table.label->text()) : name_of(column),
            ", ", tenanted ? name_of({column.table, table.tenancy.column}) : "NULL", " FROM ",
            TRY(policy::unscoped_from(mart_, column.table)), " WHERE ", name_of(column), " IN ", used, " ORDER BY 1");
    return TRY(database_.run(sql, {.max_rows = most_choices})).rows;
  }

  db::Database& database_;
  const mart::Mart& mart_;
};

}  // namespace

Result<Json> example_json(tools::Workspace& workspace, const ExampleInfo& example) {
  const mart::Mart& mart = workspace.mart();
  Choices choices(workspace);
  Json roles = Json::array();
  for (const mart::Role& role : mart.roles) roles.push(TRY(choices.role(role)));
  policy::Caller start = example.start;
  if (!start.role && mart.default_role) start.role = mart.roles[*mart.default_role].name;
  const Json tenants = TRY(choices.tenants());
  return Json::object({{"name", example.name},
                       {"summary", example.summary},
                       {"start", with_whole_caller(Json::object(), start)},
                       {"roles", roles},
                       {"tenants", tenants}});
}

}  // namespace martlet::page
