#include "eval/suites/seal.h"

#include <algorithm>

#include "base/text.h"
#include "eval/suites/records.h"
#include "language/inflection.h"
#include "platform/files.h"

namespace martlet::eval {
namespace {

using language::counted;
using Names = std::vector<std::string>;

struct Seal {
  std::string split;  // empty for the whole suite
  std::string hash;
  std::string sealed_at;
  Names scored_at;

  [[nodiscard]] bool covers(const Case& item) const { return split.empty() || item.split == split; }
  [[nodiscard]] bool touches(const Suite& scored) const {
    return std::ranges::any_of(scored.cases, [&](const Case& item) { return covers(item); });
  }
  [[nodiscard]] std::string hash_now(Suite suite) const {
    std::erase_if(suite.cases, [&](const Case& item) { return !covers(item); });
    return hash_of(suite.cases);
  }
  [[nodiscard]] std::string name() const { return split.empty() ? "suite" : "split " + in_quotes(split); }
};

Result<std::vector<Seal>> read_seals(const Suite& suite) {
  std::vector<Seal> seals;
  if (!path_exists(seal_path(suite))) return seals;
  const Json stored = TRY(read_stored(seal_path(suite)));
  for (const Json& entry : stored["seals"].items()) {
    seals.push_back({entry["split"].text(), entry["sha256"].text(), entry["sealed_at"].text(),
                     names_in(entry, "scored_at").value_or(Names())});
  }
  return seals;
}

Status write_seals(const Suite& suite, const std::vector<Seal>& seals) {
  Json list = Json::array();
  for (const Seal& entry : seals) {
    list.push(Json::object({{"split", entry.split.empty() ? Json() : Json(entry.split)},
                            {"sha256", entry.hash},
                            {"sealed_at", entry.sealed_at},
                            {"scored_at", entry.scored_at}}));
  }
  return write_file(seal_path(suite), Json::object({{"version", format_version}, {"seals", list}}).dump(2) + '\n');
}

std::unexpected<Error> broken(const Seal& entry, const Suite& suite) {
  return bad_input(cat("the sealed ", entry.name(), " has changed since ", entry.sealed_at.substr(0, 10),
                       "; restore it, or seal it anew with --seal --force"),
                   {suite.path});
}

}  // namespace

std::string seal_path(const Suite& suite) { return suite.path + ".seal"; }

Result<Names> seal(const Suite& suite, const Names& splits, bool replace) {
  for (const Case& item : TRY(select_cases(suite, splits, {})).cases) {
    if (item.problem) return std::unexpected(*item.problem);
  }
  auto seals = TRY(read_seals(suite));
  Names lines;
  for (const std::string& split : splits.empty() ? Names{""} : splits) {
    auto entry = std::ranges::find(seals, split, &Seal::split);
    if (entry == seals.end()) entry = seals.insert(entry, {split});
    const std::string hash = entry->hash_now(suite);
    if (!entry->hash.empty() && entry->hash != hash && !replace) return broken(*entry, suite);
    if (std::exchange(entry->hash, hash) != hash) entry->sealed_at = now_in("UTC").text();
    lines.push_back(cat("the ", entry->name(), " is sealed as ", hash));
  }
  TRY(write_seals(suite, seals));
  return lines;
}

Result<Suite> without_sealed(Suite suite) {
  for (const Seal& entry : TRY(read_seals(suite)))
    std::erase_if(suite.cases, [&](const Case& item) { return entry.covers(item); });
  return suite;
}

Status check_seals(const Suite& suite, const Suite& scored) {
  // Scoring everything touches even a split whose cases have all been removed.
  const bool everything = scored.cases.size() == suite.cases.size();
  for (const Seal& entry : TRY(read_seals(suite))) {
    if ((everything || entry.touches(scored)) && entry.hash_now(suite) != entry.hash) return broken(entry, suite);
  }
  return {};
}

Result<Names> record_scoring(const Suite& suite, const Suite& scored, const Json& manifest) {
  const std::string& started = manifest["started_at"].text();
  auto seals = TRY(read_seals(suite));
  Names notes;
  for (Seal& entry : seals) {
    if (!entry.touches(scored)) continue;
    const auto before = std::ranges::find(entry.scored_at, started) - entry.scored_at.begin();
    if (before == std::ssize(entry.scored_at)) entry.scored_at.push_back(started);
    notes.push_back(before == 0 ? cat("the sealed ", entry.name(), " is scored for the first time")
                                : cat("the sealed ", entry.name(), " is scored again, after ",
                                      counted(before, "earlier run"), ": it is no longer unseen"));
  }
  if (notes.empty()) return notes;
  if (const auto written = write_seals(suite, seals); !written) {
    notes.push_back("this scoring is not in the seal: " + written.error().describe());
  }
  return notes;
}

}  // namespace martlet::eval
