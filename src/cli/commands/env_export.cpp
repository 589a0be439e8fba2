// martlet env export: trajectories as conversations to fine-tune on.
#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "cli/options/env_options.h"
#include "cli/options/suite_options.h"
#include "cli/render/terminal.h"
#include "env/chat.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

Result<std::vector<env::Trajectory>> chosen(const Arguments& arguments) {
  auto trajectories = TRY(env::read_trajectories(arguments.all("trajectories")));
  const auto methods = arguments.all("--method");
  for (const std::string& method : methods) {
    if (std::ranges::contains(trajectories, method, &env::Trajectory::method)) continue;
    return bad_input("no trajectory has the method " + in_quotes(method));
  }
  std::erase_if(trajectories,
                [&](const auto& one) { return !methods.empty() && !std::ranges::contains(methods, one.method); });
  return trajectories;
}

Result<Exit> export_chats(const Arguments& arguments) {
  const std::string path = TRY(output_path(arguments, arguments.all("trajectories")));
  const auto format = arguments.text("--format") == "openai" ? env::ChatFormat::openai : env::ChatFormat::transformers;
  std::size_t unrewarded = 0, repeats = 0;
  std::unordered_set<std::string> seen;
  std::string lines;
  for (const env::Trajectory& trajectory : TRY(chosen(arguments))) {
    if (trajectory.steps.empty() || (!trajectory.exact_match() && !arguments.has("--all"))) {
      ++unrewarded;
      continue;
    }
    const std::string line = TRY(to_chat(trajectory, format)).dump();
    if (seen.insert(sha256(line)).second) {
      lines += line + '\n';
    } else {
      ++repeats;
    }
  }
  if (seen.empty()) return bad_input("no trajectory was rewarded; --all exports the others too");
  TRY(write_file(path, lines));
  const Json json =
      Json::object({{"path", path}, {"conversations", seen.size()}, {"unrewarded", unrewarded}, {"repeats", repeats}});
  if (arguments.has("--json")) TRY(emit_json(json));
  tell(cat("wrote ", seen.size(), " conversations to ", path, "; left out ", unrewarded, " unrewarded and ", repeats,
           " repeated"));
  return Exit::done;
}

const Registration env_export_command(73, [] {
  return Command{
      .name = "env export",
      .summary = "Turn rewarded trajectories into chat-format data for fine-tuning",
      .examples = {"martlet env export expert.jsonl -o sft.jsonl"},
      .options = {trajectories_option(),
                  {.names = "-o,--output", .value = "FILE", .help = "Where the conversations go", .required = true},
                  {"--all", "", "Export the unrewarded ones too"},
                  repeated("--method", "NAME", "Only this method's; may be repeated"),
                  {"--format", "FORMAT", "Arguments as objects (the default) or as text", {"transformers", "openai"}},
                  {"--json", "", "Print the counts as JSON"}},
      .run = export_chats};
});

}  // namespace
}  // namespace martlet::cli
