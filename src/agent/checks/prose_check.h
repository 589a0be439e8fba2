// Holds a model's prose against what it was shown, before anyone reads it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/answer.h"

namespace martlet::agent {

inline constexpr std::size_t max_prose_bytes = 4000;

struct Evidence {
  std::string_view question;                      // with its hint
  const tools::Answer* query = nullptr;           // the rows that the answer shows, with their formats, SQL and reading
  std::span<const double> typed;                  // numbers that the SQL spelled out, and did not read from the data
  std::span<const retrieval::Section> retrieved;  // only those that are cited bear a figure out
  std::optional<Date> today;
};

struct ProseVerdict {
  std::vector<retrieval::Section> cited;
  std::vector<std::string> unknown_citations;
  std::vector<std::string> unsupported;  // figures and dates, as they were written
  std::vector<std::string> misplaced;    // clauses that give a figure to the wrong row or column, or go the wrong way
  bool too_long = false;

  [[nodiscard]] bool passed() const {
    return unknown_citations.empty() && unsupported.empty() && misplaced.empty() && !too_long;
  }
};

// A citation is a section's id, with or without square brackets.
ProseVerdict check_prose(std::string_view prose, const Evidence& evidence);

}  // namespace martlet::agent
