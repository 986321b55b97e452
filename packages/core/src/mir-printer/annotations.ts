import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';

/** What the text of a body said that no pass looks at. It is kept as MIR spells it, and printed back. */
export interface Annotations {
  /** Such as `landing-pad`. */
  readonly blockAttributes: Map<Block, string[]>;
  readonly liveLanes: Map<Block, Map<Reg, bigint>>;
  /** What follows the operands, such as `pre-instr-symbol <mcsymbol name>`. */
  readonly trailers: Map<Instr, string[]>;
  /** By operand: the names of the constraints of inline assembly. */
  readonly constraints: Map<Instr, (string | undefined)[]>;
}

const create = (): Annotations => ({
  blockAttributes: new Map(),
  liveLanes: new Map(),
  trailers: new Map(),
  constraints: new Map(),
});

export const annotationsOf = (fn: MachineFunction): Annotations => fn.get(create);
