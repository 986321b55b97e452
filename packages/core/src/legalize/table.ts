// One subtarget's rules, with a memory of what they decided: a trie keyed by opcode, types and access, so that a
// question asked before costs a few array reads. Questions about rare types are not remembered, which bounds its size.
import {
  type Access,
  type LegalityRules,
  type Query,
  type Rule,
  type RuleBook,
  RuleChain,
  matches,
} from '../contracts/legality-rules.js';
import type { AccessShape, Action, Decision, Legality } from '../contracts/legalizer.js';
import type { Expansion } from '../contracts/rewriter.js';
import { isHint } from '../ir/artifacts.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { LLT, RARE_TYPE } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import { Ordering } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import { log2 } from '../support/math.js';
import { expansionFor } from './ops/index.js';
import { needs } from './recipe.js';

export interface Step extends Decision {
  /** None if it is legal or unsupported, or if the opcode has no recipe for the action. */
  readonly expansion: Expansion | undefined;
}

const step = (action: Action, expansion?: Expansion, role?: string, type?: LLT): Step => ({
  action,
  role,
  type,
  expansion,
});

export const LEGAL: Step = step('legal');
const UNSUPPORTED = step('unsupported');

const callsIntrinsic = ({ id }: Opcode): boolean =>
  id >= G.INTRINSIC.id && id <= G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS.id;

class Node {
  step: Step | undefined = undefined;
  private readonly children: (Node | undefined)[] = [];

  child(key: number): Node {
    return (key < this.children.length ? this.children[key] : undefined) ?? this.addChild(key);
  }

  private addChild(key: number): Node {
    if (key === RARE_TYPE) return new Node();
    // V8 reads an array with gaps slowly.
    while (this.children.length <= key) this.children.push(undefined);
    return (this.children[key] = new Node());
  }

  afterAccess({ type, align, ordering }: AccessShape): Node {
    return this.child(type?.id ?? 0).child(log2(align) * 8 + ordering);
  }
}

export class LegalityTable implements Legality {
  /** See `RuleBook.assembleIn`. */
  word: LLT | undefined = undefined;
  lacksRegister: ((type: LLT) => boolean) | undefined = undefined;
  private readonly chains = new Map<Opcode, Rule[]>();
  private readonly intrinsics = new Map<string, Step>();
  private readonly intrinsicFamilies: ((name: string) => Expansion | undefined)[] = [];
  private readonly memo = new Node();

  constructor(rules: LegalityRules, subtarget: Subtarget) {
    const on: RuleBook['on'] = (...opcodes) => {
      const chains = opcodes.map((opcode) => this.rulesOf(opcode));
      return new RuleChain((rule) => chains.forEach((chain) => chain.push(rule)));
    };
    rules(
      {
        on,
        byDefault: on,
        intrinsic: (name, expansion) => this.intrinsics.set(name, step('custom', expansion)),
        intrinsics: (expansionOf) => this.intrinsicFamilies.push(expansionOf),
        assembleIn: (word, lacksRegister) => {
          this.word = word;
          this.lacksRegister ??= lacksRegister;
        },
      },
      subtarget,
    );
  }

  isLegal(opcode: Opcode, types: readonly LLT[], access?: AccessShape): boolean {
    return this.decide(opcode, types, access) === LEGAL;
  }

  decide(opcode: Opcode, types: readonly LLT[], access?: AccessShape): Step {
    let node = this.memo.child(opcode.id);
    for (let i = 0; i < opcode.roles.length; i++) node = node.child(types[i].id);
    if (access) node = node.afterAccess(access);
    return (node.step ??= this.evaluate(opcode, types, access));
  }

  decideFor(mi: Instr): Step {
    const { opcode, memory } = mi;
    if (callsIntrinsic(opcode)) return this.decideIntrinsic(opcode, mi.intrinsic ?? '');
    let node = this.memo.child(opcode.id);
    for (let i = 0; i < opcode.roles.length; i++) node = node.child(typeOfRole(mi, i).id);
    if (memory.length > 0) node = node.afterAccess(memory[0]);
    return (node.step ??= this.evaluate(opcode, typesOf(mi), memory.at(0)));
  }

  rulesOf(opcode: Opcode): Rule[] {
    let chain = this.chains.get(opcode);
    if (!chain) this.chains.set(opcode, (chain = []));
    return chain;
  }

  private decideIntrinsic(opcode: Opcode, name: string): Step {
    let found = this.intrinsics.get(name);
    if (!found) {
      const expansion = this.intrinsicFamilies.map((expansionOf) => expansionOf(name)).find(Boolean);
      this.intrinsics.set(name, (found = expansion ? step('custom', expansion) : this.decide(opcode, [])));
    }
    return found;
  }

  private evaluate(opcode: Opcode, types: readonly LLT[], access: AccessShape | undefined): Step {
    if (!needsLegalizing(opcode)) return LEGAL;
    const query = queryOf(opcode, types, access);
    const rule = this.rulesOf(opcode).find((each) => matches(each, query));
    if (!rule) return callsIntrinsic(opcode) ? LEGAL : UNSUPPORTED;
    const { action, role } = rule;
    if (action === 'legal') return LEGAL;
    const type = rule.type instanceof LLT ? rule.type : rule.type?.(query);
    const need = role !== undefined && type && unmetNeed(action, query[role], type);
    const expansion = need
      ? () => needs(false, need)
      : (rule.expansion ?? expansionFor(opcode, { action, role, type }));
    return step(action, expansion, role, type);
  }
}

/** Rules that widen for ever stop here, well above the widest type that an input may have. */
const WIDEST_RETYPING = 2 ** 19;

/** What a retyping lacks, if it would not do as its name says, and so might never end. */
function unmetNeed(action: Action, from: LLT, to: LLT): string | false {
  if (to.bits > WIDEST_RETYPING) return `a type of at most ${WIDEST_RETYPING} bits`;
  if (action === 'widen') return (to.bits <= from.bits || to.lanes !== from.lanes) && 'a wider type with as many lanes';
  if (action === 'narrow') return to.bits >= from.bits && 'a narrower type';
  if (action === 'split') return to.lanes >= from.lanes && 'a type with fewer lanes';
  if (action === 'pad') return to.lanes <= from.lanes && 'a type with more lanes';
  return (to === from || to.bits !== from.bits) && 'another type of the same size';
}

/** Hints, and the generic opcodes that a target adds, are legal as they stand. */
export const needsLegalizing = (opcode: Opcode): boolean =>
  opcode.isGeneric && opcode.id <= G.READSTEADYCOUNTER.id && !isHint(opcode);

function typeOfRole(mi: Instr, role: number): LLT {
  return mi.type(role > 0 && mi.opcode.hasVariadicDefs ? mi.numOperands - 1 : mi.opcode.roleOperands[role]);
}

export const typesOf = (mi: Instr): LLT[] => mi.opcode.roles.map((_, role) => typeOfRole(mi, role));

export function queryOf(opcode: Opcode, types: readonly LLT[], access: AccessShape | undefined): Query {
  const roles = Object.fromEntries(opcode.roles.map((role, i) => [role, types[i]]));
  return { ...roles, opcode, memory: describeAccess(access) } as Query;
}

function describeAccess(access: AccessShape | undefined): Access {
  const { type, align = 1, ordering = Ordering.NotAtomic } = access ?? {};
  const bits = type?.bits ?? 0;
  return { type, bits, align, isAligned: align * 8 >= bits, ordering, isAtomic: ordering !== Ordering.NotAtomic };
}
