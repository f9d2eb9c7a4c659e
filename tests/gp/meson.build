test('gp',
  executable('test-gp', 'failures.c', 'metric.c', 'processes.c', 'reference.c', 'relevance.c', 'sum.c', 'task.c',
    '../support/faults.c',
    dependencies: test_support_dep,
    link_args: fault_link_args,
  ),
  timeout: 900,
)
