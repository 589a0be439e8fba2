// Writing and reading the audit log.
#include <algorithm>

#include "base/text.h"
#include "store/sql_store.h"

namespace martlet::store {
namespace {

constexpr std::string_view columns =
    "time, name, caller, mart, channel, action, question, sql, sql_run, verdict, reason, missing, message, rows, "
    "findings, cost, approvals, ms, arguments";

Result<Entry> entry_in(const Fields& row) {
  Entry entry{.id = parse_integer(row[0]).value_or(0),
              .time = row[1],
              .name = row[2],
              .caller = TRY(stored_caller(row[3])),
              .mart = row[4],
              .channel = row[5],
              .action = row[6],
              .question = row[7],
              .sql = row[8],
              .sql_run = row[9],
              .verdict = row[10],
              .reason = row[11],
              .message = row[13],
              .rows = static_cast<std::size_t>(parse_integer(row[14]).value_or(0)),
              .findings = TRY(Json::parse(row[15])),
              .cost = TRY(Json::parse(row[16])),
              .approvals = TRY(Json::parse(row[17])),
              .ms = parse_double(row[18]).value_or(0),
              .arguments = TRY(Json::parse(row[19]))};
  const Json missing = TRY(Json::parse(row[12]));
  for (const Json& label : missing.items()) entry.missing.push_back(label.text());
  return entry;
}

}  // namespace

Fields fields_of(const Selection& selection) {
  return {selection.name,  selection.role,    selection.tenant, selection.verdict,
          selection.since, selection.failure, selection.mart,   selection.action};
}

std::string wording_of(std::string_view question) {
  std::vector<std::string> words = split(one_line(fold(question)), ' ');
  std::erase(words, "");
  std::string wording = join(words, " ");
  return wording.erase(wording.find_last_not_of("?!. ") + 1);
}

Result<std::int64_t> SqlStore::record(const Entry& entry) {
  const Entry kept = capped(entry);
  static const std::string insert = cat(
      "INSERT INTO log (", columns, ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id");
  const auto written =
      TRY(writer_->run(insert, {time_now(), kept.name, stored(kept.caller), kept.mart, kept.channel, kept.action,
                                kept.question, kept.sql, kept.sql_run, kept.verdict, kept.reason,
                                Json(kept.missing).dump(), kept.message, cat(kept.rows), kept.findings.dump(),
                                kept.cost.dump(), kept.approvals.dump(), fixed(kept.ms, 3), kept.arguments.dump()}));
  return parse_integer(written[0][0]).value_or(0);
}

Status SqlStore::check_writable() {
  return writer_->atomically([&]() -> Status {
    TRY(writer_->run("DELETE FROM log WHERE id = ?", {cat(TRY(record({})))}));
    return {};
  });
}

Result<std::vector<Entry>> SqlStore::entries(const Selection& selection) {
  Json ids = Json::array();
  for (const std::int64_t id : selection.ids) ids.push(id);
  Fields parameters = fields_of(selection);
  parameters.push_back(cat(std::min<std::size_t>(selection.most, INT64_MAX)));
  if (!selection.ids.empty()) parameters.push_back(ids.dump());
  const std::string among = selection.ids.empty() ? "" : cat(" AND id IN (", reader_->numbers_in(10), ')');
  auto rows =
      TRY(reader_->run(cat("SELECT id, ", columns, selected_entries, among, " ORDER BY id DESC LIMIT ?9"), parameters));
  std::ranges::reverse(rows);
  return read_each(rows, entry_in);
}

Result<std::vector<Unanswered>> SqlStore::most_refused(const Selection& selection) {
  const auto questions = TRY(reader_->run(
      cat("SELECT question, count(*), max(id)", selected_entries,
          " AND action <> 'refresh' AND question <> '' AND verdict IN ('refused', 'clarify') GROUP BY question"),
      fields_of(selection)));
  using Tally = std::pair<std::int64_t, std::int64_t>;  // how often, and the latest id
  std::map<std::string, Tally> by_wording;
  for (const Fields& row : questions) {
    auto& [times, latest] = by_wording[wording_of(row[0])];
    times += parse_integer(row[1]).value_or(0);
    latest = std::max(latest, parse_integer(row[2]).value_or(0));
  }
  std::vector<Tally> tallies;
  tallies.reserve(by_wording.size());
  for (const auto& [wording, tally] : by_wording) tallies.push_back(tally);
  std::ranges::sort(tallies, std::greater());
  tallies.resize(std::min(tallies.size(), selection.most));

  std::vector<Unanswered> found;
  for (const auto& [times, latest] : tallies) {
    for (Entry& entry : TRY(entries({.ids = {latest}}))) {
      found.push_back({static_cast<std::size_t>(times), std::move(entry)});
    }
  }
  return found;
}

}  // namespace martlet::store
