#include "uncertainty/quantiles.h"

#include "os/os.h"

#include <math.h>

/* The regularised lower incomplete gamma function, by its series. */
static double gamma_below(double shape, double x)
{
    double term = 1, sum = 1;
    for (int k = 1; term > 1e-17 * sum; k++) {
        term *= x / (shape + k);
        sum += term;
    }
    return sum * exp(shape * log(x) - x - fsel_log_gamma(shape + 1));
}

double fsel_chi_squared_quantile(double level, double degrees)
{
    /* The series is slow for many degrees, where the cube root is normal to 1e-7 (Wilson and Hilferty). */
    const double variance = 2 / (9 * degrees);
    double low = 0, high = degrees + 5 * sqrt(2 * degrees) + 12;
    for (int i = 0; i < 40; i++) {
        const double middle = (low + high) / 2;
        const double below = degrees > 1e4
                                 ? erfc((1 - variance - cbrt(middle / degrees)) / sqrt(2 * variance)) / 2
                                 : gamma_below(degrees / 2, middle / 2);
        *(below < level ? &low : &high) = middle;
    }
    return high;
}

/* The regularised incomplete beta function, by its hypergeometric series. `rest` is 1 - x. The terms fall
 * from the first on if x is below (a + 1) / (a + b + 2). */
static double beta_below(double a, double b, double x, double rest)
{
    double term = 1, sum = 1;
    for (int k = 0; term > 1e-17 * sum; k++) {
        term *= x * (a + b + k) / (a + 1 + k);
        sum += term;
    }
    return sum / a *
           exp(a * log(x) + b * log(rest) + fsel_log_gamma(a + b) - fsel_log_gamma(a) - fsel_log_gamma(b));
}

double fsel_fisher_tail(double ratio, double upper_degrees, double lower_degrees)
{
    const double a = lower_degrees / 2, b = upper_degrees / 2, odds = ratio * b / a;
    if (isinf(odds))
        return 0;
    const double x = 1 / (1 + odds), rest = odds / (1 + odds);
    return x < (a + 1) / (a + b + 2) ? beta_below(a, b, x, rest) : 1 - beta_below(b, a, rest, x);
}

double fsel_fisher_quantile(double tail, double upper_degrees, double lower_degrees)
{
    double low = -40, high = 40; /* logarithms */
    for (int i = 0; i < 44; i++) {
        const double middle = (low + high) / 2;
        *(fsel_fisher_tail(exp(middle), upper_degrees, lower_degrees) > tail ? &low : &high) = middle;
    }
    return exp(high);
}

double fsel_student_quantile(double tails, double degrees)
{
    return sqrt(fsel_fisher_quantile(tails, 1, degrees));
}
