#include "server/suggestions.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "query/tables.h"
#include "tools/visible.h"

namespace martlet::server {
namespace {

using Texts = std::vector<std::string>;

constexpr std::size_t most_offered = 8, most_of_one_kind = 4, most_rows = 60;
constexpr std::string_view by_month = " by month";
constexpr int most_questions_back = 2;
constexpr double search_ms = 3000, memory_ms = 300'000;

std::string words_of(std::string_view name) { return join(name_words(name), " "); }

// Something to ask about: a metric, a table's count, or a column's total.
struct Subject {
  std::string words;
  mart::TableId table = 0;
};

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
    const std::vector<Subject> subjects = this->subjects();
    for (std::size_t round = 0; round < most_of_one_kind; ++round) {
      for (std::size_t i = 0; i < subjects.size(); ++i) {
        const Texts forms = forms_of(subjects[i], i + round);
        questions.push_back(forms[(i + round) % forms.size()]);
      }
    }
    return questions;
  }

 private:
  [[nodiscard]] bool shown(mart::TableId table) const { return policy_.table_access(table) == bind::Access::visible; }
  [[nodiscard]] bool shown(mart::ColumnId id) const { return policy_.column_access(id) == bind::Access::visible; }

  [[nodiscard]] std::vector<Subject> subjects() const {
    std::vector<Subject> subjects;
    for (mart::MetricId id = 0; id < mart_.metrics.size() && subjects.size() < most_offered; ++id) {
      if (policy_.metric_access(id) != bind::Access::visible) continue;
      const auto tables = query::tables_of(id, mart_);
      if (!tables.empty()) subjects.push_back({words_of(mart_.metrics[id].name), tables.front()});
    }
    for (mart::TableId id = 0; id < mart_.tables.size() && subjects.size() < most_offered; ++id) {
      if (shown(id)) subjects.push_back({"number of " + words_of(mart_.tables[id].name), id});
    }
    return subjects;
  }

  [[nodiscard]] Texts forms_of(const Subject& subject, std::size_t turn) const {
    Texts groups, ranked, forms;
    for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
      if (!shown(id) || !query::leads_to(subject.table, id, mart_)) continue;
      const mart::Table& table = mart_.tables[id];
      if (id != subject.table && table.label && table.label->only_column() != key_column(id))
        ranked.push_back(words_of(table.name));
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        if (table.columns[i].values.size() > 1 && shown({id, i})) groups.push_back(words_of(table.columns[i].name));
      }
    }
    const bool timed = mart_.tables[subject.table].time.has_value();
    if (timed) forms.push_back(cat(subject.words, by_month));
    if (!groups.empty()) forms.push_back(cat(subject.words, " by ", groups[turn % groups.size()]));
    if (!ranked.empty()) forms.push_back(cat("top 5 ", ranked[turn % ranked.size()], " by ", subject.words));
    forms.push_back(timed ? subject.words + " last month" : subject.words);
    return forms;
  }

  [[nodiscard]] mart::ColumnId key_column(mart::TableId table) const {
    const auto& key = mart_.tables[table].key;
    return {table, key.empty() ? SIZE_MAX : key.front()};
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

}  // namespace martlet::server
