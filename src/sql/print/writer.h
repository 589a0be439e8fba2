// A way to write pieces of SQL in a row, for the printer and for DuckDB's column names.
#pragma once

#include <string>
#include <string_view>

#include "sql/ast.h"
#include "sql/print/spellings.h"
#include "sql/rules/grammar.h"

namespace martlet::sql {

// An Output is a Printer, or has the same members.
template <class Output>
class Writer {
 public:
  explicit Writer(Output& output, std::string_view all_columns = "ALL") : output_(output), all_columns_(all_columns) {}

  // Text, nodes, and lists of nodes, which get commas.
  void put(const auto&... pieces) { (one(pieces), ...); }
  // The same, but only if the piece is there.
  void clause(std::string_view before, const auto& piece, std::string_view after = "") {
    if (present(piece)) put(before, piece, after);
  }
  void put_if(bool condition, std::string_view text) {
    if (condition) one(text);
  }
  template <class T>
  void separated(List<T> items, std::string_view separator, const auto& write_item) {
    for (const T& item : items) {
      put_if(&item != items.data(), separator);
      write_item(item);
    }
  }
  void dotted(List<Name> parts) {
    separated(parts, ".", [&](const Name& part) { one(part); });
  }
  void qualifier(List<Name> parts) {
    for (const Name& part : parts) put(part, ".");
  }

  void star(const Star& node) {
    qualifier(node.qualifier);
    put("*");
    clause(" EXCLUDE (", node.exclude, ")");
    clause(" REPLACE (", node.replace, ")");
    clause(" RENAME (", node.rename, ")");
  }

  void window(const Window& node) {
    if (node.name_only) return put(node.base);
    put("(");
    clause("", node.base, " ");
    clause("PARTITION BY ", node.partition_by, " ");
    clause("ORDER BY ", node.order_by, " ");
    if (!node.frame_unit.empty()) {
      node.end == nullptr ? put(node.frame_unit, " ", node.start)
                          : put(node.frame_unit, " BETWEEN ", node.start, " AND ", *node.end);
      clause(" EXCLUDE ", node.exclude);
    }
    if (output_.text().ends_with(' ')) output_.text().pop_back();
    put(")");
  }

 protected:
  [[nodiscard]] Output& output() const { return output_; }
  [[nodiscard]] const Syntax& has() const { return output_.dialect()->syntax; }

 private:
  static bool present(const void* node) { return node != nullptr; }
  static bool present(const Name& name) { return !name.absent(); }
  static bool present(std::string_view text) { return !text.empty(); }
  template <class T>
  static bool present(List<T> items) {
    return !items.empty();
  }

  void one(std::string_view text) { output_.write(text); }
  void one(const Name& name) { output_.name(name); }
  void one(const Expr* expr) { output_.expression(*expr); }
  void one(const Query* query) { output_.query(*query); }

  void one(const ColumnRef& column) { dotted(column.parts); }
  void one(const StarReplacement& item) { put(item.expr, " AS ", item.column); }
  void one(const StarRename& item) { put(item.from, " AS ", item.to); }
  void one(const OrderItem& item) {
    item.expr == nullptr ? put(all_columns_) : put(item.expr);
    put(spelling(item.direction), spelling(item.nulls));
  }
  void one(const FrameBound& bound) {
    clause("", bound.offset, " ");
    put(spelling(bound.kind));
  }
  void one(const Argument& argument) {
    clause("", argument.name, has().named_arguments);
    put(argument.value);
  }
  template <class T>
  void one(List<T> items) {
    separated(items, ", ", [&](const T& item) { one(item); });
  }

  Output& output_;
  std::string_view all_columns_;  // what ORDER BY ALL orders by
};

}  // namespace martlet::sql
