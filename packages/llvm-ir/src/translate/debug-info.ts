/** Finds source lines in the metadata that `-g` adds. A location is looked up when its code is emitted, and once. */
import type { DebugInfo, GlobalSymbol, SourceLine } from '@gisel/core';
import { type Metadata, type MetadataNode, findMetadata } from '../model/module.js';
import type { ModuleContext } from './module-context.js';

/** As DWARF 4 knows them: it has no number for a later standard of C or C++. */
const LANGUAGES: readonly (readonly [RegExp, number])[] = [
  [/^DW_LANG_C_plus_plus/, 0x04],
  [/^DW_LANG_C\d*$/, 0x0c],
  [/^DW_LANG_OpenCL$/, 0x15],
  [/^DW_LANG_Rust$/, 0x1c],
];

const asNode = (value: Metadata | undefined): MetadataNode | undefined =>
  typeof value === 'object' && value?.kind === 'node' ? value : undefined;

const fieldOf = (node: MetadataNode | undefined, name: string): Metadata | undefined =>
  node?.operands[node.fields.indexOf(name)];

/** DWARF ends a string at its first zero. */
function textOf(node: MetadataNode | undefined, name: string): string {
  const value = fieldOf(node, name);
  return typeof value === 'string' ? value.split('\0')[0] : '';
}

const numberOf = (node: MetadataNode | undefined, name: string): number => Math.max(0, Number(textOf(node, name)) | 0);
const fileOf = (scope: MetadataNode | undefined): MetadataNode | undefined => asNode(fieldOf(scope, 'file'));

/** Remarks and profiles keep locations in a unit that asks for no output. */
const wantsLines = (unit: MetadataNode | undefined): boolean =>
  unit !== undefined && !['', 'NoDebug'].includes(textOf(unit, 'emissionKind'));

export function readDebugInfo({ ir, symbols }: ModuleContext): DebugInfo | undefined {
  const unit = ir.namedMetadata.get('llvm.dbg.cu')?.nodes.map(asNode).find(wantsLines);
  if (!unit) return undefined;
  const directory = textOf(fileOf(unit), 'directory');

  function lineIn(scope: MetadataNode | undefined, line: number, column: number): SourceLine | undefined {
    const [name, folder] = [textOf(fileOf(scope), 'filename'), textOf(fileOf(scope), 'directory')];
    if (name === '') return undefined;
    const standsAlone = folder === '' || folder === directory || /^([A-Za-z]:)?[/\\]/.test(name);
    return { file: standsAlone ? name : `${folder}/${name}`, line, column };
  }

  const starts = new Map<GlobalSymbol, SourceLine | undefined>();
  for (const [global, symbol] of symbols) {
    const subprogram = findMetadata(global.metadata, 'dbg');
    if (!wantsLines(asNode(fieldOf(subprogram, 'unit')))) continue;
    // What the compiler wrote itself, such as an initialiser, has no line, but may hold code that has.
    starts.set(symbol, lineIn(subprogram, numberOf(subprogram, 'scopeLine') || numberOf(subprogram, 'line') || 1, 0));
  }

  const lines = new Map<string, SourceLine | undefined>();
  return {
    file: textOf(fileOf(unit), 'filename'),
    directory,
    producer: textOf(unit, 'producer'),
    language: LANGUAGES.find(([pattern]) => pattern.test(textOf(unit, 'language')))?.[1] ?? 0,
    startOf: (symbol) => starts.get(symbol),
    lineOf({ debugLocation }) {
      if (!debugLocation) return undefined;
      const { text } = debugLocation;
      if (!lines.has(text)) {
        const location = ir.metadata.get(Number(text.slice(1)));
        const [scope, line] = [asNode(fieldOf(location, 'scope')), numberOf(location, 'line')];
        lines.set(text, line === 0 ? undefined : lineIn(scope, line, numberOf(location, 'column')));
      }
      return lines.get(text);
    },
  };
}
