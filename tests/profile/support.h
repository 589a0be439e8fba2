// What the profile tests share.
#pragma once

#include <string>

#include "loading/mart.h"
#include "profile/init.h"
#include "support/helpers.h"

namespace martlet::profile {

// Runs init, saves the file where the options say, and loads it from there.
struct Written {
  Initialized made;
  mart::Loaded loaded;
};
Written write_mart(const InitOptions& options);

// Writes each part of a case whose name starts with `prefix` and has a dot, without the prefix, into `folder`.
void write_parts(const test::Case& example, const std::string& prefix, test::Scratch& scratch,
                 const std::string& folder);
std::string part_of(const test::Case& example, const std::string& name);  // empty if it has none
// Each line of the part "has" must be in the text, and no line of "lacks".
void expect_text(const test::Case& example, const std::string& text);
void expect_valid(const mart::Loaded& loaded);

}  // namespace martlet::profile
