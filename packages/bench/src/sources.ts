// The programs that are compiled, from Debian's packages, as clang's IR.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run } from './measure.js';

const DUKTAPE = '/usr/share/duktape/duktape.c';
const LUA = '/usr/share/cargo/registry/lua52-sys-0.1.2/lua/src';

export function installed(path: string): string {
  if (!existsSync(path)) throw new Error(`${path} is missing: on Debian, run scripts/install-tools`);
  return path;
}

/** Gives the file of IR, which is made once in `folder`. The level 'raw' is -O2 without the optimiser. */
export function toIR(source: string, triple: string, level: string, folder: string): string {
  const ir = join(folder, `${basename(source, '.c')}.${triple}.O${level}.ll`);
  const optimisation = level === 'raw' ? ['-O2', '-Xclang', '-disable-llvm-passes'] : [`-O${level}`];
  const flags = [`--target=${triple}`, ...optimisation, '-fno-pic', '-ffp-contract=off', '-w', '-S', '-emit-llvm'];
  if (!existsSync(ir)) run(['clang-22', ...flags, source, '-o', ir]);
  return ir;
}

/** One large file. */
export const duktape = (triple: string, level: string, folder: string): string =>
  toIR(installed(DUKTAPE), triple, level, folder);

/** An ordinary project: the 32 files of Lua's library. */
export const lua = (triple: string, level: string, folder: string): string[] =>
  readdirSync(installed(LUA))
    .filter((file) => file.endsWith('.c') && !/^luac?\.c$/.test(file))
    .map((file) => toIR(join(LUA, file), triple, level, folder));

/** LLVM's optimiser, without the vectorisers that gisel lacks. Gives the file of bitcode. */
export function optimiseWithOpt(ir: string): string {
  run(['opt-22', '-O2', '-vectorize-loops=false', '-vectorize-slp=false', ir, '-o', `${ir}.bc`]);
  return `${ir}.bc`;
}
