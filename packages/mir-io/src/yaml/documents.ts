import type { SourceFile } from '@gisel/core';
import { readWithLibrary } from './library.js';
import { type YamlNode, isEmpty } from './nodes.js';
import { readPlainDocument } from './plain.js';

/** The documents of a file that are not empty. */
export function readDocuments(source: SourceFile): YamlNode[] {
  const documents: YamlNode[] = [];
  const markers = /(?:^|\n)(?:---|\.\.\.)(?!\S)/g;
  for (let start = 0, more = true; more; start = markers.lastIndex) {
    more = markers.test(source.text);
    const end = more ? markers.lastIndex - '---'.length : source.text.length;
    const document = readPlainDocument(source.text, start, end) ?? readWithLibrary(source, start, end);
    if (!isEmpty(document)) documents.push(document);
  }
  return documents;
}
