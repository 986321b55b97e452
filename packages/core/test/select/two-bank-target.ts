// A processor with a scalar and a vector bank, for what MIPS does not need: alternatives, folded loads, narrow classes.
import { G, type Target, s32 } from '@gisel/core';
import { InstructionSet, P, type RegClass, RegisterFile, bankOf, out, rule } from '@gisel/core/target';

const registers = new RegisterFile();
const scalar = registers.addBank('scalar');
const vector = registers.addBank('vector');
const four = (prefix: string) => [0, 1, 2, 3].map((n) => registers.add(prefix + n, { bits: 32 }));
const [S, V] = [four('s'), four('v')];
const sreg = registers.addClass('sreg', { bits: 32, members: S, bank: scalar });
const vreg = registers.addClass('vreg', { bits: 32, members: V, bank: vector });
const low = registers.addClass('low', { bits: 32, members: S.slice(0, 2), bank: scalar });
const high = registers.addClass('high', { bits: 32, members: S.slice(2), bank: scalar });
const either = registers.addClass('either', { bits: 32, members: [...S, ...V], allocatable: false });

const def = (regClass: RegClass) => ({ name: 'd', kind: 'def', regClass }) as const;
const use = (name: string, regClass: RegClass) => ({ name, kind: 'use', regClass }) as const;

const instructions = new InstructionSet();
const Op = instructions.add({
  ADD: { operands: [def(sreg), use('a', sreg), use('b', sreg)], pattern: (o) => P.add(o.a, o.b) },
  ADD_MEMORY: {
    operands: [def(sreg), use('a', sreg), use('address', sreg)],
    traits: ['load'],
    pattern: (o) => P.add(o.a, P.load(o.address)),
  },
  VADD: { operands: [def(vreg), use('a', either), use('b', vreg)], pattern: (o) => P.add(o.a, o.b) },
  SHIFT: { operands: [def(sreg), use('a', low), use('b', high)], pattern: (o) => P.shl(o.a, o.b) },
  LOAD: { operands: [def(sreg), use('address', sreg)], traits: ['load'], pattern: (o) => P.load(o.address) },
  STORE: {
    operands: [use('a', sreg), use('address', sreg)],
    traits: ['store'],
    pattern: (o) => P.store(o.a, o.address),
  },
  NEGATE: { operands: [def(sreg), use('a', sreg)] },
});

export const twoBanks: Target = {
  name: 'two-banks',
  architectures: ['toy'],
  defaultTriple: 'toy',
  dataLayout: () => 'e-p:32:32',
  codeAlign: 4,
  cpus: { toy: [] },
  features: {},
  defaultCpu: () => 'toy',
  registers,
  instructions,
  banks: {
    copyCost: (to) => (to === scalar ? Infinity : 1),
    rows(on) {
      on(G.ADD)
        .map([scalar], { if: (mi) => mi.regs(1).every((reg) => bankOf(mi.fn, reg) === scalar) })
        .map([vector])
        .alternative([scalar])
        .alternative([vector, scalar, vector]);
      on(G.MUL).map([vector], {
        types: { value: s32 },
        rewrite(b, mi) {
          const tail = mi.block.splitAt(mi.next);
          b.block.addSuccessor(tail);
        },
      });
    },
  },
  selection: {
    rules() {
      const [a, b] = [P.reg('a'), P.reg('b')];
      return [rule(P.sub(a, b, { bank: scalar }), out(Op.ADD, a, out(Op.NEGATE, b)))];
    },
  },
};
