#include "tools/session_cache.h"

#include <utility>

#include "tools/memo.h"

namespace martlet::tools {
namespace {

// Its policy has an entry for each column.
std::size_t session_bytes(const Session& session) {
  constexpr std::size_t bytes_a_table = 1024;
  constexpr std::size_t bytes_a_column = 128;
  std::size_t total = dynamic_cast<const Memo&>(session).bytes();
  for (const mart::Table& table : session.mart().tables) total += bytes_a_table + table.columns.size() * bytes_a_column;
  return total;
}

}  // namespace

std::shared_ptr<Session> SessionCache::find(const policy::Caller& caller) {
  const auto known = by_caller_.find(caller);
  if (known == by_caller_.end()) return nullptr;
  std::shared_ptr<Session> session = known->second.session;
  use(known->second);
  return session;
}

void SessionCache::add(std::shared_ptr<Session> session) {
  Entry& entry = by_caller_[session->policy().caller()];
  entry.session = std::move(session);
  entries_.push_back(&entry);
  use(entry);
}

void SessionCache::use(Entry& entry) {
  entry.last_use = ++uses_;
  in_use_.insert(&entry);
  weigh_used();
  in_use_.insert(&entry);
  while (bytes_ > most_bytes_ && entries_.size() > 1) drop_one();
}

void SessionCache::weigh_used() {
  std::erase_if(in_use_, [&](Entry* entry) {
    const bool idle = entry->session.use_count() == 1;
    bytes_ -= std::exchange(entry->bytes, session_bytes(*entry->session));
    bytes_ += entry->bytes;
    return idle;
  });
}

// The longer unused of two that are picked at random. Always dropping the longest unused would leave callers who take
// turns with nothing kept, as soon as there was one more of them than fits.
void SessionCache::drop_one() {
  const std::size_t one = random_.below(entries_.size());
  const std::size_t other = (one + 1 + random_.below(entries_.size() - 1)) % entries_.size();
  std::swap(entries_[entries_[one]->last_use < entries_[other]->last_use ? one : other], entries_.back());
  Entry* dropped = entries_.back();
  entries_.pop_back();
  in_use_.erase(dropped);
  bytes_ -= dropped->bytes;
  by_caller_.erase(by_caller_.find(dropped->session->policy().caller()));
}

}  // namespace martlet::tools
