// The tables from which Windows on x64 unwinds a stack: `.pdata` has an entry for each function with a frame, which
// points to the codes in `.xdata` that undo its prologue. An unwinder knows an epilogue by its instructions.
import type { Origin } from '../../contracts/mc-inst.js';
import { Expr, type McSymbol, type Section } from '../../contracts/mc-symbols.js';
import type { Reg } from '../../ir/register.js';
import { Bytes } from '../bytes.js';
import type { ObjectBuilder } from '../object-builder.js';
import { Modifier } from './description.js';
import { FUNCTION_TABLE, UNWIND_CODES } from './sections.js';

/** The operands of each `.seh_` directive that describes an instruction: `r` is a register and `o` a number of bytes. */
export const STEPS = { pushreg: 'r', stackalloc: 'o', setframe: 'ro', savereg: 'ro', savexmm: 'ro' };

export interface Step {
  readonly name: keyof typeof STEPS;
  readonly reg?: Reg;
  readonly bytes?: number;
}

/** Takes the `.seh_` directives of a file. */
export interface UnwindStreamer {
  begin(symbol: McSymbol, origin: Origin): void;
  step(step: Step, origin: Origin): void;
  endPrologue(origin: Origin): void;
  end(origin: Origin): void;
}

interface Procedure {
  readonly origin: Origin;
  readonly start: McSymbol;
  readonly steps: (readonly [after: McSymbol, step: Step])[];
  body: McSymbol | undefined;
  end: McSymbol;
}

const Code = { push: 0, allocateLarge: 1, allocateSmall: 2, setFrame: 3, save: 4, saveVector: 8 };
/** What the bytes of each step must be a multiple of. */
const UNITS = { pushreg: 1, stackalloc: 8, setframe: 16, savereg: 8, savexmm: 16 };
const VERSION = 1;
const LONGEST_PROLOGUE = 255;
const FURTHEST_FRAME_POINTER = 240;
const LARGEST_SMALL_ALLOCATION = 128;

export class UnwindTables implements UnwindStreamer {
  private readonly procedures: Procedure[] = [];
  private open: Procedure | undefined = undefined;

  constructor(private readonly out: ObjectBuilder) {}

  begin(_: McSymbol, origin: Origin): void {
    if (this.open) throw this.out.error(origin, 'unwind information has begun already');
    const start = this.out.here();
    this.open = { origin, start, steps: [], body: undefined, end: start };
  }

  step(step: Step, origin: Origin): void {
    const { name, bytes = 0 } = step;
    const { steps, body } = this.procedureAt(origin);
    const [least, most] = [name === 'stackalloc' ? 8 : 0, name === 'setframe' ? FURTHEST_FRAME_POINTER : 2 ** 32 - 16];
    if (body) throw this.out.error(origin, `'.seh_${name}' comes after the end of the prologue`);
    if (bytes % UNITS[name] !== 0 || bytes < least || bytes > most)
      throw this.out.error(
        origin,
        `'.seh_${name}' takes a multiple of ${UNITS[name]} from ${least} to ${most}, not ${bytes}`,
      );
    steps.push([this.out.here(), step]);
  }

  endPrologue(origin: Origin): void {
    this.procedureAt(origin).body = this.out.here();
  }

  end(origin: Origin): void {
    this.procedures.push({ ...this.procedureAt(origin), end: this.out.here() });
    this.open = undefined;
  }

  /** `beside` gives the section for a table about some code, which a linker must drop with that code. */
  write(beside: (table: Section, code: Section) => Section): void {
    const { out } = this;
    if (this.open) throw out.error(this.open.origin, 'a .seh_proc has no .seh_endproc');
    out.flush();
    // Functions with equal prologues share their codes.
    const written = new Map<string, McSymbol>();
    for (const procedure of this.procedures) {
      const { start, end } = procedure;
      const code = start.section as Section;
      const codes = this.encode(procedure);
      const key = `${codes.join()} ${code.group ?? ''}`;
      let label = written.get(key);
      if (!label) {
        this.enter(beside(UNWIND_CODES, code));
        written.set(key, (label = out.here()));
        out.bytes(codes);
      }
      this.enter(beside(FUNCTION_TABLE, code));
      for (const each of [start, end, label]) out.value(4, new Expr(each, 0, Modifier.fromImageBase));
    }
  }

  private enter(section: Section): void {
    this.out.switchTo(section);
    this.out.align(4);
  }

  private procedureAt(origin: Origin): Procedure {
    if (!this.open) throw this.out.error(origin, "this has no '.seh_proc'");
    if (this.open.start.section === this.out.current.header) return this.open;
    throw this.out.error(origin, "this is in another section than its '.seh_proc'");
  }

  private encode({ origin, start, steps, body }: Procedure): Uint8Array {
    const { out } = this;
    if (!body && steps.length > 0) throw out.error(origin, 'a .seh_proc has no .seh_endprologue');
    const length = (body ?? start).offset - start.offset;
    if (length > LONGEST_PROLOGUE)
      throw out.error(origin, `this prologue has ${length} bytes; the limit is ${LONGEST_PROLOGUE}`);
    const codes = new Bytes(true);
    codes.integer(1, VERSION).integer(1, length).skip(2);
    for (const [after, { name, reg, bytes = 0 }] of steps.toReversed()) {
      const number = reg === undefined ? 0 : (out.machine.target.registers.info(reg).encoding ?? 0);
      const add = (code: number, info: number): Bytes =>
        codes.integer(1, after.offset - start.offset).integer(1, code | (info << 4));
      const units = bytes / UNITS[name];
      // Beyond 16 bits of units, the next code or variant holds 32 bits of bytes.
      const far = Number(units > 0xffff);
      if (name === 'pushreg') add(Code.push, number);
      else if (name === 'setframe') add(Code.setFrame, 0).set(3, 1, number | (units << 4));
      else if (name === 'stackalloc' && bytes <= LARGEST_SMALL_ALLOCATION) add(Code.allocateSmall, units - 1);
      else {
        if (name === 'stackalloc') add(Code.allocateLarge, far);
        else add((name === 'savereg' ? Code.save : Code.saveVector) + far, number);
        codes.integer(far ? 4 : 2, far ? bytes : units);
      }
    }
    codes.set(2, 1, codes.length / 2 - 2);
    codes.align(4);
    return codes.contents;
  }
}
