// martlet log review, log mark and log teach
#include "base/text.h"
#include "cli/context.h"
#include "cli/options/store_options.h"
#include "cli/render/terminal.h"
#include "platform/files.h"
#include "teach/lesson.h"

namespace martlet::cli {
namespace {

Result<store::Entry> logged_answer(store::Store& store, const std::string& word) {
  auto found = TRY(store.entries({.ids = {parse_integer(word).value_or(0)}}));
  if (found.empty() || found[0].question.empty())
    return bad_input(cat("the log has no question with the id ", one_line(word)));
  return std::move(found[0]);
}

std::string text_of(const store::Review::Item& item) {
  std::vector<std::string> counts;
  for (const auto& [times, what] :
       {std::pair(item.refused, "refused"), {item.asked_back, "asked back"}, {item.marked_wrong, "marked wrong"}}) {
    if (times > 0) counts.push_back(cat(times, ' ', what));
  }
  std::string text = one_line(cat(item.times, "  ", item.latest.question, "  (entry ", item.latest.id,
                                  counts.empty() ? "" : "; ", join(counts, ", "), ')')) +
                     '\n';
  for (const auto& [option, times] : item.picks) text += cat("     picked ", times, ": ", one_line(option), '\n');
  for (const std::string& comment : item.comments) text += cat("     said: ", one_line(comment), '\n');
  return text;
}

Result<Exit> review_log(const Arguments& arguments) {
  store::Selection selection{.tenant = arguments.text("--tenant").value_or("")};
  selection.most = TRY(arguments.integer("--limit", 1)).value_or(selection.most);
  const store::Review review = TRY(TRY(open_store(arguments, false))->review(selection));
  Json json = Json::object();
  std::string text;
  for (const auto* items : {&review.troubled, &review.confirmed}) {
    const bool is_trouble = items == &review.troubled;
    text +=
        cat(is_trouble ? "Refused, asked back or marked wrong:" : "\nMarked right:", items->empty() ? " none\n" : "\n");
    Json list = Json::array();
    for (const store::Review::Item& item : *items) {
      list.push(to_json(item));
      text += text_of(item);
    }
    json.set(is_trouble ? "troubled" : "confirmed", std::move(list));
  }
  TRY(arguments.has("--json") ? emit_json(json) : emit(text));
  return Exit::done;
}

Result<Exit> mark_answer(const Arguments& arguments) {
  const auto store = TRY(open_store(arguments, false));
  const store::Entry entry = TRY(logged_answer(*store, arguments.text("id").value_or("")));
  const bool is_right = arguments.text("mark") == "right";
  TRY(store->mark(entry.id, is_right, arguments.text("--comment").value_or("")));
  if (arguments.has("--json")) TRY(emit_json(Json::object({{"entry", entry.id}, {"right", is_right}})));
  return Exit::done;
}

Result<Exit> teach_mart(const Arguments& arguments) {
  const auto given = [&](const char* name) { return arguments.text(name).value_or(""); };
  teach::Lesson lesson{given("kind"),    given("name"),  given("--of"),
                       given("--table"), given("--sql"), given("--description")};
  const auto store =
      db::is_url(TRY(store_path(arguments))) || path_exists(TRY(store_path(arguments))) || arguments.has("--entry")
          ? TRY(open_store(arguments, false))
          : nullptr;
  if (arguments.has("--entry")) {
    const store::Entry entry = TRY(logged_answer(*store, given("--entry")));
    if (lesson.name.empty()) lesson.name = entry.question;
    if (lesson.sql.empty()) lesson.sql = entry.sql;
  }
  const std::string path = TRY(mart_path(arguments));
  const auto asked = store ? TRY(teach::asked_in(*store, {})) : std::vector<teach::Asked>();
  const teach::Proposal proposal = TRY(teach::propose(lesson, path, {.open = open_options(arguments)}, asked));
  const bool applies = arguments.has("--apply");
  if (applies) TRY(write_file(path, proposal.text));
  std::string text =
      cat(proposal.diff, "\nOf ", proposal.checked, " logged questions, it changes ", proposal.changes.size(), ".\n");
  for (const teach::Proposal::Change& change : proposal.changes)
    text += cat("  ", one_line(change.question), "\n    was: ", one_line(change.before),
                "\n    now: ", one_line(change.after), '\n');
  TRY(arguments.has("--json") ? emit_json(to_json(proposal).set("applied", applies)) : emit(text));
  tell(applies ? cat(one_line(path), " is saved") : "Nothing is saved until you add --apply.");
  return Exit::done;
}

const Registration review_command(88, [] {
  return Command{.name = "log review",
                 .summary = "List what was refused, asked back or marked, with the options that people picked",
                 .options = with_store_options({{"--tenant", "TENANT", "Only this tenant's"},
                                                {"-n,--limit", "N", "At most this many; 50 by default"}}),
                 .run = review_log};
});

const Registration mark_command(89, [] {
  return Command{
      .name = "log mark",
      .summary = "Mark a logged answer right or wrong",
      .examples = {"martlet log mark 1042 wrong --comment 'counts refunds'"},
      .options = with_store_options(
          {{.names = "id", .value = "ID", .help = "The entry", .required = true},
           {.names = "mark", .value = "MARK", .help = "What it was", .choices = {"right", "wrong"}, .required = true},
           {"--comment", "TEXT", "Why"}}),
      .run = mark_answer};
});

const Registration teach_command(90, [] {
  return Command{
      .name = "log teach",
      .summary = "Add to the mart file, and see which logged questions that changes",
      .examples = {"martlet log teach synonym takings --of revenue",
                   "martlet log teach segment big_orders --table orders --sql 'total > 500' --apply",
                   "martlet log teach verified --entry 1042"},
      .options = with_store_options(
          {{.names = "kind", .value = "KIND", .help = "What to add", .choices = teach::lesson_kinds, .required = true},
           {"name", "NAME", "The synonym, the segment's or metric's name, or the question"},
           {"--of", "NAME",
            "What a synonym means: a metric, table, table.column, table.column=value, segment or dimension"},
           {"--table", "TABLE", "The table of a segment or metric"},
           {"--sql", "SQL", "A segment's condition, a metric's aggregate, or a verified query"},
           {"--description", "TEXT", "Of a segment or metric"},
           {"--entry", "ID", "Take a verified question and its SQL from this entry"},
           {"--apply", "", "Save the change; without it, it is only shown"},
           {"--no-sandbox", "", "Run the embedded engines unconfined"}}),
      .run = teach_mart};
});

}  // namespace
}  // namespace martlet::cli
