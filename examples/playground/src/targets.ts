// The menu of targets. The page must not import their code, so loading them is left to worker/load-target.ts.

export interface TargetEntry {
  readonly label: string;
  readonly triple: string;
  /** The triples in an input that belong to it. */
  readonly pattern: RegExp;
  readonly family: 'x86' | 'aarch64' | 'mips' | 'amdgpu' | 'riscv';
  /** The processor to start with, where the target's default has no encodings. */
  readonly cpu?: string;
}

export const TARGETS: readonly TargetEntry[] = [
  { label: 'x86-64 Linux', triple: 'x86_64-linux-gnu', pattern: /^x86_64/, family: 'x86' },
  { label: 'x86-64 Windows', triple: 'x86_64-w64-mingw32', pattern: /^x86_64.*-(win|mingw)/, family: 'x86' },
  { label: 'AArch64 Linux', triple: 'aarch64-linux-gnu', pattern: /^(aarch|arm)64/, family: 'aarch64' },
  { label: 'AArch64 macOS', triple: 'arm64-apple-macosx', pattern: /^(aarch|arm)64-apple/, family: 'aarch64' },
  { label: 'MIPS big-endian', triple: 'mips-linux-gnu', pattern: /^mips/, family: 'mips' },
  { label: 'MIPS little-endian', triple: 'mipsel-linux-gnu', pattern: /^mips\w*el\b/, family: 'mips' },
  { label: 'AMDGPU', triple: 'amdgcn-amd-amdhsa', pattern: /^amdgcn/, family: 'amdgpu', cpu: 'gfx900' },
  { label: 'RISC-V 64', triple: 'riscv64-linux-gnu', pattern: /^riscv64/, family: 'riscv' },
];

/** Later entries are the more particular. */
export const entryFor = (triple: string): TargetEntry | undefined =>
  TARGETS.findLast(({ pattern }) => pattern.test(triple));
