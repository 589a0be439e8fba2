#include "agent/checks/attribution.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "agent/checks/clauses.h"
#include "agent/checks/quantities.h"
#include "base/text.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

using Indexes = std::set<std::size_t>;

// Words for up, and words for down.
struct Opposites {
  std::string_view up;
  std::string_view down;
};
constexpr Opposites changes{
    " rose rise rises risen rising grew grown grows growing increased increase increases increasing climbed climbing "
    "jumped "
    "surged soared gained up upward upwards ",
    " fell fall falls fallen falling dropped drop drops dropping declined decline declines declining decreased "
    "decrease "
    "decreases decreasing shrank shrunk slipped dipped plunged down downward downwards "};
constexpr Opposites comparisons{
    " more higher greater larger bigger above ahead exceeded exceeds beat beats outsold outperformed ",
    " less fewer lower smaller below behind trailed trails lagged lags "};
constexpr Opposites extremes{" highest most largest biggest greatest top led leads peak peaked ",
                             " lowest least fewest smallest bottom "};

struct Direction {
  int sign = 0;  // 0 where there is no such word
  std::size_t at = 0;
  bool negated = false;

  [[nodiscard]] bool fits(double difference) const { return (difference * sign > 0) != negated; }
};

Direction direction_in(std::string_view words, const Opposites& opposites) {
  bool negated = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!is_ascii_letter(words[at]) || (at > 0 && is_ascii_letter(words[at - 1]))) continue;
    const std::string word = tools::word_after(words.substr(at));
    const std::string before = tools::word_before(words.substr(0, at));
    const std::string after = tools::word_after(words.substr(at + word.size()));
    negated |= tools::is_among(word, " not no never t ");
    if (tools::is_among(cat(before, '_', word),
                        " make_up makes_up made_up making_up add_up adds_up added_up signed_up broken_down "
                        "breaks_down at_most at_least ") ||
        (word.starts_with("fall") && tools::is_among(after, " in into within under ")) ||
        (word == "most" && after == "recent"))
      continue;
    if (tools::is_among(word, opposites.up)) return {1, at, negated};
    if (tools::is_among(word, opposites.down)) return {-1, at, negated};
  }
  return {};
}

// Names in one column are alternatives, and names in different ones narrow each other. Empty for no names.
Indexes rows_of(std::span<const RowName> names) {
  std::map<std::size_t, Indexes> by_column;
  for (const RowName& name : names) by_column[name.column].insert_range(name.rows);
  Indexes rows = by_column.empty() ? Indexes() : by_column.begin()->second;
  for (const auto& [column, some] : by_column)
    std::erase_if(rows, [&](std::size_t row) { return !some.contains(row); });
  return rows.empty() && !names.empty() ? names.back().rows : rows;
}

class Attribution {
 public:
  Attribution(const tools::Answer& query, std::string_view given)
      : query_(query), result_(query.result), given_(given) {
    for (std::size_t column = 0; column < result_.columns.size(); ++column) {
      const auto is_day = [&](const Row& row) { return day_in(row[column], result_.columns[column]).has_value(); };
      if (!time_ && result_.rows.size() > 1 && std::ranges::all_of(result_.rows, is_day)) time_ = column;
      if (holds_figures(result_, column)) measures_.insert(column);
      sums_.push_back(0);
      for (const Row& row : result_.rows) sums_.back() += to_double(row[column]).value_or(0);
    }
  }

  bool bears_out(const Sentence& sentence) {
    sentence_ = &sentence;
    names_.clear();
    for (const Clause& clause : sentence) names_.append_range(clause.names);
    if (const auto paired = pairs_in_order()) return *paired;
    for (std::size_t at = 0; at < sentence.size(); ++at) {
      if (!places_figures(at) || !tells_change(at) || !tells_comparison(at) || !tells_extreme(at)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] const Clause& clause(std::size_t at) const { return (*sentence_)[at]; }
  [[nodiscard]] double cell(std::size_t row, std::size_t column) const {
    return to_double(result_.rows[row][column]).value_or(NAN);
  }
  [[nodiscard]] Quantity quantity(std::size_t row, std::size_t column) const {
    return quantity_of(result_.rows[row][column], result_.columns[column],
                       query_.formats.empty() ? metrics::ResultColumn() : query_.formats[column]);
  }
  static bool is(const StatedNumber& figure, const Quantity& one) {
    return is_exactly(figure, {&one, 1}) || is_rounded(figure, {&one, 1});
  }

  // The cells that a figure is, or is the share of, as rows and columns.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> cells_of(const StatedNumber& figure) const {
    std::vector<std::pair<std::size_t, std::size_t>> cells;
    for (std::size_t row = 0; row < result_.rows.size() && figure.unit != StatedNumber::Unit::times; ++row) {
      for (const std::size_t column : measures_) {
        if (std::isnan(cell(row, column))) continue;
        Quantity either = quantity(row, column);
        either.either_sign = true;
        const bool is_share = figure.unit == StatedNumber::Unit::percent &&
                              is(figure, {cell(row, column) / sums_[column], Quantity::Kind::fraction});
        if (is_share || is(figure, either)) cells.emplace_back(row, column);
      }
    }
    return cells;
  }

  // A threshold of the question's, a total, or what lies between two rows that the sentence names.
  [[nodiscard]] bool is_no_cell(const StatedNumber& figure) const {
    constexpr std::size_t most_rows = 6;
    if (tools::mentions(given_, figure.written)) return true;
    Indexes rows;
    for (const RowName& name : names_) rows.insert_range(name.rows);
    Quantities others{{static_cast<double>(result_.rows.size()), Quantity::Kind::amount}};
    for (const std::size_t column : rows.size() <= most_rows ? measures_ : Indexes()) {
      for (const std::size_t a : rows) {
        for (const std::size_t b : rows) {
          if (a < b && !std::isnan(cell(a, column) + cell(b, column)))
            add_arithmetic(quantity(a, column), quantity(b, column), others);
        }
      }
    }
    return is_exactly(figure, others) || is_rounded(figure, others);
  }

  // The rows that a clause speaks of: for each column, its own names, or else those of the nearest clause that has any.
  [[nodiscard]] Indexes subject_of(std::size_t at) const {
    std::vector<RowName> names;
    const auto borrow = [&](const Clause& from) {
      const std::vector<RowName> known = names;
      for (const RowName& name : from.names) {
        if (!std::ranges::contains(known, name.column, &RowName::column)) names.push_back(name);
      }
    };
    borrow(clause(at));
    // "… to 150 from 100 in January" leaves the 150 without a month.
    const bool lends = !clause(at).words.starts_with("from ") && !clause(at).words.starts_with("to ");
    for (std::size_t other = at; other-- > 0;) {
      if (lends || !std::ranges::contains(clause(other).names, time_, &RowName::column)) borrow(clause(other));
    }
    if (names.empty() && at + 1 < sentence_->size() && clause(at + 1).figures.empty() &&
        !clause(at + 1).names.empty() && trim(clause(at + 1).words).starts_with('_'))
      borrow(clause(at + 1));
    return rows_of(names);
  }

  // "Tea and coffee sold 420 and 210". Nothing for a sentence of another shape.
  [[nodiscard]] std::optional<bool> pairs_in_order() const {
    std::vector<StatedNumber> figures;
    for (const Clause& one : *sentence_) {
      if (!figures.empty() && !one.names.empty()) return std::nullopt;
      if (direction_in(one.words, changes).sign != 0 || direction_in(one.words, comparisons).sign != 0 ||
          direction_in(one.words, extremes).sign != 0)
        return std::nullopt;
      figures.append_range(one.figures);
    }
    if (figures.size() < 2 || figures.size() != names_.size() || names_[0].column != names_[1].column)
      return std::nullopt;
    for (std::size_t i = 0; i < figures.size(); ++i) {
      const auto cells = cells_of(figures[i]);
      if (!cells.empty() &&
          std::ranges::none_of(cells, [&](const auto& one) { return names_[i].rows.contains(one.first); }))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool places_figures(std::size_t at) const {
    const Indexes subject = subject_of(at);
    const Indexes& columns = clause(at).columns;
    bool has_cell = false, has_named_column = false;
    for (const StatedNumber& figure : clause(at).figures) {
      auto cells = cells_of(figure);
      if (cells.empty()) continue;
      std::erase_if(cells, [&](const auto& one) { return !subject.empty() && !subject.contains(one.first); });
      const bool is_in_column =
          std::ranges::any_of(cells, [&](const auto& one) { return columns.contains(one.second); });
      if (!is_in_column && is_no_cell(figure)) continue;
      if (cells.empty()) return false;
      has_cell = true;
      has_named_column |= is_in_column;
    }
    return !has_cell || columns.empty() || has_named_column;
  }

  // The columns that a claim is about: those that are named, or whose figures are given, or else all.
  [[nodiscard]] Indexes columns_for(std::size_t at) const {
    for (std::size_t other = at + 1; other-- > 0;) {
      if (!clause(other).columns.empty()) return clause(other).columns;
    }
    Indexes columns;
    for (const Clause& one : std::span(*sentence_).subspan(at)) {
      for (const StatedNumber& figure : one.figures) {
        for (const auto& [row, column] : cells_of(figure)) columns.insert(column);
      }
      if (!columns.empty()) return columns;
    }
    return measures_;
  }

  [[nodiscard]] double total(const Indexes& rows, std::size_t column) const {
    return std::accumulate(rows.begin(), rows.end(), 0.0,
                           [&](double sum, std::size_t row) { return sum + cell(row, column); });
  }

  // The rows of the earlier and of the later period that a change is between.
  [[nodiscard]] std::optional<std::pair<Indexes, Indexes>> periods_for(std::size_t at) const {
    if (!time_) return std::nullopt;
    std::vector<RowName> labels, times;
    for (std::size_t other = 0; other < sentence_->size(); ++other) {
      if (other > at && direction_in(clause(other).words, changes).sign != 0) break;
      if (other <= at &&
          std::ranges::any_of(clause(other).names, [&](const RowName& name) { return name.column != time_; }))
        labels.clear();
      if (other <= at && other > 0 && direction_in(clause(other - 1).words, changes).sign != 0) times.clear();
      for (const RowName& name : clause(other).names) {
        if (name.column == time_ || other <= at) (name.column == time_ ? times : labels).push_back(name);
      }
    }
    const Indexes labelled = rows_of(labels), timed = rows_of(times);
    std::map<Date, Indexes> by_day;
    std::set<Date> named;
    for (std::size_t row = 0; row < result_.rows.size(); ++row) {
      const Date day = *day_in(result_.rows[row][*time_], result_.columns[*time_]);
      if (labelled.empty() || labelled.contains(row)) by_day[day].insert(row);
      if (timed.contains(row) && by_day.contains(day)) named.insert(day);
    }
    if (by_day.size() < 2) return std::nullopt;
    if (named.size() > 1) return std::pair(by_day[*named.begin()], by_day[*named.rbegin()]);
    const auto one = named.empty() ? by_day.begin() : by_day.find(*named.begin());
    const bool is_start = one == by_day.begin() || std::ranges::any_of(*sentence_, [&](const Clause& each) {
                            return (each.words.starts_with("from ") || each.words.contains("since ")) &&
                                   std::ranges::contains(each.names, time_, &RowName::column);
                          });
    return is_start ? std::pair(one->second, by_day.rbegin()->second) : std::pair(std::prev(one)->second, one->second);
  }

  // From a column of changes, or a column for each of two periods.
  [[nodiscard]] std::optional<double> change_within(std::size_t row) const {
    std::map<int, std::size_t> by_age;
    for (const std::size_t column : measures_) {
      for (const std::string& word : name_words(result_.columns[column])) {
        if (tools::is_among(word, " change growth difference diff delta increase ")) return cell(row, column);
        if (tools::is_among(word, " drop decrease decline fall ")) return -cell(row, column);
        if (const auto year = parse_integer(word); year > 1900) by_age[static_cast<int>(*year)] = column;
        if (tools::is_among(word, " previous prev prior last before old earlier ")) by_age[0] = column;
      }
    }
    if (by_age.size() == 1 && by_age.contains(0) && measures_.size() == 2)
      by_age[1] = by_age[0] == *measures_.begin() ? *measures_.rbegin() : *measures_.begin();
    return by_age.size() == 2 ? std::optional(cell(row, by_age.rbegin()->second) - cell(row, by_age.begin()->second))
                              : std::nullopt;
  }

  // "From 100 to 150", in either order, says by itself which way it went.
  [[nodiscard]] bool ends_agree(std::size_t at, const Direction& direction) const {
    std::optional<double> from, to;
    for (const Clause& one :
         std::span(*sentence_).subspan(at + 1).first(std::min<std::size_t>(2, sentence_->size() - at - 1))) {
      if (!one.figures.empty() && one.words.starts_with("from ")) from = one.figures[0].value;
      if (!one.figures.empty() && one.words.starts_with("to ")) to = one.figures[0].value;
    }
    return !from || !to || direction.fits(*to - *from);
  }

  [[nodiscard]] bool tells_change(std::size_t at) const {
    const Direction direction = direction_in(clause(at).words, changes);
    const bool is_up_to = trim(clause(at).words).ends_with(" up") && at + 1 < sentence_->size() &&
                          clause(at + 1).words.starts_with("to ") && !time_;
    if (direction.sign == 0 || is_up_to) return true;
    if (!ends_agree(at, direction)) return false;
    if (const auto periods = periods_for(at)) {
      Indexes columns = columns_for(at);
      if (columns.size() > 1 && change_within(*periods->second.begin())) columns = {*columns.begin()};
      return !columns.empty() && std::ranges::all_of(columns, [&](std::size_t column) {
        return direction.fits(total(periods->second, column) - total(periods->first, column));
      });
    }
    Indexes rows = subject_of(at);
    for (std::size_t row = 0, all = rows.empty() ? result_.rows.size() : 0; row < all; ++row) rows.insert(row);
    if (!rows.empty() && change_within(*rows.begin()))
      return std::ranges::all_of(rows,
                                 [&](std::size_t row) { return direction.fits(change_within(row).value_or(NAN)); });
    // "Which prices fell?" makes its rows the ones that did.
    const bool is_asked = direction_in(given_, changes).sign == direction.sign;
    return is_asked && !tools::is_among(tools::word_after(given_), " did has have is are was were do does ");
  }

  [[nodiscard]] bool tells_comparison(std::size_t at) const {
    const Direction direction = direction_in(clause(at).words, comparisons);
    if (direction.sign == 0) return true;
    std::vector<RowName> before, after;
    for (const RowName& name : clause(at).names) (name.at < direction.at ? before : after).push_back(name);
    if (at + 1 < sentence_->size() && clause(at + 1).words.starts_with("than ")) {
      before = clause(at).names;
      after = clause(at + 1).names;
    }
    for (std::size_t other = at; before.empty() && other-- > 0;) before = clause(other).names;
    if (before.empty() || after.empty()) return true;
    const auto shared = [&](const RowName& name) {
      return !std::ranges::contains(after, name.column, &RowName::column);
    };
    for (const RowName& name : std::vector(before)) {
      if (shared(name)) after.push_back(name);
    }
    return std::ranges::any_of(columns_for(at), [&](std::size_t column) {
      return direction.fits(total(rows_of(before), column) - total(rows_of(after), column));
    });
  }

  [[nodiscard]] bool tells_extreme(std::size_t at) const {
    const Clause& said = clause(at);
    const Direction direction = direction_in(said.words, extremes);
    const std::string before = tools::word_before(replace_all(said.words.substr(0, direction.at), "-", " "));
    // "The second highest" claims no first place. Of "the highest are tea and coffee", the first must have it.
    const bool is_runner_up = tools::is_among(before, " second third fourth fifth next nd rd th ") ||
                              said.words.contains("of the top ") || said.words.contains("in the top ");
    Indexes subject = subject_of(at);
    if (at > 0 && said.words.starts_with("and ") && clause(at - 1).figures.empty()) subject.merge(subject_of(at - 1));
    if (direction.sign == 0 || direction.negated || is_runner_up || subject.empty() || measures_.empty()) return true;
    return std::ranges::any_of(columns_for(at), [&](std::size_t column) {
      // Beside a second label, it may be the extreme of one group alone.
      const auto leads_among = [&](const Indexes& rows) {
        const auto best = [&](const Indexes& some) {
          double most = -HUGE_VAL;
          for (const std::size_t row : some) most = std::fmax(most, cell(row, column) * direction.sign);
          return most;
        };
        return best(subject) >= best(rows);
      };
      Indexes all;
      for (std::size_t row = 0; row < result_.rows.size(); ++row) all.insert(row);
      return leads_among(all) || std::ranges::any_of(names_, [&](const RowName& name) {
               return name.rows.size() > subject.size() && std::ranges::includes(name.rows, subject) &&
                      leads_among(name.rows);
             });
    });
  }

  const tools::Answer& query_;
  const ResultSet& result_;
  std::string_view given_;
  std::optional<std::size_t> time_;
  Indexes measures_;
  std::vector<double> sums_;
  const Sentence* sentence_ = nullptr;
  std::vector<RowName> names_;  // in all of it
};

}  // namespace

std::vector<std::string> misplaced_claims(std::string_view prose, const tools::Answer& query, std::string_view given) {
  std::vector<std::string> faults;
  Attribution attribution(query, given);
  for (const Sentence& sentence : sentences_in(prose, query.result)) {
    if (sentence.empty() || attribution.bears_out(sentence)) continue;
    std::string text;
    for (const Clause& clause : sentence) text += cat(' ', trim(clause.text));
    faults.push_back(in_quotes(trim(text)));
  }
  return faults;
}

}  // namespace martlet::agent
