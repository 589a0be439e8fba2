// The scanner. It goes over a question without the caller's values first, and again with them if that left a doubt.
#include "rules/scan.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "rules/rewording.h"
#include "rules/typos.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using Run = std::span<const Token>;

constexpr std::size_t longest_value = 14;    // in tokens
constexpr std::size_t most_corrections = 4;  // more than this is not a slip
constexpr std::size_t most_probes = 200;

std::string key_of(Run words) {
  std::string key;
  for (const Token& word : words) key += word.key;
  return key;
}

bool is_sign(const Token& token) { return token.kind == Token::Kind::sign; }

std::optional<CueEntry> punctuation(const Token& token) {
  if (!is_sign(token)) return std::nullopt;
  if (token.text == ".") return CueEntry{Cue::stop};
  return std::string_view(",:()[]|-").contains(token.text) ? std::optional(CueEntry{Cue::comma, ""}) : std::nullopt;
}

class Scanner {
 public:
  Scanner(Scene& scene, Date today, const ValueIndex& listed) : scene_(scene), today_(today), indexes_{&listed} {}

  OrDoubt<Phrases> run(Values& values) {
    reword(scene_, *indexes_[0]);
    pass();
    if (may_hold_values()) TRY(pass_with(values, Values::Depth::usual));
    if (is_incomplete()) {
      TRY(pass_with(values, Values::Depth::all));
      scene_.partly_searched = values.partly_searched();
    }
    for (std::size_t round = 0; round < most_corrections && TRY(correct_a_slip()); ++round) pass();
    std::erase_if(phrases_, [](const Phrase& phrase) { return phrase.is(Cue::filler); });
    return std::move(phrases_);
  }

 private:
  [[nodiscard]] Run words(std::size_t from, std::size_t count) const { return Run(scene_.tokens).subspan(from, count); }

  // ---- One pass ----

  void pass() {
    phrases_.clear();
    for (std::size_t at = 0; at < scene_.tokens.size(); at = phrases_.back().last) phrases_.push_back(phrase_at(at));
  }

  [[nodiscard]] const Phrase& previous(std::size_t back = 1) const {
    return phrases_.peek(phrases_.skip_back(phrases_.size() - back, {Cue::filler, Cue::be}));
  }

  [[nodiscard]] Phrase make(Kind kind, std::size_t at, std::size_t length) const {
    return {.kind = kind, .first = at, .last = at + length, .form = scene_.tokens[at + length - 1].form};
  }

  Phrase phrase_at(std::size_t at) {
    if (is_literal(at)) return make(Kind::literal, at, 1);
    Phrase best = longest_wording(at);
    const std::size_t length = best.is(Kind::unknown) ? 0 : best.last - at;
    if (auto when = expects_number() ? std::nullopt : read_period(scene_.tokens, at, scene_.mart(), today_)) {
      if (when->length >= length) {
        best = make(Kind::period, at, when->length);
        best.when = std::move(when);
        return best;
      }
    }
    if (const auto number = read_amount(Run(scene_.tokens).subspan(at)); number && number->length >= length) {
      const bool is_value = best.has_sense(Sense::Kind::value) && number->length == length && !expects_number();
      if (is_value || (best.is(Cue::none) && !expects_number())) return best;
      best = make(Kind::number, at, number->length);
      best.amount = number->amount;
    }
    return best;
  }

  [[nodiscard]] bool expects_number() const {
    const Phrase& before = phrases_.peek(phrases_.size() - 1);
    const bool after_key = before.last > 0 && english::in_topic("key_tail", scene_.tokens[before.last - 1].text);
    const bool after_hash = before.last > 0 && scene_.tokens[before.last - 1].text == "#";
    return after_hash || (after_key && before.is(Kind::name)) ||
           (before.is(Cue::compare) && before.cue.topic != "time");
  }

  // What follows "starts with" is text, whatever else it spells.
  [[nodiscard]] bool is_literal(std::size_t at) const {
    const Phrase& before = phrases_.peek(phrases_.size() - 1);
    if (!before.is(Cue::text) || is_sign(scene_.tokens[at])) return false;
    if (scene_.tokens[at].kind == Token::Kind::quoted) return true;
    const bool article = english::in_topic("determiner", scene_.tokens[at].text) && !scene_.tokens[at].capital;
    if (article && at + 1 < scene_.tokens.size() && !is_sign(scene_.tokens[at + 1])) return false;
    const Phrase& subject =
        phrases_.peek(phrases_.skip_back(phrases_.size() - 2, {Cue::filler, Cue::be, Cue::not_, Cue::that}));
    return before.cue.argument == "starts" ||
           (subject.has_sense(Sense::Kind::field) && !subject.has_sense(Sense::Kind::table)) || subject.is(Cue::label);
  }

  // The longest cue, name or value, with whichever others are as long.
  Phrase longest_wording(std::size_t at) {
    const Token& token = scene_.tokens[at];
    const bool quoted = token.kind == Token::Kind::quoted;
    for (std::size_t length = quoted ? 1 : std::min(longest_value, scene_.tokens.size() - at); length > 0; --length) {
      const Run some = words(at, length);
      std::optional<CueEntry> cue = quoted ? std::nullopt : cue_for(some);
      // In "over 30 and under 50", the last two words open a comparison of their own.
      if (cue && cue->cue == Cue::bound && at + length < scene_.tokens.size() &&
          (read_amount(Run(scene_.tokens).subspan(at + length)) || scene_.tokens[at + length].text == "than"))
        cue.reset();
      if (cue && cue->cue == Cue::earlier && some.back().text == "before" &&
          read_period(scene_.tokens, at + length - 1, scene_.mart(), today_))
        cue.reset();
      Senses senses;
      if (length <= Lexicon::longest_name && !(cue && is_function_word(*cue, some))) {
        senses = quoted ? scene_.lexicon.find(token.text) : scene_.lexicon.find(some);
        if (!senses.empty() && cuts_a_noun(at, length)) senses.clear();
      }
      add_values(at, length, cue, senses);
      if (!cue && senses.empty()) continue;
      Phrase phrase = make(senses.empty() ? Kind::cue : Kind::name, at, length);
      phrase.cue = cue.value_or(CueEntry{});
      phrase.senses = std::move(senses);
      if (length == 1) phrase.unit = token.text == "minimum" ? english::unit("minute") : english::unit(token.text);
      const auto is_noun = [](const Sense& sense) {
        return sense.fit == Fit::exact && sense.kind != Sense::Kind::metric;
      };
      if (phrase.form == Form::gerund && std::ranges::any_of(phrase.senses, is_noun))
        phrase.form = Form::plain;  // "rating"
      if (phrase.form == Form::plural && only_looks_plural(phrase)) phrase.form = Form::plain;
      if (length == 1 && phrase.form == Form::plain && english::in_topic("pronoun", scene_.word_before(phrase)))
        phrase.form = Form::past;
      return phrase;
    }
    if (quoted) return make(Kind::literal, at, 1);
    return make(Kind::unknown, at, 1);
  }

  // A figure called "number of orders" is not meant by the first words of "number of order items".
  [[nodiscard]] bool cuts_a_noun(std::size_t at, std::size_t length) const {
    const std::size_t end = at + length;
    for (std::size_t noun = at + 1; noun < end; ++noun) {
      const CueEntry* lead = english::cue(text_of(words(at, noun - at)));
      if (!lead || !std::ranges::contains(std::array{Cue::count, Cue::sum, Cue::average}, lead->cue)) continue;
      const bool modifies = lead->cue == Cue::count && scene_.tokens[end - 1].form == Form::plain;
      for (std::size_t last = end + 1; last <= std::min(scene_.tokens.size(), noun + Lexicon::longest_name); ++last) {
        if (names_things(words(noun, last - noun)) || (modifies && names_things(words(end, last - end)))) return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool names_things(Run some) const {
    return some.back().form < Form::past &&
           std::ranges::any_of(
               scene_.lexicon.find(some),
               [&](const Sense& sense) {
                 return some.back().form == Form::plural ||
                        (some.size() > 1 && sense.kind == Sense::Kind::table && sense.fit <= Fit::derived);
               });
  }

  // A column that is itself called "species" is one thing, unless its verb says otherwise.
  [[nodiscard]] bool only_looks_plural(const Phrase& phrase) const {
    if (phrase.last < scene_.tokens.size() && english::in_topic("plural_verb", scene_.tokens[phrase.last].text))
      return false;
    return !phrase.has_sense(Sense::Kind::table) && std::ranges::any_of(phrase.senses, [&](const Sense& sense) {
      return sense.kind == Sense::Kind::field && scene_.terrain.type_of(sense.field) == Type::text &&
             text_of(name_tokens(scene_.terrain.name_of(sense.field))) == scene_.text(phrase);
    });
  }

  [[nodiscard]] std::optional<CueEntry> cue_for(Run some) const {
    if (some.size() > english::longest_cue) return std::nullopt;
    // "In History" is no "in history".
    if (some.size() > 1 && some.back().capital && !some.back().shouted && !some[0].capital && some.back().text != "i")
      return std::nullopt;
    if (const CueEntry* entry = english::cue(text_of(some))) return *entry;
    if (some.size() > 1) return std::nullopt;
    const Token& token = some[0];
    if (const auto mark = punctuation(token)) return mark;
    if (english::unit(token.text)) return CueEntry{Cue::unit};
    const auto* zone = std::get_if<std::string>(&scene_.mart().time_zone);
    const bool idle_sign =
        is_sign(token) && (token.text.size() != 1 || token.text == "*" || token.text[0] < 0) && token.key.size() != 1;
    if (idle_sign || (zone && iequals(*zone, token.text))) return CueEntry{Cue::filler};
    return std::nullopt;
  }

  // ---- Values ----

  void find_values(const std::string& key, Senses& senses) const {
    const auto respelled = respelled_.find(key);
    for (const ValueIndex* index : indexes_)
      index->find(respelled == respelled_.end() ? key : respelled->second, senses);
  }

  // Under its own key; failing that, as a plural, another form, or a name that means the same.
  [[nodiscard]] Senses values_for(Run some, bool other_forms) const {
    Senses found;
    const std::string key = key_of(some);
    find_values(key, found);
    if (!found.empty()) {
      // A synonym that one closed list declares serves the other columns that hold its value.
      const std::string stored = value_key(found[0].spelling);
      if (stored == key || respelled_.contains(key) || found[0].spelling == "NULL") return found;
      for (const ValueIndex* index : std::span(indexes_).subspan(1)) index->find(stored, found);
    }
    if (!found.empty() || !other_forms || some.size() > 4) return found;
    const std::string text = text_of(some);
    for (const auto& line : english::groups("same_value")) {
      if (!std::ranges::contains(line, text) || text.size() == 1) continue;
      for (const std::string_view other : line) find_values(value_key(other), found);
      if (!found.empty()) return found;
    }
    for (const ValueIndex* index : indexes_) index->find_inflected(some, found);
    if (found.empty() && some.back().form == Form::plural) find_values(key.substr(0, key.size() - 1), found);
    // Names do not inflect: Anne is not Ann, nor Williams William.
    std::erase_if(found, [&](const Sense& sense) {
      const bool inflected = some.back().form != Form::plain || english::form_of(lower(sense.spelling)) != Form::plain;
      return !inflected || ((sense.names_a_row || scene_.terrain.has_word(sense.field, "name")) &&
                            scene_.terrain.is_people(sense.table));
    });
    return found;
  }

  [[nodiscard]] bool is_foreign(const Token& token) const {
    return token.kind == Token::Kind::quoted ||
           (token.kind == Token::Kind::word && !english::knows(token.text) && scene_.lexicon.find({&token, 1}).empty());
  }

  // Data may hold any words at all. Common ones count as a value only where something marks them as one.
  void add_values(std::size_t at, std::size_t length, const std::optional<CueEntry>& cue, Senses& senses) const {
    const Run some = words(at, length);
    if (some.front().key.empty() || (some.back().key.empty() && some.back().text != ")") ||
        (length > 1 && is_sign(some[0])))
      return;
    const bool function_word = cue && is_function_word(*cue, some);
    const bool after_article = at > 0 && scene_.tokens[at - 1].text == "the";
    Senses found = values_for(some, !function_word || some[0].shouted || after_article);
    if (found.empty()) return;
    const bool numeric = std::ranges::all_of(
        some, [](const Token& token) { return token.kind != Token::Kind::word && token.kind != Token::Kind::quoted; });
    const bool marked = std::ranges::any_of(some, [&](const Token& token) { return is_foreign(token); }) ||
                        previous().is(Cue::named) || (some[0].capital && some[0].text != "i") || some[0].shouted ||
                        (function_word && after_article) ||
                        (length > 1 && some.back().capital && !english::cue(some[0].text));
    const auto is_grammar = [](const Token& token) {
      const CueEntry* entry = english::cue(token.text);
      return token.kind != Token::Kind::word || (entry && is_function_word(*entry, {&token, 1}));
    };
    const bool has_content = !std::ranges::all_of(some, is_grammar);
    for (Sense& sense : found) {
      const bool after_its_column = std::ranges::any_of(previous().senses, [&](const Sense& name) {
        return name.kind == Sense::Kind::field
                   ? name.field == sense.field
                   : name.kind == Sense::Kind::table && name.table == sense.table && sense.names_a_row;
      });
      const bool plausible =
          numeric ? after_its_column || (length > 1 && sense.categorical)
                  : marked || (has_content && (sense.categorical || after_its_column)) ||
                        (after_its_column && some[0].text.size() == 1 && sense.categorical && !sense.names_a_row) ||
                        (length > 1 && !is_grammar(some[0]) && !is_grammar(some.back()));
      if (plausible) senses.push_back(std::move(sense));
    }
  }

  // A closed list answers for a value only if its table can be reached from all that the question names.
  [[nodiscard]] bool is_settled_value(const Phrase& value) const {
    return std::ranges::all_of(phrases_, [&](const Phrase& other) {
      if (!other.is(Kind::name) || other.has_sense(Sense::Kind::value)) return true;
      const bool beside = other.last == value.first || other.first == value.last;
      const bool describes_it =
          other.last < value.first && value.first - other.last <= 2 && other.has_sense(Sense::Kind::table);
      return std::ranges::any_of(other.senses, [&](const Sense& name) {
        return std::ranges::any_of(value.senses, [&](const Sense& listed) {
          if (describes_it) return name.kind == Sense::Kind::table && name.table == listed.table;
          if (beside && name.kind == Sense::Kind::field && scene_.terrain.type_of(name.field) == Type::text)
            return name.field == listed.field;
          return scene_.terrain.reaches(name.table, listed.table);
        });
      });
    });
  }

  [[nodiscard]] bool may_be_value(std::size_t at) const {
    const Phrase& phrase = phrases_[at];
    const Token& token = scene_.tokens[phrase.first];
    if (phrase.has_sense(Sense::Kind::value)) return !is_settled_value(phrase);
    if (phrase.is_any({Kind::unknown, Kind::literal}) ||
        phrase.is_any({Cue::soft, Cue::missing, Cue::named, Cue::currency}))
      return true;
    if (phrase.is_any({Kind::period, Kind::number}))
      return phrase.is(Kind::number) && phrases_.peek(at - 1).is(Kind::name);
    if ((token.capital && token.text != "i") || (phrase.is_verb() && !phrase.is(Cue::filler))) return true;
    const Phrase& before = phrases_.peek(phrases_.skip_back(at - 1, {Cue::filler}));
    if (phrase.is(Kind::name))
      return phrase.senses[0].fit == Fit::general ||
             (before.is(Cue::in) && before.first > 0 && scene_.text(before) == "in");
    return (token.text == "us" && scene_.word_before(phrase) == "the") ||
           (phrase.is(Cue::series) && phrases_.peek(at + 1).is(Kind::name) &&
            !phrases_[at + 1].has_sense(Sense::Kind::metric));
  }

  [[nodiscard]] bool may_hold_values() const {
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      if (may_be_value(at)) return true;
    }
    return false;
  }

  // Something is still unknown, or a value stands by a column that it was not found in.
  [[nodiscard]] bool is_incomplete() const {
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      const Phrase& phrase = phrases_[at];
      if (phrase.is_any({Kind::unknown, Kind::literal})) return true;
      if (!phrase.has_sense(Sense::Kind::value) || held_.empty()) continue;
      const Phrase& before = phrases_.peek(phrases_.skip_back(at - 1, {Cue::filler, Cue::be, Cue::compare}));
      if (before.has_sense(Sense::Kind::field) || !is_settled_value(phrase)) return true;
    }
    return false;
  }

  // The stretches of the question, as typed, that hold a word which may be a value.
  [[nodiscard]] std::vector<std::string> candidates() const {
    std::vector<std::string> found;
    for (std::size_t index = 0; index < phrases_.size(); ++index) {
      if (!may_be_value(index) && !phrases_[index].has_sense(Sense::Kind::value)) continue;
      const std::size_t at = phrases_[index].first;
      if (scene_.tokens[at].kind == Token::Kind::quoted) found.push_back(scene_.tokens[at].text);
      for (std::size_t from = at - std::min<std::size_t>(at, 2); from <= at; ++from) {
        for (std::size_t to = at + 1; to <= std::min(scene_.tokens.size(), at + 6) && found.size() < most_probes;
             ++to) {
          std::string phrase = one_line(scene_.typed({.first = from, .last = to}));
          if (!std::ranges::contains(found, phrase)) found.push_back(std::move(phrase));
        }
      }
    }
    return found;
  }

  // "campaign Zed", "campaign is Zed", "the Zed campaign". A word in lower case may as well be a typo.
  [[nodiscard]] std::vector<Field> named_fields() const {
    std::vector<Field> fields;
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      const Token& token = scene_.tokens[phrases_[at].first];
      const bool unknown = phrases_[at].is_any({Kind::unknown, Kind::literal});
      if (!unknown && !phrases_[at].has_sense(Sense::Kind::value)) continue;
      const bool marked = unknown && (token.capital || token.shouted || token.kind == Token::Kind::quoted);
      const std::size_t before = phrases_.skip_back(at - 1, {Cue::filler, Cue::be, Cue::compare, Cue::named});
      for (const std::size_t beside : {before, at + 1}) {
        for (const Sense& sense : phrases_.peek(beside).senses) {
          if (sense.kind == Sense::Kind::field && (beside == before || marked)) fields.push_back(sense.field);
          if (sense.kind == Sense::Kind::table && beside == before && marked)
            fields.push_back({Field::Entity{sense.table}});
        }
      }
    }
    return fields;
  }

  Done pass_with(Values& values, Values::Depth depth) {
    auto found = values.indexes(depth, [&] { return candidates(); }, named_fields());
    if (!found) {
      return std::unexpected(
          Doubt{tools::Outcome::failed, cat("The names in the data could not be read: ", found.error().message, '.')});
    }
    if (*found == held_) return {};
    held_ = *std::move(found);
    indexes_.resize(1);
    for (const auto& index : held_) indexes_.push_back(index.get());
    pass();
    return {};
  }

  // ---- Slips ----

  OrDoubt<bool> correct_a_slip() {
    for (const Phrase& phrase : phrases_) {
      if (!phrase.is(Kind::unknown) || is_sign(scene_.tokens[phrase.first])) continue;
      Token& token = scene_.tokens[phrase.first];
      if (english::knows(token.text)) continue;
      const std::vector<std::string> near =
          token.capital ? std::vector<std::string>{} : words_near(token.text, scene_.lexicon);
      if (near.size() == 1) {
        scene_.remarks.push_back(cat("read ", scene_.said(phrase), " as ", in_quotes(near[0])));
        token.spell(near[0]);
        return true;
      }
      if (near.empty() && TRY(correct_value(phrase.first))) return true;
      if (token.capital && !scene_.tokens[phrase.first - 1].capital &&
          !phrases_.peek(&phrase - phrases_.data() + 1).is(Kind::unknown))
        TRY(offer_whole_names(phrase));
    }
    return false;
  }

  // A part of a person's name is never taken for the whole.
  Done offer_whole_names(const Phrase& phrase) {
    const std::string key = '^' + scene_.tokens[phrase.first].key;
    Senses senses;
    find_values(key, senses);
    const bool alone = phrase.last == scene_.tokens.size() || !scene_.tokens[phrase.last].capital;
    const auto is_person = [&](const Sense& sense) { return scene_.terrain.is_people(sense.table); };
    if (!alone || std::ranges::none_of(senses, is_person)) return {};
    const std::vector<NearValue> near(1, NearValue{key});
    return accept(phrase, near);
  }

  OrDoubt<bool> correct_value(std::size_t unknown) {
    constexpr std::size_t longest = 4;
    for (std::size_t length = longest; length > 0; --length) {
      for (std::size_t from = unknown - std::min(unknown, length - 1);
           from <= unknown && from + length <= scene_.tokens.size(); ++from) {
        const Run some = words(from, length);
        if (some.front().key.size() < 2 || some.back().key.size() < 2) continue;
        const std::vector<NearValue> near = values_near(key_of(some), indexes_);
        if (!near.empty()) return accept(make(Kind::unknown, from, length), near).transform([] { return true; });
      }
    }
    return false;
  }

  // A near name may belong to someone else, or lie outside the caller's rows: then it is offered, never assumed.
  Done accept(const Phrase& phrase, const std::vector<NearValue>& near) {
    Senses senses;
    for (const NearValue& value : near) find_values(value.key, senses);
    std::erase_if(senses, [](const Sense& sense) { return sense.access != bind::Access::visible; });
    if (senses.empty()) return scene_.denied(phrase);
    const bool risky = std::ranges::any_of(senses, [&](const Sense& sense) {
      const bool restricted = !scene_.terrain.policy().scope(sense.table).where.empty();
      return sense.names_a_row && (restricted || scene_.terrain.is_people(sense.table));
    });
    if (near.size() == 1 && near[0].slip && !risky) {
      scene_.remarks.push_back(cat("read ", scene_.said(phrase), " as ", in_quotes(one_line(senses[0].spelling))));
      respelled_[key_of(scene_.tokens_of(phrase))] = near[0].key;
      return {};
    }
    std::vector<std::string> options;
    for (const Sense& sense : senses) {
      if (options.size() < 5 && !std::ranges::contains(options, sense.spelling)) options.push_back(sense.spelling);
    }
    return ask_back("value", cat("I found no ", scene_.said(phrase), ". Which did you mean?"), options,
                    scene_.extent_of(phrase));
  }

  Scene& scene_;
  Date today_;
  ValueIndexes held_;
  std::vector<const ValueIndex*> indexes_;  // the closed lists, then those held
  std::map<std::string, std::string> respelled_;
  Phrases phrases_;
};

}  // namespace

bool is_function_word(const CueEntry& cue, std::span<const Token> words) {
  using enum Cue;
  if (cue.cue == filler)
    return words.size() > 1 || words[0].text.size() <= 3 || english::in_topic("determiner", words[0].text);
  const bool closed_class =
      std::ranges::contains(std::initializer_list<Cue>{be, have, that, which, who, of,   possessive, in,   from,  to,
                                                       by, per,  each, every, all, and_, or_,        not_, comma, stop},
                            cue.cue);
  return closed_class && (words.size() > 1 || words[0].form == Form::plain || words[0].text.size() <= 3) &&
         words[0].text != "people" && words[0].text != "person";
}

OrDoubt<Phrases> scan(Scene& scene, Date today, const ValueIndex& listed, Values& values) {
  return Scanner(scene, today, listed).run(values);
}

}  // namespace martlet::rules
