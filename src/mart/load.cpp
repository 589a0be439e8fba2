// Opens a mart's source, and runs the steps of sections.h in their order.
#include "mart/load.h"

#include <algorithm>
#include <cstdlib>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "mart/sections.h"
#include "mart/source.h"

namespace martlet::mart {
namespace {

// What can be read of a file before its source is open.
struct Draft {
  Node root;
  Mart mart;
  db::FileSettings files;
};

Result<Draft> draft_of(const std::string& text, const std::string& path) {
  Draft draft{.root = TRY(yaml::parse(text, path))};
  draft.mart.path = path;
  TRY(read_options(draft.root, draft.mart));
  draft.files = TRY(file_settings_of(draft.root));
  return draft;
}

Result<Loaded> complete(Draft draft, std::shared_ptr<db::Database> database) {
  Mart& mart = draft.mart;
  mart.dialect = database->dialect();
  mart.schema = TRY(database->schema());
  TRY(read_tables(draft.root, *database, mart));
  for (const auto read : {read_joins, read_table_meanings, read_times, read_tenancy, read_time_zone,
                          read_exchange_rates, read_metrics, read_vocabulary, read_roles}) {
    TRY(read(draft.root, mart));
  }
  return Loaded{std::make_shared<const Mart>(std::move(mart)), std::move(database)};
}

// Replaces each ${NAME}. No message repeats the text around it, which may hold a password.
Result<std::string> with_environment(std::string_view text, const Place& place) {
  std::string out;
  for (auto open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
    const auto close = text.find('}', open);
    if (close == std::string_view::npos) return bad_input("a ${ in \"source\" has no closing }", place);
    const std::string name(text.substr(open + 2, close - open - 2));
    const auto in_name = [](char c) { return is_ascii_letter(c) || is_digit(c) || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name, in_name)) {
      return bad_input("${…} takes the name of an environment variable, and nothing else", place);
    }
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) return bad_input(cat("the environment variable ", name, " is not set"), place);
    out.append(text.substr(0, open)).append(value);
    text.remove_prefix(close + 1);
  }
  return out.append(text);
}

Result<std::string> location_of(const Node& source, const std::string& path) {
  const std::string location = TRY(with_environment(TRY(text_of(source)), source.place));
  if (location.empty()) return bad_input("\"source\" is empty once its ${…} are filled in", source.place);
  return location.contains("://") ? location : path_from(folder_of(path), location);
}

Result<std::unique_ptr<db::Database>> open_source(const Draft& draft, const LoadOptions& options) {
  db::OpenOptions open = options.open;
  open.memory_mb = draft.mart.limits.memory_mb;
  if (options.source) return db::open({*options.source, draft.files}, open);
  const Node& source = *TRY(required(draft.root, "source", "a mart file"));
  auto database = db::open({TRY(location_of(source, draft.mart.path)), draft.files}, open);
  // A fault on a line of a data file is shown there; one of the source as a whole, where the mart names it.
  if (database || database.error().kind != ErrorKind::bad_input || database.error().place.line > 0) return database;
  return bad_input(database.error().describe(), source.place);
}

}  // namespace

Result<db::Source> source_of(const std::string& path, const LoadOptions& options) {
  const Draft draft = TRY(draft_of(TRY(read_text_file(path, yaml::max_file_bytes)), path));
  return db::Source{options.source ? *options.source : TRY(location_of(draft.root["source"], path)), draft.files};
}

Result<Loaded> load(const std::string& path, const LoadOptions& options) {
  return load_text(TRY(read_text_file(path, yaml::max_file_bytes)), path, options);
}

Result<Loaded> load_text(const std::string& text, const std::string& path, const LoadOptions& options) {
  Draft draft = TRY(draft_of(text, path));
  std::shared_ptr<db::Database> database = TRY(open_source(draft, options));
  return complete(std::move(draft), std::move(database));
}

Result<Loaded> load_text(const std::string& text, const std::string& path, std::shared_ptr<db::Database> database) {
  return complete(TRY(draft_of(text, path)), std::move(database));
}

}  // namespace martlet::mart
