// Prints expressions and names. Tokens are set apart wherever an engine could read two of them as one.
#include <utility>

#include "base/text.h"
#include "sql/print/writer.h"
#include "sql/printer.h"
#include "sql/rules/grammar.h"
#include "sql/rules/names.h"
#include "sql/vocabulary.h"

namespace martlet::sql {
namespace {

class ExpressionWriter : Writer<Printer> {
 public:
  using Writer::Writer;

  void operator()(const Literal& node) {
    switch (node.kind) {
      case Literal::Kind::null: return put("NULL");
      case Literal::Kind::boolean:
      case Literal::Kind::integer:
      case Literal::Kind::decimal: return put(node.text);
      case Literal::Kind::string: return string(node.text);
      case Literal::Kind::blob: return put("X'", node.text, "'");
    }
  }

  void operator()(const TypedLiteral& node) {
    put(node.type.text, " ");
    string(node.text);
  }

  void operator()(const Interval& node) {
    put("INTERVAL ", node.value);
    clause(" ", node.unit);
  }

  void operator()(const ColumnRef& node) { dotted(node.parts); }
  void operator()(const Parameter& node) { put(":", node.name); }

  void operator()(const Star& node) { star(node); }

  void operator()(const Unary& node) {
    if (node.op == Unary::Op::logical_not) return put("NOT ", node.operand);
    put(spelling(node.op));
    after_symbol(node.operand);
  }

  void operator()(const Binary& node) { put(node.left, " ", node.spelling, " ", node.right); }

  void operator()(const Logical& node) {
    separated(node.operands, spelling(node.op), [&](const Expr* operand) { put(operand); });
  }

  void operator()(const Is& node) { put(node.operand, node.negated ? " IS NOT " : " IS ", spelling(node.test)); }

  void operator()(const Between& node) {
    put(node.operand, negation(node.negated), node.symmetric ? "BETWEEN SYMMETRIC " : "BETWEEN ", node.low, " AND ",
        node.high);
  }

  void operator()(const Like& node) {
    put(node.operand, negation(node.negated), node.keyword, " ", node.pattern);
    clause(" ESCAPE ", node.escape);
  }

  void operator()(const In& node) {
    put(node.operand, negation(node.negated), "IN ");
    if (node.collection != nullptr) return put(node.collection);
    if (node.query != nullptr) return put("(", node.query, ")");
    // Only DuckDB's trailing comma can have made a list of one subquery, which without it would be the subquery.
    const bool lone_subquery = node.list.size() == 1 && node.list[0]->as<Subquery>() != nullptr &&
                               node.list[0]->as<Subquery>()->kind == Subquery::Kind::scalar;
    put("(", node.list, lone_subquery && has().trailing_commas ? ",)" : ")");
  }

  void operator()(const Quantified& node) {
    put(node.left, " ", node.spelling, node.all ? " ALL (" : " ANY (");
    node.query != nullptr ? put(node.query, ")") : put(node.collection, ")");
  }

  void operator()(const Subquery& node) {
    put(node.kind == Subquery::Kind::exists  ? "EXISTS ("
        : node.kind == Subquery::Kind::array ? "ARRAY("
                                             : "(",
        node.query, ")");
  }

  void operator()(const Case& node) {
    put("CASE");
    clause(" ", node.operand);
    for (const When& when : node.whens) put(" WHEN ", when.condition, " THEN ", when.result);
    clause(" ELSE ", node.otherwise);
    put(" END");
  }

  void operator()(const Cast& node) {
    if (node.form == Cast::Form::colons) return put(node.operand, "::", node.type.text);
    put(node.form == Cast::Form::cast ? "CAST(" : "TRY_CAST(", node.operand, " AS ", node.type.text, ")");
  }

  void operator()(const Collate& node) {
    put(node.operand, " COLLATE ");
    dotted(node.collation);
  }

  void operator()(const Call& node) {
    if (node.receiver != nullptr) with_dot(node.receiver);
    qualifier(node.qualifier);
    put(node.name);
    if (node.bare) return;
    put(node.distinct ? "(DISTINCT " : "(");
    clause("", node.lead, " ");
    for (const Argument& item : node.arguments) argument(item, &item == node.arguments.data());
    clause(node.arguments.empty() ? "ORDER BY " : " ORDER BY ", node.order_by);
    if (node.separator != nullptr) put(" SEPARATOR ", output().dialect().quote_text(node.separator->text));
    const bool inside = has().null_treatment == Syntax::NullTreatment::inside_brackets;
    if (inside) clause(" ", node.null_treatment);
    put(")");
    clause(" WITHIN GROUP (ORDER BY ", node.within_group, ")");
    clause(" FILTER (WHERE ", node.filter, ")");
    if (!inside) clause(" ", node.null_treatment);
    if (node.over == nullptr) return;
    put(" OVER ");
    window(*node.over);
  }

  void operator()(const Collection& node) {
    switch (node.kind) {
      case Collection::Kind::tuple: return put("(", node.items, node.items.size() == 1 ? ",)" : ")");
      case Collection::Kind::row: return put("ROW(", node.items, ")");
      case Collection::Kind::list: return put("[", node.items, "]");
      case Collection::Kind::array: return put("ARRAY[", node.items, "]");
      case Collection::Kind::structure: return structure(node);
      case Collection::Kind::map: return map(node);
      case Collection::Kind::rollup:
        return has().with_rollup ? put(node.items, " WITH ROLLUP") : put("ROLLUP (", node.items, ")");
      case Collection::Kind::cube: return put("CUBE (", node.items, ")");
      case Collection::Kind::grouping_sets: return put("GROUPING SETS (", node.items, ")");
    }
  }

  void operator()(const Subscript& node) {
    put(node.operand, "[");
    clause("", node.begin);
    put_if(node.slice, ":");
    if (node.end != nullptr) after_symbol(node.end);
    if (node.step != nullptr) {
      put(node.end == nullptr ? "-:" : ":");
      after_symbol(node.step);
    }
    put("]");
  }

  void operator()(const Field& node) {
    with_dot(node.operand);
    put(node.name);
  }

  void operator()(const Lambda& node) {
    if (node.keyword_form) return put("lambda ", node.parameters, ": ", node.body);
    node.parameters.size() == 1 ? put(node.parameters) : put("(", node.parameters, ")");
    put(" -> ", node.body);
  }

  void operator()(const Comprehension& node) {
    put("[", node.element, " FOR ", node.parameters, " IN ", node.source);
    clause(" IF ", node.condition);
    put("]");
  }

 private:
  static std::string_view negation(bool negated) { return negated ? " NOT " : " "; }

  void string(std::string_view text) { put(output().dialect().quote_text(text)); }

  // A dot straight after a number would be part of it.
  void with_dot(const Expr* operand) {
    put(operand);
    const char last = output().text().back();
    put(is_digit(last) || last == '.' ? " ." : ".");
  }

  // Two minus signs would open a comment. The text is what is checked, since a rewriter may have written it.
  void after_symbol(const Expr* operand) {
    const std::size_t begin = output().text().size();
    put(operand);
    if (std::string_view("+-~:").contains(output().text()[begin])) output().text().insert(begin, 1, ' ');
  }

  void argument(const Argument& item, bool first) {
    put_if(!first, item.keyword.empty() ? ", " : " ");
    clause("", item.keyword, " ");
    put(item);
  }

  void structure(const Collection& node) {
    put("{");
    for (std::size_t i = 0; i < node.items.size(); ++i) put(i == 0 ? "" : ", ", node.keys[i], ": ", node.items[i]);
    put("}");
  }

  void map(const Collection& node) {
    put("MAP {");
    for (std::size_t i = 0; i < node.items.size(); i += 2)
      put(i == 0 ? "" : ", ", node.items[i], ": ", node.items[i + 1]);
    put("}");
  }
};

}  // namespace

void Printer::expression(const Expr& expr) {
  if (expr.parenthesized) out_ += '(';
  if (rewriter_ == nullptr || !rewriter_->expression(expr, *this)) std::visit(ExpressionWriter(*this), expr.node);
  if (expr.parenthesized) out_ += ')';
}

void Printer::name(const Name& name) {
  switch (name.quote) {
    case Quote::none: return write(name.text);
    case Quote::double_quote: return write(dialect_.quote_name(name.text));
    case Quote::backtick: return write(enclosed(name.text, '`'));
    case Quote::single_quote: return write(dialect_.quote_text(name.text));
    case Quote::bracket: return write(cat('[', name.text, ']'));
  }
}

std::string print(const Expr& expr, Dialect dialect, Rewriter* rewriter) {
  Printer printer(dialect, rewriter);
  printer.expression(expr);
  return std::move(printer.text());
}

std::string identifier(std::string_view name, Dialect dialect) {
  const bool folds_case = dialect->names.stored_in_lower;
  bool bare = !name.empty() && !is_digit(name.front()) && !(name.front() == '_' && dialect->lexis.introducers);
  for (const char letter : name) {
    const bool plain = is_ascii_letter(letter) || is_digit(letter) || letter == '_';
    bare = bare && plain && (!folds_case || ascii_lower(letter) == letter);
  }
  return bare && !dialect->lexis.vocabulary().find(name).needs_quotes ? std::string(name) : dialect.quote_name(name);
}

}  // namespace martlet::sql
