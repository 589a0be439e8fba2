// Arithmetic on numbers and dates, so that every engine gives the same result.
#pragma once

#include <vector>

#include "metrics/text/select.h"
#include "metrics/vocabulary.h"

namespace martlet::metrics {

Sql operated(Operator op, const Sql& left, const Sql& right, Dialect dialect);
Sql rounded(const Sql& number, int places, Dialect dialect);  // half away from zero
Sql lower_multiple(const Sql& number, const Decimal& width, Dialect dialect);
Sql lower_edge(const Sql& value, const std::vector<Sql>& edges);  // the edges come highest first
Sql zero_for_null(const Sql& value);
Sql only_where(const Sql& condition, const Sql& value);  // null elsewhere

Sql date_part(const Sql& time, Derivation::DatePart::Part part, const mart::Mart& mart);
Sql elapsed(const Sql& from, const Sql& to, TimeUnit unit, const mart::Mart& mart);

}  // namespace martlet::metrics
