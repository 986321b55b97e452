// Any YAML at all, and the errors in it, by way of the `yaml` library.
import { type ByteString, type SourceFile, toByteString } from '@gisel/core';
import { type Document, type ParsedNode, isAlias, isScalar, isSeq, parseDocument } from 'yaml';
import { type Entry, MAX_DEPTH, type YamlNode, emptyScalar } from './nodes.js';

const TOO_DEEP = `YAML is nested more than ${MAX_DEPTH} deep`;

function parse(source: SourceFile, start: number, end: number): Document.Parsed {
  try {
    return parseDocument(source.text.slice(start, end), { schema: 'failsafe', prettyErrors: false });
  } catch (error) {
    // The library recurses, and has no limit of its own.
    throw error instanceof RangeError ? source.error(start, TOO_DEEP) : error;
  }
}

const valueOf = (quoted: string): string => parseDocument(quoted).toJS() as string;

/** The file is read as bytes, but an escape gives a character: those beyond ASCII are first spelled out in UTF-8. */
function unquote(quoted: ByteString): ByteString {
  const spellOut = (escape: string): string => {
    const character = valueOf(`"${escape}"`);
    return character > '\x7f' ? toByteString(character) : escape;
  };
  return valueOf(quoted.replace(/\\(?:x..|u....(?:\\u[dD][c-fC-F]..)?|U.{8}|.)/g, spellOut));
}

export function readWithLibrary(source: SourceFile, start: number, end: number): YamlNode {
  const document = parse(source, start, end);
  for (const { pos, message } of document.errors) throw source.error(start + pos[0], `invalid YAML: ${message}`);

  function convert(node: ParsedNode | null, near: number, depth: number): YamlNode {
    if (!node) return emptyScalar(near);
    const at = start + node.range[0];
    if (depth > MAX_DEPTH) throw source.error(at, TOO_DEEP);
    if (isAlias(node)) throw source.error(at, 'MIR has no YAML aliases');
    if (isSeq(node)) {
      return { kind: 'sequence', start: at, items: node.items.map((item) => convert(item, at, depth + 1)) };
    }
    if (isScalar(node)) {
      if (node.type === 'BLOCK_LITERAL') {
        const last = start + node.range[1];
        return { kind: 'literal', start: Math.min(source.text.indexOf('\n', at) + 1 || last, last), end: last };
      }
      const text = node.type === 'QUOTE_DOUBLE' ? unquote(source.text.slice(at, start + node.range[1])) : node.source;
      return { kind: 'scalar', start: at, text, quoted: node.type !== 'PLAIN' };
    }
    const entries = new Map<string, Entry>();
    for (const pair of node.items) {
      const key = convert(pair.key, at, depth + 1);
      if (key.kind !== 'scalar') throw source.error(key.start, 'expected a name as the key');
      entries.set(key.text, { keyStart: key.start, value: convert(pair.value, key.start, depth + 1) });
    }
    return { kind: 'mapping', start: at, entries };
  }

  return convert(document.contents, start, 0);
}
