#!/usr/bin/env node
// CommonJS, because Node's loader of ES modules takes longer to start than a small file takes to compile.
require('../dist/launch.cjs').launch(process.argv.slice(2), require('node:path').dirname(__dirname));
