// Expressions as DuckDB writes them in a column's name, which is after it has turned most syntax into calls.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "dialects/data.h"
#include "dialects/duckdb/rendering.h"

#include "sql/printer.h"
#include "sql/rules/grammar.h"
#include "sql/vocabulary.h"
#include "sql/walk.h"

namespace martlet::dialects {
namespace {

using Renames = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string_view renamed(std::string_view text, Renames renames) {
  for (const auto& [from, to] : renames) {
    if (iequals(text, from)) return to;
  }
  return text;
}

bool is_keyword(std::string_view word) {
  static const std::vector<std::string> keywords = [] {
    const std::string_view file = data::duckdb_keywords_txt();
    return split(replace_all(trim(file.substr(file.find('\n'))), "\n", " "), ' ');
  }();
  return std::ranges::binary_search(keywords, lower(word));
}

// "DAYS" gives "DAY".
std::string singular_unit(std::string_view unit) {
  const std::string word = upper(renamed(unit, {{"centuries", "century"}, {"millennia", "millennium"}}));
  return word.ends_with('S') ? word.substr(0, word.size() - 1) : word;
}

// The types that DuckDB's grammar knows get their usual names, and the others stay as they were written.
std::string usual_type_word(std::string_view word) {
  const std::string_view usual = renamed(word, {{"int", "integer"},
                                                {"real", "float"},
                                                {"numeric", "decimal"},
                                                {"dec", "decimal"},
                                                {"char", "varchar"},
                                                {"character", "varchar"},
                                                {"nchar", "varchar"},
                                                {"row", "struct"}});
  constexpr std::string_view known =
      "integer smallint bigint float decimal boolean varchar time timestamp with without zone interval bit struct map "
      "union precision varying";
  return is_among(usual, known) ? upper(usual) : iequals(usual, "json") ? duckdb.quote_name(usual) : std::string(usual);
}

std::string usual_type_name(const TypeName& type) {
  std::string name;
  for (std::string_view rest = type.text; !rest.empty();) {
    const std::size_t length = std::max<std::size_t>(1, std::min(rest.find_first_of(" ()[],"), rest.size()));
    name += usual_type_word(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  for (const auto& [from, to] :
       Renames{{"double PRECISION", "DOUBLE"}, {" PRECISION", ""}, {" VARYING", ""}, {" WITHOUT TIME ZONE", ""}}) {
    name = replace_all(name, from, to);
  }
  return name;
}

// A minus sign before a number is part of it. Gives the number, or null if this is no such thing.
const Literal* signed_number(const Expr& expr, bool& negative) {
  if (const auto* sign = expr.as<Unary>(); sign != nullptr && sign->op == Unary::Op::minus) {
    negative = !negative;
    return signed_number(*sign->operand, negative);
  }
  const auto* literal = expr.as<Literal>();
  const bool number =
      literal != nullptr && (literal->kind == Literal::Kind::integer || literal->kind == Literal::Kind::decimal);
  return number ? literal : nullptr;
}

class ExpressionRenderer : DuckdbWriter {
 public:
  using DuckdbWriter::DuckdbWriter;

  void operator()(const Literal& node) {
    switch (node.kind) {
      case Literal::Kind::null: return put("NULL");
      case Literal::Kind::boolean: return put(lower(node.text));
      case Literal::Kind::integer:
      case Literal::Kind::decimal: return put(node.text);
      case Literal::Kind::string: return put(duckdb.quote_text(node.text));
      case Literal::Kind::blob: return put("X'", upper(node.text), "'");
    }
  }

  void operator()(const TypedLiteral& node) {
    put("CAST(", duckdb.quote_text(node.text), " AS ", usual_type_name(node.type), ")");
  }

  void operator()(const Interval& node) {
    if (node.unit.empty()) return put("CAST(", node.value, " AS INTERVAL)");
    const std::string unit = lower(singular_unit(node.unit));
    put("to_", renamed(unit + "s", {{"centurys", "centuries"}, {"millenniums", "millennia"}}));
    if (is_among(unit, "second millisecond")) return put("(CAST(", node.value, " AS DOUBLE))");
    put("(CAST(trunc(CAST(", node.value, " AS DOUBLE)) AS ",
        is_among(unit, "hour minute microsecond") ? "BIGINT))" : "INTEGER))");
  }

  void operator()(const ColumnRef& node) { dotted(node.parts); }
  void operator()(const Parameter& node) { put("$", node.name); }

  void operator()(const Star& node) { star(node); }

  void operator()(const Unary& node) {
    if (node.op == Unary::Op::logical_not) return put("(NOT ", node.operand, ")");
    bool negative = true;
    const Literal* number = node.op == Unary::Op::minus ? signed_number(*node.operand, negative) : nullptr;
    if (number != nullptr) return put(negative ? "-" : "", number->text);
    put("(", spelling(node.op), "(", node.operand, "))");
  }

  void operator()(const Binary& node) {
    if (node.op == BinaryOp::at_time_zone) return put("timezone(", node.right, ", ", node.left, ")");
    if (is_among(node.spelling, "~ ~* !~ !~*")) {
      return negated_if(node.spelling.starts_with('!'), "regexp_matches(", node.left, ", ", node.right,
                        node.spelling.ends_with('*') ? ", 'i')" : ")");
    }
    put("(", node.left, " ", usual_spelling(node.spelling), " ", node.right, ")");
  }

  void operator()(const Logical& node) {
    put("(");
    flattened(node);
    put(")");
  }

  void operator()(const Is& node) {
    if (node.test == Is::Test::null || node.test == Is::Test::unknown) {
      return put("(", node.operand, node.negated ? " IS NOT NULL)" : " IS NULL)");
    }
    put("(CAST(", node.operand, " AS BOOLEAN) IS ", node.negated ? "" : "NOT ", "DISTINCT FROM ",
        node.test == Is::Test::true_value ? "true)" : "false)");
  }

  void operator()(const Between& node) {
    negated_if(node.negated, "(", node.operand, " BETWEEN ", node.low, " AND ", node.high, ")");
  }

  void operator()(const Like& node) {
    if (node.keyword == "SIMILAR TO")
      return negated_if(node.negated, "regexp_full_match(", node.operand, ", ", node.pattern, ")");
    if (node.keyword == "GLOB") return negated_if(node.negated, "(", node.operand, " ~~~ ", node.pattern, ")");
    if (node.escape != nullptr) {
      return negated_if(node.negated, lower(node.keyword), "_escape(", node.operand, ", ", node.pattern, ", ",
                        node.escape, ")");
    }
    put("(", node.operand, node.negated ? " !" : " ", node.keyword == "LIKE" ? "~~ " : "~~* ", node.pattern, ")");
  }

  void operator()(const In& node) {
    if (node.collection != nullptr)
      return negated_if(node.negated, "contains(", node.collection, ", ", node.operand, ")");
    if (node.query != nullptr) return negated_if(node.negated, "(", node.operand, " = ANY(", node.query, "))");
    negated_if(node.negated, "(", node.operand, " IN (", node.list, "))");
  }

  void operator()(const Quantified& node) {
    std::string_view op = usual_spelling(node.spelling);
    if (node.all) op = renamed(op, {{"=", "!="}, {"!=", "="}, {"<", ">="}, {"<=", ">"}, {">", "<="}, {">=", "<"}});
    if (node.query != nullptr) return negated_if(node.all, "(", node.left, " ", op, " ANY(", node.query, "))");
    negated_if(node.all, "(", node.left, " ", op, " ANY(SELECT unnest(", node.collection, ")))");
  }

  void operator()(const Subquery& node) {
    switch (node.kind) {
      case Subquery::Kind::scalar: return put("(", node.query, ")");
      case Subquery::Kind::exists: return put("EXISTS(", node.query, ")");
      case Subquery::Kind::array:
        return put("(SELECT CASE  WHEN ((array_agg(#1) IS NULL)) THEN (list_value()) ELSE array_agg(#1) END FROM (",
                   node.query, "))");
    }
  }

  void operator()(const Case& node) {
    put("CASE ");
    for (const When& when : node.whens) {
      put(" WHEN (");
      node.operand == nullptr ? put(when.condition) : put("(", node.operand, " = ", when.condition, ")");
      put(") THEN (", when.result, ")");
    }
    node.otherwise == nullptr ? put(" ELSE NULL END") : put(" ELSE ", node.otherwise, " END");
  }

  void operator()(const Cast& node) {
    put(node.form == Cast::Form::try_cast ? "TRY_CAST(" : "CAST(", node.operand, " AS ", usual_type_name(node.type),
        ")");
  }

  void operator()(const Collate& node) {
    std::string collation;
    for (const Name& part : node.collation) collation += cat(collation.empty() ? "" : ".", part.text);
    put(node.operand, " COLLATE ", Name{collation});
  }

  void operator()(const Call& node) {
    if (node.bare) return put(node.name.text);
    if (!special_call(node)) ordinary_call(node);
    clause(" FILTER (WHERE ", node.filter, ")");
    if (node.over == nullptr) return;
    put(" OVER ");
    output().window(*node.over);
  }

  void operator()(const Collection& node) {
    switch (node.kind) {
      case Collection::Kind::tuple:
      case Collection::Kind::row: return put("\"row\"(", node.items, ")");
      case Collection::Kind::list: return put("list_value(", node.items, ")");
      case Collection::Kind::array: return put("(ARRAY[", node.items, "])");
      case Collection::Kind::structure: return structure(node);
      case Collection::Kind::map: return map(node);
      case Collection::Kind::rollup: return put("ROLLUP (", node.items, ")");
      case Collection::Kind::cube: return put("CUBE (", node.items, ")");
      case Collection::Kind::grouping_sets: return put("GROUPING SETS (", node.items, ")");
    }
  }

  void operator()(const Subscript& node) {
    put(node.operand, "[");
    clause("", node.begin);
    put(node.slice ? ":" : "");
    clause("", node.end);
    clause(node.end == nullptr ? "-:" : ":", node.step);
    put("]");
  }

  void operator()(const Field& node) { put("(", node.operand, ").", node.name); }

  void operator()(const Lambda& node) { lambda(node.parameters, node.body); }

  void operator()(const Comprehension& node) {
    put(node.condition == nullptr ? "list_apply(" : "list_apply(list_filter(list_apply(", node.source, ", ");
    if (node.condition == nullptr) {
      lambda(node.parameters, node.element);
    } else {
      lambda(node.parameters, "struct_pack(\"filter\" := ", node.condition, ", result := ", node.element, ")");
      put("), (lambda elem: struct_extract(elem, 'filter'))), (lambda elem: struct_extract(elem, 'result'))");
    }
    put(")");
  }

 private:
  static std::string_view usual_spelling(std::string_view op) { return renamed(op, {{"<>", "!="}, {"==", "="}}); }

  void negated_if(bool negated, const auto&... pieces) { put(negated ? "(NOT " : "", pieces..., negated ? ")" : ""); }
  void lambda(List<Name> parameters, const auto&... body) { put("(lambda ", parameters, ": ", body..., ")"); }

  void flattened(const Logical& node) {
    separated(node.operands, spelling(node.op), [&](const Expr* operand) {
      const auto* inner = operand->as<Logical>();
      inner != nullptr && inner->op == node.op ? flattened(*inner) : put(operand);
    });
  }

  void structure(const Collection& node) {
    put("struct_pack(");
    for (std::size_t i = 0; i < node.items.size(); ++i) put(i == 0 ? "" : ", ", node.keys[i], " := ", node.items[i]);
    put(")");
  }

  void map(const Collection& node) {
    for (const std::size_t first : {0, 1}) {
      put(first == 0 ? "\"map\"(list_value(" : "), list_value(");
      for (std::size_t i = first; i < node.items.size(); i += 2) put(i == first ? "" : ", ", node.items[i]);
    }
    put("))");
  }

  bool special_call(const Call& node) {
    const List<Argument> arguments = node.arguments;
    if (arguments.empty() || node.receiver != nullptr || !node.qualifier.empty()) return false;
    const std::string_view last_keyword = arguments.back().keyword;
    if (node.function == "extract" && !node.lead.empty()) {
      put("date_part('", extracted_field(node), "', ", arguments, ")");
    } else if (node.function == "trim") {
      put(node.lead == "LEADING" ? "ltrim(" : node.lead == "TRAILING" ? "rtrim(" : "\"trim\"(");
      arguments.size() == 2 && last_keyword == "FROM" ? put(arguments[1], ", ", arguments[0], ")")
                                                      : put(arguments, ")");
    } else if (node.function == "position" && last_keyword == "IN") {
      put("\"position\"(", arguments[1], ", ", arguments[0], ")");
    } else if (node.function == "substring" && arguments.size() == 2 && last_keyword == "FOR") {
      put("\"substring\"(", arguments[0], ", 1, ", arguments[1], ")");
    } else if (node.function == "date" && arguments.size() == 1) {
      put("CAST(", arguments, " AS DATE)");
    } else if (is_among(node.function, "coalesce ifnull try grouping grouping_id")) {
      put(upper(renamed(node.function, {{"ifnull", "coalesce"}, {"grouping_id", "grouping"}})), "(", arguments, ")");
    } else {
      return false;
    }
    return true;
  }

  static std::string extracted_field(const Call& node) {
    return is_among(node.lead, duckdb->syntax.interval_units) ? singular_unit(node.lead) : std::string(node.lead);
  }

  void ordinary_call(const Call& node) {
    const Star* all = node.arguments.size() == 1 ? node.arguments[0].value->as<Star>() : nullptr;
    const bool counts_rows = node.function == "count" && !node.distinct && node.receiver == nullptr &&
                             node.qualifier.empty() &&
                             (node.arguments.empty() || (all != nullptr && all->qualifier.empty()));
    if (counts_rows) return put(node.over == nullptr ? "count_star()" : "count()");
    std::string_view function =
        renamed(node.function, {{"percentile_cont", "quantile_cont"}, {"percentile_disc", "quantile_disc"}});
    if (node.over != nullptr) function = renamed(function, {{"first", "first_value"}, {"last", "last_value"}});
    qualifier(node.qualifier);
    put(Name{function}, node.distinct ? "(DISTINCT " : "(");
    clause("", node.receiver, node.arguments.empty() ? "" : ", ");
    put(node.arguments, node.null_treatment == "IGNORE NULLS" && node.order_by.empty() ? " IGNORE NULLS" : "");
    clause(" ORDER BY ", node.order_by);
    clause(node.arguments.empty() ? ") WITHIN GROUP ( ORDER BY " : " ORDER BY ", node.within_group);
    put(node.null_treatment == "IGNORE NULLS" && !node.order_by.empty() ? " IGNORE NULLS)" : ")");
  }
};

}  // namespace

void DuckdbRenderer::name(const Name& name) {
  const auto plain = [](char letter) { return is_ascii_letter(letter) || is_digit(letter) || letter == '_'; };
  const bool bare = !name.text.empty() && !is_digit(name.text.front()) && std::ranges::all_of(name.text, plain) &&
                    !is_keyword(name.text);
  bare ? write(name.text) : write(duckdb.quote_name(name.text));
}

void DuckdbRenderer::expression(const Expr& expr) {
  if (rendered.size() <= budget) std::visit(ExpressionRenderer(*this), expr.node);
}

std::string duckdb_rendering(const Expr& expr, std::size_t /*position*/, const Tree& tree) {
  const Select* select = tree.query == nullptr ? nullptr : first_select(*tree.query);
  DuckdbRenderer renderer{select == nullptr ? List<NamedWindow>{} : select->windows,
                          512 + 8 * std::size_t{expr.span.end - expr.span.begin}};
  renderer.expression(expr);
  return renderer.rendered.size() > renderer.budget ? print(expr, duckdb) : std::move(renderer.rendered);
}

}  // namespace martlet::dialects
