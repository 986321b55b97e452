// What the linker knows of a processor.

/** What a relocation starts from. */
export type Target =
  /** The symbol's address, and where a call to it goes. */
  | 'address'
  | 'call'
  | 'size'
  /** The address of the global offset table, and of the symbol's entry there. */
  | 'got'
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
  /**
   * What is subtracted: the relocation's own address, or that of the global offset table. A page is 4 kB here, and
   * `page` is the distance between those of the relocation and its target.
   */
  readonly from?: 'here' | 'got' | 'page' | 'got-page';
  readonly size: number;
  /** How a value that is shorter than an address is extended. By default, either way will do. */
  readonly extension?: 'sign' | 'zero';
  /** Where the value goes into an instruction: gives the new instruction, or nothing if the value does not fit. */
  readonly encode?: (instruction: number, value: number) => number | undefined;
  /** What to say if it does not fit. */
  readonly limit?: string;
  /** Its addend belongs in the slot, and is not added to the slot's address. */
  readonly hasAddendInSlot?: boolean;
}

/** Code that refers to a symbol. */
export interface Reference {
  readonly code: string;
  readonly type: number;
  readonly name: string;
  readonly addend: number;
}

/** Code is little-endian numbers in hexadecimal, each as wide as its digits. */
export type Routine = readonly (string | Reference)[];

export interface Processor {
  readonly architecture: string;
  readonly machine: number;
  /** The largest that a kernel may use. */
  readonly pageSize: number;
  readonly baseAddress: number;
  /** The program that loads shared libraries. */
  readonly interpreter: string;
  /** The version of glibc that first ran on it. */
  readonly firstGlibc: string;
  readonly relocations: Readonly<Record<number, RelocationKind | undefined>>;
  /** The types of the relocations that the loader applies. */
  readonly dynamic: Readonly<
    Record<'address' | 'copy' | 'slot' | 'call' | 'indirect' | 'module' | 'moduleOffset' | 'threadOffset', number>
  >;
  /** The code that a program gets if it wants the name and does not define it. */
  routine(name: string): Routine | undefined;
  /** The size and the bytes of a stub that jumps through the slot at an address. */
  readonly stubSize: number;
  stub(address: number, slot: number): Uint8Array;
  /** The offset from the thread pointer of the program's thread-local block. */
  threadBlockOffset(size: number, align: number): number;
}
