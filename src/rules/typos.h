// Slips of the fingers. Nothing is corrected unless exactly one reading is near.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/lexicon.h"
#include "rules/values.h"

namespace martlet::rules {

// The words of the mart and of the grammar that this one may be a slip for, one for each stem.
std::vector<std::string> words_near(std::string_view word, const Lexicon& lexicon);

struct NearValue {
  std::string key;
  bool slip = false;  // letters swapped, doubled or dropped; another letter may well make another name
};
// The keys one edit from this one. It costs a hash look-up for each edit, however many values there are.
std::vector<NearValue> values_near(const std::string& key, std::span<const ValueIndex* const> indexes);

}  // namespace martlet::rules
