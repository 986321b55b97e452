packages: [packages/*, examples/*]
engineStrict: true
updateNotifier: false
ignoredBuiltDependencies: [esbuild]
# Packages name each other by version, so that npm can install them too.
linkWorkspacePackages: true
# The root names its packages by `file:`, for npm. Here they must be links, or there would be two copies of core.
overrides:
  '@gisel/builder': 'workspace:*'
  '@gisel/cli': 'workspace:*'
  '@gisel/core': 'workspace:*'
  '@gisel/filecheck': 'workspace:*'
  '@gisel/link': 'workspace:*'
  '@gisel/llvm-ir': 'workspace:*'
  '@gisel/mir-io': 'workspace:*'
  '@gisel/pass-view': 'workspace:*'
  '@gisel/sim-amdgpu': 'workspace:*'
  '@gisel/target-aarch64': 'workspace:*'
  '@gisel/target-amdgpu': 'workspace:*'
  '@gisel/target-kit': 'workspace:*'
  '@gisel/target-mips': 'workspace:*'
  '@gisel/target-x86': 'workspace:*'
