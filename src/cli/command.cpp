// The list of commands, and the values that one was given.
#include "cli/command.h"

#include "base/text.h"

namespace martlet::cli {
namespace {

std::multimap<int, Command (*)()>& registry() {
  static std::multimap<int, Command (*)()> by_rank;
  return by_rank;
}

}  // namespace

std::optional<std::string> Arguments::text(const std::string& name) const {
  const auto values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  const auto found = given.find(name);
  return found != given.end() ? found->second : std::vector<std::string>();
}

Result<std::optional<std::int64_t>> Arguments::integer(const std::string& name, std::int64_t least) const {
  const auto written = text(name);
  if (!written) return std::nullopt;
  const auto value = parse_integer(*written);
  if (value && *value >= least) return value;
  return bad_input(cat(name, " takes a whole number of at least ", least, ", not ", in_quotes(*written)));
}

Result<std::optional<double>> Arguments::number(const std::string& name, double least, double most) const {
  const auto written = text(name);
  if (!written) return std::nullopt;
  const auto value = parse_double(*written);
  if (value && *value >= least && *value <= most) return value;
  return bad_input(cat(name, " takes a number from ", least, " to ", most, ", not ", in_quotes(*written)));
}

Registration::Registration(int rank, Command (*describe)()) { registry().emplace(rank, describe); }

std::vector<Command> commands() {
  std::vector<Command> all;
  for (const auto& [rank, describe] : registry()) all.push_back(describe());
  return all;
}

}  // namespace martlet::cli
