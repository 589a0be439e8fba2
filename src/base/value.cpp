#include "base/value.h"

#include <algorithm>
#include <cmath>

#include "base/result.h"
#include "base/text.h"

namespace martlet {
namespace {

// A decimal as digits, and how many of them follow the point.
struct Digits {
  bool negative = false;
  std::string digits;
  int scale = 0;

  explicit Digits(std::string_view text) : negative(text.starts_with('-')) {
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    const auto point = text.find('.');
    digits = text.substr(0, point);
    if (point == std::string_view::npos) return;
    digits += text.substr(point + 1);
    scale = static_cast<int>(text.size() - point - 1);
  }

  [[nodiscard]] Decimal decimal() const {
    std::string text = digits + std::string(std::max(-scale, 0), '0');
    const std::size_t places = std::max(scale, 0);
    text.erase(0, text.find_first_not_of('0'));
    const bool zero = text.empty();
    if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
    if (places > 0) text.insert(text.size() - places, 1, '.');
    return {negative && !zero ? '-' + text : text};
  }
};

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  constexpr int largest_exponent = 1000;
  const auto mark = text.find_first_of("eE");
  const auto exponent = mark == std::string_view::npos ? 0 : parse_integer(text.substr(mark + 1));
  Digits number(text.substr(0, mark));
  if (!exponent || *exponent > largest_exponent || *exponent < -largest_exponent) return std::nullopt;
  if (number.digits.empty() || !std::ranges::all_of(number.digits, is_digit)) return std::nullopt;
  number.scale -= static_cast<int>(*exponent);
  return number.decimal();
}

Decimal Decimal::shifted(int places) const {
  Digits number(text);
  number.scale -= places;
  return number.decimal();
}

Decimal Decimal::trimmed() const {
  if (!text.contains('.')) return *this;
  const auto last = text.find_last_not_of('0');
  return {text.substr(0, text[last] == '.' ? last : last + 1)};
}

Decimal Decimal::rounded(int places) const {
  Digits number(text);
  const std::size_t kept = number.digits.size() - number.scale + places;
  bool carry = kept < number.digits.size() && number.digits[kept] >= '5';
  number.digits.resize(kept, '0');
  number.scale = places;
  for (auto digit = number.digits.rbegin(); carry && digit != number.digits.rend(); ++digit) {
    carry = *digit == '9';
    *digit = carry ? '0' : static_cast<char>(*digit + 1);
  }
  if (carry) number.digits.insert(0, 1, '1');
  return number.decimal();
}

std::string to_text(const Value& value) {
  const auto real = [](double number) -> std::string {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
    // Plain digits where people expect them: 100000, not 1e+05.
    const bool ordinary = std::abs(number) >= 1e-6 && std::abs(number) < 1e15;
    return ordinary ? Decimal::parse(cat(number))->text : cat(number);
  };
  return std::visit(
      Overloaded{[](Null) -> std::string { return "NULL"; },
                 [](bool truth) -> std::string { return truth ? "true" : "false"; },
                 [](std::int64_t number) { return cat(number); }, [](const Decimal& number) { return number.text; },
                 real, [](const std::string& text) { return text; }, [](Date date) { return date.text(); },
                 [](const Timestamp& stamp) { return stamp.text(); }, [](const Nested& nested) { return nested.json; }},
      value);
}

std::optional<double> to_double(const Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) return static_cast<double>(*number);
  if (const auto* number = std::get_if<double>(&value)) return *number;
  if (const auto* number = std::get_if<Decimal>(&value)) return parse_double(number->text);
  return std::nullopt;
}

std::optional<Decimal> to_decimal(const Value& value) {
  if (const auto* number = std::get_if<Decimal>(&value)) return *number;
  return to_double(value) ? Decimal::parse(to_text(value)) : std::nullopt;
}

}  // namespace martlet
