// Makes one instruction of two loads or stores of LDS that differ only in their offsets. Requires selected code in SSA
// form. The two offsets have 8 bits, and count elements or strides of 64 elements.
import { Builder, type Instr, MemOperand, type Opcode, type Pass, Pseudo, type Reg } from '@gisel/core';
import { type ChainRules, type Link, findChains, isSimpleAccess, leaderOf, sharedFacts } from '@gisel/core/latency';
import type { SubRegIndex } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import { gpuOf } from '../gpu.js';
import { Op, formOf, opcodeNamed } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { sub } from '../registers.js';
import { aliasing } from './aliasing.js';

const SINGLES: readonly (string | undefined)[] = ['DS_READ_B32', 'DS_READ_B64', 'DS_WRITE_B32', 'DS_WRITE_B64'];
const OFFSETS = 256;
const STRIDES = [1, 64];

const isCandidate = (mi: Instr): boolean =>
  isSimpleAccess(mi) &&
  mi.mem.addressSpace === AddressSpace.Local &&
  mi.mem.align >= mi.mem.bytes &&
  SINGLES.includes(formOf(mi.opcode)?.base);

const rules: ChainRules = { aliasing, isCandidate, extentOf: (mi) => aliasing.extentOf(mi) };

/** The stride in which both offsets can be counted from `origin`. */
const strideFor = (pair: readonly Link[], origin: number): number | undefined =>
  STRIDES.find((stride) =>
    pair.every(
      ({ offset, size }) => (offset - origin) % (stride * size) === 0 && offset - origin < OFFSETS * stride * size,
    ),
  );

const pairedOpcode = ({ name }: Opcode, stride: number): Opcode =>
  opcodeNamed(name.replace(/_B(?=32|64)/, stride === 1 ? '2_B' : '2ST64_B'));

/** Register operand `i`, without its flags. */
const sourceOf = (mi: Instr, name: string): [Reg, SubRegIndex | undefined] => {
  const i = mi.opcode.operandIndex(name);
  return [mi.reg(i), mi.subReg(i)];
};

function buildPair(b: Builder, pair: readonly Link[], address: ReturnType<typeof sourceOf>, origin: number): void {
  const [{ mi: low, size }] = pair;
  const stride = strideFor(pair, origin) as number;
  const opcode = pairedOpcode(low.opcode, stride);
  const isStore = opcode.mayStore;
  const sources = [address, ...(isStore ? pair.map(({ mi }) => sourceOf(mi, 'data0')) : [])];
  const results = isStore ? [] : [size === 4 ? RC.vreg_64 : RC.vreg_128];
  const offsets = pair.map(({ offset }) => (offset - origin) / (stride * size));
  const paired = b
    .before(leaderOf(pair).mi)
    .insert(opcode, [...results, ...sources.map(([reg]) => reg), ...offsets, 0]);
  sources.forEach(([, part], i) => paired.setSubReg(results.length + i, part));
  paired.setMemory(
    new MemOperand({ ...sharedFacts(pair), type: undefined, baseAlign: size, addressSpace: AddressSpace.Local }),
  );
  pair.forEach(({ mi }, i) => {
    if (!isStore) b.insert(Pseudo.COPY, [mi.reg(0), paired.reg(0)]).setSubReg(1, sub((i * size) / 4, size / 4));
  });
}

/** The links are of one size. Pairs that are out of reach share an address that lies nearer. */
function pairUp(b: Builder, links: readonly Link[]): void {
  const canAdd = gpuOf(b.fn.subtarget).hasAddNoCarry;
  const first = links.reduce((one, other) => (one.mi.block.comesBefore(one.mi, other.mi) ? one : other)).mi;
  const base = sourceOf(first, 'vaddr');
  let [address, origin] = [base, 0];
  const replaced: Link[] = [];
  for (let i = 0; i + 1 < links.length; i++) {
    const pair = links.slice(i, i + 2);
    if (!strideFor(pair, origin)) {
      if (!canAdd || !strideFor(pair, pair[0].offset)) continue;
      origin = pair[0].offset;
      const sum = b.before(first).insert(Op.V_ADD_U32_e32, [RC.vgpr_32, BigInt(origin), base[0]]);
      address = [sum.setSubReg(2, base[1]).reg(0), undefined];
    }
    buildPair(b, pair, address, origin);
    replaced.push(...pair);
    i++;
  }
  for (const { mi } of replaced) mi.erase();
}

export const pairLdsAccesses: Pass = {
  name: 'amdgpu-pair-lds',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      let candidates = 0;
      for (let mi = block.first; mi; mi = mi.next) if (isCandidate(mi)) candidates++;
      for (const kind of candidates > 1 ? (['load', 'store'] as const) : []) {
        for (const chain of findChains(block, kind, rules)) {
          for (const bytes of [4, 8]) {
            const links = chain.filter(({ size }) => size === bytes);
            if (links.length > 1) pairUp(b, links);
          }
        }
      }
    }
  },
};
