// Merges a source's changes into a mart file. It deletes nothing: what no longer fits is commented out. It never widens
// what a caller sees: where that could follow, it stops, or adds only a comment.
#include <algorithm>

#include "base/text.h"
#include "loading/mart.h"
#include "loading/mart_source.h"
#include "mart/personal.h"
#include "platform/files.h"
#include "profile/drafting.h"
#include "profile/output/file_readings.h"
#include "profile/output/schema_fingerprint.h"
#include "profile/output/yaml_text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

using mart::yaml::Node;

bool restricts_callers(const Node& root) {
  return !root["roles"].blank() ||
         std::ranges::any_of(root["tables"].children, [](const Node& table) { return table["tenant"].given(); });
}

bool names_what_is_gone(const Error& error) {
  return std::ranges::any_of(std::array{"unknown table", "unknown column", "unknown metric", "table \""},
                             [&](std::string_view start) { return error.message.starts_with(start); });
}

// Row filters flow along joins, so a join can go only with its many side.
bool may_lose_join(const Node& root, const Node& join) {
  const Node& from = join["from"].children.empty() ? join["from"] : join["from"].children.front();
  return !restricts_callers(root) || std::ranges::none_of(root["tables"].children, [&](const Node& table) {
    return lower(from.text).starts_with(lower(table.key) + '.');
  });
}

const Entry& child_named(const std::vector<Entry>& entries, std::string_view key) {
  static const Entry none;
  const auto found = std::ranges::find(entries, key, &Entry::key);
  return found == entries.end() ? none : *found;
}

class Updater {
 public:
  Updater(const std::vector<std::string>& lines, SchemaFingerprint seen, const InitOptions& options)
      : file_(lines, options.path), seen_(std::move(seen)), options_(&options) {}

  Result<Initialized> run() && {
    TRY(point_at_source());
    loading::LoadOptions load{.open = options_->open};
    if (!options_->source.empty()) load.source = options_->source;
    old_ = TRY(load_retiring([&] { return loading::load_mart_text(file_.text(), options_->path, load); }));

    Draft draft = starting_draft();
    pin_file_readings(draft, TRY(loading::source_of(options_->path, load)));
    if (!draft.tables.empty()) draft = TRY(complete_draft(std::move(draft), old_.database, *options_));
    TRY(add_values());
    TRY(add_entries(draft));
    const mart::Loaded merged =
        TRY(load_retiring([&] { return loading::load_mart_text(file_.text(), options_->path, old_.database); }));
    const SchemaFingerprint now = SchemaFingerprint::in(merged.mart->schema);
    if (changes_.empty() && now != seen_) changes_.emplace_back("recorded the source's schema");
    const bool imports = !options_->dbt.empty() || !options_->ossie.empty();
    return Initialized{file_.text() + now.text(),
                       merged.mart->tables.size(),
                       merged.mart->joins.size(),
                       merged.mart->metrics.size(),
                       imports ? draft.left_out : std::vector<std::string>(),
                       std::move(changes_)};
  }

 private:
  // A URL, or a source with a variable in it, is the owner's to change.
  Status point_at_source() {
    const Node root = TRY(file_.parse());
    const std::string& written = root["source"].text;
    if (options_->source.empty() || db::is_url(options_->source) || db::is_url(written) || written.contains("${") ||
        absolute_path(path_from(folder_of(options_->path), written)) == absolute_path(options_->source)) {
      return {};
    }
    const std::string source = written_source(options_->source, options_->path).text;
    if (file_.replace_value(root["source"], yaml_scalar(source))) changes_.push_back(cat("the source is now ", source));
    return {};
  }

  template <class Load>
  Result<mart::Loaded> load_retiring(Load load) {
    while (true) {
      Result<mart::Loaded> loaded = load();
      if (loaded || loaded.error().place.file != options_->path) return loaded;
      const Node root = TRY(file_.parse());
      const Node* stale = stale_entry(root, loaded.error());
      if (stale == nullptr) return loaded;
      // With no `time` at all, a table would take that of a table which it joins to.
      const bool is_time = stale->key == "time" && stale->is(Node::Kind::scalar) && stale->text != "none";
      if (!(is_time ? file_.replace_value(*stale, "none") : file_.comment_out(*stale))) return loaded;
      const std::string what = stale->key == "joins" ? "a join" : stale->key;
      changes_.push_back(cat(is_time ? "set time to none" : "commented out " + what, ": ", loaded.error().message));
    }
  }

  // The entry that an error is about, if it can go without showing a caller more or changing what a metric counts.
  [[nodiscard]] const Node* stale_entry(const Node& root, const Error& error) const {
    const int line = error.place.line;
    const Node* section = file_.child_at(root, line);
    const Node* entry = section == nullptr ? nullptr : file_.child_at(*section, line);
    if (entry == nullptr || (!file_.was_added(line) && !names_what_is_gone(error))) return nullptr;
    if (section->key == "joins") return file_.was_added(line) || may_lose_join(root, *entry) ? entry : nullptr;
    if (section->key != "tables") return section->key == "roles" || section->key == "timezone" ? nullptr : entry;

    const Node* setting = file_.child_at(*entry, line);
    if (setting == nullptr || setting->key == "from") return error.message.contains("in the source") ? entry : nullptr;
    if (setting->key == "columns") {
      const Node* column = file_.child_at(*setting, line);
      const bool is_gone = column != nullptr && error.message.contains(mart::yaml::shown(column->key));
      return file_.was_added(line) || (is_gone && !(*column)["hidden"].given()) ? column : nullptr;
    }
    return std::ranges::contains(std::array<std::string_view, 4>{"key", "label", "display", "time"}, setting->key)
               ? setting
               : nullptr;
  }

  [[nodiscard]] const mart::Table* in_file(const db::TableInfo& source) const {
    const mart::Mart& mart = *old_.mart;
    const auto found = std::ranges::find_if(mart.tables, [&](const mart::Table& table) {
      const auto* index = std::get_if<std::size_t>(&table.origin);
      return index != nullptr && mart.schema.tables[*index].name == source.name &&
             mart.schema.tables[*index].schema == source.schema;
    });
    return found == mart.tables.end() ? nullptr : &*found;
  }

  // The file's tables under the file's names, and the new ones.
  [[nodiscard]] Draft starting_draft() const {
    Draft draft = draft_of(old_.mart->schema, old_.mart->dialect);
    std::vector<bool> kept;
    for (DraftTable& table : draft.tables) {
      const mart::Table* listed = in_file(table.source);
      if (listed != nullptr) table.rename(listed->name, draft.dialect);
      table.in_file = listed != nullptr;
      kept.push_back(listed != nullptr || (!seen_.has(table.source) && !old_.mart->find_table(table.name)));
    }
    draft.keep_tables(kept);
    return draft;
  }

  Status add_values() {
    const Probe probe(*old_.database, options_->cancel);
    for (const mart::Table& table : old_.mart->tables) {
      const auto* physical = std::get_if<std::size_t>(&table.origin);
      for (const mart::Column& column : table.columns) {
        if (physical == nullptr || column.values.empty() || column.type != Type::text || column.hidden) continue;
        const Slice slice{relation_of(old_.mart->schema.tables[*physical], old_.mart->dialect), {column.name}};
        std::vector<std::string> values;
        for (Frequency& found : TRY(probe.frequencies(slice, column.values.size() + most_listed_values + 1))) {
          if (!std::ranges::contains(column.values, found.value, &mart::ListedValue::text))
            values.push_back(std::move(found.value));
        }
        if (!values.empty()) TRY(extend_list(table, column, values));
      }
    }
    return {};
  }

  Status extend_list(const mart::Table& table, const mart::Column& column, const std::vector<std::string>& values) {
    const Node root = TRY(file_.parse());
    const auto& columns = root["tables"][table.name]["columns"].children;
    const auto entry = std::ranges::find_if(columns, [&](const Node& node) { return iequals(node.key, column.name); });
    const std::string subject = cat(table.name, '.', column.name);
    if (values.size() <= most_listed_values && !mart::looks_personal(table.name, column.name, values) &&
        entry != columns.end() && file_.add_values((*entry)["values"], values)) {
      changes_.push_back(cat("added to the values of ", subject, ": ", join(values, ", ")));
    } else {
      changes_.push_back(cat(subject, " has values that its list lacks; add them yourself, or remove the list"));
    }
    file_.commit();
    return {};
  }

  [[nodiscard]] bool is_new(const DraftTable& table) const {
    return in_file(table.source) == nullptr && !old_.mart->find_table(table.name);
  }

  [[nodiscard]] bool is_new(const DraftTable& table, std::size_t column) const {
    return is_new(table) ||
           (!seen_.empty() && table.sql.empty() && !seen_.has(table.source, table.columns[column].name));
  }

  [[nodiscard]] bool is_new(const Draft& draft, const DraftJoin& join) const {
    const bool listed = std::ranges::any_of(old_.mart->joins, [&](const mart::Join& other) {
      return old_.mart->tables[other.from].name == draft.tables[join.from].name &&
             other.from_columns == join.from_columns;
    });
    return !listed &&
           (is_new(draft.tables[join.from], join.from_columns[0]) || is_new(draft.tables[join.to], join.to_columns[0]));
  }

  Status add_under(const std::vector<std::string>& path, const std::vector<Entry>& entries, bool commented_out) {
    if (entries.empty()) return {};
    const Node root = TRY(file_.parse());
    const Node* parent = &root;
    for (std::size_t step = 0; step + 1 < path.size(); ++step) parent = &(*parent)[path[step]];
    const Entry section{path.back(), "", nullptr, entries};
    bool added = true;
    if ((*parent)[section.key].given()) {
      added = file_.add_children((*parent)[section.key], entries, commented_out);
    } else if (parent == &root) {
      file_.add_section(root, section, commented_out);
    } else {
      added = file_.add_children(*parent, {section}, commented_out);
    }
    file_.commit();
    for (const Entry& entry : entries) {
      const std::string_view verb = !added                             ? "could not add inside brackets"
                                    : commented_out || !entry.active() ? "added as a comment"
                                                                       : "added";
      changes_.push_back(cat(verb, ", under ", join(path, "."), ": ", entry.key.empty() ? entry.value : entry.key));
    }
    return {};
  }

  Status add_columns(const DraftTable& table, const Entry& entry) {
    const mart::Table* listed = in_file(table.source);
    if (listed == nullptr) return {};
    std::vector<Entry> added;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      if (!is_new(table, index)) continue;
      changes_.push_back(cat(listed->name, '.', table.columns[index].name, " is new, and can be queried"));
      const Entry& column = child_named(child_named(entry.children, "columns").children, table.columns[index].name);
      const bool described = listed->columns[index].place.line != listed->place.line;
      if (!column.key.empty() && !described) added.push_back(column);
    }
    return add_under({"tables", listed->name, "columns"}, added, false);
  }

  // Those on new tables, and imported ones that the file lacks.
  Status add_definitions(const Draft& draft, const std::vector<DraftDefinition>& definitions, const Entry& section,
                         bool commented_out) {
    const Node root = TRY(file_.parse());
    std::vector<Entry> added;
    for (std::size_t index = 0; index < definitions.size(); ++index) {
      const std::string& about = definitions[index].table.empty() ? definitions[index].about : definitions[index].table;
      const auto table = std::ranges::find(draft.tables, about, &DraftTable::name);
      const bool wanted =
          definitions[index].standing.kind == Standing::Kind::fact || (table != draft.tables.end() && is_new(*table));
      const bool taken = std::ranges::any_of(
          root[section.key].children, [&](const Node& node) { return iequals(node.key, definitions[index].name); });
      if (wanted && !taken) added.push_back(section.children[index]);
    }
    return add_under({section.key}, added, commented_out);
  }

  Status add_entries(Draft& draft) {
    // Without a record, a table that the file lacks may have been left out on purpose.
    const bool only_suggest = seen_.empty() || restricts_callers(TRY(file_.parse()));
    // An everyday word, such as "revenue", may mean something in the file already.
    for (DraftDefinition& metric : draft.metrics) {
      if (metric.standing.kind != Standing::Kind::fact) metric.synonyms.clear();
    }
    const std::vector<Entry> entries = entries_of(draft);
    std::vector<Entry> tables;
    for (std::size_t index = 0; index < draft.tables.size(); ++index) {
      const Entry& entry = child_named(entries, "tables").children[index];
      if (is_new(draft.tables[index])) tables.push_back(entry);
      TRY(add_columns(draft.tables[index], entry));
    }
    std::vector<Entry> joins;
    for (std::size_t index = 0; index < draft.joins.size(); ++index) {
      if (is_new(draft, draft.joins[index])) joins.push_back(child_named(entries, "joins").children[index]);
    }
    TRY(add_under({"tables"}, tables, only_suggest));
    TRY(add_under({"joins"}, joins, only_suggest));
    TRY(add_definitions(draft, draft.metrics, child_named(entries, "metrics"), only_suggest));
    return add_definitions(draft, draft.dimensions, child_named(entries, "dimensions"), only_suggest);
  }

  YamlText file_;
  SchemaFingerprint seen_;
  const InitOptions* options_;
  mart::Loaded old_;
  std::vector<std::string> changes_;
};

}  // namespace

Result<Initialized> update(const InitOptions& options) {
  const std::string text = TRY(read_file(options.path));
  if (!is_utf8(text) || text.contains('\0')) return bad_input("to update this file, save it as UTF-8", {options.path});
  std::vector<std::string> lines = split(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), '\n');
  SchemaFingerprint seen = SchemaFingerprint::take_from(lines);
  while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
  Initialized updated = TRY(Updater(lines, std::move(seen), options).run());
  if (text.contains("\r\n")) updated.text = replace_all(updated.text, "\n", "\r\n");
  return updated;
}

}  // namespace martlet::profile
