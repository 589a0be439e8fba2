// Is included before every file. Emscripten's libc++ wraps the iterators of arrays and string views, which the core
// takes for pointers, as libstdc++ has them. None of them crosses into the compiled part of the library.
#pragma once

#include <version>

#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW
