// martlet init: profiles a source and writes a mart file.
#include "profile/init.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/context.h"
#include "profile/probe.h"

namespace martlet::cli {
namespace {

Result<profile::InitOptions> init_options(const Arguments& arguments) {
  const std::string path = arguments.text("--output").value_or("mart.yaml");
  profile::InitOptions options{.source = arguments.text("source").value_or(""),
                               .path = path == "-" ? "" : path,
                               .dbt = arguments.text("--dbt").value_or(""),
                               .ossie = arguments.text("--ossie").value_or(""),
                               .open = open_options(arguments),
                               .cancel = &interrupted()};
  options.checked_rows = TRY(arguments.integer("--sample", 1)).value_or(options.checked_rows);
  for (const std::string& setting : arguments.all("--read")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) return bad_input(cat("--read takes NAME=VALUE, not ", in_quotes(setting)));
    options.read[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return options;
}

// Before any work is done, since profiling can take minutes.
Status check_call(const Arguments& arguments, const profile::InitOptions& options) {
  if (is_folder(options.path)) return bad_input(cat(options.path, " is a folder; name a file with -o"));
  if (arguments.has("--update")) {
    if (arguments.has("--force")) return bad_input("--update keeps the file and --force replaces it; give one of them");
    if (options.path.empty()) return bad_input("--update needs a file, not standard output");
    if (!options.read.empty())
      return bad_input("with --update, settings come from the file: write them under `files:`");
    return {};
  }
  if (options.source.empty()) return bad_input("name a source: a data file or folder, a database file, or a URL");
  if (options.path.empty() || !path_exists(options.path)) return {};
  if (absolute_path(options.path) == absolute_path(options.source)) {
    return bad_input(cat(options.path, " is the source itself; name another file with -o"));
  }
  if (arguments.has("--force")) return {};
  return bad_input(cat(options.path, " exists; give --update to merge changes into it, or --force to replace it"));
}

void report(const profile::Initialized& made, const std::string& path, bool updated) {
  for (const std::string& item : made.left_out) tell(cat("not carried over: ", item));
  for (const std::string& change : made.changes) tell(change);
  for (const std::string& secret : made.secrets) {
    tell(cat("the file holds no password: set ", secret, " to it, as it is written in the URL"));
  }
  if (path.empty()) return;
  if (updated && made.changes.empty()) {
    tell(cat(path, " is up to date"));
    return;
  }
  const auto counted = [](std::size_t count, std::string_view noun) {
    return profile::counted(static_cast<std::int64_t>(count), noun);
  };
  tell(cat(updated ? "updated " : "wrote ", path, ": ", counted(made.tables, "table"), ", ",
           counted(made.joins, "join"), ", ", counted(made.metrics, "metric"), "; review the lines marked \"guess\""));
}

Json init_summary(const profile::Initialized& made, const std::string& path) {
  return Json::object({{"path", path.empty() ? Json() : Json(path)},
                       {"tables", made.tables},
                       {"joins", made.joins},
                       {"metrics", made.metrics},
                       {"not_carried_over", made.left_out},
                       {"changes", made.changes},
                       {"environment", made.secrets},
                       {"text", path.empty() ? Json(made.text) : Json()}});
}

Result<Exit> run_init(const Arguments& arguments) {
  const profile::InitOptions options = TRY(init_options(arguments));
  TRY(check_call(arguments, options));
  const bool updating = arguments.has("--update");
  const profile::Initialized made = TRY(updating ? profile::update(options) : profile::init(options));
  if (!options.path.empty() && (!updating || !made.changes.empty())) TRY(write_file(options.path, made.text));
  report(made, options.path, updating);
  if (arguments.has("--json")) {
    TRY(emit_json(init_summary(made, options.path)));
  } else if (options.path.empty()) {
    TRY(emit(made.text));
  }
  return Exit::done;
}

Command describe_init() {
  std::vector<std::string> settings;
  for (const db::ReadSetting& setting : db::read_settings()) settings.emplace_back(setting.name);
  return {"init",
          "Profile a source and write a mart file that works as it is",
          {"martlet init sales.csv", "martlet init exports/ -o shop.yaml --read date_order=dmy",
           "martlet init warehouse.duckdb --dbt analytics/", "martlet init --update"},
          {{"source", "SOURCE", "A data file or folder, a DuckDB or SQLite file, postgresql://… or trino://…"},
           {"-o,--mart,--output", "FILE", "The file to write (default mart.yaml), or - for standard output"},
           {"--force", "", "Replace the file if it exists"},
           {"--update", "", "Merge the source's changes into the file, keeping your edits and comments"},
           {.names = "--read",
            .value = "NAME=VALUE",
            .help = cat("How to read data files: ", list_of(settings, "or")),
            .repeats = true},
           {"--dbt", "DIR", "Take descriptions, tests and metrics from a built dbt project"},
           {"--ossie", "FILE", "Take tables, joins and metrics from an Apache Ossie (Open Semantic Interchange) file"},
           {"--sample", "ROWS", "Check a larger table's key and joins on this many rows (default 20000000)"},
           {"--json", "", "Print a summary as JSON"},
           {"--no-sandbox", "", "Run the embedded engines unconfined"}},
          run_init};
}

const Registration init_command(20, describe_init);

}  // namespace
}  // namespace martlet::cli
