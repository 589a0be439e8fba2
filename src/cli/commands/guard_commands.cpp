// `check` and `query`: a caller's own SQL, through the guard.
#include <algorithm>

#include "base/text.h"
#include "cli/batch.h"
#include "cli/context.h"
#include "cli/render/table.h"
#include "cli/render/verdict_text.h"
#include "platform/encoding.h"
#include "platform/files.h"
#include "sql/parser.h"

namespace martlet::cli {
namespace {

std::vector<Option> with_guard_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{.names = "--question", .value = "TEXT", .help = "What the SQL is meant to answer; informs the meaning checks"},
       {.names = "--strict", .help = "Refuse SQL that has any finding"},
       {.names = "--max-rows", .value = "N", .help = "The row limit, in place of the mart's"},
       {.names = "--approve", .help = "Say yes to reading what the role lists under `approve`"},
       batch_option()});
  return with_common_options(std::move(own));
}

// Borrows the question from `arguments`.
Result<guard::Options> guard_options(const Arguments& arguments) {
  guard::Options options{.strict = arguments.has("--strict"), .approved_by_person = arguments.has("--approve")};
  if (arguments.has("--question")) options.question = arguments.given.at("--question").back();
  if (const auto rows = TRY(arguments.integer("--max-rows", 1))) options.max_rows = *rows;
  return options;
}

// "SELECT * FROM notes.sql" is not a file, and "my queries/a.sql" is.
bool names_sql_file(const std::string& word) {
  return lower(word).ends_with(".sql") && (word.find_first_of(" \t\n") == std::string::npos || path_exists(word));
}

Result<std::string> read_sql_file(const std::string& path) { return read_text_file(path, max_input_bytes); }

Result<std::string> sql_of(const Arguments& arguments) {
  const auto words = arguments.all("sql");
  if (words.empty()) return bad_input("no SQL was given; pass it in quotes, or - to read standard input");
  if (words.size() > 1) return bad_input("the SQL must be one argument; put it in quotes");
  if (words.front() == "-") return read_input();
  return names_sql_file(words.front()) ? read_sql_file(words.front()) : words.front();
}

template <class Outcome>
Result<Exit> serve_batch(const Arguments& arguments, const guard::Options& options,
                         Outcome (tools::Session::*step)(std::string_view, const guard::Options&)) {
  if (arguments.has("sql")) return bad_input("--batch reads its requests from standard input, and takes no SQL");
  const auto reply = [&](const Request& request) {
    guard::Options own = options;
    if (!request.question.empty()) own.question = request.question;
    return tools::to_json((*request.session.*step)(request.sql, own), request.sql);
  };
  return run_batch(arguments, {.needs = "sql",
                               .failure = Json::object({{"allowed", false}}),
                               .reply = reply,
                               .is_quick = std::is_same_v<Outcome, guard::Verdict>});
}

struct Script {
  std::string path;
  std::string text;
};

// Makes the places of one statement's verdict count from the start of its file.
void shift(guard::Verdict& verdict, std::uint32_t offset) {
  const auto move = [&](sql::Span& span) { span = {span.begin + offset, span.end + offset}; };
  if (verdict.refusal) move(verdict.refusal->span);
  for (meaning::Finding& finding : verdict.findings) move(finding.span);
}

Result<Exit> lint(const Arguments& arguments, const guard::Options& options) {
  std::vector<Script> scripts;
  for (const std::string& path : arguments.all("sql")) scripts.push_back({path, TRY(read_sql_file(path))});
  const auto session = TRY(open_session(arguments));
  std::size_t statements = 0, refused = 0, findings = 0;
  for (const auto& [path, text] : scripts) {
    for (const sql::Span span : sql::split_statements(text, session->mart().dialect)) {
      auto verdict = session->check(std::string_view(text).substr(span.begin, span.end - span.begin), options);
      if (interrupted()) return Exit::interrupted;
      shift(verdict, span.begin);
      ++statements;
      refused += verdict.refusal ? 1 : 0;
      findings += verdict.findings.size();
      if (arguments.has("--json")) {
        TRY(emit_json(
            tools::to_json(verdict, text).set("file", path).set("statement_line", locate(text, span.begin).line)));
      } else {
        TRY(emit(lint_lines(verdict, text, path)));
      }
    }
  }
  tell(cat("statements: ", statements, ", refused: ", refused, ", findings: ", findings));
  return refused == 0 ? Exit::done : Exit::declined;
}

Result<Exit> check(const Arguments& arguments) {
  const guard::Options options = TRY(guard_options(arguments));
  if (arguments.has("--batch")) return serve_batch(arguments, options, &tools::Session::check);
  if (std::ranges::any_of(arguments.all("sql"), names_sql_file)) return lint(arguments, options);
  const std::string sql = TRY(sql_of(arguments));
  const auto session = TRY(open_session(arguments));
  const guard::Verdict verdict = session->check(sql, options);
  if (interrupted()) return Exit::interrupted;
  if (arguments.has("--json")) {
    TRY(emit_json(tools::to_json(verdict, sql)));
  } else {
    auto lines = check_lines(verdict);
    lines.append_range(problem_lines(verdict, sql));
    if (verdict.approved) lines.push_back("allowed; it would run as: " + one_line(verdict.approved->text()));
    TRY(emit(join(lines, "\n") + '\n'));
  }
  return verdict.approved ? Exit::done : Exit::declined;
}

// The rows alone go to standard output, and the rest after them, where it is seen.
Status show(const tools::QueryOutcome& outcome, std::string_view sql, TableFormat format) {
  if (outcome.succeeded()) TRY(emit(render(outcome.result, format)));
  if (outcome.verdict.refusal) std::ranges::for_each(check_lines(outcome.verdict), tell);
  std::ranges::for_each(problem_lines(outcome.verdict, sql), tell);
  if (outcome.result.truncated) tell(cut_notice(outcome.result) + "; --max-rows raises the limit");
  return {};
}

Result<Exit> query(const Arguments& arguments) {
  const guard::Options options = TRY(guard_options(arguments));
  if (arguments.has("--batch")) return serve_batch(arguments, options, &tools::Session::query);
  const std::string sql = TRY(sql_of(arguments));
  const auto session = TRY(open_session(arguments));
  const tools::QueryOutcome outcome = session->query(sql, options);
  if (interrupted()) return Exit::interrupted;
  TRY(arguments.has("--json") ? emit_json(tools::to_json(outcome, sql)) : show(outcome, sql, format_of(arguments)));
  if (!outcome.error) return outcome.verdict.approved ? Exit::done : Exit::declined;
  tell("martlet: " + outcome.error->describe());
  return Exit::failed;
}

const Registration check_command(40, [] {
  return Command{
      .name = "check",
      .summary = "Run the guard and the meaning checks on SQL, without running it",
      .examples = {"martlet check \"SELECT count(*) FROM orders\"",
                   "martlet check --strict --role analyst reports/*.sql", "martlet check --batch < requests.jsonl"},
      .options = with_guard_options(
          {{.names = "sql", .value = "SQL", .help = "A query, - for standard input, or .sql files", .repeats = true}}),
      .run = check};
});

const Registration query_command(30, [] {
  return Command{
      .name = "query",
      .summary = "Run SQL through the guard, and print its rows",
      .examples = {"martlet query \"SELECT state, count(*) FROM orders GROUP BY 1\"",
                   "martlet query --tenant 2 --format csv --max-rows 10000 report.sql > report.csv",
                   "echo '{\"sql\": \"SELECT 1\", \"tenant\": 2}' | martlet query --batch"},
      .options = with_guard_options(
          {{.names = "sql", .value = "SQL", .help = "A query, - for standard input, or a .sql file"}, format_option()}),
      .run = query};
});

}  // namespace
}  // namespace martlet::cli
