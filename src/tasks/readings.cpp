#include "tasks/readings.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/text.h"
#include "mart/personal.h"
#include "query/tables.h"
#include "sql/printer.h"

namespace martlet::tasks {
namespace {

using enum Attribute::Kind;

constexpr std::size_t most_values = 2000;  // read of one attribute
constexpr std::size_t few_amounts = 30;    // so few are compared with as they are, and not with round numbers
constexpr std::size_t longest_value = 60;
constexpr std::size_t attributes_at_once = 50;
constexpr std::size_t figures_each = 4;

Result<ResultSet> rows_of(tools::Session& session, const std::string& sql) {
  tools::QueryOutcome outcome = session.query(sql, {.meaning_checks = false, .max_rows = most_values});
  if (outcome.verdict.refusal) return bad_input(outcome.verdict.refusal->message);
  if (outcome.error) return std::unexpected(*outcome.error);
  return std::move(outcome.result);
}

std::string sql_of(const Attribute& attribute, const mart::Mart& mart) {
  const auto printed = [&](const mart::Expression& written) {
    return cat('(', sql::print(written.root(), mart.dialect), ')');
  };
  return std::visit(
      Overloaded{[&](mart::ColumnId column) { return sql::identifier(mart.column(column).name, mart.dialect); },
                 [&](query::Field::Computed computed) { return printed(mart.dimensions[computed.dimension].sql); },
                 [&](query::Field::Entity entity) { return printed(*mart.tables[entity.table].label); },
                 [](const query::Field::Derived&) -> std::string { std::unreachable(); }},
      attribute.field.target);
}

std::size_t count_in(const Value& value) { return static_cast<std::size_t>(to_double(value).value_or(0)); }

std::optional<Date> date_in(const Value& value) {
  const auto time = Timestamp::parse(to_text(value));
  return time && time->date().year() >= 1000 ? std::optional(time->date()) : std::nullopt;
}

bool can_be_written(const std::string& text) {
  return !text.empty() && text.size() <= longest_value && is_utf8(text) && trim(text) == text &&
         one_line(text) == text && !text.contains('"') && !iequals(text, "null");
}

// SQLite sorts text above numbers, so a column of numbers that holds a word has no number as its highest.
void take_range(Attribute& attribute, const Value& lowest, const Value& highest) {
  if (attribute.kind == amount) {
    const auto low = to_double(lowest), high = to_double(highest);
    if (!low || !high || !std::isfinite(*high - *low)) attribute.kind = other;
    attribute.low = low.value_or(0);
    attribute.high = high.value_or(0);
    attribute.whole = std::holds_alternative<std::int64_t>(lowest) && std::holds_alternative<std::int64_t>(highest);
  } else if (attribute.kind == date) {
    const auto first = date_in(lowest), last = date_in(highest);
    if (!first || !last) attribute.kind = other;
    attribute.first = first.value_or(Date());
    attribute.last = last.value_or(Date());
  }
}

Status read_figures(tools::Session& session, const std::string& from, Entity& entity,
                    std::span<Attribute* const> attributes) {
  std::string items = "count(*)";
  for (const Attribute* attribute : attributes) {
    const std::string value = sql_of(*attribute, session.mart());
    items += cat(", count(", value, "), count(DISTINCT ", value, "), ");
    const bool ranged = attribute->kind == amount || attribute->kind == date;
    items += ranged ? cat("min(", value, "), max(", value, ')') : "0, 0";
  }
  const ResultSet result = TRY(rows_of(session, cat("SELECT ", items, from)));
  const Row& row = result.rows.front();
  entity.rows = count_in(row[0]);
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    Attribute& attribute = *attributes[i];
    const auto own = std::span(row).subspan(1 + i * figures_each, figures_each);
    attribute.has_nulls = count_in(own[0]) < entity.rows;
    attribute.distinct = count_in(own[1]);
    take_range(attribute, own[2], own[3]);
    const bool unique = attribute.distinct == count_in(own[0]);
    if (attribute.kind == category && unique && !attribute.is_unit) attribute.kind = identifier;
  }
  return {};
}

bool has_useful_values(const Attribute& attribute, const mart::Mart& mart) {
  if (attribute.kind == amount) return attribute.distinct <= few_amounts;
  // A person may be asked about by name or number, but their address or phone is never copied into a file.
  const auto is_private = [](const std::string& word) { return listed("not to be quoted", word); };
  if (std::ranges::any_of(name_words(attribute.names.front()), is_private)) return false;
  if (attribute.kind == category) return attribute.distinct <= most_values;
  if (attribute.kind != identifier) return false;
  const auto column = query::column_of(attribute.field, mart);
  return attribute.is_label || !column || attribute.names.front().ends_with("name") ||
         !mart::looks_personal(mart.tables[attribute.table].name, mart.column(*column).name);
}

Status read_values(tools::Session& session, const std::string& from, Attribute& attribute) {
  const std::string value = sql_of(attribute, session.mart());
  const ResultSet result = TRY(rows_of(
      session, cat("SELECT ", value, ", count(*)", from, " WHERE ", value, " IS NOT NULL GROUP BY 1 ORDER BY 1")));
  std::map<std::string, std::vector<const Row*>> by_spelling;
  for (const Row& row : result.rows) by_spelling[fold(trim(to_text(row[0])))].push_back(&row);
  for (const auto& [spelling, rows] : by_spelling) {
    const Row& row = *rows.front();
    attribute.has_twins |= rows.size() > 1;
    const bool names_several = attribute.kind == identifier && count_in(row[1]) > 1;
    if (rows.size() == 1 && !names_several && can_be_written(to_text(row[0]))) attribute.values.push_back(row[0]);
  }
  return {};
}

}  // namespace

Status read_table(tools::Session& session, Entity& entity, const std::vector<Attribute*>& attributes) {
  const mart::Mart& mart = session.mart();
  const std::string from = cat(" FROM ", sql::identifier(mart.tables[entity.table].name, mart.dialect));
  for (std::size_t done = 0; done < attributes.size(); done += attributes_at_once) {
    const std::size_t count = std::min(attributes_at_once, attributes.size() - done);
    TRY(read_figures(session, from, entity, std::span(attributes).subspan(done, count)));
  }
  for (Attribute* attribute : attributes) {
    if (has_useful_values(*attribute, mart)) TRY(read_values(session, from, *attribute));
  }
  return {};
}

}  // namespace martlet::tasks
