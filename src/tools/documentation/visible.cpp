#include "tools/documentation/visible.h"

#include <algorithm>

#include "base/text.h"
#include "bind/lineage.h"
#include "meaning/listed_values.h"
#include "sql/printer.h"
#include "sql/splice.h"

namespace martlet::tools {
namespace {

// Tries each test that a query makes of a constant on the caller's rows of the one table that it tests.
class ConstantChecker : public sql::Rewriter {
 public:
  ConstantChecker(Session& session, const bind::BoundQuery& query) : session_(session), query_(query) {}

  bool all_borne_out() {
    for (const bind::Block* block : query_.blocks()) {
      bind::for_each_expression(*block, [&](const sql::Expr& expr, bind::Clause clause) {
        if (clause == bind::Clause::where || clause == bind::Clause::join || clause == bind::Clause::having)
          check_call(expr);
      });
    }
    sql::for_each_expression(query_.tree(), [&](const sql::Expr& expr) { check_test(expr); });
    return borne_out_;
  }

  // Prints a column as its table has it.
  bool expression(const sql::Expr& expr, sql::Printer& printer) override {
    const auto* text = std::get_if<bind::QuotedString>(&query_.binding(expr));
    if (text != nullptr) printer.write(query_.dialect().quote_text(text->text));
    const auto column = column_of(expr);
    if (column) printer.write(sql::identifier(session_.mart().column(*column).name, query_.dialect()));
    return text != nullptr || column.has_value();
  }

 private:
  [[nodiscard]] std::optional<mart::ColumnId> column_of(const sql::Expr& expr) const {
    return expr.as<sql::ColumnRef>() != nullptr ? bind::mart_column(bind::origin(query_.slot(expr))) : std::nullopt;
  }
  std::string printed(const sql::Expr& expr) { return cat('(', sql::print(expr, query_.dialect(), this), ')'); }

  [[nodiscard]] bool has_text(const sql::Expr& root) const {
    bool found = false;
    sql::walk(root, [&](const sql::Expr& expr) {
      const auto* literal = expr.as<sql::Literal>();
      found = found || std::holds_alternative<bind::QuotedString>(query_.binding(expr)) ||
              (literal != nullptr && literal->kind == sql::Literal::Kind::string &&
               std::ranges::any_of(literal->text, [](char c) { return c != '%' && c != ' '; }));
      return !found;
    });
    return found;
  }

  // A number names something where it is a key or a code. Elsewhere it is an amount.
  [[nodiscard]] bool is_code(const sql::Expr& subject) const {
    const auto id = column_of(subject);
    if (!id) return false;
    const mart::Mart& mart = session_.mart();
    const mart::Table& table = mart.tables[id->table];
    const auto is_joined = [&](const mart::Join& join) {
      return join.from == id->table && std::ranges::contains(join.from_columns, id->column);
    };
    return std::ranges::contains(name_words(mart.column(*id).name), "id") || !mart.column(*id).values.empty() ||
           std::ranges::contains(table.key, id->column) || std::ranges::any_of(mart.joins, is_joined) ||
           (table.tenancy.kind == mart::Tenancy::Kind::column && table.tenancy.column == id->column);
  }

  // A negated test names its value as much as a plain one does.
  void check_test(const sql::Expr& expr) {
    if (const auto* binary = expr.as<sql::Binary>()) {
      using enum sql::BinaryOp;
      const sql::BinaryOp op = binary->op;
      if (op == equal || op == not_equal || op == distinct_from || op == not_distinct_from)
        check_equal(*binary->left, *binary->right);
    } else if (const auto* in = expr.as<sql::In>()) {
      for (const sql::Expr* item : in->list) check_equal(*in->operand, *item);
    } else if (const auto* like = expr.as<sql::Like>(); like != nullptr && has_text(*like->pattern)) {
      check(expr, cat(like->negated ? "NOT " : "", printed(expr)));
    } else if (const auto* choice = expr.as<sql::Case>()) {
      for (const sql::When& when : choice->whens) {
        if (choice->operand != nullptr) check_equal(*choice->operand, *when.condition);
        if (choice->operand == nullptr) check_call(*when.condition);
      }
    } else if (const auto* call = expr.as<sql::Call>(); call != nullptr && call->filter != nullptr) {
      check_call(*call->filter);
    } else if (const auto* any = expr.as<sql::Quantified>(); any != nullptr && any->collection != nullptr) {
      const auto* list = any->collection->as<sql::Collection>();
      if (list == nullptr && has_text(expr)) check(expr, printed(expr));
      if (list == nullptr) return;
      for (const sql::Expr* item : list->items) check_equal(*any->left, *item);
    }
  }

  // Conditions such as contains(name, 'x') and name ~ 'x'.
  void check_call(const sql::Expr& condition) {
    const auto* binary = condition.as<sql::Binary>();
    if (condition.as<sql::Logical>() != nullptr || condition.as<sql::Unary>() != nullptr) {
      sql::for_each_child(condition, [&](const sql::Expr& child) { check_call(child); });
    } else if ((condition.as<sql::Call>() != nullptr || (binary != nullptr && binary->op == sql::BinaryOp::other)) &&
               has_text(condition)) {
      check(condition, printed(condition));
    }
  }

  void check_equal(const sql::Expr& left, const sql::Expr& right) {
    const auto names_one = [&](const sql::Expr& subject, const sql::Expr& value) {
      return !reads_rows(value) && (has_text(value) || (value.as<sql::Literal>() != nullptr && is_code(subject)));
    };
    if (names_one(left, right)) check(left, cat(printed(left), " = ", printed(right)));
    if (names_one(right, left)) check(right, cat(printed(right), " = ", printed(left)));
  }

  [[nodiscard]] bool reads_rows(const sql::Expr& root) const {
    bool found = false;
    sql::walk(root, [&](const sql::Expr& expr) {
      found = found || query_.slot(expr) || sql::subquery_of(expr) != nullptr;
      return !found;
    });
    return found;
  }

  void check(const sql::Expr& subject, const std::string& test) {
    if (!borne_out_) return;
    std::vector<mart::TableId> tables;
    bool traced = true;
    sql::walk(subject, [&](const sql::Expr& expr) {
      if (const auto column = column_of(expr); column && !std::ranges::contains(tables, column->table))
        tables.push_back(column->table);
      traced = traced && (column_of(expr) || !query_.slot(expr)) && sql::subquery_of(expr) == nullptr;
      return true;
    });
    const auto is_whole = [&](mart::TableId table) { return session_.policy().scope(table).where.empty(); };
    if (traced && std::ranges::all_of(tables, is_whole)) return;
    if (traced && tables.size() == 1) {
      const std::string from = sql::identifier(session_.mart().tables[tables.front()].name, query_.dialect());
      if (const auto rows = session_.look_up(cat("SELECT 1 FROM ", from, " WHERE ", test, " LIMIT 1"), 1)) {
        borne_out_ = !rows->empty();
        return;
      }
    }
    // A test of something computed cannot be tried alone. Then the query itself has to find something.
    const auto rows = session_.look_up(std::string(query_.tree().text), 1);
    const auto is_nothing = [](const std::string& text) {
      return text == to_text(Value()) || parse_double(text) == 0.0;
    };
    borne_out_ = rows && !rows->empty() && !is_nothing(rows->front());
  }

  Session& session_;
  const bind::BoundQuery& query_;
  bool borne_out_ = true;
};

bool names_unseen_value(Session& session, const std::string& question, const bind::BoundQuery& query) {
  const auto words = [](std::string_view text) { return cat(' ', join(name_words(fold(text)), " "), ' '); };
  const std::string asked = words(question);
  std::vector<mart::TableId> tables;
  for (const bind::Block* block : query.blocks()) {
    for (const bind::Relation* relation : block->relations) {
      if (relation->table != nullptr) tables.push_back(*relation->table->id);
    }
  }
  for (const mart::TableId table : tables) {
    const auto& columns = session.mart().tables[table].columns;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      for (const mart::ListedValue& value : columns[i].values) {
        if (asked.contains(words(value.text)) && is_visible(session, {table, i}, value.text) == false) return true;
      }
    }
  }
  return false;
}

}  // namespace

std::optional<bool> is_visible(Session& session, mart::ColumnId column, std::string_view listed_value) {
  return meaning::bears_out(session.policy(), session, column, listed_value);
}

std::vector<std::string> visible_values(Session& session, mart::ColumnId column) {
  return meaning::visible_values(session.policy(), session, column);
}

bool is_visible(Session& session, const mart::Verified& verified) {
  const auto verdict = session.check(verified.sql, {.meaning_checks = false, .approved_by_person = true});
  if (!verdict.approved) return false;
  const bind::BoundQuery& query = verdict.approved->bound();
  const auto is_whole = [&](bind::Slot slot) {
    return session.policy().scope(*slot.relation->table->id).where.empty();
  };
  if (!std::ranges::all_of(query.columns_read(), is_whole) && !ConstantChecker(session, query).all_borne_out())
    return false;
  return !names_unseen_value(session, verified.question, query);
}

}  // namespace martlet::tools
