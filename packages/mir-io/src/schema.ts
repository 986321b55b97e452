// The fields of a function's document, in the order in which they are printed, each with its default. The type of the
// default is the type of the field. What machine IR does not model is kept beside the function and printed back.
import type { FrameObject, MachineFunction, Reg } from '@gisel/core';
import type { MirFields } from '@gisel/core/target';

export interface Schema {
  readonly defaults: MirFields;
  /** What is printed for a field that has been given no value. */
  readonly blank: MirFields;
  /** Printed even in simplified output. */
  readonly always: readonly string[];
}

/** Those that are `optional` are printed only when they have been given a value. */
function schema(
  defaults: MirFields,
  { optional = [], always = [] }: Partial<Record<'optional' | 'always', string[]>> = {},
): Schema {
  return { defaults, blank: { ...defaults, ...Object.fromEntries(optional.map((key) => [key, undefined])) }, always };
}

/** `maxCallFrameSize` before it is known. */
export const UNKNOWN_SIZE = 0xffffffff;

export const FUNCTION = schema(
  {
    name: '',
    alignment: 0,
    exposesReturnsTwice: false,
    legalized: false,
    regBankSelected: false,
    selected: false,
    failedISel: false,
    tracksRegLiveness: false,
    hasWinCFI: false,
    noPhis: false,
    isSSA: false,
    noVRegs: false,
    hasFakeUses: false,
    callsEHReturn: false,
    callsUnwindInit: false,
    hasEHContTarget: false,
    hasEHScopes: false,
    hasEHFunclets: false,
    isOutlined: false,
    debugInstrRef: false,
    failsVerification: false,
    tracksDebugUserValues: false,
    registers: [],
    liveins: [],
    calleeSavedRegisters: [],
    frameInfo: {},
    fixedStack: [],
    stack: [],
    entry_values: [],
    callSites: [],
    debugValueSubstitutions: [],
    constants: [],
    machineFunctionInfo: {},
    jumpTable: {},
    machineMetadataNodes: [],
    calledGlobals: [],
    body: '',
  },
  {
    optional: [
      'calleeSavedRegisters',
      'machineFunctionInfo',
      'jumpTable',
      'machineMetadataNodes',
      'calledGlobals',
      'body',
    ],
    always: ['name', 'noPhis', 'isSSA', 'noVRegs', 'hasFakeUses'],
  },
);

export const REGISTER = schema({ id: 0, class: '', 'preferred-register': '', flags: [] }, { always: ['id'] });

export const LIVE_IN = schema({ reg: '', 'virtual-reg': '' });

export const FRAME = schema(
  {
    isFrameAddressTaken: false,
    isReturnAddressTaken: false,
    hasStackMap: false,
    hasPatchPoint: false,
    stackSize: 0,
    offsetAdjustment: 0,
    maxAlignment: 0,
    adjustsStack: false,
    hasCalls: false,
    stackProtector: '',
    functionContext: '',
    maxCallFrameSize: UNKNOWN_SIZE,
    cvBytesOfCalleeSavedRegisters: 0,
    hasOpaqueSPAdjustment: false,
    hasVAStart: false,
    hasMustTailInVarArgFunc: false,
    hasTailCall: false,
    isCalleeSavedInfoValid: false,
    localFrameSize: 0,
    savePoint: [],
    restorePoint: [],
  },
  { optional: ['savePoint', 'restorePoint'] },
);

const PLACEMENT = { type: 'default', offset: 0, size: 0, alignment: 0, 'stack-id': 'default' };
const SAVED = { 'callee-saved-register': '', 'callee-saved-restored': true };
const DEBUG = { 'debug-info-variable': '', 'debug-info-expression': '', 'debug-info-location': '' };

export const FIXED_OBJECT = schema(
  { id: 0, ...PLACEMENT, isImmutable: false, isAliased: false, ...SAVED, ...DEBUG },
  { always: ['id'] },
);

export const STACK_OBJECT = schema(
  { id: 0, name: '', ...PLACEMENT, ...SAVED, 'local-offset': 0, ...DEBUG },
  { optional: ['local-offset'], always: ['id', 'size'] },
);

export const CONSTANT = schema(
  { id: 0, value: '', alignment: 0, isTargetSpecific: false },
  {
    always: ['id'],
  },
);

export const JUMP_TABLES = schema({ kind: '', entries: [] });

export const JUMP_TABLE = schema({ id: 0, blocks: [] }, { always: ['id'] });

/** The fields that were read and that machine IR has no place for. */
export class Kept {
  document: MirFields = {};
  frame: MirFields = {};
  jumpTables: MirFields = {};
  functionInfo: MirFields | undefined = undefined;
  readonly objects = new Map<FrameObject, MirFields>();
  readonly registers = new Map<Reg, MirFields>();
}

const createKept = (): Kept => new Kept();

export const keptOf = (fn: MachineFunction): Kept => fn.get(createKept);
