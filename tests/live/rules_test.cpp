// A mart file that changes while it is served.
#include <filesystem>

#include "live/followed.h"

namespace martlet::test {
namespace {

const std::string both_tables = "tables:\n  staff:\n  towns:\n";
const std::string pay_sql = "SELECT pay FROM staff ORDER BY 1", town_sql = "SELECT town FROM staff ORDER BY 1";

class Rules : public Followed {
 protected:
  void start(const std::string& body) {
    folder_.write("data/staff.csv", "id,org,town,pay\n1,1,Avon,98765\n2,2,Brill,5\n");
    folder_.write("data/towns.csv", "town,org\nAvon,1\nBrill,2\n");
    follow("data", body);
  }
  static std::string with_clerk(const std::string& rules) {
    return cat(both_tables, "roles:\n  clerk: {", rules, "}\n");
  }
  std::string as_clerk(const std::string& sql) { return query(sql, {"clerk"}); }
  bool is_held() { return mart_->current()->staleness.has_value(); }
};

TEST_F(Rules, ATightenedRuleAppliesAtOnceEvenIfTheDataWillNotLoad) {
  start(with_clerk(""));
  EXPECT_EQ(as_clerk(pay_sql), "[[5], [98765]]");
  folder_.write("data/staff.csv", "id,org,town,pay\n1,1,Avon,98765\n2,2,Brill,5,6,7\n");
  write_in_place(with_clerk("deny: [staff.pay]"));
  EXPECT_EQ(as_clerk(pay_sql), "access_denied");
  EXPECT_THAT(as_clerk(town_sql), HasSubstr("cannot be loaded"));
  folder_.write("data/staff.csv", "id,org,town,pay\n1,1,Avon,98765\n");
  EXPECT_EQ(as_clerk(pay_sql), "access_denied");
  EXPECT_EQ(as_clerk(town_sql), R"([["Avon"]])");
}

TEST_F(Rules, EachKindOfLooseningInPlaceWaits) {
  const std::string strict = R"(tables:
  staff: {tenant: org, columns: {id: {hidden: true}}}
  towns: {tenant: org}
  rich: {sql: SELECT town FROM staff WHERE org = 1, tenant: shared}
joins: [{from: staff.town, to: towns.town}]
metrics: {heads: {table: staff, sql: count(*)}}
roles:
  clerk: {deny: [staff.pay, heads], mask: [towns.org], approve: [staff.org], rows: {towns: "town = 'Avon'"}}
  guest: {allow: [towns.town]}
)";
  start(strict);
  const std::vector<std::pair<std::string, std::string>> edits{
      {"staff.pay, ", ""},
      {", heads]", "]"},
      {"mask: [towns.org], ", ""},
      {"approve: [staff.org], ", ""},
      {"'Avon'", "'Avon' OR true"},
      {"hidden: true", "hidden: false"},
      {"towns: {tenant: org}", "towns: {tenant: shared}"},
      {"joins: [{from: staff.town, to: towns.town}]\n", ""},
      {" WHERE org = 1", ""},
      {"[towns.town]", "[towns]"},
      {"guest: {", "guest: {all_tenants: true, "},
      {"roles:", "default_role: guest\nroles:"},
      {"roles:", "roles:\n  extra: {}"},
      {"roles:", "functions: [md5]\nroles:"},
      {"  rich:", "  again: {from: staff, tenant: org}\n  rich:"}};
  for (const auto& [before, after] : edits) {
    write_in_place(replace_all(strict, before, after));
    const auto stale = mart_->current()->staleness;
    EXPECT_TRUE(stale && stale->kind == live::Staleness::Kind::loosens) << before << " to " << after;
    rename_in(strict);
    EXPECT_FALSE(is_held());
  }
  write_in_place(replace_all(strict, "metrics: {", "name: other\nmetrics: {all: {table: towns, sql: count(*)}, "));
  EXPECT_FALSE(is_held());
}

TEST_F(Rules, ALooseningIsAppliedByARenameOrAHangup) {
  start(with_clerk("deny: [staff.pay, staff.town]"));
  write_in_place(with_clerk("deny: [staff.town]"));
  EXPECT_EQ(as_clerk(pay_sql), "access_denied");
  EXPECT_THAT(said(), AllOf(HasSubstr("staff.pay to the role clerk"), HasSubstr("SIGHUP")));
  ++hangups_;
  EXPECT_EQ(as_clerk(pay_sql), "[[5], [98765]]");
  std::filesystem::remove(folder_.path("mart.yaml"));  // as git and some editors do
  write_in_place(with_clerk(""));
  EXPECT_EQ(as_clerk(town_sql), "access_denied");
  rename_in(with_clerk(""));
  EXPECT_EQ(as_clerk(town_sql), R"([["Avon"], ["Brill"]])");
}

TEST_F(Rules, AFileThatBothLoosensAndTightensIsObeyedInItsTightening) {
  start(with_clerk("deny: [staff.pay], allow: [staff, towns.town], rows: {staff: org > 0}"));
  write_in_place(with_clerk("deny: [staff.id], allow: [staff, towns.org], rows: {staff: org = 2}"));
  for (const char* sql :
       {"SELECT pay FROM staff", "SELECT id FROM staff", "SELECT town FROM towns", "SELECT org FROM towns"})
    EXPECT_EQ(as_clerk(sql), "access_denied") << sql;
  EXPECT_EQ(as_clerk(town_sql), R"([["Brill"]])");
}

TEST_F(Rules, ABrokenFileIsObeyedInItsTightening) {
  start(with_clerk(""));
  rename_in(with_clerk("deny: [staff.pay]") + "metrics: {odd: {table: nowhere, sql: count(*)}}\n");
  EXPECT_EQ(as_clerk(pay_sql), "access_denied");
  EXPECT_EQ(as_clerk(town_sql), R"([["Avon"], ["Brill"]])");
  rename_in(with_clerk("deny: [staff.town]") + "metrics: {{ not yaml\n");
  EXPECT_EQ(as_clerk(town_sql), "access_denied");
  EXPECT_EQ(as_clerk("SELECT count(*) FROM towns"), "[[2]]");
}

TEST_F(Rules, ARoleWhoseNewRuleIsMisspeltIsDeniedUntilItIsMended) {
  start(with_clerk("") + "  boss: {}\n");
  write_in_place(with_clerk("deny: [staff.pya]") + "  boss: {}\n");
  EXPECT_EQ(as_clerk(pay_sql), "access_denied");
  EXPECT_EQ(query(pay_sql, {"boss"}), "[[5], [98765]]");
  write_in_place(with_clerk("deny: [staff.pay]") + "  boss: {}\n");
  EXPECT_EQ(as_clerk(town_sql), R"([["Avon"], ["Brill"]])");
}

TEST_F(Rules, FirstTenantsAndRolesInABrokenFileApply) {
  start(both_tables);
  rename_in("tables:\n  staff: {tenant: org}\n  towns:\n");
  EXPECT_NE(query(pay_sql), "[[5], [98765]]");
  rename_in(both_tables);
  EXPECT_EQ(query(pay_sql), "[[5], [98765]]");
  rename_in(with_clerk("deny: [staff.pay]") + "limits: {speed: 1}\n");
  EXPECT_EQ(query(pay_sql), "access_denied");
  EXPECT_EQ(as_clerk(pay_sql), "access_denied");
}

TEST_F(Rules, AWriteThatStallsAfterAnyLineShowsNothingMoreAndEndsAsItBegan) {
  const std::string whole =
      both_tables + "roles:\n  clerk:\n    deny:\n      - staff.id\n      - staff.pay\n  boss: {}\n";
  start(whole);
  for (std::size_t end = whole.find('\n'); end != std::string::npos; end = whole.find('\n', end + 1)) {
    write_in_place(whole.substr(0, end + 1));
    EXPECT_EQ(as_clerk(pay_sql), "access_denied") << whole.substr(0, end);
    EXPECT_EQ(query(pay_sql), "access_denied") << whole.substr(0, end);
  }
  EXPECT_FALSE(is_held());
  EXPECT_EQ(query(pay_sql, {"boss"}), "[[5], [98765]]");
}

}  // namespace
}  // namespace martlet::test
