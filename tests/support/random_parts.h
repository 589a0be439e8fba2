// Random periods, values and filters about the store (store.h), for random_query to build on.
#pragma once

#include "base/random.h"
#include "support/store.h"

namespace martlet::test {

class RandomParts {
 protected:
  RandomParts(const mart::Mart& mart, Random& random, bool plain) : parts_(mart), random_(random), plain_(plain) {}

  bool fancy(int percent) { return !plain_ && random_.chance(percent); }
  Value number(int low, int high) { return std::int64_t{random_.between(low, high)}; }
  query::Comparison comparison() { return static_cast<query::Comparison>(random_.between(plain_ ? 2 : 0, 5)); }
  query::Period period();

  static query::Field literal(int value);
  static query::Field scalar(query::Measure measure);
  // Derived numbers that each row of a table has.
  query::Field own_order_number();
  query::Field order_number();  // may be its customer's
  query::Field product_number();
  query::Field customer_number();

  query::Filter order_filter();
  query::Filter product_filter();
  query::Filter customer_filter();

  QueryParts parts_;
  Random& random_;
  bool plain_;

 private:
  query::Field figure_of(const char* entity, query::Measure measure, const char* via = "");
  query::Field reworked(query::Field value);
  query::Filter compared(query::Field value);
  query::Filter in_top(const char* entity);
  query::Filter composed_order_filter();
  query::Filter composed_product_filter();
  query::Filter composed_customer_filter();
};

}  // namespace martlet::test
