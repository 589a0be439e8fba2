// The format is ECMA-376, part 1, chapter 18.
#include "ingest/formats/xlsx.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "base/value.h"
#include "ingest/formats/xml.h"
#include "ingest/formats/zip.h"
#include "ingest/infer/moments.h"

namespace martlet::ingest {
namespace {

// What a cell's format adds to its number.
struct Style {
  enum class Shows : std::uint8_t { number, moment, time_of_day };
  Shows shows = Shows::number;
  std::size_t padded_digits = 0;  // "00000" shows 501 as 00501
};

struct Workbook {
  std::string path;
  std::vector<std::string> strings;
  std::vector<Style> styles;
  bool from_1904 = false;
};

// The letters of a format that are codes: not quoted, escaped, or a colour or currency in brackets.
std::string codes_of(std::string_view format) {
  std::string codes;
  for (std::size_t at = 0; at < format.size() && format[at] != ';'; ++at) {
    const char letter = format[at];
    if (letter == '"' || letter == '[') {
      at = std::min(format.find(letter == '"' ? '"' : ']', at + 1), format.size());
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else {
      codes += ascii_lower(letter);
    }
  }
  return codes;
}

Style custom_style(std::string_view format) {
  const std::string codes = codes_of(format);
  const std::string whole = lower(format);
  // Elapsed time, [h]:mm, stays a number of days.
  if (whole.contains("[h") || whole.contains("[m]") || whole.contains("[mm]") || codes.contains("general") ||
      codes.contains("standard"))
    return {};
  if (codes.find_first_of("dy") != std::string::npos || codes.contains("mmm")) return {Style::Shows::moment};
  if (codes.find_first_of("hs") != std::string::npos) return {Style::Shows::time_of_day};
  return {Style::Shows::number, format.find_first_not_of('0') == std::string::npos ? format.size() : 0};
}

Style built_in_style(std::int64_t id) {
  const auto within = [&](int low, int high) { return id >= low && id <= high; };
  if (within(18, 21) || within(32, 33) || id == 45 || id == 47) return {Style::Shows::time_of_day};
  return within(14, 22) || within(27, 36) || within(50, 58) ? Style{Style::Shows::moment} : Style();
}

Result<std::vector<Style>> read_styles(XmlReader xml) {
  std::map<std::string, Style> custom;
  std::vector<Style> styles;
  bool in_cell_formats = false;
  while (TRY(xml.next())) {
    if (xml.opens("numFmt")) custom[xml.attribute("numFmtId")] = custom_style(xml.attribute("formatCode"));
    in_cell_formats = (in_cell_formats || xml.opens("cellXfs")) && !xml.closes("cellXfs");
    if (!in_cell_formats || !xml.opens("xf")) continue;
    const std::string id = xml.attribute("numFmtId");
    styles.push_back(custom.contains(id) ? custom[id] : built_in_style(parse_integer(id).value_or(0)));
  }
  return styles;
}

// Joins the runs of a string up to the tag that closes it, less any guide to its pronunciation.
Result<std::string> read_string(XmlReader& xml, std::string_view element) {
  std::string text;
  bool in_guide = false;
  while (!xml.closes(element) && text.size() <= max_record_bytes && TRY(xml.next())) {
    in_guide = (in_guide || xml.opens("rPh")) && !xml.closes("rPh");
    if (xml.closes("t") && !in_guide) text += xml.text();
  }
  return repair_utf8(without_cell_escapes(text));
}

Result<std::vector<std::string>> read_strings(XmlReader xml, const std::string& path) {
  constexpr std::size_t most_bytes = 512U << 20;
  std::vector<std::string> strings;
  std::size_t bytes = 0;
  while (TRY(xml.next())) {
    if (!xml.opens("si")) continue;
    strings.push_back(TRY(read_string(xml, "si")));
    bytes += sizeof(std::string) + strings.back().size();
    if (bytes > most_bytes)
      return bad_input(cat("it holds more than ", most_bytes >> 20, " MB of text; save its sheets as CSV"), {path});
  }
  return strings;
}

struct Relationship {
  std::string type;
  std::string member;
};

// By id. `member` is empty for the archive's own.
Result<std::map<std::string, Relationship>> read_relationships(const std::string& path, const std::string& member) {
  const std::string folder = member.substr(0, member.rfind('/') + 1);
  XmlReader xml = TRY(XmlReader::open(path, cat(folder, "_rels/", member.substr(folder.size()), ".rels")));
  std::map<std::string, Relationship> relationships;
  while (TRY(xml.next())) {
    if (!xml.opens("Relationship")) continue;
    const std::string type = xml.attribute("Type");
    const std::string target = xml.attribute("Target");
    relationships[xml.attribute("Id")] = {type.substr(type.rfind('/') + 1),
                                          target.starts_with('/') ? target.substr(1) : folder + target};
  }
  return relationships;
}

// A spreadsheet works to 15 digits, and writes 1.1 as 1.1000000000000001. Whole numbers and longer ones were written
// by a program that meant every digit.
std::string as_shown(const Decimal& number) {
  constexpr int shown_digits = 15;
  constexpr int written_digits = 17;
  const std::string& text = number.text;
  const std::size_t point = text.find('.');
  const std::size_t first = text.find_first_of("123456789");
  if (point == std::string::npos || first == std::string::npos) return number.trimmed().text;
  const int digits = static_cast<int>(text.size() - first) - (first < point ? 1 : 0);
  const int places = static_cast<int>(text.size() - point) - 1 - (digits - shown_digits);
  const bool has_noise = digits > shown_digits && digits <= written_digits && places >= 2;
  return (has_noise ? number.rounded(places) : number).trimmed().text;
}

// "BC7" gives 54.
std::size_t column_of(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (is_ascii_letter(letter)) column = column * 26 + (ascii_lower(letter) - 'a' + 1);
  }
  return column - 1;
}

class SheetReader final : public RecordReader {
 public:
  SheetReader(std::shared_ptr<const Workbook> workbook, XmlReader xml)
      : workbook_(std::move(workbook)), xml_(std::move(xml)) {}

  // Rows with no value are left out, as a sheet itself leaves out most of them.
  Result<bool> next(Record& record) override {
    while (TRY(xml_.next())) {
      if (xml_.opens("mergeCell")) note_merge(xml_.attribute("ref"));
      if (!xml_.opens("row")) continue;
      line_ = std::max(line_ + 1, parse_integer(xml_.attribute("r")).value_or(0));
      const bool hidden = xml_.attribute("hidden") == "1";
      TRY(read_row());
      if (values_.empty()) continue;
      hidden_rows_ += hidden ? 1 : 0;
      record.line = line_;
      record.cells.clear();
      for (const auto& [text, origin] : values_) record.cells.push_back({text, origin});
      return true;
    }
    return false;
  }

  [[nodiscard]] FileTraits traits() const override {
    FileTraits traits;
    if (hidden_rows_ > 0) traits.remarks.push_back(cat("read ", counted(hidden_rows_, "hidden row"), " too"));
    if (!unsaved_formula_.empty()) {
      traits.remarks.push_back(cat("formulas with no saved result, such as ", excerpt(unsaved_formula_),
                                   ", are null; open the workbook in a spreadsheet and save it"));
    }
    if (!tall_merge_.empty()) {
      traits.remarks.push_back(cat("merged cells, such as ", excerpt(tall_merge_),
                                   ", give a name or a date to each of their rows, and a figure to the first alone"));
    }
    traits.merges = merges_;
    std::ranges::sort(traits.merges, {}, &Merge::first_line);
    return traits;
  }

 private:
  struct CellValue {
    std::string text;
    Cell::Origin origin = Cell::Origin::written;
  };

  void note_merge(const std::string& range) {
    const auto row_of = [](const std::string& cell) {
      return parse_integer(cell.substr(std::min(cell.find_first_of("123456789"), cell.size()))).value_or(0);
    };
    const std::vector<std::string> corners = split(range, ':');
    if (corners.size() != 2 || row_of(corners[0]) >= row_of(corners[1])) return;
    if (tall_merge_.empty()) tall_merge_ = range;
    merges_.push_back({row_of(corners[0]), row_of(corners[1]), column_of(corners[0])});
  }

  Status read_row() {
    values_.clear();
    for (std::size_t column = 0; !xml_.closes("row");) {
      TRY(advance());
      if (!xml_.opens("c")) continue;
      const std::string reference = xml_.attribute("r");
      if (!reference.empty()) column = column_of(reference);
      if (column >= max_columns) return damaged("there is no cell " + excerpt(reference));
      if (CellValue value = TRY(read_cell(reference)); !value.text.empty()) {
        values_.resize(std::max(values_.size(), column + 1));
        values_[column] = std::move(value);
      }
      ++column;
    }
    return {};
  }

  Result<CellValue> read_cell(const std::string& reference) {
    const std::string type = xml_.attribute("t");
    const std::size_t style = parse_integer(xml_.attribute("s")).value_or(0);
    std::string text;
    bool has_formula = false;
    while (!xml_.closes("c")) {
      TRY(advance());
      has_formula = has_formula || xml_.opens("f");
      if (xml_.closes("v")) text = repair_utf8(without_cell_escapes(xml_.text()));
      if (xml_.opens("is")) text = TRY(read_string(xml_, "is"));
    }
    if (has_formula && text.empty() && type != "str" && unsaved_formula_.empty()) unsaved_formula_ = reference;
    if (text.empty()) return CellValue();
    if (type == "b") return CellValue{text == "0" || text == "false" ? "false" : "true"};
    if (type.empty() || type == "n")
      return number(text, style < workbook_->styles.size() ? workbook_->styles[style] : Style());
    if (type != "s") return CellValue{text};
    const std::size_t index = parse_integer(text).value_or(-1);
    if (index >= workbook_->strings.size()) return damaged(cat("the text of cell ", excerpt(reference), " is missing"));
    return CellValue{workbook_->strings[index]};
  }

  [[nodiscard]] CellValue number(const std::string& text, const Style& style) const {
    const auto stamp = style.shows == Style::Shows::number ? std::nullopt : from_serial_day(text, workbook_->from_1904);
    if (stamp && style.shows == Style::Shows::time_of_day && *parse_double(text) < 1) return {time_of_day(*stamp)};
    if (stamp) return {stamp->micros % micros_per_day == 0 ? stamp->date().text() : stamp->text()};
    const auto exact = Decimal::parse(text);
    if (!exact) return {text};
    std::string digits = as_shown(*exact);
    if (digits.size() < style.padded_digits && std::ranges::all_of(digits, is_digit)) {
      digits.insert(0, style.padded_digits - digits.size(), '0');
    }
    return {digits, Cell::Origin::number};
  }

  Status advance() { return TRY(xml_.next()) ? Status() : damaged("a sheet is cut short"); }
  [[nodiscard]] std::unexpected<Error> damaged(std::string_view cause) const {
    return damaged_workbook(workbook_->path, cause);
  }

  std::shared_ptr<const Workbook> workbook_;
  XmlReader xml_;
  std::vector<CellValue> values_;
  std::int64_t line_ = 0;
  std::int64_t hidden_rows_ = 0;
  std::string unsaved_formula_;
  std::string tall_merge_;
  std::vector<Merge> merges_;
};

Result<std::string> main_member(const std::string& path) {
  if (!TRY(has_member(path, "_rels/.rels"))) return "xl/workbook.xml";
  for (const auto& [id, relationship] : TRY(read_relationships(path, ""))) {
    if (relationship.type == "officeDocument") return relationship.member;
  }
  return damaged_workbook(path, "it holds no document");
}

}  // namespace

Result<std::vector<Sheet>> open_workbook(const std::string& path) {
  const auto workbook = std::make_shared<Workbook>(path);

  const std::string main = TRY(main_member(path));
  auto relationships = TRY(read_relationships(path, main));
  for (const auto& [id, part] : relationships) {
    if (part.type == "styles") workbook->styles = TRY(read_styles(TRY(XmlReader::open(path, part.member))));
    // Some writers link to shared strings that they have no need of, and leave them out.
    if (part.type == "sharedStrings" && TRY(has_member(path, part.member)))
      workbook->strings = TRY(read_strings(TRY(XmlReader::open(path, part.member)), path));
  }
  std::vector<Sheet> sheets;
  XmlReader xml = TRY(XmlReader::open(path, main));
  while (TRY(xml.next())) {
    if (xml.opens("workbookPr"))
      workbook->from_1904 |= xml.attribute("date1904") == "1" || xml.attribute("date1904") == "true";
    if (!xml.opens("sheet")) continue;
    const Relationship& part = relationships[xml.attribute("id")];
    if (part.type == "chartsheet") continue;
    const auto open = [workbook, member = part.member]() -> Result<std::unique_ptr<RecordReader>> {
      return std::make_unique<SheetReader>(workbook, TRY(XmlReader::open(workbook->path, member)));
    };
    sheets.push_back({repair_utf8(without_cell_escapes(xml.attribute("name"))),
                      lower(xml.attribute("state")).contains("hidden"), open});
  }
  if (sheets.empty()) return damaged_workbook(path, "it holds no sheet");
  return sheets;
}

}  // namespace martlet::ingest
