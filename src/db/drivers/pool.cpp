// A Database made of single-threaded connections.
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "base/text.h"
#include "db/drivers/connection.h"
#include "db/limits.h"
#include "db/statement.h"

namespace martlet::db {
namespace {

class Pool final : public Database {
 public:
  Pool(Dialect dialect, int size, MakeConnection make, Pace pace)
      : dialect_(dialect), size_(size), make_(std::move(make)), pace_(pace) {
    if (pace_.idle_seconds > 0) closer_ = std::jthread([this](const std::stop_token& stop) { close_idle(stop); });
  }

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
  struct Idle {
    std::unique_ptr<Connection> connection;
    double since_ms = 0;
  };
  using Loan = std::unique_ptr<Connection, GiveBack>;

  Result<Loan> borrow(const RunOptions& options) {
    const Watch watch(options);
    const double arrived_ms = monotonic_ms();
    std::unique_lock lock(mutex_);
    const auto place = queue_.emplace(queue_.end());
    // No one says when a query turns slow, and a signal handler can set the cancel flag but cannot notify.
    while ((place != queue_.begin() || !has_room(arrived_ms)) && watch.check()) {
      place->wait_for(lock, std::chrono::milliseconds(Watch::interval_ms));
    }
    queue_.erase(place);
    wake_first();
    TRY(watch.check());
    if (idle_.empty()) idle_.push_back({make_()});
    lent_at_ms_.emplace(idle_.back().connection.get(), monotonic_ms());
    Loan loan(idle_.back().connection.release(), {this});
    idle_.pop_back();
    return loan;
  }

  void take_back(std::unique_ptr<Connection> connection) {
    const std::lock_guard lock(mutex_);
    lent_at_ms_.erase(connection.get());
    idle_.push_back({std::move(connection), monotonic_ms()});
    wake_first();
  }

  void close_idle(const std::stop_token& stop) {
    const std::chrono::duration<double> interval(pace_.idle_seconds / 8);
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex_);
    while (!stopped.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
      const double oldest_ms = monotonic_ms() - pace_.idle_seconds * 1000;
      std::list<Idle> old;
      while (!idle_.empty() && idle_.front().since_ms < oldest_ms) old.splice(old.end(), idle_, idle_.begin());
      lock.unlock();  // ending a worker takes a moment
      old.clear();
      lock.lock();
    }
  }

  [[nodiscard]] bool has_room(double arrived_ms) const {
    const double slow_before_ms = monotonic_ms() - pace_.slow_ms;
    const auto is_quick = [&](const auto& loan) { return loan.second > slow_before_ms; };
    return std::ssize(lent_at_ms_) < size_ &&
           (arrived_ms <= slow_before_ms || std::ranges::count_if(lent_at_ms_, is_quick) < pace_.quick_at_once);
  }

  void wake_first() {
    if (!queue_.empty()) queue_.front().notify_one();
  }

  const Dialect dialect_;
  const int size_;
  const MakeConnection make_;
  const Pace pace_;
  std::mutex mutex_;
  std::list<std::condition_variable> queue_;
  std::map<const Connection*, double> lent_at_ms_;
  std::list<Idle> idle_;  // the warmest last
  std::jthread closer_;   // last, so that it ends first
};

}  // namespace

std::unique_ptr<Database> make_pool(Dialect dialect, int size, MakeConnection make, Pace pace) {
  return std::make_unique<Pool>(dialect, std::max(size, 1), std::move(make), pace);
}

}  // namespace martlet::db
