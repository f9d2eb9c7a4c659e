/* Each child corrects its parent's errors e by (Z'Z + ridge)^-1 Z'e, where Z has 1, the PLS scores and the
 * variables that were cut on the way. */
#include "kernels/kernels.h"
#include "mtree/boosted/grower.h"

/* Solves by LDL', which at these orders takes half the time of LAPACK's Cholesky or less. The lower triangle
 * of `matrix` has the system, and below it the right side as one more row. */
static void solve(size_t order, double *matrix, double *solution)
{
    const size_t ld = order + 1;
    for (size_t k = 0; k < order; k++) {
        double *own = matrix + k * ld;
        own[k] = 1 / own[k];
        for (size_t j = k + 1; j < order; j++) {
            const double factor = own[j] * own[k];
            for (size_t i = j; i <= order; i++)
                matrix[i + j * ld] -= factor * own[i];
        }
    }
    for (size_t k = order; k-- > 0;) {
        const double *own = matrix + k * ld;
        double sum = own[order];
        for (size_t i = k + 1; i < order; i++)
            sum -= own[i] * solution[i];
        solution[k] = sum * own[k];
    }
}

/* `products` is [e Z]'Z, of whose Z'Z the lower triangle is enough. Only the slopes are penalised. */
static void correct(fsel_open_node_t *node, double *products)
{
    const size_t order = node->order = node->used + 1, ld = order + 1;
    double *system = products + 1, *solution = system + ld * order;
    for (size_t j = 0; j < order; j++)
        for (size_t i = j; i < order; i++)
            node->products[i + j * order] = system[i + j * ld];
    for (size_t k = order; k > 0; k--) /* the right side moves from above each column to below it */
        products[k * ld] = products[(k - 1) * ld];
    for (size_t k = 1; k < order; k++)
        system[k * (ld + 1)] += FSEL_SCAN_RIDGE;
    solve(order, system, solution);
    fsel_ab(node->count, 1, order, node->design + node->ld, node->ld, solution, order, node->design,
            node->count, FSEL_SUBTRACT);
    node->intercept += FSEL_BOOST_RATE * solution[0];
    for (size_t k = 0; k < node->used; k++)
        node->terms[k].slope += FSEL_BOOST_RATE * solution[k + 1];
}

static void multiply(const fsel_open_node_t *node, double *products)
{
    const size_t order = node->used + 1;
    fsel_atb(order + 1, order, node->count, node->design, node->ld, node->design + node->ld, node->ld,
             products, order + 1, FSEL_SET);
}

/* The same, as the parent's less the sibling's. Only the errors and the last term can be new. */
static void multiply_by_difference(const fsel_open_node_t *node, const fsel_open_node_t *parent,
                                   const double *of_sibling, double *products)
{
    const size_t order = node->used + 1, ld = order + 1, last = order - 1;
    double *with_errors = products + ld * order, *with_last = with_errors + order;
    fsel_atb(order, 2, node->count, node->design + node->ld, node->ld, node->design, order * node->ld,
             with_errors, order, FSEL_SET);
    for (size_t j = 0; j < order; j++) {
        products[j * ld] = with_errors[j];
        for (size_t i = j; i < last; i++)
            products[1 + i + j * ld] = parent->products[i + j * parent->order] - of_sibling[1 + i + j * ld];
        products[1 + last + j * ld] = with_last[j];
    }
}

void fsel_boost_correct(fsel_open_node_t *left, fsel_open_node_t *right, double *scratch)
{
    fsel_open_node_t *smaller = left->count < right->count ? left : right,
                     *larger = smaller == left ? right : left;
    double *of_smaller = scratch, *of_larger = scratch + (left->used + 3) * (left->used + 3);
    multiply(smaller, of_smaller);
    if (right->order)
        multiply_by_difference(larger, right, of_smaller, of_larger);
    else
        multiply(larger, of_larger);
    correct(smaller, of_smaller);
    correct(larger, of_larger);
}
