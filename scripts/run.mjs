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
  process.exitCode = status ?? 1;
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
const callersFolder = process.env.INIT_CWD ?? process.cwd();

const tasks = {
  bundle: () => turbo('bundle'),
  build: () => turbo('bundle', 'types'),
  start(args) {
    tasks.bundle();
    const sample = ['llc', '-O0', join(root, 'examples', 'collatz.ll'), '-o', '-'];
    node('packages/cli/bin/gisel.js', args.length > 0 ? args : sample, callersFolder);
  },
  test(args) {
    tasks.build();
    node('node_modules/vitest/vitest.mjs', ['run', ...args], root);
  },
  kernel(args) {
    tasks.bundle();
    node('examples/gpu-kernel/run.js', args, callersFolder);
  },
  rules(args) {
    tasks.bundle();
    node('packages/prover/scripts/report.mjs', args, root);
  },
  'random-kernels'(args) {
    tasks.bundle();
    node('packages/target-amdgpu/scripts/random.mjs', args, callersFolder);
  },
  'compare-functions'(args) {
    tasks.bundle();
    node('packages/target-amdgpu/scripts/functions.mjs', args, callersFolder);
  },
  'compare-kernels'(args) {
    tasks.bundle();
    node('packages/target-amdgpu/scripts/kernels.mjs', args, callersFolder);
  },
  'check-hazards'(args) {
    tasks.bundle();
    node('packages/target-amdgpu/scripts/hazards.mjs', args, callersFolder);
  },
  fuzz(args) {
    tasks.bundle();
    node('packages/cli/scripts/fuzz.mjs', args, callersFolder);
  },
  playground(args) {
    tasks.bundle();
    node('node_modules/vite/bin/vite.js', args, join(root, 'examples', 'playground'));
  },
  api(args) {
    tasks.build();
    node('scripts/api-reports.mjs', args, root);
  },
  /** Publishes the versions that are not in the registry yet. `npm run changeset -- version` makes them. */
  release(args) {
    for (const check of [tasks.api, tasks.test]) if (!process.exitCode) check([]);
    if (!process.exitCode) node('node_modules/@changesets/cli/bin.js', ['publish', ...args], root);
  },
  bench(args) {
    tasks.bundle();
    node('packages/bench/dist/index.js', args, callersFolder);
  },
};

const [task, ...args] = process.argv.slice(2);
install();
tasks[task](args);
