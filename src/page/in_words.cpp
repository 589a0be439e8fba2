#include "page/in_words.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "mart/over_time.h"
#include "metrics/plan/table_filters.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "tools/prose.h"
#include "tools/sentence.h"

namespace martlet::page {
namespace {

struct Rendering {
  std::string_view sql;  // in lower case. If it opens a bracket, that is dropped with the one that closes it
  std::string_view words;
};
constexpr std::array<Rendering, 25> renderings{{{"count(*) over", "the number of"},
                                                {"count(*)", "the number"},
                                                {"count(distinct ", "the number of different "},
                                                {"count(", "the number with a "},
                                                {"sum(", "the sum of "},
                                                {"avg(", "the average of "},
                                                {"min(", "the least "},
                                                {"max(", "the greatest "},
                                                {"median(", "the median of "},
                                                {"not in (", "is none of "},
                                                {"in (", "is one of "},
                                                {"is not null", "is given"},
                                                {"is null", "is empty"},
                                                {"case when", "if"},
                                                {">=", "is at least"},
                                                {"<=", "is at most"},
                                                {"<>", "is not"},
                                                {"!=", "is not"},
                                                {"=", "is"},
                                                {">", "is over"},
                                                {"<", "is under"},
                                                {"*", "×"},
                                                {" / ", " ÷ "},
                                                {" - ", " − "},
                                                {"_", " "}}};

void add_aggregations(mart::MetricId id, const mart::Mart& mart, std::vector<mart::MetricId>& found) {
  if (std::ranges::contains(found, id)) return;
  found.push_back(id);
  if (const auto* formula = std::get_if<mart::Formula>(&mart.metrics[id].definition)) {
    for (const auto& [node, operand] : formula->operands) add_aggregations(operand, mart, found);
  }
}

bool is_filtered_by(mart::TableId own, mart::TableId other, const mart::Mart& mart) {
  const auto ends_there = [&](const mart::JoinPath& path) {
    return !path.empty() && mart.joins[path.back()].to == other;
  };
  return own == other || std::ranges::any_of(metrics::hangs_from(own, mart), ends_there) ||
         (mart.tables[other].cascade_filter && query::leads_to(own, other, mart));
}

std::string own_words(const mart::Metric& metric, const mart::Mart& mart) {
  const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
  if (aggregation == nullptr) return sql_in_words(std::get<mart::Formula>(metric.definition).tree.text);
  std::string text = sql_in_words(cat(aggregation->sql.text(), " over ", mart.tables[aggregation->table].name));
  if (aggregation->percentile) text = cat("percentile ", *aggregation->percentile, " of ", text);
  if (aggregation->where) text += " where " + sql_in_words(aggregation->where->text());
  if (aggregation->stock != mart::Stock::none) text += ", read on one date of a period";
  return text;
}

}  // namespace

std::string sql_in_words(std::string_view sql) {
  const std::string folded = lower(sql);
  std::string out;
  std::vector<bool> dropped;  // for each open bracket
  for (std::size_t at = 0; at < sql.size();) {
    const bool starts_word = at == 0 || !tools::is_word_character(sql[at - 1]);
    const auto* found = std::ranges::find_if(renderings, [&](const Rendering& one) {
      return std::string_view(folded).substr(at).starts_with(one.sql) && (starts_word || !is_ascii_letter(one.sql[0]));
    });
    const std::size_t closing = sql[at] == '\'' && starts_word ? sql.find('\'', at + 1) : std::string_view::npos;
    if (closing != std::string_view::npos) {
      out += sql.substr(at + 1, closing - at - 1);
      at = closing + 1;
    } else if (found != renderings.end()) {
      const bool is_tight = found->words.starts_with("is") && !out.empty() && !out.ends_with(' ');
      out += cat(is_tight ? " " : "", found->words, is_tight && !found->words.ends_with(' ') ? " " : "");
      if (found->sql.contains('(') && !found->sql.contains(')')) dropped.push_back(true);
      at += found->sql.size();
    } else {
      if (sql[at] == '(') dropped.push_back(false);
      const bool closes = sql[at] == ')' && !dropped.empty();
      // Where more arithmetic follows, the end of the call must still show.
      if (!closes || !dropped.back()) out += sql[at];
      if (closes && dropped.back() && sql.substr(at + 1, 2).find_first_of("*/+-") != std::string_view::npos) out += ',';
      if (closes) dropped.pop_back();
      ++at;
    }
  }
  for (const char* keyword : {" AND ", " OR ", "NOT ", " THEN ", " ELSE ", " WHEN ", " BETWEEN ", " LIKE "})
    out = replace_all(out, keyword, lower(keyword));
  return one_line(replace_all(out, " END", ""));
}

std::string metric_in_words(mart::MetricId id, const policy::Policy& policy) {
  const mart::Mart& mart = policy.mart();
  std::vector<mart::MetricId> metrics;
  add_aggregations(id, mart, metrics);
  std::vector<std::string> sentences;
  for (const mart::MetricId one : metrics) {
    if (!policy::usable(policy.metric_access(one))) continue;
    const mart::Metric& metric = mart.metrics[one];
    const std::string over_time = mart::describe_over_time(metric, mart);
    sentences.push_back(tools::sentence(cat(one == id ? "" : query::plain_words(metric.name) + " is ",
                                            own_words(metric, mart), over_time.empty() ? "" : ", taken ", over_time)));
  }
  const std::vector<mart::TableId> tables = query::tables_of(id, mart);
  for (mart::TableId table = 0; table < mart.tables.size(); ++table) {
    const auto& filter = mart.tables[table].filter;
    if (!filter || !policy::usable(policy.table_access(table)) || !policy::usable(policy.expression_access(*filter)))
      continue;
    if (std::ranges::any_of(tables, [&](mart::TableId own) { return is_filtered_by(own, table, mart); }))
      sentences.push_back(cat("It counts only ", query::plural_words(mart.tables[table].name), " where ",
                              sql_in_words(filter->text()), '.'));
  }
  return join(sentences, " ");
}

}  // namespace martlet::page
