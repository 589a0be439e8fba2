// BM25, brought into the range from 0 to 1 so that one threshold serves every query.
//
// Each word of the query is worth up to 1, by its rarity. A passage earns a part of that by BM25's count, and misses
// the rest. The score is earned / (earned + log2(1 + missed)): a question that shares one word by chance scores low,
// while the logarithm keeps a long question from drowning the term that it names.
//
// FTS5's own bm25() cannot serve. It has no upper bound, gives no weight to a word that is in half of a few passages,
// and takes its statistics from one table, which would either mix tenants or copy the shared documents for each.
#include "retrieval/index/by_words.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace martlet::retrieval {
namespace {

constexpr double saturation = 1.2;     // BM25's k1
constexpr double length_effect = 0.5;  // BM25's b
constexpr double pair_worth = 0.5;

class Tally {
 public:
  explicit Tally(const Documents& documents) : documents_(&documents) {
    double words = 0;
    for (const auto& document : documents) {
      for (const std::size_t length : document->lengths()) words += static_cast<double>(length);
      earned_.resize(earned_.size() + document->lengths().size());
    }
    mean_length_ = std::max(1.0, words / std::max(1.0, static_cast<double>(earned_.size())));
  }

  // Gives what the term is worth.
  double add(Term term, double most) {
    const double worth = most * rarity(term);
    std::size_t first = 0;
    for (const auto& document : *documents_) {
      for (const Posting& posting : document->postings(term)) {
        const double length = static_cast<double>(document->lengths()[posting.passage]) / mean_length_;
        const double half_way = saturation * (1 - length_effect + (length_effect * length));
        earned_[first + posting.passage] += worth * posting.count / (posting.count + half_way);
      }
      first += document->lengths().size();
    }
    return worth;
  }

  [[nodiscard]] const std::vector<double>& earned() const { return earned_; }

 private:
  // 1 for a term in one passage, or in none.
  [[nodiscard]] double rarity(Term term) const {
    std::size_t holders = 0;
    for (const auto& document : *documents_) holders += document->postings(term).size();
    if (holders <= 1) return 1;
    const auto inverse_frequency = [all = static_cast<double>(earned_.size())](double some) {
      return std::log((all + 1) / (some + 0.5));
    };
    return inverse_frequency(static_cast<double>(holders)) / inverse_frequency(1);
  }

  const Documents* documents_;
  std::vector<double> earned_;
  double mean_length_ = 1;
};

std::set<Term> distinct(const std::vector<Term>& terms) { return {terms.begin(), terms.end()}; }

}  // namespace

Result<Scores> score_by_words(std::string_view query, const Documents& documents) {
  const std::vector<Term> words = TRY(words_of(query));
  Tally tally(documents);
  double worth = 0;
  for (const Term word : distinct(words)) worth += tally.add(word, 1);
  const std::vector<double> by_single_words = tally.earned();
  // A phrase adds to a score, and its absence takes nothing away.
  for (const Term pair : distinct(pairs_of(words))) tally.add(pair, pair_worth);

  Scores scores = tally.earned();
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] > 0) scores[i] /= scores[i] + std::log2(1 + worth - by_single_words[i]);
  }
  return scores;
}

}  // namespace martlet::retrieval
