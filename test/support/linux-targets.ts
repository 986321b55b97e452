// The four Linux targets, as gisel compiles for them within the test's process, and as llc does.
import { type PipelineOptions, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { aarch64 } from '@gisel/target-aarch64';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import riscv from '../../examples/target-riscv/src/index.js';
import { type Toolchain, toolsFor } from './programs.js';

const TARGETS = { x86_64: x86, aarch64, mipsel: mips, riscv64: riscv };

export const LINUX_TARGETS = Object.keys(TARGETS);
export const LINUX_TOOLS = ['clang-22', 'llc-22', ...toolsFor(...LINUX_TARGETS)];

export const pipelineFor = (arch: string, options: Partial<PipelineOptions> = {}) =>
  createPipeline({ target: TARGETS[arch], triple: `${arch}-linux-gnu`, verify: true, ...options });

export const objectFor = (arch: string, ir: string, options: Partial<PipelineOptions> = {}) =>
  pipelineFor(arch, options).emitObject(parseIR(ir, { lazy: true }));

export function withLlc(tools: Toolchain, arch: string, ir: string) {
  const features = arch === 'riscv64' ? ['-mattr=+m,+a,+f,+d', '-target-abi=lp64d'] : [];
  return tools.make('.o', ['llc-22', `-mtriple=${arch}-linux-gnu`, ...features, '-filetype=obj'], ir);
}
