#include "site/mart_copy.h"

#include <algorithm>
#include <set>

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
  [[nodiscard]] bool is_readable(mart::TableId table) const { return copies_[table].readable; }
  [[nodiscard]] bool may_use(const mart::Expression& sql) const {
    return policy_.expression_access(sql) == Access::visible;
  }

  template <class Term>
  [[nodiscard]] Json usable(const Json& entries, const std::vector<Term>& terms, mart::Expression Term::* sql) const {
    return members_where(entries, [&](const std::string& name) {
      const Term& term = *std::ranges::find(terms, name, &Term::name);
      return is_readable(term.table) && may_use(term.*sql);
    });
  }

  void add_with_operands(mart::MetricId id, std::set<mart::MetricId>& metrics) const {
    if (!metrics.insert(id).second) return;
    const mart::Metric& metric = mart_.metrics[id];
    if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
      for (const auto& [node, operand] : formula->operands) add_with_operands(operand, metrics);
    }
    if (const auto* conversion = std::get_if<mart::Conversion>(&metric.over_time))
      add_with_operands(conversion->metric, metrics);
  }

  Json metrics(const Json& entries) {
    std::set<mart::MetricId> needed;
    for (mart::MetricId id = 0; id < mart_.metrics.size(); ++id) {
      if (policy_.metric_access(id) == Access::visible) add_with_operands(id, needed);
    }
    Json out = Json::object();
    for (const auto& [name, entry] : entries.members()) {
      const mart::MetricId id = *mart_.find_metric(name);
      if (policy_.metric_access(id) == Access::visible) {
        out.set(name, entry);
      } else if (needed.contains(id)) {
        out.set(name, without(entry, "description synonyms").set("hidden", "true"));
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
    const auto is_stated = [&](const Json::Member& state) {
      const auto at = mart_.tables[column.table].find_column(state.first);
      return at && std::ranges::all_of(items_of(state.second), [&](const Json& value) {
               return copies_[column.table].holds(*at, value.text());
             });
    };
    Json out = without(entry, std::ranges::all_of(entry["date_of"].members(), is_stated) ? "values" : "values date_of");
    if (!values.members().empty()) out.set("values", std::move(values));
    return out;
  }

  // SQL that the caller may not use can hold values. A filter gives way to one that needs the same columns, so that
  // what was refused still is.
  [[nodiscard]] Json own_sql(const Json& entry, mart::TableId id) const {
    const mart::Table& table = mart_.tables[id];
    const auto is_theirs = [&](const mart::Expression& sql) { return is_readable(id) && may_use(sql); };
    Json out = without(entry, is_readable(id) ? "tenant" : "tenant description");
    if (table.label && !is_theirs(*table.label)) out = without(out, "label");
    if (!std::ranges::all_of(table.display, is_theirs)) out = without(out, "display");
    if (table.validity && table.validity->current && !is_theirs(*table.validity->current))
      out.set("validity", without(entry["validity"], "current"));
    if (table.filter && !is_theirs(*table.filter)) {
      std::string filter = "TRUE";
      for (const auto& reference : table.filter->references) {
        filter += cat(" AND ", enclosed(mart_.tables[reference.column.table].name, '"'), '.',
                      enclosed(mart_.column(reference.column).name, '"'), " IS NULL");
      }
      out.set("filter", std::move(filter));
    }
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
                                                       : without(column, "description values date_of null_label"));
      }
      out.set(name, own_sql(entry, id).set("columns", std::move(columns)));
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
  const std::string zone = TRY(session.zone());
  const tools::Documentation told = TRY(tools::document(session, {}));
  using Kind = tools::Documentation::Definition::Kind;
  const auto is_told = [&](Kind kind, const std::string& name) {
    return std::ranges::any_of(told.definitions, [&](const auto& one) { return one.kind == kind && one.name == name; });
  };
  Json verified = Json::array(), ambiguous = Json::object();
  for (const Json& item : items_of(file["verified"])) {
    if (is_told(Kind::verified, item["question"].text())) verified.push(item);
  }
  for (const auto& [word, entry] : file["ambiguous"].members())
    ambiguous.set(word,
                  is_told(Kind::ambiguous, word) || !entry.has("description") ? entry : without(entry, "description"));
  MartCopy copy = whole_mart(without(file, "roles default_role"), session.mart());
  copy.file.set("timezone", zone).set("verified", std::move(verified)).set("ambiguous", std::move(ambiguous));
  copy.file.set("tables", with_own_totals(copy.file["tables"], told, session.mart()));
  return Narrowing(session.policy(), copies).apply(std::move(copy));
}

}  // namespace martlet::site
