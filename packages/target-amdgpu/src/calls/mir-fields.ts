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
  findCallees(fn);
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

/** `launch` is not one of LLVM's keys, so MIR that came without it stays so. */
export function writeCallFields(fn: MachineFunction, read: MirFields | undefined): MirFields {
  const info = infoOf(fn);
  if (info.isFromMir && !read?.launch) return {};
  const places = [...info.inputs].map(([input, { reg, mask }]): [string, MirFields] => [
    input,
    { reg: `$${registers.info(reg).name}`, ...(mask === undefined ? {} : { mask }) },
  ]);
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
  return { ...(places.length > 0 && { argumentInfo: Object.fromEntries(places) }), ...(info.isEntry && { launch }) };
}
