// unknown_value: a literal outside a column's closed list, or one that misses other spellings of itself.
//
//   flags        SELECT count(*) FROM parcels WHERE stage = 'Delivered'
//   lets pass    SELECT count(*) FROM parcels WHERE upper(stage) = 'DELIVERED'
//
// For a column without a list, the same is said after an empty result, if the data holds a value near the literal.
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/listed_values.h"
#include "meaning/vocabulary.h"
#include "sql/rules/semantics.h"

namespace martlet::meaning {
namespace {

constexpr std::size_t most_values_searched = 5000;
constexpr std::size_t most_literals_searched = 8;
constexpr std::size_t most_suggestions = 12;
constexpr std::size_t longest_pattern = 200;

// All that a compared value can be: a listed value of some column, or a literal that the query puts in its place.
struct Domain {
  struct Listed {
    mart::ColumnId column;
    std::string (*change)(std::string_view) = nullptr;  // lower or upper
  };
  std::vector<Listed> columns;
  std::vector<std::string_view> literals;
};

// False if the value can be anything else.
bool gather(Analysis& analysis, Term term, Domain& domain, std::string (*change)(std::string_view), int depth) {
  if (depth > max_trace_depth || !analysis.spend()) return false;
  term = analysis.lineage().resolve(term);
  const auto operand = [&](const sql::Expr* expr, std::string (*next)(std::string_view)) {
    return gather(analysis, analysis.term(*term.frame, expr), domain, change != nullptr ? change : next, depth + 1);
  };
  if (const auto id = term.column_id()) {
    const mart::Column& column = analysis.mart().column(*id);
    if (column.values.empty() || column.type == Type::boolean || is_time(column.type)) return false;
    const auto is_same = [&](const Domain::Listed& listed) { return listed.column == *id && listed.change == change; };
    if (std::ranges::none_of(domain.columns, is_same)) domain.columns.push_back({*id, change});
    return true;
  }
  if (term.source != nullptr) {
    bool closed = term.source->inner != nullptr;
    if (!closed) return false;
    analysis.lineage().for_each_definition(*term.source->inner, term.column, [&](Term definition) {
      closed = closed && gather(analysis, definition, domain, change, depth + 1);
    });
    return closed;
  }
  if (const auto text = analysis.literal(term)) {
    domain.literals.push_back(*text);
    return true;
  }
  if (const auto* cast = term.as<sql::Cast>()) {
    return analysis.dialect().type_named(cast->type.text) == Type::text && operand(cast->operand, nullptr);
  }
  const auto* call = term.as<sql::Call>();
  if (is_call(call, {"coalesce", "ifnull"})) {
    return std::ranges::all_of(call->arguments,
                               [&](const sql::Argument& each) { return operand(each.value, nullptr); });
  }
  if (!is_call(call, {"lower", "upper", "trim", "min", "max", "any_value"}) || call->arguments.size() != 1)
    return false;
  return operand(call->arguments.front().value, call->function == "lower"   ? lower
                                                : call->function == "upper" ? upper
                                                                            : nullptr);
}

bool matches_pattern(std::string_view text, std::string_view pattern, bool any_case) {
  std::size_t at = 0;
  std::size_t next = 0;
  std::size_t after_wildcard = std::string_view::npos;
  std::size_t retry = 0;
  while (at < text.size()) {
    const char wanted = next < pattern.size() ? pattern[next] : '\0';
    if (wanted == '%') {
      after_wildcard = ++next;
      retry = at;
    } else if (wanted == '_' || wanted == text[at] || (any_case && ascii_lower(wanted) == ascii_lower(text[at]))) {
      ++at;
      while (wanted == '_' && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) ++at;
      ++next;
    } else if (after_wildcard == std::string_view::npos) {
      return false;
    } else {
      next = after_wildcard;
      at = ++retry;
    }
  }
  return pattern.find_first_not_of('%', next) == std::string_view::npos;
}

// Such a value is shown to the caller anyway, and a query that follows the mart's definitions names it.
bool is_in_a_definition(const mart::Mart& mart, std::string_view value) {
  const std::string quoted = mart.dialect.quote_text(value);
  const auto has = [&](const mart::Expression& expression) { return expression.text().contains(quoted); };
  const auto in_metric = [&](const mart::Metric& metric) {
    const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
    return aggregation != nullptr && (has(aggregation->sql) || (aggregation->where && has(*aggregation->where)));
  };
  return std::ranges::any_of(mart.tables,
                             [&](const mart::Table& table) { return table.filter && has(*table.filter); }) ||
         std::ranges::any_of(mart.metrics, in_metric) ||
         std::ranges::any_of(mart.segments, has, &mart::Segment::where) ||
         std::ranges::any_of(mart.dimensions, has, &mart::Dimension::sql);
}

// To let a listed value pass that the caller's rows lack would tell them that someone else's have it.
bool is_theirs(const Analysis& analysis, mart::ColumnId column, std::string_view value) {
  return is_in_a_definition(analysis.mart(), value) ||
         bears_out(analysis.policy(), analysis.lookup(), column, value).value_or(true);
}

bool admits(const Analysis& analysis, const Domain& domain, const sql::Like* like, std::string_view literal) {
  const auto fits = [&](std::string_view value, Type type, bool ignores_case = false) {
    if (like != nullptr && like->keyword == "ILIKE") return matches_pattern(fold(value), fold(literal), true);
    const sql::Semantics& semantics = analysis.dialect()->semantics;
    if (like != nullptr) return matches_pattern(value, literal, semantics.like_ignores_case);
    if (ignores_case && fold(value) == fold(literal)) return true;
    if (value == literal || trim(value) == literal) return true;
    return is_number(type) && parse_double(value) == parse_double(literal);
  };
  const auto is_listed = [&](const Domain::Listed& listed) {
    const mart::Column& column = analysis.mart().column(listed.column);
    const auto* stored = std::get_if<std::size_t>(&analysis.mart().tables[listed.column.table].origin);
    const bool ignores_case =
        analysis.dialect()->semantics.equality_ignores_case &&
        (stored == nullptr || analysis.mart().schema.tables[*stored].columns[listed.column.column].collated);
    const auto is_meant = [&](const std::string& value) {
      if (listed.change == nullptr) return fits(value, column.type, ignores_case);
      // Engines differ on the case of letters outside ASCII.
      return fits(listed.change(value), column.type, ignores_case) ||
             (listed.change(literal) == literal && fold(value) == fold(literal));
    };
    return std::ranges::any_of(column.values, [&](const mart::ListedValue& value) {
      return is_meant(value.text) && is_theirs(analysis, listed.column, value.text);
    });
  };
  return std::ranges::any_of(domain.columns, is_listed) ||
         std::ranges::any_of(domain.literals,
                             [&](std::string_view own) { return iequals(own, literal) || fits(own, Type::text); });
}

// The candidates that differ only in case, accents or stray spaces.
std::vector<std::string> same_but_for_form(std::string_view literal, const std::vector<std::string>& candidates) {
  const std::string wanted = fold(trim(literal));
  std::vector<std::string> found;
  for (const std::string& candidate : candidates) {
    if (found.size() < most_suggestions && fold(trim(candidate)) == wanted) found.push_back(candidate);
  }
  return found;
}

std::vector<std::string> likely_meant(const mart::Column& column, std::string_view literal,
                                      const std::vector<std::string>& visible) {
  if (auto same = same_but_for_form(literal, visible); !same.empty()) return same;
  for (const mart::ListedValue& value : column.values) {
    if (!same_but_for_form(literal, value.synonyms).empty() && std::ranges::contains(visible, value.text))
      return {value.text};
  }
  return nearest(literal, visible);
}

void report_unlisted(Analysis& analysis, const Domain::Listed& listed, const sql::Expr& where,
                     std::string_view literal) {
  const mart::Column& column = analysis.mart().column(listed.column);
  std::vector<std::string> visible = visible_values(analysis.policy(), analysis.lookup(), listed.column);
  std::vector<std::string> suggestions = likely_meant(column, literal, visible);
  std::string message = cat(analysis.name(listed.column), " never holds ", analysis.written(where));
  if (column.null_label && iequals(*column.null_label, literal)) {
    return analysis.report(where.span, cat(message, ", which is only its label for null; write IS NULL"));
  }
  for (std::string& value : suggestions) value = listed.change != nullptr ? listed.change(value) : value;
  if (!suggestions.empty()) message += cat("; write ", quoted_list(suggestions, "or"));
  if (!visible.empty()) message += cat("; its values are ", quoted_list(visible, "and"));
  visible.resize(std::min(visible.size(), most_suggestions));
  analysis.report(where.span, std::move(message), suggestions.empty() ? std::move(visible) : std::move(suggestions));
}

void check_comparison(Analysis& analysis, const Comparison& comparison) {
  const auto* like = comparison.site->as<sql::Like>();
  const bool is_plain_like = like != nullptr && like->escape == nullptr && like->keyword.ends_with("LIKE");
  if (!comparison.is_equality() && !comparison.is_inequality() && !is_plain_like) return;
  Domain domain;
  const Term subject = analysis.term(comparison.frame(), comparison.subject);
  if (!gather(analysis, subject, domain, nullptr, 0) || domain.columns.empty()) return;
  for (const sql::Expr* other : comparison.others) {
    if (analysis.full()) return;
    const auto literal = analysis.literal(analysis.term(comparison.frame(), other));
    if (!literal || literal->empty()) continue;  // a test for '' only guards against blanks
    if (like != nullptr && (literal->size() > longest_pattern || literal->contains('\\'))) continue;
    if (!admits(analysis, domain, like, *literal)) report_unlisted(analysis, domain.columns.front(), *other, *literal);
  }
}

// `origin = 'Wild'`, where the column holds 'WILD' too.
void check_variants(Analysis& analysis, const Comparison& comparison) {
  if (!comparison.is_equality() && !comparison.is_inequality()) return;
  const auto id = analysis.resolved(comparison.frame(), comparison.subject).column_id();
  if (!id || analysis.policy().column_access(*id) != bind::Access::visible) return;
  const mart::Column& column = analysis.mart().column(*id);
  if (column.type != Type::text || (column.values.empty() && !column.case_variants)) return;
  for (const sql::Expr* other : comparison.others) {
    const auto literal = analysis.literal(analysis.term(comparison.frame(), other));
    if (!literal || analysis.full() || !analysis.spend(column.values.size() / 8 + 1)) continue;
    const auto is_variant = [&](const mart::ListedValue& value) {
      return value.text != *literal && iequals(trim(value.text), trim(*literal));
    };
    if (!column.values.empty() && std::ranges::none_of(column.values, is_variant)) continue;
    const std::vector<std::string> spellings = same_but_for_form(
        *literal, column.values.empty()
                      ? analysis.lookup().values(*id, most_values_searched).value_or(std::vector<std::string>())
                      : visible_values(analysis.policy(), analysis.lookup(), *id));
    std::vector<std::string> missed = spellings;
    for_each_comparison(analysis.sites_of(comparison.frame()), [&](const Comparison& each) {
      if (analysis.resolved(each.frame(), each.subject).column_id() != id) return;
      for (const sql::Expr* named : each.others)
        std::erase(missed, analysis.literal(analysis.term(each.frame(), named)).value_or(""));
    });
    if (missed.empty() || !std::ranges::contains(spellings, *literal)) continue;
    analysis.report(other->span,
                    cat(analysis.name(*id), " also holds ", quoted_list(missed, "and"), ", which ",
                        analysis.written(*other), " does not match; list them all with IN, or compare lower(trim(",
                        analysis.written(*comparison.subject), "))"),
                    spellings);
  }
}

void look_near(Analysis& analysis, mart::ColumnId column, const sql::Expr& where, std::string_view literal) {
  const auto values = analysis.lookup().values(column, most_values_searched);
  if (!values || std::ranges::contains(*values, literal)) return;
  std::vector<std::string> near = same_but_for_form(literal, *values);
  const bool saw_all = values->size() < most_values_searched;
  if (near.empty() && saw_all) near = nearest(literal, *values);
  if (near.empty()) return;
  std::string message =
      cat("no rows came back, and ", analysis.name(column), saw_all ? " does not hold " : " may not hold ",
          analysis.written(where), "; write ", quoted_list(near, "or"));
  analysis.report(where.span, std::move(message), std::move(near));
}

}  // namespace

void check_unknown_value(Analysis& analysis) {
  if (!analysis.reads_column([](const mart::Column& column) { return !column.values.empty() || column.case_variants; }))
    return;
  for_each_comparison(analysis.sites(), [&](const Comparison& comparison) {
    check_comparison(analysis, comparison);
    check_variants(analysis, comparison);
  });
}

void check_near_values(Analysis& analysis) {
  std::size_t searched = 0;
  for_each_comparison(analysis.sites(), [&](const Comparison& comparison) {
    if (!comparison.is_equality()) return;
    const auto id = analysis.resolved(comparison.frame(), comparison.subject).column_id();
    if (!id || analysis.policy().column_access(*id) != bind::Access::visible) return;
    const mart::Column& column = analysis.mart().column(*id);
    if (column.type != Type::text || !column.values.empty()) return;
    for (const sql::Expr* other : comparison.others) {
      const auto literal = analysis.literal(analysis.term(comparison.frame(), other));
      if (literal && searched++ < most_literals_searched) look_near(analysis, *id, *other, *literal);
    }
  });
}

}  // namespace martlet::meaning
