import type { FlagRules, TwoAddressRules } from './flag-rules.js';
import type { PseudoExpansions } from './pseudo-expansions.js';
import type { RegisterUsage } from './register-usage.js';
import type { BankRules } from './bank-rules.js';
import type { ValueFacts } from './value-facts.js';
import type { CallLowering } from './call-lowering.js';
import type { RuntimeLibrary } from './runtime-library.js';
import type { CombineHints } from './combiner.js';
import { GiselError } from '../diagnostics.js';
import type { FrameLowering, OwnFrame } from './frame-lowering.js';
import type { InlineAssemblyRules } from './inline-assembly-rules.js';
import type { Instr } from '../ir/instr.js';
import type { Machine } from '../ir/machine.js';
import type { AssemblyDialect } from './assembly.js';
import type { ElfFormat } from './elf.js';
import type { MachineCode } from './encoding.js';
import type { EmitterHook, JumpTableEntry, ModuleOutput } from './streamer.js';
import type { MachineFunction } from '../ir/function.js';
import type { FunctionBody, Module } from '../ir/module.js';
import type { LLT } from '../ir/llt.js';
import type { MemOperand, MemOperandFields } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import type { BranchRules } from './branch-rules.js';
import type { LegalityRules } from './legality-rules.js';
import type { ObjectFormat } from './object-format.js';
import type { OptimizeHints } from './optimize-hints.js';
import type { CodegenOptions } from './options.js';
import type { PassExtensions } from './pass.js';
import type { Wiring } from './services.js';
import type { MirDialect } from './mir-dialect.js';
import type { SelectionRules } from './selection-rules.js';
import type { Checking } from './checking.js';
import type { InstructionSet } from './instructions.js';
import type { Subtarget } from '../ir/machine.js';
import type { RegisterFile } from '../ir/register-file.js';
import type { SupportTable } from './support-table.js';
import type { Triple } from '../ir/triple.js';

/** What front ends and the verifier need to know of an intrinsic. */
export interface IntrinsicInfo {
  /**
   * A letter for each result, `=`, and one for each argument: `i`, `f` and `p` are an integer, a float and a pointer, or
   * a vector of them; `x` is any of these, and `b`, `h`, `w`, `d` and `q` any that has 1, 16, 32, 64 or 128 bits; `m` is
   * metadata and `#` an integer constant. Capitals all have one type. `*` stands for any results.
   */
  readonly signature?: string;
  /** It reads or writes memory, or has any other effect. */
  readonly sideEffects?: boolean;
  readonly convergent?: boolean;
  /** Which arguments must be constants. They become immediates. */
  readonly immediates?: readonly number[];
  /** The access that it makes through argument `pointer`. Its type is by default that of the result. */
  readonly memory?: Partial<MemOperandFields> & { readonly flags: number; readonly pointer: number };
}

/** A place that is no variable, such as one in the thread's control block. */
export interface StackGuard {
  readonly addressSpace: number;
  /** Its address there, unless the module names a symbol for it. */
  readonly offset: number;
}

/** The choices that front ends leave to the target. */
export interface TranslationRules {
  /** It can select G_JUMP_TABLE and G_BRJT. */
  readonly jumpTables?: boolean;
  /** The narrowest width at which a switch compares for free. By default that of a pointer. */
  readonly switchBits?: number;
  /** A call is in tail position even before a jump to a block that only returns its result. */
  readonly tailCallsPastJumps?: boolean;
  /** A branch on `a && b` is better left as one branch than split into two. */
  readonly costlyBranches?: boolean;
  /** Atomic accesses up to this width order nothing by themselves: they become monotonic ones between fences. */
  readonly fencedAtomicBits?: number;
  /**
   * The `targetFlags` of an atomic update. `metadata` gives the integers in one of its attachments, if it has that one.
   */
  atomicFlags?(opcode: Opcode, access: MemOperand, metadata: (name: string) => bigint[] | undefined): string[];
  /** The width of a lane number; by default that of a pointer. */
  readonly laneIndexBits?: number;
  /** It tells its runtime what the source says of functions, and so needs their parameters and metadata. */
  readonly describesFunctions?: boolean;
  /** What a cast from another address space makes of a null pointer. By default 0. */
  nullPointer?(addressSpace: number): bigint;
  /** Where the stack protector's guard is, if not in `__stack_chk_guard`. */
  stackGuard?(module: Module): StackGuard | undefined;
  /** Other names for the stack protector: its variable, and a routine that is given a copy which differs from that. */
  readonly stackProtector?: { readonly guard: string; readonly check: string };
  /** Whether a multiply-add that may be fused should be. */
  prefersFma?(fn: MachineFunction, type: LLT): boolean;
}

/** The parts of a target in which operating systems may differ. The others find the triple through the machine. */
export type SystemParts = Pick<
  Target,
  | ('requiresPic' | 'translation' | 'support' | 'library' | 'registerUsage' | 'frame' | 'completeModule')
  | ('objectFormat' | 'assembly' | 'machineCode' | 'jumpTableEntry' | 'emitterHooks' | 'inlineAssembly')
>;

/**
 * A processor family, as data. The parts for each stage are optional, so that a target can be brought up a stage at a
 * time: a stage that runs without its part says so.
 */
export interface Target {
  readonly name: string;
  /** The first words of its triples. */
  readonly architectures: readonly string[];
  readonly defaultTriple: string;
  /** In the format of LLVM's `target datalayout`. */
  dataLayout(triple: Triple): string;
  /** What takes the place of its own parts under this triple, in `machine.target`. */
  partsFor?(triple: Triple): SystemParts | undefined;
  /** The system runs only position-independent code, so the relocation model is `pic` whatever the options say. */
  readonly requiresPic?: boolean;
  /** The least alignment of a function, in bytes. */
  readonly codeAlign: number;

  /** Each processor with its features. Without this table, any name is taken for a processor that has none. */
  readonly cpus?: Readonly<Record<string, readonly string[]>>;
  /** Each feature with those that it implies. Without this table, any name is taken for one that implies none. */
  readonly features?: Readonly<Record<string, readonly string[]>>;
  defaultCpu?(triple: Triple): string;
  /** The features that every processor has under this triple, unless they are turned off. */
  defaultFeatures?(triple: Triple): readonly string[];
  /** Throws a `GiselError` for features that cannot go together. */
  checkSubtarget?(subtarget: Subtarget): void;

  readonly registers: RegisterFile;
  readonly instructions: InstructionSet;
  /** By name, with `llvm.` and without type suffixes. */
  intrinsic?(name: string): IntrinsicInfo | undefined;

  readonly translation?: TranslationRules;
  /** The attributes, conventions, module flags and so on that it obeys or refuses, where core's table does not hold. */
  readonly support?: SupportTable;

  // Calls
  readonly calls?: CallLowering;
  /** Where the routines that generated code calls differ from libgcc's and the C library's. */
  library?(subtarget: Subtarget): RuntimeLibrary;

  // Combining
  readonly combineHints?: CombineHints;
  readonly valueFacts?: ValueFacts;
  readonly optimizeHints?: OptimizeHints;

  readonly legality?: LegalityRules;

  // Banks and selection
  readonly banks?: BankRules;
  readonly selection?: SelectionRules;
  readonly flags?: FlagRules;
  readonly twoAddress?: TwoAddressRules;

  // Allocation and the frame
  readonly registerUsage?: RegisterUsage;
  readonly frame?: FrameLowering;
  /** In place of `frame`. */
  readonly ownFrame?: OwnFrame;
  /** The pseudo-instructions that are expanded once the frame is built. */
  readonly expansions?: PseudoExpansions;
  readonly branches?: BranchRules;

  // Output
  /** Checks a module before output, and adds what its runtime needs. Returns the functions among that, to be compiled. */
  completeModule?(module: Module): readonly FunctionBody[];
  readonly assembly?: AssemblyDialect;
  readonly machineCode?: MachineCode;
  readonly elf?: ElfFormat;
  /** In place of ELF, for assembly and object files alike. */
  readonly objectFormat?: ObjectFormat;
  /** By default an entry is the address of its block. */
  jumpTableEntry?(machine: Machine): JumpTableEntry | undefined;
  /** Made once for each output file. */
  emitterHooks?(module: Module, output: ModuleOutput): readonly EmitterHook[];
  readonly inlineAssembly?: InlineAssemblyRules;

  /** What output reads through `fn.get`. It is copied with a function that another thread has compiled. */
  readonly emissionData?: readonly ((fn: MachineFunction) => object)[];

  // MIR and the verifier
  readonly mir?: MirDialect;
  /** Checks the target's own rules for an instruction whose operands have passed the general ones. */
  verifyInstr?(mi: Instr, report: (message: string) => void): void;

  /** For `gisel target check`. */
  readonly checking?: Checking;

  /** The target's own passes. */
  passes?(options: CodegenOptions): PassExtensions;
  /** Names that stored RUN lines may start or stop at, though the pass is gone, and the pass that each came after. */
  readonly formerPasses?: Readonly<Record<string, string>>;
  /** Replaces or wraps core's services. */
  services?(wiring: Wiring): void;
}

/** A part of the target that a stage cannot do without. */
export function partOf<Name extends keyof Target>(target: Target, name: Name): NonNullable<Target[Name]> {
  const part = target[name];
  if (part === undefined) throw new GiselError(`the ${target.name} target does not describe its '${name}'`);
  return part;
}
