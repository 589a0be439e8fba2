#include "support/random_parts.h"

#include <array>
#include <memory>
#include <utility>

namespace martlet::test {

using namespace query;

Period RandomParts::period() {
  constexpr std::array starts{"2025-10-01", "2025-11-01", "2025-11-02", "2025-11-03",
                              "2025-12-17", "2026-01-01", "2026-03-08", "2026-03-09"};
  const Date start = *Date::parse(random_.pick(starts));
  const Date end = random_.chance(50) ? start.plus_months(random_.between(1, 4))
                                      : start.plus_days(random_.pick(std::array{1, 7, 45, 120}));
  if (random_.chance(10)) return {.start = start};
  return random_.chance(10) ? Period{.end = end} : Period{start, end};
}

Filter RandomParts::order_filter() {
  if (fancy(30)) return composed_order_filter();
  switch (random_.below(plain_ ? 6 : 11)) {
    case 0: return parts_.is("orders.channel", {"app", "counter"});
    case 1: return parts_.is("orders.state", {"voided"});
    case 2: return parts_.is("shops", {"harbour"});
    case 3: return parts_.is("customers.tier", {"gold"});
    case 4: return parts_.segment("remote_orders");
    case 5: return {Filter::Compare{parts_.field("orders.freight"), comparison(), number(2, 8)}};
    case 6: return parts_.segment("untiered_customers");
    case 7: return {Filter::OneOf{parts_.field("shops", "pickup shop"), {"depot", "airport"}}};
    case 8: return {Filter::During{parts_.field("orders.shipped_at"), period()}};
    case 9:
      return {Filter::Compare{parts_.field("orders.shop_id"), comparison(), parts_.field("orders.pickup_shop_id")}};
    default: return {Filter::Has{parts_.table("orders"), parts_.table("order_lines"), {product_filter()}}};
  }
}

Filter RandomParts::product_filter() {
  if (fancy(30)) return composed_product_filter();
  switch (random_.below(plain_ ? 3 : 6)) {
    case 0: return parts_.is("categories", {"tools", "paint"});
    case 1: return parts_.is("products", {"brush"});
    case 2: return {Filter::Compare{parts_.field("products.weight"), comparison(), Value(std::int64_t{500})}};
    case 3: return {Filter::IsNull{parts_.field("categories")}};
    case 4: return parts_.is("weight_band", {"heavy"});
    default:
      return {Filter::Text{parts_.field("products.name"), static_cast<Filter::Text::Match>(random_.below(3)), "R"}};
  }
}

Filter RandomParts::customer_filter() {
  if (fancy(30)) return composed_customer_filter();
  switch (random_.below(plain_ ? 2 : 5)) {
    case 0: return parts_.is("customers.city", {"reno", "taos"});
    case 1: return parts_.is("customers.tier", {"silver"});
    case 2: return {Filter::OneOf{parts_.field("customers", "referrer"), {"noor", "mei"}}};
    case 3: return {Filter::Has{parts_.table("customers"), parts_.table("orders"), {}, period()}};
    default: return {Filter::Has{parts_.table("customers"), parts_.table("order_lines"), {product_filter()}, period()}};
  }
}

Field RandomParts::literal(int value) { return derived({Derivation::Literal{std::int64_t{value}}}); }

Field RandomParts::scalar(Measure measure) {
  return derived(
      {Derivation::Scalar{std::make_shared<const BoundQuestion>(BoundQuestion{.measures = {std::move(measure)}})}});
}

Field RandomParts::figure_of(const char* entity, Measure measure, const char* via) {
  return derived(
      {Derivation::FigureOf{parts_.table(entity), shared(std::move(measure)), parts_.field(entity, via).via}});
}

// Whole numbers stay whole or become quarters, which every engine holds exactly.
Field RandomParts::reworked(Field value) {
  switch (random_.below(10)) {
    case 0: return derived({Derivation::Bucket{value, number(2, 5)}});
    case 1: return derived({Derivation::Bucket{value, std::vector<Value>{number(1, 2), number(3, 6), number(7, 40)}}});
    case 2: return derived({Derivation::Arithmetic{static_cast<Operator>(random_.below(4)), value, literal(4)}});
    case 3:
      return derived({Derivation::Rounded{derived({Derivation::Arithmetic{Operator::divide, value, literal(4)}}),
                                          random_.between(-1, 1)}});
    default: return value;
  }
}

Field RandomParts::own_order_number() {
  using enum Derivation::DatePart::Part;
  const Field placed = parts_.field("orders.placed_at");
  const Field shipped = parts_.field("orders.shipped_at");
  switch (random_.below(4)) {
    case 0:
      return reworked(
          derived({Derivation::DatePart{random_.pick(std::array{quarter, month, day, weekday, hour}), placed}}));
    case 1:
      return reworked(derived({Derivation::Elapsed{
          random_.pick(std::array{TimeUnit::minute, TimeUnit::hour, TimeUnit::day}), placed, shipped}}));
    case 2:
      return derived({Derivation::Elapsed{random_.pick(std::array{TimeUnit::month, TimeUnit::quarter}), placed,
                                          parts_.field("customers.joined_on")}});
    default: return reworked(figure_of("orders", parts_.metric("units_sold")));
  }
}

Field RandomParts::order_number() { return random_.chance(25) ? customer_number() : own_order_number(); }

Field RandomParts::product_number() {
  const Field weight = parts_.field("products.weight");
  switch (random_.below(4)) {
    case 0: return reworked(derived({Derivation::Arithmetic{Operator::divide, weight, literal(100)}}));
    case 1:
      return derived({Derivation::Arithmetic{Operator::divide, weight,
                                             scalar(parts_.aggregate(Function::minimum, "products.weight"))}});
    case 2: return figure_of("products", parts_.aggregate(Function::maximum, "order_lines.quantity"));
    default: return figure_of("products", parts_.metric("units_per_line"));
  }
}

Field RandomParts::customer_number() {
  const Field joined = parts_.field("customers.joined_on");
  switch (random_.below(5)) {
    case 0:
      return reworked(derived({Derivation::Elapsed{random_.chance(50) ? TimeUnit::month : TimeUnit::day, joined,
                                                   derived({Derivation::Today{}})}}));
    case 1:
      return derived({Derivation::DatePart{Derivation::DatePart::Part::month,
                                           derived({Derivation::StartOf{TimeGrain::fiscal_quarter, joined}})}});
    case 2: return figure_of("customers", parts_.count("customers"), "referrer");
    case 3:
      return figure_of("customers", {parts_.count("orders").kind, {parts_.is("orders.channel", {"app"})}, period()});
    default: return reworked(figure_of("customers", parts_.metric("order_count")));
  }
}

Filter RandomParts::compared(Field value) { return {Filter::Compare{std::move(value), comparison(), number(1, 6)}}; }

Filter RandomParts::in_top(const char* entity) {
  const Field field = parts_.field(entity);
  return {Filter::In{
      field, std::make_shared<const BoundQuestion>(BoundQuestion{.measures = {parts_.metric("units_sold")},
                                                                 .groups = {{field}},
                                                                 .order = {{{Term::OfMeasure{0}}, random_.chance(70)}},
                                                                 .limit = random_.between(1, 3)})}};
}

Filter RandomParts::composed_order_filter() {
  const auto among = [&](const char* name, BoundQuestion listing) {
    return Filter{Filter::In{parts_.field(name), std::make_shared<const BoundQuestion>(std::move(listing))}};
  };
  switch (random_.below(7)) {
    case 0: return in_top(random_.chance(50) ? "customers" : "orders.channel");
    case 1:
      return among("orders.customer_id", {.listing = parts_.table("customers"),
                                          .filters = {customer_filter()},
                                          .columns = {{parts_.field("customers")}}});
    case 2:
      return among("orders", {.listing = parts_.table("orders"),
                              .columns = {{parts_.field("orders")}},
                              .order = {{{parts_.field("orders.shipped_at")}, random_.chance(50)}},
                              .limit = 1,
                              .rows_per = {parts_.field("customers")}});
    case 3:
      return {Filter::Has{.of = parts_.table("orders"),
                          .table = parts_.table("products"),
                          .where = {product_filter()},
                          .only = random_.chance(50)}};
    case 4:
      return {Filter::Compare{parts_.field("orders.shipped_at"), comparison(), parts_.field("customers.joined_on")}};
    default: return compared(order_number());
  }
}

Filter RandomParts::composed_product_filter() {
  if (random_.chance(30)) return in_top("products");
  if (random_.chance(60)) return compared(product_number());
  return {Filter::Compare{parts_.field("products.weight"), comparison(),
                          scalar(parts_.aggregate(Function::average, "products.weight"))}};
}

Filter RandomParts::composed_customer_filter() {
  const mart::TableId customers = parts_.table("customers");
  switch (random_.below(6)) {
    case 0: return in_top("customers");
    case 1:
      return {Filter::Has{.of = customers,
                          .table = parts_.table("orders"),
                          .where = {parts_.is("orders.channel", {"app", "counter"})},
                          .period = period(),
                          .only = true}};
    case 2: return {Filter::Has{customers, parts_.table("categories"), {parts_.is("categories", {"paint"})}}};
    case 3:
      return {Filter::HasEvery{{customers, parts_.table("order_lines")}, parts_.field("products"), {product_filter()}}};
    default: return compared(customer_number());
  }
}

}  // namespace martlet::test
