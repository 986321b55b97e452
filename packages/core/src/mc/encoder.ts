// Turns instructions into bytes and fixups. One that has several forms for an address becomes a fragment, for
// relaxation to choose among them.
import type { CodeWriter, Encoding, Field, FixupKind, ShortForm } from '../contracts/encoding.js';
import type { InstructionRow } from '../contracts/instructions.js';
import { McInst, type McOperand, type Origin } from '../contracts/mc-inst.js';
import type { Expr, McSymbol, Section } from '../contracts/mc-symbols.js';
import type { Machine } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';
import { shortList } from '../support/lists.js';
import { Bytes } from './bytes.js';
import { FieldLayout } from './fields.js';
import { type Code, type Fixup, fits, isLocalDistance } from './fixups.js';
import type { Layout } from './relax.js';
import { type ContentFragment, SectionContents } from './section-contents.js';

/** What the encoder asks of the file that it writes for. */
export interface EncoderHost {
  /** The instructions and labels that assembly text stands for, with the operands of `inst` in the places of their names. */
  expand(text: string, inst: McInst): readonly (McInst | McSymbol)[];
  canRelocate(kind: FixupKind, modifier: string | undefined): boolean;
}

const DEEPEST_EXPANSION = 16;

export const encodingOf = ({ encoding, syntax }: InstructionRow): Encoding | undefined =>
  encoding ?? (syntax?.includes('\n') ? syntax : undefined);

/** One form of an instruction, among the bytes that all such forms share. */
class Form implements Code {
  readonly fixups: Fixup[] = shortList();
  readonly start: number;
  end = 0;

  constructor(readonly bytes: Bytes) {
    this.start = bytes.length;
  }

  addFixup(kind: FixupKind, target: Expr, origin: Origin): void {
    this.fixups.push({ offset: this.bytes.length - this.start, fragmentsBefore: 0, kind, target, origin });
  }
}

class RelaxableInstruction implements ContentFragment {
  private form: Form;

  constructor(
    readonly offset: number,
    private readonly section: Section,
    private readonly encoder: Encoder,
    private readonly inst: McInst,
    /** Longest first. */
    private readonly encodings: Encoding[],
  ) {
    this.form = this.nextForm();
  }

  sizeAt(): number {
    return this.form.end - this.form.start;
  }

  fits(address: number, layout: Layout, margin: number): boolean {
    if (this.encodings.length === 0) return true;
    for (const fixup of this.form.fixups) {
      const { kind, target, offset } = fixup;
      const reaches = isLocalDistance(fixup, this.section)
        ? fits(kind, layout.addressOf(target.symbol) + target.addend + (kind.bias ?? 0) - address - offset, margin)
        : this.encoder.host.canRelocate(kind, target.modifier);
      if (!reaches) return false;
    }
    return true;
  }

  grow(): void {
    this.form = this.nextForm();
  }

  write(out: Code): void {
    const { bytes, start, end, fixups } = this.form;
    const { contents } = bytes;
    let copied = start;
    for (const { offset, kind, target, origin } of fixups) {
      out.bytes.appendRange(contents, copied, (copied = start + offset));
      out.addFixup(kind, target, origin);
    }
    out.bytes.appendRange(contents, copied, end);
  }

  private nextForm(): Form {
    return this.encoder.encodeForm(this.inst, this.encodings.pop() as Encoding);
  }
}

/** What a row says of its encoding. Rows come in many shapes, which makes them slow to ask each time. */
class Encodings {
  readonly main: Encoding | undefined;
  readonly shortForms: readonly ShortForm[];
  readonly longForm: Encoding | undefined;
  mainLayout: FieldLayout | undefined = undefined;
  readonly otherLayouts = new Map<readonly Field[], FieldLayout>();

  constructor(
    readonly row: InstructionRow,
    { target }: Machine,
  ) {
    this.main = encodingOf(row) ?? target.machineCode?.encoding;
    this.shortForms = row.shortForms ?? [];
    this.longForm = row.longForm;
  }
}

export class Encoder implements CodeWriter {
  private readonly byRow = new Map<InstructionRow, Encodings>();
  private readonly formBytes: Bytes;
  /** What a function that encodes is writing to, and for. */
  private out!: Code;
  private inst!: McInst;
  private depth = 0;

  constructor(
    private readonly machine: Machine,
    readonly host: EncoderHost,
  ) {
    this.formBytes = new Bytes(!machine.dataLayout.isBigEndian);
  }

  /** Within a form, sizes are fixed, since it may count on them: there, an instruction has only its main encoding. */
  encode(inst: McInst, out: Code): void {
    const encodings = this.encodingsOf(inst);
    const { main, shortForms, longForm } = encodings;
    if (main === undefined) {
      const reason =
        inst.row.syntax === undefined
          ? 'no machine form: a pass that comes before emission has not run'
          : 'no encoding';
      throw inst.error(`${inst.opcode.name} has ${reason}`);
    }
    if ((shortForms.length > 0 || longForm) && out instanceof SectionContents) this.choose(inst, main, encodings, out);
    else this.write(inst, main, encodings, out);
  }

  encodeForm(inst: McInst, encoding: Encoding): Form {
    const form = new Form(this.formBytes);
    this.write(inst, encoding, this.encodingsOf(inst), form);
    form.end = this.formBytes.length;
    return form;
  }

  integer(size: number, value: number | bigint): void {
    this.out.bytes.integer(size, value);
  }

  fixup(kind: FixupKind, address: Expr): void {
    this.out.addFixup(kind, address, this.inst.origin);
  }

  instruction(opcode: Opcode, operands: readonly McOperand[]): void {
    const { inst, out } = this;
    this.encode(inst.sibling(opcode, operands), out);
    this.inst = inst;
  }

  assemble(text: string): void {
    const { inst, out } = this;
    this.writeText(inst, text, out);
    this.inst = inst;
  }

  private encodingsOf({ row }: McInst): Encodings {
    let encodings = this.byRow.get(row);
    if (!encodings) this.byRow.set(row, (encodings = new Encodings(row, this.machine)));
    return encodings;
  }

  private choose(inst: McInst, main: Encoding, encodings: Encodings, section: SectionContents): void {
    const { shortForms, longForm } = encodings;
    let short: Encoding | undefined;
    for (let i = 0; i < shortForms.length && !short; i++)
      if (shortForms[i].when?.(inst) ?? true) short = shortForms[i].encoding;
    if (!inst.hasAddress || !(short ?? longForm)) {
      this.write(inst, short ?? main, encodings, section);
      return;
    }
    const forms = !short ? [longForm as Encoding, main] : longForm ? [longForm, main, short] : [main, short];
    section.addFragment(new RelaxableInstruction(section.size, section.header, this, inst.copy(), forms));
  }

  private write(inst: McInst, encoding: Encoding, encodings: Encodings, out: Code): void {
    if (typeof encoding === 'object') {
      this.layoutOf(inst, encoding, encodings).encode(inst, out);
      return;
    }
    if (++this.depth > DEEPEST_EXPANSION) throw inst.error(`the encoding of ${inst.opcode.name} leads back to itself`);
    try {
      if (typeof encoding === 'string') this.writeText(inst, encoding, out);
      else {
        this.out = out;
        this.inst = inst;
        encoding(inst, this);
      }
    } finally {
      this.depth--;
    }
  }

  private writeText(inst: McInst, text: string, out: Code): void {
    for (const item of this.host.expand(text, inst)) {
      if (item instanceof McInst) this.encode(item, out);
      else if (out instanceof SectionContents) out.define(item);
      else throw inst.error(`a form of ${inst.opcode.name} defines a label`);
    }
  }

  private layoutOf(inst: McInst, fields: readonly Field[], encodings: Encodings): FieldLayout {
    const { main, mainLayout, otherLayouts } = encodings;
    const known = fields === main ? mainLayout : otherLayouts.get(fields);
    if (known) return known;
    const layout = new FieldLayout(inst, fields, this.machine.target.registers, fields !== inst.row.encoding);
    if (fields === main) encodings.mainLayout = layout;
    else otherLayouts.set(fields, layout);
    return layout;
  }
}
