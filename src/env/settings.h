// How episodes are played and rewarded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tools/documentation/documentation.h"

namespace martlet::env {

// Each is taken off the reward.
struct Penalties {
  double invalid = 0;  // for each failed query or malformed action
  double turn = 0;     // for each turn but the last
  double wrong = 0;    // for an answer that should not be believed
};

struct Settings {
  int max_turns = 10;
  std::size_t observation_bytes = 4000;
  tools::Level level = tools::Level::full;
  bool findings = false;  // the meaning checks' findings come with a query's result
  bool schema = false;    // the first observation describes the tables
  bool search_documents = false;
  bool query_metrics = false;
  bool submit_form = false;
  int variants = 4;  // subsets of the data that submitted SQL must be right on too
  bool keep_unsound = false;
  Penalties penalties;
  std::optional<Date> today;  // in place of the mart's
  std::uint64_t seed = 0;
  int jobs = 2;      // episodes that may work at once
  int workers = 40;  // see Databases
};

}  // namespace martlet::env
