// Reports each symbol that nothing defines, with the first function that wants it.
import { fromByteString } from '@gisel/core';
import { problem, throwAny } from './errors.js';
import type { Chunk, LinkSymbol } from './program.js';

interface Use {
  readonly chunk: Chunk;
  readonly offset: number;
}

function firstUses(chunks: readonly Chunk[], test: (symbol: LinkSymbol) => boolean): Map<LinkSymbol, Use> {
  const uses = new Map<LinkSymbol, Use>();
  for (const chunk of chunks)
    for (const { symbol, offset } of chunk.isLoaded ? chunk.relocations : [])
      if (test(symbol) && !uses.has(symbol)) uses.set(symbol, { chunk, offset });
  return uses;
}

/** `symbols` are for saying who wants one. */
export function checkDefined(chunks: readonly Chunk[], symbols: readonly LinkSymbol[]): void {
  const missing = firstUses(chunks, (symbol) => symbol.isRequired && !symbol.isDefined && !symbol.import);
  if (missing.size === 0) return;
  const lastFirst = symbols.toSorted((a, b) => b.value - a.value);
  const ownerOf = ({ chunk, offset }: Use): LinkSymbol | undefined =>
    lastFirst.find((each) => each.chunk === chunk && offset >= each.value && offset < each.value + each.size);
  // MinGW's code reaches a variable through a pointer of this name.
  const pointers = firstUses(chunks, ({ name }) => name.startsWith('.refptr.'));
  throwAny([...missing], ([{ name }, direct]) => {
    const pointer = ownerOf(direct);
    const use = (pointer && pointers.get(pointer)) ?? direct;
    const owner = ownerOf(use);
    const user = owner ? `'${fromByteString(owner.name)}'` : `the section '${use.chunk.name}'`;
    return problem(use.chunk.file, `'${fromByteString(name)}' is not defined, and ${user} uses it`);
  });
}
