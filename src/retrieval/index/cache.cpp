#include "retrieval/index/cache.h"

#include <ctime>

#include "base/text.h"
#include "platform/encoding.h"
#include "platform/files.h"

namespace martlet::retrieval {
namespace {

constexpr std::int64_t coarsest_clock_seconds = 2;  // of a file system

bool has_settled(const Stamp& stamp) {
  return std::time(nullptr) - (stamp.changed_ns / 1'000'000'000) > coarsest_clock_seconds;
}

}  // namespace

Result<std::shared_ptr<Document>> Cache::open(const File& file) {
  const std::optional<Entry> known = find(file.path);
  if (known && known->stamp == file.stamp) return known->document;

  Entry entry{.path = file.path};
  if (has_settled(file.stamp)) entry.stamp = file.stamp;
  const std::string text = TRY(read_text_file(file.path, max_file_bytes));
  const std::string name = file_name(file.path);
  entry.digest = sha256(text);
  // A file that was only touched keeps its embeddings.
  auto document = known && known->digest == entry.digest ? known->document
                                                         : TRY(Document::index(text, name.substr(0, name.rfind('.'))));
  entry.document = document;
  store(std::move(entry));
  return document;
}

std::optional<Cache::Entry> Cache::find(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto known = by_path_.find(path);
  if (known == by_path_.end()) return std::nullopt;
  entries_.splice(entries_.begin(), entries_, known->second);
  return entries_.front();
}

void Cache::store(Entry entry) {
  const std::scoped_lock lock(mutex_);
  if (const auto old = by_path_.find(entry.path); old != by_path_.end()) {
    bytes_ -= old->second->bytes;
    entries_.erase(old->second);
  }
  entries_.push_front(std::move(entry));
  by_path_[entries_.front().path] = entries_.begin();
  weigh(entries_.front());
}

void Cache::weigh(Entry& entry) {
  bytes_ -= entry.bytes;
  entry.bytes = sizeof(Entry) + (2 * entry.path.size()) + entry.digest.size() + entry.document->bytes();
  bytes_ += entry.bytes;
}

void Cache::reweigh(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = by_path_.find(path); known != by_path_.end()) weigh(*known->second);
}

void Cache::trim(std::size_t in_use) {
  const std::scoped_lock lock(mutex_);
  while (bytes_ > most_bytes_ && entries_.size() > in_use) {
    bytes_ -= entries_.back().bytes;
    by_path_.erase(entries_.back().path);
    entries_.pop_back();
  }
}

std::size_t Cache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

}  // namespace martlet::retrieval
