// A value of the data that some words may stand for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "english/lexicon/schema.h"

namespace martlet::english {

struct Sense {
  TableId table = 0;
  Field field;
  std::optional<Filter> filter;  // the rows that have it
  bind::Access access = bind::Access::visible;
  bool names_a_row = false;  // a value of a label or a key
  bool categorical = false;  // a value among few
  std::string spelling;      // as it is stored
};
using Senses = std::vector<Sense>;

}  // namespace martlet::english
