#include "agent/briefing.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/reader.h"
#include "tools/documentation/relevance.h"
#include "tools/memo.h"

namespace martlet::agent {
namespace {

using tools::Documentation;

// A model that reasons needs thousands. In a small context, the prompt comes first.
std::size_t reply_tokens(std::size_t context) {
  constexpr std::size_t most = 16'000, prompt = 24'000;
  return std::min(most, std::max(context / 8, context - std::min(context, prompt)));
}

Result<tools::Memo::Kept> remembered(tools::Session& session, const tools::DocumentationOptions& options) {
  const auto make = [&]() -> Result<tools::Memo::Kept> {
    return std::make_shared<const Documentation>(TRY(tools::document(session, options)));
  };
  auto* memo = dynamic_cast<tools::Memo*>(&session);
  if (memo == nullptr) return make();
  std::string key = cat("briefing ", std::to_underlying(options.level), options.values_in ? "" : " with values");
  for (const mart::TableId table : options.values_in.value_or(std::vector<mart::TableId>())) key += cat(' ', table);
  return memo->recall(key, make);
}

Result<Briefing> part_of(const Documentation& whole, const tools::Relevance& relevance, std::size_t budget,
                         const Rendering& render) {
  const auto part = relevance.most_that_fits(
      whole, [&](const Documentation& kept) { return tools::estimate_tokens(render(kept)) <= budget; });
  if (!part) return bad_input(cat("not one table fits in ", budget, " tokens; raise --max-context"));
  return Briefing{render(*part), false, std::make_shared<const Documentation>(*part)};
}

std::string hint_of(const Turn& turn) {
  return repair_utf8(turn.inquiry().hint.substr(0, english::max_question_bytes));
}

}  // namespace

// Values cost queries, so those of all tables are read only where nearly all can be told.
Result<Briefing> briefing_for(const Turn& turn, const Rendering& render) {
  constexpr std::size_t least_tokens_a_column = 8;
  tools::Session& session = turn.session();
  const tools::Level level = turn.settings().level;
  const std::size_t context = turn.settings().max_context;
  const std::size_t budget = std::min(context * 2 / 5, (context - reply_tokens(context)) * 16 / 35);
  const std::string topic = said_by_person(turn);
  const auto outline = TRY(remembered(session, {.level = level, .values_in = std::vector<mart::TableId>()}));
  std::size_t columns = 0;
  for (const Documentation::Table& table : outline->tables) columns += table.columns.size();
  if (columns * least_tokens_a_column > budget) {
    const tools::Relevance relevance(session.policy(), *outline, topic);
    std::vector<mart::TableId> candidates;
    for (const Documentation::Table& table : outline->tables) {
      if (relevance.may_keep(table.id)) candidates.push_back(table.id);
    }
    return part_of(*TRY(remembered(session, {.level = level, .values_in = candidates})), relevance, budget, render);
  }
  const auto whole = TRY(remembered(session, {.level = level}));
  if (std::string text = render(*whole); tools::estimate_tokens(text) <= budget)
    return Briefing{std::move(text), true, whole};
  return part_of(*whole, tools::Relevance(session.policy(), *whole, topic), budget, render);
}

llm::Request request_with(const Turn& turn, std::string_view instructions, const Briefing& told,
                          std::string_view extra) {
  llm::Request request{.system = cat(trim(instructions), told.is_whole ? cat("\n\n", trim(told.text)) : ""),
                       .max_tokens = static_cast<int>(reply_tokens(turn.settings().max_context)),
                       .seed = turn.inquiry().seed};
  std::string text =
      told.is_whole ? "" : cat("The parts of the database that bear on the question:\n\n", told.text, '\n');
  text += extra;
  if (!turn.earlier().empty()) text += cat("The question before: ", turn.earlier(), '\n');
  if (!turn.inquiry().hint.empty()) text += cat("Hint: ", hint_of(turn), '\n');
  request.messages.push_back({.text = cat(text, "Question: ", turn.question())});
  return request;
}

Result<llm::Request> first_request(const Turn& turn, std::string_view instructions, std::string extra) {
  if (turn.settings().level != tools::Level::full) extra += cat("Today is ", TRY(turn.session().today()).text(), ".\n");
  return request_with(turn, instructions, TRY(briefing_for(turn, tools::to_markdown)), extra);
}

std::string said_by_person(const Turn& turn) { return cat(turn.question(), '\n', turn.earlier(), '\n', hint_of(turn)); }

}  // namespace martlet::agent
