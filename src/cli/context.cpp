// The common flags, and the mart and caller that they name.
#include "cli/context.h"

#include "base/text.h"
#include "cli/drafted_mart.h"
#include "cli/options/model_options.h"
#include "loading/workspace.h"
#include "platform/files.h"

namespace martlet::cli {

Result<std::string> mart_path(const Arguments& arguments) {
  constexpr const char* default_mart = "mart.yaml";
  const auto given = arguments.text("--mart");
  if (!given && !path_exists(default_mart)) {
    if (arguments.has("--source")) return drafted_mart(arguments);
    return bad_input("there is no mart.yaml in this folder; name one with --mart, or write one with `martlet init`");
  }
  if (!given) return default_mart;
  if (given->empty()) return bad_input("--mart is empty");
  if (given->contains("://")) return bad_input("--mart takes a mart file; a database's address goes in --source");
  return is_folder(*given) ? path_from(*given, default_mart) : *given;
}

std::vector<Option> with_common_options(std::vector<Option> own) {
  own.insert(own.end(), {{.names = "--mart", .value = "FILE", .help = "The mart file; ./mart.yaml by default"},
                         {.names = "--source",
                          .value = "SOURCE",
                          .help = "Data to use in place of the mart file's source, or with no mart file"},
                         {.names = "--role", .value = "ROLE", .help = "The caller's role"},
                         {.names = "--tenant", .value = "TENANT", .help = "The caller's tenant"},
                         {.names = "--attr",
                          .value = "NAME=VALUE",
                          .help = "An attribute for the role's row filters; may be repeated",
                          .repeats = true},
                         {.names = "--json", .help = "Print the result as JSON"},
                         {.names = "--no-sandbox",
                          .help = "Run DuckDB and SQLite unconfined, where the system cannot confine them"}});
  return own;
}

db::OpenOptions open_options(const Arguments& arguments) {
  return {.sandbox = !arguments.has("--no-sandbox"), .notify = tell};
}

Result<loading::WorkspaceOptions> workspace_options(const Arguments& arguments) {
  const auto source = arguments.text("--source");
  if (source && source->empty()) return bad_input("--source is empty");
  loading::WorkspaceOptions options{.load = {source, open_options(arguments)}, .cancel = &interrupted()};
  options.search.embedder = TRY(open_embedder(arguments));
  return options;
}

Result<std::shared_ptr<tools::Workspace>> open_workspace(const Arguments& arguments) {
  const std::string path = TRY(mart_path(arguments));
  return loading::open_workspace(path, TRY(workspace_options(arguments)));
}

Result<policy::Caller> caller_of(const Arguments& arguments) {
  policy::Caller caller{.role = arguments.text("--role"), .tenant = arguments.text("--tenant")};
  for (const std::string& attribute : arguments.all("--attr")) {
    const auto equals = attribute.find('=');
    if (equals == 0 || equals == std::string::npos)
      return bad_input(cat("--attr takes NAME=VALUE, not ", in_quotes(attribute)));
    const std::string name = attribute.substr(0, equals);
    if (!caller.attributes.emplace(name, attribute.substr(equals + 1)).second) {
      return bad_input(cat("--attr gives ", in_quotes(name), " twice"));
    }
  }
  return caller;
}

Result<std::shared_ptr<tools::Session>> open_session(const Arguments& arguments) {
  const policy::Caller caller = TRY(caller_of(arguments));
  return TRY(open_workspace(arguments))->session(caller);
}

}  // namespace martlet::cli
