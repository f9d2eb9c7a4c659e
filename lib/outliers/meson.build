fit_sources += files('cells.c', 'extremes.c', 'regions.c', 'residuals.c', 'ridge.c', 'scales.c', 'screen.c', 'standing.c')
