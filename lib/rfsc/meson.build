fit_sources += files(
  'block.c', 'boxes.c', 'closeness.c', 'clusters.c', 'experts.c', 'space.c', 'published.c',
  'rfsc.c', 'screen.c', 'search.c', 'size.c', 'store.c', 'votes.c',
)
