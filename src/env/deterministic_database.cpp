#include "env/deterministic_database.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "eval/grading/ties.h"
#include "sql/parser.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"
#include "sql/splice.h"

namespace martlet::env {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Words words) { return std::ranges::contains(words, word); }

bool draws_lots(std::string_view function) {
  return is_among(function, {"random", "rand", "random_normal", "randomblob", "shuffle", "array_shuffle",
                             "array_sample", "uuid", "uuidv4", "uuidv7", "gen_random_uuid"});
}

// Most queries are let through on this alone, unparsed.
bool may_vary(std::string_view sql) {
  const std::string text = lower(sql);
  return std::ranges::any_of(
      Words{"now", "current_", "today", "time", "rand", "uuid", "shuffle", "sample", "age(", "()"},
      [&](std::string_view piece) { return text.contains(piece); });
}

// What a call that reads the clock gives at the start of `day`.
std::optional<std::string> reading_of(const sql::Call& call, Dialect dialect, const std::string& day) {
  const auto typed = [&](std::string_view type, const std::string& text) {
    const std::string literal = dialect.quote_text(text);
    return dialect->semantics.dynamic_types ? literal : cat("CAST(", literal, " AS ", type, ')');
  };
  const std::string_view name = call.function;
  if (is_among(name, {"current_date", "today", "curdate", "utc_date"})) return typed("DATE", day);
  if (is_among(name, {"current_time", "localtime", "current_localtime", "get_current_time", "curtime", "utc_time"})) {
    return typed("TIME", "00:00:00");
  }
  if (is_among(name, {"localtimestamp", "current_localtimestamp"}))
    return typed(dialect->spelling.type_name(Type::timestamp), day + " 00:00:00");
  if (is_among(name, {"now", "current_timestamp", "get_current_timestamp", "transaction_timestamp",
                      "statement_timestamp", "clock_timestamp", "sysdate", "utc_timestamp"})) {
    return typed(dialect->spelling.type_name(Type::timestamptz), day + " 00:00:00");
  }
  return std::nullopt;
}

bool is_now(const sql::Expr* expr) {
  const auto* literal = expr->as<sql::Literal>();
  return literal != nullptr && literal->kind == sql::Literal::Kind::string && iequals(literal->text, "now");
}

// SQLite's functions read the clock for 'now', or where they are given no time; age(x) counts to today.
void stop_arguments(const sql::Expr& expr, const sql::Tree& tree, const std::string& day,
                    std::vector<sql::Splice>& splices) {
  const sql::Call& call = *expr.as<sql::Call>();
  if (call.function == "age" && call.arguments.size() == 1) {
    const std::uint32_t at = call.arguments[0].value->span.begin;
    splices.push_back({{at, at}, cat("DATE ", tree.dialect.quote_text(day), ", ")});
  }
  if (!tree.dialect->semantics.dynamic_types ||
      !is_among(call.function, {"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"})) {
    return;
  }
  for (const sql::Argument& argument : call.arguments) {
    if (is_now(argument.value)) splices.push_back({argument.value->span, tree.dialect.quote_text(day)});
  }
  if (call.arguments.empty())
    splices.push_back({expr.span, cat(call.function, '(', tree.dialect.quote_text(day), ')')});
  if (call.function == "strftime" && call.arguments.size() == 1) {
    const std::uint32_t at = call.arguments[0].value->span.end;
    splices.push_back({{at, at}, ", " + tree.dialect.quote_text(day)});
  }
}

Result<std::string> stop_clock(const sql::Tree& tree, const std::string& day) {
  std::vector<sql::Splice> splices;
  std::string_view random;
  sql::for_each_expression(tree, [&](const sql::Expr& expr) {
    const auto* call = expr.as<sql::Call>();
    if (call == nullptr) return;
    if (draws_lots(call->function)) random = call->function;
    if (const auto reading = reading_of(*call, tree.dialect, day); reading && call->arguments.size() <= 1) {
      splices.push_back({expr.span, cat('(', *reading, ')')});
    } else {
      stop_arguments(expr, tree, day, splices);
    }
  });
  if (!random.empty()) {
    return fail(ErrorKind::database, cat(random, "() cannot be used here, as a query must give the same result again"));
  }
  return sql::spliced(tree, std::move(splices));
}

class Wrapper : public db::Database {
 public:
  explicit Wrapper(std::shared_ptr<db::Database> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] Dialect dialect() const final { return inner_->dialect(); }
  Result<db::Schema> schema() final { return inner_->schema(); }
  Result<std::vector<db::ColumnInfo>> describe(std::string_view sql) final { return inner_->describe(sql); }

 protected:
  [[nodiscard]] db::Database& inner() const { return *inner_; }

 private:
  std::shared_ptr<db::Database> inner_;
};

class StoppedClock final : public Wrapper {
 public:
  StoppedClock(std::shared_ptr<db::Database> inner, Date today) : Wrapper(std::move(inner)), day_(today.text()) {}

  Result<ResultSet> run(std::string_view sql, const db::RunOptions& options) override {
    if (!may_vary(sql)) return inner().run(sql, options);
    const auto tree = sql::parse_query(sql, dialect(), {.printed = true});
    return tree ? inner().run(TRY(stop_clock(*tree, day_)), options) : inner().run(sql, options);
  }

 private:
  std::string day_;
};

class SettledOrder final : public Wrapper {
 public:
  SettledOrder(std::shared_ptr<db::Database> inner, const bind::Catalog& physical)
      : Wrapper(std::move(inner)), physical_(physical) {}

  Result<ResultSet> run(std::string_view sql, const db::RunOptions& options) override {
    if (const auto bound = eval::bind_trusted(sql, physical_)) {
      auto result = inner().run(eval::with_ties_broken(*bound, false, true), options);
      if (result || result.error().kind != ErrorKind::database) return result;
    }
    return inner().run(sql, options);  // some types have no order
  }

 private:
  const bind::Catalog& physical_;
};

}  // namespace

std::shared_ptr<db::Database> with_stopped_clock(std::shared_ptr<db::Database> database, Date today) {
  return std::make_shared<StoppedClock>(std::move(database), today);
}

std::shared_ptr<db::Database> with_settled_order(std::shared_ptr<db::Database> database,
                                                 const bind::Catalog& physical) {
  return std::make_shared<SettledOrder>(std::move(database), physical);
}

}  // namespace martlet::env
