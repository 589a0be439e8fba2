// Bounds what one request adds to the store, so that no caller can fill the disk quickly.
#include <algorithm>

#include "base/text.h"
#include "platform/files.h"
#include "store/store.h"

namespace martlet::store {
namespace {

constexpr std::string_view cut_mark = " [cut from ";

void cut_text(std::string& text, std::size_t most) {
  if (text.size() <= most) return;
  const std::string notice = cat(cut_mark, text.size(), " bytes with SHA-256 ", sha256(text), "] ");
  const std::size_t tail_begins = first_bytes(text, text.size() - most / 4).size();
  text = cat(first_bytes(text, most - most / 4 - notice.size()), notice, std::string_view(text).substr(tail_begins));
}

// A list keeps the items that fit, and anything else becomes its own text, cut.
void cut_json(Json& json, std::size_t most) {
  std::string text = json.dump();
  if (text.size() <= most) return;
  if (!json.is(Json::Kind::array)) {
    cut_text(text, most / 2);
    json = Json::object({{"cut", text}});
    return;
  }
  Json kept = Json::array();
  std::size_t bytes = 0;
  for (Json item : json.items()) {
    const Json whole = item;
    for (const auto& [name, value] : whole.members()) {
      if (std::string part = value.dump(); part.size() > most / 4) {
        cut_text(part, most / 8);
        item.set(name, part);
      }
    }
    bytes += item.dump().size();
    if (bytes > most) break;
    kept.push(std::move(item));
  }
  json = std::move(kept);
}

}  // namespace

Entry capped(Entry entry) {
  constexpr std::size_t label = 256, prose = 4096, most_labels = 8;
  cut_text(entry.question, prose);
  cut_text(entry.message, prose);
  cut_text(entry.sql, 8U << 10);
  cut_text(entry.sql_run, 16U << 10);
  for (std::string* text : {&entry.name, &entry.mart, &entry.action, &entry.reason}) cut_text(*text, label);
  entry.missing.resize(std::min(entry.missing.size(), most_labels));
  for (std::string& text : entry.missing) cut_text(text, label);
  for (Json* json : {&entry.findings, &entry.approvals, &entry.arguments}) cut_json(*json, prose);
  return entry;
}

bool is_cut(std::string_view text) { return text.contains(cut_mark) && text.contains(" bytes with SHA-256 "); }

}  // namespace martlet::store
