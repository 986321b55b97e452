// The flags of `gisel llc`, under the names that llc gives them.
import { CODE_MODELS } from '@gisel/core/target';
import { choice, count, type Flag, type FlagValues, joined, repeated, text, toggle } from '../command-line.js';

/** Hints: in llc each tunes or checks a pass, and no choice changes what a program means. LLVM's tests use them. */
const IGNORED_SWITCHES = [
  'allow-ginsert-as-artifact',
  'amdgpu-bypass-slow-div',
  'amdgpu-codegenprepare-disable-idiv-expansion',
  'amdgpu-codegenprepare-widen-16-bit-ops',
  'amdgpu-dpp-combine',
  'amdgpu-early-inline-all',
  'amdgpu-enable-delay-alu',
  'amdgpu-enable-lower-module-lds',
  'amdgpu-enable-vopd',
  'amdgpu-global-isel-new-legality',
  'amdgpu-internalize-symbols',
  'amdgpu-load-store-vectorizer',
  'disable-gisel-legality-check',
  'enable-misched',
  'enable-unsafe-fp-math',
  'mir-vreg-namer-use-stable-hash',
  'new-reg-bank-select',
  'regbankselect-fast',
];

/** The switches of combine rules in one pass. */
const RULE_SETTINGS = [
  'amdgpuprelegalizer',
  'amdgpupostlegalizer',
  'amdgpuregbank',
  'mipsprelegalizer',
  'mipspostlegalizer',
].flatMap((pass) => [`${pass}combiner-disable-rule`, `${pass}combiner-only-enable-rule`]);

const DENORMAL_MODES = ['ieee', 'preserve-sign', 'positive-zero', 'dynamic'];

/** These reach passes and targets as `settings`. */
const SETTINGS: Readonly<Record<string, Flag<string | readonly string[] | number | boolean | undefined>>> = {
  ...Object.fromEntries(IGNORED_SWITCHES.map((name) => [name, toggle()])),
  'amdgpu-atomic-optimizer-strategy': choice(['DPP', 'Iterative', 'None']),
  'disable-rule': repeated(text('a,b', 'turn off combine rules, or groups of them'), ','),
  'only-enable-rule': repeated(text('a,b', 'turn off all other combine rules'), ','),
  ...Object.fromEntries(RULE_SETTINGS.map((name) => [name, repeated(text('a,b'), ',')])),
  'fp-contract': choice(['fast', 'on', 'off'], 'when to fuse floating-point operations'),
  'target-abi': text('name', 'the calling convention, where a target has several'),
  'code-model': choice(CODE_MODELS, "how far apart code and data may lie (default: the input's)"),
  'show-mc-encoding': toggle('in assembly, show the bytes of each instruction, with addresses as zeros'),
  'function-sections': toggle('put each function in a section of its own'),
  'data-sections': toggle('put each variable in a section of its own'),
  'regbankselect-greedy': toggle('choose the banks that need the fewest copies'),
  'denormal-fp-math': choice(DENORMAL_MODES, 'the denormal mode of functions that state none'),
  'denormal-fp-math-f32': choice(DENORMAL_MODES, 'the same for floats of 32 bits'),
  'amdhsa-code-object-version': count('AMDGPU: 4, 5 or 6, where the module states none (default: 6)'),
  'amdgpu-assume-dynamic-stack-object-size': count('AMDGPU: bytes to add to a stack of unknown size'),
  'amdgpu-scalarize-global-loads': toggle(
    'AMDGPU: let the scalar unit load global memory that a kernel has not written (default: on)',
  ),
  'amdgpu-vgpr-index-mode': toggle('AMDGPU: on GFX8, index vectors as GFX9 does'),
  'amdgpu-waitcnt-forcezero': toggle('AMDGPU: wait for each memory access at once'),
};

/** These decide what code is made and how, so `gisel build` takes them too. */
export const CODE_FLAGS = {
  x: choice(['ir', 'mir'], "the input's language (default: mir for a .mir file)"),
  O: joined(choice(['0', '1', '2', '3'], 'how much to optimise; 3 is for unoptimised input (default: 2)')),
  mtriple: text('triple', "the target (default: the input's, or else MIPS Linux)"),
  march: text('name', 'replace the first word of the triple'),
  mcpu: text('name', 'the processor'),
  mattr: repeated(text('+a,-b', 'turn features of the processor on and off')),
  'relocation-model': choice(['static', 'pic'], 'whether code is position-independent (default: static)'),
  'verify-machineinstrs': toggle('run the verifier after every pass'),
  'explain-rules': toggle('where no rule takes an instruction, list those that were tried (default: with -load)'),
  load: repeated(text('package', 'use the plugin or target that a package or file exports by default')),
  j: joined(count('how many threads compile (default: by the size of the input)')),
  'global-isel': toggle('always on'),
  ...SETTINGS,
};

export type CodeFlags = FlagValues<typeof CODE_FLAGS>;

export const SYNTAX = {
  name: 'llc',
  description:
    'Compiles LLVM IR or MIR to assembly, an object file or MIR, each input to its own output. Flags take one dash or two.',
  operands: '[inputs...]',
  flags: {
    o: text('file', "the output, or - for standard output (default: the input's name with .s or .o)"),
    filetype: choice(['asm', 'obj', 'null'], 'what to write (default: asm)'),
    ...CODE_FLAGS,
    'run-pass': repeated(text('a,b', 'run only these passes, or none, and write MIR'), ','),
    passes: repeated(text('a,b'), ','),
    'start-before': text('pass', 'start with this pass'),
    'start-after': text('pass', 'start after this pass'),
    'stop-before': text('pass', 'stop before this pass, and write MIR'),
    'stop-after': text('pass', 'stop after this pass, and write MIR'),
    'simplify-mir': toggle('leave out of MIR what has its default value'),
    'print-after-all': toggle('print each function on standard error after every pass'),
    html: text('file', 'also write a page that shows what each pass did'),
    'filter-print-funcs': repeated(text('a,b', 'show only these functions in -print-after-all and -html'), ','),
    'time-passes': toggle('print the time that each pass takes on standard error'),
    'debug-pass': choice(['Arguments'], 'name the passes that ran on standard error'),
    stats: toggle('print how often each combine rule was applied on standard error'),
    'global-isel-abort': choice(['0', '1', '2'], '0 and 2 go on after a function that cannot be compiled'),
    // A function that cannot be compiled is always reported, so there is nothing for this to turn on.
    'pass-remarks-missed': text('regex'),
  },
};

export type Flags = FlagValues<typeof SYNTAX.flags>;

const ON_BY_DEFAULT = ['amdgpu-scalarize-global-loads'];

/** A switch that is on has the value ''. One that is turned off is left out, or is 'false' if it is on by default. */
export function settingsOf(flags: CodeFlags): Record<string, string> {
  const values: Readonly<Record<string, unknown>> = flags;
  const settings: Record<string, string> = {};
  for (const name of Object.keys(SETTINGS)) {
    const value = values[name];
    if (value === true) settings[name] = '';
    else if (value === false && ON_BY_DEFAULT.includes(name)) settings[name] = 'false';
    else if (typeof value === 'string' || typeof value === 'number') settings[name] = String(value);
    else if (Array.isArray(value) && value.length > 0) settings[name] = value.join(',');
  }
  return settings;
}
