// Follows a program as it runs, and before each instruction unwinds every frame by the call frame information. It also
// checks that nothing is stored below the stack pointer, and that probes leave no gap.

/** The CFA is `register + offset`. `saved` gives offsets from it. */
export type Rules = { register: string; offset: number; saved: Record<string, number> };
export type Registers = Record<string, number>;

export interface Processor {
  stackPointer: string;
  /** With the register of the return address, if there is one. */
  calleeSaved: string[];
  /** Or the bytes that a call pushes. */
  returnAddress: string | number;
  redZone?: number;
  /** Undefined outside the code under test. */
  rulesAt(pc: number): Rules | undefined;
  /** The function that starts there. */
  entryAt(pc: number): string | undefined;
}

export class UnwindChecker {
  readonly entered = new Set<string>();
  steps = 0;
  /** The most bytes from the lowest access so far to the next one below it. */
  widestGap = 0;
  private lowest = Infinity;
  private readonly memory = new Map<number, number>();
  private readonly calls: { name: string; cfa: number; returnsTo: number; registers: Registers }[] = [];

  constructor(private readonly processor: Processor) {}

  before(pc: number, registers: Registers) {
    const { calls, processor } = this;
    const { stackPointer, returnAddress } = processor;
    const sp = registers[stackPointer];
    if (calls.at(-1)?.returnsTo === pc) {
      const { name, cfa, registers: expected } = calls.pop();
      if (sp !== cfa) throw new Error(`${name} moves the stack pointer`);
      this.compare(`after ${name}`, registers, expected);
    }
    // What has been released counts as never touched, so that each call must probe for itself.
    this.lowest = Math.max(this.lowest, sp);
    const name = processor.entryAt(pc);
    if (name) {
      const isPushed = typeof returnAddress === 'number';
      const [cfa, returnsTo] = isPushed ? [sp + returnAddress, this.memory.get(sp)] : [sp, registers[returnAddress]];
      const isTailCall = calls.at(-1)?.cfa === cfa && calls.at(-1).returnsTo === returnsTo;
      if (isTailCall) this.compare(`entering ${name}`, registers, calls.pop().registers);
      calls.push({ name, cfa, returnsTo, registers: { ...registers } });
      this.entered.add(name);
    }
    if (processor.rulesAt(pc)) this.unwind(pc, registers);
  }

  /** A word is stored if there is a `value`. */
  access(address: number, sp: number, value?: number) {
    if (address < sp - (this.processor.redZone ?? 0))
      throw new Error(`${this.calls.at(-1).name} reaches below the stack`);
    if (value !== undefined) this.memory.set(address, value);
    if (this.lowest !== Infinity) this.widestGap = Math.max(this.widestGap, this.lowest - address);
    this.lowest = Math.min(this.lowest, address);
  }

  private unwind(start: number, actual: Registers) {
    const { stackPointer, returnAddress, rulesAt } = this.processor;
    const registers = { ...actual };
    let pc = start;
    this.steps++;
    for (const call of this.calls.toReversed()) {
      const where = `unwinding ${call.name} from 0x${start.toString(16)}`;
      const { register, offset, saved } = rulesAt(pc);
      const cfa = registers[register] + offset;
      if (cfa !== call.cfa) throw new Error(`${where}: the CFA is off by ${cfa - call.cfa}`);
      for (const [name, at] of Object.entries(saved)) {
        if (cfa + at < registers[stackPointer]) throw new Error(`${where}: the slot of ${name} has been released`);
        registers[name] = this.memory.get(cfa + at);
      }
      registers[stackPointer] = cfa;
      this.compare(where, registers, call.registers);
      const returnsTo =
        typeof returnAddress === 'number' ? this.memory.get(cfa - returnAddress) : registers[returnAddress];
      if (returnsTo !== call.returnsTo) throw new Error(`${where}: the return address is wrong`);
      pc = returnsTo - 1;
    }
  }

  private compare(where: string, actual: Registers, expected: Registers) {
    const { calleeSaved, returnAddress } = this.processor;
    const wrong = calleeSaved.find((name) => name !== returnAddress && actual[name] !== expected[name]);
    if (wrong) throw new Error(`${where}: ${wrong} is wrong`);
  }
}

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join('\n');

/** Each is called with 0, 1 and 5, and `run(3)` gives the sum of what they return. */
const SAMPLES = {
  leaf: (n) => n + 1,
  local: (n) => 2 * n,
  pressure: (n) => 13 * n + 66,
  early: (n) => (n === 0 ? 7 : 2 * n),
  twoRegions: (n) => (n === 0 ? 9 : n === 1 ? 2 : 3 * n),
  tail: (n) => (n === 0 ? 0 : n + 1),
  arguments: (n) => 2 * n,
  dynamic: (n) => (n === 0 ? 4 : 2 * n),
  pages: (n) => 2 * n,
  large: (n) => (n === 0 ? 0 : 2 * n),
  aligned: (n) => 2 * n,
  farAligned: (n) => 2 * n,
  alignedAndDynamic: (n) => 2 * n,
  returns: () => 1,
};
export const SAMPLE_NAMES = Object.keys(SAMPLES);
const ARGUMENTS = [0, 1, 5];
export const SAMPLE_RESULT = Object.values(SAMPLES).reduce((sum, f) => ARGUMENTS.reduce((s, n) => s + f(n), sum), 0);

/** Functions with every shape of frame, for words of `bits`. The largest frames have some ten `page`s. */
export function sampleFrames(bits: number, page: number, attributes: string) {
  const skipsZero = (otherwise: number) => `
      %zero = icmp eq W %n, 0
      br i1 %zero, label %out, label %on
    out:
      ret W ${otherwise}
    on:`;
  /** Gives 2n, and more if %object is not aligned. */
  const usesObject = (align: number) => `
      %a = call W @put(ptr %object, W %n)
      %b = load volatile W, ptr %object
      %address = call W @number(ptr %object)
      %low = and W %address, ${align - 1}
      %sum = add W %a, %b
      %r = add W %sum, %low
      ret W %r`;
  const calls = SAMPLE_NAMES.flatMap((name) => ARGUMENTS.map((n) => `@${name}(W ${n})`));
  const text = `
    define W @put(ptr %p, W %value) #0 {
      store volatile W %value, ptr %p
      ret W %value
    }
    define W @number(ptr %p) #0 {
      %r = ptrtoint ptr %p to W
      ret W %r
    }
    define W @leaf(W %n) #0 {
      %r = add W %n, 1
      ret W %r
    }
    define W @local(W %n) #0 {
      %cells = alloca [4 x W]
      store volatile W %n, ptr %cells
      %a = load volatile W, ptr %cells
      %r = add W %a, %n
      ret W %r
    }
    define W @pressure(W %n) #0 {
      %cell = alloca W
      ${lines(12, (i) => `%x${i} = add W %n, ${i}\n%v${i} = call W @put(ptr %cell, W %x${i})`)}
      %s0 = add W %n, 0
      ${lines(12, (i) => `%s${i + 1} = add W %s${i}, %v${i}`)}
      ret W %s12
    }
    define W @early(W %n) #0 {
      %object = alloca W
      ${skipsZero(7)} ${usesObject(1)}
    }
    define W @twoRegions(W %n) #0 {
      switch W %n, label %many [ W 0, label %none  W 1, label %one ]
    none:
      ret W 9
    one:
      %a = call W @leaf(W 0)
      %b = add W %a, %n
      ret W %b
    many:
      %c = call W @local(W %n)
      %d = add W %c, %n
      ret W %d
    }
    define W @tail(W %n) #0 {
      ${skipsZero(0)}
      call W @leaf(W %n)
      %r = tail call W @leaf(W %n)
      ret W %r
    }
    define W @last(${lines(9, (i) => `W %p${i},`)} W %n) #0 {
      ${skipsZero(0)}
      %a = call W @leaf(W %n)
      %r = add W %a, %p8
      ret W %r
    }
    define W @arguments(W %n) #0 {
      %less = add W %n, -1
      %r = call W @last(${'W 0, '.repeat(8)} W %less, W %n)
      ret W %r
    }
    define W @dynamic(W %n) #0 {
      ${skipsZero(4)}
      %object = alloca [${page - 16} x i8], W %n, align ${bits / 8}
      ${usesObject(1)}
    }
    define W @pages(W %n) #0 {
      %object = alloca [${3 * page - 64} x i8], align ${bits / 8}
      ${usesObject(1)}
    }
    define W @large(W %n) #0 {
      %object = alloca [${10 * page + 200} x i8], align ${bits / 8}
      ${skipsZero(0)} ${usesObject(1)}
    }
    define W @aligned(W %n) #0 {
      %object = alloca W, align 64
      ${usesObject(64)}
    }
    define W @farAligned(W %n) #0 {
      %object = alloca W, align ${4 * page}
      ${usesObject(4 * page)}
    }
    define W @alignedAndDynamic(W %n) #0 {
      %object = alloca W, align 128
      %more = add W %n, 10
      %moving = alloca W, W %more
      call W @last(${'W 0, '.repeat(9)} W 1)
      call W @put(ptr %moving, W 99)
      ${usesObject(128)}
    }
    define W @returns(W %n) #0 {
      %before = call ptr @llvm.returnaddress(i32 0)
      %a = call W @number(ptr %before)
      %isSet = icmp ne W %a, 0
      %r = zext i1 %isSet to W
      ret W %r
    }
    define W @run(W %three) #0 {
      %s0 = add W %three, -3
      ${calls.map((call, i) => `%r${i} = call W ${call}\n%s${i + 1} = add W %s${i}, %r${i}`).join('\n')}
      ret W %s${calls.length}
    }
    attributes #0 = { noinline nounwind uwtable ${attributes} }`;
  return text.replace(/\bW\b/g, `i${bits}`);
}
