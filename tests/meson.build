# Check is seldom to be had for another host, or built for MemorySanitizer, so a small runner stands in for it.
if get_option('tests').enabled() and (meson.is_cross_build() or get_option('b_sanitize') == 'memory')
  check_dep = declare_dependency(include_directories: include_directories('support/bare'))
  runner = 'support/bare/runner.c'
else
  check_dep = dependency('check', required: get_option('tests'))
  runner = 'support/runner.c'
endif
if not check_dep.found()
  subdir_done()
endif

test_args = ['-D_GNU_SOURCE', '-DTECATOR_CSV="@0@"'.format(tecator_csv)]
test_support_dep = declare_dependency(
  link_with: static_library('support',
    runner, 'support/classes.c', 'support/estimators.c', 'support/fitting.c', 'support/harness.c',
    'support/nipals.c', 'support/plain_classifier.c', 'support/samples.c', 'support/tables.c', 'support/variants.c',
    c_args: test_args,
    include_directories: private_include,
    dependencies: check_dep,
  ),
  compile_args: test_args,
  include_directories: include_directories('.'),
  dependencies: [check_dep, fsel_private_dep, dependency('threads')],
  link_args: windows ? '-static' : [],
)

# For a suite that links support/faults.c.
fault_link_args = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=free,--wrap=' + (windows ? '__imp__beginthreadex' : 'pthread_create')

# A folder adds `suites += {'name': files(...)}`, and becomes the program test-name.
suites = {}
foreach folder : [
  'base', 'os', 'model', 'kernels', 'algebra', 'file', 'options', 'task', 'uncertainty', 'outliers', 'estimator', 'pls', 'trees', 'forest', 'lasso',
  'mtree', 'rfsc', 'mifs', 'gp', 'auto', 'panel', 'methods', 'validate', 'compare', 'adjust', 'fuzz', 'cpp', 'tools', 'install',
]
  subdir(folder)
endforeach

foreach name, sources : suites
  test(name, executable('test-' + name, sources, dependencies: test_support_dep), timeout: 900)
endforeach
