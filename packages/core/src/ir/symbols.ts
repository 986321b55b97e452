// What code and data can take the address of.
import { NO_POSITION, type Position } from '../diagnostics.js';
import type { Block } from './block.js';

export type Linkage =
  | 'external'
  | 'internal'
  | 'private'
  | 'weak'
  | 'weak_odr'
  | 'linkonce'
  | 'linkonce_odr'
  | 'common'
  | 'extern_weak'
  | 'available_externally';

export type Visibility = 'default' | 'hidden' | 'protected';
export type TlsModel = 'general-dynamic' | 'local-dynamic' | 'initial-exec' | 'local-exec';

/** A piece of an initialiser. Bytes are in the target's byte order. */
export type DataItem =
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array }
  | { readonly kind: 'zeros'; readonly size: number }
  | {
      /** `symbol + offset - base`, in `size` bytes. */
      readonly kind: 'address';
      readonly size: number;
      readonly symbol: GlobalSymbol | BlockAddress;
      readonly offset: number;
      readonly base?: GlobalSymbol | BlockAddress;
    };

export const sizeOfItem = (item: DataItem): number => (item.kind === 'bytes' ? item.bytes.length : item.size);

export const sizeOfData = (items: readonly DataItem[] = []): number =>
  items.reduce((sum, item) => sum + sizeOfItem(item), 0);

/** A node of metadata. An operand that is some other constant is given by the name of its type, and a node as null. */
export type MetadataTuple = readonly (
  string | number | GlobalSymbol | { readonly kind: 'type'; readonly name: string } | null
)[];

export interface Parameter {
  readonly name: string | undefined;
  readonly attributes: ReadonlyMap<string, string>;
}

abstract class Global {
  linkage: Linkage = 'external';
  visibility: Visibility = 'default';
  /** The definition is known to end up in the same executable or shared object. */
  dsoLocal = false;
  /** Only the contents matter, so equal ones may be merged. */
  unnamedAddress = false;
  addressSpace = 0;
  threadLocal: TlsModel | undefined = undefined;
  section: string | undefined = undefined;
  comdat: string | undefined = undefined;
  /** Of the copies of its comdat, the linker keeps the largest, and not just any. */
  keepsLargest = false;
  /** On Windows: it comes from a DLL, or its own DLL offers it. */
  dllStorage: 'import' | 'export' | undefined = undefined;
  /** The linker must keep it, even if nothing refers to it. */
  retained = false;
  /** The compiler must keep it, and assume that something unseen uses it. */
  isUsed = false;
  /** In bytes. */
  align = 1;
  position: Position = NO_POSITION;
  /** The N of one that LLVM IR and MIR call `@N`, as it had no name there. */
  number: number | undefined = undefined;

  /** One character is one byte of the symbol: other text is given as UTF-8. */
  constructor(readonly name: string) {}

  get hasLocalLinkage(): boolean {
    return this.linkage === 'internal' || this.linkage === 'private';
  }

  /** No other shared object can take this symbol's place. */
  get bindsLocally(): boolean {
    return this.dsoLocal || this.hasLocalLinkage || (this.visibility !== 'default' && this.linkage !== 'extern_weak');
  }
}

export class GlobalVariable extends Global {
  readonly kind = 'variable';
  size = 0;
  constant = false;
  /** Any contents would do as well as `data`. */
  isUndefined = false;
  /** Something may replace `data` before the program starts. */
  isExternallyInitialized = false;
  /** Its `section` is one for zeros, whatever the name, and takes no room in the file. */
  isZeroFilled = false;
  /** None for a declaration. */
  data: readonly DataItem[] | undefined = undefined;

  get isAllZeros(): boolean {
    const { data = [] } = this;
    return data.every(
      (item) => item.kind === 'zeros' || (item.kind === 'bytes' && item.bytes.every((byte) => byte === 0)),
    );
  }
}

export class GlobalFunction extends Global {
  readonly kind = 'function';
  /** As LLVM IR spells it. */
  callingConvention = 'ccc';
  /** By their names in LLVM IR. Those without a value, such as `nounwind`, map to ''. */
  attributes: ReadonlyMap<string, string> = new Map();
  hasBody = false;
  /** One that unwinding must call for this frame even where there is no landing pad. */
  personality: GlobalSymbol | undefined = undefined;
  /** Data that ends where the function starts. */
  prefix: readonly DataItem[] | undefined = undefined;
  /** Machine code that it starts with. */
  prologue: readonly DataItem[] | undefined = undefined;
  /** What the source says of a definition, if the target `describesFunctions`. */
  description:
    { readonly parameters: readonly Parameter[]; readonly metadata: ReadonlyMap<string, MetadataTuple> } | undefined =
    undefined;

  get isOptimisedForSize(): boolean {
    return this.attributes.has('optsize') || this.attributes.has('minsize');
  }

  /** It gets a stack protector if its frame calls for one. */
  get mayProtectStack(): boolean {
    return ['ssp', 'sspstrong', 'sspreq'].some((name) => this.attributes.has(name));
  }
}

export class GlobalAlias extends Global {
  readonly kind = 'alias';
  aliasee: GlobalSymbol | undefined = undefined;
  offset = 0;
  /** An `ifunc`: it stands for the function whose address `aliasee`, its resolver, returns when the program is loaded. */
  isIndirect = false;
}

export type GlobalSymbol = GlobalVariable | GlobalFunction | GlobalAlias;

/** A symbol that the back end itself calls for, such as a library routine: `&name` in MIR. */
export interface ExternalSymbol {
  readonly kind: 'external';
  readonly name: string;
}

/** A label in code, as `<mcsymbol name>` in MIR. */
export interface Label {
  readonly kind: 'label';
  readonly name: string;
}

/** The address of a block, which data can name before the block exists. There is one for each such block. */
export interface BlockAddress {
  readonly kind: 'block-address';
  readonly function: GlobalFunction;
  /** The block's name or number in the IR. */
  readonly name: string;
}

export interface JumpTable {
  readonly kind: 'jump-table';
  readonly index: number;
  readonly targets: Block[];
}

export interface PoolConstant {
  readonly kind: 'pool-constant';
  readonly index: number;
  readonly data: readonly DataItem[];
  readonly align: number;
  /** The constant as LLVM IR, for MIR. */
  readonly text: string;
}

export type Addressable = GlobalSymbol | ExternalSymbol | Label | BlockAddress | JumpTable | PoolConstant | Block;

export const isGlobal = (symbol: Addressable): symbol is GlobalSymbol => symbol instanceof Global;
