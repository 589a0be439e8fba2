// The shapes of task and their English, read once from the files in data/. May be shared between threads.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"

namespace martlet::tasks {

using Words = std::vector<std::string>;
using Slots = std::map<std::string, std::string, std::less<>>;

// A kind of task. data/shapes.txt says how one is written.
struct Shape {
  std::string name;
  std::string difficulty;
  Words steps;  // of Drafter
  Words phrasings;
  bool look_alike = false;  // it has an answer, in words like those of a task that has none
};
const std::vector<Shape>& shapes();

// The lines of a section of data/phrases.txt; none if there is no such section.
const Words& phrases(std::string_view section);
bool listed(std::string_view section, std::string_view word);  // in a section that is a list of words

// Picks one of each <this|that>, and fills each {slot}; {a slot} comes with its article. What a slot holds is never
// read as a pattern.
std::string filled(std::string_view pattern, const Slots& slots, Random& random);
// The same, for any line of a section.
std::string say(std::string_view section, const Slots& slots, Random& random);

}  // namespace martlet::tasks
