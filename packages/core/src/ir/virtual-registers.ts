import { GiselError } from '../diagnostics.js';
import { shortList } from '../support/lists.js';
import { G } from './generic-opcodes.js';
import type { Instr } from './instr.js';
import type { LLT } from './llt.js';
import type { RegBank, RegClass } from './register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg } from './register.js';

/** As many as fit in a packed operand. */
const MOST_REGISTERS = 2 ** 23 - FIRST_VIRTUAL;
/** A longer list of definitions is not searched when one goes. */
const FEW_DEFS = 32;

/**
 * A use list only grows: erasing a use lowers the count and leaves a stale entry, which the next reader drops.
 * That makes every edit O(1), with no object per operand.
 */
class Entry {
  def: Instr | undefined = undefined;
  /** Outside SSA, and while a replacement stands beside the instruction that it replaces. */
  earlierDefs: Instr[] | undefined = undefined;
  useCount = 0;
  firstUser: Instr | undefined = undefined;
  laterUsers: Instr[] | undefined = undefined;
  /** A use has gone since the list was last swept. */
  stale = false;

  constructor(
    public type: LLT | undefined,
    public bank: RegBank | undefined,
    public regClass: RegClass | undefined,
  ) {}
}

/** A function's virtual registers: their types, banks and classes, definitions and uses. */
export class VirtualRegisters {
  /** For each long list of earlier definitions: those that have gone but are still in it, and how many times. */
  private goneDefs: Map<Instr[], Map<Instr, number>> | undefined = undefined;
  private readonly entries: Entry[] = [];
  private visits = 0;
  /** The names that MIR gave. */
  readonly names = new Map<Reg, string>();
  /** The register that an allocator should prefer. */
  readonly hints = new Map<Reg, Reg>();

  get count(): number {
    return this.entries.length;
  }

  create(type: LLT | undefined, bank?: RegBank): Reg {
    return this.add(new Entry(type, bank, undefined));
  }

  createInClass(regClass: RegClass): Reg {
    return this.add(new Entry(undefined, undefined, regClass));
  }

  /** A new register with the type, bank and class of `reg`. */
  clone(reg: Reg): Reg {
    const { type, bank, regClass } = this.entries[reg - FIRST_VIRTUAL];
    return this.add(new Entry(type, bank, regClass));
  }

  /** The type of a register that must have one. */
  type(reg: Reg): LLT {
    const type = this.typeIf(reg);
    if (!type) throw new Error('a register with no type stands where a generic one must');
    return type;
  }

  /** Physical registers, and selected ones, have no type. */
  typeIf(reg: Reg): LLT | undefined {
    return reg < FIRST_VIRTUAL ? undefined : this.entries[reg - FIRST_VIRTUAL].type;
  }

  setType(reg: Reg, type: LLT | undefined): void {
    this.entries[reg - FIRST_VIRTUAL].type = type;
  }

  /** A register has a bank, a class or neither. */
  bank(reg: Reg): RegBank | undefined {
    return reg < FIRST_VIRTUAL ? undefined : this.entries[reg - FIRST_VIRTUAL].bank;
  }

  setBank(reg: Reg, bank: RegBank | undefined): void {
    const entry = this.entries[reg - FIRST_VIRTUAL];
    entry.bank = bank;
    entry.regClass = undefined;
  }

  regClass(reg: Reg): RegClass | undefined {
    return reg < FIRST_VIRTUAL ? undefined : this.entries[reg - FIRST_VIRTUAL].regClass;
  }

  setClass(reg: Reg, regClass: RegClass): void {
    const entry = this.entries[reg - FIRST_VIRTUAL];
    entry.regClass = regClass;
    entry.bank = undefined;
  }

  /** The instruction that defines a virtual register; of several, the one made last. */
  def(reg: Reg): Instr | undefined {
    return reg < FIRST_VIRTUAL ? undefined : this.entries[reg - FIRST_VIRTUAL].def;
  }

  defs(reg: Reg): Instr[] {
    const { def, earlierDefs = [] } = this.entries[reg - FIRST_VIRTUAL];
    const gone = this.goneDefs?.get(earlierDefs);
    if (gone?.size) {
      let kept = 0;
      for (const mi of earlierDefs) if (!takeOne(gone, mi)) earlierDefs[kept++] = mi;
      earlierDefs.length = kept;
    }
    return def ? [...earlierDefs, def] : [];
  }

  /** The value of a register that a G_CONSTANT defines, sign-extended. */
  constant(reg: Reg): bigint | undefined {
    const def = this.def(reg);
    return def?.opcode === G.CONSTANT ? def.bigImm(1) : undefined;
  }

  /** The register that `reg` is a copy of, through any chain of copies between typed registers. */
  skipCopies(reg: Reg): Reg {
    for (let def = this.def(reg); def?.opcode === G.COPY && this.typeIf(def.reg(1)); def = this.def(reg)) {
      reg = def.reg(1);
    }
    return reg;
  }

  /** How many operands read a virtual register. Debug instructions do not count. */
  useCount(reg: Reg): number {
    return this.entries[reg - FIRST_VIRTUAL].useCount;
  }

  hasOneUse(reg: Reg): boolean {
    return reg >= FIRST_VIRTUAL && this.useCount(reg) === 1;
  }

  /** The instructions that read a virtual register, each once, oldest use first. Edits do not disturb the array. */
  users(reg: Reg, withDebug = false): Instr[] {
    const entry = this.entries[reg - FIRST_VIRTUAL];
    const { firstUser, laterUsers, stale } = entry;
    if (!firstUser) return [];
    if (!laterUsers && !stale) return withDebug || !firstUser.opcode.isDebug ? [firstUser] : [];
    const users: Instr[] = shortList();
    const visit = ++this.visits;
    let hasDebug = false;
    for (let i = -1; i < (laterUsers?.length ?? 0); i++) {
      const user = laterUsers && i >= 0 ? laterUsers[i] : firstUser;
      if (user.lastVisit === visit || (stale && (user.erased || !user.reads(reg)))) continue;
      user.lastVisit = visit;
      hasDebug ||= user.opcode.isDebug;
      users.push(user);
    }
    if (stale) {
      entry.firstUser = users.length > 0 ? users[0] : undefined;
      entry.laterUsers = users.length > 1 ? users.slice(1) : undefined;
      entry.stale = false;
    }
    return hasDebug && !withDebug ? users.filter((user) => !user.opcode.isDebug) : users;
  }

  /** Makes every reader of `from` read `to`. */
  replaceUses(from: Reg, to: Reg): void {
    const entry = this.entries[from - FIRST_VIRTUAL];
    const { firstUser, laterUsers } = entry;
    if (!firstUser || from === to) return;
    entry.firstUser = entry.laterUsers = undefined;
    for (let i = -1; i < (laterUsers?.length ?? 0); i++) {
      const user = laterUsers && i >= 0 ? laterUsers[i] : firstUser;
      // A stale entry may be a phi of many operands, which is not worth searching for nothing.
      if (entry.useCount > 0 || user.opcode.isDebug) rename(user, from, to);
    }
  }

  /** Whether the readers of `from` could read `to` with no copy between: same type, and no constraint lost. */
  canReplace(from: Reg, to: Reg): boolean {
    if (from < FIRST_VIRTUAL || to < FIRST_VIRTUAL) return false;
    const a = this.entries[from - FIRST_VIRTUAL];
    const b = this.entries[to - FIRST_VIRTUAL];
    if (a.type !== b.type) return false;
    if (a.regClass) return a.regClass === b.regClass;
    return !a.bank || a.bank === (b.bank ?? b.regClass?.bank);
  }

  /** @internal Whether some instruction defines a register and is trivially dead. Quicker than a walk over the function. */
  get hasDeadDef(): boolean {
    const { entries } = this;
    for (let i = 0; i < entries.length; i++) {
      const { def, useCount } = entries[i];
      if (useCount === 0 && def && isTriviallyDead(def)) return true;
    }
    return false;
  }

  /** @internal Forgets every register, once no operand names one. */
  clear(): void {
    this.entries.length = 0;
    this.names.clear();
    this.hints.clear();
    this.goneDefs = undefined;
  }

  /** @internal */
  track(reg: Reg, isDef: boolean, mi: Instr): void {
    const entry = this.entries[reg - FIRST_VIRTUAL];
    if (isDef) {
      if (entry.def) {
        if (entry.earlierDefs) entry.earlierDefs.push(entry.def);
        else entry.earlierDefs = [entry.def];
      }
      entry.def = mi;
      return;
    }
    if (!mi.opcode.isDebug) entry.useCount++;
    if (!entry.firstUser) entry.firstUser = mi;
    else if (entry.laterUsers) entry.laterUsers.push(mi);
    else entry.laterUsers = [mi];
  }

  /** @internal */
  untrack(reg: Reg, isDef: boolean, mi: Instr): void {
    const entry = this.entries[reg - FIRST_VIRTUAL];
    if (!isDef) {
      const wasLast = !mi.opcode.isDebug && --entry.useCount === 0;
      if (wasLast && !entry.laterUsers) entry.firstUser = undefined;
      else entry.stale = true;
    } else if (entry.def === mi) entry.def = entry.earlierDefs && this.popDef(entry.earlierDefs);
    else if (entry.earlierDefs) this.dropDef(entry.earlierDefs, mi);
  }

  private popDef(defs: Instr[]): Instr | undefined {
    const gone = this.goneDefs?.get(defs);
    let def = defs.pop();
    while (def && gone && takeOne(gone, def)) def = defs.pop();
    return def;
  }

  private dropDef(defs: Instr[], mi: Instr): void {
    if (defs.length <= FEW_DEFS) {
      defs.splice(defs.lastIndexOf(mi), 1);
      return;
    }
    this.goneDefs ??= new Map();
    const gone = this.goneDefs.get(defs) ?? new Map<Instr, number>();
    this.goneDefs.set(defs, gone.set(mi, (gone.get(mi) ?? 0) + 1));
  }

  private add(entry: Entry): Reg {
    if (this.entries.length === MOST_REGISTERS) throw new GiselError(`a function has over ${MOST_REGISTERS} values`);
    return FIRST_VIRTUAL + this.entries.push(entry) - 1;
  }
}

/** Lowers the count of `mi`. Returns false if it has none. */
function takeOne(counts: Map<Instr, number>, mi: Instr): boolean {
  const count = counts.get(mi) ?? 0;
  if (count > 1) counts.set(mi, count - 1);
  else counts.delete(mi);
  return count > 0;
}

function rename(user: Instr, from: Reg, to: Reg): void {
  if (user.erased) return;
  for (let i = 0; i < user.numOperands; i++) if (user.reg(i) === from && user.isUse(i)) user.setReg(i, to);
}

/** Whether erasing `mi` would change nothing: it has no effect, and nothing reads its results. */
export function isTriviallyDead(mi: Instr): boolean {
  return mi.opcode.isRemovable && isUnwanted(mi);
}

function isUnwanted(mi: Instr): boolean {
  const { regs } = mi.block.fn;
  for (let i = 0; i < mi.numOperands; i++) {
    const reg = mi.isDef(i) ? mi.reg(i) : NO_REG;
    if (reg >= FIRST_VIRTUAL ? regs.useCount(reg) > 0 : reg !== NO_REG) return false;
  }
  return !mustLoad(mi);
}

/** It makes a load that is volatile or atomic, or of which nothing is known. */
export const mustLoad = (mi: Instr): boolean => mi.opcode.mayLoad && (mi.memory.length === 0 || !mi.hasSimpleAccesses);

/** Erases `mi`. Only debug instructions may still read its results, and they learn that the value is gone. */
export function eraseDead(mi: Instr): void {
  mi.erase();
  for (let i = 0; i < mi.numOperands; i++) {
    if (mi.isDef(i) && mi.reg(i) >= FIRST_VIRTUAL) mi.fn.regs.replaceUses(mi.reg(i), NO_REG);
  }
}
