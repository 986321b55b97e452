// Describes a built module to debuggers, from its positions, names and types.
import {
  type DebugAttributes,
  type DebugEntry,
  type DebugInfo,
  type DebugLocation,
  type DebugVariable,
  type GlobalFunction,
  type GlobalSymbol,
  type GlobalVariable,
  type LocalVariable,
  type MachineFunction,
  NO_POSITION,
  type Position,
  type SourceFile,
  type SourceLocation,
  toByteString,
} from '@gisel/core';
import type { Layouts } from './layout.js';
import type { LexicalScope, Recording } from './recording.js';
import { isScalar } from './type-faults.js';
import type { AnySignature, ScalarType, Type } from './types.js';

/** Types are laid out as in C, so a debugger had best read them, and its user's expressions, as that. */
const C99 = 0x0c;

const ENCODINGS = { bool: 'boolean', signed: 'signed', unsigned: 'unsigned', float: 'float' };

const entry = (tag: string, attributes: () => DebugAttributes, more?: Partial<DebugEntry>): DebugEntry => ({
  kind: 'entry',
  tag,
  position: NO_POSITION,
  attributes,
  ...more,
});

export class SourceDescription implements DebugInfo {
  readonly file: string;
  readonly directory = '';
  readonly producer = 'gisel';
  readonly language: number;
  private readonly recordings = new Map<GlobalSymbol, Recording>();
  private readonly variables: DebugVariable[] = [];
  private readonly scopes = new Map<LexicalScope, DebugEntry>();
  /** A scalar is known by its name. */
  private readonly types = new Map<Type | string, DebugEntry>();

  /** Without `hasVariables`, it has only functions and lines. */
  constructor(
    private readonly source: SourceFile,
    private readonly layouts: Layouts,
    private readonly hasVariables: boolean,
  ) {
    this.file = toByteString(source.name);
    this.language = hasVariables ? C99 : 0;
  }

  addFunction(symbol: GlobalFunction, name: string, { result }: AnySignature, recording: Recording): void {
    const attributes = (): DebugAttributes => ({
      ...this.declaration(name, symbol.position, this.hasVariables ? result : undefined),
      external: !symbol.hasLocalLinkage,
      prototyped: true,
    });
    this.recordings.set(symbol, recording);
    const [outermost, ...blocks] = recording.scopes;
    this.scopes.set(outermost, entry('subprogram', attributes));
    for (const block of blocks) {
      const parent = this.scopes.get(block.parent ?? outermost);
      this.scopes.set(
        block,
        entry('lexical_block', () => ({}), { parent: () => parent }),
      );
    }
  }

  addVariable(base: GlobalVariable, name: string, type: Type): void {
    if (!this.hasVariables || base.linkage === 'private') return;
    this.variables.push({
      entry: entry('variable', () => ({
        ...this.declaration(name, base.position, type),
        external: !base.hasLocalLinkage,
      })),
      pieces: [{ base, operations: [], isValue: false }],
    });
  }

  locate(scope: LexicalScope, position: Position): SourceLocation | undefined {
    const own = this.scopes.get(scope);
    if (!own || position < 0) return undefined;
    return { file: this.file, ...this.source.locate(position), scope: own, inlinedAt: undefined };
  }

  startOf(symbol: GlobalFunction): SourceLocation | undefined {
    const recording = this.recordings.get(symbol);
    return recording && this.locate(recording.scopes[0], Math.max(symbol.position, 0));
  }

  resolve(location: DebugLocation): SourceLocation | undefined {
    return 'text' in location ? undefined : location;
  }

  localsOf({ symbol, frame, machine }: MachineFunction): LocalVariable[] {
    const named = this.hasVariables ? (this.recordings.get(symbol)?.variables ?? []) : [];
    const hasPlaces = machine.options.optLevel === 0 && machine.target.frame;
    const objects = new Map(frame.objects.map((object) => [object.origin, object]));
    return named.map(({ name, type, position, scope, argument }, origin) => {
      const base = hasPlaces ? objects.get(origin) : undefined;
      const [tag, parent] = [argument ? 'formal_parameter' : 'variable', this.scopes.get(scope)];
      return {
        entry: entry(tag, () => this.declaration(name, position, type), { argument, parent: () => parent }),
        inlinedAt: undefined,
        pieces: base ? [{ base, operations: [], isValue: false }] : [],
      };
    });
  }

  globals(): readonly DebugVariable[] {
    return this.variables;
  }

  retained(): DebugEntry[] {
    return [];
  }

  private declaration(name: string, position: Position, type: Type | undefined): DebugAttributes {
    return {
      name: toByteString(name),
      decl_file: position >= 0 && this.file,
      decl_line: position >= 0 && this.source.locate(position).line,
      type: type && this.typeOf(type),
    };
  }

  private typeOf(type: Type): DebugEntry {
    const key = isScalar(type) ? type.name : type;
    let known = this.types.get(key);
    if (!known) this.types.set(key, (known = this.describe(type)));
    return known;
  }

  private describe(type: Type): DebugEntry {
    const { layouts } = this;
    if (isScalar(type)) return this.scalar(type);
    if (type.kind === 'array') {
      const attributes = (): DebugAttributes => ({
        type: this.typeOf(type.element),
        byte_stride: layouts.of(type.element).size || undefined,
      });
      return entry('array_type', attributes, {
        children: () => [entry('subrange_type', () => ({ count: type.length }))],
      });
    }
    const members = Object.entries(type.fields).map(([name, field]) =>
      entry('member', () => ({
        ...this.declaration(name, NO_POSITION, field),
        data_member_location: layouts.offsetOf(type, name),
      })),
    );
    const attributes = { name: type.sourceName && toByteString(type.sourceName), byte_size: layouts.of(type).size };
    return entry(type.kind === 'union' ? 'union_type' : 'structure_type', () => attributes, {
      children: () => members,
    });
  }

  private scalar(type: ScalarType): DebugEntry {
    const { kind, name } = type;
    const { bits, bytes } = this.layouts.register(type);
    if (kind === 'pointer') return entry('pointer_type', () => ({ byte_size: bytes }));
    // The bits of an integer are the low ones of its bytes.
    const hasPadding = kind !== 'bool' && bits % 8 !== 0;
    const partial = hasPadding && {
      bit_size: bits,
      data_bit_offset: this.layouts.dataLayout.isBigEndian ? 8 * bytes - bits : 0,
    };
    return entry('base_type', () => ({ name, encoding: ENCODINGS[kind], byte_size: bytes, ...partial }));
  }
}
