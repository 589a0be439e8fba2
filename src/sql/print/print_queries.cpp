// Prints queries and their FROM clauses, and puts a rewriter's row limit where each dialect will take it.
#include <utility>

#include "sql/print/writer.h"
#include "sql/printer.h"

namespace martlet::sql {
namespace {

class TableWriter : Writer<Printer> {
 public:
  using Writer::Writer;

  void table(const TableRef& node) {
    Rewriter* rewriter = output().rewriter();
    if (rewriter == nullptr || node.as<NamedTable>() == nullptr || !rewriter->table(node, output())) {
      put_if(node.parenthesized, "(");
      std::visit(*this, node.node);
      put_if(node.parenthesized, ")");
      clause(" AS ", node.alias);
    }
    clause("(", node.column_aliases, ")");
  }

  void operator()(const NamedTable& node) { dotted(node.parts); }
  void operator()(const DerivedTable& node) { put(node.lateral ? "LATERAL (" : "(", node.query, ")"); }
  void operator()(const TableFunction& node) {
    put(node.lateral ? "LATERAL " : "", node.call, node.with_ordinality ? " WITH ORDINALITY" : "");
  }

  void operator()(const Join& node) {
    table(*node.left);
    put_if(node.natural, " NATURAL");
    put_if(node.asof, " ASOF");
    put(node.kind == Join::Kind::comma ? "" : " ", spelling(node.kind), " ");
    table(*node.right);
    clause(" ON ", node.on);
    clause(" USING (", node.using_columns, ")");
  }
};

// PostgreSQL and DuckDB take `(SELECT … LIMIT 5) LIMIT 9` for one query with two limits.
bool limited_inside_brackets(const Query& query) {
  for (const auto* inner = query.as<Bracketed>(); inner != nullptr; inner = inner->query->as<Bracketed>()) {
    if (inner->query->limit.count != nullptr || inner->query->limit.offset != nullptr) return true;
  }
  return false;
}

class QueryWriter : Writer<Printer> {
 public:
  explicit QueryWriter(Printer& printer) : Writer(printer), rewriter_(printer.rewriter()) {}

  void query(const Query& node) {
    const std::int64_t count = rewriter_ == nullptr ? -1 : rewriter_->limit(node);
    if (count < 0) return query_with_count(node, "");
    // These limits are not a number of rows that another could replace, so the new one goes around them.
    if (node.limit.with_ties || node.limit.percent || limited_inside_brackets(node)) {
      put("SELECT * FROM (");
      query_with_count(node, "");
      return put(") AS limited LIMIT ", std::to_string(count));
    }
    query_with_count(node, std::to_string(count));
  }

  void operator()(const Select& node) {
    put(node.distinct ? "SELECT DISTINCT" : "SELECT");
    clause(" ON (", node.distinct_on, ")");
    put_if(!node.items.empty(), " ");
    separated(node.items, ", ", [&](const SelectItem& item) { select_item(item); });
    if (node.from != nullptr) {
      put(" FROM ");
      TableWriter(output()).table(*node.from);
    }
    clause(" WHERE ", node.where);
    put_if(node.group_by_all, " GROUP BY ALL");
    clause(node.group_by_distinct ? " GROUP BY DISTINCT " : " GROUP BY ", node.group_by);
    if (rewriter_ != nullptr && !node.group_by.empty()) rewriter_->after_group_by(node, output());
    clause(" HAVING ", node.having);
    put_if(!node.windows.empty(), " WINDOW ");
    separated(node.windows, ", ", [&](const NamedWindow& named) {
      put(named.name, " AS ");
      window(named.window);
    });
    clause(" QUALIFY ", node.qualify);
  }

  void operator()(const Values& node) {
    put(select_from_values_ ? "SELECT * FROM (VALUES " : "VALUES ");
    separated(node.rows, ", ", [&](List<const Expr*> row) {
      // Trino would take the brackets of a lone row value for those of the row itself.
      const bool lone_row =
          has().values_rows == Syntax::ValuesRows::any_expression && row.size() == 1 &&
          (row[0]->as<Collection>() != nullptr || row[0]->as<Subquery>() != nullptr || row[0]->parenthesized);
      put(lone_row ? "ROW(" : "(", row, ")");
    });
    put_if(select_from_values_, ")");
  }

  void operator()(const SetOperation& node) {
    put(node.first);
    for (const SetStep& step : node.steps) {
      put(" ", spelling(step.op), " ", step.all ? "ALL " : "", step.by_name ? "BY NAME " : "");
      select_from_values_ && &step == &node.steps.back() ? query(*step.query) : put(step.query);
    }
  }

  void operator()(const Bracketed& node) { put("(", node.query, ")"); }

 private:
  void query_with_count(const Query& node, std::string_view count) {
    if (!node.ctes.empty()) {
      put(node.recursive ? "WITH RECURSIVE " : "WITH ");
      separated(node.ctes, ", ", [&](const Cte& definition) { cte(definition); });
      put(" ");
    }
    if (!has().limit_after_values && !count.empty()) select_from_values_ = true;
    std::visit(*this, node.body);
    clause(" ORDER BY ", node.order_by);
    limit(node.limit, count);
  }

  void cte(const Cte& node) {
    if (rewriter_ == nullptr || !rewriter_->cte_name(node, output())) put(node.name);
    clause("(", node.columns, ")");
    put(" AS ");
    clause("", node.materialized, " ");
    put("(", node.query, ")");
  }

  void select_item(const SelectItem& item) {
    put(item.expr);
    clause(" AS ", item.alias);
    if (rewriter_ != nullptr && item.alias.absent()) rewriter_->after_item(item, output());
  }

  void limit(const Limit& node, std::string_view count) {
    const bool offset_first = has().limits == Syntax::Limits::offset_first || node.with_ties;
    if (offset_first) clause(" OFFSET ", node.offset);
    if (!count.empty()) {
      put(" LIMIT ", count);
    } else if (node.with_ties) {
      put(" FETCH FIRST ", node.count, " ROWS WITH TIES");
    } else {
      clause(" LIMIT ", node.count, node.percent ? "%" : "");
    }
    if (!offset_first) clause(" OFFSET ", node.offset);
  }

  Rewriter* rewriter_;
  bool select_from_values_ = false;  // SQLite takes no LIMIT after VALUES
};

}  // namespace

void Printer::query(const Query& query) { QueryWriter(*this).query(query); }

std::string print(const Query& query, Dialect dialect, Rewriter* rewriter) {
  Printer printer(dialect, rewriter);
  printer.text().reserve(2 * std::size_t{query.span.end - query.span.begin});
  printer.query(query);
  return std::move(printer.text());
}

}  // namespace martlet::sql
