// The prompt, on libedit. History is never written to disk, as questions may name people.
#include "cli/prompt.h"

#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <memory>

namespace martlet::cli {

Prompt::Prompt() : at_terminal_(isatty(STDIN_FILENO) == 1 && isatty(STDERR_FILENO) == 1) {
  if (!at_terminal_) return;
  std::setlocale(LC_CTYPE, "");  // libedit drops letters that the locale does not have
  // The terminal library that ships with the program knows only one of the places where systems keep these.
  setenv("TERMINFO_DIRS", "/etc/terminfo:/lib/terminfo:/usr/share/terminfo:", 0);
  rl_outstream = stderr;
  rl_inhibit_completion = 1;
}

Result<std::optional<InputLine>> Prompt::next() {
  if (!at_terminal_) return pipe_.next();
  const std::unique_ptr<char, decltype(&std::free)> line(readline("> "), &std::free);
  if (interrupted()) return fail(ErrorKind::cancelled, "interrupted");
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return InputLine{line.get()};
}

}  // namespace martlet::cli
