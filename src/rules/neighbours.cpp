// The rules by which neighbours narrow senses.
#include "rules/neighbours.h"

#include <algorithm>

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using Is = Sense::Kind;

// Keeps the senses that pass, if any does.
bool narrow(Phrase& phrase, const auto& passes) {
  if (!phrase.is(Kind::name) || phrase.has_sense(Is::ambiguity) || std::ranges::none_of(phrase.senses, passes))
    return false;
  std::erase_if(phrase.senses, [&](const Sense& sense) { return !passes(sense); });
  return true;
}

void set_via(Filter& filter, mart::JoinId via) {
  if (auto* one_of = std::get_if<Filter::OneOf>(&filter.test)) one_of->field.via = via;
  if (auto* is_null = std::get_if<Filter::IsNull>(&filter.test)) is_null->field.via = via;
  if (auto* all = std::get_if<Filter::AllOf>(&filter.test))
    std::ranges::for_each(all->filters, [&](Filter& part) { set_via(part, via); });
  if (auto* any = std::get_if<Filter::AnyOf>(&filter.test))
    std::ranges::for_each(any->filters, [&](Filter& part) { set_via(part, via); });
}

class Narrower {
 public:
  Narrower(const Scene& scene, Phrases& phrases) : scene_(scene), terrain_(scene.terrain), phrases_(phrases) {}

  void run() {
    for (const auto rule :
         {&Narrower::agree_in_list, &Narrower::role_and_owned, &Narrower::verb_and_way, &Narrower::table_and_field,
          &Narrower::field_and_value, &Narrower::table_and_name, &Narrower::field_of_table}) {
      for (std::size_t at = 0; at < phrases_.size(); ++at) (this->*rule)(at);
    }
  }

 private:
  // The values of a list that holds this place: "France, Spain and Italy".
  [[nodiscard]] std::vector<std::size_t> list_around(std::size_t at) const {
    const auto joined = {Cue::comma, Cue::and_, Cue::or_, Cue::versus};
    const auto is_item = [&](std::size_t index) {
      return phrases_.peek(index).is(Kind::name) && phrases_[index].has_sense(Is::value);
    };
    std::vector<std::size_t> items;
    if (!is_item(at)) return items;
    for (std::size_t back = phrases_.skip_back(at - 1, joined); back + 1 != at && is_item(back);
         back = phrases_.skip_back(at - 1, joined))
      at = back;
    items.push_back(at);
    for (std::size_t next = phrases_.skip(at + 1, joined); next != at + 1 && is_item(next);
         next = phrases_.skip(at + 1, joined))
      items.push_back(at = next);
    return items;
  }

  void agree_in_list(std::size_t at) {
    const std::vector<std::size_t> items = list_around(at);
    if (items.size() < 2 || items[0] != at) return;
    std::vector<Field> common;
    for (const Sense& sense : phrases_[at].senses) {
      const auto shares_it = [&](std::size_t item) {
        return std::ranges::any_of(phrases_[item].senses,
                                   [&](const Sense& other) { return is_value(other) && other.field == sense.field; });
      };
      if (std::ranges::all_of(items, shares_it)) common.push_back(sense.field);
    }
    narrow_list(at, [&](const Sense& sense) { return is_value(sense) && std::ranges::contains(common, sense.field); });
  }

  bool narrow_list(std::size_t at, const auto& passes) {
    if (at >= phrases_.size() || !narrow(phrases_[at], passes)) return false;
    for (const std::size_t item : list_around(at)) narrow(phrases_[item], passes);
    return true;
  }

  // "Manager's last name", "reports to Ann", "approved by Ann".
  void role_and_owned(std::size_t at) {
    const Sense* role = best_of(phrases_[at], Is::role);
    if (!role) return;
    const mart::JoinId id = role->id;
    const mart::Join& join = scene_.mart().joins[id];
    const std::size_t next = phrases_.skip(at + 1, {Cue::possessive, Cue::be, Cue::to, Cue::named, Cue::not_});
    if (phrases_.peek(next).cue.cue == Cue::label && next == phrases_.skip(at + 1, {Cue::possessive}))
      return phrases_.merge(at, next, phrases_[at]);
    const bool adjacent = next == phrases_.skip(at + 1, {Cue::possessive});
    const auto owned = [&](const Sense& sense) {
      return terrain_.reaches(join.to, sense.table) &&
             (is_value(sense) || (sense.kind == Is::field && adjacent && !phrases_[at].is_verb()));
    };
    if (!narrow_list(next, owned)) return;
    auto items = list_around(next);
    if (items.empty()) items = {next};
    for (const std::size_t item : items) {
      for (Sense& sense : phrases_[item].senses) take_way(terrain_, sense, id);
    }
    if (adjacent) return phrases_.merge(at, next, phrases_[next]);
    phrases_.remove(at);
  }

  // "Ended at the pier" takes the join whose column starts with that verb.
  void verb_and_way(std::size_t at) {
    const std::size_t value = phrases_.skip(at + 1, {Cue::in, Cue::from, Cue::to, Cue::by});
    if (!phrases_[at].is_any({Kind::name, Kind::unknown}) || scene_.tokens[phrases_[at].first].form < Form::past ||
        !phrases_.peek(value).has_sense(Is::value))
      return;
    for (mart::JoinId id = 0; id < scene_.mart().joins.size(); ++id) {
      const mart::Join& join = scene_.mart().joins[id];
      const Tokens name = name_tokens(scene_.mart().column({join.from, join.from_columns[0]}).name);
      if (name.size() < 3 || name[0].root != scene_.tokens[phrases_[at].first].root) continue;
      if (!narrow_list(value, [&](const Sense& sense) { return is_value(sense) && sense.table == join.to; })) continue;
      for (const std::size_t item : list_around(value)) {
        for (Sense& sense : phrases_[item].senses) take_way(terrain_, sense, id);
      }
      return phrases_.remove(at);
    }
  }

  // "Customer city", "the customer's name".
  void table_and_field(std::size_t at) {
    const Sense* owner = best_of(phrases_[at], Is::table);
    if (!owner || phrases_[at].is_verb()) return;
    const TableId table = owner->table;
    const std::size_t next = phrases_.skip(at + 1, {Cue::possessive});
    const bool possessive = next > at + 1;
    const Phrase& owned = phrases_.peek(next);
    if (owned.is_verb() || (phrases_[at].form == Form::plural && !possessive)) return;
    // "The employee's manager" and "order shipper" are the second thing alone.
    const Sense* parent = best_of(owned, Is::role) ? best_of(owned, Is::role) : best_of(owned, Is::table);
    const bool leads_there =
        parent && (parent->kind == Is::role ? scene_.mart().joins[parent->id].from == table
                                            : parent->table != table && terrain_.reaches(table, parent->table));
    if (leads_there && phrases_[next - 1].last == owned.first && phrases_[at].form == Form::plain &&
        !follows_each(at, possessive) && follows_grouping(phrases_, at)) {
      phrases_.remove(at, next - at);
      return;
    }
    if (owned.cue.cue == Cue::label && std::ranges::none_of(owned.senses, [&](const Sense& sense) {
          return sense.table == table && sense.fit <= Fit::derived;
        })) {
      Phrase label = owned.as(Kind::name);
      const Field field{Field::Entity{table}};
      label.senses = {{.kind = Is::field, .table = table, .field = field, .access = terrain_.access_of(field)}};
      return phrases_.merge(at, next, std::move(label));
    }
    if (next >= phrases_.size() || best_of(owned, Is::metric) || best_of(owned, Is::ambiguity)) return;
    if (!narrow(phrases_[next], [&](const Sense& sense) { return sense.kind == Is::field && sense.table == table; }))
      return;
    if (phrases_[at].form != Form::plural && !follows_each(at, possessive)) phrases_.merge(at, next, phrases_[next]);
  }

  [[nodiscard]] bool follows_each(std::size_t at, bool possessive) const {
    return possessive && phrases_.peek(at - 1).is_any({Cue::each, Cue::every});
  }

  // "Status is open", "the West region".
  void field_and_value(std::size_t at) {
    if (!phrases_[at].is(Kind::name) || !phrases_[at].has_sense(Is::field) || best_of(phrases_[at], Is::table) ||
        phrases_[at].has_sense(Is::ambiguity))
      return;
    const Senses fields = phrases_[at].senses;
    const auto of_that_field = [&](const Sense& value) {
      return is_value(value) && std::ranges::any_of(fields, [&](const Sense& name) {
               return name.kind == Is::field &&
                      (name.field == value.field || terrain_.canonical(name.field) == terrain_.canonical(value.field));
             });
    };
    std::size_t next = phrases_.skip(
        at + 1, {Cue::be, Cue::of, Cue::in, Cue::named, Cue::not_, Cue::exclude, Cue::to, Cue::that, Cue::which});
    if (phrases_.peek(next).is(Cue::compare) && phrases_[next].cue.argument == "=") ++next;
    const bool grouped = follows_grouping(phrases_, at) && next > at + 1;
    std::size_t value = at - 1;
    if (!phrases_[at].is_verb() && narrow_list(next, of_that_field)) {
      value = next;
    } else if (phrases_[at].is_verb() || !narrow_list(value, of_that_field)) {
      return;
    }
    const bool ranked = value < at && phrases_[at].form == Form::plural && list_around(value).size() == 1;
    if (grouped || ranked || (value < at && follows_grouping(phrases_, list_around(value).front()))) return;
    for (const std::size_t item : list_around(value)) phrases_[item].lead = Cue::named;
    if (value > at && phrases_[value - 1].is(Cue::compare)) phrases_.remove(value - 1);
    phrases_.remove(at);
  }

  // "The brand Acme", "the Gold plan". But "Acme lamps" are not lamps called Acme.
  void table_and_name(std::size_t at) {
    const Sense* noun = best_of(phrases_[at], Is::table);
    if (!noun || phrases_[at].is_verb()) return;
    const TableId table = noun->table;
    const auto its_label = [&](const Sense& sense) {
      return is_value(sense) && sense.names_a_row && sense.table == table;
    };
    const auto its_value = [&](const Sense& sense) { return is_value(sense) && sense.table == table; };
    const bool plural = phrases_[at].form == Form::plural;
    const bool named = phrases_.peek(at + 1).is(Cue::named);
    if (named && (narrow_list(at + 2, its_label) || narrow_list(at + 2, its_value))) return;
    // "Where the shop is not Leeds".
    const std::size_t stated = !plural && phrases_.peek(at - 1).is(Cue::have) && phrases_.peek(at + 1).is(Cue::be)
                                   ? phrases_.skip(at + 1, {Cue::be, Cue::not_})
                                   : at + 1;
    for (const std::size_t value : {stated, at - 1}) {
      if ((plural && list_around(value).size() < 2) ||
          (value > at && follows_grouping(phrases_, at) && !phrases_.peek(at - 1).is(Cue::by)))
        continue;
      if (!narrow_list(value, its_label)) continue;
      for (const std::size_t item : list_around(value)) phrases_[item].lead = Cue::named;
      if (!follows_grouping(phrases_, list_around(value).front()) || value > at || phrases_.peek(at - 2).is(Cue::by))
        phrases_[at].implied = true;
      return;
    }
  }

  // "The name and city of each customer".
  void field_of_table(std::size_t at) {
    if (!phrases_[at].is_any({Cue::of, Cue::each}) && !(phrases_[at].is(Cue::in) && scene_.text(phrases_[at]) == "for"))
      return;
    std::size_t noun = at + 1;
    while (phrases_.peek(noun).is_any({Cue::all, Cue::every, Cue::most, Cue::least}) ||
           phrases_.peek(noun).is(Kind::number) ||
           (phrases_.peek(noun).has_sense(Is::value) && !best_of(phrases_[noun], Is::table))) {
      ++noun;
    }
    const Sense* owner = best_of(phrases_.peek(noun), Is::table);
    if (!owner) return;
    const TableId table = owner->table;
    for (std::size_t field = at - 1; field < at; field = phrases_.skip_back(field - 1, {Cue::and_, Cue::comma})) {
      if (best_of(phrases_[field], Is::metric) || best_of(phrases_[field], Is::table)) break;
      if (!narrow(phrases_[field], [&](const Sense& sense) { return sense.kind == Is::field && sense.table == table; }))
        break;
    }
  }

  const Scene& scene_;
  const Terrain& terrain_;
  Phrases& phrases_;
};

}  // namespace

void narrow_by_neighbours(const Scene& scene, Phrases& phrases) { Narrower(scene, phrases).run(); }

const Sense* best_of(const Phrase& phrase, Sense::Kind kind) {
  const Sense* best = nullptr;
  Fit closest = Fit::general;
  for (const Sense& sense : phrase.senses) {
    if (!is_value(sense)) closest = std::min(closest, sense.fit);
    if (sense.kind == kind && (!best || sense.fit < best->fit)) best = &sense;
  }
  return phrase.is(Kind::name) && best && best->fit <= closest ? best : nullptr;
}

bool follows_grouping(const Phrases& phrases, std::size_t at) {
  // Back to the head of a list: "by region and channel".
  while (phrases.peek(at - 1).is(Cue::and_) &&
         (phrases.peek(at - 2).is(Cue::grain) ||
          (phrases.peek(at - 2).is(Kind::name) && !phrases[at - 2].senses[0].filter)))
    at -= 2;
  return phrases.peek(at - 1).is_any({Cue::by, Cue::per, Cue::each, Cue::every, Cue::which});
}

void take_way(const Terrain& terrain, Sense& sense, mart::JoinId join) {
  sense.field.via = join;
  sense.access = std::max(sense.access, terrain.policy().join_access(join));
  if (sense.filter) set_via(*sense.filter, join);
  // From here on it counts as the joining table's own.
  if (sense.table == terrain.mart().joins[join].to) sense.table = terrain.mart().joins[join].from;
}

}  // namespace martlet::rules
