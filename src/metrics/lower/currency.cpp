// Carries each rate forward to the days that have amounts, so that an amount finds its rate by an equality. A join on
// ranges would try every rate of a currency for every row.
#include "metrics/lower/currency.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "metrics/lower/conditions.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/units.h"
#include "metrics/text/exports.h"
#include "metrics/text/formulas.h"
#include "metrics/text/spelling.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/printer.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

constexpr std::string_view no_rate_opening = "no exchange rate for ";
constexpr std::string_view no_rate_closing = " is known";

bind::Access rates_access(const policy::Policy& policy) {
  const mart::ExchangeRates& rates = *policy.mart().exchange_rates;
  bind::Access access = policy.table_access(rates.table);
  for (const std::size_t column : {rates.currency, rates.rate, rates.date, rates.to_currency.value_or(rates.date)})
    access = std::max(access, policy.column_access({rates.table, column}));
  return access;
}

struct DatedCurrency {
  Sql currency;
  Sql day;
};

DatedCurrency dated_currency_of(Rows& rows, Node node, mart::ColumnId unit) {
  const Job& job = rows.job();
  const mart::TableId table = rows.table(node);
  const auto column = [&](mart::ColumnId id) {
    return rows.column(rows.follow(node, upward(job.mart.paths(table, id.table).front())), id.column);
  };
  const std::optional<mart::ColumnId>& time = job.mart.tables[table].time;
  return {as_text(column(unit), job.dialect),
          time ? truncated(column(*time), TimeGrain::day, job.mart) : date_literal(job.today, job.dialect)};
}

// A row for each currency and day that has a quote. Quotes of one day that disagree give no rate.
std::string quotes_cte(Job& job) {
  const mart::ExchangeRates& rates = *job.mart.exchange_rates;
  const mart::Table& table = job.mart.tables[rates.table];
  Rows rows(job, rates.table);
  const Sql currency = as_text(rows.column(0, rates.currency), job.dialect);
  const Sql day = truncated(rows.column(0, rates.date), TimeGrain::day, job.mart);
  const Sql rate = rows.column(0, rates.rate);
  Select select{.where = {compared(rate, ">", {"0"}), compared(currency, "<>", {job.dialect.quote_text(rates.to)})},
                .group_by = {currency, day}};
  if (table.filter) select.where.append_range(impose(rows, written_conditions(rows, 0, *table.filter)));
  if (rates.to_currency)
    select.where.push_back(
        compared(as_text(rows.column(0, *rates.to_currency), job.dialect), "=", {job.dialect.quote_text(rates.to)}));
  const Sql lowest{cat("min(", rate.text, ')')};
  select.items = {{currency, "currency"},
                  {day, "quoted_on"},
                  {only_where(compared(lowest, "=", {cat("max(", rate.text, ')')}), lowest), "rate"}};
  if (table.validity)
    select.items.push_back(
        {{cat("max(", truncated(validity_end(rows, 0), TimeGrain::day, job.mart).text, ')')}, "ends_on"});
  rows.fill(select);
  std::string cte = job.cte_name("quotes");
  job.add_cte(cte, text_of(select, job.dialect));
  return cte;
}

// A row for each currency and day of a table's amounts that has a rate.
std::string daily_rates_cte(Job& job, mart::TableId table, mart::ColumnId unit) {
  const auto [known, is_new] = job.daily_rates.try_emplace({table, unit});
  if (!is_new) return known->second;
  const std::string quotes = quotes_cte(job);
  Rows rows(job, table);
  const auto [currency, day] = dated_currency_of(rows, 0, unit);
  Select needed{.distinct = true,
                .items = {{currency, "currency"}, {day, "rate_day"}, {{"CAST(NULL AS DATE)"}, "quoted_on"}}};
  rows.fill(needed);
  const std::string days = job.cte_name("rate_days");
  job.add_cte(days,
              cat(text_of(needed, job.dialect), "\nUNION ALL\nSELECT currency, quoted_on, quoted_on FROM ", quotes));
  const std::string latest = job.cte_name("latest_quotes");
  job.add_cte(latest, cat("SELECT DISTINCT\n  currency,\n  rate_day,\n",
                          "  max(quoted_on) OVER (PARTITION BY currency ORDER BY rate_day) AS quoted_on\nFROM ", days,
                          "\nWHERE rate_day IS NOT NULL"));
  const bool may_end = job.mart.tables[job.mart.exchange_rates->table].validity.has_value();
  known->second = job.cte_name("daily_rates");
  job.add_cte(known->second,
              cat("SELECT currency, rate_day, rate\nFROM ", latest, "\nJOIN ", quotes, " USING (currency, quoted_on)",
                  may_end ? "\nWHERE ends_on IS NULL OR rate_day < ends_on" : ""));
  return known->second;
}

Sql failure_for(const DatedCurrency& row, Dialect dialect) {
  const Sql message = dialect->spelling.concatenated(
      {dialect.quote_text(no_rate_opening), cat("coalesce(", row.currency.text, ", 'a missing currency')"), "' on '",
       cat("coalesce(", as_text(row.day, dialect).text, ", 'a missing date')"), dialect.quote_text(no_rate_closing)});
  return {dialect->spelling.failure(message.text)};
}

}  // namespace

bool has_rates(mart::ColumnId unit, const mart::Mart& mart) {
  return mart.exchange_rates && std::ranges::contains(mart.exchange_rates->applies_to, unit);
}

std::optional<mart::ColumnId> converted_from(const Job& job, mart::ColumnId amount) {
  const auto* unit = std::get_if<mart::ColumnId>(&job.mart.column(amount).unit);
  return job.converts && unit && has_rates(*unit, job.mart) ? std::optional(*unit) : std::nullopt;
}

bool converts_itself(const mart::Expression& expression, mart::ColumnId unit, const mart::Mart& mart) {
  const auto by_unit = [&](mart::JoinId id) {
    return mart.joins[id].from == unit.table && std::ranges::contains(mart.joins[id].from_columns, unit.column);
  };
  return std::ranges::any_of(expression.references, [&](const auto& reference) {
    return reference.column == unit || std::ranges::any_of(reference.path, by_unit);
  });
}

bool rates_would_help(const std::vector<Obstacle>& obstacles, const policy::Policy& policy) {
  const auto mixes = [&](const Obstacle& obstacle) {
    return obstacle.kind == Obstacle::Kind::missing_unit && has_rates(*obstacle.column, policy.mart());
  };
  return std::ranges::any_of(obstacles, mixes) && policy::usable(rates_access(policy));
}

void require_own_currency(Job& job, const mart::Metric& metric) {
  if (job.converts || !job.mart.exchange_rates || metric.unit != job.mart.exchange_rates->to) return;
  for (const mart::Aggregation* rows : mart::aggregations_in(metric, job.mart)) {
    for (const mart::Expression::Reference* amount : amounts_of(rows->sql, rows->sql.root())) {
      const auto* unit = std::get_if<mart::ColumnId>(&job.mart.column(amount->column).unit);
      if (!unit || !has_rates(*unit, job.mart) || converts_itself(rows->sql, *unit, job.mart)) continue;
      job.require(rates_access(job.policy), "the exchange rates");
      job.obstruct({Obstacle::Kind::missing_unit, cat(plain_words(metric.name), " is in ", metric.unit), *unit});
    }
  }
}

void note_picked_currency(Job& job, const std::vector<Filter>& filters) {
  if (!job.mart.exchange_rates) return;
  for (const auto& [field, value] : fixed_by(filters, job.mart)) {
    const auto column = column_of(field, job.mart);
    if (column && has_rates(*column, job.mart) && to_text(value) == job.mart.exchange_rates->to)
      job.add_note(cat("Only amounts that were in ", to_text(value),
                       " count. Name no currency to have the others converted and added."));
  }
}

std::vector<const sql::Expr*> converted_in(const Job& job, const mart::Expression& whole, const sql::Expr& part) {
  std::vector<const sql::Expr*> nodes;
  const auto* call = part.as<sql::Call>();
  if (!job.converts || (call && call->function == "count")) return nodes;
  for (const mart::Expression::Reference* amount : amounts_of(whole, part)) {
    const auto unit = converted_from(job, amount->column);
    if (unit && !converts_itself(whole, *unit, job.mart)) nodes.push_back(amount->node);
  }
  return nodes;
}

Sql converted_column(Rows& rows, Node node, std::size_t index) {
  Job& job = rows.job();
  Sql amount = rows.column(node, index);
  const mart::TableId table = rows.table(node);
  const auto unit = converted_from(job, {table, index});
  if (!unit) return amount;
  const mart::ExchangeRates& rates = *job.mart.exchange_rates;
  const std::optional<mart::ColumnId>& time = job.mart.tables[table].time;
  job.add_note(cat("Amounts in other currencies are converted to ", rates.to,
                   time ? cat(", each at the rate in force on its ", plain_words(job.mart.column(*time).name), " date.")
                        : " at today's rates."));

  const DatedCurrency row = dated_currency_of(rows, node, *unit);
  const std::string cte = daily_rates_cte(job, table, *unit);
  const Node daily = rows.attach(node, cte, {{{cte + ".currency"}, row.currency}, {{cte + ".rate_day"}, row.day}});
  const Sql needs_none = any_of(
      {compared(row.currency, "=", {job.dialect.quote_text(rates.to)}), compared(zero_for_null(amount), "=", {"0"})});
  const Sql rate{cat("coalesce(", rows.attached(daily, {cte + ".rate"}).text, ", CASE WHEN ", needs_none.text,
                     " THEN 1 ELSE ", failure_for(row, job.dialect).text, " END)"),
                 Precedence::atom, Type::decimal, false};
  Sql converted = operated(rates.inverse ? Operator::divide : Operator::multiply, amount, rate, job.dialect);
  converted.nullable = amount.nullable;
  return converted;
}

std::optional<std::string> missing_rate_in(std::string_view error) {
  const std::size_t begin = error.find(no_rate_opening);
  const std::size_t end = error.find(no_rate_closing, begin);
  if (end == std::string_view::npos) return std::nullopt;
  const std::size_t subject = begin + no_rate_opening.size();
  return cat("There is no exchange rate for ", error.substr(subject, end - subject),
             ", or more than one. Add it to the rates table, or ask for each currency by itself.");
}

}  // namespace martlet::metrics
