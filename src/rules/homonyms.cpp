// Words that are both English and the mart's: a column called total, a table called returns, a plan called monthly.
#include <algorithm>

#include "rules/nouns.h"
#include "rules/scan.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

bool may_be_figure(const Scene& scene, const Phrase& phrase) {
  return phrase.is_any({Cue::count, Cue::worth, Cue::series}) ||
         std::ranges::any_of(phrase.senses, [&](const Sense& sense) {
           return sense.kind != Sense::Kind::value &&
                  (sense.kind != Sense::Kind::field || scene.terrain.is_amount(sense.field) ||
                   scene.terrain.is_dated(sense.field));
         });
}

bool stands_by_its_noun(const Phrases& phrases, std::size_t at) {
  const auto belongs = [&](const Phrase& noun, bool column_only) {
    return std::ranges::any_of(noun.senses, [&](const Sense& name) {
      return std::ranges::any_of(phrases[at].senses, [&](const Sense& value) {
        if (!is_value(value)) return false;
        return name.kind == Sense::Kind::field
                   ? name.field == value.field
                   : !column_only && name.kind == Sense::Kind::table && name.table == value.table;
      });
    });
  };
  return belongs(phrases.peek(at + 1), false) || belongs(phrases.peek(phrases.skip_back(at - 1, {Cue::be})), true);
}

bool value_wins(const Scene& scene, const Phrases& phrases, std::size_t at) {
  const Phrase& phrase = phrases[at];
  if (!phrase.has_sense(Sense::Kind::value)) return false;
  const Token& token = scene.tokens[phrase.first];
  if (token.capital || token.shouted || is_function_word(phrase.cue, scene.tokens_of(phrase))) return true;
  const bool exact =
      std::ranges::any_of(phrase.senses, [](const Sense& sense) { return is_value(sense) && sense.fit == Fit::exact; });
  switch (phrase.cue.cue) {
    case Cue::deal: return exact || !phrase.is_verb();
    case Cue::soft:
    case Cue::change:
    case Cue::missing:
    case Cue::present:
    case Cue::currency:
    case Cue::sign: return exact;
    case Cue::sum:
    case Cue::average:
    case Cue::most: return false;
    default: return exact && stands_by_its_noun(phrases, at);
  }
}

bool name_wins(const Scene& scene, const Phrases& phrases, std::size_t at) {
  const Phrase& phrase = phrases[at];
  Fit fit = Fit::general;
  bool named = false;
  for (const Sense& sense : phrase.senses) {
    if (!is_value(sense)) fit = std::min(fit, sense.fit);
    named |= !is_value(sense);
  }
  if (!named) return false;
  const Phrase& before = phrases.peek(at - 1);
  const bool opens = before.is(Kind::end) || before.is_any({Cue::stop, Cue::comma});
  const std::size_t next = phrases.skip(at + 1, {Cue::distinct, Cue::all, Cue::of}, {Kind::period});
  const bool before_noun = phrases.peek(next).is(Kind::name) || may_be_figure(scene, phrases.peek(next));
  switch (phrase.cue.cue) {
    case Cue::sum:
    case Cue::average:
    case Cue::minimum:
    case Cue::most:
    case Cue::least:
    case Cue::maximum: return fit == Fit::exact && !before_noun;
    case Cue::tally:
    case Cue::count:
      return fit == Fit::exact && !before_noun &&
             (phrase.has_sense(Sense::Kind::metric) || !before.has_sense(Sense::Kind::table) ||
              scene.text(phrase) == "number");
    case Cue::output:
    case Cue::list:
    case Cue::sort:
    case Cue::rank:
    case Cue::filler:
      return fit == Fit::exact &&
             (phrase.form == Form::plural || (!opens && !phrase.is_verb() && !phrases.peek(at + 1).is(Kind::name)));
    case Cue::soft:
    case Cue::worth:
    case Cue::label: return true;
    case Cue::unit: return scene.word_before(phrase) != "in" && (fit == Fit::exact || !before.is(Kind::number));
    case Cue::deal:
      return fit == Fit::exact ||
             (fit == Fit::derived && phrase.cue.argument != "sell" && !phrase.has_sense(Sense::Kind::metric)) ||
             (phrase.has_sense(Sense::Kind::field) && fit == Fit::derived &&
              std::ranges::any_of(phrase.senses, [&](const Sense& sense) {
                return sense.kind == Sense::Kind::field && scene.terrain.is_dated(sense.field);
              }));
    case Cue::grain:
      return (fit == Fit::exact && (scene.word_before(phrase) != "in" || phrase.form != Form::plural)) ||
             (fit == Fit::derived && phrase.form == Form::plural && !phrases.peek(at - 1).is(Kind::number) &&
              phrases.peek(at - 1).is_any({Cue::sum, Cue::average, Cue::count}));
    case Cue::share:
    case Cue::change: return fit == Fit::exact && !phrases.peek(at + 1).is_any({Cue::of, Cue::in});
    default: return fit == Fit::exact && !phrase.is_verb();
  }
}

// "In Sales", or "staff in sales", is a department, though a metric has the same name.
void prefer_value(const Scene& scene, Phrases& phrases, std::size_t at) {
  Phrase& phrase = phrases[at];
  if (!phrase.has_sense(Sense::Kind::value)) return;
  const Phrase& before = phrases.peek(at - 1);
  const Phrase& noun = phrases.peek(phrases.skip_back(at - 2, {Cue::soft, Cue::be, Cue::have}));
  const bool of_that_noun = std::ranges::any_of(noun.senses, [&](const Sense& name) {
    return name.kind == Sense::Kind::table && std::ranges::any_of(phrase.senses, [&](const Sense& value) {
             return is_value(value) && value.fit == Fit::exact && scene.terrain.reaches(name.table, value.table);
           });
  });
  const bool placed =
      before.is_any({Cue::in, Cue::named, Cue::exclude}) && (scene.tokens[phrase.first].capital || of_that_noun);
  const bool quoted = scene.tokens[phrase.first].kind == Token::Kind::quoted;
  const bool by_its_noun =
      stands_by_its_noun(phrases, at) && !phrase.has_sense(Sense::Kind::table) && !phrase.is_verb();
  if (placed || quoted || by_its_noun)
    std::erase_if(phrase.senses, [](const Sense& sense) { return !is_value(sense); });
}

}  // namespace

void settle_cues(const Scene& scene, Phrases& phrases) {
  for (std::size_t at = phrases.size(); at-- > 0;) {
    Phrase& phrase = phrases[at];
    const Phrase& next = phrases.peek(at + 1);
    const bool much_for_many = phrase.is(Cue::how_much) && scene.text(phrase) == "how much" &&
                               next.first == phrase.last && next.form == Form::plural &&
                               next.has_sense(Sense::Kind::table) && !english::in_topic("moneys", scene.text(next));
    if (much_for_many) phrase.cue = {Cue::count};
    if (!phrase.is(Kind::name)) continue;
    if (phrase.cue.cue == Cue::nothing) {
      prefer_value(scene, phrases, at);
      continue;
    }
    const bool value = value_wins(scene, phrases, at);
    const bool name = name_wins(scene, phrases, at);
    if (!value && !name) {
      phrase.kind = Kind::cue;
    } else {
      std::erase_if(phrase.senses, [&](const Sense& sense) { return is_value(sense) ? !value : !name; });
    }
  }
  std::erase_if(phrases, [](const Phrase& phrase) { return phrase.is(Cue::filler); });
}

}  // namespace martlet::rules
