// The binding pass. Private to this module; its methods are in queries.cpp, from.cpp, names.cpp, expressions.cpp and
// masks.cpp.
//
// 1. Denied and hidden columns take no part in resolution, so a name means what it would in the caller's smaller
//    database. A denied one is noticed only to say why a name found nothing.
// 2. Column names are printed as they were written, so the engine resolves them again. Were it to differ from this
//    pass, it would still find only what the scoped tables project. Table names are different: they are printed from
//    what is decided here.
// 3. Wherever an engine would read an unknown name as a function call, as PostgreSQL does `t.f`, the name is refused.
// 4. A refusal is thrown, and caught in bind().
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "bind/name_index.h"
#include "bind/state.h"
#include "sql/refusal.h"
#include "sql/rules/grammar.h"
#include "sql/rules/names.h"

namespace martlet::bind {

// A relation, or a join of two.
struct FromItem {
  const sql::TableRef* syntax = nullptr;
  std::string_view alias;
  const Relation* relation = nullptr;
  const FromItem* left = nullptr;
  const FromItem* right = nullptr;
  sql::List<std::pair<Slot, Slot>> equated;

  [[nodiscard]] const sql::Join& join() const { return *syntax->as<sql::Join>(); }
};

// What it takes to expand a CTE or a select alias where it is read.
struct Cost {
  std::size_t work = 0;
  std::size_t depth = 0;
};

// One level of the names that an expression can see.
struct Scope {
  const Scope* parent = nullptr;
  Block* block = nullptr;
  const FromItem* from = nullptr;
  sql::List<sql::Name> parameters;        // of a lambda
  const Vector<Cost>* aliases = nullptr;  // set where the block's select aliases are visible; one for each output
  bool outputs_first = false;             // in ORDER BY, a result column's name comes before a table's
};

// One WITH clause.
struct CteScope {
  struct Entry {
    Block* block = nullptr;  // null until it is bound
    bool done = false;
    bool read = false;
    Cost cost;
  };
  const CteScope* parent = nullptr;
  const sql::Query* query = nullptr;
  const Scope* outer = nullptr;
  Block* owner = nullptr;
  Entry* entries = nullptr;
  std::size_t visible = 0;  // how many of them, from the first
};

// The columns that a name finds in one scope.
struct Found {
  Slot first;
  Slot second;  // makes it ambiguous
  Slot denied;
};

class Pass {
 public:
  Pass(BoundQuery::State& state, const Catalog& catalog);
  void run();

 private:
  // queries.cpp
  Block& new_block(const sql::Query& query, Block::Role role, const Block* parent);
  Block& bind_query(const sql::Query& query, Block::Role role, const Block* parent, const Scope* outer);
  void fill_block(Block& block, const Scope* outer);
  void bind_cte(const CteScope& with, std::size_t index);
  void bind_select(Block& block, const Scope* outer);
  void bind_item(const sql::SelectItem& item, const Scope& scope);
  void bind_group(const sql::Expr& expr, const Scope& scope, const Scope& with_aliases);
  void bind_values(Block& block, const sql::Values& values, const Scope* outer);
  void bind_set_operation(Block& block, const sql::SetOperation& operation, const Scope* outer);
  void bind_outer_order(Block& block, const Scope* outer);
  void bind_order(const sql::Expr& expr, const Scope& scope);
  bool bind_position(const sql::Expr& expr, const Block& block);

  // from.cpp
  const FromItem& bind_from(const sql::TableRef& table, Block& block, const Scope* outer, const Scope* lateral);
  const FromItem& bind_join(const sql::TableRef& table, Block& block, const Scope* outer, const Scope* lateral);
  void bind_named(Relation& relation, const sql::NamedTable& named);
  bool bind_to_cte(Relation& relation, const sql::Name& name);
  void bind_function(Relation& relation, const sql::TableFunction& function, const Scope& scope);
  void name_columns(Relation& relation);
  std::string_view name_tags(const Relation& relation);
  sql::List<std::pair<Slot, Slot>> equate(const FromItem& source);
  [[noreturn]] void refuse_table(const sql::NamedTable& named, sql::Span span);

  // names.cpp
  Binding resolve(sql::List<sql::Name> parts, const Scope& scope);
  Binding resolve_bare(const sql::Name& name, const Scope& scope);
  Binding resolve_qualified(sql::List<sql::Name> qualifier, const sql::Name& name, const Scope& scope);
  Binding find_output(const sql::Name& name, const Scope& scope, bool aliased_only);
  Slot choose(const Found& found, const sql::Name& name);
  void find_column(const FromItem& source, const sql::Name& name, Found& found);
  void find_column(const FromItem& source, const sql::Name& name, char tag, Found& found);
  void find_sources(const FromItem& source, sql::List<sql::Name> qualifier, Vector<const FromItem*>& sources);
  void all_columns(const FromItem& source, Vector<Slot>& slots, Access wanted = Access::masked);
  Vector<Slot> star_columns(const sql::Expr& expr, const Scope& scope);
  void expand_star(const sql::Expr& expr, const Scope& scope);
  bool expand_plain_star(const sql::Expr& expr, const Scope& scope);
  void read_whole_row(const Relation& relation, sql::Span span);
  void read(Slot slot);
  static bool may_have_fields(Slot slot);
  [[noreturn]] void refuse_column(sql::List<sql::Name> parts, const Scope& scope);
  [[noreturn]] static void refuse_denied(Slot slot, sql::Span span);

  // expressions.cpp
  void bind_expression(const sql::Expr* expr, const Scope& scope);
  void bind_node(const sql::Expr& expr, const Scope& scope);
  void bind_children(const sql::Expr& expr, const Scope& scope);
  void bind_call(const sql::Expr& expr, const sql::Call& call, const Scope& scope);
  void bind_call_qualifier(const sql::Call& call, const Scope& scope);
  void read_if_column(const sql::Name& name, const Scope& scope);
  [[nodiscard]] bool is_system_schema(const sql::Name& name) const;
  void check_type(const sql::TypeName& type) const;
  void refuse_if_redefined(const sql::Call& call) const;
  [[nodiscard]] bool added_function(std::string_view function) const;

  // masks.cpp
  [[nodiscard]] bool masked(const sql::Expr& expr) const;
  static bool masked(Slot slot);
  static bool masked(const Binding& binding);
  void refuse_if_masked(const sql::Expr& expr) const;
  void check_masks_kept_apart(const Vector<Output>& columns, std::string_view clause, sql::Span span);
  [[noreturn]] static void refuse_mask(std::string_view column, sql::Span span);

  // binder.cpp
  [[noreturn]] static void refuse(sql::Reason reason, std::string message, sql::Span span,
                                  std::vector<std::string> suggestions = {});
  void spend(Cost cost, sql::Span span);
  std::string_view keep(std::string_view text);
  std::string_view defined(const sql::Name& name);  // the name as the engine stores it
  void refuse_lookalikes(sql::List<sql::Name> parts, const Scope& scope);

  // What `work` spends, as the cost of reading its result again.
  Cost measure(const auto& work) {
    const Cost before{work_, std::exchange(deepest_, depth_)};
    work();
    const Cost cost{work_ - before.work, deepest_ - depth_};
    deepest_ = std::max(deepest_, before.depth);
    return cost;
  }
  template <class T>
  T& make(auto&&... arguments) {
    return *std::pmr::polymorphic_allocator<>(arena_).new_object<T>(arguments...);
  }
  template <class T>
  Vector<T>& make_vector() {
    return make<Vector<T>>();
  }

  static constexpr std::size_t block_depth = 8;  // a query's frames take about this many expressions' stack
  static constexpr std::size_t block_work = 20;

  BoundQuery::State& state_;
  std::pmr::memory_resource* arena_;
  const Catalog& catalog_;
  Dialect dialect_;
  const sql::Names& rules_ = dialect_->names;
  const CteScope* ctes_ = nullptr;
  NameIndex names_;
  Vector<const FromItem*> sources_{arena_};                             // scratch for resolve_qualified
  std::pmr::unordered_map<const Block*, Scope> branch_scopes_{arena_};  // for the ORDER BY of a set operation
  std::size_t work_ = 0;
  std::size_t searched_ = 0;  // FROM items looked into for a name
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
};

Access access_of(Slot slot);

}  // namespace martlet::bind
