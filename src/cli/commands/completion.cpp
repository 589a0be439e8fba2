// martlet completion. A shell's script only asks the program what may come next, so it cannot fall behind the commands.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "cli/command.h"
#include "cli/data.h"
#include "cli/render/terminal.h"

namespace martlet::cli {
namespace {

using Words = std::vector<std::string>;

// Nothing, where a file's name is the best guess.
std::set<std::string> what_may_follow(const Words& typed, bool wants_flag) {
  const std::vector<Command> all = commands();
  const Command* chosen = nullptr;
  std::set<std::string> next;
  for (const Command& command : all) {
    const Words name = split(command.name, ' ');
    if (name.size() > typed.size()) {
      if (!wants_flag && std::equal(typed.begin(), typed.end(), name.begin())) next.insert(name[typed.size()]);
    } else if (std::equal(name.begin(), name.end(), typed.begin())) {
      if (chosen == nullptr || command.name.size() > chosen->name.size()) chosen = &command;
    }
  }
  if (wants_flag) next.insert("--help");
  if (chosen == nullptr) return next;
  for (const Option& option : chosen->options) {
    const Words names = split(option.names, ',');
    const bool is_flag = option.names.starts_with('-');
    if (is_flag && !option.value.empty() && std::ranges::contains(names, typed.back())) {
      return {option.choices.begin(), option.choices.end()};
    }
    if (wants_flag && is_flag) next.insert(names.back());
    if (!wants_flag && !is_flag) next.insert(option.choices.begin(), option.choices.end());
  }
  return next;
}

std::string suggestions(Words words) {
  const std::string begun = words.empty() ? "" : words.back();
  if (!words.empty()) words.pop_back();
  std::string lines;
  for (const std::string& word : what_may_follow(words, begun.starts_with('-'))) {
    if (word.starts_with(begun)) lines += word + '\n';
  }
  return lines;
}

Result<Exit> run_completion(const Arguments& arguments) {
  const std::string shell = arguments.text("shell").value_or("");
  if (arguments.has("words")) {
    TRY(emit(suggestions(arguments.all("words"))));
  } else {
    TRY(emit(shell == "bash" ? data::martlet_bash() : shell == "zsh" ? data::martlet_zsh() : data::martlet_fish()));
  }
  return Exit::done;
}

const Registration completion_command(99, [] {
  return Command{.name = "completion",
                 .summary = "Print the script that lets a shell complete commands and flags",
                 .examples = {"source <(martlet completion bash)"},
                 .options = {{"shell", "SHELL", "The shell", {"bash", "zsh", "fish"}, true},
                             {.names = "words",
                              .value = "WORD",
                              .help = "For the scripts: after --, a line so far, whose last word is to be completed",
                              .repeats = true}},
                 .run = run_completion};
});

}  // namespace
}  // namespace martlet::cli
