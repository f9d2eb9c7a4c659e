fit_sources += files(
  'bands.c', 'by_columns.c', 'by_rows.c', 'change.c', 'choice.c', 'classify.c', 'curves.c', 'fold.c', 'images.c',
  'own_folds.c', 'pls.c', 'ranks.c', 'report.c', 'solution.c', 'solver.c', 'tune.c', 'units.c',
)

