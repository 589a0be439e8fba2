#include "live/source_state.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/date.h"
#include "db/failures.h"
#include "loading/database.h"
#include "loading/mart.h"

namespace martlet::live {
namespace {

// Longer than a tick of the file system's clock, so that any later write gives another version.
constexpr std::chrono::milliseconds settle_interval(30);
constexpr int most_settle_intervals = 30;
constexpr double least_retry_ms = 10'000;

// A file that is being written in place is given a moment to be finished.
db::Version settled_version(const db::Source& source, db::Version version) {
  for (int interval = 0; interval < most_settle_intervals; ++interval) {
    std::this_thread::sleep_for(settle_interval);
    db::Version later = loading::version_of_files(source);
    if (later.files == version.files) return later;
    version = std::move(later);
  }
  return version;
}

}  // namespace

SourceState::SourceState(loading::Opening opening, const mart::yaml::Node& root, const loading::LoadOptions& options,
                         const SourceState* before)
    : opening_(std::move(opening)), began_at_ms_(monotonic_ms()) {
  const Status opened = open(root, options, before);
  if (opened) return;
  error_ = opened.error();
  database_.reset();
  is_being_written_ = error_->message == db::being_refreshed().error().message ||
                      (!is_server() && loading::version_of_files(opening_.source) != version_);
  // A bad file stays bad until it changes, unless the cause was a full disk or the like.
  const double now = monotonic_ms();
  if (error_->kind == ErrorKind::bad_input) retry_at_ms_ = now + std::max(least_retry_ms, 10 * (now - began_at_ms_));
}

// The version is taken first, so that a change during the reading is seen afterwards.
Status SourceState::open(const mart::yaml::Node& root, const loading::LoadOptions& options, const SourceState* before) {
  if (!is_server()) version_ = loading::version_of_files(opening_.source);
  if (version_.has_writer) return db::being_refreshed();
  if (before != nullptr && before->version_.files != version_.files)
    version_ = settled_version(opening_.source, version_);
  if (before != nullptr && before->version_.files == version_.files) database_ = before->database_;
  if (!database_) database_ = TRY(loading::open_source(opening_, root, options));
  if (is_server()) version_ = TRY(db::version_of_server(*database_));
  schema_ = TRY(database_->schema());
  return {};
}

bool SourceState::is_outdated() const {
  if (error_ && monotonic_ms() >= retry_at_ms_ && !version_.has_writer) return true;
  if (!is_server()) return loading::version_of_files(opening_.source) != version_;
  return database_ && db::version_of_server(*database_).value_or(version_) != version_;
}

}  // namespace martlet::live
