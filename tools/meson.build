tools_option = get_option('tools').require(not windows, error_message: 'the command does not build for Windows')
csv_dep = cc.find_library('csv', has_headers: 'csv.h', required: tools_option)
if not csv_dep.found()
  subdir_done()
endif

# The library's own folders are not on this path, so the command can use only the public headers, and the
# system's files through files_dep.
tools_dep = declare_dependency(
  compile_args: '-D_GNU_SOURCE',
  include_directories: include_directories('.'),
  dependencies: [csv_dep, dependency('iconv'), m_dep],
)

table_reader = static_library('table',
  'base/association.c', 'base/grid.c', 'base/memory.c', 'base/message.c', 'base/output.c', 'base/ranks.c', 'base/text.c',
  'table/layout.c', 'table/names.c', 'table/number.c', 'table/read.c', 'table/records.c', 'table/source.c',
  'table/filter_names.c', 'table/levels.c', 'table/rows.c', 'table/spectrum.c', 'table/table.c',
  dependencies: [tools_dep, files_dep],
  include_directories: public_include,
)

fsel_command = executable('fsel', 'main.c', 'base/status.c',
  'dataset/annotations.c', 'dataset/classes.c', 'dataset/columns.c', 'dataset/dataset.c', 'dataset/likeness.c',
  'dataset/replicates.c', 'optics/filters.c',
  'transfer/master.c', 'transfer/references.c', 'transfer/resampling.c', 'transfer/samples.c',
  'analysis/cautions.c', 'analysis/checkup.c', 'analysis/components.c', 'analysis/description.c', 'analysis/figure.c',
  'analysis/findings.c', 'analysis/held_out.c', 'analysis/model.c', 'analysis/overview.c', 'analysis/panel.c',
  'analysis/permutation.c', 'analysis/readings.c', 'analysis/selection.c', 'analysis/stability.c',
  'analysis/standards.c', 'analysis/summary.c', 'analysis/suspects.c', 'analysis/tuning.c', 'analysis/warning.c',
  'report/chart.c', 'report/checkup.c', 'report/confusion.c', 'report/features.c', 'report/page.c', 'report/report.c',
  'report/roc.c', 'report/samples.c', 'report/spectra.c', 'report/tuning.c', 'report/unusual.c',
  'commands/adjust.c', 'commands/arguments.c', 'commands/check.c', 'commands/compare.c', 'commands/destinations.c',
  'commands/fit.c', 'commands/help.c', 'commands/methods.c', 'commands/predict.c', 'commands/show.c',
  link_with: table_reader,
  dependencies: [tools_dep, fsel_dep],
  install: true,
  install_rpath: get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir'),
)

man_page = files('fsel.1')
install_man(man_page)
