import { Builder, GlobalFunction, MachineFunction, Module, SourceFile, createPipeline } from '@gisel/core';
import { abstractCalls, neutralPipelines } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';

const machine = createPipeline(neutralPipelines()[0]).machineFor();

export function emptyFunction() {
  const module = new Module(machine, new SourceFile('test', ''));
  const fn = new MachineFunction(module, new GlobalFunction('f'));
  return { module, fn, b: new Builder(fn) };
}

export function translate(ir: string, triple = 'mipsel-linux-gnu') {
  return createPipeline({ target: mips, triple, plugins: [abstractCalls], verify: true }).runPasses(parseIR(ir), []);
}
