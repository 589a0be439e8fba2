// The asker's side of approvals. No request waits for a person: it ends with an approval's id, and a later one, to this
// server or another, goes on from there.
#pragma once

#include <optional>
#include <string>

#include "server/call.h"

namespace martlet::server {

// For one call.
class ApprovalDesk {
 public:
  ApprovalDesk(const Call& call, std::string question) : call_(call), question_(std::move(question)) {}
  ApprovalDesk(const ApprovalDesk&) = delete;
  ApprovalDesk& operator=(const ApprovalDesk&) = delete;
  ~ApprovalDesk() { give_back(); }

  // What an approver is shown beside the SQL. A follow-up's is known only once it has been read.
  void set_question(std::string question) { question_ = std::move(question); }
  // The caller's own approval, to go on from.
  Served<store::Approval> reopen(const std::string& id);
  // Files the SQL if it is new. A yes is used up here, and holds for the rest of this call alone.
  agent::Approval decide(const std::string& sql);

  // A yes is spent only by rows that reach the asker. The first is for before the entry is logged, and the second
  // gives it back if the response is not taken.
  void settle(store::Entry& entry);
  [[nodiscard]] Response delivering(Response response);

  [[nodiscard]] Served<void> status() const;  // fails if the store did, or if the rows are not to be sent
  [[nodiscard]] Json latest() const;          // the last approval that was met, or null

 private:
  void give_back();

  const Call& call_;
  std::string question_;
  std::optional<store::Approval> latest_;
  std::optional<Error> failure_;
  bool holds_a_yes_ = false;  // that no response has taken over
};

bool is_own(const Call& call, const store::Approval& approval);
// For one who may see it.
bool may_decide(const Call& call, const store::Approval& approval);
Json to_json(const Call& call, const store::Approval& approval);

}  // namespace martlet::server
