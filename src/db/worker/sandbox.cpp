// Landlock decides which files can be opened, and seccomp which system calls can be made. Neither needs privileges.
#include "db/worker/sandbox.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>

#include "base/text.h"
#include "platform/files.h"

namespace martlet::db {
namespace {

// The kernel's interface, which is newer than the headers that we build against.
namespace landlock {
constexpr long create_ruleset = 444, add_rule = 445, restrict_self = 446;
constexpr unsigned ask_version = 1, path_beneath = 1;
constexpr std::uint64_t write_file = 1U << 1, read_file = 1U << 2, read_folder = 1U << 3, remove_folder = 1U << 4,
                        remove_file = 1U << 5, make_folder = 1U << 7, make_file = 1U << 8, truncate = 1U << 14;

struct [[gnu::packed]] Rule {
  std::uint64_t allowed;
  std::int32_t descriptor;
};

// Whatever a ruleset does not name stays allowed, and each version knows more rights.
std::uint64_t all_rights(long version) { return (1U << (version >= 3 ? 15 : version == 2 ? 14 : 13)) - 1; }
}  // namespace landlock

constexpr std::string_view plain_calls =
    "read readv pread64 preadv write writev pwrite64 pwritev lseek close fsync fdatasync ftruncate fallocate "
    "fadvise64 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getcwd "
    "getdents64 mkdir mkdirat rmdir unlink unlinkat "
    "brk mmap munmap mremap mprotect madvise membarrier "
    "futex set_robust_list rseq sched_yield sched_getaffinity getcpu exit exit_group restart_syscall "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack "
    "clock_gettime clock_getres gettimeofday time nanosleep clock_nanosleep "
    "getpid gettid getuid geteuid getgid getegid getrandom getrusage sysinfo uname poll ppoll sendto recvfrom";

std::unexpected<Error> cannot_confine(std::string_view mechanism, int error) {
  return fail(ErrorKind::database, cat("cannot confine the database engine, as this system refuses ", mechanism, " (",
                                       std::strerror(error), "); --no-sandbox runs it unconfined"));
}

bool allow_path(int ruleset, const std::string& path, std::uint64_t rights) {
  const landlock::Rule rule{rights, ::open(path.c_str(), O_PATH | O_CLOEXEC)};
  if (rule.descriptor < 0) return true;
  const bool added = syscall(landlock::add_rule, ruleset, landlock::path_beneath, &rule, 0) == 0;
  close(rule.descriptor);
  return added;
}

Status restrict_files(const std::vector<std::string>& readable, const std::string& writable_folder) {
  const long version = syscall(landlock::create_ruleset, nullptr, 0, landlock::ask_version);
  if (version < 0) return cannot_confine("Landlock", errno);
  const std::uint64_t all = landlock::all_rights(version);
  const auto ruleset = static_cast<int>(syscall(landlock::create_ruleset, &all, sizeof all, 0));
  const std::uint64_t spill = landlock::read_file | landlock::read_folder | landlock::write_file | landlock::truncate |
                              landlock::make_file | landlock::make_folder | landlock::remove_file |
                              landlock::remove_folder;
  bool done = ruleset >= 0 && allow_path(ruleset, writable_folder, spill & all);
  for (const std::string& path : readable) {
    done = done && allow_path(ruleset, path, landlock::read_file | (is_folder(path) ? landlock::read_folder : 0));
  }
  if (!done || syscall(landlock::restrict_self, ruleset, 0) != 0) return cannot_confine("Landlock", errno);
  close(ruleset);
  return {};
}

Status restrict_calls() {
  // "No such call" makes the C library fall back on an older one, as from clone3, whose flags a filter cannot see.
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), seccomp_release);
  if (!filter) return cannot_confine("seccomp", ENOSYS);
  const auto allow = [&](const std::string& name, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    // A rule that cannot be added, for a call that this processor lacks, only leaves the call refused.
    seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name.c_str()), conditions.size(),
                           conditions.begin());
  };
  for (const std::string& name : split(plain_calls, ' ')) allow(name);
  allow("clone", {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}});
  allow("tgkill", {{0, SCMP_CMP_EQ, static_cast<scmp_datum_t>(getpid())}});
  for (const scmp_datum_t command : {F_GETFD, F_SETFD, F_GETFL, F_GETLK, F_SETLK, F_SETLKW}) {
    allow("fcntl", {{1, SCMP_CMP_EQ, command}});
  }
  // Before its third version, Landlock lets a file that is opened only for reading be truncated.
  allow("openat", {{2, SCMP_CMP_MASKED_EQ, O_TRUNC, 0}});
  for (const scmp_datum_t mode : {O_WRONLY, O_RDWR}) allow("openat", {{2, SCMP_CMP_MASKED_EQ, O_ACCMODE, mode}});
  if (const int error = seccomp_load(filter.get()); error != 0) return cannot_confine("seccomp", -error);
  return {};
}

void lower_limit(int resource, std::int64_t megabytes) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, static_cast<rlim_t>(megabytes) << 20);
  setrlimit(resource, &limit);
}

}  // namespace

void cap_resources(std::int64_t memory_mb, std::int64_t file_mb) {
  // The kernel counts address space, of which allocators and thread stacks reserve far more than they use. So this is
  // the backstop, and the parent holds the worker to the limit itself.
  constexpr std::int64_t reserved_mb = 512, reserved_mb_per_processor = 64;
  lower_limit(RLIMIT_DATA, 2 * memory_mb + reserved_mb + reserved_mb_per_processor * sysconf(_SC_NPROCESSORS_ONLN));
  lower_limit(RLIMIT_FSIZE, file_mb);
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  lower_limit(RLIMIT_CORE, 0);
}

Status confine(const std::vector<std::string>& readable, const std::string& writable_folder) {
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return cannot_confine("to give up privileges", errno);
  TRY(restrict_files(readable, writable_folder));
  return restrict_calls();
}

}  // namespace martlet::db
