/** @file
 *  RFSC: classification that survives wrong labels, with probabilities, a ranking of the features, and a
 *  list of the training rows whose labels are worth checking again. It takes `labels`, and no weights.
 *
 *  A model contains its training rows: their values in the selected features, and their labels, from which
 *  anyone who has the file can recover them. Share it only where you would share that data. PLS-DA
 *  (fsel_pls_t given labels) stores no rows.
 *
 *  With no options it blends a linear PLS fit with two nearest-neighbour experts, and chooses the number of
 *  features by cross-validation, so FSEL_NO_FOLDS is refused. X is scaled unless FSEL_SCALE_NONE is set.
 *  It selects nothing where the labels look like noise.
 *  - FSEL_RESULT_IMPORTANCE ranks every feature, selected or not. It is the VIP for the class that each
 *    row's neighbours support.
 *  - FSEL_RESULT_SUSPICION and FSEL_RESULT_SUSPECTS judge each training row's label. Flagged rows stay in
 *    the fit. A class that only one fold holds, such as a single row, cannot be judged, and has 0 in both.
 *  - FSEL_RESULT_PATH_SIZES are the sizes tried, and FSEL_RESULT_PATH_ERRORS their mean held-out log loss,
 *    which chose the model and so is optimistic.
 *
 *  FSEL_VARIANT_PUBLISHED is the paper's RFSC-PLSR, for comparison. It takes two classes, and keeps the
 *  features that hold FSEL_SHARE of the importance. In place of probabilities it gives the shares of
 *  its three verdicts. A row's suspicion is the share of its 3 nearest rows that disagree with its label,
 *  and one such row flags it.
 *
 *  The time of a fit grows with the square of the rows up to about 20,000, and then more slowly. Its memory
 *  grows in proportion to them. */
#ifndef FSEL_RFSC_H
#define FSEL_RFSC_H

#include <fsel/estimator.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fsel_rfsc fsel_rfsc_t;

/** Results of a default RFSC model. */
enum {
    /** One value: how many of the model's PLS components the linear expert takes. */
    FSEL_RESULT_LINEAR_COMPONENTS = 0x2600
};

/** @return A handle with default options, for fsel_rfsc_free(); NULL if there is no memory. */
FSEL_API fsel_rfsc_t *fsel_rfsc_new(void);

/** Frees the handle and its model. NULL is allowed. */
FSEL_API void fsel_rfsc_free(fsel_rfsc_t *rfsc);

/** Sets an option, as fsel_estimator_set() does. */
FSEL_API fsel_status_t fsel_rfsc_set(fsel_rfsc_t *rfsc, fsel_option_t key, double value, fsel_error_t *error);

/** Fits a model, as fsel_estimator_fit() does. */
FSEL_API fsel_status_t fsel_rfsc_fit(fsel_rfsc_t *rfsc, const fsel_data_t *data, fsel_error_t *error);

/** Predicts, as fsel_model_predict() does. Threads may call this together while none fits or frees.
 *  @return FSEL_ERROR_NOT_FITTED before the first fit. */
FSEL_API fsel_status_t fsel_rfsc_predict(const fsel_rfsc_t *rfsc, const fsel_matrix_t *x, double *out,
                                         size_t capacity, fsel_error_t *error);

/** Lists the features in use, as fsel_model_select() does; 0 before the first fit. */
FSEL_API size_t fsel_rfsc_select(const fsel_rfsc_t *rfsc, size_t *features, size_t capacity);

/** @return The model, borrowed until the next fit or free; NULL before the first fit. */
FSEL_API const fsel_model_t *fsel_rfsc_model(const fsel_rfsc_t *rfsc);

/** @return The same object, for the calls that take any method. */
FSEL_API fsel_estimator_t *fsel_rfsc_estimator(fsel_rfsc_t *rfsc);

#ifdef __cplusplus
}
#endif
#endif
