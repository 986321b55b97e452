import type { ModuleSource, Pipeline } from '@gisel/core';
import type { LinkOptions } from './options.js';
import type { InputFile } from './reader.js';
import { checkLinkable } from './systems.js';

/** A module to compile, or an object file or shared library. */
export type BuildInput = ModuleSource | InputFile;

export type Link = (files: readonly InputFile[], options?: LinkOptions) => Uint8Array;
export type Build = (
  pipeline: Pipeline,
  inputs: BuildInput | readonly BuildInput[],
  options?: LinkOptions,
) => Uint8Array;

export const buildWith =
  (link: Link): Build =>
  (pipeline, inputs, options) => {
    const files = [inputs].flat().map((input, i): InputFile => {
      if (!('open' in input)) return input;
      checkLinkable(pipeline.machineFor(input.triple).triple);
      return { name: `module ${i + 1}`, bytes: pipeline.emitObject(input) };
    });
    return link(files, options);
  };
