// Operands and other data in a form that can pass between threads. What has an identity (a block, a global) travels as
// its name or number, and becomes the other thread's object of that name.
import { type Block, FrameObject, LLT, type MachineFunction, SymbolRef } from '../index.js';

/** A value that has no such form. */
export class Unportable extends Error {}

/** An array stands for any object: its first member says which kind. */
export type Portable = string | number | bigint | boolean | undefined | Uint8Array | readonly [string, ...Portable[]];

export const fieldsOf = (value: object, fn: MachineFunction): Portable => [
  'record',
  ...Object.entries(value).flatMap(([key, field]) => [key, toPortable(field, fn)]),
];

export function toPortable(value: unknown, fn: MachineFunction): Portable {
  if (typeof value === 'function' || value === null) throw new Unportable();
  if (typeof value !== 'object' || value instanceof Uint8Array) return value as Portable;
  const all = (items: Iterable<unknown>): Portable[] => Array.from(items, (item) => toPortable(item, fn));
  if (value instanceof SymbolRef) return ['symbol', toPortable(value.symbol, fn), value.offset, value.flag];
  if (value instanceof FrameObject) return ['frame-object', value.isFixed, value.index];
  if (value instanceof LLT) return ['type', value.lanes, value.elementBits, value.addressSpace];
  if (Array.isArray(value)) return ['array', ...all(value)];
  if (value instanceof Map) return ['map', ...all(value)];
  if (value instanceof Set) return ['set', ...all(value)];
  const { kind, name, id } = value as { kind?: string; name?: string; id?: number };
  switch (kind) {
    case 'block':
      return [kind, id];
    case 'function':
    case 'variable':
    case 'alias':
      if (fn.module.globals.get(name ?? '') !== value) throw new Unportable();
      return ['global', name];
    case 'external':
    case 'register-mask':
      return [kind, name];
    case 'jump-table':
      return [kind, (fn.jumpTables as unknown[]).indexOf(value)];
    case 'pool-constant':
      return [kind, (fn.constantPool as unknown[]).indexOf(value)];
  }
  if (kind === 'block-address' || kind === 'label' || value.constructor !== Object) throw new Unportable();
  return fieldsOf(value, fn);
}

/** `blocks` are by id. */
export function fromPortable(portable: Portable, fn: MachineFunction, blocks: readonly Block[]): unknown {
  if (typeof portable !== 'object' || portable instanceof Uint8Array) return portable;
  const [kind, ...rest] = portable;
  const parts = rest.map((part) => fromPortable(part, fn, blocks));
  const [name, number] = [parts[0] as string, parts[0] as number];
  switch (kind) {
    case 'block':
      return blocks[number];
    case 'symbol':
      return new SymbolRef(...(parts as ConstructorParameters<typeof SymbolRef>));
    case 'global':
      return fn.module.globals.get(name);
    case 'external':
      return fn.module.external(name);
    case 'register-mask':
      return fn.machine.target.registers.masks.find((mask) => mask.name === name);
    case 'frame-object':
      return (parts[0] ? fn.frame.fixed : fn.frame.objects)[parts[1] as number];
    case 'jump-table':
      return fn.jumpTables[number];
    case 'pool-constant':
      return fn.constantPool[number];
    case 'type': {
      const [lanes, bits, addressSpace] = parts as number[];
      return LLT.vector(lanes, addressSpace < 0 ? LLT.scalar(bits) : LLT.pointer(addressSpace, bits));
    }
    case 'map':
      return new Map(parts as [unknown, unknown][]);
    case 'set':
      return new Set(parts);
    case 'record':
      return Object.fromEntries(parts.flatMap((key, i) => (i % 2 === 0 ? [[key as string, parts[i + 1]]] : [])));
    default:
      return parts;
  }
}
