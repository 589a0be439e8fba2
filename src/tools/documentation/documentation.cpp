// Gathers the documentation from the mart, the policy and the caller's rows.
#include "tools/documentation/documentation.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "mart/over_time.h"
#include "mart/personal.h"
#include "meaning/own_totals.h"
#include "query/tables.h"
#include "sql/printer.h"
#include "sql/rules/spelling.h"
#include "tools/documentation/relevance.h"
#include "tools/documentation/visible.h"
#include "tools/prose.h"

namespace martlet::tools {
namespace {

using bind::Access;
using Definition = Documentation::Definition;
using policy::usable;

constexpr std::size_t most_values = 40;  // a column with more is no category, unless the mart lists them
constexpr std::size_t most_listed_values = 1000;
constexpr std::size_t longest_value = 80;
constexpr int rows_probed = 5000;

class Writer {
 public:
  Writer(Session& session, Level level)
      : session_(session), policy_(session.policy()), mart_(session.mart()), level_(level) {}

  Result<Documentation> write() {
    out_ = {.level = level_, .dialect = mart_.dialect, .name = mart_.name};
    for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
      if (usable(policy_.table_access(id))) out_.tables.push_back(table(id));
    }
    if (level_ != Level::full) return std::move(out_);
    out_.description = mart_.description;
    TRY(add_general_notes());
    for (mart::JoinId id = 0; id < mart_.joins.size(); ++id) {
      if (usable(policy_.join_access(id))) out_.joins.push_back(join(mart_.joins[id]));
    }
    for (mart::MetricId id = 0; id < mart_.metrics.size(); ++id) {
      if (usable(policy_.metric_access(id))) add_metric(id);
    }
    for (const auto& dimension : mart_.dimensions) add_dimension(dimension);
    for (const auto& segment : mart_.segments)
      add_expression(Definition::Kind::segment, segment, segment.table, segment.where);
    for (const auto& ambiguity : mart_.ambiguous) add_ambiguity(ambiguity);
    for (const auto& verified : mart_.verified) add_verified(verified);
    return std::move(out_);
  }

 private:
  [[nodiscard]] bool shown(mart::ColumnId id) const { return usable(policy_.column_access(id)); }
  [[nodiscard]] std::string text_if_shown(const std::optional<mart::Expression>& expression) const {
    return expression && usable(policy_.expression_access(*expression)) ? std::string(expression->text()) : "";
  }
  [[nodiscard]] std::string sql_name(mart::ColumnId id) const {
    return cat(sql::identifier(mart_.tables[id.table].name, mart_.dialect), '.',
               sql::identifier(mart_.column(id).name, mart_.dialect));
  }

  Status add_general_notes() {
    constexpr std::array<std::string_view, 7> days{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                   "Friday", "Saturday", "Sunday"};
    const Date today = TRY(session_.today());
    out_.notes.push_back(cat("Today is ", today.text(), ". The session's time zone is ",
                             session_.time_zone().value_or("UTC"),
                             "; plain timestamps are local already. Weeks start on ", days.at(mart_.week_start), '.'));
    if (mart_.fiscal_year_start != 1)
      out_.notes.push_back(cat("The fiscal year starts in month ", mart_.fiscal_year_start, '.'));
    out_.notes.emplace_back("Bound a period with >= its first day and < the day after its last.");
    if (std::ranges::any_of(out_.tables, [&](const auto& one) { return !policy_.scope(one.id).where.empty(); })) {
      out_.notes.emplace_back("The tables hold only your rows: add no filter for whose they are.");
    }
    return {};
  }

  [[nodiscard]] Documentation::Table table(mart::TableId id) const {
    const mart::Table& source = mart_.tables[id];
    Documentation::Table entry{.id = id, .name = source.name};
    for (std::size_t i = 0; i < source.columns.size(); ++i) {
      if (policy_.column_access({id, i}) < Access::denied) entry.columns.push_back(column({id, i}));
    }
    if (level_ != Level::full) return entry;
    entry.description = source.description;
    entry.synonyms = source.synonyms;
    if (std::ranges::all_of(source.key, [&](std::size_t key) { return shown({id, key}); })) {
      for (const std::size_t key : source.key) entry.key.push_back(source.columns[key].name);
    }
    entry.label = text_if_shown(source.label);
    if (source.filter && usable(policy_.expression_access(*source.filter)))
      entry.filter = meaning::with_own_totals(*source.filter, source.filter->root(), policy_, session_);
    if (source.time && shown(*source.time)) entry.time = sql_name(*source.time);
    return entry;
  }

  [[nodiscard]] Documentation::Column column(mart::ColumnId id) const {
    const mart::Column& source = mart_.column(id);
    Documentation::Column entry{.id = id, .name = source.name, .type = source.type_name};
    if (entry.type.contains("ENUM(")) entry.type = "ENUM";  // DuckDB spells out every tenant's values
    const Access access = policy_.column_access(id);
    if (access == Access::masked) entry.notes.emplace_back("Masked: it can only be selected.");
    if (access == Access::approve) entry.notes.emplace_back("Reading it waits for a person's yes.");
    if (level_ != Level::full) return entry;
    entry.description = source.description;
    entry.synonyms = source.synonyms;
    if (const auto* unit = std::get_if<std::string>(&source.unit)) entry.notes.push_back(cat("In ", *unit, '.'));
    if (const auto* unit = std::get_if<mart::ColumnId>(&source.unit); unit != nullptr && shown(*unit)) {
      entry.notes.push_back(cat("Its unit is ", sql_name(*unit), ": filter or group by that before adding."));
    }
    if (source.minor_units > 0)
      entry.notes.push_back(cat("Stored in minor units, 1", std::string(source.minor_units, '0'), " to the unit."));
    add_time_notes(id, entry.notes);
    if (source.agg == mart::Agg::average) entry.notes.emplace_back("Averaged, not added up.");
    if (source.agg == mart::Agg::none) entry.notes.emplace_back("Not added up or averaged.");
    if (source.agg == mart::Agg::running_total) entry.notes.emplace_back("A running total.");
    if (source.stock != mart::Stock::none && !mart_.tables[id.table].validity) {
      entry.notes.push_back(cat("A level: read it on a period's ", source.stock == mart::Stock::end ? "last" : "first",
                                " date, never added across dates."));
    }
    if (source.null_label) entry.notes.push_back(cat("Null is shown as ", enclosed(*source.null_label, '\''), '.'));
    if (source.nullable) entry.notes.emplace_back("May be null.");
    return entry;
  }

  [[nodiscard]] std::string within(mart::TableId table, const mart::Range& range, std::string_view value) const {
    if (!shown({table, range.start}) || !shown({table, range.end})) return "";
    const std::string end = sql_name({table, range.end});
    return cat(sql_name({table, range.start}), " <= ", value, " AND (", end, " IS NULL OR ", end,
               range.end_included ? " >= " : " > ", value, ')');
  }

  void add_time_notes(mart::ColumnId id, std::vector<std::string>& notes) const {
    const mart::Table& table = mart_.tables[id.table];
    if (table.grain && table.time == id)
      notes.push_back(cat("Each row stands for a whole ", mart::grain_name(*table.grain), '.'));
    if (table.validity && table.validity->range.start == id.column && shown({id.table, table.validity->range.end})) {
      notes.push_back(cat(table.validity->key.empty() ? "A row" : "Each row is one version of a thing, and",
                          " is in force on day D if ", within(id.table, table.validity->range, "D"),
                          ". Keep today's rows unless asked for others."));
    }
    if (const auto& verbs = mart_.column(id).verbs; !verbs.empty())
      notes.push_back(cat("The date for: ", martlet::join(verbs, ", "), '.'));
  }

  [[nodiscard]] Documentation::Join join(const mart::Join& source) const {
    const std::string& many = mart_.tables[source.from].name;
    const std::string& one = mart_.tables[source.to].name;
    std::vector<std::string> terms;
    bool optional = false;
    for (std::size_t i = 0; i < source.from_columns.size(); ++i) {
      const mart::ColumnId from{source.from, source.from_columns[i]};
      terms.push_back(cat(sql_name(from), " = ", sql_name({source.to, source.to_columns[i]})));
      optional = optional ||
                 (!mart_.column(from).not_null && !std::ranges::contains(mart_.tables[source.from].key, from.column));
    }
    if (source.range)
      terms.back() = within(source.to, *source.range, sql_name({source.from, source.from_columns.back()}));
    if (source.to_version) {
      const std::string today = mart_.today ? mart_.dialect.date_literal(*mart_.today) : "CURRENT_DATE";
      if (!source.as_of || shown(*source.as_of))
        terms.push_back(
            within(source.to, mart_.tables[source.to].validity->range, source.as_of ? sql_name(*source.as_of) : today));
    }
    std::erase(terms, "");
    std::string risk = source.from == source.to ? cat("Many to one, within ", one, ": give each side an alias.")
                                                : cat("Repeats a row of ", one, " for each of ", many, '.');
    if (optional) risk += " Its key may be null.";
    return {source.from, source.to, source.name, martlet::join(terms, " AND "), risk};
  }

  Definition& add(Definition::Kind kind, const mart::Named& named) {
    return out_.definitions.emplace_back(kind, named.name, named.description, named.synonyms);
  }

  static void add_tables(Definition& definition, const mart::Expression& expression) {
    for (const auto& reference : expression.references) definition.tables.push_back(reference.column.table);
  }

  void add_metric(mart::MetricId id) {
    const mart::Metric& metric = mart_.metrics[id];
    Definition& entry = add(Definition::Kind::metric, metric);
    entry.tables = query::tables_of(id, mart_);
    if (metric.requires_time_window) entry.notes.emplace_back("Needs a period: ask for one if none is given.");
    if (const std::string over_time = mart::describe_over_time(metric, mart_); !over_time.empty())
      entry.notes.push_back(cat("Not the plain SQL, but that taken ", over_time, ". Ask for it with query_metrics."));
    if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
      entry.sql = formula->tree.text;
      entry.notes.emplace_back("Over other metrics, with true division.");
      return;
    }
    const auto& aggregation = std::get<mart::Aggregation>(metric.definition);
    entry.table = mart_.tables[aggregation.table].name;
    entry.sql = aggregation.sql.text();
    if (aggregation.percentile)
      entry.notes.push_back(cat("Percentile ", *aggregation.percentile, " of this value, interpolated."));
    if (aggregation.stock != mart::Stock::none)
      entry.notes.emplace_back("A level, read on one date of a period. Ask for it with query_metrics.");
    entry.where = text_if_shown(aggregation.where);
    add_tables(entry, aggregation.sql);
    if (aggregation.where) add_tables(entry, *aggregation.where);
    if (!aggregation.time || !shown(*aggregation.time)) return;
    entry.tables.push_back(aggregation.time->table);
    if (aggregation.time != mart_.tables[aggregation.table].time)
      entry.notes.push_back(cat("Periods follow ", sql_name(*aggregation.time), '.'));
  }

  void add_expression(Definition::Kind kind, const mart::Named& named, mart::TableId table,
                      const mart::Expression& expression) {
    if (!usable(policy_.table_access(table)) || !usable(policy_.expression_access(expression))) return;
    Definition& entry = add(kind, named);
    entry.table = mart_.tables[table].name;
    entry.sql = expression.text();
    entry.tables = {table};
    add_tables(entry, expression);
  }

  void add_dimension(const mart::Dimension& dimension) {
    if (!dimension.age) return add_expression(Definition::Kind::dimension, dimension, dimension.table, dimension.sql);
    const mart::CohortStart& start = dimension.age->since;
    if (!usable(policy_.table_access(dimension.table)) || !usable(policy_.table_access(start.entity))) return;
    if (start.column && !shown(*start.column)) return;
    Definition& entry = add(Definition::Kind::dimension, dimension);
    entry.table = mart_.tables[dimension.table].name;
    entry.sql = mart::describe(*dimension.age, mart_);
    entry.tables = {dimension.table, start.entity};
  }

  void add_ambiguity(const mart::Ambiguity& ambiguity) {
    std::vector<std::string> readings;
    std::vector<mart::TableId> tables;
    for (const auto& reading : ambiguity.between) {
      if (const auto* column = std::get_if<mart::ColumnId>(&reading)) {
        if (!shown(*column)) continue;
        readings.push_back(sql_name(*column));
        tables.push_back(column->table);
      } else if (const auto metric = std::get<mart::MetricId>(reading); usable(policy_.metric_access(metric))) {
        readings.push_back(mart_.metrics[metric].name);
        std::ranges::copy(query::tables_of(metric, mart_), std::back_inserter(tables));
      }
    }
    if (readings.empty()) return;
    Definition& entry = add(Definition::Kind::ambiguous, ambiguity);
    entry.notes = {cat("May mean ", list_of(readings, "or"), ": ask which (", ambiguity.missing, ").")};
    entry.tables = tables;
  }

  void add_verified(const mart::Verified& verified) {
    if (!is_visible(session_, verified)) return;
    const auto verdict = session_.check(verified.sql, {.meaning_checks = false, .approved_by_person = true});
    if (!verdict.approved) return;
    Definition& entry = add(Definition::Kind::verified, {.name = verified.question});
    entry.sql = trim(verified.sql);
    for (const bind::Slot slot : verdict.approved->bound().columns_read())
      entry.tables.push_back(*slot.relation->table->id);
  }

  Session& session_;
  const policy::Policy& policy_;
  const mart::Mart& mart_;
  Level level_;
  Documentation out_;
};

bool may_be_category(const mart::Mart& mart, mart::ColumnId id) {
  const mart::Column& column = mart.column(id);
  if (!column.values.empty()) return true;
  const auto words = name_words(column.name);
  const bool is_id = !words.empty() && is_among(words.back(), " id ids uuid guid url uri link hash token ");
  return (column.type == Type::text || column.type == Type::unknown) && !is_id &&
         !mart::looks_personal(mart.tables[id.table].name, column.name);
}

// An address, or a serial number or hash. A date is neither.
bool is_opaque(const std::string& text) {
  if (text.contains("://") || text.starts_with("www.")) return true;
  const bool starts_with_year =
      (text.starts_with("19") || text.starts_with("20")) && text.size() > 4 && !is_digit(text[4]);
  return text.size() >= 6 && !text.contains(' ') && std::ranges::count_if(text, is_digit) >= 5 && !starts_with_year;
}

Status read_values(Session& session, Documentation::Column& entry) {
  const mart::Mart& mart = session.mart();
  if (session.policy().column_access(entry.id) != Access::visible || !may_be_category(mart, entry.id)) return {};
  const auto& listed = mart.column(entry.id).values;
  const std::string& table_name = mart.tables[entry.id.table].name;
  const std::string table = sql::identifier(table_name, mart.dialect);
  const std::string name = sql::identifier(entry.name, mart.dialect);

  // The first rows show cheaply that most columns are no category.
  ResultSet found;
  for (const std::string& from :
       {cat("(SELECT ", name, " FROM ", table, " LIMIT ", rows_probed, ") AS first_rows"), table}) {
    auto outcome =
        session.query(cat("SELECT DISTINCT ", name, " FROM ", from, " ORDER BY ",
                          session.mart().dialect->spelling.ordering({name}, "1", false, false)),
                      {.meaning_checks = false, .max_rows = listed.empty() ? most_values : most_listed_values});
    if (outcome.error && outcome.error->kind != ErrorKind::limit) return std::unexpected(*outcome.error);
    if (outcome.error) entry.notes.emplace_back("Its values could not be read within the mart's limits.");
    if (!outcome.succeeded() || outcome.result.truncated) return {};
    found = std::move(outcome.result);
  }
  std::vector<Value> values;
  std::vector<std::string> texts;
  for (Row& row : found.rows) {
    if (!is_null(row[0])) texts.push_back(to_text(row[0]));
    values.push_back(std::move(row[0]));
  }
  const auto is_long = [](const std::string& text) { return text.size() > longest_value; };
  const bool personal = mart::looks_personal(table_name, entry.name, texts) ||
                        (mart::may_be_full_names(texts) && !mart::named_as_things(entry.name));
  const bool are_opaque = 2 * std::ranges::count_if(texts, is_opaque) > std::ssize(texts);
  if (listed.empty() && (texts.empty() || are_opaque || std::ranges::any_of(texts, is_long) || personal)) return {};
  // The mart's list is everyone's, so a value that only it has is shown only to one who sees every row.
  for (const mart::ListedValue& value : listed) {
    if (session.policy().scope(entry.id.table).where.empty() && !std::ranges::contains(texts, value.text))
      values.emplace_back(value.text);
  }
  entry.values = std::move(values);
  return {};
}

void add_value_synonyms(const mart::Column& column, Documentation::Column& entry) {
  for (const mart::ListedValue& value : column.values) {
    if (value.synonyms.empty() || !entry.values || !std::ranges::contains(*entry.values, value.text, to_text)) continue;
    entry.notes.push_back(cat(enclosed(value.text, '\''), " is also called ", list_of(value.synonyms, "or"), '.'));
  }
}

}  // namespace

std::optional<Level> level_named(std::string_view name) {
  const auto found = std::ranges::find(level_names, name);
  return found == level_names.end() ? std::nullopt : std::optional(static_cast<Level>(found - level_names.begin()));
}

Result<Documentation> document(Session& session, const DocumentationOptions& options) {
  Documentation documentation = TRY(Writer(session, options.level).write());
  const bool cut = !options.question.empty() || options.max_tokens;
  std::optional<Relevance> relevance;
  if (cut) relevance.emplace(session.policy(), documentation, options.question);

  for (Documentation::Table& table : documentation.tables) {
    if (options.level == Level::bare || (relevance && !relevance->may_keep(table.id))) continue;
    if (options.values_in && !std::ranges::contains(*options.values_in, table.id)) continue;
    for (Documentation::Column& column : table.columns) {
      TRY(read_values(session, column));
      if (options.level == Level::full) add_value_synonyms(session.mart().column(column.id), column);
    }
  }
  if (!relevance) return documentation;
  const std::size_t budget = options.max_tokens.value_or(default_token_budget);
  auto kept = relevance->most_that_fits(documentation, [&](const Documentation& part) {
    return estimate_tokens(options.as_json ? to_json(part).dump() : to_markdown(part)) <= budget;
  });
  if (!kept) return bad_input(cat("not one table fits in ", budget, " tokens"));
  return *std::move(kept);
}

}  // namespace martlet::tools
