// The engine that needs no model: it reads English into a BoundQuestion, and answers only if every word found a place.
#pragma once

#include <cstddef>
#include <memory>

#include "tools/answer.h"

namespace martlet::rules {

// A longer question is refused unread.
inline constexpr std::size_t max_question_bytes = 4096;

class Reader;

// The caller's reader, which is made once and kept in the session. The pointer keeps both alive. Safe from any thread.
std::shared_ptr<Reader> reader_of(const std::shared_ptr<tools::Session>& session);

std::unique_ptr<tools::Engine> make_engine();

}  // namespace martlet::rules
