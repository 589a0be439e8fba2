#include "site/mart_copy.h"

#include <algorithm>

#include "base/text.h"
#include "sql/vocabulary.h"
#include "tools/documentation/documentation.h"

namespace martlet::site {
namespace {

using bind::Access;

Json members_where(const Json& object, const auto& keeps) {
  Json out = Json::object();
  for (const auto& [key, value] : object.members()) {
    if (keeps(key)) out.set(key, value);
  }
  return out;
}
Json without(const Json& object, std::string_view keys) {
  return members_where(object, [&](const std::string& key) { return !sql::is_among(key, keys); });
}
Json only(const Json& object, std::string_view keys) {
  return members_where(object, [&](const std::string& key) { return sql::is_among(key, keys); });
}

std::vector<Json> items_of(const Json& list) {
  return list.is(Json::Kind::array) || list.is_null() ? list.items() : std::vector<Json>{list};
}

// What the source's schema said is written into the entries, as the copy's says nothing.
Json table_entry(const Json& entry, const mart::Table& table) {
  Json out = without(entry, "from sql file columns"), columns = Json::object();
  std::vector<std::string> key;
  for (const std::size_t column : table.key) key.push_back(table.columns[column].name);
  if (!key.empty()) out.set("key", key);
  if (!table.description.empty()) out.set("description", table.description);
  for (const auto& [name, column] : entry["columns"].members())
    columns.set(table.columns[*table.find_column(name)].name, without(column, "type"));
  for (const mart::Column& column : table.entity_of ? std::span<const mart::Column>() : table.columns) {
    Json made = without(columns[column.name], "");
    if (!column.description.empty()) made.set("description", column.description);
    if (column.not_null) made.set("nullable", "false");
    columns.set(column.name, std::move(made));
  }
  return out.set("columns", std::move(columns));
}

// A filter that leaves totals out names them, and some may be another caller's.
Json with_own_totals(const Json& entries, const tools::Documentation& told, const mart::Mart& mart) {
  Json out = entries;
  for (const auto& [name, entry] : entries.members()) {
    const mart::TableId id = *mart.find_table(name);
    if (std::ranges::none_of(mart.tables[id].columns, &mart::Column::has_totals)) continue;
    const auto table = std::ranges::find(told.tables, id, &tools::Documentation::Table::id);
    out.set(name,
            Json(entry).set("filter", table == told.tables.end() || table->filter.empty() ? "TRUE" : table->filter));
  }
  return out;
}

class Narrowing {
 public:
  Narrowing(const policy::Policy& policy, const std::vector<TableCopy>& copies)
      : policy_(policy), mart_(policy.mart()), copies_(copies) {}

  MartCopy apply(MartCopy copy) {
    Json& file = copy.file;
    file.set("metrics", metrics(file["metrics"]));
    file.set("dimensions", usable(file["dimensions"], mart_.dimensions, &mart::Dimension::sql));
    file.set("segments", usable(file["segments"], mart_.segments, &mart::Segment::where));
    // A column that the caller cannot name stays only if the rest of the file does.
    const Json whole = file["tables"];
    mentioned_ = lower(without(file, "tables").dump() + tables(whole, copy.kept).dump());
    file.set("tables", tables(whole, copy.kept));
    const std::string role = policy_.role() != nullptr ? policy_.role()->name : "visitor";
    file.set("roles", Json::object().set(role, rules(copy.kept))).set("default_role", role);
    return copy;
  }

 private:
  [[nodiscard]] bool is_readable(mart::TableId table) const {
    return policy_.table_access(table) == Access::visible || policy_.table_access(table) == Access::masked;
  }

  template <class Term>
  [[nodiscard]] Json usable(const Json& entries, const std::vector<Term>& terms, mart::Expression Term::* sql) const {
    return members_where(entries, [&](const std::string& name) {
      const Term& term = *std::ranges::find(terms, name, &Term::name);
      return is_readable(term.table) && policy_.expression_access(term.*sql) == Access::visible;
    });
  }

  Json metrics(const Json& entries) {
    Json out = Json::object();
    for (const auto& [name, entry] : entries.members()) {
      if (policy_.metric_access(*mart_.find_metric(name)) == Access::visible) {
        out.set(name, entry);
      } else if (!mart_.find_table(name)) {  // to deny that name would deny the table
        out.set(name, only(entry, "synonyms hidden").set("table", mart_.tables[0].name).set("sql", "count(*)"));
        denied_metrics_.push_back(name);
      }
    }
    return out;
  }

  [[nodiscard]] Json own_values(const Json& entry, mart::ColumnId column) const {
    const auto is_held = [&](const std::string& text) { return copies_[column.table].holds(column.column, text); };
    Json values = members_where(entry["values"], is_held);
    for (const Json& item : entry["values"].is(Json::Kind::object) ? std::vector<Json>() : items_of(entry["values"])) {
      if (is_held(item.text())) values.set(item.text(), Json::array());
    }
    Json out = without(entry, "values");
    if (!values.members().empty()) out.set("values", std::move(values));
    return out;
  }

  Json tables(const Json& entries, std::vector<std::vector<bool>>& kept) const {
    Json out = Json::object();
    for (const auto& [name, entry] : entries.members()) {
      const mart::TableId id = *mart_.find_table(name);
      Json columns = Json::object();
      for (const auto& [column_name, column] : entry["columns"].members()) {
        const std::size_t at = *mart_.tables[id].find_column(column_name);
        const bool is_hidden = policy_.column_access({id, at}) == Access::hidden;
        kept[id][at] = (is_readable(id) && !is_hidden) || mentioned_.contains(lower(column_name));
        if (!kept[id][at]) continue;
        columns.set(column_name, copies_[id].shown[at] ? own_values(column, {id, at})
                                 : is_hidden           ? Json::object({{"hidden", "true"}})
                                                       : without(column, "description values date_of"));
      }
      out.set(name,
              without(entry, is_readable(id) ? "tenant" : "tenant description").set("columns", std::move(columns)));
    }
    return out;
  }

  // No one is there to approve, so what would wait for a yes is denied.
  [[nodiscard]] Json rules(const std::vector<std::vector<bool>>& kept) const {
    std::vector<std::string> denied = denied_metrics_, masked;
    for (mart::TableId id = 0; id < kept.size(); ++id) {
      if (!is_readable(id)) denied.push_back(mart_.tables[id].name);
      for (std::size_t at = 0; at < kept[id].size() && is_readable(id); ++at) {
        const Access access = policy_.column_access({id, at});
        if (kept[id][at] && access != Access::visible && access != Access::hidden)
          (access == Access::masked ? masked : denied).push_back(mart_.full_name({id, at}));
      }
    }
    return Json::object({{"deny", denied}, {"mask", masked}});
  }

  const policy::Policy& policy_;
  const mart::Mart& mart_;
  const std::vector<TableCopy>& copies_;
  std::vector<std::string> denied_metrics_;
  std::string mentioned_;
};

}  // namespace

MartCopy whole_mart(const Json& file, const mart::Mart& mart) {
  MartCopy copy{without(file, "files documents").set("source", data_file)};
  Json tables = Json::object();
  for (const auto& [name, entry] : file["tables"].members())
    tables.set(name, table_entry(entry, mart.tables[*mart.find_table(name)]));
  copy.file.set("tables", std::move(tables));
  for (const mart::Table& table : mart.tables) copy.kept.emplace_back(table.columns.size(), true);
  return copy;
}

Result<MartCopy> mart_for(const Json& file, tools::Session& session, const std::vector<TableCopy>& copies) {
  const auto zone = session.time_zone();
  if (!zone) return fail(ErrorKind::database, "the caller's time zone cannot be read");
  const tools::Documentation told = TRY(tools::document(session, {}));
  Json verified = Json::array();
  for (const Json& item : items_of(file["verified"])) {
    if (std::ranges::any_of(told.definitions, [&](const auto& one) {
          return one.kind == tools::Documentation::Definition::Kind::verified && one.name == item["question"].text();
        }))
      verified.push(item);
  }
  MartCopy copy = whole_mart(without(file, "roles default_role"), session.mart());
  copy.file.set("timezone", *zone).set("verified", std::move(verified));
  copy.file.set("tables", with_own_totals(copy.file["tables"], told, session.mart()));
  return Narrowing(session.policy(), copies).apply(std::move(copy));
}

}  // namespace martlet::site
