// Checks the options of a pipeline, and fills in their defaults.
import type { CodegenOptions, PipelineOptions } from '../contracts/options.js';
import { GiselError } from '../diagnostics.js';
import { checkOptions, hasMethod, isRecord, wrongArgument } from '../support/arguments.js';

const OPTION_TYPES: Readonly<Record<keyof PipelineOptions, string>> = {
  target: 'object',
  optLevel: 'number',
  relocationModel: 'string',
  plugins: 'array',
  triple: 'string',
  cpu: 'string',
  features: 'string',
  matchLLVM: 'boolean',
  verify: 'boolean',
  explainRules: 'boolean',
  keepGoing: 'boolean',
  settings: 'object',
  combines: 'object',
  listener: 'object',
  onDiagnostic: 'function',
};

export function checkPipelineOptions(options: PipelineOptions): void {
  if (isRecord(options) && !hasMethod(options.target, 'dataLayout'))
    throw wrongArgument('target', 'what a target package exports', options.target);
  checkOptions(options, OPTION_TYPES);
  for (const plugin of options.plugins ?? [])
    if (!isRecord(plugin)) throw wrongArgument('each plugin', 'an object', plugin);
}

export function codegenOptions(options: Partial<CodegenOptions>): CodegenOptions {
  const { optLevel = 2, cpu = '', features = '', relocationModel = 'static' } = options;
  const { matchLLVM = false, verify = false, explainRules = false, settings = {} } = options;
  checkChoice('optLevel', optLevel, [0, 1, 2, 3]);
  checkChoice('relocationModel', relocationModel, ['static', 'pic']);
  return { optLevel, cpu, features, relocationModel, matchLLVM, verify, explainRules, settings };
}

/** Callers in plain JavaScript have no type checker to tell them. */
function checkChoice<T>(name: string, value: T, choices: readonly T[]): void {
  if (choices.includes(value)) return;
  throw new GiselError(`${name} must be one of ${JSON.stringify(choices)}, not ${JSON.stringify(value)}`);
}
