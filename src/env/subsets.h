// Smaller databases, made without writing anything: a query is rewritten to read only some of the rows.
//
//   SELECT sum(price) FROM items
//
//   SELECT sum(price) FROM (SELECT * FROM main.items WHERE NOT coalesce(order_id IN
//     (SELECT id FROM main.orders WHERE hash(id, 7) % 100 >= 60), FALSE)) AS items
//
// A subset drops rows of one table, and every row that leads to one of them along a join of the mart or a foreign key.
// So keys stay unique, and no row loses its parent, unless that is in its own table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bind/bound.h"
#include "db/database.h"
#include "mart/mart.h"
#include "sql/splice.h"

namespace martlet::env {

using Tables = std::vector<std::size_t>;  // indexes into db::Schema::tables

// Each place where the query names a table, and not a CTE.
std::vector<const bind::Relation*> stored_relations(const bind::BoundQuery& query);

// Whether each of its columns is a table's own, or the least or greatest of one.
bool shows_stored_values(const bind::BoundQuery& query);

// Puts `text` in the place of such a table's name. Its columns go by the same qualifier as before.
sql::Splice standing_for(const bind::Relation& relation, std::string text, const sql::Tree& tree);

struct Subset {
  std::size_t table = 0;
  int percent = 0;  // of its rows stay, about
  std::uint32_t salt = 0;
  std::string condition;  // if given, the rows that meet it are dropped, and no others
};

// Immutable, and may be shared between threads. It borrows the mart, and the catalog that queries are bound to.
class Subsets {
 public:
  Subsets(const mart::Mart& mart, const bind::Catalog& physical, db::Database& database);

  [[nodiscard]] Tables tables_read(const bind::BoundQuery& query) const;
  // Those whose subsets reach any of `tables`: these themselves, and then their parents, the nearest first.
  [[nodiscard]] Tables with_ancestors(Tables tables) const;
  // Drops the rows that hold a value of `row`, which the query gave, so that it must give another. Nothing unless one
  // of its columns is a table's own text or integer, or the least or greatest of them.
  [[nodiscard]] std::optional<Subset> without_source_of(const Row& row, const bind::BoundQuery& query) const;
  // For each parent that the query reads apart from a child among `children`: SQL that finds a row with no such child.
  [[nodiscard]] std::vector<std::string> searches_for_childless(const bind::BoundQuery& query,
                                                                const Tables& children) const;
  [[nodiscard]] std::string rewrite(const bind::BoundQuery& query, const Subset& subset) const;

 private:
  struct Link {
    std::size_t child = 0;
    std::size_t parent = 0;
    std::string child_columns;
    std::string parent_columns;
    bool operator==(const Link&) const = default;
  };

  void link(std::size_t child, const std::vector<std::string>& from, std::size_t parent,
            const std::vector<std::string>& to);
  [[nodiscard]] std::size_t table_of(const bind::Relation& relation) const;
  [[nodiscard]] std::string name_of(std::size_t table) const;
  [[nodiscard]] std::string lot_of(const Subset& subset) const;
  [[nodiscard]] std::string dropped(Tables path, const Subset& subset) const;

  const mart::Mart& mart_;
  const bind::Catalog& physical_;
  std::vector<Link> links_;
  Tables without_rowid_;
};

}  // namespace martlet::env
