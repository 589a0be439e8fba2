// Writes trees out field by field. The structured bindings stop compiling when a node gains a field.
#include "sql/shape.h"

#include <type_traits>

#include "base/text.h"
#include "sql/printer.h"

namespace martlet::test {
namespace {

using namespace sql;

class Shape {
 public:
  std::string text;

  void add(std::string_view value) { text += cat(value.size(), ':', value); }
  void add(const Name& name) { fields(name.text, name.quote); }
  void add(const TypeName& type) { add(type.text); }
  void add(const Expr& expr) { fields(expr.node, expr.parenthesized); }
  void add(const TableRef& table) { fields(table.node, table.alias, table.column_aliases, table.parenthesized); }
  void add(const Query& query) { fields(query.recursive, query.ctes, query.body, query.order_by, query.limit); }
  template <class T>
  void add(const T* node) {
    node == nullptr ? fields() : fields(*node);
  }
  template <class T>
  void add(List<T> items) {
    for (const T& item : items) fields(item);
  }
  template <class... Kinds>
  void add(const std::variant<Kinds...>& choice) {
    std::visit([&](const auto& node) { fields(choice.index(), node); }, choice);
  }
  template <class T>
  void add(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      text += std::to_string(static_cast<int>(value));
    } else {
      add_struct(value);
    }
  }

 private:
  template <class T, class... Kinds>
  static constexpr bool among = (std::is_same_v<T, Kinds> || ...);

  void fields(const auto&... values) {
    text += '(';
    ((add(values), text += ' '), ...);
    text += ')';
  }

  template <class T>
  void add_struct(const T& node) {
    if constexpr (among<T, ColumnRef, Parameter, NamedTable, sql::Values, Bracketed>) {
      const auto& [a] = node;
      fields(a);
    } else if constexpr (among<T, FrameBound, Literal, TypedLiteral, Interval, StarReplacement, StarRename, Unary,
                               Logical, Subquery, When, Collate, sql::Field, DerivedTable, SelectItem, NamedWindow,
                               SetOperation>) {
      const auto& [a, b] = node;
      fields(a, b);
    } else if constexpr (among<T, OrderItem, sql::Is, sql::Case, Cast, Argument, Collection, Lambda, TableFunction>) {
      const auto& [a, b, c] = node;
      fields(a, b, c);
    } else if constexpr (among<T, Star, Binary, Comprehension, SetStep, Cte, Limit>) {
      const auto& [a, b, c, d] = node;
      fields(a, b, c, d);
    } else if constexpr (among<T, Between, Like, In, Subscript>) {
      const auto& [a, b, c, d, e] = node;
      fields(a, b, c, d, e);
    } else if constexpr (among<T, Quantified>) {
      const auto& [a, b, c, d, e, f] = node;
      fields(a, b, c, d, e, f);
    } else if constexpr (among<T, Join>) {
      const auto& [a, b, c, d, e, f, g] = node;
      fields(a, b, c, d, e, f, g);
    } else if constexpr (among<T, Window>) {
      const auto& [a, b, c, d, e, f, g, h] = node;
      fields(a, b, c, d, e, f, g, h);
    } else if constexpr (among<T, Select>) {
      const auto& [a, b, c, d, e, f, g, h, i, j, k] = node;
      fields(a, b, c, d, e, f, g, h, i, j, k);
    } else {
      const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = node;
      fields(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
    }
  }
};

class Bracketer : public Rewriter {
  bool expression(const Expr& expr, Printer& printer) override {
    const bool operation = expr.as<Unary>() || expr.as<Binary>() || expr.as<Logical>() || expr.as<Is>() ||
                           expr.as<Between>() || expr.as<Like>() || expr.as<In>() || expr.as<Quantified>() ||
                           expr.as<Collate>();
    if (!operation || expr.parenthesized) return false;
    Expr copy = expr;
    copy.parenthesized = true;
    printer.expression(copy);
    return true;
  }
};

class Limiter : public Rewriter {
 public:
  Limiter(const Query& target, std::int64_t count) : target_(target), count_(count) {}
  std::int64_t limit(const Query& query) override { return &query == &target_ ? count_ : -1; }

 private:
  const Query& target_;
  std::int64_t count_;
};

}  // namespace

std::string shape_of(const Query& query) {
  Shape shape;
  shape.add(query);
  return shape.text;
}

std::string fully_bracketed(const Tree& tree) {
  Bracketer bracketer;
  return print(*tree.query, tree.dialect, &bracketer);
}

std::string with_limit(const Tree& tree, std::int64_t count) {
  Limiter limiter(*tree.query, count);
  return print(*tree.query, tree.dialect, &limiter);
}

}  // namespace martlet::test
