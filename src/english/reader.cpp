#include "english/reader.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/dialogue/understanding.h"
#include "query/describe/describe.h"
#include "query/resolve/resolve.h"
#include "sql/rules/names.h"
#include "tools/documentation/visible.h"
#include "tools/memo.h"
#include "tools/read_form.h"
#include "tools/sentence.h"

namespace martlet::english {
namespace {

constexpr std::size_t most_tokens = 400;
constexpr std::size_t longest_chain = 12;  // of lines in brackets

const Wording politeness(
    "please|kindly|hi|hello|hey|thanks|the|a|an|our|my|me|us|tell|show|list|give|can|could|you|,|.|:");

// A question without its politeness and punctuation. All else could matter.
std::string gist_of(const Tokens& tokens) {
  std::string gist;
  for (const Token& token : tokens) {
    if (!politeness.has(token) || token.shouted || (token.capital && token.text != "i")) gist += token.text + ' ';
  }
  return gist;
}

Understanding failure_of(const Error& error) {
  return {.reply = {tools::Outcome::failed, tools::sentence(error.message)}};
}

std::string chained(std::string_view last, std::string_view line) { return cat(last, " (", line, ')'); }

// "revenue (by month)" gives "revenue" and "by month".
std::optional<std::pair<std::string_view, std::string_view>> unchained(std::string_view question) {
  int depth = 0;
  for (std::size_t at = question.size(); question.ends_with(')') && at-- > 1;) {
    depth += question[at] == ')' ? 1 : question[at] == '(' ? -1 : 0;
    if (depth > 0) continue;
    if (question[at - 1] != ' ') break;
    return std::pair(question.substr(0, at - 1), question.substr(at + 1, question.size() - at - 2));
  }
  return std::nullopt;
}

// Brackets that do not pair would hide where a line starts.
std::string chainable(std::string_view line) {
  return std::ranges::count(line, '(') == std::ranges::count(line, ')')
             ? std::string(line)
             : replace_all(replace_all(line, "(", "["), ")", "]");
}

// The option that a line picks: itself, its number, or a part that only it has.
std::optional<std::string> option_for(const Conversation& conversation, std::string_view line) {
  const auto& options = conversation.options;
  if (auto numbered = conversation.option_numbered(line)) return numbered;
  if (std::ranges::contains(options, line)) return std::string(line);
  const auto holds = [&](const std::string& option) {
    return cat(' ', fold(option), ' ').contains(cat(' ', fold(line), ' '));
  };
  return conversation.pending && std::ranges::count_if(options, holds) == 1
             ? std::optional(*std::ranges::find_if(options, holds))
             : std::nullopt;
}

struct SessionReader final : tools::Memo::Attachment {
  explicit SessionReader(tools::Session& session) : reader(session) {}
  [[nodiscard]] std::size_t bytes() const override { return reader.bytes(); }
  Reader reader;
};

class ReaderEngine final : public tools::Engine {
 public:
  tools::Answer ask(std::string_view question, const std::shared_ptr<tools::Session>& session) override {
    return reader_of(session)->answer(question);
  }
};

}  // namespace

class Reader::State {
 public:
  explicit State(tools::Session& own) : session(own), wordnet(WordNet::installed()) {
    if (!wordnet) return;
    lexicon.emplace(session.policy(), **wordnet);
    listed.emplace(ValueIndex::listed(lexicon->schema, session));
    values.emplace(lexicon->schema, session);
    for (const mart::Verified& entry : session.mart().verified) gists.push_back(gist_of(tokenize(entry.question)));
  }

  std::expected<Listener, Understanding> listener_for(std::string_view question) {
    const auto refuse = [](std::string message) { return std::unexpected(refusal("unsupported", std::move(message))); };
    if (question.size() > max_question_bytes)
      return refuse(cat("A question may be at most ", max_question_bytes, " bytes long."));
    if (const std::string& why = session.policy().turned_away(); !why.empty())
      return std::unexpected(refusal("access_denied", tools::sentence(why)));
    if (!is_utf8(question) || question.contains('\0')) return refuse("The question is not UTF-8 text.");
    if (!wordnet) return std::unexpected(failure_of(wordnet.error()));
    const Result<Date> today = session.today();
    if (!today) return std::unexpected(failure_of(today.error()));
    return Listener{session, *lexicon, {*listed, *values}, Weights::fitted(kind_of(session.mart())), *today};
  }

  static std::expected<Lattice, Understanding> lattice_for(const Listener& listener, std::string_view question,
                                                           Tokens tokens) {
    if (tokens.size() > most_tokens)
      return std::unexpected(
          refusal("unsupported", cat("A question may have at most ", most_tokens, " words and signs.")));
    return lattice_of(question, std::move(tokens), listener.lexicon, listener.values, listener.weights, listener.today)
        .transform_error(failure_of);
  }

  Understanding understand(std::string_view question, std::size_t depth = 0, bool may_run_readings = true) {
    auto listener = listener_for(question);
    if (!listener) return listener.error();
    listener->may_run_readings = may_run_readings;
    if (const auto parts = depth < longest_chain ? unchained(question) : std::nullopt) {
      if (auto understanding =
              continued(*listener, understand(parts->first, depth + 1, may_run_readings), parts->second))
        return *std::move(understanding);
    }
    if (question.starts_with(tools::form_prefix)) {
      auto form = tools::read_form(session, question.substr(tools::form_prefix.size()), tools::Asker::form);
      return form ? Understanding{*std::move(form)} : Understanding{.reply = form.error()};
    }
    Tokens tokens = tokenize(question);
    const std::string gist = gists.empty() ? "" : gist_of(tokens);
    for (std::size_t i = 0; i < gists.size(); ++i) {
      if (gists[i] == gist && tools::is_visible(session, session.mart().verified[i]))
        return {.verified = &session.mart().verified[i]};
    }
    if (asks_for_a_change(tokens, *lexicon))
      return refusal("write_request", "That asks for a change to the data, and Martlet only reads.");
    if (auto opener = answer_opener(*listener, tokens)) return *std::move(opener);
    const bool why = asks_why(tokens);
    const auto lattice = lattice_for(*listener, question, std::move(tokens));
    if (!lattice) return lattice.error();
    return why ? offer_breakdowns(*listener, *lattice->chart) : decide(*listener, *lattice);
  }

  // What a line makes of the question before it: one of its options, or its form amended.
  static std::optional<Understanding> continued(const Listener& listener, const Understanding& last,
                                                std::string_view line) {
    for (const Option& option : last.options) {
      if (chainable(option.text) == line) return Understanding{option.question, option.notes};
    }
    const bool pending = !last.question && last.reply.outcome == tools::Outcome::clarify && !last.options.empty();
    if (!last.question && !pending) return std::nullopt;
    auto question = amended(listener, pending ? last.options[0].question : *last.question, line, pending);
    if (!question) return std::nullopt;
    if (!pending) return Understanding{std::move(question)};
    // A reply settles a doubt only if every reading comes to the same with it.
    Understanding still = question_back(last.reply.missing[0], last.reply.message);
    for (const Option& option : last.options) {
      if (const auto other = amended(listener, option.question, line, true)) offer(listener, still, *other);
    }
    const auto has_its_figures = [&](const Option& other) {
      return other.question.measures == still.options[0].question.measures;
    };
    const bool defined = last.reply.missing[0] == "metric_definition" && !still.options.empty() &&
                         std::ranges::all_of(still.options, has_its_figures);
    const bool settled =
        (still.options.size() == 1 || defined) && (last.options.size() > 1 || last.reply.missing[0] == "time_window");
    return settled ? Understanding{still.options[0].question} : still;
  }

  std::expected<tools::Prepared, tools::Answer> prepare(std::string_view question, Understanding& understanding) {
    if (understanding.verified != nullptr) {
      return tools::Prepared{
          .compiled = {.sql = understanding.verified->sql,
                       .reading = {"the verified answer to " + in_quotes(understanding.verified->question)}}};
    }
    if (understanding.question) {
      auto prepared = tools::prepare_question(session, *understanding.question, tools::Asker::person);
      if (!prepared) return prepared;
      if (auto unseen = refuse_unseen_row(*listener_for(question), *understanding.question))
        return std::unexpected(unseen->reply);
      prepared->compiled.notes.insert_range(prepared->compiled.notes.begin(), understanding.notes);
      return prepared;
    }
    for (const Option& option : understanding.options) understanding.reply.options.push_back(option.text);
    return std::unexpected(understanding.reply);
  }

  tools::Session& session;
  Result<const WordNet*> wordnet;
  std::optional<Lexicon> lexicon;
  std::optional<ValueIndex> listed;
  std::optional<Values> values;
  std::vector<std::string> gists;  // of the mart's verified questions
};

Reader::Reader(tools::Session& session) : state_(std::make_unique<State>(session)) {}
Reader::~Reader() = default;

std::size_t Reader::bytes() const {
  return state_->lexicon ? state_->lexicon->names.bytes() + state_->lexicon->schema.bytes() + state_->listed->bytes() +
                               state_->values->bytes()
                         : 0;
}

std::expected<tools::Prepared, tools::Answer> Reader::read(std::string_view question) {
  Understanding understanding = state_->understand(question);
  return state_->prepare(question, understanding);
}

tools::Answer Reader::answer(std::string_view question, const tools::Runner& run) {
  const double start = monotonic_ms();
  Understanding understanding = state_->understand(question);
  auto prepared = state_->prepare(question, understanding);
  tools::TraceStep step{.step = "read", .ms = monotonic_ms() - start, .detail = Json::object({{"engine", "rules"}})};
  const tools::Runner plainly = [&](const std::string& sql) {
    return tools::answer_with(state_->session, sql, question);
  };
  tools::Answer answer = !prepared ? prepared.error()
                         : understanding.verified != nullptr
                             ? (run ? run : plainly)(prepared->compiled.sql)
                             : tools::answer_prepared(state_->session, *prepared, run ? run : plainly);
  if (understanding.verified != nullptr) {
    answer.reading = prepared->compiled.reading;
    if (answer.outcome == tools::Outcome::answered) answer.message = tools::describe_result(answer.result, {});
  }
  if (prepared) step.detail.set("reading", answer.reading);
  answer.trace.insert(answer.trace.begin(),
                      {{.actor = tools::TraceStep::Actor::human, .step = "question"}, std::move(step)});
  return answer;
}

std::string Reader::whole_question(const Conversation& conversation, std::string_view line) {
  if (line.size() > max_question_bytes || !is_utf8(line)) return std::string(line);
  const auto option = option_for(conversation, trim(line));
  if (option && option->starts_with(tools::form_prefix)) return *option;
  const std::string& last = option ? conversation.offered_for : conversation.last;
  const std::string said = chainable(option ? *option : trim(line));
  const auto listener = state_->listener_for(line);
  const auto understanding =
      listener && !last.empty() ? State::continued(*listener, state_->understand(last), said) : std::nullopt;
  if (!understanding) return option.value_or(std::string(line));
  if (understanding->question) {
    std::string plain = one_line(query::paraphrase(*understanding->question, state_->session.policy()));
    if (state_->understand(plain).question == understanding->question) return plain;
  }
  const std::string chain = chained(last, said);
  const bool too_long =
      chain.size() > max_question_bytes / 2 || std::cmp_greater_equal(std::ranges::count(chain, '('), longest_chain);
  return too_long && understanding->question
             ? tools::as_question(query::form_of(*understanding->question, state_->session.policy()))
             : chain;
}

bool Reader::is_sure_of(std::string_view question) {
  Understanding found = state_->understand(question, 0, false);
  if (!found.notes.empty() || (!found.question && found.verified == nullptr)) return false;
  const auto prepared = state_->prepare(question, found);
  return prepared && state_->session.check(prepared->compiled.sql, {.meaning_checks = false}).approved;
}

Readings Reader::readings(std::string_view question) {
  Understanding found = state_->understand(question);
  if (found.question) found.options = {{"", *found.question, found.notes, Option::Fit::whole}};
  return {std::move(found.options), std::move(found.values),
          found.is_ambiguous && found.reply.outcome == tools::Outcome::clarify};
}

std::string Reader::explain(std::string_view question) {
  const auto listener = state_->listener_for(question);
  const auto lattice =
      listener.and_then([&](const Listener& one) { return State::lattice_for(one, question, tokenize(question)); });
  return lattice ? explain_decision(*listener, *lattice) : lattice.error().reply.message + '\n';
}

std::optional<std::string> Reader::ambiguous_word(std::string_view question) {
  if (state_->session.mart().ambiguous.empty()) return std::nullopt;
  const auto lattice = state_->listener_for(question).and_then(
      [&](const Listener& one) { return State::lattice_for(one, question, tokenize(question)); });
  std::optional<std::string> word;
  for (const Phrase* phrase : lattice ? best_covers(*lattice->chart, Effort().covers).front().phrases : Phrases()) {
    phrase->walk([&](const Phrase& part) {
      if (part.topic == "ambiguous" && part.parts.empty()) word = lattice->chart->typed(part.first, part.last);
    });
  }
  return word;
}

std::optional<std::string> Conversation::option_numbered(std::string_view line) const {
  const std::int64_t number = parse_integer(line).value_or(0);
  return number >= 1 && number <= std::ssize(options) ? std::optional(options[number - 1]) : std::nullopt;
}

void Conversation::add(const std::string& question, const tools::Answer& answer) {
  options = answer.options;
  offered_for = question;
  pending = answer.outcome == tools::Outcome::clarify;
  if (pending || answer.outcome == tools::Outcome::answered) last = question;
}

std::shared_ptr<Reader> reader_of(const std::shared_ptr<tools::Session>& session) {
  return {session, &dynamic_cast<tools::Memo&>(*session).attached<SessionReader>(*session).reader};
}

std::unique_ptr<tools::Engine> make_engine() { return std::make_unique<ReaderEngine>(); }

}  // namespace martlet::english
