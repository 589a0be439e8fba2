// A member with no default, so that a dialect which leaves one out does not compile.
#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

namespace martlet::sql {

// It converts to its value; given a function's type, it can be called.
template <class T>
class Required {
 public:
  using Value = std::decay_t<T>;
  consteval Required(std::convertible_to<Value> auto value) : value_(value) {}
  constexpr operator Value() const { return value_; }

 private:
  Value value_;
};

template <>
class Required<std::string_view> : public std::string_view {
 public:
  consteval Required(std::string_view text) : std::string_view(text) {}
  consteval Required(const char* text) : std::string_view(text) {}
};

using Flag = Required<bool>;
using Text = Required<std::string_view>;

}  // namespace martlet::sql
