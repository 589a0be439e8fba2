// The numbers that a result bears out, and whether a figure is one of them.
//
// Arithmetic on a large result gives so many numbers that any short figure would be among them. So a rounded or derived
// match counts only where a figure as precise as this one, picked at random nearby, would seldom have matched too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "agent/checks/claims.h"
#include "metrics/compiler.h"

namespace martlet::agent {

struct Quantity {
  enum class Kind : std::uint8_t {
    plain,     // of which nothing is known
    amount,    // money, or a count: never a percentage
    fraction,  // 0.12 is 12%
  };
  double value = 0;
  Kind kind = Kind::plain;
  int minor_units = 0;
  bool either_sign = false;  // a difference, which can be told from either side
};
using Quantities = std::vector<Quantity>;

// `cell` is a number, in the column of that name and format.
Quantity quantity_of(const Value& cell, const std::string& name, const metrics::ResultColumn& format);

// The figure is one of these, to the digit, in any of its units.
bool is_exactly(const StatedNumber& figure, std::span<const Quantity> quantities);
// Or one of them rounded, and not by chance.
bool is_rounded(const StatedNumber& figure, std::span<const Quantity> quantities);

// The sum, the mean, and each one's share of the sum.
void add_totals(std::span<const Quantity> column, Quantities& out);
// The sum, the difference, and the ratio and the growth in either direction.
void add_arithmetic(const Quantity& a, const Quantity& b, Quantities& out);

}  // namespace martlet::agent
