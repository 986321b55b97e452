// The operands of AT&T syntax that are more than a register or a number.
import { NO_REG, type Reg } from '@gisel/core';
import type { AssemblyParser, Expr, OperandSyntax } from '@gisel/core/target';
import { Address } from '../instructions/row.js';
import { gr32, gr64, gr8, highBytes, partOf, wholeOf } from '../registers.js';

/** In the order of `Condition`. */
export const CONDITION_WORDS: readonly (readonly string[])[] =
  'o no b,c,nae ae,nc,nb e,z ne,nz be,na a,nbe s ns p,pe np,po l,nge ge,nl le,ng g,nle'
    .split(' ')
    .map((words) => words.split(','));

const SEGMENTS = ['', '%fs:', '%gs:'];

/** `$` and `*` start operands of other kinds. */
const bareExpression = (parser: AssemblyParser): bigint | Expr | undefined =>
  parser.match(/(?=[$*])/y) ? undefined : parser.expression();

/** A name that starts with `$` would read as an immediate. */
const guarded = (text: string): string => (text.startsWith('"$') ? `(${text})` : text);

/** `%fs:disp(base,index,scale)` */
export const addressSyntax: OperandSyntax = {
  print(inst, first, printer) {
    const [base, index] = [wholeOf(inst.reg(first + Address.Base)), wholeOf(inst.reg(first + Address.Index))];
    const scale = inst.imm(first + Address.Scale);
    const displacement = guarded(printer.operand(inst, first + Address.Displacement));
    const segment = SEGMENTS[inst.imm(first + Address.Segment)];
    if (base === NO_REG && index === NO_REG) return segment + displacement;
    const indexed = index === NO_REG ? '' : `,${printer.register(index)}${scale === 1 ? '' : `,${scale}`}`;
    return `${segment}${displacement === '0' ? '' : displacement}(${base === NO_REG ? '' : printer.register(base)}${indexed})`;
  },

  parse(parser, inst, first) {
    const segment = Math.max(
      0,
      SEGMENTS.findIndex((text) => text !== '' && parser.accept(text)),
    );
    const displacement = bareExpression(parser);
    let [base, index, scale]: [Reg, Reg | undefined, number] = [NO_REG, NO_REG, 1];
    if (parser.accept('(')) {
      base = parser.register(gr64) ?? parser.register(gr32) ?? NO_REG;
      // The two registers have one size.
      const indices = [gr64, gr32].filter((regClass) => base === NO_REG || regClass.contains(base));
      if (parser.accept(','))
        index = indices.reduce<Reg | undefined>((reg, each) => reg ?? parser.register(each), undefined);
      if (parser.accept(',')) scale = parser.integer();
      if (index === undefined || ![1, 2, 4, 8].includes(scale) || !parser.accept(')')) return false;
    } else if (displacement === undefined) return false;
    inst.setReg(first + Address.Base, base);
    inst.setValue(first + Address.Scale, scale);
    inst.setReg(first + Address.Index, index);
    inst.setValue(
      first + Address.Displacement,
      typeof displacement === 'bigint' ? BigInt.asIntN(64, displacement) : (displacement ?? 0),
    );
    inst.setValue(first + Address.Segment, segment);
    return true;
  },
};

export const targetSyntax: OperandSyntax = {
  print: (inst, i, printer) => guarded(printer.operand(inst, i)),
  parse(parser, inst, i) {
    const target = bareExpression(parser);
    if (typeof target === 'object') inst.setValue(i, target);
    return typeof target === 'object';
  },
};

/** Inline assembly may name a high byte too. */
export const byteSyntax: OperandSyntax = {
  print: (inst, i, printer) => printer.operand(inst, i),
  parse(parser, inst, i) {
    const reg = parser.register(gr8) ?? parser.register(highBytes);
    if (reg !== undefined) inst.setReg(i, reg);
    return reg !== undefined;
  },
};

/** The rows that have it are the compiler's own. */
export const lowHalfSyntax: OperandSyntax = {
  print: (inst, i, printer) => printer.register(partOf(inst.reg(i), 32)),
  parse: () => false,
};
