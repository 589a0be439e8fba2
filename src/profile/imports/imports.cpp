// What the importers share: matching tables, and rewriting expressions.
#include "profile/imports/imports.h"

#include <algorithm>

#include "base/text.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/walk.h"

namespace martlet::profile {

std::optional<std::size_t> find_imported(const Draft& draft, std::string_view schema, std::string_view name) {
  if (const auto exact = draft.find_source(schema, name)) return exact;
  const auto namesakes =
      std::ranges::count_if(draft.tables, [&](const DraftTable& table) { return iequals(table.source.name, name); });
  return namesakes == 1 ? draft.find_source("", name) : std::nullopt;
}

void keep_imported(Draft& draft, const std::vector<bool>& kept, std::string_view model) {
  std::vector<std::string> others;
  for (std::size_t index = 0; index < kept.size(); ++index) {
    if (!kept[index]) others.push_back(draft.tables[index].name);
  }
  if (!others.empty()) draft.left_out.push_back(cat("tables that are not in ", model, ": ", join(others, ", ")));
  draft.keep_tables(kept);
}

void rename_imported(Draft& draft, std::size_t table, const std::string& name) {
  const bool taken =
      std::ranges::any_of(draft.tables, [&](const DraftTable& other) { return iequals(other.name, name); });
  if (!taken && !name.empty()) draft.tables[table].rename(name, draft.dialect);
}

void add_synonym(Described& described, std::string_view name) {
  const std::string synonym = replace_all(trim(name), "_", " ");
  if (!synonym.empty() && name_words(synonym) != name_words(described.name) &&
      !std::ranges::contains(described.synonyms, synonym)) {
    described.synonyms.push_back(synonym);
  }
}

Result<sql::Tree> parse_imported(std::string_view expression, Dialect dialect) {
  sql::OrRefusal<sql::Tree> tree = sql::parse_expression(trim(expression), dialect);
  if (!tree) return bad_input(cat("its SQL is not ", name_of(dialect), "'s: ", tree.error().message));
  return *std::move(tree);
}

std::optional<std::size_t> plain_column(const DraftTable& table, std::string_view expression, Dialect dialect) {
  if (const auto column = table.find_column(trim(expression))) return column;
  const Result<sql::Tree> tree = parse_imported(expression, dialect);
  const auto* reference = tree ? tree->expression->as<sql::ColumnRef>() : nullptr;
  if (reference == nullptr || (reference->parts.size() > 1 && !iequals(reference->parts.front().text, table.name))) {
    return std::nullopt;
  }
  return table.find_column(reference->parts.back().text);
}

Result<std::string> rewritten(const sql::Tree& tree, const sql::Expr& part, const Replace& replace) {
  std::vector<std::pair<sql::Span, std::string>> edits;
  Status status;
  sql::walk(part, [&](const sql::Expr& expr) {
    if (!status) return false;
    const Result<std::optional<std::string>> text = replace(expr);
    if (!text) status = std::unexpected(text.error());
    if (!text || !*text) return text.has_value();
    edits.emplace_back(expr.span, expr.parenthesized ? cat('(', **text, ')') : **text);
    return false;
  });
  TRY(status);
  std::ranges::sort(edits, std::greater(), [](const auto& edit) { return edit.first.begin; });
  std::string text(tree.source(part.span));
  for (const auto& [span, replacement] : edits)
    text.replace(span.begin - part.span.begin, span.end - span.begin, replacement);
  return text;
}

Result<std::string> embedded(std::string_view expression, std::string_view qualifier, Dialect dialect) {
  const sql::Tree tree = TRY(parse_imported(expression, dialect));
  const std::string text =
      TRY(rewritten(tree, *tree.expression, [&](const sql::Expr& expr) -> std::optional<std::string> {
        const auto* column = expr.as<sql::ColumnRef>();
        if (column == nullptr || qualifier.empty()) return std::nullopt;
        return cat(sql::identifier(qualifier, dialect), '.', tree.source(column->parts.back().span));
      }));
  return tree.expression->as<sql::ColumnRef>() != nullptr ? text : cat('(', text, ')');
}

std::string free_metric_name(const Draft& draft, const std::string& name) {
  std::string free = name;
  const auto has_it = [&](const DraftDefinition& metric) { return iequals(metric.name, free); };
  for (int number = 2; std::ranges::any_of(draft.metrics, has_it); ++number) free = cat(name, '_', number);
  return free;
}

}  // namespace martlet::profile
