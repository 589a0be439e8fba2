// martlet init: profiles a source and writes a mart file.
#include "profile/init.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "cli/context.h"
#include "cli/options/model_options.h"
#include "cli/prompt.h"
#include "ingest/options.h"
#include "loading/mart.h"
#include "platform/files.h"
#include "profile/output/review.h"
#include "profile/probe.h"

namespace martlet::cli {
namespace {

Result<profile::InitOptions> init_options(const Arguments& arguments) {
  const std::string path = arguments.text("--output").value_or("mart.yaml");
  profile::InitOptions options{.source = arguments.text("source").value_or(""),
                               .path = path == "-" ? "" : path,
                               .dbt = arguments.text("--dbt").value_or(""),
                               .ossie = arguments.text("--ossie").value_or(""),
                               .open = open_options(arguments),
                               .cancel = &interrupted()};
  options.checked_rows = TRY(arguments.integer("--sample", 1)).value_or(options.checked_rows);
  for (const std::string& setting : arguments.all("--read")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) return bad_input(cat("--read takes NAME=VALUE, not ", in_quotes(setting)));
    options.read[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  // Not $MARTLET_MODEL alone: nothing is sent unless it is asked for.
  if (arguments.has("--model")) options.model = TRY(open_model(arguments));
  return options;
}

// Before any work is done, since profiling can take minutes.
Status check_call(const Arguments& arguments, const profile::InitOptions& options) {
  if (is_folder(options.path)) return bad_input(cat(options.path, " is a folder; name a file with -o"));
  if (arguments.has("--review") && (options.path.empty() || arguments.has("--json"))) {
    return bad_input("--review asks questions and changes a file, so it goes with neither --json nor `-o -`");
  }
  if (arguments.has("--update")) {
    if (arguments.has("--force")) return bad_input("--update keeps the file and --force replaces it; give one of them");
    if (options.path.empty()) return bad_input("--update needs a file, not standard output");
    if (!options.read.empty())
      return bad_input("with --update, settings come from the file: write them under `files:`");
    return {};
  }
  if (options.source.empty()) return bad_input("name a source: a data file or folder, a database file, or a URL");
  if (options.path.empty() || !path_exists(options.path)) return {};
  if (absolute_path(options.path) == absolute_path(options.source)) {
    return bad_input(cat(options.path, " is the source itself; name another file with -o"));
  }
  if (arguments.has("--force")) return {};
  return bad_input(cat(options.path, " exists; give --update to merge changes into it, or --force to replace it"));
}

void report(const profile::Initialized& made, const std::string& path, bool updated) {
  for (const std::string& item : made.left_out) tell(cat("not carried over: ", item));
  for (const std::string& change : made.changes) tell(change);
  for (const std::string& secret : made.secrets) {
    tell(cat("the file holds no password: set ", secret, " to it, as it is written in the URL"));
  }
  if (path.empty()) return;
  if (updated && made.changes.empty()) {
    tell(cat(path, " is up to date"));
    return;
  }
  const auto counted = [](std::size_t count, std::string_view noun) {
    return profile::counted(static_cast<std::int64_t>(count), noun);
  };
  tell(cat(updated ? "updated " : "wrote ", path, ": ", counted(made.tables, "table"), ", ",
           counted(made.joins, "join"), ", ", counted(made.metrics, "metric"), "; review the lines marked \"guess\""));
}

// A word as a shell takes it.
std::string for_shell(const std::string& text) {
  const auto is_plain = [](char c) {
    return is_ascii_letter(c) || is_digit(c) || std::string_view("_-./").contains(c);
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return text.find_first_of("\"$`\\!") == std::string::npos ? cat('"', text, '"')
                                                            : cat('\'', replace_all(text, "'", "'\\''"), '\'');
}

void suggest(const profile::Initialized& made, const std::string& path, bool reviewed) {
  const std::string mart = path == "mart.yaml" ? "" : cat(" --mart ", for_shell(path));
  if (!made.guesses.empty() && !reviewed) {
    tell("");
    tell("The guesses that would most change answers:");
    for (const std::string& guess : made.guesses) tell(cat("  - ", guess));
    tell(cat("Confirm or change them with: martlet init --review", mart));
  }
  if (made.questions.empty()) return;
  tell("");
  tell("Try:");
  for (const std::string& question : made.questions)
    tell(one_line(cat("  martlet ask", mart, ' ', for_shell(question))));
}

Result<profile::Verdict> ask_about(Prompt& prompt, const profile::Guess& guess, std::size_t number, std::size_t of) {
  tell("");
  tell(cat(number, " of ", of, ": ", guess.text));
  for (std::size_t at = 0; at < guess.choices.size(); ++at)
    tell(one_line(cat("  ", at + 1, ". ", guess.choices[at].text)));
  while (const std::optional<InputLine> line = TRY(prompt.next())) {
    const std::string reply = lower(trim(line->text));
    if (reply == "q" || reply == "quit") break;
    if (reply == "s" || reply == "skip") return profile::Verdict{};
    if (reply.empty() || reply == "y" || reply == "yes") return profile::Verdict{0};
    if ((reply == "n" || reply == "no") && guess.choices.size() == 2) return profile::Verdict{1};
    const std::int64_t choice = parse_integer(reply).value_or(0);
    if (choice >= 1 && choice <= std::ssize(guess.choices)) return profile::Verdict{choice - 1};
    tell(cat("Type a number from 1 to ", guess.choices.size(), ", s to skip, or q to stop."));
  }
  return profile::Verdict{.stop = true};
}

Status review_file(const profile::InitOptions& options) {
  const std::string text = TRY(read_file(options.path));
  loading::LoadOptions load{.open = options.open};
  if (!options.source.empty()) load.source = options.source;
  const mart::Loaded loaded = TRY(loading::load_mart_text(text, options.path, load));
  Prompt prompt;
  bool asked = false;
  const auto ask = [&](const profile::Guess& guess, std::size_t number, std::size_t of) {
    if (!std::exchange(asked, true)) tell("Type a number, or Enter for the first. s skips one, and q saves and stops.");
    return ask_about(prompt, guess, number, of);
  };
  const std::string reviewed = TRY(profile::review(text, loaded, {ask, tell}));
  if (reviewed != text) TRY(write_file(options.path, reviewed));
  tell(!asked ? cat(options.path, " has no guesses left to review")
              : cat(options.path, reviewed == text ? " is unchanged" : " is saved"));
  return {};
}

Json init_summary(const profile::Initialized& made, const std::string& path) {
  return Json::object({{"path", path.empty() ? Json() : Json(path)},
                       {"tables", made.tables},
                       {"joins", made.joins},
                       {"metrics", made.metrics},
                       {"not_carried_over", made.left_out},
                       {"changes", made.changes},
                       {"environment", made.secrets},
                       {"guesses", made.guesses},
                       {"questions", made.questions},
                       {"text", path.empty() ? Json(made.text) : Json()}});
}

Result<Exit> run_init(const Arguments& arguments) {
  const profile::InitOptions options = TRY(init_options(arguments));
  const bool updating = arguments.has("--update");
  const bool reviewing = arguments.has("--review");
  if (reviewing && !updating && options.source.empty() && path_exists(options.path) && !arguments.has("--json")) {
    TRY(review_file(options));
    return Exit::done;
  }
  TRY(check_call(arguments, options));
  const profile::Initialized made = TRY(updating ? profile::update(options) : profile::init(options));
  if (!options.path.empty() && (!updating || !made.changes.empty())) TRY(write_file(options.path, made.text));
  report(made, options.path, updating);
  if (reviewing) TRY(review_file(options));
  if (!options.path.empty() && !arguments.has("--json")) suggest(made, options.path, reviewing);
  if (arguments.has("--json")) {
    TRY(emit_json(init_summary(made, options.path)));
  } else if (options.path.empty()) {
    TRY(emit(made.text));
  }
  return Exit::done;
}

Command describe_init() {
  std::vector<std::string> settings;
  for (const ingest::ReadSetting& setting : ingest::read_settings()) settings.emplace_back(setting.name);
  Command command{
      "init",
      "Profile a source and write a mart file that works as it is",
      {"martlet init sales.csv", "martlet init exports/ -o shop.yaml --read date_order=dmy",
       "martlet init warehouse.duckdb --dbt analytics/", "martlet init --review", "martlet init --update"},
      with_model_options(
          {{"source", "SOURCE",
            "A data file or folder, a DuckDB or SQLite file, postgresql://…, mysql://… or trino://…"},
           {"-o,--mart,--output", "FILE", "The file to write (default mart.yaml), or - for standard output"},
           {"--force", "", "Replace the file if it exists"},
           {"--update", "", "Merge the source's changes into the file, keeping your edits and comments"},
           {"--review", "", "Confirm or change the file's guesses, one at a time"},
           {"--model", "NAME", "Draft descriptions and synonyms with this model, as openai:NAME or anthropic:NAME"},
           {.names = "--read",
            .value = "NAME=VALUE",
            .help = cat("How to read data files: ", list_of(settings, "or")),
            .repeats = true},
           {"--dbt", "DIR", "Take descriptions, tests and metrics from a built dbt project"},
           {"--ossie", "FILE", "Take tables, joins and metrics from an Apache Ossie (Open Semantic Interchange) file"},
           {"--sample", "ROWS", "Check a larger table's key and joins on this many rows (default 20000000)"},
           {"--json", "", "Print a summary as JSON"},
           {"--no-sandbox", "", "Run the embedded engines unconfined"}}),
      run_init};
  std::erase_if(command.options, [](const Option& option) {
    return option.names.starts_with("--embeddings") || option.names == "--tool-calls";
  });
  return command;
}

const Registration init_command(20, describe_init);

}  // namespace
}  // namespace martlet::cli
