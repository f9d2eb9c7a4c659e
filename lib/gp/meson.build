fit_sources += files('curved.c', 'data.c', 'geometry.c', 'linear.c', 'metric.c', 'process.c', 'relevance.c', 'ridge.c', 'solve.c', 'sum.c', 'task.c', 'tuned.c')
