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
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "support/helpers.h"
#include "support/loopback.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

// The script keeps the server up for as long as our end of its standard input is open.
class Server {
 public:
  Server(std::string script, std::string prefix) : script_(std::move(script)), prefix_(std::move(prefix)) {
    // Another program may take a free port before the server does.
    for (int attempt = 0; attempt < 3; ++attempt) {
      if (start()) return;
      stop();
    }
    throw std::runtime_error("cannot start a server with " + script_);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { stop(); }

  [[nodiscard]] const std::string& port() const { return port_; }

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
    std::string script = source_path("tests/support/" + script_), prefix = toolchain_path(prefix_);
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

  std::string script_;
  std::string prefix_;
  pid_t pid_ = 0;
  int line_ = -1;
  std::string port_;
};

const char* trino_address() { return std::getenv("MARTLET_TEST_TRINO"); }

std::string postgres_server() {
  static const Server server("postgres_server.sh", "test");
  return cat("postgresql://martlet@127.0.0.1:", server.port(), '/');
}

std::string mysql_server() {
  static const Server server("mysql_server.sh", "mysql");
  setenv("MARTLET_PASSWORD", "open%20sesame", 0);  // for the mart files that are written for it
  return cat("mysql://martlet:open%20sesame@127.0.0.1:", server.port(), '/');
}

std::string new_location(Dialect dialect) {
  static const Scratch scratch;
  static std::atomic<int> count;
  const std::string name = cat("test_", getpid(), '_', count++);
  if (dialect == dialects::duckdb) return scratch.path(name + ".duckdb");
  if (dialect == dialects::sqlite) return scratch.path(name + ".sqlite");
  if (dialect == dialects::trino) {
    if (trino_address() == nullptr) throw std::runtime_error("Trino's tests are run by scripts/test-trino");
    return cat("trino://", trino_address(), "/memory/", name);
  }
  const std::string server = dialect == dialects::mysql ? mysql_server() : postgres_server();
  must(must(db::open_writer(server + (dialect == dialects::mysql ? "mysql" : "postgres")))
           ->execute("CREATE DATABASE " + name));
  return server + name;
}

}  // namespace

std::vector<Dialect> engines() {
  if (trino_address() != nullptr) return {dialects::trino};
  if (is_mariadb()) return {dialects::mysql};
  return {dialects::duckdb, dialects::sqlite, dialects::postgres, dialects::mysql};
}

bool is_mariadb() { return std::getenv("MARTLET_TEST_MARIADB") != nullptr; }

std::string mysql_authority() { return toolchain_path("mysql/tls/certificate.pem"); }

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
