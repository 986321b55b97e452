// Loads, stores and atomics. An access is a row of one of the tables here; the address space, the processor and the
// bank pick a family of instructions, and that family's addressing picks the form.
import { type Builder, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import {
  type Emitter,
  type Match,
  type MemoryConstraints,
  P,
  type SelectionRule,
  type TypeTest,
  rule,
} from '@gisel/core/target';
import { AddressSpace, GLOBAL_SPACES } from '../address-spaces.js';
import { Gen, type Gpu } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { Op, hasRow, opcodeNamed } from '../instructions/index.js';
import { instructions } from '../instructions/set.js';
import { Bank, R, sub } from '../registers.js';
import { RETURNS, buildAccess, formsOf } from './access.js';
import {
  type Address,
  bufferAddress,
  flatAddress,
  globalAddress,
  isUniformAddress,
  scalarAddress,
  scratchAddress,
  sharedAddress,
  stackAddress,
} from './addresses.js';
import { type On, classBeside, copyPart, emit, gpuFor, isSgpr, ofBits, upToBits } from './common.js';

const { Flat, Private, Local, Region } = AddressSpace;

/** A family of vector memory instructions, and the accesses that it serves. */
interface Family {
  readonly prefix: string;
  readonly spaces: readonly number[];
  readonly address: (b: Builder, pointer: Reg) => Address;
  readonly when?: (m: Match) => boolean;
}

const pointerOf = (mi: Instr): Reg => mi.reg(1);

/** The best first. */
function familiesOf(gpu: Gpu): Family[] {
  // Of atomic accesses, a flat instruction takes those of vectors.
  const reachable = ({ fn, root }: Match): boolean =>
    (gpu.hasAddr64 || isUniformAddress(fn, pointerOf(root))) &&
    !(gpu.hasFlat && root.mem.isAtomic && root.type(0).isVector);
  const families: (Family | false)[] = [
    gpu.hasFlatSegments && { prefix: 'GLOBAL', spaces: GLOBAL_SPACES, address: globalAddress },
    !gpu.usesFlatForGlobal && { prefix: 'BUFFER', spaces: GLOBAL_SPACES, address: bufferAddress, when: reachable },
    gpu.hasFlat && { prefix: 'FLAT', spaces: [Flat, ...GLOBAL_SPACES], address: flatAddress },
    gpu.usesFlatScratch && { prefix: 'SCRATCH', spaces: [Private], address: scratchAddress },
    !gpu.usesFlatScratch && { prefix: 'BUFFER', spaces: [Private], address: stackAddress },
  ];
  return families.filter((family) => family !== false);
}

/** Each row: the bits in memory, the name in the vector families, and the name in the data shares. */
type Sizes = readonly (readonly [bits: number, vector: string, shared: string])[];

const UNSIGNED: Sizes = [
  [8, 'UBYTE', 'U8'],
  [16, 'USHORT', 'U16'],
];
const SIGNED: Sizes = [
  [8, 'SBYTE', 'I8'],
  [16, 'SSHORT', 'I16'],
];
const TRUNCATING: Sizes = [
  [8, 'BYTE', 'B8'],
  [16, 'SHORT', 'B16'],
];
const WORDS: Sizes = [
  [32, 'DWORD', 'B32'],
  [64, 'DWORDX2', 'B64'],
  [96, 'DWORDX3', 'B96'],
  [128, 'DWORDX4', 'B128'],
];

const TRANSFERS = new Map<Opcode, Sizes>([
  [G.LOAD, [...WORDS, ...UNSIGNED]],
  [G.ZEXTLOAD, UNSIGNED],
  [G.SEXTLOAD, SIGNED],
  [G.STORE, [...WORDS, ...TRUNCATING]],
]);

/** Each row: a generic atomic, its name in the vector families, and in the data shares with the letter of its type. */
const ATOMICS: readonly (readonly [Opcode, string | undefined, string | undefined, string])[] = [
  [G.ATOMICRMW_XCHG, 'SWAP', 'WRXCHG', 'B'],
  [G.ATOMICRMW_ADD, 'ADD', 'ADD', 'U'],
  [G.ATOMICRMW_SUB, 'SUB', 'SUB', 'U'],
  [G.ATOMICRMW_AND, 'AND', 'AND', 'B'],
  [G.ATOMICRMW_OR, 'OR', 'OR', 'B'],
  [G.ATOMICRMW_XOR, 'XOR', 'XOR', 'B'],
  [G.ATOMICRMW_MIN, 'SMIN', 'MIN', 'I'],
  [G.ATOMICRMW_MAX, 'SMAX', 'MAX', 'I'],
  [G.ATOMICRMW_UMIN, 'UMIN', 'MIN', 'U'],
  [G.ATOMICRMW_UMAX, 'UMAX', 'MAX', 'U'],
  [G.ATOMICRMW_UINC_WRAP, 'INC', 'INC', 'U'],
  [G.ATOMICRMW_UDEC_WRAP, 'DEC', 'DEC', 'U'],
  [G.ATOMICRMW_FMIN, 'FMIN', 'MIN', 'F'],
  [G.ATOMICRMW_FMAX, 'FMAX', 'MAX', 'F'],
  [G.ATOMICRMW_FADD, 'FADD', 'ADD', 'F'],
  [G.ATOMIC_CMPXCHG, undefined, 'CMPST', 'B'],
  [AG.ATOMIC_CMPXCHG, 'CMPSWAP', undefined, 'B'],
];

const holding = (bits: number): TypeTest => (bits < 32 ? upToBits(32) : ofBits(bits));

function accessRule(
  root: Opcode,
  memory: MemoryConstraints & { bits: number },
  emitter: Emitter,
  when?: (m: Match) => boolean,
): SelectionRule {
  const bank = root === G.STORE ? undefined : Bank.vgpr;
  return rule(P.op(root, [], { memory, bank, type: holding(memory.bits) }), emitter, when);
}

const isResultRead = ({ fn, root }: Match): boolean => fn.regs.useCount(root.reg(0)) > 0;

function vectorTransfer(
  root: Opcode,
  bits: number,
  name: string,
  { prefix, spaces, address, when }: Family,
): SelectionRule {
  const forms = formsOf(`${prefix}_${root === G.STORE ? 'STORE' : 'LOAD'}_${name}`);
  const emitter: Emitter = (b, m) => {
    const at = address(b, pointerOf(m.root));
    const value = m.root.reg(0);
    buildAccess(b, forms(at.suffix), at, root === G.STORE ? { data: [value] } : { result: value }, m.root);
  };
  return accessRule(root, { bits, addressSpaces: spaces }, emitter, when);
}

/** The name of the row for an operation on that many bits. */
export function atomicRow(prefix: string, name: string, bits: number): string {
  if (name === 'FADD') return `${prefix}_ATOMIC_ADD_F${bits}`;
  return `${prefix}_ATOMIC_${bits === 32 ? name : name.startsWith('F') ? `${name.slice(1)}_F64` : `${name}_X2`}`;
}

/** A buffer atomic returns in all of its data registers, of which a compare-and-swap has twice too many. */
export function buildAtomic(b: Builder, opcode: Opcode, at: Address, data: Reg, policy: number, original: Instr): void {
  const result = original.reg(0);
  const { bits } = original.type(0);
  const wide = opcode.operands[0].regClass;
  const isTooWide = opcode.numDefs > 0 && wide !== undefined && wide.bits > bits;
  const payload = {
    result: isTooWide ? wide : result,
    data: [data],
    policy: opcode.numDefs > 0 ? policy | RETURNS : policy,
  };
  const atomic = buildAccess(b, opcode, at, payload, original);
  if (isTooWide) copyPart(b, result, atomic.reg(0), sub(0, bits / 32));
}

function vectorAtomic(
  root: Opcode,
  bits: number,
  name: string,
  { prefix, spaces, address, when }: Family,
  gpu: Gpu,
): SelectionRule[] {
  const base = atomicRow(prefix, name, bits);
  if (spaces.includes(Private) || !hasRow(base, gpu)) return [];
  const [silent, returning] = [formsOf(base), formsOf(base, '_RTN')];
  const emitter: Emitter = (b, m) => {
    const at = address(b, pointerOf(m.root));
    buildAtomic(b, (isResultRead(m) ? returning : silent)(at.suffix), at, m.root.reg(2), 0, m.root);
  };
  return [accessRule(root, { bits, addressSpaces: spaces }, emitter, when)];
}

/** Where a page fault replays a load, one that may cross a page must not overwrite its own address. */
function scalarLoad(gpu: Gpu, bits: number): SelectionRule {
  const base = `S_LOAD_DWORD${bits > 32 ? `X${bits / 32}` : ''}`;
  const [plain, replayable] = [formsOf(base), formsOf(base, '_ec')];
  const emitter: Emitter = (b, { root }) => {
    const at = scalarAddress(b, pointerOf(root));
    const forms = gpu.xnack && bits > 32 && root.mem.align * 8 < bits ? replayable : plain;
    buildAccess(b, forms(at.suffix), at, { result: root.reg(0) }, root);
  };
  const memory = { bits, align: 4, addressSpaces: GLOBAL_SPACES };
  return rule(P.op(G.LOAD, [], { memory, bank: Bank.sgpr, type: ofBits(bits) }), emitter, ({ fn, root }) =>
    isSgpr(fn, pointerOf(root)),
  );
}

/** Builds an access to LDS or GDS. `unit` is the size in bytes of each element of a paired one. */
function buildShared(b: Builder, forms: (suffix: string) => Opcode, mi: Instr, data: () => Reg[], unit?: number): void {
  const gds = Number(mi.mem.addressSpace === Region);
  const { ldsNeedsM0, hasGds } = gpuFor(b);
  if (gds && !hasGds) throw b.fn.error(mi, `${b.fn.subtarget.cpu} has no global data share`);
  if (ldsNeedsM0) emit(b, Op.S_MOV_B32, R.m0, -1n);
  const at = sharedAddress(b, pointerOf(mi), ldsNeedsM0 || gds ? '' : '_gfx9', unit);
  buildAccess(b, forms(at.suffix), at, { result: mi.reg(0), data: data(), gds }, mi);
}

/** A value that is aligned only as its halves are goes as a pair of them. */
function sharedTransfers(gpu: Gpu, root: Opcode, bits: number, name: string): SelectionRule[] {
  const verb = root === G.STORE ? 'DS_WRITE' : 'DS_READ';
  const memory = { bits, addressSpaces: [Local, Region] };
  const whole = formsOf(`${verb}_${name}`);
  const single = accessRule(root, memory, (b, m) => buildShared(b, whole, m.root, () => [m.root.reg(0)]));
  if (bits > 64 && !gpu.hasDs96And128) return [];
  if (bits !== 64 && bits !== 128) return [single];
  const [halves, unit] = [formsOf(`${verb}2_B${bits / 2}`), bits / 16];
  const paired: Emitter = (b, m) => {
    const half = (i: number): Reg =>
      copyPart(b, classBeside(m.root, m.root.reg(0), bits / 2), m.root.reg(0), sub((i * unit) / 4, unit / 4));
    buildShared(b, halves, m.root, () => (root === G.STORE ? [half(1), half(0)].reverse() : []), unit);
  };
  const isHalfAligned = ({ root: { mem } }: Match): boolean =>
    mem.align < 2 * unit && (mem.align >= 4 || !gpu.unalignedDsAccess);
  return [accessRule(root, memory, paired, isHalfAligned), single];
}

function sharedAtomic(root: Opcode, bits: number, name: string, letter: string, gpu: Gpu): SelectionRule[] {
  const [silent, returning] = [`DS_${name}_${letter}${bits}`, `DS_${name}_RTN_${letter}${bits}`];
  if (!hasRow(returning, gpu)) return [];
  const [ifUnread, ifRead] = [hasRow(silent, gpu) ? silent : returning, returning].map((base) =>
    instructions.named(`${base}_gfx9`) ? formsOf(base) : () => opcodeNamed(base),
  );
  // GFX11 takes the new value of a compare-and-store before the expected one.
  const data = (mi: Instr): Reg[] => (gpu.gen >= Gen.GFX11 ? mi.regs(2).reverse() : mi.regs(2));
  const emitter: Emitter = (b, m) => buildShared(b, isResultRead(m) ? ifRead : ifUnread, m.root, () => data(m.root));
  return [accessRule(root, { bits, addressSpaces: [Local, Region] }, emitter)];
}

export function memoryRules(on: On): void {
  on(G.LOAD, (gpu) => [32, 64, 128, 256, 512].map((bits) => scalarLoad(gpu, bits)));
  for (const [root, sizes] of TRANSFERS) {
    on(root, (gpu) =>
      sizes.flatMap(([bits, vector, shared]) => [
        ...(bits === 96 && !gpu.hasDwordx3 ? [] : familiesOf(gpu)).map((family) =>
          vectorTransfer(root, bits, vector, family),
        ),
        ...sharedTransfers(gpu, root, bits, shared),
      ]),
    );
  }
  for (const [root, vector, shared, letter] of ATOMICS) {
    on(root, (gpu) =>
      [32, 64].flatMap((bits) => [
        ...(vector ? familiesOf(gpu).flatMap((family) => vectorAtomic(root, bits, vector, family, gpu)) : []),
        ...(shared ? sharedAtomic(root, bits, shared, letter, gpu) : []),
      ]),
    );
  }
}
