#include "adjust/front.h"

#include "algebra/cholesky.h"
#include "base/sizes.h"
#include "kernels/kernels.h"

#include <math.h>

enum {
    NUMBERS = FSEL_FRONT_NUMBERS,
    STRETCHES = 30 /* a column's weight comes from those within this part of the spectrum */
};
#define RIDGE 1e-10

double *fsel_front_centred(const fsel_run_t *run, const fsel_front_t *front, size_t cols, const double *rows,
                           fsel_chosen_t chosen)
{
    double *mean = fsel_pool_doubles(run->pool, cols, 1),
           *centred = fsel_pool_doubles(run->pool, front->reads, chosen.count);
    if (!mean || !centred)
        return NULL;
    fsel_chosen_mean(chosen, cols, rows, mean);
    for (size_t k = 0; k < chosen.count; k++) {
        for (size_t place = 0; place < front->reads; place++) {
            const size_t j = fsel_word(front->columns, place);
            centred[k * front->reads + place] = rows[chosen.items[k] * cols + j] - mean[j];
        }
    }
    return centred;
}

/* One of the FSEL_FRONT_TERMS, at each place of the segments. */
static void find_term(const fsel_front_t *front, size_t term, const double *placed, double *out)
{
    for (size_t segment = 0; segment < front->segments; segment++) {
        const size_t start = fsel_front_start(front, segment),
                     length = fsel_front_start(front, segment + 1) - start;
        for (size_t k = 0; k < length; k++) {
            double terms[FSEL_FRONT_TERMS];
            fsel_front_terms(placed + start, length, k, terms);
            out[start + k] = terms[term];
        }
    }
}

void fsel_front_differentiate(const fsel_front_t *front, const double *placed, double *out)
{
    memcpy(out, placed, front->reads * sizeof *out);
    find_term(front, FSEL_SLOPE_TERM, placed, out);
}

void fsel_front_spread(const fsel_front_t *front, size_t term, const double *factors, double *out)
{
    double filters[FSEL_FRONT_WINDOW][FSEL_FRONT_WINDOW]; /* by the place within the window */
    for (size_t k = 0; k < FSEL_FRONT_WINDOW; k++) {
        double unit[FSEL_FRONT_WINDOW] = {0}, terms[FSEL_FRONT_TERMS];
        unit[k] = 1;
        for (size_t within = 0; within < FSEL_FRONT_WINDOW; within++) {
            fsel_front_terms(unit, FSEL_FRONT_WINDOW, within, terms);
            filters[within][k] = terms[term];
        }
    }
    for (size_t segment = 0; segment < front->segments; segment++) {
        const size_t start = fsel_front_start(front, segment), end = fsel_front_start(front, segment + 1);
        for (size_t place = start; place < end; place++) {
            const size_t window = start + fsel_window_start(end - start, FSEL_FRONT_WINDOW, place - start);
            for (size_t k = 0; k < FSEL_FRONT_WINDOW; k++)
                out[window + k] += factors[place] * filters[place - window][k];
        }
    }
}

typedef struct {
    const fsel_front_t *front;
    size_t count, places;
    double *x, *gaps; /* by standard: the new columns, and the master's less those; both centred */
    double *weights, *spare;
    double *design; /* places x (NUMBERS + 1): of one standard, with the target last */
} problem_t;

/* 1 over the local size of the gaps, so that the noisy ends of a spectrum do not decide.
 * @return false if there are no gaps to fit. */
static bool weigh_places(const problem_t *p)
{
    const size_t reach = p->places / STRETCHES;
    double *squares = p->design, mean = 0;
    memset(squares, 0, p->places * sizeof *squares);
    for (size_t k = 0; k < p->count; k++) {
        find_term(p->front, FSEL_SLOPE_TERM, p->gaps + k * p->front->reads, p->spare);
        for (size_t j = 0; j < p->places; j++)
            squares[j] += p->spare[j] * p->spare[j];
    }
    for (size_t j = 0; j < p->places; j++) {
        p->weights[j] = 0;
        for (size_t near = j; near <= j + 2 * reach; near++)
            p->weights[j] += squares[fsel_min(near - fsel_min(near, reach), p->places - 1)];
        mean += p->weights[j] / (double)p->places;
    }
    for (size_t j = 0; j < p->places; j++)
        p->weights[j] = 1 / sqrt(p->weights[j] + 1e-6 * mean);
    return 1e-6 * mean > 0;
}

/* Derivatives are fitted, or the baselines that change with each refill of the cell would decide. */
static void fill_design(const problem_t *p, size_t k)
{
    for (size_t term = 0; term < FSEL_FRONT_TERMS; term++) {
        find_term(p->front, term, p->x + k * p->front->reads, p->spare);
        for (size_t power = 0; power < FSEL_FRONT_POWERS; power++) {
            find_term(p->front, FSEL_SLOPE_TERM, p->spare,
                      p->design + (term * FSEL_FRONT_POWERS + power) * p->places);
            for (size_t j = 0; j < p->places; j++)
                p->spare[j] *= fsel_front_position(p->front, j);
        }
    }
    find_term(p->front, FSEL_SLOPE_TERM, p->gaps + k * p->front->reads, p->design + NUMBERS * p->places);
    for (double *column = p->design; column <= p->design + NUMBERS * p->places; column += p->places)
        fsel_multiply(p->places, column, p->weights, column);
}

static fsel_status_t fit_parabolas(const fsel_run_t *run, const problem_t *p, double *parabolas)
{
    double products[NUMBERS + 1][NUMBERS] = {{0}}, scales[NUMBERS];
    fsel_cholesky_t factor = fsel_cholesky_make(NUMBERS, run->pool);
    if (run->pool->failed)
        return fsel_no_memory(run, "the front");
    for (size_t k = 0; k < p->count; k++) {
        fill_design(p, k);
        for (size_t a = 0; a <= NUMBERS; a++)
            for (size_t b = 0; b <= a && b < NUMBERS; b++)
                products[a][b] += fsel_dot(p->places, p->design + a * p->places, p->design + b * p->places);
    }
    for (size_t a = 0; a < NUMBERS; a++) {
        scales[a] = products[a][a] > 0 ? 1 / sqrt(products[a][a]) : 0;
        parabolas[a] = scales[a] * products[NUMBERS][a];
        for (size_t b = 0; b <= a; b++)
            factor.lower[a + b * factor.ld] = scales[a] * products[a][b] * scales[b];
    }
    FSEL_TRY(fsel_cholesky_factor(run, &factor, NUMBERS, RIDGE, FSEL_LEAST_PIVOT));
    fsel_cholesky_solve(&factor, 1, parabolas, NUMBERS);
    fsel_multiply(NUMBERS, parabolas, scales, parabolas);
    return FSEL_OK;
}

/* The slope of the gap on the new value, shrunk to 0 by the share of its square that chance would give. */
static double fit_gain(const problem_t *p, size_t place)
{
    double xx = 0, xg = 0, gg = 0;
    for (size_t at = place; at < p->count * p->front->reads; at += p->front->reads) {
        xx += p->x[at] * p->x[at];
        xg += p->x[at] * p->gaps[at];
        gg += p->gaps[at] * p->gaps[at];
    }
    const double slope = xx > 0 ? xg / xx : 0, explained = slope * xg;
    return explained > 0 ? slope * fmax(0, 1 - (gg - explained) / (double)(p->count - 2) / explained) : 0;
}

fsel_status_t fsel_front_fit(const fsel_run_t *run, const fsel_standards_t *standards, size_t cols,
                             fsel_chosen_t chosen, double *parabolas, double *gains)
{
    const fsel_front_t *front = &standards->front;
    problem_t p = {front, chosen.count, fsel_front_start(front, front->segments),
                   .x = fsel_front_centred(run, front, cols, standards->x, chosen),
                   .gaps = fsel_front_centred(run, front, cols, standards->master, chosen)};
    p.design = fsel_pool_doubles(run->pool, p.places, NUMBERS + 3);
    if (!p.x || !p.gaps || !p.design)
        return fsel_no_memory(run, "the front");
    p.weights = p.design + (NUMBERS + 1) * p.places;
    p.spare = p.weights + p.places;
    fsel_axpy(chosen.count * front->reads, -1, p.x, p.gaps);
    for (size_t place = p.places; place < front->reads; place++)
        gains[place - p.places] = fit_gain(&p, place);
    return weigh_places(&p) ? fit_parabolas(run, &p, parabolas) : FSEL_OK;
}
