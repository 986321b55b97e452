// What the target adds to MIR: operand flags, and the fields of `machineFunctionInfo` that passes read. The other
// fields pass through as they were written.
import type { GiselError, MachineFunction, Reg } from '@gisel/core';
import type { MirDialect, MirFields, RegClass } from '@gisel/core/target';
import { AddressSpace } from './address-spaces.js';
import { AtomicRisk } from './atomic-risks.js';
import { isMapping, readCallFields, writeCallFields, writePrivateFields } from './calls/mir-fields.js';
import { type Denormals, type FunctionInfo, infoOf } from './function-info.js';
import { RC } from './register-classes.js';
import { R, numberedSubRegs, registers } from './registers.js';

type Complain = (key: string, message: string) => GiselError;

/** Each row: a key, its property, the class that it must be in, and its value where the key is left out. */
const REGISTER_FIELDS: readonly (readonly [
  string,
  'scratchResource' | 'framePointer' | 'stackPointer',
  RegClass,
  Reg,
])[] = [
  ['scratchRSrcReg', 'scratchResource', RC.sgpr_128, R.private_rsrc_reg],
  ['frameOffsetReg', 'framePointer', RC.sgpr_32, R.fp_reg],
  ['stackPtrOffsetReg', 'stackPointer', RC.sgpr_32, R.sp_reg],
];

function readFunctionInfo(fn: MachineFunction, given: MirFields | undefined, error: Complain): void {
  const fields = given ?? {};
  const read = <T extends boolean | number | string>(from: MirFields, key: string, otherwise: T): T => {
    const value = from[key] ?? otherwise;
    if (typeof value !== typeof otherwise)
      throw error(from === fields ? key : 'mode', `'${key}' must be a ${typeof otherwise}`);
    return value as T;
  };
  const info = infoOf(fn);
  info.isEntry = read<boolean>(fields, 'isEntryFunction', false);
  info.ldsSize = read<number>(fields, 'ldsSize', 0);
  info.highAddressBits = read<number>(fields, 'highBitsOf32BitAddress', 0);
  for (const [key, property, regClass, unchosen] of REGISTER_FIELDS) {
    const name = read(fields, key, nameOf(unchosen));
    const reg = name.startsWith('$') ? registers.named(name.slice(1)) : undefined;
    if (reg === undefined || (reg !== unchosen && !regClass.contains(reg))) {
      throw error(key, `'${key}' must be a register of the class ${regClass.name}, not '${name}'`);
    }
    info[property] = reg;
  }
  readCallFields(fn, fields);
  const { wwmReservedRegs = [] } = fields;
  if (!Array.isArray(wwmReservedRegs)) throw error('wwmReservedRegs', "'wwmReservedRegs' must be a list");
  info.wholeWaveRegisters = wwmReservedRegs.map((name) => {
    const reg = typeof name === 'string' ? registers.named(name.slice(1)) : undefined;
    if (reg === undefined || !RC.vgpr_32.contains(reg))
      throw error('wwmReservedRegs', "'wwmReservedRegs' must list VGPRs");
    return reg;
  });
  const mode = fields.mode ?? {};
  if (!isMapping(mode)) throw error('mode', "'mode' must be a mapping");
  info.mode.ieee = read<boolean>(mode, 'ieee', true);
  info.mode.dx10Clamp = read<boolean>(mode, 'dx10-clamp', true);
  for (const [prefix, denormals] of denormalFields(info)) {
    denormals.input = read<boolean>(mode, `${prefix}-input-denormals`, true);
    denormals.output = read<boolean>(mode, `${prefix}-output-denormals`, true);
  }
}

function writeFunctionInfo(fn: MachineFunction, read: MirFields | undefined): MirFields {
  const info = infoOf(fn);
  const mode: Record<string, boolean> = { ieee: info.mode.ieee, 'dx10-clamp': info.mode.dx10Clamp };
  for (const [prefix, { input, output }] of denormalFields(info)) {
    mode[`${prefix}-input-denormals`] = input;
    mode[`${prefix}-output-denormals`] = output;
  }
  return {
    ...read,
    // The first release wrote this private field among LLVM's.
    launch: undefined,
    ldsSize: info.ldsSize,
    isEntryFunction: info.isEntry,
    ...Object.fromEntries(REGISTER_FIELDS.map(([key, property]) => [key, nameOf(info[property])])),
    mode,
    highBitsOf32BitAddress: info.highAddressBits,
    ...(info.wholeWaveRegisters.length > 0 && { wwmReservedRegs: info.wholeWaveRegisters.map(nameOf) }),
    ...writeCallFields(fn, read),
  };
}

const nameOf = (reg: Reg): string => `$${registers.info(reg).name}`;

const denormalFields = ({ mode }: FunctionInfo): [string, Denormals][] => [
  ['fp32', mode.f32],
  ['fp64-fp16', mode.f64f16],
];

export const mir: MirDialect = {
  operandFlags: [
    'gotprel',
    'gotprel32-lo',
    'gotprel32-hi',
    'rel32-lo',
    'rel32-hi',
    'abs32-lo',
    'abs32-hi',
    'gotprel64',
    'rel64',
    'abs64',
  ].map((flag) => `amdgpu-${flag}`),
  memoryFlags: ['amdgpu-noclobber', 'amdgpu-last-use'],
  privateMemoryFlags: Object.values(AtomicRisk),
  constantAddressSpace: AddressSpace.Constant,
  numberedSubRegister: (number) => numberedSubRegs().at(number),
  readFunctionInfo,
  writeFunctionInfo,
  writePrivateFields,
};
