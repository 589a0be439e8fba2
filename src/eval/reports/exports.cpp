#include "eval/reports/exports.h"

#include "base/text.h"

namespace martlet::eval {
namespace {

// XML has no way at all to write most control characters, or U+FFFE and U+FFFF.
std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : replace_all(replace_all(repair_utf8(text), "\xef\xbf\xbe", " "), "\xef\xbf\xbf", " ")) {
    if (std::string_view("<>&\"\n").contains(c)) {
      out += cat("&#", static_cast<int>(c), ';');
    } else {
      out += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return out;
}

class TestSuite {
 public:
  explicit TestSuite(std::string_view name) : name_(xml_text(name)) {}

  struct Fault {
    bool is_error = false;  // there was nothing to judge
    std::string_view type;
    std::string message;
    std::string body;
  };

  void add(std::string_view name, double ms, const std::optional<Fault>& fault) {
    ++tests_;
    cases_ +=
        cat("    <testcase classname=\"", name_, "\" name=\"", xml_text(name), "\" time=\"", fixed(ms / 1000, 3), '"');
    if (!fault) {
      cases_ += "/>\n";
      return;
    }
    ++(fault->is_error ? errors_ : failures_);
    const std::string_view tag = fault->is_error ? "error" : "failure";
    cases_ += cat(">\n      <", tag, " type=\"", fault->type, "\" message=\"", xml_text(fault->message), "\">",
                  xml_text(fault->body), "</", tag, ">\n    </testcase>\n");
  }

  [[nodiscard]] std::string xml() const {
    if (tests_ == 0) return "";
    return cat("  <testsuite name=\"", name_, "\" tests=\"", tests_, "\" failures=\"", failures_, "\" errors=\"",
               errors_, "\">\n", cases_, "  </testsuite>\n");
  }

 private:
  std::string name_;
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int errors_ = 0;
};

std::optional<TestSuite::Fault> fault_of(const Case& item, const Attempt& attempt) {
  const Grade& graded = attempt.grade;
  if (graded.passed()) return std::nullopt;
  std::string body = cat("question: ", item.question, "\ncauses: ", join(graded.causes, ", "));
  if (!attempt.response.sql.empty()) body += "\nsql: " + attempt.response.sql;
  if (!attempt.gold_sql.empty()) body += "\ngold: " + attempt.gold_sql;
  const bool is_error = graded.verdict == Verdict::request_failed || graded.verdict == Verdict::gold_error ||
                        graded.verdict == Verdict::bad_case;
  return TestSuite::Fault{is_error, name_of(graded.verdict), graded.detail, std::move(body)};
}

}  // namespace

std::string percent(double share) { return fixed(share * 100, 1) + '%'; }

std::string junit_xml(const std::vector<ScoredCase>& scored, const Summary& summary) {
  std::vector<TestSuite> suites;
  for (const ArmSummary& arm : summary.arms) suites.emplace_back(arm.arm.name);
  for (const ScoredCase& one : scored) {
    for (const Attempt& attempt : one.attempts) {
      const bool repeated = summary.arms[attempt.arm].arm.runs > 1;
      suites[attempt.arm].add(repeated ? cat(one.item.id, " run ", attempt.run) : one.item.id,
                              attempt.response.usage.ms.value_or(0), fault_of(one.item, attempt));
    }
  }
  TestSuite& gates = suites.emplace_back("gates");
  for (const Gate& gate : summary.gates) {
    const TestSuite::Fault fault{.type = "gate", .message = gate.detail};
    gates.add(cat(gate.name, ' ', gate.arm), 0, gate.met ? std::nullopt : std::optional(fault));
  }
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const TestSuite& suite : suites) xml += suite.xml();
  return xml + "</testsuites>\n";
}

}  // namespace martlet::eval
