// A query whose names have been resolved.
//
// 1. Every Query in the tree has one Block, and every table, subquery or function in a FROM one Relation.
// 2. A CTE has one Block however often it is read; each reading is a Relation of its own. In a recursive CTE, such a
//    Relation leads back to an enclosing Block, and is marked `recursive`: a pass that follows it must not loop.
// 3. Every ColumnRef has a Binding.
// 4. Reading CTEs as often as they are named takes at most max_expansion (binder.h) steps, and goes no deeper than
//    max_depth, so passes may follow Relation::block without keeping a memo.
// 5. It is immutable. It shares the tree, and borrows the catalog.
#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "bind/catalog.h"
#include "sql/ast.h"

namespace martlet::bind {

template <class T>
using Vector = std::pmr::vector<T>;  // in the BoundQuery's arena

struct Block;

struct Relation {
  const sql::TableRef* syntax = nullptr;
  const Block* owner = nullptr;
  std::string_view alias;               // what qualifies its columns; may be empty
  const CatalogTable* table = nullptr;  // a table: column i is table->columns[i]
  const Block* block = nullptr;         // a subquery or CTE: column i is block->outputs[i]
  const sql::Cte* cte = nullptr;        // with `block`. A table function has none of the three.
  sql::List<std::string_view> renamed;  // column names that differ from those, by position; an empty one does not
  std::string_view name_tags;           // tag_of each column's name; empty if there are too many to scan
  bool recursive = false;
  bool nullable = false;  // an outer join may fill it with nulls

  [[nodiscard]] std::size_t column_count() const;
  [[nodiscard]] std::string_view column_name(std::size_t column) const;
};

// A column of one FROM item.
struct Slot {
  const Relation* relation = nullptr;
  std::size_t column = 0;

  explicit operator bool() const { return relation != nullptr; }
  bool operator==(const Slot&) const = default;
};

// A result column of a block, by its alias or its position.
struct OutputRef {
  const Block* block = nullptr;
  std::size_t index = 0;
};
// A table's name used as a value: all of its row.
struct WholeRow {
  const Relation* relation = nullptr;
};
// SQLite reads a double-quoted word that names nothing as a string.
struct QuotedString {
  std::string_view text;
};
// A lambda's parameter, a rowid, or a field of a struct column (`of`).
struct Opaque {
  Slot of;
};
// A name that USING merged is bound to the left side's column, or the right side's in a RIGHT JOIN.
using Binding = std::variant<std::monostate, Slot, OutputRef, WholeRow, QuotedString, Opaque>;

struct Output {
  std::string_view name;            // as the engine would name it
  const sql::Expr* expr = nullptr;  // null for a column of a star, of VALUES, or of a set operation
  Slot slot;                        // set if it is nothing but a column of a FROM item
  bool aliased = false;
  bool masked = false;  // it carries a mask in place of values
};

struct BoundJoin {
  const sql::Join* syntax = nullptr;
  sql::Span span;
  // Block::relations[begin, middle) are its left side, and [middle, end) its right.
  std::size_t begin = 0;
  std::size_t middle = 0;
  std::size_t end = 0;
  sql::List<std::pair<Slot, Slot>> equated;  // by USING or NATURAL
};

struct Block {
  enum class Role : std::uint8_t { root, cte, derived, branch, scalar, exists, in };  // `in` covers ANY and ALL

  explicit Block(std::pmr::memory_resource* arena)
      : outputs(arena), relations(arena), joins(arena), group_by(arena), aggregates(arena), branches(arena) {}

  const sql::Query* query = nullptr;
  const sql::Select* select = nullptr;  // null for VALUES, a set operation or a bracketed query
  const Block* parent = nullptr;        // the block that it is written in
  Role role = Role::root;
  Vector<Output> outputs;

  Vector<const Relation*> relations;  // in the order written
  Vector<BoundJoin> joins;            // inner ones first
  // What it groups by, with positions, aliases and ALL resolved, and the members of ROLLUP, CUBE and GROUPING SETS.
  Vector<Output> group_by;
  Vector<const sql::Expr*> aggregates;  // its aggregate calls, in any clause; not those with OVER
  bool aggregated = false;              // it has GROUP BY, HAVING or an aggregate
  bool grouping_sets = false;

  Vector<const Block*> branches;  // of a set operation, in order; or the one query in brackets
};

inline std::size_t Relation::column_count() const {
  if (table != nullptr) return table->columns.size();
  return block != nullptr ? block->outputs.size() : renamed.size();
}

inline std::string_view Relation::column_name(std::size_t column) const {
  if (column < renamed.size() && !renamed[column].empty()) return renamed[column];
  if (table != nullptr) return table->columns[column].name;
  return block != nullptr ? block->outputs[column].name : "";
}

class BoundQuery {
 public:
  struct State;
  explicit BoundQuery(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  [[nodiscard]] const sql::Tree& tree() const;
  [[nodiscard]] Dialect dialect() const { return tree().dialect; }
  [[nodiscard]] const Block& root() const;
  [[nodiscard]] sql::List<const Block*> blocks() const;  // all, each after those that it reads or holds
  // For a ColumnRef, or a position in GROUP BY or ORDER BY; std::monostate for anything else.
  [[nodiscard]] const Binding& binding(const sql::Expr& expr) const;
  // The block of the subquery directly under an expression, or null.
  [[nodiscard]] const Block* subquery(const sql::Expr& expr) const;
  // The FROM item's column that an expression is, directly or through a select alias; empty if it is anything else.
  [[nodiscard]] Slot slot(const sql::Expr& expr) const;
  // Each column of a catalog table that the query names, or that a star or a whole row takes in.
  [[nodiscard]] sql::List<Slot> columns_read() const;

 private:
  std::shared_ptr<const State> state_;
};

// Follows a column down through subqueries and CTEs for as long as it is passed on unchanged. It ends at a catalog
// table, or at a computed column, a set operation, VALUES or a function.
Slot origin(Slot slot);
// The mart's column, if the slot is directly one.
std::optional<mart::ColumnId> mart_column(Slot slot);

}  // namespace martlet::bind
