// LLVM IR for a module that was not made from any, so that its functions have globals to refer to. Machine IR does
// not know the types of its globals: data becomes packed bytes and addresses, and every function is `void ()`.
import { type DataItem, type GlobalFunction, type GlobalSymbol, type Module, NO_POSITION, isGlobal } from '@gisel/core';
import { formatLocalName, formatString, formatSymbol } from '@gisel/core/target';

const TLS_MODELS = {
  'general-dynamic': 'thread_local',
  'local-dynamic': 'thread_local(localdynamic)',
  'initial-exec': 'thread_local(initialexec)',
  'local-exec': 'thread_local(localexec)',
};

const words = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
const space = ({ addressSpace }: GlobalSymbol): string | false => addressSpace !== 0 && `addrspace(${addressSpace})`;
const address = (symbol: GlobalSymbol): string => words('ptr', space(symbol), formatSymbol(symbol));

/** The module's own IR with the globals that compiling has added, such as the stack's guard, or else IR for them all. */
export function irOf(module: Module): string {
  if (module.irText === undefined) return describeGlobals(module);
  const added = [...module.globals.values()].filter(({ position }) => position === NO_POSITION);
  return [module.irText, ...added.map((symbol) => describe(symbol, undefined))].join('\n');
}

function describeGlobals(module: Module): string {
  const globals = [...module.globals.values()];
  const labels = new Map(
    module.functions.map((fn) => [fn.symbol, fn.blocks().flatMap(({ name, address }) => [name, address?.name])]),
  );
  const comdats = new Set(globals.flatMap(({ comdat }) => comdat ?? []));
  const lists = [
    ['ctors', module.constructors],
    ['dtors', module.destructors],
  ] as const;
  return [
    ...Array.from(comdats, (name) => `$${formatString(name)} = comdat any`),
    ...globals.map((symbol) => describe(symbol, symbol.kind === 'function' ? labels.get(symbol) : undefined)),
    ...lists
      .filter(([, list]) => list.length > 0)
      .map(([name, list]) => {
        const type = '{ i32, ptr, ptr }';
        const items = list.map(
          (item) =>
            `${type} { i32 ${item.priority}, ${address(item.function)}, ${item.key ? address(item.key) : 'ptr null'} }`,
        );
        return `@llvm.global_${name} = appending global [${list.length} x ${type}] [${items.join(', ')}]`;
      }),
  ].join('\n\n');
}

/** `labels` are the names of a function's blocks, if the module has its body. */
function describe(symbol: GlobalSymbol, labels: readonly (string | undefined)[] | undefined): string {
  const { linkage, visibility, dsoLocal, threadLocal, section, comdat, align } = symbol;
  const isDeclaredData = symbol.kind === 'variable' && !symbol.data;
  const binding = words(
    (linkage !== 'external' || isDeclaredData) && linkage,
    dsoLocal && 'dso_local',
    visibility !== 'default' && visibility,
  );
  const placing = [
    section !== undefined && `section ${formatString(section)}`,
    comdat !== undefined && `comdat($${formatString(comdat)})`,
    (align > 1 || symbol.kind === 'variable') && `align ${align}`,
  ];
  const unnamed = symbol.unnamedAddress && 'unnamed_addr';
  const start = words(`${formatSymbol(symbol)} =`, binding, threadLocal && TLS_MODELS[threadLocal], unnamed);
  if (symbol.kind === 'alias') {
    const target = symbol.aliasee ? address(symbol.aliasee) : 'ptr null';
    if (symbol.isIndirect) return `${start} ifunc void (), ${target}`;
    return `${start} alias i8, ${symbol.offset === 0 ? target : `getelementptr (i8, ${target}, i64 ${symbol.offset})`}`;
  }
  if (symbol.kind === 'variable') {
    const items = symbol.data?.map(describeItem);
    const contents = items
      ? `<{ ${items.map(([type]) => type).join(', ')} }> <{ ${items.map((item) => item.join(' ')).join(', ')} }>`
      : `[${symbol.size} x i8]`;
    return [words(start, space(symbol), symbol.constant ? 'constant' : 'global', contents), ...placing]
      .filter(Boolean)
      .join(', ');
  }
  const convention = symbol.callingConvention !== 'ccc' && symbol.callingConvention;
  const header = words(
    binding,
    convention,
    `void ${formatSymbol(symbol)}()`,
    unnamed,
    space(symbol),
    ...attributesOf(symbol),
    ...placing,
  );
  if (!labels) return `declare ${header}`;
  const blocks = [...new Set(['entry', ...labels])].filter((label) => label !== undefined);
  return `define ${header} {\n${blocks.map((label) => `${formatLocalName(label)}:\n  unreachable\n`).join('')}}`;
}

/** The attributes that LLVM IR writes as keywords are single words; those in quotes have a value or a hyphen. */
function attributesOf({ attributes }: GlobalFunction): string[] {
  return Array.from(attributes, ([name, value]) =>
    value === '' && /^\w+$/.test(name) ? name : `${formatString(name)}=${formatString(value)}`,
  );
}

function describeItem(item: DataItem): [type: string, value: string] {
  if (item.kind === 'zeros') return [`[${item.size} x i8]`, 'zeroinitializer'];
  if (item.kind === 'bytes') {
    return [
      `[${item.bytes.length} x i8]`,
      `c${formatString(Array.from(item.bytes, (byte) => String.fromCharCode(byte)).join(''))}`,
    ];
  }
  const type = `i${8 * item.size}`;
  const asInteger = (symbol: typeof item.symbol): string =>
    `ptrtoint (${isGlobal(symbol) ? address(symbol) : `ptr blockaddress(${formatSymbol(symbol.function)}, %${formatLocalName(symbol.name)})`} to ${type})`;
  let value = asInteger(item.symbol);
  if (item.offset !== 0) value = `add (${type} ${value}, ${type} ${item.offset})`;
  if (item.base) value = `sub (${type} ${value}, ${type} ${asInteger(item.base)})`;
  return [type, value];
}
