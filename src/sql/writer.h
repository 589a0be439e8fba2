// What the two halves of the printer share: a way to write pieces in a row, and the clauses that both of them print.
#pragma once

#include "sql/printer.h"

namespace martlet::sql {

class Writer {
 public:
  explicit Writer(Printer& printer) : printer_(printer) {}

  // Text, nodes, and lists of nodes, which get commas.
  void put(const auto&... pieces) { (one(pieces), ...); }
  // The same, but only if the node or list is there.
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

 protected:
  [[nodiscard]] Printer& printer() const { return printer_; }
  [[nodiscard]] bool speaks(Dialect dialect) const { return printer_.dialect() == dialect; }

 private:
  static bool present(const void* node) { return node != nullptr; }
  static bool present(const Name& name) { return !name.absent(); }
  static bool present(std::string_view text) { return !text.empty(); }
  template <class T>
  static bool present(List<T> items) {
    return !items.empty();
  }

  void one(std::string_view text) { printer_.write(text); }
  void one(const Name& name) { printer_.name(name); }
  void one(const Expr* expr) { printer_.expression(*expr); }
  void one(const Query* query) { printer_.query(*query); }
  void one(const OrderItem& item);
  void one(const FrameBound& bound);
  void one(const Window& window);
  template <class T>
  void one(List<T> items) {
    separated(items, ", ", [&](const T& item) { one(item); });
  }

  Printer& printer_;
};

}  // namespace martlet::sql
