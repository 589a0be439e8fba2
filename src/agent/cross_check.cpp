#include "agent/cross_check.h"

#include <algorithm>
#include <utility>

#include "agent/checks/omissions.h"
#include "agent/consult.h"
#include "agent/declining.h"
#include "agent/offers.h"
#include "base/text.h"
#include "english/dialogue/row_outline.h"
#include "query/describe/describe.h"
#include "query/describe/names.h"
#include "query/resolve/resolve.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

using english::Option;
using tools::Answer;
using tools::Outcome;

constexpr std::size_t most_compared = 3;  // of the reader's readings
constexpr std::size_t most_offered = 5;

class CrossCheck {
 public:
  CrossCheck(Turn& turn, english::Reader& reader, Answer ruled, Response& response)
      : turn_(turn), session_(turn.session()), reader_(reader), ruled_(std::move(ruled)), response_(response) {}

  Answer settle() {
    if (!may_be_read_better()) return ruled_;
    const english::Readings readings = reader_.readings(turn_.question());
    needs_definition_ = readings.is_ambiguous;
    if (needs_definition_ && !may_find_definition()) return ruled_;
    values_ = readings.values;
    for (const Option& option : readings.options) {
      if (option.fit == Option::Fit::whole && ruled_.outcome == Outcome::clarify) rivals_.push_back(option);
    }

    turn_.record({.step = "hand_over", .detail = Json::object({{"because", ruled_.message}})});
    Meter meter(turn_);
    const english::Readings unread{.values = values_};
    Consulted model = needs_definition_ ? ask_with_tools(turn_, meter, unread) : ask_for_form(turn_, meter, unread);
    response_.fatal = meter.fatal();
    response_.engine = model.question ? Mode::form : Mode::agent;
    Answer answer = model.answer.outcome == Outcome::answered ? weigh(std::move(model)) : without_rows(model.answer);
    answer.cost = meter.cost();
    return answer;
  }

 private:
  // No model can know which period or unit a person meant. A refusal of SQL that the reader wrote is the guard's.
  [[nodiscard]] bool may_be_read_better() const {
    if (ruled_.outcome == Outcome::refused) return !is_barred(ruled_) && !needs_approval(ruled_) && ruled_.sql.empty();
    return ruled_.outcome == Outcome::clarify && std::ranges::all_of(ruled_.missing, [](const std::string& label) {
             return tools::is_among(label, " reading value column metric_definition ");
           });
  }

  bool may_find_definition() {
    return ruled_.missing == std::vector<std::string>{"metric_definition"} &&
           !reader_.ambiguous_word(turn_.question()) && (session_.has_documents() || !turn_.inquiry().hint.empty());
  }

  Answer overruled(Answer answer) {
    turn_.record({.step = "overrule", .detail = Json::object({{"missing", answer.missing}})});
    response_.engine = Mode::rules;
    return answer;
  }

  // The reader's choice of readings is of more use than a model's doubt or failure.
  Answer without_rows(const Answer& model) {
    if (is_barred(model) || needs_approval(model) || response_.fatal || turn_.cancelled()) return model;
    const bool says_the_same = model.outcome == ruled_.outcome && model.reason == ruled_.reason &&
                               model.missing == ruled_.missing && model.options.empty();
    if (rivals_.empty()) return says_the_same ? ruled_ : model;
    if (model.outcome == Outcome::failed) ruled_.notes.push_back("The model gave no reading. " + model.message);
    return overruled(ruled_);
  }

  Answer weigh(Consulted model) {
    if (const auto word = reader_.ambiguous_word(turn_.question())) return overruled(question_on(*word));
    const bool is_informed = model.read_documents || !turn_.inquiry().hint.empty();
    if (needs_definition_ && !is_informed) return overruled(ruled_);
    if (model.answer.sql.empty()) return model.answer;  // from documents alone
    if (auto agreed = agreement_with(model)) return *std::move(agreed);
    const std::string doubt = doubt_in(model, is_informed);
    const bool stands = doubt.empty() && (rivals_.empty() || needs_definition_ || !model.answer.citations.empty());
    turn_.record({.step = "cross_check", .detail = Json::object({{"agreed", false}, {"doubt", doubt}})});
    if (!stands) return choice_with(model);
    model.answer.notes.emplace_back(model_wrote_note);
    return model.answer;
  }

  Answer question_on(const std::string& ambiguous_word) {
    Answer answer = reader_.answer(ambiguous_word, not_run);
    for (std::string& option : answer.options) option = replace_all(turn_.question(), ambiguous_word, lower(option));
    return answer;
  }

  // Many wrong queries find nothing, so two that find nothing agree only if they are the same.
  std::optional<Answer> agreement_with(const Consulted& model) {
    const bool found_nothing = english::RowOutline(model.answer.result).empty;
    for (const Option& option : std::span(rivals_).first(std::min(rivals_.size(), most_compared))) {
      if (found_nothing && option.question != model.question) continue;
      Answer answer = tools::answer_question(session_, option.question, tools::Asker::person,
                                             [&](const std::string& sql) { return turn_.run(sql); });
      if (answer.outcome != Outcome::answered || !english::show_the_same_rows(answer.result, model.answer.result))
        continue;
      turn_.record(answer.trace);
      turn_.record({.step = "cross_check", .detail = Json::object({{"agreed", true}})});
      response_.engine = Mode::automatic;
      if (!model.answer.citations.empty()) return model.answer;
      answer.notes.insert_range(answer.notes.begin(), option.notes);
      answer.reading.emplace_back("a language model read the question too, and got the same rows");
      return answer;
    }
    return std::nullopt;
  }

  // Why the model's query should not be believed by itself; empty if the checks pass.
  [[nodiscard]] std::string doubt_in(const Consulted& model, bool is_informed) const {
    const Answer& answer = model.answer;
    if (!answer.findings.empty()) return answer.findings.front().message;
    if (is_informed) return "";
    if (english::RowOutline(answer.result).empty) return "it found nothing";
    const std::string omitted = omitted_by(model, turn_.question(), values_, session_);
    return omitted.empty() ? "" : cat("it leaves out ", in_quotes(omitted));
  }

  [[nodiscard]] std::string in_plain_words(const Consulted& model) const {
    if (model.question) return one_line(query::paraphrase(*model.question, session_.policy()));
    std::vector<std::string> columns;
    for (const std::string& name : model.answer.result.columns) columns.push_back(query::plain_words(name));
    const auto verdict = session_.check(model.answer.sql, {.meaning_checks = false, .approved_by_person = true});
    std::vector<std::string> tables;
    if (!verdict.approved) return "The model's own query";
    for (const bind::Slot slot : verdict.approved->bound().columns_read()) {
      const std::string table = query::plain_words(slot.relation->table->name);
      if (!std::ranges::contains(tables, table)) tables.push_back(table);
    }
    return one_line(cat("The model's own query, giving ", shortened(list_of(columns, "and"), 200),
                        tables.empty() ? "" : " from ", list_of(tables, "and")));
  }

  Answer choice_with(const Consulted& model) {
    Answer choice{.outcome = Outcome::clarify,
                  .missing = rivals_.empty() ? std::vector<std::string>{"reading"} : ruled_.missing};
    choice.message =
        rivals_.empty()
            ? "I am not sure that I understood. The first of these is a language model's reading. Do you mean it?"
            : "A language model and I read that differently. Which of these do you mean?";
    choice.options = ruled_.options;
    const std::string text = in_plain_words(model);
    std::erase(choice.options, text);
    const bool is_second = !rivals_.empty() && !choice.options.empty();
    choice.options.insert(choice.options.begin() + (is_second ? 1 : 0), text);
    choice.options.resize(std::min(choice.options.size(), most_offered));
    const std::string form = model.question ? query::form_text(query::form_of(*model.question, session_.policy())) : "";
    Offers::of(session_).add({turn_.question(), text, form, model.answer.sql});
    response_.engine = Mode::automatic;
    return choice;
  }

  Turn& turn_;
  tools::Session& session_;
  english::Reader& reader_;
  Answer ruled_;
  Response& response_;
  std::vector<Option> rivals_;  // the reader's readings that account for every word
  std::vector<english::FoundValue> values_;
  bool needs_definition_ = false;
};

}  // namespace

void cross_check(Turn& turn, english::Reader& reader, tools::Answer ruled, Response& response) {
  response.answer = CrossCheck(turn, reader, std::move(ruled), response).settle();
}

}  // namespace martlet::agent
