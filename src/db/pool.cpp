// A Database made of single-threaded connections.
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

#include "base/text.h"
#include "db/connection.h"
#include "db/limits.h"
#include "db/statement.h"

namespace martlet::db {
namespace {

class Pool final : public Database {
 public:
  Pool(Dialect dialect, int size, MakeConnection make) : dialect_(dialect), make_(std::move(make)), free_(size) {}

  [[nodiscard]] Dialect dialect() const override { return dialect_; }

  Result<Schema> schema() override { return TRY(borrow({}))->schema(); }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    const std::string_view query = TRY(as_query(sql));
    return TRY(borrow({}))->describe(query);
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    const std::string_view query = TRY(as_query(sql));
    if (!is_time_zone(options.time_zone)) return bad_input(cat("unknown time zone ", in_quotes(options.time_zone)));
    return TRY(borrow({.cancel = options.cancel}))->run(query, options);
  }

 private:
  struct GiveBack {
    Pool* pool;
    void operator()(Connection* connection) const { pool->take_back(std::unique_ptr<Connection>(connection)); }
  };
  using Loan = std::unique_ptr<Connection, GiveBack>;

  Result<Loan> borrow(const RunOptions& options) {
    const Watch watch(options);
    std::unique_lock lock(mutex_);
    const auto place = queue_.insert(queue_.end(), &watch);
    // A signal handler can set the cancel flag but cannot notify, hence the timed wait.
    while ((free_ == 0 || place != queue_.begin()) && watch.check()) {
      changed_.wait_for(lock, std::chrono::milliseconds(Watch::interval_ms));
    }
    queue_.erase(place);
    changed_.notify_all();
    TRY(watch.check());
    --free_;
    if (idle_.empty()) idle_.push_back(make_());
    Loan loan(idle_.back().release(), {this});
    idle_.pop_back();
    return loan;
  }

  void take_back(std::unique_ptr<Connection> connection) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(connection));
    ++free_;
    changed_.notify_all();
  }

  const Dialect dialect_;
  const MakeConnection make_;
  std::mutex mutex_;
  std::condition_variable changed_;
  int free_;
  std::list<const Watch*> queue_;
  std::vector<std::unique_ptr<Connection>> idle_;  // the warmest last
};

}  // namespace

std::unique_ptr<Database> make_pool(Dialect dialect, int size, MakeConnection make) {
  return std::make_unique<Pool>(dialect, std::max(size, 1), std::move(make));
}

}  // namespace martlet::db
