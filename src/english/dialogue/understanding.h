// What the reader makes of a question.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "english/parse/lattice.h"
#include "english/parse/search.h"
#include "english/readings.h"
#include "tools/answer_question.h"

namespace martlet::english {

struct Understanding {
  std::optional<BoundQuestion> question;  // the one reading, if there is no doubt about it
  std::vector<std::string> notes;
  const mart::Verified* verified = nullptr;
  // Otherwise a question back or a refusal, and the readings that go with it.
  tools::Answer reply;
  std::vector<Option> options;
  std::vector<FoundValue> values;
  bool is_ambiguous = true;  // of a question back: see Readings
};

// What the parts of the dialogue share, for one caller.
struct Listener {
  tools::Session& session;
  const Lexicon& lexicon;
  ValueSources values;
  const Weights& weights;
  Date today;
  bool may_run_readings = true;  // without their rows, close readings are taken to differ
};

Understanding refusal(std::string reason, std::string message);
Understanding question_back(std::string_view missing, std::string message);
// Adds it unless it cannot be answered or is there already.
void offer(const Listener& listener, Understanding& understanding, const BoundQuestion& question,
           std::vector<std::string> notes = {}, Option::Fit fit = Option::Fit::suggestion);

// refusals.cpp: questions that are turned away, or that open a conversation, whatever their grammar.
bool asks_for_a_change(const Tokens& tokens, const Lexicon& lexicon);
std::optional<Understanding> refuse_forecast(const Chart& chart, const Phrases& cover);
std::optional<Understanding> refuse_denied(const Chart& chart, const Phrases& cover);
// decision.cpp: the best reading if it is clearly ahead, and otherwise the best few.
Understanding decide(const Listener& listener, const Lattice& lattice);
std::string explain_decision(const Listener& listener, const Lattice& lattice);
// openers.cpp
std::optional<Understanding> answer_opener(const Listener& listener, const Tokens& tokens);
void offer_plain_questions(const Listener& listener, Understanding& understanding, std::vector<TableId> tables);
// The few-valued columns and the labelled parents that a table's rows can be broken down by, the nearest first.
std::vector<Field> dimensions_of(const Schema& schema, const JoinPaths& paths, TableId table);
// why.cpp
bool asks_why(const Tokens& tokens);
Understanding offer_breakdowns(const Listener& listener, const Chart& chart);
// follow_ups.cpp: the last question as a line amends it; nothing if the line is a question of its own.
std::optional<BoundQuestion> amended(const Listener& listener, const BoundQuestion& last, std::string_view line,
                                     bool replies);
// named_rows.cpp: a refusal, if the question gives the number of a row that the caller cannot see.
std::optional<Understanding> refuse_unseen_row(const Listener& listener, const BoundQuestion& question);

}  // namespace martlet::english
