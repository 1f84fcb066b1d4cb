packages:
  - packages/*
# Each of these ships its binary in a package of its own, so no install script is needed.
ignoredBuiltDependencies: ['@parcel/watcher', '@swc/core', esbuild, nx, onnxruntime-node, unrs-resolver]
confirmModulesPurge: false
updateNotifier: false
