/* Every table that this processor can run, against definitions or against plain C. */
#include "kernels/bits/bits.h"
#include "base/random.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define EACH_TABLE(table)                                                                                    \
    for (size_t at_ = 0; fsel_bit_kernels_at(at_); at_++)                                                    \
        for (const fsel_bit_kernels_t *(table) = fsel_bit_kernels_at(at_); (table); (table) = NULL)

enum {
    MOST_ROWS = 700,
    MOST_WORDS = MOST_ROWS / 64 + 1,
    LEVELS = 3,
    UNIONS = 3,
    MASKS = 2 * UNIONS,
    CLASSES = 5
};
static const size_t counts[] = {1, 2, 7, 8, 9, 16, 17, 24, 31, 40, 63, 64, 65, 100, 129, 200, 257, MOST_ROWS};

static fsel_keys_t keys[MOST_ROWS + FSEL_LANES];

TEST(the_last_table_is_the_one_in_use)
{
    size_t count = 0;
    while (fsel_bit_kernels_at(count))
        count++;
    expect(fsel_bit_kernels_at(0) == &fsel_bits_plain, "the first is not plain C");
    expect(fsel_bit_kernels_at(count - 1) == fsel_bit_kernels(), "%s is in use", fsel_bit_kernels()->name);
}

TEST_EACH(cell_sums_are_those_of_counted_rows, LENGTH(counts))
{
    static uint64_t planes[LEVELS * MOST_WORDS * FSEL_BLOCK], bits[MASKS][MOST_WORDS];
    static size_t cells[FSEL_BLOCK][LEVELS][MASKS];
    const size_t rows = counts[_i], words = (rows + 63) / 64;
    fsel_random_t random = {rows};
    fsel_mask_t masks[MASKS] = {{0}};
    int64_t terms[MOST_ROWS + 1], of_masks[FSEL_BLOCK] = {0}, of_unions[FSEL_BLOCK] = {0};
    memset(planes, 0, sizeof planes);
    memset(bits, 0, sizeof bits);
    memset(cells, 0, sizeof cells);
    for (size_t c = 0; c <= MOST_ROWS; c++)
        terms[c] = (int64_t)(fsel_random_next(&random) >> 16);
    for (size_t i = 0; i < rows; i++) {
        const size_t m = 2 * fsel_random_below(&random, UNIONS) + (i >= 64);
        bits[m][i / 64] |= (uint64_t)1 << i % 64;
        masks[m].rows++;
        masks[m | 1].union_rows++;
        for (size_t f = 0; f < FSEL_BLOCK; f++) {
            const size_t level = f == 13 ? 0 : fsel_random_below(&random, LEVELS);
            planes[(level * words + i / 64) * FSEL_BLOCK + f] |= (uint64_t)1 << i % 64;
            cells[f][level][m]++;
        }
    }
    for (size_t m = 0; m < MASKS; m++) {
        masks[m].first = m % 2;
        masks[m].words = m % 2 ? (uint32_t)words - 1 : 1;
        masks[m].bits = bits[m] + m % 2;
        for (size_t k = 0; k < (size_t)FSEL_BLOCK * LEVELS; k++) {
            const size_t *cell = cells[k / LEVELS][k % LEVELS];
            of_masks[k / LEVELS] += terms[cell[m]];
            of_unions[k / LEVELS] += masks[m].union_rows ? terms[cell[m - m % 2] + cell[m]] : 0;
        }
    }
    EACH_TABLE(table)
    {
        int64_t fine[FSEL_BLOCK], coarse[FSEL_BLOCK];
        table->sum_cells(&(fsel_tables_t){planes, LEVELS, words, masks, MASKS, terms}, fine, coarse);
        expect(!memcmp(fine, of_masks, sizeof fine), "%s: the masks", table->name);
        expect(!memcmp(coarse, of_unions, sizeof coarse), "%s: the unions", table->name);
    }
}

static int compare_keys(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

TEST(sorting_agrees_with_qsort_at_every_length)
{
    fsel_random_t random = {1};
    for (size_t count = 0; count <= MOST_ROWS; count += count < 140 ? 1 : 35)
        EACH_TABLE(table)
        {
            uint32_t lanes[FSEL_LANES][MOST_ROWS];
            for (size_t l = 0; l < FSEL_LANES; l++) {
                for (size_t k = 0; k < count; k++) /* the lanes run from many ties to none */
                    lanes[l][k] = keys[k].lane[l] = ~(uint32_t)(fsel_random_next(&random) >> (60 - 4 * l));
                qsort(lanes[l], count, sizeof(uint32_t), compare_keys);
            }
            table->sort(count, keys);
            for (size_t k = 0; k < count * FSEL_LANES; k++)
                expect(keys[k % count].lane[k / count] == lanes[k / count][k % count], "%s: %zu keys",
                       table->name, count);
        }
}

TEST_EACH(every_table_finds_the_bins_that_plain_c_finds, LENGTH(counts))
{
    static uint32_t ranks[MOST_ROWS], expected[MOST_ROWS], found[MOST_ROWS];
    fsel_random_t random = {counts[_i]};
    for (size_t k = 0; k < counts[_i]; k++)
        ranks[k] = (uint32_t)fsel_random_below(&random, _i % 2 ? 5 : 200000000);
    fsel_bits_plain.find_bins(ranks, counts[_i], expected);
    EACH_TABLE(table)
    {
        table->find_bins(ranks, counts[_i], found);
        expect(!memcmp(found, expected, counts[_i] * sizeof *found), "%s: %zu ranks", table->name,
               counts[_i]);
    }
}

/* Each lane has at most `distinct` ranks. */
static void gather_and_sort(const fsel_bit_kernels_t *table, size_t count, size_t distinct)
{
    static uint32_t ranks[FSEL_LANES][MOST_ROWS], rows[MOST_ROWS];
    const uint32_t *columns[FSEL_LANES];
    fsel_random_t random = {count};
    for (size_t l = 0; l < FSEL_LANES; l++) {
        columns[l] = ranks[l];
        for (size_t i = 0; i < MOST_ROWS; i++) {
            ranks[l][i] = 0x3fffff - (uint32_t)fsel_random_below(&random, distinct);
            rows[i] = (uint32_t)fsel_random_below(&random, MOST_ROWS / 2);
        }
    }
    table->gather(count, rows, columns, 2, 10, keys);
    for (size_t k = 0; k < count; k++)
        for (size_t l = 0; l < FSEL_LANES; l++)
            expect(keys[k].lane[l] == (size_t)ranks[l][(size_t)rows[k] * 2] * 1024 + k, "%s: key %zu",
                   table->name, k);
    table->sort(count, keys);
}

TEST_EACH(every_table_finds_the_cut_that_plain_c_finds, LENGTH(counts))
{
    static fsel_load_t loads[MOST_ROWS];
    static uint8_t class_of[MOST_ROWS];
    double scratch[CLASSES * FSEL_LANES];
    fsel_random_t random = {7};
    for (size_t trial = 0; trial < 48; trial++) {
        const bool whole = trial / 2 % 2; /* whole numbers tie often */
        fsel_node_rows_t node = {counts[_i], 1023, loads,  0, trial % 2 ? class_of : NULL,
                                 CLASSES,    1e7,  scratch};
        for (size_t k = 0; k < node.count; k++) {
            class_of[k] = (uint8_t)fsel_random_below(&random, CLASSES);
            loads[k] = (fsel_load_t){whole ? 1 : fsel_random_unit(&random),
                                     whole ? class_of[k] - 2 : fsel_random_unit(&random) - 0.5};
            node.weight += loads[k].weight;
        }
        const size_t distinct = (const size_t[]){1, 3, 100000}[trial % 3], lanes = 1 + trial / 4 % FSEL_LANES;
        gather_and_sort(&fsel_bits_plain, node.count, distinct);
        const fsel_cut_t expected = fsel_bits_plain.best_cut(&node, keys, lanes);
        expect(distinct > 1 || (expected.score < 0 && !expected.left), "a constant column was cut");
        EACH_TABLE(table)
        {
            gather_and_sort(table, node.count, distinct);
            const fsel_cut_t cut = table->best_cut(&node, keys, lanes);
            expect(cut.score == expected.score && cut.lane == expected.lane && cut.left == expected.left,
                   "%s, trial %zu: lane %u at %u", table->name, trial, cut.lane, cut.left);
        }
    }
}
