import { readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const nodeApis = {
  group: ['node:*', ...builtinModules.map((name) => `/${name}`)],
  message: 'This package also runs in a browser.',
};
const otherPackages = { group: ['@gisel/*'], message: 'This package depends on no other package here.' };
const privateFiles = { group: ['@gisel/*/src/**', '**/core/src/**'], message: 'Use a public entry point.' };
const restrict = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns: [privateFiles, ...patterns] }] });

/** Core's folders, from the ground up. Each imports only from the floors below its own, even for types. */
const FLOORS = [
  ['diagnostics.js'],
  ['support'],
  ['ir'],
  ['pattern'],
  ['contracts'],
  ['mc'],
  ['analysis', 'mir-printer'],
  ['alias', 'ssa', 'calls', 'switch', 'transform', 'verify', 'dwarf'],
  ['optimise', 'combine', 'legalize', 'banks', 'select', 'schedule', 'allocate', 'frame', 'layout', 'emit', 'stencil'],
  ['mid-level', 'latency'],
  ['pipeline', 'scalar-kit'],
];
/** These stand beside the pipeline and are bundled apart, so they reach the rest of core through its entry points. */
const BUNDLED_APART = ['check', 'divergence', 'threads'];

/** Lets the files of a folder of core, at any depth, leave it only for these. */
const confine = (folder, allowed) =>
  [1, 2, 3].map((depth) => ({
    files: [`packages/core/src/${folder}/${'*/'.repeat(depth - 1)}*.ts`],
    rules: restrict(nodeApis, otherPackages, {
      regex: `^(\\.\\./){${depth}}(?!(${allowed.join('|')})(/|$))`,
      message: `By the floors in eslint.config.js, ${folder}/ may import only from: ${allowed.join(', ')}.`,
    }),
  }));
const floors = [
  ...confine('*', []),
  ...FLOORS.flatMap((floor, i) => floor.flatMap((folder) => confine(folder, FLOORS.slice(0, i).flat()))),
  ...BUNDLED_APART.flatMap((folder) => confine(folder, ['index.js', 'target.js'])),
];

const internalExports = readFileSync(new URL('packages/core/src/internal.ts', import.meta.url), 'utf8');
const internalNames = {
  group: ['@gisel/core/target'],
  importNames: internalExports.match(/\w+(?=(,[\w\s,]*)?\s*\} from)/g),
  message: 'A built-in target uses only what a third party can import.',
};

const targetName = {
  selector: 'Literal[value=/^(mips|amdg|riscv|x86_64)/i]',
  message: 'Core never tests the name of a target.',
};
const pretenuredClosure = {
  selector: [
    'PropertyDefinition[static=false] > :function.value',
    'AssignmentExpression[left.type="MemberExpression"] > :function.right',
  ].join(),
  message:
    'V8 makes such a closure in the old generation, where it keeps all that it sees alive until a full collection.',
};

export default defineConfig(
  { ignores: ['**/dist', '**/.turbo'] },
  tseslint.configs.recommended,
  { files: ['packages/cli/bin/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['{packages,examples}/*/src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      ...restrict(),
      eqeqeq: 'error',

      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
    },
  },
  {
    files: ['{packages,examples}/*/src/**/*.ts'],
    ignores: [
      'packages/{cli,bench,target-kit}/**',
      'packages/filecheck/src/runner{.ts,/**}',
      'packages/link/src/system.ts',
      'examples/*/src/main.ts',
    ],
    rules: { ...restrict(nodeApis), 'no-restricted-globals': ['error', 'process', 'Buffer', 'require', 'console'] },
  },
  {
    files: ['packages/{llvm-ir,target-aarch64,target-mips,target-x86}/src/**/*.ts'],
    rules: { 'no-restricted-syntax': ['error', pretenuredClosure] },
  },
  {
    files: ['packages/core/src/**/*.ts'],
    rules: {
      ...restrict(nodeApis, otherPackages),
      'no-restricted-syntax': ['error', pretenuredClosure, targetName],
    },
  },
  floors,
  {
    files: ['{packages,examples}/target-*/src/**/*.ts'],
    ignores: ['packages/target-kit/**'],
    rules: restrict(nodeApis, internalNames),
  },
  // The checkers are not on the path of a compile.
  { files: ['packages/core/src/check/**/*.ts'], rules: { 'no-restricted-syntax': ['error', targetName] } },
  { files: ['packages/filecheck/src/runner{.ts,/**/*.ts}'], rules: restrict(otherPackages) },
  { files: ['packages/sim-amdgpu/src/**/*.ts'], rules: restrict(nodeApis, otherPackages) },
  {
    files: ['packages/filecheck/src/**/*.ts'],
    ignores: ['packages/filecheck/src/runner{.ts,/**}'],
    rules: restrict(nodeApis, otherPackages),
  },
);
