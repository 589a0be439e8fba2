#include "tasks/numbers.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace martlet::tasks {
namespace {

constexpr int most_figures = 5;

std::optional<Decimal> to_figures(double number, int figures, bool whole) {
  if (number == 0 || !std::isfinite(number)) return std::nullopt;
  int exponent = static_cast<int>(std::floor(std::log10(std::abs(number)))) + 1 - figures;
  if (whole) exponent = std::max(exponent, 0);
  return Decimal{cat(std::llround(number / std::pow(10.0, exponent)))}.shifted(exponent).trimmed();
}

}  // namespace

std::optional<Decimal> round_within(double low, double high, bool whole, Random& random) {
  const double part = random.between(1, 999) / 1000.0;
  return to_figures(low + part * part * (high - low), random.chance(70) ? 2 : 3, whole);
}

std::optional<Decimal> roundest_between(double low, double high) {
  const double margin = std::max((high - low) / 100, std::abs(high) * 1e-5);
  for (int figures = 1; figures <= most_figures; ++figures) {
    auto number = to_figures((low + high) / 2, figures, false);
    const double size = number ? *to_double(*number) : 0;
    if (size > 0 && size > low + margin && size < high - margin) return number;
  }
  return std::nullopt;
}

}  // namespace martlet::tasks
