// Threads for work that may block for long. There are as many as have ever been busy at once.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace martlet::server {

// Its end waits for the work under way.
class HandlerThreads {
 public:
  ~HandlerThreads();
  // False where the system gives no more threads. `then` is called once the thread is free for other work.
  bool start(std::function<void()> work, std::function<void()> then);

 private:
  struct Worker {
    std::function<void()> work;
    std::function<void()> then;
    std::condition_variable wake;
    std::jthread thread;
  };
  void serve(Worker& worker);

  std::mutex mutex_;
  bool ending_ = false;
  std::vector<Worker*> idle_;  // the warmest last
  std::list<Worker> workers_;
};

}  // namespace martlet::server
