// An expression that is being written: its text, and what is needed to put it inside another.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"
#include "base/type.h"

namespace martlet::sql {

enum class Precedence : std::uint8_t { disjunction, conjunction, comparison, sum, product, atom };  // loosest first

struct Sql {
  std::string text;
  Precedence precedence = Precedence::atom;
  Type type = Type::unknown;
  bool nullable = true;
  DateForm date_form = DateForm::date;  // of a column that holds years or months

  // In brackets, if it binds more loosely than `least`.
  [[nodiscard]] std::string at(Precedence least) const { return precedence < least ? cat('(', text, ')') : text; }
  bool operator==(const Sql& other) const { return text == other.text; }
};

inline Sql constant(std::string text, Type type) { return {std::move(text), Precedence::atom, type, false}; }

inline Sql compared(const Sql& left, std::string_view op, const Sql& right) {
  return {cat(left.at(Precedence::sum), ' ', op, ' ', right.at(Precedence::sum)), Precedence::comparison, Type::boolean,
          left.nullable || right.nullable};
}

}  // namespace martlet::sql
