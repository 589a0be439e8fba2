// Each person's turns on the page. Every statement names the person, so no id reaches another's.
#include "base/text.h"
#include "store/sql_store.h"

namespace martlet::store {
namespace {

constexpr std::string_view own = " name = ?1 AND caller = ?2 AND mart = ?3 ";

Fields fields_for(const Person& person, Fields more = {}) {
  more.insert(more.begin(), {person.name, stored(person.caller), person.mart});
  return more;
}

Result<Turn> turn_in(const Fields& row) {
  return Turn{parse_integer(row[0]).value_or(0), row[1], TRY(Json::parse(row[2])), row[3] == "1", row[4] == "1"};
}

}  // namespace

Result<std::int64_t> SqlStore::keep(const Person& person, const Json& turn, std::optional<std::int64_t> in_place_of) {
  const std::string text = turn.dump();
  if (text.size() > max_turn_bytes) return fail(ErrorKind::limit, "the question is too long to keep");
  std::vector<Fields> written;
  TRY(writer_->atomically([&]() -> Status {
    if (in_place_of) {
      // A pin stays what was pinned.
      const Fields old = fields_for(person, {cat(*in_place_of)});
      TRY(writer_->run(cat("UPDATE history SET cleared = 1 WHERE", own, "AND id = ?4 AND pinned = 1"), old));
      written = TRY(writer_->run(
          cat("UPDATE history SET turn = ?5, time = ?6 WHERE", own, "AND id = ?4 AND pinned = 0 RETURNING id"),
          fields_for(person, {cat(*in_place_of), text, time_now()})));
    }
    if (!written.empty()) return {};
    written =
        TRY(writer_->run("INSERT INTO history (name, caller, mart, turn, time) VALUES (?, ?, ?, ?, ?) RETURNING id",
                         fields_for(person, {text, time_now()})));
    TRY(writer_->run(cat("DELETE FROM history WHERE id IN (SELECT id FROM history WHERE", own,
                         "AND pinned = 0 ORDER BY position DESC LIMIT ", INT64_MAX, " OFFSET ", turns_per_person, ')'),
                     fields_for(person)));
    return {};
  }));
  return parse_integer(written[0][0]).value_or(0);
}

Result<std::vector<Turn>> SqlStore::history(const Person& person, std::optional<std::int64_t> only) {
  return read_each(TRY(reader_->run(cat("SELECT id, time, turn, pinned, cleared FROM history WHERE", own,
                                        "AND (?4 = '' OR CAST(id AS TEXT) = ?4) ORDER BY position"),
                                    fields_for(person, {only ? cat(*only) : ""}))),
                   turn_in);
}

Status SqlStore::change_turns(const Person& person, const std::vector<std::int64_t>& ids, TurnChange change) {
  Json list = Json::array();
  for (const std::int64_t id : ids) list.push(id);
  const char* statement = change == TurnChange::pin       ? "UPDATE history SET pinned = 1"
                          : change == TurnChange::unpin   ? "UPDATE history SET pinned = 0"
                          : change == TurnChange::clear   ? "UPDATE history SET cleared = 1"
                          : change == TurnChange::restore ? "UPDATE history SET cleared = 0"
                                                          : "DELETE FROM history";
  return writer_->atomically([&]() -> Status {
    TRY(writer_->run(cat(statement, " WHERE", own, "AND id IN (", writer_->numbers_in(4), ')'),
                     fields_for(person, {list.dump()})));
    if (TRY(writer_->run(cat("SELECT 1 FROM history WHERE", own, "AND pinned = 1"), fields_for(person))).size() >
        pins_per_person)
      return bad_input(cat("a board holds at most ", pins_per_person, " answers"));
    return {};
  });
}

}  // namespace martlet::store
