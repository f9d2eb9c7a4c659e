/* The library's failures and version, in the command's words. */
#ifndef TOOLS_STATUS_H
#define TOOLS_STATUS_H

#include <fsel/core.h>

/* The library's message, with each option called by its flag. */
const char *explain(const fsel_error_t *error);

/* Unless the status is FSEL_OK, fails with the exit code that suits it. `task` opens the message. */
void check(fsel_status_t status, const fsel_error_t *error, const char *task);

/* "fsel 1.1.0". */
const char *describe_version(void);

#endif
