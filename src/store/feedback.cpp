// What people said of answers, and what the log shows that the mart lacks.
#include <algorithm>

#include "base/text.h"
#include "store/sql_store.h"

namespace martlet::store {
namespace {

constexpr int most_entries_read = 50'000;
constexpr std::size_t most_comments = 10;

void count_pick(Review::Item& item, const std::string& option) {
  auto found = std::ranges::find(item.picks, option, &Review::Pick::option);
  if (found == item.picks.end()) found = item.picks.insert(found, {option});
  ++found->times;
}

}  // namespace

Status SqlStore::mark(std::int64_t entry, bool is_right, std::string_view comment) {
  if (comment.size() > max_comment_bytes)
    return bad_input(cat("a comment can be at most ", max_comment_bytes, " bytes"));
  TRY(
      writer_->run("INSERT INTO marks VALUES (?1, ?2, ?3, ?4) ON CONFLICT (entry) DO UPDATE SET time = ?2, is_right = "
                   "?3, comment = ?4",
                   {cat(entry), time_now(), is_right ? "1" : "0", repair_utf8(comment)}));
  return {};
}

Result<Review> SqlStore::review(const Selection& selection) {
  const auto rows = TRY(reader_->run(
      cat("SELECT id, question, verdict, json_text(arguments, 'picked'), json_text(arguments, 'for'), is_right, "
          "comment "
          "FROM (SELECT *",
          selected_entries,
          ") AS selected LEFT JOIN marks ON entry = id "
          "WHERE entry IS NOT NULL OR (action = 'ask' AND (arguments <> 'null' OR "
          "(verdict IN ('refused', 'clarify') AND reason <> 'approval_required'))) ORDER BY id DESC LIMIT ",
          most_entries_read),
      fields_of(selection)));
  std::map<std::string, Review::Item> troubled, confirmed;
  for (const Fields& row : rows) {
    const bool is_right = row[5] == "1";
    if (!row[3].empty()) count_pick(troubled[wording_of(row[4])], row[3]);
    if (row[2] == "answered" && row[5].empty()) continue;
    Review::Item& item = (is_right ? confirmed : troubled)[wording_of(row[1])];
    if (item.times++ == 0) item.latest.id = parse_integer(row[0]).value_or(0);
    item.refused += row[2] == "refused" ? 1 : 0;
    item.asked_back += row[2] == "clarify" ? 1 : 0;
    item.marked_wrong += row[5] == "0" ? 1 : 0;
    if (!row[6].empty() && item.comments.size() < most_comments) item.comments.push_back(row[6]);
  }
  Review review;
  for (const auto& [tallies, list] :
       {std::pair(&troubled, &review.troubled), std::pair(&confirmed, &review.confirmed)}) {
    for (auto& [wording, item] : *tallies) {
      if (item.times > 0) list->push_back(std::move(item));
    }
    std::ranges::sort(*list, std::greater(),
                      [](const Review::Item& item) { return std::pair(item.times, item.latest.id); });
    list->resize(std::min(list->size(), selection.most));
    for (Review::Item& item : *list) {
      std::ranges::stable_sort(item.picks, std::greater(), &Review::Pick::times);
      for (Entry& entry : TRY(entries({.ids = {item.latest.id}}))) item.latest = std::move(entry);
    }
  }
  return review;
}

Json to_json(const Review::Item& item) {
  Json picks = Json::array();
  for (const auto& [option, times] : item.picks) picks.push(Json::object({{"option", option}, {"times", times}}));
  return Json::object({{"question", item.latest.question},
                       {"entry", item.latest.id},
                       {"message", item.latest.message},
                       {"sql", item.latest.sql},
                       {"times", item.times},
                       {"refused", item.refused},
                       {"asked_back", item.asked_back},
                       {"marked_wrong", item.marked_wrong},
                       {"picks", std::move(picks)},
                       {"comments", item.comments}});
}

}  // namespace martlet::store
