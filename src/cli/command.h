// A command as data, so that only main's parser has to compile the command-line library.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace martlet::cli {

enum class Exit : std::uint8_t {
  done = 0,
  declined = 1,  // refused, asked back, or a check or gate not met
  bad_call = 2,  // or a bad file
  failed = 3,    // the database or the model
  interrupted = 130,
};

struct Option {
  std::string names;  // "--mart", "-o,--output"; without a dash, a positional
  std::string value;  // what help calls its value; empty for a switch
  std::string help;
  std::vector<std::string> choices;
  bool required = false;
  bool repeats = false;
};

// What was given, by each option's last name: "--output", "question".
struct Arguments {
  std::map<std::string, std::vector<std::string>> given;

  [[nodiscard]] bool has(const std::string& name) const { return given.contains(name); }
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  // Nothing if it was not given; an error if it is no number or is out of range.
  [[nodiscard]] Result<std::optional<std::int64_t>> integer(const std::string& name, std::int64_t least) const;
  [[nodiscard]] Result<std::optional<double>> number(const std::string& name, double least, double most) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  // An error is printed as one line, and its kind decides the exit status.
  Result<Exit> (*run)(const Arguments&) = nullptr;
};

// Each command's file holds one of these, and so adds itself to the program.
struct Registration {
  // Help lists commands by `rank`, lowest first.
  Registration(int rank, Command (*describe)());
};
std::vector<Command> commands();

}  // namespace martlet::cli
