// usage: main.js FILE            Builds the program for this machine, and runs it.
//        main.js TRIPLE FILE     Prints the program's assembly.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GiselError, type ModuleSource, createPipeline } from '@gisel/core';
import { build } from '@gisel/link';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import riscv from 'gisel-target-riscv';
import { compile } from './compiler.js';

const read = (file: string): ModuleSource => compile(file, readFileSync(file, 'utf8'));

function run(file: string): void {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new GiselError('programs run on x86-64 Linux; here, give a triple before the file to see the assembly');
  }
  const executable = build(createPipeline({ target: x86, optLevel: 3 }), read(file));
  const folder = mkdtempSync(join(tmpdir(), 'toy-'));
  const path = join(folder, 'program');
  writeFileSync(path, executable, { mode: 0o700 });
  const { status, signal, error } = spawnSync(path, { stdio: 'inherit' });
  rmSync(folder, { recursive: true });
  if (status === null) throw error ?? new GiselError(`the program was ended by ${signal ?? 'a signal'}`);
  process.exitCode = status;
}

function print(triple: string, file: string): void {
  const target = [x86, mips, riscv].find(({ architectures }) => architectures.includes(triple.split('-')[0]));
  if (!target) throw new GiselError('give a triple for x86-64, MIPS or RISC-V');
  process.stdout.write(createPipeline({ target, triple, optLevel: 3 }).emitAssembly(read(file)));
}

const args = process.argv.slice(2);
try {
  if (args.length === 1) run(args[0]);
  else if (args.length === 2) print(args[0], args[1]);
  else throw new GiselError('give a file to run, or a triple and a file');
} catch (error) {
  if (!(error instanceof GiselError || (error instanceof Error && 'syscall' in error))) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
