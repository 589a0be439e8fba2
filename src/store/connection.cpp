#include "store/connection.h"

#include <openssl/rand.h>

#include <chrono>

#include "base/date.h"
#include "base/text.h"
#include "store/store.h"
#include "tools/caller.h"

namespace martlet::store {

// While another process holds the store, each thread would otherwise wait out all the threads before it.
Result<std::unique_lock<std::recursive_timed_mutex>> Connection::take_turn() {
  std::unique_lock lock(mutex_, std::chrono::milliseconds(busy_ms));
  if (!lock) return fail(ErrorKind::database, "the store is busy");
  return lock;
}

Result<std::vector<Fields>> Connection::run(std::string_view sql, const Fields& parameters) {
  const auto turn = TRY(take_turn());
  return execute(sql, parameters);
}

Status Connection::atomically(const std::function<Status()>& work) {
  const auto turn = TRY(take_turn());
  Status done = begin().and_then(work).and_then([&] { return end(true); });
  if (!done) std::ignore = end(false);
  return done;
}

std::unexpected<Error> later_format(std::string_view found) {
  return bad_input(cat("this store has format ", found, ", and this Martlet reads up to ", format_version));
}

std::string time_after(double seconds) {
  return time_of(now_in("UTC").micros + static_cast<std::int64_t>(seconds * micros_per_second));
}

std::string time_of(std::int64_t utc_micros) {
  const std::int64_t fraction = utc_micros % micros_per_second;
  return cat(Timestamp{.micros = utc_micros - fraction}.text(), '.', cat(1000 + (fraction / 1000)).substr(1), 'Z');
}

std::string stored(const policy::Caller& caller) { return tools::with_caller(Json::object(), caller).dump(); }

Result<policy::Caller> stored_caller(const std::string& text) { return tools::caller_in(TRY(Json::parse(text)), {}); }

Result<std::string> random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1) {
    return fail(ErrorKind::database, "the system gave no random bytes");
  }
  return hex(std::string(random.begin(), random.end()));
}

}  // namespace martlet::store
