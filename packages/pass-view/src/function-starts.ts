import { type ByteString, toByteString } from '@gisel/core';
import { languageOf } from './syntax.js';

const IN_ASSEMBLY = /^\s+\S+ -- Begin function (.*)/;
const IN_MIR = /^name: +['"]?(.*?)['"]?$/;

/** As a comment in assembly shows it. Names that differ only in other bytes are told apart by their order. */
const printable = (name: ByteString): string => name.replace(/[^ -~]/g, '?');

/** The line of the output on which each function starts, if it is there. */
export function functionStarts(names: readonly ByteString[], output: string): (number | undefined)[] {
  const pattern = languageOf(output) === 'mir' ? IN_MIR : IN_ASSEMBLY;
  const starts = new Map(names.map((name): [string, number[]] => [printable(name), []]));
  output.split('\n').forEach((line, i) => {
    const name = pattern.exec(line)?.[1];
    if (name !== undefined) starts.get(printable(toByteString(name)))?.push(i + 1);
  });
  return names.map((name) => starts.get(printable(name))?.shift());
}
