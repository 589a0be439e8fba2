// Subqueries and windows as DuckDB writes them in a column's name.
#include <utility>

#include "base/text.h"
#include "dialects/duckdb/rendering.h"

namespace martlet::dialects {
namespace {

class QueryRenderer : DuckdbWriter {
 public:
  using DuckdbWriter::DuckdbWriter;

  void query(const Query& node) {
    put_if(!node.ctes.empty(), node.recursive ? "WITH RECURSIVE " : "WITH ");
    separated(node.ctes, ", ", [&](const Cte& cte) {
      put(cte.name);
      clause(" (", cte.columns, ")");
      put(" AS ", cte.materialized, cte.materialized.empty() ? "(" : " (", cte.query, ")");
    });
    put_if(!node.ctes.empty(), " ");
    std::visit(*this, node.body);
    clause(" ORDER BY ", node.order_by);
    clause(node.limit.percent ? " LIMIT (" : " LIMIT ", node.limit.count, node.limit.percent ? ") %" : "");
    clause(" OFFSET ", node.limit.offset);
  }

  void operator()(const Select& node) {
    const List<NamedWindow> outer_windows = std::exchange(output().windows, node.windows);
    put(node.distinct ? "SELECT DISTINCT " : "SELECT ");
    clause("ON (", node.distinct_on, ") ");
    separated(node.items, ", ", [&](const SelectItem& item) {
      item.alias.absent() ? put(item.expr) : put(item.expr, " AS ", item.alias);
    });
    if (node.from != nullptr) {
      put(" FROM ");
      table(*node.from);
    }
    clause(" WHERE ", node.where);
    put(node.group_by_all ? " GROUP BY ALL" : "");
    clause(" GROUP BY ", node.group_by);
    clause(" HAVING ", node.having);
    clause(" QUALIFY ", node.qualify);
    output().windows = outer_windows;
  }

  void operator()(const Values& node) {
    put("SELECT * FROM (VALUES ");
    separated(node.rows, ", ", [&](List<const Expr*> row) { put("(", row, ")"); });
    put(") AS valueslist");
  }

  // A run of like UNIONs is one node; any other step brackets all that came before it.
  void operator()(const SetOperation& node) {
    const auto continues_run = [&](std::size_t index) {
      const SetStep& step = node.steps[index];
      const SetStep& before = node.steps[index - 1];
      return step.op == SetStep::Op::set_union && before.op == step.op && before.all == step.all &&
             before.by_name == step.by_name;
    };
    for (std::size_t i = 1; i < node.steps.size(); ++i) put(continues_run(i) ? "" : "(");
    put("(", node.first, ")");
    for (std::size_t i = 0; i < node.steps.size(); ++i) {
      const SetStep& step = node.steps[i];
      put(i == 0             ? " "
          : continues_run(i) ? ""
                             : ") ",
          spelling(step.op), step.all ? " ALL" : "", step.by_name ? " BY NAME (" : " (", step.query, ")");
    }
  }

  void operator()(const Bracketed& node) { put(node.query); }

  void operator()(const NamedTable& node) { dotted(node.parts); }
  void operator()(const DerivedTable& node) { put("(", node.query, ")"); }
  void operator()(const TableFunction& node) { put(node.call, node.with_ordinality ? " WITH ORDINALITY" : ""); }

  void operator()(const Join& node) {
    const bool bracketed = node.kind != Join::Kind::comma;
    put(bracketed ? "(" : "");
    table(*node.left);
    put(node.natural ? " NATURAL" : "", node.asof ? " ASOF" : "", node.kind == Join::Kind::inner ? " INNER " : " ",
        spelling(node.kind), " ");
    table(*node.right);
    clause(" ON (", node.on, ")");
    clause(" USING (", node.using_columns, ")");
    put(bracketed ? ")" : "");
  }

 private:
  void table(const TableRef& node) {
    const bool named_join = node.as<Join>() != nullptr && !node.alias.absent();
    put(named_join ? "(SELECT * FROM " : "");
    std::visit(*this, node.node);
    if (!node.alias.absent()) put(named_join ? ") AS " : " AS ", node.alias);
    clause("(", node.column_aliases, ")");
  }
};

// The window with what it inherits from the WINDOW clause. A definition can build only on earlier ones.
Window resolved(Window window, List<NamedWindow> definitions) {
  constexpr std::size_t most_searched = 64;  // keeps the time linear
  for (std::size_t i = std::min(definitions.size(), most_searched); i-- > 0 && !window.base.absent();) {
    if (!iequals(definitions[i].name.text, window.base.text)) continue;
    Window merged = window.frame_unit.empty() ? definitions[i].window : window;
    merged.base = definitions[i].window.base;
    merged.partition_by = window.partition_by.empty() ? definitions[i].window.partition_by : window.partition_by;
    merged.order_by = window.order_by.empty() ? definitions[i].window.order_by : window.order_by;
    window = merged;
  }
  return window;
}

}  // namespace

// DuckDB gives both bounds of a frame, and leaves out the default one.
void DuckdbRenderer::window(const Window& written) {
  using enum FrameBound::Kind;
  Window window = resolved(written, windows);
  const FrameBound end = window.end == nullptr ? FrameBound{} : *window.end;
  window.end = &end;
  if (window.exclude == "NO OTHERS") window.exclude = {};
  if (window.start.kind == unbounded_preceding) {
    if (end.kind == unbounded_following) window.frame_unit = "ROWS";
    if (window.frame_unit == "RANGE" && end.kind == current_row && window.exclude.empty()) window.frame_unit = {};
  }
  DuckdbWriter(*this).window(window);
}

void DuckdbRenderer::query(const Query& query) { QueryRenderer(*this).query(query); }

}  // namespace martlet::dialects
