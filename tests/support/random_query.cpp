#include "support/random_query.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/random_parts.h"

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

class Generator : private RandomParts {
 public:
  Generator(const mart::Mart& mart, Random& random, bool plain) : RandomParts(mart, random, plain) {}

  BoundQuestion query() {
    subject_ = random_.pick(std::array{Subject::orders, Subject::orders, Subject::lines, Subject::lines, Subject::stock,
                                       Subject::customers});
    if (fancy(6)) return combination();
    if (fancy(6)) return across_a_bridge();
    if (random_.chance(55)) query_.period = period();
    for (int count = random_.between(0, 2); count > 0; --count) add_filter();
    if (subject_ != Subject::stock && fancy(16)) return listing();
    add_groups();
    for (int count = random_.between(1, plain_ ? 2 : 3); count > 0; --count) query_.measures.push_back(measure());
    if (!query_.groups.empty()) add_ranking();
    if (has_money_) query_.filters.push_back(parts_.is("orders.currency", {random_.chance(70) ? "CAD" : "USD"}));
    return query_;
  }

 private:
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

  Field own_number() {
    return subject_ == Subject::customers ? customer_number()
           : subject_ == Subject::stock   ? product_number()
                                          : order_number();
  }

  Field derived_group() {
    if (subject_ == Subject::customers || subject_ == Subject::stock || random_.chance(70)) return own_number();
    if (random_.chance(50))
      return derived({Derivation::DatePart{Derivation::DatePart::Part::weekend, parts_.field("orders.placed_at")}});
    has_money_ = true;
    return derived({Derivation::Bucket{parts_.field("orders.freight"), Value(Decimal{"2.5"})}});
  }

  Field group_field() {
    const auto one_of = [&](std::initializer_list<const char*> names) {
      return parts_.field(names.begin()[random_.below(names.size())]);
    };
    if (fancy(25)) return derived_group();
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

  Measure statistic() {
    const Function function =
        random_.pick(std::array{Function::sum, Function::average, Function::maximum, Function::count_distinct,
                                Function::percentile, Function::standard_deviation});
    const double percent = function == Function::percentile ? random_.pick(std::array{0.0, 25.0, 90.0, 99.5}) : 0;
    const Field quantity = parts_.field("order_lines.quantity");
    const mart::TableId lines = parts_.table("order_lines");
    if (subject_ == Subject::customers) return {Measure::Rate{parts_.table("customers"), {customer_filter()}}};
    switch (random_.below(subject_ == Subject::stock ? 4 : 6)) {
      case 0: return {Measure::Aggregate{function, lines, quantity, percent}};
      case 1:
        return {Measure::Aggregate{
            function, lines,
            derived({Derivation::Arithmetic{Operator::multiply, quantity, parts_.field("products.weight")}}), percent}};
      case 2:
        return {Measure::Correlation{lines, quantity,
                                     parts_.field(random_.chance(50) ? "products.weight" : "order_lines.line_number")}};
      case 3: return {Measure::Rounded{shared(parts_.metric("units_per_line"))}};
      case 4: return {Measure::Rate{parts_.table("orders"), {order_filter()}}};
      default: {
        // A sum of whole orders by their lines' products would be refused.
        const bool split = subject_ == Subject::lines && function == Function::sum;
        return {Measure::Aggregate{split ? Function::average : function, parts_.table("orders"), own_order_number(),
                                   percent}};
      }
    }
  }

  Measure window() {
    const TimeGrain own = *query_.groups.front().grain;
    const Measure of = subject_ == Subject::stock ? sum() : random_.chance(75) ? exact() : ratio();
    if (random_.chance(35)) {
      return {Measure::ToDate{shared(of), random_.pick(std::array<std::optional<TimeGrain>, 3>{
                                              std::nullopt, TimeGrain::quarter, TimeGrain::fiscal_year})}};
    }
    Measure::Rolling rolling{shared(of), random_.between(2, 9)};
    if (own != TimeGrain::day && random_.chance(30)) rolling.step = TimeGrain::day;
    if (random_.chance(40))
      rolling.function = random_.pick(std::array{Function::average, Function::minimum, Function::median});
    return {rolling};
  }

  Measure rank() {
    const Measure of = random_.chance(25) ? Measure{Measure::ShareOfTotal{shared(sum())}} : exact();
    const bool within_first = query_.groups.size() > 1 && random_.chance(50);
    return {Measure::Rank{shared(of), std::vector<std::size_t>(within_first ? 1 : 0), random_.chance(30)}};
  }

  Measure with_constant() {
    const Field constant = random_.chance(50) ? literal(3) : scalar(parts_.count("products"));
    return {
        Measure::Arithmetic{random_.chance(50) ? Measure::Arithmetic::Op::multiply : Measure::Arithmetic::Op::divide,
                            shared(exact()), shared({Measure::Constant{constant}})}};
  }

  // One that a group with no rows passes only where the naive evaluation can list such groups.
  Threshold threshold(MeasurePointer measure, bool may_admit_empty, int least, int most) {
    if (may_admit_empty) return {std::move(measure), comparison(), number(least, most)};
    return {std::move(measure), random_.chance(50) ? Comparison::greater : Comparison::greater_equal,
            number(std::max(least, 1), most)};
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
    Measure::PerGroup steps{
        random_.pick(std::array{Function::average, Function::maximum, Function::count, Function::percentile}),
        shared(parts_.metric("units_sold")),
        {{parts_.field(subject_ == Subject::stock ? "products" : "customers")}}};
    if (steps.function == Function::count || random_.chance(30))
      steps.having = {threshold(steps.of, query_.groups.empty(), 0, 20)};
    if (steps.function == Function::percentile) steps.percent = 75;
    if (steps.function == Function::count) steps.of = nullptr;
    return {steps};
  }

  Measure measure() {
    if (!fancy(50)) return random_.chance(75) ? exact() : ratio();
    const bool of_lines = subject_ != Subject::customers;
    if (along_time_ && random_.chance(35)) return window();
    switch (random_.below(11)) {
      case 7:
      case 8: return statistic();
      case 9: return query_.groups.empty() ? exact() : rank();
      case 10: return with_constant();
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
                                 shared(exact()), random_.chance(20) ? std::optional(TimeGrain::year) : std::nullopt,
                                 random_.between(1, 2)}}
                           : ratio();
      case 5: return along_time_ && of_lines ? Measure{Measure::RunningTotal{shared(sum())}} : exact();
      default: return of_lines && !query_.include_empty ? per_group() : exact();
    }
  }

  void add_ranking() {
    const auto is_only_group = [&](const char* name) {
      return query_.groups == std::vector<Group>{{parts_.field(name)}};
    };
    const bool listable =
        (subject_ == Subject::orders || subject_ == Subject::lines) &&
        (query_.include_empty ||
         std::ranges::any_of(std::array{"shops", "customers", "products", "categories"}, is_only_group));
    if (random_.chance(listable ? 50 : 20)) query_.having.push_back(threshold(shared(exact()), listable, 0, 12));
    if (!random_.chance(35)) return;
    query_.measures.insert(query_.measures.begin(), exact());
    query_.order = {{{Term::OfMeasure{0}}, random_.chance(70)}};
    query_.limit = random_.between(1, 5);
    if (query_.groups.size() > 1 && fancy(60)) query_.limit_per = {0};
    if (fancy(25)) query_.offset = random_.between(1, 2);
  }

  BoundQuestion listing() {
    const bool of_customers = subject_ == Subject::customers;
    query_.listing = parts_.table(of_customers ? "customers" : "orders");
    query_.distinct = random_.chance(25);
    const auto names =
        of_customers ? std::array{"customers.name", "customers.tier"} : std::array{"orders.channel", "customers"};
    for (const char* name : names) query_.columns.push_back({parts_.field(name)});
    if (random_.chance(30)) query_.columns.push_back({own_number()});
    if (random_.chance(25))
      query_.columns.push_back({parts_.field(of_customers && random_.chance(50) ? "orders.channel" : "products")});
    if (query_.distinct && random_.chance(50)) return query_;
    const Field plain = parts_.field(of_customers ? "customers.city" : "orders.freight");
    query_.order = {{{random_.chance(40) ? own_number() : plain}, random_.chance(50)}};
    // Amounts are sorted only within one currency.
    if (!of_customers && std::get<Field>(query_.order.front().term.of) == plain)
      query_.filters.push_back(parts_.is("orders.currency", {"CAD"}));
    if (random_.chance(60)) query_.limit = random_.chance(40) ? 1 : random_.between(2, 9);
    if (random_.chance(20)) query_.offset = random_.between(1, 3);
    if (query_.limit && !query_.distinct && !of_customers && random_.chance(40))
      query_.rows_per = {parts_.field(random_.chance(50) ? "customers" : "shops")};
    return query_;
  }

  BoundQuestion combination() {
    const Field shown = parts_.field(random_.chance(50) ? "customers" : "customers.city");
    const auto side = [&] {
      return BoundQuestion{.listing = parts_.table("customers"), .filters = {customer_filter()}, .columns = {{shown}}};
    };
    query_ = side();
    for (int count = random_.between(1, 3); count > 0; --count) {
      const auto op = static_cast<BoundQuestion::Combination::Op>(random_.below(3));
      query_.combined.push_back({op, std::make_shared<const BoundQuestion>(side())});
    }
    return query_;
  }

  // Figures of products, by or for the orders that they are in.
  BoundQuestion across_a_bridge() {
    const Function function =
        random_.pick(std::array{Function::sum, Function::sum, Function::average, Function::median});
    query_.measures = {parts_.aggregate(function, "products.weight"), parts_.count("products")};
    if (random_.chance(75))
      query_.groups = {{parts_.field(random_.pick(std::array{"shops", "customers.tier", "orders.channel"}))}};
    if (random_.chance(30)) query_.groups.push_back({parts_.field("categories")});
    if (random_.chance(60)) query_.filters = {parts_.is("customers", {"ada", "mei"})};
    return query_;
  }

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
