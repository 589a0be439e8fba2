#include "support/store.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/random.h"
#include "base/text.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "query/tables.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

constexpr std::string_view zone = "America/Denver";

constexpr std::string_view mart_body = R"yaml(
tables:
  shops:
    key: [id]
    label: name
    columns:
      currency: {values: [CAD, USD]}
  customers:
    key: [id]
    label: name
    time: joined_on
    columns:
      tier: {values: [gold, silver, bronze]}
  categories:
    key: [id]
    label: name
    columns:
      name: {null_label: unsorted}
  products:
    key: [id]
    label: name
    columns:
      weight: {unit: g}
  orders:
    key: [id]
    time: placed_at
    filter: state = 'completed'
    columns:
      state: {values: [completed, voided]}
      channel: {values: [app, counter, courier, phone], null_label: unknown}
      currency: {values: [CAD, USD]}
      freight: {unit: {column: currency}}
  order_lines:
    key: [order_id, line_number]
    columns:
      quantity: {nullable: false}
      price_cents: {unit: {column: orders.currency}, minor_units: 2}
  inventory:
    key: [product_id, counted_on]
    time: counted_on
    columns:
      opening_units: {stock: start}
      closing_units: {stock: end}

joins:
  - {from: customers.referrer_id, to: customers.id, name: referrer}
  - {from: products.category_id, to: categories.id}
  - {from: orders.shop_id, to: shops.id}
  - {from: orders.pickup_shop_id, to: shops.id, name: pickup shop}
  - {from: orders.customer_id, to: customers.id}
  - {from: order_lines.order_id, to: orders.id}
  - {from: order_lines.product_id, to: products.id}
  - {from: inventory.product_id, to: products.id}

metrics:
  revenue: {table: order_lines, sql: sum(quantity * price_cents)}
  units_sold: {table: order_lines, sql: sum(quantity)}
  bulk_units: {table: order_lines, sql: sum(quantity), where: quantity >= 4}
  order_count: {table: orders, sql: count(*)}
  voided_orders: {table: orders, sql: count(*), where: state = 'voided'}
  buyers: {table: order_lines, sql: count(DISTINCT orders.customer_id), requires: [time_window]}
  units_per_line: {table: order_lines, sql: sum(quantity) / count(*)}
  units_per_order: {formula: units_sold / order_count}
  revenue_per_order: {formula: revenue / order_count}
  opening_stock: {table: inventory, sql: sum(opening_units)}
  closing_stock: {table: inventory, sql: sum(closing_units)}

dimensions:
  weight_band: {table: products, sql: "CASE WHEN weight >= 500 THEN 'heavy' ELSE 'light' END"}

segments:
  remote_orders: {table: orders, where: "channel IN ('app', 'courier')"}
  untiered_customers: {table: customers, where: tier IS NULL}

default_role: owner
roles:
  owner: {}
  clerk:
    deny: [inventory, order_lines.price_cents, shops.name]
    mask: [customers.city]
)yaml";

Value number(int value) { return std::int64_t{value}; }
Value text(std::string_view value) { return std::string(value); }
Value or_null(Random& random, int percent, Value value) { return random.chance(percent) ? Value() : std::move(value); }

TableData shops() {
  return {"shops",
          {"id BIGINT", "name VARCHAR", "currency VARCHAR"},
          {{number(1), text("harbour"), text("CAD")},
           {number(2), text("airport"), text("USD")},
           {number(3), text("midtown"), text("CAD")},
           {number(4), text("depot"), text("USD")}}};
}

TableData categories() {
  return {
      "categories",
      {"id BIGINT", "name VARCHAR"},
      {{number(1), text("tools")}, {number(2), text("garden")}, {number(3), text("paint")}, {number(4), text("toys")}}};
}

// The last customers and products are never ordered.
TableData customers(Random& random) {
  constexpr std::array names{"noor", "ivan", "mei",  "ada",  "omar", "lena",
                             "ada",  "kofi", "yuki", "rosa", "finn", "zara"};
  TableData table{
      "customers",
      {"id BIGINT", "name VARCHAR", "tier VARCHAR", "city VARCHAR", "referrer_id BIGINT", "joined_on DATE"}};
  for (int id = 1; const char* name : names) {
    table.rows.push_back(
        {number(id++), text(name), or_null(random, 30, text(random.pick(std::array{"gold", "silver"}))),
         text(random.pick(std::array{"banff", "reno", "taos"})), or_null(random, 40, number(random.between(1, 4))),
         Date::of(2025, 9, 1)->plus_days(random.between(0, 200))});
  }
  return table;
}

TableData products(Random& random) {
  constexpr std::array names{"rake", "hammer", "brush", "hose", "ladder", "brush", "trowel", "varnish", "anvil"};
  TableData table{"products", {"id BIGINT", "name VARCHAR", "category_id BIGINT", "weight BIGINT"}};
  for (int id = 1; const char* name : names) {
    table.rows.push_back({number(id), text(name), id % 4 == 0 ? Value() : number(id % 4),
                          or_null(random, 15, number(random.between(1, 9) * 100))});
    ++id;
  }
  return table;
}

// Many fall within hours of midnight on a day when the month, the year or the clock changes.
Timestamp order_time(Random& random) {
  constexpr std::array edges{"2025-11-01", "2025-11-02", "2025-11-03", "2026-01-01",
                             "2026-03-08", "2026-03-09", "2026-04-01"};
  const Date day =
      random.chance(40) ? *Date::parse(random.pick(edges)) : Date::of(2025, 10, 1)->plus_days(random.between(0, 200));
  const std::int64_t half_hours = random.between(4, 24);
  return Timestamp::in_zone(day.days * micros_per_day + half_hours * 1800 * micros_per_second, zone);
}

TableData orders(Random& random) {
  TableData table{
      "orders",
      {"id BIGINT", "shop_id BIGINT", "pickup_shop_id BIGINT", "customer_id BIGINT", "state VARCHAR", "channel VARCHAR",
       "currency VARCHAR", "freight DECIMAL(8,2)", "placed_at TIMESTAMPTZ", "shipped_at TIMESTAMP"}};
  for (int id = 1; id <= 70; ++id) {
    const int shop = random.between(1, 3);
    const Timestamp placed = order_time(random);
    // Quarters are exact as doubles, which is how SQLite holds them.
    const Decimal freight = Decimal{cat(random.between(0, 40) * 25)}.shifted(-2);
    table.rows.push_back({number(id), number(shop), or_null(random, 50, number(random.between(1, 4))),
                          or_null(random, 20, number(random.between(1, 10))),
                          text(random.chance(20) ? "voided" : "completed"),
                          or_null(random, 15, text(random.pick(std::array{"app", "counter", "courier"}))),
                          text(shop == 2 ? "USD" : "CAD"), or_null(random, 15, freight), or_null(random, 5, placed),
                          or_null(random, 25, Timestamp{placed.micros + random.between(0, 9) * micros_per_day})});
  }
  return table;
}

TableData order_lines(Random& random, int order_count) {
  TableData table{
      "order_lines",
      {"order_id BIGINT", "line_number BIGINT", "product_id BIGINT", "quantity BIGINT", "price_cents BIGINT"}};
  for (int order = 1; order <= order_count; ++order) {
    for (int line = random.between(0, 4); line > 0; --line) {
      table.rows.push_back({number(order), number(line), or_null(random, 5, number(random.between(1, 8))),
                            number(random.between(1, 5)), or_null(random, 5, number(random.between(1, 30) * 50))});
    }
  }
  return table;
}

// Counted every so often, and not every product each time.
TableData inventory(Random& random) {
  TableData table{"inventory",
                  {"product_id BIGINT", "counted_on DATE", "opening_units BIGINT", "closing_units BIGINT"}};
  for (Date day = *Date::of(2025, 10, 3); day < *Date::of(2026, 4, 20); day = day.plus_days(random.between(2, 18))) {
    for (int product = 1; product <= 6; ++product) {
      if (random.chance(80))
        table.rows.push_back({number(product), day, number(random.between(0, 50)), number(random.between(0, 50))});
    }
  }
  return table;
}

template <class Item>
std::size_t index_named(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found == items.end()) throw std::runtime_error(cat("the mart has no ", name));
  return found - items.begin();
}

}  // namespace

const std::vector<TableData>& store_tables() {
  static const std::vector<TableData> tables = [] {
    Random random(7);
    std::vector<TableData> made{shops(), customers(random), categories(), products(random), orders(random)};
    made.push_back(order_lines(random, static_cast<int>(made.back().rows.size())));
    made.push_back(inventory(random));
    return made;
  }();
  return tables;
}

std::string store_mart_text(const StoreCalendar& calendar) {
  return cat("martlet: 1\nsource: unused\ntoday: 2026-04-20\nlimits: {rows: 5000, seconds: 60}\ntimezone: ", zone,
             "\nweek_start: ", calendar.week_start, "\nfiscal_year_start: ", calendar.fiscal_year_start, mart_body);
}

std::shared_ptr<tools::Session> open_store(Dialect dialect, const StoreCalendar& calendar, const std::string& role) {
  static std::map<Dialect, std::string> locations;
  if (!locations.contains(dialect)) locations[dialect] = make_database(dialect, store_tables());
  auto loaded = must(loading::load_mart_text(store_mart_text(calendar), "store.yaml", {.source = locations[dialect]}));
  return must(must(loading::workspace_over(std::move(loaded)))->session({.role = role}));
}

mart::TableId QueryParts::table(std::string_view name) const { return index_named(mart_.tables, name); }

mart::ColumnId QueryParts::column(std::string_view full_name) const {
  const std::size_t dot = full_name.find('.');
  const mart::TableId id = table(full_name.substr(0, dot));
  return {id, index_named(mart_.tables[id].columns, full_name.substr(dot + 1))};
}

query::Field QueryParts::field(std::string_view name, std::string_view via) const {
  const auto join = via.empty() ? std::nullopt : std::optional(index_named(mart_.joins, via));
  if (name.contains('.')) return {column(name), join};
  if (mart_.find_table(name)) return {query::Field::Entity{table(name)}, join};
  return {query::Field::Computed{index_named(mart_.dimensions, name)}, join};
}

query::Measure QueryParts::metric(std::string_view name) const {
  return {query::Measure::Named{index_named(mart_.metrics, name)}};
}

query::Measure QueryParts::count(std::string_view table_name) const {
  return {query::Measure::Aggregate{.table = table(table_name)}};
}

query::Measure QueryParts::aggregate(query::Function function, std::string_view name, std::string_view over) const {
  const query::Field of = field(name);
  return {query::Measure::Aggregate{function, over.empty() ? query::table_of(of, mart_) : table(over), of}};
}

query::Filter QueryParts::is(std::string_view name, std::vector<Value> values) const {
  return {query::Filter::OneOf{field(name), std::move(values)}};
}

query::Filter QueryParts::segment(std::string_view name) const {
  return {query::Filter::InSegment{index_named(mart_.segments, name)}};
}

query::MeasurePointer shared(query::Measure measure) {
  return std::make_shared<const query::Measure>(std::move(measure));
}

query::Period days(std::string_view start, std::string_view end) { return {Date::parse(start), Date::parse(end)}; }

query::Filter negated(query::Filter filter) {
  filter.negated = !filter.negated;
  return filter;
}

}  // namespace martlet::test
