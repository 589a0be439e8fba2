// The balances of a bank statement: the rows that only carry one forward, and the one that closes each day.
#include <algorithm>

#include "base/text.h"
#include "profile/survey.h"
#include "sql/rules/semantics.h"

namespace martlet::profile {
namespace {

constexpr std::int64_t most_rows_searched = 200'000;

// "Opening balance", "Balance brought forward", "Ending balance as of 31/01/2026".
bool carries_balance(const std::string& text) {
  Words words = without("carrying_noise", name_words(text));
  std::erase_if(words, [](const std::string& word) { return is_digit(word[0]); });
  return std::erase(words, "balance") == 1 && !words.empty() && only_of("carrying", words);
}

const DraftColumn* summed_column(const DraftTable& table, std::string_view word_class) {
  const auto found = std::ranges::find_if(table.columns, [&](const DraftColumn& column) {
    return column.agg == mart::Agg::sum && has_a(word_class, column.reading.meaning);
  });
  return found == table.columns.end() ? nullptr : &*found;
}

// What a row adds to the balance, as SQL. Empty if the table does not show it.
std::string movement_of(const Draft& draft, const DraftTable& table) {
  const DraftColumn* in = summed_column(table, "money_in");
  const DraftColumn* out = summed_column(table, "money_out");
  if (in != nullptr && out != nullptr)
    return cat("(coalesce(", draft.sql_name(*in), ", 0) - abs(coalesce(", draft.sql_name(*out), ", 0)))");
  const DraftColumn* amount = summed_column(table, "generic_amount");
  return amount == nullptr ? "" : draft.sql_name(*amount);
}

}  // namespace

Status find_balance_rows(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  if (!table.own_time() || !table.has_column("money") || table.rows > most_rows_searched) return {};
  for (const DraftColumn& column : table.columns) {
    if (column.type != Type::text || !ends_in_a("narrative", column.reading.meaning)) continue;
    const std::string rows = cat("(SELECT * FROM ", table.relation, " t WHERE lower(",
                                 survey.probe.qualified(column.name), ") LIKE '%balance%')");
    std::vector<std::string> literals;
    std::int64_t dropped = 0;
    for (const Frequency& found : TRY(survey.probe.frequencies({rows, {column.name}}, most_listed_values))) {
      if (!carries_balance(found.value)) continue;
      literals.push_back(draft.dialect.quote_text(found.value));
      dropped += found.rows;
    }
    if (dropped == 0 || dropped * 2 > table.rows) continue;
    const std::string name = draft.sql_name(column);
    table.leave_out(cat('(', name, " NOT IN (", join(literals, ", "), ") OR ", name, " IS NULL)"),
                    cat("rows that are opening or closing balances (", dropped, " of ", table.rows, ')'));
  }
  return {};
}

// Rows have no order within a day. But each balance is the one that the next row starts from, except the day's last.
// A day that ends where it began gets no row, and is read from the day before.
Status find_closing_balances(Draft& draft, std::size_t index, const Survey& survey) {
  const DraftTable& table = draft.tables[index];
  const auto balance = std::ranges::find_if(
      table.columns, [](const DraftColumn& column) { return column.hidden && column.reading.says("balance"); });
  const std::string movement = movement_of(draft, table);
  if (balance == table.columns.end() || movement.empty() || !table.own_time() || table.in_file || table.filter ||
      draft.tables.size() > 1 || table.rows > most_rows_searched || !draft.dialect->semantics.columnar) {
    return {};
  }
  const DraftColumn& time = table.columns[*table.own_time()];
  const std::string day = draft.sql_name(time);
  const std::string after = draft.sql_name(*balance);
  DraftTable days{{"closing_balances"}};
  days.sql = cat("SELECT balance_date, balance FROM (SELECT ", day, " AS balance_date, ", after,
                 " AS balance, 1 AS n FROM ", table.relation, " UNION ALL SELECT ", day, ", ", after, " - ", movement,
                 ", -1 FROM ", table.relation, ") steps GROUP BY balance_date, balance HAVING sum(n) > 0");
  days.relation = relation_of_query(days.sql);
  if (balance->sample.nulls > 0 || table.name == days.name ||
      !TRY(survey.probe.key_fault({days.relation, {"balance_date"}})).empty()) {
    return {};
  }
  days.subject = {"closing", "balance"};
  days.standing = guess(cat("the last ", balance->name, " of each day in ", table.name));
  days.columns = {{{"balance_date"}, time.type, column_name("balance_date")},
                  {{"balance"}, balance->type, column_name("balance")}};
  days.columns[1].agg = mart::Agg::level;
  days.columns[1].unit = balance->unit;
  days.key = {{0}, {}};
  days.time = {"balance_date", {}};
  draft.tables.push_back(std::move(days));
  return {};
}

}  // namespace martlet::profile
