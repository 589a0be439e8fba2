#include "env/databases.h"
#include "loading/database.h"
#include "sql/rules/semantics.h"

#include <algorithm>

namespace martlet::env {

class Databases::Member final : public db::Database {
 public:
  Member(Databases& owner, db::Source source, Dialect dialect, db::OpenOptions options)
      : owner_(owner), source_(std::move(source)), dialect_(dialect), options_(std::move(options)) {}

  [[nodiscard]] Dialect dialect() const override { return dialect_; }
  Result<db::Schema> schema() override { return TRY(opened())->schema(); }
  Result<std::vector<db::ColumnInfo>> describe(std::string_view sql) override { return TRY(opened())->describe(sql); }
  Result<ResultSet> run(std::string_view sql, const db::RunOptions& options) override {
    return TRY(opened())->run(sql, options);
  }

  [[nodiscard]] long weight(long queries) const {
    return std::min<long>(queries, options_.connections) * (dialect_->semantics.columnar ? duckdb_weight : 1);
  }

 private:
  Result<std::shared_ptr<db::Database>> opened() {
    const std::scoped_lock lock(opening_);
    if (auto database = owner_.use(*this, nullptr)) return database;
    return owner_.use(*this, TRY(loading::open_repeatable(source_, options_)));
  }

  Databases& owner_;
  db::Source source_;
  Dialect dialect_;
  db::OpenOptions options_;
  std::mutex opening_;
};

std::shared_ptr<db::Database> Databases::add(db::Source source, Dialect dialect, db::OpenOptions options) {
  return std::make_shared<Member>(*this, std::move(source), dialect, std::move(options));
}

// Gives null for a member that is closed, unless it comes `opened`. One that is closed mid-query ends with the query.
std::shared_ptr<db::Database> Databases::use(const Member& member, std::shared_ptr<db::Database> opened) {
  std::list<Open> closed;  // their workers are ended after the lock is let go
  const std::scoped_lock lock(mutex_);
  if (opened) open_.push_front({&member, std::move(opened)});
  const auto found = std::ranges::find(open_, &member, &Open::member);
  if (found == open_.end()) return nullptr;
  open_.splice(open_.begin(), open_, found);
  found->weight = std::max(found->weight, member.weight(found->database.use_count()));
  long total = found->weight;
  auto kept = std::next(found);
  while (kept != open_.end() && (total += kept->weight) <= workers_) ++kept;
  closed.splice(closed.end(), open_, kept, open_.end());
  return found->database;
}

}  // namespace martlet::env
