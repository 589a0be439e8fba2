// Reads:    "students who live in a dorm with a gym", "customers with no orders in 2025", "who bought both X and Y",
//           "who only ordered by app", "who took every course".
// Must not: "customers who did not order by app", as those with some other order.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "english/parse/join_tree.h"
#include "query/tables.h"

namespace martlet::english {
namespace {

const Wording negations(
    "not|no|never|without|neither|none( of|)|nothing|nobody|no one|lack|lacks|lacking|yet to|failed to|zero|free "
    "(of|from)|"
    "excluding|except|other than");
const Wording both_words("both");
const Wording leaving_out_words("excluding|except|other than");
const Wording only_words("only|exclusively|solely|nothing but");
const Wording every_words("every|all( of|)( the|)|each of");

bool opens_scope(const Piece& piece) {
  return piece.is(Mark::negation) || piece.is(Mark::only) || piece.is(Mark::every);
}

bool leaves_out(const Draft& draft, const Piece& word) {
  return draft.chart.says(leaving_out_words, word->first, word->last);
}

std::size_t scope_end(const Draft& draft, std::size_t at) {
  std::size_t end = at + 1;
  for (const std::size_t last = draft.clause_end(at); end < last; ++end) {
    const Piece& piece = draft.pieces[end];
    const bool new_clause = piece.after(Glue::and_) && piece.last_glue != Glue::and_ && end > at + 1;
    const bool bare = piece.is(Kind::figure) && (end == at + 1 || draft.pieces[end - 1]->verb) &&
                      !piece.after(Glue::comma) && draft.pieces[at].is(Mark::negation);
    // "Excluding web in 2025" leaves out web, and is about 2025.
    const Piece& first = draft.pieces[at + 1];
    const bool denies_a_value = draft.pieces[at].is(Mark::negation) && draft.pieces[at].last_glue == Glue::be &&
                                first.glues == 0 && !first->verb;
    const bool left_out_already =
        end > at + 1 && (first.is(Kind::condition) || first.is(Kind::period)) && !piece.after(Glue::or_) &&
        !piece.after(Glue::and_) &&
        (piece.glues != 0 || piece.is(Kind::period) || (piece->filter && piece->filter->negated)) &&
        (denies_a_value || leaves_out(draft, draft.pieces[at]));
    if (new_clause || left_out_already || (piece.after(Glue::comma) && !piece.is(Kind::condition)) ||
        opens_scope(piece) || piece.is(Kind::extreme) || (piece.is(Kind::figure) && !bare))
      break;
  }
  return end;
}

class Restrictions {
 public:
  Restrictions(Draft& draft, TableId root) : draft_(draft), root_(root), tree_(draft, root) {
    if (const auto time = draft.mart.tables[root].time) time_in_scope_ = {*time};
  }

  bool add_all(std::span<Piece* const> pieces) {
    for (Piece* piece : pieces) {
      if (piece->used) continue;
      piece->used = true;
      const bool added = opens_scope(*piece)                                     ? add_scope(*piece)
                         : piece->is(Kind::condition) || piece->is(Kind::period) ? add_test(*piece)
                                                                                 : add_thing(*piece);
      if (!added) return false;
    }
    return true;
  }
  [[nodiscard]] std::vector<Filter> written() const {
    std::vector<Filter> filters = tree_.written();
    return filters.empty() ? parents_ : filters;
  }

 private:
  struct Placed {
    const Piece* piece = nullptr;
    std::size_t node = 0;
    std::size_t index = 0;
  };

  std::optional<Filter> filter_of(const Piece& piece) const {
    if (piece.is(Kind::condition)) return *piece->filter;
    const auto time = piece->fields.empty() ? time_in_scope_ : std::optional(piece->field());
    return time ? during(draft_.chart, *time, piece->when->whole.period) : std::nullopt;
  }

  // Two tests of one column that no row could meet together are met by two rows.
  bool needs_two_rows(const Piece& piece, const Filter& filter) {
    const auto rival = std::ranges::find_if(placed_, [&](const Placed& other) {
      return !piece->fields.empty() && (*other.piece)->fields == piece->fields;
    });
    if (rival == placed_.end() || filter.negated || tree_.filters(rival->node)[rival->index].negated) return false;
    const bool values =
        std::holds_alternative<Filter::OneOf>(filter.test) || piece->how == "value" || piece->how == "match";
    const bool apart = values || draft_.either();
    draft_.evidence.pay(apart ? 1 : 0, "two tests of a column", apart ? "two rows" : "one row",
                        says_both() ? "both" : "");
    if (apart && says_both()) draft_.evidence.cost -= 1.5;
    rival_ = *rival;
    return apart;
  }
  [[nodiscard]] bool says_both() const {
    return std::ranges::any_of(draft_.pieces,
                               [](const Piece& piece) { return piece.after(Glue::both) || piece.after(Glue::also); });
  }

  // "Countries with both a port and an airport": each test is met by some row that has the value that is shown.
  std::optional<Filter> by_some_row(const Filter& test) {
    if (draft_.shown.empty() || !draft_.shown[0].field || !draft_.question.listing) return std::nullopt;
    const Field& shown = *draft_.shown[0].field;
    BoundQuestion inner{.listing = root_, .filters = {test}, .columns = {{shown}}};
    return Filter{Filter::In{shown, std::make_shared<const BoundQuestion>(std::move(inner))}};
  }

  bool add_alternative(const Piece& piece, Filter filter, TableId table) {
    Placed& last = placed_.back();
    Filter& earlier = tree_.filters(last.node)[last.index];
    const TableId earlier_table = (*last.piece)->table.value_or(table);
    if (earlier_table != table || (*last.piece)->via != piece->via) {
      const auto from_root = [&](const Piece& which, Filter test, TableId at) -> std::optional<Filter> {
        JoinTree tree(draft_, root_);
        const auto node = tree.grow(at, which->via);
        if (node) tree.filters(*node).push_back(std::move(test));
        return node ? std::optional(all_of(tree.written())) : std::nullopt;
      };
      const auto first = last.node == 0 ? earlier : from_root(*last.piece, earlier, earlier_table);
      const auto second = from_root(piece, std::move(filter), table);
      if (!first || !second) return false;
      if (tree_.is_below(last.node)) {
        if (placed_.size() > 1) return false;
        tree_.clear();
      } else {
        tree_.filters(last.node).pop_back();
      }
      last = {last.piece, 0, tree_.filters(0).size()};
      tree_.filters(0).push_back({Filter::AnyOf{{*first, *second}}});
      draft_.evidence.pay(0.7, "or", "two tables");
      return true;
    }
    earlier = {Filter::AnyOf{{earlier, std::move(filter)}}};
    draft_.evidence.note("or", (*last.piece)->fields == piece->fields ? "one column" : "two columns");
    return true;
  }

  // "In both 1999 and 2000", "who bought lamps and desks": each value may need a row of its own.
  bool add_test(const Piece& piece) {
    const std::optional<Filter> filter = filter_of(piece);
    if (!filter) return false;
    const auto* values =
        piece->topic == "and" && !filter->negated ? std::get_if<Filter::OneOf>(&filter->test) : nullptr;
    if (values == nullptr || (!draft_.question.listing && draft_.schema.reaches(root_, *piece->table)))
      return add_test(piece, filter);
    const bool both = says_both() || draft_.chart.says(both_words, piece->first, piece->last);
    const bool each = both != draft_.either();
    draft_.evidence.pay(each == both ? 0 : 2, each ? "each value" : "any value", both ? "both" : "",
                        draft_.schema.reaches(root_, *piece->table) ? "own" : "below");
    if (!each) return add_test(piece, filter);
    return std::ranges::all_of(values->values, [&](const Value& value) {
      return add_test(piece, Filter{Filter::OneOf{values->field, {value}}});
    });
  }

  bool add_test(const Piece& piece, std::optional<Filter> filter) {
    const auto repeats = [&](const Placed& other) { return tree_.filters(other.node)[other.index] == *filter; };
    if (std::ranges::any_of(placed_, repeats)) return true;
    const TableId table = piece->table ? *piece->table : draft_.table_of(*time_in_scope_);
    if (piece.is(Kind::condition) && !draft_.schema.reaches(root_, table) && draft_.mart.tables[table].time)
      time_in_scope_ = {*draft_.mart.tables[table].time};
    const bool after_or = piece.after(Glue::or_) || std::exchange(or_pending_, false);
    if (after_or && !placed_.empty()) return add_alternative(piece, *std::move(filter), table);
    const auto turns = [&](const Placed& other) {
      return other.piece == &piece - 1 && (*other.piece)->fields == piece->fields &&
             tree_.filters(other.node)[other.index].negated;
    };
    if (piece->how == "value" && !piece.after(Glue::but) && std::ranges::any_of(placed_, turns)) return false;
    const bool apart = needs_two_rows(piece, *filter);
    const auto node = tree_.grow(table, piece->via, apart);
    if (!node) return false;
    if (apart && !tree_.is_below(*node)) {
      Filter& earlier = tree_.filters(rival_.node)[rival_.index];
      const auto first = std::holds_alternative<Filter::In>(earlier.test) ? earlier : by_some_row(earlier);
      filter = by_some_row(*filter);
      if (!first || !filter) return false;
      earlier = *first;
      draft_.evidence.pay(0.7, "two tests of a column", "by what is shown");
    }
    draft_.evidence.note("condition",
                         *node == 0              ? "own"
                         : tree_.is_below(*node) ? "below"
                                                 : "above",
                         filter->negated ? "negated" : "");
    const auto is_shown = [&](const Wanted& wanted) {
      return !piece->fields.empty() && wanted.field == piece->field();
    };
    const auto* one = std::get_if<Filter::OneOf>(&filter->test);
    if (one != nullptr && one->values.size() == 1 && !filter->negated && std::ranges::any_of(draft_.shown, is_shown))
      draft_.evidence.pay(2, "condition", "fixes what is shown", small_number(draft_.shown.size(), 2));
    if (const auto owner = piece.after(Glue::whose) ? subject_before(draft_, piece) : std::nullopt)
      draft_.evidence.pay(owner == table ? -0.5 : 0.5, "whose", owner == table ? "its own" : "another table's");
    if (tree_.is_below(*node) && !scoped_) weigh_test_below(piece, table);
    if (*node != 0)
      draft_.evidence.pay(0.3 * static_cast<double>(tree_.depth(*node)), "condition", "joins away",
                          small_number(tree_.depth(*node)));
    if ((filter->negated != (piece->how == "presence")) && tree_.is_below(*node)) draft_.evidence.cost += 1.5;
    placed_.push_back({&piece, *node, tree_.filters(*node).size()});
    tree_.filters(*node).push_back(*std::move(filter));
    return true;
  }

  void weigh_test_below(const Piece& piece, TableId table) {
    // "Agents with a CSAT below 3" are judged by the mart's figure, and not by one ticket.
    const auto tests_a_metric = [&](const Phrase* other) {
      return other->kind == Kind::threshold && other->last == piece->last && other->how == "metric" &&
             other->score > piece->score - 3;
    };
    if (std::ranges::any_of(draft_.chart.starting_at(piece->first), tests_a_metric))
      draft_.evidence.pay(2, "condition", "a metric too");
    // "Parking income" is not all that was paid by those who parked.
    const auto is_an_amount = [](const Wanted& figure) { return !is_row_count(*figure.measure); };
    if (piece->how == "value" && !draft_.names(root_) && std::ranges::any_of(draft_.figures, is_an_amount) &&
        !main_amounts(draft_.schema, table, "takings").empty() && draft_.schema.reaches(table, root_)) {
      draft_.evidence.pay(1.5, "condition", "on rows with their own amount");
      draft_.attempt.doubt = "metric_definition";
    }
  }

  bool add_thing(const Piece& piece) {
    // "Students who have president votes": the rows that name them in that role must exist.
    const mart::Join* role = piece->via ? &draft_.mart.joins[*piece->via] : nullptr;
    const bool from_below = role != nullptr && role->from != role->to && !draft_.schema.reaches(root_, role->from) &&
                            draft_.schema.reaches(root_, role->to);
    const TableId table = from_below ? role->from : *piece->table;
    const bool read_already = std::ranges::contains(draft_.tables, table);
    const bool role_taken = !piece->via || std::ranges::contains(draft_.joins, *piece->via);
    or_pending_ |= piece.after(Glue::or_);
    if (!draft_.schema.reaches(root_, table) && draft_.mart.tables[table].time)
      time_in_scope_ = {*draft_.mart.tables[table].time};
    const auto later = [&](const Piece& other) {
      return !other.used && other.is(Kind::condition) && other->table == table;
    };
    if ((read_already && role_taken && !scoped_) ||
        (std::ranges::any_of(draft_.pieces, later) && !scoped_ && !piece->via)) {
      const bool dropped_item =
          (piece.last_glue == Glue::and_ || piece.last_glue == Glue::comma) && !piece->verb && !draft_.figures.empty();
      draft_.evidence.pay(dropped_item ? 6 : 0, "thing", "read anyway", dropped_item ? "in a list" : piece->role());
      return true;
    }
    const auto node = tree_.grow(table, piece->via);
    if (!node) return false;
    const bool below = tree_.is_below(*node);
    draft_.evidence.pay(scoped_ ? 0 : below ? 0.7 : 1, "thing", below ? "must exist" : "a parent", piece->role());
    draft_.evidence.note("thing", below ? "must exist" : "a parent", name_of(piece.last_glue));
    const auto key = draft_.schema.key_of(table);
    if (!below && key && (*node != 0 || piece->via) && (scoped_ || piece.after(Glue::have) || piece.after(Glue::with)))
      parents_.push_back({Filter::IsNull{{key->target, piece->via}}, true});
    return true;
  }

  // Whose rows a negation is about: the thing before it, or what is listed.
  std::optional<TableId> subject_of(const Piece& word, std::span<Piece* const> scope) {
    std::vector<TableId> tables;
    const auto consider = [&](std::optional<TableId> table) {
      const bool inside = std::ranges::any_of(scope, [&](const Piece* piece) {
        return piece->is(Kind::thing) && (*piece)->table == table && !(*piece)->via;
      });
      if (table && !inside && !std::ranges::contains(tables, *table)) tables.push_back(*table);
    };
    if (!word.after(Glue::but) && !word.after(Glue::and_) && !word.after(Glue::comma))
      consider(subject_before(draft_, word));
    if (!draft_.shown.empty() && draft_.shown[0].field) consider(draft_.table_of(*draft_.shown[0].field));
    consider(root_);
    if (tables.empty() && word.is(Mark::only)) return root_;
    if (tables.empty()) return std::nullopt;
    const std::size_t pick = draft_.choose(std::min<std::size_t>(tables.size(), 2));
    if (pick > 0) draft_.evidence.pay(1.5, "scope", "a farther subject");
    return tables[pick];
  }

  bool add_scope(const Piece& word) {
    const std::size_t at = draft_.index_of(word);
    std::vector<Piece*> scope = restricting_pieces(draft_, at + 1, scope_end(draft_, at));
    for (std::size_t next = scope_end(draft_, at); next-- > at + 1;) {
      if (!draft_.pieces[next].used && draft_.pieces[next].is(Kind::figure))
        scope.insert(scope.begin(), &draft_.pieces[next]);
    }
    if (word.is(Mark::only) && (scope.empty() || word.in_output)) return true;
    if (scope.empty()) return false;
    const bool of_a_thing =
        subject_before(draft_, word) && !word.after(Glue::comma) && !word.after(Glue::but) && !word.after(Glue::and_);
    const bool of_the_figure = leaves_out(draft_, word) && !draft_.question.listing && !scope[0]->is(Kind::thing);
    auto subject = (word.is(Mark::only) && !of_a_thing) || of_the_figure ? root_ : subject_of(word, scope);
    // What is shown may be no row of its own: "studios that have not made a film with Hill".
    const bool shows_a_value = draft_.question.listing && !draft_.shown.empty() && draft_.shown[0].field &&
                               word.is(Mark::negation) && !subject_before(draft_, word) &&
                               type_name(draft_.chart, *draft_.shown[0].field) != "entity";
    if (subject && shows_a_value && draft_.either()) subject.reset();
    const auto filter = subject               ? scoped_filter(word, *subject, scope)
                        : word.is(Mark::only) ? std::nullopt
                                              : by_value(word, scope);
    const auto node = filter ? tree_.grow(subject.value_or(root_), {}) : std::nullopt;
    if (!node) return false;
    if (*filter == Filter{Filter::AllOf{}}) return true;
    if (word.after(Glue::or_) && !placed_.empty() && placed_.back().node == *node) {
      Filter& earlier = tree_.filters(*node)[placed_.back().index];
      earlier = {Filter::AnyOf{{earlier, *filter}}};
    } else {
      tree_.filters(*node).push_back(*filter);
    }
    return true;
  }

  // "Cities with no ship built before 1900": no row of the same city meets it.
  std::optional<Filter> by_value(const Piece& word, std::span<Piece* const> scope) {
    const auto tests = word.is(Mark::negation) ? filters_for(draft_, root_, scope) : std::nullopt;
    const auto some = tests && !tests->empty() ? by_some_row(all_of(*tests)) : std::nullopt;
    draft_.evidence.pay(0.3, "scope", "by what is shown");
    return some ? std::optional(negation_of(*some)) : std::nullopt;
  }

  std::optional<Filter> scoped_filter(const Piece& word, TableId subject, std::span<Piece* const> scope) {
    Restrictions inner(draft_, subject);
    inner.scoped_ = true;
    if (time_in_scope_) inner.time_in_scope_ = time_in_scope_;
    // "Members who have not been in this month" is about what they did, not about when they joined.
    const auto events = dates_below(draft_, subject);
    if (scope.size() == 1 && scope[0]->is(Kind::period) && (*scope[0])->fields.empty() && !events.empty() &&
        !draft_.schema.reaches(root_, events[0].table) && !leaves_out(draft_, word) &&
        time_in_scope_ == Field{draft_.mart.tables[subject].time.value_or(events[0])})
      inner.time_in_scope_ = {events[draft_.choose(events.size())]};
    if (!inner.add_all(scope)) return std::nullopt;
    std::vector<Filter> tests = inner.written();
    if (tests.empty()) return word.is(Mark::only) ? std::optional(Filter{Filter::AllOf{}}) : std::nullopt;
    auto* has = tests.size() == 1 ? std::get_if<Filter::Has>(&tests[0].test) : nullptr;
    draft_.evidence.note("scope", word->how, has != nullptr ? "rows below" : "own columns");
    if (word.is(Mark::negation)) return negation_of(all_of(std::move(tests)));
    if (word.is(Mark::only)) {
      if (has == nullptr || has->where.empty() || word.after(Glue::comma)) return all_of(std::move(tests));
      has->only = true;
      return tests[0];
    }
    const auto each = std::ranges::find_if(scope, [](const Piece* piece) { return piece->is(Kind::thing); });
    if (has == nullptr || each == scope.end() || (**each)->table == has->table) return std::nullopt;
    std::vector<Filter> among = std::exchange(has->where, {});
    return Filter{Filter::HasEvery{*has, {Field::Entity{*(**each)->table}}, std::move(among)}};
  }

  Draft& draft_;
  TableId root_;
  JoinTree tree_;
  std::vector<Placed> placed_;
  Placed rival_;
  std::vector<Filter> parents_;  // that each parent which was named is there
  std::optional<Field> time_in_scope_;
  bool or_pending_ = false;
  bool scoped_ = false;
};

}  // namespace

void add_quantifiers(Chart& chart) {
  add_markers(chart, negations, Mark::negation, "negation", 0.3);
  add_markers(chart, only_words, Mark::only, "only", 0.3);
  add_markers(chart, every_words, Mark::every, "every", 3);
}

bool is_negated(const Draft& draft, const Piece& piece) {
  const std::size_t at = draft.index_of(piece);
  for (std::size_t word = 0; word < at; ++word) {
    if (opens_scope(draft.pieces[word]) && !draft.pieces[word].used && scope_end(draft, word) > at) return true;
  }
  return false;
}

std::optional<TableId> subject_before(const Draft& draft, const Piece& piece) {
  for (std::size_t at = draft.index_of(piece); at-- > 0;) {
    const Piece& other = draft.pieces[at];
    const bool counted = other.is(Kind::figure) && (other->how == "count" || other->how == "bare count");
    if ((other.is(Kind::thing) && !other->verb) || counted || (other.is(Kind::grouping) && other->names_table))
      return other->table;
  }
  return std::nullopt;
}

std::vector<Piece*> restricting_pieces(Draft& draft, std::size_t from, std::size_t to) {
  std::vector<Piece*> found;
  for (Piece& piece : std::span(draft.pieces).subspan(from, to - from)) {
    if (!piece.used &&
        (piece.is(Kind::condition) || piece.is(Kind::thing) || piece.is(Kind::period) || opens_scope(piece)))
      found.push_back(&piece);
  }
  return found;
}

std::optional<std::vector<Filter>> filters_for(Draft& draft, TableId table, std::span<Piece* const> pieces) {
  Restrictions restrictions(draft, table);
  return restrictions.add_all(pieces) ? std::optional(restrictions.written()) : std::nullopt;
}

bool take_conditions(Draft& draft) {
  BoundQuestion& question = draft.question;
  // With figures of orders and of their lines, a product picks lines, and not all the lines of its orders.
  TableId lowest = draft.base;
  for (const Measure& measure : question.measures) {
    if (const TableId table = draft.schema.table_of(measure); draft.schema.reaches(table, lowest)) lowest = table;
  }
  const auto filters = filters_for(draft, lowest, restricting_pieces(draft, 0, draft.pieces.size()));
  if (!filters) return false;
  question.filters.append_range(*filters);
  for (auto& [field, ranking] : draft.picks) {
    // "The oldest doctor in Leeds" is the oldest of those in Leeds.
    const TableId ranked = ranking.listing ? *ranking.listing : draft.schema.table_of(ranking.measures[0]);
    for (const Filter& filter : *filters) {
      const auto within = [&](const Field& tested) { return draft.schema.reaches(ranked, draft.table_of(tested)); };
      if (std::ranges::all_of(query::fields_of(filter, draft.mart), within)) ranking.filters.push_back(filter);
    }
    if (!ranking.listing) ranking.period = question.period;
    Phrase among{.kind = Kind::condition, .table = draft.table_of(field), .via = field.via};
    among.filter = shared(Filter{Filter::In{field, std::make_shared<const BoundQuestion>(std::move(ranking))}});
    Piece piece{.phrase = &among};
    const auto picked = filters_for(draft, draft.base, std::array{&piece});
    if (!picked) return false;
    question.filters.append_range(*picked);
  }
  return true;
}

}  // namespace martlet::english
