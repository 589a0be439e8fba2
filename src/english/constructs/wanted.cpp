// Reads:    "which clinic does Dev work at", "names of journalists and their events", "who spent the most",
//           "… Return the name and the figure."
// Must not: "names of journalists who covered events", as asking for the events.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Wording output_words(
    "return|returning|output|(give|tell|show)( me|)|list|report|display|find|(what|who) (is|are)|columns");
const Wording everything(
    "(all|all the|all of the|all their|full|complete) "
    "(information|info|details|data|columns|fields)|information|info|details|everything");
const Wording distinct_words(
    "distinct|different|unique|separate|without duplicates|distinctly|(give|list|show) each (only |)once");
const Wording figure_words("figure|figures|amount|amounts|value|total|totals|performance");
const Wording key_nouns("id|code|codes|number|numbers|key|keys|identifier|identifiers");
const Wording how_word("how|what does|what did|what do");
const Wording who_words("who|whom|whose");
const Wording when_words("when|(on |at |)(what|which) (date|dates|day|time)");
const Wording presentation(
    "(in|as) (one|a single) (row|number|figure|total|amount)|(one|a single) "
    "(row|number|figure|total|amount|count|value)|"
    "one (signed|monetary) (amount|total)|(in|as) (two|three|separate) columns|(in |use |)(minor|stored) units|in "
    "cents|"
    "return the results|first day of (the|each)|as (a table|a list|a chart|yyyy mm dd)|one row (per|for each)");

bool joins_a_list(const Piece& piece) {
  return piece.after(Glue::and_) || piece.after(Glue::comma) || piece.after(Glue::their) ||
         piece.after(Glue::request) || piece.after(Glue::also);
}

bool is_used_elsewhere(const Draft& draft, const Piece& piece) {
  return std::ranges::any_of(draft.pieces, [&](const Piece& other) {
    return &other != &piece && (!other.is(Kind::attribute) || &other < &piece) && other->fields == piece->fields;
  });
}

void show(Draft& draft, Piece& piece) {
  piece.used = true;
  if (piece.is(Kind::thing)) draft.shown.push_back({&piece, Field{Field::Entity{*piece->table}, piece->via}});
  if (piece.is(Kind::grouping) && piece->fields.empty())
    draft.shown.push_back({.piece = &piece, .grain = piece->grain});
  if (const auto row = row_behind(draft, piece)) draft.shown.push_back({&piece, row});
  for (const Field& field : piece->fields) draft.shown.push_back({&piece, field, piece->grain});
}

// Whether a thing is asked for, or only says which rows the rest is about.
bool is_asked_for(Draft& draft, const Piece& piece, bool opens) {
  if (piece->verb || is_negated(draft, piece)) return false;
  const std::size_t at = draft.index_of(piece);
  const Piece* next = at + 1 < draft.pieces.size() ? &draft.pieces[at + 1] : nullptr;
  const bool owns_next =
      next != nullptr && next->is(Kind::attribute) && (next->glues == 0 || next->last_glue == Glue::possessive);
  const bool asked = piece.in_output ? joins_a_list(piece) || draft.pieces[at - 1].is(Mark::output) || piece.glues == 0
                                     : opens || piece.last_glue == Glue::which || joins_a_list(piece);
  if (!asked) return false;
  const bool scene_setting = piece.last_glue == Glue::for_ || piece.last_glue == Glue::among ||
                             piece.last_glue == Glue::of || piece.last_glue == Glue::in;
  const bool more_wanted = std::any_of(
      draft.pieces.begin() + static_cast<std::ptrdiff_t>(at) + 1, draft.pieces.end(), [](const Piece& other) {
        return !other.in_output && (other.is(Kind::attribute) || other.is(Kind::figure) || other.is(Mark::tally) ||
                                    other.is(Mark::who) || other.is(Mark::when) || other.is(Kind::thing));
      });
  if (opens && !more_wanted) return true;
  const bool usual = !owns_next && !scene_setting &&
                     (opens || piece.in_output || piece.last_glue == Glue::which || piece.last_glue == Glue::and_ ||
                      piece.last_glue == Glue::comma || piece.last_glue == Glue::their);
  const bool shown = usual != draft.either();
  draft.evidence.pay(shown == usual ? 0 : 2, shown ? "thing shown" : "thing not shown", opens ? "first" : "later",
                     name_of(piece.last_glue));
  draft.evidence.note(shown ? "thing shown" : "thing not shown", next != nullptr ? (*next)->role() : "end",
                      next != nullptr ? name_of(next->last_glue) : "");
  return shown;
}

bool take_when(Draft& draft, Piece& when) {
  when.used = true;
  const auto is_a_date = [&](const Piece& piece) {
    return piece.is(Kind::attribute) &&
           (is_date(draft.chart, piece->field()) || draft.schema.is_dated(piece->field()) ||
            draft.schema.has_word(piece->field(), "dated"));
  };
  if (std::ranges::any_of(draft.pieces, is_a_date)) return true;
  const auto dates = implied_by(draft.chart, "time", when->first, when->last);
  if (dates.empty()) return false;
  const Phrase& date = dates[draft.choose(std::min<std::size_t>(dates.size(), 3))].phrase;
  draft.evidence.add(date.evidence);
  draft.shown.push_back({&when, date.field()});
  return true;
}

}  // namespace

void add_outputs(Chart& chart) {
  for (const Wording::Found& words : output_words.in(chart.tokens)) {
    std::size_t start = words.first;
    while (chart.word(start - 1) == "please" || chart.word(start - 1) == "just" || chart.word(start - 1) == "only")
      --start;
    const std::string_view before = chart.word(start - 1);
    const bool returns = words.text.starts_with("return") || words.text == "output";
    if (words.first < 2 || (before != "." && !(returns && (before == "," || before == ":" || before == "and"))))
      continue;
    Phrase phrase = marker({start, words.last, 0, words.text}, Mark::output, "output");
    phrase.evidence.cost = returns ? -2 : -0.5;
    chart.add(std::move(phrase));
  }
  // ", names only".
  for (std::size_t at = 2; at + 2 < chart.tokens.size(); ++at) {
    const bool one_word = (chart.word(at) == "," || chart.word(at) == "(" || chart.word(at) == ":") &&
                          chart.word(at + 2) == "only" && chart.tokens[at + 1].form != Form::past;
    const bool announced = chart.word(at) == "," && chart.word(at + 1) == "just" && chart.word(at + 2) == "the" &&
                           chart.word(at + 3).starts_with("name");
    if ((one_word && !chart.after(at + 1, {Kind::attribute}).empty()) || announced) {
      Phrase phrase = marker({at, at + 1, 0, "only"}, Mark::output, "output");
      phrase.evidence.cost = -3;
      chart.add(std::move(phrase));
    }
  }
  add_markers(chart, everything, Mark::all_columns, "all columns", 1);
  add_markers(chart, distinct_words, Mark::distinct, "distinct");
  add_markers(chart, figure_words, Mark::the_figure, "the figure", 1.5);
  add_markers(chart, who_words, Mark::who, "who", 0.3);
  add_markers(chart, when_words, Mark::when, "when", 0.3);
  for (const Wording::Found& words : presentation.in(chart.tokens)) {
    const bool one = !words.text.contains("column") && !words.text.contains("unit") && !words.text.contains("row") &&
                     (words.text.contains("one") || words.text.contains("single"));
    Phrase phrase = marker(words, one ? Mark::combined : Mark::none, "combined");
    if (!one) phrase.kind = Kind::glue;
    phrase.glue = one ? Glue::nothing : Glue::idle;
    chart.add(std::move(phrase));
  }
}

std::optional<Field> row_behind(const Draft& draft, const Piece& piece) {
  if (piece->fields.size() != 1 || draft.chart.says(key_nouns, piece->first, piece->last)) return std::nullopt;
  const std::string_view type = type_name(draft.chart, piece->field());
  const Field row = draft.schema.canonical(piece->field());
  if ((type != "key" && type != "foreign key") || !is_numeric(draft.chart, piece->field())) return std::nullopt;
  const auto& label = draft.mart.tables[draft.table_of(row)].label;
  return label && draft.schema.access_of(row) == bind::Access::visible ? std::optional(row) : std::nullopt;
}

bool take_output_clause(Draft& draft) {
  const Piece* word = draft.take(Mark::output);
  if (word == nullptr) return true;
  const std::size_t at = draft.index_of(*word);
  const auto asks = [](const Piece& piece) {
    return !piece.is(Kind::grouping) && !piece.is(Kind::condition) && !piece.is(Kind::period);
  };
  if (std::none_of(draft.pieces.begin(), draft.pieces.begin() + static_cast<std::ptrdiff_t>(at), asks) ||
      draft.find(Mark::output) != nullptr)
    return false;
  for (Piece& piece : std::span(draft.pieces).subspan(at + 1)) {
    const bool goes_on = draft.index_of(piece) > at + 1 &&
                         (piece.after(Glue::stop) || piece.is(Mark::only) || piece.last_glue == Glue::for_);
    if (piece.is(Kind::sort) || piece.is(Mark::direction) || goes_on) break;
    piece.in_output = true;
  }
  return true;
}

bool take_wanted(Draft& draft) {
  bool opens = true;
  for (Piece& piece : draft.pieces) {
    if (piece.used) continue;
    // "Staff members" are not members.
    const auto is_people = [&](const Piece& one) {
      return one->names_table && !one->verb && !one->via && draft.schema.is_people(*one->table);
    };
    if (draft.index_of(piece) > 0 && piece.glues == 0 && is_people(piece) && is_people(*(&piece - 1)) &&
        (&piece - 1)->phrase->table != piece->table && (&piece - 1)->phrase->last == piece->first &&
        !(&piece - 1)->is(Kind::condition))
      return false;
    if (piece.is(Kind::figure) && !is_negated(draft, piece)) {
      piece.used = true;
      // In "how many servings have we sold", the verb only says again what the figure is.
      const bool said = piece->verb && std::ranges::any_of(draft.pieces, [&](const Piece& other) {
                          const bool after_a_count = &piece != draft.pieces.data() &&
                                                     (&piece - 1)->phrase->how == "count" && &other != &piece - 1;
                          return &other != &piece && !after_a_count && !other->verb && other->measure &&
                                 !other.in_output && (other->table == piece->table || other->how == "metric");
                        });
      if (piece->verb) draft.evidence.note("verb figure", said ? "said again" : "");
      // "How much MRR did we lose" is another figure than MRR.
      const auto differs = [&](const Piece& other) {
        return other.is(Kind::figure) && !other->verb && *other->measure != *piece->measure &&
               other->topic != "how much";
      };
      if (said && piece->topic != "trade" && piece->how == "metric" && std::ranges::any_of(draft.pieces, differs))
        draft.attempt.doubt = "metric_definition";
      const Piece* before = &piece == draft.pieces.data() ? nullptr : &piece - 1;
      if (piece->topic == "carried over" && (before == nullptr || !before->is(Kind::figure))) return false;
      // "How many trips have tips" tests them.
      if (piece->how == "bare amount" && piece.last_glue == Glue::have && before != nullptr &&
          ((*before)->how == "count" || draft.chart.word(piece->first - 1) == "a"))
        return false;
      if (piece->how == "bare count" && draft.index_of(piece) == 0 && piece.after(Glue::request) &&
          draft.chart.word(0) == "list" && draft.groupings.empty())
        return false;
      const bool runs_on =
          before != nullptr && before->is(Kind::figure) && piece.glues == 0 && !piece->verb && !(*before)->verb;
      if (runs_on && before->used && *(*before)->measure != *piece->measure) return false;
      const auto is_the_same = [&](const Wanted& other) {
        return *other.measure == *piece->measure && other.piece->in_output == piece.in_output;
      };
      if (!said && std::ranges::any_of(draft.figures, is_the_same)) draft.evidence.pay(3, "figure", "twice");
      if (!said) draft.figures.push_back({.piece = &piece, .measure = piece->measure});
    } else if (piece.is(Kind::attribute) && piece->verb && !opens && !joins_a_list(piece) &&
               !draft.chart.says(when_words, 0, piece->first) && !draft.chart.says(how_word, 0, 2)) {
      // "The film that Hill directed": the verb links, though it could name a column.
      if (is_date(draft.chart, piece->field()) || draft.schema.truth_of(piece->field())) return false;
      if (draft.schema.is_amount(piece->field()) && !is_used_elsewhere(draft, piece) &&
          iequals(draft.schema.name_of(piece->field()), draft.chart.word(piece->first)))
        draft.attempt.doubt = "column";
      draft.evidence.pay(0.7, "verb names a column", is_used_elsewhere(draft, piece) ? "that is used" : "");
      draft.replace(piece, {.kind = Kind::thing, .table = piece->table, .verb = true});
    } else if (piece.is(Kind::attribute) || (piece.is(Kind::grouping) && (piece->how == "shown" || piece.in_output))) {
      const bool in_list = opens || joins_a_list(piece) || piece.in_output;
      // In "QC pass rate", the column is only said to tell which pass is meant.
      const Piece* next = &piece == &draft.pieces.back() ? nullptr : &piece + 1;
      const bool modifies = next != nullptr && next->glues == 0 && next->is(Kind::figure) && !piece->plural &&
                            piece.is(Kind::attribute) && !(*next)->verb;
      if (modifies) draft.evidence.pay(1, "column shown", "before a figure");
      const bool echo = (!in_list || modifies) && piece.is(Kind::attribute) && is_used_elsewhere(draft, piece);
      const auto same_column = [&](const Wanted& wanted) {
        return !piece->fields.empty() && wanted.field == piece->field() && wanted.piece->in_output == piece.in_output;
      };
      if (std::ranges::any_of(draft.shown, same_column)) draft.evidence.pay(1.5, "column shown", "twice");
      if (piece.is(Kind::attribute) && !opens && !echo)
        draft.evidence.note("later column", in_list ? "in a list" : "apart", type_name(draft.chart, piece->field()));
      draft.evidence.pay(in_list || echo ? 0 : 1, echo ? "column said again" : "column shown",
                         in_list ? "in a list" : name_of(piece.last_glue), piece->verb ? "verb" : "");
      if (piece.is(Kind::attribute) && draft.schema.truth_of(piece->field()))
        draft.evidence.pay(in_list && !opens ? 0 : 3, "column shown", "a flag");
      // "Return the clinic" is the clinic, and not the column that refers to it.
      const auto is_its_table = [&](const Phrase* other) {
        return other->kind == Kind::thing && other->last == piece->last && other->score > piece->score - 1;
      };
      if (piece.in_output && row_behind(draft, piece) &&
          std::ranges::any_of(draft.chart.starting_at(piece->first), is_its_table))
        return false;
      // "List the doctors of Riverside. Return the id" is the doctor's.
      const auto is_the_rows_own = [&](const Phrase* other) {
        return other->kind == Kind::attribute && other->last == piece->last && other->table == draft.pieces[0]->table &&
               other->score > piece->score - 2;
      };
      if (piece.in_output && draft.pieces[0].is(Kind::thing) && piece->table != draft.pieces[0]->table &&
          std::ranges::any_of(draft.chart.starting_at(piece->first), is_the_rows_own))
        draft.evidence.pay(3, "column shown", "not the row's own");
      if (is_negated(draft, piece) && !echo) draft.evidence.pay(2, "column shown", "under a negation");
      piece.used = true;
      if (!echo) show(draft, piece);
    } else if (piece.is(Kind::thing)) {
      if (is_asked_for(draft, piece, opens)) show(draft, piece);
      if (piece->verb) continue;
    } else if (piece.is(Mark::who) || piece.is(Mark::when)) {
      if (!opens || !(piece.is(Mark::who) ? take_who(draft, piece) : take_when(draft, piece))) return false;
    } else if (!piece.is(Mark::tally) && !piece.is(Mark::all_columns) && !piece.is(Mark::share)) {
      continue;
    }
    opens = false;
  }
  return true;
}

}  // namespace martlet::english
