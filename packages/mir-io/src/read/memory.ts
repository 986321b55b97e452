// Memory operands, with the size as a type (`load (s8)`) or, in older files, in bytes (`load 1`).
import { type LLT, MemFlag, MemOperand, type MemoryBase, Ordering } from '@gisel/core';
import { MirKeywords, alignmentAt, ceilPowerOf2, formatString, formatSymbol } from '@gisel/core/target';
import { readAddressSpace, readAlignment, readByteSize, readType } from './literals.js';
import { acceptSymbol, readMetadata } from './operands.js';
import type { Scanner } from './scanner.js';
import type { FunctionScope } from './scope.js';

interface Place {
  readonly base: MemoryBase | undefined;
  readonly addressSpace: number;
}

const NOWHERE: Place = { base: undefined, addressSpace: 0 };

function acceptKeyword<T>(scanner: Scanner, words: readonly (readonly [string, T])[]): T | undefined {
  for (const [word, value] of words) if (scanner.acceptWord(word)) return value;
  return undefined;
}

export function readMemOperand(scope: FunctionScope, scanner: Scanner): MemOperand {
  scanner.expect('(');
  let flags = 0;
  let targetFlags: string[] | undefined;
  while (!scanner.sees('load') && !scanner.sees('store')) {
    const flag = acceptKeyword(scanner, MirKeywords.memory);
    if (flag !== undefined) flags |= flag;
    else if (scanner.next === '"') (targetFlags ??= []).push(readTargetFlag(scope, scanner));
    else break;
  }
  const loads = scanner.acceptWord('load');
  const stores = scanner.acceptWord('store');
  if (!loads && !stores) throw scanner.expected("'load' or 'store'");
  flags |= (loads ? MemFlag.Load : 0) | (stores ? MemFlag.Store : 0);

  let syncScope = '';
  if (scanner.acceptWord('syncscope')) {
    scanner.expect('(');
    syncScope = scanner.string();
    scanner.expect(')');
  }
  const ordering = readOrdering(scanner);
  const failureOrdering = readOrdering(scanner);
  const type = readSize(scope, scanner);
  const isPlaced = scanner.acceptWord(stores ? (loads ? 'on' : 'into') : 'from');
  const place = isPlaced ? readPlace(scope, scanner) : NOWHERE;
  const offset = isPlaced ? scanner.offset() : 0;

  let { addressSpace } = place;
  let baseAlign = type ? ceilPowerOf2(type.bytes) : 1;
  let metadata: Map<string, string> | undefined;
  while (scanner.accept(',')) {
    const { position } = scanner;
    if (scanner.acceptWord('addrspace')) addressSpace = readAddressSpace(scanner);
    else if (scanner.acceptWord('basealign')) baseAlign = readAlignment(scanner);
    else if (scanner.acceptWord('align')) {
      baseAlign = readAlignment(scanner);
      if (alignmentAt(baseAlign, offset) !== baseAlign) {
        const notes = ["'basealign' gives the alignment before the offset is added"];
        throw scanner.error(`an access at offset ${offset} cannot be aligned to ${baseAlign}`, position, notes);
      }
    } else {
      const name = MirKeywords.memoryMetadata.find((each) => scanner.acceptPrefix(`!${each} `));
      if (name === undefined) throw scanner.expected("'align', 'basealign', 'addrspace' or metadata");
      // Passes over any further blanks.
      scanner.accept('');
      (metadata ??= new Map()).set(name, readMetadata(scope, scanner));
    }
  }
  scanner.comment = '';
  scanner.expect(')');
  for (const flag of scope.fn.machine.target.mir?.privateMemoryFlags ?? []) {
    if (scanner.comment.split(' ').includes(flag)) (targetFlags ??= []).push(flag);
  }
  const objects = /\bobjects (0x[\da-f]{1,8})\b/.exec(scanner.comment)?.[1];
  const { base } = place;
  return new MemOperand({
    flags,
    type,
    baseAlign,
    base,
    offset,
    addressSpace,
    ordering,
    failureOrdering,
    syncScope,
    targetFlags,
    metadata,
    objects: objects === undefined ? undefined : Number(objects),
  });
}

function readTargetFlag(scope: FunctionScope, scanner: Scanner): string {
  const { position } = scanner;
  const flag = scanner.string();
  const known = scope.fn.machine.target.mir?.memoryFlags;
  if (known?.includes(flag) === false) throw scope.unknown('memory flag', flag, position);
  return flag;
}

const readOrdering = (scanner: Scanner): Ordering =>
  (scanner.next === '(' ? undefined : acceptKeyword(scanner, MirKeywords.ordering)) ?? Ordering.NotAtomic;

function readSize({ fn }: FunctionScope, scanner: Scanner): LLT | undefined {
  if (scanner.atDigit) return readByteSize(scanner);
  if (scanner.acceptWord('unknown-size')) return undefined;
  if (!scanner.accept('(')) throw scanner.expected("the size of the access, as '(s32)'");
  const type = readType(scanner, fn.machine.dataLayout);
  scanner.expect(')');
  return type;
}

/** A pointer constant of the IR. Its type may be a typed pointer, from an older file. */
const CONSTANT = /`\s*(?:ptr|[^`\n]*?(?=(?: addrspace\(\d+\))?\* ))( addrspace\((\d+)\))?\*? ([^`\n]*)`/y;

function readPlace(scope: FunctionScope, scanner: Scanner): Place {
  const { outer, fn } = scope;
  const stackSpace = fn.machine.dataLayout.allocaAddressSpace;
  const constantSpace = fn.machine.target.mir?.constantAddressSpace ?? 0;
  const other = (text: string, addressSpace: number): Place => ({ base: { kind: 'other', text }, addressSpace });

  if (scanner.sees('%ir.')) return outer.readPointer(scanner, fn.symbol);
  if (scanner.next === '@') {
    const base = outer.readGlobal(scanner);
    return { base, addressSpace: base.addressSpace };
  }
  if (scanner.next === '`') {
    const found = scanner.match(CONSTANT, 'a pointer constant in backquotes');
    return other(`\`ptr${found.at(1) ?? ''} ${found[3]}\``, Number(found.at(2) ?? 0));
  }
  const object = scope.acceptFrameObject(scanner);
  if (object) return { base: object, addressSpace: stackSpace };
  if (scanner.acceptWord('unknown-address')) return NOWHERE;
  if (scanner.acceptWord('stack')) return other('stack', stackSpace);
  if (scanner.acceptWord('custom')) return other(`custom ${formatString(scanner.string())}`, 0);
  for (const table of ['got', 'jump-table', 'constant-pool']) {
    if (scanner.acceptWord(table)) return other(table, constantSpace);
  }
  const callee = scanner.acceptWord('call-entry') ? acceptSymbol(scope, scanner) : undefined;
  if (!callee) throw scanner.expected("what is accessed, as '%ir.name', '%stack.0' or '@name'");
  return other(`call-entry ${formatSymbol(callee)}`, constantSpace);
}
