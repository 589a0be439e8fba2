// A bound query unfolded, so that each reading of a CTE is a thing of its own, and columns can be followed down to the
// tables that they come from.
//
// 1. A Frame is one reading of a Block, and a Source one Relation in one Frame. A CTE that nothing reads has no Frame.
// 2. A block is unfolded at most max_readings times, and a recursive CTE once. Later readings have no `inner`.
// 3. Frames are numbered parents first, so those under one frame are a range.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <unordered_map>

#include "bind/bound.h"
#include "sql/walk.h"

namespace martlet::bind {

inline constexpr std::size_t max_readings = 16;

struct Frame;

struct Source {
  const Relation* relation = nullptr;
  const Frame* frame = nullptr;
  const Frame* inner = nullptr;  // of a subquery or CTE
  std::uint32_t id = 0;
  bool only_filters = false;  // the right side of a semi or anti join

  [[nodiscard]] std::optional<mart::TableId> table() const {
    return relation->table != nullptr ? relation->table->id : std::nullopt;
  }
};

// One of the conditions that an AND joins, in a WHERE or in a join's ON.
struct Condition {
  const sql::Expr* expr = nullptr;
  const BoundJoin* join = nullptr;  // null for WHERE
};

struct Frame {
  explicit Frame(std::pmr::memory_resource* arena)
      : sources(arena), conditions(arena), branches(arena), subqueries(arena) {}

  const Block* block = nullptr;
  const Frame* parent = nullptr;
  const Source* reader = nullptr;  // the FROM item that reads it, or reads the set operation that it is a branch of
  const Frame* arm = nullptr;      // the one SELECT that all its rows come from; null for a UNION or VALUES
  Vector<Source> sources;
  Vector<Condition> conditions;
  Vector<const Frame*> branches;
  Vector<const Frame*> subqueries;  // those in its expressions
  std::uint32_t id = 0;
  std::uint32_t end = 0;  // past the last frame under it
  bool distinct = false;  // by DISTINCT, or a set operation without ALL

  [[nodiscard]] bool holds(const Frame& other) const { return id <= other.id && other.id < end; }
  // Whether one of its rows may stand for several that it read.
  [[nodiscard]] bool merges_rows() const {
    return distinct || block->aggregated || (arm && arm != this && arm->merges_rows());
  }
};

// A value in a frame: a column of a source, a computed expression, or neither where it is not known.
struct Term {
  const Frame* frame = nullptr;
  const sql::Expr* expr = nullptr;  // may be null for a column
  const Source* source = nullptr;
  std::size_t column = 0;

  static Term of(const Source& source, std::size_t column) { return {source.frame, nullptr, &source, column}; }

  template <class T>
  [[nodiscard]] const T* as() const {
    return source == nullptr && expr != nullptr ? expr->as<T>() : nullptr;
  }
  // The mart's column, if it is directly one.
  [[nodiscard]] std::optional<mart::ColumnId> column_id() const {
    const auto table = source != nullptr ? source->table() : std::nullopt;
    return table ? std::optional(mart::ColumnId{*table, column}) : std::nullopt;
  }
  [[nodiscard]] bool is_column(const Term& other) const {
    return source != nullptr && source == other.source && column == other.column;
  }
};

enum class Clause : std::uint8_t { output, from, join, where, group, having, qualify, order };

// The outermost expressions of a block's own clauses.
void for_each_expression(const Block& block, sql::Callback<void(const sql::Expr&, Clause)> visit);
// The PARTITION BY of a window, which may be that of a named one.
sql::List<const sql::Expr*> partition_of(const sql::Window& window, const Block& block);
// Whether it is a call of one of these functions.
bool is_call(const sql::Call* call, std::initializer_list<std::string_view> functions);

class Lineage {
 public:
  Lineage(const BoundQuery& query, std::pmr::memory_resource* arena);

  [[nodiscard]] const BoundQuery& query() const { return query_; }
  [[nodiscard]] std::pmr::memory_resource* arena() const { return arena_; }
  [[nodiscard]] sql::List<const Frame*> frames() const { return frames_; }
  [[nodiscard]] sql::List<const Frame*> frames_under(const Frame& frame) const;  // itself first
  [[nodiscard]] std::size_t readings(const Block& block) const;
  [[nodiscard]] std::size_t source_count() const { return source_count_; }

  // Select aliases and positions give what they stand for.
  [[nodiscard]] Term term(const Frame& frame, const sql::Expr& expr) const;
  [[nodiscard]] Term term(const Frame& frame, const Output& output) const;
  [[nodiscard]] static Term term(const Frame& frame, Slot slot);
  [[nodiscard]] const Frame* subquery(const Frame& frame, const sql::Expr& expr) const;

  // Follows a column down for as long as it has one definition: to a table, a computed value or a UNION.
  [[nodiscard]] Term resolve(Term term) const;
  // What a frame's result column is, in each branch that gives it rows.
  void for_each_definition(const Frame& frame, std::size_t column, sql::Callback<void(Term)> visit) const;
  // The columns of sources that a term names, outside its subqueries. `enter` may decline any other node.
  void for_each_column(Term term, sql::Callback<void(Term)> visit) const;
  void for_each_column(Term term, sql::Callback<void(Term)> visit, sql::Callback<bool(const sql::Expr&)> enter) const;
  // The columns of enclosing frames that a frame, or any under it, names.
  void for_each_outer_column(const Frame& frame, sql::Callback<void(Term)> visit) const;
  // Both kinds: all that a term reads from its own frame and those around it.
  void for_each_input(Term term, sql::Callback<void(Term)> visit) const;

 private:
  const Frame* unfold(const Block& block, const Frame* parent, const Source* reader);
  void unfold_sources(Frame& frame);

  const BoundQuery& query_;
  std::pmr::memory_resource* arena_;
  Vector<const Frame*> frames_;
  Vector<const Block*> subqueries_;  // ordered by parent, then by address
  std::pmr::unordered_map<const Block*, std::size_t> readings_;
  std::uint32_t source_count_ = 0;
};

}  // namespace martlet::bind
