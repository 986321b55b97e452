// Cuts a compiler's output into functions, each in a form in which two compilers can be compared.

/** The text of each function, by its name. */
export type Listing = ReadonlyMap<string, string>;

const GIVEN_UP = /^failedISel: +true/m;

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter((line) => line !== '');

/** Numbers virtual registers by first appearance, as FileCheck's variables would. */
function renumber(text: string): string {
  const numbers = new Map<string, number>();
  return text.replace(/%\d+\b/g, (register) => {
    if (!numbers.has(register)) numbers.set(register, numbers.size);
    return `%${numbers.get(register) ?? 0}`;
  });
}

export const countGivenUp = (output: string): number => output.split(GIVEN_UP).length - 1;

/** Whole YAML documents, without the functions that the compiler gave up on. */
export function mirDocuments(output: string): Listing {
  return new Map(
    output.split(/^---.*\n/m).flatMap((document) => {
      const name = /^name: +(.*)$/m.exec(document)?.[1];
      return name === undefined || GIVEN_UP.test(document) ? [] : [[name, document.split(/^\.\.\.$/m)[0]]];
    }),
  );
}

const bodyOf = (document: string): string => renumber(linesOf(document.split(/^body: .*\n/m).at(1) ?? '').join('\n'));

/** Blocks and instructions. */
export const mirBodies = (output: string): Listing =>
  new Map(Array.from(mirDocuments(output), ([name, document]) => [name, bodyOf(document)]));

const assemblyListing =
  (functions: RegExp, isKept: (line: string) => boolean) =>
  (output: string): Listing =>
    new Map(
      Array.from(output.matchAll(functions), ([, name, body]) => [name, linesOf(body).filter(isKept).join('\n')]),
    );

/** Labels, instructions, comments and call frame information. */
export const mipsFunctions = assemblyListing(
  /^[ \t]*\.ent\s+(\S+)\n([^]*?)^[ \t]*\.end\s/gm,
  (line) => !/^\.(?:set|frame|f?mask)\b/.test(line),
);

/** Instructions alone. The header of a kernel for Mesa has lines such as `wavefront_size = 6`. */
export const amdgpuFunctions = assemblyListing(/^[ \t]*\.type\s+(\S+),@function\n([^]*?)^\.Lfunc_end/gm, (line) =>
  /^[a-z]+_\w+(?: (?!=)|$)/.test(line),
);
