// A Grain's facts, and the closure of its rules, which takes time linear in their size.
#include "bind/grain.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/text.h"
#include "sql/functions.h"
#include "sql/rules/spelling.h"

namespace martlet::bind {
namespace {

// A grain may visit this many rules, and each of its own this many times more.
constexpr std::size_t base_work = 1'000'000;
constexpr std::size_t work_per_rule = 16;

std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15ULL;
  return hash ^ (hash >> 29U);
}

std::uint64_t mix(std::uint64_t hash, std::string_view text) { return mix(hash, std::hash<std::string_view>{}(text)); }

std::uint64_t column_key(Term column) { return (std::uint64_t{column.source->id} << 24U) | column.column; }

// The argument that a call passes on with its different values still apart, or null.
const sql::Expr* kept_argument(const sql::Call& call) {
  if (call.arguments.empty()) return nullptr;
  const sql::Expr* first = call.arguments.front().value;
  if (is_call(&call, {"coalesce", "ifnull"})) return first;
  if (call.arguments.size() == 1) return is_call(&call, {"lower", "upper", "trim", "date"}) ? first : nullptr;
  const sql::Expr* second = call.arguments[1].value;
  const auto spells = [](const sql::Expr* expr, std::string_view text) {
    const auto* literal = expr->as<sql::Literal>();
    return literal != nullptr && iequals(literal->text, text);
  };
  if (call.function == "date_trunc") return spells(first, "day") ? second : nullptr;
  if (!is_call(&call, {"strftime", "to_char", "date_format"})) return nullptr;
  if (spells(first, "%Y-%m-%d")) return second;
  return spells(second, "%Y-%m-%d") || spells(second, "YYYY-MM-DD") ? first : nullptr;
}

}  // namespace

Grain::Grain(const Lineage& lineage, const Frame& frame, const mart::Mart& mart, const Pins& pins)
    : lineage_(lineage),
      frame_(frame),
      mart_(mart),
      pins_(pins),
      facts_(32, lineage.arena()),
      nodes_(lineage.arena()),
      rules_(lineage.arena()),
      uses_(lineage.arena()),
      tables_(lineage.arena()),
      absent_(lineage.arena()),
      pending_(lineage.arena()),
      closed_over_(lineage.arena()) {
  nodes_.reserve(32);
  rules_.reserve(32);
  uses_.reserve(32);
  nodes_.emplace_back();
  add_input(frame);
}

Grain::Fact Grain::fact(Kind kind, std::uint64_t key, bool* is_new) {
  const auto next = static_cast<Fact>(nodes_.size());
  const auto [entry, added] = facts_.try_emplace((key << 3U) | static_cast<std::uint8_t>(kind), next);
  if (added) nodes_.push_back({.representative = next});
  if (is_new != nullptr) *is_new = added;
  return entry->second;
}

Grain::Fact Grain::row(const Source& source) {
  return source.inner != nullptr ? output(*source.inner) : fact(Kind::row, source.id);
}

Grain::Fact Grain::result(const Frame& frame) { return fact(Kind::result, frame.id); }

Grain::Fact Grain::output(const Frame& frame) { return fact(Kind::output, frame.id); }

Term Grain::unwrapped(Term term) const {
  while (true) {
    const sql::Expr* inner = nullptr;
    if (const auto* cast = term.as<sql::Cast>()) inner = cast->operand;
    if (const auto* collate = term.as<sql::Collate>()) inner = collate->operand;
    if (const auto* call = term.as<sql::Call>()) inner = kept_argument(*call);
    const auto* binary = term.as<sql::Binary>();
    if (binary != nullptr && binary->op == sql::BinaryOp::at_time_zone) inner = binary->left;
    if (inner == nullptr) return term;
    term = lineage_.term(*term.frame, *inner);
  }
}

Grain::Fact Grain::value(Term term) {
  term = unwrapped(term);
  bool is_new = false;
  if (term.source != nullptr) {
    if (!frame_.holds(*term.frame)) return always;  // a subquery runs for one row of the query around it
    const Fact column = fact(Kind::column, column_key(term), &is_new);
    if (is_new) define_column(term, column);
    return column;
  }
  if (term.expr == nullptr) return fact(Kind::expression, mix(nodes_.size(), "unknown"));
  if (term.as<sql::Literal>() != nullptr || term.as<sql::TypedLiteral>() != nullptr) return always;
  const Fact computed = fact(Kind::expression, mix(fingerprint(*term.frame, *term.expr), term.frame->id), &is_new);
  if (is_new) define_expression(term, computed);
  return computed;
}

Grain::Facts Grain::values(const Frame& frame, sql::List<const sql::Expr*> expressions) {
  Facts facts = no_facts();
  for (const sql::Expr* expr : expressions) facts.push_back(value(lineage_.term(frame, *expr)));
  return facts;
}

void Grain::define_column(Term column, Fact fact) {
  add_rule({row(*column.source)}, fact);
  if (const auto id = column.column_id(); id && pins_.pinned(*id)) add_rule({always}, fact);
  const Frame* inner = column.source->inner;
  if (inner == nullptr) return;
  lineage_.for_each_definition(*inner, column.column, [&](Term definition) {
    const Fact defined = value(definition);
    add_rule({fact}, defined);
    if (inner->arm == nullptr) return;  // what one branch of a UNION fixes, another need not
    add_rule({defined}, fact);
    if (defined != always) nodes_[representative(fact)].representative = representative(defined);
  });
}

void Grain::define_expression(Term term, Fact fact) {
  const Frame& frame = *term.frame;
  Facts premises = no_facts();
  Vector<Term> inputs(lineage_.arena());
  const auto note = [&](Term input) { inputs.push_back(input); };
  lineage_.for_each_column(term, note, [&](const sql::Expr& node) {
    if (const Frame* inner = lineage_.subquery(frame, node)) lineage_.for_each_outer_column(*inner, note);
    const auto* call = node.as<sql::Call>();
    if (call == nullptr || (call->over == nullptr && !sql::is_aggregate(*call, lineage_.query().dialect())))
      return true;
    if (call->over != nullptr && is_call(call, {"min", "max", "first_value", "last_value"})) {
      for (const sql::Expr* key : partition_of(*call->over, *frame.block)) note(lineage_.term(frame, *key));
    } else {
      premises.push_back(result(frame));
    }
    return false;
  });
  for (const Term input : inputs) premises.push_back(value(input));
  add_rule(premises, fact);
}

// Equal for expressions that compute the same thing from the same columns, however those are qualified.
std::uint64_t Grain::fingerprint(const Frame& frame, const sql::Expr& expr) const {
  std::uint64_t hash = 1;
  sql::walk(expr, [&](const sql::Expr& node) {
    hash = mix(mix(hash, node.node.index()), node.height);
    if (node.as<sql::ColumnRef>() != nullptr) {
      const Term named = lineage_.term(frame, node);
      hash = mix(hash, named.source != nullptr ? column_key(named) : ~std::uint64_t{node.id});
    }
    if (const auto* literal = node.as<sql::Literal>()) hash = mix(hash, literal->text);
    if (const auto* literal = node.as<sql::TypedLiteral>()) hash = mix(hash, literal->text);
    if (const auto* interval = node.as<sql::Interval>()) hash = mix(hash, interval->unit);
    if (const auto* binary = node.as<sql::Binary>()) hash = mix(hash, binary->spelling);
    if (const auto* call = node.as<sql::Call>()) hash = mix(mix(hash, call->function), lower(call->lead));
    if (sql::subquery_of(node) != nullptr) hash = mix(hash, node.id);
    return true;
  });
  return hash;
}

Grain::Fact Grain::holds(const Proviso& proviso) {
  const sql::Expr* identity = proviso.equals != nullptr ? proviso.equals : proviso.test.expr;
  if (identity == nullptr) return always;
  bool is_new = false;
  const Fact premise = fact(Kind::proviso, (std::uint64_t{proviso.test.frame->id} << 32U) | identity->id, &is_new);
  if (!is_new) return premise;
  if (proviso.equals != nullptr) {
    add_equality(proviso.test, lineage_.term(*proviso.test.frame, *proviso.equals), premise);
  } else {
    add_condition(proviso.test, premise);
  }
  return premise;
}

void Grain::add_rule(std::initializer_list<Fact> premises, Fact conclusion) {
  add_rule(std::span(premises.begin(), premises.size()), conclusion);
}

void Grain::add_rule(std::span<const Fact> premises, Fact conclusion) {
  if (conclusion == always) return;
  if (premises.empty()) return add_rule({always}, conclusion);
  const auto rule = static_cast<std::uint32_t>(rules_.size());
  std::uint32_t missing = 0;
  for (const Fact premise : premises) {
    missing += nodes_[premise].known ? 0 : 1;
    uses_.emplace_back(rule, std::exchange(nodes_[premise].first_use, static_cast<std::uint32_t>(uses_.size())));
  }
  rules_.emplace_back(conclusion, static_cast<std::uint32_t>(premises.size()), missing);
  if (missing == 0) pending_.push_back(conclusion);
}

// Callers mostly add to what they gave before, and then all that is known still holds.
void Grain::close(std::span<const Fact> given) {
  const auto [old, added] = std::ranges::mismatch(closed_over_, given);
  if (old == closed_over_.end() && nodes_[always].known) {
    given = {added, given.end()};
  } else {
    for (Node& node : nodes_) node.known = false;
    for (Rule& rule : rules_) rule.missing = rule.premises;
    pending_.assign({always});
    closed_over_.clear();
    work_ += uses_.size();
  }
  for (const Fact fact : given) {
    pending_.push_back(fact);
    closed_over_.push_back(fact);
  }
  while (!pending_.empty()) {
    Node& node = nodes_[pending_.back()];
    pending_.pop_back();
    if (std::exchange(node.known, true)) continue;
    for (std::uint32_t use = node.first_use; use != none; use = uses_[use].next) {
      Rule& rule = rules_[uses_[use].rule];
      if (--rule.missing == 0) pending_.push_back(rule.conclusion);
    }
  }
}

bool Grain::fixes(std::span<const Fact> given, Fact wanted) {
  if (work_ > base_work + work_per_rule * uses_.size()) return true;
  close(given);
  return nodes_[wanted].known;
}

bool Grain::is_finest(const Source& source) {
  const Fact given[] = {row(source)};
  return std::ranges::all_of(source.frame->sources,
                             [&](const Source& other) { return other.only_filters || fixes(given, row(other)); });
}

Grain::Fact Grain::representative(Fact fact) {
  while (nodes_[fact].representative != fact) {
    fact = nodes_[fact].representative = nodes_[nodes_[fact].representative].representative;
  }
  return fact;
}

bool Grain::equal(Term a, Term b) {
  const Fact first = value(a);
  const Fact second = value(b);
  return first != always && representative(first) == representative(second);
}

bool Grain::is_joined(Term term) { return nodes_[representative(value(term))].joined; }

bool Grain::is_absent(const Source& source) const { return std::ranges::contains(absent_, &source); }

}  // namespace martlet::bind
