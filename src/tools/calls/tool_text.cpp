#include "tools/calls/tool_text.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace martlet::tools {
namespace {

constexpr std::size_t room_for_a_notice = 100;

bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

// "<|im_end|>", "</tool_response>" and "<think>", but not "a<b".
bool opens_tag(std::string_view text) {
  const auto in_name = [](char letter) { return is_ascii_letter(letter) || letter == '_'; };
  text.remove_prefix(1);
  if (text.starts_with('|') || text.starts_with('/') || text.starts_with("\uFF5C")) return true;
  const auto end = std::ranges::find_if_not(text, in_name);
  return end != text.begin() && end != text.end() && *end == '>';
}

// Controls, line separators, marks of direction, and the tag characters that spell text unseen.
bool is_unseen(char32_t code) {
  return (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
         (code >= 0xE0000 && code <= 0xE007F);
}

void append_escape(std::string& out, char32_t code) {
  if (code > 0xFFFF) {
    append_escape(out, 0xD800 + ((code - 0x10000) >> 10U));
    append_escape(out, 0xDC00 + (code & 0x3FFU));
    return;
  }
  const std::array bytes{static_cast<char>(code >> 8U), static_cast<char>(code & 0xFFU)};
  out += "\\u" + hex({bytes.data(), bytes.size()});
}

// `text` is UTF-8.
std::string escaped(std::string text) {
  const auto may_need_it = [](char byte) { return byte == '<' || static_cast<unsigned char>(byte) >= 0x7F; };
  if (std::ranges::none_of(text, may_need_it)) return text;
  std::string out;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = 1;
    while (length < rest.size() && continues(rest[length])) ++length;
    char32_t code = static_cast<unsigned char>(rest[0]) & (length == 1 ? 0x7FU : 0x7FU >> length);
    for (const char byte : rest.substr(1, length - 1)) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    if (is_unseen(code) || (code == '<' && opens_tag(rest))) {
      append_escape(out, code);
    } else {
      out += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  return out;
}

std::string rows_text(const ResultSet& result, std::size_t bytes) {
  const std::size_t count = result.rows.size();
  std::string out = cat("Columns: ", inert(result.columns), '\n');
  if (count == 0) return out + "No rows.";
  out += result.truncated ? cat("The first ", count, " rows; the query has more:")
                          : cat(count, count == 1 ? " row:" : " rows:");
  std::size_t shown = 0;
  std::size_t end_with_notice = out.size();
  for (std::size_t i = 0; i < count && out.size() <= bytes; ++i) {
    Json row = Json::array();
    for (const Value& value : result.rows[i]) row.push(Json::of(value));
    out += '\n';
    out += inert(row);
    if (out.size() + room_for_a_notice > bytes) continue;
    shown = i + 1;
    end_with_notice = out.size();
  }
  if (out.size() <= bytes) return out;
  out.resize(end_with_notice);
  if (shown == 0) return out + "\nCut: not one row fits here. Select fewer columns or shorter values.";
  return cat(out, "\nCut: only the first ", shown, " rows fit here. Aggregate, filter or limit to see the rest.");
}

std::string findings_text(const Answer& answer) {
  std::string out;
  for (const meaning::Finding& finding : answer.findings) {
    out += cat("Warning (", finding.code, "): ", inert_line(finding.message));
    out += finding.suggestions.empty() ? "\n" : cat(" Suggestions: ", inert(finding.suggestions), '\n');
  }
  if (!out.empty() && answer.outcome == Outcome::answered)
    out += "So these rows may be wrong. Mend the query, unless it was meant this way.\n";
  return out;
}

std::string labelled(std::string_view label, const std::vector<std::string>& clauses) {
  return clauses.empty() ? "" : cat(label, inert_line(join(clauses, "; ")), ".\n");
}

std::string advice_on(std::string_view reason) {
  if (reason == "access_denied") return "\nThis caller may not see that. Do not work around it; say so.";
  if (reason == "approval_required") return "\nOnly a person can approve it. Leave that data out, or say so.";
  return reason == "write_request" ? "\nThe data can only be read." : "";
}

std::string verdict_text(const Answer& answer) {
  const std::string message = inert_line(answer.message);
  const std::string options = answer.options.empty() ? "" : cat("\nOptions: ", inert(answer.options));
  switch (answer.outcome) {
    case Outcome::answered: return message.empty() ? "" : cat("Answer: ", inert(answer.message), '\n');
    case Outcome::clarify:
      return cat("Question back (", inert_line(join(answer.missing, ", ")), "): ", message, options,
                 "\nIf the user has not said, ask them. Do not guess.");
    case Outcome::refused: return cat("Refused (", answer.reason, "): ", message, options, advice_on(answer.reason));
    case Outcome::failed:
      return cat("Failed: ", inert(answer.message),
                 answer.sql.empty() ? "" : "\nCall describe_table for the types, or ask for less.");
  }
  std::unreachable();
}

}  // namespace

std::string inert(const Json& data) { return escaped(data.dump()); }
std::string inert_line(std::string_view text) { return escaped(one_line(repair_utf8(text))); }

std::string within(std::string text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  std::string_view kept = first_bytes(text, bytes - std::min(bytes, room_for_a_notice / 2));
  const std::size_t line_end = kept.rfind('\n');
  if (line_end == std::string_view::npos)
    return std::string(first_bytes(cat(kept, "\nCut: the rest does not fit."), bytes));
  kept = kept.substr(0, line_end);
  const auto left = std::ranges::count(std::string_view(text).substr(line_end), '\n');
  return cat(kept, "\nCut: ", left, left == 1 ? " more line does" : " more lines do", " not fit.");
}

std::vector<std::string> unit_notes(const Answer& answer) {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < std::min(answer.formats.size(), answer.result.columns.size()); ++i) {
    const metrics::ResultColumn& format = answer.formats[i];
    std::vector<std::string> facts;
    if (format.format == mart::Format::percent) facts.emplace_back("a fraction, where 1 is 100%");
    if (format.minor_units > 0) {
      facts.push_back(cat("in minor units: divide by 1", std::string(format.minor_units, '0'),
                          format.unit.empty() ? "" : " for ", format.unit));
    } else if (!format.unit.empty()) {
      facts.push_back("in " + format.unit);
    }
    if (!facts.empty()) notes.push_back(cat(answer.result.columns[i], " is ", join(facts, ", ")));
  }
  return notes;
}

std::string answer_text(const Answer& answer, std::size_t bytes) {
  if (answer.outcome != Outcome::answered) return within(findings_text(answer) + verdict_text(answer), bytes);
  std::string out = cat(findings_text(answer), verdict_text(answer), labelled("Read as: ", answer.reading),
                        labelled("Units: ", unit_notes(answer)));
  for (const std::string& note : answer.notes) out += cat("Note: ", inert_line(note), '\n');
  if (!answer.result.columns.empty()) out += rows_text(answer.result, bytes - std::min(bytes, out.size()));
  return within(std::move(out), bytes);
}

Json answer_content(const Answer& answer) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json = Json::object();
  json.set("outcome", name_of(answer.outcome)).set("message", answer.message).set("reason", or_null(answer.reason));
  json.set("missing", answer.missing).set("options", answer.options).set("columns", answer.result.columns);
  json.set("rows", Json::of(answer.result.rows)).set("truncated", answer.result.truncated);
  json.set("sql", or_null(answer.sql)).set("reading", answer.reading).set("units", unit_notes(answer));
  json.set("notes", answer.notes).set("form", answer.form).set("findings", to_json(answer.findings, answer.sql));
  return json;
}

}  // namespace martlet::tools
