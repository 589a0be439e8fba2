// Holds a mart file against its data.
#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "loading/mart.h"

namespace martlet::profile {

// One thing that the file says, and whether the data bears it out.
struct Outcome {
  std::string_view check;  // "key", "join", "orphans", "values", …
  std::string subject;
  Place place;
  std::string problem;  // empty if it holds. It never quotes a value that looks personal.
};

// For a person to judge: a table that every holder of the role reads whole is often meant to be so.
struct RoleReach {
  std::string role;
  std::vector<std::string> unfiltered;  // tables that the role may read and that none of its row filters reaches
};

struct Validation {
  std::vector<Outcome> outcomes;
  std::vector<RoleReach> roles;

  [[nodiscard]] bool passed() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Json json() const;
};

// Reads all rows, unscoped. A check that the database fails is a problem of that check; only cancelling is an error.
Result<Validation> validate(const mart::Loaded& loaded, const std::atomic<bool>* cancel = nullptr);
// Loads the file first. A table or column that it names and the source lacks is a failed check, not an error.
Result<Validation> validate_file(const std::string& path, const loading::LoadOptions& options,
                                 const std::atomic<bool>* cancel = nullptr);

}  // namespace martlet::profile
