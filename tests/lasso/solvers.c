/* What no public call shows: every step of a path, a solver out of steps, and pruning. */
#include "lasso/fold.h"
#include "lasso/path.h"
#include "reference.h"
#include "support/inside.h"

#include <string.h>

enum {
    STEPS = 30
};

/* The unscaled problem on all rows of a table. */
typedef struct {
    fsel_run_t run;
    table_t table;
    fsel_pls_system_t system;
    fsel_lasso_fold_t fold;
    fsel_problem_t problem;
    double ratio, lambdas[STEPS];
    fsel_penalty_t penalties[STEPS];
    size_t visits;
} test_problem_t;

static void make_problem(table_t table, double ratio, test_problem_t *p)
{
    const fsel_run_t run = test_run(1, NULL);
    double *factor = test_doubles(table.cols);
    *p = (test_problem_t){.run = run, .table = table, .ratio = ratio};
    for (size_t j = 0; j < table.cols; j++)
        factor[j] = 1;
    expect_ok(
        fsel_pls_system_make(&run, &(fsel_fold_t){.table = inner_table(&table)}, FSEL_CENTRED, &p->system));
    expect_ok(fsel_lasso_share(&run, &p->system));
    expect_ok(fsel_lasso_fold_make(&run, &p->system, &p->system.centred.fold, &p->fold));
    expect_ok(fsel_lasso_fold_gram(&run, &p->fold));
    expect_ok(fsel_problem_make(&run, &p->fold, factor, table.cols, &p->problem));
    const double largest = largest_lambda(&table, false), rows = (double)table.rows;
    for (size_t step = 0; step < STEPS; step++) {
        const double lambda = p->lambdas[step] = largest * pow(1e-6, (double)step / (STEPS - 1));
        p->penalties[step] =
            (fsel_penalty_t){lambda * ratio * rows * p->problem.y_factor, lambda * (1 - ratio) * rows};
    }
}

static void release(test_problem_t *p)
{
    fsel_pls_system_release(&p->fold.system);
    fsel_run_finish(&p->run, FSEL_OK);
    fsel_pls_system_release(&p->system);
}

static fsel_status_t check_step(const fsel_run_t *run, void *context, size_t step, const fsel_sparse_t *model)
{
    (void)run;
    test_problem_t *p = context;
    double *slopes = test_doubles(p->table.cols);
    for (size_t i = 0; i < model->count; i++)
        slopes[model->columns[i]] = model->slopes[i];
    const double gap = optimality_gap(&p->table, slopes, false, p->lambdas[step], p->ratio, true);
    expect(step == p->visits++ && gap < 1e-6, "step %zu has a gap of %g", step, gap);
    return FSEL_OK;
}

TEST_EACH(every_step_of_a_path_is_optimal, 6)
{
    const double ratios[] = {1, 0.9, 0.1};
    test_problem_t p;
    make_problem(_i % 2 ? spectra_table(30, 2500, 1, 1) : noise_table(30, 2500, 1, 1), ratios[_i / 2], &p);
    expect_ok(
        fsel_path_trace(&p.run, &p.problem, p.penalties, &(fsel_visitor_t){0, STEPS, check_step, &p, NULL}));
    ck_assert_uint_eq(p.visits, STEPS);
    release(&p);
}

TEST(a_solver_that_runs_out_of_steps_says_so_and_gives_no_model)
{
    test_problem_t p;
    make_problem(noise_table(20, 300, 1, 2), 0.5, &p);
    p.problem.max_iterations = 0;
    const fsel_visitor_t visitor = {0, STEPS, check_step, &p, NULL};
    fsel_error_t failure = {0};
    p.run.error = &failure;
    ck_assert_int_eq(fsel_path_trace(&p.run, &p.problem, p.penalties, &visitor), FSEL_ERROR_LIMIT);
    ck_assert_int_eq(fsel_path_trace_dual(&p.run, &p.problem, p.penalties, 0, p.problem.f, &visitor),
                     FSEL_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(failure.message, "ran out of steps"));
    ck_assert_uint_eq(p.visits, 0);
    release(&p);
}

/* In table B every column has 32 squares, so dropping one with slope b costs 32 b^2. */
TEST(pruning_drops_the_cheapest_columns_within_its_budget)
{
    const double budgets[] = {31, 33, 159, 161, 1e9};
    const size_t left[] = {3, 2, 2, 1, 1};
    test_problem_t p;
    make_problem(table_b(32), 1, &p);
    for (size_t i = 0; i < LENGTH(budgets); i++) {
        size_t count = 3, columns[] = {2, 0, 1};
        double slopes[] = {3, -1, 2};
        expect_ok(fsel_lasso_prune(&p.run, &p.fold, budgets[i], &count, columns, slopes));
        ck_assert_uint_eq(count, left[i]);
        ck_assert_uint_eq(columns[0], 2);
        ck_assert_double_eq_tol(slopes[0], 3, 1e-12);
    }
    release(&p);
}

TEST_EACH(pruning_leaves_the_least_squares_fit_of_the_old_fitted_values, 2)
{
    const table_t table = spectra_table(40, _i ? 30 : 300, 1, 3), old = copy_table(&table);
    size_t columns[25], count = LENGTH(columns);
    double slopes[LENGTH(columns)];
    memset(old.y, 0, old.rows * sizeof(double));
    for (size_t j = 0; j < count; j++) {
        columns[j] = j;
        slopes[j] = cos((double)j);
        for (size_t i = 0; i < old.rows; i++)
            old.y[i] += slopes[j] * column_of(&table, j)[i];
    }
    const double budget = 0.01 * (double)old.rows * pow(sd_of(&old, old.y), 2);
    test_problem_t p;
    make_problem(table, 1, &p);
    expect_ok(fsel_lasso_prune(&p.run, &p.fold, budget, &count, columns, slopes));
    release(&p);
    const table_t kept = table_columns(&old, columns, count);
    const fsel_model_t *fit =
        FIT(pls, &kept,
            OPTIONS(FSEL_COMPONENTS, (double)count, FSEL_SCALE, FSEL_SCALE_UNIT, FSEL_FOLDS, FSEL_NO_FOLDS));
    ck_assert_uint_lt(count, LENGTH(columns));
    expect_close(slopes, slopes_of(fit, &kept), count, 1e-7);
    ck_assert_double_le((double)old.rows * pow(rms_error(predictions(fit, &kept), old.y, old.rows), 2),
                        budget);
}
