// Bypasses slow division. Many processors divide 64 bits several times slower than 32, so a test asks if 32 will do.
import { Builder, G, type Instr, IntPredicate, type Opcode, type Pass, s32, s64 } from '@gisel/core';

const UNSIGNED = new Map<Opcode, Opcode>([
  [G.SDIV, G.UDIV],
  [G.UDIV, G.UDIV],
  [G.SREM, G.UREM],
  [G.UREM, G.UREM],
  [G.SDIVREM, G.UDIVREM],
  [G.UDIVREM, G.UDIVREM],
]);

function addShortPath(b: Builder, division: Instr, opcode: Opcode): void {
  const { fn, numDefs, block: head } = division;
  const sources = division.regs(numDefs);
  const join = head.splitAt(division.next);
  const long = head.splitAt(division);
  const short = fn.createBlock(head);
  for (const way of [short, long]) {
    head.addSuccessor(way);
    way.addSuccessor(join);
  }
  b.before(division).at(head);
  const top = b.lshr(s64, b.or(s64, sources[0], sources[1]), b.constant(s64, 32));
  b.branchIf(b.compare(IntPredicate.ne, s32, top, b.constant(s64, 0)), long);
  b.branch(short);

  b.at(short);
  const results = division.regs(0, numDefs);
  const narrow = b.insert(opcode, [...results.map(() => s32), ...sources.map((reg) => b.trunc(s32, reg))]);
  const extended = results.map((_, i) => b.zext(s64, narrow.reg(i)));
  b.branch(join);
  results.forEach((result, i) => {
    division.setReg(i, fn.regs.create(s64));
    b.at(join, join.first).insert(G.PHI, [result, extended[i], short, division.reg(i), long]);
  });
}

export const shortDivision: Pass = {
  name: 'x86-short-division',
  run(fn) {
    if (fn.symbol.attributes.has('optsize') || ![...UNSIGNED.keys()].some((opcode) => fn.mayContain(opcode))) return;
    const b = new Builder(fn);
    const divisions: Instr[] = [];
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next)
        if (UNSIGNED.has(mi.opcode) && mi.type(0) === s64) divisions.push(mi);
    }
    // From the last, so that no instruction is moved twice.
    for (const division of divisions.reverse()) addShortPath(b, division, UNSIGNED.get(division.opcode) ?? G.UDIV);
  },
};
