/** @file
 *  The best few features, for one or many responses or for classes, and a model that predicts from them
 *  alone. With no options it takes the fewest, of up to 16, that lose next to nothing, and none from noise.
 *  With FSEL_MAX_FEATURES it aims at the least error within that budget; no panel has more than 64.
 *
 *  FSEL_RESULT_PATH_SIZES and FSEL_RESULT_PATH_ERRORS give the held-out error at each size from 0, with the
 *  search redone in each fold: the RMSE, the share of wrong labels, or for several responses the root mean
 *  square of RMSE over sd. FSEL_RESULT_IMPORTANCE estimates the share of the variance that would be lost
 *  without a feature, and FSEL_RESULT_STANDS_IN_FOR names the columns that could replace one.
 *
 *  The model curves, and holds its training rows' values of the chosen features, unless FSEL_CURVED is 0.
 *  Only the ratios of the weights matter.
 *  @since 1.1 */
#ifndef FSEL_PANEL_H
#define FSEL_PANEL_H

#include <fsel/estimator.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fsel_panel fsel_panel_t;

/** Results of a panel. */
enum {
    /** Features x responses, or x classes: how far the response, or the class's score, moves on average
     *  when the feature rises by one standard deviation and the others stay. It is 0 for a feature that is
     *  not in use. */
    FSEL_RESULT_DIRECTIONS = 0x2700
};

/** Names columns that every panel includes, such as age and sex, in place of any named before. They count
 *  towards neither its size nor FSEL_MAX_FEATURES, and size 0 is the model of them alone. One that is
 *  constant is left out.
 *  @param columns  0-based, and copied; at most 64. A @p count of 0 keeps none.
 *  @return FSEL_ERROR_ARGUMENT for a column that is listed twice. A fit refuses one that X does not have. */
FSEL_API fsel_status_t fsel_panel_keep(fsel_panel_t *panel, const size_t *columns, size_t count,
                                       fsel_error_t *error);

/** @return A handle with default options, for fsel_panel_free(); NULL if there is no memory. */
FSEL_API fsel_panel_t *fsel_panel_new(void);

/** Frees the handle and its model. NULL is allowed. */
FSEL_API void fsel_panel_free(fsel_panel_t *panel);

/** Sets an option, as fsel_estimator_set() does. */
FSEL_API fsel_status_t fsel_panel_set(fsel_panel_t *panel, fsel_option_t key, double value,
                                      fsel_error_t *error);

/** Fits a model, as fsel_estimator_fit() does. */
FSEL_API fsel_status_t fsel_panel_fit(fsel_panel_t *panel, const fsel_data_t *data, fsel_error_t *error);

/** Predicts, as fsel_model_predict() does. Threads may call this together while none fits or frees.
 *  @return FSEL_ERROR_NOT_FITTED before the first fit. */
FSEL_API fsel_status_t fsel_panel_predict(const fsel_panel_t *panel, const fsel_matrix_t *x, double *out,
                                          size_t capacity, fsel_error_t *error);

/** Lists the features in use, as fsel_model_select() does; 0 before the first fit. */
FSEL_API size_t fsel_panel_select(const fsel_panel_t *panel, size_t *features, size_t capacity);

/** @return The model, borrowed until the next fit or free; NULL before the first fit. */
FSEL_API const fsel_model_t *fsel_panel_model(const fsel_panel_t *panel);

/** @return The same object, for the calls that take any method. */
FSEL_API fsel_estimator_t *fsel_panel_estimator(fsel_panel_t *panel);

#ifdef __cplusplus
}
#endif
#endif
