// Reads:    "Hi, which papers were published in 2020?", where no word but "papers" and "2020" builds anything.
// Must not: "which customers stopped ordering", where "stopped" would change the answer.
//
// Every word has a place here, if only as an unknown one.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "english/parse/name_links.h"

namespace martlet::english {
namespace {

using enum Glue;

const Meanings<Glue> glue_words{
    {"the|a|an|our|my|your|this|these|those|there|we|us|i|me|you|it|they|them|he|she|him|all|all of|any|some|any of|"
     "one of|do|does|did|been|being|can|could|would|should|must|please|kindly|just|so|then|too|even|already|yet|"
     "still|ever|either|currently|now|right now|presently|at present|at the moment|so far|exactly|actually|really|"
     "specifically|directly|here|at all|(on|in) (file|record)|in (the|our) "
     "(database|system|data|dataset|file|spreadsheet|sheet|records|catalog|catalogue)|as of now|at the "
     "snapshot|single|itself|themselves|ones|one|anything|something|everything|"
     "(each|both|all) of (them|these|those)|they "
     "each|respective|respectively|corresponding|associated|related|whole|entire|each one|such|certain|own|"
     "at least (one|once|1|one time)|(one|1) or more|once or more|any (type|kind|sort) of|inclusive|as well",
     idle},
    {"list|list (of|out)|show|display|find|find out|identify|give|get|tell|return|select|report|provide|print|pull|"
     "pull up|fetch|compute|calculate|work out|determine|see|know|check|look (at|up)|plot|chart|graph|output|"
     "summarize|summarise|(summary|overview) of|name (the|all)|(would like|want|need)( to|)|let (me|us) (know|see)|"
     "what (is|are|was|were)|(how|what) about|what happened (to|with)|how (is|are|was|were|did|has|have|does|do)|how "
     "much|was wondering "
     "if|wondering",
     request},
    {"which|what|(what|which) (kind|kinds|type|types|sort) of|which of", which},
    {"is|are|was|were|be|am|=|==|equal to|equals", be},
    {"have|has|had|having|got|hold|holds", have},
    {"with|along with|together with|where|when|if", with},
    {"whose", whose},
    {"that|who|whom|which", that},
    {"their|its|his|her", their},
    {"'s", possessive},
    {"of|out of|about|regarding", of},
    {"in|at|on|during|within|into|inside|throughout|through|via|under|over", in},
    {"for|because of|due to|owing to", for_},
    {"among|amongst|across|between", among},
    {"from", from},
    {"to", to},
    {"by", by},
    {"as|named|called|titled|entitled|labelled|labeled|like", as},
    {"and|&|+|plus|as well as|alongside", and_},
    {"also", also},
    {"both", both},
    {"or|nor|and / or|/", or_},
    {"but|while|whereas", but},
    {",|:|(|)|[|]|-", comma},
    {".", stop},
};

// They say only that a row exists, or that two belong together.
const Wording light_verbs(
    "(make|take|give|place|use|receive|offer|record|list|store|save|create|generate|produce|involve|include|contain|"
    "belong|exist|appear|occur|happen|show|come|go|bring|keep|carry|run|do|locate|base|live|work|relate|associate|"
    "correspond|assign|feature|issue|file|log|enter|handle|process|conduct|perform|provide|register|release|employ|"
    "describe|mark|share|study|stay|serve|cover|represent|own|possess|get|earn|reside|situate|attach|contribute|"
    "respond|track|measure|observe)(|s|es|d|ed|ing)|"
    "made|making|took|taken|taking|gave|given|giving|using|came|coming|went|gone|brought|kept|carried|ran|done|held|"
    "shown|gotten|living|logged|occurred|involving|available|(bring|brings|brought|take|took|come|came) in|"
    "(make|makes|made) up|(account|accounts|accounted) for|(look|looks|looked|looking) like|in charge of|part of");

const Wording general_nouns(
    "information|info|data|database|dataset|table|tables|record|records|entry|entries|row|rows|result|results|"
    "list|kind|kinds|type|types|sort|value|values|level|levels|amount|figure|figures|number|numbers|stats|"
    "statistics|case|cases|instance|instances|item|items|thing|things|people|person|persons|someone|anyone|everyone|"
    "detail|details|state|status|time|times|total|overall|in total|altogether|in all|system|company|business|"
    "store|shop|catalog|catalogue|current|possible|existing|individual|specific|particular|different|full|calendar");

// Greetings and thanks, which count for nothing at the edge of a clause.
const Wording courtesies(
    "(hi|hello|hey|morning|good morning|good afternoon|good evening)(| there| team| all)|thanks|thank you|"
    "(many |)thanks (a lot|so much|in advance|again)|many thanks|cheers|sorry(| to bother you)|ok|okay|um|hmm|well|oh|"
    "quick (one|question|check)|(just |)curious|out of curiosity|by the way|if possible|if you can|when you can|"
    "possibly|maybe|perhaps|quickly|roughly|approximately|i mean|i e|that is to say|dr|mr|mrs|prof|drop what you are "
    "doing");

// Verbs and their forms that say how something turned out, so that no join can stand for them.
const Wording telling_verbs(
    "(stop|quit|cease|leave|lapse|fail|lose|miss|skip|cancel|refuse|reject|decline|deny|abandon|drop|end|finish|close|"
    "die|retire|resign|expire|graduate|churn|return|refund|renew|upgrade|downgrade|convert|survive|win|pass|complete|"
    "exceed|increase|decrease|grow|fall|rise|change|improve|default|complain|delay|avoid|lack|exclude|except|remain|"
    "wait|await|pend|repeat|reopen|owe|predict|expect|switch|double|stay "
    "away|sort|rank|fire|terminate|delete|remove|approve|accept|resolve|"
    "unsubscribe|deactivate|suspend|block|ban|break|damage|injure|kill|beat|outperform)(|s|es|d|ed|ing)|"
    "stopped|stopping|left|leaving|lost|losing|skipped|cancelled|denied|dropped|won|winning|grew|grown|fell|fallen|"
    "rose");

const Wording keeping_verbs("recorded|tracked|measured|observed");  // they are only ever light
const Wording time_nouns("days|weeks|months|years");
const Wording within_a_day("in (a|one) (single |)day");
const Wording noun_openers("what|the|a|an|of|their|its|our|each|every|many|by|per|in|with|'s|for|on|were|was|are");
const Wording plural_openers("did|do|from|to|among|across|all");
const Wording people_words("people|person|persons");
const Wording totalling("total|overall|altogether|all");
const Wording how_great("how (big|large|high)");
const Wording loose_each("each|every");
const Wording prepositional_adjectives("(compatible|responsible|allergic|eligible|suitable|accessible|able|present)");

void add(Chart& chart, std::size_t first, std::size_t last, Glue glue, Evidence evidence) {
  chart.add({.kind = Kind::glue, .first = first, .last = last, .glue = glue, .evidence = std::move(evidence)});
}

bool stands_as_a_noun(const Chart& chart, std::size_t at) {
  const bool listed = (chart.word(at - 1) == "," || chart.word(at - 1) == "and") &&
                      (chart.word(at + 1) == "," || chart.word(at + 1) == "of");
  const bool plural = at > 0 && chart.tokens[at].form == Form::plural &&
                      (chart.tokens[at - 1].kind == Token::Kind::number || plural_openers.has(chart.tokens[at - 1]));
  return chart.tokens[at].form < Form::past && (listed || plural || noun_openers.ends_at(chart.tokens, at));
}

// Passing over a word is riskier where it could have meant something.
std::string_view rival_at(const Chart& chart, std::size_t at, bool or_longer = false) {
  std::string_view rival;
  for (const Phrase* phrase : chart.starting_at(at)) {
    if ((phrase->last != at + 1 && !or_longer) || phrase->evidence.cost > 2.2) continue;
    if (phrase->how == "value" || phrase->how == "flag") return "is a value";
    if (phrase->kind == Kind::thing || phrase->kind == Kind::attribute) rival = phrase->verb ? "" : "is a name";
  }
  return rival;
}

void add_single_word(Chart& chart, std::size_t at) {
  const Token& token = chart.tokens[at];
  const WordNet& wordnet = chart.lexicon.wordnet;
  const bool word = token.kind == Token::Kind::word;
  const bool grammar = Wording::all_words().contains(token.text);
  const bool verb_form = word && !token.capital && !is_function_word(token) && wordnet.is(token.text, WordClass::verb);
  const bool of_the_grammar = grammar && token.form < Form::past && wordnet.is(token.text, WordClass::adjective);
  if (((verb_form && !stands_as_a_noun(chart, at) && !of_the_grammar) || prepositional_adjectives.has(token)) &&
      !telling_verbs.has(token) && !keeping_verbs.has(token) && !words::in_topic("vague", token.text)) {
    const bool likely = is_verb_here(chart, at) || !verb_form;
    const std::string_view form = token.form == Form::past ? "past" : token.form == Form::gerund ? "gerund" : "plain";
    Evidence evidence;
    evidence.pay(likely ? 2 : 4.5, "linking verb", likely ? "likely" : "unlikely", form);
    if (const std::string_view rival = rival_at(chart, at); !rival.empty()) evidence.pay(1.5, "linking verb", rival);
    if (grammar && !light_verbs.has(token)) evidence.pay(2, "linking verb", "of the grammar");
    add(chart, at, at + 1, verb, std::move(evidence));
  }
  if (token.kind == Token::Kind::sign && !grammar && token.text != "<" && token.text != ">")
    add(chart, at, at + 1, idle, Evidence().pay(0.5, "sign"));
  const std::string_view look = !word                       ? "no word"
                                : token.capital             ? "capital"
                                : grammar                   ? "of the grammar"
                                : wordnet.knows(token.text) ? "English"
                                                            : "not English";
  add(chart, at, at + 1, unknown, Evidence().pay(look == "English" ? 7 : 8.5, "unknown", look));
}

// "I'm putting slides together." A sentence about the speaker that names nothing asks for nothing.
void add_remarks(Chart& chart) {
  for (std::size_t first = 0; first + 2 < chart.tokens.size(); ++first) {
    if (chart.word(first) != "i" || chart.word(first + 1) != "am") continue;
    for (std::size_t last = first + 3; last + 2 < chart.tokens.size(); ++last) {
      if (chart.word(last) != "." && chart.word(last) != "," && chart.word(last) != "and") continue;
      add(chart, first, last + 1, idle, Evidence().pay(3, "remark"));
      break;
    }
  }
}

// The one that all amounts are in, or are converted to.
bool is_own_currency(const Chart& chart, std::string_view word) {
  const auto code = words::form("money", word);
  if (!code || code == "minor") return false;
  const auto fits = [&](const std::string& unit) { return code->empty() ? unit.ends_with('D') : unit == *code; };
  if (chart.mart.exchange_rates) return fits(chart.mart.exchange_rates->to);
  bool any = false;
  for (const mart::Table& table : chart.mart.tables) {
    for (const mart::Column& column : table.columns) {
      const auto* unit = std::get_if<std::string>(&column.unit);
      if (std::holds_alternative<ColumnId>(column.unit) ||
          (unit != nullptr && words::form("money", lower(*unit)) && !fits(*unit)))
        return false;
      any |= unit != nullptr && fits(*unit);
    }
  }
  return any || word == "dollars";  // of amounts with no stated currency, it says only "as money"
}

// "(0.05 = up 5%)" only explains how to read the answer.
void add_glosses(Chart& chart) {
  for (std::size_t first = 0; first + 2 < chart.tokens.size(); ++first) {
    if (chart.word(first) != "(" || chart.tokens[first + 1].kind != Token::Kind::number) continue;
    std::size_t last = first + 2;
    while (last < chart.tokens.size() && chart.word(last) != ")") ++last;
    if (last < chart.tokens.size() && (chart.word(first + 2) == "means" || chart.word(first + 2) == "="))
      add(chart, first, last + 1, idle, {});
  }
}

// "By" that starts no grouping and no sort key must say who did something: "books by Ann", "written by a doctor".
bool is_agent(const Chart& chart, const Phrase* before, const Phrase& word, const Phrase* next) {
  const bool after_verb = before != nullptr && (before->verb || before->glue == verb || before->glue == light_verb ||
                                                before->glue == both || before->glue == and_ || before->glue == or_ ||
                                                chart.tokens[before->last - 1].form == Form::past);
  if (next == nullptr || next->glue == stop || next->glue == noun)
    return after_verb && next == nullptr && word.last < chart.tokens.size();
  if (next->kind == Kind::period) return next->fields.empty();
  if (next->kind == Kind::grouping && next->how == "shown") return false;
  // "Units sold by shop" and "rating by waiter" ask for a row each.
  const auto is_a_noun = [&](const Phrase* other) {
    return other->kind == Kind::thing && other->last == next->last && !other->plural;
  };
  if (before != nullptr && before->kind == Kind::figure && !before->verb && next->first == word.last &&
      std::ranges::any_of(chart.starting_at(next->first), is_a_noun) &&
      (next->kind != Kind::thing || chart.after(next->last, {Kind::condition}).empty()) && next->how != "match")
    return false;
  if (next->kind != Kind::thing && next->kind != Kind::attribute && next->kind != Kind::figure) return true;
  return (after_verb && (before == nullptr || !before->is(Mark::sort))) ||
         (next->kind == Kind::thing && next->plural && !chart.after(next->last + 1, {Kind::condition}).empty());
}

// A general noun that is an item of a list, or the head of a compound, stands for something.
bool is_asked_for(const Chart& chart, const Phrase* before, const Phrase& word, const Phrase* next) {
  if (chart.word(word.first) == "total" && next != nullptr && next->kind == Kind::attribute)
    return !chart.schema.is_amount(next->field());
  if (before == nullptr) return false;
  if (people_words.has(chart.tokens[word.first])) return before->measure && !before->verb && before->last == word.first;
  const bool opens_item = before->glue == and_ || before->glue == comma || before->is(Mark::output);
  const bool ends_item =
      next == nullptr || next->glue == and_ || next->glue == comma || next->glue == stop || next->glue == of;
  return opens_item && ends_item && !totalling.has(chart.tokens[word.last - 1]);
}

}  // namespace

void add_glue(Chart& chart) {
  const auto typed_as_a_name = [&](const Wording::Found& words) {
    const Token& token = chart.tokens[words.last - 1];
    return token.shouted && token.text.size() > 1;
  };
  for (const Wording::Found& words : glue_words.in(chart.tokens)) {
    Evidence evidence = Evidence().pay(typed_as_a_name(words) ? 3 : 0.05, "glue", words.text);
    if (words.first == 0 && words.text == "who")
      evidence.pay(chart.word(1) == "is" || chart.word(1) == "are" || chart.word(1) == "was" ? 0 : 3, "glue",
                   "who opens");
    // In "who report to Ann", the word asks for nothing.
    const std::string_view before = chart.word(words.first - 1);
    if (glue_words[words] == request && words.first > 1 && (before == "who" || before == "that")) continue;
    if (glue_words[words] == request && words.first > 2 && (before == "we" || before == "they")) continue;
    // "Single" may be a value, and "check" the start of "check out".
    const bool could_mean_more = words.first > 0 && (glue_words[words] == request || glue_words[words] == idle) &&
                                 !is_function_word(chart.tokens[words.first]) && before != ".";
    if (const auto rival = could_mean_more ? rival_at(chart, words.first, true) : ""; !rival.empty())
      evidence.pay(2, "glue", rival, name_of(glue_words[words]));
    if (words.text == "one" && (before == "just" || before == "only" || before == "exactly"))
      evidence.pay(4, "glue", "a number too");
    if (words.text == "output" && words.last == chart.tokens.size()) continue;
    add(chart, words.first, words.last, glue_words[words], std::move(evidence));
  }
  for (const Wording::Found& words : light_verbs.in(chart.tokens)) {
    const std::string_view rival = rival_at(chart, words.first);
    const double cost = (chart.tokens[words.first].capital ? 3 : 1) + (rival.empty() ? 0 : 1.5);
    if (!stands_as_a_noun(chart, words.first))
      add(chart, words.first, words.last, light_verb, Evidence().pay(cost, "light verb", rival));
  }
  for (const Wording::Found& words : general_nouns.in(chart.tokens)) {
    const std::string_view rival = rival_at(chart, words.first);
    const double cost = rival == "is a value" ? 3 : 0;
    add(chart, words.first, words.last, noun,
        Evidence().pay(2.2, "general noun", words.text).pay(cost, "general noun", "", rival));
  }
  for (const Wording::Found& words : courtesies.in(chart.tokens))
    add(chart, words.first, words.last, idle, Evidence().pay(0.5, "courtesy"));
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) add_single_word(chart, at);
  for (const Wording::Found& words : loose_each.in(chart.tokens)) {
    const bool ends_clause = words.last == chart.tokens.size() || chart.tokens[words.last].kind == Token::Kind::sign;
    add(chart, words.first, words.last, idle,
        Evidence().pay(ends_clause ? 0.5 : 3.5, "loose each", yes_or_no(ends_clause)));
  }
  const auto* zone = std::get_if<std::string>(&chart.mart.time_zone);
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    const bool particle = (chart.word(at) == "up" || chart.word(at) == "out" || chart.word(at) == "away") && at > 0 &&
                          is_verb_here(chart, at - 1);
    if (how_great.ends_at(chart.tokens, at)) add(chart, at - 2, at, request, Evidence().pay(2.5, "how great"));
    if (at == 0 && chart.word(0) == "how") add(chart, 0, 1, request, Evidence().pay(3, "how"));
    if (chart.word(at) == "in" && is_own_currency(chart, chart.word(at + 1)))
      add(chart, at, at + 2, idle, Evidence().pay(chart.mart.exchange_rates ? -2 : 0.5, "own currency"));
    if (particle || (zone != nullptr && iequals(*zone, chart.word(at))))
      add(chart, at, at + 1, idle, Evidence().pay(0.5, "particle"));
  }
  // In a table of readings, "foggy days" and "in a day" are about its rows.
  if (chart.mart.tables.size() == 1 && is_series(chart.schema, 0)) {
    for (const Wording::Found& words : time_nouns.in(chart.tokens)) {
      const bool of_all = chart.word(words.first - 1) == "of" && chart.word(words.first - 2) != "number";
      if ((of_all || !chart.before(words.first, {Kind::condition}).empty()) && chart.word(0) != "which")
        add(chart, words.first, words.last, noun, Evidence().pay(0, "steps as rows"));
    }
    const bool a_row_a_day = chart.mart.tables[0].key.size() == 1 && !chart.mart.tables[0].grain;
    for (const Wording::Found& words : a_row_a_day ? within_a_day.in(chart.tokens) : std::vector<Wording::Found>())
      add(chart, words.first, words.last, idle, Evidence().pay(0, "steps as rows", "one"));
  }
  add_remarks(chart);
  add_glosses(chart);
}

void check_glue(Draft& draft, std::span<const Phrase* const> cover) {
  Phrases said(cover.begin(), cover.end());
  std::erase_if(said, [](const Phrase* phrase) { return phrase->glue == idle; });
  for (std::size_t at = 0; at < said.size(); ++at) {
    const Phrase* before = at > 0 ? said[at - 1] : nullptr;
    const Phrase* next = at + 1 < said.size() ? said[at + 1] : nullptr;
    const bool dangles = said[at]->glue == by
                             ? !is_agent(draft.chart, before, *said[at], next)
                             : said[at]->glue == noun && is_asked_for(draft.chart, before, *said[at], next);
    // "What is out of stock" is not about all the stock.
    const bool out_of = said[at]->glue == of && draft.chart.word(said[at]->first) == "out" && before != nullptr &&
                        (before->glue == be || before->glue == request);
    if (!dangles && !out_of) continue;
    draft.evidence.pay(7, "left over", name_of(said[at]->glue));
    draft.attempt.unexplained.push_back(said[at]->glue == by && next != nullptr ? next : said[at]);
  }
  for (const Phrase* word : cover) {
    const bool each =
        word->glue == idle && word->last == word->first + 1 && loose_each.has(draft.chart.tokens[word->first]);
    if (each && !draft.question.listing && draft.question.groups.empty()) draft.attempt.unexplained.push_back(word);
  }
  // A verb adds nothing only where it links two things: it stands between them, or after both.
  for (const Phrase* glue : cover) {
    if (glue->kind != Kind::glue || glue->glue != verb) continue;
    const auto next =
        std::ranges::find_if(draft.pieces, [&](const Piece& piece) { return piece->first >= glue->last; });
    const bool has_object = next != draft.pieces.end() && !next->after(stop) && !next->is(Kind::sort);
    const auto about_rows =
        std::count_if(draft.pieces.begin(), next, [](const Piece& piece) { return piece->table.has_value(); });
    const auto is_another = [&](const Piece& piece) {
      return piece->table && (piece->table != draft.pieces[0]->table || !piece->names_table) &&
             &piece != draft.pieces.data();
    };
    const bool links = (has_object && next != draft.pieces.begin()) ||
                       (about_rows > 1 && std::any_of(draft.pieces.begin(), next, is_another));
    // "How much was withdrawn", where withdrawals are a kind of the rows that are read.
    const auto is_a_value = [&](const Phrase* other) {
      return other->how == "value" && other->last == glue->last && other->score > -8 &&
             std::ranges::contains(draft.tables, *other->table);
    };
    if (std::ranges::any_of(draft.chart.starting_at(glue->first), is_a_value)) draft.attempt.doubt = "value";
    // "Weight gained" is not the weight, where a column is called "gained".
    const auto is_an_amount = [&](const Phrase* other) {
      return other->kind == Kind::attribute && other->last == glue->last && other->fields.size() == 1 &&
             draft.schema.is_amount(other->field()) &&
             iequals(draft.schema.name_of(other->field()), draft.chart.word(glue->first)) &&
             std::ranges::none_of(draft.pieces, [&](const Piece& piece) { return piece->fields == other->fields; });
    };
    if (std::ranges::any_of(draft.chart.starting_at(glue->first), is_an_amount)) draft.attempt.doubt = "column";
    draft.evidence.pay(links ? 0 : 3, "verb", has_object ? "with an object" : "at the end",
                       small_number(about_rows, 2));
    draft.evidence.note("verb", "joins", small_number(draft.joins.size(), 2));
    if (!links) draft.attempt.unexplained.push_back(glue);
  }
}

}  // namespace martlet::english
