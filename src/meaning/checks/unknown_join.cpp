// unknown_join: a join on unrelated columns, or with no condition.
//
//   flags        SELECT count(*) FROM parcels p JOIN depots d ON p.id = d.id
//   lets pass    SELECT count(*) FROM parcels p JOIN vans v ON p.depot_id = v.depot_id
#include <algorithm>
#include <numeric>

#include "meaning/checks.h"
#include "meaning/vocabulary.h"

namespace martlet::meaning {
namespace {

using mart::ColumnId;

// A column, and all that it refers to along declared joins.
std::vector<ColumnId> referents(const mart::Mart& mart, ColumnId column) {
  std::vector<ColumnId> found{column};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const mart::Join& join : mart.joins) {
      for (std::size_t i = 0; join.from == found[next].table && i < join.from_columns.size(); ++i) {
        const ColumnId parent{join.to, join.to_columns[i]};
        if (join.from_columns[i] == found[next].column && !std::ranges::contains(found, parent))
          found.push_back(parent);
      }
    }
  }
  return found;
}

// Whether the mart knows what a column identifies.
bool identifies(const mart::Mart& mart, ColumnId column) {
  return is_foreign_key(mart, column) ||
         std::ranges::contains(mart.tables[column.table].unique_keys, std::vector{column.column});
}

// The join of one table to the other that the caller may be told of; empty if there is none.
std::string declared_join(const Analysis& analysis, mart::TableId a, mart::TableId b) {
  for (const mart::Join& join : analysis.mart().joins) {
    if (std::minmax(join.from, join.to) != std::minmax(a, b)) continue;
    if (std::string condition = analysis.join_condition(join); !condition.empty()) return condition;
  }
  return "";
}

// Whether `a` is named for the other's table, or shares a telling word with the other column.
bool is_named_for(const mart::Mart& mart, ColumnId a, ColumnId b) {
  const std::string other = cat(mart.tables[b.table].name, " ", mart.column(b).name);
  return std::ranges::any_of(name_words(mart.column(a).name), [&](const std::string& word) {
    return !has_word(word, {"id", "key", "code", "name", "no", "number"}) && mentions(other, word);
  });
}

// Whether `a` spells out the other column with its table, as van_plate does vans.plate.
bool spells_out(const mart::Mart& mart, ColumnId a, ColumnId b) {
  const std::string& name = mart.column(a).name;
  return mentions(name, mart.tables[b.table].name) && mentions(name, mart.column(b).name);
}

// The same name on both sides, and that of an identifier rather than of a category.
bool is_same_identifier(const mart::Column& a, const mart::Column& b) {
  return iequals(a.name, b.name) && a.values.empty() && b.values.empty() &&
         has_word(a.name, {"id", "key", "code", "number"});
}

bool stands_apart(const mart::Mart& mart, mart::TableId table) {
  return std::ranges::none_of(mart.joins,
                              [&](const mart::Join& join) { return join.from == table || join.to == table; });
}

// Whether a column that the mart knows nothing of holds a key's values: by its name, or for text by its rows.
bool may_refer_to(const Analysis& analysis, ColumnId column, ColumnId key) {
  constexpr std::size_t most_sampled = 50, most_keys = 20'000;
  const mart::Mart& mart = analysis.mart();
  if (identifies(mart, column) || mart.column(column).type != mart.column(key).type ||
      !std::ranges::contains(mart.tables[key.table].unique_keys, std::vector{key.column}))
    return false;
  if (has_word(mart.column(column).name, {"id", "by", "key", "ref"})) return true;
  if (mart.column(column).type != Type::text || !analysis.may_name(column) || !analysis.may_name(key)) return false;
  const auto sample = analysis.lookup().values(column, most_sampled);
  const auto keys = sample ? analysis.lookup().values(key, most_keys) : std::nullopt;
  return keys && 2 * std::ranges::count_if(*sample, [&](const std::string& one) {
                   return std::ranges::contains(*keys, one);
                 }) > std::ssize(*sample);
}

// A mart may leave joins out, so names count in a join's favour, and so does the mart's silence about its tables.
bool may_be_undeclared(const Analysis& analysis, ColumnId a, ColumnId b) {
  const mart::Mart& mart = analysis.mart();
  const int apart = (stands_apart(mart, a.table) ? 1 : 0) + (stands_apart(mart, b.table) ? 1 : 0);
  if (apart == 2 || spells_out(mart, a, b) || spells_out(mart, b, a)) return true;
  const bool a_is_known = identifies(mart, a);
  const bool b_is_known = identifies(mart, b);
  const bool has_reference = is_foreign_key(mart, a) || is_foreign_key(mart, b);
  const bool is_suggested = is_named_for(mart, a, b) || is_named_for(mart, b, a);
  if (a_is_known && b_is_known)
    return is_suggested && (!has_reference || iequals(mart.column(a).name, mart.column(b).name));
  if (is_suggested && is_same_identifier(mart.column(a), mart.column(b))) return true;
  const bool one_is_known = a_is_known || b_is_known;
  const bool looks_like_reference =
      one_is_known && !has_reference && has_word(mart.column(a_is_known ? b : a).name, {"id", "by"});
  if (a.table == b.table) return is_suggested || (one_is_known && !has_reference);
  // Two plain columns of tables that have a join of their own match far more rows than that join does.
  if (!declared_join(analysis, a.table, b.table).empty()) return (one_is_known && is_suggested) || looks_like_reference;
  return is_suggested || apart > 0 || may_refer_to(analysis, a, b) || may_refer_to(analysis, b, a);
}

bool are_related(const Analysis& analysis, ColumnId a, ColumnId b) {
  const mart::Mart& mart = analysis.mart();
  const auto of_a = referents(mart, a);
  return std::ranges::find_first_of(of_a, referents(mart, b)) != of_a.end() || is_time(mart.column(a).type) ||
         is_time(mart.column(b).type) || may_be_undeclared(analysis, a, b);
}

// A detour along such a join would lose rows.
bool has_nullable_key(const Analysis& analysis, mart::TableId a, mart::TableId b) {
  return std::ranges::any_of(analysis.mart().joins, [&](const mart::Join& join) {
    const ColumnId key{join.from, join.from_columns.back()};
    return std::minmax(join.from, join.to) == std::minmax(a, b) && !analysis.mart().column(key).not_null &&
           (analysis.mart().column(key).nullable || analysis.lookup().holds_nulls(key).value_or(false));
  });
}

// How to get from one table to the other: by their own join, or through a table that is joined to both.
std::string advice(const Analysis& analysis, mart::TableId a, mart::TableId b, std::vector<std::string>& suggestions) {
  if (std::string direct = declared_join(analysis, a, b); !direct.empty()) {
    suggestions = {direct};
    return cat("join them ON ", direct);
  }
  for (const mart::Join& join : analysis.mart().joins) {
    if (join.from != a && join.to != a) continue;
    const mart::TableId middle = join.from == a ? join.to : join.from;
    const std::string first = analysis.join_condition(join);
    const std::string second = declared_join(analysis, middle, b);
    if (first.empty() || second.empty() || analysis.pinned({join.from, join.from_columns.front()})) continue;
    if (has_nullable_key(analysis, a, middle) || has_nullable_key(analysis, middle, b)) continue;
    suggestions = {first, second};
    return cat("go through ", analysis.mart().tables[middle].name, ", ON ", first, " and ON ", second);
  }
  return "follow the joins that the mart declares, or aggregate each by itself";
}

struct Mismatch {
  std::size_t left = 0;
  std::size_t right = 0;
  ColumnId a;
  ColumnId b;
  sql::Span span;
};

void report(Analysis& analysis, const Mismatch& mismatch) {
  std::vector<std::string> suggestions;
  std::string message = cat("the mart does not relate ", analysis.name(mismatch.a), " to ", analysis.name(mismatch.b),
                            "; ", advice(analysis, mismatch.a.table, mismatch.b.table, suggestions));
  analysis.report(mismatch.span, std::move(message), std::move(suggestions));
}

// Whether a join of a child to its parent leaves out some column of their composite key. A column that the query
// compares with anything, or that has one value for the caller, is taken care of.
bool leaves_out_a_column(Analysis& analysis, const Frame& frame, const mart::Join& join, const Source& child,
                         const Source& parent) {
  Grain& grain = analysis.grain(frame);
  const auto follows_from = [&](const Source& source, Term column) {
    const Grain::Fact given[] = {grain.row(source)};
    return grain.fixes(given, grain.value(column));
  };
  for (std::size_t i = 0; i < join.from_columns.size(); ++i) {
    const Term from = Term::of(child, join.from_columns[i]);
    const Term to = Term::of(parent, join.to_columns[i]);
    if (analysis.pinned(*from.column_id()) || analysis.pinned(*to.column_id())) continue;
    if (analysis.is_used(from, {Use::compared}) && analysis.is_used(to, {Use::compared})) continue;
    const bool is_constant = grain.fixes({}, grain.value(to));
    if (!follows_from(child, to) || (is_constant && !follows_from(parent, from))) return true;
  }
  return false;
}

// An equality on a part of a composite key that names nothing by itself, as a number within its depot does.
void check_composite_key(Analysis& analysis, const Frame& frame, Term from, Term to, sql::Span span) {
  const mart::Mart& mart = analysis.mart();
  const auto child = from.column_id();
  const auto parent = to.column_id();
  if (!child || !parent || identifies(mart, *parent) || is_time(mart.column(*parent).type)) return;
  std::string whole;
  for (const mart::Join& join : mart.joins) {
    if (join.from != child->table || join.to != parent->table) continue;
    for (std::size_t i = 0; i < join.from_columns.size(); ++i) {
      if (join.from_columns[i] != child->column || join.to_columns[i] != parent->column) continue;
      if (join.from_columns.size() == 1 || !leaves_out_a_column(analysis, frame, join, *from.source, *to.source))
        return;
      whole = analysis.join_condition(join);
    }
  }
  if (whole.empty()) return;
  analysis.report(
      span,
      cat(analysis.name(*parent),
          " is only a part of the key, so this pairs rows that do not belong together; join them ON ", whole),
      {whole});
}

// Which of a frame's sources are tied together by sound conditions. The last member stands for all outer queries.
class Ties {
 public:
  Ties(Analysis& analysis, const Frame& frame)
      : analysis_(analysis), frame_(frame), group_(frame.sources.size() + 1, 0, analysis.arena()) {
    std::iota(group_.begin(), group_.end(), std::size_t{0});
    for (const bind::Condition& condition : frame.conditions) add_condition(*condition.expr);
    for (const bind::BoundJoin& join : frame.block->joins) add_join(join);
    for (const Source& source : frame.sources) add_lateral(source);
  }

  void check() {
    for (const Mismatch& mismatch : mismatches_) {
      if (group_[mismatch.left] != group_[mismatch.right]) report(analysis_, mismatch);
      tie(mismatch.left, mismatch.right);
    }
    const auto members = std::span(group_).first(frame_.sources.size());
    if (std::ranges::count(members, members.front()) == std::ssize(members) || is_grid() || ignores_repeats()) return;
    const Source* first = nullptr;
    for (const Source& source : frame_.sources) {
      if (!has_many_rows(source)) continue;
      if (first == nullptr) first = &source;
      if (group_[index(*first)] == group_[index(source)]) continue;
      report_product(*first, source);
      tie(index(*first), index(source));
    }
  }

 private:
  [[nodiscard]] std::size_t index(const Source& source) const {
    return source.frame == &frame_ ? static_cast<std::size_t>(&source - frame_.sources.data()) : frame_.sources.size();
  }

  void tie(std::size_t a, std::size_t b) {
    const std::size_t from = group_[a];
    const std::size_t to = group_[b];
    if (from != to) std::ranges::replace(group_, from, to);
  }

  void add_equality(Term left, Term right, sql::Span span) {
    const std::size_t l = index(*left.source);
    const std::size_t r = index(*right.source);
    if (group_[l] == group_[r]) return;
    left = analysis_.lineage().resolve(left);
    right = analysis_.lineage().resolve(right);
    check_composite_key(analysis_, frame_, left, right, span);
    check_composite_key(analysis_, frame_, right, left, span);
    const auto a = left.column_id();
    const auto b = right.column_id();
    if (!a || !b || are_related(analysis_, *a, *b)) return tie(l, r);
    mismatches_.push_back({l, r, *a, *b, span});
  }

  void add_condition(const sql::Expr& condition) {
    if (const auto* equality = condition.as<sql::Binary>();
        equality != nullptr && equality->op == sql::BinaryOp::equal) {
      const Term left = analysis_.term(frame_, equality->left);
      const Term right = analysis_.term(frame_, equality->right);
      if (left.source != nullptr && right.source != nullptr) return add_equality(left, right, condition.span);
    }
    std::optional<std::size_t> first;
    analysis_.lineage().for_each_input({&frame_, &condition}, [&](Term column) {
      if (!first) first = index(*column.source);
      tie(*first, index(*column.source));
    });
  }

  void add_join(const bind::BoundJoin& join) {
    for (const auto& [left, right] : join.equated) {
      add_equality(bind::Lineage::term(frame_, left), bind::Lineage::term(frame_, right), join.span);
    }
    if (join.syntax != nullptr && join.syntax->kind == sql::Join::Kind::positional) tie(join.begin, join.middle);
  }

  void add_lateral(const Source& source) {
    const auto tie_to = [&](Term column) { tie(index(source), index(*column.source)); };
    if (source.inner != nullptr && source.relation->cte == nullptr && index(source) > 0) {
      analysis_.lineage().for_each_outer_column(*source.inner, tie_to);
    }
  }

  // Series, lists of values and one-row totals are crossed with a table on purpose.
  bool has_many_rows(const Source& source) {
    if (source.only_filters) return false;
    if (!source.table() && (source.inner == nullptr || !reads_a_table(*source.inner))) return false;
    Grain& grain = analysis_.grain(frame_);
    return !grain.fixes({}, grain.row(source));
  }

  bool reads_a_table(const Frame& frame) {
    if (frame.arm == nullptr || frame.block->query->limit.count != nullptr) return false;
    return std::ranges::any_of(frame.arm->sources, [&](const Source& source) {
      if (source.inner == nullptr) return source.table().has_value();
      return !source.inner->merges_rows() && reads_a_table(*source.inner);
    });
  }

  // One row of distinct counts and extremes is the same however often the rows come.
  [[nodiscard]] bool ignores_repeats() const {
    return frame_.block->aggregated && frame_.block->group_by.empty() &&
           std::ranges::all_of(analysis_.aggregates(), [&](const Site* site) {
             const auto* call = site->as<sql::Call>();
             return site->frame != &frame_ || call->distinct || is_call(call, {"min", "max"});
           });
  }

  // Every combination, written as CROSS JOIN, for an outer join or an EXCEPT to fill or to thin.
  [[nodiscard]] bool is_grid() const {
    const auto is_kind = [](sql::Join::Kind kind) {
      return [kind](const bind::BoundJoin& join) { return join.syntax != nullptr && join.syntax->kind == kind; };
    };
    if (std::ranges::none_of(frame_.block->joins, is_kind(sql::Join::Kind::cross)) || frame_.parent == nullptr)
      return false;
    if (frame_.reader != nullptr && !frame_.reader->relation->nullable &&
        std::ranges::any_of(frame_.reader->frame->block->joins, is_kind(sql::Join::Kind::left))) {
      return true;
    }
    return frame_.parent->branches.size() > 1 && frame_.parent->arm == &frame_;
  }

  void report_product(const Source& a, const Source& b) {
    std::vector<std::string> suggestions;
    std::string message = cat("no condition joins ", Analysis::called(b), " to ", Analysis::called(a),
                              ", so every row of one is paired with every row of the other; ",
                              a.table() && b.table() ? advice(analysis_, *a.table(), *b.table(), suggestions)
                                                     : "add an ON that equates their keys");
    analysis_.report(b.relation->syntax->span, std::move(message), std::move(suggestions));
  }

  Analysis& analysis_;
  const Frame& frame_;
  Vector<std::size_t> group_;
  std::vector<Mismatch> mismatches_;
};

// `key IN (SELECT key …)` is a join too.
void check_membership(Analysis& analysis, const Site& site) {
  const auto* in = site.as<sql::In>();
  const Frame* inner = in != nullptr ? analysis.lineage().subquery(*site.frame, *site.expr) : nullptr;
  if (inner == nullptr || inner->arm == nullptr || inner->block->outputs.size() != 1) return;
  const bind::Lineage& lineage = analysis.lineage();
  const auto a = analysis.resolved(*site.frame, in->operand).column_id();
  const auto b = lineage.resolve(lineage.term(*inner->arm, inner->arm->block->outputs.front())).column_id();
  if (a && b && identifies(analysis.mart(), *a) && identifies(analysis.mart(), *b) && !are_related(analysis, *a, *b)) {
    report(analysis, {.a = *a, .b = *b, .span = site.expr->span});
  }
}

}  // namespace

void check_unknown_join(Analysis& analysis) {
  if (analysis.tables().size() < 2) return;
  for (const Frame* frame : analysis.lineage().frames()) {
    if (analysis.full()) return;
    const bool may_be_correlated = frame->parent != nullptr && !frame->conditions.empty();
    if (frame->sources.size() > (may_be_correlated ? 0 : 1)) Ties(analysis, *frame).check();
    if (frame->subqueries.empty()) continue;
    for (const Site* site : analysis.sites_of(*frame)) check_membership(analysis, *site);
  }
}

}  // namespace martlet::meaning
