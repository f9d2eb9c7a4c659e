/* The tiled search and the votes, against counting by hand. */
#include "rfsc/closeness.h"
#include "rfsc/votes.h"
#include "support/inside.h"
#include "support/plain_classifier.h"

enum {
    CLASSES = 3,
    STAGES = 3
};

typedef struct {
    size_t rows;
    fsel_nearest_t *lists;
} found_t;

static void keep_lists(void *context, size_t stage, size_t row, const fsel_nearest_t *nearest)
{
    const found_t *found = context;
    for (size_t c = 0; c < CLASSES; c++)
        found->lists[(stage * found->rows + row) * CLASSES + c] = nearest[c];
}

static void expect_list(const fsel_neighbour_search_t *search, size_t width, size_t row, size_t c,
                        const fsel_nearest_t *list)
{
    double *near = test_doubles(search->references + FSEL_NEAREST);
    for (size_t i = 0; i < search->references + FSEL_NEAREST; i++) {
        const bool counts = i < search->references && search->admitted[i] && search->class_of[i] == c &&
                            search->group_of[i] != search->group_of[row];
        near[i] = counts ? 0 : -HUGE_VAL;
        for (size_t j = 0; counts && j < width; j++)
            near[i] -= pow(fsel_column(&search->points, j)[i] - fsel_column(&search->points, j)[row], 2);
    }
    const size_t *order = plain_order(near, search->references + FSEL_NEAREST);
    for (size_t k = 0; k < FSEL_NEAREST; k++)
        expect(list->distances[k] == -near[order[k]] || fabs(list->distances[k] + near[order[k]]) < 1e-9,
               "row %zu, class %zu, place %zu", row, c, k);
}

TEST_EACH(the_search_finds_each_class_s_nearest_rows, 7)
{
    /* The last three are searched box by box, in one stage. Of their many queries, a sample is checked. */
    static const size_t shapes[][3] = {{2, 1, 3},       {19, 17, 9},     {101, 70, 21},  {20, 3, 4200},
                                       {1000, 1000, 1}, {2500, 1100, 2}, {1200, 1030, 7}};
    const size_t stages = _i < 4 ? STAGES : 1, step = _i < 4 ? 1 : 61;
    const size_t references = shapes[_i][0], rows = references + shapes[_i][1], cols = shapes[_i][2];
    const size_t widths[STAGES] = {stages > 1 ? 1 : cols, 2, cols};
    const table_t table = noise_table(rows, cols, 1, (uint64_t)_i);
    size_t *class_of = test_memory(rows, sizeof *class_of), *group_of = test_memory(rows, sizeof *group_of);
    bool *admitted = test_memory(rows, sizeof *admitted);
    for (size_t i = 0; i < rows; i++) {
        class_of[i] = i % CLASSES;
        group_of[i] = i % 29;
        admitted[i] = i % 5 != 4;
    }
    found_t found = {rows, test_memory(rows * STAGES * CLASSES, sizeof(fsel_nearest_t))};
    const fsel_neighbour_search_t search = {.points = {table.x, rows, cols, rows},
                                            .references = references,
                                            .admitted = admitted,
                                            .classes = CLASSES,
                                            .class_of = class_of,
                                            .group_of = group_of,
                                            .first_query = references - 1,
                                            .query_count = rows - references + 1,
                                            .widths = stages > 1 ? widths : NULL,
                                            .stages = STAGES,
                                            .visit = keep_lists,
                                            .context = &found};
    const fsel_run_t run = test_run(2, NULL);
    expect_ok(fsel_find_neighbours(&run, &search));
    for (size_t list = 0; list < rows * stages * CLASSES; list += step)
        if (list / CLASSES % rows >= search.first_query)
            expect_list(&search, widths[list / CLASSES / rows], list / CLASSES % rows, list % CLASSES,
                        &found.lists[list]);
}

/* Half of the rows are one group, which leaves some lists short at first. The last class has only 4 rows. */
TEST(the_approximate_search_finds_most_neighbours_and_invents_none)
{
    const size_t rows = 5000, cols = 6;
    const table_t table = noise_table(rows, cols, 1, 1);
    size_t *class_of = test_memory(rows, sizeof *class_of), *group_of = test_memory(rows, sizeof *group_of);
    for (size_t i = 0; i < rows; i++) {
        class_of[i] = i < 4 ? 2 : i % 2;
        group_of[i] = table.x[i] > 0 ? rows : i;
    }
    found_t found[3];
    for (size_t k = 0; k < 3; k++) {
        found[k] = (found_t){rows, test_memory(rows * CLASSES, sizeof(fsel_nearest_t))};
        const fsel_neighbour_search_t search = {.points = {table.x, rows, cols, rows},
                                                .references = rows,
                                                .classes = CLASSES,
                                                .class_of = class_of,
                                                .group_of = group_of,
                                                .query_count = rows,
                                                .approximate = k > 0,
                                                .visit = keep_lists,
                                                .context = &found[k]};
        const fsel_run_t run = test_run(k == 2 ? 3 : 1, NULL);
        expect_ok(fsel_find_neighbours(&run, &search));
    }
    size_t equal = 0, judged = 0;
    for (size_t list = 0; list < rows * CLASSES; list++) {
        const fsel_nearest_t *exact = &found[0].lists[list], *rough = &found[1].lists[list];
        const size_t count = fsel_nearest_found(exact);
        expect(fsel_nearest_found(rough) == count, "list %zu is short", list);
        for (size_t k = 0; k < count; k++) {
            expect(rough->distances[k] > exact->distances[k] - 1e-9, "list %zu is too near", list);
            expect(rough->distances[k] == found[2].lists[list].distances[k], "threads changed list %zu",
                   list);
            if (group_of[list / CLASSES] != rows && list % CLASSES < 2) {
                equal += rough->distances[k] < exact->distances[k] + 1e-9;
                judged++;
            }
        }
    }
    expect(equal > judged * 7 / 10 && equal < judged, "%zu of %zu are exact", equal, judged);
}

static void keep_margin(void *context, size_t stage, size_t row, const fsel_nearest_t *nearest)
{
    (void)stage;
    ((double *)context)[row] = fsel_closeness(nearest[1].distances, FSEL_NEAREST, 100) -
                               fsel_closeness(nearest[0].distances, FSEL_NEAREST, 100);
}

/* One class is a shell around the other, so that the approximate search errs most on the far class. */
TEST(held_out_closeness_on_a_tall_table_has_the_scale_of_the_exact_search)
{
    const size_t fitted = 17000, held = 1100, rows = fitted + held, cols = 10;
    const table_t table = noise_table(rows, cols, 1, 2);
    size_t *class_of = test_memory(rows, sizeof *class_of), *identity = test_memory(rows, sizeof *identity);
    for (size_t i = 0; i < rows; i++) {
        class_of[i] = fabs(table.x[i]) > 0.7;
        identity[i] = i;
    }
    const fsel_centred_t centred = {.rows = rows,
                                    .fitted = fitted,
                                    .responses = 2,
                                    .class_of = class_of,
                                    .group_of = identity,
                                    .source_row = identity};
    const fsel_space_t space = {.points = {table.x, rows, cols, rows}, .variance = 10};
    double *out = test_doubles(2 * rows), *exact = test_doubles(rows), products = 0, squares = 0, bias = 0;
    const fsel_neighbour_search_t search = {.points = space.points,
                                            .references = fitted,
                                            .classes = 2,
                                            .class_of = class_of,
                                            .group_of = identity,
                                            .first_query = fitted,
                                            .query_count = held,
                                            .visit = keep_margin,
                                            .context = exact};
    const fsel_run_t run = test_run(1, NULL);
    expect_ok(fsel_find_neighbours(&run, &search));
    expect_ok(fsel_hold_out_closeness(&run, &centred, &space, NULL, out));
    for (size_t i = fitted; i < rows; i++) {
        const double margin = out[i + rows] - out[i];
        products += margin * exact[i];
        squares += margin * margin;
        bias += (margin - exact[i]) / (double)held;
    }
    expect(fabs(products / squares - 1) < 0.04 && fabs(bias) < 0.015, "a slope of %g, and a bias of %g",
           products / squares, bias);
}

static void keep_votes(void *context, size_t row, const fsel_votes_t *votes)
{
    ((fsel_votes_t *)context)[row] = *votes;
}

static void expect_shared_places(const table_t *table, size_t row, const fsel_votes_t *votes)
{
    for (size_t scale = 0; scale < FSEL_SCALES; scale++) {
        double places = (double)fsel_min(fsel_neighbourhood(scale), table->rows - 1), expected[CLASSES] = {0};
        for (long gap = 0; places > 0; gap++) {
            double ring[CLASSES] = {0}, all = 0;
            for (size_t i = 0; i < table->rows; i++) {
                const bool on_ring = i != row && lround(10 * fabs(table->x[i] - table->x[row])) == gap;
                ring[table->labels[i]] += on_ring;
                all += on_ring;
            }
            for (size_t c = 0; all > 0 && c < CLASSES; c++)
                expected[c] += ring[c] * fmin(1, places / all);
            places -= all;
        }
        expect_close(votes->counts[scale], expected, CLASSES, 1e-12);
    }
}

/* Tenths are not exact, so equal gaps differ by rounding. The last two cases have far more ties than a list
 * holds, and the last is searched box by box. */
TEST_EACH(tied_rows_share_a_neighbourhood_s_last_places, 5)
{
    static const size_t shapes[][2] = {{5, 3}, {40, 30}, {90, 20}, {150, 3}, {1000, 9}};
    const size_t rows = shapes[_i][0];
    table_t table = clusters(rows, CLASSES, CLASSES, 0, 1);
    fsel_random_t random = fsel_random_stream(7, 0);
    size_t *class_of = test_memory(rows, sizeof *class_of), *group_of = test_memory(rows, sizeof *group_of);
    for (size_t i = 0; i < rows; i++) {
        table.x[i] = 0.1 * (double)fsel_random_below(&random, (uint32_t)shapes[_i][1]);
        class_of[i] = i % CLASSES;
        group_of[i] = i;
    }
    const fsel_centred_t centred = {
        .rows = rows, .fitted = rows, .responses = CLASSES, .class_of = class_of, .group_of = group_of};
    const fsel_space_t space = {.points = {table.x, rows, 1, rows}, .variance = 1};
    const fsel_run_t run = test_run(1, NULL);
    fsel_votes_t *votes = test_memory(rows, sizeof *votes);
    expect_ok(fsel_count_votes(&run, &centred, &space, NULL, rows, false, keep_votes, votes));
    for (size_t i = 0; i < rows; i += 1 + rows / 200)
        expect_shared_places(&table, i, &votes[i]);
}
