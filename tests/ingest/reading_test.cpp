// Files as people save them: the case files beside this one, and forms that a case file cannot hold.
#include <gmock/gmock.h>
#include <zlib.h>

#include "base/random.h"
#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "ingest/formats/csv.h"
#include "ingest/loaded.h"
#include "ingest/options.h"
#include "ingest/snapshot/findings.h"
#include "ingest/snapshot/load.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;

// <0D> stands for that byte.
std::string with_bytes(std::string text) {
  for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<', at + 1)) {
    const std::string code = text.substr(at + 1, 3);
    if (code.size() == 3 && code.find_first_not_of("0123456789ABCDEF") == 2 && code[2] == '>') {
      text.replace(at, 4, 1, static_cast<char>(std::stoi(code, nullptr, 16)));
    }
  }
  return text;
}

std::vector<std::string> lines_of(const std::string& text) {
  return trim(text).empty() ? std::vector<std::string>() : split(trim(text), '\n');
}

// Lines of `name=value`, `table:name=value` and `table.column=type`.
db::FileSettings settings_from(const std::string& text) {
  db::FileSettings settings;
  for (const std::string& line : lines_of(text)) {
    const std::string key = line.substr(0, line.find('='));
    const std::size_t mark = key.find_first_of(":.");
    auto& scope = mark == std::string::npos ? settings.all
                  : key[mark] == ':'        ? settings.tables[key.substr(0, mark)]
                                            : settings.column_types[key.substr(0, mark)];
    scope[key.substr(mark + 1)] = line.substr(key.size() + 1);
  }
  return settings;
}

// With what a load found in the place of leave to find it.
db::FileSettings pinned(const db::Source& source) {
  db::FileSettings settings = source.files;
  settings.all.erase("reshape");
  for (const ingest::TableFindings& table : ingest::findings_on_snapshot(source)) {
    settings.tables[table.name].insert(table.settings.begin(), table.settings.end());
    for (const ingest::ColumnFindings& column : table.columns) {
      if (!column.type.empty()) settings.column_types[table.name].emplace(column.name, column.type);
    }
  }
  return settings;
}

void check(const Case& example) {
  SCOPED_TRACE(cat(example.where, ": ", example.title));
  Scratch folder;
  std::map<std::string, std::string> parts;
  for (const auto& [name, text] : example.parts) {
    if (name.contains('.')) folder.write(name, with_bytes(text + '\n'));
    parts[name] = text;
  }
  const Loaded loaded(folder.path(), settings_from(parts["settings"]));
  if (parts.contains("error")) {
    EXPECT_THAT(loaded.error(), HasSubstr(std::string(trim(parts["error"]))));
    return;
  }
  ASSERT_TRUE(loaded.snapshot) << loaded.error();
  EXPECT_EQ(trim(loaded.tables()), trim(parts["tables"]));
  const std::vector<std::string> notes = lines_of(parts["notes"]);
  for (const std::string& note : notes) EXPECT_THAT(loaded.notes, HasSubstr(note));
  EXPECT_EQ(lines_of(loaded.notes).size(), notes.size()) << loaded.notes;
  EXPECT_EQ(Loaded(folder.path(), pinned({folder.path(), settings_from(parts["settings"])})).tables(), loaded.tables());
}

class FileCases : public testing::TestWithParam<std::string> {};

TEST_P(FileCases, LoadAsTheirCaseFileSays) {
  const auto cases = read_cases(source_path(cat("tests/ingest/", GetParam(), ".cases")));
  ASSERT_FALSE(cases.empty());
  for (const Case& example : cases) check(example);
}

INSTANTIATE_TEST_SUITE_P(Files, FileCases, testing::Values("values", "layouts", "folders", "reshaping"),
                         [](const auto& test) { return test.param; });

std::string as_utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

void write_gzip(const std::string& path, const std::string& content) {
  gzFile file = gzopen(path.c_str(), "wb");
  ASSERT_EQ(gzwrite(file, content.data(), content.size()), std::ssize(content));
  ASSERT_EQ(gzclose(file), Z_OK);
}

TEST(FileReading, EveryEncodingGivesTheSameText) {
  Scratch folder;
  const std::u16string text = u"näme\tsum\r\nCrème €\t1\r\n";
  folder.write("a.csv", as_utf16(u"\uFEFF" + text, false));
  folder.write("b.csv", as_utf16(u"\uFEFF" + text, true));
  folder.write("c.txt", as_utf16(text, false));
  folder.write("d.csv", "n\xE4me;sum\r\nCr\xE8me \x80;1\r\n");
  folder.write("e.csv", "\uFEFF\"na\u0308me\",sum\nCre\u0300me €,1");
  write_gzip(folder.path("f.CSV.gz"), as_utf16(u"\uFEFF" + text, false));
  write_gzip(folder.path("g.tsv.gz"), "näme\tsum\nCrème €\t1\n");
  std::string expected;
  for (const char name : std::string("abcdefg")) expected += cat(name, "(näme VARCHAR, sum BIGINT)\n\"Crème €\" | 1\n");
  const Loaded loaded(folder.path());
  EXPECT_EQ(loaded.tables(), expected);
  EXPECT_THAT(loaded.notes, HasSubstr("d.csv: it is not UTF-8, so it was read as windows-1252"));
}

TEST(FileReading, AGzipFileCutShortIsAnError) {
  Scratch folder;
  write_gzip(folder.path("whole.gz"), "a,b\n1,2\n3,4\n");
  const std::string whole = must(read_file(folder.path("whole.gz")));
  EXPECT_THAT(Loaded(folder.write("t.csv.gz", whole.substr(0, whole.size() - 5))).error(), HasSubstr("cut short"));
}

TEST(FileReading, TheLastOfManyRowsStillDecidesTypeAndEncoding) {
  Scratch folder;
  std::string text = "id,price,code,day,name\n";
  for (int row = 0; row < 60'000; ++row) text += cat(row, ",1,7,,a\n");
  const Loaded loaded(folder.write("t.csv", text + "9007199254740993,0.0125,007,13/01/2024,caf\xE9\n"));
  EXPECT_EQ(loaded.rows("SELECT count(*), max(id), sum(price), min(code), max(day), max(name) FROM t"),
            "60001 | 9007199254740993 | 60000.0125 | \"007\" | 2024-01-13 | \"café\"\n");
}

// A large file starts to load by the types of its first rows. DuckDB would round a late fraction without a word.
TEST(FileReading, ALoadThatStartedEarlyIsKeptOnlyIfItsTypesHold) {
  Scratch folder;
  std::string text = "id,price\n";
  for (int row = 0; row < 60'000; ++row) text += "1,2\n";
  folder.write("a.csv", text + "1,3\n");
  folder.write("b.csv", text + "1,0.4\n");
  folder.write("c.csv", text + ",120000\n");
  EXPECT_EQ(Loaded(folder.path())
                .rows("SELECT (SELECT sum(price) FROM a), (SELECT sum(price) FROM b), (SELECT sum(price) FROM c)"),
            "120003 | 120000.4 | 120000\n");
}

TEST(FileReading, AMalformedRowIsFoundHoweverFarDown) {
  Scratch folder;
  std::string text = "id,note\n";
  for (int row = 0; row < 60'000; ++row) text += cat(row, ",\"two\nlines\"\n");
  EXPECT_THAT(Loaded(folder.write("t.csv", text + "1,2,3\n4,5\n")).error(),
              HasSubstr("t.csv:120002: this row has 3 fields"));
}

TEST(FileReading, LongRowsLoadUpToTheStatedLimit) {
  Scratch folder;
  const auto with_value = [](std::size_t size) { return cat("id,text\n1,\"", std::string(size, 'x'), "\"\n2,y\n"); };
  EXPECT_EQ(Loaded(folder.write("a.csv", with_value(3'000'000))).rows("SELECT sum(length(text)) FROM a"), "3000001\n");
  EXPECT_THAT(Loaded(folder.write("b.csv", with_value(17U << 20))).error(),
              HasSubstr("b.csv:2: this row is longer than 16 MB"));
}

TEST(FileReading, APinnedColumnRefusesAnOddRowAtItsLine) {
  const std::string text = "qty;day;price;code\n9;13/01/2024;1,5;007\n10;02/01/2024;2,25;012\n";
  Scratch folder;
  const std::string path = folder.write("t.csv", text);
  ASSERT_TRUE(Loaded(path).snapshot);
  const db::FileSettings settings = pinned({path});
  for (const char* row : {"seven;01/01/2024;1;1", "5k;01/01/2024;1;1", "1,5;01/01/2024;1;1", "1;01/13/2024;1;1",
                          "1;soon;1;1", "1;01/01/2024;1.5;1"}) {
    folder.write("t.csv", text + row);
    EXPECT_THAT(Loaded(path, settings).error(), HasSubstr("t.csv:4: column")) << row;
  }
  folder.write("t.csv", "qty;day;price;code\n1;02/01/2024;1,125;12\n");
  EXPECT_EQ(Loaded(path, settings).rows("FROM t"), "1 | 2024-01-02 | 1.125 | \"12\"\n");
}

TEST(FileReading, FindsUnitsAndOffsets) {
  Scratch folder;
  const std::string path = folder.write("t.csv",
                                        "share,fee,at\n5%,$1,2024-01-02T08:00:00-05:00\n6%,$2,2024-01-01T08:00:00-05:"
                                        "00\n7%,$3,2024-07-01T08:00:00-04:00\n");
  ASSERT_TRUE(Loaded(path).snapshot);
  const auto columns = ingest::findings_on_snapshot({path}).at(0).columns;
  EXPECT_TRUE(columns.at(0).percent);
  EXPECT_EQ(columns.at(1).currency, "$");
  ASSERT_EQ(columns.at(2).offsets.size(), 4);
  EXPECT_EQ(columns.at(2).offsets[0].text(), "2024-01-01T08:00:00-05:00");
}

TEST(FileReading, ColumnsLoadUpToTheStatedLimit) {
  Scratch folder;
  std::string objects;
  for (std::size_t key = 0; key <= ingest::max_columns; ++key) objects += cat("{\"k", key, "\":1}\n");
  EXPECT_THAT(Loaded(folder.write("a.jsonl", objects)).error(),
              HasSubstr("a.jsonl:16385: the objects have more than 16384 different keys"));
  EXPECT_THAT(Loaded(folder.write("b.csv", "a,b\n1,2\n" + std::string(1'000'000, ','))).error(),
              HasSubstr("b.csv:3: it has more than 16384 columns"));
  // Enough to need more than the memory that a narrow table is given.
  constexpr int columns = 6000;
  std::vector<std::string> names;
  for (int column = 0; column < columns; ++column) names.push_back(cat('c', column));
  const std::string row = join(std::vector<std::string>(columns / 2, "1,x"), ",") + '\n';
  EXPECT_EQ(Loaded(folder.write("c.csv", cat(join(names, ","), '\n', row, row))).rows("SELECT sum(c5998) FROM c"),
            "2\n");
}

// The files are larger than the reader's window, so that quotes, line ends and characters straddle its edge.
TEST(FileReading, AnyTextSurvivesCsvAndJsonLines) {
  const std::vector<std::string> pieces{"a", "\"", ",", ";", "\n", "\\", "é", "😀", "'", "\\N", "{", "}", "NaN", " x"};
  Random random(7);
  std::string unix_csv = "id,text\n";
  std::string mac_csv = "id;text\r";
  std::string json;
  std::string all;
  for (int row = 0; row < 12'000; ++row) {
    std::string text = "<";
    for (int count = random.between(0, 24); count > 0; --count) text += random.pick(pieces);
    all += text += '>';
    unix_csv += cat(row, ',', dialects::duckdb.quote_name(text), '\n');
    mac_csv += cat(row, ';', dialects::duckdb.quote_name(text), '\r');
    json += Json::object({{"id", row}, {"text", text}}).dump() + "\r\n";
  }
  Scratch folder;
  folder.write("a.csv", unix_csv);
  folder.write("b.csv", mac_csv);
  folder.write("c.jsonl", json);
  const Loaded loaded(folder.path());
  for (const char table : {'a', 'b', 'c'}) {
    EXPECT_EQ(loaded.rows(cat("SELECT sha256(string_agg(text, '' ORDER BY id)) FROM ", table)),
              in_quotes(sha256(all)) + '\n')
        << table;
  }
}

// Rows of pieces that mean something to the reader, with a column's values often alike so that it gets a type.
std::string jumbled_csv(Random& random) {
  const std::vector<std::string> pieces = split(
      "1|0|12|234|007|-|.|/|:|%|$|€|(|)|e|E+| "
      "|\t|,|;|\"|\n|\r|2024|-01-31|T08:00:00|Z|+01|Jan|pm|NA|inf|true|Total|#|\xE9|x",
      '|');
  const auto jumble = [&] {
    std::string text;
    for (int count = random.between(0, 4); count > 0; --count) text += random.pick(pieces);
    return text;
  };
  std::vector<std::string> fields(random.between(1, 3));
  std::string text = random.chance(80) ? std::string("a,b,c", fields.size() * 2 - 1) + '\n' : "";
  for (int row = random.between(1, 4); row > 0; --row) {
    for (std::string& field : fields) field = field.empty() || random.chance(30) ? jumble() : field;
    text += join(fields, ",") + '\n';
  }
  return text;
}

TEST(FileReading, AJumbleLoadsOrIsRefusedAtALine) {
  Scratch folder;
  auto connection = must(db::DuckdbConnection::open({}));
  Random random(11);
  int loads = 0;
  for (int attempt = 0; attempt < 400; ++attempt) {
    const std::string text = jumbled_csv(random);
    const std::string path = folder.write("t.csv", text);
    const ingest::Part part{path, [&] { return ingest::open_csv(path, {}); }};
    const auto loaded = ingest::load_table(connection, "t", {part}, {}, folder.path(), ingest::say_nothing);
    loads += loaded ? 1 : 0;
    EXPECT_TRUE(loaded || (loaded.error().place.line > 0 && !loaded.error().message.contains("does not fit")))
        << Json(text).dump() << loaded.error().describe();
  }
  EXPECT_GT(loads, 100);
}

TEST(FileReading, TheCorpusLoadsAsDuckdbReadsIt) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"banking-study", "cafes", "tpch"}) {
    const Loaded loaded(corpus_path(name + "/data"));
    for (const std::string& path : must(list_folder(corpus_path(name + "/data")))) {
      const std::string table = split(file_name(path), '.').front();
      const std::string peer = cat("read_csv(", dialects::duckdb.quote_text(path), ", all_varchar = true)");
      // INSERT casts the peer's text to the types that were chosen, which fails or differs if they lose anything.
      EXPECT_EQ(loaded.rows(cat("CREATE OR REPLACE TEMP TABLE peer AS FROM ", table, " LIMIT 0; INSERT INTO peer FROM ",
                                peer, "; SELECT count(*) FROM ((FROM peer EXCEPT ALL FROM ", table,
                                ") UNION ALL (FROM ", table, " EXCEPT ALL FROM peer))")),
                "0\n")
          << path;
    }
  }
}

TEST(FileSettings, MistakesNameTheNearestRightWord) {
  EXPECT_EQ(ingest::check_read_setting("date_ordr", "dmy").error().suggestions, std::vector<std::string>{"date_order"});
  EXPECT_EQ(ingest::check_read_setting("decimal", "coma").error().describe(),
            R"(decimal must be point or comma, not "coma"; did you mean "comma"?)");
  EXPECT_EQ(ingest::check_column_type("intger").error().suggestions, std::vector<std::string>{"integer"});
  for (const auto& [name, value] : {std::pair("header", "0"),
                                    {"delimiter", "ab"},
                                    {"encoding", "utf-9"},
                                    {"encoding", "utf-8//IGNORE"},
                                    {"time_zone", "Mars/Olympus"}}) {
    EXPECT_FALSE(ingest::check_read_setting(name, value)) << name;
  }
  for (const char* type : {"decimal(39,0)", "decimal(2,3)", "decimal(", "decimal(5,2); DROP TABLE t"}) {
    EXPECT_FALSE(ingest::check_column_type(type)) << type;
  }
}

TEST(FileSettings, EachIsKnownToTheReaderAndInTheManual) {
  const std::string manual = must(read_file(source_path("docs/files.md")));
  for (const ingest::ReadSetting& setting : ingest::read_settings()) {
    const Status checked = ingest::check_read_setting(setting.name, "?");
    EXPECT_THAT(checked ? "" : checked.error().message, testing::Not(HasSubstr("unknown")));
    EXPECT_THAT(manual, HasSubstr(cat("| `", setting.name, "` |")));
  }
}

}  // namespace
}  // namespace martlet::test
