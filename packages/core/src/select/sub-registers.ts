// Merges and unmerges of values whose parts are sub-registers, as the halves of a register pair are.
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import type { Reg } from '../ir/register.js';
import * as P from '../pattern/terms.js';
import { type Emitter, type SelectionRule, rule } from '../contracts/selection-rules.js';
import type { SubRegIndex } from '../ir/register-file.js';
import { defaultClass, settleClass } from './constrain.js';

/** Where each of `parts` lies in `whole`. It is empty unless all are sub-registers of their own classes. */
function indicesOf(fn: MachineFunction, whole: Reg, parts: readonly Reg[]): SubRegIndex[] {
  const { registers } = fn.machine.target;
  const { bits } = fn.regs.type(parts[0]);
  const members = defaultClass(fn, whole)?.members ?? [];
  const indices = parts.flatMap((part, i) => {
    const index = registers.subRegIndexAt(i * bits, bits);
    const regClass = defaultClass(fn, part);
    return index && members.length > 0 && regClass?.contains(registers.subRegister(members[0], index)) ? index : [];
  });
  return indices.length === parts.length ? indices : [];
}

const merge: Emitter = (b, { fn, root }) => {
  const [whole, ...parts] = root.regs(0);
  const indices = indicesOf(fn, whole, parts);
  const mi = b.insert(Pseudo.REG_SEQUENCE, [whole]);
  parts.forEach((part, i) => mi.addReg(part).addObject(indices[i]));
};

const unmerge: Emitter = (b, { fn, root }) => {
  const [whole, parts] = [root.reg(root.numDefs), root.regs(0, root.numDefs)];
  indicesOf(fn, whole, parts).forEach((index, i) => b.insert(Pseudo.COPY, [parts[i], whole]).setSubReg(1, index));
  settleClass(fn, whole);
};

export const subRegisterRules = (): SelectionRule[] => [
  rule(P.op(G.MERGE_VALUES), merge, ({ fn, root }) => indicesOf(fn, root.reg(0), root.regs(1)).length > 0),
  rule(
    P.op(G.UNMERGE_VALUES),
    unmerge,
    ({ fn, root }) => indicesOf(fn, root.reg(root.numDefs), root.regs(0, root.numDefs)).length > 0,
  ),
];
