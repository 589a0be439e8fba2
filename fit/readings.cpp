// readings WEIGHTS: for each line of JSON on standard input, with a `mart`, a caller and a `question`, prints the
// question's readings with their features and their SQL. fit.py fits the weights to them.
#include <iostream>
#include <map>
#include <memory>
#include <string>

#include "base/text.h"
#include "db/drivers/writer.h"
#include "db/source.h"
#include "db/worker/connection.h"
#include "english/parse/lattice.h"
#include "english/parse/search.h"
#include "loading/workspace.h"
#include "platform/files.h"
#include "tools/answer_question.h"
#include "tools/read_form.h"

namespace martlet::english {
namespace {

constexpr std::size_t most_readings = 12;

struct Asker {
  Asker(std::shared_ptr<tools::Session> own, const WordNet& wordnet, std::string_view weights_text)
      : session(std::move(own)),
        weights(weights_text, kind_of(session->mart())),
        lexicon(session->policy(), wordnet),
        listed(ValueIndex::listed(lexicon.schema, *session)),
        values(lexicon.schema, *session) {}
  std::shared_ptr<tools::Session> session;
  Weights weights;
  Lexicon lexicon;
  ValueIndex listed;
  Values values;
};

std::string outline(const Chart& chart, const Phrases& phrases) {
  std::string text;
  for (const Phrase* phrase : phrases) {
    const std::string_view words = chart.typed(phrase->first, phrase->last);
    if (phrase->kind == Kind::glue && phrase->glue < Glue::light_verb) {
      text += cat(words, ' ');
      continue;
    }
    text += cat('[', words, ':', phrase->kind == Kind::glue ? name_of(phrase->glue) : phrase->role());
    if (phrase->table) text += cat(' ', chart.mart.tables[*phrase->table].name);
    if (!phrase->fields.empty() && column_of(phrase->field())) text += cat('.', chart.schema.name_of(phrase->field()));
    text += "] ";
  }
  return text;
}

Result<Json> answer(Asker& asker, const std::string& question) {
  const Date today = TRY(asker.session->today());
  const double start = monotonic_ms();
  const Lattice lattice =
      TRY(lattice_of(question, tokenize(question), asker.lexicon, {asker.listed, asker.values}, asker.weights, today));
  const Effort effort;
  const auto covers = best_covers(*lattice.chart, effort.covers);
  const auto readings = readings_of(*lattice.chart, covers, effort);
  const double ms = monotonic_ms() - start;
  Json list = Json::array();
  Json rejected = Json::array();
  for (const Reading& reading : readings) {
    if (list.items().size() == most_readings) break;
    const auto compiled = tools::prepare_question(*asker.session, reading.question, tools::Asker::person);
    if (!compiled && (compiled.error().reason == "unsupported" || compiled.error().reason == tools::invalid_form)) {
      if (list.items().empty() && rejected.items().size() < 2)
        rejected.push(outline(*lattice.chart, reading.phrases) + compiled.error().message);
      continue;
    }
    const Evidence evidence = reading.all_evidence();
    std::vector<std::string> features;
    for (const Feature& feature : evidence.features) features.push_back(feature.name());
    list.push(Json::object(
        {{"sql", compiled ? compiled->compiled.sql : ""},
         {"cost", evidence.cost},
         {"score", reading.score},
         {"features", join(features, "\t")},
         {"barred", !reading.unexplained.empty() || !reading.doubt.empty() || !compiled || reading.is_denied()},
         {"outline", outline(*lattice.chart, reading.phrases)}}));
  }
  return Json::object({{"readings", list},
                       {"kind", std::string(name_of(kind_of(asker.session->mart())))},
                       {"ms", ms},
                       {"rejected", rejected},
                       {"cover", covers.empty() ? "" : outline(*lattice.chart, covers[0].phrases)}});
}

// Gold may be a form, or read views that the mart does not list.
Json rows_of(tools::Workspace& workspace, Asker& asker, const Json& request) {
  if (const std::string gold = request["sql"].text(); gold.starts_with(tools::form_prefix)) {
    const auto form = tools::read_form(*asker.session, gold.substr(tools::form_prefix.size()), tools::Asker::form);
    const tools::Answer given = form ? tools::answer_question(*asker.session, *form, tools::Asker::form) : form.error();
    if (given.outcome != tools::Outcome::answered) std::cerr << gold << ": " << given.message << '\n';
    return Json::object({{"rows", Json::of(given.result.rows)}});
  }
  const tools::QueryOutcome outcome = asker.session->query(request["sql"].text(), {.meaning_checks = false});
  if (outcome.succeeded()) return Json::object({{"rows", Json::of(outcome.result.rows)}});
  const auto unguarded =
      request["gold"].is_true() ? workspace.unguarded_database().run(request["sql"].text(), {}) : bad_input("");
  return unguarded ? Json::object({{"rows", Json::of(unguarded->rows)}}) : Json::object();
}

Status load(const std::string& script, const std::string& database) {
  const auto writer = TRY(db::open_writer(database));
  return writer->execute(TRY(read_file(script)));
}

Status run(const std::string& weights_path) {
  const std::string weights = TRY(read_file(weights_path));
  std::string open_for;
  std::shared_ptr<tools::Workspace> workspace;
  std::unique_ptr<Asker> asker;
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = TRY(Json::parse(line));
    if (const std::string key = request["mart"].text() + request["caller"].dump();
        key != std::exchange(open_for, key)) {
      policy::Caller caller;
      if (request["caller"].has("role")) caller.role = request["caller"]["role"].text();
      if (request["caller"].has("tenant")) caller.tenant = request["caller"]["tenant"].text();
      for (const auto& [name, value] : request["caller"]["attrs"].members()) caller.attributes[name] = value.text();
      workspace = TRY(loading::open_workspace(request["mart"].text()));
      asker = std::make_unique<Asker>(TRY(workspace->session(caller)), *TRY(WordNet::installed()), weights);
    }
    const Json reply =
        request.has("sql") ? rows_of(*workspace, *asker, request) : TRY(answer(*asker, request["question"].text()));
    std::cout << reply.dump() << '\n' << std::flush;
  }
  return {};
}

}  // namespace
}  // namespace martlet::english

int main(int count, char** arguments) {
  martlet::db::run_worker_if_asked(count, arguments);
  const martlet::Status done = count == 2 ? martlet::english::run(arguments[1])
                               : count == 4
                                   ? martlet::english::load(arguments[2], arguments[3])
                                   : martlet::bad_input("usage: readings WEIGHTS, or readings --load SCRIPT DATABASE");
  if (!done) std::cerr << done.error().describe() << '\n';
  return done ? 0 : 2;
}
