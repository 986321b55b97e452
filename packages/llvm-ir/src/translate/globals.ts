/** Makes core's symbols and module-wide facts from those of the IR. Function bodies are left for later. */
import {
  GlobalAlias,
  GlobalFunction,
  type GlobalSymbol,
  GlobalVariable,
  type StaticInitializer,
  type TlsModel,
} from '@gisel/core';
import * as debug from '../debug/index.js';
import { type IRGlobal, type IRThreadLocalModel, findMetadata } from '../model/module.js';
import { showName } from '../model/spelling.js';
import { evaluate, layOutData } from './data.js';
import { describeFunctions } from './descriptions.js';
import { translateParameters } from './function.js';
import { ownPersonality } from './exceptions.js';
import { placeByPragma } from './implicit-sections.js';
import type { ModuleContext } from './module-context.js';
import { translateModuleMetadata } from './module-metadata.js';
import { findModuleRefusal } from './support.js';

const TLS_MODELS: Record<IRThreadLocalModel, TlsModel> = {
  generaldynamic: 'general-dynamic',
  localdynamic: 'local-dynamic',
  initialexec: 'initial-exec',
  localexec: 'local-exec',
};

const DLL_STORAGE = new Map<string, GlobalSymbol['dllStorage']>([
  ['dllimport', 'import'],
  ['dllexport', 'export'],
]);

/** A variable larger than this, with no alignment of its own, is aligned to it. */
const LARGE_ALIGN = 16;

export function translateGlobals(context: ModuleContext): void {
  const { ir, module } = context;
  for (const line of ir.assembly) if (line.text.trim() !== '') module.assembly.push(line);
  module.sourceName = ir.sourceFileName ?? module.sourceName;
  let unnamed = 0;
  for (const global of ir.globals) {
    if (isBookkeeping(global)) continue;
    context.position = global.position;
    declare(context, global, typeof global.name === 'number' ? `__unnamed_${++unnamed}` : global.name);
  }
  for (const [global, symbol] of context.symbols) {
    context.position = global.position;
    if (symbol.kind === 'variable') defineVariable(context, global, symbol);
    if (symbol.kind === 'function' && global.personality) symbol.personality = ownPersonality(context, global);
    if (symbol.kind === 'function' && (global.prefix ?? global.prologue)) defineEntryData(context, global, symbol);
    if (symbol.kind === 'alias') defineAlias(context, global, symbol);
    else placeByPragma(context, global, symbol);
  }
  resolveAliases(context);
  readInitializers(context, 'llvm.global_ctors', module.constructors);
  readInitializers(context, 'llvm.global_dtors', module.destructors);
  for (const symbol of listedIn(context, 'llvm.used')) symbol.retained = true;
  for (const symbol of listedIn(context, 'llvm.compiler.used')) symbol.isUsed = true;
  translateModuleMetadata(context);
  if (context.machine.target.translation?.describesFunctions) describeFunctions(context);
  if (ir.namedMetadata.has('llvm.dbg.cu')) module.debugInfo = debug.readDebugInfo(context, translateParameters);
  module.refusal = findModuleRefusal(context);
}

const LISTS = ['llvm.used', 'llvm.compiler.used', 'llvm.global_ctors', 'llvm.global_dtors'];

/** Intrinsics, and the lists that speak to the compiler and not to the program. */
function isBookkeeping({ kind, name, section }: IRGlobal): boolean {
  if (section === 'llvm.metadata') return true;
  return typeof name === 'string' && (kind === 'function' ? name.startsWith('llvm.') : LISTS.includes(name));
}

function declare(context: ModuleContext, global: IRGlobal, spelling: string): void {
  const { linkage, comdat } = global;
  const unsupported = (what: string): Error => context.error(`${showName('@', global.name)}: ${what} is not supported`);
  if (linkage === 'appending') throw unsupported('appending linkage');
  const keepsLargest = comdat?.selection === 'largest' && context.machine.target.objectFormat?.comparesComdats === true;
  if (comdat && comdat.selection !== 'any' && comdat.selection !== 'nodeduplicate' && !keepsLargest) {
    throw unsupported(`comdat ${comdat.selection}`);
  }
  // A leading byte of 1 asks for no mangling, which only some formats have.
  const name =
    spelling.startsWith('\x01') && !context.machine.target.objectFormat?.globalPrefix ? spelling.slice(1) : spelling;
  if (context.module.globals.has(name)) throw context.error(`two globals have the symbol ${showName('', name)}`);
  const symbol = createSymbol(global, name);
  if (typeof global.name === 'number') symbol.number = global.name;
  symbol.linkage = linkage;
  symbol.visibility = global.visibility;
  symbol.dsoLocal = global.dsoLocal;
  symbol.unnamedAddress = global.unnamedAddress;
  symbol.addressSpace = global.type.addressSpace;
  symbol.threadLocal = global.threadLocal && TLS_MODELS[global.threadLocal];
  symbol.section = global.section;
  symbol.retained = findMetadata(global.metadata, 'associated') !== undefined;
  symbol.comdat = comdat?.selection === 'nodeduplicate' ? undefined : comdat?.name;
  symbol.keepsLargest = keepsLargest;
  for (const [keyword] of global.clauses) symbol.dllStorage ??= DLL_STORAGE.get(keyword);
  symbol.align = global.align || 1;
  symbol.position = global.position;
  context.symbols.set(global, symbol);
  context.module.globals.set(name, symbol);
}

function createSymbol(global: IRGlobal, name: string): GlobalSymbol {
  if (global.kind === 'variable') return new GlobalVariable(name);
  if (global.kind !== 'function') return Object.assign(new GlobalAlias(name), { isIndirect: global.kind === 'ifunc' });
  const symbol = new GlobalFunction(name);
  symbol.callingConvention = global.convention;
  symbol.attributes = global.attributes.all;
  symbol.hasBody = global.bodyStart !== undefined && global.linkage !== 'available_externally';
  return symbol;
}

function defineVariable(context: ModuleContext, global: IRGlobal, symbol: GlobalVariable): void {
  const { valueType, initializer, align, section } = global;
  symbol.constant = global.constant;
  symbol.isExternallyInitialized = global.clauses.some(([keyword]) => keyword === 'externally_initialized');
  if (initializer === undefined && valueType.opaque) return;
  const layout = context.layouts.of(valueType);
  if (layout.size >= 2 ** context.module.machine.dataLayout.pointerType().bits) {
    throw context.error(`${layout.size} bytes do not fit in the address space`);
  }
  symbol.size = layout.size;
  if (initializer === undefined || global.linkage === 'available_externally') {
    symbol.align = align || layout.align;
    return;
  }
  if (align === 0) symbol.align = Math.max(layout.preferredAlign, layout.size > LARGE_ALIGN ? LARGE_ALIGN : 1);
  else if (section === undefined) symbol.align = Math.max(align, layout.align);
  symbol.isUndefined = initializer.kind === 'undef' || initializer.kind === 'poison';
  symbol.data = layOutData(context, initializer);
}

function defineEntryData(context: ModuleContext, global: IRGlobal, symbol: GlobalFunction): void {
  const { codeAlign } = context.machine;
  for (const keyword of ['prefix', 'prologue'] as const) {
    const constant = global[keyword];
    if (constant === undefined) continue;
    if (context.layouts.of(constant.type).size % codeAlign !== 0)
      throw context.error(`${keyword} data must take a multiple of ${codeAlign} bytes, to keep the code aligned`);
    symbol[keyword] = layOutData(context, constant);
  }
}

function defineAlias(context: ModuleContext, { initializer }: IRGlobal, alias: GlobalAlias): void {
  const target = initializer && evaluate(context, initializer);
  if (target?.symbol === undefined || target.symbol.kind === 'block-address' || target.base !== undefined) {
    throw context.error('an alias must stand for a global, or a place within one');
  }
  alias.aliasee = target.symbol;
  alias.offset = Number(BigInt.asIntN(context.machine.dataLayout.indexType(alias.addressSpace).bits, target.offset));
}

/** Makes each alias name a definition or an indirect function directly, and each of those its resolver. */
function resolveAliases({ module, ir }: ModuleContext): void {
  for (const symbol of module.globals.values()) {
    if (symbol.kind !== 'alias') continue;
    const chain = new Set([symbol]);
    let target = symbol.aliasee;
    for (; target?.kind === 'alias' && !target.isIndirect && !chain.has(target); target = target.aliasee)
      chain.add(target);
    const isCode = target?.kind === 'function' && target.hasBody;
    if (symbol.isIndirect && (!isCode || [...chain].some(({ offset }) => offset !== 0)))
      throw ir.source.error(symbol.position, 'the resolver of an ifunc must be a function that this module defines');
    if (target?.kind === 'alias' ? !target.isIndirect : !isCode && !(target?.kind === 'variable' && target.data))
      throw ir.source.error(symbol.position, 'an alias must lead to a definition in the same module');
    let offset = 0;
    for (const alias of [...chain].reverse()) {
      alias.offset = offset += alias.offset;
      alias.aliasee = target;
    }
  }
}

/** Each entry is `{ i32 priority, ptr function, ptr key }`. */
function readInitializers(context: ModuleContext, name: string, into: StaticInitializer[]): void {
  const list = context.ir.findGlobal(name);
  if (list?.initializer?.kind !== 'elements') return;
  context.position = list.position;
  for (const entry of list.initializer.value) {
    if (entry.kind === 'zero') continue;
    const fields = entry.kind === 'elements' ? entry.value.map((field) => evaluate(context, field)) : [];
    if (fields.length < 2) throw context.error(`each entry of @${name} must have a priority and a function`);
    const [, callee, key] = fields.map(({ symbol }) => (symbol?.kind === 'block-address' ? undefined : symbol));
    if (callee !== undefined) into.push({ priority: Number(fields[0].offset), function: callee, key });
  }
}

function listedIn(context: ModuleContext, name: string): GlobalSymbol[] {
  const list = context.ir.findGlobal(name);
  if (list?.initializer?.kind !== 'elements') return [];
  context.position = list.position;
  return list.initializer.value.flatMap((entry) => {
    const { symbol } = evaluate(context, entry);
    return symbol && symbol.kind !== 'block-address' ? symbol : [];
  });
}
