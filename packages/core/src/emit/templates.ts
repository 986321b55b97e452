// The text of inline assembly: its template, with operands in the places of `$0` and `${0:modifier}`.
import type { InlineAssemblyRules, TemplateOperand } from '../contracts/inline-assembly-rules.js';
import { Expr } from '../contracts/mc-symbols.js';
import type { AssemblyText } from '../contracts/streamer.js';
import { partOf } from '../contracts/target.js';
import type { GiselError } from '../diagnostics.js';
import { framePointers } from '../contracts/frame-lowering.js';
import type { Block } from '../ir/block.js';
import { GroupKind, groupsOf, labelsOf, templateOf } from '../ir/inline-assembly.js';
import type { Instr } from '../ir/instr.js';
import type { Machine } from '../ir/machine.js';
import { InstructionPrinter } from '../mc/printer/instructions.js';
import { canSpell, quoted } from '../mc/printer/spelling.js';
import { physical } from './lowering.js';
import type { Symbols } from './symbols.js';

/** `$(a$|b$)` lists the spellings of several dialects, of which ours is the first. */
const ESCAPE = /\$(?:(\d+)|\{(\d*)(?::(\w+))?\}|\|(?:\$\$|[^])*?(?:\$\)|$)|([^]?))/g;

const MODIFIERS: Readonly<
  Record<string, (operand: TemplateOperand, rules?: InlineAssemblyRules) => string | undefined>
> = {
  a: ({ text, regs, isMemory }, rules) => (isMemory || regs.length === 0 ? text : rules?.address(text, 0)),
  c: ({ text, regs }) => (regs.length === 0 ? text : undefined),
  n: ({ value }) => (value === undefined ? undefined : String(-value)),
};

export class Templates {
  private readonly printer: InstructionPrinter;
  /** The values of `${:comment}` and `${:private}`. */
  private readonly marks: { readonly comment: string; readonly private: string };
  private statements = 0;

  constructor(
    { target }: Machine,
    private readonly symbols: Symbols,
  ) {
    const dialect = partOf(target, 'assembly');
    this.printer = new InstructionPrinter(target.registers, dialect);
    this.marks = { comment: dialect.comment, private: symbols.table.prefix };
  }

  /** The template, between the directives that give it the assembler's usual modes. */
  linesOf(mi: Instr, indent = ''): AssemblyText[] {
    const { before = [], after = [] } = mi.fn.machine.target.inlineAssembly ?? {};
    const position = mi.fn.positionOf(mi);
    return [...before, this.expand(mi), ...after].map((text) => ({ text: indent + text, position }));
  }

  private expand(mi: Instr): string {
    const error = (message: string): GiselError => mi.fn.error(mi, message);
    const specials = new Map(Object.entries({ ...this.marks, uid: String(this.statements++) }));
    const groups = groupsOf(mi).filter(({ kind }) => kind !== GroupKind.Clobber);
    const labels = labelsOf(mi);
    const replace = (escape: string, bare?: string, braced?: string, modifier?: string, other?: string): string => {
      let text: string | undefined;
      const number = bare ?? braced;
      const label = labels[Number(number) - groups.length] as Block | undefined;
      if (number === undefined) text = other === '$' ? '$' : other === undefined || /[()]/.test(other) ? '' : undefined;
      else if (number === '') text = specials.get(modifier ?? '');
      else if (label && (modifier ?? 'l') === 'l') text = this.nameOf(mi, new Expr(this.symbols.of(label)));
      else {
        const group = groups.at(Number(number));
        if (!group?.indices.length) throw error(`this inline assembly has no operand ${number}`);
        text = this.modified(mi, this.operand(mi, group.kind, group.indices), modifier);
      }
      if (text === undefined) throw error(`'${escape}' is not supported here in inline assembly`);
      return text;
    };
    return templateOf(mi).replace(ESCAPE, replace);
  }

  private operand(mi: Instr, kind: GroupKind | undefined, indices: readonly number[]): TemplateOperand {
    const [first] = indices;
    const isMemory = kind === GroupKind.Memory;
    const text = this.textOf(mi, first);
    return {
      text: isMemory ? (mi.fn.machine.target.inlineAssembly?.address(text, 0) ?? text) : text,
      regs: indices.filter((i) => mi.isReg(i)).map((i) => mi.reg(i)),
      value: mi.isImm(first) ? mi.bigImm(first) : undefined,
      isMemory,
    };
  }

  private textOf(mi: Instr, index: number): string {
    if (mi.isImm(index)) return String(mi.bigImm(index));
    if (mi.isReg(index)) return this.printer.register(physical(mi, index));
    return this.nameOf(mi, this.symbols.addressIn(mi, index));
  }

  private nameOf(mi: Instr, address: Expr): string {
    const { symbol } = address;
    if (!canSpell(symbol.name)) throw mi.fn.error(mi, `the name ${quoted(symbol.name)} cannot be written in assembly`);
    // The assembler finds it again by its name.
    this.symbols.table.add(symbol);
    return this.printer.expression(address);
  }

  private modified({ fn }: Instr, operand: TemplateOperand, modifier: string | undefined): string | undefined {
    const rules = fn.machine.target.inlineAssembly;
    if (modifier === undefined)
      return operand.regs.length === 0
        ? (rules?.immediatePrefix ?? '') + operand.text
        : (rules?.plain?.(operand) ?? operand.text);
    if (modifier.length > 1) return undefined;
    if (rules?.modifiers && modifier in rules.modifiers) return rules.modifiers[modifier](operand, fn.subtarget);
    return modifier in MODIFIERS ? MODIFIERS[modifier](operand, rules) : undefined;
  }
}

/** The frame could not be found again afterwards. Naming the stack pointer is a habit that does no harm. */
export function checkFramePointers(mi: Instr): void {
  const { registers } = mi.fn.machine.target;
  for (const pointer of framePointers(mi.fn).slice(1)) {
    if (!mi.regs(0).some((reg, i) => mi.isDef(i) && registers.overlap(reg, pointer))) continue;
    const { name } = registers.info(pointer);
    throw mi.fn.error(mi, `this inline assembly changes $${name}, which points into the function's frame`);
  }
}
