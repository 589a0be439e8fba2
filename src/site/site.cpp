#include "site/site.h"

#include <filesystem>
#include <map>

#include "base/host.h"
#include "base/text.h"
#include "language/inflection.h"
#include "loading/mart.h"
#include "page/replies.h"
#include "platform/files.h"
#include "platform/installed.h"
#include "server/data_files.h"
#include "site/agreement.h"
#include "site/data_files.h"
#include "site/mart_copy.h"
#include "site/scores.h"
#include "tools/caller.h"
#include "tools/described_mart.h"

namespace martlet::site {
namespace {

using language::counted;
using Files = std::map<std::string, std::string>;  // by name

constexpr std::string_view contents_file = "site.json", report_file = "report.html";
constexpr std::size_t fetched_per_stored = 20;  // a result in memory, to the same rows in DuckDB's file
constexpr double copy_seconds = 3600;

Status check_folder(const std::string& folder) {
  if (folder.empty()) return bad_input("the site's folder needs a name");
  const auto holds = [&](std::string_view file) { return path_exists(path_from(folder, std::string(file))); };
  const bool is_site = holds(contents_file) && holds(data_file) && holds("core.wasm");
  if (!path_exists(folder) || is_site || TRY(list_folder(folder)).empty()) return {};
  return bad_input("this folder holds other files; name a new one, or that of an earlier site", {folder});
}

// The reader needs no gloss. Blanks keep each entry's place, and cost nothing once compressed.
std::string without_glosses(std::string text) {
  for (std::size_t at = text.find(" | "); at != std::string::npos; at = text.find(" | ", at)) {
    for (; at < text.size() && text[at] != '\n'; ++at) text[at] = ' ';
  }
  return text;
}

// What every site has.
Result<Files> program_files() {
  const std::string built = is_packaged() ? installed_path("share/martlet/site") : package_folder() + "/site";
  if (!is_folder(built)) return bad_input("the WebAssembly is not built; run `make site`");
  Files files;
  for (const std::string& path : TRY(list_folder(built))) files[file_name(path)] = TRY(read_file(path));
  for (const auto& [name, bytes] : server::data::files) files[std::string(name)] = bytes();
  for (const auto& [name, bytes] : data::files) files[std::string(name)] = bytes();
  files.erase("openapi.yaml");
  for (const char* part : {"noun", "verb", "adj", "adv"}) {
    files[cat("index.", part, ".txt")] = TRY(host::dictionary_file(cat("index.", part)));
    files[cat("data.", part, ".txt")] = without_glosses(std::string(TRY(host::dictionary_file(cat("data.", part)))));
  }
  return files;
}

Result<std::shared_ptr<tools::Workspace>> open_for_copying(const Plan& plan) {
  mart::Loaded loaded = TRY(loading::load_mart(plan.mart, plan.options.load));
  auto roomy = std::make_shared<mart::Mart>(*loaded.mart);
  roomy->limits.result_mb = plan.max_mb * fetched_per_stored;
  roomy->limits.seconds = copy_seconds;
  loaded.mart = std::move(roomy);
  return loading::workspace_over(std::move(loaded), plan.options.cancel);
}

std::string account_of(const mart::Mart& mart, const std::vector<TableCopy>& copies) {
  std::string text;
  for (mart::TableId id = 0; id < copies.size(); ++id) {
    std::vector<std::string> left_out;
    for (std::size_t i = 0; i < copies[id].shown.size(); ++i) {
      if (!copies[id].shown[i]) left_out.push_back(mart.tables[id].columns[i].name);
    }
    const bool none = left_out.size() == copies[id].shown.size();
    text += cat("  ", mart.tables[id].name, ": ", none ? "nothing" : counted(std::ssize(copies[id].rows), "row"),
                none || left_out.empty() ? "" : ", without " + list_of(left_out, "and"), '\n');
  }
  return text;
}

std::unexpected<Error> too_large(const Plan& plan) {
  return bad_input(cat("this caller's data is over ", plan.max_mb,
                       " MB, which each visitor would download; name a caller who sees less, or raise --max-mb"));
}

// Adds the data, site.json and the report.
Result<std::string> add_contents(const Plan& plan, Files& files) {
  const auto workspace = TRY(open_for_copying(plan));
  const mart::Mart& mart = workspace->mart();
  const auto session = TRY(workspace->session(plan.example ? plan.example->start : plan.caller));
  if (const std::string& why = session->policy().turned_away(); !why.empty()) return bad_input(why);
  if (session->lacks_data())
    return bad_input(cat("the tenant ", in_quotes(session->policy().caller().tenant.value_or("")), " has no rows"));
  auto copied = plan.example ? copy_whole(*workspace) : copy_for(*session);
  if (!copied && copied.error().kind == ErrorKind::limit && copied.error().message.contains("larger"))
    return too_large(plan);
  std::vector<TableCopy> copies = TRY(std::move(copied));
  const Json file = to_json(TRY(loading::parse_yaml(TRY(read_file(plan.mart)), plan.mart)));
  const MartCopy copy = plan.example ? whole_mart(file, mart) : TRY(mart_for(file, *session, copies));
  std::string account = account_of(mart, copies);

  const TemporaryFolder scratch = TRY(TemporaryFolder::make());
  const std::string data = path_from(scratch.path(), std::string(data_file)),
                    path = path_from(scratch.path(), "mart.yaml");
  TRY(write_tables(data, mart, std::move(copies), copy.kept));
  files[std::string(data_file)] = TRY(read_file(data));
  if (files[std::string(data_file)].size() > plan.max_mb << 20) return too_large(plan);
  TRY(write_file(path, copy.file.dump(2)));
  const loading::WorkspaceOptions options{.load = {.open = plan.options.load.open}, .cancel = plan.options.cancel};
  const auto opened = loading::open_workspace(path, options);
  if (!opened) return bad_input("a site runs on DuckDB, where this mart has a fault: " + opened.error().message);
  TRY(check_agreement(*session, *TRY((*opened)->session(plan.example ? plan.example->start : policy::Caller()))));

  const policy::Caller& caller = session->policy().caller();
  Json contents = Json::object({{"mart", copy.file},
                                {"caller", tools::with_caller(Json::object(), caller)},
                                {"tenant_name", page::tenant_name(*session, caller)}});
  contents.set("source",
               TRY(tools::describe_source(mart::yaml::tree_of(copy.file, path), (*opened)->unguarded_database())));
  if (plan.example)
    contents.set("example", Json::object({{"name", plan.example->name}, {"summary", plan.example->summary}}));
  if (!plan.suite.empty()) {
    Scores scores =
        TRY(score_suite(plan.suite, plan.mart, scratch.path(), plan.example ? nullptr : session.get(), options));
    contents.set("cases", std::move(scores.cases));
    files[std::string(report_file)] = std::move(scores.report);
    account += cat("  ", report_file, ": ", scores.said, '\n');
  }
  files[std::string(contents_file)] = contents.dump();
  return account;
}

}  // namespace

Result<std::string> write_site(const Plan& plan) {
  TRY(check_folder(plan.folder));
  Files files = TRY(program_files());
  const std::string account = TRY(add_contents(plan, files));
  // An earlier site's report may be another caller's.
  std::error_code ignored;
  std::filesystem::remove(path_from(plan.folder, std::string(report_file)), ignored);
  std::size_t bytes = 0;
  for (const auto& [name, content] : files) {
    TRY(write_file(path_from(plan.folder, name), content));
    bytes += content.size();
  }
  return cat("Wrote ", counted(std::ssize(files), "file"), " to ", plan.folder, ": ", bytes >> 20, " MB, of which ",
             files[std::string(data_file)].size() >> 10, " KB is data.\n",
             plan.example ? "This is an example, so it has all the data and a choice of role and tenant:\n"
                          : "Whoever can open it can read all of this:\n",
             account);
}

}  // namespace martlet::site
