// A cover on its way to being a question. Each construct takes the pieces that are its own and builds its part; a draft
// with a piece that none took is no reading. Where the words allow several things, a construct calls `choose`, and the
// draft is made again for each answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "english/parse/cover.h"

namespace martlet::english {

// What a draft and those nested in it share.
struct Attempt {
  const Chart& chart;
  std::unordered_map<std::size_t, std::vector<Route>>& routes;  // kept from one attempt to the next
  std::vector<std::uint8_t> answers;                            // to `choose`; past its end, the answer is 0
  std::vector<std::uint8_t> asked;                              // how many each choice was among
  Evidence evidence;
  std::deque<Phrase> made;  // phrases that constructs put in the place of pieces
  std::string_view doubt;   // as in Phrase
  Phrases unexplained;      // words that the reading does not account for
};

// Something that the question asks to see or to sort by.
struct Wanted {
  const Piece* piece = nullptr;
  std::optional<Field> field;
  std::optional<TimeGrain> grain;
  MeasurePointer measure;
};

struct Ranking {
  Wanted key;
  bool descending = false;
};

class Draft {
 public:
  Draft(Attempt& shared, std::vector<Piece> cover);

  Attempt& attempt;
  const Chart& chart;
  const Schema& schema;
  const mart::Mart& mart;
  Evidence& evidence;
  std::vector<Piece> pieces;

  std::vector<Wanted> shown;      // things and attributes
  std::vector<Wanted> figures;    // asked for
  std::vector<Wanted> groupings;  // "by region", "for each month"
  std::vector<Ranking> order;
  bool ranked = false;  // only the first rows in that order are wanted
  std::vector<std::pair<const Piece*, MeasurePointer>> thresholds;
  std::vector<std::pair<Field, BoundQuestion>> picks;  // rankings that only pick the rows that the question is about
  TableId base = 0;                                    // whose rows are listed, or aggregated by the first figure
  BoundQuestion question;
  std::vector<std::pair<const Piece*, query::Term>> terms;  // where each piece of `shown` and the like ended up
  std::vector<TableId> tables;                              // that the question reads so far, with those between them
  std::vector<JoinId> joins;

  std::size_t choose(std::size_t among);
  bool either() { return choose(2) == 1; }

  Piece* find(Mark mark);  // the first that is unused
  Piece* find(Kind kind);
  Piece* take(Mark mark);  // the same, and it is then used
  std::vector<Piece*> unused(Kind kind);
  [[nodiscard]] std::size_t index_of(const Piece& piece) const { return &piece - pieces.data(); }
  // Puts a new phrase in a piece's place, to be taken by a later construct.
  void replace(Piece& piece, Phrase phrase);
  // Where the clause that a piece stands in ends: at a full stop, "but", a sort or the like.
  [[nodiscard]] std::size_t clause_end(std::size_t from) const;

  [[nodiscard]] bool is_grouped() const;  // it has a figure to show, rank or test
  [[nodiscard]] bool names(TableId table) const;
  [[nodiscard]] TableId table_of(const Field& field) const { return schema.table_of(field); }

  // The way that the wording favours; a choice if it favours none. Its tables and joins are then among those read.
  std::optional<Route> route(TableId from, TableId to, std::optional<JoinId> via = {});
  // The field as the rows of a table reach it, with the join named where there are several.
  std::optional<Field> reach(TableId from, Field field);
  [[nodiscard]] bool needs_naming(JoinId join) const;
  std::size_t add_measure(const Measure& measure);  // its index, which it may have had already
};

// Runs every construct over a draft. False if it has no meaning.
bool assemble(Draft& draft);
// A question within a question.
std::optional<BoundQuestion> assemble_nested(Draft& outer, std::vector<Piece> pieces);
// The same filter, read along a join.
Filter along(Filter filter, JoinId join);

}  // namespace martlet::english
