// What becomes of each thing to which LLVM 22 gives a meaning, unless a target's own rows say otherwise. What only a
// target can obey is refused here. A name that is in no row means nothing to LLVM either, and passes.
import type { Subtarget } from '../ir/machine.js';

/** A hint is safe to ignore: it is a promise, it steers optimisation, or an earlier tool has acted on it. */
export type Verdict = 'obeyed' | 'hint' | { readonly advice: string };

/** A function decides by the value, which is '' if there is none. */
export type Treatment = Verdict | ((value: string, subtarget: Subtarget) => Verdict);

/** A key lists names with spaces between them, and quotes one that has spaces. A final `*` stands for any ending. */
export type SupportRows = Readonly<Record<string, Treatment>>;

export interface SupportTable {
  /** Of a function that is defined. */
  readonly functionAttributes?: SupportRows;
  /** Of a call, and of the function that it names. */
  readonly callAttributes?: SupportRows;
  /** Of parameters, arguments and results. */
  readonly parameterAttributes?: SupportRows;
  readonly variableAttributes?: SupportRows;
  readonly conventions?: SupportRows;
  /** The other keywords of a global, such as `prefix`, `ifunc` and `code_model`. */
  readonly clauses?: SupportRows;
  readonly bundles?: SupportRows;
  readonly moduleFlags?: SupportRows;
  /** An empty list always passes. */
  readonly namedMetadata?: SupportRows;
  /** Of globals and instructions. */
  readonly attachedMetadata?: SupportRows;
}

export type Construct = keyof SupportTable;

/** `advice` says what to do instead. */
export const refused = (advice: string): Verdict => ({ advice });

/** Obeyed with one of these values, and refused with any other. */
export const obeyedIf =
  (values: readonly string[], advice: string): Treatment =>
  (value) =>
    values.includes(value) ? 'obeyed' : refused(advice);

const without = (flag: string): Verdict => refused(`compile without ${flag}`);
const unlessOff = (flag: string): Treatment => obeyedIf(['0', 'false', 'none'], `compile without ${flag}`);
const removeIt = (what: string): Verdict => refused(`it asks for ${what}, which this target lacks: remove it`);

/** Results may always keep their denormals, but no processor's code here reads a denormal source as zero. */
const denormalMode: Treatment = (mode) =>
  /(^|,)(ieee|dynamic|)$/.test(mode)
    ? 'obeyed'
    : refused('denormals are not flushed here: use -fdenormal-fp-math=ieee');

/** Obeyed where core lays the frame out, and not the target. */
const withSharedFrame =
  (otherwise: Verdict): Treatment =>
  (_, { machine }) =>
    machine.target.frame ? 'obeyed' : otherwise;

/** The routines do nothing but touch each page, as our own probes do. */
const PROBE_METHODS = ['inline-asm', '__chkstk_darwin', '__rust_probestack', '__zig_probe_stack'];

const stackProbes: Treatment = (method, { machine }) => {
  if (!machine.target.frame?.probes) return without('stack probes (-fstack-clash-protection)');
  return PROBE_METHODS.includes(method) ? 'obeyed' : refused("probes are made inline: use 'inline-asm'");
};

/** The values of the `Code Model` flag are indices into this. */
export const CODE_MODELS = ['tiny', 'small', 'kernel', 'medium', 'large'];

const codeModel: Treatment = (value, { machine }) =>
  machine.dataLayout.pointerType().bits <= 32 || ['tiny', 'small'].includes(CODE_MODELS[Number(value)] ?? value)
    ? 'obeyed'
    : refused('this target has only the small code model: compile without -mcmodel');

// prettier-ignore
export const defaultSupport: Required<SupportTable> = {
  functionAttributes: {
    [`align alignstack disable-tail-calls implicit-section-name no-jump-tables noredzone nounwind
      null_pointer_is_valid optnone ssp sspreq sspstrong stack-probe-size stack-protector-buffer-size strictfp target-cpu target-features
      use-soft-float uwtable warn-stack-size`]: 'obeyed',
    'frame-pointer': obeyedIf(['all', 'non-leaf', 'non-leaf-no-reserve', 'none', 'reserved'], "use 'all', 'non-leaf' or 'none'"),
    'denormal-fp-math denormal-fp-math-f32': denormalMode,

    // Promises about what the function does
    [`allockind allocsize alloc-family alloc-variant-zeroed argmemonly convergent inaccessiblemem_or_argmemonly
      inaccessiblememonly memory modular-format mustprogress nocallback nocreateundeforpoison nodivergencesource nofree
      norecurse noreturn nosync readnone readonly returns_twice speculatable vscale_range willreturn writeonly`]: 'hint',
    // Liberties, and advice on optimisation
    [`alwaysinline approx-func-fp-math builtin cold flatten hot inlinehint jumptable less-precise-fpmad
      min-legal-vector-width minsize no-builtin* no-infs-fp-math no-inline-line-tables no-nans-fp-math
      no-signed-zeros-fp-math no-stack-arg-probe no-trapping-math nobuiltin noduplicate noinline nomerge nonlazybind
      nooutline optdebug optforfuzzing optsize prefer-vector-width reciprocal-estimates
      tune-cpu unsafe-fp-math`]: 'hint',
    // For passes that run before a back end
    [`coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation nocf_check noprofile
      nosanitize_bounds nosanitize_coverage sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory
      sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
      skipprofile`]: 'hint',
    presplitcoroutine: refused("lower coroutines first, with opt -passes='default<O0>'"),

    // Code on entry and exit
    'interrupt signal no_caller_saved_registers no_callee_saved_registers': removeIt('other saved registers'),
    'probe-stack': stackProbes,
    naked: withSharedFrame(removeIt('a function without a frame')),
    'no-realign-stack': withSharedFrame('hint'),
    stackrealign: withSharedFrame(without('-mstackrealign')),
    'aarch64_* backchain cmse_nonsecure_entry packed-stack': removeIt("another processor's kind of frame"),
    'split-stack': without('-fsplit-stack'),
    'instrument-function-* fentry-call mnop-mcount mrecord-mcount': without('-pg and -finstrument-functions'),
    'patchable-function-entry patchable-function-prefix': unlessOff('-fpatchable-function-entry'),
    'patchable-function hybrid_patchable': without('hot patching'),
    'function-instrument': obeyedIf(['xray-never'], 'compile without -fxray-instrument'),
    'xray-instruction-threshold': without('-fxray-instrument'),
    thunk: removeIt('forwarding of unknown arguments'),
    noimplicitfloat: (_, subtarget) => (subtarget.has('soft-float') ? 'obeyed' : without('-mno-implicit-float')),

    // Hardening
    safestack: without('-fsanitize=safe-stack'),
    'shadowcallstack hw-shadow-stack': without('a shadow stack (-fsanitize=shadow-call-stack, -fcf-protection)'),
    sanitize_memtag: without('-fsanitize=memtag'),
    speculative_load_hardening: without('-mspeculative-load-hardening'),
    fn_ret_thunk_extern: without('-mfunction-return'),
    'zero-call-used-regs': obeyedIf(['skip'], 'compile without -fzero-call-used-regs'),
    [`branch-protection-pauth-lr branch-target-enforcement guarded-control-stack ptrauth-*
      sign-return-address`]: unlessOff('-mbranch-protection and -fptrauth-*'),
  },

  callAttributes: {
    'dontcall-error dontcall-warn nomerge returns_twice strictfp trap-func-name': 'obeyed',
    'no_caller_saved_registers no_callee_saved_registers': removeIt('other saved registers'),
    'aarch64_* cmse_nonsecure_call': removeIt('a change of state around the call'),
    preallocated: removeIt('arguments that are built in place'),
  },

  parameterAttributes: {
    'align byref byval elementtype immarg inreg noext signext sret zeroext': 'obeyed',
    [`allocalign allocptr captures dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null initializes
      noalias nocapture nofpclass nofree nonnull noundef range readnone readonly returned writable writeonly`]: 'hint',
    alignstack: removeIt('a stack argument with an alignment of its own'),
    'inalloca preallocated': removeIt('arguments that are built in place'),
    nest: refused('pass the static chain as an ordinary argument'),
    'swiftasync swifterror swiftself': removeIt("Swift's calling convention"),
  },

  variableAttributes: {
    'bss-section data-section relro-section rodata-section': 'obeyed',
    'toc-data': without('-mtocdata'),
  },

  conventions: {
    'ccc fastcc coldcc': 'obeyed',
    '*': refused('use ccc or fastcc'),
  },

  clauses: {
    'externally_initialized personality prefix prologue': 'obeyed',
    ifunc: refused('this system runs no resolvers: call through a pointer that a constructor sets'),
    code_model: codeModel,
    // ELF exports by visibility.
    'dllexport dllimport no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit': 'hint',
    sanitize_memtag: without('-fsanitize=memtag'),
    gc: refused('no stack maps are written: keep the roots in a structure of your own'),
    partition: without('-fsymbol-partition'),
  },

  bundles: {
    kcfi: without('-fsanitize=kcfi'),
    '*': refused('only llvm.assume may have bundles: remove it'),
  },

  moduleFlags: {
    '"PIE Level" stack-protector-guard-symbol': 'obeyed',
    '"Code Model"': codeModel,
    'override-stack-alignment': (bytes, { machine }) =>
      [0, machine.dataLayout.stackAlign].includes(Number(bytes)) ? 'obeyed' : without('-mstack-alignment'),
    'stack-protector-guard': obeyedIf(['global', ''], 'compile with -mstack-protector-guard=global'),
    // Only a target knows the names of its ABIs. One without this row has a single ABI, and no name to compare.
    'target-abi': 'hint',
    // Each function and global repeats what these mean for it.
    [`"PIC Level" SemanticInterposition direct-access-external-data frame-pointer probe-stack stack-probe-size
      stack-protector-guard-offset stack-protector-guard-reg uwtable`]: 'hint',
    [`"CG Profile" "Debug Info Version" "Dwarf Version" "Large Data Threshold" "Virtual Function Elim" CodeView DWARF64
      EnableSplitLTOUnit MaxTLSAlign ProfileSummary RtLibUseGOT SmallDataLimit ThinLTO UnifiedLTO min_enum_size riscv-isa
      wchar_size`]: 'hint',
    kcfi: unlessOff('-fsanitize=kcfi'),
    'cf-protection-branch cf-protection-return': unlessOff('-fcf-protection'),
    'cfguard ehcontguard': unlessOff('-mguard'),
    'function_return_thunk_extern indirect_branch_cs_prefix': unlessOff('branch thunks'),
    'branch-target-enforcement guarded-control-stack ptrauth-* sign-return-address': unlessOff('-mbranch-protection and -fptrauth-*'),
    '"Objective-C Image Info Section"': removeIt("Objective-C's image information"),
  },

  namedMetadata: {
    'llvm.dbg.cu llvm.ident llvm.module.flags': 'obeyed',
    'llvm.embedded.objects llvm.errno.tbaa llvm.gcov': 'hint',
    'llvm.dependent-libraries llvm.linker.options': refused('give libraries and options to the linker, not in a pragma'),
    'llvm.commandline': without('-frecord-command-line'),
    'llvm.pseudo_probe_desc': without('-fpseudo-probe-for-profiling'),
    'llvm.stats': removeIt('a section of statistics'),
  },

  attachedMetadata: {
    // What is associated with another global is never discarded.
    'associated dbg': 'obeyed',
    [`DIAssignID alias.scope align alloc_token annotation callback callee_type callees callsite captures dereferenceable
      dereferenceable_or_null fpmath heapallocsite invariant.group invariant.load irr_loop llvm.access.group llvm.loop
      make.implicit memprof mmra noalias noalias.addrspace nofree nonnull nontemporal nosanitize noundef prof range
      section_prefix srcloc tbaa tbaa.struct type unpredictable vcall_visibility`]: 'hint',
    absolute_symbol: (_, { machine }) =>
      machine.options.relocationModel === 'static' ? 'hint' : refused('absolute symbols need -relocation-model=static'),
    exclude: removeIt('a section that the linker leaves out'),
    func_sanitize: without('-fsanitize=function'),
    kcfi_type: without('-fsanitize=kcfi'),
    pcsections: without('-fexperimental-sanitize-metadata'),
    'implicit.ref': refused('list what must be kept in @llvm.used'),
  },
};
