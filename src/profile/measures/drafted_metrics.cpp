// Drafts the metrics whose parts a table has: its main sums, margin, order value, advertising's ratios, money in and
// out, and flags' rates.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_sums_a_table = 3;
constexpr std::size_t most_rates_a_table = 12;

struct StandardRatio {
  std::string_view names;  // the metric's, then its synonyms
  std::string_view above;  // classes of the columns' names
  std::string_view below;
  std::string_view format;
  std::string_view scale;
};

constexpr std::array advertising_ratios{
    StandardRatio{"ctr,click through rate,clickthrough rate,click rate", "ad_clicks", "ad_impressions", "percent"},
    StandardRatio{"cpc,cost per click", "ad_spend", "ad_clicks", "money"},
    StandardRatio{"cpm,cost per thousand impressions,cost per mille", "ad_spend", "ad_impressions", "money", "1000 * "},
    StandardRatio{"roas,return on ad spend", "ad_return", "ad_spend", ""},
    StandardRatio{"conversion rate,cvr", "ad_conversions", "ad_visits", "percent"},
    StandardRatio{"cost per conversion,cpa,cost per acquisition", "ad_spend", "ad_conversions", "money"},
};

template <class Test>
std::vector<const DraftColumn*> columns_where(const DraftTable& table, Test test) {
  std::vector<const DraftColumn*> found;
  for (const DraftColumn& column : table.columns) {
    if (test(column)) found.push_back(&column);
  }
  return found;
}

bool is_main_amount(const DraftColumn& column) {
  return column.agg == mart::Agg::sum && has_a("main_amount", column.reading.meaning) &&
         !has_a("stock", column.reading.meaning);
}

// Its name without words such as "total" and "USD" that any amount may have.
Words what_it_holds(const DraftColumn& column) {
  return without("currency_code", without("minor_unit", without("generic_amount", column.reading.meaning)));
}

// The table's summed column that is named as this and no more, the earlier words of the class first.
const DraftColumn* amount_named(const DraftTable& table, std::string_view word_class) {
  for (const std::string& name : words_of(word_class)) {
    for (const DraftColumn& column : table.columns) {
      if (column.agg == mart::Agg::sum && join(what_it_holds(column), "_") == name) return &column;
    }
  }
  return nullptr;
}

// Rows that are void or cancelled would make a plain sum the wrong answer to "revenue".
bool may_have_void_rows(const DraftTable& table) {
  return std::ranges::any_of(table.columns, [&](const DraftColumn& column) {
    if (!has_a("void", column.reading.meaning) && !ends_in_a("status", column.reading.meaning)) return false;
    if (!column.belongs_to.empty()) return false;
    if (!ends_in_a("status", column.reading.meaning)) return true;
    const std::vector<std::string>& values = column.values.empty() ? column.sample.values : column.values;
    const auto is_unclear = [](const std::string& value) {
      return value.size() < 3 || has_a("void", name_words(value));
    };
    return column.type != Type::text || std::ranges::any_of(values, is_unclear);
  });
}

std::string one_of(const std::string& name, const std::vector<std::string>& values, Dialect dialect) {
  std::vector<std::string> literals;
  for (const std::string& value : values) literals.push_back(dialect.quote_text(value));
  return literals.size() == 1 ? cat(name, " = ", literals[0]) : cat(name, " IN (", join(literals, ", "), ')');
}

class MetricDrafter {
 public:
  explicit MetricDrafter(Draft& draft) : draft_(&draft) {}

  void draft_for(std::size_t index) {
    const DraftTable& table = draft_->tables[index];
    // A table of things that have names, such as products, holds prices and costs that do not add up.
    if (!table.label || (table.time && table.time->value != "none")) draft_sums(index);
    draft_money_in_and_out(table);
    draft_quotients(table);
    draft_margin(table);
    draft_advertising(table);
    draft_rates(table);
    draft_recurring(table);
  }

  // These words are given to a metric only where nothing else could be meant by them.
  void give_everyday_words() {
    // An order's total, and not the value of its lines beside it.
    if (revenues_.size() == 2 &&
        draft_->tables[revenues_[1].table].entity_of == draft_->tables[revenues_[0].table].name) {
      revenues_.erase(revenues_.begin());
    }
    if (revenues_.size() == 1) {
      give(revenues_[0].metric, {"revenue"});
      give(revenues_[0].metric, {"sales"});
    }
    if (spendings_.size() == 1) give(spendings_[0], {"spend", "spending", "spent"});
  }

  // Sales over the number of orders.
  void draft_order_value() {
    for (std::size_t orders = 0; orders < draft_->tables.size(); ++orders) {
      const DraftTable& table = draft_->tables[orders];
      if (table.subject != Words{"order"} || !table.key || may_have_void_rows(table)) continue;
      const auto sales = sales_of(orders);
      if (!sales) continue;
      const std::string count = add(table, "order_count", "count(*)");
      if (!count.empty()) add_formula(table, "average_order_value", cat(*sales, " / ", count), "money", {"aov"});
    }
  }

 private:
  struct Revenue {
    std::size_t table = 0;
    std::string metric;
  };

  void give(const std::string& metric, const std::vector<std::string>& words) {
    const auto says_it = [&](const DraftColumn& column) {
      return column.is_measure() && column.reading.says(singular(words[0]));
    };
    const auto has_it = [&](const DraftTable& table) {
      return std::ranges::any_of(table.columns, says_it) ||
             (words.size() == 1 && table.subject == Words{singular(words[0])});
    };
    if (std::ranges::any_of(draft_->tables, has_it)) return;
    std::ranges::find(draft_->metrics, metric, &DraftDefinition::name)->synonyms.append_range(words);
  }

  // The metric for what orders brought in: their own, or their lines'.
  std::optional<std::string> sales_of(std::size_t orders) {
    std::vector<std::size_t> tables{orders};
    for (const DraftJoin& join : draft_->joins) {
      const DraftTable& lines = draft_->tables[join.from];
      const bool is_part = draft_->tables[orders].entity_of == lines.name || ends_in_a("detail_table", lines.subject);
      if (join.to == orders && join.standing.active() && is_part) tables.push_back(join.from);
    }
    for (const std::size_t index : tables) {
      const DraftTable& table = draft_->tables[index];
      if (const DraftColumn* sales = amount_named(table, "revenue")) return sum_of(table, *sales);
      if (const auto found = std::ranges::find(revenues_, index, &Revenue::table); found != revenues_.end())
        return found->metric;
    }
    return std::nullopt;
  }

  void draft_sums(std::size_t index) {
    const DraftTable& table = draft_->tables[index];
    auto amounts = columns_where(table, is_main_amount);
    std::ranges::stable_partition(amounts, [](const DraftColumn* column) { return what_it_holds(*column).empty(); });
    if (std::ranges::none_of(amounts, [&](const DraftColumn* column) { return is_money(table, *column); }))
      draft_line_value(index);
    amounts.resize(std::min(amounts.size(), most_sums_a_table));
    for (const DraftColumn* column : amounts) {
      const std::string metric = sum_of(table, *column);
      const Words rest = what_it_holds(*column);
      const bool is_plain = rest.empty() || (has_a("generic_amount", column->reading.meaning) && rest == table.subject);
      if (!metric.empty() && is_plain) note_everyday_word(index, metric);
    }
  }

  void draft_line_value(std::size_t index) {
    const DraftTable& table = draft_->tables[index];
    const auto quantities = columns_where(table, [](const DraftColumn& column) {
      return column.agg == mart::Agg::sum && ends_in_a("quantity", column.reading.meaning);
    });
    const auto prices = columns_where(
        table, [](const DraftColumn& column) { return column.is_measure() && column.reading.says("price"); });
    // With no quantity, each row of a file of sales is one thing sold.
    if (quantities.empty() && prices.size() == 1 && ends_with_words(table.subject, {"sale"}) && !table.series &&
        !has_a("statistic", prices[0]->reading.meaning) && !may_have_void_rows(table) &&
        !add(table, "revenue", cat("sum(", draft_->sql_name(*prices[0]), ')'), "money").empty()) {
      draft_->metrics.back().synonyms = {"sales", "total sales"};
    }
    if (quantities.size() != 1 || prices.size() != 1) return;
    const std::string metric =
        add(table, name_for(table, {"value"}),
            cat("sum(", draft_->sql_name(*quantities[0]), " * ", draft_->sql_name(*prices[0]), ')'), "money");
    if (metric.empty()) return;
    if (table.has_column("adjustment")) {
      draft_->metrics.back().standing = suggestion("it leaves out discounts and refunds");
    } else {
      note_everyday_word(index, metric);
    }
  }

  void note_everyday_word(std::size_t index, const std::string& metric) {
    const DraftTable& table = draft_->tables[index];
    bool sells = has_a("sales_table", table.subject);
    for (const std::size_t reached : draft_->reached_from(index)) {
      const DraftTable& other = draft_->tables[reached];
      const bool is_sale = has_a("sales_table", other.subject);
      if ((reached == index || is_sale) && may_have_void_rows(other)) return;
      sells = sells || (is_sale && other.entity_of == table.name);
    }
    if (has_a("spending_table", table.subject)) {
      spendings_.push_back(metric);
    } else if (sells) {
      revenues_.push_back({index, metric});
    }
  }

  // A bank's export has one amount and a column of directions, or one amount with a sign, or an amount for each way.
  void draft_money_in_and_out(const DraftTable& table) {
    std::string out;
    std::string in;
    const DraftColumn* paid_out = amount_named(table, "money_out");
    const DraftColumn* paid_in = amount_named(table, "money_in");
    const auto signed_amounts = columns_where(table, [](const DraftColumn& column) {
      const auto negative = std::ranges::count_if(column.sample.points, [](double point) { return point < 0; });
      return column.agg == mart::Agg::sum && what_it_holds(column).empty() &&
             negative * 2 > std::ssize(column.sample.points);
    });
    if (const auto& ways = table.directions) {
      const std::string sum = cat("sum(", draft_->sql_name(table.columns[ways->amount]), ')');
      const std::string way = draft_->sql_name(table.columns[ways->column]);
      out = add(table, free_name(table, "money_out"), sum, "money", one_of(way, ways->out, draft_->dialect));
      in = add(table, free_name(table, "money_in"), sum, "money", one_of(way, ways->in, draft_->dialect));
    } else if (signed_amounts.size() == 1 && table.own_time()) {
      const std::string amount = draft_->sql_name(*signed_amounts[0]);
      out = add(table, free_name(table, "money_out"), cat("sum(-", amount, ')'), "money", cat(amount, " < 0"));
      in = add(table, free_name(table, "money_in"), cat("sum(", amount, ')'), "money", cat(amount, " > 0"));
    } else if (paid_out != nullptr && paid_in != nullptr && table.own_time()) {
      out = sum_of(table, *paid_out);
      in = sum_of(table, *paid_in);
    }
    if (out.empty() || in.empty()) return;
    // In a company's ledger a debit is no spending, and a credit no income.
    const bool is_personal =
        draft_->tables.size() == 1 && !table.has_column("bookkeeping") && !has_a("bookkeeping", table.subject);
    if (is_personal && (!table.directions || table.directions->unknown.empty())) {
      spendings_ = {out};
      give(in, {"income", "earnings", "earned"});
    }
    if (const auto& ways = table.directions) draft_net(table, *ways, out, in);
  }

  void draft_net(const DraftTable& table, const Directions& ways, const std::string& out, const std::string& in) {
    const DraftColumn& column = table.columns[ways.amount];
    const std::string amount = draft_->sql_name(column);
    const std::string way = draft_->sql_name(table.columns[ways.column]);
    const std::string net = add(table, free_name(table, "net_amount"),
                                cat("sum(CASE WHEN ", one_of(way, ways.in, draft_->dialect), " THEN ", amount, " WHEN ",
                                    one_of(way, ways.out, draft_->dialect), " THEN -", amount, " END)"),
                                "money");
    const std::string words = join(column.reading.spoken, " ");
    const std::string total = words.starts_with("total") ? words : cat("total ", words);
    if (net.empty() || draft_->tables.size() > 1) return;
    DraftAmbiguity ambiguity{{total}, {net, out, in}, guess("adding debits to credits gives nothing of use")};
    if (column.reading.spoken.size() == 1) ambiguity.synonyms = {cat("transaction ", words)};
    draft_->ambiguous.push_back(std::move(ambiguity));
  }

  // A column that is a ratio of two others gives its name to the ratio of their sums.
  void draft_quotients(const DraftTable& table) {
    for (const DraftColumn& column : table.columns) {
      if (!column.quotient) continue;
      const DraftColumn& above = table.columns[column.quotient->above];
      const DraftColumn& below = table.columns[column.quotient->below];
      if (above.agg != mart::Agg::sum || below.agg != mart::Agg::sum) continue;
      const bool is_share = column.notation.percent || column.reading.says("margin") || column.reading.says("percent");
      add_ratio(table, join(column.reading.spoken, "_"), column.quotient->in_hundreds ? "100 * " : "", above, below,
                is_share && !column.quotient->in_hundreds ? "percent" : "");
    }
  }

  void draft_margin(const DraftTable& table) {
    const auto has_margin = [](const DraftTable& other) {
      return std::ranges::any_of(other.columns,
                                 [](const DraftColumn& column) { return column.reading.says("margin"); });
    };
    const DraftColumn* revenue = amount_named(table, "revenue");
    if (revenue == nullptr || std::ranges::any_of(draft_->tables, has_margin)) return;
    if (const DraftColumn* profit = amount_named(table, "profit")) {
      if (add_ratio(table, "profit_margin", "", *profit, *revenue, "percent"))
        draft_->metrics.back().synonyms = {"margin"};
    } else if (const DraftColumn* cost = amount_named(table, "cost_of_sales")) {
      const std::string sales = sum_of(table, *revenue);
      const std::string costs = sum_of(table, *cost);
      if (sales.empty() || costs.empty() ||
          !add_formula(table, "gross_profit", cat(sales, " - ", costs), "money", {"profit"}))
        return;
      add_formula(table, "profit_margin", cat("gross_profit / ", sales), "percent", {"margin", "gross margin"});
    }
  }

  void draft_advertising(const DraftTable& table) {
    const bool has_audience =
        amount_named(table, "ad_clicks") != nullptr || amount_named(table, "ad_impressions") != nullptr;
    for (const StandardRatio& ratio : advertising_ratios) {
      const DraftColumn* above = amount_named(table, ratio.above);
      const DraftColumn* below = amount_named(table, ratio.below);
      if (above == nullptr || below == nullptr || (!has_audience && ratio.above != "ad_conversions")) continue;
      std::vector<std::string> names = split(ratio.names, ',');
      // The table's own column of that name may be worked out in another way.
      const auto is_so_named = [&](const DraftColumn& column) {
        return std::ranges::contains(names, join(what_it_holds(column), " "));
      };
      if (std::ranges::any_of(table.columns, is_so_named)) continue;
      if (add_ratio(table, replace_all(names[0], " ", "_"), ratio.scale, *above, *below, std::string(ratio.format)))
        draft_->metrics.back().synonyms = {names.begin() + 1, names.end()};
    }
  }

  // Without dates that say when each subscription ran, only its status keeps cancelled ones out of MRR.
  void draft_recurring(const DraftTable& table) {
    const auto is_active = [](const std::string& value) { return iequals(value, "active"); };
    const auto statuses = columns_where(table, [&](const DraftColumn& column) {
      return ends_in_a("status", column.reading.meaning) && column.values.size() > 1 &&
             std::ranges::any_of(column.values, is_active);
    });
    if (table.validity || statuses.size() != 1) return;
    for (const DraftColumn& column : table.columns) {
      const Words name = what_it_holds(column);
      if (column.agg != mart::Agg::sum || name.size() != 1 || !is_a("recurring", name[0]) || is_taken(name[0]))
        continue;
      const std::string where = one_of(draft_->sql_name(*statuses[0]),
                                       {*std::ranges::find_if(statuses[0]->values, is_active)}, draft_->dialect);
      draft_->metrics.push_back(
          {{name[0]}, table.name, cat("sum(", draft_->sql_name(column), ')'), where, "none", "money", guess()});
    }
  }

  void draft_rates(const DraftTable& table) {
    std::size_t drafted = 0;
    for (const DraftColumn& column : table.columns) {
      Words words = without("flag_ending", without("flag_opening", column.reading.spoken));
      if (words.size() > 2 && is_a("yes", words[words.size() - 2]) && is_a("no", words.back()))
        words.resize(words.size() - 2);
      if (!column.flag || words.empty() || words.size() > 3 || column.sample.distinct < 2 || has_a("dead_row", words) ||
          has_a("current", words) || has_a("own_row", words) || drafted == most_rates_a_table) {
        continue;
      }
      const std::string plain = cat(join(words, " "), " rate");
      if (is_a("rate_noun", words.back())) words.back() = paired_with("rate_noun", words.back());
      const std::string name = cat(replace_all(join(words, "_"), " ", "_"), "_rate");
      // 1e0 is a double, where Trino would round the average of 1.0 to one place.
      const std::string sql =
          cat("avg(CASE WHEN ", column.flag->yes, " THEN 1e0 WHEN ", column.flag->no, " THEN 0e0 END)");
      if (add(table, free_name(table, name), sql, "percent").empty()) continue;
      if (replace_all(plain, " ", "_") != name && draft_->metrics.back().name == name)
        draft_->metrics.back().synonyms = {plain};
      ++drafted;
    }
  }

  // Always of two words or more, so that it does not take a table's name from it.
  static std::string name_for(const DraftTable& table, const Words& what) {
    Words name = table.subject;
    Words rest = what;
    std::erase_if(rest, [](const std::string& word) { return is_a("minor_unit", singular(word)); });
    const auto in_subject = [&](const std::string& word) {
      return std::ranges::contains(table.subject, singular(word));
    };
    if (std::ranges::any_of(rest, in_subject)) name = {"total"};
    if (rest.size() > 1 && std::ranges::contains(rest, "total")) name.clear();
    if (rest.size() > 1 && !name.empty() && name.back() == rest.front()) name.pop_back();
    name.append_range(rest);
    return join(name, "_");
  }

  [[nodiscard]] bool is_taken(const std::string& name) const {
    return std::ranges::contains(draft_->metrics, name, &DraftDefinition::name);
  }

  // With the table's name in front, where there are several tables that it might be about.
  [[nodiscard]] std::string free_name(const DraftTable& table, const std::string& name) const {
    return is_taken(name) ? cat(join(table.subject, "_"), '_', name) : name;
  }

  // The metric that sums the column, drafted if need be. Empty if it cannot have a name.
  std::string sum_of(const DraftTable& table, const DraftColumn& column) {
    const std::string sql = cat("sum(", draft_->sql_name(column), ')');
    const auto known = std::ranges::find_if(draft_->metrics, [&](const DraftDefinition& metric) {
      return metric.table == table.name && metric.sql == sql && metric.where.empty();
    });
    if (known != draft_->metrics.end()) return known->name;
    std::string name = name_for(table, column.reading.spoken);
    if (table.find_column(name) || is_taken(name)) name += "_sum";
    return add(table, name, sql, is_money(table, column) ? "money" : "");
  }

  std::string add(const DraftTable& table, const std::string& name, std::string sql, std::string format = "",
                  std::string where = "") {
    if (is_taken(name) || table.find_column(name) || is_digit(name[0])) return "";
    draft_->metrics.push_back({{name}, table.name, std::move(sql), std::move(where), "", std::move(format), guess()});
    return name;
  }

  bool add_formula(const DraftTable& table, const std::string& name, std::string formula, std::string format,
                   std::vector<std::string> synonyms = {}) {
    if (is_taken(name)) return false;
    draft_->metrics.push_back(
        {{name, "", std::move(synonyms)}, "", std::move(formula), "", "", std::move(format), guess(), table.name});
    return true;
  }

  bool add_ratio(const DraftTable& table, const std::string& name, std::string_view scale, const DraftColumn& above,
                 const DraftColumn& below, std::string format) {
    const std::string top = sum_of(table, above);
    const std::string bottom = sum_of(table, below);
    return !top.empty() && !bottom.empty() &&
           add_formula(table, name, cat(scale, top, " / ", bottom), std::move(format));
  }

  Draft* draft_;
  std::vector<Revenue> revenues_;
  std::vector<std::string> spendings_;
};

}  // namespace

void draft_metrics(Draft& draft) {
  MetricDrafter drafter(draft);
  for (std::size_t index = 0; index < draft.tables.size(); ++index) drafter.draft_for(index);
  drafter.give_everyday_words();
  drafter.draft_order_value();
}

}  // namespace martlet::profile
