// One connection to a store's database, with its layout and its check.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "policy/policy.h"

namespace martlet::store {

inline constexpr int busy_ms = 5000;

// Every value travels as text, a null as empty text; the columns' types convert the numbers.
using Fields = std::vector<std::string>;

// May be shared between threads.
class Connection {
 public:
  virtual ~Connection() = default;

  // One statement, as its own transaction unless it is inside `atomically`. Its parameters are ? or ?1, and it may
  // call json_text(json, member).
  Result<std::vector<Fields>> run(std::string_view sql, const Fields& parameters = {});
  // Holds off all other such work, in any process, and undoes it if it fails.
  Status atomically(const std::function<Status()>& work);
  // A query for the numbers in that parameter, which is a JSON array.
  [[nodiscard]] virtual std::string numbers_in(int parameter) const = 0;

 private:
  virtual Result<std::vector<Fields>> execute(std::string_view sql, const Fields& parameters) = 0;
  virtual Status begin() = 0;
  virtual Status end(bool commit) = 0;
  Result<std::unique_lock<std::recursive_timed_mutex>> take_turn();

  std::recursive_timed_mutex mutex_;
};

// Each refuses what is not a store, or is one of a later format.
Result<std::unique_ptr<Connection>> open_file(const std::string& path, bool create);
Result<std::unique_ptr<Connection>> open_postgres(const std::string& location, bool create);
std::unexpected<Error> later_format(std::string_view found);

// A time as the store keeps it: of one width, so that text order is time order.
std::string time_after(double seconds);
inline std::string time_now() { return time_after(0); }

std::string stored(const policy::Caller& caller);
Result<policy::Caller> stored_caller(const std::string& text);

Result<std::string> random_hex(std::size_t bytes);

}  // namespace martlet::store
