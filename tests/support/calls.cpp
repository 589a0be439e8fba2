#include "support/calls.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/paths.h"

namespace martlet::test {

Ran shell_in(const std::string& folder, const std::string& script, const std::string& input) {
  return run_program(
      {"bash", "-c", "cd \"$1\" && PATH=$2:$PATH && eval \"$3\"", "bash", folder, binary_path("bin"), script}, input);
}

void expect_call(const std::string& folder, const Case& call) {
  const Ran ran = shell_in(folder, call.body);
  SCOPED_TRACE(cat(call.where, "\nout: ", ran.out, "\nerr: ", ran.err));
  int status = 0;
  for (const auto& [part, text] : call.parts) {
    const std::string& stream = part.starts_with("out") ? ran.out : ran.err;
    if (part.starts_with("exit ")) {
      status = *parse_integer(part.substr(5));
    } else if (part.ends_with(" has")) {
      for (const std::string& line : split(text, '\n')) EXPECT_THAT(stream, testing::HasSubstr(line));
    } else {
      EXPECT_EQ(trim(stream), text);
    }
  }
  EXPECT_EQ(ran.status, status);
}

}  // namespace martlet::test
