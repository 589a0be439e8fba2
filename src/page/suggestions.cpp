#include "page/suggestions.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "page/topics.h"
#include "query/describe/names.h"
#include "tools/documentation/visible.h"

namespace martlet::page {
namespace {

using Texts = std::vector<std::string>;

constexpr std::size_t most_offered = 8, most_of_one_kind = 4, most_rows = 60;
constexpr std::string_view by_month = " by month";
constexpr int most_questions_back = 2;
constexpr double search_ms = 3000, memory_ms = 300'000;

class Candidates {
 public:
  explicit Candidates(tools::Session& session) : session_(session), policy_(session.policy()), mart_(session.mart()) {}

  // Each subject starts at another form of question, and each round moves it on, so that the first few differ in both.
  [[nodiscard]] Texts all() const {
    Texts questions;
    for (const mart::Verified& verified : mart_.verified) {
      if (questions.size() < most_of_one_kind / 2 && tools::is_visible(session_, verified))
        questions.push_back(verified.question);
    }
    const std::vector<Subject> subjects = subjects_for(policy_, most_offered);
    for (std::size_t round = 0; round < most_of_one_kind; ++round) {
      for (std::size_t i = 0; i < subjects.size(); ++i) {
        const Texts forms = forms_of(subjects[i], i + round);
        questions.push_back(forms[(i + round) % forms.size()]);
      }
    }
    return questions;
  }

 private:
  [[nodiscard]] Texts forms_of(const Subject& subject, std::size_t turn) const {
    Texts groups, ranked, forms;
    for (const auto& [words, field] : groupings_for(subject.table, policy_)) {
      const auto* entity = std::get_if<query::Field::Entity>(&field.target);
      if (entity != nullptr) ranked.push_back(query::plain_words(mart_.tables[entity->table].name));
      if (entity == nullptr) groups.push_back(words);
    }
    const bool timed = mart_.tables[subject.table].time.has_value();
    if (timed) forms.push_back(cat(subject.words, by_month));
    if (!groups.empty()) forms.push_back(cat(subject.words, " by ", groups[turn % groups.size()]));
    if (!ranked.empty()) forms.push_back(cat("top 5 ", ranked[turn % ranked.size()], " by ", subject.words));
    forms.push_back(timed ? subject.words + " last month" : subject.words);
    return forms;
  }

  tools::Session& session_;
  const policy::Policy& policy_;
  const mart::Mart& mart_;
};

bool is_worth_showing(const tools::Answer& answer) {
  const auto holds_something = [](const Row& row) { return !is_null(row.back()) && to_double(row.back()) != 0.0; };
  return answer.outcome == tools::Outcome::answered && answer.findings.empty() && !answer.result.truncated &&
         answer.result.rows.size() <= most_rows && std::ranges::any_of(answer.result.rows, holds_something);
}

// A question back, as for a period or a currency, is settled by its first option. A trend wants more than a month.
std::string reply_to(const agent::Response& response) {
  const Texts& options = response.answer.options;
  const auto long_period = std::ranges::find_if(options, [](const std::string& text) { return text.contains("year"); });
  return response.question.contains(by_month) && long_period != options.end() ? *long_period : options.front();
}

std::optional<std::string> answerable(std::string question, const std::shared_ptr<tools::Session>& session,
                                      agent::Assistant& assistant, const std::atomic<bool>& cancel) {
  agent::Inquiry inquiry{.question = std::move(question), .mode = agent::Mode::rules, .cancel = &cancel};
  for (int asked_back = 0; asked_back <= most_questions_back; ++asked_back) {
    agent::Response response = assistant.respond(inquiry, session);
    if (is_worth_showing(response.answer)) return std::move(response.question);
    if (response.answer.outcome != tools::Outcome::clarify || response.answer.options.empty()) break;
    inquiry.question = reply_to(response);
    inquiry.conversation = std::move(response.conversation);
  }
  return std::nullopt;
}

}  // namespace

Texts Suggestions::of(const std::shared_ptr<tools::Session>& session, agent::Assistant& assistant,
                      const std::atomic<bool>& cancel) {
  const policy::Caller& caller = session->policy().caller();
  const double start = monotonic_ms();
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(found_, [&](const auto& entry) { return start - entry.second.at_ms > memory_ms; });
    if (const auto known = found_.find(caller); known != found_.end()) return known->second.questions;
  }
  Texts questions;
  for (std::string& candidate : Candidates(*session).all()) {
    if (questions.size() == most_offered || cancel || monotonic_ms() - start > search_ms) break;
    auto question = answerable(std::move(candidate), session, assistant, cancel);
    if (question && !std::ranges::contains(questions, *question)) questions.push_back(*std::move(question));
  }
  const std::scoped_lock lock(mutex_);
  if (!cancel && !questions.empty()) found_[caller] = {start, questions};
  return questions;
}

}  // namespace martlet::page
