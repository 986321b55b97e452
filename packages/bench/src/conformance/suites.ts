// Which RUN lines each suite takes, and how it judges them.
import { type Judge, assembles, roundTrip, sameMIR, sameMipsAssembly, sameVerdict } from './judges.js';
import type { Run, TargetName } from './run-lines.js';

type Filter = (run: Run) => boolean;

export interface Suite {
  readonly name: string;
  readonly covers: string;
  readonly judge: Judge;
  readonly takes: Filter;
}

function suite(name: string, covers: string, judge: Judge, ...filters: Filter[]): Suite {
  return { name, covers, judge, takes: (run) => filters.every((filter) => filter(run)) };
}

const on =
  (name: TargetName): Filter =>
  ({ target }) =>
    target === name;
const pass =
  (...names: string[]): Filter =>
  ({ stage }) =>
    names.some((name) => stage === `-run-pass=${name}`);

const [mips, amdgpu] = [on('mips'), on('amdgpu')];
/** CDNA, and GFX11 and later. */
const newer: Filter = (run) => amdgpu(run) && /^gfx(?:908|90a|9-?4|95|1[1-9])/.test(run.cpu);
const older: Filter = (run) => amdgpu(run) && !newer(run);
const onceForMIR: Filter = ({ isMIR, isFirst }) => isMIR && isFirst;
const translation: Filter = ({ stage }) => stage === '-stop-after=irtranslator';
const wholeCompile: Filter = ({ isMIR, stage }) => !isMIR && stage === '';
const unoptimised: Filter = ({ flags }) => flags.includes('-O0');

const COMBINERS = ['amdgpu-prelegalizer-combiner', 'amdgpu-postlegalizer-combiner', 'amdgpu-regbank-combiner'];
const AMDGPU_PASSES = [...COMBINERS, 'legalizer', 'regbankselect', 'instruction-select', 'si-fold-operands'];

const COMPILER_SUITES = [
  suite('mips-roundtrip', 'Reading and printing MIR', roundTrip, mips, onceForMIR),
  suite('mips-irtranslator', '`irtranslator`', sameMIR, mips, translation),
  suite('mips-combiner', '`mips-prelegalizer-combiner`', sameMIR, mips, pass('mips-prelegalizer-combiner')),
  suite('mips-legalizer', '`legalizer`', sameMIR, mips, pass('legalizer')),
  suite('mips-regbankselect', '`regbankselect`', sameMIR, mips, pass('regbankselect')),
  suite('mips-select', '`instruction-select`', sameMIR, mips, pass('instruction-select')),
  suite('mips-asm', 'IR to assembly at `-O0`', sameMipsAssembly, mips, wholeCompile, unoptimised),
  suite('amdgpu-roundtrip', 'Reading and printing MIR', roundTrip, amdgpu, onceForMIR),
  suite('amdgpu-irtranslator', '`irtranslator`', sameMIR, amdgpu, translation),
  suite('amdgpu-combiner', 'The three combiners', sameMIR, older, pass(...COMBINERS)),
  suite('amdgpu-legalizer', '`legalizer`', sameMIR, older, pass('legalizer')),
  suite('amdgpu-regbankselect', '`regbankselect`, fast and greedy', sameMIR, older, pass('regbankselect')),
  suite('amdgpu-select', '`instruction-select`', sameMIR, older, pass('instruction-select')),
  suite('amdgpu-fold-operands', '`si-fold-operands`', sameMIR, older, pass('si-fold-operands')),
  suite('amdgpu-newer-passes', 'Those five on CDNA, GFX11, GFX12', sameMIR, newer, pass(...AMDGPU_PASSES)),
  suite('amdgpu-asm', 'IR to assembly that assembles', assembles, older, wholeCompile),
  suite('amdgpu-newer-asm', 'The same on CDNA, GFX11, GFX12', assembles, newer, wholeCompile),
];

export const isTaken: Filter = (run) => COMPILER_SUITES.some(({ takes }) => takes(run));

export const SUITES: readonly Suite[] = [
  ...COMPILER_SUITES,
  suite('filecheck', "FileCheck, on `llc`'s output", sameVerdict, isTaken, ({ checkArgs }) => checkArgs !== undefined),
];
