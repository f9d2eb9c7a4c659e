/* Each scheme, with its guards, against refits by NIPALS. */
#include "pls/solver.h"
#include "support/inside.h"
#include "support/nipals.h"

typedef struct {
    table_t table;
    size_t folds, components;
} case_t;

enum {
    TALL,
    WIDE,
    RESPONSES,
    SEVERAL_RESPONSES,
    MANY_RESPONSES,
    LEAVE_ONE_OUT,
    WEIGHTS,
    OFFSET,
    TINY,
    CONSTANT_IN_A_FOLD,
    WILD_CELL,
    WILD_RESPONSE,
    HEAVY_ROW,
    TECATOR,
    CASES
};

static void spoil(int which, table_t *table)
{
    const size_t n = table->rows;
    if (which == WEIGHTS || which == HEAVY_ROW)
        table->weights = test_doubles(n);
    for (size_t i = 0; table->weights && i < n; i++)
        table->weights[i] = which == HEAVY_ROW && i == 4 ? 1e6 : 0.5 + (double)(i % 4);
    for (size_t k = 0; k < n * table->cols; k++)
        table->x[k] = which == OFFSET ? table->x[k] + 1e8 : which == TINY ? table->x[k] * 1e-8 : table->x[k];
    for (size_t i = 0; which == CONSTANT_IN_A_FOLD && i < n; i++) {
        column_of(table, 0)[i] = 0.125;
        column_of(table, 1)[i] = i == 7;
    }
    if (which == WILD_CELL)
        column_of(table, 5)[0] = 1e8;
    if (which == WILD_RESPONSE)
        table->y[3] = 1e12;
}

static case_t make_case(int which)
{
    switch (which) {
    case TALL:
        return (case_t){spectra_table(150, 21, 1, 1), 5, 12};
    case WIDE:
        return (case_t){spectra_table(27, 130, 1, 2), 10, 12};
    case RESPONSES:
        return (case_t){spectra_table(90, 19, 3, 3), 4, 10};
    case SEVERAL_RESPONSES:
        return (case_t){spectra_table(60, 40, 6, 6), 7, 14};
    case MANY_RESPONSES:
        return (case_t){spectra_table(30, 19, 35, 3), 3, 8};
    case LEAVE_ONE_OUT:
        return (case_t){spectra_table(41, 33, 2, 4), 41, 6};
    case TECATOR: /* so ill-conditioned that the Gram forms must give way */
        return (case_t){tecator_table(), 3, 25};
    default: {
        case_t spoilt = {spectra_table(50, 23, 1, 5), 5, 6};
        spoil(which, &spoilt.table);
        return spoilt;
    }
    }
}

static void expect_held_out(int which, const case_t *c, const fsel_pls_curves_t *curves,
                            const reference_t *expected)
{
    const size_t n = c->table.rows, m = c->table.responses;
    double *predicted = test_doubles(n * m);
    for (size_t a = 0; a <= c->components; a++) {
        const double *reference = expected->predictions + a * n * m;
        fsel_pls_held_out(curves, a, predicted);
        expect_close(predicted, reference, n * m, 2e-8);
        for (size_t r = 0; r < m; r++) {
            double press = 0;
            for (size_t i = 0; i < n; i++)
                press += (c->table.weights ? c->table.weights[i] : 1) *
                         pow(c->table.y[i + r * n] - reference[i + r * n], 2);
            expect_close((double[]){fsel_pls_press(curves, a, r)}, &press, 1, 1e-7);
        }
    }
    /* A wild row must not hide the others behind a tolerance that is relative to it. */
    for (size_t i = 0; which == WILD_CELL && i < n; i++)
        expect_close(&predicted[i], &expected->predictions[i + c->components * n], 1, 1e-5);
}

TEST_EACH(every_scheme_cross_validates_as_refits_do, 2 * CASES)
{
    const case_t c = make_case(_i / 2);
    const bool scaled = _i % 2;
    fsel_pool_t pool = {0};
    fsel_folds_t folds;
    ck_assert(fsel_folds_draw(&(fsel_strata_t){.rows = c.table.rows, .groups = c.table.rows}, c.folds,
                              (fsel_random_t){1}, &pool, &folds));
    const reference_t expected = nipals_by_fold(&c.table, folds.fold_of, folds.count, scaled, c.components);
    const fsel_run_t run = test_run(1, NULL);
    for (int scheme = FSEL_PLS_FASTEST; scheme <= FSEL_PLS_TALL; scheme++) {
        for (int fold_by_fold = 0; fold_by_fold < 2; fold_by_fold++) {
            fsel_pls_curves_t curves;
            ck_assert(fsel_pls_curves_make(&folds, c.table.responses, c.components, true, &pool, &curves));
            for (size_t f = 0; f < (fold_by_fold ? folds.count : 1); f++) {
                const fsel_fold_t fold = {.table = inner_table(&c.table),
                                          .folds = &folds,
                                          .index = fold_by_fold ? f : FSEL_ALL_ROWS};
                fsel_pls_system_t system;
                expect_ok(fsel_pls_system_make(&run, &fold, FSEL_CENTRED, &system));
                system.scheme = (fsel_pls_scheme_t)scheme;
                expect_ok(fsel_pls_cross_validate(&run, &system, scaled, &curves));
                fsel_pls_system_release(&system);
            }
            expect_held_out(_i / 2, &c, &curves, &expected);
        }
    }
    fsel_pool_release(&pool);
}

/* With several responses, a component's sign is arbitrary. */
static void expect_close_but_for_sign(const double *actual, const double *expected, size_t count, double sign)
{
    double *turned = test_doubles(count);
    for (size_t i = 0; i < count; i++)
        turned[i] = sign * expected[i];
    expect_close(actual, turned, count, 1e-6);
}

TEST_EACH(every_scheme_solves_as_nipals_does, 4 * CASES)
{
    const case_t c = make_case(_i / 2 % CASES);
    const size_t n = c.table.rows, p = c.table.cols, m = c.table.responses;
    const fsel_pls_request_t request = {.scaled = _i % 2, .components = c.components, .loadings = true};
    const reference_t expected = nipals(&c.table, NULL, request.scaled, c.components);
    const fsel_run_t run = test_run(1, NULL);
    for (int scheme = FSEL_PLS_FASTEST; scheme <= FSEL_PLS_TALL; scheme++) {
        fsel_pls_system_t system;
        fsel_pls_solution_t s;
        const fsel_fold_t fold = {.table = inner_table(&c.table)};
        expect_ok(
            fsel_pls_system_make(&run, &fold, _i >= 2 * CASES ? FSEL_MOMENTS_ONLY : FSEL_CENTRED, &system));
        system.scheme = (fsel_pls_scheme_t)scheme;
        expect_ok(fsel_pls_solve(&run, &system, &request, &system.pool, &s));
        ck_assert_uint_eq(s.components, c.components);
        for (size_t a = 0; a < c.components; a++) {
            const double sign = m > 1 && s.y_loadings[a * m] * expected.y_loadings[a * m] < 0 ? -1 : 1;
            expect_close_but_for_sign(s.weights + a * p, expected.weights + a * p, p, sign);
            expect_close_but_for_sign(s.loadings + a * p, expected.loadings + a * p, p, sign);
            expect_close_but_for_sign(s.y_loadings + a * m, expected.y_loadings + a * m, m, sign);
        }
        double *slopes = test_doubles(p * m), *fitted = test_doubles(n * m);
        fsel_pls_slopes(&s, c.components - 1, slopes);
        for (size_t k = 0; k < n * m; k++) {
            fitted[k] = s.y_mean[k / n];
            for (size_t j = 0; j < p; j++)
                fitted[k] += (column_of(&c.table, j)[k % n] - s.centre[j]) * slopes[j + k / n * p];
        }
        expect_close(fitted, expected.predictions + (c.components - 1) * n * m, n * m,
                     _i / 2 % CASES == OFFSET ? 1e-6 : 1e-8);
        fsel_pls_system_release(&system);
    }
}

TEST(the_direct_scheme_adds_up_its_slabs_alike_on_any_threads)
{
    const table_t table = noise_table(9, 70001, 2, 6);
    const reference_t expected = nipals(&table, NULL, false, 2);
    fsel_pls_system_t system;
    fsel_pls_solution_t solutions[2];
    const fsel_run_t runs[] = {test_run(1, NULL), test_run(3, NULL)};
    expect_ok(
        fsel_pls_system_make(runs, &(fsel_fold_t){.table = inner_table(&table)}, FSEL_CENTRED, &system));
    system.scheme = FSEL_PLS_DIRECT;
    for (size_t k = 0; k < 2; k++)
        expect_ok(fsel_pls_solve(&runs[k], &system, &(fsel_pls_request_t){.components = 2}, &system.pool,
                                 &solutions[k]));
    const double *second = solutions[0].weights + table.cols;
    expect_close_but_for_sign(second, expected.weights + table.cols, table.cols,
                              copysign(1, second[0] * expected.weights[table.cols]));
    expect_same_bits(solutions[1].weights, solutions[0].weights, 2 * table.cols);
    fsel_pls_system_release(&system);
}

TEST_EACH(every_scheme_stops_at_the_rank, 48)
{
    const size_t rank = 2 + (size_t)_i % 5, rows = _i % 2 ? 60 : 20, cols = 40;
    const table_t left = noise_table(rows, rank, 1, (uint64_t)_i),
                  right = noise_table(rank, cols, 1, 99 + (uint64_t)_i);
    table_t table = noise_table(rows, cols, _i < 24 ? 1 : 35, 7);
    for (size_t k = 0; k < rows * cols; k++) {
        table.x[k] = _i % 3 ? 0 : 1e8;
        for (size_t a = 0; a < rank; a++)
            table.x[k] += column_of(&left, a)[k % rows] * column_of(&right, k / rows)[a];
    }
    const fsel_run_t run = test_run(1, NULL);
    for (int scheme = FSEL_PLS_FASTEST; scheme <= FSEL_PLS_TALL; scheme++) {
        fsel_pls_system_t system;
        fsel_pls_solution_t solution;
        expect_ok(
            fsel_pls_system_make(&run, &(fsel_fold_t){.table = inner_table(&table)}, FSEL_CENTRED, &system));
        system.scheme = (fsel_pls_scheme_t)scheme;
        expect_ok(fsel_pls_solve(&run, &system, &(fsel_pls_request_t){.scaled = _i % 4 < 2, .components = 15},
                                 &system.pool, &solution));
        ck_assert_uint_eq(solution.components, rank);
        fsel_pls_system_release(&system);
    }
}
