// What the linker knows of a processor.
import type { Library } from './input/library.js';

/** What a relocation starts from. */
export type Target =
  /** The symbol's address, and where a call to it goes. */
  | 'address'
  | 'call'
  | 'size'
  /** The address of the global offset table, and of the symbol's entry there. */
  | 'table'
  | 'slot'
  /** A thread-local's offset from the thread pointer, and in its module's block. */
  | 'thread-offset'
  | 'module-offset'
  /** The address of an entry with the first of those; with its module and the second; and with the program's module. */
  | 'thread-offset-slot'
  | 'variable-slots'
  | 'module-slots';

export interface RelocationKind {
  readonly target: Target;
  /** What is subtracted: the relocation's own address, or that of the global offset table. */
  readonly from?: 'here' | 'table';
  readonly size: number;
  /** How a value that is shorter than an address is extended. By default, either way will do. */
  readonly extension?: 'sign' | 'zero';
}

export interface Processor {
  readonly architecture: string;
  readonly machine: number;
  readonly pageSize: number;
  readonly baseAddress: number;
  /** The program that loads shared libraries. */
  readonly interpreter: string;
  readonly relocations: Readonly<Record<number, RelocationKind | undefined>>;
  /** The types of the relocations that the loader applies. */
  readonly dynamic: Readonly<
    Record<'address' | 'copy' | 'slot' | 'call' | 'indirect' | 'module' | 'moduleOffset' | 'threadOffset', number>
  >;
  /** The types of the two kinds of distance in a routine. */
  readonly distance: Readonly<Record<'address' | 'call', number>>;
  /**
   * The code that a program gets if it wants the name and does not define it, as bytes in hexadecimal. `[name]` and
   * `(name)` are distances from the end of their four bytes: to a symbol, and for a call of it.
   */
  readonly routines: Readonly<Record<string, readonly string[] | undefined>>;
  /** The size and the bytes of a stub that jumps through the slot at this distance from it. */
  readonly stubSize: number;
  stub(distance: number): Uint8Array;
  /** The offset from the thread pointer of the program's thread-local block. */
  threadBlockOffset(size: number, align: number): number;
  /** The C library and its companions, by the names that `-l` takes, for where the system's own are not at hand. */
  describedLibraries(): ReadonlyMap<string, Library>;
}
