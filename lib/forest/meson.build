fit_sources += files('bagging.c', 'bins.c', 'forest.c', 'out_of_bag.c', 'outcome.c', 'predictor.c', 'probabilities.c', 'split.c', 'table.c', 'tree.c')
