#include "eval/suites/suite.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "eval/suites/records.h"
#include "platform/files.h"
#include "tools/caller.h"

namespace martlet::eval {
namespace {

using Names = std::vector<std::string>;

// It keeps what can be read of its labels, so that it counts against its own split.
Case spoilt_case(const Record& record, const Error& problem) {
  Case item{.place = record.place, .problem = problem};
  item.problem->place = record.place;
  if (!record.object) return item;
  item.id = (*record.object)["id"].text();
  item.question = (*record.object)["question"].text();
  item.split = (*record.object)["split"].text();
  item.tags = names_in(*record.object, "tags").value_or(Names());
  return item;
}

std::string short_place(const Place& place) {
  return place.line > 0 ? cat("line ", place.line) : file_name(place.file);
}

Status check_known(const Names& wanted, Names known, std::string_view what) {
  std::ranges::sort(known);
  known.erase(std::ranges::unique(known).begin(), known.end());
  for (const std::string& name : wanted) {
    if (std::ranges::contains(known, name)) continue;
    return bad_input(cat("no case has the ", what, ' ', in_quotes(name)), {}, nearest(name, known));
  }
  return {};
}

}  // namespace

std::string hash_of(const std::vector<Case>& cases) {
  Names lines;
  for (const Case& item : cases) lines.push_back(to_json(item).dump());
  std::ranges::sort(lines);
  return sha256(join(lines, "\n"));
}

Result<Suite> read_suite(const std::string& path) {
  Suite suite{path};
  std::map<std::string, Place> first_use;
  for (const Record& record : TRY(read_records(path))) {
    auto read = record.object.and_then(case_from);
    Case item = read ? *std::move(read) : spoilt_case(record, read.error());
    item.place = record.place;
    if (trim(item.id).empty()) item.id = cat('(', short_place(item.place), ')');
    if (const auto [first, is_new] = first_use.emplace(item.id, item.place); !is_new) {
      const std::string cause =
          cat("duplicate id ", in_quotes(item.id), ", first used at ", short_place(first->second));
      item.problem = bad_input(cause, item.place).error();
      item.id += cat(" (", short_place(item.place), ')');
    }
    if (item.problem) item.cluster = item.id;
    suite.cases.push_back(std::move(item));
  }
  if (suite.cases.empty()) return bad_input("the suite has no cases", {path});
  const auto is_spoilt = [](const Case& item) { return item.problem.has_value(); };
  if (std::ranges::all_of(suite.cases, is_spoilt)) return std::unexpected(*suite.cases.front().problem);
  return suite;
}

Result<Suite> select_cases(Suite suite, const Names& splits, const Names& tags) {
  Names known_splits, known_tags;
  for (const Case& item : suite.cases) {
    known_splits.push_back(item.split);
    known_tags.append_range(item.tags);
  }
  TRY(check_known(splits, std::move(known_splits), "split"));
  TRY(check_known(tags, std::move(known_tags), "tag"));
  std::erase_if(suite.cases, [&](const Case& item) {
    if (item.problem && item.question.empty()) return false;  // an unreadable line may belong to any selection
    return (!splits.empty() && !std::ranges::contains(splits, item.split)) ||
           (!tags.empty() && std::ranges::find_first_of(item.tags, tags) == item.tags.end());
  });
  if (suite.cases.empty()) return bad_input("no case is both in those splits and has those tags");
  return suite;
}

}  // namespace martlet::eval
