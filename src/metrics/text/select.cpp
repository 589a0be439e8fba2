// Puts expressions and SELECTs into text that is laid out for reading.
#include "metrics/text/select.h"

#include <algorithm>

#include "base/text.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"

namespace martlet::metrics {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t longest_name = 56;      // PostgreSQL cuts names at 63 bytes
constexpr std::size_t longest_repeated = 40;  // a longer expression is grouped by its position

Sql chained(const std::vector<Sql>& conditions, std::string_view word, Precedence precedence) {
  if (conditions.size() == 1) return conditions.front();
  Sql chain{.precedence = precedence, .type = Type::boolean, .nullable = false};
  for (const Sql& condition : conditions) {
    chain.text += cat(chain.text.empty() ? "" : word, condition.at(Precedence::conjunction));
    chain.nullable |= condition.nullable;
  }
  return chain;
}

// The end of the literal or quoted name that opens at `at`; the next byte for anything else.
std::size_t token_end(std::string_view text, std::size_t at) {
  if (text[at] != '\'' && text[at] != '"' && text[at] != '`') return at + 1;
  return std::min(text.find(text[at], at + 1), text.size() - 1) + 1;
}

// A line break inside a literal is data, and is left alone.
std::string indented(std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); at = token_end(text, at)) {
    if (text[at] != '\n') continue;
    out.append(text.substr(copied, at + 1 - copied)).append("  ");
    copied = at + 1;
  }
  out.append(text.substr(copied));
  return out;
}

bool opens_subquery(std::string_view text) { return text.starts_with("(SELECT ") || text.starts_with("(\n"); }

// Subqueries keep the qualifier, since there it may tell the outer row from an inner one.
std::string without_qualifier(std::string_view text, std::string_view qualifier) {
  const std::string prefix = cat(qualifier, '.');
  std::string out;
  int depth = 0;  // of brackets, inside a subquery
  for (std::size_t at = 0; at < text.size(); at = token_end(text, at)) {
    const bool opens_word = at == 0 || std::string_view(" ([-+~").contains(text[at - 1]);
    if (depth == 0 && opens_word && text.substr(at).starts_with(prefix)) at += prefix.size();
    if (text[at] == '(' && (depth > 0 || opens_subquery(text.substr(at)))) ++depth;
    if (text[at] == ')' && depth > 0) --depth;
    out += text.substr(at, token_end(text, at) - at);
  }
  return out;
}

// In GROUP BY, HAVING and ORDER BY, engines differ on whether a bare name is the table's column or the result's.
bool shadows_a_column(const Select& select, Dialect dialect) {
  if (select.group_by.empty() && select.order_by.empty()) return false;
  return std::ranges::any_of(select.items, [&](const Select::Item& item) {
    const auto same = [&](const std::string& column) { return iequals(column, item.name); };
    return std::ranges::any_of(select.sole_table->columns, same) && !item.alias(dialect).empty();
  });
}

std::string list_clause(std::string_view keyword, const std::vector<std::string>& parts) {
  if (parts.empty()) return "";
  const std::string line = cat(keyword, ' ', join(parts, ", "));
  if (line.size() <= line_width || parts.size() == 1) return line + "\n";
  return cat(keyword, indented("\n" + join(parts, ",\n")), '\n');
}

std::string condition_clause(std::string_view keyword, const std::vector<Sql>& conditions) {
  if (conditions.empty()) return "";
  std::string out =
      cat(keyword, ' ', conditions.size() == 1 ? conditions[0].text : conditions[0].at(Precedence::conjunction));
  for (std::size_t i = 1; i < conditions.size(); ++i)
    out += indented("\nAND " + conditions[i].at(Precedence::conjunction));
  return out + "\n";
}

std::vector<std::string> group_by_parts(const Select& select) {
  std::vector<std::string> parts = texts_of(select.group_by);
  if (std::ranges::all_of(parts, [](const std::string& part) { return part.size() <= longest_repeated; })) return parts;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto item = std::ranges::find(select.items, select.group_by[i], &Select::Item::value);
    if (item != select.items.end()) parts[i] = cat(item - select.items.begin() + 1);
  }
  return parts;
}

Select unqualified(Select select) {
  const auto strip = [&](std::string& text) { text = without_qualifier(text, select.sole_table->qualifier); };
  for (Select::Item& item : select.items) strip(item.value.text);
  for (auto* clause : {&select.where, &select.group_by, &select.having}) {
    for (Sql& part : *clause) strip(part.text);
  }
  for (std::string& part : select.order_by) strip(part);
  select.sole_table.reset();
  return select;
}

}  // namespace

Sql null_test(const Sql& value, bool is_null) {
  return {cat(value.at(Precedence::sum), is_null ? " IS NULL" : " IS NOT NULL"), Precedence::comparison, Type::boolean,
          false};
}

Sql all_of(const std::vector<Sql>& conditions) {
  if (conditions.empty()) return {"TRUE", Precedence::atom, Type::boolean, false};
  return chained(conditions, " AND ", Precedence::conjunction);
}

Sql any_of(const std::vector<Sql>& conditions) {
  if (conditions.empty()) return {"FALSE", Precedence::atom, Type::boolean, false};
  std::vector<Sql> clear = conditions;
  // Brackets around an AND are for the reader.
  for (Sql& condition : clear) {
    if (clear.size() > 1 && condition.precedence == Precedence::conjunction)
      condition.precedence = Precedence::disjunction;
  }
  return chained(clear, " OR ", Precedence::disjunction);
}

Sql complement(const Sql& condition) {
  // Trino has no IS NOT TRUE.
  const std::string known =
      condition.nullable ? cat("coalesce(", condition.text, ", FALSE)") : condition.at(Precedence::atom);
  return {"NOT " + known, Precedence::comparison, Type::boolean, false};
}

Sql over(std::string_view call, const std::vector<Sql>& partition, const std::vector<std::string>& order) {
  std::vector<std::string> clauses;
  if (!partition.empty()) clauses.push_back("PARTITION BY " + join(texts_of(partition), ", "));
  if (!order.empty()) clauses.push_back("ORDER BY " + join(order, ", "));
  return {cat(call, " OVER (", join(clauses, " "), ')'), Precedence::atom, Type::integer, false};
}

std::vector<std::string> texts_of(const std::vector<Sql>& expressions) {
  std::vector<std::string> texts;
  for (const Sql& expression : expressions) texts.push_back(expression.text);
  return texts;
}

bool Namer::taken(std::string_view name) const {
  return std::ranges::any_of(taken_, [&](const std::string& other) { return iequals(name, other); });
}

std::string Namer::fresh(std::string_view wanted) {
  std::string_view stem = wanted.empty() ? "value" : wanted.substr(0, longest_name);
  if (stem.size() < wanted.size() && stem.rfind('_') != 0) stem = stem.substr(0, stem.rfind('_'));
  while (!is_utf8(stem)) stem.remove_suffix(1);
  std::string name(stem);
  for (int number = 2; taken(name); ++number) name = cat(stem, '_', number);
  reserve(name);
  return name;
}

std::string Select::Item::alias(Dialect dialect) const {
  if (name.empty()) return "";
  std::string written = sql::identifier(name, dialect);
  const bool own =
      value.precedence == Precedence::atom && (value.text == written || value.text.ends_with("." + written));
  return own ? "" : written;
}

std::string join_clause(std::string_view table, const std::vector<Sql>& matches) {
  std::string line = cat(table, " ON ", all_of(matches).text);
  if (line.size() <= line_width) return line;
  std::vector<std::string> parts;
  for (const Sql& match : matches)
    parts.push_back(matches.size() == 1 ? match.text : match.at(Precedence::conjunction));
  return cat(table, indented("\nON " + join(parts, "\nAND ")));
}

Sql after_grouping(const Sql& value, const Select& select, Dialect dialect) {
  const bool is_column = value.text.find_first_of("( ") == std::string::npos;
  if (dialect->semantics.matches_grouped || is_column || !std::ranges::contains(select.group_by, value)) return value;
  return {cat("min(", value.text, ')'), Precedence::atom, value.type, value.nullable};
}

// MySQL's HAVING may not find a group's key, which WHERE tests as well.
void add_null_test(Select& select, bool aggregating, const Sql& value, bool is_null, Dialect dialect) {
  const bool early =
      !aggregating || (!dialect->semantics.matches_grouped && std::ranges::contains(select.group_by, value));
  (early ? select.where : select.having).push_back(null_test(value, is_null));
}

std::string text_of(const Select& select, Dialect dialect) {
  if (select.sole_table && !shadows_a_column(select, dialect)) return text_of(unqualified(select), dialect);
  std::vector<std::string> items;
  for (const Select::Item& item : select.items) {
    const std::string alias = item.alias(dialect);
    items.push_back(alias.empty() ? item.value.text : cat(item.value.text, " AS ", alias));
  }
  std::string out = list_clause(select.distinct ? "SELECT DISTINCT" : "SELECT", items);
  if (!select.from.empty()) out += cat("FROM ", join(select.from, "\n"), '\n');
  out += condition_clause("WHERE", select.where);
  out += list_clause("GROUP BY", group_by_parts(select));
  out += condition_clause("HAVING", select.having);
  out += list_clause("ORDER BY", select.order_by);
  if (select.limit) out += cat("LIMIT ", *select.limit, '\n');
  out.pop_back();
  return out;
}

std::string bracketed(std::string_view query) { return cat('(', indented(cat('\n', query)), "\n)"); }

}  // namespace martlet::metrics
