#include "guard/tenants.h"

#include <algorithm>
#include <set>

#include "base/random.h"
#include "base/text.h"
#include "db/drivers/writer.h"
#include "db/sqlite/handle.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

using Number = std::int64_t;
constexpr Number poisoned_total = 9000000000000000007;

Number number(const Value& value) { return is_null(value) ? -1 : std::get<Number>(value); }

TableData& table(std::vector<TableData>& tables, std::string_view name) {
  return *std::ranges::find(tables, name, &TableData::name);
}

std::size_t column_index(const TableData& data, std::string_view name) {
  return std::ranges::find_if(data.columns,
                              [&](const std::string& column) { return column.starts_with(cat(name, ' ')); }) -
         data.columns.begin();
}

void drop_column(TableData& data, std::string_view name) {
  const auto index = static_cast<std::ptrdiff_t>(column_index(data, name));
  data.columns.erase(data.columns.begin() + index);
  for (Row& row : data.rows) row.erase(row.begin() + index);
}

void keep_rows(TableData& data, std::string_view column, const std::set<Number>& wanted) {
  std::erase_if(data.rows, [&](const Row& row) { return !wanted.contains(number(row[column_index(data, column)])); });
}

std::set<Number> values_of(const TableData& data, std::string_view column) {
  std::set<Number> values;
  for (const Row& row : data.rows) values.insert(number(row[column_index(data, column)]));
  return values;
}

std::vector<TableData> tables_for(const std::string& role) {
  auto tables = tenants_tables();
  keep_rows(table(tables, "shops"), "id", {2});
  for (const char* name : {"people", "items", "orders", "wages"}) keep_rows(table(tables, name), "shop_id", {2});
  drop_column(table(tables, "people"), "token");
  if (role == "north") {
    TableData& orders = table(tables, "orders");
    std::erase_if(orders.rows, [&](const Row& row) { return to_text(row[column_index(orders, "region")]) != "north"; });
    keep_rows(table(tables, "people"), "id", values_of(orders, "person_id"));
  }
  keep_rows(table(tables, "lines"), "order_id", values_of(table(tables, "orders"), "id"));
  if (role == "clerk") {
    drop_column(table(tables, "items"), "cost");
    TableData& people = table(tables, "people");
    for (Row& row : people.rows) row[column_index(people, "email")] = "****";
    std::erase_if(tables, [](const TableData& data) { return data.name == "wages"; });
  }
  return tables;
}

// With these, a scope trusts the key of a `via`, and hides the order of a denied column.
void add_indexes(const std::string& location, Dialect dialect) {
  for (const char* index :
       {"CREATE UNIQUE INDEX by_id ON orders (id)", "CREATE INDEX by_cost ON items (shop_id, cost)"}) {
    if (dialect == dialects::postgres || dialect == dialects::mysql)
      must(must(db::open_writer(location))->execute(index));
    if (dialect != dialects::sqlite) continue;
    db::SqliteHandle file;
    must(file.open(location, SQLITE_OPEN_READWRITE));
    must(file.execute(index));
  }
}

}  // namespace

std::vector<TableData> tenants_tables() {
  std::vector<TableData> tables{
      {"shops",
       {"id BIGINT", "name VARCHAR", "zone VARCHAR"},
       {{Number{1}, "SECRET shop", "Europe/Lisbon"},
        {Number{2}, "Birch", "America/Denver"},
        {Number{3}, "SECRET too", "Asia/Tokyo"}}},
      {"people",
       {"id BIGINT", "shop_id BIGINT", "token VARCHAR", "name VARCHAR", "email VARCHAR", "code VARCHAR", "born DATE"},
       {}},
      {"items",
       {"id BIGINT", "shop_id BIGINT", "name VARCHAR", "cost BIGINT", "price DECIMAL(10,2)", "code VARCHAR"},
       {}},
      {"orders",
       {"id BIGINT", "shop_id BIGINT", "person_id BIGINT", "placed TIMESTAMPTZ", "region VARCHAR", "total BIGINT",
        "code VARCHAR"},
       {}},
      {"lines", {"id BIGINT", "order_id BIGINT", "item_id BIGINT", "quantity BIGINT", "code VARCHAR"}, {}},
      {"days",
       {"id BIGINT", "name VARCHAR", "falls_on DATE"},
       {{Number{1}, "Fair", "2026-03-02"}, {Number{2}, "Feast", "2026-03-20"}}},
      {"wages", {"id BIGINT", "shop_id BIGINT", "amount BIGINT"}, {}}};
  Random random(7);
  const auto shop_of = [](Number id) { return id % 3 + 1; };
  // An id of the same shop as `id`, up to `most`.
  const auto sibling = [&](Number id, int most) { return id % 3 + 3 * Number{random.between(1, most / 3 - 1)}; };
  for (Number id = 1; id <= 90; ++id) {
    const bool own = shop_of(id) == 2;
    const std::string mark = own ? "" : "SECRET ";
    const Value code = !own ? Value(cat("SECRET", id)) : random.chance(15) ? Value() : Value(cat(random.between(1, 9)));
    const std::string day = cat("-03-0", random.between(1, 9));
    if (id <= 24)
      table(tables, "people")
          .rows.push_back({id, shop_of(id), "SECRET token", cat(mark, "P", id % 7), cat(mark, id, "@example.com"), code,
                           "1990" + day});
    if (id <= 15)
      table(tables, "items").rows.push_back({id, shop_of(id), cat(mark, "I", id), id * 11, cat(id, ".25"), code});
    if (id <= 6) table(tables, "wages").rows.push_back({id, shop_of(id), id * 1000});
    if (id <= 45) {
      table(tables, "orders")
          .rows.push_back({id, shop_of(id), random.chance(20) ? Value() : Value(sibling(id, 24)),
                           cat("2026", day, " 0", random.between(0, 9), ":30:00+00"),
                           random.chance(50) ? "north" : "south", own ? Number{random.between(1, 40)} : poisoned_total,
                           code});
    }
    table(tables, "lines")
        .rows.push_back({id, sibling(id, 45), sibling(id, 15), Number{own ? random.between(1, 4) : 0}, code});
  }
  return tables;
}

std::string tenants_mart() {
  return R"yaml(
martlet: 1
name: tenants
timezone: {column: shops.zone}
limits: {rows: 100000, seconds: 120}
tables:
  shops: {key: [id], tenant: id}
  people: {key: [id], tenant: shop_id, columns: {token: {hidden: true}}}
  items: {key: [id], tenant: shop_id}
  orders: {key: [id], tenant: shop_id}
  lines: {key: [id], tenant: {via: orders}}
  days: {key: [id], tenant: shared}
  wages: {key: [id], tenant: shop_id}
joins:
  - {from: orders.person_id, to: people.id}
  - {from: lines.order_id, to: orders.id}
  - {from: lines.item_id, to: items.id}
roles:
  owner: {}
  auditor: {all_tenants: true}
  clerk: {deny: [wages, items.cost], mask: [people.email]}
  trainee: {allow: [orders, people.id, people.name, people.born], approve: [people.born]}
  north:
    rows: {orders: "region = :region", people: {via: orders}}
)yaml";
}

Tenants& Tenants::on(Dialect dialect) {
  static std::map<Dialect, Tenants> all;
  Tenants& tenants = all[dialect];
  if (!tenants.workspace) {
    tenants.location = make_database(dialect, tenants_tables());
    add_indexes(tenants.location, dialect);
    const std::string text = cat(tenants_mart(), "source: ", Json(tenants.location).dump(), '\n');
    tenants.workspace = must(loading::workspace_over(must(loading::load_mart_text(text, "mart.yaml"))));
  }
  return tenants;
}

std::shared_ptr<tools::Session> Tenants::session(const std::string& role) const {
  return must(workspace->session({.role = role, .tenant = "2", .attributes = {{"region", "north"}}}));
}

db::Database& Tenants::copy_for(const std::string& role) {
  auto& copy = copies_[role];
  if (!copy) copy = must(loading::open_database({make_database(workspace->mart().dialect, tables_for(role))}));
  return *copy;
}

std::string Tenants::difference(const std::string& sql, const std::string& role, bool must_run) {
  const auto outcome = session(role)->query(sql, {});
  const std::string shown = tools::to_json(outcome, sql).dump();
  if (shown.contains("SECRET") || shown.contains(cat(poisoned_total))) return "it leaks: " + shown;
  const auto expected = copy_for(role).run(sql, {.time_zone = "America/Denver"});
  if (!expected && must_run) return "the copy cannot run it: " + expected.error().message;
  if (!expected)
    return outcome.succeeded() && !outcome.result.rows.empty() ? "it fails on the copy, yet gives " + shown : "";
  if (!outcome.succeeded()) return "it runs on the copy, yet gives " + shown;
  last_rows = expected->rows.size();
  if (outcome.result.columns != expected->columns)
    return cat("the copy's columns are ", Json(expected->columns).dump(), ", not ", shown);
  if (sorted_rows(outcome.result) != sorted_rows(*expected))
    return cat("the copy gives ", Json::of(expected->rows).dump(), ", not ", shown);
  return "";
}

std::vector<std::string> sorted_rows(const ResultSet& result) {
  std::vector<std::string> lines;
  for (const Row& row : result.rows) {
    std::string& line = lines.emplace_back();
    for (const Value& value : row) {
      const auto* real = std::get_if<double>(&value);
      line += (real != nullptr ? fixed(*real, 6) : Json::of(value).dump()) + '|';
    }
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace martlet::test
