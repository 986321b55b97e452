// What call lowering has learnt of a function, as MIR keeps it, so that a compile can stop and go on.
import type { MachineFunction } from '@gisel/core';
import type { MirFields, MirValue } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { INPUTS } from '../inputs.js';
import { registers } from '../registers.js';
import { functionBehind } from './functions.js';

export const isMapping = (value: MirValue | undefined): value is MirFields =>
  typeof value === 'object' && !Array.isArray(value);

const countIn = (fields: MirFields, key: string, otherwise = 0): number => {
  const value = fields[key];
  return typeof value === 'number' ? value : otherwise;
};

export function readCallFields(fn: MachineFunction, fields: MirFields): void {
  const info = infoOf(fn);
  const { argumentInfo, launch } = fields;
  // Inputs that are passed on the stack are left out.
  for (const input of INPUTS) {
    const place = isMapping(argumentInfo) ? argumentInfo[input] : undefined;
    if (!isMapping(place) || typeof place.reg !== 'string') continue;
    const reg = registers.named(place.reg.slice(1));
    if (reg !== undefined)
      info.inputs.set(input, { reg, mask: typeof place.mask === 'number' ? place.mask : undefined });
  }
  if (isMapping(fields.calls)) readCallees(fn, fields.calls);
  else findCallees(fn);
  if (isMapping(fields.lds)) readLds(fn, fields.lds);
  if (!isMapping(launch)) return;
  info.userSgprCount = countIn(launch, 'userSgprCount');
  info.hiddenArgumentsOffset = countIn(launch, 'hiddenArgumentsOffset');
  info.readsHiddenArguments = launch.readsHiddenArguments === true;
  info.pixelInputs.allocated = countIn(launch, 'allocatedPixelInputs');
  info.pixelInputs.enabled = countIn(launch, 'enabledPixelInputs');
  for (const argument of Array.isArray(launch.arguments) ? (launch.arguments as MirValue[]) : []) {
    if (!isMapping(argument)) continue;
    const [offset, size, align, addressSpace] = ['offset', 'size', 'align', 'addressSpace'].map((key) =>
      countIn(argument, key),
    );
    info.kernelArguments.push({
      offset,
      size,
      align,
      addressSpace: 'addressSpace' in argument ? addressSpace : undefined,
    });
  }
}

function readLds(fn: MachineFunction, lds: MirFields): void {
  const info = infoOf(fn);
  info.gdsSize = countIn(lds, 'gdsSize');
  info.dynamicLdsAlign = countIn(lds, 'dynamicAlign', 1);
  const offsets = isMapping(lds.offsets) ? lds.offsets : {};
  for (const name in offsets) {
    const variable = fn.module.globals.get(name);
    if (variable?.kind === 'variable') info.sharedOffsets.set(variable, countIn(offsets, name));
  }
}

function readCallees(fn: MachineFunction, { callees, indirect }: MirFields): void {
  const info = infoOf(fn);
  info.callsIndirectly = indirect !== false;
  for (const name of Array.isArray(callees) ? (callees as MirValue[]) : []) {
    const callee = typeof name === 'string' ? fn.module.globals.get(name) : undefined;
    if (callee?.kind === 'function') info.callees.add(callee);
    else info.callsIndirectly = true;
  }
}

function findCallees(fn: MachineFunction): void {
  const info = infoOf(fn);
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (!mi.opcode.isCall) continue;
      const named = mi.numDefs + 1 < mi.numOperands ? mi.objectIf(mi.numDefs + 1, 'symbol') : undefined;
      const callee = named && functionBehind(named.symbol);
      if (callee) info.callees.add(callee);
      else info.callsIndirectly = true;
    }
  }
}

export function writeCallFields(fn: MachineFunction, read: MirFields | undefined): MirFields {
  const info = infoOf(fn);
  const places = [...info.inputs].map(([input, { reg, mask }]): [string, MirFields] => [
    input,
    { reg: `$${registers.info(reg).name}`, ...(mask === undefined ? {} : { mask }) },
  ]);
  const given = isMapping(read?.argumentInfo) ? read.argumentInfo : {};
  return places.length > 0 ? { argumentInfo: { ...given, ...Object.fromEntries(places) } } : {};
}

/** What LLVM has no keys for, or works out from the IR. */
export function writePrivateFields(fn: MachineFunction): MirFields | undefined {
  const info = infoOf(fn);
  const offsets = Object.fromEntries(Array.from(info.sharedOffsets, ([{ name }, offset]) => [name, offset]));
  const lds: MirFields = { offsets, gdsSize: info.gdsSize, dynamicAlign: info.dynamicLdsAlign };
  // Calls name their callees only while they are pseudo-instructions.
  const hasLostCallees = fn.frame.isLaidOut && info.callees.size > 0;
  const calls = hasLostCallees
    ? { callees: Array.from(info.callees, ({ name }) => name), indirect: info.callsIndirectly }
    : undefined;
  if (!info.isEntry) return calls || info.sharedOffsets.size > 0 ? { lds, calls } : undefined;
  const launch: MirFields = {
    userSgprCount: info.userSgprCount,
    hiddenArgumentsOffset: info.hiddenArgumentsOffset,
    readsHiddenArguments: info.readsHiddenArguments,
    allocatedPixelInputs: info.pixelInputs.allocated,
    enabledPixelInputs: info.pixelInputs.enabled,
    arguments: info.kernelArguments.map(({ addressSpace, ...place }) =>
      addressSpace === undefined ? place : { ...place, addressSpace },
    ),
  };
  return { launch, lds, calls };
}
