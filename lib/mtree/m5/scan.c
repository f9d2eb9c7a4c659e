#include "mtree/m5/scan.h"

#include "base/sizes.h"
#include "task/table.h"

#include <math.h>

/* A side's squared cost below this share of its node's is rounding, which a root would magnify. */
#define NO_SPREAD 1e-12
#define LINE_RIDGE 1e-8
enum {
    STRIDE = 16,
    LEAST_STRIDDEN = 128,
    CACHED_ROWS = 32768, /* a larger node's y is fetched ahead */
    AHEAD = 64
};

static bool may_cut(const fsel_m5_scan_t *s, size_t left)
{
    return left >= FSEL_M5_LEAST_LEAF &&
           fsel_m5_x_at(s, left) - fsel_m5_x_at(s, left - 1) > FSEL_M5_LEAST_GAP;
}

static inline double positive(double value)
{
    return value > 0 ? value : 0;
}

typedef struct {
    double rows, sum, squares;
} spread_t;

static inline spread_t add_value(spread_t spread, double y)
{
    return (spread_t){spread.rows + 1, spread.sum + y, spread.squares + y * y};
}

/* The square of rows x sd. */
static inline double squared_cost(spread_t side)
{
    return side.rows * side.squares - side.sum * side.sum;
}

static inline double squared_cost_of_rest(const fsel_m5_scan_t *s, spread_t left)
{
    return squared_cost(
        (spread_t){(double)s->count - left.rows, s->sum - left.sum, s->squares - left.squares});
}

/* Whether sqrt(a) + sqrt(b) < limit. Squaring twice spares the roots. */
static inline bool roots_below(double a, double b, double limit)
{
    const double room = limit * limit - a - b;
    return 4 * a * b < room * fabs(room) && room > 0;
}

/* Minimises the sum of rows x sd. A side's cost only grows with its rows, so the left side at the start of
 * a stride and the right side at its end bound every cut in it, and most strides are passed over. */
void fsel_m5_scan_deviations(const fsel_m5_scan_t *s, fsel_m5_cut_t *best)
{
    const size_t last = s->count - FSEL_M5_LEAST_LEAF;
    const double rounding = NO_SPREAD * (double)s->count * s->squares;
    spread_t low = {0};
    for (size_t left = 0; left < last;) {
        const size_t end = fsel_min(left + STRIDE, last);
        if (s->count > CACHED_ROWS && end + AHEAD <= s->count)
            for (size_t i = left; i < end; i++)
                fsel_prefetch_near(s->y + s->rows[i + AHEAD]);
        if (s->count >= LEAST_STRIDDEN) {
            spread_t ahead = low;
            for (size_t i = left; i < end; i++)
                ahead = add_value(ahead, s->y[s->rows[i]] - s->mean);
            if (!roots_below(squared_cost(low), squared_cost_of_rest(s, ahead), best->to_beat)) {
                low = ahead;
                left = end;
            }
        }
        while (left < end) {
            low = add_value(low, s->y[s->rows[left++]] - s->mean);
            const double a = squared_cost(low), b = squared_cost_of_rest(s, low);
            if (!roots_below(a, b, best->to_beat) || !may_cut(s, left))
                continue;
            const double cost = sqrt(a > rounding ? a : rounding) + sqrt(b > rounding ? b : rounding);
            if (cost < best->to_beat)
                *best = (fsel_m5_cut_t){s->column, left, cost * (1 - FSEL_TIE)};
        }
    }
}

typedef struct {
    double rows, x, xx, y, xy;
} line_t;

static void add_point(line_t *line, double x, double y)
{
    *line = (line_t){line->rows + 1, line->x + x, line->xx + x * x, line->y + y, line->xy + x * y};
}

/* The sum of squares that an intercept and a slope explain. */
static double line_gain(line_t line)
{
    const double spread = positive(line.rows * line.xx - line.x * line.x) + line.rows * LINE_RIDGE;
    const double covariance = line.rows * line.xy - line.x * line.y;
    return (line.y * line.y * spread + covariance * covariance) / (line.rows * spread);
}

/* Minimises what two lines leave unexplained. */
void fsel_m5_scan_lines(const fsel_m5_scan_t *s, fsel_m5_cut_t *best)
{
    const double middle = fsel_m5_x_at(s, s->count / 2);
    line_t all = {0}, low = {0};
    for (size_t i = 0; i < s->count; i++)
        add_point(&all, s->spare[i] = fsel_m5_x_at(s, i) - middle, s->y[s->rows[i]] - s->mean);
    for (size_t left = 1; left + FSEL_M5_LEAST_LEAF <= s->count; left++) {
        add_point(&low, s->spare[left - 1], s->y[s->rows[left - 1]] - s->mean);
        const line_t high = {all.rows - low.rows, all.x - low.x, all.xx - low.xx, all.y - low.y,
                             all.xy - low.xy};
        const double unexplained = s->squares - line_gain(low) - line_gain(high);
        if (unexplained < best->to_beat && may_cut(s, left))
            *best = (fsel_m5_cut_t){s->column, left, unexplained - FSEL_TIE * s->squares};
    }
}
