// Failures that are no fault of the query, in the same words on every engine.
#pragma once

#include <string>
#include <utility>

#include "base/result.h"

namespace martlet::db {

// `cause` may name hosts, addresses, users and paths.
inline std::unexpected<Error> unavailable(std::string cause) {
  return with_summary("the database is unavailable", fail(ErrorKind::database, std::move(cause)));
}

inline std::unexpected<Error> being_refreshed() {
  const std::string message = "the data is being refreshed: a writer is changing or locking it; try again shortly";
  return with_summary(message, fail(ErrorKind::database, message));
}

}  // namespace martlet::db
