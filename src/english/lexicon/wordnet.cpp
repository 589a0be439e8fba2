// The file formats are those of the manual page wndb(5WN).
#include "english/lexicon/wordnet.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

#include "base/host.h"
#include "base/text.h"
#include "english/lexicon/words.h"

namespace martlet::english {
namespace {

constexpr std::array word_classes{WordClass::noun, WordClass::verb, WordClass::adjective, WordClass::adverb};
constexpr std::size_t common_senses = 2;
constexpr std::size_t senses_read = 4;
constexpr std::size_t most_narrower_words = 12;  // a word with more is too general to stand for any of them
constexpr int people_file = 18;                  // noun.person

class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(line) {}
  std::string_view word() {
    const std::string_view found = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(found.size() + 1, rest_.size()));
    return found;
  }
  std::size_t number(int base = 10) {
    const std::string_view digits = word();
    std::size_t value = 0;
    std::from_chars(digits.begin(), digits.end(), value, base);
    return value;
  }
  void skip(std::size_t count) {
    while (count-- > 0) word();
  }

 private:
  std::string_view rest_;
};

// The lines of an index are sorted, and those of its licence start with a space.
std::string_view line_for(std::string_view index, std::string_view lemma) {
  std::size_t low = 0;
  std::size_t high = lemma.empty() ? 0 : index.size();
  while (low < high) {
    const std::size_t begin = index.substr(0, low + (high - low) / 2).rfind('\n') + 1;
    const std::size_t end = std::min(index.find('\n', begin), index.size());
    const std::string_view line = index.substr(begin, end - begin);
    const int order = line.substr(0, line.find(' ')).compare(lemma);
    if (order == 0) return line;
    if (order < 0) low = end + 1;
    if (order > 0) high = begin;
  }
  return {};
}

struct IndexEntry {
  std::size_t common = 0;
  std::vector<std::size_t> senses;  // offsets into the data file, the commonest first

  explicit IndexEntry(std::string_view line) {
    Fields fields(line);
    fields.skip(2);
    const std::size_t count = fields.number();
    fields.skip(fields.number() + 1);
    common = fields.number();
    while (senses.size() < std::min(count, senses_read)) senses.push_back(fields.number());
  }
};

struct Synset {
  struct Pointer {
    std::string_view symbol;
    std::size_t offset = 0;
    WordClass word_class = WordClass::noun;
    std::size_t from_word = 0;  // from 1; 0 where it is from and to every word
    std::size_t to_word = 0;
  };
  std::size_t file = 0;
  std::vector<std::string> words;
  std::vector<Pointer> pointers;

  Synset(std::string_view data, std::size_t offset, bool with_pointers) {
    Fields fields(data.substr(std::min(offset, data.size())));
    fields.skip(1);
    file = fields.number();
    fields.skip(1);
    for (std::size_t count = fields.number(16); count > 0; --count) {
      const std::string_view word = fields.word();
      words.push_back(lower(word.substr(0, word.find('('))));
      fields.skip(1);
    }
    for (std::size_t count = with_pointers ? fields.number() : 0; count > 0; --count) {
      Pointer& pointer = pointers.emplace_back(fields.word());
      pointer.offset = fields.number();
      const std::size_t letter = std::string_view("nvar").find(fields.word());
      pointer.word_class = letter < word_classes.size() ? word_classes[letter] : WordClass::adjective;
      const std::size_t ends = fields.number(16);
      pointer.from_word = ends / 256;
      pointer.to_word = ends % 256;
    }
  }
};

using Ending = std::pair<std::string_view, std::string_view>;

std::span<const Ending> endings_of(WordClass word_class) {
  static constexpr Ending nouns[]{{"s", ""}, {"es", ""}, {"ies", "y"}, {"men", "man"}};
  static constexpr Ending verbs[]{{"s", ""},  {"es", ""},   {"ies", "y"}, {"ed", "e"},
                                  {"ed", ""}, {"ied", "y"}, {"ing", "e"}, {"ing", ""}};
  static constexpr Ending adjectives[]{{"er", "e"}, {"er", ""}, {"est", "e"}, {"est", ""}, {"ier", "y"}, {"iest", "y"}};
  switch (word_class) {
    case WordClass::noun: return nouns;
    case WordClass::verb: return verbs;
    case WordClass::adjective: return adjectives;
    case WordClass::adverb: break;
  }
  return {};
}

}  // namespace

std::string WordNet::lemma(std::string_view word, WordClass word_class) const {
  const std::string_view index = files_[std::to_underlying(word_class)].index;
  const auto exists = [&](std::string_view form) { return !line_for(index, form).empty(); };
  const auto irregular = word_class == WordClass::verb   ? words::form("past", word)
                         : word_class == WordClass::noun ? words::form("plural", word)
                                                         : std::nullopt;
  if (irregular && exists(*irregular)) return std::string(*irregular);
  for (const auto& [ending, replacement] : endings_of(word_class)) {
    if (!word.ends_with(ending) || word.size() < ending.size() + 2 || word.ends_with("ss")) continue;
    std::string form = cat(word.substr(0, word.size() - ending.size()), replacement);
    if (form.size() > 2 && exists(form)) return form;
    const bool doubled = replacement.empty() && form.size() > 3 && form.back() == form[form.size() - 2];
    if (doubled) form.pop_back();
    if (doubled && exists(form)) return form;
  }
  return exists(word) ? std::string(word) : std::string();
}

bool WordNet::knows(std::string_view word) const {
  return std::ranges::any_of(word_classes, [&](WordClass word_class) { return is(word, word_class); });
}

double WordNet::commonness(std::string_view word, WordClass word_class) const {
  const std::string_view line = line_for(files_[std::to_underlying(word_class)].index, lemma(word, word_class));
  return line.empty() ? 0 : std::max(0.5, static_cast<double>(IndexEntry(line).common));
}

bool WordNet::is_person(std::string_view noun) const {
  const std::string_view line = line_for(files_[0].index, lemma(noun, WordClass::noun));
  return !line.empty() && Synset(files_[0].data, IndexEntry(line).senses.front(), false).file == people_file;
}

void WordNet::add_relatives(std::string_view lemma, WordClass word_class, std::vector<Relative>& found) const {
  const Files& files = files_[std::to_underlying(word_class)];
  const IndexEntry entry(line_for(files.index, lemma));
  for (std::size_t sense = 0; sense < entry.senses.size(); ++sense) {
    const Synset synset(files.data, entry.senses[sense], true);
    const bool common = sense < common_senses;
    for (const std::string& word : synset.words) found.push_back({word, common ? Relation::synonym : Relation::kin});
    const auto narrower = std::ranges::count(synset.pointers, "~", &Synset::Pointer::symbol);
    for (const Synset::Pointer& pointer : synset.pointers) {
      const bool own = pointer.from_word > 0 && synset.words[pointer.from_word - 1] == lemma;
      const bool derives = pointer.symbol == "+" || pointer.symbol == "\\";
      // No wider word is a relative: a question about surgeons is not about all doctors.
      const bool is_narrower =
          word_class == WordClass::noun && pointer.symbol == "~" && std::cmp_less_equal(narrower, most_narrower_words);
      const Relation relation = derives && own          ? Relation::derived
                                : pointer.symbol == "=" ? Relation::attribute
                                                        : Relation::kin;
      if (relation == Relation::kin && (!common || (!derives && !is_narrower))) continue;
      const Synset other(files_[std::to_underlying(pointer.word_class)].data, pointer.offset, false);
      for (std::size_t word = 0; word < other.words.size(); ++word) {
        if (pointer.to_word == 0 || pointer.to_word == word + 1) found.push_back({other.words[word], relation});
      }
    }
  }
}

std::vector<Relative> WordNet::relatives(std::string_view word) const {
  std::vector<Relative> found;
  for (const WordClass word_class : word_classes) {
    if (const std::string base = lemma(word, word_class); !base.empty()) add_relatives(base, word_class, found);
  }
  std::erase_if(found, [](const Relative& relative) { return relative.word.contains('_'); });
  std::ranges::stable_sort(found, {}, &Relative::relation);
  return found;
}

Result<const WordNet*> WordNet::installed() {
  static const auto wordnet = []() -> Result<WordNet> {
    constexpr std::array endings{"noun", "verb", "adj", "adv"};
    std::array<Files, endings.size()> files;
    for (std::size_t i = 0; i < files.size(); ++i) {
      files[i].index = TRY(host::dictionary_file(cat("index.", endings[i])));
      files[i].data = TRY(host::dictionary_file(cat("data.", endings[i])));
    }
    return WordNet(files);
  }();
  if (!wordnet) return std::unexpected(wordnet.error());
  return &*wordnet;
}

}  // namespace martlet::english
