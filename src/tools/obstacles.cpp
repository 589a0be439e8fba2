#include "tools/obstacles.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/form/constructs.h"
#include "query/resolve/resolve.h"
#include "tools/documentation/visible.h"
#include "tools/sentence.h"

namespace martlet::tools {
namespace {

using metrics::Obstacle;

constexpr std::size_t most_units_offered = 12;

struct QuestionBack {
  std::string missing;
  std::string request;
  std::vector<std::string> options;
};

class QuestionsBack {
 public:
  QuestionsBack(query::Question form, Session& session, Asker asker)
      : form_(std::move(form)), session_(session), mart_(session.mart()), asker_(asker) {}

  [[nodiscard]] QuestionBack about_period() const {
    if (asker_ == Asker::tool) return {"time_window", "Give a period."};
    QuestionBack back{"time_window", "For which period?"};
    for (const char* period : {"last month", "this month", "last year", "year to date"}) {
      const bool is_open = form_.root.find("period") == nullptr;
      if (asker_ == Asker::person) back.options.emplace_back(period);
      if (asker_ == Asker::form && is_open)
        back.options.push_back(with("period", query::literal_node(std::string(period))));
    }
    return back;
  }

  [[nodiscard]] QuestionBack about_unit(mart::ColumnId column) const {
    const std::string& name = mart_.column(column).name;
    if (asker_ == Asker::tool)
      return {name, cat("Filter or group by ", mart_.full_name(column), '.'), units_in(column)};
    const query::Node field = query::name_node({mart_.tables[column.table].name, name});
    QuestionBack back{name, cat("In which ", query::plain_words(name), '?')};
    for (const std::string& unit : units_in(column)) {
      query::Node test = query::node_of(query::Construct::Kind::compare);
      test.add("field", field).add("value", query::literal_node(unit));
      back.options.push_back(asker_ == Asker::person ? "in " + unit : with("filters", std::move(test)));
    }
    back.options.push_back(asker_ == Asker::person ? "by " + query::plain_words(name) : with("groups", field));
    return back;
  }

  [[nodiscard]] QuestionBack about_path(const std::vector<mart::JoinId>& joins) const {
    std::vector<std::string> names;
    for (const mart::JoinId join : joins) {
      if (!policy::usable(session_.policy().join_access(join))) continue;
      names.push_back(asker_ == Asker::person
                          ? query::plain_words(query::join_name(join, mart_))
                          : query::form_text(query::name_node(query::Names(session_.policy()).shortest_name(join))));
    }
    if (asker_ == Asker::person) return {"column", cat("Ask again, naming one: ", list_of(names, "or"), '.')};
    return {"column", cat("Write via(FIELD, JOIN), or \"via JOIN\" inside has(), with ", list_of(names, "or"), '.'),
            asker_ == Asker::tool ? names : std::vector<std::string>()};
  }

 private:
  [[nodiscard]] std::string with(std::string_view key, query::Node part) const {
    query::Question settled = form_;
    settled.root.add(key, std::move(part));
    return as_question(settled);
  }

  [[nodiscard]] std::vector<std::string> units_in(mart::ColumnId column) const {
    if (!mart_.column(column).values.empty()) return visible_values(session_, column);
    return session_.values(column, most_units_offered).value_or(std::vector<std::string>());
  }

  query::Question form_;
  Session& session_;
  const mart::Mart& mart_;
  Asker asker_;
};

}  // namespace

Answer mistake_in_form(const Error& error, Asker asker) {
  // What follows the semicolon tells how to write the form.
  if (asker == Asker::person)
    return {Outcome::refused, sentence(error.message.substr(0, error.message.rfind("; "))), "unsupported"};
  const std::string text = query::located(error);
  return {Outcome::refused, asker == Asker::tool ? text : "The form has a mistake: " + text, std::string(invalid_form)};
}

Answer answer_to(const std::vector<Obstacle>& obstacles, const query::BoundQuestion& question, Session& session,
                 Asker asker) {
  const auto said = [&](const Obstacle& obstacle) {
    return asker == Asker::tool ? obstacle.message : sentence(obstacle.message);
  };
  if (obstacles.front().kind == Obstacle::Kind::access_denied)
    return {Outcome::refused, said(obstacles.front()), "access_denied"};
  const query::Question form = query::form_of(question, session.policy());
  const QuestionsBack questions(form, session, asker);
  Answer answer{.outcome = Outcome::clarify, .form = query::form_json(form)};
  for (const Obstacle& obstacle : obstacles) {
    QuestionBack back;
    switch (obstacle.kind) {
      case Obstacle::Kind::access_denied: return {Outcome::refused, said(obstacle), "access_denied"};
      case Obstacle::Kind::unsupported:
        return {.outcome = Outcome::refused, .message = said(obstacle), .reason = "unsupported", .form = answer.form};
      case Obstacle::Kind::missing_period: back = questions.about_period(); break;
      case Obstacle::Kind::missing_unit: back = questions.about_unit(*obstacle.column); break;
      case Obstacle::Kind::ambiguous_path: back = questions.about_path(obstacle.joins); break;
    }
    if (std::ranges::contains(answer.missing, back.missing)) continue;
    // A reply settles one thing at a time, and a call all at once.
    if (answer.missing.empty() || asker == Asker::tool) answer.options.append_range(back.options);
    answer.missing.push_back(std::move(back.missing));
    answer.message += cat(answer.message.empty() ? "" : " ", sentence(obstacle.message), ' ', back.request);
  }
  return answer;
}

}  // namespace martlet::tools
