// The real program, serving on a free loopback port. Failures throw.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "platform/files.h"

namespace martlet::test {

class ServerProcess {
 public:
  // Adds --port 0, and returns once the server has printed its address.
  explicit ServerProcess(std::vector<std::string> command);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string errors() const;          // its standard error so far
  [[nodiscard]] std::vector<pid_t> workers() const;  // its children
  [[nodiscard]] double resident_mb() const;
  [[nodiscard]] double workers_resident_mb() const;
  [[nodiscard]] std::size_t open_descriptors() const;

  void signal(int number) const;
  int wait();  // its exit status, or 128 plus the signal that ended it

 private:
  TemporaryFolder folder_;
  pid_t pid_ = 0;
  int port_ = 0;
};

}  // namespace martlet::test
