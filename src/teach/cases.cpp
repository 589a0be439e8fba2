#include "teach/cases.h"

#include <algorithm>

#include "base/text.h"
#include "platform/files.h"

namespace martlet::teach {
namespace {

// A gold that kept the guard's LIMIT would be cut short once the data grew, or under a mart with a higher one.
std::string without_guards_limit(const store::Entry& entry) {
  constexpr std::string_view limit = " LIMIT ";
  const std::size_t at = entry.sql_run.rfind(limit);
  const std::string count = at == std::string::npos ? "" : entry.sql_run.substr(at + limit.size());
  return parse_integer(count) && !entry.sql.contains(count) ? entry.sql_run.substr(0, at) : entry.sql_run;
}

Result<eval::Expectation> what_happened(const store::Entry& entry) {
  if (entry.verdict == "answered" && store::is_cut(entry.sql_run))
    return bad_input(cat("the SQL of entry ", entry.id, " was too long to log whole; give its gold query with --sql"));
  if (entry.verdict == "answered" && !entry.sql_run.empty())
    return eval::ExpectAnswer{.sql = {without_guards_limit(entry)}};
  if (entry.verdict == "clarify") return eval::ExpectClarification{entry.missing};
  if (entry.verdict == "refused" && entry.action == "ask") return eval::ExpectRefusal{{entry.reason}};
  return bad_input(cat("entry ", entry.id, " (", entry.action, ", ", entry.verdict,
                       ") has no outcome to expect; give its gold query with --sql"));
}

}  // namespace

Result<eval::Case> case_of(const store::Entry& entry, const std::optional<std::string>& gold) {
  if (entry.question.empty()) return bad_input(cat("entry ", entry.id, " has no question"));
  if (store::is_cut(entry.question))
    return bad_input(cat("the question of entry ", entry.id, " was too long to log whole"));
  const std::string id = cat("log-", entry.id);
  const eval::Case made{.id = id,
                        .question = entry.question,
                        .expect = gold ? eval::ExpectAnswer{.sql = {*gold}} : TRY(what_happened(entry)),
                        .caller = entry.caller,
                        .tags = {"log"},
                        .cluster = id};
  return eval::case_from(to_json(made));
}

Result<std::size_t> add_to_suite(const std::vector<eval::Case>& cases, const std::string& path) {
  std::string text = path_exists(path) ? TRY(read_file(path)) : "";
  const std::string_view content = trim(std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  if (path.ends_with(".yaml") || path.ends_with(".yml") || !is_utf8(text) ||
      !(content.empty() || content.starts_with('{'))) {
    return bad_input("cases can be added only to a JSON Lines suite in UTF-8", {path});
  }
  std::vector<eval::Case> known = content.empty() ? std::vector<eval::Case>() : TRY(eval::read_suite(path)).cases;
  const std::size_t before = known.size();
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  for (eval::Case item : cases) {
    const auto is_same = [&](const eval::Case& other) {
      return other.question == item.question && other.caller == item.caller;
    };
    if (std::ranges::any_of(known, is_same)) continue;
    // Another store's log may have given a case this id.
    while (std::ranges::contains(known, item.id, &eval::Case::id)) item.cluster = item.id += '+';
    text += to_json(item).dump() + '\n';
    known.push_back(std::move(item));
  }
  TRY(write_file(path, text));
  return known.size() - before;
}

}  // namespace martlet::teach
