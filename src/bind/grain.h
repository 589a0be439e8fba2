// The grain of the rows that a frame reads: what fixes what, among their values and the rows of their sources.
//
// 1. A Fact is something that may be the same throughout a set of rows: a value, or which row of a source was read.
// 2. Rules between facts come from keys, equalities, GROUP BY, DISTINCT, LIMIT 1 and row_number() = 1, in the frame's
//    FROM and WHERE and in all that they read. The frame's own grouping, QUALIFY and LIMIT act later, and give none.
// 3. In doubt, a thing is fixed: an outer join's equalities hold, a cast loses nothing, a label names one row, and
//    once a fixed amount of work is spent, everything is. So "not fixed" is the answer that can be relied on.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "bind/lineage.h"
#include "mart/mart.h"

namespace martlet::bind {

// The columns that hold one value in all of a caller's rows.
class Pins {
 public:
  virtual ~Pins() = default;
  [[nodiscard]] virtual bool pinned(mart::ColumnId column) const = 0;
};

// What a CASE or a FILTER asks of the rows that it picks: `test`, or with a simple CASE, `test = equals`.
struct Proviso {
  Term test;
  const sql::Expr* equals = nullptr;
};

class Grain {
 public:
  using Fact = std::uint32_t;
  using Facts = Vector<Fact>;

  Grain(const Lineage& lineage, const Frame& frame, const mart::Mart& mart, const Pins& pins);

  [[nodiscard]] Facts no_facts() const { return Facts(lineage_.arena()); }
  Fact value(Term term);
  Fact row(const Source& source);
  Fact holds(const Proviso& proviso);
  // Whether rows that agree on all that is given agree on `wanted`.
  bool fixes(std::span<const Fact> given, Fact wanted);

  // Whether a source's row fixes those of all the sources beside it, so that no join repeats it.
  bool is_finest(const Source& source);

  // Whether conditions make two values equal, directly or through others.
  bool equal(Term a, Term b);
  // Whether a condition equates it with another column.
  bool is_joined(Term term);
  // Whether an anti-join keeps only the rows in which this source found no match.
  [[nodiscard]] bool is_absent(const Source& source) const;
  // The mart's tables that the rules take in, those of IN and EXISTS included.
  [[nodiscard]] std::span<const Source* const> tables() const { return tables_; }

  // A term without the casts and functions around it that keep different values apart.
  [[nodiscard]] Term unwrapped(Term term) const;

 private:
  static constexpr Fact always = 0;
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Node {
    std::uint32_t first_use = none;
    Fact representative = 0;  // of the values that are equal to it
    bool joined = false;
    bool known = false;
  };
  struct Rule {
    Fact conclusion = 0;
    std::uint32_t premises = 0;
    std::uint32_t missing = 0;
  };
  struct Use {  // of a fact as a premise
    std::uint32_t rule = 0;
    std::uint32_t next = none;
  };
  enum class Kind : std::uint8_t { column, row, expression, result, output, proviso };

  // Facts and rules (grain.cpp)
  Fact fact(Kind kind, std::uint64_t key, bool* is_new = nullptr);
  Fact result(const Frame& frame);  // which row the frame made, before DISTINCT and LIMIT
  Fact output(const Frame& frame);  // and after
  void add_rule(std::span<const Fact> premises, Fact conclusion);
  void add_rule(std::initializer_list<Fact> premises, Fact conclusion);
  Fact representative(Fact fact);
  void close(std::span<const Fact> given);
  void define_column(Term column, Fact fact);
  void define_expression(Term term, Fact fact);
  [[nodiscard]] std::uint64_t fingerprint(const Frame& frame, const sql::Expr& expr) const;
  Facts values(const Frame& frame, sql::List<const sql::Expr*> expressions);

  // Where the rules come from (grain_rules.cpp)
  void add_input(const Frame& frame);
  void add_frame(const Frame& frame);
  void add_select(const Frame& frame);
  void add_source(const Source& source);
  void add_table(const Source& source, mart::TableId table);
  void add_join(const Frame& frame, const BoundJoin& join);
  [[nodiscard]] bool restricts(const Frame& frame, const Condition& condition) const;
  void add_condition(Term condition, Fact premise);
  void add_comparison(const Frame& frame, const sql::Binary& comparison, Fact premise);
  void add_logical(const Frame& frame, const sql::Logical& logical, Fact premise);
  void add_membership(Term condition, const sql::Expr& operand, Fact premise);
  void add_null_test(Term operand, Fact premise);
  void add_equality(Term left, Term right, Fact premise);
  void add_first_rank(Term rank, Fact premise);

  const Lineage& lineage_;
  const Frame& frame_;
  const mart::Mart& mart_;
  const Pins& pins_;
  std::pmr::unordered_map<std::uint64_t, Fact> facts_;
  Vector<Node> nodes_;
  Vector<Rule> rules_;
  Vector<Use> uses_;
  Vector<const Source*> tables_;
  Vector<const Source*> absent_;
  Facts pending_;  // known, with their consequences still to draw
  Facts closed_over_;

  std::size_t work_ = 0;
};

}  // namespace martlet::bind
