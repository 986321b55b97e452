// Prints inline assembly: its template, with operands in the places of `$0` and `${0:modifier}`.
import type { GiselError } from '../../diagnostics.js';
import { framePointers } from '../../contracts/frame-lowering.js';
import type { InlineAssemblyRules, TemplateOperand } from '../../inline-assembly/rules.js';
import { GroupKind, groupsOf, templateOf } from '../../inline-assembly/statement.js';
import type { Instr } from '../../ir/instr.js';
import type { Module } from '../../ir/module.js';
import type { Speller } from '../formats.js';
import { TEXT } from '../sections.js';
import type { Listing } from './listing.js';

/** `$(a$|b$)` lists the spellings of several dialects, of which ours is the first. */
const ESCAPE = /\$(?:(\d+)|\{(\d*)(?::(\w+))?\}|\|(?:\$\$|[^])*?(?:\$\)|$)|([^]?))/g;

const MODIFIERS: Readonly<
  Record<string, (operand: TemplateOperand, rules?: InlineAssemblyRules) => string | undefined>
> = {
  a: ({ text, regs, isMemory }, rules) => (isMemory || regs.length === 0 ? text : rules?.address(text, 0)),
  c: ({ text, regs }) => (regs.length === 0 ? text : undefined),
  n: ({ value }) => (value === undefined ? undefined : String(-value)),
};

export class TemplatePrinter {
  private statements = 0;

  constructor(
    private readonly module: Module,
    private readonly out: Listing,
    private readonly speller: Speller,
    /** The values of `${:comment}` and `${:private}`. */
    private readonly marks: { readonly comment: string; readonly private: string },
  ) {}

  printModuleLevel(): void {
    this.out.switchTo(TEXT);
    for (const { text, position } of this.module.assembly) {
      this.out.line(decode(text, (message) => this.module.source.error(position, message)));
    }
    this.out.forgetSection();
  }

  print(mi: Instr): void {
    const { out, marks } = this;
    const { before = [], after = [] } = this.module.machine.target.inlineAssembly ?? {};
    checkFramePointers(mi);
    const text = this.expand(mi);
    out.directive(`${marks.comment}APP`);
    for (const line of [...before, text, ...after]) out.directive(line);
    out.directive(`${marks.comment}NO_APP`);
  }

  private expand(mi: Instr): string {
    const error = (message: string): GiselError => mi.fn.error(mi, message);
    const specials = new Map(Object.entries({ ...this.marks, uid: String(this.statements++) }));
    const groups = groupsOf(mi).filter(({ kind }) => kind !== GroupKind.Clobber);
    const replace = (escape: string, bare?: string, braced?: string, modifier?: string, other?: string): string => {
      let text: string | undefined;
      const number = bare ?? braced;
      if (number === undefined) text = other === '$' ? '$' : other === undefined || /[()]/.test(other) ? '' : undefined;
      else if (number === '') text = specials.get(modifier ?? '');
      else {
        const group = groups.at(Number(number));
        if (!group?.indices.length) throw error(`this inline assembly has no operand ${number}`);
        text = this.modified(mi, this.operand(mi, group.kind, group.indices), modifier);
      }
      if (text === undefined) throw error(`'${escape}' is not supported here in inline assembly`);
      return text;
    };
    return decode(templateOf(mi), error).replace(ESCAPE, replace);
  }

  private operand(mi: Instr, kind: GroupKind | undefined, indices: readonly number[]): TemplateOperand {
    const [first] = indices;
    const isMemory = kind === GroupKind.Memory;
    const text = this.speller.operand(mi, first);
    return {
      text: isMemory ? (this.module.machine.target.inlineAssembly?.address(text, 0) ?? text) : text,
      regs: indices.filter((i) => mi.isReg(i)).map((i) => mi.reg(i)),
      value: mi.isImm(first) ? mi.bigImm(first) : undefined,
      isMemory,
    };
  }

  private modified({ fn }: Instr, operand: TemplateOperand, modifier: string | undefined): string | undefined {
    if (modifier === undefined) return operand.text;
    if (modifier.length > 1) return undefined;
    const rules = fn.machine.target.inlineAssembly;
    if (rules?.modifiers && modifier in rules.modifiers) return rules.modifiers[modifier](operand, fn.subtarget);
    return modifier in MODIFIERS ? MODIFIERS[modifier](operand, rules) : undefined;
  }
}

/** The frame could not be found again afterwards. Naming the stack pointer is a habit that does no harm. */
function checkFramePointers(mi: Instr): void {
  const { registers } = mi.fn.machine.target;
  for (const pointer of framePointers(mi.fn).slice(1)) {
    if (!mi.regs(0).some((reg, i) => mi.isDef(i) && registers.overlap(reg, pointer))) continue;
    const { name } = registers.info(pointer);
    throw mi.fn.error(mi, `this inline assembly changes $${name}, which points into the function's frame`);
  }
}

/** From one character a byte. */
function decode(bytes: string, error: (message: string) => GiselError): string {
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (char) => char.charCodeAt(0)));
  if (text.includes('\ufffd')) throw error('inline assembly must be UTF-8');
  return text;
}
