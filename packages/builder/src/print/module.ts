// Prints a module as LLVM IR. Its functions are translated with their calls left abstract, and printed from that.
import {
  type DataItem,
  type FunctionBody,
  GiselError,
  type GlobalFunction,
  type GlobalSymbol,
  type GlobalVariable,
  type Module,
  type Signature,
  verifyFunction,
} from '@gisel/core';
import { abstractLowering, treatmentOf } from '@gisel/core/target';
import { BodyPrinter } from './body.js';
import { addressSpaceOf, globalName, parameter, parameterList, quoted, resultOf } from './spelling.js';

/** The attributes that are strings although they have no hyphen. */
const STRING_ATTRIBUTES = ['backchain', 'interrupt', 'signal', 'stackrealign', 'thunk'];

export function printModule(
  module: Module,
  bodies: readonly FunctionBody[],
  shapeOf: (symbol: GlobalFunction) => Signature,
): string {
  const { machine } = module;
  const calls = abstractLowering(machine);
  const bodyOf = new Map(bodies.map((body) => [body.symbol, body]));
  const declarations = new Set<string>();
  const printFunction = (symbol: GlobalFunction): string => {
    const fn = bodyOf.get(symbol)?.translate(calls);
    const faults = fn ? verifyFunction(fn) : [];
    if (faults.length > 0) throw new GiselError(faults);
    const shape = shapeOf(symbol);
    const printer = fn && new BodyPrinter(fn, declarations);
    const list = parameterList(
      shape,
      shape.args.map((arg, i) => parameter(arg) + (printer ? ` ${printer.parameters[i]}` : '')),
    );
    const head = `${linkageOf(symbol, fn !== undefined)}${resultOf(shape)} ${globalName(symbol)}${list}`;
    const rest = [...attributesOf(module, symbol), ...placeOf(symbol)].map((clause) => ` ${clause}`).join('');
    if (!printer) return `\ndeclare ${head}${rest}`;
    const blocks = printer.print();
    return `\ndefine ${head}${rest}${printer.personality ? ` personality ptr ${globalName(printer.personality)}` : ''} {\n${blocks}}`;
  };
  const globals = [...module.globals.values()];
  const lines = [
    `source_filename = ${quoted(module.sourceName)}`,
    `target datalayout = ${quoted(machine.dataLayout.text)}`,
    // In a module, llc takes `mingw32` for an unknown system, and would follow System V.
    `target triple = ${quoted(module.triple.replace(/^(\w+)-(?:\w+-)?mingw32$/, '$1-w64-windows-gnu'))}\n`,
    ...globals.flatMap((symbol) => (symbol.kind === 'variable' ? printVariable(symbol) : [])),
    ...globals.flatMap((symbol) => (symbol.kind === 'function' ? printFunction(symbol) : [])),
  ];
  return `${[...lines, ...declarations].join('\n')}\n`;
}

function linkageOf(
  { linkage, dsoLocal, visibility, dllStorage, hasLocalLinkage, kind }: GlobalSymbol,
  isDefined: boolean,
): string {
  const isWeak = linkage === 'extern_weak' || linkage.startsWith('weak');
  const own = isDefined ? (linkage === 'extern_weak' ? 'weak' : linkage) : isWeak ? 'extern_weak' : 'external';
  const isImplied = own === 'external' && (isDefined || kind === 'function');
  const words = [
    isImplied ? '' : own,
    dsoLocal && !hasLocalLinkage ? 'dso_local' : '',
    visibility === 'default' || hasLocalLinkage ? '' : visibility,
    dllStorage ? `dll${dllStorage}` : '',
  ];
  return words.map((word) => word && `${word} `).join('');
}

const placeOf = ({ section, align, kind }: GlobalSymbol): string[] => [
  ...(section ? [`section ${quoted(section)}`] : []),
  ...(align > 1 || kind === 'variable' ? [`align ${align}`] : []),
];

/** A pipeline's processor is part of what was asked for. */
function attributesOf({ machine }: Module, { attributes, hasBody }: GlobalFunction): string[] {
  const { cpu, features } = machine.options;
  const all = new Map(attributes);
  if (hasBody && cpu && !all.has('target-cpu')) all.set('target-cpu', cpu);
  if (hasBody && features) all.set('target-features', [all.get('target-features') ?? [], features].flat().join());
  return [...all].map(([name, value]) => {
    const isKeyword =
      /^\w+$/.test(name) &&
      !STRING_ATTRIBUTES.includes(name) &&
      treatmentOf(machine, 'functionAttributes', name) &&
      /^[\w ,:]*$/.test(value);
    if (isKeyword) return value ? `${name}(${value})` : name;
    return value ? `${quoted(name)}=${quoted(value)}` : quoted(name);
  });
}

function printItem(item: DataItem): [type: string, value: string] {
  if (item.kind === 'zeros') return [`[${item.size} x i8]`, 'zeroinitializer'];
  if (item.kind === 'bytes')
    return [
      `[${item.bytes.length} x i8]`,
      `c${quoted(Array.from(item.bytes, (byte) => String.fromCharCode(byte)).join(''))}`,
    ];
  const space = addressSpaceOf(item.symbol.kind === 'block-address' ? 0 : item.symbol.addressSpace);
  const name = globalName(item.symbol);
  const address = item.offset === 0 ? name : `getelementptr (i8, ptr${space} ${name}, i64 ${item.offset})`;
  return ['ptr', space ? `addrspacecast (ptr${space} ${address} to ptr)` : address];
}

function contentsOf({ data, size, isAllZeros }: GlobalVariable): string {
  if (!data || isAllZeros) return `[${size} x i8]${data ? ' zeroinitializer' : ''}`;
  const items = data.map(printItem);
  if (items.length === 1) return items[0].join(' ');
  return `<{ ${items.map(([type]) => type).join(', ')} }> <{ ${items.map((item) => item.join(' ')).join(', ')} }>`;
}

function printVariable(symbol: GlobalVariable): string {
  const { threadLocal, addressSpace, constant, data } = symbol;
  const kind =
    `${threadLocal ? ' thread_local' : ''}${addressSpaceOf(addressSpace)} ${constant ? 'constant' : 'global'}`.trimStart();
  return [
    `${globalName(symbol)} = ${linkageOf(symbol, data !== undefined)}${kind} ${contentsOf(symbol)}`,
    ...placeOf(symbol),
  ].join(', ');
}
