// A load takes over the extension of its value. The load stays where it is, so the order of accesses does not change.
import { type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import type { Block } from '../../ir/block.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT, s8, s16, s32, s64 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import { add, and, anyext, load, op, sext, sextInReg, zext } from '../../pattern/terms.js';
import { bitLength, isPowerOf2 } from '../../support/math.js';
import { address, c, inner, isScalar, scalarC } from './slots.js';

const LOADS = [G.LOAD, G.SEXTLOAD, G.ZEXTLOAD];

/** A load is looked at again whenever it loses a use, so going through any number of them would be quadratic. */
const MOST_USES = 128;

const isWholeBytes = (bits: number): boolean => bits >= 8 && isPowerOf2(bits);

/** The load that does the work of `load` and then of `user`, if there is one. */
function loadFor(load: Instr, user: Instr): Opcode | undefined {
  const { opcode } = user;
  const wanted =
    opcode === G.SEXT ? G.SEXTLOAD : opcode === G.ZEXT ? G.ZEXTLOAD : opcode === G.ANYEXT ? G.LOAD : undefined;
  return load.opcode === G.LOAD || load.opcode === wanted ? wanted : undefined;
}

/** An extension that defines the high bits saves more than one that does not; then a wider one; then a signed one. */
function isBetter(candidate: Instr, best: Instr): boolean {
  if ((candidate.opcode === G.ANYEXT) !== (best.opcode === G.ANYEXT)) return best.opcode === G.ANYEXT;
  const growth = candidate.type(0).bits - best.type(0).bits;
  return growth > 0 || (growth === 0 && candidate.opcode === G.SEXT && best.opcode === G.ZEXT);
}

/** The load now gives `wide`. Users that cannot take that get the old value from a truncation, one in each block. */
function redirectUsers(site: Site, users: readonly Instr[], narrow: Reg, wide: Reg, extension: Opcode): void {
  const { root, b } = site;
  const truncations = new Map<Block, Reg>();
  const truncatedIn = (block: Block): Reg => {
    let reg = truncations.get(block);
    if (reg !== undefined) return reg;
    if (block === root.block) b.after(root);
    else b.at(block, block.firstNonPhi);
    truncations.set(block, (reg = b.insert(G.TRUNC, [site.fn.regs.clone(narrow), wide]).reg(0)));
    return reg;
  };
  for (const user of users) {
    const isCovered = user.opcode === extension || user.opcode === G.ANYEXT;
    const growth = isCovered ? user.type(0).bits - b.typeOf(wide).bits : -1;
    if (growth > 0) user.setReg(1, wide);
    else if (growth === 0) {
      b.before(user);
      site.forward(user.reg(0), wide);
      user.erase();
    } else {
      for (let i = 0; i < user.numOperands; i++) {
        if (user.reg(i) === narrow)
          user.setReg(i, truncatedIn(user.opcode.isPhi ? user.object(i + 1, 'block') : user.block));
      }
    }
  }
}

function absorbExtension(site: Site): boolean {
  const { root, result: narrow, resultType } = site;
  if (!resultType.isScalar || !isWholeBytes(resultType.bits) || root.mem.isAtomic) return false;
  if (site.fn.regs.useCount(narrow) > MOST_USES) return false;
  const users = site.fn.regs.users(narrow);
  let best: Instr | undefined;
  for (const user of users) {
    const opcode = loadFor(root, user);
    if (opcode && (!best || isBetter(user, best)) && site.mayBuild(opcode, [user.type(0), root.type(1)], root.mem))
      best = user;
  }
  if (!best) return false;
  const wide = best.reg(0);
  best.erase();
  root.setOpcode(loadFor(root, best) ?? root.opcode).setReg(0, wide);
  redirectUsers(
    site,
    users.filter((user) => user !== best),
    narrow,
    wide,
    best.opcode,
  );
  site.forgetValue(narrow);
  return true;
}

/** Puts in the place of the load `inner` one that extends from `bits` and gives the root's result. */
function narrowLoad(site: Site, opcode: Opcode, bits: number): boolean {
  const old = site.instr(inner);
  if (old.mem.isAtomic || !isWholeBytes(bits) || bits > old.mem.bits || bits >= site.resultType.bits) return false;
  // On a big-endian processor, the low bytes are at another address.
  if (bits < old.mem.bits && (!old.mem.isSimple || site.fn.machine.dataLayout.isBigEndian)) return false;
  const access = bits < old.mem.bits ? old.mem.slice(0, LLT.scalar(bits)) : old.mem;
  if (!site.mayBuild(opcode, [site.resultType, old.type(1)], access)) return false;
  site.b.before(old).load(site.result, old.reg(1), access, opcode);
  old.erase();
  site.forgetValue(old.reg(0));
  return site.done();
}

/** `extending_loads`, for the accesses that `accepts` takes. */
export function extendingLoads(accepts?: (load: Instr) => boolean): RewriteSpec[] {
  const byte = load(address, { type: s8 });
  const wide = { type: s32 };
  const further = (opcode: Opcode, extend: typeof sext): RewriteSpec => ({
    match: op(opcode, [], { test: accepts }),
    apply: absorbExtension,
    examples: [extend(op(opcode, [address], { type: s16, memory: { bits: 8 } }), wide)],
  });
  return [
    {
      match: op(G.LOAD, [], { test: accepts }),
      apply: absorbExtension,
      examples: [
        add(zext(byte, wide), sext(byte, wide)),
        anyext(byte, wide),
        add(zext(byte, { type: s64 }), zext(zext(byte, wide), { type: s64 })),
      ],
    },
    further(G.SEXTLOAD, sext),
    further(G.ZEXTLOAD, zext),
  ];
}

export const loadExtensions = combineGroup('load_combines', () => {
  const only = { as: inner, oneUse: true, type: isScalar };
  return [
    combine('extending_loads', extendingLoads()),
    combine(
      'mask_of_load',
      LOADS.map((opcode): RewriteSpec => ({
        match: and(op(opcode, [], only), scalarC),
        apply(site) {
          const mask = site.big(scalarC);
          return mask > 0n && (mask & (mask + 1n)) === 0n && narrowLoad(site, G.ZEXTLOAD, bitLength(mask));
        },
        examples: [and(op(opcode, [address], { memory: { bits: 16 } }), 0xff)],
      })),
    ),
    combine('sext_inreg_of_load', {
      match: sextInReg(op(G.LOAD, [], only), c),
      apply: (site) => narrowLoad(site, G.SEXTLOAD, Math.min(site.int(c), site.instr(inner).mem.bits)),
      examples: [sextInReg(load(address), 16), sextInReg(load(address, { memory: { bits: 8 } }), 12)],
    }),
  ];
});
