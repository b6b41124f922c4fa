project('mc-gate')

# In PostgreSQL's tree, put the rest in the meson.build beside your mc.toml.
mc = find_program('mc', required: false, disabler: true)

test('models', mc,
  args: [
    'gate', files('../mc.toml'),
    '--format', 'tap',
    '--traces', meson.current_build_dir() / 'traces',
  ],
  protocol: 'tap',
  suite: 'mc',
  is_parallel: false, # mc uses every core
  timeout: 1800,
)

# To review the branch that is being built, add:
#
#   test('review', mc,
#     args: ['review', meson.project_source_root(), '--format', 'tap'],
#     protocol: 'tap', suite: 'mc', is_parallel: false, timeout: 3600,
#   )
