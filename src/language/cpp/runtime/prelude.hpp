// Read before every file of a student's. It includes nothing of the standard library, and its names
// are prefixed or in `fairmark`, so it changes neither what compiles nor which overload a call means.

#pragma GCC system_header

#include "fairmark.h"

#if __cplusplus >= 201103L
#include "forms.hpp"

#include "results.hpp"

#include "arguments.hpp"

#include "calls.hpp"
#include "probes.hpp"

// Written for each library: makes the call, or takes the steps, that has this number.
void fairmark_run(fairmark_whole number, const fairmark_json *arguments);

void fairmark_begin_step();
void fairmark_end_step();
// Ends the step with the exception that is being handled.
void fairmark_step_threw();
#endif
