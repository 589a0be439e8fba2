#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>

#include "db/source.h"
#include "db/worker/connection.h"
#include "platform/files.h"

int main(int argc, char** argv) {
  martlet::db::run_worker_if_asked(argc, argv);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const auto cache = martlet::TemporaryFolder::make().value();
  setenv("MARTLET_CACHE", cache.path().c_str(), 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
