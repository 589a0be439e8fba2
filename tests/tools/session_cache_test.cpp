// Sessions are kept by their weight, not their number.
#include "tools/session_cache.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "tools/memo.h"

namespace martlet::tools {
namespace {

struct Ballast final : Memo::Attachment {
  [[nodiscard]] std::size_t bytes() const override { return SessionCache::default_bytes / 100; }
};

std::shared_ptr<Workspace> workspace_of_tenants() {
  const std::string source = test::make_database(dialects::sqlite, {{"notes", {"owner BIGINT"}}});
  return test::must(loading::workspace_over(test::must(loading::load_mart_text(
      "martlet: 1\nsource: x\ntables: {notes: {tenant: owner}}", "m.yaml", {.source = source}))));
}

TEST(SessionCache, KeepsThousandsOfLightSessions) {
  const auto workspace = workspace_of_tenants();
  std::vector<std::weak_ptr<Session>> sessions;
  for (int tenant = 0; tenant < 3000; ++tenant)
    sessions.emplace_back(test::must(workspace->session({.tenant = cat(tenant)})));
  EXPECT_EQ(std::ranges::count_if(sessions, &std::weak_ptr<Session>::expired), 0);
}

TEST(SessionCache, HoldsItsBoundAndStillServesMostWhoTakeTurns) {
  const auto workspace = workspace_of_tenants();
  std::vector<std::weak_ptr<Session>> sessions(110);
  int kept = 0;
  for (int round = 0; round < 10; ++round) {
    for (std::size_t tenant = 0; tenant < sessions.size(); ++tenant) {
      kept += sessions[tenant].expired() ? 0 : 1;
      const auto session = test::must(workspace->session({.tenant = cat(tenant)}));
      dynamic_cast<Memo&>(*session).attached<Ballast>();
      sessions[tenant] = session;
    }
    EXPECT_GE(std::ranges::count_if(sessions, &std::weak_ptr<Session>::expired), 9);
  }
  EXPECT_GT(kept, 600);
}

}  // namespace
}  // namespace martlet::tools
