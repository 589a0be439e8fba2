// What the mart's names, values and metrics say about a query and its question.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "meaning/addends.h"
#include "meaning/analysis.h"

namespace martlet::meaning {

// Whether a name or a sentence holds one of these lower-case words.
bool has_word(std::string_view text, std::initializer_list<std::string_view> words);
// Whether a column's name says that it holds a date, or a part of one.
bool names_a_period(std::string_view name);
// Whether two words are forms of one: "shipped" and "shipping".
bool same_stem(std::string_view a, std::string_view b);
// Whether a question holds every word of a phrase, in some form.
bool mentions(std::string_view question, std::string_view phrase);
bool mentions(std::string_view question, const mart::Named& named);  // by its name or a synonym

// 'a', 'b' or 'c', cut short if there are many.
std::string quoted_list(const std::vector<std::string>& values, std::string_view conjunction);

// Whether a column is on the many side of a declared join.
bool is_foreign_key(const mart::Mart& mart, mart::ColumnId column);
// Whether an aggregate computes a metric's `sql`, or has it as an addend. The metric's `where` is not looked at.
bool computes(Analysis& analysis, const Site& aggregate, const mart::Aggregation& metric);

}  // namespace martlet::meaning
