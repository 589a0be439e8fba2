// Makes an example's data, and a mart file that points at it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/result.h"
#include "db/source.h"
#include "examples/example.h"

namespace martlet::examples {

struct Options {
  std::optional<std::int64_t> size;  // from 1 to max_size; default: the example's
  std::int64_t seed = 1;
  std::optional<std::string> server;  // a URL to load, in place of a DuckDB file
  bool replace = false;               // without it, a file or table that is in the way is an error
  db::Notify notify;                  // progress; may be empty
};

// Fills `folder` and gives the path of its mart.yaml, which holds no password. In the example's own folder, the mart
// file is left as it is. The same size and seed give the same rows.
Result<std::string> generate(const Example& example, const std::string& folder, const Options& options);

// The same at the default size and seed, in the cache folder. Nothing is done if the example has not changed.
Result<std::string> cached(const Example& example, const db::Notify& notify);

}  // namespace martlet::examples
