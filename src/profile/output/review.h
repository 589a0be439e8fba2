// The guesses in a mart file that would most change answers, in plain words, and a person's verdict on each.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "loading/mart.h"

namespace martlet::profile {

struct Guess {
  struct Edit {  // within one line of the file
    int line = 0;
    std::string old_text;
    std::string new_text;
  };
  struct Choice {
    std::string text;
    std::vector<Edit> edits;
  };
  std::string text;
  int line = 0;                 // the one that is marked "guess"
  int weight = 0;               // how much a mistake would change answers
  std::vector<Choice> choices;  // the first leaves it as it is
};

// Those on lines that are still marked "guess", the weightiest first. `mart` is loaded from `text`.
Result<std::vector<Guess>> guesses_in(const std::string& text, const mart::Mart& mart);
// The first few, and no more than two of a kind.
std::vector<std::string> main_guesses(const std::vector<Guess>& guesses);

struct Verdict {
  std::optional<std::size_t> choice;  // nothing leaves the guess for another time
  bool stop = false;
};
struct Reviewer {
  std::function<Result<Verdict>(const Guess&, std::size_t number, std::size_t of)> ask;
  std::function<void(std::string_view)> tell;
};

// The file's text with each choice made and its mark taken off. A choice that would keep the file from loading is not
// made.
Result<std::string> review(const std::string& text, const mart::Loaded& loaded, const Reviewer& reviewer);

// Up to three questions that the mart can answer, about its main table.
std::vector<std::string> questions_to_try(const mart::Mart& mart);

}  // namespace martlet::profile
