// The stages in their order, from a question's text to an answer.
#include "rules/reader.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/names.h"
#include "rules/engine.h"
#include "rules/grammar.h"
#include "rules/named_rows.h"
#include "rules/nouns.h"
#include "rules/output.h"
#include "rules/scan.h"
#include "rules/screen.h"
#include "tools/sentence.h"
#include "tools/visible.h"

namespace martlet::rules {
namespace {

using tools::sentence;

// Past these, a question is no longer one that the grammar reads, and its cost would grow with the square.
constexpr std::size_t most_tokens = 400;
constexpr std::size_t most_suggestions = 3;

// A question without its politeness, punctuation and plurals.
std::string gist_of(const Tokens& tokens) {
  std::string gist;
  for (const Token& token : tokens) {
    const CueEntry* entry = english::cue(token.text);
    const bool idle = entry ? entry->cue == Cue::filler || entry->cue == Cue::list : token.kind == Token::Kind::sign;
    if (!idle) gist += token.stem + ' ';
  }
  return gist;
}

Done check_dates(const Scene& scene, const Phrases& phrases) {
  for (const Phrase& phrase : phrases) {
    if (!phrase.when) continue;
    if (phrase.when->impossible)
      return ask_back("time_window", cat("There is no such period as ", scene.said(phrase), ". Which do you mean?"), {},
                      scene.extent_of(phrase));
    if (phrase.when->unclear.empty()) continue;
    std::vector<std::string> days;
    for (const Date day : phrase.when->unclear) days.push_back(day.text());
    if (!phrase.when->ends.empty() || phrase.last - phrase.first > 1) days.clear();
    return ask_back("time_window",
                    cat("In ", scene.said(phrase), ", which number is the month? Dates as YYYY-MM-DD leave no doubt."),
                    days, scene.extent_of(phrase));
  }
  return {};
}

tools::Answer answer_from(const Doubt& doubt) {
  tools::Answer answer{doubt.outcome, doubt.message, doubt.reason, doubt.missing, doubt.options};
  answer.form = doubt.form;
  return answer;
}

std::unexpected<Doubt> doubt_from(const tools::Answer& answer) {
  return std::unexpected(
      Doubt{answer.outcome, answer.message, answer.reason, answer.missing, answer.options, std::nullopt, answer.form});
}

// A verified question has SQL, and no form.
tools::Answer verified_answer(const metrics::Compiled& verified, const tools::Runner& run) {
  tools::Answer answer = run(verified.sql);
  answer.reading = verified.reading;
  if (answer.outcome == tools::Outcome::answered) answer.message = tools::describe_result(answer.result, {});
  return answer;
}

OrDoubt<Plan> plan_for(Scene& scene, Clauses& clauses) {
  scene.anchor = choose_anchor(scene, clauses.main);
  for (std::size_t item = 0; !scene.anchor && item < clauses.output.size(); ++item)
    scene.anchor = choose_anchor(scene, clauses.output[item]);
  TRY(read_clause(scene, clauses.main, clauses.notes));
  Draft draft = TRY(gather(scene, std::move(clauses.main), clauses.notes));
  adopt_output(scene, clauses, draft);
  TRY(cast_roles(scene, draft));
  TRY(link_tables(scene, draft));
  Plan plan = TRY(assemble(scene, draft));
  TRY(apply_output(scene, clauses, draft, plan));
  TRY(apply_notes(scene, draft.notes, plan));
  return plan;
}

OrDoubt<Date> today_of(tools::Session& session) {
  const Result<Date> today = session.today();
  if (!today) return std::unexpected(Doubt{tools::Outcome::failed, sentence(today.error().message)});
  return *today;
}

}  // namespace

Reader::Reader(std::shared_ptr<tools::Session> session)
    : session_(std::move(session)),
      terrain_(session_->policy()),
      lexicon_(terrain_),
      listed_(ValueIndex::listed(terrain_, *session_)),
      values_(terrain_, *session_) {
  for (const mart::Verified& verified : terrain_.mart().verified)
    verified_.push_back(gist_of(tokenize(verified.question)));
}

OrDoubt<Phrases> Reader::phrases_of(Scene& scene) {
  const Date today = TRY(today_of(*session_));
  Phrases phrases = TRY(scan(scene, today, listed_, values_));
  settle_cues(scene, phrases);
  return phrases;
}

std::pair<Scene, Phrases> Reader::scan_only(std::string_view words) {
  Scene scene{terrain_, lexicon_, words, tokenize(words)};
  Phrases phrases = scene.tokens.size() > most_tokens ? Phrases{} : phrases_of(scene).value_or(Phrases{});
  return {std::move(scene), std::move(phrases)};
}

OrDoubt<Reading> Reader::read(std::string_view question) {
  if (question.size() > max_question_bytes)
    return refuse("unsupported", cat("A question may be at most ", max_question_bytes, " bytes long."));
  if (const std::string& why = terrain_.policy().turned_away(); !why.empty())
    return refuse("access_denied", sentence(why));
  if (!is_utf8(question) || question.contains('\0')) return refuse("unsupported", "The question is not UTF-8 text.");
  Scene scene{terrain_, lexicon_, question, tokenize(question)};
  if (scene.tokens.size() > most_tokens)
    return refuse("unsupported", cat("A question may have at most ", most_tokens, " words and signs."));
  const std::string gist = verified_.empty() ? "" : gist_of(scene.tokens);
  for (std::size_t i = 0; i < verified_.size(); ++i) {
    const mart::Verified& verified = terrain_.mart().verified[i];
    if (verified_[i] != gist || !tools::is_visible(*session_, verified)) continue;
    return Reading{
        {.compiled = {.sql = verified.sql, .reading = {"the verified answer to " + in_quotes(verified.question)}}},
        true};
  }
  TRY(screen_writes(scene));
  Phrases phrases = TRY(phrases_of(scene));
  TRY(screen_phrases(scene, phrases));
  TRY(check_dates(scene, phrases));
  Clauses clauses = split_clauses(scene, std::move(phrases));
  OrDoubt<Plan> plan = plan_for(scene, clauses);
  if (!plan &&
      (plan.error().reason == "unsupported" || std::ranges::contains(plan.error().missing, "metric_definition")))
    TRY(screen_hints(scene));
  query::BoundQuestion query = TRY(std::move(plan)).query;

  auto prepared = tools::prepare_question(*session_, query, tools::Asker::person);
  if (!prepared && clauses.notes.all_time && !query.period &&
      std::ranges::contains(prepared.error().missing, "time_window")) {
    query.period = Period{};
    prepared = tools::prepare_question(*session_, query, tools::Asker::person);
  }
  if (!prepared) return doubt_from(prepared.error());
  TRY(check_named_rows(query, terrain_, *session_));
  for (metrics::ResultColumn& column : prepared->compiled.columns) {
    const auto is_share = [&](const Measure& measure) {
      return measure.name == column.name && column.name == "share" && !measure.times_100;
    };
    if (std::ranges::any_of(query.measures, is_share)) column.format = mart::Format::percent;
  }
  prepared->compiled.reading.insert_range(prepared->compiled.reading.begin(), scene.remarks);
  for (const std::string& remark : scene.remarks) {
    if (remark.starts_with("read ")) prepared->compiled.notes.push_back(cat("I ", remark, '.'));
  }
  return Reading{*std::move(prepared)};
}

// The question without what was not understood, then plain questions about what it named. Each is tried first.
std::vector<std::string> Reader::nearest_questions(std::string_view question) {
  std::vector<std::string> candidates;
  const auto [scene, phrases] = scan_only(question.size() > max_question_bytes || !is_utf8(question) ? "" : question);
  std::vector<std::string> understood;
  std::vector<TableId> tables;
  for (const Phrase& phrase : phrases) {
    if (!phrase.is_any({Phrase::Kind::unknown, Phrase::Kind::literal}) && !phrase.is_any({Cue::stop, Cue::soft}))
      understood.push_back(scene.typed(phrase));
    for (const Sense& sense : phrase.senses) tables.push_back(sense.table);
  }
  while (!understood.empty() && english::cue(lower(understood.back()))) understood.pop_back();
  if (phrases.has(Phrase::Kind::unknown) && !understood.empty()) candidates.push_back(one_line(join(understood, " ")));
  const mart::Mart& mart = terrain_.mart();
  for (TableId table = 0; table < mart.tables.size(); ++table) tables.push_back(table);
  for (const TableId table : tables) {
    for (std::size_t id = 0; id < mart.metrics.size(); ++id) {
      if (terrain_.table_of(Measure{Measure::Named{id}}) != table ||
          terrain_.policy().metric_access(id) != bind::Access::visible)
        continue;
      candidates.push_back(query::plain_words(mart.metrics[id].name) + (mart.tables[table].time ? " by month" : ""));
      break;
    }
    if (terrain_.policy().table_access(table) == bind::Access::visible)
      candidates.push_back("how many " + query::plural_words(mart.tables[table].name));
    if (candidates.size() > most_suggestions * 4) break;
  }
  std::vector<std::string> answerable;
  for (const std::string& candidate : candidates) {
    if (answerable.size() < most_suggestions && !std::ranges::contains(answerable, candidate) && read(candidate))
      answerable.push_back(candidate);
  }
  return answerable;
}

std::optional<Extent> Reader::ambiguous_word(std::string_view question) const {
  if (terrain_.mart().ambiguous.empty() || question.size() > max_question_bytes || !is_utf8(question)) return {};
  const Tokens tokens = tokenize(question);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    for (std::size_t length = std::min(Lexicon::longest_name, tokens.size() - at); length > 0; --length) {
      Senses senses = lexicon_.find(std::span(tokens).subspan(at, length));
      if (length == 1) std::erase_if(senses, [](const Sense& sense) { return sense.fit != Fit::exact; });
      if (senses.empty()) continue;
      const std::size_t first = std::exchange(at, at + length - 1);
      if (std::ranges::contains(senses, Sense::Kind::ambiguity, &Sense::kind))
        return Extent{tokens[first].extent.begin, tokens[at].extent.end};
      break;
    }
  }
  return std::nullopt;
}

tools::Answer Reader::answer(std::string_view question) {
  return answer(question, [&](const std::string& sql) { return tools::answer_with(*session_, sql, question); });
}

tools::Answer Reader::answer(std::string_view question, const tools::Runner& run) {
  const double start = monotonic_ms();
  const OrDoubt<Reading> reading = read(question);
  tools::TraceStep step{.step = "read", .ms = monotonic_ms() - start, .detail = Json::object({{"engine", "rules"}})};
  tools::Answer answer = !reading               ? answer_from(reading.error())
                         : reading->is_verified ? verified_answer(reading->compiled, run)
                                                : tools::answer_prepared(*session_, *reading, run);
  if (reading) step.detail.set("reading", answer.reading);
  if (!reading && (answer.reason == "unsupported" || answer.reason == "out_of_scope") &&
      question.size() <= max_question_bytes)
    answer.options = nearest_questions(question);
  answer.trace.insert(answer.trace.begin(),
                      {{.actor = tools::TraceStep::Actor::human, .step = "question"}, std::move(step)});
  return answer;
}

}  // namespace martlet::rules
