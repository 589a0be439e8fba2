// The documentation as Markdown and as JSON.
#include <array>
#include <utility>

#include "base/text.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "tools/documentation/documentation.h"

namespace martlet::tools {
namespace {

using Definition = Documentation::Definition;

struct Section {
  std::string_view key;
  std::string_view title;
};
// By Definition::Kind.
constexpr std::array<Section, 5> sections{{{"metrics", "Metrics"},
                                           {"dimensions", "Dimensions"},
                                           {"segments", "Segments"},
                                           {"ambiguous", "Ambiguous words"},
                                           {"verified", "Verified questions"}}};

// A code span on one line, whatever the text holds.
std::string code(std::string_view text) {
  std::string ticks = "`";
  while (text.contains(ticks)) ticks += '`';
  const std::string_view pad = ticks.size() > 1 ? " " : "";
  return cat(ticks, pad, one_line(text), pad, ticks);
}

// Sentences, each after a space.
std::string prose(const std::string& description, const std::vector<std::string>& synonyms,
                  const std::vector<std::string>& notes) {
  const std::string_view text = trim(description);
  std::string out = text.empty() ? "" : cat(' ', text, text.ends_with('.') || text.ends_with('?') ? "" : ".");
  if (!synonyms.empty()) out += cat(" Also called ", join(synonyms, ", "), '.');
  for (const std::string& note : notes) out += cat(' ', note);
  return one_line(out);
}

std::string literal(const Value& value) {
  return is_null(value) || to_double(value) ? to_text(value) : enclosed(to_text(value), '\'');
}

void write_table(std::string& out, const Documentation::Table& table, Dialect dialect) {
  out += cat("\n## ", one_line(sql::identifier(table.name, dialect)), '\n');
  std::vector<std::string> facts;
  if (!table.key.empty()) facts.push_back(cat("Grain: one row for each ", code(join(table.key, ", ")), '.'));
  if (!table.label.empty()) facts.push_back(cat("A row is named by ", code(table.label), '.'));
  if (!table.time.empty()) facts.push_back(cat("Periods follow ", code(table.time), '.'));
  if (!table.filter.empty())
    facts.push_back(
        cat("Only rows where ", code(table.filter), " count, unless others are asked for; add that yourself."));
  if (const std::string text = prose(table.description, table.synonyms, facts); !text.empty())
    out += cat(text.substr(1), '\n');
  for (const Documentation::Column& column : table.columns) {
    const std::string text = prose(column.description, column.synonyms, column.notes);
    out += one_line(trim(cat("- ", sql::identifier(column.name, dialect), ' ', column.type)));
    out += text.empty() && !column.values ? "" : "." + text;
    if (column.values) {
      std::vector<std::string> values;
      for (const Value& value : *column.values) values.push_back(literal(value));
      out += cat(" Values: ", values.empty() ? "none" : code(join(values, ", ")));
    }
    out += '\n';
  }
  if (table.columns_left_out > 0) out += cat("- (", table.columns_left_out, " more columns)\n");
}

// SQL is printed on one line, so its comments must go.
std::string flat_sql(const Definition& definition, const std::string& text, Dialect dialect) {
  if (!text.contains('\n')) return text;
  const bool whole = definition.kind == Definition::Kind::verified;
  const auto tree = whole ? sql::parse_query(text, dialect) : sql::parse_expression(text, dialect);
  return !tree ? text : whole ? sql::print(*tree->query, dialect) : sql::print(*tree->expression, dialect);
}

void write_definition(std::string& out, const Definition& definition, Dialect dialect) {
  out += cat("- ", one_line(definition.name), definition.name.ends_with('?') ? "" : ":");
  if (!definition.sql.empty()) {
    out += cat(' ', code(flat_sql(definition, definition.sql, dialect)));
    if (!definition.table.empty()) out += cat(" on ", one_line(definition.table));
    if (!definition.where.empty()) out += cat(" where ", code(flat_sql(definition, definition.where, dialect)));
    out += '.';
  }
  out += prose(definition.description, definition.synonyms, definition.notes) + '\n';
}

// An object without the members that say nothing.
Json compact(std::initializer_list<Json::Member> members) {
  Json json = Json::object();
  for (const auto& [key, value] : members) {
    if (!value.text().empty() || !value.items().empty()) json.set(key, value);
  }
  return json;
}

Json table_json(const Documentation::Table& table) {
  Json columns = Json::array();
  for (const Documentation::Column& column : table.columns) {
    Json entry = compact({{"name", column.name},
                          {"type", column.type},
                          {"description", column.description},
                          {"synonyms", column.synonyms},
                          {"notes", column.notes}});
    if (column.values) entry.set("values", Json::of(std::vector<Row>{*column.values}).items()[0]);
    columns.push(std::move(entry));
  }
  Json json = compact({{"name", table.name},
                       {"description", table.description},
                       {"synonyms", table.synonyms},
                       {"key", table.key},
                       {"label", table.label},
                       {"time", table.time},
                       {"filter", table.filter}});
  json.set("columns", std::move(columns));
  if (table.columns_left_out > 0) json.set("columns_left_out", table.columns_left_out);
  return json;
}

}  // namespace

std::string to_markdown(const Documentation& documentation) {
  const std::string title = documentation.name.empty() ? "" : cat("# ", one_line(documentation.name), '\n');
  std::string out = cat(title, "Write one SELECT in ", name_of(documentation.dialect), "'s dialect.",
                        prose(documentation.description, {}, documentation.notes), '\n');
  for (const auto& table : documentation.tables) write_table(out, table, documentation.dialect);
  if (documentation.tables_left_out > 0) out += cat("\n(", documentation.tables_left_out, " more tables)\n");
  if (!documentation.joins.empty()) {
    out +=
        "\n## Joins\nEach is many to one. Where a join repeats a row, aggregate first, or its sums and counts come out "
        "too large. "
        "Where a key may be null, a LEFT JOIN keeps those rows.\n";
  }
  for (const auto& join : documentation.joins) {
    out += cat("- ", code(join.on), join.name.empty() ? "" : cat(" (", one_line(join.name), ')'), ". ",
               one_line(join.risk), '\n');
  }
  std::optional<Definition::Kind> section;
  for (const Definition& definition : documentation.definitions) {
    if (std::exchange(section, definition.kind) != definition.kind)
      out += cat("\n## ", sections.at(std::to_underlying(definition.kind)).title, '\n');
    write_definition(out, definition, documentation.dialect);
  }
  return out;
}

Json to_json(const Documentation& documentation) {
  Json json = compact({{"name", documentation.name},
                       {"level", level_names.at(std::to_underlying(documentation.level))},
                       {"dialect", name_of(documentation.dialect)},
                       {"description", documentation.description},
                       {"notes", documentation.notes}});
  Json tables = Json::array();
  for (const auto& table : documentation.tables) tables.push(table_json(table));
  json.set("tables", std::move(tables)).set("tables_left_out", documentation.tables_left_out);
  if (documentation.level != Level::full) return json;

  Json joins = Json::array();
  for (const auto& join : documentation.joins)
    joins.push(compact({{"on", join.on}, {"name", join.name}, {"risk", join.risk}}));
  json.set("joins", std::move(joins));
  std::vector<Json> lists(sections.size(), Json::array());
  for (const Definition& one : documentation.definitions) {
    lists[std::to_underlying(one.kind)].push(compact({{"name", one.name},
                                                      {"description", one.description},
                                                      {"synonyms", one.synonyms},
                                                      {"table", one.table},
                                                      {"sql", one.sql},
                                                      {"where", one.where},
                                                      {"notes", one.notes}}));
  }
  for (std::size_t i = 0; i < sections.size(); ++i) json.set(sections.at(i).key, std::move(lists[i]));
  return json;
}

}  // namespace martlet::tools
