// usage: main.js FILE                   Builds the program for this machine, and runs it.
//        main.js TRIPLE FILE            Prints the program's assembly.
//        main.js TRIPLE FILE PROGRAM    Writes an executable.
// -g, before the others, makes the program one for a debugger, and does not optimise it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GiselError, type ModuleSource, type Pipeline, createPipeline } from '@gisel/core';
import { build } from '@gisel/link';
import { hostTriple } from '@gisel/link/system';
import { aarch64 } from '@gisel/target-aarch64';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import riscv from 'gisel-target-riscv';
import { compile } from './compiler.js';

const debugs = process.argv[2] === '-g';
const args = process.argv.slice(debugs ? 3 : 2);

const read = (file: string): ModuleSource => compile(debugs ? resolve(file) : file, readFileSync(file, 'utf8'), debugs);

function pipelineFor(triple: string): Pipeline {
  const target = [x86, aarch64, mips, riscv].find(({ architectures }) => architectures.includes(triple.split('-')[0]));
  if (!target) throw new GiselError('give a triple for x86-64, AArch64, MIPS or RISC-V');
  return createPipeline({ target, triple, optLevel: debugs ? 0 : 3 });
}

function run(file: string): void {
  if (process.platform === 'darwin') {
    throw new GiselError(`on a Mac, put ${hostTriple()} before the file, and give the assembly that is printed to cc`);
  }
  const executable = build(pipelineFor(hostTriple()), read(file));
  const folder = mkdtempSync(join(tmpdir(), 'toy-'));
  const path = join(folder, process.platform === 'win32' ? 'program.exe' : 'program');
  writeFileSync(path, executable, { mode: 0o700 });
  const { status, signal, error } = spawnSync(path, { stdio: 'inherit' });
  rmSync(folder, { recursive: true });
  if (status === null) throw error ?? new GiselError(`the program was ended by ${signal ?? 'a signal'}`);
  process.exitCode = status;
}

try {
  if (args.length === 1) run(args[0]);
  else if (args.length === 2) process.stdout.write(pipelineFor(args[0]).emitAssembly(read(args[1])));
  else if (args.length === 3) writeFileSync(args[2], build(pipelineFor(args[0]), read(args[1])), { mode: 0o777 });
  else throw new GiselError('give a file to run, or a triple, a file and perhaps a program to write');
} catch (error) {
  if (!(error instanceof GiselError || (error instanceof Error && 'syscall' in error))) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
