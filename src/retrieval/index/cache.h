// The indexes of the files that were lately searched.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "retrieval/index/document.h"
#include "retrieval/index/folder.h"

namespace martlet::retrieval {

// May be shared between threads. No lock is held while a file is read, so one tenant's cannot hold up another's search.
class Cache {
 public:
  explicit Cache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // The index of the file as it now is.
  Result<std::shared_ptr<Document>> open(const File& file);
  // Counts again what a file's index takes, which grows when it is embedded.
  void reweigh(const std::string& path);
  // Drops those longest unused until the rest fit, but never the latest `in_use`.
  void trim(std::size_t in_use);
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Entry {
    std::string path;
    std::optional<Stamp> stamp;  // nothing while the file is so new that another edit might leave its stamp the same
    std::string digest;          // of its text
    std::shared_ptr<Document> document;
    std::size_t bytes = 0;
  };

  std::optional<Entry> find(const std::string& path);
  void store(Entry entry);
  void weigh(Entry& entry);

  std::size_t most_bytes_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // the latest used first
  std::map<std::string, std::list<Entry>::iterator> by_path_;
  std::size_t bytes_ = 0;
};

}  // namespace martlet::retrieval
