// A chain of tests of one value against constants, as `if ... else if` makes of a tag, becomes a switch.
import { reversePostOrder } from '../../analysis/order.js';
import type { Block } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { lowerSwitch } from '../../switch/lower-switch.js';
import { MOST_EDGES, cutAfter, condBranchOf, removeUnreachable, makeJumpExplicit, splitPredecessors } from './edges.js';

/** A switch with fewer cases is such a chain itself. */
const FEWEST_CASES = 4;

interface Test {
  readonly compare: Instr;
  readonly value: Reg;
  readonly label: bigint;
  readonly ifEqual: Block;
  readonly otherwise: Block;
}

export function formSwitches(fn: MachineFunction): boolean {
  const taken = new Set<Block>();
  for (const block of reversePostOrder(fn)) {
    const chain = taken.has(block) ? [] : chainFrom(block);
    if (chain.length < FEWEST_CASES) continue;
    for (const { compare } of chain) taken.add(compare.block);
    replace(block, chain);
  }
  return taken.size > 0 && removeUnreachable(fn);
}

/** A branch whose odds are stated keeps its place. */
function testIn(block: Block): Test | undefined {
  const { regs } = block.fn;
  const condBr = condBranchOf(block);
  const compare = condBr && regs.def(condBr.condition);
  if (!condBr || compare?.opcode !== G.ICMP || compare.block !== block || block.statedProbability(0) !== undefined)
    return undefined;
  const [predicate, label] = [compare.object(1, 'predicate'), regs.constant(compare.reg(3))];
  if (!predicate.isEquality || label === undefined || !compare.type(2).isScalar) return undefined;
  if (block.successors.some(({ predecessors }) => predecessors.length > MOST_EDGES)) return undefined;
  const [ifEqual, otherwise] =
    predicate === IntPredicate.eq ? [condBr.ifTrue, condBr.ifFalse] : [condBr.ifFalse, condBr.ifTrue];
  return { compare, value: compare.reg(2), label, ifEqual, otherwise };
}

function chainFrom(head: Block): Test[] {
  const chain: Test[] = [];
  const labels = new Set<bigint>();
  for (let test = testIn(head); test && !labels.has(test.label); test = testIn(test.otherwise)) {
    const { compare, value, label } = test;
    const { block } = compare;
    const onlyTests =
      block.first === compare && compare.next === block.firstTerminator && head.fn.regs.hasOneUse(compare.reg(0));
    if (block !== head && !(onlyTests && value === chain[0].value && block.predecessors.length === 1 && !block.address))
      break;
    chain.push(test);
    labels.add(label);
  }
  return chain;
}

/** Each way out first gets a block of its own, which holds its place in the phis beyond. */
function replace(head: Block, chain: readonly Test[]): void {
  const { compare, value, otherwise } = chain[chain.length - 1];
  const { bits } = compare.type(2);
  const cases = chain.map((test) => ({
    value: BigInt.asUintN(bits, test.label),
    target: splitPredecessors(test.ifEqual, [test.compare.block]),
  }));
  const fallback = splitPredecessors(otherwise, [compare.block]);
  const b = new Builder(head.fn).before(head.last as Instr);
  const branch = head.firstTerminator as Instr;
  cutAfter(branch);
  branch.erase();
  const end = head.next;
  lowerSwitch(b.at(head), { value, cases, fallback });
  for (let block: Block | undefined = head; block && block !== end; block = block.next) makeJumpExplicit(block);
}
