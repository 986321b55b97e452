// Keeps a small frame object in a vector of words, if its address goes only to loads and stores of whole words. An index
// that is not constant becomes that of a lane. Requires generic code in SSA form, before the legalizer.
import { type Access, accessesThrough, frameAddresses } from '../alias/addresses.js';
import { ControlFlow } from '../analysis/control-flow.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Reg } from '../ir/register.js';
import { Ssa } from '../ssa/ssa.js';
import { WORD, fromWords, isWords, typeOfBytes, wordsOf } from './words.js';

/** In words. */
const LARGEST = 32;
/** Each word at a variable index may be compared with every lane. */
const MOST_COMPARISONS = 512;

const wordsIn = ({ size }: FrameObject): number => Math.max(2, Math.ceil(size / WORD));

function isPromotable(object: FrameObject, accesses: readonly Access[]): boolean {
  if (object.isFixed || object.type !== 'default' || object.align < WORD || wordsIn(object) > LARGEST) return false;
  let comparisons = 0;
  for (const { mi, offset } of accesses) {
    if (mi.opcode !== G.LOAD && mi.opcode !== G.STORE) return false;
    const { fn, mem } = mi;
    const isWhole = mem.isSimple && mem.align >= WORD && mem.bits === mi.type(0).bits && isWords(fn, mi.type(0));
    if (!isWhole || !additionsTo(mi).every(({ opcode }) => opcode === G.PTR_ADD)) return false;
    if (offset === undefined) comparisons += (mem.bytes / WORD) * wordsIn(object);
    else if (offset < 0 || offset % WORD !== 0 || offset + mem.bytes > object.size) return false;
  }
  return comparisons <= MOST_COMPARISONS;
}

/** What lies between an access and the address of its frame object. */
function additionsTo(access: Instr): Instr[] {
  const { regs } = access.fn;
  const additions: Instr[] = [];
  for (let def = regs.def(access.reg(1)); def && def.opcode !== G.FRAME_INDEX; def = regs.def(def.reg(1)))
    additions.push(def);
  return additions;
}

/** The byte at which an access starts, divided by the size of a word. */
function firstLane(b: Builder, { mi, offset }: Access, type: LLT): Reg {
  if (offset !== undefined) return b.constant(type, offset / WORD);
  const bytes = additionsTo(mi).map((addition) => b.resize(G.SEXT, type, addition.reg(2)));
  return b.lshr(
    type,
    bytes.reduce((sum, each) => b.add(type, sum, each)),
    b.constant(type, Math.log2(WORD)),
  );
}

/** Does to `vector` what the access does to memory, and returns what is left. */
function rewrite(b: Builder, access: Access, vector: Reg): Reg {
  const { mi, offset } = access;
  const type = b.typeOf(vector);
  const word = type.element;
  const first = firstLane(b.before(mi), access, word);
  const lanes = Array.from({ length: mi.mem.bytes / WORD }, (_, i) => {
    if (i === 0) return first;
    return offset === undefined ? b.add(word, first, b.constant(word, i)) : b.constant(word, offset / WORD + i);
  });
  if (mi.opcode === G.STORE)
    return wordsOf(b, mi.reg(0)).reduce(
      (old, each, i) => b.ternary(G.INSERT_VECTOR_ELT, type, old, each, lanes[i]),
      vector,
    );
  const words = lanes.map((lane) => b.binary(G.EXTRACT_VECTOR_ELT, word, vector, lane));
  b.copy(mi.reg(0), fromWords(b, mi.type(0), words));
  return vector;
}

function promote(ssa: Ssa, object: FrameObject, accesses: Access[]): void {
  const b = new Builder(ssa.fn);
  const type = typeOfBytes(WORD * wordsIn(object));
  const [onEntry, current, stored] = [0, 1, 2].map(() => new Map<Block, Reg>());
  accesses.sort(({ mi: x }, { mi: y }) => x.block.id - y.block.id || (x.block.comesBefore(x, y) ? -1 : 1));
  for (const access of accesses) {
    const { block, opcode } = access.mi;
    if (!onEntry.has(block)) onEntry.set(block, b.regOf(type));
    const vector = rewrite(b, access, current.get(block) ?? (onEntry.get(block) as Reg));
    current.set(block, vector);
    if (opcode === G.STORE) stored.set(block, vector);
    access.mi.erase();
  }
  const variable = ssa.variable(type, stored);
  for (const [block, standIn] of onEntry)
    ssa.fn.regs.replaceUses(
      standIn,
      block === ssa.fn.entry ? b.at(block, block.first).undef(type) : variable.onEntry(block),
    );
}

/** Erases what is left that names these objects: addresses that nothing reads, and the marks of their lifetimes. */
function remove(fn: MachineFunction, objects: ReadonlySet<FrameObject>): void {
  const dead = new Set<Instr>();
  for (const mi of fn.blocks().flatMap((block) => block.instructions())) {
    const isMark = mi.opcode === Pseudo.LIFETIME_START || mi.opcode === Pseudo.LIFETIME_END;
    const object = isMark || mi.opcode === G.FRAME_INDEX ? mi.objectIf(mi.numDefs, 'frame-object') : undefined;
    if (object && objects.has(object)) dead.add(mi);
  }
  for (const mi of dead) for (const user of mi.numDefs > 0 ? fn.regs.users(mi.reg(0), true) : []) dead.add(user);
  for (const mi of dead) mi.erase();
  for (const object of objects) object.removed = true;
}

/** `budget` gives the words that all such objects of a function may take. */
export const promoteArrays = (budget: (fn: MachineFunction) => number): Pass => ({
  name: 'promote-arrays',
  run(fn) {
    if (!fn.properties.isSSA || !fn.mayContain(G.FRAME_INDEX) || fn.properties.exposesReturnsTwice) return;
    const { dominators } = ControlFlow.of(fn);
    if (dominators.blocks.length < fn.numBlocks) return;
    const ssa = new Ssa(fn, dominators);
    const promoted = new Set<FrameObject>();
    let left = budget(fn);
    for (const [object, pointers] of frameAddresses(fn)) {
      const accesses = wordsIn(object) <= left ? accessesThrough(fn, pointers) : undefined;
      if (!accesses || !isPromotable(object, accesses)) continue;
      promote(ssa, object, accesses);
      promoted.add(object);
      left -= wordsIn(object);
    }
    if (promoted.size > 0) remove(fn, promoted);
  },
});
