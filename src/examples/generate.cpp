// Runs an example's scripts in DuckDB, and puts the result where it was asked for.
#include "examples/generate.h"

#include <unistd.h>

#include <cstdio>

#include "base/json.h"
#include "base/text.h"
#include "db/drivers/list.h"
#include "db/duckdb/connection.h"
#include "db/url.h"
#include "examples/server.h"
#include "loading/mart.h"
#include "mart/fields.h"
#include "platform/files.h"

namespace martlet::examples {
namespace {

std::string mart_in(const std::string& folder) { return folder + "/mart.yaml"; }
std::string data_name(const Example& example) { return example.name + ".duckdb"; }

// Scripts keep their workings in temporary tables and macros, so that the file holds the example's tables alone.
Result<db::DuckdbConnection> run_scripts(const Example& example, const std::string& path, const Options& options) {
  const std::int64_t size = options.size.value_or(example.default_size);
  if (options.notify) options.notify(cat("generating ", example.name, ", with ", size, ' ', example.size_counts));
  auto connection = TRY(db::DuckdbConnection::open({.path = path}));
  TRY(connection.execute(cat("SET TimeZone = 'UTC'; CREATE TEMP MACRO size() AS ", size,
                             "::BIGINT; CREATE TEMP MACRO seed() AS ", options.seed)));
  for (const std::string& script : example.scripts) {
    Status ran = connection.execute(TRY(read_file(script)));
    if (ran) continue;
    ran.error().place.file = script;
    return std::unexpected(ran.error());
  }
  return connection;
}

// The data is made beside its place and then renamed, so that a failure or a second process never leaves half a file.
Status write_data(const Example& example, const std::string& path, const Options& options) {
  const std::string partial = cat(path, '.', getpid(), ".partial");
  const auto discard = [](const std::string& file) { unlink(file.c_str()); };
  Status done = run_scripts(example, partial, options).and_then([](db::DuckdbConnection connection) {
    return connection.execute("CHECKPOINT");  // closing would do it too, but could not report a full disk
  });
  if (done) {
    discard(path + ".wal");  // DuckDB would replay the old file's log into the new one
    if (std::rename(partial.c_str(), path.c_str()) != 0) done = bad_input("cannot replace it", {path});
  }
  discard(partial);
  discard(partial + ".wal");
  return done;
}

Status load_server(const Example& example, const std::string& location, const Options& options) {
  Server server = TRY(Server::connect(location));
  const TemporaryFolder scratch = TRY(TemporaryFolder::make());
  auto data = TRY(run_scripts(example, path_from(scratch.path(), data_name(example)), options));
  return server.load(data, options.replace, options.notify);
}

// The example's mart file, comments and all, with another source.
Result<std::string> mart_text(const Example& example, const std::string& source) {
  std::string text = TRY(read_file(mart_in(example.folder)));
  const mart::Node root = TRY(loading::parse_yaml(text, mart_in(example.folder)));
  const mart::Node& own = *TRY(mart::required(root, "source", "a mart"));
  if (own.text == source) return text;
  std::vector<std::string> lines = split(text, '\n');
  lines.at(own.place.line - 1) = "source: " + Json(source).dump();
  return join(lines, "\n");
}

void add_files(const std::string& root, const std::string& folder, std::vector<std::string>& files) {
  for (const std::string& path : list_folder(path_from(root, folder)).value_or(std::vector<std::string>())) {
    const std::string name = cat(folder, '/', file_name(path));
    if (is_folder(path)) {
      add_files(root, name, files);
    } else {
      files.push_back(name);
    }
  }
}

// The files in the `documents` of the mart in `folder`, relative to that folder.
Result<std::vector<std::string>> documents_in(const std::string& folder) {
  const mart::Node root = TRY(loading::parse_yaml(TRY(read_file(mart_in(folder))), mart_in(folder)));
  std::vector<std::string> files;
  if (root["documents"].given()) add_files(folder, TRY(mart::text_of(root["documents"])), files);
  return files;
}

// What goes with the mart file: its documents, its suites and their seals.
Result<std::vector<std::string>> companions_in(const std::string& folder) {
  std::vector<std::string> files = TRY(documents_in(folder));
  for (const std::string& path : TRY(list_folder(folder))) {
    if (path.ends_with("suite.jsonl") || path.ends_with("suite.jsonl.seal")) files.push_back(file_name(path));
  }
  return files;
}

Status check_free(const std::string& path, const Options& options) {
  if (options.replace || !path_exists(path)) return {};
  return bad_input(cat(path, " exists already; --force replaces it"));
}

Status prepare_folder(const std::string& folder) {
  TRY(make_folders(folder));
  if (access(folder.c_str(), W_OK) == 0) return {};
  return bad_input(cat("cannot write to ", folder, "; --out names another folder"));
}

}  // namespace

Result<std::string> generate(const Example& example, const std::string& folder, const Options& options) {
  if (options.size > max_size) return bad_input(cat("an example's size is at most ", max_size));
  const bool in_place = absolute_path(folder) == absolute_path(example.folder);
  if (in_place && options.server) return bad_input(cat(folder, " is the example itself; --out names another folder"));
  const std::string data = path_from(folder, data_name(example));
  if (!in_place) TRY(check_free(mart_in(folder), options));
  const auto companions = in_place ? std::vector<std::string>() : TRY(companions_in(example.folder));
  for (const std::string& name : companions) TRY(check_free(path_from(folder, name), options));
  if (!options.server) TRY(check_free(data, options));
  if (options.server && !db::is_url(*options.server)) {
    return bad_input("--into takes postgresql://…, mysql://… or trino://…; --out names a folder");
  }
  const auto source = options.server ? db::written_url(*options.server) : db::WrittenSource{data_name(example)};
  std::string text = TRY(mart_text(example, source.text));
  for (const auto& [dialect, from, to] : example.spellings) {
    if (options.server && name_of(TRY(db::driver_for(*options.server))->dialect) == dialect)
      text = replace_all(text, from, to);
  }

  TRY(prepare_folder(folder));
  TRY(options.server ? load_server(example, *options.server, options) : write_data(example, data, options));
  for (const std::string& name : companions) {
    TRY(write_file(path_from(folder, name), TRY(read_file(path_from(example.folder, name)))));
  }
  if (!in_place) TRY(write_file(mart_in(folder), text));
  if (options.notify && !source.secrets.empty()) {
    options.notify(cat("the mart file holds no secret: set ", list_of(source.secrets, "and"), " before using it"));
  }
  return mart_in(folder);
}

Result<std::string> cached(const Example& example, const db::Notify& notify) {
  std::string inputs = cat(example.default_size, '\n', TRY(read_file(mart_in(example.folder))));
  for (const std::string& script : example.scripts) inputs += TRY(read_file(script));
  for (const std::string& name : TRY(companions_in(example.folder))) {
    inputs += name + TRY(read_file(path_from(example.folder, name)));
  }
  const std::string folder = cat(cache_folder(), "/examples/", example.name);
  const std::string stamp = folder + "/inputs.sha256";
  const bool whole = path_exists(mart_in(folder)) && path_exists(path_from(folder, data_name(example)));
  if (!whole || read_file(stamp).value_or("") != sha256(inputs)) {
    TRY(generate(example, folder, {.replace = true, .notify = notify}));
    TRY(write_file(stamp, sha256(inputs)));
  }
  return mart_in(folder);
}

}  // namespace martlet::examples
