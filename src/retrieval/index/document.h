// One file, indexed. An index holds nothing of any other file, so tenants share those of the shared documents.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "retrieval/index/markdown.h"
#include "retrieval/index/terms.h"

namespace martlet::retrieval {

struct Posting {
  Term term = 0;
  std::uint32_t passage = 0;
  float count = 0;  // in which a heading's words count for more, and the title's for less
};

using Vector = std::vector<float>;

// May be shared between threads.
class Document {
 public:
  static Result<std::shared_ptr<Document>> index(std::string_view markdown, std::string_view name);

  [[nodiscard]] const Outline& outline() const { return outline_; }
  [[nodiscard]] std::span<const Posting> postings(Term term) const;
  [[nodiscard]] const std::vector<std::size_t>& lengths() const { return lengths_; }  // of each passage, in words
  [[nodiscard]] std::size_t bytes() const;                                            // of memory, roughly

  // The embeddings of its first passages: of all, once a search by meaning has got through them.
  [[nodiscard]] std::shared_ptr<const std::vector<Vector>> vectors() const;
  void keep_vectors(std::shared_ptr<const std::vector<Vector>> vectors);

 private:
  Outline outline_;
  std::vector<Posting> postings_;  // by term
  std::vector<std::size_t> lengths_;
  std::size_t bytes_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const std::vector<Vector>> vectors_ = std::make_shared<std::vector<Vector>>();
};

using Documents = std::vector<std::shared_ptr<Document>>;
// From 0 to 1, for each passage of each document in turn.
using Scores = std::vector<double>;

}  // namespace martlet::retrieval
