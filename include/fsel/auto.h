/** @file
 *  The most accurate model of a table, with nothing to tune. It fits linear and curved Gaussian processes
 *  to a few transformations of X, and blends them by their held-out errors. Each response has its own
 *  blend, and the classes have one together. Spectral steps that are set take the place of those
 *  transformations.
 *
 *  FSEL_CURVED limits the curved members, which hold the scores of training rows. With 0 the model is a plain
 *  equation. With FSEL_MAX_FEATURES it is the model of fsel/panel.h. Only the ratios of the weights matter.
 *
 *  FSEL_TEXT_DESCRIPTION lists the members and their shares. FSEL_RESULT_IMPORTANCE is each column's share of
 *  the model's slopes, per standard deviation.
 *  @since 1.1 */
#ifndef FSEL_AUTO_H
#define FSEL_AUTO_H

#include <fsel/estimator.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fsel_auto fsel_auto_t;

/** @return A handle with default options, for fsel_auto_free(); NULL if there is no memory. */
FSEL_API fsel_auto_t *fsel_auto_new(void);

/** Frees the handle and its model. NULL is allowed. */
FSEL_API void fsel_auto_free(fsel_auto_t *handle);

/** Sets an option, as fsel_estimator_set() does. */
FSEL_API fsel_status_t fsel_auto_set(fsel_auto_t *handle, fsel_option_t key, double value,
                                     fsel_error_t *error);

/** Fits a model, as fsel_estimator_fit() does. */
FSEL_API fsel_status_t fsel_auto_fit(fsel_auto_t *handle, const fsel_data_t *data, fsel_error_t *error);

/** Predicts, as fsel_model_predict() does. Threads may call this together while none fits or frees.
 *  @return FSEL_ERROR_NOT_FITTED before the first fit. */
FSEL_API fsel_status_t fsel_auto_predict(const fsel_auto_t *handle, const fsel_matrix_t *x, double *out,
                                         size_t capacity, fsel_error_t *error);

/** Lists the features in use, as fsel_model_select() does; 0 before the first fit. */
FSEL_API size_t fsel_auto_select(const fsel_auto_t *handle, size_t *features, size_t capacity);

/** @return The model, borrowed until the next fit or free; NULL before the first fit. */
FSEL_API const fsel_model_t *fsel_auto_model(const fsel_auto_t *handle);

/** @return The same object, for the calls that take any method. */
FSEL_API fsel_estimator_t *fsel_auto_estimator(fsel_auto_t *handle);

#ifdef __cplusplus
}
#endif
#endif
