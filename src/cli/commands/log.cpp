// martlet log, log refused and log cases
#include "base/text.h"
#include "cli/options/store_options.h"
#include "cli/render/table.h"
#include "cli/render/terminal.h"
#include "teach/cases.h"

namespace martlet::cli {
namespace {

Result<std::string> since_of(const Arguments& arguments) {
  const auto given = arguments.text("--since");
  if (!given) return "";
  if (const auto time = Timestamp::parse(*given)) return store::time_of(std::max<std::int64_t>(time->utc_micros(), 0));
  const std::int64_t unit = given->ends_with('d') ? 86'400 : given->ends_with('h') ? 3600 : 60;
  const auto count = parse_integer(std::string_view(*given).substr(0, given->size() - 1));
  if (!count || *count < 0 || *count > 1'000'000 || !std::string_view("dhm").contains(given->back())) {
    return bad_input(cat("--since takes a date, a time, or an age such as 30m, 12h or 7d, not ", in_quotes(*given)));
  }
  return store::time_of(std::max<std::int64_t>(now_in("UTC").micros - (*count * unit * micros_per_second), 0));
}

Result<store::Selection> selection_of(const Arguments& arguments) {
  store::Selection selection{.name = arguments.text("--name").value_or(""),
                             .role = arguments.text("--role").value_or(""),
                             .tenant = arguments.text("--tenant").value_or(""),
                             .verdict = arguments.text("--verdict").value_or(""),
                             .since = TRY(since_of(arguments))};
  selection.most = TRY(arguments.integer("--limit", 1)).value_or(selection.most);
  return selection;
}

Result<std::vector<store::Entry>> entries_named(const Arguments& arguments) {
  const auto store = TRY(open_store(arguments, false));
  std::vector<store::Entry> entries;
  for (const std::string& word : arguments.all("id")) {
    const auto id = parse_integer(word);
    if (!id && !word.starts_with("F-")) return bad_input(cat("an entry's id is a whole number, not ", in_quotes(word)));
    auto found =
        TRY(store->entries(id ? store::Selection{.ids = {*id}} : store::Selection{.failure = word, .most = 1}));
    if (found.empty()) return bad_input(cat("the log has no entry ", word));
    entries.push_back(std::move(found.front()));
  }
  return entries;
}

std::string why(const store::Entry& entry) { return entry.missing.empty() ? entry.reason : join(entry.missing, ", "); }

std::string in_full(const store::Entry& entry) {
  std::string text;
  const Json json = to_json(entry);
  for (const auto& [name, value] : json.members()) {
    const std::string shown = value.text().empty() ? value.dump() : value.text();
    if (value.is_null() || shown == "[]") continue;
    // SQL keeps its lines, since a comment ends with one.
    for (std::string label = name; const std::string& line : split(shown, '\n')) {
      text += cat(label, std::string(11 - label.size(), ' '), one_line(line), '\n');
      label.clear();
    }
  }
  return text;
}

// A terminal's table has one short line for an entry; `log ID` and the other formats have the whole text.
std::string cell_of(const std::string& text, const Arguments& arguments) {
  constexpr std::size_t most_bytes = 120;
  return format_of(arguments) == TableFormat::table ? shortened(text, most_bytes) : text;
}

Result<Exit> show(const Arguments& arguments, const std::vector<Json>& lines, const ResultSet& table) {
  if (arguments.has("--json")) {
    for (const Json& line : lines) TRY(emit_json(line));
  } else {
    TRY(emit(render(table, format_of(arguments))));
  }
  return Exit::done;
}

Result<Exit> read_log(const Arguments& arguments) {
  const store::Selection selection = TRY(selection_of(arguments));
  const auto entries =
      TRY(arguments.has("id") ? entries_named(arguments) : TRY(open_store(arguments, false))->entries(selection));
  if (arguments.has("id") && !arguments.has("--json") && !arguments.has("--format")) {
    for (const store::Entry& entry : entries) TRY(emit((&entry == entries.data() ? "" : "\n") + in_full(entry)));
    return Exit::done;
  }
  std::vector<Json> lines;
  ResultSet table{.columns = {"id", "time", "name", "role", "tenant", "action", "verdict", "why", "rows", "asked"}};
  for (const store::Entry& entry : entries) {
    lines.push_back(to_json(entry));
    table.rows.push_back({entry.id, entry.time, entry.name, entry.caller.role.value_or(""),
                          entry.caller.tenant.value_or(""), entry.action, entry.verdict, why(entry),
                          static_cast<std::int64_t>(entry.rows),
                          cell_of(entry.question.empty() ? entry.sql : entry.question, arguments)});
  }
  if (!arguments.has("id") && !arguments.has("--limit") && entries.size() == selection.most) {
    tell(cat("These are the latest ", selection.most, " entries; --limit N shows more."));
  }
  return show(arguments, lines, table);
}

Result<Exit> refused(const Arguments& arguments) {
  const store::Selection selection = TRY(selection_of(arguments));
  std::vector<Json> lines;
  ResultSet table{.columns = {"times", "latest id", "verdict", "why", "question"}};
  for (const auto& [times, latest] : TRY(TRY(open_store(arguments, false))->most_refused(selection))) {
    lines.push_back(Json::object({{"times", times}, {"question", latest.question}, {"latest", to_json(latest)}}));
    table.rows.push_back({static_cast<std::int64_t>(times), latest.id, latest.verdict, why(latest),
                          cell_of(latest.question, arguments)});
  }
  return show(arguments, lines, table);
}

Result<Exit> cases(const Arguments& arguments) {
  if (!arguments.has("id") && !arguments.has("--confirmed")) return bad_input("name the entries, or give --confirmed");
  auto entries = TRY(entries_named(arguments));
  if (arguments.has("--confirmed")) {
    store::Review review = TRY(TRY(open_store(arguments, false))->review({.most = SIZE_MAX}));
    for (store::Review::Item& item : review.confirmed) entries.push_back(std::move(item.latest));
  }
  if (arguments.has("--sql") && entries.size() > 1) return bad_input("--sql is the gold of one entry, so name one");
  std::vector<eval::Case> made;
  made.reserve(entries.size());
  for (const store::Entry& entry : entries) made.push_back(TRY(teach::case_of(entry, arguments.text("--sql"))));
  if (const auto suite = arguments.text("--output")) {
    const std::size_t added = TRY(teach::add_to_suite(made, *suite));
    tell(cat("Added ", added, " of ", made.size(), " to ", one_line(*suite),
             added < made.size() ? ", which had the rest." : "."));
  } else {
    for (const eval::Case& item : made) TRY(emit_json(to_json(item)));
  }
  if (!arguments.has("--sql")) tell("Each case expects what happened then. Check that it was right.");
  return Exit::done;
}

std::vector<Option> with_filters(std::vector<Option> own, std::vector<std::string> verdicts) {
  own.insert(own.end(), {{"--name", "NAME", "Only this token's or subject's"},
                         {"--role", "ROLE", "Only this role's"},
                         {"--tenant", "TENANT", "Only this tenant's"},
                         {"--verdict", "VERDICT", "Only those that ended so", std::move(verdicts)},
                         {"--since", "WHEN", "From a date or time (UTC unless it has an offset), or an age: 12h, 7d"},
                         {"-n,--limit", "N", "At most this many; 50 by default"},
                         format_option()});
  return with_store_options(std::move(own));
}

const Registration read_command(85, [] {
  return Command{.name = "log",
                 .summary = "Read the audit log; with --json, an entry a line",
                 .examples = {"martlet log --tenant 7 --since 7d", "martlet log 1042"},
                 .options = with_filters(
                     {{.names = "id",
                       .value = "ID",
                       .help = "Entries to show in full, or the log id of a failure",
                       .repeats = true}},
                     {"answered", "clarify", "refused", "failed", "allowed", "approved", "denied", "reversed"}),
                 .run = read_log};
});

const Registration refused_command(86, [] {
  return Command{.name = "log refused",
                 .summary = "List the questions that were most often refused or asked back",
                 .options = with_filters({}, {"refused", "clarify"}),
                 .run = refused};
});

const Registration cases_command(87, [] {
  return Command{.name = "log cases",
                 .summary = "Turn entries of the log into suite cases",
                 .examples = {"martlet log cases 1042 1057 -o suite.jsonl"},
                 .options = with_store_options(
                     {{.names = "id", .value = "ID", .help = "The entries", .repeats = true},
                      {"--confirmed", "", "Those that people marked right"},
                      {"--sql", "SQL", "The gold query, for a question that should have been answered otherwise"},
                      {"-o,--output", "FILE", "A JSON Lines suite to add them to; otherwise they are printed"}}),
                 .run = cases};
});

}  // namespace
}  // namespace martlet::cli
