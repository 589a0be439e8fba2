// What kind of thing a value or a figure is, as far as the mart says.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "query/bound_question.h"

namespace martlet::query {

struct Quantity {
  // A `number` is of no known kind, and so goes with any other that is numeric. A `rate` is a fraction.
  enum class Kind : std::uint8_t { unknown, text, truth, date, number, money, count, duration, rate };
  Kind kind = Kind::unknown;
  std::string unit;  // "EUR", "kg", "days", or what is counted; empty if it is not known, or differs between rows
  int minor_units = 0;

  [[nodiscard]] bool is_numeric() const { return kind >= Kind::number; }
  bool operator==(const Quantity&) const = default;
};

Quantity quantity_of(const Value& value);
Quantity quantity_of(const Field& field, const mart::Mart& mart);
Quantity quantity_of(const Measure& measure, const mart::Mart& mart);
// Of each column of a result; none for a listing that leaves them to the table.
std::vector<Quantity> column_quantities(const BoundQuestion& question, const mart::Mart& mart);

bool comparable(const Quantity& one, const Quantity& other);  // and so, if they are numbers, fit to be added
std::string in_words(const Quantity& quantity);               // "money in EUR", "a count of orders"

std::string with_commas(const Decimal& number);                        // "1,204.5"
std::string money_text(const Decimal& amount, std::string_view unit);  // "$1,204.50", "12.04 CAD"

}  // namespace martlet::query
