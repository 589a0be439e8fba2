#include "shops.h"

#include "base/text.h"
#include "db/drivers/writer.h"
#include "store/store.h"

namespace martlet::test {

Shops::Shops(int count, int orders_each)
    : count(count), orders_each(orders_each), folder(TemporaryFolder::make().value()) {
  {
    const auto writer = db::open_writer(path("shops.duckdb")).value();
    writer
        ->execute(cat("CREATE TABLE orders AS SELECT i AS id, i % ", count, " AS shop_id, 'shop ' || (i % ", count,
                      ") AS tag, i AS total FROM range(", count * orders_each, ") AS n(i)"))
        .value();
    writer->execute("CREATE TABLE lines AS SELECT id AS order_id, shop_id + 1 AS pieces FROM orders").value();
  }
  write_file(path("mart.yaml"),
             "martlet: 1\nname: shops\nsource: shops.duckdb\njoins: [{from: lines.order_id, to: orders.id}]\n"
             "tables: {orders: {key: id, tenant: shop_id}, lines: {tenant: {via: orders}}}\n"
             "metrics: {revenue: {table: orders, sql: sum(total)}}\n")
      .value();
  const auto store = store::Store::open(path("martlet.store")).value();
  for (int shop = 0; shop < count; ++shop)
    tokens.push_back(store->add_token({cat("shop-", shop), {.tenant = cat(shop)}}, std::nullopt).value());
}

std::int64_t Shops::revenue_of(int shop) const {
  const std::int64_t orders = orders_each;
  return (orders * shop) + (count * orders * (orders - 1) / 2);
}

}  // namespace martlet::test
