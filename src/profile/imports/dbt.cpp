// Reads a built dbt project: descriptions from its manifest and catalog, and keys, joins and value lists from its
// tests.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "mart/personal.h"
#include "platform/files.h"
#include "profile/imports/imports.h"

namespace martlet::profile {
namespace {

// Null where the file is not there.
Result<Json> read_artifact(const std::string& path) {
  if (!path_exists(path)) return Json();
  const std::string bytes = TRY(read_file(path));
  const Result<Json> json = Json::parse(std::string_view(bytes).substr(bytes.starts_with("\uFEFF") ? 3 : 0));
  if (!json) return bad_input(json.error().message, {path, json.error().place.line});
  return json;
}

bool is_relation(const Json& node) {
  const std::string& type = node["resource_type"].text();
  return type == "model" || type == "seed" || type == "snapshot" || type == "source";
}

std::optional<std::size_t> table_of(const Draft& draft, const Json& node) {
  if (node["config"]["materialized"].text() == "ephemeral") return std::nullopt;
  const Json& name = node.has("identifier") ? node["identifier"] : node.has("alias") ? node["alias"] : node["name"];
  return find_imported(draft, node["schema"].text(), name.text());
}

void describe(Described& described, const Json& text) {
  if (!trim(text.text()).empty()) described.description = text.text();
}

class ManifestReader {
 public:
  ManifestReader(Draft& draft, const Json& manifest) : draft_(&draft), manifest_(&manifest) {
    for (const std::string_view section : {"nodes", "sources"}) {
      for (const auto& [id, node] : manifest[section].members()) {
        if (is_relation(node)) relations_.emplace_back(id, &node);
      }
    }
  }

  Status match_tables(const std::string& path) {
    std::vector<bool> kept(draft_->tables.size());
    for (const auto& [id, node] : relations_) {
      if (const auto table = table_of(*draft_, *node)) {
        kept[*table] = true;
      } else if ((*node)["config"]["materialized"].text() != "ephemeral") {
        draft_->left_out.push_back(cat(id, ": the source has no such table"));
      }
    }
    if (!std::ranges::contains(kept, true)) {
      return bad_input("none of this project's models is in the source; is it the database that dbt built?", {path});
    }
    keep_imported(*draft_, kept, "the dbt project");
    for (const auto& [id, node] : relations_) {
      const auto table = table_of(*draft_, *node);
      if (!table) continue;
      tables_[id] = *table;
      if ((*node)["version"].is_null()) rename_imported(*draft_, *table, (*node)["name"].text());
    }
    return {};
  }

  // The project's words win over the database's comments.
  void read_descriptions(const Json& catalog) {
    for (const auto& [id, node] : relations_) {
      if (!tables_.contains(id)) continue;
      DraftTable& table = draft_->tables[tables_.at(id)];
      const Json& listed = catalog["nodes"].has(id) ? catalog["nodes"][id] : catalog["sources"][id];
      describe(table, listed["metadata"]["comment"]);
      describe(table, (*node)["description"]);
      for (const auto& [name, column] : listed["columns"].members()) {
        if (const auto index = table.find_column(name)) describe(table.columns[*index], column["comment"]);
      }
      for (const auto& [name, column] : (*node)["columns"].members()) {
        if (const auto index = plain_column(table, name, draft_->dialect)) {
          describe(table.columns[*index], column["description"]);
        } else {
          draft_->left_out.push_back(cat("the column ", table.name, '.', name, ": the source has no such column"));
        }
      }
    }
  }

  void read_tests() {
    std::map<std::string, int> other_kinds;
    for (const auto& [id, node] : (*manifest_)["nodes"].members()) {
      if (node["resource_type"].text() != "test") continue;
      const std::string& kind = node["test_metadata"]["name"].text();
      if (kind != "unique" && kind != "unique_combination_of_columns" && kind != "relationships" &&
          kind != "accepted_values") {
        ++other_kinds[kind.empty() ? "singular" : kind];
      } else if (const Status read = read_test(node, kind); !read) {
        draft_->left_out.push_back(cat("the test ", node["name"].text(), ": ", read.error().message));
      }
    }
    for (const auto& [kind, count] : other_kinds) {
      draft_->left_out.push_back(cat(kind, " tests (", count, "): they stay with dbt"));
    }
  }

 private:
  // The model that a test is on, or with `target` the other one that it depends on.
  [[nodiscard]] Result<std::size_t> tested_table(const Json& test, bool target) const {
    const std::vector<Json>& needed = test["depends_on"]["nodes"].items();
    std::string id = test["attached_node"].text();
    // A test on a source is attached to nothing, and only its `model` argument tells which end it is on.
    const std::string model = replace_all(test["test_metadata"]["kwargs"]["model"].text(), "\"", "'");
    for (const Json& node : needed) {
      const std::string name = node.text().substr(node.text().rfind('.') + 1);
      if (id.empty() &&
          (needed.size() == 1 || (node.text().starts_with("source.") && model.contains(cat('\'', name, "')"))))) {
        id = node.text();
      }
    }
    const auto other = std::ranges::find_if(needed, [&](const Json& node) { return node.text() != id; });
    if (target && other != needed.end()) id = other->text();
    if (!tables_.contains(id)) return bad_input("its table is not in the source");
    return tables_.at(id);
  }

  [[nodiscard]] Result<Columns> columns_of(std::size_t table, const Json& names) const {
    Columns columns;
    for (const Json& name : names.is(Json::Kind::array) ? names.items() : std::vector{names}) {
      const auto column = plain_column(draft_->tables[table], name.text(), draft_->dialect);
      if (!column) return bad_input(cat(in_quotes(name.text()), " is not a column of ", draft_->tables[table].name));
      columns.push_back(*column);
    }
    if (columns.empty()) return bad_input("it names no column");
    return columns;
  }

  Status read_test(const Json& test, const std::string& kind) {
    if (!test["config"]["where"].is_null()) return bad_input("it holds for only some rows");
    const Json& arguments = test["test_metadata"]["kwargs"];
    const std::size_t index = TRY(tested_table(test, false));
    DraftTable& table = draft_->tables[index];
    const bool combined = kind == "unique_combination_of_columns";
    const Columns columns = TRY(columns_of(index, arguments[combined ? "combination_of_columns" : "column_name"]));
    if (kind == "relationships") {
      const std::size_t parent = TRY(tested_table(test, true));
      const Columns to = TRY(columns_of(parent, arguments["field"]));
      if (to.size() != columns.size()) return bad_input("its two ends have different numbers of columns");
      draft_->add_join({index, columns, parent, to});
    } else if (kind == "accepted_values") {
      std::vector<std::string> values;
      for (const Json& value : arguments["values"].items()) {
        if (!value.is_null()) values.push_back(value.text());
      }
      DraftColumn& column = table.columns[columns[0]];
      if (mart::looks_personal(table.name, column.name, values)) return bad_input("its values look personal");
      column.values = std::move(values);
    } else if (!table.key || columns < table.key->value) {
      // Of several unique columns, the one that comes first is the likeliest to be the grain.
      table.key = {columns, {}};
    }
    return {};
  }

  Draft* draft_;
  const Json* manifest_;
  std::vector<std::pair<std::string, const Json*>> relations_;  // by dbt's id
  std::map<std::string, std::size_t> tables_;
};

}  // namespace

Status import_dbt(Draft& draft, const std::string& folder) {
  const std::string target = path_exists(path_from(folder, "manifest.json")) ? folder : path_from(folder, "target");
  const std::string path = path_from(target, "manifest.json");
  const Json manifest = TRY(read_artifact(path));
  if (manifest.is_null())
    return bad_input(cat("no manifest.json in ", folder, " or its target folder; run `dbt build` first"));
  if (!manifest["nodes"].is(Json::Kind::object))
    return bad_input("this is not a dbt manifest: it has no nodes", {path});

  ManifestReader reader(draft, manifest);
  TRY(reader.match_tables(path));
  reader.read_descriptions(TRY(read_artifact(path_from(target, "catalog.json"))));
  reader.read_tests();
  const Json semantics = TRY(read_artifact(path_from(target, "semantic_manifest.json")));
  if (semantics.is_null() && !manifest["metrics"].members().empty()) {
    draft.left_out.emplace_back("the project's metrics: there is no semantic_manifest.json; `dbt parse` writes it");
  }
  import_dbt_semantics(draft, semantics);
  return {};
}

}  // namespace martlet::profile
