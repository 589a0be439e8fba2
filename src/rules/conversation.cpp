// Amends questions as text. Whatever is answered is thus a whole question, which can be shown, and which is held to
// the same rules as any other.
#include "rules/conversation.h"

#include <algorithm>

#include "base/text.h"
#include "rules/engine.h"
#include "rules/reader.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

constexpr std::size_t longest_reply = 8;  // in tokens

bool is_value(const Phrase& phrase) {
  return phrase.is(Kind::name) &&
         std::ranges::all_of(phrase.senses, [](const Sense& sense) { return sense.filter.has_value(); });
}
bool is_noun(const Phrase& phrase) { return phrase.is(Cue::grain) || (phrase.is(Kind::name) && !is_value(phrase)); }
bool is_rank_word(const Phrase& phrase) { return phrase.is_any({Cue::most, Cue::least}); }

// What a stretch of a question is for. A new one of a kind takes the place of the old.
struct Part {
  enum class Job : std::uint8_t { period, value, group, head, rank };
  Job job = Job::head;
  Extent extent;
  Senses senses;

  [[nodiscard]] bool replaces(const Part& old) const {
    const auto shared = [&](const Sense& sense) {
      return std::ranges::contains(old.senses, sense.field, &Sense::field);
    };
    return job == old.job && (job != Job::value || std::ranges::any_of(senses, shared));
  }
};

struct Outline {
  std::vector<Part> parts;
  std::size_t main_end = 0;  // in bytes: where a "return" or "sort" clause, or the closing punctuation, starts
  bool has_columns = false;
  bool asks = false;  // it has a question word or an aggregate of its own
};

Outline outline_of(Reader& reader, std::string_view text) {
  const auto [scene, phrases] = reader.scan_only(text);
  Outline outline;
  const auto add = [&](Part::Job job, std::size_t from, std::size_t to, Senses senses = {}) {
    outline.parts.push_back(
        {job, scene.extent_of({.first = phrases[from].first, .last = phrases[to].last}), std::move(senses)});
  };
  const auto glue = {Cue::in, Cue::from, Cue::to, Cue::and_, Cue::or_, Cue::versus, Cue::exclude, Cue::not_};
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& phrase = phrases[at];
    if (at > 0 && phrase.is_any({Cue::output, Cue::sort})) {
      outline.has_columns = phrase.is(Cue::output);
      break;
    }
    outline.asks |= phrase.is_any({Cue::count, Cue::how_much, Cue::which, Cue::who, Cue::list, Cue::when});
    if (phrase.is(Kind::period) || is_value(phrase)) {
      add(phrase.when ? Part::Job::period : Part::Job::value, phrases.skip_back(at - 1, glue) + 1, at, phrase.senses);
    } else if (phrase.is(Cue::series)) {
      add(Part::Job::group, at, at);
    } else if (phrase.is_any({Cue::by, Cue::per, Cue::each}) && is_noun(phrases.peek(at + 1)) &&
               !phrases[at + 1].has_sense(Sense::Kind::metric)) {
      const std::size_t first = at++;
      while (is_noun(phrases.peek(at + 1)) || (phrases.peek(at + 1).is(Cue::and_) && is_noun(phrases.peek(at + 2))))
        ++at;
      add(Part::Job::group, first, at);
    } else if (is_rank_word(phrase) && phrases.peek(at + 1).is(Kind::number)) {
      add(Part::Job::rank, at, at + 1);
    } else if (is_noun(phrase)) {
      add(Part::Job::head, at, at, phrase.senses);
    }
    if (!phrases[at].is_any({Cue::stop, Cue::comma})) outline.main_end = scene.extent_of(phrases[at]).end;
  }
  if (phrases.empty()) outline.main_end = text.size();
  if (outline.main_end == 0) outline.main_end = text.find_last_not_of(".?! ") + 1;
  return outline;
}

// A line without the words that only tie it to the last: "and what about in May?" gives "in May".
struct Fragment {
  std::string text;
  bool marked = false;  // it had such words
  bool adds = false;
};

Fragment fragment_of(std::string_view line) {
  const Tokens tokens = tokenize(line);
  const auto is_tie = [](const Token& token) {
    return token.text == "." || token.text == "," || english::in_topic("follow_up", token.text);
  };
  std::size_t first = std::ranges::find_if_not(tokens, is_tie) - tokens.begin();
  std::size_t last = tokens.size();
  while (last > first && is_tie(tokens[last - 1])) --last;
  // "What" and "how" tie only before "about".
  if (first > 0 && (tokens[first - 1].text == "what" || tokens[first - 1].text == "how")) --first;
  if (first >= last) return {std::string(line)};
  return {
      std::string(line.substr(tokens[first].extent.begin, tokens[last - 1].extent.end - tokens[first].extent.begin)),
      first > 0,
      std::ranges::any_of(tokens, [](const Token& token) { return english::in_topic("addition", token.text); })};
}

std::string spliced(std::string_view text, Extent extent, std::string_view words) {
  const std::string_view rest = trim(text.substr(extent.end));
  const std::string head(trim(cat(trim(text.substr(0, extent.begin)), ' ', words)));
  return rest.empty() || std::string_view(".,?!").contains(rest[0]) ? cat(head, rest)
                                                                    : std::string(trim(cat(head, ' ', rest)));
}

class Amender {
 public:
  Amender(Reader& reader, const Conversation& conversation)
      : reader_(reader), last_(conversation.last), options_(conversation.options), pending_(conversation.pending) {
    if (!pending_) return;
    const auto again = reader_.read(last_);
    // Another engine may have asked, and about other words.
    if (!again) about_ = again.error().options == options_ ? again.error().about : reader_.ambiguous_word(last_);
  }

  std::string whole_question(std::string_view line) {
    const auto option = option_for(line);
    if (option && !pending_) return *option;
    if (last_.empty()) return std::string(line);
    const Fragment fragment = option ? Fragment{*option, true} : fragment_of(line);
    const Outline said = outline_of(reader_, fragment.text);
    const auto count = [&](Part::Job job) { return std::ranges::count(said.parts, job, &Part::job); };
    const bool only_heads = count(Part::Job::head) == std::ssize(said.parts);
    const bool short_reply = pending_ && !said.asks && tokenize(fragment.text).size() <= longest_reply;
    if (pending_ && about_ && (option || (short_reply && (only_heads || count(Part::Job::head) == 0))))
      return spliced(last_, *about_, fragment.text);
    const bool names_measure = pending_ && (option || (short_reply && fragment.text.starts_with("by ")));
    if (names_measure) return appended(last_, fragment.text);
    const bool amends =
        !said.asks && !said.parts.empty() && (count(Part::Job::head) == 0 || (fragment.marked && only_heads));
    if (amends) return amended(fragment, said);
    return said.parts.empty() && fragment.text.starts_with("sort") ? cat(last_, ", ", fragment.text)
                                                                   : std::string(line);
  }

 private:
  // The option that a line picks, by its number or by a part that only it has.
  [[nodiscard]] std::optional<std::string> option_for(std::string_view line) const {
    const auto number = parse_integer(line);
    if (number && *number >= 1 && static_cast<std::size_t>(*number) <= options_.size()) return options_[*number - 1];
    const auto holds = [&](const std::string& option) {
      return cat(' ', fold(option), ' ').contains(cat(' ', fold(line), ' '));
    };
    return pending_ && std::ranges::count_if(options_, holds) == 1
               ? std::optional(*std::ranges::find_if(options_, holds))
               : std::nullopt;
  }

  std::string appended(const std::string& question, std::string_view words) {
    const std::size_t end = outline_of(reader_, question).main_end;
    return spliced(question, {end, end}, words);
  }

  std::string amended(const Fragment& fragment, const Outline& said) {
    const Outline old = outline_of(reader_, last_);
    const bool regroups = std::ranges::any_of(
        said.parts, [](const Part& part) { return part.job == Part::Job::group || part.job == Part::Job::head; });
    std::string question = old.has_columns && regroups ? last_.substr(0, old.main_end) : last_;
    // A figure or a ranking takes the old one's very place; all else goes to the end.
    if (said.parts.size() == 1 && (said.parts[0].job == Part::Job::head || said.parts[0].job == Part::Job::rank)) {
      const bool metric = std::ranges::contains(said.parts[0].senses, Sense::Kind::metric, &Sense::kind);
      auto place = std::ranges::find_if(old.parts, [&](const Part& part) {
        return said.parts[0].replaces(part) &&
               metric == std::ranges::contains(part.senses, Sense::Kind::metric, &Sense::kind);
      });
      if (place == old.parts.end()) place = std::ranges::find(old.parts, said.parts[0].job, &Part::job);
      if (place != old.parts.end()) {
        return fragment.adds ? spliced(question, {place->extent.end, place->extent.end}, "and " + fragment.text)
                             : spliced(question, place->extent, fragment.text);
      }
    }
    for (std::size_t at = old.parts.size(); at-- > 0 && !fragment.adds;) {
      if (std::ranges::any_of(said.parts, [&](const Part& part) { return part.replaces(old.parts[at]); }))
        question = spliced(question, old.parts[at].extent, "");
    }
    return appended(question, fragment.text);
  }

  Reader& reader_;
  const std::string& last_;
  const std::vector<std::string>& options_;
  bool pending_;
  std::optional<Extent> about_;  // the words that were asked about
};

}  // namespace

void Conversation::add(const std::string& question, const tools::Answer& answer) {
  options = answer.options;
  pending = answer.outcome == tools::Outcome::clarify;
  if (pending || answer.outcome == tools::Outcome::answered) last = question;
}

std::string whole_question(Reader& reader, const Conversation& conversation, std::string_view line) {
  if (line.size() > max_question_bytes || !is_utf8(line)) return std::string(line);
  return Amender(reader, conversation).whole_question(trim(line));
}

}  // namespace martlet::rules
