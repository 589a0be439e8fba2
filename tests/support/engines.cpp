#include "support/engines.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>

#include "base/text.h"
#include "db/drivers/writer.h"
#include "support/helpers.h"
#include "support/loopback.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

// The script keeps the server up for as long as our end of its standard input is open.
class PostgresServer {
 public:
  PostgresServer() {
    // Another program may take a free port before the server does.
    for (int attempt = 0; attempt < 3; ++attempt) {
      if (start()) return;
      stop();
    }
    throw std::runtime_error("cannot start PostgreSQL");
  }
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer() { stop(); }

  [[nodiscard]] std::string location(const std::string& database) const {
    return cat("postgresql://martlet@127.0.0.1:", port_, '/', database);
  }

 private:
  bool start() {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    line_ = ends[0];
    port_ = cat(free_port());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO})
      posix_spawn_file_actions_adddup2(&actions, ends[1], standard);
    std::string script = source_path("tests/support/postgres_server.sh"), prefix = toolchain_path("test");
    const std::array<char*, 4> arguments{script.data(), prefix.data(), port_.data(), nullptr};
    posix_spawn(&pid_, script.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    std::array<char, 16> ready{};
    return read(line_, ready.data(), ready.size()) > 0;
  }

  void stop() {
    close(line_);
    if (pid_ != 0) waitpid(std::exchange(pid_, 0), nullptr, 0);
  }

  pid_t pid_ = 0;
  int line_ = -1;
  std::string port_;
};

const char* trino_address() { return std::getenv("MARTLET_TEST_TRINO"); }

std::string new_location(Dialect dialect) {
  static const Scratch scratch;
  static std::atomic<int> count;
  const std::string name = cat("test_", getpid(), '_', count++);
  switch (dialect) {
    case Dialect::duckdb: return scratch.path(name + ".duckdb");
    case Dialect::sqlite: return scratch.path(name + ".sqlite");
    case Dialect::postgres: {
      static const PostgresServer server;
      must(must(db::open_writer(server.location("postgres")))->execute("CREATE DATABASE " + name));
      return server.location(name);
    }
    case Dialect::trino:
      if (trino_address() == nullptr) throw std::runtime_error("Trino's tests are run by scripts/test-trino");
      return cat("trino://", trino_address(), "/memory/", name);
  }
  std::unreachable();
}

}  // namespace

std::vector<Dialect> engines() {
  if (trino_address() != nullptr) return {Dialect::trino};
  return {Dialect::duckdb, Dialect::sqlite, Dialect::postgres};
}

std::string make_database(Dialect dialect, const std::vector<TableData>& tables) {
  std::string location = new_location(dialect);
  const auto writer = must(db::open_writer(location));
  for (const TableData& data : tables) {
    db::NewTable table{data.name};
    for (const std::string& column : data.columns) {
      // The type is the last word, so that a name may hold spaces.
      const std::size_t space = column.rfind(' ', column.ends_with(')') ? column.rfind('(') : column.size());
      table.columns.push_back({column.substr(0, space), column.substr(space + 1)});
    }
    must(writer->create(table));
    must(writer->insert(table, data.rows));
  }
  return location;
}

std::string make_database_from_script(Dialect dialect, const std::string& script) {
  std::string location = new_location(dialect);
  const auto writer = must(db::open_writer(location));
  for (std::string_view rest = script; !trim(rest).empty();) {
    const std::string_view statement = rest.substr(0, rest.find(";\n"));
    must(writer->execute(statement));
    rest.remove_prefix(std::min(statement.size() + 2, rest.size()));
  }
  return location;
}

}  // namespace martlet::test
