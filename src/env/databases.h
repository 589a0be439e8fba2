// The databases of a task set, of which only those lately used keep their worker processes.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "db/source.h"

namespace martlet::env {

// May be shared between threads. It must outlive the databases that it gives.
class Databases {
 public:
  static constexpr int duckdb_weight = 8;  // in workers: it takes about that many times the memory of SQLite's

  // Past `workers`, the database that was used longest ago is closed, until it is used again.
  explicit Databases(int workers) : workers_(workers) {}

  std::shared_ptr<db::Database> add(db::Source source, Dialect dialect, db::OpenOptions options);

 private:
  class Member;
  struct Open {
    const Member* member = nullptr;
    std::shared_ptr<db::Database> database;
    long weight = 0;  // of the most queries that it has run at once
  };

  std::shared_ptr<db::Database> use(const Member& member, std::shared_ptr<db::Database> opened);

  int workers_;
  std::mutex mutex_;
  std::list<Open> open_;  // the latest used first
};

}  // namespace martlet::env
