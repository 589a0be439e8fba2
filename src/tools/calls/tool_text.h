// The text that tools give a model. Data in it stands in JSON's quotes, on one line, so that no cell or document can
// pass for Martlet's own words.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/json.h"
#include "tools/answer.h"

namespace martlet::tools {

// JSON that reads back as the same value. Line separators, invisible characters and the "<" that opens a tag or a chat
// template's token are written as \u escapes.
std::string inert(const Json& data);
// The same for a sentence that may quote data, without quotes around it.
std::string inert_line(std::string_view text);

// The whole lines that fit, and a last one that counts the rest. Never longer than `bytes`.
std::string within(std::string text, std::size_t bytes);

// A line for each measure with a unit or a scale: "sales is in USD, stored as 100 to the unit".
std::vector<std::string> unit_notes(const Answer& answer);
// Findings first, then how it was read, then as many whole rows as fit; or the question back, refusal or failure.
std::string answer_text(const Answer& answer, std::size_t bytes);
// The answer's JSON without its trace and cost, which differ from one run to the next, and with its unit_notes.
Json answer_content(const Answer& answer);

}  // namespace martlet::tools
