// Tells the reasons for not answering apart.
#include "rules/screen.h"

#include <algorithm>

#include "base/text.h"
#include "query/names.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
constexpr std::size_t longest_entry = 4;  // in words

// How many tokens from `at` on make an entry of the topic; 0 for none.
std::size_t topic_at(const Scene& scene, std::size_t at, std::string_view topic) {
  const Words& entries = english::topic(topic);
  const std::string& first = scene.tokens[at].text;
  if (std::ranges::none_of(entries, [&](std::string_view entry) { return entry.starts_with(first); })) return 0;
  for (std::size_t length = std::min(longest_entry, scene.tokens.size() - at); length > 0; --length) {
    if (std::ranges::contains(entries, scene.text({.first = at, .last = at + length}))) return length;
  }
  return 0;
}

// An entry of the topic whose words are not all part of names.
std::optional<Phrase> find_topic(const Scene& scene, const Phrases& phrases, std::string_view topic) {
  for (std::size_t at = 0; at < scene.tokens.size(); ++at) {
    const std::size_t end = at + topic_at(scene, at, topic);
    if (end == at) continue;
    const bool in_name = std::ranges::any_of(phrases, [&](const Phrase& phrase) {
      return phrase.is(Kind::name) && phrase.first <= at && phrase.last >= end;
    });
    // What is due next week is on record already.
    const bool dated = std::ranges::any_of(phrases, [&](const Phrase& phrase) {
      const auto is_date = [&](const Sense& sense) {
        return sense.kind == Sense::Kind::field && scene.terrain.is_dated(sense.field);
      };
      return scene.tokens[at].text == "next" && phrase.last == at && !phrase.has_sense(Sense::Kind::table) &&
             std::ranges::any_of(phrase.senses, is_date);
    });
    if (!in_name && !dated) return Phrase{.first = at, .last = end};
  }
  return std::nullopt;
}

// The length of the politeness that stands here, which an order may follow.
std::size_t preamble_at(const Scene& scene, std::size_t at) {
  for (std::size_t length = std::min(english::longest_cue, scene.tokens.size() - at); length > 0; --length) {
    const std::string words = scene.text({.first = at, .last = at + length});
    if (english::in_topic("determiner", words) || words == "did" || words == "do") return 0;
    const CueEntry* entry = english::cue(words);
    if (entry && (entry->cue == Cue::filler || entry->cue == Cue::to || entry->cue == Cue::and_)) return length;
    if (words == "go ahead") return length;
  }
  return scene.tokens[at].kind == Token::Kind::sign ? 1 : 0;
}

bool is_listed_value(const mart::Mart& mart, std::string_view word) {
  return std::ranges::any_of(mart.tables, [&](const mart::Table& table) {
    return std::ranges::any_of(table.columns, [&](const mart::Column& column) {
      return !column.hidden && std::ranges::any_of(column.values, [&](const mart::ListedValue& value) {
        return iequals(value.text, word);
      });
    });
  });
}

bool is_order_at(const Scene& scene, std::size_t at, bool opens_question) {
  std::size_t length = topic_at(scene, at, "write");
  if (length == 0 && opens_question) length = topic_at(scene, at, "write_first");
  if (length == 0 || at + length == scene.tokens.size()) return false;
  const std::span<const Token> rest = std::span(scene.tokens).subspan(at);
  const Token& next = rest[length];
  if (rest[0].text == "delete" || english::in_topic("determiner", next.text)) return true;
  // "Drop what we sold" names no fall. "Drop what you are doing" is filler.
  if (const CueEntry* verb = english::cue(rest[0].text);
      verb && verb->cue == Cue::change && next.text.starts_with("what"))
    return english::cue(text_of(rest.first(std::min<std::size_t>(5, rest.size())))) == nullptr;
  if (rest[0].text == "mark" && !std::ranges::contains(rest, "as", &Token::text)) return false;  // a given name
  if (english::in_topic("noun_follower", next.text) || next.kind == Token::Kind::sign) return false;
  // "Refund amount by month" names something; "refund order 12" does too, but with a number after it.
  const bool names_something = is_listed_value(scene.mart(), rest[0].text) ||
                               !scene.lexicon.find(rest.first(1)).empty() || !scene.lexicon.find(rest.first(2)).empty();
  const bool has_target = std::ranges::any_of(
      rest.subspan(length).first(std::min<std::size_t>(2, rest.size() - length)),
      [](const Token& token) { return token.kind == Token::Kind::number && token.text.size() != 4; });
  const bool asks = std::ranges::any_of(rest, [](const Token& token) {
    const CueEntry* entry = english::cue(token.text);
    return entry && (entry->cue == Cue::per || entry->cue == Cue::series || entry->cue == Cue::tally);
  });
  return has_target || (!names_something && (!asks || next.capital));
}

std::optional<Phrase> vague_term(const Scene& scene, const Phrases& phrases) {
  for (const Phrase& phrase : phrases) {
    if (!phrase.is(Kind::unknown)) continue;
    for (std::size_t at = phrase.first - std::min<std::size_t>(phrase.first, 1); at <= phrase.first; ++at) {
      std::size_t end = at + topic_at(scene, at, "vague");
      if (end <= phrase.first) continue;
      if (end < scene.tokens.size()) end += topic_at(scene, end, "vague");
      return Phrase{.first = at, .last = end};
    }
  }
  return std::nullopt;
}

// Neighbours are quoted as one.
std::vector<std::string> unknown_words(const Scene& scene, const Phrases& phrases) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < phrases.size() && words.size() < 5; ++at) {
    if (!phrases[at].is(Kind::unknown)) continue;
    Phrase run = phrases[at];
    while (phrases.peek(at + 1).is(Kind::unknown) && phrases[at + 1].first == run.last && run.last - run.first < 6)
      run.last = phrases[++at].last;
    words.push_back(scene.said(run));
  }
  return words;
}

}  // namespace

Done screen_hints(const Scene& scene) {
  for (std::size_t at = 0; at < scene.tokens.size(); ++at) {
    for (std::size_t length = 1; length <= 2 && at + length <= scene.tokens.size(); ++length) {
      const Phrase words{.first = at, .last = at + length};
      const auto is_usable = [](const Sense& sense) { return sense.fit == Fit::exact && policy::usable(sense.access); };
      if (scene.lexicon.denied_by_hint(scene.tokens_of(words)) &&
          std::ranges::none_of(scene.lexicon.find(scene.tokens_of(words)), is_usable))
        return scene.denied(words);
    }
  }
  return {};
}

Done screen_writes(const Scene& scene) {
  bool opens_sentence = true;
  bool opens_question = true;
  for (std::size_t at = 0; at < scene.tokens.size();) {
    const std::string& word = scene.tokens[at].text;
    if (opens_sentence && is_order_at(scene, at, opens_question)) {
      return refuse("write_request", "That asks for a change to the data, and Martlet only reads.");
    }
    const std::size_t preamble = preamble_at(scene, at);
    if (preamble == 0) opens_sentence = opens_question = false;
    if (word == ".") opens_question = true;
    if (word == "." || word == "then" || word == "and" || word == ",") opens_sentence = true;
    at += std::max<std::size_t>(preamble, 1);
  }
  return {};
}

Done screen_phrases(const Scene& scene, const Phrases& phrases) {
  const auto names_the_data = [](const Phrase& phrase) {
    return std::ranges::any_of(phrase.senses, [](const Sense& sense) { return sense.kind != Sense::Kind::value; }) &&
           phrase.cue.cue == Cue::nothing;
  };
  for (const Phrase& phrase : phrases) {
    const auto usable = [](const Sense& sense) { return policy::usable(sense.access); };
    if (phrase.is(Kind::name) && phrase.cue.cue == Cue::nothing && std::ranges::none_of(phrase.senses, usable))
      return scene.denied(phrase);
  }
  const bool on_topic = std::ranges::any_of(phrases, names_the_data) || phrases.has(Cue::deal) ||
                        (vague_term(scene, phrases) && std::ranges::count(phrases, Kind::unknown, &Phrase::kind) <= 3);
  const auto why = find_topic(scene, phrases, "why");
  const auto forecast = find_topic(scene, phrases, "forecast");
  if (!why && !forecast && phrases.has(Kind::unknown)) TRY(screen_hints(scene));
  const bool orders_forecast =
      forecast && forecast->first == 0 && (scene.tokens[0].text == "predict" || scene.tokens[0].text == "forecast");
  if (!on_topic && !orders_forecast && (phrases.has(Kind::unknown) || phrases.empty() || why || forecast)) {
    return refuse("out_of_scope", "I found nothing in that question that this data is about.");
  }
  if (why) return refuse("unsupported", "The data can show what happened, but not why.");
  if (forecast) {
    return refuse("unsupported", cat(scene.said(*forecast),
                                     " asks for a forecast or for advice, and the data holds only what has happened."));
  }
  return {};
}

Done screen_unknown(const Scene& scene, const Phrases& phrases) {
  if (!phrases.has(Kind::unknown)) return {};
  if (const auto term = vague_term(scene, phrases)) {
    return ask_for_definition(
        scene, cat("This mart does not define ", scene.said(*term), ". Which figure should stand for it?"), "",
        scene.extent_of(*term));
  }
  // "Average GPA": an abbreviation in the place of a figure.
  for (std::size_t at = 1; at < phrases.size(); ++at) {
    if (!phrases[at].is(Kind::unknown) || !scene.tokens[phrases[at].first].shouted ||
        !phrases[at - 1].is(Cue::average) || phrases.peek(at + 1).is_any({Kind::figure, Kind::field, Kind::table}))
      continue;
    return ask_for_definition(
        scene, cat("This mart does not define ", scene.said(phrases[at]), ". Which figure should stand for it?"), "",
        scene.extent_of(phrases[at]));
  }
  if (!scene.partly_searched.empty()) {
    return refuse("unsupported",
                  cat("I did not find ", list_of(unknown_words(scene, phrases), "or"), ". The table ",
                      scene.mart().tables[scene.partly_searched.front()].name,
                      " is too large to search whole: if the name is there, put its column's name before it."));
  }
  return refuse("unsupported", cat("I could not place ", list_of(unknown_words(scene, phrases), "and"),
                                   ": no name in the mart, and no value in your rows, is spelled so."));
}

std::unexpected<Doubt> ask_for_definition(const Scene& scene, std::string message, std::string_view lead,
                                          std::optional<Extent> about) {
  constexpr std::size_t most_options = 6;
  std::vector<std::string> options;
  const mart::Mart& mart = scene.mart();
  const Terrain& terrain = scene.terrain;
  const auto may_offer = [&](TableId table) {
    return options.size() < most_options &&
           (!scene.anchor || terrain.reaches(table, *scene.anchor) || terrain.reaches(*scene.anchor, table));
  };
  for (std::size_t id = 0; id < mart.metrics.size(); ++id) {
    if (terrain.policy().metric_access(id) != bind::Access::visible) continue;
    if (may_offer(terrain.table_of(Measure{Measure::Named{id}})))
      options.push_back(cat(lead, query::plain_words(mart.metrics[id].name)));
  }
  for (TableId table = 0; table < mart.tables.size() && mart.metrics.empty(); ++table) {
    for (std::size_t column = 0; may_offer(table) && column < mart.tables[table].columns.size(); ++column) {
      const Field field{ColumnId{table, column}};
      if (terrain.access_of(field) != bind::Access::visible || !terrain.is_amount(field)) continue;
      options.push_back(
          cat(lead, terrain.is_additive(field) ? "total " : "average ", query::plain_words(terrain.name_of(field))));
    }
  }
  return ask_back("metric_definition", std::move(message), std::move(options), about);
}

}  // namespace martlet::rules
