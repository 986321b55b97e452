// The 16-bit processor again, with two other kinds of frame, and a simulator that unwinds it as it runs.
import { G, type Target } from '@gisel/core';
import * as T from '@gisel/core/target';
import { type Rules, UnwindChecker } from '../../../../test/support/unwinding.js';
import { Simulator, smallProcessor } from '../calls/small-processor.js';

export const RED_ZONE = 16;
const WORD = 2;

/** `ownFrame` gets the opcodes by name, and says how the frame differs from the plainest. */
function variant(name: string, hasLinkRegister: boolean, ownFrame): Target {
  const base = smallProcessor(16, {}, 0x10000);
  const { registers, instructions } = base;
  const { stackPointer: SP, framePointer: FP, basePointer: BP, returnAddress: W6, pointerClass: wide } = base.frame;
  const ARGUMENTS = wide.members.slice(0, 4);
  const kinds = { d: T.result(wide), e: T.result(wide), v: T.source(wide), w: T.source(wide), c: T.immediate() };
  const define = T.defineBySyntax(instructions, kinds);
  const onStack = (syntax, ...traits) => define(syntax, undefined, { traits, reads: [SP], writes: [SP] });
  onStack('push {v}', 'store');
  onStack('pop {d}', 'load');
  // The stack pointer moves by `c` before the two are stored, or after they are loaded. The first is at the higher address.
  onStack('stp {v}, {w}, {c}', 'store');
  onStack('ldp {d}, {e}, {c}', 'load');
  define('touch', undefined, { traits: ['load', 'side-effects'], reads: [SP] });
  define('bnesp {v}, {c}', undefined, { traits: ['branch'], reads: [SP] });
  define('trap', () => T.P.op(G.TRAP), { traits: ['side-effects'] });
  define('fence', () => T.P.op(G.FENCE), { traits: ['side-effects'] });
  define('lal {d}, {c}', (o) => [G.BLOCK_ADDR, G.CONSTANT_POOL].map((opcode) => T.P.op(opcode, [o.c])));
  const leaving = (syntax) => define(syntax, undefined, { traits: ['call', 'return', 'variadic'] });
  const calling = (syntax) => define(syntax, undefined, { traits: ['call', 'variadic'], reads: [SP] });
  const tailCall = { direct: leaving('tail {c}'), indirect: leaving('tailr {v}'), through: ARGUMENTS[3] };
  const pushing = {
    call: calling('pcall {c}'),
    callIndirect: calling('pcallr {v}'),
    return: onStack('pret', 'return'),
  };
  const op = Object.fromEntries(instructions.opcodes.map((opcode) => [opcode.name, opcode]));
  const linking = { call: op.CALL, callIndirect: op.CALLR, return: op.RET };

  const frame: T.FrameLowering = {
    ...base.frame,
    returnAddress: hasLinkRegister ? W6 : { pushed: WORD },
    reach: Infinity,
    addImmediate: (b, to, from, bytes) => b.insert(op.ADDIW, [to, from, bytes]),
    resolve: (_, mi, i, pointer, offset) => mi.setReg(i, pointer).setImm(i + 1, mi.imm(i + 1) + offset),
    probes: { touch: (b) => b.insert(op.TOUCH, []), branchUnlessAt: (b, reg, to) => b.insert(op.BNESP, [reg, to]) },
    ...ownFrame(op, FP),
  };
  // In this order, the return address and the caller's frame pointer are neighbours: a frame record.
  const saved = hasLinkRegister ? [W6, FP, BP] : [FP, BP, W6];
  const values = { integers: ARGUMENTS.slice(0, 2) };
  const floatEnvironment = [G.GET_FPENV, G.SET_FPENV, G.RESET_FPENV, G.GET_FPMODE, G.SET_FPMODE, G.RESET_FPMODE];
  return {
    ...base,
    name,
    frame,
    calls: T.registerCalls({
      frame,
      arguments: values,
      results: { integers: ARGUMENTS },
      preserved: registers.addMask('saved', saved),
      ...(hasLinkRegister ? linking : pushing),
      tailCall,
    }),
    selection: { rules: (subtarget) => [...base.selection.rules(subtarget), ...T.frameAddressRules()] },
    registerUsage: { ...base.registerUsage, calleeSaved: () => saved },
    checking: {
      omissions: () => [
        { of: [G.ATOMIC_CMPXCHG], because: 'there are no atomic instructions' },
        {
          of: [G.GET_ROUNDING, G.SET_ROUNDING, G.INTRINSIC_FPTRUNC_ROUND, ...floatEnvironment],
          because: 'there is no floating-point unit',
        },
      ],
    },
  };
}

/** A call pushes its return address, registers are pushed and popped, and there is a red zone. */
export const pushing = variant('pushing', false, ({ PUSH, POP }, FP) => ({
  redZone: () => RED_ZONE,
  prologue(frame: T.PrologueWriter) {
    for (const save of frame.saves) {
      frame.b.insert(PUSH, [save.reg]);
      frame.movedTo(save.depth);
      frame.saved([save]);
      if (save.reg === FP && frame.hasFramePointer) frame.setFramePointer();
    }
    frame.allocate(frame.size);
  },
  epilogue(frame: T.EpilogueWriter) {
    for (const save of frame.saves.toReversed()) {
      frame.release(save.depth);
      frame.b.insert(POP, [save.reg]);
      frame.movedTo(save.depth - save.size);
      frame.restored([save]);
    }
    frame.release(frame.entryDepth);
  },
}));

/** The first two registers are saved as a pair, which a link register and the frame pointer make a frame record. */
export const pairing = variant('pairing', true, ({ STP, LDP }) => {
  // Variadic registers are stored above the saves.
  const split = ({ saves }) => (saves.length < 2 ? [[], saves] : [saves.slice(0, 2), saves.slice(2)]);
  return {
    prologue(frame: T.PrologueWriter) {
      const [pair, rest] = split(frame);
      if (pair.length > 0) {
        frame.b.insert(STP, [pair[0].reg, pair[1].reg, -pair[1].depth]);
        frame.movedTo(pair[1].depth);
        frame.saved(pair);
      }
      frame.allocate(frame.size);
      if (frame.hasFramePointer) frame.setFramePointer(pair[1].depth);
      frame.store(rest);
    },
    epilogue(frame: T.EpilogueWriter) {
      const [pair, rest] = split(frame);
      frame.load(rest);
      frame.release(pair.at(1)?.depth ?? 0);
      if (pair.length === 0) return;
      frame.b.insert(LDP, [pair[0].reg, pair[1].reg, pair[1].depth]);
      frame.movedTo(0);
      frame.restored(pair);
    },
  };
});

const nameOf = (dwarf: string) => `w${Number(dwarf) - 20}`;

/** The rules before each instruction, as an assembler would work them out. */
function readRules(assembly: string, entryDepth: number) {
  const rules: Rules[] = [];
  const entries = new Map<number, string>();
  let now: Rules;
  for (const line of assembly.split('\n').map((each) => each.replace(/;.*/, '').trim())) {
    const [word, x, y] = line.split(/[\s,]+/);
    if (/^\w+:$/.test(word)) entries.set(rules.length, word.slice(0, -1));
    else if (/^\w/.test(word)) rules.push(structuredClone(now));
    else if (word === '.cfi_startproc') now = { register: 'w7', offset: entryDepth, saved: {} };
    else if (word === '.cfi_def_cfa') [now.register, now.offset] = [nameOf(x), Number(y)];
    else if (word === '.cfi_def_cfa_register') now.register = nameOf(x);
    else if (word === '.cfi_def_cfa_offset') now.offset = Number(x);
    else if (word === '.cfi_offset') now.saved[nameOf(x)] = Number(y);
    else if (word === '.cfi_restore') delete now.saved[nameOf(x)];
  }
  return { rulesAt: (pc) => rules[pc], entryAt: (pc) => entries.get(pc) };
}

export class StackSimulator extends Simulator {
  readonly checker: UnwindChecker;
  /** The most frame records that have been chained from the frame pointer. */
  longestChain = 0;
  private readonly isPushed: boolean;

  constructor(assembly: string, target: Target) {
    super(assembly, 16, {});
    this.isPushed = target === pushing;
    this.checker = new UnwindChecker({
      stackPointer: 'w7',
      calleeSaved: ['w4', 'w5', 'w6'],
      returnAddress: this.isPushed ? WORD : 'w6',
      redZone: this.isPushed ? RED_ZONE : 0,
      ...readRules(assembly, this.isPushed ? WORD : 0),
    });
  }

  /** `isChained` says that every function keeps a frame record. */
  run(name: string, argument: number, isChained = false) {
    const END = 0xffff;
    [argument, 0, 0, 0, 0x444, 0, END, 0xd000].forEach((value, i) => this.set(`w${i}`, value));
    if (this.isPushed) this.push(END);
    for (let pc = this.value(name), steps = 0; ; steps++) {
      if (steps > 1e5) throw new Error(`${name} does not end`);
      this.checker.before(pc, Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((i) => [`w${i}`, this.value(`w${i}`)])));
      if (pc === END) return this.value('w0');
      if (isChained && this.code[pc][0].endsWith('call')) this.followRecords();
      pc = this.execute(this.code[pc], pc + 1) ?? pc + 1;
    }
  }

  private followRecords() {
    let length = 0;
    for (let record = this.value('w5'); record !== 0; record = this.memory.getUint16(record, true), length++) {
      const call = this.code[this.memory.getUint16(record + WORD, true) - 1]?.[0];
      const isOutermost = this.memory.getUint16(record, true) === 0;
      if (!isOutermost && !call?.endsWith('call')) throw new Error('a frame record has no return address');
    }
    this.longestChain = Math.max(this.longestChain, length);
  }

  private execute(words: string[], next: number) {
    const [name, x, y, z] = words;
    const sp = this.value('w7');
    if (name === 'push') this.push(this.value(x));
    else if (name === 'pop') this.set(x, this.pop());
    else if (name === 'pret') return this.pop();
    else if (name === 'pcall') return (this.push(next), this.value(x));
    else if (name === 'bnesp') return this.value(x) === sp ? next : this.value(y);
    else if (name === 'touch') this.checker.access(sp, sp);
    else if (name === 'stp') {
      this.set('w7', sp + Number(z) + 2 * WORD);
      for (const reg of [x, y]) this.push(this.value(reg));
    } else if (name === 'ldp') {
      for (const reg of [y, x]) this.set(reg, this.pop());
      this.set('w7', sp + Number(z));
    } else {
      const stored = name === 'sw' ? this.value(x) : undefined;
      if (/^[ls][wb]$/.test(name)) this.checker.access(this.value(y) + Number(z), sp, stored);
      return this.step(words, next);
    }
  }

  private push(value: number) {
    const sp = this.value('w7') - WORD;
    this.set('w7', sp);
    this.memory.setUint16(sp, value, true);
    this.checker.access(sp, sp, value);
  }

  private pop() {
    const sp = this.value('w7');
    this.set('w7', sp + WORD);
    return this.memory.getUint16(sp, true);
  }
}
