// A source as it was at one time, which can tell when it has changed.
#pragma once

#include <memory>
#include <optional>

#include "db/drivers/version.h"
#include "loading/mart.h"
#include "loading/mart_source.h"

namespace martlet::live {

// One state of a source. Immutable, and may be shared between threads.
class SourceState {
 public:
  // `before` lends its connections if they are still good, and may be null.
  SourceState(loading::Opening opening, const mart::yaml::Node& root, const loading::LoadOptions& options,
              const SourceState* before);

  [[nodiscard]] const loading::Opening& opening() const { return opening_; }
  [[nodiscard]] bool is_server() const { return db::is_url(opening_.source.location); }
  // Null, and empty, where there is an error.
  [[nodiscard]] const std::shared_ptr<db::Database>& database() const { return database_; }
  [[nodiscard]] const db::Schema& schema() const { return schema_; }
  [[nodiscard]] const std::optional<Error>& error() const { return error_; }
  [[nodiscard]] bool is_being_written() const { return is_being_written_; }  // which is why there is an error
  [[nodiscard]] double began_at_ms() const { return began_at_ms_; }

  // Whether the source has changed, or a failure to read it may have passed. A server that does not answer has not.
  [[nodiscard]] bool is_outdated() const;

 private:
  Status open(const mart::yaml::Node& root, const loading::LoadOptions& options, const SourceState* before);

  loading::Opening opening_;
  db::Version version_;
  std::shared_ptr<db::Database> database_;
  db::Schema schema_;
  std::optional<Error> error_;
  bool is_being_written_ = false;
  double began_at_ms_;
  double retry_at_ms_ = 0;
};

}  // namespace martlet::live
