// The operands that are objects: all but registers and immediates.
import { decodeString } from '@gisel/llvm-ir';
import {
  type Addressable,
  FloatFormats,
  FloatPredicate,
  IntPredicate,
  type ObjectOperand,
  type Predicate,
  type Reg,
  SymbolRef,
} from '@gisel/core';
import { RegisterMask, formatOffset, formatReg, lazy } from '@gisel/core/target';
import { readFloat } from './literals.js';
import { readPhysical, readSubRegIndex } from './registers.js';
import type { Scanner } from './scanner.js';
import type { FunctionScope } from './scope.js';

type Reader = (scope: FunctionScope, scanner: Scanner) => ObjectOperand;

const opaque = (text: string): ObjectOperand => ({ kind: 'opaque', text });

/** Each reader starts after its keyword. */
const readersByKeyword = lazy(
  () =>
    new Map<string, Reader>([
      ['intpred', (_, scanner) => readPredicate(scanner, IntPredicate)],
      ['floatpred', (_, scanner) => readPredicate(scanner, FloatPredicate)],
      ['intrinsic', readIntrinsic],
      ['shufflemask', readShuffleMask],
      ['target-flags', readFlaggedSymbol],
      [
        'CustomRegMask',
        (scope, scanner) => new RegisterMask('', scope.fn.machine.target.registers, readSet(scope, scanner)),
      ],
      [
        'liveout',
        (scope, scanner) =>
          opaque(
            `liveout(${readSet(scope, scanner)
              .map((reg) => formatReg(scope.fn, reg))
              .join(', ')})`,
          ),
      ],
      [
        'target-index',
        (_, scanner) => opaque(`target-index${readArguments(scanner)}${formatOffset(scanner.offset())}`),
      ],
      ['dbg-instr-ref', (_, scanner) => opaque(`dbg-instr-ref${readArguments(scanner)}`)],
      ['lanemask', (_, scanner) => opaque(`lanemask${readArguments(scanner)}`)],
      ...Object.values(FloatFormats).map((format): [string, Reader] => [
        format.name,
        (_, scanner) => readFloat(scanner, format),
      ]),
    ]),
);

function metadataOperand(scope: FunctionScope, text: string): ObjectOperand {
  const written = /^!\{\s*!"([^"]*)"/.exec(text)?.[1];
  const string = written === undefined ? scope.outer.metadataString(Number(text.slice(1))) : decodeString(written);
  return { kind: 'opaque', text, string };
}

/** Undefined if a register, an immediate or no operand at all comes next. */
export function acceptObject(scope: FunctionScope, scanner: Scanner): ObjectOperand | undefined {
  if (scanner.next === '!') return metadataOperand(scope, readMetadata(scope, scanner));
  const symbol = acceptSymbol(scope, scanner);
  if (symbol) return symbol.kind === 'block' ? symbol : new SymbolRef(symbol, scanner.offset());
  if (scanner.acceptPrefix('%subreg.')) return readSubRegIndex(scope, scanner);
  if (scanner.next === '%') return scope.acceptFrameObject(scanner);
  const word = scanner.peekWord();
  const reader = readersByKeyword().get(word);
  const mask = scope.names.masks.get(word);
  if (reader ?? mask) scanner.accept(word);
  return reader ? reader(scope, scanner) : mask;
}

export function acceptSymbol(scope: FunctionScope, scanner: Scanner): Addressable | undefined {
  const { outer } = scope;
  switch (scanner.next) {
    case '@':
      return outer.readGlobal(scanner);
    case '&':
      scanner.acceptPrefix('&');
      return outer.module.external(scanner.name());
    case '<': {
      scanner.expect('<mcsymbol');
      const label = outer.label(scanner.name());
      scanner.expect('>');
      return label;
    }
    case '%':
      if (scanner.sees('%bb.')) return scope.readBlock(scanner);
      return scope.constants.accept(scanner) ?? scope.jumpTables.accept(scanner);
    default: {
      if (!scanner.acceptWord('blockaddress')) return undefined;
      scanner.expect('(');
      const owner = outer.readGlobal(scanner);
      scanner.expect(',');
      const address = outer.readBlockAddress(scanner, owner);
      scanner.expect(')');
      return address;
    }
  }
}

/** `!7`, or a node that is written in place, such as `!DIExpression()`. */
export function readMetadata(scope: FunctionScope, scanner: Scanner): string {
  const { position } = scanner;
  if (!scanner.acceptPrefix('!')) throw scanner.expected("metadata, as '!0'");
  if (scanner.next === '{') return `!${scanner.bracketed()}`;
  if (!scanner.atDigit) return `!${scanner.word('a metadata node')}${readArguments(scanner)}`;
  const number = scanner.unsigned('a number');
  if (scope.hasOwnMetadata || scope.outer.hasMetadata(number)) return `!${number}`;
  throw scanner.error(`!${number} is not defined in the IR module`, position);
}

/** Text in parentheses that no pass looks into. */
function readArguments(scanner: Scanner): string {
  if (scanner.next !== '(') throw scanner.expected("'('");
  return scanner.bracketed();
}

function readPredicate(scanner: Scanner, family: Readonly<Record<string, Predicate>>): Predicate {
  scanner.expect('(');
  const name = scanner.peekWord();
  if (!Object.hasOwn(family, name)) throw scanner.expected(`one of ${Object.keys(family).join(', ')}`);
  scanner.accept(name);
  scanner.expect(')');
  return family[name];
}

const TYPE_SUFFIXES = /(?:\.(?:v\d+)?(?:b?f|i|p)\d+)+$/;

function readIntrinsic({ fn }: FunctionScope, scanner: Scanner): ObjectOperand {
  scanner.expect('(');
  if (!scanner.sees('@llvm.')) throw scanner.expected("an intrinsic, as '@llvm.name'");
  scanner.acceptPrefix('@');
  let name = scanner.word('a name');
  scanner.expect(')');
  // Some names end in what looks like a type, so the longest one that the target knows is taken.
  while (TYPE_SUFFIXES.test(name) && !fn.machine.target.intrinsic?.(name)) name = name.slice(0, name.lastIndexOf('.'));
  return { kind: 'intrinsic', name };
}

function readShuffleMask(_: FunctionScope, scanner: Scanner): ObjectOperand {
  scanner.expect('(');
  const readLane = (): number =>
    scanner.acceptWord('undef') || scanner.acceptWord('-1') ? -1 : scanner.unsigned("a lane or 'undef'");
  return { kind: 'shuffle-mask', lanes: scanner.listUntilClose(readLane) };
}

function readSet(scope: FunctionScope, scanner: Scanner): Reg[] {
  scanner.expect('(');
  return scanner.listUntilClose(() => readPhysical(scope, scanner));
}

function readFlaggedSymbol(scope: FunctionScope, scanner: Scanner): ObjectOperand {
  scanner.expect('(');
  const known = scope.fn.machine.target.mir?.operandFlags;
  const flags = scanner.listUntilClose(() => {
    const { position } = scanner;
    const flag = scanner.word('a target flag');
    if (known?.includes(flag) === false) throw scope.unknown('operand flag', flag, position);
    return flag;
  });
  const symbol = acceptSymbol(scope, scanner);
  if (!symbol) throw scanner.expected('a symbol or a block');
  return new SymbolRef(symbol, scanner.offset(), flags.length > 0 ? flags.join(', ') : undefined);
}
