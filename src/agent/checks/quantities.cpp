#include "agent/checks/quantities.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace martlet::agent {
namespace {

using Kind = Quantity::Kind;
using Unit = StatedNumber::Unit;

constexpr double most_chance = 0.1;  // that a figure nearby matches something else
constexpr double precision = 1e-12;  // of a double that has been scaled

// Each number that the quantity could be written as, in the figure's unit.
void add_readings(const Quantity& quantity, const StatedNumber& figure, std::vector<double>& out) {
  const bool unsigned_will_do = quantity.either_sign || (figure.falls && figure.value > 0);
  const double value = unsigned_will_do ? std::copysign(quantity.value, figure.value) : quantity.value;
  const double in_major_units = value / std::pow(10, quantity.minor_units);
  switch (figure.unit) {
    case Unit::percent:
      if (quantity.kind != Kind::amount) out.push_back(value * 100);
      if (quantity.kind == Kind::plain) out.push_back(value);
      return;
    case Unit::money:
      if (quantity.kind != Kind::fraction) out.push_back(in_major_units);
      return;
    case Unit::minor:
      if (quantity.kind != Kind::fraction) out.push_back(quantity.minor_units > 0 ? value : value * 100);
      if (quantity.kind == Kind::plain) out.push_back(value);
      return;
    case Unit::times:
      if (quantity.kind != Kind::amount) out.push_back(value);
      return;
    case Unit::none:
      out.push_back(value);
      if (quantity.minor_units > 0) out.push_back(in_major_units);
      return;
  }
}

std::vector<double> readings_of(std::span<const Quantity> quantities, const StatedNumber& figure) {
  std::vector<double> readings;
  for (const Quantity& quantity : quantities) add_readings(quantity, figure, readings);
  std::erase_if(readings, [](double reading) { return !std::isfinite(reading); });
  return readings;
}

bool is_within(double reading, const StatedNumber& figure, double slack) {
  return std::abs(reading - figure.value) <= slack + std::abs(reading) * precision;
}

}  // namespace

Quantity quantity_of(const Value& cell, const std::string& name, const metrics::ResultColumn& format) {
  Quantity quantity{*to_double(cell), Quantity::Kind::plain, format.minor_units};
  const auto words = name_words(name);
  if (quantity.minor_units == 0 && (std::ranges::contains(words, "cents") || std::ranges::contains(words, "minor")))
    quantity.minor_units = 2;
  if (quantity.minor_units > 0 || format.format == mart::Format::money) quantity.kind = Quantity::Kind::amount;
  if (format.format == mart::Format::percent) quantity.kind = Quantity::Kind::fraction;
  return quantity;
}

bool is_exactly(const StatedNumber& figure, std::span<const Quantity> quantities) {
  return std::ranges::any_of(readings_of(quantities, figure),
                             [&](double reading) { return is_within(reading, figure, 0); });
}

bool is_rounded(const StatedNumber& figure, std::span<const Quantity> quantities) {
  std::vector<double> readings = readings_of(quantities, figure);
  if (std::erase_if(readings, [&](double reading) { return is_within(reading, figure, figure.slack); }) == 0)
    return false;
  // How many other figures of this precision, from half of it to twice it, would have passed.
  std::erase_if(readings,
                [&](double reading) { return !(reading / figure.value >= 0.5 && reading / figure.value <= 2); });
  for (double& reading : readings) reading = std::round(reading / (2 * figure.slack));
  std::ranges::sort(readings);
  const auto others = static_cast<double>(std::ranges::unique(readings).begin() - readings.begin());
  return others * 2 * figure.slack <= most_chance * 1.5 * std::abs(figure.value);
}

void add_totals(std::span<const Quantity> column, Quantities& out) {
  if (column.size() < 2) return;
  Quantity total = column[0];
  for (const Quantity& cell : column.subspan(1)) total.value += cell.value;
  out.push_back(total);
  out.emplace_back(total).value /= static_cast<double>(column.size());
  if (total.kind == Kind::fraction) return;
  for (const Quantity& cell : column) out.push_back({cell.value / total.value, Kind::fraction});
}

void add_arithmetic(const Quantity& a, const Quantity& b, Quantities& out) {
  if (a.minor_units == b.minor_units && (a.kind == Kind::fraction) == (b.kind == Kind::fraction)) {
    out.push_back({a.value + b.value, a.kind, a.minor_units});
    out.push_back({a.value - b.value, a.kind, a.minor_units, true});
    for (const double ratio : {a.value / b.value, b.value / a.value}) {
      out.push_back({ratio, Kind::fraction});
      out.push_back({ratio - 1, Kind::fraction, 0, true});
    }
  }
  // Money for each of something.
  const bool money_first = a.minor_units >= b.minor_units;
  const Quantity &money = money_first ? a : b, &count = money_first ? b : a;
  if (count.minor_units > 0 || a.kind == Kind::fraction || b.kind == Kind::fraction) return;
  out.push_back({money.value / count.value, Kind::amount, money.minor_units});
  if (money.minor_units == 0) out.push_back({count.value / money.value, Kind::amount});
}

}  // namespace martlet::agent
