// A folder of static files that answers questions in a browser. Whoever has it has all that it holds.
#pragma once

#include <optional>
#include <string>

#include "loading/workspace.h"
#include "page/picker.h"

namespace martlet::site {

inline constexpr std::size_t default_max_mb = 100;

struct Plan {
  std::string mart;
  loading::WorkspaceOptions options;
  policy::Caller caller;
  std::optional<page::ExampleInfo> example;  // its data is public: all of it is copied, and a visitor picks the caller
  std::string suite;                         // or empty
  std::string folder;                        // new, empty, or an earlier site's
  std::size_t max_mb = default_max_mb;       // of the data
};

// Nothing is written unless all of it can be. Gives an account of what it holds.
Result<std::string> write_site(const Plan& plan);

}  // namespace martlet::site
