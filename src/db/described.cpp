#include "db/described.h"

#include "base/text.h"
#include "db/schema_json.h"
#include "db/values.h"
#include "dialects/list.h"

namespace martlet::db {
namespace {

constexpr int description_version = 1;

// Text is read as its column's type, so that no number need pass through a double.
Value cell_in(const Json& cell, Type type) {
  if (!cell.is(Json::Kind::string)) return cell.value();
  const std::string& text = cell.text();
  const auto or_text = [&](const auto& read) { return read ? Value(*read) : Value(text); };
  switch (type) {
    case Type::boolean: return text == "true" || text == "t" || text == "1";
    case Type::integer: return parse_integer(text) ? Value(*parse_integer(text)) : or_text(Decimal::parse(text));
    case Type::decimal: return or_text(Decimal::parse(text));
    case Type::real: return double_value(text);
    case Type::date: return or_text(Date::parse(text));
    case Type::timestamp:
    case Type::timestamptz: return or_text(Timestamp::parse(text));
    default: return text;
  }
}

class DescribedDatabase final : public Database {
 public:
  DescribedDatabase(Dialect dialect, Schema schema, Json queries, RunElsewhere run)
      : dialect_(dialect), schema_(std::move(schema)), queries_(std::move(queries)), run_(std::move(run)) {}

  [[nodiscard]] Dialect dialect() const override { return dialect_; }
  Result<Schema> schema() override { return schema_; }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    if (queries_.has(sql)) return columns_in(queries_[sql], dialect_);
    return fail(ErrorKind::database,
                "its columns are not among the schema's \"queries\"; `martlet schema` writes them");
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    // As a limit, it lets the reader go on as it does past a table that is too large to read.
    if (!run_) return fail(ErrorKind::limit, "this needs the data, and the mart was opened with no way to run a query");
    const Json most = options.max_rows < INT32_MAX ? Json(options.max_rows + 1) : Json();
    const Json reply = run_(Json::object({{"sql", sql}, {"time_zone", options.time_zone}, {"max_rows", most}}));
    if (!reply["error"].text().empty()) return fail(ErrorKind::database, reply["error"].text());
    if (!reply["rows"].is(Json::Kind::array))
      return fail(ErrorKind::database, "the reply has neither rows nor an error");
    const std::vector<ColumnInfo> columns = TRY(columns_in(reply["columns"], dialect_));
    ResultSet result{.truncated = reply["rows"].items().size() > options.max_rows};
    for (const ColumnInfo& column : columns) result.columns.push_back(column.name);
    for (const Json& cells : reply["rows"].items()) {
      if (result.rows.size() == options.max_rows) break;
      if (cells.items().size() != columns.size() || columns.empty())
        return fail(ErrorKind::database, "a row of the reply does not have a cell for each column");
      Row& row = result.rows.emplace_back();
      for (const Json& cell : cells.items()) row.push_back(cell_in(cell, columns[row.size()].type));
    }
    return result;
  }

 private:
  Dialect dialect_;
  Schema schema_;
  Json queries_;
  RunElsewhere run_;
};

}  // namespace

Result<std::shared_ptr<Database>> described_database(const Json& description, RunElsewhere run) {
  if (description["version"].integer().value_or(description_version) > description_version)
    return bad_input("this schema was written by a newer Martlet");
  const auto dialect = dialects::named(description["dialect"].text());
  if (!dialect) {
    std::vector<std::string> names;
    for (const Dialect one : dialects::all()) names.emplace_back(name_of(one));
    return bad_input("the schema's \"dialect\" must be " + list_of(names, "or"));
  }
  return std::make_shared<DescribedDatabase>(*dialect, TRY(schema_in(description["schema"], *dialect)),
                                             description["queries"], std::move(run));
}

Result<std::vector<ColumnInfo>> Describer::describe(std::string_view sql) {
  auto columns = database_.describe(sql);
  if (columns) queries_.set(sql, to_json(*columns));
  return columns;
}

Result<Json> Describer::description() {
  const Json schema = to_json(TRY(database_.schema()));
  return Json::object(
      {{"version", description_version}, {"dialect", name_of(dialect())}, {"schema", schema}, {"queries", queries_}});
}

}  // namespace martlet::db
