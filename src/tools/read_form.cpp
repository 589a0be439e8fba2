#include "tools/read_form.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "query/form/constructs.h"
#include "query/resolve/resolve.h"
#include "query/tables.h"
#include "sql/printer.h"
#include "tools/documentation/visible.h"
#include "tools/obstacles.h"
#include "tools/sentence.h"

namespace martlet::tools {
namespace {

constexpr std::size_t most_values_searched = 5000;
constexpr std::size_t most_values_checked = 64;

// As a person's reader looks values up, so that a form and a question in English find the same rows.
class SessionValues final : public query::StoredValues {
 public:
  explicit SessionValues(Session& session) : session_(session) {}

  std::optional<bool> holds(mart::ColumnId column, std::string_view listed_value) override {
    return is_visible(session_, column, listed_value);
  }

  std::vector<std::string> spellings(mart::ColumnId column, std::string_view text) override {
    auto [entry, is_new] = columns_.try_emplace(column);
    Column& known = entry->second;
    if (is_new) {
      const auto held = session_.values(column, most_values_searched);
      known.is_cut = held && held->size() == most_values_searched;
      for (const std::string& value : held.value_or(std::vector<std::string>()))
        known.by_folded[fold(value)].push_back(value);
    }
    if (!known.is_cut) return known.by_folded[fold(text)];
    return ++searches_ > most_searches ? std::vector<std::string>() : search(column, text);
  }

 private:
  static constexpr int most_searches = 16;
  struct Column {
    std::map<std::string, std::vector<std::string>> by_folded;
    bool is_cut = false;
  };

  std::vector<std::string> search(mart::ColumnId column, std::string_view text) {
    const mart::Mart& mart = session_.mart();
    const std::string name = sql::identifier(mart.column(column).name, mart.dialect);
    const QueryOutcome outcome = session_.query(
        cat("SELECT DISTINCT ", name, " FROM ", sql::identifier(mart.tables[column.table].name, mart.dialect),
            " WHERE lower(", name, ") = lower(", mart.dialect.quote_text(text), ") ORDER BY 1"),
        {.meaning_checks = false});
    std::vector<std::string> found;
    for (const Row& row : outcome.result.rows) found.push_back(to_text(row.front()));
    return found;
  }

  Session& session_;
  std::map<mart::ColumnId, Column> columns_;
  int searches_ = 0;
};

// The guard looks for a misspelt value once a result is empty, which it is not where other values match.
std::vector<meaning::Finding> misspellings(const query::BoundQuestion& question, Session& session) {
  const mart::Mart& mart = session.mart();
  std::vector<meaning::Finding> findings;
  if (const auto set = mart.findings.find("unknown_value");
      set != mart.findings.end() && set->second == mart::Severity::off)
    return findings;
  for (const query::Filter& filter : question.filters) {
    const auto* test = std::get_if<query::Filter::OneOf>(&filter.test);
    if (test == nullptr || (test->values.size() == 1 && !filter.negated)) continue;
    const auto column = query::column_of(test->field, mart);
    if (!column || mart.column(*column).type != Type::text || !mart.column(*column).values.empty()) continue;
    const auto held = session.values(*column, most_values_searched);
    if (!held || held->size() == most_values_searched) continue;
    for (const Value& value : test->values | std::views::take(most_values_checked)) {
      const std::string text = to_text(value);
      auto near = std::ranges::contains(*held, text) ? std::vector<std::string>() : nearest(text, *held);
      if (!near.empty())
        findings.push_back(
            {"unknown_value", cat(mart.full_name(*column), " does not hold ", enclosed(text, '\'')), std::move(near)});
    }
  }
  return findings;
}

// Puts something else in place of the name that stands at `place`.
void replace_at(query::Node& node, const Place& place, const query::Node& other) {
  const Place& own = node.place;
  if (!node.name.empty() && own.file == place.file && own.line == place.line && own.column == place.column) {
    node = other;
    return;
  }
  for (std::vector<query::Node>& arguments : node.arguments) {
    for (query::Node& argument : arguments) replace_at(argument, place, other);
  }
}

}  // namespace

std::expected<query::BoundQuestion, Answer> read_form(Session& session, const Json& form, Asker asker) {
  using Kind = query::FormError::Kind;
  const Result<query::Question> written = query::question_from(form);
  if (!written) return std::unexpected(mistake_in_form(written.error(), asker));
  const Result<Date> today = session.today();
  if (!today) return std::unexpected(Answer{Outcome::failed, sentence(today.error().message)});
  SessionValues stored(session);
  auto question = query::resolve(*written, session.policy(), *today, &stored);
  if (question) return *std::move(question);
  const auto& [error, kind, missing] = question.error();
  if (kind == Kind::invalid) return std::unexpected(mistake_in_form(error, asker));
  if (kind == Kind::denied)
    return std::unexpected(
        Answer{Outcome::refused, asker == Asker::tool ? error.message : sentence(error.message), "access_denied"});
  Answer answer{.outcome = Outcome::clarify, .message = error.message, .missing = {missing}};
  for (const std::string& choice : error.suggestions) {
    query::Question settled = *written;
    const auto parsed = query::question_from(Json::object({{"metrics", choice}}));
    if (!parsed) continue;
    replace_at(settled.root, error.place, parsed->root.at("metrics"));
    answer.options.push_back(asker == Asker::form ? as_question(settled) : choice);
  }
  return std::unexpected(std::move(answer));
}

void add_misspellings(Answer& answer, const query::BoundQuestion& question, Session& session) {
  if (answer.outcome == Outcome::answered && answer.findings.empty()) answer.findings = misspellings(question, session);
}

Answer answer_form(Session& session, const Json& form, const Runner& run) {
  const auto question = read_form(session, form, Asker::form);
  return question ? answer_question(session, *question, Asker::form, run) : question.error();
}

}  // namespace martlet::tools
