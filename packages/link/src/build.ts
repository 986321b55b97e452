import type { ModuleSource, Pipeline } from '@gisel/core';
import { checkOptions, hasMethod, wrongArgument } from '@gisel/core/target';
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

/** Callers in plain JavaScript have no type checker to tell them. */
export const withCheckedArguments =
  (link: Link): Link =>
  (files, options = {}) => {
    if (!Array.isArray(files)) throw wrongArgument('the files', 'an array', files);
    for (const file of files as (Partial<InputFile> | undefined)[])
      if (!(file?.bytes instanceof Uint8Array))
        throw wrongArgument('each input', 'a module, or a name with bytes', file);
    checkOptions(options, { libraries: 'array', findLibrary: 'function', runPaths: 'array' });
    return link(files, options);
  };

const isModule = (input: BuildInput): input is ModuleSource => hasMethod(input, 'open');

export const buildWith =
  (link: Link): Build =>
  (pipeline, inputs, options) => {
    if (!hasMethod(pipeline, 'emitObject')) throw wrongArgument('the pipeline', 'what createPipeline gives', pipeline);
    const files = [inputs].flat().map((input, i): InputFile => {
      if (!isModule(input)) return input;
      checkLinkable(pipeline.machineFor(input.triple).triple);
      return { name: `module ${i + 1}`, bytes: pipeline.emitObject(input) };
    });
    return link(files, options);
  };
