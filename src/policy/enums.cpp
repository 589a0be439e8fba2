// An ENUM type lists the values of every tenant's rows.
#include "base/text.h"

#include "policy/rules.h"

namespace martlet::policy {

std::set<mart::ColumnId> enum_columns(const mart::Mart& mart) {
  std::set<std::string_view> types;
  for (const db::TableInfo& table : mart.schema.tables) {
    for (const db::ColumnInfo& column : table.columns) {
      if (column.has_enum) types.insert(column.type_name);
    }
  }
  std::set<mart::ColumnId> columns;
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    for (std::size_t i = 0; i < mart.tables[id].columns.size(); ++i) {
      const std::string_view type = mart.column({id, i}).type_name;
      // A derived table may gather an ENUM into a list.
      if (types.contains(type) || types.contains(type.substr(0, type.find('['))) || type.contains("ENUM("))
        columns.insert({id, i});
    }
  }
  return columns;
}

}  // namespace martlet::policy
