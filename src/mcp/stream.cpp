#include "mcp/stream.h"

#include <chrono>
#include <utility>

#include "base/text.h"
#include "mcp/methods.h"

namespace martlet::mcp {
namespace {

// A signal handler sets the cancel flag and can notify no one, so a wait looks at it this often.
constexpr std::chrono::milliseconds glance{50};

}  // namespace

Stream::Stream(const Context& context, std::function<Status(std::string_view)> write)
    : Stream([context](bool /*reads_data*/) { return context; }, context.cancel, std::move(write)) {}

Stream::Stream(ContextFor context_for, const std::atomic<bool>* cancel, std::function<Status(std::string_view)> write)
    : context_for_(std::move(context_for)), cancel_(cancel), write_(std::move(write)) {}

Stream::~Stream() {
  cancel([](const Call&) { return true; });
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  work_came_.notify_all();
}

Status Stream::receive(std::string_view line) {
  if (trim(line).empty()) return {};
  auto received = parse(line);
  if (!received) return send(reply_to({}, received));
  if (may_take_long(*received)) return enqueue(*std::move(received));
  const Json& id = (*received)["params"]["requestId"];
  if ((*received)["method"].text() == "notifications/cancelled" && !id.is_null())
    cancel([&](const Call& call) { return call.request["id"] == id; });
  const std::optional<Json> made = answer(*received, cancel_);
  return made ? send(*made) : Status();
}

Status Stream::reject_too_long(std::size_t limit) {
  return send(
      reply_to({}, fault(Code::invalid_request, cat("the line is longer than its limit of ", limit, " bytes"))));
}

Status Stream::finish() {
  std::unique_lock lock(mutex_);
  return wait_until(lock, [&] { return waiting_.empty() && running_.empty(); });
}

Status Stream::enqueue(Json request) {
  std::unique_lock lock(mutex_);
  TRY(wait_until(lock, [&] { return waiting_.size() < most_waiting; }));
  waiting_.emplace_back().request = std::move(request);
  if (threads_.size() < std::min(waiting_.size() + running_.size(), most_running))
    threads_.emplace_back(&Stream::work, this);
  lock.unlock();
  work_came_.notify_one();
  return {};
}

Status Stream::wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready) {
  while (written_ && !ready()) {
    if (cancel_ != nullptr && *cancel_) return fail(ErrorKind::cancelled, "interrupted");
    work_left_.wait_for(lock, glance);
  }
  return written_;
}

void Stream::cancel(const std::function<bool(const Call&)>& chosen) {
  const std::scoped_lock lock(mutex_);
  waiting_.remove_if(chosen);
  for (Call& call : running_) {
    if (chosen(call)) call.cancelled = true;
  }
}

std::optional<Json> Stream::answer(const Json& request, const std::atomic<bool>* cancel) const {
  auto context = context_for_(may_take_long(request));
  if (!context) {
    const auto message = message_in(request);
    if (message && !message->wants_reply()) return std::nullopt;
    return reply_to(request, fault(Code::internal_error, context.error().message));
  }
  context->cancel = cancel;
  return reply(request, *context);
}

void Stream::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_came_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    const auto call = waiting_.begin();
    running_.splice(running_.end(), waiting_, call);
    lock.unlock();
    const std::optional<Json> made = answer(call->request, &call->cancelled);
    if (made && !call->cancelled && !send(*made)) cancel([](const Call&) { return true; });
    lock.lock();
    running_.erase(call);
    work_left_.notify_one();
  }
}

Status Stream::send(const Json& reply) {
  std::string line = reply.dump();
  line += '\n';
  const std::scoped_lock writing(write_mutex_);
  Status written = write_(line);
  if (!written) {
    const std::scoped_lock lock(mutex_);
    written_ = written;
  }
  return written;
}

}  // namespace martlet::mcp
