// The store over its SQLite file. tokens.cpp, log.cpp and approvals.cpp each hold a third of it.
#pragma once

#include "store/connection.h"
#include "store/store.h"

namespace martlet::store {

class FileStore final : public Store {
 public:
  FileStore(std::unique_ptr<Connection> writer, std::unique_ptr<Connection> reader)
      : writer_(std::move(writer)), reader_(std::move(reader)) {}

  Result<std::string> add_token(const Identity& identity, std::optional<double> days) override;
  Result<std::vector<Token>> tokens() override;
  Result<bool> has_tokens() override;
  Status revoke_token(std::string_view name) override;
  Result<std::optional<Identity>> identify(std::string_view secret) override;

  Result<std::int64_t> record(const Entry& entry) override;
  Status check_writable() override;
  Result<std::vector<Entry>> entries(const Selection& selection) override;
  Result<std::vector<Unanswered>> most_refused(const Selection& selection) override;

  Result<Approval> request_approval(const Approval& wanted) override;
  Result<std::optional<Approval>> approval(std::string_view id) override;
  Result<std::vector<Approval>> approvals(std::string_view mart) override;
  Result<bool> decide(std::string_view id, bool yes, std::string_view by, const std::function<Status()>& log) override;
  Result<bool> use(std::string_view id) override;

 private:
  // Two, so that checking a token never waits behind a write.
  std::unique_ptr<Connection> writer_;
  std::unique_ptr<Connection> reader_;
};

template <class T>
Result<std::vector<T>> read_each(const std::vector<Fields>& rows, Result<T> (*read)(const Fields&)) {
  std::vector<T> all;
  all.reserve(rows.size());
  for (const Fields& row : rows) all.push_back(TRY(read(row)));
  return all;
}

}  // namespace martlet::store
