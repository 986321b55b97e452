// Accesses through a buffer descriptor, which the legalizer has made of the buffer intrinsics.
import type { Builder, Instr, Opcode, Reg } from '@gisel/core';
import { type Emitter, P, type SelectionRule, rule } from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import { AG, BUFFER_ATOMICS } from '../instructions/generic.js';
import { hasRow, opcodeNamed } from '../instructions/index.js';
import { RC, vgprClass } from '../register-classes.js';
import { buildAccess } from './access.js';
import { Address, fitsScalarLiteral, scalarOffsetField } from './addresses.js';
import { type On, constantIn, gpuFor, inSgpr, join, ofBits } from './common.js';
import { atomicRow, buildAtomic } from './memory.js';

/** The bits of an intrinsic's last argument that are a cache policy, and the one that says that data is swizzled. */
const policyIn = (b: Builder, controls: number): number => controls & (gpuFor(b).gen >= Gen.GFX12 ? 0b11111 : 0b10111);
const isSwizzled = (b: Builder, controls: number): boolean =>
  (controls & (gpuFor(b).gen >= Gen.GFX12 ? 0x40 : 0x8)) !== 0;

/** From operand `first` on: the descriptor, an index, an offset for each lane, a uniform offset, a constant one. */
function addressAt(b: Builder, mi: Instr, first: number): Address {
  const [resource, index, offset, soffset] = mi.regs(first, first + 4);
  const isIndexed = mi.imm(mi.numOperands - 1) !== 0;
  const hasOffset = constantIn(b.fn, offset) !== 0n;
  const suffix = isIndexed ? (hasOffset ? '_BOTHEN' : '_IDXEN') : hasOffset ? '_OFFEN' : '_OFFSET';
  const vaddr = isIndexed && hasOffset ? join(b, RC.vreg_64, [index, offset]).reg(0) : isIndexed ? index : offset;
  return Object.assign(new Address(suffix, mi.imm(first + 4)), { resource, vaddr, soffset });
}

const controlsOf = (mi: Instr): number => mi.imm(mi.numOperands - 2);

const isHalves = (opcode: Opcode): boolean => opcode.name.endsWith('_D16');

/** `names` has the row for each number of words, or of 16-bit channels. A store is exact: the helper lanes of a pixel shader must not make it. */
function transfer(root: Opcode, names: readonly string[], gpu: Gpu): SelectionRule[] {
  const isTyped = root.operandIndex('format') >= 0;
  const ending = root.mayStore && !isTyped ? '_exact' : '';
  return names.flatMap((name, i) => {
    const emitter: Emitter = (b, { root: mi }) => {
      const at = addressAt(b, mi, 1);
      const controls = controlsOf(mi);
      const format = isTyped ? mi.imm(6) : 0;
      const payload = {
        result: mi.reg(0),
        data: [mi.reg(0)],
        policy: policyIn(b, controls),
        swizzled: Number(isSwizzled(b, controls)),
        format,
      };
      buildAccess(b, opcodeNamed(name + at.suffix + ending), at, payload, mi);
    };
    if (!hasRow(name, gpu)) return [];
    return isHalves(root)
      ? rule(P.op(root), emitter, (m) => m.root.mem.type?.bits === 16 * (i + 1))
      : rule(P.op(root, [], { type: (type) => Math.ceil(type.bits / 32) === i + 1 }), emitter);
  });
}

const byWords = (base: string): string[] => ['', 'X2', 'X3', 'X4'].map((count) => `${base}_DWORD${count}`);
const byChannels = (base: string): string[] =>
  ['X', 'XY', 'XYZ', 'XYZW'].map((channels) => `${base}_FORMAT_${channels}`);

const byHalves = (base: string, gpu: Gpu): string[] =>
  byChannels(base).map((name) => name.replace('FORMAT', 'FORMAT_D16') + (gpu.hasUnpackedD16 ? '_gfx80' : ''));

const TRANSFERS: readonly (readonly [Opcode, (gpu: Gpu) => string[]])[] = [
  [AG.BUFFER_LOAD, () => byWords('BUFFER_LOAD')],
  [AG.BUFFER_STORE, () => byWords('BUFFER_STORE')],
  [AG.BUFFER_LOAD_FORMAT, () => byChannels('BUFFER_LOAD')],
  [AG.BUFFER_STORE_FORMAT, () => byChannels('BUFFER_STORE')],
  [AG.TBUFFER_LOAD_FORMAT, () => byChannels('TBUFFER_LOAD')],
  [AG.TBUFFER_STORE_FORMAT, () => byChannels('TBUFFER_STORE')],
  [AG.BUFFER_LOAD_FORMAT_D16, (gpu) => byHalves('BUFFER_LOAD', gpu)],
  [AG.BUFFER_STORE_FORMAT_D16, (gpu) => byHalves('BUFFER_STORE', gpu)],
  [AG.TBUFFER_LOAD_FORMAT_D16, (gpu) => byHalves('TBUFFER_LOAD', gpu)],
  [AG.TBUFFER_STORE_FORMAT_D16, (gpu) => byHalves('TBUFFER_STORE', gpu)],
];

/** These have the names of their rows. */
const NARROW = ['LOAD_UBYTE', 'LOAD_SBYTE', 'LOAD_USHORT', 'LOAD_SSHORT', 'STORE_BYTE', 'STORE_SHORT'] as const;

function atomic(root: Opcode, name: string, bits: number, gpu: Gpu): SelectionRule[] {
  const base = atomicRow('BUFFER', name, bits);
  const isPacked = name === 'PK_ADD_F16';
  const first = root.operandIndex('resource');
  const emitter: Emitter = (b, { fn, root: mi }) => {
    const values = mi.regs(1, first);
    const data: Reg =
      values.length > 1 ? join(b, vgprClass(2 * bits) ?? RC.vreg_64, values, bits / 32).reg(0) : values[0];
    const at = addressAt(b, mi, first);
    const opcode = opcodeNamed(base + at.suffix + (fn.regs.useCount(mi.reg(0)) > 0 ? '_RTN' : ''));
    buildAtomic(b, opcode, at, data, policyIn(b, controlsOf(mi)), mi);
  };
  return hasRow(base, gpu)
    ? [
        rule(
          P.op(root, [], {
            type: (type) => type.bits === bits && (type.isVector === isPacked || !name.includes('ADD')),
          }),
          emitter,
        ),
      ]
    : [];
}

function scalarBufferAddress(b: Builder, mi: Instr): Address {
  const gpu = gpuFor(b);
  const [saddr, soffset] = mi.regs(1, 3);
  const bytes = Number(constantIn(b.fn, soffset) ?? -1);
  const field = scalarOffsetField(gpu, bytes);
  if (field !== undefined) return Object.assign(new Address('_IMM', field), { saddr });
  if (fitsScalarLiteral(gpu, bytes)) return Object.assign(new Address('_IMM_ci', bytes / 4), { saddr });
  return Object.assign(new Address(gpu.gen >= Gen.GFX9 ? '_SGPR_IMM' : '_SGPR', 0), { saddr, soffset });
}

const scalarLoad =
  (words: number): Emitter =>
  (b, { root }) => {
    const at = scalarBufferAddress(b, root);
    const isReplayable = gpuFor(b).xnack && words > 1 && root.memory.every(({ align }) => align < 4 * words);
    const name = `S_BUFFER_LOAD_DWORD${words > 1 ? `X${words}` : ''}${at.suffix}${isReplayable ? '_ec' : ''}`;
    buildAccess(b, opcodeNamed(name), at, { result: root.reg(0), policy: policyIn(b, root.imm(3)) }, root);
  };

export function bufferRules(on: On): void {
  for (const [root, names] of TRANSFERS) on(root, (gpu) => transfer(root, names(gpu), gpu));
  for (const name of NARROW) on(AG[`BUFFER_${name}`], (gpu, root) => transfer(root, [`BUFFER_${name}`], gpu));
  for (const name of BUFFER_ATOMICS)
    on(AG[`BUFFER_ATOMIC_${name}`], (gpu, root) => [32, 64].flatMap((bits) => atomic(root, name, bits, gpu)));

  on(AG.BUFFER_ATOMIC_FADD, (gpu, root) => atomic(root, 'PK_ADD_F16', 32, gpu));
  on(AG.S_BUFFER_LOAD, (_, root) =>
    [1, 2, 4, 8, 16].map((words) => rule(P.op(root, [], inSgpr(ofBits(32 * words))), scalarLoad(words))),
  );
}
