// Reads an Apache Ossie (Open Semantic Interchange) model, in YAML or JSON: datasets become tables, fields columns or
// computed dimensions, relationships joins, and metrics metrics.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "loading/mart.h"
#include "mart/fields.h"
#include "mart/names.h"
#include "platform/files.h"
#include "profile/imports/imports.h"
#include "profile/probe.h"
#include "sql/functions.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/walk.h"

namespace martlet::profile {
namespace {

using mart::items;
using mart::yaml::Node;

std::vector<std::string> texts(const Node& list) {
  std::vector<std::string> found;
  for (const Node& item : items(list)) found.push_back(mart::unquoted(item.text));
  return found;
}

// The source's own dialect if the file has it, else standard SQL. Another engine's SQL may parse and mean something
// else.
Result<std::string> expression_of(const Node& element, Dialect dialect) {
  const Node& expression = element["expression"];
  if (expression.is(Node::Kind::scalar)) return expression.text;
  const auto choices = items(expression.is(Node::Kind::list) ? expression : expression["dialects"]);
  for (const std::string& wanted : {lower(name_of(dialect)), std::string("ansi_sql"), std::string("ossie_sql")}) {
    for (const Node& choice : choices) {
      if (lower(choice["dialect"].text).starts_with(wanted)) return std::string(trim(choice["expression"].text));
    }
  }
  return bad_input(cat("it has no expression in ANSI_SQL or for ", name_of(dialect)));
}

class OssieReader {
 public:
  OssieReader(Draft& draft, db::Database& database) : draft_(&draft), database_(&database) {}

  Status read(std::span<const Node> models, const std::string& path) {
    std::vector<const Node*> datasets;
    for (const Node& model : models) {
      for (const Node& dataset : items(model["datasets"])) datasets.push_back(&dataset);
    }
    if (datasets.empty()) return bad_input("this is not an Ossie model: it has no datasets", {path});
    TRY(match_tables(datasets, path));
    for (const Node* dataset : datasets) {
      if (const auto table = dataset_named((*dataset)["name"].text)) read_dataset(*dataset, *table);
    }
    Described whole;
    describe(whole, models.front());
    draft_->description = whole.description;
    if (!models.front()["name"].text.empty()) draft_->name = models.front()["name"].text;
    for (const Node& model : models) {
      for (const Node& relationship : items(model["relationships"]))
        attempt("relationship", relationship, read_join(relationship));
    }
    for (const Node& model : models) {
      for (const Node& metric : items(model["metrics"])) attempt("metric", metric, read_metric(metric, model));
      list_unread(model, {"version", "datasets", "relationships", "metrics"});
    }
    return {};
  }

 private:
  using Fields = std::map<std::string, std::string>;  // a name in lower case, to SQL over the table's columns

  void attempt(std::string_view kind, const Node& element, const Status& status) {
    if (!status) draft_->left_out.push_back(cat("the ", kind, ' ', element["name"].text, ": ", status.error().message));
  }

  void list_unread(const Node& element, std::vector<std::string_view> read) {
    read.append_range(std::array{"name", "description", "ai_context", "expression", "datatype"});
    for (const Node& member : element.children) {
      if (!member.blank() && !std::ranges::contains(read, member.key)) {
        draft_->left_out.push_back(
            cat("the ", member.key, " of ", element["name"].text, ": a mart has no place for it"));
      }
    }
  }

  void describe(Described& described, const Node& element) {
    const Node& context = element["ai_context"];
    std::vector<std::string> prose;
    for (const Node* text : {&element["description"], &context, &context["instructions"]}) {
      if (!trim(text->text).empty()) prose.emplace_back(trim(text->text));
    }
    if (!prose.empty()) described.description = join(prose, " ");
    for (const Node& synonym : items(context["synonyms"])) add_synonym(described, synonym.text);
    if (!context["examples"].blank()) {
      draft_->left_out.push_back(cat("the examples of ", element["name"].text, ": a verified question needs its SQL"));
    }
  }

  [[nodiscard]] std::optional<std::size_t> dataset_named(std::string_view name) const {
    return mart::find_named(draft_->tables, name);
  }

  Result<DraftTable> table_for(const Node& dataset) {
    const std::string& name = dataset["name"].text;
    const std::string source(trim(dataset["source"].text.empty() ? name : dataset["source"].text));
    if (name.empty()) return bad_input("it has no name");
    const std::vector<std::string> parts = split(source, '.');
    const std::string schema = parts.size() > 1 ? mart::unquoted(parts[parts.size() - 2]) : "";
    if (const auto index = find_imported(*draft_, schema, mart::unquoted(parts.back()))) {
      used_[*index] = true;
      DraftTable table = draft_->tables[*index];
      table.rename(name, draft_->dialect);
      return table;
    }
    if (!source.contains(' ') && !source.contains('\n')) return bad_input(cat("the source has no table ", source));
    const auto query = sql::parse_query(source, draft_->dialect);
    if (!query) return bad_input(cat("its source is neither a table nor a query: ", query.error().message));
    const std::string printed = sql::print(*query->query, draft_->dialect);
    DraftTable table = draft_table({.columns = TRY(database_->describe(printed))}, name);
    table.sql = source;
    table.relation = relation_of_query(printed);
    return table;
  }

  // Two datasets may read one table, so each gets a copy, and the originals go.
  Status match_tables(const std::vector<const Node*>& datasets, const std::string& path) {
    used_.assign(draft_->tables.size(), false);
    std::vector<DraftTable> tables;
    for (const Node* dataset : datasets) {
      if (mart::find_named(tables, (*dataset)["name"].text)) {
        return bad_input(cat("two datasets are named ", in_quotes((*dataset)["name"].text)), dataset->place);
      }
      attempt("dataset", *dataset,
              table_for(*dataset).transform([&](DraftTable table) { tables.push_back(std::move(table)); }));
    }
    if (tables.empty())
      return bad_input(cat("none of its datasets is in the source: ", draft_->left_out.back()), {path});
    keep_imported(*draft_, used_, "the Ossie model");
    draft_->tables = std::move(tables);
    fields_.resize(draft_->tables.size());
    return {};
  }

  Status read_field(const Node& field, std::size_t index) {
    DraftTable& table = draft_->tables[index];
    const std::string& name = field["name"].text;
    const std::string sql = field["expression"].given() ? TRY(expression_of(field, draft_->dialect)) : name;
    list_unread(field, {"dimension"});
    if (const auto position = plain_column(table, sql, draft_->dialect)) {
      DraftColumn& column = table.columns[*position];
      fields_[index][lower(name)] = sql::identifier(column.name, draft_->dialect);
      describe(column, field);
      add_synonym(column, name);
      return {};
    }
    fields_[index][lower(name)] = sql;
    const bool taken = mart::find_named(draft_->dimensions, name).has_value();
    describe(
        draft_->dimensions.emplace_back(DraftDefinition{{taken ? cat(table.name, '_', name) : name}, table.name, sql}),
        field);
    return {};
  }

  // Names of fields, or of columns.
  [[nodiscard]] Result<Columns> columns_of(std::size_t table, const Node& names) const {
    Columns columns;
    for (const std::string& name : texts(names)) {
      const auto field = fields_[table].find(lower(name));
      const auto column =
          plain_column(draft_->tables[table], field == fields_[table].end() ? name : field->second, draft_->dialect);
      if (!column) return bad_input(cat(name, " is not a column of ", draft_->tables[table].name));
      columns.push_back(*column);
    }
    if (columns.empty()) return bad_input("it names no columns");
    return columns;
  }

  void read_dataset(const Node& dataset, std::size_t index) {
    DraftTable& table = draft_->tables[index];
    describe(table, dataset);
    std::vector<std::string> times;
    std::vector<std::string> times_by_default;
    for (const Node& field : items(dataset["fields"])) {
      attempt("field", field, read_field(field, index));
      const auto column = columns_of(index, field["name"]);
      if (!column || !is_time(table.columns[column->front()].type)) continue;
      DraftColumn& date = table.columns[column->front()];
      const std::string& said = field["dimension"]["is_time"].text;
      date.is_not_time = iequals(said, "false");
      if (!date.is_not_time) (iequals(said, "true") ? times : times_by_default).push_back(date.name);
    }
    if (times.empty()) times = times_by_default;
    if (times.size() == 1) table.time = {times[0], {}};
    if (!dataset["primary_key"].blank()) {
      attempt("key of", dataset, columns_of(index, dataset["primary_key"]).transform([&](Columns key) {
        table.key = {std::move(key), {}};
      }));
    }
    for (const Node& key : items(dataset["unique_keys"])) table.source.unique_keys.push_back(texts(key));
    list_unread(dataset, {"source", "primary_key", "unique_keys", "fields"});
  }

  Status read_join(const Node& relationship) {
    const auto from = dataset_named(relationship["from"].text);
    const auto to = dataset_named(relationship["to"].text);
    if (!from || !to) return bad_input("one of its datasets is not in the mart");
    DraftJoin join{*from, TRY(columns_of(*from, relationship["from_columns"])), *to,
                   TRY(columns_of(*to, relationship["to_columns"]))};
    if (join.from_columns.size() != join.to_columns.size())
      return bad_input("its two ends have different numbers of columns");
    // The model's metrics go this way, if it is the only one that the model has.
    join.usual = *from != *to;
    for (DraftJoin& other : draft_->joins) {
      if (other.from == *from && other.to == *to && other.from_columns != join.from_columns)
        other.usual = join.usual = false;
    }
    draft_->add_join(std::move(join));
    list_unread(relationship, {"from", "to", "from_columns", "to_columns"});
    return {};
  }

  // The dataset that `dataset.field` or `field` belongs to.
  [[nodiscard]] Result<std::size_t> owner_of(const sql::ColumnRef& reference) const {
    const std::string_view name = reference.parts.back().text;
    std::vector<std::size_t> owners;
    for (std::size_t index = 0; index < draft_->tables.size(); ++index) {
      const DraftTable& table = draft_->tables[index];
      const bool qualifies =
          reference.parts.size() == 1 || iequals(reference.parts[reference.parts.size() - 2].text, table.name);
      if (qualifies && (fields_[index].contains(lower(name)) || table.find_column(name))) owners.push_back(index);
    }
    if (owners.size() != 1)
      return bad_input(cat(name, " is a field of ", owners.empty() ? "no" : "more than one", " dataset"));
    return owners[0];
  }

  // The dataset whose rows an aggregate runs over: of those that it names, the one that joins up to the others.
  [[nodiscard]] Result<std::size_t> grain_of(const sql::Tree& tree, const sql::Expr& aggregate) const {
    std::vector<std::size_t> owners;
    TRY(rewritten(tree, aggregate, [&](const sql::Expr& expr) -> Result<std::optional<std::string>> {
      if (const auto* reference = expr.as<sql::ColumnRef>()) owners.push_back(TRY(owner_of(*reference)));
      return std::nullopt;
    }));
    if (draft_->tables.size() == 1) return 0;
    for (const std::size_t owner : owners) {
      const std::vector<std::size_t> reached = draft_->reached_from(owner);
      if (std::ranges::all_of(owners, [&](std::size_t other) { return std::ranges::contains(reached, other); }))
        return owner;
    }
    return bad_input(cat("it is not clear which dataset's rows ", tree.source(aggregate.span), " runs over"));
  }

  Result<DraftDefinition> aggregation(const sql::Tree& tree, const sql::Expr& part, std::size_t grain,
                                      Described described) const {
    std::string text = TRY(rewritten(tree, part, [&](const sql::Expr& expr) -> Result<std::optional<std::string>> {
      const auto* reference = expr.as<sql::ColumnRef>();
      if (reference == nullptr) return std::nullopt;
      const std::size_t owner = TRY(owner_of(*reference));
      const std::string_view name = reference->parts.back().text;
      const auto field = fields_[owner].find(lower(name));
      const DraftTable& table = draft_->tables[owner];
      return embedded(field != fields_[owner].end()
                          ? field->second
                          : sql::identifier(table.columns[*table.find_column(name)].name, draft_->dialect),
                      owner == grain ? "" : table.name, draft_->dialect);
    }));
    return DraftDefinition{std::move(described), draft_->tables[grain].name, std::move(text)};
  }

  // A lone aggregate is a metric. Anything more is a formula over one metric for each aggregate, which keeps each at
  // its own grain, and divides truly.
  Status read_metric(const Node& metric, const Node& model) {
    Described described{metric["name"].text};
    if (described.name.empty() || mart::find_named(draft_->metrics, described.name))
      return bad_input("its name is empty or taken");
    const sql::Tree tree = TRY(parse_imported(TRY(expression_of(metric, draft_->dialect)), draft_->dialect));
    describe(described, metric);
    list_unread(metric, {});
    const auto is_aggregate = [&](const sql::Expr& expr) {
      return expr.as<sql::Call>() != nullptr && sql::is_aggregate(*expr.as<sql::Call>(), draft_->dialect);
    };
    if (is_aggregate(*tree.expression)) {
      draft_->metrics.push_back(
          TRY(aggregation(tree, *tree.expression, TRY(grain_of(tree, *tree.expression)), described)));
      return {};
    }
    std::vector<DraftDefinition> parts;
    std::string formula =
        TRY(rewritten(tree, *tree.expression, [&](const sql::Expr& expr) -> Result<std::optional<std::string>> {
          if (const auto* call = expr.as<sql::Call>(); call != nullptr && call->over != nullptr) {
            return bad_input("it has a window function, and a mart's metrics have none");
          }
          if (const auto* reference = expr.as<sql::ColumnRef>();
              reference != nullptr && !names_metric(*reference, model)) {
            return bad_input(cat(tree.source(expr.span), " is outside every aggregate, and is no metric"));
          }
          if (!is_aggregate(expr)) return std::nullopt;
          const std::string name = free_metric_name(*draft_, cat(described.name, "_part_", parts.size() + 1));
          DraftDefinition part = TRY(aggregation(tree, expr, TRY(grain_of(tree, expr)), {name}));
          const auto same = std::ranges::find_if(draft_->metrics, [&](const DraftDefinition& other) {
            return other.table == part.table && other.sql == part.sql;
          });
          if (same == draft_->metrics.end()) parts.push_back(std::move(part));
          return sql::identifier(same == draft_->metrics.end() ? name : same->name, draft_->dialect);
        }));
    draft_->metrics.append_range(parts);
    draft_->metrics.push_back({std::move(described), "", std::move(formula)});
    return {};
  }

  static bool names_metric(const sql::ColumnRef& reference, const Node& model) {
    return reference.parts.size() == 1 && std::ranges::any_of(items(model["metrics"]), [&](const Node& metric) {
             return iequals(metric["name"].text, reference.parts[0].text);
           });
  }

  Draft* draft_;
  db::Database* database_;
  std::vector<bool> used_;      // by the source's table
  std::vector<Fields> fields_;  // by dataset
};

}  // namespace

Status import_ossie(Draft& draft, const std::string& path, db::Database& database) {
  const Node root = TRY(loading::parse_yaml(TRY(read_file(path)), path));
  return OssieReader(draft, database).read(items(root["semantic_model"].given() ? root["semantic_model"] : root), path);
}

}  // namespace martlet::profile
