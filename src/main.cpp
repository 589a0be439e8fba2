#include "cli/run.h"
#include "db/source.h"
#include "db/worker/connection.h"

int main(int argc, char** argv) {
  martlet::db::run_worker_if_asked(argc, argv);
  return martlet::cli::run(argc, argv);
}
