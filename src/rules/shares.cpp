// Shares: each group's part of the whole, or the part that some condition picks. The work is to tell the conditions
// that pick the part ("…came from Coffee") from those that set the whole ("of 2024 revenue").
#include <algorithm>

#include "base/text.h"
#include "query/tables.h"
#include "rules/draft.h"
#include "rules/grammar.h"
#include "rules/measures.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Term;
using Op = Measure::Arithmetic::Op;

// How strongly the words make a group the whole that shares are of, the weakest first.
enum class Claim : std::uint8_t {
  part,     // "each channel's share", "comes from each channel"
  by,       // "by channel"
  each,     // "for each channel", "by month"
  opening,  // "for each region, the share…"
  period,   // "monthly", "for each year, the share…"
  within,   // "within each region", "of each region's revenue"
};

class ShareBuilder {
 public:
  ShareBuilder(const Scene& scene, Draft& draft, Plan& plan)
      : scene_(scene), draft_(draft), plan_(plan), query_(plan.query), word_(*draft.share) {}

  Done run() {
    const std::size_t known = query_.measures.size();
    const bool of_another = known == 2 && plan_.measures[0].words.first < word_.first &&
                            plan_.measures[1].words.first > word_.first && draft_.after(word_).is(Cue::of);
    if (known != 1 && !of_another) return scene_.unplaced(word_);
    Measure share = of_another ? divided(query_.measures[0], query_.measures[1]) : TRY(of_one_figure());
    plan_.add(std::move(share), Plan::Role::share, word_);
    const bool also_figure = !of_another && plan_.measures[0].words.first < word_.first &&
                             draft_.before(word_).is_any({Cue::and_, Cue::have, Cue::comma});
    for (std::size_t group = 0; group < query_.groups.size(); ++group) query_.columns.push_back({Term::OfGroup{group}});
    if (also_figure) query_.columns.push_back({Term::OfMeasure{0}});
    query_.columns.push_back({Term::OfMeasure{known}});
    return {};
  }

 private:
  static Measure divided(const Measure& part, const Measure& whole) {
    return {Measure::Arithmetic{Op::divide, shared(part), shared(whole)}};
  }

  [[nodiscard]] const Phrase& figure() const { return plan_.measures[0].words; }

  // The verb after the figure: what follows it is the part.
  [[nodiscard]] const Phrase* pivot() const {
    const auto is_verb = [&](const Phrase& word) {
      const bool relative = draft_.before(word).is_any({Cue::who, Cue::that}) &&
                            std::ranges::any_of(draft_.words, [&](const Phrase& later) {
                              return later.first > word.first && later.is(Cue::be);
                            });
      return word.first >= figure().last && (word.first > word_.first || draft_.has(Cue::how_much)) &&
             word.is_any({Cue::be, Cue::deal, Cue::not_}) && !relative;
    };
    auto found = std::ranges::find_if(draft_.words, is_verb);
    if (found == draft_.words.end()) {
      found = std::ranges::find_if(draft_.words, [&](const Phrase& word) {
        return word.first >= figure().last && word.first > word_.first && word.is_any({Cue::have, Cue::that, Cue::who});
      });
    }
    return found == draft_.words.end() ? nullptr : &*found;
  }

  OrDoubt<Phrases> take_parts() {
    const Phrase* verb = pivot();
    const auto take_if = [&](const auto& passes) {
      Phrases taken;
      for (const Phrase& condition : draft_.conditions) {
        if (passes(condition)) taken.push_back(condition);
      }
      std::erase_if(draft_.conditions, passes);
      return taken;
    };
    if (word_.cue.argument == "mix") return Phrases{};
    // "Coffee's share of revenue", "Coffee revenue as a share of the total".
    Phrases parts = take_if([&](const Phrase& condition) {
      const bool asked_about =
          !draft_.has_between(condition, word_, {Cue::which}) || draft_.has_between(condition, word_, {Cue::be});
      return condition.first < word_.first && asked_about &&
             !draft_.has_between(condition, word_, {Cue::comma, Cue::stop, Cue::and_}) && condition.lead != Cue::each &&
             (figure().first > word_.first || query_.groups.empty());
    });
    if (parts.empty() && verb)
      parts = take_if([&](const Phrase& condition) { return condition.last > verb->first && !is_grouped(condition); });
    if (!parts.empty()) return parts;
    const auto follows = [&](const Phrase& condition) { return condition.first > word_.first; };
    const auto count = std::ranges::count_if(draft_.conditions, follows);
    if (query_.groups.empty() && count == 1) return take_if(follows);
    // "The share of Coffee sales from France" and "of open tickets by team" can be read either way.
    const auto from = [&](const Phrase& condition) {
      return follows(condition) && condition.first >= figure().last &&
             (draft_.before(condition).is(Cue::from) || condition.lead == Cue::have);
    };
    if (std::ranges::count_if(draft_.conditions, from) == 1 &&
        !is_grouped(*std::ranges::find_if(draft_.conditions, from)))
      return take_if(from);
    const auto unclear = [&](const Phrase& condition) {
      return follows(condition) && (query_.groups.empty() || (condition.first < figure().first && figure().counted));
    };
    if (std::ranges::none_of(draft_.conditions, unclear)) return parts;
    return refuse("unsupported", "I cannot tell the part from the whole. Try the form \"what share of … is …\".");
  }

  [[nodiscard]] bool is_grouped(const Phrase& condition) const {
    return condition.field && std::ranges::any_of(query_.groups, [&](const query::Group& group) {
             return group.field && scene_.terrain.canonical(*group.field) == scene_.terrain.canonical(*condition.field);
           });
  }

  // A table's own filter yields to a condition on its column. If it yields for the part, it must for the whole.
  void lift_table_filter(const Filter& part, Measure& whole) const {
    for (const Field& field : query::fields_of(part, scene_.mart())) {
      const auto column = column_of(field);
      const auto& filter = scene_.mart().tables[scene_.terrain.table_of(field)].filter;
      if (!column || !filter ||
          !std::ranges::contains(filter->references, *column, &mart::Expression::Reference::column))
        continue;
      whole.filters.push_back({Filter::AnyOf{{part, negation(part)}}});
      return;
    }
  }

  OrDoubt<Measure> of_one_figure() {
    Measure whole = query_.measures[0];
    Measure part = whole;
    if (!adds_up(whole, scene_.mart()) && !is_count(whole, scene_.mart()))
      return refuse("unsupported", cat(scene_.said(figure()), " does not add up, so it has no shares."));
    const Phrases parts = TRY(take_parts());
    for (const Phrase& condition : parts) {
      part.filters.push_back(*condition.filter);
      lift_table_filter(*condition.filter, whole);
    }
    if (!draft_.periods.empty()) {
      if (draft_.periods.size() > 2) return scene_.unplaced(draft_.periods[2]);
      part.period = draft_.periods.back().when->whole.period;
      if (draft_.periods.size() == 2) query_.period = draft_.periods[0].when->whole.period;
      if (query_.period && (part.period->start < query_.period->start || part.period->end > query_.period->end))
        return scene_.unplaced(draft_.periods[1]);
    }
    if (!parts.empty() || part.period) return divided(part, whole);
    if (query_.groups.empty())
      return refuse("unsupported",
                    cat("A ", scene_.text(word_), " needs a part: a condition, or something to split it by."));
    // The groups' shares would be of each other, not of everything.
    if (const auto picked =
            std::ranges::find_if(draft_.conditions, [&](const Phrase& condition) { return is_grouped(condition); });
        picked != draft_.conditions.end() && !picked->filter->negated)
      return scene_.unplaced(*picked);
    std::vector<std::size_t> groups = TRY(within());
    return Measure{Measure::ShareOfTotal{shared(whole), std::move(groups)}};
  }

  [[nodiscard]] Claim claim_of(const Phrase& group) const {
    const Phrase& lead = draft_.before(group);
    const std::string_view preposition = lead.is(Cue::each) && lead.last - lead.first > 1
                                             ? std::string_view(scene_.tokens[lead.first].text)
                                             : scene_.word_before(lead);
    const bool opens = group.first < word_.first;
    if (group.lead == Cue::series) return Claim::period;
    if (group.lead == Cue::by) return group.is(Kind::cue) ? Claim::each : Claim::by;
    if (draft_.after(group).is(Cue::possessive)) {
      const bool owns_share = opens && word_.cue.argument != "mix" &&
                              !draft_.has_between(group, word_, {Cue::by, Cue::per, Cue::each, Cue::comma, Cue::be});
      return owns_share ? Claim::part : Claim::within;
    }
    if (preposition == "within") return Claim::within;
    if (preposition == "from") return Claim::part;
    if (!opens) return Claim::each;
    if (scene_.word_before(word_) == "its" || scene_.word_before(word_) == "their") return Claim::part;
    return group.is(Kind::cue) ? Claim::period : Claim::opening;
  }

  // In step with the query's groups. What "and" adds to a group that has opened a whole is of that whole too.
  [[nodiscard]] std::vector<Claim> claims() const {
    std::vector<Claim> all(query_.groups.size(), Claim::by);
    Claim last = Claim::by;
    for (const Phrase& group : draft_.groups) {
      const bool goes_on = last >= Claim::opening && group.lead == Cue::each && draft_.before(group).is(Cue::and_);
      if (!goes_on) last = claim_of(group);
      const auto found = std::ranges::find(query_.groups, group_of(scene_, group));
      if (found != query_.groups.end()) all[found - query_.groups.begin()] = last;
    }
    return all;
  }

  // With several groups, those whose totals the shares are of: all but those with the weakest claim.
  [[nodiscard]] OrDoubt<std::vector<std::size_t>> within() const {
    std::vector<std::size_t> groups;
    if (query_.groups.size() < 2) return groups;
    const std::vector<Claim> all = claims();
    const auto [weakest, strongest] = std::ranges::minmax(all);
    if (weakest == Claim::by && strongest == Claim::by) return groups;
    const bool tied = weakest == strongest;
    if (tied ? weakest != Claim::each || are_peers()
             : (weakest == Claim::part && strongest == Claim::by) ||
                   (weakest == Claim::each && strongest == Claim::opening))
      return refuse("unsupported", "I cannot tell which total is meant. Try \"share of … by … within each …\".");
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (tied ? index > 0 : all[index] > weakest) groups.push_back(index);
    }
    return groups;
  }

  // In "for each region and channel", the later group is no more the whole than the earlier.
  [[nodiscard]] bool are_peers() const {
    return draft_.has_between(draft_.groups.front(), draft_.groups.back(), {Cue::and_});
  }

  const Scene& scene_;
  Draft& draft_;
  Plan& plan_;
  query::BoundQuestion& query_;
  Phrase word_;
};

}  // namespace

Done add_share(const Scene& scene, Draft& draft, Plan& plan) { return ShareBuilder(scene, draft, plan).run(); }

}  // namespace martlet::rules
