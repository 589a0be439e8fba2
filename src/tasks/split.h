// Which split a template or a value belongs to. Each depends on its argument alone, never on a seed, a caller or the
// data. A task is made only if its template and all its values agree, so the splits share none of either.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/date.h"
#include "query/bound_question.h"

namespace martlet::tasks {

enum class Split : std::uint8_t { train, eval };
std::string_view name_of(Split split);

// A query with each text and number blanked.
std::string template_of(std::string_view sql);

Split split_of_template(std::string_view blanked);  // a quarter are eval's
Split split_of_value(std::string_view value);       // a third are, whatever their case and accents
// For a month, quarter or year. Two in five are eval's, in runs, so that each split has neighbours to compare.
Split split_of_period(Date start, query::TimeGrain grain);

}  // namespace martlet::tasks
