import { ModuleBuilder, T } from '@gisel/builder';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { aarch64 } from '@gisel/target-aarch64';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import riscv from '../../../examples/target-riscv/src/index.js';
import { type Toolchain, toolsFor } from '../../../test/support/programs.js';

export const TARGETS = { x86_64: x86, aarch64, mipsel: mips, mips, riscv64: riscv };
export const TOOLS = [...toolsFor(...Object.keys(TARGETS)), 'llc-22'];

/** A module whose `main` is built by `build`, which can print values. */
export function program(build) {
  const module = new ModuleBuilder();
  const printf = module.declareFunction('printf', { params: [T.ptr], result: T.i32, variadic: true });
  module.defineFunction('main', { params: [], result: T.i32 }, (f) => {
    build(f, module, (format, ...values) => f.call(printf, module.string(`${format}\n`), ...values));
    f.return(0);
  });
  return module;
}

/** The module's object by each way there is to make one. */
export function objectsOf(tools: Toolchain, module: ModuleBuilder, arch: string, triple = `${arch}-linux-gnu`) {
  const options = { target: TARGETS[arch], triple, verify: true };
  const [plain, optimising, full] = ([0, 2, 3] as const).map((optLevel) => createPipeline({ ...options, optLevel }));
  const ir = module.printIR(optimising);
  const abi = arch === 'riscv64' ? ['-mattr=+m,+a,+f,+d', '-target-abi=lp64d'] : [];
  return Object.entries({
    '-O0': tools.save(plain.emitObject(module)),
    '-O2': tools.save(optimising.emitObject(module)),
    '-O3': tools.save(full.emitObject(module)),
    'its IR under llc': tools.make('.o', ['llc-22', '-filetype=obj', '-mips-tail-calls', ...abi], ir),
    'its IR at -O3': tools.save(full.emitObject(parseIR(ir))),
  });
}
