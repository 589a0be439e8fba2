#include "server/served_mart.h"

#include "base/text.h"
#include "store/store.h"

namespace martlet::server {
namespace {

constexpr double retry_ms = 10'000;

// A file whose writing broke off can be a sound mart that lacks only its roles.
Status check_still_closed(const mart::Mart& served, const mart::Mart& changed) {
  const bool opens =
      (!served.roles.empty() && changed.roles.empty()) || (served.has_tenants() && !changed.has_tenants());
  if (!opens) return {};
  return bad_input("the file has lost its roles or its tenants; if that is meant, restart the server");
}

}  // namespace

Status ServedMart::open() {
  edition_ = TRY(read());
  return {};
}

std::shared_ptr<Edition> ServedMart::edition() const {
  const std::scoped_lock lock(mutex_);
  return edition_;
}

std::optional<Error> ServedMart::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

bool ServedMart::refresh(const db::Notify& notify) {
  const bool changed = watch_.has_changed();
  if (!changed && (!problem() || monotonic_ms() - tried_at_ms_ < retry_ms)) return false;
  auto edition = read();
  tried_at_ms_ = monotonic_ms();
  if (!watch_.is_as_reported()) return false;
  {
    const std::scoped_lock lock(mutex_);
    problem_ = edition ? std::nullopt : std::optional(edition.error());
    if (edition) edition_.swap(*edition);
  }
  if (edition) notify(cat("reloaded ", source_.path));
  if (!edition && changed) notify(cat("keeping the old mart: ", edition.error().describe()));
  return edition.has_value();
}

Result<std::shared_ptr<Edition>> ServedMart::read() const {
  auto edition = std::make_shared<Edition>();
  edition->assistant = TRY(agent::Assistant::make(source_.assistant));
  edition->workspace = TRY(tools::Workspace::open(source_.path, source_.options));
  if (const auto served = this->edition())
    TRY(check_still_closed(served->workspace->mart(), edition->workspace->mart()));
  edition->loaded_at = store::time_of(now_in("UTC").utc_micros());
  return edition;
}

}  // namespace martlet::server
