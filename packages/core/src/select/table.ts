// Gathers what a processor can select: its target's rules, the patterns of its instruction rows, and last the rules
// that hold on any machine.
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import type { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { Match } from '../pattern/match.js';
import { PatternSet } from '../pattern/pattern-set.js';
import { type Constraints, type Node, type Slot, type Term, termSize } from '../pattern/term.js';
import * as P from '../pattern/terms.js';
import type { InstructionRow, MachineOperandSpec } from '../contracts/instructions.js';
import { type SelectionRule, out, rule } from '../contracts/selection-rules.js';
import { partOf } from '../contracts/target.js';
import type { Subtarget } from '../ir/machine.js';
import type { RegClass } from '../ir/register-file.js';
import { defaultClass } from './constrain.js';
import { subRegisterRules } from './sub-registers.js';

export class SelectionTable {
  private readonly listed: readonly SelectionRule[];
  readonly universal = universalRules();
  private readonly byRoot: (PatternSet<SelectionRule> | undefined)[] = [];

  constructor(
    private readonly subtarget: Subtarget,
    first: readonly SelectionRule[] = [],
  ) {
    const { target } = subtarget.machine;
    // First, since a target whose rows are made on demand names them here.
    const rules = partOf(target, 'selection').rules?.(subtarget) ?? [];
    const rows = target.instructions.opcodes.flatMap((opcode) => {
      const row = target.instructions.row(opcode);
      return row?.pattern && row.requires?.(subtarget) !== false ? rulesOfRow(opcode, row) : [];
    });
    this.listed = [...first, ...rules, ...rows];
  }

  at(root: Opcode): PatternSet<SelectionRule> {
    while (this.byRoot.length <= root.id) this.byRoot.push(undefined);
    return (this.byRoot[root.id] ??= this.gather(root));
  }

  private gather(root: Opcode): PatternSet<SelectionRule> {
    const { subtarget } = this;
    const isRooted = ({ match }: SelectionRule): boolean => match.opcode === root;
    const further = subtarget.machine.target.selection?.rulesAt?.(root, subtarget) ?? [];
    const own = [...further, ...this.listed.filter(isRooted)]
      .map((each) => ({ each, size: termSize(each.match) }))
      .sort((a, b) => b.size - a.size)
      .map(({ each }) => each);
    const rules = [...own, ...this.universal.filter(isRooted)];
    return new PatternSet(rules, { constantsStay: true, throughCopies: ['int-literal'] });
  }
}

const plainTable = (subtarget: Subtarget): SelectionTable => new SelectionTable(subtarget);

const optimisingTable = (subtarget: Subtarget): SelectionTable =>
  new SelectionTable(subtarget, subtarget.machine.target.selection?.optimizingRules?.(subtarget));

export function selectionTable(fn: MachineFunction): SelectionTable {
  return fn.subtarget.get(fn.machine.options.matchLLVM ? plainTable : optimisingTable);
}

function rulesOfRow(opcode: Opcode, { operands, pattern }: InstructionRow): SelectionRule[] {
  const sources = operands.slice(opcode.numDefs).map(slotFor);
  const result = out(opcode, ...sources);
  const defined = opcode.numDefs > 0 ? heldBy(operands[0].regClass) : {};
  const meanings = [pattern?.(Object.fromEntries(sources.map((slot) => [slot.name, slot]))) ?? []].flat();
  return meanings.map((match): SelectionRule => ({
    match: withoutImpliedTypes({ ...defined, ...match }),
    result,
    keepsFlags: true,
  }));
}

/** A source in the role of the result has its type, which is tested once. */
function withoutImpliedTypes(match: Node): Node {
  const { numDefs, operands: specs } = match.opcode;
  const isImplied = (term: Term, i: number): boolean =>
    numDefs > 0 && match.type !== undefined && term.kind === 'reg' && specs.at(numDefs + i)?.role === specs[0].role;
  return {
    ...match,
    operands: match.operands.map((term, i) => (isImplied(term, i) ? { ...term, type: undefined } : term)),
  };
}

/** A pattern that is for other types than those that fill the register says so with `type`. */
function heldBy(regClass: RegClass | undefined): Constraints {
  if (!regClass) return {};
  const { bank, bits, holds } = regClass;
  return { bank, type: holds ? (type: LLT) => holds.includes(type.bits) : (type: LLT) => type.bits === bits };
}

function slotFor({ name, kind, regClass, range }: MachineOperandSpec): Slot {
  if (kind !== 'imm') return P.reg(name, heldBy(regClass));
  if (!range) return P.object(name);
  const { min, max, step = 1 } = range;
  return P.int(name, { min, max, test: step === 1 ? undefined : (value) => value % BigInt(step) === 0n });
}

function universalRules(): SelectionRule[] {
  const source = P.reg('source');
  const asCopy = (opcode: Opcode, when?: (m: Match) => boolean): SelectionRule =>
    rule(P.op(opcode, [source]), out(Pseudo.COPY, source), when);
  const staysInClass = ({ fn, root }: Match): boolean =>
    defaultClass(fn, root.reg(0)) === defaultClass(fn, root.reg(1));
  const keepsLaneOrder = ({ fn, root }: Match): boolean =>
    !fn.machine.dataLayout.isBigEndian || root.type(0).lanes === root.type(1).lanes;
  return [
    rule(P.undef(), out(Pseudo.IMPLICIT_DEF)),
    asCopy(G.FREEZE),
    asCopy(G.BITCAST, keepsLaneOrder),
    ...[G.INTTOPTR, G.PTRTOINT, G.ANYEXT, G.TRUNC].map((opcode) => asCopy(opcode, staysInClass)),
    ...subRegisterRules(),
  ];
}
