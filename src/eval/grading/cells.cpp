#include "eval/grading/cells.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/json.h"
#include "base/text.h"

namespace martlet::eval {
namespace {

std::string_view without_trailing_zeros(std::string_view digits) {
  if (!digits.contains('.')) return digits;
  const auto last = digits.find_last_not_of('0');
  return digits.substr(0, digits[last] == '.' ? last : last + 1);
}

Cell whole_cell(std::int64_t number, bool integer) {
  return {.kind = Cell::Kind::whole, .integer = integer, .whole = number, .number = static_cast<double>(number)};
}

Cell decimal_cell(const std::string& text) {
  const std::string_view digits = without_trailing_zeros(text);
  const bool integer = !text.contains('.');
  const bool fraction = digits.contains('.');
  if (const auto whole = fraction ? std::nullopt : parse_integer(digits)) return whole_cell(*whole, integer);
  const auto number = parse_double(digits);
  if (!number) return {.kind = Cell::Kind::text, .text = &text};  // past the range of a double
  return {
      .kind = fraction ? Cell::Kind::fraction : Cell::Kind::huge, .integer = integer, .number = *number, .text = &text};
}

Cell moment_cell(const Timestamp& stamp) {
  return {.kind = Cell::Kind::moment,
          .zoned = stamp.offset_seconds.has_value(),
          .offset_seconds = stamp.offset_seconds.value_or(0),
          .whole = stamp.micros};
}

Cell text_cell(const std::string& text) {
  const bool may_be_moment = text.size() >= 10 && text[4] == '-' && text[7] == '-';
  const auto stamp = may_be_moment ? Timestamp::parse(text) : std::nullopt;
  return stamp ? moment_cell(*stamp) : Cell{.kind = Cell::Kind::text, .text = &text};
}

// The same text for the same content, however it was spaced, its keys ordered or its numbers written.
std::string canonical(const Json& json) {
  if (const auto number = json.is(Json::Kind::number) ? Decimal::parse(json.text()) : std::nullopt) {
    return number->trimmed().text;
  }
  std::vector<std::string> parts;
  for (const auto& [key, value] : json.members()) parts.push_back(cat(Json(key).dump(), ':', canonical(value)));
  std::ranges::sort(parts);
  for (const Json& item : json.items()) parts.push_back(canonical(item));
  if (parts.empty()) return json.dump();
  return json.is(Json::Kind::array) ? cat('[', join(parts, ","), ']') : cat('{', join(parts, ","), '}');
}

std::int64_t instant_of(const Cell& cell) { return cell.whole - cell.offset_seconds * micros_per_second; }

bool same_digits(const Cell& a, const Cell& b) {
  return a.text == nullptr || b.text == nullptr || without_trailing_zeros(*a.text) == without_trailing_zeros(*b.text);
}

bool identical(const Cell& a, const Cell& b) {
  if (a.kind != b.kind) return false;
  switch (a.kind) {
    case Cell::Kind::null: return true;
    case Cell::Kind::whole: return a.whole == b.whole;
    case Cell::Kind::huge:
    case Cell::Kind::fraction: return a.number == b.number && same_digits(a, b);
    case Cell::Kind::moment: return a.zoned && b.zoned ? instant_of(a) == instant_of(b) : a.whole == b.whole;
    case Cell::Kind::text: return *a.text == *b.text;
  }
  std::unreachable();
}

}  // namespace

Grid::Grid(const std::vector<Row>& rows) : height_(rows.size()) {
  for (const Row& row : rows) width_ = std::max(width_, row.size());
  cells_.reserve(height_ * width_);
  for (const Row& row : rows) {
    for (const Value& value : row) cells_.push_back(cell_of(value));
    cells_.resize(cells_.size() + width_ - row.size());
  }
}

Cell Grid::cell_of(const Value& value) {
  const auto nested_cell = [&](const Nested& nested) {
    const auto json = Json::parse(nested.json);
    return Cell{.kind = Cell::Kind::text, .text = json ? &keep(canonical(*json)) : &nested.json};
  };
  return std::visit(Overloaded{[](Null) { return Cell(); }, [](bool truth) { return whole_cell(truth ? 1 : 0, true); },
                               [](std::int64_t number) { return whole_cell(number, true); },
                               [](const Decimal& number) { return decimal_cell(number.text); },
                               [&](double number) { return real_cell(number); },
                               [](const std::string& text) { return text_cell(text); },
                               [](Date date) { return moment_cell({date.days * micros_per_day}); },
                               [](const Timestamp& stamp) { return moment_cell(stamp); }, nested_cell},
                    value);
}

Cell Grid::real_cell(double number) {
  // JSON carries NaN and the infinities as text.
  if (!std::isfinite(number)) return {.kind = Cell::Kind::text, .text = &keep(to_text(number))};
  if (number != std::trunc(number)) return {.kind = Cell::Kind::fraction, .number = number};
  if (std::abs(number) < 0x1p63) return whole_cell(static_cast<std::int64_t>(number), false);
  return {.kind = Cell::Kind::huge, .number = number, .text = &keep(to_decimal(number)->text)};
}

bool is_near(double a, double b, double tolerance) {
  return std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b));
}

bool matches(const Cell& gold, const Cell& answer, double tolerance) {
  const bool exact = tolerance == 0 || !gold.is_number() || !answer.is_number() ||
                     (gold.integer && answer.kind != Cell::Kind::fraction);
  return exact ? identical(gold, answer) : is_near(gold.number, answer.number, tolerance);
}

std::uint64_t hash_of(const Cell& cell, bool instants) {
  constexpr std::hash<std::string_view> hash_text;
  constexpr std::uint64_t null_hash = 0x9e3779b97f4a7c15;
  switch (cell.kind) {
    case Cell::Kind::null: return null_hash;
    case Cell::Kind::whole: return cell.whole;
    case Cell::Kind::huge: return hash_text(without_trailing_zeros(*cell.text));
    case Cell::Kind::fraction: return std::bit_cast<std::uint64_t>(cell.number);
    case Cell::Kind::moment: return instants ? instant_of(cell) : cell.whole;
    case Cell::Kind::text: return hash_text(*cell.text);
  }
  std::unreachable();
}

}  // namespace martlet::eval
