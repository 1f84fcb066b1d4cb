packages:
  - packages/*
  - examples
# Each of these ships its binary in a package of its own, so no install script is needed.
ignoredBuiltDependencies: ['@parcel/watcher', '@swc/core', esbuild, gl, nx, onnxruntime-node, unrs-resolver, webgpu]
confirmModulesPurge: false
updateNotifier: false
# gpu.js is used only through WebGPU.
ignoredOptionalDependencies: [gl]
overrides:
  gpu.js>webgpu: '-'
