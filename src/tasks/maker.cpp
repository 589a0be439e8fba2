#include "tasks/maker.h"

#include <algorithm>

#include "base/text.h"
#include "platform/files.h"
#include "query/resolve/resolve.h"
#include "tasks/drafter.h"
#include "tasks/gold.h"
#include "tools/caller.h"

namespace martlet::tasks {
namespace {

// Most drafts end before they cost a query: nothing fits a step, or the template is the other split's.
constexpr int most_drafts = 150;
constexpr std::size_t most_flawed = 8;

class Search {
 public:
  Search(const Maker& maker, const Shape& shape, Split split, const Seen& seen, Random random)
      : maker_(maker), shape_(shape), split_(split), seen_(seen), random_(random) {}

  Attempt run() && {
    for (int i = 0; i < most_drafts && flawed_ < most_flawed && !attempt_.task; ++i) {
      const bool lead = shape_.difficulty == "easy" || random_.chance(50);
      const auto made = try_draft(*maker_.surveys[random_.below(lead ? maker_.leads : maker_.surveys.size())]);
      if (made) continue;
      ++attempt_.flaws[made.error()];
      ++flawed_;
    }
    return std::move(attempt_);
  }

 private:
  OrFlaw<void> try_draft(const Survey& survey) {
    Drafter drafter(shape_, split_, survey, maker_.nouns, random_);
    if (!drafter.take_steps()) return {};
    const Draft& draft = drafter.draft();
    auto solution = draft.query ? solution_of(*draft.query, *maker_.open) : draft.topic;
    if (!solution || (shape_.difficulty == "easy" && solution->contains("\nJOIN "))) return {};
    const std::string blanked = template_of(*solution);
    if (split_of_template(blanked) != split_) return {};

    const Verifier verifier(maker_.unguarded, *survey.session, *maker_.open);
    if (drafter.needs_threshold()) {
      TRY(drafter.set_threshold(verifier));
      solution = solution_of(*draft.query, *maker_.open);
    }
    const std::string question = drafter.question();
    const Words marks{fold(question), answer_mark(draft, draft.query ? *solution : question, *survey.session)};
    const auto is_seen = [&](const std::string& mark) {
      return seen_.contains(mark) || std::ranges::contains(attempt_.rejected, mark);
    };
    if (std::ranges::any_of(marks, is_seen)) return {};
    auto verified = verifier.verify(draft, *solution, question);
    if (!verified) {
      attempt_.rejected.push_back(marks.back());
      return std::unexpected(verified.error());
    }
    attempt_.marks = marks;
    attempt_.task = {.item = case_of(question, blanked, std::move(verified->expect), *survey.session),
                     .difficulty = shape_.difficulty,
                     .solution = std::move(verified->solution),
                     .values = draft.values};
    if (std::holds_alternative<eval::ExpectAnswer>(draft.expect))
      attempt_.task->form = query::form_json(query::form_of(*draft.query, survey.session->policy()));
    return {};
  }

  // The same for two drafts with one gold; or, where there is none, for two that differ only in their wording.
  static std::string answer_mark(const Draft& draft, const std::string& solution, tools::Session& session) {
    if (!std::holds_alternative<eval::ExpectAnswer>(draft.expect)) {
      return cat(eval::what_is_expected(draft.expect), '\n', join(draft.values, "\n"), '\n', solution);
    }
    const guard::Verdict verdict = session.check(solution, {.meaning_checks = false});
    return verdict.approved ? gold_of(verdict.approved->bound(), session.policy()) : solution;
  }

  [[nodiscard]] eval::Case case_of(const std::string& question, const std::string& blanked, eval::Expectation expect,
                                   const tools::Session& session) const {
    const policy::Caller& caller = session.policy().caller();
    const std::string asked = tools::with_caller(Json::object({{"question", question}}), caller).dump();
    eval::Case item{.id = cat(name_of(split_), '-', sha256(asked).substr(0, 12)),
                    .question = question,
                    .expect = std::move(expect),
                    .caller = caller,
                    .split = std::string(name_of(split_)),
                    .tags = {"difficulty:" + shape_.difficulty, "shape:" + shape_.name},
                    .cluster = sha256(blanked).substr(0, 12)};
    if (shape_.look_alike) item.tags.emplace_back("look_alike");
    return item;
  }

  const Maker& maker_;
  const Shape& shape_;
  Split split_;
  const Seen& seen_;
  Random random_;
  Attempt attempt_;
  std::size_t flawed_ = 0;
};

}  // namespace

Attempt Maker::attempt(const Shape& shape, Split split, const Seen& seen, Random random) const {
  return Search(*this, shape, split, seen, random).run();
}

}  // namespace martlet::tasks
