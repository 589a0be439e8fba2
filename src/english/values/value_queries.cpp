#include "english/values/value_queries.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "metrics/compiler.h"
#include "query/calendar.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet::english {
namespace {

class FieldFinder {
 public:
  explicit FieldFinder(const Schema& schema) : schema_(schema), mart_(schema.mart()) {
    for (TableId table = 0; table < mart_.tables.size(); ++table) add_table(table);
    for (std::size_t id = 0; id < mart_.dimensions.size(); ++id) {
      const Field field{Field::Computed{id}};
      add_computed({.field = field, .names_a_row = schema.has_word(field, "name")}, mart_.dimensions[id].sql);
    }
    std::ranges::stable_sort(found_, {}, [](const NameField& field) {
      return std::pair<TableId, std::string_view>(field.table, field.from);
    });
  }
  std::vector<NameField> take() { return std::move(found_); }

 private:
  [[nodiscard]] bool visible(const Field& field) const { return schema_.access_of(field) == bind::Access::visible; }
  [[nodiscard]] std::string quoted(const Field& field) const {
    return sql::identifier(schema_.name_of(field), mart_.dialect);
  }

  // PostgreSQL fails a comparison of an enum, which is text to the mart, with a word that is none of its members.
  [[nodiscard]] bool is_indexed_text(ColumnId id) const {
    const auto* stored = std::get_if<std::size_t>(&mart_.tables[id.table].origin);
    if (stored == nullptr) return false;
    const mart::Column& column = mart_.column(id);
    const std::string type = lower(column.type_name);
    return (type == "text" || type == "citext" || type.starts_with("char") || type.starts_with("varchar") ||
            mart_.dialect->semantics.dynamic_types) &&
           std::ranges::contains(mart_.schema.tables[*stored].indexed_columns, column.name);
  }

  void add(const ValueSource& source, std::string_view expression, std::string from = {}) {
    const TableId table = schema_.table_of(source.field);
    if (from.empty()) from = sql::identifier(mart_.tables[table].name, mart_.dialect);
    found_.push_back({source, table, mart_.dialect.cast(expression, Type::text), std::move(from)});
  }

  void add_table(TableId table) {
    const mart::Table& entry = mart_.tables[table];
    for (std::size_t index = 0; index < entry.columns.size(); ++index) {
      const Field field{ColumnId{table, index}};
      const mart::Column& column = entry.columns[index];
      if (column.type != Type::text || !column.values.empty() || !visible(field)) continue;
      if (schema_.join_from({table, index})) continue;  // the table that it leads to has the same names
      add({.field = field, .names_a_row = schema_.canonical(field) == Field{Field::Entity{table}}}, quoted(field));
      if (is_indexed_text({table, index})) found_.back().indexed_column = quoted(field);
    }
    if (entry.label && !entry.label->only_column()) add_computed({{Field::Entity{table}}, {}, true}, *entry.label);
    const auto given = schema_.columns_about(table, "given_name");
    const auto family = schema_.columns_about(table, "family_name");
    if (given.size() == 1 && family.size() == 1 && visible({given[0]}) && visible({family[0]})) {
      add({{given[0]}, Field{family[0]}, true},
          mart_.dialect->spelling.concatenated({quoted({given[0]}), "'\t'", quoted({family[0]})}).text);
    }
  }

  void add_computed(const ValueSource& source, const mart::Expression& expression) {
    if (!visible(source.field)) return;
    if (std::ranges::all_of(expression.references, [](const auto& reference) { return reference.path.empty(); })) {
      return add(source, sql::print(expression.root(), mart_.dialect));
    }
    const query::BoundQuestion query{.listing = schema_.table_of(source.field), .columns = {{source.field}}};
    const auto compiled = metrics::compile(query, schema_.policy(), query::today_without_caller(mart_));
    if (!compiled) return;
    const auto tree = sql::parse_query(compiled->sql, mart_.dialect);
    if (!tree) return;
    sql::Query unsorted = *tree->query;  // since a sort would read every row before it gave the first
    unsorted.order_by = {};
    add(source, sql::identifier(compiled->columns[0].name, mart_.dialect),
        cat('(', sql::print(unsorted, mart_.dialect), ") AS listed"));
  }

  const Schema& schema_;
  const mart::Mart& mart_;
  std::vector<NameField> found_;
};

Result<std::vector<Row>> name_rows(tools::Session& session, const std::string& sql, std::size_t most) {
  tools::QueryOutcome outcome = session.query(sql, {.meaning_checks = false, .max_rows = most});
  if (outcome.error) return std::unexpected(*outcome.error);
  if (!outcome.succeeded()) return fail(ErrorKind::database, outcome.verdict.refusal->message);
  if (outcome.result.truncated) return fail(ErrorKind::limit, "there are too many names to read");
  return std::move(outcome.result.rows);
}

std::size_t as_count(const Value& value) { return static_cast<std::size_t>(to_double(value).value_or(0)); }

std::string with_capitals(std::string text, bool every_word) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool opens_word = at == 0 || (every_word && (text[at - 1] == ' ' || text[at - 1] == '-'));
    if (opens_word) text[at] = upper(text.substr(at, 1)).front();
  }
  return text;
}

std::vector<std::string> literals_for(std::span<const std::string> phrases, bool any_case, Dialect dialect) {
  std::set<std::string> literals;
  for (const std::string& phrase : phrases) {
    if (phrase.size() > Values::longest_value * 4) continue;
    if (any_case) {
      literals.insert(cat("lower(", dialect.quote_text(phrase), ')'));
      continue;
    }
    const std::string small = lower(phrase);
    for (const std::string& text :
         {phrase, small, upper(phrase), with_capitals(small, true), with_capitals(small, false)})
      literals.insert(dialect.quote_text(text));
  }
  return {literals.begin(), literals.end()};
}

// One pass over the rows, whatever the number of fields.
std::string search_sql(std::span<const NameField> fields, std::string_view literals, const NameSearch& search) {
  std::vector<std::string> inner;
  std::vector<std::string> tests;
  std::vector<std::string> found;
  for (const NameField& field : fields) {
    const std::string alias = cat("name_", inner.size());
    inner.push_back(cat(field.text, " AS ", alias));
    const bool by_index = !field.indexed_column.empty() && !search.any_case;
    const std::string value = search.most_rows ? alias : by_index ? field.indexed_column : field.text;
    const std::string spaced = field.source.family_name ? cat("replace(", value, ", '\t', ' ')") : value;
    tests.push_back(cat(search.any_case ? cat("lower(", spaced, ')') : spaced, " IN (", literals, ')'));
    found.push_back(fields.size() == 1 ? value : cat("CASE WHEN ", tests.back(), " THEN ", value, " END"));
  }
  const std::string& from = fields.front().from;
  return cat("SELECT DISTINCT ", join(found, ", "), " FROM ",
             search.most_rows
                 ? cat("(SELECT ", join(inner, ", "), " FROM ", from, " LIMIT ", *search.most_rows, ") AS first_rows")
                 : from,
             " WHERE ", join(tests, " OR "));
}

}  // namespace

std::vector<NameField> name_fields(const Schema& schema) { return FieldFinder(schema).take(); }

Result<FirstRows> read_first_rows(tools::Session& session, std::span<const NameField> fields, std::size_t most_rows,
                                  std::size_t most_values) {
  const Dialect dialect = session.mart().dialect;
  std::vector<std::string> tables;
  std::vector<std::string> selects;
  for (std::size_t first = 0, last = 0; first < fields.size(); first = last) {
    const std::string table = cat("martlet_first_rows_", tables.size());
    std::vector<std::string> columns;
    for (; last < fields.size() && fields[last].from == fields[first].from; ++last) {
      const std::string name = cat("name_", last);
      columns.push_back(cat(fields[last].text, " AS ", name));
      selects.push_back(cat("SELECT ", last, " AS field, 0 AS row_count, spelling FROM (SELECT DISTINCT ", name,
                            " AS spelling FROM ", table, " WHERE ", dialect->spelling.length, '(', name,
                            ") <= ", Values::longest_value, " LIMIT ", most_values + 1, ") AS spellings"));
    }
    selects.push_back(cat("SELECT ", first, ", count(*), ", dialect.cast("NULL", Type::text), " FROM ", table));
    tables.push_back(
        cat(table, " AS (SELECT ", join(columns, ", "), " FROM ", fields[first].from, " LIMIT ", most_rows, ')'));
  }
  const std::string sql = cat("WITH ", join(tables, ", "), ' ', join(selects, " UNION ALL "));
  FirstRows read{NameLists(fields.size()), std::vector<std::size_t>(fields.size())};
  for (const Row& row : TRY(name_rows(session, sql, fields.size() * (most_values + 2)))) {
    if (is_null(row[2])) {
      read.rows[as_count(row[0])] = as_count(row[1]);
    } else {
      read.lists[as_count(row[0])].push_back(to_text(row[2]));
    }
  }
  for (std::size_t at = 1; at < fields.size(); ++at) {
    if (fields[at].from == fields[at - 1].from) read.rows[at] = read.rows[at - 1];
  }
  return read;
}

Result<std::size_t> count_rows(tools::Session& session, const std::string& from, std::size_t most) {
  const std::string sql = cat("SELECT count(*) FROM (SELECT 1 AS one FROM ", from, " LIMIT ", most, ") AS first_rows");
  return as_count(TRY(name_rows(session, sql, 1)).front().front());
}

Result<NameLists> search_names(tools::Session& session, std::span<const NameField> fields,
                               std::span<const std::string> phrases, const NameSearch& search) {
  constexpr std::size_t most_fields = 40;
  NameLists lists(fields.size());
  const std::string literals = join(literals_for(phrases, search.any_case, session.mart().dialect), ", ");
  if (literals.empty()) return lists;
  // Each field has the literals twice.
  const std::size_t step = std::clamp<std::size_t>(sql::max_sql_bytes / 4 / literals.size(), 1, most_fields);
  for (std::size_t first = 0; first < fields.size(); first += step) {
    const auto some = fields.subspan(first, std::min(step, fields.size() - first));
    for (const Row& row : TRY(name_rows(session, search_sql(some, literals, search), Values::long_list))) {
      for (std::size_t at = 0; at < row.size(); ++at) {
        std::vector<std::string>& list = lists[first + at];
        if (!is_null(row[at]) && !std::ranges::contains(list, to_text(row[at]))) list.push_back(to_text(row[at]));
      }
    }
  }
  return lists;
}

}  // namespace martlet::english
