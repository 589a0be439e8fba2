// From names to ids, and back. Safe from any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.h"
#include "query/bound_question.h"
#include "query/question.h"
#include "query/resolve/lookup.h"

namespace martlet::query {

// What the caller's rows hold, for one who can read them.
class StoredValues {
 public:
  virtual ~StoredValues() = default;
  // Those of a text column that differ from some text only in case or accents.
  virtual std::vector<std::string> spellings(mart::ColumnId column, std::string_view text) = 0;
  // Whether one of the mart's listed values is among them; nothing if that cannot be found out.
  virtual std::optional<bool> holds(mart::ColumnId column, std::string_view listed_value) = 0;
};

// It finds mistakes of naming and of shape; validate.h finds those of type and logic.
// Without `stored`, values match only the mart's lists, all of which the caller is taken to see.
Resolved<BoundQuestion> resolve(const Question& question, const policy::Policy& policy, Date today,
                                StoredValues* stored = nullptr);

// A Question that resolves, for this caller and on any day, to one that gives the same rows.
Question form_of(const BoundQuestion& question, const policy::Policy& policy);

}  // namespace martlet::query
