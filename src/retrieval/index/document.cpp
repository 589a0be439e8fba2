#include "retrieval/index/document.h"

#include <algorithm>
#include <map>

namespace martlet::retrieval {
namespace {

constexpr float heading_weight = 3;
constexpr float title_weight = 0.5;

void count_terms(const std::vector<Term>& words, float weight, std::map<Term, float>& counts) {
  for (const Term word : words) counts[word] += weight;
  for (const Term pair : pairs_of(words)) counts[pair] += weight;
}

}  // namespace

Result<std::shared_ptr<Document>> Document::index(std::string_view markdown, std::string_view name) {
  auto document = std::make_shared<Document>();
  const Outline& outline = document->outline_ = split_markdown(markdown, name);
  const std::vector<Term> title = TRY(words_of(outline.title));
  for (const Passage& passage : outline.passages) {
    const std::vector<Term> words = TRY(words_of(passage.text));
    std::map<Term, float> counts;
    count_terms(words, 1, counts);
    count_terms(title, title_weight, counts);
    if (passage.heading != outline.title) count_terms(TRY(words_of(passage.heading)), heading_weight, counts);
    const auto index = static_cast<std::uint32_t>(document->lengths_.size());
    for (const auto& [term, count] : counts) document->postings_.push_back({term, index, count});
    document->lengths_.push_back(words.size());
    document->bytes_ += sizeof(Passage) + passage.heading.size() + passage.text.size();
  }
  std::ranges::sort(document->postings_, {}, &Posting::term);
  document->postings_.shrink_to_fit();
  document->bytes_ += sizeof(Document) + (document->postings_.size() * sizeof(Posting));
  return document;
}

std::span<const Posting> Document::postings(Term term) const {
  return std::ranges::equal_range(postings_, term, {}, &Posting::term);
}

std::size_t Document::bytes() const {
  const auto kept = vectors();
  return bytes_ + (kept->empty() ? 0 : kept->size() * kept->front().size() * sizeof(float));
}

std::shared_ptr<const std::vector<Vector>> Document::vectors() const {
  const std::scoped_lock lock(mutex_);
  return vectors_;
}

void Document::keep_vectors(std::shared_ptr<const std::vector<Vector>> vectors) {
  const std::scoped_lock lock(mutex_);
  vectors_ = std::move(vectors);
}

}  // namespace martlet::retrieval
