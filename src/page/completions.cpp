#include "page/completions.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "english/reader.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "tools/documentation/visible.h"
#include "tools/prose.h"

namespace martlet::page {

struct Completions::Words {
  struct Phrase {
    enum class Kind : std::uint8_t { subject, table, grouping, value, period };
    Kind kind = Kind::subject;
    std::string text;
    std::string folded;
    std::set<mart::TableId> about;  // the tables of the subjects that it goes with; empty for any
  };
  std::vector<Phrase> terms;
  std::vector<std::string> verified;
  double made_at_ms = 0;
  std::size_t bytes = 0;
};

namespace {

using Phrase = Completions::Words::Phrase;
using Questions = std::vector<std::string>;

constexpr std::size_t most_completions = 8, most_candidates = 60, most_tried = 4000;
constexpr std::size_t most_subjects = 400, most_values_each = 300, longest_value = 60;
constexpr double trying_ms = 8, reading_values_ms = 1500, words_kept_ms = 300'000;

class WordList {
 public:
  explicit WordList(tools::Session& session) : session_(session), mart_(session.mart()) {}

  Completions::Words make() {
    std::set<mart::TableId> tables;
    for (const Subject& subject : subjects_for(session_.policy(), most_subjects)) {
      add(Phrase::Kind::subject, subject.words, subject.table);
      if (const auto* named = std::get_if<query::Measure::Named>(&subject.measure.kind)) {
        for (const std::string& synonym : mart_.metrics[named->metric].synonyms)
          add(Phrase::Kind::subject, synonym, subject.table);
      }
      if (tables.insert(subject.table).second) add_table(subject.table);
    }
    for (const mart::Verified& entry : mart_.verified) {
      if (tools::is_visible(session_, entry)) words_.verified.push_back(entry.question);
    }
    words_.made_at_ms = monotonic_ms();
    return std::move(words_);
  }

 private:
  void add(Phrase::Kind kind, const std::string& text, mart::TableId about) {
    const auto [known, is_new] = places_.try_emplace({kind, text}, words_.terms.size());
    if (is_new) words_.terms.push_back({kind, text, fold(text)});
    words_.terms[known->second].about.insert(about);
    words_.bytes += (is_new ? sizeof(Phrase) + (2 * text.size()) : 0) + 48;
  }

  void add_table(mart::TableId id) {
    const mart::Table& table = mart_.tables[id];
    add(Phrase::Kind::table, query::plain_words(table.name), id);
    if (table.time) {
      add(Phrase::Kind::grouping, "month", id);
      for (const char* period :
           {"last month", "last year", "this year", "this month", "last quarter", "last week", "yesterday"})
        add(Phrase::Kind::period, period, id);
    }
    for (const Grouping& grouping : groupings_for(id, session_.policy())) {
      add(Phrase::Kind::grouping, grouping.words, id);
      if (const auto* entity = std::get_if<query::Field::Entity>(&grouping.field.target))
        add(Phrase::Kind::table, query::plain_words(mart_.tables[entity->table].name), id);
      for (const std::string& value :
           monotonic_ms() < deadline_ ? values_of(grouping, session_, most_values_each) : Questions()) {
        if (value.size() <= longest_value && one_line(value) == value) add(Phrase::Kind::value, value, id);
      }
    }
    for (const char* grain : table.time ? std::vector{"year", "quarter", "week", "day"} : std::vector<const char*>())
      add(Phrase::Kind::grouping, grain, id);
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const mart::Agg agg = table.columns[i].agg;
      if ((agg != mart::Agg::sum && agg != mart::Agg::average) ||
          session_.policy().column_access({id, i}) != bind::Access::visible)
        continue;
      const std::string words = query::plain_words(table.columns[i].name);
      if (agg == mart::Agg::sum) add(Phrase::Kind::subject, "total " + words, id);
      add(Phrase::Kind::subject, "average " + words, id);
    }
  }

  tools::Session& session_;
  const mart::Mart& mart_;
  Completions::Words words_;
  std::map<std::pair<Phrase::Kind, std::string>, std::size_t> places_;
  double deadline_ = monotonic_ms() + reading_values_ms;
};

// The likeliest first. Most are no question at all, and the reader sorts those out.
class Endings {
 public:
  Endings(const Completions::Words& words, std::string_view typed)
      : words_(words), typed_(split(one_line(typed), ' ')) {
    const bool is_word_done = typed.ends_with(' ');
    std::erase(typed_, "");
    const std::string folded = fold(join(typed_, " "));
    for (const Phrase& term : words_.terms) {
      if (about_.empty() && term.kind <= Phrase::Kind::table && folded.contains(term.folded) &&
          tools::mentions(folded, term.folded))
        about_ = term.about;
    }
    for (const std::string& question : words_.verified) {
      if (fold(question).contains(folded)) add(question);
    }
    for (std::size_t tail = std::min<std::size_t>(typed_.size(), 4); tail > 0; --tail) finish_last(tail, is_word_done);
    if (typed_.empty() || is_word_done || leads_on(typed_.back())) finish_last(0, false);
    for (const std::string& start :
         Questions(found_.begin(), found_.begin() + std::min<std::ptrdiff_t>(std::ssize(found_), 2)))
      go_on_from(start);
    if (!typed_.empty() && (is_word_done || found_.empty())) go_on_from(join(typed_, " "));
  }

  Questions take() { return std::move(found_); }

 private:
  static bool leads_on(const std::string& word) {
    return tools::is_among(lower(word), " by per each for in of from during many ");
  }

  [[nodiscard]] bool ranks() const {
    return !typed_.empty() && tools::is_among(lower(typed_[0]), " top bottom best worst ");
  }

  [[nodiscard]] bool fits(const Phrase& term) const {
    return about_.empty() ||
           std::ranges::any_of(about_, [&](mart::TableId table) { return term.about.contains(table); });
  }

  void add(std::string question) {
    if (found_.size() < most_candidates && !std::ranges::contains(found_, question))
      found_.push_back(std::move(question));
  }

  // With nothing before it, a term is put into a question.
  void add_alone(const Phrase& term) {
    if (term.kind == Phrase::Kind::subject) return add(term.text);
    if (term.kind == Phrase::Kind::table) return add("number of " + term.text);
    const auto subject = std::ranges::find_if(words_.terms, [&](const Phrase& one) {
      return one.kind == Phrase::Kind::subject && term.about.contains(*one.about.begin());
    });
    const char* link = term.kind == Phrase::Kind::grouping ? " by " : term.kind == Phrase::Kind::value ? " for " : " ";
    if (subject != words_.terms.end()) add(cat(subject->text, link, term.text));
  }

  [[nodiscard]] bool may_follow(const Phrase& term, const std::string& word, bool is_begun) const {
    if (tools::is_among(word, " by per each "))
      return term.kind == Phrase::Kind::grouping || (term.kind == Phrase::Kind::subject && (is_begun || ranks()));
    if (tools::is_among(word, " for in from during ")) return term.kind >= Phrase::Kind::value;
    if (word == "many" || (ranks() && parse_integer(word))) return term.kind == Phrase::Kind::table;
    return is_begun ||
           (word == "of" ? term.kind == Phrase::Kind::table : about_.empty() && term.kind == Phrase::Kind::subject);
  }

  static bool repeats(const std::string& head, const Phrase& term) {
    const std::vector<std::string> words = split(term.folded, ' ');
    return !head.empty() && std::ranges::contains(words, fold(split(head, ' ').back()));
  }

  // Takes the last words for the start of a term, or of its second word.
  void finish_last(std::size_t count, bool is_word_done) {
    const std::string head = join(std::span(typed_).first(typed_.size() - count), " ");
    const std::string tail = fold(join(std::span(typed_).last(count), " ")) + (is_word_done ? " " : "");
    const std::string before = head.empty() ? "" : lower(typed_[typed_.size() - count - 1]);
    for (const bool within : {false, true}) {
      for (const Phrase& term : words_.terms) {
        const bool begins =
            within ? tail.size() > 2 && term.folded.contains(' ' + tail) : term.folded.starts_with(tail);
        if (!begins || repeats(head, term) || found_.size() == most_candidates) continue;
        if (head.empty()) {
          if (count > 0 || term.kind == Phrase::Kind::subject) add_alone(term);
        } else if (fits(term) && may_follow(term, before, count > 0)) {
          add(cat(head, ' ', term.text));
        }
      }
    }
  }

  void go_on_from(const std::string& start) {
    constexpr int most_of_a_kind = 3;
    add(start);
    std::array<int, 3> taken{};
    const bool has_time = std::ranges::any_of(split(lower(start), ' '), [](const std::string& word) {
      return tools::is_among(word, " last this yesterday day week month quarter year ") || word.starts_with("20");
    });
    for (const Phrase& term : words_.terms) {
      if (ranks() && !start.contains(" by ")) {
        if (term.kind == Phrase::Kind::subject && fits(term) && taken[2]++ < most_of_a_kind)
          add(cat(start, " by ", term.text));
        continue;
      }
      const bool groups = term.kind == Phrase::Kind::grouping;
      if (has_time && (!groups || term.text == "month")) continue;
      if ((groups || term.kind == Phrase::Kind::period) && fits(term) && !(groups && start.contains(" by ")) &&
          taken.at(groups ? 1 : 0)++ < most_of_a_kind)
        add(cat(start, groups ? " by " : " ", term.text));
    }
  }

  const Completions::Words& words_;
  Questions typed_;
  std::set<mart::TableId> about_;  // the tables of the first subject that was typed
  Questions found_;
};

}  // namespace

Completions& Completions::of(tools::Session& session) {
  return dynamic_cast<tools::Memo&>(session).attached<Completions>();
}

bool Completions::refresh(const std::shared_ptr<tools::Session>& session) {
  {
    const std::scoped_lock lock(mutex_);
    if (words_ && monotonic_ms() - words_->made_at_ms < words_kept_ms) return false;
  }
  auto words = std::make_shared<const Words>(WordList(*session).make());
  const std::scoped_lock lock(mutex_);
  words_ = std::move(words);
  tried_.clear();
  return true;
}

Questions Completions::complete(std::string_view typed, const std::shared_ptr<tools::Session>& session) {
  const double deadline = monotonic_ms() + trying_ms;
  const auto reader = english::reader_of(session);
  std::unique_lock lock(mutex_);
  const auto words = words_;
  if (tried_.size() > most_tried) tried_.clear();
  Questions found;
  bool has_tried = false;
  for (std::string& candidate : Endings(*words, typed).take()) {
    if (!tried_.contains(candidate) && (!std::exchange(has_tried, true) || monotonic_ms() < deadline)) {
      lock.unlock();
      const bool is_answered = reader->is_sure_of(candidate);
      lock.lock();
      tried_[candidate] = is_answered;
    }
    if (const auto known = tried_.find(candidate); known != tried_.end() && known->second)
      found.push_back(std::move(candidate));
    if (found.size() == most_completions) break;
  }
  return found;
}

std::size_t Completions::bytes() const {
  const std::scoped_lock lock(mutex_);
  return (words_ ? words_->bytes : 0) + (tried_.size() * 160);
}

}  // namespace martlet::page
