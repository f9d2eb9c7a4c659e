/* An instrument's firmware: it links only libfsel-predict, and uses no heap and no stdio. It plays out a life
 * of readings, updates, restarts and a new lamp, and returns the number of the first step that went wrong. */
#include "store.h"

#include <math.h>
#include <string.h>

/* These are from calibrate.c. A real instrument would receive all but the factory's over its link. */
#include "adjusted.inc"
#include "factory.inc"
#include "update.inc"

static slot_t flash[2];
static package_t received;
static store_t store;
static bool has_new_lamp;

static bool boot(void)
{
    const fsel_model_t *factory;
    if (!factory_self_test(&factory, store.scratch, sizeof store.scratch))
        return false;
    store_boot(&store, flash, factory);
    return true;
}

static package_t *receive(const unsigned char *bytes, size_t size, const double *sample,
                          const fsel_reading_t *expected)
{
    memcpy(received.bytes, bytes, size);
    memcpy(received.sample, sample, sizeof received.sample);
    received.expected = *expected;
    return &received;
}

static package_t *receive_update(void)
{
    return receive(update_bytes, sizeof update_bytes, update_sample, update_expected);
}

static bool runs(const unsigned char *bytes, size_t size)
{
    size_t own;
    const void *running = fsel_model_bytes(store.model, &own);
    return own == size && memcmp(running, bytes, size) == 0;
}

static bool measures_water_and_notices_dirt(void)
{
    double spectrum[SENSOR_CHANNELS];
    fsel_reading_t clean, dirty;
    if (has_new_lamp)
        sense_with_new_lamp(9, 3, spectrum);
    else
        sense(9, 3, spectrum);
    if (store_read(&store, spectrum, &clean) != FSEL_OK)
        return false;
    spectrum[7] += 1;
    if (store_read(&store, spectrum, &dirty) != FSEL_OK)
        return false;
    return clean.flags == 0 && fabs(clean.value - 9) < 0.1 &&
           (dirty.flags & (FSEL_FLAG_DISTANCE | FSEL_FLAG_RESIDUAL));
}

int main(void)
{
    if (!boot() || !measures_water_and_notices_dirt())
        return 1;

    receive_update()->bytes[500] ^= 1; /* damaged on the way */
    if (store_install(&store, &received))
        return 2;
    receive_update()->expected.value += 1e-9; /* whole, but not the model that was tested */
    if (store_install(&store, &received) || !boot() || !runs(factory_bytes, sizeof factory_bytes))
        return 3;

    if (!store_install(&store, receive_update()) || !measures_water_and_notices_dirt())
        return 4;
    memcpy(flash[1].package.bytes, factory_bytes, 100); /* the power fails during the next update */
    if (!boot() || !runs(update_bytes, sizeof update_bytes))
        return 5;

    flash[0].package.bytes[500] ^= 1; /* years later, a cell of flash decays */
    if (!boot() || !runs(factory_bytes, sizeof factory_bytes))
        return 6;

    /* The old model is wrong now, and one that was adjusted from ten standards is right. */
    has_new_lamp = true;
    if (measures_water_and_notices_dirt())
        return 7;
    receive(adjusted_bytes, sizeof adjusted_bytes, adjusted_sample, adjusted_expected);
    return store_install(&store, &received) && measures_water_and_notices_dirt() ? 0 : 8;
}
