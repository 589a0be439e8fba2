// Values and rows as they leave a database. No integer or decimal is ever held in a double.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/date.h"

namespace martlet {

// An exact number of any size, as `-?digits(.digits)?`. Integers past 64 bits are held this way too.
struct Decimal {
  std::string text;

  static std::optional<Decimal> parse(std::string_view text);  // also takes a sign and an exponent
  [[nodiscard]] Decimal shifted(int places) const;             // times ten to the power of `places`
  [[nodiscard]] Decimal trimmed() const;                       // without trailing zeros after the point
  [[nodiscard]] Decimal rounded(int places) const;             // half away from zero, padded to `places`
  bool operator==(const Decimal&) const = default;
};

// A list, struct or map, as JSON text.
struct Nested {
  std::string json;
  bool operator==(const Nested&) const = default;
};

using Null = std::monostate;
// Times of day, intervals, UUIDs and blobs arrive as text.
using Value = std::variant<Null, bool, std::int64_t, Decimal, double, std::string, Date, Timestamp, Nested>;
using Row = std::vector<Value>;

struct ResultSet {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  bool truncated = false;  // the query had more rows than these
};

inline bool is_null(const Value& value) { return std::holds_alternative<Null>(value); }
std::string to_text(const Value& value);                // "NULL" for null
std::optional<double> to_double(const Value& value);    // for numbers only; may round
std::optional<Decimal> to_decimal(const Value& value);  // for finite numbers only

}  // namespace martlet
