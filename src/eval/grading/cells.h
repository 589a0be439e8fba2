// Values reduced to what decides whether two of them are the same, whatever engine or file they came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <string>
#include <vector>

#include "base/value.h"

namespace martlet::eval {

struct Cell {
  enum class Kind : std::uint8_t {
    null,
    whole,     // a number with no fraction that fits 64 bits, or a boolean as 0 or 1
    huge,      // one that does not fit
    fraction,  // any other finite number
    moment,    // a date as its midnight, a timestamp, or the ISO text of either
    text,
  };
  Kind kind = Kind::null;
  bool integer = false;  // typed or written as one: 12, but not 12.00
  bool zoned = false;
  std::int32_t offset_seconds = 0;
  std::int64_t whole = 0;             // or a moment's microseconds on the wall clock
  double number = 0;                  // may be rounded
  const std::string* text = nullptr;  // or a number's digits, where `number` could lose some

  [[nodiscard]] bool is_number() const { return kind == Kind::whole || kind == Kind::huge || kind == Kind::fraction; }
};

// It borrows from the rows. One that is shorter than the longest is padded with nulls.
class Grid {
 public:
  explicit Grid(const std::vector<Row>& rows);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  [[nodiscard]] std::size_t height() const { return height_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const Cell& at(std::size_t row, std::size_t column) const { return cells_[row * width_ + column]; }

 private:
  Cell cell_of(const Value& value);
  Cell real_cell(double number);
  const std::string& keep(std::string text) { return texts_.emplace_front(std::move(text)); }

  std::size_t height_;
  std::size_t width_ = 0;
  std::vector<Cell> cells_;
  std::forward_list<std::string> texts_;
};

bool is_near(double a, double b, double tolerance);  // relative to the larger
bool matches(const Cell& gold, const Cell& answer, double tolerance);
// Equal for cells that match with no tolerance. Zoned moments count by their instant if `instants`, else by the clock.
std::uint64_t hash_of(const Cell& cell, bool instants);

}  // namespace martlet::eval
