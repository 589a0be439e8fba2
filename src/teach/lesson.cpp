#include "teach/lesson.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "english/reader.h"
#include "loading/workspace.h"
#include "platform/files.h"
#include "profile/output/render.h"
#include "query/describe/describe.h"
#include "query/resolve/lookup.h"
#include "teach/yaml_edit.h"

namespace martlet::teach {
namespace {

using profile::yaml_scalar;

constexpr std::size_t most_asked = 500, most_entries = 5000;
constexpr double most_ms = 20'000;

Result<std::string> with_value_synonym(const std::string& text, const Lesson& lesson, Keys keys,
                                       const mart::Column& column) {
  const std::string_view value = trim(std::string_view(lesson.of).substr(lesson.of.find('=') + 1));
  std::vector<std::string> listed;
  for (const mart::ListedValue& one : column.values) listed.push_back(one.text);
  const auto found = std::ranges::find(listed, fold(value), fold);
  if (listed.empty()) return bad_input(cat("the mart lists no values of ", column.name, ", so add a segment instead"));
  if (found == listed.end()) return query::unknown_name("value", value, listed);
  keys.emplace_back("values");
  const std::string mapped = TRY(with_list_as_mapping(text, keys));
  keys.push_back(*found);
  return with_item(mapped, keys, yaml_scalar(lesson.name));
}

Result<std::string> with_synonym(const std::string& text, const Lesson& lesson, const mart::Mart& mart) {
  const std::string_view target = trim(std::string_view(lesson.of).substr(0, lesson.of.find('=')));
  std::vector<std::string> names;
  std::vector<Keys> found;
  const mart::Column* column = nullptr;
  const auto consider = [&](const std::string& name, Keys keys) {
    names.push_back(name);
    if (name_words(name) == name_words(target) && name.contains('.') == target.contains('.'))
      found.push_back(std::move(keys));
  };
  for (const auto& metric : mart.metrics) consider(metric.name, {"metrics", metric.name});
  for (const auto& segment : mart.segments) consider(segment.name, {"segments", segment.name});
  for (const auto& dimension : mart.dimensions) consider(dimension.name, {"dimensions", dimension.name});
  for (const mart::Table& table : mart.tables) {
    consider(table.name, {"tables", table.name});
    for (const mart::Column& one : table.columns) {
      const bool was_found = !found.empty();
      consider(cat(table.name, '.', one.name), {"tables", table.name, "columns", one.name});
      if (!was_found && !found.empty()) column = &one;
    }
  }
  if (found.empty()) return query::unknown_name("metric, table, table.column, segment or dimension", target, names);
  if (lesson.of.contains('=') && column != nullptr) return with_value_synonym(text, lesson, found[0], *column);
  found[0].emplace_back("synonyms");
  return with_item(text, found[0], yaml_scalar(lesson.name));
}

Result<std::string> with_lesson(const std::string& text, const Lesson& lesson, const mart::Mart& mart) {
  if (!std::ranges::contains(lesson_kinds, lesson.kind))
    return bad_input("a lesson is a " + list_of(lesson_kinds, "or"));
  if (trim(lesson.name).empty()) return bad_input(cat("the ", lesson.kind, " has no name"));
  if (lesson.kind == "synonym") return with_synonym(text, lesson, mart);
  if (trim(lesson.sql).empty()) return bad_input(cat("a ", lesson.kind, " needs its SQL"));
  if (lesson.kind == "verified")
    return with_item(text, {"verified"},
                     cat("{question: ", yaml_scalar(lesson.name), ", sql: ", yaml_scalar(lesson.sql), '}'));
  if (lesson.table.empty()) return bad_input(cat("a ", lesson.kind, " needs its table"));
  const std::string described =
      lesson.description.empty() ? "" : cat("description: ", yaml_scalar(lesson.description), ", ");
  return with_member(text, {lesson.kind + 's', join(name_words(lesson.name), "_")},
                     cat('{', described, "table: ", yaml_scalar(lesson.table),
                         lesson.kind == "segment" ? ", where: " : ", sql: ", yaml_scalar(lesson.sql), '}'));
}

struct Reading {
  std::string sql;  // empty where it is not answered
  std::string words;
};

Reading reading_of(const Asked& asked, tools::Workspace& workspace) {
  const auto session = workspace.session(asked.caller);
  if (!session) return {};
  const auto read = english::reader_of(*session)->read(asked.question);
  if (!read) return {"", read.error().outcome == tools::Outcome::clarify ? "asked back" : "refused"};
  const bool is_verified = read->question == query::BoundQuestion();
  return {read->compiled.sql,
          is_verified ? "the verified answer" : query::paraphrase(read->question, (*session)->policy())};
}

}  // namespace

Result<std::vector<Asked>> asked_in(store::Store& store, store::Selection selection) {
  selection.most = most_entries;
  selection.action = "ask";
  std::vector<store::Entry> entries = TRY(store.entries(selection));
  std::ranges::reverse(entries);
  std::set<std::pair<std::string, std::optional<std::string>>> seen;
  std::vector<Asked> asked;
  for (store::Entry& entry : entries) {
    if (asked.size() < most_asked && !entry.question.empty() &&
        seen.emplace(fold(entry.question), entry.caller.role).second)
      asked.push_back({std::move(entry.question), std::move(entry.caller)});
  }
  return asked;
}

Result<Proposal> propose(const Lesson& lesson, const std::string& mart_path, const loading::LoadOptions& options,
                         const std::vector<Asked>& asked) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string bytes = TRY(read_file(mart_path));
  if (!is_utf8(bytes) || bytes.contains('\0')) return bad_input("to add to the mart file, save it as UTF-8");
  // The loader would fill it in from the environment, which may hold secrets.
  if (cat(lesson.name, lesson.table, lesson.sql, lesson.description).contains("${"))
    return bad_input("a lesson cannot hold \"${\"");
  const std::string_view mark = bytes.starts_with(byte_order_mark) ? byte_order_mark : "";
  const std::string text = replace_all(bytes.substr(mark.size()), "\r\n", "\n");
  const mart::Loaded now = TRY(loading::load_mart_text(text, mart_path, options));
  const std::string taught = TRY(with_lesson(text, lesson, *now.mart));
  const auto before = TRY(loading::workspace_over(now));
  const auto after = TRY(loading::workspace_over(TRY(loading::load_mart_text(taught, mart_path, now.database))));

  Proposal proposal{sha256(bytes), cat(mark, bytes.contains("\r\n") ? replace_all(taught, "\n", "\r\n") : taught),
                    diff_of(text, taught)};
  const double deadline = monotonic_ms() + most_ms;
  for (; proposal.checked < asked.size() && monotonic_ms() < deadline; ++proposal.checked) {
    const Asked& one = asked[proposal.checked];
    const Reading was = reading_of(one, *before), is = reading_of(one, *after);
    if (was.sql != is.sql && !std::ranges::contains(proposal.changes, one.question, &Proposal::Change::question))
      proposal.changes.push_back({one.question, was.words, is.words, !was.sql.empty(), !is.sql.empty()});
  }
  return proposal;
}

Json to_json(const Proposal& proposal) {
  Json changes = Json::array();
  for (const auto& [question, before, after, was_answered, is_answered] : proposal.changes) {
    changes.push(Json::object({{"question", question},
                               {"before", before},
                               {"after", after},
                               {"was_answered", was_answered},
                               {"is_answered", is_answered}}));
  }
  return Json::object(
      {{"version", proposal.version}, {"diff", proposal.diff}, {"checked", proposal.checked}, {"changes", changes}});
}

}  // namespace martlet::teach
