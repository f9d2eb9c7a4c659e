/* The default variant. */
#include "mtree/boosted/boosted.h"

#include "mtree/curves.h"
#include "support/inside.h"

TEST_EACH(a_members_errors_are_what_its_stored_trees_leave, FSEL_BOOST_MEMBERS)
{
    const table_t t = curved_table(17000 /* the root judges its cuts on a sample */, 30, 1);
    const fsel_task_t task = {.rows = t.rows, .cols = t.cols, .outputs = 1, .table = inner_table(&t)};
    const fsel_run_t run = test_run(1, NULL);
    const fsel_boost_parameters_t *chosen = &(fsel_boost_parameters_t){.scaled = true, .components = 9};
    double *errors[] = {test_doubles(t.rows), test_doubles(t.rows)}, *left = test_doubles(t.rows);
    fsel_tree_builder_t builder = {.pool = run.pool};
    fsel_centred_t centred;
    fsel_base_t base;
    fsel_blocked_t blocked;
    fsel_boost_member_t member = fsel_boost_start(&task, FSEL_ALL_ROWS, (size_t)_i);
    expect_ok(fsel_centre(&run, &(fsel_fold_t){.table = task.table}, FSEL_STANDARDISED, run.pool, &centred));
    expect_ok(fsel_base_fit(&run, &centred, 0, chosen, run.pool, &base));
    expect_ok(fsel_blocked_make(&run, &centred, 0, &base, &task, run.pool, &blocked, errors));
    member.errors = errors[_i];
    memcpy(left, member.errors, t.rows * sizeof *left);
    const size_t slots = blocked.features + blocked.derived;
    size_t *offsets = test_memory(slots, sizeof *offsets);
    double *values = test_doubles(slots * t.rows);
    for (size_t slot = 0; slot < slots; slot++) {
        offsets[slot] = slot * t.rows;
        for (size_t i = 0; i < t.rows; i++)
            values[i + slot * t.rows] =
                blocked.origins[slot] + (double)fsel_slot_values(&blocked, slot)[i * FSEL_SCAN_BLOCK];
    }
    expect_ok(fsel_boost_grow(&run, &blocked, 12, &member, &builder, NULL));
    for (size_t tree = 0; tree < 12; tree++)
        for (size_t i = 0; i < t.rows; i++)
            left[i] -= fsel_builder_value(&builder, tree, values + i, offsets);
    expect_close(member.errors, left, t.rows, 1e-11);
}

/* The noise alone gives an RMSE of 1, and the best plane about 2.6. */
TEST_EACH(the_default_comes_near_the_noise_of_a_curved_response, 3)
{
    const double folds[] = {FSEL_AUTO, 2, 12};
    const table_t t = curved_table(700, 10, 1), fresh = curved_table(2000, 10, 2);
    const fsel_model_t *model = FIT(mtree, &t, OPTIONS(FSEL_FOLDS, folds[_i]));
    ck_assert_double_lt(test_error(model, &fresh), 1.25);
    ck_assert_double_eq_tol(coverage(model, &fresh), 0.955, 0.03);
    ck_assert_uint_eq(fsel_model_get(model, FSEL_RESULT_COEFFICIENTS, NULL, 0), 0);
    const double *shares = result_of(model, FSEL_RESULT_MEMBER_SHARES, 2);
    const double *trees = result_of(model, FSEL_RESULT_MEMBER_TREES, 2);
    ck_assert_double_eq_tol(shares[0] + shares[1], 1, 1e-15);
    ck_assert_double_le(*result_of(model, FSEL_RESULT_LEAVES, 1), 8 * (trees[0] + trees[1]));
}

TEST(intervals_hold_where_many_rows_make_some_folds_enough)
{
    const table_t t = curved_table(20000, 5, 1), fresh = curved_table(4000, 5, 2);
    const fsel_model_t *model = FIT(mtree, &t, NULL);
    ck_assert_double_lt(test_error(model, &fresh), 1.06);
    ck_assert_double_eq_tol(coverage(model, &fresh), 0.95, 0.015);
}

static void expect_model_of_pls(const fsel_model_t *model, const table_t *t)
{
    const fsel_model_t *pls = FIT(pls, t, NULL);
    const size_t components = fsel_model_count(pls, FSEL_COUNT_COMPONENTS);
    ck_assert_uint_eq(fsel_model_count(model, FSEL_COUNT_COMPONENTS), components);
    ck_assert_double_eq(*result_of(model, FSEL_RESULT_RESPONSE_COMPONENTS, 1), (double)components);
    expect_close(result_of(model, FSEL_RESULT_COEFFICIENTS, t->cols),
                 result_of(pls, FSEL_RESULT_COEFFICIENTS, t->cols), t->cols, 1e-8);
    expect_close(result_of(model, FSEL_RESULT_IMPORTANCE, t->cols),
                 result_of(pls, FSEL_RESULT_IMPORTANCE, t->cols), t->cols, 1e-8);
    expect_close(applied(model, FSEL_OUTPUT_SCORES, t), applied(pls, FSEL_OUTPUT_SCORES, t),
                 t->rows * components, 1e-8);
    const fsel_reading_t own = reading_of(model, t, 0), theirs = reading_of(pls, t, 0);
    expect_close(((const double[]){own.upper - own.value, own.distance, own.residual}),
                 ((const double[]){theirs.upper - theirs.value, theirs.distance, theirs.residual}), 3, 1e-7);
}

/* Trees must win a test at the level of about 1 in 40. */
TEST(a_linear_response_nearly_always_gets_the_model_of_pls)
{
    size_t with_trees = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const table_t t = seed % 2 ? spectra_table(60, 80, 1, seed) : sparse_table(150, 6, 1, seed);
        const fsel_model_t *model = FIT(mtree, &t, NULL);
        if (*result_of(model, FSEL_RESULT_LEAVES, 1) > 0)
            with_trees++;
        else
            expect_model_of_pls(model, &t);
    }
    ck_assert_uint_le(with_trees, 2);
}

/* PLS predicts that row wildly while it is held out. The best plane has an RMSE of about 2.6. */
TEST_EACH(one_far_value_of_a_feature_does_not_cost_the_trees, 3)
{
    const double far[] = {100, 1e4, -1e6};
    const table_t t = curved_table(400, 6, 1), fresh = curved_table(2000, 6, 2);
    column_of(&t, 4)[3] = far[_i];
    ck_assert_double_lt(test_error(FIT(mtree, &t, NULL), &fresh), 2);
}

/* Every first cut gains 0, exactly or but for rounding, as the rows have it. */
TEST_EACH(a_response_with_no_linear_part_is_learnt, 6)
{
    const table_t t = table_b(256 + 16 * (size_t)_i);
    for (size_t i = 0; i < t.rows; i++)
        t.y[i] = column_of(&t, 0)[i] * column_of(&t, 1)[i];
    expect_close(predictions(FIT(mtree, &t, NULL), &t), t.y, t.rows, 1e-3);
}

TEST(each_response_gets_the_model_that_it_would_alone)
{
    table_t t = curved_table(150, 6, 1);
    const double *first = predictions(FIT(mtree, &t, NULL), &t);
    table_t other = t;
    other.y += t.rows;
    const double *second = predictions(FIT(mtree, &other, NULL), &t);
    t.responses = 2;
    const double *both = predictions(FIT(mtree, &t, NULL), &t);
    expect_close(both, first, t.rows, 1e-10);
    expect_close(both + t.rows, second, t.rows, 1e-10);
}

TEST(the_default_halves_the_error_of_pls_on_tecator)
{
    table_t all = tecator_table();
    size_t rows[215];
    for (size_t i = 0; i < LENGTH(rows); i++)
        rows[i] = i;
    all.y += all.rows;
    all.responses = 1;
    const table_t training = leading_rows(&all, 172), test = table_rows(&all, rows + 172, 43);
    ck_assert_double_lt(test_error(FIT(mtree, &training, NULL), &test),
                        test_error(FIT(pls, &training, NULL), &test) / 2);
}

/* A third of the rows hold a code that is a million times the sd of the others. The noise's sd is 0.05.
 */
TEST(a_column_keeps_its_digits_beside_a_far_and_common_code)
{
    const table_t table = noise_table(900, 2, 1, 12);
    for (size_t i = 0; i < table.rows; i++) {
        const bool is_code = i % 3 == 0 || i + 1 == table.rows;
        table.y[i] = 0.05 * table.y[i] + (is_code ? 0 : sin(2 * table.x[i]));
        table.x[i] = is_code ? 999999 : table.x[i];
    }
    ck_assert_double_lt(rms_error(predictions(FIT(mtree, &table, NULL), &table), table.y, table.rows), 0.1);
}
