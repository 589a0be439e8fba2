#include "support/random_query.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/store.h"

namespace martlet::test {
namespace {

using namespace query;

// What a query is about decides the groups and filters that all of its measures can take.
enum class Subject : std::uint8_t {
  orders,     // with their lines
  lines,      // with counts of orders, which a product reaches across a one-to-many join
  stock,      // with lines
  customers,  // counted, by their own fields and their orders'
};

class Generator {
 public:
  Generator(const mart::Mart& mart, Random& random, bool plain) : parts_(mart), random_(random), plain_(plain) {}

  BoundQuestion query() {
    subject_ = random_.pick(std::array{Subject::orders, Subject::orders, Subject::lines, Subject::lines, Subject::stock,
                                       Subject::customers});
    if (random_.chance(55)) query_.period = period();
    for (int count = random_.between(0, 2); count > 0; --count) add_filter();
    if (subject_ != Subject::stock && fancy(12)) return listing();
    add_groups();
    for (int count = random_.between(1, plain_ ? 2 : 3); count > 0; --count) query_.measures.push_back(measure());
    if (!query_.groups.empty()) add_ranking();
    if (has_money_) query_.filters.push_back(parts_.is("orders.currency", {random_.chance(70) ? "CAD" : "USD"}));
    return query_;
  }

 private:
  bool fancy(int percent) { return !plain_ && random_.chance(percent); }
  Value number(int low, int high) { return std::int64_t{random_.between(low, high)}; }
  Comparison comparison() { return static_cast<Comparison>(random_.between(plain_ ? 2 : 0, 5)); }

  Period period() {
    constexpr std::array starts{"2025-10-01", "2025-11-01", "2025-11-02", "2025-11-03",
                                "2025-12-17", "2026-01-01", "2026-03-08", "2026-03-09"};
    const Date start = *Date::parse(random_.pick(starts));
    const Date end = random_.chance(50) ? start.plus_months(random_.between(1, 4))
                                        : start.plus_days(random_.pick(std::array{1, 7, 45, 120}));
    if (random_.chance(10)) return {.start = start};
    return random_.chance(10) ? Period{.end = end} : Period{start, end};
  }

  Filter order_filter() {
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

  Filter product_filter() {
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

  Filter customer_filter() {
    switch (random_.below(plain_ ? 2 : 5)) {
      case 0: return parts_.is("customers.city", {"reno", "taos"});
      case 1: return parts_.is("customers.tier", {"silver"});
      case 2: return {Filter::OneOf{parts_.field("customers", "referrer"), {"noor", "mei"}}};
      case 3: return {Filter::Has{parts_.table("customers"), parts_.table("orders"), {}, period()}};
      default:
        return {Filter::Has{parts_.table("customers"), parts_.table("order_lines"), {product_filter()}, period()}};
    }
  }

  Filter single_filter() {
    Filter filter = subject_ == Subject::customers ? customer_filter()
                    : subject_ == Subject::stock   ? product_filter()
                                                   : order_filter();
    filter.negated = random_.chance(25);
    return filter;
  }

  void add_filter() {
    if (subject_ == Subject::lines && !std::exchange(has_product_filter_, true)) {
      query_.filters.push_back(product_filter());
      query_.filters.back().negated = random_.chance(25);
    } else if (fancy(15)) {
      query_.filters.push_back(
          {Filter::AnyOf{{single_filter(), {Filter::AllOf{{single_filter(), single_filter()}}}}}, random_.chance(30)});
    } else {
      query_.filters.push_back(single_filter());
    }
  }

  Field group_field() {
    const auto one_of = [&](std::initializer_list<const char*> names) {
      return parts_.field(names.begin()[random_.below(names.size())]);
    };
    if (subject_ == Subject::customers) {
      return fancy(20) ? parts_.field("customers", "referrer")
                       : one_of({"customers.tier", "customers.city", "orders.channel"});
    }
    if (subject_ == Subject::stock || (subject_ == Subject::lines && random_.chance(70)))
      return one_of({"products", "categories", "weight_band"});
    if (fancy(10)) return parts_.field("shops", "pickup shop");
    return one_of({"shops", "customers", "customers.tier", "orders.channel", "orders.state", "orders.currency"});
  }

  TimeGrain grain() {
    if (plain_) return random_.pick(std::array{TimeGrain::week, TimeGrain::month, TimeGrain::quarter, TimeGrain::year});
    const bool has_hours = subject_ == Subject::orders || subject_ == Subject::lines;
    return static_cast<TimeGrain>(
        random_.below(static_cast<std::size_t>(has_hours ? TimeGrain::day_of_week : TimeGrain::fiscal_year) + 1));
  }

  void add_groups() {
    if (fancy(15) && subject_ != Subject::customers) {
      query_.include_empty = true;
      const auto fields = subject_ == Subject::orders ? std::array{"shops", "customers", "orders.channel"}
                                                      : std::array{"products", "categories", "products"};
      if (random_.chance(70)) query_.groups.push_back({parts_.field(random_.pick(fields))});
    } else {
      for (int count = random_.between(0, 2); count > 0; --count) {
        const Group group{group_field()};
        if (!std::ranges::contains(query_.groups, group)) query_.groups.push_back(group);
      }
    }
    if (query_.groups.size() == 2 || !random_.chance(45)) return;
    query_.groups.insert(query_.groups.begin(), {.grain = grain()});
    along_time_ = query_.groups.front().grain < TimeGrain::hour_of_day;
  }

  // A figure whose parts add up to its whole.
  Measure sum() {
    if (subject_ == Subject::customers) return parts_.count("customers");
    const int choice = random_.between(0, subject_ == Subject::orders ? 4 : 2);
    has_money_ |= subject_ != Subject::stock && choice % 2 == 0 && choice != 0;
    if (choice == 2 && subject_ != Subject::stock) return parts_.metric("revenue");
    if (choice == 3) return parts_.metric(random_.chance(70) ? "order_count" : "voided_orders");
    if (choice == 4) return parts_.aggregate(Function::sum, "orders.freight");
    return parts_.metric(choice == 0 ? "units_sold" : "bulk_units");
  }

  // A figure that is computed exactly, so that its ties and thresholds are the same on every engine.
  Measure exact() {
    if (subject_ == Subject::customers || random_.chance(50)) return sum();
    if (subject_ == Subject::stock) return parts_.metric(random_.chance(50) ? "opening_stock" : "closing_stock");
    switch (random_.below(4)) {
      case 0: return query_.period ? parts_.metric("buyers") : parts_.count("order_lines");
      case 1: return parts_.aggregate(Function::count_distinct, "products", "order_lines");
      case 2:
        return parts_.aggregate(random_.chance(50) ? Function::minimum : Function::maximum, "order_lines.quantity");
      default: return parts_.count("orders");
    }
  }

  Measure ratio() {
    if (subject_ == Subject::customers) return exact();
    if (subject_ == Subject::stock) return parts_.metric("units_per_line");
    if (random_.chance(50)) return parts_.metric(random_.chance(50) ? "units_per_order" : "units_per_line");
    const Function function = fancy(50) ? Function::median : Function::average;
    const bool of_freight = subject_ == Subject::orders && random_.chance(50);
    has_money_ |= of_freight;
    return parts_.aggregate(function, of_freight ? "orders.freight" : "order_lines.quantity");
  }

  Measure narrowed(Measure measure) {
    if (query_.include_empty || random_.chance(50)) {
      measure.filters = {single_filter()};
    } else {
      measure.period = period();
    }
    return measure;
  }

  Measure per_group() {
    Measure::PerGroup steps{random_.pick(std::array{Function::average, Function::maximum, Function::count}),
                            shared(parts_.metric("units_sold")),
                            {{parts_.field(subject_ == Subject::stock ? "products" : "customers")}}};
    if (steps.function == Function::count || random_.chance(30))
      steps.having = {{steps.of, comparison(), number(2, 20)}};
    if (steps.function == Function::count) steps.of = nullptr;
    return {steps};
  }

  Measure measure() {
    if (!fancy(50)) return random_.chance(75) ? exact() : ratio();
    const bool of_lines = subject_ != Subject::customers;
    switch (random_.below(7)) {
      case 0: return narrowed(exact());
      case 1: {
        const Measure left = exact();
        return {.kind = Measure::Arithmetic{static_cast<Measure::Arithmetic::Op>(random_.below(5)), shared(left),
                                            shared(narrowed(left))},
                .times_100 = random_.chance(20)};
      }
      case 2:
      case 3: {
        const bool distinct = subject_ == Subject::lines && random_.chance(50);
        const bool within_first = query_.groups.size() > 1 && random_.chance(50);
        return {Measure::ShareOfTotal{shared(distinct ? parts_.count("orders") : sum()),
                                      std::vector<std::size_t>(within_first ? 1 : 0)}};
      }
      case 4:
        return along_time_ ? Measure{Measure::Previous{
                                 shared(exact()), random_.chance(20) ? std::optional(TimeGrain::year) : std::nullopt}}
                           : ratio();
      case 5: return along_time_ && of_lines ? Measure{Measure::RunningTotal{shared(sum())}} : exact();
      default: return of_lines && !query_.include_empty ? per_group() : exact();
    }
  }

  void add_ranking() {
    if (random_.chance(20)) query_.having.push_back({shared(exact()), comparison(), number(0, 12)});
    if (!random_.chance(35)) return;
    query_.measures.insert(query_.measures.begin(), exact());
    query_.order = {{{Term::OfMeasure{0}}, random_.chance(70)}};
    query_.limit = random_.between(1, 5);
    if (query_.groups.size() > 1 && fancy(60)) query_.limit_per = {0};
  }

  BoundQuestion listing() {
    const bool of_customers = subject_ == Subject::customers;
    query_.listing = parts_.table(of_customers ? "customers" : "orders");
    query_.distinct = random_.chance(25);
    const auto names =
        of_customers ? std::array{"customers.name", "customers.tier"} : std::array{"orders.channel", "customers"};
    for (const char* name : names) query_.columns.push_back({parts_.field(name)});
    if (query_.distinct) return query_;
    query_.order = {{{parts_.field(of_customers ? "customers.tier" : "orders.freight")}, random_.chance(50)}};
    if (random_.chance(50)) query_.limit = random_.between(1, 9);
    return query_;
  }

  QueryParts parts_;
  Random& random_;
  bool plain_;
  BoundQuestion query_;
  Subject subject_ = Subject::orders;
  bool has_money_ = false;
  bool has_product_filter_ = false;
  bool along_time_ = false;
};

}  // namespace

BoundQuestion random_query(const mart::Mart& store, Random& random, bool plain) {
  return Generator(store, random, plain).query();
}

}  // namespace martlet::test
