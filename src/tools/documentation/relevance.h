// Cuts the documentation of a large mart down to what bears on a question.
//
// Words of the question are matched with names, synonyms, listed values and descriptions, each word counting for less
// the more tables it fits. Tables are picked until the words are covered, with those on the joins between them. The
// parts are then put in order of use, and as many are kept as fit.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/documentation/documentation.h"

namespace martlet::tools {

class Relevance {
 public:
  // With no question, or one that matches nothing, every table is a candidate, the most joined first.
  Relevance(const policy::Policy& policy, const Documentation& whole, std::string_view question);

  [[nodiscard]] bool may_keep(mart::TableId table) const;
  // `whole` is the same documentation, perhaps with values added. Nothing if not even one table fits.
  [[nodiscard]] std::optional<Documentation> most_that_fits(
      const Documentation& whole, const std::function<bool(const Documentation&)>& fits) const;

  struct Part {
    enum class Kind : std::uint8_t { table, column, definition };
    Kind kind = Kind::table;
    std::size_t index = 0;   // a TableId, or into Documentation::definitions
    std::size_t column = 0;  // of the mart's table
  };

 private:
  [[nodiscard]] Documentation first(const Documentation& whole, std::size_t count) const;

  std::vector<Part> parts_;  // the most useful first
};

}  // namespace martlet::tools
