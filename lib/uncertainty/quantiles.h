#ifndef FSEL_UNCERTAINTY_QUANTILES_H
#define FSEL_UNCERTAINTY_QUANTILES_H

/* For a level of at most 0.999. */
double fsel_chi_squared_quantile(double level, double degrees);

/* The chance that Fisher's F is above a ratio, and the ratio that has a given such chance. */
double fsel_fisher_tail(double ratio, double upper_degrees, double lower_degrees);
double fsel_fisher_quantile(double tail, double upper_degrees, double lower_degrees);

/* What Student's |t| is above with a given chance. */
double fsel_student_quantile(double tails, double degrees);

#endif
