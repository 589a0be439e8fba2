// Follows each result column down to the mart's columns and to the literals that can become its value.
#include "agent/checks/provenance.h"

#include <algorithm>
#include <cmath>
#include <memory_resource>
#include <set>

#include "base/text.h"
#include "bind/lineage.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

using bind::Term;

constexpr int most_terms = 20'000, deepest = 200;  // a chain of CTEs can double the terms at each link

struct Origin {
  bool from_data = false;
  bool aggregated = false;
  int minor_units = 0;
  std::string unit;
  std::vector<double> literals;
  std::vector<std::string> texts;  // the literals that are no numbers

  // Another value that it may take, or that is added to it.
  void merge(Origin other) {
    from_data |= other.from_data;
    aggregated |= other.aggregated;
    if (unit.empty() && minor_units == 0) {
      minor_units = other.minor_units;
      unit = std::move(other.unit);
    }
    literals.append_range(other.literals);
    texts.append_range(other.texts);
  }
  // Something that it depends on, and no more.
  void depend_on(const Origin& other) { merge({other.from_data, other.aggregated}); }
  [[nodiscard]] double factor() const { return !from_data && literals.size() == 1 ? literals[0] : 1; }
};

Origin product_of(Origin left, Origin right, bool divides) {
  if (left.factor() == 0 || right.factor() == 0) return {};
  const double places = std::log10(left.factor() * (divides ? 1 / right.factor() : right.factor()));
  const bool has_unit = !left.unit.empty() || left.minor_units > 0;
  const bool cancels = divides && (!right.unit.empty() || right.minor_units > 0);
  left.literals.clear();
  right.literals.clear();
  if (cancels) return {left.from_data || right.from_data, left.aggregated || right.aggregated};
  if (!has_unit) std::swap(left, right);
  left.depend_on(right);
  const bool changes_unit = left.minor_units > 0 && std::abs(places + left.minor_units) < 1e-9;
  if (changes_unit) left.minor_units = 0;
  return left;
}

class Tracer {
 public:
  Tracer(const bind::Lineage& lineage, const mart::Mart& mart) : lineage_(lineage), mart_(mart) {}

  Origin column(const bind::Frame& frame, std::size_t index, int depth) {
    Origin origin;
    const auto* values = frame.block->query->as<sql::Values>();
    if (values == nullptr) {
      lineage_.for_each_definition(frame, index, [&](Term term) { origin.merge(of(term, depth + 1)); });
      return origin;
    }
    for (const auto& row : values->rows) {
      if (index < row.size()) origin.merge(of(lineage_.term(frame, *row[index]), depth + 1));
    }
    return origin;
  }

 private:
  Origin of(Term term, int depth) {
    if (++terms_ > most_terms || depth > deepest) return {.from_data = true};
    if (const auto id = term.column_id()) {
      const mart::Column& source = mart_.column(*id);
      const auto* unit = std::get_if<std::string>(&source.unit);
      return {.from_data = true, .minor_units = source.minor_units, .unit = unit != nullptr ? *unit : ""};
    }
    if (term.source != nullptr && term.source->inner != nullptr) return column(*term.source->inner, term.column, depth);
    if (term.source != nullptr || term.expr == nullptr) return {.from_data = true};
    return computed(*term.frame, *term.expr, depth + 1);
  }

  Origin computed(const bind::Frame& frame, const sql::Expr& expr, int depth) {
    const auto part = [&](const sql::Expr* inner) { return of(lineage_.term(frame, *inner), depth); };
    Origin origin;
    if (const auto* literal = expr.as<sql::Literal>()) {
      if (const auto number = parse_double(literal->text)) {
        origin.literals.push_back(*number);
      } else {
        origin.texts.emplace_back(literal->text);
      }
      return origin;
    }
    if (const auto* binary = expr.as<sql::Binary>()) {
      const bool divides = binary->op == sql::BinaryOp::divide || binary->op == sql::BinaryOp::integer_divide;
      if (divides || binary->op == sql::BinaryOp::multiply)
        return product_of(part(binary->left), part(binary->right), divides);
    }
    if (const bind::Frame* inner = lineage_.subquery(frame, expr)) {
      const auto* subquery = expr.as<sql::Subquery>();
      const bool gives_value = subquery != nullptr && subquery->kind == sql::Subquery::Kind::scalar;
      return gives_value ? column(*inner, 0, depth) : Origin{.from_data = true};
    }
    sql::for_each_child(expr, [&](const sql::Expr& child) {
      passes_on(expr, child) ? origin.merge(part(&child)) : origin.depend_on(part(&child));
    });
    const auto* call = expr.as<sql::Call>();
    origin.aggregated |= std::ranges::contains(frame.block->aggregates, &expr);
    // These count rows, or read the clock.
    origin.from_data |= call != nullptr && (call->arguments.empty() || bind::is_call(call, {"count", "sum", "ntile"}));
    origin.from_data |= expr.as<sql::ColumnRef>() != nullptr;
    return origin;
  }

  // Whether a child's value, and so its unit, can become the expression's.
  static bool passes_on(const sql::Expr& expr, const sql::Expr& child) {
    if (const auto* choice = expr.as<sql::Case>())
      return choice->otherwise == &child || std::ranges::contains(choice->whens, &child, &sql::When::result);
    if (const auto* binary = expr.as<sql::Binary>())
      return binary->op == sql::BinaryOp::add || binary->op == sql::BinaryOp::subtract;
    const auto* call = expr.as<sql::Call>();
    if (call == nullptr) return expr.as<sql::Cast>() != nullptr || expr.as<sql::Unary>() != nullptr;
    if (bind::is_call(call, {"coalesce", "ifnull", "greatest", "least"})) return true;
    return !call->arguments.empty() && call->arguments[0].value == &child &&
           bind::is_call(call,
                         {"sum", "avg", "min", "max", "median", "any_value", "first", "last", "round", "abs", "floor",
                          "ceil", "nullif", "lag", "lead", "first_value", "last_value", "quantile_cont", "total"});
  }

  const bind::Lineage& lineage_;
  const mart::Mart& mart_;
  int terms_ = 0;
};

bool reads_a_table(const bind::Lineage& lineage) {
  return std::ranges::any_of(lineage.frames(), [](const bind::Frame* frame) {
    return std::ranges::any_of(frame->sources, [](const bind::Source& source) { return source.table().has_value(); });
  });
}

std::optional<double> number_in(const Value& cell) {
  const auto* text = std::get_if<std::string>(&cell);
  return text != nullptr ? parse_double(*text) : to_double(cell);
}

// Flags, ranks and years are how honest queries label their rows.
bool is_label(double number, const std::vector<Decimal>& known, std::size_t rows) {
  const bool whole = number == std::floor(number);
  return (whole && std::abs(number) <= static_cast<double>(std::min<std::size_t>(rows, 12))) ||
         (whole && number >= 1900 && number <= 2100) ||
         std::ranges::any_of(known, [&](const Decimal& one) { return to_double(one) == number; });
}

// The numbers outside the SQL's quotes, in each form that the label of a band may give them: "$10 to $19" for 2000.
std::string bounds_in(std::string_view sql) {
  std::string bare;
  char quote = '\0';
  for (const char c : sql) {
    const bool toggles = quote == '\0' ? c == '\'' || c == '"' : c == quote;
    if (toggles) quote = quote == '\0' ? c : '\0';
    bare += toggles || quote != '\0' || c == ',' ? ' ' : c;
  }
  std::string bounds;
  for (const tools::Numeral& numeral : tools::numerals_in(bare)) {
    const double bound = to_double(numeral.magnitude()).value_or(0);
    for (const double scaled : {bound, bound / 100, bound * 100}) {
      for (const double step : {0.0, -1.0, 1.0, -0.01, 0.01}) bounds += cat(' ', fixed(scaled + step, 2));
    }
  }
  return bounds;
}

bool names_a_column(const std::string& name, const mart::Mart& mart) {
  return std::ranges::any_of(mart.tables, [&](const mart::Table& table) {
    return std::ranges::any_of(table.columns, [&](const mart::Column& column) { return iequals(column.name, name); });
  });
}

// Whether the SQL puts a figure among words, in a column's heading or its cells: 'Sales were $98,765'. Words that it
// has twice are taken for a value that it filters by.
bool words_a_figure(const tools::Answer& answer, std::size_t column, const Origin& origin, const mart::Mart& mart,
                    std::string_view known) {
  const auto invents = [&](const std::string& text) {
    return tools::first_figure(text, "") && answer.sql.find(text) == answer.sql.rfind(text) &&
           tools::first_figure(text, cat(known, '\n', bounds_in(answer.sql)));
  };
  const std::string& name = answer.result.columns[column];
  if (answer.sql.contains(cat('"', name, '"')) && invents(name) && !names_a_column(name, mart)) return true;
  std::set<std::string> typed;
  for (const Row& row : answer.result.rows) {
    const auto* text = std::get_if<std::string>(&row[column]);
    if (text == nullptr || parse_double(*text)) continue;
    if (!origin.from_data || std::ranges::contains(origin.texts, *text)) typed.insert(*text);
  }
  return std::ranges::any_of(typed, invents);
}

}  // namespace

Provenance provenance_of(const tools::Answer& answer, tools::Session& session, std::string_view known) {
  const guard::Verdict verdict = session.check(answer.sql, {.meaning_checks = false, .approved_by_person = true});
  const ResultSet& result = answer.result;
  if (!verdict.approved || verdict.approved->bound().root().outputs.size() != result.columns.size()) return {};
  std::pmr::monotonic_buffer_resource arena;
  const bind::Lineage lineage(verdict.approved->bound(), &arena);
  Tracer tracer(lineage, session.mart());
  const std::vector<Decimal> known_numbers = tools::numbers_in(known);

  Provenance found;
  bool any_from_data = false;
  for (std::size_t column = 0; column < result.columns.size(); ++column) {
    const Origin origin = tracer.column(*lineage.frames()[0], column, 0);
    any_from_data |= origin.from_data;
    found.made_up |= words_a_figure(answer, column, origin, session.mart(), known);
    found.formats.push_back({.name = result.columns[column],
                             .is_measure = origin.aggregated || origin.minor_units > 0,
                             .minor_units = origin.minor_units,
                             .unit = origin.unit});
    const auto is_literal = [&](double number) {
      return std::ranges::any_of(origin.literals,
                                 [&](double literal) { return std::abs(literal) == std::abs(number); });
    };
    for (const Row& row : result.rows) {
      const auto number = number_in(row[column]);
      if (!number || (origin.from_data && !is_literal(*number)) || is_label(*number, known_numbers, result.rows.size()))
        continue;
      if (!std::ranges::contains(found.typed, *number)) found.typed.push_back(*number);
      // A CASE that gives each row a band is honest; a lone number that the SQL spells out is not.
      found.made_up |= !origin.from_data || result.rows.size() == 1;
    }
  }
  found.made_up |= !any_from_data || !reads_a_table(lineage);
  return found;
}

}  // namespace martlet::agent
