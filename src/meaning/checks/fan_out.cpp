// fan_out: a join that repeats rows into a sum, a count, an average or a list of keys.
//
//   flags        SELECT sum(p.postage) FROM parcels p JOIN scans s ON s.parcel_id = p.id
//   lets pass    SELECT sum(s.minutes * p.hourly_fee) FROM parcels p JOIN scans s ON s.parcel_id = p.id
//
// It takes evidence to flag: a join whose grain is merely unknown passes.
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/vocabulary.h"

namespace martlet::meaning {
namespace {

// Finds a source that has several rows for each set of the given facts.
class Repeats {
 public:
  Repeats(Analysis& analysis, const Frame& frame, Grain::Facts given)
      : analysis_(analysis), frame_(frame), grain_(analysis.grain(frame)), given_(std::move(given)) {}

  // Among all that is joined to the origin, in its own frame and in each that reads it.
  const Source* around(const Source& origin) {
    for (const Source* level = &origin; level != nullptr; level = level->frame->reader) {
      given_.push_back(grain_.row(*level));
      if (const Source* found = among(*level->frame, level)) return found;
      if (level->frame == &frame_) break;
    }
    return nullptr;
  }

 private:
  bool is_fixed(Term term) { return grain_.fixes(given_, grain_.value(term)); }

  const Source* among(const Frame& frame, const Source* except) {
    // An exact match, such as a link table's, may fix further sources; so those are settled first.
    for (const Source& source : frame.sources) {
      if (source.table() && !grain_.fixes(given_, grain_.row(source)) && analysis_.spend() && is_one_match(source)) {
        given_.push_back(grain_.row(source));
      }
    }
    for (const Source& source : frame.sources) {
      if (&source == except || source.only_filters || grain_.is_absent(source) || !analysis_.spend()) continue;
      if (grain_.fixes(given_, grain_.row(source))) continue;
      if (const Source* found = within(source)) return found;
    }
    return nullptr;
  }

  const Source* within(const Source& source) {
    if (source.table()) return is_many_side(source) ? &source : nullptr;
    if (source.inner == nullptr) return nullptr;
    const Frame& inner = source.inner->arm != nullptr ? *source.inner->arm : *source.inner;
    if (source.inner->merges_rows()) return has_free_key(inner) ? &source : nullptr;
    for (const Frame* branch : inner.branches) {
      if (const Source* found = branch->merges_rows() ? nullptr : among(*branch, nullptr)) return found;
    }
    return among(inner, nullptr);
  }

  // Whether a grouped or distinct result is joined on fewer columns than its grain has.
  bool has_free_key(const Frame& inner) {
    const auto& keys = inner.block->aggregated ? inner.block->group_by : inner.block->outputs;
    bool is_joined = false;
    bool is_free = false;
    for (const bind::Output& key : keys) {
      const Term value = analysis_.lineage().term(inner, key);
      if (is_fixed(value)) {
        is_joined = is_joined || grain_.is_joined(value);
        continue;
      }
      // Without a known key, a column may follow from the joined ones for all that can be told.
      is_free = is_free || std::ranges::any_of(analysis_.table_columns(value), [&](Term column) {
                  const mart::ColumnId id = *column.column_id();
                  return !analysis_.mart().tables[id.table].unique_keys.empty() ||
                         is_time(analysis_.mart().column(id).type) || is_foreign_key(analysis_.mart(), id);
                });
    }
    return is_joined && is_free;
  }

  // Whether it is joined by a foreign key, or by part of a key.
  bool is_many_side(const Source& source) {
    const mart::TableId table = *source.table();
    const auto is_matched = [&](std::size_t column) {
      const Term value = Term::of(source, column);
      return grain_.is_joined(value) && is_fixed(value);
    };
    const auto is_telling = [&](std::size_t column) {
      return !analysis_.pinned({table, column}) && is_matched(column);
    };
    const auto is_part_matched = [&](const std::vector<std::size_t>& key) {
      return std::ranges::any_of(key, is_telling) || std::ranges::all_of(key, is_matched);
    };
    return std::ranges::any_of(analysis_.mart().tables[table].unique_keys, is_part_matched) ||
           std::ranges::any_of(analysis_.mart().joins, [&](const mart::Join& join) {
             return join.from == table && is_part_matched(join.from_columns);
           });
  }

  bool is_one_match(const Source& source) {
    return links_fixed_parents(source) || is_joined_by_more(source) || picks_a_version(source);
  }

  // Beside a foreign key, a line's number or a day may complete a key that the mart does not know.
  bool is_joined_by_more(const Source& source) {
    const mart::Table& table = analysis_.mart().tables[*source.table()];
    if (table.key.size() > 1) return false;
    const bool has_levels = std::ranges::any_of(
        table.columns, [](const mart::Column& column) { return column.stock != mart::Stock::none; });
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const mart::ColumnId id{*source.table(), i};
      const Term value = Term::of(source, i);
      if (!table.columns[i].values.empty() || !analysis_.is_used(value, {Use::compared, Use::grouped})) continue;
      if (is_foreign_key(analysis_.mart(), id) || analysis_.pinned(id) || !is_fixed(value)) continue;
      if (grain_.is_joined(value) || (has_levels && table.time == id)) return true;
    }
    return false;
  }

  // A table that only links others has one row for each set of them, whether or not a key says so.
  bool links_fixed_parents(const Source& source) {
    const mart::Table& table = analysis_.mart().tables[*source.table()];
    if (table.key.size() > 1 || (table.time && table.time->table == source.table())) return false;
    std::size_t parents = 0;
    for (const mart::Join& join : analysis_.mart().joins) {
      if (join.from != source.table()) continue;
      if (!analysis_.fixes(grain_, given_, source, join.from_columns)) return false;
      parents += analysis_.pinned({join.from, join.from_columns.back()}) ? 0 : 1;
    }
    return parents > 1;
  }

  bool picks_by_declared_range(const Source& source) {
    const auto is_tested = [&](std::size_t column) {
      return analysis_.is_used(Term::of(source, column), {Use::compared, Use::consulted});
    };
    const auto& validity = analysis_.mart().tables[*source.table()].validity;
    return std::ranges::any_of(analysis_.mart().joins, [&](const mart::Join& join) {
      if (join.is_plain() || join.to != source.table()) return false;
      if (join.range) return is_tested(join.range->end);
      return is_tested(validity->range.end) ||
             (validity->current && std::ranges::any_of(validity->current->references,
                                                       [&](const auto& one) { return is_tested(one.column.column); }));
    });
  }

  // A history table has one row that is current, and one whose span holds a given date.
  bool picks_a_version(const Source& source) {
    const mart::Table& table = analysis_.mart().tables[*source.table()];
    if (picks_by_declared_range(source)) return true;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const mart::Column& column = table.columns[i];
      const Term value = Term::of(source, i);
      if (!analysis_.is_used(value, {Use::compared, Use::consulted})) continue;
      const bool marks_one = is_time(column.type)
                                 ? has_word(column.name, {"to", "until", "end", "ended"})
                                 : has_word(column.name, {"current", "primary", "default", "latest", "main"});
      if (marks_one && is_fixed(value) && !grain_.is_joined(value)) return true;
    }
    std::optional<std::size_t> starts;
    std::optional<std::size_t> ends;
    for_each_comparison_under(analysis_, *source.frame, [&](const Comparison& comparison) {
      if (!comparison.is_upper_bound() && !comparison.is_lower_bound()) return;
      const auto note = [&](const sql::Expr* side, std::optional<std::size_t>& bound) {
        const Term value = grain_.unwrapped(analysis_.term(comparison.frame(), side));
        if (value.source == &source) bound = value.column;
      };
      note(comparison.subject, comparison.is_upper_bound() ? starts : ends);
      if (!comparison.others.empty()) note(comparison.others.front(), comparison.is_upper_bound() ? ends : starts);
    });
    return starts && ends && starts != ends && table.columns[*starts].type == table.columns[*ends].type;
  }

  Analysis& analysis_;
  const Frame& frame_;
  Grain& grain_;
  Grain::Facts given_;
};

bool has_join(const Analysis& analysis, const Frame& frame) {
  return std::ranges::any_of(analysis.lineage().frames_under(frame),
                             [](const Frame* under) { return under->sources.size() > 1; });
}

std::string repetition(const Source& origin, const Source& many) {
  return cat("each row of ", Analysis::called(origin), " comes once for every row of ", Analysis::called(many),
             " that it joins to");
}

// sum(price) - sum(cost), where the other sum is of the repeating rows themselves.
bool is_set_against(Analysis& analysis, const Site& aggregate, const Source& many) {
  const auto whole_of = [](const Site* site) {
    while (site->parent != nullptr &&
           (site->parent->as<sql::Binary>() != nullptr || site->parent->as<sql::Cast>() != nullptr ||
            is_call(site->parent->as<sql::Call>(), {"coalesce", "nullif"})))
      site = site->parent;
    return site;
  };
  return std::ranges::any_of(analysis.aggregates(), [&](const Site* other) {
    if (other == &aggregate || !is_sum(other->as<sql::Call>()) || whole_of(other) != whole_of(&aggregate)) return false;
    return std::ranges::any_of(addends_of(analysis, *other), [&](const Addend& addend) {
      return std::ranges::contains(addend.factors, &many, &Factor::rows);
    });
  });
}

// A catalogue's price, or a parent's date, rightly enters once for each of the rows that refer to it.
bool is_meant_for_each(Analysis& analysis, const Site& aggregate, const Addend& addend, const Source& many,
                       bool stands_alone) {
  const auto is_metric = [&](const mart::Metric& metric) {
    const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
    return aggregation != nullptr && aggregation->table == many.table() &&
           std::ranges::contains(aggregation->sql.references, addend.factors.front().term.column_id(),
                                 &mart::Expression::Reference::column) &&
           computes(analysis, aggregate, *aggregation);
  };
  if (many.table() != addend.factors.front().rows->table() && std::ranges::any_of(analysis.mart().metrics, is_metric))
    return true;
  if (!stands_alone && is_average(aggregate.as<sql::Call>())) return true;
  return std::ranges::all_of(addend.factors, [&](const Factor& factor) {
    const auto id = factor.term.column_id();
    if (!id || factor.rows != factor.term.source) return false;
    const mart::Column& column = analysis.mart().column(*id);
    if (!stands_alone && (is_time(column.type) || has_word(column.name, {"date", "time", "year"}))) return true;
    const auto& time = analysis.mart().tables[id->table].time;
    const bool is_catalogue =
        !time || time->table != id->table ||
        (!stands_alone && has_word(analysis.mart().tables[id->table].name,
                                   {"product", "products", "parts", "inventory", "catalog", "catalogue"}));
    return is_catalogue && has_word(column.name, {"price", "cost", "fee", "rate"}) &&
           !has_word(column.name, {"total"}) && (!stands_alone || many.id < factor.rows->id);
  });
}

// Whether the question asks "how many" of a table's rows, so that any column that is never null will count them.
bool asks_how_many(const Analysis& analysis, const Source& counted) {
  const auto words = name_words(analysis.question());
  const auto opens = [](const std::string& a, const std::string& b) {
    return (a == "how" && b == "many") || (a == "number" && b == "of");
  };
  const auto opening = std::ranges::adjacent_find(words, opens);
  return counted.table() && words.end() - opening > 2 && mentions(opening[2], analysis.mart().tables[*counted.table()]);
}

// The source that repeats an addend's rows, or null.
const Source* repeater(Analysis& analysis, const Site& aggregate, const Addend& addend) {
  if (!analysis.spend()) return nullptr;
  const auto* call = aggregate.as<sql::Call>();
  Grain& grain = analysis.grain(*aggregate.frame);
  Grain::Facts given = given_for(analysis, aggregate, addend);
  bool varies = false;
  for (const Factor& factor : addend.factors) {
    // Dividing by a count or a total shares an amount out among the repeats.
    if (factor.rows == nullptr || (factor.divides && factor.rows != factor.term.source)) return nullptr;
    if (!aggregate.frame->holds(*factor.rows->frame)) return nullptr;
    varies = varies || !grain.fixes(given, grain.row(*factor.rows));
  }
  // With one parent to a group, its average is itself, and counting it is a way to count its children.
  if (!varies && !is_sum(call)) return nullptr;
  for (const Factor& factor : addend.factors) given.push_back(grain.row(*factor.rows));
  const Source& origin = *addend.factors.front().rows;
  const Source* many = Repeats(analysis, *aggregate.frame, std::move(given)).around(origin);
  if (many == nullptr || !is_count(call)) return many;
  // Counting a parent that was looked up by an outer join counts the children that have one.
  return (origin.relation->nullable && many->id < origin.id) || asks_how_many(analysis, *many) ? nullptr : many;
}

// count(*) over two branches that each repeat the other counts neither.
void check_pairs(Analysis& analysis, const Site& aggregate, const Addend& addend) {
  const Frame* frame = aggregate.frame;
  while (frame->sources.size() == 1 && frame->sources.front().inner != nullptr) {
    const Frame* inner = frame->sources.front().inner;
    if (inner->merges_rows() || inner->arm == nullptr) return;
    frame = inner->arm;
  }
  if (frame->sources.size() < 3 || !analysis.spend(frame->sources.size())) return;
  Grain& grain = analysis.grain(*aggregate.frame);
  if (std::ranges::any_of(frame->sources, [&](const Source& source) { return grain.is_finest(source); })) return;
  std::vector<const Source*> branches;
  for (const Source& source : frame->sources) {
    if (source.only_filters) continue;
    const Source* many = Repeats(analysis, *aggregate.frame, given_for(analysis, aggregate, addend)).around(source);
    if (many == nullptr || many->table() == source.table()) return;
    if (!std::ranges::contains(branches, many)) branches.push_back(many);
  }
  if (branches.size() < 2) return;
  analysis.report(aggregate.expr->span,
                  cat(analysis.written(*aggregate.expr), " counts every pairing of a row of ",
                      Analysis::called(*branches[0]), " with a row of ", Analysis::called(*branches[1]),
                      "; count each in a subquery of its own, or write count(DISTINCT key) for the one that is meant"));
}

bool is_key(const Analysis& analysis, Term column) {
  const auto id = column.column_id();
  return id && analysis.mart().tables[id->table].key == std::vector{id->column};
}

void check_repeats(Analysis& analysis, const Site& aggregate) {
  const auto* call = aggregate.as<sql::Call>();
  const bool lists = is_call(call, {"string_agg", "group_concat", "array_agg", "list", "listagg"});
  if (call->distinct || !(is_sum(call) || is_average(call) || is_count(call) || lists)) return;
  if (call->over != nullptr && aggregate.frame->block->aggregated) return;
  const auto addends = addends_of(analysis, aggregate);
  const auto is_unrepeated = [&](const Addend& addend) {
    return !addend.factors.empty() && repeater(analysis, aggregate, addend) == nullptr;
  };
  for (const Addend& addend : addends) {
    if (addend.factors.empty()) {
      if (!is_average(call) && addends.size() == 1) check_pairs(analysis, aggregate, addend);
      continue;
    }
    if (lists && !is_key(analysis, addend.factors.front().term)) continue;
    const Source* many = repeater(analysis, aggregate, addend);
    if (many == nullptr) continue;
    const bool stands_alone =
        std::ranges::none_of(addends, is_unrepeated) && !is_set_against(analysis, aggregate, *many);
    if (is_meant_for_each(analysis, aggregate, addend, *many, stands_alone)) continue;
    const Source& origin = *addend.factors.front().rows;
    const std::string other = Analysis::called(*many);
    analysis.report(
        aggregate.expr->span,
        cat(repetition(origin, *many), ", so ", analysis.written(*aggregate.expr), " takes it in more than once; ",
            is_count(call) || lists ? "use DISTINCT on its key, " : "", "aggregate ", other,
            " in a subquery before joining it, or test ", other, " with EXISTS in place of the join"));
    return;
  }
}

// A result that shows one table's key, and nothing of the rows that repeat it.
void check_listing(Analysis& analysis, const Frame& frame) {
  const sql::Limit& limit = frame.block->query->limit;
  if (frame.merges_rows() || (limit.count != nullptr && analysis.literal(analysis.term(frame, limit.count)) == "1"))
    return;
  for (const Frame* branch : frame.branches) check_listing(analysis, *branch);
  const sql::Select* select = frame.block->select;
  if (select == nullptr || !select->distinct_on.empty() || select->qualify != nullptr || !has_join(analysis, frame))
    return;
  const auto& outputs = frame.block->outputs;
  const auto shown = [&](const bind::Output& output) {
    return analysis.lineage().resolve(analysis.lineage().term(frame, output));
  };
  const auto key =
      std::ranges::find_if(outputs, [&](const bind::Output& output) { return is_key(analysis, shown(output)); });
  if (key == outputs.end()) return;
  const Source& origin = *shown(*key).source;
  for (const Frame* level = origin.frame; level != &frame; level = level->parent) {
    if (level->merges_rows()) return;
  }
  Grain& grain = analysis.grain(frame);
  const Grain::Facts given({grain.row(origin)}, analysis.arena());
  for (const bind::Output& output : outputs) {
    if (!grain.fixes(given, grain.value(analysis.lineage().term(frame, output)))) return;
  }
  const Source* many = Repeats(analysis, frame, grain.no_facts()).around(origin);
  if (many == nullptr) return;
  analysis.report(key->expr != nullptr ? key->expr->span : frame.block->query->span,
                  cat(repetition(origin, *many), ", so the same ", analysis.name(*shown(*key).column_id()),
                      " can be listed more than once; test ", Analysis::called(*many),
                      " with EXISTS or NOT EXISTS in place of the join, or write SELECT DISTINCT"));
}

}  // namespace

void check_fan_out(Analysis& analysis) {
  const Frame& root = *analysis.lineage().frames().front();
  if (check_repeated_rows(analysis) || !has_join(analysis, root)) return;
  const Frame* joined = nullptr;
  for (const Site* aggregate : analysis.aggregates()) {
    if (analysis.full()) return;
    if (aggregate->frame != joined && !has_join(analysis, *aggregate->frame)) continue;
    joined = aggregate->frame;
    check_repeats(analysis, *aggregate);
  }
  check_listing(analysis, root);
}

}  // namespace martlet::meaning
