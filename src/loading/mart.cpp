#include "loading/mart.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "ingest/options.h"
#include "loading/database.h"
#include "loading/mart_source.h"
#include "mart/sections.h"
#include "platform/encoding.h"
#include "platform/files.h"

namespace martlet::loading {
namespace {

using namespace mart;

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

Result<Loaded> loaded_from(const Node& root, const std::string& path, std::shared_ptr<db::Database> database) {
  auto mart = std::make_shared<const Mart>(TRY(loading::read_mart(root, path, *database)));
  return Loaded{std::move(mart), std::move(database)};
}

}  // namespace

Result<Node> parse_yaml(std::string_view bytes, const std::string& path) {
  return yaml::parse(TRY(decode_text(bytes, path)), path);
}

Result<Opening> opening_of(const Node& root, const std::string& path, const LoadOptions& options) {
  Mart mart{.path = path};
  TRY(read_options(root, mart));
  Opening opening{{options.source.value_or(""), TRY(file_settings_of(root, ingest::setting_checks))}, options.open};
  opening.options.memory_mb = mart.limits.memory_mb;
  if (!options.source) opening.source.location = TRY(location_of(*TRY(required(root, "source", "a mart file")), path));
  return opening;
}

Result<std::unique_ptr<db::Database>> open_source(const Opening& opening, const Node& root,
                                                  const LoadOptions& options) {
  auto database = open_database(opening.source, opening.options);
  // A fault on a line of a data file is shown there.
  if (database || options.source || database.error().kind != ErrorKind::bad_input || database.error().place.line > 0)
    return database;
  return bad_input(database.error().describe(), root["source"].place);
}

Result<Mart> read_mart(const Node& root, const std::string& path, db::Database& database) {
  Mart read = TRY(mart::read_mart(root, path, database));
  TRY(file_settings_of(root, ingest::setting_checks));
  if (!root["documents"].given()) return read;
  read.documents = path_from(folder_of(path), read.documents);
  if (is_folder(read.documents)) return read;
  return bad_input(cat("there is no folder ", in_quotes(read.documents), " for \"documents\""),
                   root["documents"].place);
}

Result<db::Source> source_of(const std::string& path, const LoadOptions& options) {
  return TRY(opening_of(TRY(yaml::parse(TRY(read_text_file(path, yaml::max_file_bytes)), path)), path, options)).source;
}

Result<Loaded> load_mart(const std::string& path, const LoadOptions& options) {
  return load_mart_text(TRY(read_text_file(path, yaml::max_file_bytes)), path, options);
}

Result<Loaded> load_mart_text(const std::string& text, const std::string& path, const LoadOptions& options) {
  const Node root = TRY(parse_yaml(text, path));
  return loaded_from(root, path, TRY(open_source(TRY(opening_of(root, path, options)), root, options)));
}

Result<Loaded> load_mart_text(const std::string& text, const std::string& path,
                              std::shared_ptr<db::Database> database) {
  return loaded_from(TRY(parse_yaml(text, path)), path, std::move(database));
}

}  // namespace martlet::loading
