#include "english/parse/search.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

constexpr std::size_t most_drafts_of_a_cover = 14;

class Search {
 public:
  Search(const Chart& chart, const Effort& effort) : chart_(chart), effort_(effort), drafts_left_(effort.drafts) {}

  std::vector<Reading> run(const std::vector<Cover>& covers) {
    for (const Cover& cover : covers) {
      if (!readings_.empty() && cover.score < best_ - effort_.lag) break;
      try_cover(cover);
    }
    std::ranges::stable_sort(readings_, std::greater(), &Reading::score);
    return std::move(readings_);
  }

 private:
  // The usual answer to every choice first, then those that depart from it once, and so on.
  void try_cover(const Cover& cover) {
    std::vector<std::vector<std::uint8_t>> queue(1);
    for (std::size_t next = 0; next < std::min(queue.size(), most_drafts_of_a_cover) && drafts_left_ > 0; ++next) {
      --drafts_left_;
      Attempt attempt{chart_, routes_, queue[next]};
      Draft draft(attempt, cover.pieces);
      if (assemble(draft)) {
        check_glue(draft, cover.phrases);
        check_expectations(draft, cover.phrases);
        add(cover, attempt, std::move(draft.question));
      }
      for (std::size_t choice = attempt.answers.size(); choice < attempt.asked.size(); ++choice) {
        for (std::uint8_t answer = 1; answer < attempt.asked[choice]; ++answer) {
          queue.push_back(attempt.answers);
          queue.back().resize(choice);
          queue.back().push_back(answer);
        }
      }
    }
  }

  void add(const Cover& cover, Attempt& attempt, BoundQuestion question) {
    const double score = cover.score + chart_.weights.rank(attempt.evidence);
    const auto known = std::ranges::find(readings_, question, &Reading::question);
    if (known != readings_.end() && known->score >= score) return;
    Reading reading{std::move(question), score,        cover.phrases, std::move(attempt.evidence),
                    attempt.unexplained, attempt.doubt};
    reading.evidence.add(cover.evidence);
    for (const Phrase* phrase : cover.phrases) {
      if (phrase->glue == Glue::unknown) reading.unexplained.push_back(phrase);
      if (reading.doubt.empty()) reading.doubt = phrase->doubt;
    }
    best_ = readings_.empty() ? score : std::max(best_, score);
    if (known != readings_.end()) {
      *known = std::move(reading);
    } else {
      readings_.push_back(std::move(reading));
    }
  }

  const Chart& chart_;
  const Effort& effort_;
  std::size_t drafts_left_;
  std::unordered_map<std::size_t, std::vector<Route>> routes_;
  std::vector<Reading> readings_;
  double best_ = 0;
};

}  // namespace

Evidence Reading::all_evidence() const {
  Evidence all = evidence;
  for (const Phrase* phrase : phrases) phrase->walk([&](const Phrase& part) { all.add(part.evidence); });
  return all;
}

bool Reading::is_denied() const { return std::ranges::any_of(phrases, &Phrase::denied); }

std::vector<Reading> readings_of(const Chart& chart, const std::vector<Cover>& covers, const Effort& effort) {
  return Search(chart, effort).run(covers);
}

}  // namespace martlet::english
