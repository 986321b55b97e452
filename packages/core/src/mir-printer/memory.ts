import type { MachineFunction } from '../ir/function.js';
import { ANY_OBJECT, MemFlag, type MemOperand, type MemoryBase, type Ordering } from '../ir/memory.js';
import { MirKeywords, formatFlags } from './keywords.js';
import { formatLocalName, formatOffset, formatString, formatVerbatim } from './literals.js';
import { formatFrameObject, formatSymbol } from './operands.js';

/** `(volatile load (s32) from %ir.p + 4, align 2, addrspace 1)` */
export function formatMemOperand(fn: MachineFunction, access: MemOperand): string {
  const { type, base, offset, align, baseAlign, metadata, addressSpace } = access;
  const loads = access.has(MemFlag.Load);
  const stores = access.has(MemFlag.Store);
  let text = `(${formatFlags(MirKeywords.memory, access.flags)}`;
  let privateFlags = '';
  for (const flag of access.targetFlags ?? []) {
    if (fn.machine.target.mir?.privateMemoryFlags?.includes(flag)) privateFlags += `${flag} `;
    else text += `"${flag}" `;
  }
  if (loads) text += 'load ';
  if (stores) text += 'store ';
  if (access.syncScope !== '') text += `syncscope(${formatString(access.syncScope)}) `;
  if (access.isAtomic) text += formatOrdering(access.ordering) + formatOrdering(access.failureOrdering);
  text += type ? `(${type.toString()})` : 'unknown-size';
  if (base || offset !== 0) {
    text += ` ${stores ? (loads ? 'on' : 'into') : 'from'} ${formatBase(fn, base)}${formatOffset(offset)}`;
  }
  if (!type || (type.bits !== 0 && align !== type.bytes)) text += `, align ${align}`;
  if (align !== baseAlign) text += `, basealign ${baseAlign}`;
  if (metadata) {
    for (const name of MirKeywords.memoryMetadata) {
      const node = metadata.get(name);
      if (node !== undefined) text += `, !${name} ${node}`;
    }
  }
  text += addressSpace === 0 ? ')' : `, addrspace ${addressSpace})`;
  if (access.objects !== ANY_OBJECT) privateFlags += `objects 0x${access.objects.toString(16)} `;
  return privateFlags === '' ? text : `${text} /* ${privateFlags}*/`;
}

function formatOrdering(ordering: Ordering): string {
  const row = MirKeywords.ordering.find(([, value]) => value === ordering);
  return row ? `${row[0]} ` : '';
}

function formatBase(fn: MachineFunction, base: MemoryBase | undefined): string {
  if (!base) return 'unknown-address';
  switch (base.kind) {
    case 'frame-object':
      return formatFrameObject(fn, base);
    case 'ir-value':
      return `%ir.${formatLocalName(base.name)}`;
    case 'other':
      return formatVerbatim(base.text);
    default:
      return formatSymbol(base);
  }
}
