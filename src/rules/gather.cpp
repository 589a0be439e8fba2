// Sorts the phrases of the main clause into a draft. A phrase that has no part to play stops the question here.
#include <algorithm>

#include "rules/draft.h"
#include "rules/measures.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

constexpr std::int64_t most_ranked = 1'000'000;

bool is_thing(const Phrase& phrase) {
  return (phrase.is_any({Kind::table, Kind::field, Kind::role}) && !phrase.implied) || phrase.is(Cue::grain);
}

class Gatherer {
 public:
  Gatherer(const Scene& scene, Phrases phrases, Notes notes)
      : scene_(scene), words_(draft_.words), taken_(phrases.size()) {
    draft_.words = std::move(phrases);
    draft_.notes = std::move(notes);
  }

  OrDoubt<Draft> run() {
    for (const auto rule : {&Gatherer::ranking, &Gatherer::grouping, &Gatherer::rank_count, &Gatherer::file}) {
      for (std::size_t at = 0; at < words_.size(); ++at) {
        if (!taken_[at]) TRY((this->*rule)(at));
      }
    }
    if (draft_.rank && !draft_.rank->by) measure_after_rank();
    return std::move(draft_);
  }

 private:
  const Phrase& take(std::size_t at) {
    taken_[at] = true;
    return words_[at];
  }
  [[nodiscard]] bool is_amount(const Phrase& phrase) const {
    return phrase.is(Kind::field) && scene_.terrain.is_amount(*phrase.field);
  }

  Done ranking(std::size_t at) {
    const Phrase& word = words_[at];
    if (!word.is_extreme() && !word.is_any({Cue::rank, Cue::limit})) return {};
    const bool plain = word.is_any({Cue::rank, Cue::limit});
    take(at);
    if (!draft_.rank || draft_.rank->word.is_any({Cue::rank, Cue::limit})) {
      draft_.rank = Ranking{.word = word, .descending = plain || word.is(Cue::most), .unlimited = word.is(Cue::rank)};
      return {};
    }
    // "Top 5 cheapest", "top 3 shops with the most orders": the second word says more than the first.
    const bool refines = draft_.rank->word.cue.argument == "top" && (draft_.rank->descending || !word.is(Cue::most)) &&
                         !draft_.has_between(draft_.rank->word, word, {Cue::and_, Cue::or_, Cue::versus});
    if (!plain && !refines) return scene_.unplaced(word);
    if (!plain) draft_.rank = Ranking{.word = word, .descending = word.is(Cue::most)};
    return {};
  }

  Done rank_count(std::size_t at) {
    const Phrase& number = words_[at];
    if (!number.is(Kind::number) || !draft_.rank || draft_.rank->count) return {};
    const auto count = number.amount.whole();
    const Phrase& next = words_.peek(words_.skip(at + 1, {}, {Kind::condition}));
    const bool fits = words_.peek(at - 1).is_extreme() || words_.peek(at - 1).is(Cue::limit) || next.is_extreme() ||
                      is_thing(next) || next.is(Cue::who);
    if (!fits || !count || *count < 1 || *count > most_ranked) return {};
    draft_.rank->count = static_cast<std::size_t>(*count);
    take(at);
    return {};
  }

  // After "by": the figure that things are ranked by, if it is one.
  bool ranks_by(std::size_t by, std::size_t noun) {
    const Phrase& phrase = words_.peek(noun);
    const bool plural = phrase.is_any({Kind::table, Kind::field}) &&
                        (phrase.form == Form::plural || english::in_topic("moneys", scene_.text(phrase))) &&
                        !phrase.implied;
    const bool dated = phrase.is(Kind::field) && scene_.terrain.is_dated(*phrase.field) && draft_.rank &&
                       draft_.rank->word.cue.argument == "time";
    const bool has_figure = std::ranges::any_of(words_, [&](const Phrase& other) {
      return other.is(Kind::figure) && other.first < words_[by].first && !other.is_verb();
    });
    const bool unranked = !draft_.rank && !has_figure &&
                          (phrase.is(Kind::figure) || (is_amount(phrase) && scene_.terrain.is_additive(*phrase.field) &&
                                                       is_thing(words_.peek(by - 1)) && !is_amount(words_[by - 1])));
    const bool measured = draft_.rank && follows_rank_word() < by;
    if (!unranked &&
        !(draft_.rank && !draft_.rank->by &&
          (phrase.is(Kind::figure) || (!measured && (is_amount(phrase) || (plural && !has_figure) || dated)))))
      return false;
    if (unranked) draft_.rank = Ranking{.word = words_[by], .unlimited = true};
    draft_.rank->by = take(noun);
    return true;
  }

  // The place of a figure or an amount that directly follows the ranking word: "the highest 2024 revenue".
  [[nodiscard]] std::size_t follows_rank_word() const {
    const std::size_t next =
        words_.skip(draft_.index_of(draft_.rank->word) + 1,
                    {Cue::distinct, Cue::change, Cue::share, Cue::step, Cue::in, Cue::of, Cue::series},
                    {Kind::condition, Kind::period, Kind::number});
    const Phrase& phrase = words_.peek(next);
    const bool has_subject =
        std::ranges::any_of(std::span(words_).first(draft_.index_of(draft_.rank->word)), [&](const Phrase& other) {
          return (is_thing(other) && !draft_.before(other).is_any({Cue::each, Cue::per, Cue::every, Cue::in})) ||
                 other.is_any({Cue::who, Cue::when});
        });
    const bool counts = has_subject && phrase.is_any({Kind::table, Kind::field}) &&
                        (draft_.rank->word.cue.argument.empty() || draft_.has(Cue::change)) &&
                        !words_[next - 1].is(Cue::in) && phrase.form == Form::plural;
    const bool counts_changes =
        has_subject && phrase.is(Kind::table) && words_[next - 1].is(Cue::in) && words_[next - 2].is(Cue::change);
    const bool money = phrase.is(Kind::table) && english::in_topic("moneys", scene_.text(phrase)) &&
                       phrase.form != Form::plain && draft_.rank->word.cue.argument.empty();
    return phrase.is(Kind::figure) || is_amount(phrase) || counts || counts_changes || money ? next : words_.size();
  }

  void measure_after_rank() {
    const std::size_t at = follows_rank_word();
    // In "the latest refund amount", the amount is not what is ranked by.
    if (at == words_.size() || draft_.rank->word.cue.argument == "time") return;
    const auto is_it = [&](const Phrase& phrase) {
      return phrase.first == words_[at].first && phrase.kind == words_[at].kind;
    };
    if (std::erase_if(draft_.figures, is_it) + std::erase_if(draft_.nouns, is_it) > 0) draft_.rank->by = words_[at];
  }

  void add_group(Phrase noun, Cue lead) {
    noun.lead = lead;
    draft_.groups.push_back(std::move(noun));
  }

  Done grouping(std::size_t at) {
    const Phrase& word = words_[at];
    const bool across = word.is(Cue::in) && scene_.text(word) == "across" && !words_.peek(at + 1).is(Cue::all) &&
                        words_.peek(at + 1).form == Form::plural;
    if (!word.is_any({Cue::by, Cue::per, Cue::each, Cue::every}) && !across) return {};
    const Cue lead = across ? Cue::by : word.cue.cue;
    std::size_t noun = words_.skip(at + 1, {Cue::all, Cue::distinct, Cue::of}, {Kind::condition});
    if (lead == Cue::by && ranks_by(at, words_.skip(noun, {Cue::change, Cue::share, Cue::step, Cue::in, Cue::of},
                                                    {Kind::period, Kind::condition})))
      return {};
    if (scene_.text(word) == "wise" && is_thing(words_.peek(at - 1))) noun = at - 1;
    // "Orders placed by members", "visits by patients from Leeds".
    const bool after_verb =
        at > 0 && scene_.tokens[word.first - 1].form == Form::past && !words_[at - 1].is(Kind::figure);
    const bool qualified = noun > at + 1 || (words_.peek(noun + 1).is_any({Cue::in, Cue::from, Cue::who, Cue::have}) &&
                                             !words_.peek(noun + 2).is(Kind::period));
    const bool agent = scene_.text(word) == "by" && words_.peek(noun).is(Kind::table) &&
                       (words_[noun].form == Form::plural ? after_verb || qualified : after_verb && noun > at + 1);
    if (!is_thing(words_.peek(noun)) || agent || taken_[noun]) {
      const Phrase& list = words_.peek(noun - 1);
      if (lead != Cue::by && noun > at + 1 && list.is(Kind::condition) && !list.parts.empty())
        words_[noun - 1].lead = Cue::each;
      return {};
    }
    add_group(take(noun), lead);
    for (std::size_t next = words_.skip(noun + 1, {Cue::and_, Cue::comma, Cue::per});
         next > noun + 1 && continues_groups(noun, next);
         next = words_.skip(noun + 1, {Cue::and_, Cue::comma, Cue::per})) {
      add_group(take(noun = next), lead == Cue::per && !words_[next - 1].is(Cue::per) ? Cue::by : lead);
    }
    return {};
  }

  // "By region and month" goes on; "for each region, customers and sales" does not.
  [[nodiscard]] bool continues_groups(std::size_t last, std::size_t next) const {
    const Phrase& phrase = words_.peek(next);
    if (!is_thing(phrase) || taken_[next] || phrase.is_verb()) return false;
    const bool opens_question = std::ranges::none_of(std::span(words_).first(last - 1), [](const Phrase& other) {
      return is_thing(other) || other.is(Kind::figure);
    });
    if (opens_question && words_[last + 1].is(Cue::comma)) return false;
    return !(is_amount(phrase) && scene_.terrain.is_additive(*phrase.field)) &&
           (phrase.form != Form::plural || words_[last].form == Form::plural);
  }

  Done only_one(std::optional<Phrase>& slot, const Phrase& phrase) const {
    if (slot && !(slot->is(Cue::share) || slot->is(Cue::change))) return scene_.unplaced(phrase);
    if (!slot || slot->cue.argument.empty()) slot = phrase;
    return {};
  }

  Done file(std::size_t at) {
    Phrase phrase = words_[at];
    switch (phrase.kind) {
      case Kind::figure: draft_.figures.push_back(std::move(phrase)); return {};
      case Kind::test: draft_.tests.push_back(std::move(phrase)); return {};
      case Kind::condition: draft_.conditions.push_back(std::move(phrase)); return {};
      case Kind::period: draft_.periods.push_back(std::move(phrase)); return {};
      case Kind::table:
      case Kind::field:
      case Kind::role: draft_.nouns.push_back(std::move(phrase)); return {};
      case Kind::cue: return file_cue(at);
      case Kind::literal: return refuse("unsupported", "I found no " + scene_.said(phrase) + " in your rows.");
      case Kind::end:
      case Kind::number:
      case Kind::unknown:
      case Kind::name: break;
    }
    return scene_.unplaced(phrase);
  }

  Done file_cue(std::size_t at) {
    const Phrase& phrase = words_[at];
    switch (phrase.cue.cue) {
      case Cue::series: add_group(phrase, Cue::series); return {};
      case Cue::grain: draft_.nouns.push_back(phrase); return {};
      case Cue::share: return only_one(draft_.share, phrase);
      case Cue::change: return only_one(draft_.change, phrase);
      case Cue::step:
      case Cue::earlier: return only_one(draft_.step, phrase);
      case Cue::or_:
      case Cue::versus:
        // Lists of values have taken theirs; what is left may only stand between periods, or between figures.
        if (words_.peek(words_.skip(at + 1, {Cue::in})).is(Kind::period) ||
            (phrase.is(Cue::versus) && !draft_.figures.empty()) ||
            (phrase.is(Cue::versus) && !draft_.nouns.empty() && is_thing(words_.peek(at + 1))) ||
            words_.peek(at + 1).is(Cue::earlier) || (draft_.has(Cue::not_) && words_.peek(at + 1).is(Kind::table))) {
          return {};
        }
        break;
      case Cue::sum:
        if (words_.peek(words_.skip_back(at - 1, {Cue::of, Cue::in, Cue::possessive})).is_any({Cue::share}) ||
            (draft_.has(Cue::share) && !is_thing(words_.peek(at + 1))) ||
            (words_.has(Kind::figure) && !words_.peek(at + 1).is(Cue::of)))
          return {};
        break;
      // These steer other phrases, which look for them, or else only join words.
      case Cue::be:
      case Cue::have:
      case Cue::that:
      case Cue::which:
      case Cue::who:
      case Cue::when:
      case Cue::list:
      case Cue::of:
      case Cue::possessive:
      case Cue::in:
      case Cue::from:
      case Cue::to:
      case Cue::named:
      case Cue::split:
      case Cue::each:
      case Cue::every:
      case Cue::all:
      case Cue::and_:
      case Cue::comma:
      case Cue::stop:
      case Cue::not_:
      case Cue::how_much:
      case Cue::combined:
      case Cue::distinct:
      case Cue::running:
      case Cue::rows:
      case Cue::contrast:
      case Cue::trend:
      case Cue::deal:
      case Cue::than: return {};
      case Cue::by:
        // Whatever followed it was passed over, and so a group would be lost.
        if ((!words_.peek(at + 1).is(Kind::end) && !words_[at + 1].is_any({Cue::stop, Cue::comma})) ||
            draft_.has(Cue::change) || scene_.text(phrase) == "wise")
          return {};
        break;
      case Cue::per:
        if (at + 1 < words_.size() && (taken_[at + 1] || words_[at + 1].is(Kind::condition))) return {};
        break;
      case Cue::between:
        if (draft_.has(Cue::change) || draft_.has(Cue::contrast)) return {};
        break;
      default: break;
    }
    return scene_.unplaced(phrase);
  }

  const Scene& scene_;
  Draft draft_;
  Phrases& words_;
  std::vector<bool> taken_;
};

}  // namespace

std::size_t Draft::index_of(const Phrase& phrase) const {
  const auto same = std::ranges::find_if(
      words, [&](const Phrase& word) { return word.first == phrase.first && word.kind == phrase.kind; });
  return (same != words.end()
              ? same
              : std::ranges::find_if(words, [&](const Phrase& word) { return word.first >= phrase.first; })) -
         words.begin();
}

const Phrase& Draft::before(const Phrase& phrase) const {
  return words.peek(words.skip_back(index_of(phrase) - 1, {Cue::all, Cue::distinct, Cue::most, Cue::least},
                                    {Kind::condition, Kind::number}));
}

const Phrase& Draft::after(const Phrase& phrase) const { return words.peek(index_of(phrase) + 1); }

bool Draft::has_between(const Phrase& left, const Phrase& right, std::initializer_list<Cue> cues) const {
  return std::ranges::any_of(words, [&](const Phrase& word) {
    return word.first >= left.last && word.last <= right.first && word.is_any(cues);
  });
}

std::vector<const Phrase*> Draft::all_figures() const {
  std::vector<const Phrase*> all;
  for (const Phrase& figure : figures) all.push_back(&figure);
  if (rank && rank->by && rank->by->measure) all.push_back(&*rank->by);
  for (const Phrase& test : tests) all.push_back(&test);
  return all;
}

bool Draft::is_listing() const { return all_figures().empty(); }

OrDoubt<Draft> gather(const Scene& scene, Phrases phrases, Notes notes) {
  return Gatherer(scene, std::move(phrases), std::move(notes)).run();
}

}  // namespace martlet::rules
