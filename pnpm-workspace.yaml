packages: [packages/*, examples/*]
engineStrict: true
updateNotifier: false
ignoredBuiltDependencies: [esbuild]
# Packages name each other by version, so that npm can install them too.
linkWorkspacePackages: true
