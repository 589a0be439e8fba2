// The life of a worker: read the setup, confine itself, open the database, and answer until the parent goes.
#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <new>

#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/duckdb/connection.h"
#include "db/source.h"
#include "db/statement.h"
#include "db/worker/connection.h"
#include "db/worker/engines.h"
#include "db/worker/process.h"
#include "db/worker/sandbox.h"
#include "dialects/duckdb/dialect.h"
#include "platform/files.h"

namespace martlet::db {
namespace {

constexpr int parent = STDIN_FILENO;
bool main_serves_workers = false;

// It waits in poll, since recv would also be woken when the parent takes the last reply.
template <class Message>
Message receive() {
  Incoming incoming;
  while (!incoming.is_whole()) {
    if (pollfd event{parent, POLLIN}; poll(&event, 1, -1) > 0 && !incoming.read_from(parent)) _exit(0);
  }
  return decode<Message>(incoming.message()).value();
}

void close_inherited_descriptors() {
  for (const std::string& path : list_folder("/proc/self/fd").value_or(std::vector<std::string>())) {
    const auto descriptor = static_cast<int>(parse_integer(file_name(path)).value_or(0));
    if (descriptor > STDERR_FILENO) close(descriptor);
  }
}

// Ends the process, even in the middle of a query, once the parent has gone. PR_SET_PDEATHSIG will not do: it fires
// when the thread that started the worker ends.
void* follow_parent(void* spill_folder) {
  for (pollfd event{parent, POLLRDHUP}; poll(&event, 1, -1) <= 0;) {
  }
  for (const auto& path : list_folder(*static_cast<std::string*>(spill_folder)).value_or(std::vector<std::string>())) {
    unlink(path.c_str());
  }
  _exit(0);
}

// Whatever must be read from outside the source is loaded before the walls go up, or is named here.
Status enter_sandbox(const WorkerSetup& setup) {
  std::vector<std::string> readable = files_of(setup);
  if (setup.dialect == dialects::duckdb) {
    TRY(load_duckdb(setup.library));
    is_time_zone("Etc/UTC");  // reads the zone database
    readable.append_range(std::array{"/proc/self/cgroup", "/sys/fs/cgroup", "/sys/devices/system/cpu"});
  } else {
    readable.push_back(setup.zone_folder);
  }
  cap_resources(setup.memory_mb, setup.spill_mb());
  return setup.sandbox ? confine(readable, setup.spill_folder) : Status();
}

Result<std::unique_ptr<Connection>> start(WorkerSetup& setup) {
  if (chdir(setup.spill_folder.c_str()) != 0) return fail(ErrorKind::database, "cannot enter the spill folder");
  TRY(enter_sandbox(setup));
  if (pthread_t thread{}; pthread_create(&thread, nullptr, follow_parent, &setup.spill_folder) != 0) {
    return fail(ErrorKind::database, "the database engine cannot start a thread");
  }
  auto connection = setup.dialect == dialects::duckdb ? open_duckdb_reader(setup) : open_sqlite_reader(setup);
  if (connection) return connection;
  return bad_input(cat("cannot open ", setup.path, ": ", cause_of(connection.error().message)));
}

template <class T>
WorkerReply reply_of(Result<T> result) {
  return result ? WorkerReply(*std::move(result)) : WorkerReply(std::move(result).error());
}

WorkerReply answer(Connection& connection, const WorkerRequest& request) {
  switch (request.verb) {
    case WorkerRequest::Verb::schema: return reply_of(connection.schema());
    case WorkerRequest::Verb::describe: return reply_of(connection.describe(request.sql));
    case WorkerRequest::Verb::run: return reply_of(connection.run(request.sql, request.options));
  }
  std::unreachable();
}

[[noreturn]] void serve() {
  prctl(PR_SET_NAME, "martlet-worker");
  close_inherited_descriptors();
  auto setup = receive<WorkerSetup>();
  const auto connection = start(setup);
  send_message(parent, encode(connection ? WorkerReply() : WorkerReply(connection.error())));

  while (connection) {
    const auto request = receive<WorkerRequest>();
    try {
      send_message(parent, encode(answer(**connection, request)));
    } catch (const std::bad_alloc&) {
      send_message(parent, encode(WorkerReply(out_of_memory(setup.memory_mb).error())));
    }
  }
  _exit(1);
}

}  // namespace

void run_worker_if_asked(int argc, char** argv) {
  if (argc == 2 && argv[1] == worker_flag) serve();
  main_serves_workers = true;
}

bool can_start_workers() { return main_serves_workers; }

}  // namespace martlet::db
