// Traps, system registers, and the intrinsics that are one instruction each.
import { G, type Operand } from '@gisel/core';
import { type Emitter, type IntrinsicInfo, P, type SelectionRule, requireFeature, rule } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { SystemRegister } from '../instructions/system.js';
import { READ_SYSTEM, WRITE_SYSTEM } from '../legalize/opcodes.js';

interface Intrinsic extends IntrinsicInfo {
  readonly instruction: string;
  /** Without which the processor may lack it. */
  readonly feature?: string;
  /** Its first source. */
  readonly register?: number;
}

const withConstant = (instruction: string): Intrinsic => ({
  instruction,
  signature: '=#',
  immediates: [0],
  sideEffects: true,
});

const checksums = ['b', 'h', 'w', 'x', 'cb', 'ch', 'cw', 'cx'].map((suffix): [string, Intrinsic] => [
  `crc32${suffix}`,
  { instruction: `CRC32${suffix.toUpperCase()}`, signature: suffix.endsWith('x') ? 'w=wd' : 'w=ww', feature: 'crc' },
]);

const controls = (['fpcr', 'fpsr'] as const).flatMap((name): [string, Intrinsic][] => [
  [`get.${name}`, { instruction: 'MRS', register: SystemRegister[name], signature: 'd=', sideEffects: true }],
  [`set.${name}`, { instruction: 'MSR', register: SystemRegister[name], signature: '=d', sideEffects: true }],
]);

const INTRINSICS = new Map(
  [
    ...['hint', 'dmb', 'dsb', 'isb'].map((name): [string, Intrinsic] => [name, withConstant(name.toUpperCase())]),
    ['break', withConstant('BRK')] as const,
    ['clrex', { instruction: 'CLREX', signature: '=', sideEffects: true }] as const,
    ...checksums,
    ...controls,
  ].map(([name, intrinsic]): [string, Intrinsic] => [`llvm.aarch64.${name}`, intrinsic]),
);

export const scalarIntrinsic = (name: string): IntrinsicInfo | undefined => INTRINSICS.get(name);

const intrinsic =
  ({ instruction, feature, register }: Intrinsic): Emitter =>
  (b, { root }) => {
    requireFeature(root, feature);
    const sources: Operand[] = register === undefined ? [] : [register];
    for (let i = root.numDefs + 1; i < root.numOperands; i++) sources.push(root.operand(i));
    b.insert(op(instruction), [...root.regs(0, root.numDefs), ...sources]);
  };

/** The numbers by which Linux and debuggers tell these apart. */
const [TRAP, DEBUG_TRAP, SANITIZER_TRAP] = [1, 0xf000, 0x5500];

export const systemRules = (): SelectionRule[] => [
  rule(P.op(G.TRAP), (b) => void b.insert(op('BRK'), [TRAP])),
  rule(P.op(G.DEBUGTRAP), (b) => void b.insert(op('BRK'), [DEBUG_TRAP])),
  rule(P.op(G.UBSANTRAP), (b, { root }) => void b.insert(op('BRK'), [SANITIZER_TRAP | (root.imm(0) & 0xff)])),
  rule(P.op(READ_SYSTEM), (b, { root }) => void b.insert(op('MRS'), [root.reg(0), root.imm(1)])),
  rule(P.op(WRITE_SYSTEM), (b, { root }) => void b.insert(op('MSR'), [root.imm(0), root.reg(1)])),
  ...Array.from(INTRINSICS, ([name, row]) =>
    rule(
      P.intrinsic(name, [], {
        opcode: row.sideEffects ? G.INTRINSIC_W_SIDE_EFFECTS : G.INTRINSIC,
        results: row.signature?.indexOf('='),
      }),
      intrinsic(row),
    ),
  ),
];
