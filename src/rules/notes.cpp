// Remarks on the form of the answer: "from 0 to 100", "in minor units", "including those with none".
#include <algorithm>

#include "base/text.h"
#include "rules/clauses.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

class NoteTaker {
 public:
  NoteTaker(const Scene& scene, Phrases& phrases) : scene_(scene), phrases_(phrases) {}

  Notes run() {
    for (const auto rule : {&NoteTaker::worked_example, &NoteTaker::scale, &NoteTaker::inclusion, &NoteTaker::activity,
                            &NoteTaker::counting, &NoteTaker::units, &NoteTaker::single_words}) {
      for (std::size_t at = 0; at < phrases_.size();) {
        const std::size_t before = phrases_.size();
        (this->*rule)(at);
        if (phrases_.size() == before) ++at;
      }
    }
    return notes_;
  }

 private:
  [[nodiscard]] bool is_boundary(std::size_t at) const {
    return phrases_.peek(at).is(Kind::end) || phrases_[at].is_any({Cue::comma, Cue::stop});
  }
  [[nodiscard]] std::size_t clause_end(std::size_t at) const {
    while (!is_boundary(at) && !phrases_[at].is_any({Cue::output, Cue::sort})) ++at;
    return at;
  }
  [[nodiscard]] bool in_output(std::size_t at) const {
    for (--at; at < phrases_.size() && !phrases_[at].is(Cue::stop); --at) {
      if (phrases_[at].is(Cue::output)) return true;
    }
    return false;
  }
  [[nodiscard]] bool is_noun(std::size_t at) const {
    return phrases_.peek(at).is_any({Cue::grain, Cue::rows, Cue::who}) ||
           (phrases_.peek(at).is(Kind::name) &&
            !std::ranges::all_of(phrases_[at].senses, [](const Sense& sense) { return sense.filter.has_value(); }));
  }
  void remove_with_preposition(std::size_t at) {
    const bool preposition = phrases_.peek(at - 1).is_any({Cue::in, Cue::all}) ||
                             (phrases_.peek(at - 1).is(Cue::and_) && is_boundary(at + 1));
    phrases_.remove(at - preposition, 1 + preposition);
  }

  // "(5 means up 5%)", "e.g. 0.12 for 12%".
  void worked_example(std::size_t at) {
    const auto is_glue = [&](std::size_t index) {
      const Phrase& phrase = phrases_.peek(index);
      return !phrase.is(Kind::end) && (english::in_topic("example", scene_.text(phrase)) || phrase.is(Cue::change));
    };
    if (!phrases_[at].is(Kind::number)) return;
    std::size_t other = at + 1;
    while (is_glue(other)) ++other;
    if (other == at + 1 || !phrases_.peek(other).is(Kind::number) ||
        phrases_[at].amount.percent == phrases_[other].amount.percent)
      return;
    const Amount& percent = phrases_[phrases_[at].amount.percent ? at : other].amount;
    const Amount& plain = phrases_[phrases_[at].amount.percent ? other : at].amount;
    const bool hundreds = plain.value.trimmed() == percent.value.trimmed();
    if (!hundreds && plain.value.shifted(2).trimmed() != percent.value.trimmed()) return;
    notes_.times_100 = hundreds;
    while (is_glue(at - 1)) --at;
    while (is_glue(other + 1)) ++other;
    phrases_.remove(at, other - at + 1);
  }

  void scale(std::size_t at) {
    const Phrase& phrase = phrases_[at];
    const auto is_relative = [](const Phrase& other) {
      return other.is_any({Cue::share, Cue::change, Cue::step, Cue::ratio});
    };
    if (phrase.is(Cue::scale)) {
      // In "a score from 0 to 100" the numbers are a range.
      if (phrases_.peek(phrases_.skip_back(at - 1, {Cue::be})).has_sense(Sense::Kind::field) &&
          !scene_.text(phrase).starts_with("as") && std::ranges::none_of(phrases_, is_relative))
        return;
      notes_.times_100 = phrase.cue.argument == "100";
      if (phrases_.peek(at + 1).is(Cue::of) && scene_.text(phrase).starts_with("as")) {
        phrases_[at].cue = {Cue::share, "fraction"};
        return;
      }
      return remove_with_preposition(at);
    }
    if (!phrase.is(Cue::share) || phrase.cue.argument != "percent") return;
    const bool as_percent = phrases_.peek(at - 1).is(Cue::in) && at > 1;
    if ((as_percent || in_output(at)) && !notes_.times_100) notes_.times_100 = true;
    const bool closes = is_boundary(at + 1) || phrases_.peek(at + 1).is(Cue::scale);
    const bool names_another =
        std::ranges::count_if(phrases_, is_relative) > 1 ||
        std::ranges::any_of(phrases_, [](const Phrase& other) { return other.has_sense(Sense::Kind::metric); });
    if (!as_percent || !closes || !names_another) return;
    for (Phrase& other : phrases_) {
      if (other.is(Cue::change) && !in_output(at)) other.cue.topic = "relative";
    }
    if (in_output(at) && phrases_.peek(at - 2).is(Cue::change)) phrases_[at - 2].cue.topic = "relative";
    remove_with_preposition(at);
  }

  // "Including accounts with none", "include the Unknown bucket".
  void inclusion(std::size_t at) {
    const std::size_t end = clause_end(at + 1);
    const bool shows_too = phrases_[at].is(Cue::list) && at > 1 && phrases_[at - 1].is_any({Cue::and_, Cue::comma}) &&
                           phrases_[end - 1].is(Cue::none);
    if (!phrases_[at].is(Cue::include) && !shows_too) return;
    bool empty_groups =
        scene_.tokens[end < phrases_.size() ? phrases_[end].first - 1 : scene_.tokens.size() - 1].text == "candidates";
    bool nulls = false;
    for (const Phrase& phrase : std::span(phrases_).subspan(at + 1, end - at - 1)) {
      const bool null_label = std::ranges::any_of(phrase.senses, [](const Sense& sense) {
        return sense.filter && std::holds_alternative<Filter::IsNull>(sense.filter->test);
      });
      const bool zero = phrase.is(Kind::number) && phrase.amount.value.text == "0";
      if (phrase.is_any({Cue::none, Cue::not_, Cue::all, Cue::every}) || zero ||
          english::in_topic("idle", scene_.text(phrase))) {
        empty_groups = true;
      } else if (null_label || phrase.is(Cue::missing)) {
        nulls = true;
      } else if (phrase.is(Kind::name)
                     ? !is_noun(&phrase - phrases_.data())
                     : !phrase.is(Kind::cue) ||
                           phrase.is_any({Cue::compare, Cue::by, Cue::per, Cue::most, Cue::least, Cue::exclude})) {
        return;
      }
    }
    if (!empty_groups && !nulls) return;
    notes_.include_empty |= empty_groups;
    phrases_.remove(at, end - at);
  }

  // "Skip days with no sales", "only for reps who have customers": groups without rows are left out anyway.
  void activity(std::size_t at) {
    const bool skips = phrases_[at].is(Cue::exclude) || (phrases_[at].is(Cue::not_) && is_boundary(at - 1));
    const std::size_t noun = skips || phrases_[at].is(Cue::in) || phrases_[at].is(Cue::include) ? at + 1 : at;
    if (!is_noun(noun)) return;
    std::size_t object = phrases_.skip(noun + 1, {Cue::who, Cue::that, Cue::which, Cue::have, Cue::once});
    const bool negative = phrases_.peek(object).is_any({Cue::not_, Cue::none});
    if (negative) ++object;
    if (object == noun + 1 || negative != skips) return;
    if (phrases_.peek(object).is(Cue::compare) && phrases_.peek(object + 1).amount.value.text == "1" &&
        phrases_[object].cue.argument == ">=")
      object += 2;
    const std::size_t end = clause_end(object);
    const bool says_activity = end > object && phrases_[end - 1].is(Cue::activity);
    const bool says_only = scene_.word_before(phrases_[at]) == "only" || scene_.word_before(phrases_[noun]) == "only";
    const bool apart = at > 0 && (skips || says_only || (phrases_[at].is(Cue::in) && in_output(at)));
    const bool groups = phrases_.has(Cue::by) || phrases_.has(Cue::per) || phrases_.has(Cue::each) ||
                        phrases_.has(Cue::series) || phrases_.has(Cue::fewest) || phrases_.has(Cue::least);
    if (!groups || !apart || end - object > 1U + says_activity ||
        (end > object + says_activity && !is_noun(object) && !phrases_[object].is(Cue::deal)))
      return;
    if (end == object && !negative) return;
    notes_.active = phrases_[noun];
    if (end > object && !says_activity && phrases_[object].is(Kind::name)) notes_.active_by = phrases_[object];
    phrases_.remove(at, end - at);
  }

  // "Count each visit once", "Count by order id".
  void counting(std::size_t at) {
    if (at == 0 || !is_boundary(at - 1) || !(phrases_[at].is(Cue::tally) || scene_.text(phrases_[at]) == "counting") ||
        !phrases_.has(Cue::count)) {
      if (!(at > 0 && phrases_[at].is(Cue::tally) && phrases_.peek(at + 1).is(Cue::each) &&
            phrases_.peek(at + 3).amount.times))
        return;
    }
    const bool once = phrases_.peek(at + 1).is_any({Cue::each, Cue::every}) && phrases_.peek(at + 3).amount.times &&
                      phrases_[at + 3].amount.value.text == "1";
    const bool by_key = phrases_.peek(at + 1).is(Cue::by) && is_boundary(at + 3) && phrases_.peek(at + 2).last > 0 &&
                        scene_.tokens[phrases_[at + 2].last - 1].text == "id";
    if (!once && !by_key) return;
    notes_.counted = phrases_[at + 2];
    phrases_.remove(at, once ? 4 : 3);
  }

  void units(std::size_t at) {
    const Phrase& phrase = phrases_[at];
    const Phrase& before = phrases_.peek(at - 1);
    if (phrase.is(Cue::minor)) {
      notes_.minor_units = phrase;
    } else if (phrase.is(Cue::currency) && !before.is(Kind::number)) {
      notes_.currency = phrase;
      notes_.currency_of_output = in_output(at) && before.is(Cue::in);
    } else if (phrase.unit && phrase.is_any({Cue::unit, Cue::grain}) && before.is(Cue::in) &&
               scene_.word_before(phrase) == "in" && (phrase.form == Form::plural || phrase.is(Cue::unit))) {
      notes_.unit = phrase;
    } else {
      return;
    }
    remove_with_preposition(at);
  }

  void single_words(std::size_t at) {
    const Phrase& phrase = phrases_[at];
    if (!phrase.is_any({Cue::one_figure, Cue::all_time, Cue::once})) return;
    notes_.one_figure |= phrase.is(Cue::one_figure);
    notes_.all_time |= phrase.is(Cue::all_time) || scene_.text(phrase) == "ever";
    notes_.at_least_once |= phrase.is(Cue::once);
    if (phrases_.peek(at - 1).is(Cue::compare)) return phrases_.remove(at - 1, 2);
    remove_with_preposition(at);
  }

  const Scene& scene_;
  Phrases& phrases_;
  Notes notes_;
};

}  // namespace

Notes take_notes(const Scene& scene, Phrases& phrases) { return NoteTaker(scene, phrases).run(); }

}  // namespace martlet::rules
