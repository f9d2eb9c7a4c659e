fit_sources += files(
  'boosted/blocked.c', 'boosted/boosted.c', 'boosted/correct.c', 'boosted/cut.c', 'boosted/grow.c',
  'boosted/linear.c', 'boosted/tune.c',
  'm5/equation.c', 'm5/m5.c', 'm5/prune.c', 'm5/scan.c', 'm5/split.c',
  'ensemble.c', 'export.c', 'importance.c', 'mtree.c', 'published.c',
)
