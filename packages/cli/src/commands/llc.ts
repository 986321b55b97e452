// `gisel llc`. Nothing is written for an input until all of it has been compiled.
import type { ToolIO } from '@gisel/filecheck/runner';
import { parseCommandLine } from '../command-line.js';
import { CommandExit } from '../errors.js';
import { displayName } from '../files.js';
import type { Host } from '../host.js';
import { Batch } from '../jobs/batch.js';
import { locateExtensions } from '../llc/extensions.js';
import { type Flags, SYNTAX } from '../llc/flags.js';
import { choosePasses } from '../llc/pipeline-options.js';

function outputName({ o, filetype }: Flags, input: string): string {
  return o ?? (input === '-' ? '-' : input.replace(/\.(?:ll|mir)$/, '') + (filetype === 'obj' ? '.o' : '.s'));
}

export async function run(args: readonly string[], io: ToolIO, host: Host): Promise<number> {
  const { flags, operands } = parseCommandLine(SYNTAX, args, io);
  const { html } = flags;
  const { files } = host;
  const inputs = operands.length > 0 ? operands : ['-'];
  const forOne = (['o', 'html'] as const).find((name) => flags[name] !== undefined);
  if (forOne && inputs.length > 1)
    throw new CommandExit(`-${forOne} names one file, but there are ${inputs.length} inputs`);
  // Flags that contradict each other are refused once, before anything is read.
  choosePasses(flags);

  const writes = flags.filetype !== 'null';
  const outputs = [
    ...(writes ? inputs.map((input) => outputName(flags, input)) : []),
    ...(html === undefined ? [] : [html]),
  ];
  await files.checkOutputs([...inputs, ...locateExtensions(flags.load, io.cwd)], outputs);
  if (html !== undefined) await files.checkPage(html);

  // Threads take whole inputs, where there are several.
  const flagsOfEach = inputs.length > 1 ? { ...flags, j: 1 } : flags;
  return new Batch('llc', inputs, flags, io, host).forEachInput(async (input, perform, messages) => {
    const bytes = await files.read(input);
    const { status, output, page, summary } = await perform({
      kind: 'llc',
      name: displayName(input),
      bytes,
      flags: flagsOfEach,
    });
    const destination = outputName(flags, input);
    const isWanted = status === 0 || (destination === '-' && typeof output === 'string');
    if (writes && output !== undefined && isWanted) await files.write(destination, output, false);
    if (html !== undefined && page !== undefined) await files.write(html, page, false);
    if (summary) messages.stderr(summary);
    return status;
  });
}
