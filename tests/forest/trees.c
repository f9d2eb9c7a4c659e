/* Single trees, against the definitions of a split, a leaf and a shuffled column's error. */
#include "forest/tree.h"
#include "support/inside.h"

enum {
    MOST_CLASSES = 5
};

typedef struct {
    size_t rows, cols, classes;
    bool ties, weights, groups;
} shape_t;

static const shape_t shapes[] = {
    {150, 90, 0, false, false, false}, {150, 90, 2, false, false, false}, {150, 90, 5, false, false, false},
    {200, 4, 0, true, true, false},    {200, 4, 2, true, true, true},     {200, 9, 3, true, true, true},
    {900, 1, 0, false, false, true},   {7000, 4, 0, true, false, false},  {8200, 4, 3, true, false, false},
    {12000, 4, 0, false, true, false}, {3000, 90, 3, false, true, false},
};

typedef struct {
    fsel_pool_t pool;
    table_t table;
    fsel_outcome_t outcome;
    fsel_variables_t variables;
    fsel_grower_t grower;
    fsel_tree_t tree;
    fsel_run_t run;
    fsel_random_t random;
} scene_t;

static void grow(scene_t *s, shape_t shape)
{
    const size_t rows = shape.rows;
    size_t *class_of = test_memory(rows, sizeof(size_t)), *group_of = test_memory(rows, sizeof(size_t));
    double *weights = test_doubles(rows);
    *s = (scene_t){.table = noise_table(rows, shape.cols, 1, rows), .run = test_run(1, NULL), .random = {5}};
    for (size_t k = 0; shape.ties && k < rows * shape.cols; k++)
        s->table.x[k] = round(4 * s->table.x[k]);
    for (size_t i = 0; i < rows; i++) {
        s->table.y[i] += s->table.x[i];
        class_of[i] = (size_t)fmin(fabs(s->table.y[i]), (double)shape.classes - 1 + !shape.classes);
        s->table.y[i] = shape.classes ? (double)class_of[i] : s->table.y[i];
        group_of[i] = shape.groups ? (size_t)sqrt((double)(i * 7 % rows) * 4 + 4) - 2 : i;
        weights[i] = shape.weights ? 1 + fsel_random_unit(&s->random) : 1;
    }
    s->outcome = (fsel_outcome_t){.rows = rows,
                                  .weights = weights,
                                  .total = (double)rows,
                                  .classes = shape.classes,
                                  .class_of = class_of,
                                  .y = s->table.y};
    const size_t groups = shape.groups ? (size_t)sqrt((double)rows * 4) - 1 : rows;
    const fsel_matrix_t x = x_of(&s->table);
    ck_assert(fsel_folds_from(rows, groups, group_of, &s->pool, &s->outcome.groups));
    ck_assert_int_eq(fsel_variables_make(&s->run, &x, NULL, shape.cols, &s->pool, &s->variables), FSEL_OK);
    fsel_forest_table_t table;
    ck_assert_int_eq(
        fsel_forest_table_make(&s->run, s->variables.columns, rows, shape.cols, &s->pool, &table), FSEL_OK);
    s->grower = fsel_grower_make(&s->outcome, &table, &s->pool);
    s->tree = (fsel_tree_t){.node_list = test_memory(2 * rows, sizeof(fsel_node_t)),
                            .oob_rows = test_memory(rows, sizeof(uint32_t)),
                            .predictions = test_doubles(rows),
                            .increase_list = test_memory(rows, sizeof(fsel_increase_t))};
    ck_assert_int_eq(fsel_tree_grow(&s->run, &s->grower, &s->random, &s->tree), FSEL_OK);
}

typedef struct {
    double weight, sums[MOST_CLASSES]; /* of each class's weight, or of the weighted response */
} side_t;

static void add_row(const scene_t *s, size_t row, side_t *side)
{
    const double weight = s->grower.weights[row];
    side->weight += weight;
    side->sums[s->outcome.classes ? s->outcome.class_of[row] : 0] +=
        s->outcome.classes ? weight : weight * s->outcome.y[row];
}

/* What a split maximises; 0 if a side is empty. */
static double purity(const scene_t *s, const uint32_t *rows, size_t count, const double *column,
                     double threshold)
{
    side_t sides[2] = {{0}};
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        add_row(s, rows[k], &sides[column[rows[k]] > threshold]);
    for (size_t k = 0; sides[0].weight > 0 && sides[1].weight > 0 && k < 2 * (size_t)MOST_CLASSES; k++)
        sum += pow(sides[k % 2].sums[k / 2], 2) / sides[k % 2].weight;
    return sum;
}

static void expect_no_better_cut(const scene_t *s, const uint32_t *rows, size_t count, const double *column,
                                 double chosen)
{
    for (size_t k = 0; k < count; k += 1 + count / 300)
        expect(purity(s, rows, count, column, column[rows[k]]) <= chosen * (1 + 1e-12),
               "a cut at %g is better", column[rows[k]]);
}

/* The bins in which a node compares its columns; 0 if it sorts them. */
static size_t count_bins(const scene_t *s, const uint32_t *rows, size_t count)
{
    bool present[MOST_CLASSES] = {0};
    fsel_node_rows_t node = {.count = count};
    for (size_t k = 0; s->outcome.classes && k < count; k++)
        present[s->outcome.class_of[rows[k]]] = true;
    for (size_t c = 0; c < MOST_CLASSES; c++)
        node.classes += present[c];
    node.class_of = node.classes > 2 ? s->grower.class_of : NULL;
    return fsel_bins_node(&s->grower.splitter.bins, &node).count / (node.class_of ? node.classes : 1);
}

/* No border between bins is better than the chosen cut, and no cut in the bins beside the best border. */
static void expect_best_beside_best_border(const scene_t *s, const uint32_t *rows, size_t count,
                                           size_t variable, double chosen)
{
    const fsel_ranked_t column = s->variables.columns[variable];
    const size_t bins = count_bins(s, rows, count);
    double *tops = test_doubles(bins), best = 0;
    const fsel_bins_t *room = &s->grower.splitter.bins;
    fsel_bins_gather(room, &s->grower.splitter.table, variable, rows, count);
    for (size_t b = 0; b < bins; b++)
        tops[b] = -(double)INFINITY;
    for (size_t k = 0; k < count; k++)
        tops[room->bin_of[k]] = fmax(tops[room->bin_of[k]], column.values[rows[k]]);
    size_t border = 0;
    for (size_t b = 0; b < bins; b++) {
        tops[b] = b ? fmax(tops[b], tops[b - 1]) : tops[b];
        const double own = purity(s, rows, count, column.values, tops[b]);
        border = own > best ? b : border;
        best = fmax(best, own);
    }
    expect(best <= chosen * (1 + 1e-12), "the border at %g is better", tops[border]);
    for (size_t k = 0; best > 0 && k < count; k++) {
        const double value = column.values[rows[k]];
        if ((!border || value > tops[border - 1]) && value <= tops[border + 1] && k % (1 + count / 2000) == 0)
            expect(purity(s, rows, count, column.values, value) <= chosen * (1 + 1e-12),
                   "a cut at %g is better", value);
    }
}

static void check_leaf(const scene_t *s, const uint32_t *rows, size_t count, double value)
{
    side_t all = {0};
    size_t majority = 0;
    for (size_t k = 0; k < count; k++)
        add_row(s, rows[k], &all);
    for (size_t c = 0; c < s->outcome.classes; c++)
        majority = all.sums[c] > all.sums[majority] ? c : majority;
    expect(fabs(value - (s->outcome.classes ? (double)majority : all.sums[0] / all.weight)) < 1e-12,
           "a leaf is %g", value);
    const bool finished =
        s->outcome.classes ? all.sums[majority] == all.weight : all.weight <= 5 || count == 1;
    expect(finished || s->table.x[0] == round(s->table.x[0]), "a leaf without ties could have been split");
}

static void check_split(const scene_t *s, const uint32_t *rows, size_t count, fsel_node_t node)
{
    const double *column = column_of(&s->table, node.variable);
    const size_t left = s->grower.ranges[node.next].count;
    double below = -(double)INFINITY, above = (double)INFINITY, weight = 0;
    for (size_t k = 0; k < count; k++) {
        below = k < left ? fmax(below, column[rows[k]]) : below;
        above = k < left ? above : fmin(above, column[rows[k]]);
        weight += s->grower.weights[rows[k]];
    }
    expect(below < above && node.value == (below + above) / 2, "%g is no midpoint", node.value);
    expect(s->outcome.classes || weight > 5, "a node of weight %g was split", weight);
    const double chosen = purity(s, rows, count, column, node.value);
    if (count_bins(s, rows, count))
        expect_best_beside_best_border(s, rows, count, node.variable, chosen);
    else
        expect_no_better_cut(s, rows, count, column, chosen);
}

TEST_EACH(each_split_is_the_best_midpoint_of_its_column_and_each_leaf_the_mean_or_majority, LENGTH(shapes))
{
    scene_t s;
    grow(&s, shapes[_i]);
    ck_assert_uint_gt(s.tree.nodes, 10);
    for (size_t index = 0; index < s.tree.nodes; index++) {
        const fsel_row_range_t span = s.grower.ranges[index];
        if (s.tree.node_list[index].variable == FSEL_LEAF)
            check_leaf(&s, s.grower.rows + span.first, span.count, s.tree.node_list[index].value);
        else
            check_split(&s, s.grower.rows + span.first, span.count, s.tree.node_list[index]);
    }
    fsel_pool_release(&s.pool);
}

TEST(a_split_is_the_best_over_the_square_root_of_the_columns)
{
    scene_t s;
    grow(&s, (shape_t){60, 400, 0, false, false, false});
    const size_t count = s.grower.ranges[0].count;
    for (int turn = 0; turn < 10; turn++) {
        fsel_node_rows_t node = {.count = count, .loads = s.grower.loads};
        side_t all = {0};
        for (size_t k = 0; k < count; k++)
            add_row(&s, s.grower.rows[k], &all);
        for (size_t k = 0; k < count; k++) {
            const double weight = s.grower.weights[s.grower.rows[k]];
            s.grower.loads[k] =
                (fsel_load_t){weight, weight * (s.table.y[s.grower.rows[k]] - all.sums[0] / all.weight)};
        }
        node.weight = all.weight;
        fsel_split_t split;
        ck_assert_int_eq(fsel_split_find(&s.run, &s.grower.splitter, &s.random, &node, s.grower.rows, &split),
                         FSEL_OK);
        const double chosen = purity(&s, s.grower.rows, count, column_of(&s.table, split.column),
                                     fsel_threshold_at(column_of(&s.table, split.column), split.border));
        size_t drawn = 0;
        for (size_t j = 0; j < s.table.cols; j++)
            if (s.grower.splitter.drawn_at[j] == s.grower.splitter.turn) {
                expect_no_better_cut(&s, s.grower.rows, count, column_of(&s.table, j), chosen);
                drawn++;
            }
        ck_assert_uint_eq(drawn, 20);
    }
    fsel_pool_release(&s.pool);
}

/* The step is in one of the columns that will be drawn, and mostly inside a bin. */
TEST_EACH(bins_find_a_step_exactly_among_any_number_of_columns, 2)
{
    scene_t s;
    grow(&s, (shape_t){3000, _i ? 100 : 4, 0, false, false, false});
    const size_t count = s.grower.ranges[0].count;
    for (size_t turn = 0; turn < 10; turn++) {
        fsel_random_t random = {turn}, same = random;
        size_t column = 0;
        for (size_t j = 0; j <= turn % s.grower.splitter.tries; j++)
            column = fsel_random_below(&same, s.table.cols);
        const double *values = column_of(&s.table, column), step = 0.45 * (double)turn - 2;
        size_t left = 0;
        for (size_t k = 0; k < count; k++)
            left += values[s.grower.rows[k]] <= step;
        for (size_t k = 0; k < count; k++)
            s.grower.loads[k] =
                (fsel_load_t){1, (values[s.grower.rows[k]] <= step) - (double)left / (double)count};
        fsel_node_rows_t node = {.count = count, .loads = s.grower.loads, .weight = (double)count};
        fsel_split_t split;
        ck_assert_int_eq(fsel_split_find(&s.run, &s.grower.splitter, &random, &node, s.grower.rows, &split),
                         FSEL_OK);
        expect(split.column == column && split.left == left, "%zu rows of column %u go left", split.left,
               split.column);
    }
    fsel_pool_release(&s.pool);
}

TEST(bins_rise_with_the_rank_and_span_at_most_an_eighth_of_their_distance_from_an_end)
{
    enum {
        ROWS = 70001
    };
    fsel_pool_t pool = {0};
    const fsel_bins_t bins = fsel_bins_make(ROWS, &pool);
    uint32_t *rows = test_memory(ROWS, sizeof *rows);
    for (uint32_t i = 0; i < ROWS; i++)
        rows[i] = i;
    const fsel_ranked_t column = {NULL, rows};
    for (size_t count = 512; count <= ROWS; count += count / 3) {
        fsel_bins_gather(&bins, &(fsel_forest_table_t){count, 1, &column, &column, 1}, 0, rows, count);
        expect(bins.bin_of[count - 1] + 1 == fsel_bins_node(&bins, &(fsel_node_rows_t){.count = count}).count,
               "the last of %zu rows is not in the last bin", count);
        for (size_t k = 1, first = 0; k < count; k++) {
            first = bins.bin_of[k] > bins.bin_of[k - 1] ? k : first;
            expect(bins.bin_of[k] >= bins.bin_of[k - 1] && k - first <= fsel_min(first, count - 1 - k) / 8,
                   "row %zu of %zu", k, count);
        }
    }
    fsel_pool_release(&pool);
}

TEST(a_group_is_in_the_bag_or_out_of_it_whole)
{
    scene_t s;
    grow(&s, (shape_t){900, 1, 0, false, false, true});
    const fsel_folds_t *groups = &s.outcome.groups;
    double draws = 0;
    size_t oob_count = 0;
    for (size_t g = 0; g < groups->count; g++)
        draws += s.grower.weights[fsel_fold_rows(groups, g)[0]];
    for (size_t i = 0; i < s.table.rows; i++) {
        expect(s.grower.weights[i] == s.grower.weights[fsel_fold_rows(groups, groups->fold_of[i])[0]],
               "row %zu", i);
        expect(s.grower.weights[i] > 0 || s.tree.oob_rows[oob_count++] == i, "row %zu is not listed", i);
    }
    ck_assert_double_eq(draws, (double)groups->count);
    ck_assert(oob_count > 0 && oob_count == s.tree.oob_count);
    fsel_pool_release(&s.pool);
}

TEST(a_smaller_bag_has_that_many_draws_and_leaves_the_other_rows_out)
{
    scene_t s;
    grow(&s, (shape_t){900, 1, 0, false, false, false});
    s.grower.bag_size = 100;
    ck_assert_int_eq(fsel_tree_grow(&s.run, &s.grower, &s.random, &s.tree), FSEL_OK);
    double draws = 0;
    for (size_t k = 0; k < s.grower.ranges[0].count; k++)
        draws += s.grower.weights[s.grower.rows[k]];
    ck_assert_double_eq(draws, 100);
    ck_assert_uint_eq(s.grower.ranges[0].count + s.tree.oob_count, 900);
    fsel_pool_release(&s.pool);
}

static double descend(const scene_t *s, size_t row, size_t shuffled, size_t permuted)
{
    fsel_node_t node = s->tree.node_list[0];
    while (node.variable != FSEL_LEAF)
        node =
            s->tree
                .node_list[node.next +
                           (column_of(&s->table, node.variable)[node.variable == shuffled ? permuted : row] >
                            node.value)];
    return node.value;
}

static double error_with(const scene_t *s, size_t shuffled, const fsel_oob_scorer_t *scorer)
{
    double sum = 0, weight = 0;
    for (size_t i = 0; i < scorer->judged; i++) {
        const size_t row = scorer->judged_rows[i];
        const double value = descend(s, row, shuffled, scorer->judged_rows[scorer->permutation[i]]);
        sum += s->outcome.weights[row] * (s->outcome.classes ? value != (double)s->outcome.class_of[row]
                                                             : pow(value - s->outcome.y[row], 2));
        weight += s->outcome.weights[row];
    }
    return sum / weight;
}

TEST_EACH(detours_give_the_rise_in_error_that_shuffling_each_column_gives, LENGTH(shapes))
{
    scene_t s;
    grow(&s, shapes[_i]);
    fsel_oob_scorer_t scorer = fsel_oob_scorer_make(&s.outcome, &s.grower.splitter.table, &s.pool);
    double *increases = test_doubles(s.table.cols), *expected = test_doubles(s.table.cols);
    for (int pass = 0; pass < 2; pass++) /* the second finds the room as the first left it */
        ck_assert_int_eq(fsel_oob_score(&s.run, &scorer, &s.random, &s.tree), FSEL_OK);
    for (size_t i = 0; i < s.tree.oob_count; i++)
        expect(s.tree.predictions[i] == descend(&s, s.tree.oob_rows[i], SIZE_MAX, 0), "out-of-bag row %zu",
               i);
    ck_assert_uint_eq(scorer.judged, fsel_min(s.tree.oob_count, 4096));
    for (size_t i = 0; i < scorer.judged; i++)
        expect(s.grower.weights[scorer.judged_rows[i]] == 0 &&
                   (!i || scorer.judged_rows[i - 1] < scorer.judged_rows[i]),
               "judged row %zu is in the bag, or repeated", i);
    for (size_t r = 0; r < s.tree.increases; r++)
        increases[s.tree.increase_list[r].column] = s.tree.increase_list[r].increase;
    for (size_t j = 0; j < s.table.cols; j++)
        expected[j] = error_with(&s, j, &scorer) - error_with(&s, SIZE_MAX, &scorer);
    expect_close(increases, expected, s.table.cols, 1e-10);
    fsel_pool_release(&s.pool);
}
