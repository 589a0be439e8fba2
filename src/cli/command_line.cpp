// Quotes words for a POSIX shell.
#include "cli/command_line.h"

#include <algorithm>
#include <cerrno>

#include "base/text.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

std::string shell_word(std::string_view word) {
  const auto plain = [](char c) {
    return is_ascii_letter(c) || is_digit(c) || std::string_view("_-+=/.:,@").contains(c);
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  if (word.find_first_of("\"$`\\!") == std::string_view::npos) return cat('"', word, '"');
  return cat('\'', replace_all(word, "'", R"('\'')"), '\'');
}

}  // namespace

std::string shown_path(const std::string& path) {
  const std::string relative = relative_path(path, ".");
  return relative.starts_with("..") ? path : relative;
}

std::string command_line(const std::vector<std::string>& arguments) {
  std::string line = shell_word(program_invocation_name);
  for (const std::string& argument : arguments) line += ' ' + shell_word(argument);
  return one_line(line);
}

std::string command_line(const examples::Step& step, const std::string& mart) {
  std::vector<std::string> words{step.kind == examples::Step::Kind::sql ? "query" : "ask"};
  if (!mart.empty()) words.insert(words.end(), {"--mart", mart});
  if (step.caller.role) words.insert(words.end(), {"--role", *step.caller.role});
  if (step.caller.tenant) words.insert(words.end(), {"--tenant", *step.caller.tenant});
  for (const auto& [name, value] : step.caller.attributes) words.insert(words.end(), {"--attr", cat(name, '=', value)});
  words.push_back(step.text);
  return command_line(words);
}

}  // namespace martlet::cli
