// Lays a draft out as entries, and entries as lines.
#include "profile/output/render.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "mart/mart.h"
#include "profile/output/file_readings.h"

namespace martlet::profile {
namespace {

constexpr std::size_t widest_value = 90;

// YAML reads these as line breaks or drops them, so they are written as escapes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> unicode_escapes{
    {{"\u0085", "\\u0085"}, {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}, {"\uFEFF", "\\uFEFF"}}};

bool is_plain(std::string_view text) {
  if (text.empty() || text != trim(text) || !(is_ascii_letter(text[0]) || text[0] == '_')) return false;
  for (const std::string_view word : {"null", "true", "false", "yes", "no", "on", "off"}) {
    if (iequals(text, word)) return false;
  }
  return std::ranges::all_of(
      text, [](char c) { return is_ascii_letter(c) || is_digit(c) || std::string_view(" _.-/()*+=<>").contains(c); });
}

// Wrapped after a comma where it grows too wide.
std::string yaml_list(const std::vector<std::string>& items, std::size_t width = SIZE_MAX) {
  std::string out = "[";
  std::size_t line_start = 0;
  for (const std::string& item : items) {
    const std::string scalar = yaml_scalar(item);
    if (out.size() > 1) {
      const bool wraps = out.size() - line_start + scalar.size() > width;
      out += wraps ? ",\n" : ", ";
      if (wraps) line_start = out.size();
    }
    out += scalar;
  }
  return out + ']';
}

std::string flow_map(const std::vector<Entry>& entries) {
  std::vector<std::string> pairs;
  for (const Entry& entry : entries) pairs.push_back(cat(yaml_scalar(entry.key), ": ", entry.value));
  return cat('{', join(pairs, ", "), '}');
}

// A map goes on one line where it fits.
Entry compact(Entry entry) {
  if (std::string flow = flow_map(entry.children); flow.size() + entry.key.size() <= widest_value) {
    entry.value = std::move(flow);
    entry.children.clear();
  }
  return entry;
}

void add_text(Entry& parent, std::string key, std::string_view text) {
  if (!text.empty()) parent.children.push_back({std::move(key), yaml_scalar(text)});
}

void add_list(Entry& parent, std::string key, const std::vector<std::string>& items) {
  if (!items.empty()) parent.children.push_back({std::move(key), yaml_list(items, widest_value)});
}

void add_section(Entry& parent, Entry section) {
  if (!section.children.empty()) parent.children.push_back(std::move(section));
}

void add_description(Entry& entry, const Described& described) {
  add_text(entry, "description", trim(described.description));
  add_list(entry, "synonyms", described.synonyms);
}

std::string_view agg_name(mart::Agg agg) {
  switch (agg) {
    case mart::Agg::unspecified: return "";
    case mart::Agg::sum: return "sum";
    case mart::Agg::average: return "average";
    case mart::Agg::level: return "level";
    case mart::Agg::running_total: return "running_total";
    case mart::Agg::none: return "none";
  }
  std::unreachable();
}

std::string validity_text(const DraftTable& table, const Validity& validity) {
  Entry entry;
  add_text(entry, "start", table.columns[validity.from].name);
  add_text(entry, "end", table.columns[validity.to].name);
  if (validity.inclusive) entry.children.push_back({"end_included", "true"});
  add_text(entry, "open_end", validity.open_end);
  add_text(entry, "current", validity.current);
  if (validity.thing) add_text(entry, "key", table.columns[*validity.thing].name);
  return flow_map(entry.children);
}

Entry columns_entry(DraftTable& table) {
  Entry columns{"columns"};
  for (DraftColumn& column : table.columns) {
    Entry entry{column.name, "", &column.standing};
    add_description(entry, column);
    add_text(entry, "type", column.taken_as);
    add_list(entry, "values", column.values);
    add_text(entry, "unit", column.unit);
    if (!column.unit_column.empty()) {
      entry.children.push_back({"unit", cat("{column: ", yaml_scalar(column.unit_column), '}')});
    }
    if (column.minor_units > 0) entry.children.push_back({"minor_units", cat(column.minor_units)});
    add_text(entry, column.stock.empty() ? "agg" : "stock", column.stock.empty() ? agg_name(column.agg) : column.stock);
    if (column.window_groupings) entry.children.push_back({"window_groupings", yaml_list(*column.window_groupings)});
    add_list(entry, "verbs", column.verbs);
    if (!column.status_column.empty()) {
      entry.children.push_back({"date_of", flow_map({{column.status_column, yaml_list(column.statuses)}})});
    }
    if (column.has_totals) entry.children.push_back({"has_totals", "true"});
    if (column.case_variants && column.values.empty()) entry.children.push_back({"case_variants", "true"});
    add_text(entry, "belongs_to", column.belongs_to);
    if (column.hidden) entry.children.push_back({"hidden", "true"});
    // An entity has only the columns that it lists.
    if (entry.children.empty() && column.standing.note.empty() && table.entity_of.empty()) continue;
    columns.children.push_back(compact(std::move(entry)));
  }
  return columns;
}

Entry table_entry(DraftTable& table) {
  Entry entry{table.name, "", &table.standing};
  add_description(entry, table);
  add_text(entry, "from", table.from);
  add_text(entry, "sql", table.sql);
  add_text(entry, "entity_of", table.entity_of);
  if (table.key) entry.children.push_back({"key", yaml_list(table.names_of(table.key->value)), &table.key->standing});
  if (table.label) entry.children.push_back({"label", yaml_scalar(table.label->value), &table.label->standing});
  if (table.time) entry.children.push_back({"time", yaml_scalar(table.time->value), &table.time->standing});
  if (table.grain) entry.children.push_back({"grain", table.grain->value, &table.grain->standing});
  if (table.validity) {
    entry.children.push_back({"validity", validity_text(table, table.validity->value), &table.validity->standing});
  }
  if (table.filter) {
    entry.children.push_back({"filter", yaml_scalar(table.filter->value.sql), &table.filter->standing});
    if (table.filter->value.flows_down && table.filter->standing.active())
      entry.children.push_back({"cascade_filter", "true"});
  }
  add_section(entry, columns_entry(table));
  add_section(entry, file_entry(table));
  if (entry.children.empty()) entry.value = "{}";
  return entry;
}

std::string join_end(const DraftTable& table, const Columns& columns) {
  std::vector<std::string> names = table.names_of(columns);
  for (std::string& name : names) name = cat(table.name, '.', name);
  return names.size() == 1 ? yaml_scalar(names[0]) : yaml_list(names);
}

Entry join_entry(const Draft& draft, DraftJoin& join) {
  Entry ends;
  ends.children = {{"from", join_end(draft.tables[join.from], join.from_columns)},
                   {"to", join_end(draft.tables[join.to], join.to_columns)}};
  add_text(ends, "name", join.name);
  add_text(ends, "as_of", join.as_of);
  return {"", flow_map(ends.children), &join.standing};
}

Entry definitions_entry(std::string key, std::vector<DraftDefinition>& definitions) {
  Entry section{std::move(key)};
  for (DraftDefinition& definition : definitions) {
    Entry entry{definition.name, "", &definition.standing};
    add_text(entry, "table", definition.table);
    add_text(entry, definition.table.empty() ? "formula" : "sql", definition.sql);
    add_text(entry, "where", definition.where);
    add_text(entry, "time", definition.time);
    add_text(entry, "format", definition.format);
    for (const auto& [name, value] : definition.keys) entry.children.push_back({name, value});
    add_description(entry, definition);
    section.children.push_back(compact(std::move(entry)));
  }
  return section;
}

std::string comment_text(std::string_view text) {
  std::string line = one_line(repair_utf8(text));
  for (const auto& [character, escape] : unicode_escapes) line = replace_all(line, character, " ");
  return line;
}

std::string remark(const Standing* standing) {
  if (standing == nullptr) return "";
  std::string text = standing->note;
  if (standing->kind == Standing::Kind::guess) text = text.empty() ? "guess" : cat("guess: ", text);
  return text.empty() ? "" : cat("  # ", comment_text(text));
}

}  // namespace

std::string yaml_scalar(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string escaped;
  for (const char c : repair_utf8(text)) {
    if (c == '\n') {
      escaped += "\\n";
    } else if ((c >= 0 && c < ' ') || c == '\x7f') {
      escaped += "\\x" + hex({&c, 1});
    } else {
      if (c == '"' || c == '\\') escaped += '\\';
      escaped += c;
    }
  }
  for (const auto& [character, escape] : unicode_escapes) escaped = replace_all(escaped, character, escape);
  const bool only_quotes_escaped = replace_all(escaped, "\\\"", "\"") == text && text.contains('"');
  return only_quotes_escaped ? cat('\'', replace_all(text, "'", "''"), '\'') : cat('"', escaped, '"');
}

std::vector<Entry> entries_of(Draft& draft) {
  Entry file;
  file.children.push_back({"martlet", cat(mart::format_version)});
  add_text(file, "name", draft.name);
  add_text(file, "description", trim(draft.description));
  add_text(file, "source", draft.source);
  if (auto& zone = draft.time_zone) file.children.push_back({"timezone", yaml_scalar(zone->value), &zone->standing});
  if (auto& start = draft.fiscal_year_start)
    file.children.push_back({"fiscal_year_start", cat(start->value), &start->standing});
  Entry files{"files"};
  for (const auto& [setting, value] : draft.files) files.children.push_back({setting, yaml_scalar(value)});
  add_section(file, std::move(files));
  Entry tables{"tables"};
  for (DraftTable& table : draft.tables) tables.children.push_back(table_entry(table));
  add_section(file, std::move(tables));
  Entry joins{"joins"};
  for (DraftJoin& join : draft.joins) joins.children.push_back(join_entry(draft, join));
  add_section(file, std::move(joins));
  add_section(file, definitions_entry("metrics", draft.metrics));
  add_section(file, definitions_entry("dimensions", draft.dimensions));
  Entry ambiguous{"ambiguous"};
  for (DraftAmbiguity& word : draft.ambiguous) {
    Entry entry{word.name, "", &word.standing};
    add_list(entry, "between", word.between);
    add_description(entry, word);
    ambiguous.children.push_back(compact(std::move(entry)));
  }
  add_section(file, std::move(ambiguous));
  return std::move(file.children);
}

std::vector<Line> lines_of(const Entry& entry, std::size_t indent, bool commented_out) {
  const bool all_off = !entry.children.empty() && std::ranges::none_of(entry.children, &Entry::active);
  // A table stays without its settings. A section does not.
  const bool off = commented_out || !entry.active() || (all_off && entry.standing == nullptr);
  const std::string margin = cat(std::string(indent, ' '), off ? "# " : "");
  const std::string head = entry.key.empty() ? "-" : yaml_scalar(entry.key) + ':';

  std::vector<Line> lines;
  for (const std::string& piece : split(entry.value, '\n')) {
    lines.push_back(
        {cat(margin, lines.empty() ? head : std::string(head.size() + 1, ' '), piece.empty() ? "" : " ", piece)});
  }
  if (lines.empty()) lines.push_back({margin + head});
  lines[0].text += remark(entry.standing);
  for (const Entry& child : entry.children) {
    for (Line& line : lines_of(child, off ? 2 : indent + 2)) {
      if (off) line.text = margin + line.text;
      lines.push_back(std::move(line));
    }
  }
  for (Line& line : lines) {
    if (line.entry == nullptr && entry.standing != nullptr) line.entry = &entry;
  }
  return lines;
}

std::vector<Line> render(const std::vector<Entry>& entries, const Draft& draft) {
  std::vector<Line> lines{
      {"# Written by `martlet init`. Review the lines marked \"guess\"; lines that are commented out are suggestions."},
      {"# Each list of values held every value of its column when it was written. `martlet validate` checks them."}};
  for (const Entry& entry : entries) {
    if (!entry.children.empty()) lines.emplace_back();
    lines.append_range(lines_of(entry, 0));
  }
  if (!draft.left_out.empty()) lines.append_range(std::array{Line{}, Line{"# Not carried over:"}});
  for (const std::string& item : draft.left_out) lines.push_back({cat("#   ", comment_text(item))});
  return lines;
}

std::string text_of(const std::vector<Line>& lines) {
  std::string text;
  for (const Line& line : lines) text += line.text + '\n';
  return text;
}

}  // namespace martlet::profile
