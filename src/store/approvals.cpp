// Approvals. Each change of state is one UPDATE that names the state it starts from, so a race has one winner.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "store/sql_store.h"

namespace martlet::store {
namespace {

constexpr std::array<std::string_view, 5> state_names{"pending", "approved", "denied", "used", "expired"};
constexpr std::string_view select_approvals =
    "SELECT id, time, name, caller, mart, question, sql, state, decided_by, decided FROM approvals ";

std::string oldest_in_force() { return time_after(-approval_hours * 3600.0); }

Result<Approval> approval_in(const Fields& row) {
  using enum Approval::State;
  const auto* const named = std::ranges::find(state_names, row[7]);
  const auto state = named == state_names.end() ? expired : static_cast<Approval::State>(named - state_names.begin());
  const bool lapsed = (state == pending || state == approved) && row[1] < oldest_in_force();
  return Approval{.id = row[0],
                  .time = row[1],
                  .name = row[2],
                  .caller = TRY(stored_caller(row[3])),
                  .mart = row[4],
                  .question = row[5],
                  .sql = row[6],
                  .state = lapsed ? expired : state,
                  .decided_by = row[8],
                  .decided = row[9]};
}

}  // namespace

std::string_view name_of(Approval::State state) { return state_names.at(std::to_underlying(state)); }

Result<Approval> SqlStore::request_approval(const Approval& wanted) {
  if (wanted.sql.size() > max_approval_bytes)
    return fail(ErrorKind::limit, cat("a query for approval can be at most ", max_approval_bytes >> 10, " KB"));
  const std::string question = capped({.question = wanted.question}).question;
  const std::string since = oldest_in_force();
  const std::string caller = stored(wanted.caller);
  std::string id;
  TRY(writer_->atomically([&]() -> Status {
    const auto open = TRY(
        writer_->run("SELECT id FROM approvals WHERE time >= ? AND name = ? AND caller = ? AND mart = ? AND sql = ? "
                     "AND state <> 'used'",
                     {since, wanted.name, caller, wanted.mart, wanted.sql}));
    id = open.empty() ? TRY(random_hex(16)) : open[0][0];
    if (!open.empty()) return {};
    const auto waiting =
        TRY(writer_->run("SELECT 1 FROM approvals WHERE time >= ? AND name = ? AND caller = ? AND state = 'pending'",
                         {since, wanted.name, caller}));
    if (waiting.size() >= pending_per_name) {
      return fail(ErrorKind::limit, cat(pending_per_name, " of your queries are waiting for approval already"));
    }
    TRY(
        writer_->run("INSERT INTO approvals (id, time, name, caller, mart, question, sql, state) "
                     "VALUES (?, ?, ?, ?, ?, ?, ?, 'pending')",
                     {id, time_now(), wanted.name, caller, wanted.mart, question, wanted.sql}));
    return {};
  }));
  return TRY(approval(id)).value_or(wanted);
}

Result<std::optional<Approval>> SqlStore::approval(std::string_view id) {
  const auto rows = TRY(reader_->run(cat(select_approvals, "WHERE id = ?"), {std::string(id)}));
  if (rows.empty()) return std::nullopt;
  return TRY(approval_in(rows[0]));
}

Result<std::vector<Approval>> SqlStore::approvals(std::string_view mart) {
  return read_each(
      TRY(reader_->run(cat(select_approvals, "WHERE time >= ? AND mart = ? ORDER BY time DESC, rowid DESC"),
                       {oldest_in_force(), std::string(mart)})),
      approval_in);
}

Result<bool> SqlStore::update_and_log(std::string_view sql, const Fields& parameters,
                                      const std::function<Status()>& log) {
  std::vector<Fields> changed;
  TRY(writer_->atomically([&]() -> Status {
    changed = TRY(writer_->run(sql, parameters));
    return changed.empty() || !log ? Status() : log();
  }));
  return !changed.empty();
}

Result<bool> SqlStore::decide(std::string_view id, bool yes, std::string_view by, const std::function<Status()>& log) {
  return update_and_log(
      "UPDATE approvals SET state = ?, decided_by = ?, decided = ? "
      "WHERE id = ? AND state = 'pending' AND time >= ? RETURNING id",
      {yes ? "approved" : "denied", std::string(by), time_now(), std::string(id), oldest_in_force()}, log);
}

Result<bool> SqlStore::use(std::string_view id) {
  const auto changed = TRY(
      writer_->run("UPDATE approvals SET state = 'used' WHERE id = ? AND state = 'approved' AND time >= ? RETURNING id",
                   {std::string(id), oldest_in_force()}));
  return !changed.empty();
}

Result<bool> SqlStore::reverse(std::string_view id, const std::function<Status()>& log) {
  return update_and_log(
      "UPDATE approvals SET state = 'pending', decided_by = '', decided = '' "
      "WHERE id = ? AND state IN ('approved', 'denied') AND time >= ? RETURNING id",
      {std::string(id), oldest_in_force()}, log);
}

Status SqlStore::give_back(std::string_view id) {
  TRY(writer_->run("UPDATE approvals SET state = 'approved' WHERE id = ? AND state = 'used'", {std::string(id)}));
  return {};
}

std::string Approval::expires() const {
  return time_of(Timestamp::parse(time).value_or(Timestamp()).utc_micros() +
                 (approval_hours * 3600LL * micros_per_second));
}

// Whoever loses the race for a yes finds it used, and so files a new request.
Result<Approval> Store::claim_approval(const Approval& wanted) {
  while (true) {
    Approval found = TRY(request_approval(wanted));
    // Another request may spend the yes between any two of these steps, and then this one must ask anew.
    if (found.state == Approval::State::used) continue;
    if (found.state != Approval::State::approved) return found;
    if (!TRY(use(found.id))) continue;
    found.state = Approval::State::used;
    return found;
  }
}

}  // namespace martlet::store
