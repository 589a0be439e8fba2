// What the checks share about one query. All but the list of sites is worked out only when a check asks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "bind/grain.h"
#include "bind/lineage.h"
#include "meaning/meaning.h"

namespace martlet::meaning {

using bind::Clause;
using bind::Frame;
using bind::Grain;
using bind::is_call;
using bind::Source;
using bind::Term;
using bind::Vector;

inline constexpr std::size_t max_findings_per_code = 10;
// Values computed from values are followed this far, and no further.
inline constexpr int max_trace_depth = 200;

// An expression with operands, in one frame.
struct Site {
  const Frame* frame = nullptr;
  const sql::Expr* expr = nullptr;
  const Site* parent = nullptr;
  Clause clause = Clause::output;

  template <class T>
  [[nodiscard]] const T* as() const {
    return expr->as<T>();
  }
  [[nodiscard]] Term term() const { return {frame, expr}; }
};

// How a column is used, in its own frame or through any that reads it.
enum class Use : std::uint8_t {
  compared = 1,   // by a comparison, BETWEEN, IN, LIKE, a simple CASE or USING
  consulted = 2,  // by any other condition, or by an aggregate
  grouped = 4,    // by GROUP BY or PARTITION BY
};

class Analysis final : private bind::Pins {
 public:
  Analysis(const bind::BoundQuery& query, const Context& context, std::pmr::memory_resource* arena);

  [[nodiscard]] const mart::Mart& mart() const { return context_.policy.mart(); }
  [[nodiscard]] const policy::Policy& policy() const { return context_.policy; }
  [[nodiscard]] Lookup& lookup() const { return context_.lookup; }
  [[nodiscard]] std::string_view question() const { return context_.question; }
  [[nodiscard]] Dialect dialect() const { return lineage_.query().dialect(); }
  [[nodiscard]] std::pmr::memory_resource* arena() const { return lineage_.arena(); }
  [[nodiscard]] const bind::Lineage& lineage() const { return lineage_; }

  [[nodiscard]] sql::List<const Site*> sites() const { return sites_; }
  [[nodiscard]] sql::List<const Site*> sites_of(const Frame& frame) const;
  [[nodiscard]] sql::List<const Site*> aggregates() const { return aggregates_; }  // those with OVER too
  [[nodiscard]] sql::List<const Source*> tables() const { return tables_; }
  [[nodiscard]] sql::List<const Source*> tables_under(const Frame& frame) const;
  // Whether the query reads a table that has such a column: the early exit of most checks.
  [[nodiscard]] bool reads_column(const auto& wanted) const {
    return std::ranges::any_of(
        tables_read_, [&](mart::TableId id) { return std::ranges::any_of(mart().tables[id].columns, wanted); });
  }

  // A null expression, such as a call's missing argument, gives a term that is not known.
  [[nodiscard]] Term term(const Frame& frame, const sql::Expr* expr) const {
    return expr != nullptr ? lineage_.term(frame, *expr) : Term{&frame};
  }
  [[nodiscard]] Term resolved(const Frame& frame, const sql::Expr* expr) const {
    return lineage_.resolve(term(frame, expr));
  }
  // The text of a string, SQLite's double-quoted ones and typed ones included, or of a number, under any cast.
  [[nodiscard]] std::optional<std::string_view> literal(Term term) const;
  // The tables' columns that a term is computed from in the same row: not those under an aggregate or a subquery.
  Vector<Term> table_columns(Term term);

  Grain& grain(const Frame& frame);
  // What is the same in all the rows that an aggregate folds together.
  Grain::Facts groups(const Site& aggregate);
  // Whether the given facts fix all these columns of a source.
  bool fixes(Grain& grain, const Grain::Facts& given, const Source& source, sql::List<std::size_t> columns) const;
  [[nodiscard]] bool pinned(mart::ColumnId column) const override;
  bool is_used(Term column, std::initializer_list<Use> uses);

  // Takes steps from an allowance in proportion to the query's size. Definitions can double at each level of a
  // query, so whatever follows them must stop when this says no.
  bool spend(std::size_t steps = 1);

  // ---- Messages. They may name only what `may_name` allows, and quote only the caller's own text. ----
  [[nodiscard]] bool may_name(mart::ColumnId column) const;
  [[nodiscard]] std::string name(mart::ColumnId column) const { return mart().full_name(column); }
  [[nodiscard]] std::string written(const sql::Expr& expr) const;                     // shortened if long
  [[nodiscard]] std::string spelled(const Source& source, std::size_t column) const;  // as SQL: alias.column
  [[nodiscard]] static std::string called(const Source& source);
  [[nodiscard]] std::string join_condition(const mart::Join& join) const;  // empty if it may not be named

  void begin(std::string_view code);
  void report(sql::Span span, std::string message, std::vector<std::string> suggestions = {});
  // Whether the current check has said enough, and should stop.
  [[nodiscard]] bool full() const;
  std::vector<Finding> take_findings();

 private:
  void collect(const Frame& frame, const sql::Expr& expr, const Site* parent, Clause clause);
  void mark_uses();
  void mark_site(const Site& site);
  void mark(Term term, Use use);

  const Context& context_;
  bind::Lineage lineage_;
  Vector<const Site*> sites_;
  Vector<const Site*> aggregates_;
  Vector<const Source*> tables_;
  Vector<mart::TableId> tables_read_;  // each once
  Vector<Grain*> grains_;              // by frame
  Vector<Vector<std::uint8_t>> uses_;  // by source and column, as far as any is used; empty until they are marked
  std::size_t allowance_ = 0;

  std::vector<Finding> findings_;
  std::string_view code_;
  std::size_t first_of_code_ = 0;
  std::size_t reports_ = 0;
};

// Whether a site compares a value with others: a comparison, BETWEEN, IN, ANY or LIKE.
bool is_test(const sql::Expr& expr);
// The first argument of a call; null for none, and for a star.
const sql::Expr* first_argument(const sql::Call& call);

}  // namespace martlet::meaning
