// Records on each memory operand which objects it may touch, while pointers can still be followed to their origins.
// Requires generic code.
//
// Each frame object, variable and `noalias` parameter has a bit. Where there are too many, several share one. Any other
// parameter may point to a variable, but to none of the rest.
import type { Pass } from '../contracts/pass.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { ANY_OBJECT, MemFlag } from '../ir/memory.js';
import type { Reg } from '../ir/register.js';
import { numberIn } from '../support/maps.js';
import type { AliasRules } from './accesses.js';
import { Addresses, areDistinct } from './addresses.js';

/** The low bits are for variables, and the others for what no plain parameter can reach. */
const VARIABLE_BITS = 10;
const PRIVATE_BITS = 20;
const ANY_VARIABLE = 2 ** VARIABLE_BITS - 1;
/** A pointer that is chosen among more is taken to point anywhere. */
const MOST_ORIGINS = 16;

interface Pointees {
  readonly objects: number;
  readonly isReadOnly: boolean;
}

const UNKNOWN: Pointees = { objects: ANY_OBJECT, isReadOnly: false };

/** The pointers among which a phi or a select chooses, or the one that is copied. */
function choicesOf(mi: Instr | undefined): Reg[] | undefined {
  if (mi?.opcode === G.COPY) return mi.fn.regs.typeIf(mi.reg(1)) && [mi.reg(1)];
  if (mi?.opcode === G.PHI) return mi.regs(1).filter((_, i) => i % 2 === 0);
  return mi?.opcode === G.SELECT ? mi.regs(2) : undefined;
}

class PointsTo {
  private readonly addresses: Addresses;
  private readonly variables = new Map<object, number>();
  private readonly others = new Map<object, number>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly rules: AliasRules,
  ) {
    this.addresses = new Addresses(fn);
  }

  of(pointer: Reg): Pointees {
    let [objects, isReadOnly] = [0, true];
    const origins = new Set([this.addresses.of(pointer).object]);
    for (const origin of origins) {
      const choices = typeof origin === 'number' ? choicesOf(this.fn.regs.def(origin)) : undefined;
      if (origins.size + (choices?.length ?? 0) > MOST_ORIGINS) return UNKNOWN;
      for (const choice of choices ?? []) origins.add(this.addresses.of(choice).object);
      if (choices) continue;
      const found = typeof origin === 'number' ? this.ofParameter(origin) : this.ofObject(origin);
      objects |= found.objects;
      isReadOnly &&= found.isReadOnly;
    }
    return objects === 0 ? UNKNOWN : { objects, isReadOnly };
  }

  private ofObject(object: Parameters<typeof areDistinct>[0]): Pointees {
    // A callee's own frame holds what it is passed by value, and a fixed object may lie over another.
    if (object.kind === 'frame-object') return object.isFixed ? UNKNOWN : this.unshared(object, false);
    const objects = areDistinct(object) ? 1 << (numberIn(this.variables, object) % VARIABLE_BITS) : ANY_VARIABLE;
    return { objects, isReadOnly: object.constant };
  }

  private ofParameter(reg: Reg): Pointees {
    const def = this.fn.regs.def(reg);
    const parameter = def && this.rules.parameterOf(def);
    if (!parameter) return UNKNOWN;
    const { attributes } = parameter;
    if (attributes.has('noalias')) return this.unshared(parameter, attributes.has('readonly'));
    return { objects: ANY_VARIABLE, isReadOnly: false };
  }

  private unshared(object: object, isReadOnly: boolean): Pointees {
    return { objects: 1 << (VARIABLE_BITS + (numberIn(this.others, object) % PRIVATE_BITS)), isReadOnly };
  }
}

export const markObjects = (rules: AliasRules): Pass => ({
  name: 'mark-objects',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const pointsTo = new PointsTo(fn, rules);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const operand = mi.memory.length === 1 ? mi.opcode.operandIndex('address') : -1;
        if (operand < 0 || !mi.opcode.isGeneric || rules.isConstantSpace(mi.mem.addressSpace)) continue;
        const { objects, isReadOnly } = pointsTo.of(mi.reg(operand));
        if (objects === ANY_OBJECT) continue;
        const isInvariant = isReadOnly && mi.mem.isSimple && !mi.opcode.mayStore;
        mi.setMemory(mi.mem.with({ objects, flags: mi.mem.flags | (isInvariant ? MemFlag.Invariant : 0) }));
      }
    }
  },
});
