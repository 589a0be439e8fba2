// Readings that give the same rows are one. The best is the answer if the fitted confidence in it reaches the
// threshold.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/dialogue/row_outline.h"
#include "english/dialogue/understanding.h"
#include "query/describe/describe.h"
#include "query/validate.h"

namespace martlet::english {
namespace {

constexpr std::size_t rivals = 5;  // the readings that are compared; as in fit/model.py
constexpr double tie = 0.25;       // in score: a rival this close, with other rows, is always offered
constexpr std::size_t most_prepared = 24;
constexpr std::size_t most_options = 5;
constexpr double widest_offer = 9;  // in score, behind the best

struct Candidate {
  const Reading* reading = nullptr;
  std::expected<tools::Prepared, tools::Answer> prepared;
  std::optional<RowOutline> outline;
  bool ran = false;
};

class Decision {
 public:
  Decision(const Listener& listener, const Lattice& lattice)
      : listener_(listener),
        lattice_(lattice),
        chart_(*lattice.chart),
        covers_(best_covers(chart_, Effort().covers)),
        readings_(readings_of(chart_, covers_, {})) {
    candidates_.reserve(most_prepared);
  }

  Understanding decide() {
    const Candidate* best = candidate(0);
    const Phrases& cover = best != nullptr ? best->reading->phrases : covers_.front().phrases;
    const bool complete = best != nullptr && best->reading->unexplained.empty();
    auto refused = refuse_denied(chart_, cover);
    if (!refused && !complete) refused = refuse_denied(chart_, covers_.front().phrases);
    if (!refused) refused = refuse_forecast(chart_, cover);
    if (refused) return *std::move(refused);
    if (const auto unclear = std::ranges::find(covers_.front().phrases, "time_window", &Phrase::doubt);
        unclear != covers_.front().phrases.end())
      return ask_about_date(**unclear);
    if (!complete || (obstacle_ && obstacle_->first > best->reading->score + 2)) return without_a_reading(best);
    if ((best->reading->doubt.empty() || is_one_value()) && is_sure())
      return {best->reading->question, notes_of(*best->reading)};
    return ask_which(*best->reading);
  }

  // Those that the likeliest phrases hold beyond doubt.
  [[nodiscard]] std::vector<FoundValue> values() const {
    std::vector<FoundValue> found;
    for (const Phrase* phrase : candidates_.empty() ? covers_.front().phrases : candidates_[0].reading->phrases) {
      phrase->walk([&](const Phrase& part) {
        const auto* test =
            part.how == "value" && part.filter ? std::get_if<Filter::OneOf>(&part.filter->test) : nullptr;
        const auto column =
            test != nullptr && !part.denied && part.doubt.empty() ? column_of(test->field) : std::nullopt;
        const auto* text = column && !test->values.empty() ? std::get_if<std::string>(test->values.data()) : nullptr;
        if (text != nullptr && !std::ranges::contains(found, *text, &FoundValue::text))
          found.push_back({chart_.mart.full_name(*column), *text});
      });
    }
    return found;
  }

  std::string explain() {
    std::string text;
    for (std::size_t place = 0; place < rivals && candidate(place) != nullptr; ++place) {
      const Reading& reading = *candidates_[place].reading;
      text += cat(place + 1, ". ", query::paraphrase(reading.question, chart_.schema.policy()), "\n   score ",
                  fixed(reading.score, 2), '\n');
      for (const Phrase* phrase : reading.phrases) {
        if (phrase->kind != Kind::glue || phrase->glue >= Glue::light_verb) text += line_for(*phrase);
      }
      if (place > 0) text += differences(*candidates_[0].reading, reading);
    }
    if (candidates_.empty()) {
      text += "No reading. The likeliest phrases:\n";
      for (const Phrase* phrase : covers_.front().phrases) text += line_for(*phrase);
      return text;
    }
    const double logit = confidence(agreeing_odds(), is_empty());
    return cat(text, "Confidence in the first is ", fixed(1 / (1 + std::exp(-logit)), 2), ", and an answer needs ",
               fixed(listener_.weights.threshold(), 2), ".\n");
  }

 private:
  // The readings that the validator and the compiler let through, made ready as they are needed.
  Candidate* candidate(std::size_t place) {
    for (; candidates_.size() <= place && next_ < readings_.size() && prepared_ < most_prepared; ++next_) {
      const Reading& reading = readings_[next_];
      if (!query::validate(reading.question, chart_.mart)) continue;
      ++prepared_;
      auto prepared = tools::prepare_question(listener_.session, reading.question, tools::Asker::person);
      if (prepared || prepared.error().reason != "unsupported") {
        candidates_.push_back({&reading, std::move(prepared)});
      } else if (!obstacle_ && reading.unexplained.empty()) {
        obstacle_ = {reading.score, prepared.error().message};
      }
    }
    return place < candidates_.size() ? &candidates_[place] : nullptr;
  }

  const std::optional<RowOutline>& outline_of(Candidate& one) const {
    if (!std::exchange(one.ran, true) && one.prepared && listener_.may_run_readings) {
      const tools::QueryOutcome outcome =
          listener_.session.query(one.prepared->compiled.sql, {.meaning_checks = false});
      // Long results are compared by the rows that would be shown.
      if (outcome.succeeded()) one.outline.emplace(outcome.result);
    }
    return one.outline;
  }
  bool is_empty() { return outline_of(candidates_[0]) ? candidates_[0].outline->empty : !listener_.may_run_readings; }
  double odds_of(std::size_t place) {
    return candidate(place) != nullptr ? std::exp(candidates_[place].reading->score - candidates_[0].reading->score)
                                       : 0;
  }
  bool agrees(std::size_t place) {
    return outline_of(candidates_[0]) && outline_of(candidates_[place]) &&
           candidates_[0].outline->agrees_with(*candidates_[place].outline);
  }
  double agreeing_odds() {
    double odds = 1;
    for (std::size_t place = 1; place < rivals && candidate(place) != nullptr; ++place)
      odds += agrees(place) ? odds_of(place) : 0;
    return odds;
  }

  // As a logit. `agreeing` is the odds of the best reading and of those that give its rows.
  double confidence(double agreeing, bool empty) {
    const Weights& weights = listener_.weights;
    const Evidence evidence = candidates_[0].reading->all_evidence();
    double all = 0;
    for (std::size_t place = 0; place < rivals; ++place) all += odds_of(place);
    double logit =
        5 * weights.confidence({"confidence", "bias"}) + evidence.cost * weights.confidence({"confidence", "cost"}) +
        3 * std::log(agreeing / (std::max(all - agreeing, 0.0) + 0.02)) * weights.confidence({"confidence", "odds"});
    for (const Feature& feature : evidence.features) logit += weights.confidence(feature);
    return logit + (empty ? weights.confidence({"confidence", "no rows"}) : 0);
  }

  // The only doubt is whether a column is summed or averaged, and both give the same: each figure is of one row.
  bool is_one_value() {
    const Reading& best = *candidates_[0].reading;
    const auto bare = std::ranges::find_if(best.phrases, [](const Phrase* phrase) { return !phrase->doubt.empty(); });
    if (bare == best.phrases.end() || best.doubt != (*bare)->doubt || (*bare)->kind != Kind::figure ||
        (*bare)->how != "bare amount" || (*bare)->parts.size() != 1 || !(*bare)->parts[0]->doubt.empty() ||
        std::ranges::any_of(bare + 1, best.phrases.end(), [](const Phrase* phrase) { return !phrase->doubt.empty(); }))
      return false;
    const auto is_the_other_way = [&](const Phrase* phrase) {
      return phrase != *bare && phrase->how == "bare amount" && phrase->parts == (*bare)->parts;
    };
    for (std::size_t place = 1; place < rivals && candidate(place) != nullptr; ++place) {
      if (std::ranges::any_of(candidates_[place].reading->phrases, is_the_other_way))
        return agrees(place) && !is_empty();
    }
    return false;
  }

  // Readings are run only as far as their rows could change the decision.
  bool is_sure() {
    const double threshold = listener_.weights.threshold();
    const double needed = std::log(threshold / (1 - threshold));
    if (!candidates_[0].prepared) return odds_of(1) < 0.5 || !candidates_[1].prepared;
    for (std::size_t place = 1; place < rivals && odds_of(place) > std::exp(-tie); ++place) {
      if (!agrees(place)) return false;
    }
    double agreeing = 1;
    double untried = 0;
    for (std::size_t place = 1; place < rivals; ++place) untried += odds_of(place);
    for (std::size_t place = 1;; ++place) {
      if (confidence(agreeing, true) >= needed) return true;
      if (confidence(agreeing + std::max(untried, 0.0), false) < needed) return false;
      if (confidence(agreeing, false) >= needed && !is_empty()) return true;
      if (place == rivals || candidate(place) == nullptr) return false;
      untried -= odds_of(place);
      agreeing += agrees(place) ? odds_of(place) : 0;
    }
  }

  [[nodiscard]] std::vector<std::string> notes_of(const Reading& reading) const {
    std::vector<std::string> notes = lattice_.corrections;
    for (const Phrase* phrase : reading.phrases) {
      phrase->walk([&](const Phrase& part) {
        if (!part.remark.empty() && !std::ranges::contains(notes, part.remark)) notes.push_back(part.remark);
      });
    }
    return notes;
  }

  // No two of them give the same rows, as far as they have been run.
  void offer_readings(Understanding& understanding) {
    std::vector<std::size_t> offered;
    for (std::size_t place = 0; understanding.options.size() < most_options && candidate(place) != nullptr; ++place) {
      Candidate& one = candidates_[place];
      if (one.reading->score < candidates_[0].reading->score - widest_offer) break;
      const auto same_rows = [&](std::size_t other) {
        return one.outline && candidates_[other].outline && one.outline->rows == candidates_[other].outline->rows &&
               std::ranges::includes(candidates_[other].outline->columns, one.outline->columns);
      };
      if (place < rivals) outline_of(one);
      if (!one.prepared || one.reading->is_denied() || std::ranges::any_of(offered, same_rows)) continue;
      offer(listener_, understanding, one.reading->question, lattice_.corrections,
            one.reading->unexplained.empty() ? Option::Fit::whole : Option::Fit::partial);
      offered.push_back(place);
    }
  }

  // A value or a name that fits two things equally well, or a word such as "best" that the mart does not define.
  bool is_ambiguous(const Reading& best, std::string_view missing, const Phrase* about) {
    if (missing == "value" || missing == "column") return about != nullptr && odds_of(1) > std::exp(-tie) && !agrees(1);
    if (missing != "metric_definition") return missing == "time_window";
    bool is_undefined = false;
    for (const Phrase* phrase : best.phrases) {
      phrase->walk([&](const Phrase& part) {
        is_undefined |= part.topic == "ambiguous" ||
                        (part.last == part.first + 1 && words::in_topic("vague", chart_.word(part.first)));
      });
      is_undefined |=
          phrase->kind == Kind::extreme && (!phrase->doubt.empty() || (phrase->fields.empty() && !phrase->measure));
    }
    return is_undefined;
  }

  Understanding ask_which(const Reading& best) {
    if (!listener_.may_run_readings) return question_back("reading", "");
    std::string_view missing = best.doubt;
    const Phrase* about = nullptr;
    for (const Phrase* phrase : best.phrases) {
      phrase->walk([&](const Phrase& part) { about = !missing.empty() && part.doubt == missing ? &part : about; });
    }
    if (const Candidate* rival = missing.empty() ? candidate(1) : nullptr) {
      const auto differs = std::ranges::find_if(best.phrases, [&](const Phrase* phrase) {
        return phrase->kind != Kind::glue && !std::ranges::contains(rival->reading->phrases, phrase);
      });
      about = differs != best.phrases.end() && odds_of(1) > 0.1 ? *differs : nullptr;
      if (about != nullptr) missing = about->how == "value" ? "value" : "column";
    }
    Understanding understanding = question_back(missing.empty() ? "reading" : missing, "");
    understanding.is_ambiguous = is_ambiguous(best, missing, about);
    offer_readings(understanding);
    if (understanding.options.empty() && !candidates_[0].prepared && best.doubt.empty())
      return {best.question, notes_of(best)};
    const std::string lead =
        about != nullptr
            ? cat("I am not sure what ", in_quotes(one_line(chart_.typed(about->first, about->last))), " means here.")
        : missing == "metric_definition" ? "That depends on the figure."
        : missing == "time_window"       ? "That depends on the period."
                                         : "I am not sure that I understood.";
    understanding.reply.message = lead + (understanding.options.size() > 1 ? " Which of these do you mean?"
                                          : understanding.options.empty()  ? ""
                                                                           : " Do you mean this?");
    // A reading that waits for a period or a unit is asked about for that too.
    if (!candidates_[0].prepared) {
      for (const std::string& more : candidates_[0].prepared.error().missing) {
        if (!std::ranges::contains(understanding.reply.missing, more)) understanding.reply.missing.push_back(more);
      }
    }
    return understanding;
  }

  Understanding ask_about_date(const Phrase& phrase) {
    const Phrase* period = &phrase;
    phrase.walk([&](const Phrase& part) { period = part.when ? &part : period; });
    const std::string words = in_quotes(one_line(chart_.typed(period->first, period->last)));
    Understanding understanding = question_back(
        "time_window", period->when->impossible ? cat("There is no such period as ", words, ". Which do you mean?")
                                                : cat("In ", words, ", which number is the month?"));
    for (const Date day :
         period->when->ends.empty() && candidate(0) != nullptr ? period->when->unclear : std::vector<Date>()) {
      BoundQuestion question = candidates_[0].reading->question;
      if (question.period) offer(listener_, understanding, (question.period = Period{day, day.plus_days(1)}, question));
    }
    return understanding;
  }

  // Neighbours are quoted as one.
  [[nodiscard]] std::vector<std::string> quoted(Phrases words) const {
    constexpr std::size_t most_quoted = 5;
    std::ranges::sort(words, {}, &Phrase::first);
    std::vector<std::string> texts;
    for (std::size_t at = 0; at < words.size() && texts.size() < most_quoted; ++at) {
      const std::size_t first = words[at]->first;
      while (at + 1 < words.size() && words[at + 1]->first == words[at]->last && words[at]->last - first < 6) ++at;
      texts.push_back(in_quotes(one_line(shortened(chart_.typed(first, words[at]->last), 80))));
    }
    return texts;
  }

  Understanding without_a_reading(const Candidate* best) {
    if (!listener_.may_run_readings) return question_back("reading", "");
    const Phrases& cover = best != nullptr ? best->reading->phrases : covers_.front().phrases;
    Phrases unknown = best != nullptr ? best->reading->unexplained : Phrases();
    std::vector<TableId> tables;
    bool on_topic = false;
    for (const Phrase* phrase : cover) {
      if (best == nullptr && phrase->glue == Glue::unknown) unknown.push_back(phrase);
      if (phrase->table) tables.push_back(*phrase->table);
    }
    for (const Chart::Mention& mention : chart_.mentions)
      on_topic |= mention.by == Chart::Mention::By::name || mention.by == Chart::Mention::By::column;
    const auto term = std::ranges::find_if(
        unknown, [&](const Phrase* word) { return words::in_topic("vague", chart_.word(word->first)); });
    const auto is_asked_for = [](const Phrase* phrase) {
      return phrase->kind != Kind::glue && phrase->kind != Kind::period && phrase->how != "value";
    };
    const bool undefined = term != unknown.end() && (on_topic || unknown.size() <= 3);
    Understanding understanding =
        undefined ? question_back("metric_definition", cat("This mart does not define ", quoted({*term})[0], '.'))
        : !on_topic && (tables.empty() || unknown.size() > 1 || std::ranges::none_of(cover, is_asked_for))
            ? refusal("out_of_scope", "I found nothing in that question that this data is about.")
        : obstacle_ && (best == nullptr || obstacle_->first > best->reading->score)
            ? refusal("unsupported", obstacle_->second)
        : unknown.empty()
            ? refusal("unsupported", "I know these words, but not what they ask for together.")
            : refusal("unsupported", cat("I don't know what ", list_of(quoted(unknown), "or"), " means here."));
    if (understanding.reply.reason == "unsupported" && !unknown.empty()) {
      std::vector<std::string> large;
      for (const TableId table : listener_.values.stored.partly_searched())
        large.push_back(chart_.mart.tables[table].name);
      if (!large.empty())
        understanding.reply.message +=
            cat(" The table ", list_of(large, "or"),
                " could not be searched whole: if this is a value there, put its column's name before it.");
    }
    if (understanding.reply.reason != "out_of_scope") offer_readings(understanding);
    if (understanding.options.size() < 3) offer_plain_questions(listener_, understanding, std::move(tables));
    if (!understanding.options.empty() && understanding.reply.reason != "out_of_scope")
      understanding.reply.message += " Did you mean one of these?";
    return understanding;
  }

  [[nodiscard]] std::string line_for(const Phrase& phrase) const {
    std::string line = cat("   ", in_quotes(one_line(chart_.typed(phrase.first, phrase.last))), ": ",
                           phrase.kind == Kind::glue ? name_of(phrase.glue) : phrase.role());
    if (phrase.table && !phrase.denied) line += cat(", of ", chart_.mart.tables[*phrase.table].name);
    if (!phrase.fields.empty() && !phrase.denied && column_of(phrase.field()))
      line += cat('.', chart_.schema.name_of(phrase.field()));
    return cat(line, " (", fixed(phrase.score, 2), ")\n");
  }

  // The features that count most against a reading, beside the best.
  [[nodiscard]] std::string differences(const Reading& best, const Reading& other) const {
    constexpr std::size_t most_shown = 4;
    std::map<std::string, double> gaps;
    const Evidence ours = best.all_evidence();
    const Evidence theirs = other.all_evidence();
    for (const Feature& feature : ours.features) gaps[feature.name()] += listener_.weights.rank(feature);
    for (const Feature& feature : theirs.features) gaps[feature.name()] -= listener_.weights.rank(feature);
    gaps["the rules' own costs"] = theirs.cost - ours.cost;
    std::vector<std::pair<std::string, double>> sorted(gaps.begin(), gaps.end());
    std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string, double>::second);
    std::string text;
    for (const auto& [name, gap] : std::span(sorted).first(std::min(sorted.size(), most_shown))) {
      if (gap >= 0.01) text += cat("   loses ", fixed(gap, 2), " by ", trim(replace_all(name, "|", " ")), '\n');
    }
    return text;
  }

  const Listener& listener_;
  const Lattice& lattice_;
  const Chart& chart_;
  std::vector<Cover> covers_;
  std::vector<Reading> readings_;
  std::vector<Candidate> candidates_;
  std::size_t next_ = 0;
  std::size_t prepared_ = 0;
  std::optional<std::pair<double, std::string>>
      obstacle_;  // the score of the best reading that has no right answer, and why
};

}  // namespace

Understanding refusal(std::string reason, std::string message) {
  return {.reply = {.outcome = tools::Outcome::refused, .message = std::move(message), .reason = std::move(reason)}};
}

Understanding question_back(std::string_view missing, std::string message) {
  return {
      .reply = {.outcome = tools::Outcome::clarify, .message = std::move(message), .missing = {std::string(missing)}}};
}

void offer(const Listener& listener, Understanding& understanding, const BoundQuestion& question,
           std::vector<std::string> notes, Option::Fit fit) {
  if (!query::validate(question, listener.session.mart()) ||
      !tools::prepare_question(listener.session, question, tools::Asker::person))
    return;
  std::string text = one_line(query::paraphrase(question, listener.session.policy()));
  if (std::ranges::contains(understanding.options, text, &Option::text) || refuse_unseen_row(listener, question))
    return;
  understanding.options.push_back({std::move(text), question, std::move(notes), fit});
}

Understanding decide(const Listener& listener, const Lattice& lattice) {
  Decision decision(listener, lattice);
  Understanding understanding = decision.decide();
  understanding.values = decision.values();
  return understanding;
}

std::string explain_decision(const Listener& listener, const Lattice& lattice) {
  return Decision(listener, lattice).explain();
}

}  // namespace martlet::english
