// From a cell as it was written to the spelling that DuckDB reads. Nothing is rounded to fit a type.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/value.h"
#include "ingest/infer/column_plan.h"
#include "ingest/infer/moments.h"
#include "language/numbers.h"

namespace martlet::ingest {
namespace {

using Kind = ColumnType::Kind;

std::optional<std::string> respell_boolean(std::string_view text) {
  const auto is_text = [&](std::string_view word) { return iequals(word, text); };
  if (std::ranges::any_of(std::array{"true", "t", "yes", "y", "1"}, is_text)) return "true";
  if (std::ranges::any_of(std::array{"false", "f", "no", "n", "0"}, is_text)) return "false";
  return std::nullopt;
}

std::optional<std::string> respell_number(std::string_view text, char decimal_mark, const ColumnPlan& plan) {
  const ColumnType& type = plan.type;
  if (type.kind == Kind::real && language::is_infinity(text)) return text.starts_with('-') ? "-inf" : "inf";
  auto number = language::read_number(text, decimal_mark);
  if (!number) return std::nullopt;
  if (plan.credit_is_negative && number->side == language::WrittenNumber::Side::credit) number->plain.insert(0, 1, '-');
  if (type.kind == Kind::real) return parse_double(number->plain) ? std::optional(number->plain) : std::nullopt;
  std::string exact = Decimal::parse(number->plain)->trimmed().text;
  if (type.kind == Kind::integer) return parse_integer(exact) ? std::optional(exact) : std::nullopt;
  const language::PlainNumber size = *language::measure_number(exact);
  const int whole_digits = exact[exact.starts_with('-') ? 1 : 0] == '0' ? 0 : size.whole_digits;
  if (size.scale > type.scale || whole_digits > type.precision - type.scale) return std::nullopt;
  return exact;
}

// Only a declared type brings these here: Jan-24, 20240131, or a spreadsheet's 45322.
std::optional<Timestamp> read_numeric_date(std::string_view text, char decimal_mark) {
  if (const auto date = read_digit_date(text).or_else([&] { return read_month(text); }))
    return Timestamp{date->days * micros_per_day};
  const auto number = language::read_number(text, decimal_mark);
  constexpr int serial_digits = 5;  // 1927 to 2173, which leaves out years and months such as 2024 and 202401
  if (!number || !number->unit.empty() || language::measure_number(number->plain)->whole_digits != serial_digits)
    return std::nullopt;
  return from_serial_day(number->plain);
}

std::optional<Timestamp> read_timestamp(std::string_view text, const ColumnPlan& plan) {
  const auto moment = read_moment(text);
  if (!moment) return read_numeric_date(text, plan.decimal_mark);
  const auto date = moment->date(plan.date_order);
  if (!date) return std::nullopt;
  return Timestamp{date->days * micros_per_day + moment->micros.value_or(0), moment->offset_seconds};
}

std::optional<std::string> respell_moment(std::string_view text, const ColumnPlan& plan) {
  const auto stamp = read_timestamp(text, plan);
  if (!stamp) return std::nullopt;
  const bool zoned = stamp->offset_seconds.has_value();
  if (plan.type.kind == Kind::timestamptz) {
    if (zoned) return stamp->text();
    return plan.time_zone.empty() ? std::nullopt : std::optional(cat(stamp->text(), ' ', plan.time_zone));
  }
  if (zoned) return std::nullopt;
  if (plan.type.kind == Kind::timestamp) return stamp->text();
  return stamp->micros % micros_per_day == 0 ? std::optional(stamp->date().text()) : std::nullopt;
}

std::optional<std::string> respell_time(std::string_view text) {
  const auto moment = read_moment(text);
  if (!moment || moment->shape != Moment::Shape::no_date) return std::nullopt;
  return time_of_day(Timestamp{*moment->micros});
}

}  // namespace

std::optional<std::string> ColumnPlan::respell(std::string_view text, Cell::Origin origin) const {
  switch (type.kind) {
    case Kind::text: return std::string(text);
    case Kind::boolean: return respell_boolean(text);
    case Kind::integer:
    case Kind::decimal:
    case Kind::real: return respell_number(text, origin == Cell::Origin::number ? '.' : decimal_mark, *this);
    case Kind::time: return respell_time(text);
    case Kind::date:
    case Kind::timestamp:
    case Kind::timestamptz: return respell_moment(text, *this);
  }
  std::unreachable();
}

}  // namespace martlet::ingest
