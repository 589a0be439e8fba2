// One connection to a store's file, with the file's layout and its check.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "db/sqlite/handle.h"
#include "policy/policy.h"

namespace martlet::store {

// Every value travels as text, a null as empty text; SQLite's column types convert the numbers.
using Fields = std::vector<std::string>;

// May be shared between threads.
class Connection {
 public:
  static Result<std::unique_ptr<Connection>> open(const std::string& path, bool create);

  // One statement, as its own transaction unless it is inside `atomically`.
  Result<std::vector<Fields>> run(std::string_view sql, const Fields& parameters = {});
  // Holds off all other writers, in any process, and undoes the work if it fails.
  Status atomically(const std::function<Status()>& work);

 private:
  Result<std::unique_lock<std::recursive_timed_mutex>> take_turn();
  Status prepare_file();
  Result<std::vector<Fields>> rows_of(std::string_view sql, const Fields& parameters);

  std::string path_;
  std::recursive_timed_mutex mutex_;
  db::SqliteHandle handle_;
  std::map<std::string, db::SqliteStatement, std::less<>> statements_;
};

// A time as the store keeps it: of one width, so that text order is time order.
std::string time_after(double seconds);
inline std::string time_now() { return time_after(0); }

std::string stored(const policy::Caller& caller);
Result<policy::Caller> stored_caller(const std::string& text);

Result<std::string> random_hex(std::size_t bytes);

}  // namespace martlet::store
