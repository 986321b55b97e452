// usage: main.js TRIPLE FILE     Prints the program's assembly.
import { readFileSync } from 'node:fs';
import { GiselError, createPipeline } from '@gisel/core';
import { mips } from '@gisel/target-mips';
import riscv from 'gisel-target-riscv';
import { compile } from './compiler.js';

const [triple = '', file = ''] = process.argv.slice(2);
const target = [mips, riscv].find(({ architectures }) => architectures.includes(triple.split('-')[0]));
try {
  if (!target || !file) throw new GiselError('give a MIPS or RISC-V triple, and then a file');
  process.stdout.write(createPipeline({ target, triple }).emitAssembly(compile(file, readFileSync(file, 'utf8'))));
} catch (error) {
  if (!(error instanceof GiselError || (error instanceof Error && 'syscall' in error))) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
