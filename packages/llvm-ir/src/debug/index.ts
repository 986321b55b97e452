/** Reads the metadata that `-g` adds. It is bundled apart, so that other compiles need not load it. */
import type { DebugInfo, DebugVariable, GlobalSymbol, VariablePiece } from '@gisel/core';
import { type IRGlobal, asNode, findMetadata } from '../model/module.js';
import type { ModuleContext } from '../translate/module-context.js';
import { Entries, type Entry } from './entries.js';
import { type Node, listOf, nodeOf, numberOf, textOf } from './fields.js';
import { findLocals } from './locals.js';
import { Locations } from './locations.js';
import { pieceOf } from './pieces.js';
import type { EntryTranslator } from './places.js';

/** As DWARF 4 knows them: it has no number for a later standard of C or C++. */
const LANGUAGES: readonly (readonly [RegExp, number])[] = [
  [/^DW_(LANG|LNAME)_C_plus_plus/, 0x04],
  [/^DW_(LANG|LNAME)_C\d*$/, 0x0c],
  [/^DW_LANG_OpenCL$/, 0x15],
  [/^DW_LANG_Rust$/, 0x1c],
];

/** Remarks and profiles keep locations in a unit that asks for no output. */
const wantsLines = (unit: Node | undefined): unit is Node => !['', 'NoDebug'].includes(textOf(unit, 'emissionKind'));
const wantsAll = (unit: Node | undefined): boolean => textOf(unit, 'emissionKind') === 'FullDebug';

/** The units of a module that was linked from several become one, under the name of the first. */
export function readDebugInfo(context: ModuleContext, translateParameters: EntryTranslator): DebugInfo | undefined {
  const { ir, symbols } = context;
  const units = ir.namedMetadata.get('llvm.dbg.cu')?.nodes.map(asNode).filter(wantsLines) ?? [];
  const first = units.at(0);
  if (!first) return undefined;
  const directory = textOf(nodeOf(first, 'file'), 'directory');
  const entries = new Entries(ir.source, directory);
  const locations = new Locations(ir, entries);
  const sources = { context, entries, locations, translateParameters };
  const language = textOf(first, 'language') || textOf(first, 'sourceLanguageName');

  const functions = new Map<GlobalSymbol, { owner: IRGlobal; subprogram: Node }>();
  for (const [owner, symbol] of symbols) {
    const subprogram = findMetadata(owner.metadata, 'dbg');
    if (subprogram && wantsLines(nodeOf(subprogram, 'unit'))) functions.set(symbol, { owner, subprogram });
  }
  return {
    file: textOf(nodeOf(first, 'file'), 'filename'),
    directory,
    producer: textOf(first, 'producer'),
    language: LANGUAGES.find(([pattern]) => pattern.test(language))?.[1] ?? 0,
    startOf(symbol) {
      const node = functions.get(symbol)?.subprogram;
      // What the compiler wrote itself, such as an initialiser, has no line, but may hold code that has.
      const start = locations.at(node, numberOf(node, 'scopeLine') || numberOf(node, 'line') || 1, 0);
      return start?.line && start.scope.tag === 'subprogram' ? start : undefined;
    },
    resolve: (location) => locations.resolve(location),
    localsOf(fn) {
      const found = functions.get(fn.symbol);
      const isWanted = found?.owner.bodyStart !== undefined && wantsAll(nodeOf(found.subprogram, 'unit'));
      return isWanted ? findLocals(sources, found.owner, fn) : [];
    },
    globals: () => findGlobals(context, entries, units.filter(wantsAll)),
    retained() {
      const ofUnits = units.filter(wantsAll).flatMap((unit) => RETAINED.flatMap((field) => listOf(unit, field)));
      const local = [...functions.values()].flatMap(({ subprogram }) => listOf(subprogram, 'retainedNodes'));
      const all = [...ofUnits, ...local.filter(({ tag }) => tag === 'DIImportedEntity')];
      return all.flatMap((node) => entries.of(node) ?? []);
    },
  };
}

const RETAINED = ['enums', 'retainedTypes', 'imports'];

/** One that an optimiser has removed may still be a constant, and one that it has split has several symbols. */
function findGlobals({ symbols }: ModuleContext, entries: Entries, units: readonly Node[]): DebugVariable[] {
  const bases = new Map<Node, GlobalSymbol | undefined>();
  for (const unit of units) for (const node of listOf(unit, 'globals')) bases.set(node, undefined);
  for (const [global, symbol] of units.length > 0 ? symbols : []) {
    for (let list = global.metadata; list; list = list.next)
      if (list.name === 'dbg' && symbol.kind === 'variable') bases.set(list.node, symbol);
  }
  const variables = new Map<Entry, VariablePiece[]>();
  for (const [node, symbol] of bases) {
    const entry = entries.of(node);
    const base = symbol?.kind === 'variable' ? symbol : undefined;
    const piece = pieceOf({ base, operations: [] }, nodeOf(node, 'expr'), false);
    if (entry && !variables.has(entry)) variables.set(entry, []);
    if (entry && piece && (base || piece.isValue)) variables.get(entry)?.push(piece);
  }
  return Array.from(variables, ([entry, pieces]) => ({ entry, pieces }));
}
