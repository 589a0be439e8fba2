// A model's readings that were offered as options, so that picking one runs that very reading and asks no model again.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "tools/memo.h"
#include "tools/session.h"

namespace martlet::agent {

struct Offer {
  std::string question;  // that it is a reading of
  std::string text;      // of the option
  std::string form;      // as text; empty where the model wrote SQL
  std::string sql;
};

// One caller's latest. May be used from several threads.
class Offers final : public tools::Memo::Attachment {
 public:
  static Offers& of(tools::Session& session);

  void add(Offer offer);
  [[nodiscard]] std::optional<Offer> find(std::string_view question, std::string_view text) const;
  [[nodiscard]] std::size_t bytes() const override;

 private:
  mutable std::mutex mutex_;
  std::deque<Offer> offers_;  // the latest first
};

}  // namespace martlet::agent
