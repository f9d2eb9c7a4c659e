/* The gate: its q-values against their definition, its shuffles, and its rate on noise. */
#include "mifs/gate.h"
#include "mifs/discoveries.h"
#include "mifs/reference.h"
#include "support/inside.h"

#include <string.h>

static double q_value(const double *observed, size_t count, const double *shuffled, size_t shuffles,
                      double own)
{
    double least = (double)INFINITY;
    for (size_t j = 0; j < count; j++) {
        size_t found = 0, false_found = 0;
        for (size_t k = 0; k < count * shuffles && observed[j] <= own; k++) {
            found += k < count && observed[k] >= observed[j];
            false_found += shuffled[k] >= observed[j] * (1 - 1e-11) - 1e-13;
        }
        least = found ? fmin(least, (double)(1 + false_found) / (double)(shuffles * found)) : least;
    }
    return least;
}

TEST_EACH(tallies_give_the_q_values_of_stored_statistics, 6)
{
    const size_t count = (const size_t[]){1, 3, 150}[_i % 3], shuffles = 8;
    double *values = test_doubles(count * (1 + shuffles)), *q_values = test_doubles(count);
    fsel_random_t random = {(uint64_t)_i};
    /* Ties and zeros, or a tight cluster and a long tail. */
    for (size_t k = 0; k < count * (1 + shuffles); k++) {
        const double value = pow(normal(&random), 2) * (k < count ? 2 : 1);
        values[k] = _i < 3 ? floor(3 * value) : value < 1 ? 1 + 1e-4 * value : exp(4 * value);
    }
    fsel_pool_t pool = {0};
    fsel_discoveries_t discoveries;
    ck_assert(fsel_discoveries_start(values, count, 3, &pool, &discoveries));
    for (size_t s = 1; s <= shuffles; s++)
        fsel_discoveries_tally(&discoveries, s % 3, values + s * count, count);
    fsel_discoveries_finish(&discoveries, shuffles, q_values);
    for (size_t j = 0; j < count; j++)
        expect(q_values[j] == q_value(values, count, values + count, shuffles, values[j]), "statistic %zu",
               j);
    fsel_pool_release(&pool);
}

TEST_EACH(narrowing_keeps_the_q_values_that_are_low_enough_and_lowers_no_other_that_far, 4)
{
    const size_t count = 300, shuffles = 20;
    const double most_q = _i % 2 ? 0.3 : 0.1;
    double *values = test_doubles(count * (1 + shuffles)), *q_values = test_doubles(count);
    fsel_random_t random = {(uint64_t)_i};
    for (size_t k = 0; k < count * (1 + shuffles); k++) {
        const double value = pow(normal(&random) + (k < 30 ? 3 : 0), 2);
        values[k] = _i < 2 ? floor(3 * value) : value;
    }
    fsel_pool_t pool = {0};
    fsel_discoveries_t discoveries;
    ck_assert(fsel_discoveries_start(values, count, 3, &pool, &discoveries));
    for (size_t s = 1; s <= shuffles; s++) {
        fsel_discoveries_tally(&discoveries, s % 3, values + s * count, count);
        ck_assert(fsel_discoveries_narrow(&discoveries, shuffles, most_q));
    }
    ck_assert_uint_gt(discoveries.given_up, 0);
    fsel_discoveries_finish(&discoveries, shuffles, q_values);
    for (size_t j = 0; j < count; j++) {
        const double plain = q_value(values, count, values + count, shuffles, values[j]);
        expect(plain <= most_q ? q_values[j] == plain : q_values[j] > most_q, "statistic %zu", j);
    }
    fsel_pool_release(&pool);
}

static fsel_exchange_t exchange_for(const table_t *table, size_t groups, fsel_pool_t *pool)
{
    size_t *group_of = test_memory(table->rows, sizeof *group_of);
    for (size_t i = 0; i < table->rows; i++)
        group_of[i] = table->groups ? (size_t)table->groups[i] : i;
    fsel_folds_t folds;
    fsel_exchange_t exchange;
    ck_assert(fsel_folds_from(table->rows, groups, group_of, pool, &folds));
    ck_assert(fsel_exchange_make(&folds, &(fsel_matrix_t){table->y, table->rows, 1, 0}, &(fsel_random_t){1},
                                 pool, &exchange));
    return exchange;
}

static double rank_statistic(const double *z, const double *y_ranks, const uint8_t *class_of,
                             const size_t *permutation, size_t rows)
{
    double sums[8] = {0}, sizes[8] = {0}, squares = 0, statistic = 0;
    for (size_t i = 0; i < rows; i++) {
        const size_t c = y_ranks ? 0 : class_of[permutation[i]];
        sums[c] += z[i] * (y_ranks ? y_ranks[permutation[i]] : 1);
        sizes[c] += 1;
        squares += z[i] * z[i];
    }
    for (size_t c = 0; c < LENGTH(sums); c++)
        statistic += sizes[c] > 0 ? sums[c] * sums[c] / sizes[c] / squares : 0;
    return statistic;
}

/* The largest squared correlation with a class's indicator. */
static double value_statistic(const double *x, const uint8_t *class_of, size_t classes, size_t rows)
{
    double largest = 0;
    for (size_t c = 0; c < classes; c++) {
        double mean = 0, share = 0, xx = 0, xy = 0, yy = 0;
        for (size_t i = 0; i < rows; i++) {
            mean += x[i] / (double)rows;
            share += (class_of[i] == c) / (double)rows;
        }
        for (size_t i = 0; i < rows; i++) {
            xx += (x[i] - mean) * (x[i] - mean);
            xy += (x[i] - mean) * ((class_of[i] == c) - share);
            yy += pow((class_of[i] == c) - share, 2);
        }
        largest = fmax(largest, xy * xy / (xx * yy));
    }
    return largest;
}

enum {
    COLUMNS = 41,
    CONSTANT = 4,
    TESTS = COLUMNS - 1,
    LEVELS = 4,
    SHUFFLES = 90
};

static double *plain_q_values(const table_t *table, const fsel_gate_t *gate)
{
    static double by_rank[(SHUFFLES + 1) * TESTS], by_information[(SHUFFLES + 1) * TESTS];
    static double by_value[(SHUFFLES + 1) * TESTS];
    const size_t rows = table->rows;
    const double *y_ranks = gate->ranks ? centred_ranks(table->y, rows) : NULL;
    size_t *permutation = test_memory(rows, sizeof *permutation);
    uint8_t *class_of = test_memory(rows, 1);
    double *q_values = test_doubles(COLUMNS);
    for (size_t t = 0; t < TESTS; t++) {
        const double *column = column_of(table, t + (t >= CONSTANT)), *z = centred_ranks(column, rows);
        const uint8_t *levels = levels_of(column, rows, LEVELS);
        fsel_random_t random = gate->random;
        memcpy(permutation, gate->row_list, rows * sizeof *permutation);
        for (size_t s = 0; s <= SHUFFLES; s++, fsel_exchange_draw(gate->exchange, &random, permutation)) {
            for (size_t i = 0; i < rows; i++)
                class_of[i] = gate->class_of[permutation[i]];
            by_rank[t + s * TESTS] = rank_statistic(z, y_ranks, gate->class_of, permutation, rows);
            by_information[t + s * TESTS] = information(levels, class_of, NULL, rows);
            by_value[t + s * TESTS] = value_statistic(column, class_of, gate->classes, rows);
        }
    }
    q_values[CONSTANT] = 1;
    const double *statistics[] = {by_rank, by_information, by_value};
    const double *shares = gate->x ? (const double[]){0.5, 0.15, 0.35} : (const double[]){0.8, 0.2, 0};
    for (size_t t = 0; t < TESTS; t++) {
        double *q = &q_values[t + (t >= CONSTANT)];
        *q = 1;
        for (size_t k = 0; k < 3 && shares[k] > 0; k++)
            *q = fmin(*q, q_value(statistics[k], TESTS, statistics[k] + TESTS, SHUFFLES, statistics[k][t]) /
                              shares[k]);
    }
    return q_values;
}

TEST_EACH(q_values_are_those_of_plain_statistics_on_the_same_shuffles, 5)
{
    const size_t rows = (const size_t[]){90, 101, 310, 31, 310}[_i],
                 classes = (const size_t[]){0, 2, 7, 2, 7}[_i];
    const table_t table = mixed_table(rows, COLUMNS, classes, 9);
    const fsel_matrix_t x = x_of(&table);
    const fsel_run_t run = test_run(2, NULL);
    const double *y_ranks = centred_ranks(table.y, rows);
    size_t *row_list = test_memory(rows, sizeof *row_list);
    uint32_t *ranks = test_memory(rows, sizeof *ranks);
    for (size_t i = 0; i < rows; i++) {
        row_list[i] = i;
        ranks[i] = (uint32_t)(y_ranks[i] + (double)rows - 1);
    }
    fsel_pool_t pool = {0};
    fsel_measure_t measure;
    fsel_levels_t levels;
    ck_assert(fsel_measure_make(rows, LEVELS, 1, &pool, &measure));
    ck_assert_int_eq(fsel_levels_make(&run, &(fsel_cells_t){&x, rows, COLUMNS, NULL, NULL}, &measure, true,
                                      &pool, &levels),
                     FSEL_OK);
    const fsel_exchange_t exchange = exchange_for(&table, rows, &pool);
    const size_t kinds = classes ? classes : LEVELS;
    const fsel_gate_t gate = {&exchange,
                              &levels,
                              row_list,
                              rows,
                              kinds,
                              levels_of(table.y, rows, kinds),
                              classes ? NULL : ranks,
                              SHUFFLES,
                              {3},
                              _i > 2 ? &x : NULL,
                              1};
    double q_values[COLUMNS];
    ck_assert_int_eq(fsel_gate_test(&run, &gate, q_values), FSEL_OK);
    expect_close(q_values, plain_q_values(&table, &gate), COLUMNS, 1e-12);
    fsel_pool_release(&pool);
}

enum {
    NO_GROUPS,
    TRIPLICATES,
    UNEQUAL,
    FEW_LARGE_CASES, /* 4 groups of 8 against single rows */
    FEW_SMALL_CASES, /* 4 single rows against groups of 4, whose replicates are noisy */
    PAIRED,          /* each group has both classes */
    DESIGNS,
    SAMPLES = 30
};

/* Noise that is shared within each group. Column 0 is higher by `effect` in class 1. */
static table_t design_table(int design, size_t cols, double effect, uint64_t seed)
{
    const table_t samples = noise_table(SAMPLES, cols, 1, seed);
    fsel_random_t random = {~seed};
    size_t sample_of[8 * SAMPLES], rows = 0;
    for (size_t g = 0; g < SAMPLES; g++)
        for (size_t k = (const size_t[]){1, 3, 1 + g % 3 * 2, g < 4 ? 8 : 1, g < 4 ? 1 : 4, 2}[design]; k > 0;
             k--)
            sample_of[rows++] = g;
    table_t table = table_rows(&samples, sample_of, rows);
    for (size_t k = 0; k < rows * cols; k++)
        table.x[k] += (design == FEW_SMALL_CASES ? 5 : 0.1) * (fsel_random_unit(&random) - 0.5);
    table.groups = test_memory(rows, sizeof *table.groups);
    for (size_t i = 0; i < rows; i++) {
        table.groups[i] = (int32_t)sample_of[i];
        table.y[i] = (double)(design == PAIRED            ? i % 2
                              : design >= FEW_LARGE_CASES ? sample_of[i] < 4
                                                          : sample_of[i] % 2);
        table.x[i] += effect * table.y[i];
    }
    label_by_response(&table);
    return table;
}

TEST_EACH(a_shuffle_moves_whole_groups_and_uses_each_row_once, DESIGNS)
{
    const table_t table = design_table(_i, 1, 0, 1);
    fsel_pool_t pool = {0};
    const fsel_exchange_t exchange = exchange_for(&table, SAMPLES, &pool);
    size_t *permutation = test_memory(table.rows, sizeof *permutation),
           *uses = test_memory(table.rows, sizeof *uses), moved = 0;
    ck_assert_uint_eq(exchange.count, _i == FEW_LARGE_CASES || _i == FEW_SMALL_CASES ? SAMPLES : table.rows);
    fsel_exchange_draw(&exchange, &(fsel_random_t){2}, permutation);
    for (const size_t *a = exchange.rows; a < exchange.rows + exchange.count; a++) {
        uses[permutation[*a]]++;
        moved += table.groups[permutation[*a]] != table.groups[*a];
        for (const size_t *b = exchange.rows; b < a; b++)
            expect((table.groups[*a] == table.groups[*b]) ==
                       (table.groups[permutation[*a]] == table.groups[permutation[*b]]),
                   "rows %zu and %zu", *a, *b);
    }
    for (size_t k = 0; k < exchange.count; k++)
        expect(uses[exchange.rows[k]] == 1, "row %zu", exchange.rows[k]);
    ck_assert_uint_gt(2 * moved, exchange.count);
    fsel_pool_release(&pool);
}

static size_t gate_count(const table_t *table)
{
    return fsel_model_select(FIT(mifs, table, OPTIONS(GATE_ALONE)), NULL, 0);
}

/* A rate of 5% gives more than 19 of 200 once in 400 times. */
TEST_EACH(noise_seldom_opens_the_gate_however_it_is_replicated, DESIGNS)
{
    size_t opened = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        table_t table = design_table(_i, 32, 0, seed);
        table.labels = seed % 2 ? table.labels : NULL;
        opened += gate_count(&table) > 0;
    }
    ck_assert_uint_le(opened, 19);
}

TEST(replicates_open_the_gate_when_groups_are_not_given)
{
    table_t table = design_table(TRIPLICATES, 200, 0, 1);
    table.groups = NULL;
    ck_assert_uint_gt(gate_count(&table), 3);
}

TEST_EACH(a_real_effect_passes_in_every_design, DESIGNS)
{
    const table_t table = design_table(_i, 20, 10, 3);
    ck_assert(is_selected(FIT(mifs, &table, OPTIONS(GATE_ALONE)), 0));
}

TEST(a_change_of_spread_passes_though_ranks_miss_it)
{
    table_t table = noise_table(200, 100, 1, 4);
    label_by_response(&table);
    for (size_t i = 0; i < table.rows; i++)
        table.x[i] = table.labels[i] ? (i % 2 ? 2 : -2) * (1 + fabs(table.x[i])) : table.x[i];
    ck_assert(is_selected(FIT(mifs, &table, OPTIONS(GATE_ALONE)), 0));
}

TEST_EACH(the_gate_passes_the_features_whose_q_value_is_within_the_rate, 3)
{
    const double fdr = (const double[]){0.001, 0.3, 1}[_i];
    const table_t table = mixed_table(60, COLUMNS, 2, 5);
    const fsel_model_t *model = FIT(mifs, &table, OPTIONS(GATE_ALONE, FSEL_FDR, fdr));
    const double *q_values = result_of(model, FSEL_RESULT_Q_VALUES, COLUMNS);
    ck_assert(is_selected(model, 0) && !is_selected(model, CONSTANT) && q_values[CONSTANT] == 1);
    for (size_t j = 0; j < COLUMNS; j++)
        expect(j == CONSTANT || is_selected(model, j) == (q_values[j] <= fdr), "column %zu", j);
}

/* Its q-value is 1.25 * 10 / shuffles, so it takes 12,500 of them. */
TEST(a_lone_feature_can_pass_the_least_rate_split_between_responses)
{
    table_t table = noise_table(30, 4, 10, 6);
    memcpy(table.y, column_of(&table, 2), table.rows * sizeof *table.y);
    ck_assert(is_selected(FIT(mifs, &table, OPTIONS(GATE_ALONE, FSEL_FDR, 0.001)), 2));
}

TEST(the_gate_stops_at_200_shuffles_where_chance_often_beats_every_feature)
{
    const table_t table = noise_table(60, 50, 1, 7);
    const double *usual = result_of(FIT(mifs, &table, OPTIONS(GATE_ALONE)), FSEL_RESULT_Q_VALUES, 50);
    const fsel_model_t *strict = FIT(mifs, &table, OPTIONS(GATE_ALONE, FSEL_FDR, 0.001));
    expect_same_bits(result_of(strict, FSEL_RESULT_Q_VALUES, 50), usual, 50);
}
