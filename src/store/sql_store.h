// The store in SQL that SQLite and PostgreSQL both read. Each of its tables has a source file of its own.
#pragma once

#include "store/connection.h"
#include "store/store.h"

namespace martlet::store {

class SqlStore final : public Store {
 public:
  SqlStore(std::unique_ptr<Connection> writer, std::unique_ptr<Connection> reader)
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
  Status mark(std::int64_t entry, bool is_right, std::string_view comment) override;
  Result<Review> review(const Selection& selection) override;

  Result<std::int64_t> keep(const Person& person, const Json& turn, std::optional<std::int64_t> in_place_of) override;
  Result<std::vector<Turn>> history(const Person& person, std::optional<std::int64_t> only) override;
  Status change_turns(const Person& person, const std::vector<std::int64_t>& ids, TurnChange change) override;

  Result<Approval> request_approval(const Approval& wanted) override;
  Result<std::optional<Approval>> approval(std::string_view id) override;
  Result<std::vector<Approval>> approvals(std::string_view mart) override;
  Result<bool> decide(std::string_view id, bool yes, std::string_view by, const std::function<Status()>& log) override;
  Result<bool> use(std::string_view id) override;
  Result<bool> reverse(std::string_view id, const std::function<Status()>& log) override;
  Status give_back(std::string_view id) override;

 private:
  // In one transaction. False, with nothing logged, if no row changed.
  Result<bool> update_and_log(std::string_view sql, const Fields& parameters, const std::function<Status()>& log);

  // Two, so that checking a token never waits behind a write.
  std::unique_ptr<Connection> writer_;
  std::unique_ptr<Connection> reader_;
};

// The entries of a Selection, given its fields_of() as the first parameters.
inline constexpr std::string_view selected_entries =
    " FROM log WHERE ?1 IN ('', name) AND ?2 IN ('', json_text(caller, 'role')) AND ?3 IN ('', json_text(caller, "
    "'tenant')) "
    "AND ?4 IN ('', verdict) AND time >= ?5 AND (?6 = '' OR replace(message, ?6, '') <> message) AND ?7 IN ('', mart) "
    "AND ?8 IN ('', action)";
Fields fields_of(const Selection& selection);
std::string wording_of(std::string_view question);  // without case, spacing or final punctuation

template <class T>
Result<std::vector<T>> read_each(const std::vector<Fields>& rows, Result<T> (*read)(const Fields&)) {
  std::vector<T> all;
  all.reserve(rows.size());
  for (const Fields& row : rows) all.push_back(TRY(read(row)));
  return all;
}

}  // namespace martlet::store
