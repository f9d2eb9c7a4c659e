#include "gp/task.h"

#include "support/tasks.h"

/* Of 20,000 rows, a class of 800 needs 12,000 to keep 480. Weights of 1 and 3 make 5 rows count as 4. */
TEST_EACH(a_fold_keeps_more_rows_for_a_rare_class_or_unequal_weights, 3)
{
    table_t table = noise_table(20000, 1, 1, 1);
    table.labels = _i == 1 ? test_memory(table.rows, sizeof *table.labels) : NULL;
    table.weights = _i == 2 ? test_doubles(table.rows) : NULL;
    for (size_t i = 0; table.labels && i < table.rows; i++)
        table.labels[i] = i < 800;
    for (size_t i = 0; table.weights && i < table.rows; i++)
        table.weights[i] = i % 2 ? 1 : 3;
    fsel_pool_t pool = {0};
    const fsel_task_t task = prepared_task(&table, NULL, &pool);
    ck_assert_uint_eq(fsel_gp_most_training(&task), _i ? 12000 : 9600);
    fsel_pool_release(&pool);
}
