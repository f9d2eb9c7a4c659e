/* The state of an automatic fit, and its stages in order. */
#ifndef FSEL_AUTO_BLEND_H
#define FSEL_AUTO_BLEND_H

#include "auto/views.h"
#include "gp/process.h"

enum {
    FSEL_MOST_MEMBERS = 48
};

typedef enum {
    FSEL_MEMBER_MEAN,
    FSEL_MEMBER_LINEAR,
    FSEL_MEMBER_STEPWISE,
    FSEL_MEMBER_CURVED,
    FSEL_MEMBER_TUNED,          /* curved, with a kernel that is learnt */
    FSEL_MEMBER_TUNED_STEPWISE, /* the same on the stepwise member's columns */
    FSEL_MEMBER_TREES
} fsel_member_form_t;

typedef struct {
    fsel_member_form_t form;
    size_t view;
    bool reweighted;
    fsel_shape_t shape;
    double length; /* over the rows' root mean square distance from their centre */
} fsel_member_kind_t;

/* One response, or all the classes. Each has its own blend. */
typedef struct {
    fsel_outputs_t outputs;
    double unit; /* the processes fit y over this */
    bool constant;
    double *held_out;  /* rows x outputs, for each member in turn, in that unit */
    fsel_gp_t *fitted; /* per member that is a process: on all rows */
    double shares[FSEL_MOST_MEMBERS];
} fsel_target_t;

typedef struct {
    const fsel_task_t *task;
    size_t most_curved, most_training;
    double independent_rows;
    fsel_folds_t folds;
    fsel_views_t views;
    fsel_table_t table; /* its y is in the targets' units */
    double *means;      /* of that y */

    size_t members;
    fsel_member_kind_t kinds[FSEL_MOST_MEMBERS]; /* the mean is first, and model trees, if any, are last */
    size_t target_count;
    fsel_target_t *targets;

    /* What the members keep. Release them with the blend. */
    size_t pool_count;
    fsel_pool_t *pools;
    fsel_task_t trees_task;
    fsel_draft_t trees;
} fsel_blend_t;

static inline bool fsel_member_curves(const fsel_member_kind_t *kind)
{
    return kind->form >= FSEL_MEMBER_CURVED;
}

static inline double *fsel_member_held_out(const fsel_blend_t *blend, const fsel_target_t *target,
                                           size_t member)
{
    return target->held_out + member * blend->task->rows * target->outputs.count;
}

void fsel_blend_list_kinds(fsel_blend_t *blend);

/* Lists the members, and fits each for each target. */
fsel_status_t fsel_blend_fit_members(const fsel_run_t *run, fsel_blend_t *blend);

fsel_status_t fsel_blend_share(const fsel_run_t *run, const fsel_blend_t *blend, fsel_target_t *target);

/* Writes the blends and the importance. */
fsel_status_t fsel_blend_export(const fsel_run_t *run, fsel_blend_t *blend, fsel_draft_t *draft);

fsel_status_t fsel_blend_describe(const fsel_run_t *run, const fsel_blend_t *blend, fsel_draft_t *draft);

#endif
