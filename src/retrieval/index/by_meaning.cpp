// Models differ in how near they put unrelated texts: for some the cosine is about 0, and for others 0.7. So a query
// is embedded along with a few sentences about nothing that a mart holds, and a passage scores by how much nearer it
// is.
#include "retrieval/index/by_meaning.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/date.h"
#include "base/text.h"

namespace martlet::retrieval {
namespace {

constexpr double query_seconds = 10;
constexpr double passages_seconds = 30;
constexpr std::size_t batch_size = 32;

constexpr std::array background{
    "The comet's tail points away from the sun, whichever way it travels.",
    "A sonnet has fourteen lines, and often turns after the eighth.",
    "Moss grew thick on the north side of the ruined tower.",
    "The second violins enter softly, two bars behind the oboe.",
};

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// Of length 1, so that a dot product is a cosine. `size` is that of the vectors so far, or 0 before any.
Result<std::vector<Vector>> embed(llm::Embedder& embedder, const std::vector<std::string>& texts, std::size_t size,
                                  const Patience& patience) {
  std::vector<Vector> vectors = TRY(embedder.embed(texts, patience));
  if (vectors.size() != texts.size()) {
    return fail(ErrorKind::model, cat("it gave ", vectors.size(), " embeddings for ", texts.size(), " texts"));
  }
  for (Vector& vector : vectors) {
    const auto length = static_cast<float>(std::sqrt(dot(vector, vector)));
    if (vector.size() != (size == 0 ? vectors.front().size() : size) || !std::isnormal(length)) {
      return fail(ErrorKind::model, "it gave embeddings that are empty, or of different sizes");
    }
    for (float& part : vector) part /= length;
  }
  return vectors;
}

Status embed_rest(const Outline& outline, std::vector<Vector>& vectors, llm::Embedder& embedder, std::size_t size,
                  double deadline_ms, const std::atomic<bool>* cancel) {
  while (vectors.size() < outline.passages.size()) {
    const double seconds = (deadline_ms - monotonic_ms()) / 1000;
    if (seconds <= 0) return fail(ErrorKind::limit, "not all the documents are embedded yet");
    std::vector<std::string> texts;
    for (std::size_t i = vectors.size(); i < outline.passages.size() && texts.size() < batch_size; ++i) {
      texts.push_back(cat(outline.passages[i].heading, '\n', outline.passages[i].text));
    }
    vectors.append_range(TRY(embed(embedder, texts, size, {seconds, cancel})));
  }
  return {};
}

Result<std::shared_ptr<const std::vector<Vector>>> vectors_of(Document& document, llm::Embedder& embedder,
                                                              std::size_t size, double deadline_ms,
                                                              const std::atomic<bool>* cancel) {
  auto kept = document.vectors();
  // Another size means that the endpoint now serves another model.
  const bool usable = kept->empty() || kept->front().size() == size;
  if (usable && kept->size() == document.outline().passages.size()) return kept;
  auto vectors = std::make_shared<std::vector<Vector>>(usable ? *kept : std::vector<Vector>());
  const Status embedded = embed_rest(document.outline(), *vectors, embedder, size, deadline_ms, cancel);
  document.keep_vectors(vectors);
  TRY(embedded);
  return vectors;
}

}  // namespace

Result<Scores> score_by_meaning(std::string_view query, const Documents& documents, llm::Embedder& embedder,
                                const std::atomic<bool>* cancel) {
  std::vector<std::string> texts(background.begin(), background.end());
  texts.emplace_back(query);
  const std::vector<Vector> vectors = TRY(embed(embedder, texts, 0, {query_seconds, cancel}));
  const Vector& asked = vectors.back();
  double unrelated = 0;
  for (std::size_t i = 0; i < background.size(); ++i) unrelated += dot(asked, vectors[i]) / background.size();

  const double deadline_ms = monotonic_ms() + (passages_seconds * 1000);
  Scores scores;
  for (const auto& document : documents) {
    const auto passages = TRY(vectors_of(*document, embedder, asked.size(), deadline_ms, cancel));
    for (const Vector& passage : *passages) {
      const double nearer = dot(asked, passage) - unrelated;
      scores.push_back(nearer > 0 && unrelated < 1 ? std::min(1.0, nearer / (1 - unrelated)) : 0);
    }
  }
  return scores;
}

}  // namespace martlet::retrieval
