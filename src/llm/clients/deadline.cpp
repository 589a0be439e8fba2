#include "llm/clients/deadline.h"

#include <algorithm>
#include <cmath>

#include "base/date.h"
#include "base/text.h"

namespace martlet::llm {

Deadline::Deadline(const Patience& patience, double own_seconds)
    : seconds_(patience.seconds > 0 ? std::min(patience.seconds, own_seconds) : own_seconds),
      end_ms_(monotonic_ms() + (seconds_ * 1000)),
      cancel_(patience.cancel) {}

double Deadline::ms_left() const { return end_ms_ - monotonic_ms(); }

Status Deadline::check() const {
  if (cancel_ != nullptr && cancel_->load())
    return fail(ErrorKind::cancelled, "the request to the model was cancelled");
  if (ms_left() > 0) return {};
  return fail(ErrorKind::limit, cat("the model gave no reply within ", std::round(seconds_ * 100) / 100, " s"));
}

}  // namespace martlet::llm
