#include "eval/suites/import.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "dialects/list.h"
#include "eval/suites/records.h"
#include "ingest/formats/csv.h"
#include "platform/encoding.h"
#include "platform/files.h"
#include "sql/parser.h"
#include "tools/prose.h"

namespace martlet::eval {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_column_choices = 8;  // each one doubles the alternatives

Result<std::vector<Record>> read_csv(const std::string& path) {
  const auto reader = TRY(ingest::open_csv(path, {}));
  Names header;
  std::vector<Record> records;
  for (ingest::Record row; TRY(reader->next(row));) {
    if (ingest::filled_cells(row) == 0) continue;
    if (header.empty()) {
      for (const ingest::Cell& cell : row.cells) header.push_back(lower(trim(cell.text)));
      continue;
    }
    Json object = Json::object();
    for (std::size_t i = 0; i < std::min(header.size(), row.cells.size()); ++i)
      object.set(header[i], row.cells[i].text);
    records.push_back({ingest::place_at(path, row.line), std::move(object)});
  }
  return records;
}

// Spider keeps a parsed tree under `sql`, which has no text and so is passed over.
std::string first_text(const Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const std::string_view text = trim(object[key].text()); !text.empty()) return std::string(text);
  }
  return "";
}

// Braces inside a string are its own.
std::size_t find_outside_strings(std::string_view sql, char mark) {
  bool in_string = false;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    in_string ^= sql[at] == '\'';
    if (!in_string && sql[at] == mark) return at;
  }
  return std::string_view::npos;
}

// In defog's gold, {a, b} stands for any of a, b or both, and a later {} for the same choice.
Status add_column_choices(std::string_view sql, Names& alternatives) {
  const std::size_t open = find_outside_strings(sql, '{'), close = sql.find('}', open);
  if (close == std::string_view::npos) {
    alternatives.emplace_back(sql);
    return {};
  }
  const Names columns = split(sql.substr(open + 1, close - open - 1), ',');
  if (columns.size() > most_column_choices)
    return bad_input(cat("{…} may hold up to ", most_column_choices, " columns"));
  for (unsigned choice = 1; choice < 1U << columns.size(); ++choice) {
    Names chosen;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if ((choice >> i & 1U) != 0) chosen.emplace_back(trim(columns[i]));
    }
    const std::string list = join(chosen, ", ");
    alternatives.push_back(cat(sql.substr(0, open), list, replace_all(sql.substr(close + 1), "{}", list)));
  }
  return {};
}

Result<Names> alternatives_in(const std::string& gold) {
  Names alternatives;
  for (const sql::Span span : sql::split_statements(gold, *dialects::named("SQLite"))) {
    TRY(add_column_choices(trim(std::string_view(gold).substr(span.begin, span.end - span.begin)), alternatives));
  }
  if (alternatives.empty()) return bad_input("the gold holds no SQL");
  return alternatives;
}

RowRules rules_for(Benchmark benchmark, const Case& item, const std::string& gold) {
  using Columns = RowRules::Columns;
  switch (benchmark) {
    case Benchmark::spider:
      return {.ordered = lower(gold).contains("order by"), .columns = Columns::any_order, .tolerance = 0};
    case Benchmark::bird: return {.distinct = true, .tolerance = 0};
    case Benchmark::defog: {
      const auto asks = [question = fold(item.question)](const char* word) { return tools::mentions(question, word); };
      const bool ordered =
          std::ranges::contains(item.tags, "order_by") || asks("order") || asks("sort") || asks("arrange");
      return {.ordered = ordered, .distinct = true, .columns = Columns::extra_allowed, .tolerance = 1e-5};
    }
    case Benchmark::martlet: return {};
  }
  std::unreachable();
}

Result<Case> case_of(const Json& object, std::size_t position, Benchmark rules) {
  const std::string database = first_text(object, {"db_id", "db_name", "db"});
  const std::string gold = first_text(object, {"query", "SQL", "sql"});
  Case item{.id = first_text(object, {"id", "question_id"}),
            .question = first_text(object, {"question"}),
            .hint = first_text(object, {"evidence", "instructions"}),
            .mart = mart_for(database),
            .tags = {database}};
  if (item.question.empty() || gold.empty() || database.empty()) {
    return bad_input("each needs a question, its gold (query, SQL or sql) and its database (db_id, db_name or db)");
  }
  if (database.contains('/') || database.starts_with('.')) {
    return bad_input(cat(in_quotes(database), " is a path, not the name of a database"));
  }
  if (item.id.empty()) item.id = cat(position);
  if (auto kind = first_text(object, {"difficulty", "query_category", "hardness"}); !kind.empty()) {
    item.tags.push_back(std::move(kind));
  }
  Names alternatives = TRY(alternatives_in(gold));
  item.expect = ExpectAnswer{.sql = std::move(alternatives), .rules = rules_for(rules, item, gold)};
  return item;
}

Json recorded_line(const std::string& id, const std::string& arm, std::string_view sql) {
  const Json response = trim(sql).empty() ? Json() : Json::object({{"kind", "sql"}, {"sql", trim(sql)}});
  return Json::object({{"id", id}, {"arm", arm}, {"response", response}});
}

// Spider's has a line for each question, perhaps ending in a tab and its database. BIRD's is one JSON object, whose
// values end in a mark and the database. Both go by position.
Result<Names> read_predictions(const std::string& path, const std::vector<Case>& cases) {
  const std::string text = TRY(read_text_file(path, max_file_bytes));
  Names predictions;
  if (trim(text).starts_with('{')) {
    const Json object = TRY(at_place(Json::parse(text), {path}));
    for (const auto& [key, value] : object.members()) {
      predictions.push_back(value.text().substr(0, value.text().find("\t----- bird -----")));
    }
  } else {
    predictions = split(text, '\n');
    while (predictions.size() > cases.size() && trim(predictions.back()).empty()) predictions.pop_back();
    for (std::size_t i = 0; i < std::min(predictions.size(), cases.size()); ++i) {
      const std::size_t tab = predictions[i].rfind('\t');
      if (tab != std::string::npos && trim(predictions[i].substr(tab)) == cases[i].tags[0]) predictions[i].resize(tab);
    }
  }
  if (predictions.size() == cases.size()) return predictions;
  return bad_input(
      cat("predictions go by position, and this has ", predictions.size(), " for ", cases.size(), " questions"),
      {path});
}

}  // namespace

std::string mart_for(const std::string& database) { return cat("marts/", database, ".yaml"); }

Result<Imported> import_questions(const ImportOptions& options) {
  const bool is_csv = lower(options.path).ends_with(".csv") || lower(options.path).ends_with(".tsv");
  Imported imported;
  std::set<std::string> ids;
  std::map<std::string, std::string> first_with_gold;  // rewordings of one question share their gold
  for (const Record& record : TRY(is_csv ? read_csv(options.path) : read_records(options.path))) {
    const Json object = TRY(record.object);
    Case item = TRY(at_place(case_of(object, imported.cases.size(), options.rules), record.place));
    // A published set may list one question twice.
    if (!ids.insert(item.id).second) item.id += cat('-', imported.cases.size());
    item.cluster =
        first_with_gold.emplace(item.mart + std::get<ExpectAnswer>(item.expect).sql[0], item.id).first->second;
    if (!std::ranges::contains(imported.databases, item.tags[0])) imported.databases.push_back(item.tags[0]);
    for (const auto& [arm, sql] : object["predictions"].members()) {
      imported.recorded.push_back(recorded_line(item.id, arm, sql.text()));
    }
    imported.cases.push_back(std::move(item));
  }
  if (imported.cases.empty()) return bad_input("the file has no questions", {options.path});
  for (const std::string& path : options.predictions) {
    const Names predictions = TRY(read_predictions(path, imported.cases));
    const std::string arm = file_name(path).substr(0, file_name(path).rfind('.'));
    for (std::size_t i = 0; i < predictions.size(); ++i) {
      imported.recorded.push_back(recorded_line(imported.cases[i].id, arm, predictions[i]));
    }
  }
  return imported;
}

Result<std::string> find_database(const std::string& database, const std::string& where, const std::string& questions) {
  if (where.contains("{db}")) return replace_all(where, "{db}", database);
  if (where.contains("://")) return bad_input("a server's address needs {db} where the database's name goes");
  Names folders{where};
  if (where.empty()) {
    folders.clear();
    for (const char* name : {"database", "databases", "dev_databases", "train_databases", "test_database", "."}) {
      folders.push_back(path_from(folder_of(questions), name));
    }
  }
  for (const std::string& folder : folders) {
    for (const std::string& stem : {cat(folder, '/', database, '/', database), cat(folder, '/', database)}) {
      for (const char* ending : {".sqlite", ".db", ".sqlite3", ".duckdb"}) {
        if (path_exists(stem + ending)) return stem + ending;
      }
    }
  }
  return bad_input(
      cat("cannot find the database ", in_quotes(database), "; name the folder that holds it with --databases"));
}

}  // namespace martlet::eval
