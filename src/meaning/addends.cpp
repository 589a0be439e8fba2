// Multiplies out an aggregate's argument.
#include "meaning/addends.h"

#include <algorithm>

#include "sql/functions.h"

namespace martlet::meaning {
namespace {

constexpr std::size_t max_products = 256;

using Addends = Vector<Addend>;

// What is known on the way down to a value.
struct Path {
  const Source* merged = nullptr;  // the outermost source that merges rows
  Passage passage = Passage::unchanged;
  int depth = 0;

  [[nodiscard]] Path through(Passage next) const { return {merged, std::max(passage, next), depth}; }
};

class Expander {
 public:
  explicit Expander(Analysis& analysis) : analysis_(analysis) {}

  Addends argument_of(const Frame& frame, const sql::Call& call, Path path) {
    const sql::Expr* argument = first_argument(call);
    Addends addends = argument != nullptr ? expand(frame, argument, path) : one({});
    if (call.filter != nullptr) restrict(addends, {analysis_.term(frame, call.filter)});
    return addends;
  }

  Addends expand(Term term, Path path) {
    if (++path.depth > max_trace_depth || !analysis_.spend()) return none();
    if (term.source != nullptr) return column(term, path);
    const Frame& frame = *term.frame;
    if (const auto* literal = term.as<sql::Literal>()) {
      const bool adds_nothing = literal->kind == sql::Literal::Kind::null || parse_double(literal->text) == 0.0;
      return adds_nothing ? none() : one({});
    }
    if (const auto* cast = term.as<sql::Cast>()) return expand(frame, cast->operand, path);
    if (const auto* sign = term.as<sql::Unary>(); sign != nullptr && sign->op == sql::Unary::Op::minus) {
      return negated(expand(frame, sign->operand, path));
    }
    if (const auto* binary = term.as<sql::Binary>()) return arithmetic(term, *binary, path);
    if (const auto* choice = term.as<sql::Case>()) return branches(frame, *choice, path);
    if (const auto* call = term.as<sql::Call>()) return called(term, *call, path);
    if (term.expr == nullptr || term.as<sql::Subquery>() != nullptr) return unknown(term, path);
    return indicator(term);
  }

 private:
  [[nodiscard]] Addends none() const { return Addends(analysis_.arena()); }

  [[nodiscard]] Addends one(std::initializer_list<Factor> factors) const {
    Addends addends = none();
    addends.push_back({Vector<Factor>(factors, analysis_.arena()), Vector<bind::Proviso>(analysis_.arena())});
    return addends;
  }

  static void append(Addends& to, Addends more) {
    for (Addend& addend : more) to.push_back(std::move(addend));
  }

  static void restrict(Addends& addends, const bind::Proviso& proviso) {
    for (Addend& addend : addends) addend.provisos.push_back(proviso);
  }

  static Addends negated(Addends addends) {
    for (Addend& addend : addends) addend.subtracted = !addend.subtracted;
    return addends;
  }

  Addends expand(const Frame& frame, const sql::Expr* expr, Path path) {
    return expand(analysis_.term(frame, expr), path);
  }

  Addends column(Term term, Path path) {
    const Frame* inner = term.source->inner;
    if (inner == nullptr) return one({{term, path.merged != nullptr ? path.merged : term.source, path.passage}});
    Addends addends = none();
    analysis_.lineage().for_each_definition(*inner, term.column, [&](Term definition) {
      Path below = path;
      const bool merges = inner->merges_rows() || definition.frame->merges_rows();
      if (below.merged == nullptr && merges) below.merged = term.source;
      append(addends, expand(definition, below));
    });
    return addends;
  }

  Addends arithmetic(Term term, const sql::Binary& binary, Path path) {
    using enum sql::BinaryOp;
    if (sql::is_comparison(binary.op)) return indicator(term);
    if (binary.op > integer_divide) return obscured(term, path);
    Addends left = expand(*term.frame, binary.left, path);
    if (binary.op == divide || binary.op == integer_divide) {
      Addends divisor = obscured(analysis_.term(*term.frame, binary.right), path);
      for (Factor& factor : divisor.front().factors) factor.divides = true;
      return product(left, divisor);
    }
    Addends right = expand(*term.frame, binary.right, path);
    if (binary.op == multiply) return product(left, right);
    append(left, binary.op == subtract ? negated(std::move(right)) : std::move(right));
    return left;
  }

  Addends product(const Addends& left, const Addends& right) {
    Addends addends = none();
    for (const Addend& a : left) {
      for (const Addend& b : right) {
        if (addends.size() == max_products || !analysis_.spend(1 + a.factors.size() + b.factors.size())) return addends;
        append(addends, one({}));
        for (const Addend* part : {&a, &b}) {
          addends.back().factors.append_range(part->factors);
          addends.back().provisos.append_range(part->provisos);
        }
        addends.back().subtracted = a.subtracted != b.subtracted;
        addends.back().scaled = true;
      }
    }
    return addends;
  }

  Addends branches(const Frame& frame, const sql::Case& choice, Path path) {
    Addends addends = none();
    for (const sql::When& when : choice.whens) {
      Addends branch = expand(frame, when.result, path);
      restrict(branch, choice.operand != nullptr ? bind::Proviso{analysis_.term(frame, choice.operand), when.condition}
                                                 : bind::Proviso{analysis_.term(frame, when.condition)});
      append(addends, std::move(branch));
    }
    if (choice.otherwise != nullptr) append(addends, expand(frame, choice.otherwise, path));
    return addends;
  }

  Addends called(Term term, const sql::Call& call, Path path) {
    const Frame& frame = *term.frame;
    if (call.over != nullptr) return unknown(term, path);
    if (sql::is_aggregate(call, analysis_.dialect())) {
      if (is_sum(&call)) return argument_of(frame, call, path.through(Passage::summed));
      const bool keeps_unit = is_average(&call) || is_extreme(&call) ||
                              is_call(&call, {"any_value", "arg_max", "arg_min", "max_by", "min_by", "first", "last"});
      return keeps_unit ? argument_of(frame, call, path.through(Passage::picked)) : unknown(term, path);
    }
    if (is_call(&call, {"if", "iif"}) && call.arguments.size() >= 2) {
      Addends addends = expand(frame, call.arguments[1].value, path);
      restrict(addends, {analysis_.term(frame, call.arguments[0].value)});
      if (call.arguments.size() == 3) append(addends, expand(frame, call.arguments[2].value, path));
      return addends;
    }
    const bool keeps_amount =
        is_call(&call, {"coalesce", "ifnull", "nullif", "abs", "round", "floor", "ceil", "ceiling"});
    const bool clips = is_call(&call, {"greatest", "least"}) && call.arguments.size() == 2 &&
                       call.arguments[1].value->as<sql::Literal>() != nullptr;
    return keeps_amount || clips ? argument_of(frame, call, path) : obscured(term, path);
  }

  // A condition that is added up counts the rows that meet it.
  Addends indicator(Term condition) {
    Addends addends = one({});
    restrict(addends, {condition});
    return addends;
  }

  Addends unknown(Term term, Path path) { return one({{term, path.merged, Passage::obscured}}); }

  // One addend, with a factor for each thing that the value is computed from.
  Addends obscured(Term term, Path path) {
    Addends addends = one({});
    const auto take = [&](const Addends& parts) {
      for (const Addend& part : parts) addends.front().factors.append_range(part.factors);
    };
    analysis_.lineage().for_each_column(
        term, [&](Term input) { take(expand(input, path.through(Passage::obscured))); },
        [&](const sql::Expr& node) {
          const auto* call = node.as<sql::Call>();
          const bool is_opaque = node.as<sql::Subquery>() != nullptr ||
                                 (call && (call->over != nullptr || sql::is_aggregate(*call, analysis_.dialect())));
          if (is_opaque) take(unknown({term.frame, &node}, path));
          return !is_opaque;
        });
    return addends;
  }

  Analysis& analysis_;
};

}  // namespace

Vector<Addend> addends_of(Analysis& analysis, const Site& aggregate) {
  return Expander(analysis).argument_of(*aggregate.frame, *aggregate.as<sql::Call>(), {});
}

Vector<Addend> addends_of(Analysis& analysis, Term term) { return Expander(analysis).expand(term, {}); }

Grain::Facts given_for(Analysis& analysis, const Site& aggregate, const Addend& addend) {
  Grain::Facts given = analysis.groups(aggregate);
  for (const bind::Proviso& proviso : addend.provisos) given.push_back(analysis.grain(*aggregate.frame).holds(proviso));
  return given;
}

}  // namespace martlet::meaning
