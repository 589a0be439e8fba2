// Guesses what a table's numbers are: their units, which are levels, and which are worth a metric.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "profile/survey.h"
#include "sql/printer.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_metrics_a_table = 3;

bool is_measure(const DraftColumn& column) {
  return is_number(column.type) && column.reading.ending == ColumnName::Ending::none;
}

bool is_money(const DraftColumn& column) {
  const Words& words = column.reading.words;
  const bool counts = ends_in_a("quantity", words) || std::ranges::contains(words, "count");
  const bool is_ratio = ends_in_a("not_additive", words) && words.back() != "price";
  return is_measure(column) && (has_a("money", words) || has_a("currency_code", words)) && !counts && !is_ratio;
}

// The table's one text column whose name ends in a word of this class.
const DraftColumn* only_column(const DraftTable& table, std::string_view word_class) {
  const DraftColumn* found = nullptr;
  for (const DraftColumn& column : table.columns) {
    if (column.type != Type::text || column.sample.distinct == 0 || !ends_in_a(word_class, column.reading.stem))
      continue;
    if (found != nullptr) return nullptr;
    found = &column;
  }
  return found;
}

void take_unit_from(const DraftColumn& holder, std::string reference, DraftColumn& column) {
  if (holder.values.size() == 1) {
    column.unit = holder.values[0];
  } else {
    column.unit_column = std::move(reference);
  }
}

void guess_currency(const Draft& draft, std::size_t index, DraftColumn& column) {
  if (const DraftColumn* own = only_column(draft.tables[index], "currency")) {
    take_unit_from(*own, own->name, column);
    return;
  }
  for (const DraftJoin& join : draft.joins) {
    if (join.from != index || join.to == index || !join.standing.active() || !join.name.empty()) continue;
    if (const DraftColumn* parents = only_column(draft.tables[join.to], "currency")) {
      take_unit_from(*parents, cat(draft.tables[join.to].name, '.', parents->name), column);
      return;
    }
  }
}

void guess_unit(const Draft& draft, std::size_t index, DraftColumn& column) {
  const Words& words = column.reading.words;
  const auto code = std::ranges::find_if(words, [](const std::string& word) { return is_a("currency_code", word); });
  if (code != words.end()) {
    if (is_money(column)) column.unit = upper(*code);
  } else if (words.size() > 1 && ends_in_a("measure_unit", words) && !std::ranges::contains(words, "per")) {
    column.unit = name_words(column.name).back();
  } else if (is_money(column)) {
    guess_currency(draft, index, column);
  } else if (const DraftColumn* holder = only_column(draft.tables[index], "unit_column");
             holder != nullptr && ends_in_a("measured", words)) {
    take_unit_from(*holder, holder->name, column);
  }
  if (column.type == Type::integer && ends_in_a("minor_unit", words) && words.size() > 1) column.minor_units = 2;
  if (!column.unit.empty() || !column.unit_column.empty() || column.minor_units > 0) column.standing = guess();
}

bool sounds_like_stock(const DraftColumn& column) {
  const Words& words = column.reading.words;
  return has_a("stock", words) && !has_a("flow", words) && !ends_in_a("not_additive", words);
}

template <class Test>
std::vector<const DraftColumn*> columns_where(const DraftTable& table, Test test) {
  std::vector<const DraftColumn*> found;
  for (const DraftColumn& column : table.columns) {
    if (test(column)) found.push_back(&column);
  }
  return found;
}

bool has_column(const DraftTable& table, std::string_view word_class) {
  return std::ranges::any_of(table.columns,
                             [&](const DraftColumn& column) { return has_a(word_class, column.reading.words); });
}

bool adds_up(const DraftColumn& column) {
  Words words = column.reading.words;
  if (!is_measure(column) || column.hidden || !column.stock.empty() || sounds_like_stock(column)) return false;
  if (column.reading.plural && words.size() == 1) return is_a("additive", words[0]);
  return has_a("additive", words) && !has_a("not_additive", words);
}

// A level after each of a day's movements cannot be read by its date, and a mart has no word for the order of rows.
bool is_running_level(const DraftTable& table, std::size_t time, bool in_ledger) {
  const DraftColumn& date = table.columns[time];
  const bool once_a_day =
      date.type == Type::date && date.sample.unique() && std::cmp_equal(date.sample.rows, table.rows);
  const bool snapshots = std::ranges::contains(table.key_columns(), time) && (date.type == Type::date || !in_ledger);
  return !once_a_day && !snapshots && (in_ledger || std::ranges::any_of(table.columns, adds_up));
}

// Where each row is a thing of its own, such as an account, its levels do add up. A guess must not change what an
// imported metric means.
void guess_stock(const DraftTable& table, DraftColumn& column, bool has_metrics) {
  const auto time = table.time ? table.find_column(table.time->value) : std::nullopt;
  if (!time || !column.stock.empty() || !sounds_like_stock(column)) return;
  const std::string edge = has_a("stock_start", column.reading.words) ? "start" : "end";
  const Columns key = table.key_columns();
  const bool in_ledger = has_a("ledger", table.subject) || has_a("ledger", column.reading.words) ||
                         (key.size() == 1 && has_a("ledger", table.columns[key[0]].reading.stem));
  if (has_metrics || (!key.empty() && !std::ranges::contains(key, *time) && !in_ledger)) {
    column.standing.note = cat("if this is a level that is read once a date, add `stock: ", edge, '`');
  } else if (is_running_level(table, *time, in_ledger)) {
    column.hidden = true;
    column.standing =
        guess(cat("it looks like a running level, which no sum gives; if each thing has one row a date, "
                  "write `stock: ",
                  edge, "` instead"));
  } else {
    column.stock = edge;
    column.standing = guess();
  }
}

// By their names: `order_total` may be an order's, and so may `shipping`, but not a price, a quantity or `line_tax`.
bool may_belong_to(const DraftColumn& owner, const DraftColumn& column) {
  const Words& words = column.reading.words;
  if (!is_measure(column) || column.hidden || column.sample.distinct < 2 || has_a("not_additive", words)) return false;
  return std::ranges::contains(words, owner.reading.stem.back()) ||
         (!has_a("detail_table", words) && !has_a("quantity", words));
}

// Whether the rows that share an owner always agree on the column, and often enough that it is no chance.
Result<bool> is_repeated_for(const DraftTable& table, const DraftColumn& owner, const DraftColumn& column,
                             const Probe& probe) {
  const std::string key = "t." + quote_name(owner.name);
  const std::string value = "t." + quote_name(column.name);
  const auto owners_where = [&](const std::string& condition) {
    return probe.count(cat("(SELECT 1 AS one FROM ", table.relation, " t WHERE ", key, " IS NOT NULL GROUP BY ", key,
                           " HAVING ", condition, ") owners"));
  };
  if (TRY(owners_where(cat("min(", value, ") <> max(", value, ')'))) > 0) return false;
  const std::int64_t enough = std::ranges::contains(column.reading.words, owner.reading.stem.back()) ? 1 : 3;
  return TRY(owners_where(cat("count(", value, ") > 1 AND max(", value, ") <> 0"))) >= enough;
}

// Always of two words or more, so that it does not take a column's or a table's name from it.
std::string metric_name(const DraftTable& table, Words what) {
  std::erase_if(what, [](const std::string& word) { return is_a("minor_unit", word); });
  Words name = table.subject;
  if (std::ranges::find_first_of(name, what) != name.end()) name = {"total"};
  name.append_range(what);
  return join(name, "_");
}

class MetricDrafter {
 public:
  explicit MetricDrafter(Draft& draft) : draft_(&draft) {}

  void draft_for(std::size_t index) {
    const DraftTable& table = draft_->tables[index];
    const std::size_t before = draft_->metrics.size();
    const auto amounts = columns_where(table, adds_up);
    const bool has_total = std::ranges::any_of(amounts, [](const DraftColumn* column) { return is_money(*column); });
    if (!has_total) draft_line_value(index);
    for (const DraftColumn* column : amounts) {
      if (draft_->metrics.size() - before == most_metrics_a_table) break;
      DraftDefinition* metric = add(table, column->reading.words, name_in_sql(*column), is_money(*column));
      if (metric != nullptr && has_a("generic_amount", column->reading.words) && is_plain_total(*column)) {
        note_everyday_word(index);
      }
    }
  }

  // "Revenue" and "spending" are given to a metric only where nothing else could be meant by them.
  void give_everyday_words() {
    const auto give = [&](const std::vector<std::size_t>& metrics, const std::vector<std::string>& words) {
      if (metrics.size() == 1 && !names_a_column(words[0])) draft_->metrics[metrics[0]].synonyms = words;
    };
    give(revenues_, {"revenue"});
    give(spendings_, {"spend", "spending", "spent"});
  }

 private:
  static bool is_plain_total(const DraftColumn& column) {
    return std::ranges::all_of(column.reading.words, [](const std::string& word) {
      return is_a("generic_amount", word) || is_a("minor_unit", word) || is_a("currency_code", word);
    });
  }

  [[nodiscard]] std::string name_in_sql(const DraftColumn& column) const {
    return sql::identifier(column.name, draft_->dialect);
  }

  [[nodiscard]] bool names_a_column(const std::string& word) const {
    return std::ranges::any_of(draft_->tables, [&](const DraftTable& table) {
      return std::ranges::any_of(
          table.columns, [&](const DraftColumn& column) { return std::ranges::contains(column.reading.words, word); });
    });
  }

  void draft_line_value(std::size_t index) {
    const DraftTable& table = draft_->tables[index];
    const auto quantities = columns_where(table, [](const DraftColumn& column) {
      return adds_up(column) && ends_in_a("quantity", column.reading.words);
    });
    const auto prices = columns_where(table, [](const DraftColumn& column) {
      return is_measure(column) && std::ranges::contains(column.reading.words, "price");
    });
    if (quantities.size() != 1 || prices.size() != 1) return;
    DraftDefinition* metric =
        add(table, {"value"}, cat(name_in_sql(*quantities[0]), " * ", name_in_sql(*prices[0])), true);
    if (metric == nullptr) return;
    if (has_column(table, "adjustment")) {
      metric->standing = suggestion("it leaves out discounts and refunds");
    } else {
      note_everyday_word(index);
    }
  }

  // Rows that are void or cancelled would make a plain sum the wrong answer to such a word.
  void note_everyday_word(std::size_t index) {
    const DraftTable& table = draft_->tables[index];
    for (const std::size_t reached : draft_->reached_from(index)) {
      const DraftTable& other = draft_->tables[reached];
      if ((reached == index || has_a("sales_table", other.subject)) && has_column(other, "state")) return;
    }
    if (has_a("spending_table", table.subject)) {
      spendings_.push_back(draft_->metrics.size() - 1);
    } else if (has_a("sales_table", table.subject)) {
      revenues_.push_back(draft_->metrics.size() - 1);
    }
  }

  DraftDefinition* add(const DraftTable& table, const Words& what, std::string_view summed, bool money) {
    const std::string name = metric_name(table, what);
    if (std::ranges::contains(draft_->metrics, name, &DraftDefinition::name) || table.find_column(name)) return nullptr;
    return &draft_->metrics.emplace_back(
        DraftDefinition{{name}, table.name, cat("sum(", summed, ')'), "", "", money ? "money" : "", guess()});
  }

  Draft* draft_;
  std::vector<std::size_t> revenues_;
  std::vector<std::size_t> spendings_;
};

}  // namespace

void guess_units_and_stocks(Draft& draft) {
  for (std::size_t index = 0; index < draft.tables.size(); ++index) {
    for (DraftColumn& column : draft.tables[index].columns) {
      if (!is_measure(column)) continue;
      guess_unit(draft, index, column);
      guess_stock(draft.tables[index], column,
                  std::ranges::contains(draft.metrics, draft.tables[index].name, &DraftDefinition::table));
    }
  }
}

Status hide_repeated_amounts(DraftTable& table, const Survey& survey) {
  for (const DraftColumn& owner : table.columns) {
    if (owner.reading.ending == ColumnName::Ending::none || owner.sample.unique() ||
        !ends_in_a("whole_of_lines", owner.reading.stem)) {
      continue;
    }
    for (DraftColumn& column : table.columns) {
      if (!may_belong_to(owner, column) || !TRY(is_repeated_for(table, owner, column, survey.probe))) continue;
      column.hidden = true;
      column.standing = guess(cat("it repeats on every row of one ", owner.name, ", so a sum would count it twice; ",
                                  "to use it, add a table whose `sql` selects the two with DISTINCT"));
    }
  }
  return {};
}

void draft_metrics(Draft& draft) {
  MetricDrafter drafter(draft);
  for (std::size_t index = 0; index < draft.tables.size(); ++index) {
    const DraftTable& table = draft.tables[index];
    // A table of things that have names, such as products, holds prices and costs that do not add up.
    if (!table.label || (table.time && table.time->value != "none")) drafter.draft_for(index);
  }
  drafter.give_everyday_words();
}

}  // namespace martlet::profile
