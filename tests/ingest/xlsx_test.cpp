// Workbooks, written here tag by tag as spreadsheets and libraries write them.
#include <gmock/gmock.h>
#include <zlib.h>

#include "base/random.h"
#include "base/text.h"
#include "ingest/formats/xlsx.h"
#include "ingest/loaded.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;
using Members = std::vector<std::pair<std::string, std::string>>;

std::string little_endian(std::uint64_t number, int size) {
  std::string bytes;
  for (int index = 0; index < size; ++index) bytes += static_cast<char>(number >> (8 * index));
  return bytes;
}

std::string deflated(const std::string& content) {
  uLongf size = compressBound(content.size());
  std::string packed(size, '\0');
  EXPECT_EQ(compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(content.data()),
                     content.size()),
            Z_OK);
  return packed.substr(2, size - 6);  // less zlib's header and checksum
}

std::string zipped(const Members& members, bool deflate) {
  std::string body;
  std::string directory;
  for (const auto& [name, content] : members) {
    const std::string packed = deflate ? deflated(content) : content;
    const uLong checksum = crc32(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
    const std::string header =
        cat(little_endian(20, 4), little_endian(deflate ? 8 : 0, 6), little_endian(checksum, 4),
            little_endian(packed.size(), 4), little_endian(content.size(), 4), little_endian(name.size(), 4));
    directory +=
        cat("PK\1\2", little_endian(20, 2), header, std::string(10, '\0'), little_endian(body.size(), 4), name);
    body += cat("PK\3\4", header, name, packed);
  }
  return cat(body, directory, "PK\5\6", little_endian(0, 4), little_endian(members.size(), 2),
             little_endian(members.size(), 2), little_endian(directory.size(), 4), little_endian(body.size(), 4),
             little_endian(0, 2));
}

// `sheets` pairs each sheet's attributes with its rows. Styles 1 to 5 are a date, a date and time, a time, five digits
// and money.
std::string workbook(const Members& sheets, const std::string& properties = "", bool deflate = true) {
  std::string list;
  std::string links = R"(<Relationship Id="a" Type="x/styles" Target="styles.xml"/>)"
                      R"(<Relationship Id="b" Type="x/sharedStrings" Target="/xl/sharedStrings.xml"/>)";
  Members members{{"xl/styles.xml", R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy\ hh:mm"/>
         <numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]#,##0.00 &quot;days>&quot;"/></numFmts>
         <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/>
         <xf numFmtId="21"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>)"},
                  {"xl/sharedStrings.xml",
                   R"(<?xml version="1.0"?><sst><si><t/></si><si><r><t>Cr&#232;me </t></r><r><t>&amp; tea_x000A_</t></r>
         <rPh><t>guide</t></rPh></si></sst>)"}};
  for (const auto& [attributes, rows] : sheets) {
    const std::string id = cat("sheet", members.size());
    list += cat("<sheet ", attributes, " r:id='", id, "'/>");
    links += cat("<Relationship Id='", id, "' Type='x/worksheet' Target='worksheets/", id, ".xml'/>");
    members.emplace_back(cat("xl/worksheets/", id, ".xml"),
                         cat("<x:worksheet><x:sheetData>", rows, "</x:sheetData></x:worksheet>"));
  }
  members.emplace_back("xl/workbook.xml", cat("<workbook>", properties, "<sheets>", list, "</sheets></workbook>"));
  members.emplace_back("xl/_rels/workbook.xml.rels", cat("<Relationships>", links, "</Relationships>"));
  return zipped(members, deflate);
}

std::string texts(const std::string& words) {
  std::string cells;
  for (const std::string& word : split(words, ',')) cells += cat("<c t='inlineStr'><is><t>", word, "</t></is></c>");
  return cells;
}

std::string number(const std::string& digits, int style = 0) {
  return cat("<c s='", style, "'><v>", digits, "</v></c>");
}
std::string row(const std::string& cells) { return cat("<row>", cells, "</row>"); }

TEST(Xlsx, CellsKeepTheirValuesAndTypes) {
  Scratch folder;
  const std::string rows = row(texts("id,price,day,at,clock,zip,name,result,ok")) +
                           row(number("9007199254740993") + number("1.1000000000000001", 5) + number("45322", 1) +
                               number("45322.354166666664", 2) + number("0.75", 3) + number("501", 4) +
                               "<c t='s'><v>1</v></c><c t='str'><f>A1</f><v>done</v></c><c t='b'><v>1</v></c>") +
                           row(number("2") + number("1.234E-2") + "<c t='e'><v>#N/A</v></c><c r='H3'><f>A1</f></c>");
  const Loaded loaded(folder.write("sales.xlsx", workbook({{"name='Sheet1'", rows}})));
  EXPECT_EQ(
      loaded.tables(),
      "sales(id BIGINT, price DECIMAL(18,5), day DATE, at TIMESTAMP, clock TIME, zip VARCHAR, name VARCHAR, "
      "result VARCHAR, ok BOOLEAN)\n"
      R"(9007199254740993 | 1.10000 | 2024-01-31 | 2024-01-31T08:30:00 | "18:00:00" | "00501" | "Crème & tea\n" | "done" | true)"
      "\n2 | 0.01234 | NULL | NULL | NULL | NULL | NULL | NULL | NULL\n");
  EXPECT_THAT(loaded.notes, HasSubstr(R"(formulas with no saved result, such as "H3", are null)"));
}

TEST(Xlsx, EachSheetIsATableWithItsOwnTitleAndTotals) {
  Scratch folder;
  const std::string gap = "<c r='B1'/>";
  const std::string report = row(texts("Sales by shop")) + "<row r='3'>" + gap + texts("shop,units") + "</row>" +
                             row(gap + texts("x") + number("1.234")) + row(gap + texts("y") + number("2")) +
                             row(gap + texts("Total") + "<c><f>SUM(D4:D5)</f><v>3.234</v></c>") + "<row r='8'>" + gap +
                             texts("Figures are rounded") + "</row>";
  const Loaded loaded(folder.write("book.xlsx", workbook({{"name='Q1 &amp; Q2'", report},
                                                          {"name='Sheet1'", row(texts("day")) + row(number("0", 1))},
                                                          {"name='lists' state='hidden'", report},
                                                          {"name='Sheet4'", "<row r='1'/>"}},
                                                         "<workbookPr date1904='1'/>", false)));
  EXPECT_EQ(loaded.tables(),
            "Q1 & Q2(shop VARCHAR, units DECIMAL(18,3))\n\"x\" | 1.234\n\"y\" | 2.000\nbook(day DATE)\n1904-01-01\n");
  for (const char* note :
       {"book.xlsx[Q1 & Q2]:1: skipped 1 row above", "book.xlsx[Q1 & Q2]:6: skipped 2 rows of totals",
        "book.xlsx[lists]: passed over: the sheet is hidden", "book.xlsx[Sheet4]: passed over: the sheet is empty"}) {
    EXPECT_THAT(loaded.notes, HasSubstr(note));
  }
}

TEST(Xlsx, AMergedNameReachesEachOfItsRowsAndAMergedFigureTheFirst) {
  Scratch folder;
  const std::string rows = row(texts("town,owner,budget")) + row(texts("Hull,Ann") + number("5")) + row(texts("York")) +
                           row(texts("Bath,Bo") + number("7")) + "<mergeCell ref='B2:B3'/><mergeCell ref='C2:C3'/>";
  const Loaded loaded(folder.write("plan.xlsx", workbook({{"name='Sheet1'", rows}})));
  EXPECT_EQ(loaded.tables(),
            "plan(town VARCHAR, owner VARCHAR, budget BIGINT)\n"
            "\"Hull\" | \"Ann\" | 5\n\"York\" | \"Ann\" | NULL\n\"Bath\" | \"Bo\" | 7\n");
}

TEST(Xlsx, ASheetLargerThanTheWindowIsReadWhole) {
  Scratch folder;
  std::string rows = row(texts("id,name"));
  for (int id = 1; id <= 5000; ++id) rows += row(number(cat(id)) + texts("a&lt;b"));
  EXPECT_EQ(Loaded(folder.write("t.xlsx", workbook({{"name='s'", rows}})))
                .rows("SELECT sum(id), min(name), max(name) FROM t"),
            "12502500 | \"a<b\" | \"a<b\"\n");
}

Result<std::string> all_cells(const std::string& path) {
  std::string cells;
  for (const ingest::Sheet& sheet : TRY(ingest::open_workbook(path))) {
    const auto reader = TRY(sheet.open());
    for (ingest::Record record; TRY(reader->next(record));) {
      for (const ingest::Cell& cell : record.cells) cells += cat(cell.text, ';');
    }
  }
  return cells;
}

TEST(Xlsx, ADamagedByteIsAnErrorOrChangesNothing) {
  Scratch folder;
  Random random(3);
  for (const bool deflate : {false, true}) {
    const std::string whole = workbook(
        {{"name='s'", row(texts("day,name")) + row(number("45322", 1) + "<c t='s'><v>1</v></c>")}}, "", deflate);
    const std::string expected = must(all_cells(folder.write("t.xlsx", whole)));
    for (int attempt = 0; attempt < 500; ++attempt) {
      std::string damaged = whole;
      const std::size_t at = random.below(whole.size());
      damaged[at] = static_cast<char>(random.below(256));
      EXPECT_EQ(all_cells(folder.write("t.xlsx", damaged)).value_or(expected), expected) << "byte " << at;
    }
  }
  EXPECT_THAT(Loaded(folder.write("a.xlsx", "id\n1\n")).error(), HasSubstr("is not an xlsx workbook"));
  EXPECT_THAT(Loaded(folder.write("b.xlsx", "\xD0\xCF\x11\xE0")).error(), HasSubstr("has a password"));
}

}  // namespace
}  // namespace martlet::test
