// Runs one of the project's tasks on a machine that has only Node and npm, installing and building first.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const root = join(import.meta.dirname, '..');
const env = {
  ...process.env,
  PATH: join(root, 'node_modules', '.bin') + delimiter + process.env.PATH,
  TURBO_TELEMETRY_DISABLED: '1',
  DO_NOT_TRACK: '1',
};

/** Runs a set-up step, whose output is shown only if it fails. On Windows, only a shell can start npm or turbo. */
function setUp(...words) {
  const options = { cwd: root, env, shell: true, encoding: 'utf8' };
  const { status, stdout, stderr, error } = spawnSync(words.join(' '), options);
  if (status === 0) return;
  process.stderr.write(error ? `${error.message}\n` : stdout + stderr);
  process.exit(status ?? 1);
}

function node(script, args, cwd) {
  const { status } = spawnSync(process.execPath, [join(root, script), ...args], { cwd, env, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

function install() {
  const stamp = join(root, 'node_modules', '.installed');
  const lock = createHash('sha1')
    .update(readFileSync(join(root, 'pnpm-lock.yaml')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  process.stderr.write('Installing dependencies...\n');
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const flags = ['--frozen-lockfile', '--config.confirmModulesPurge=false'];
  setUp('npm', 'exec', '--yes', `--package=${packageManager}`, '--', 'pnpm', 'install', ...flags);
  writeFileSync(stamp, lock);
}

const turbo = (...names) => setUp('turbo', 'run', ...names, '--output-logs=errors-only');
const bundle = () => turbo('bundle');
const build = () => turbo('bundle', 'types');

function checkForRelease() {
  for (const check of ['api', 'test']) perform(check, []);
}

/** Each task runs `prepare`, by default `bundle`, and then its script in `cwd`, by default the caller's folder. */
const TASKS = {
  bundle: {},
  build: { prepare: build },
  start: {
    script: 'packages/cli/bin/gisel.js',
    sample: ['llc', '-O0', join(root, 'examples', 'collatz.ll'), '-o', '-'],
  },
  test: { prepare: build, script: 'node_modules/vitest/vitest.mjs', command: ['run'], cwd: root },
  api: { prepare: build, script: 'scripts/api-reports.mjs', cwd: root },
  // Publishes the versions that are not in the registry yet. `npm run changeset -- version` makes them.
  release: { prepare: checkForRelease, script: 'node_modules/@changesets/cli/bin.js', command: ['publish'], cwd: root },
  playground: { script: 'node_modules/vite/bin/vite.js', cwd: join(root, 'examples', 'playground') },
  kernel: { script: 'examples/gpu-kernel/run.js' },
  bench: { script: 'packages/bench/dist/index.js' },
  conformance: { script: 'packages/bench/dist/conformance.js' },
  rules: { script: 'packages/prover/scripts/report.mjs', cwd: root },
  fuzz: { script: 'packages/cli/scripts/fuzz.mjs' },
  'random-kernels': { script: 'packages/target-amdgpu/scripts/random.mjs' },
  'compare-functions': { script: 'packages/target-amdgpu/scripts/functions.mjs' },
  'compare-kernels': { script: 'packages/target-amdgpu/scripts/kernels.mjs' },
  'check-hazards': { script: 'packages/target-amdgpu/scripts/hazards.mjs' },
};

function perform(name, args) {
  const { prepare = bundle, script, command = [], sample = [], cwd = process.env.INIT_CWD } = TASKS[name];
  prepare();
  if (script) node(script, [...command, ...(args.length > 0 ? args : sample)], cwd);
}

install();
perform(process.argv[2], process.argv.slice(3));
