#include "cli/options/suite_options.h"

#include <algorithm>

#include "base/text.h"
#include "cli/context.h"
#include "platform/files.h"

namespace martlet::cli {

Option repeated(std::string name, std::string value, std::string help) {
  return {.names = std::move(name), .value = std::move(value), .help = std::move(help), .repeats = true};
}

std::vector<std::string> names_of(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> names;
  for (const std::string& name : split(join(arguments.all(flag), ","), ',')) {
    if (!trim(name).empty()) names.emplace_back(trim(name));
  }
  return names;
}

Result<std::optional<int>> count_of(const Arguments& arguments, const std::string& flag, int most, int least) {
  const auto count = TRY(arguments.integer(flag, least));
  if (count > most) return bad_input(cat(flag, " can be at most ", most));
  return count.transform([](std::int64_t number) { return static_cast<int>(number); });
}

Result<eval::MartOptions> mart_options(const Arguments& arguments, const std::string& suite) {
  eval::MartOptions options{.workspace = TRY(workspace_options(arguments)), .also_on = arguments.all("--also-on")};
  options.caller = TRY(caller_of(arguments));
  const std::string beside = path_from(folder_of(suite), "mart.yaml");
  options.path = arguments.has("--mart") || path_exists("mart.yaml") ? TRY(mart_path(arguments)) : beside;
  if (std::ranges::contains(options.also_on, "")) return bad_input("--also-on is empty");
  return options;
}

}  // namespace martlet::cli
