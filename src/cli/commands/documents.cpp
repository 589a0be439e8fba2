// martlet documents: what a caller's documents hold, and what a search of them finds.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "cli/context.h"
#include "cli/options/model_options.h"
#include "cli/render/table.h"
#include "loading/workspace.h"

namespace martlet::cli {
namespace {

constexpr std::array<std::string_view, 6> embedding_flags{"--embeddings", "--embeddings-url", "--recordings",
                                                          "--replay",     "--reuse",          "--no-record"};

Result<loading::WorkspaceOptions> documents_options(const Arguments& arguments) {
  loading::WorkspaceOptions options = TRY(workspace_options(arguments));
  options.search.embedder = TRY(open_embedder(arguments));
  options.search.threshold = TRY(arguments.number("--threshold", 0, 1));
  if (const auto most = TRY(arguments.integer("--limit", 1))) options.search.most = *most;
  return options;
}

void tell_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) tell("martlet: " + one_line(note));
}

Result<Exit> list_documents(tools::Session& session, bool as_json) {
  const retrieval::Contents contents = TRY(session.list_documents());
  Json sections = Json::array();
  ResultSet table{.columns = {"id", "document", "heading"}};
  for (const retrieval::Section& section : contents.sections) {
    sections.push(to_json(section));
    table.rows.push_back({section.id, section.document, section.heading});
  }
  tell_notes(contents.notes);
  TRY(as_json ? emit_json(Json::object({{"sections", std::move(sections)}, {"notes", contents.notes}}))
              : emit(render(table, TableFormat::table)));
  return Exit::done;
}

std::string line_of(const retrieval::Hit& hit) {
  return one_line(cat(fixed(hit.score, 3), "  ", hit.section.id, "  ", hit.section.heading)) + '\n';
}

std::string text_of(const retrieval::Found& found) {
  std::string out;
  for (const retrieval::Hit& hit : found.hits) {
    out += line_of(hit);
    for (const std::string& line : split(hit.section.text, '\n')) {
      out += line.empty() ? "\n" : cat("       ", one_line(line), '\n');
    }
    out += '\n';
  }
  out += cat(found.hits.empty() ? "No section reaches" : "These reach", " the threshold of ", found.threshold, " (",
             found.method, ").", found.below.empty() ? "\n" : " Below it:\n");
  for (const retrieval::Hit& hit : found.below) out += line_of(hit);
  return out;
}

// A trace's JSON, but with the whole of each hit.
Json json_of(const retrieval::Found& found) {
  Json json = to_json(found);
  Json hits = Json::array();
  for (std::size_t i = 0; i < found.hits.size(); ++i) {
    hits.push(to_json(found.hits[i].section).set("score", json["hits"].items()[i]["score"]));
  }
  return json.set("hits", std::move(hits));
}

Result<Exit> search(tools::Session& session, const std::string& query, bool as_json) {
  const retrieval::Found found = TRY(session.search_documents(query));
  tell_notes(found.notes);
  TRY(as_json ? emit_json(json_of(found)) : emit(text_of(found)));
  return found.hits.empty() ? Exit::declined : Exit::done;
}

Result<Exit> run_documents(const Arguments& arguments) {
  const policy::Caller caller = TRY(caller_of(arguments));
  const std::string path = TRY(mart_path(arguments));
  const auto session = TRY(TRY(loading::open_workspace(path, TRY(documents_options(arguments))))->session(caller));
  if (session->mart().documents.empty()) {
    return bad_input("this mart has no documents; name a folder of Markdown with `documents:`", {path});
  }
  const bool as_json = arguments.has("--json");
  if (const std::string& why = session->policy().turned_away(); !why.empty()) {
    if (as_json) TRY(emit_json(Json::object({{"reason", "access_denied"}, {"message", why}})));
    tell("martlet: access_denied: " + why);
    return Exit::declined;
  }
  const auto query = arguments.text("query");
  return query ? search(*session, *query, as_json) : list_documents(*session, as_json);
}

Command describe_documents() {
  std::vector<Option> options{
      {.names = "query", .value = "QUERY", .help = "What to search for; without it, every section is listed"},
      {.names = "--threshold", .value = "SCORE", .help = "The least score of a hit, from 0 to 1"},
      {.names = "--limit", .value = "N", .help = "The most hits; 4 by default"}};
  for (const Option& option : with_model_options({})) {
    if (std::ranges::contains(embedding_flags, option.names)) options.push_back(option);
  }
  return {"documents",
          "List the caller's documents, or search them; exit 1 if nothing is found",
          {"martlet documents --tenant 3", "martlet documents --tenant 3 \"what is a slow day?\""},
          with_common_options(std::move(options)),
          run_documents};
}

const Registration documents_command(52, describe_documents);

}  // namespace
}  // namespace martlet::cli
