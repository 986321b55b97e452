import type { ModuleSource, Pipeline } from '@gisel/core';
import type { InputFile } from './input/elf.js';
import { type LinkOptions, checkLinkable, link } from './link.js';

/** A module to compile, or an object file or shared library. */
export type BuildInput = ModuleSource | InputFile;

/** Compiles the modules and links them with the files, into an executable. */
export function build(
  pipeline: Pipeline,
  inputs: BuildInput | readonly BuildInput[],
  options?: LinkOptions,
): Uint8Array {
  const files = [inputs].flat().map((input, i): InputFile => {
    if (!('open' in input)) return input;
    checkLinkable(pipeline.machineFor(input.triple).triple);
    return { name: `module ${i + 1}`, bytes: pipeline.emitObject(input) };
  });
  return link(files, options);
}
