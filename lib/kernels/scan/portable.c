#define LANES 4
#include "kernels/scan/loop.h"

static void deal(const fsel_deal_t *d)
{
    deal_rest(d, 0, 0, d->count - d->above);
}

const fsel_scan_kernels_t fsel_scan_portable = {scan, deal};
