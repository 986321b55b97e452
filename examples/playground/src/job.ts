// What the page and its worker say to each other.
import type { Diagnostic } from '@gisel/core';
import type { Trace } from '@gisel/pass-view';

export interface Job {
  readonly text: string;
  readonly language: string;
  readonly triple: string;
  /** '' is the target's default. */
  readonly cpu: string;
  readonly level: string;
}

export interface Outcome {
  readonly trace: Trace;
  readonly diagnostics: readonly Diagnostic[];
  /** The processors of the job's target. */
  readonly cpus: readonly string[];
}

export const TRIPLES = ['mipsel-linux-gnu', 'mips-linux-gnu', 'amdgcn-amd-amdhsa', 'riscv64-linux-gnu'];

export const SAMPLE: Job = {
  text: `; The sum of the first n words, each divided by ten.
define i32 @sum(ptr %words, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%new, %loop]
  %at = getelementptr i32, ptr %words, i32 %i
  %word = load i32, ptr %at
  %tenth = udiv i32 %word, 10
  %new = add i32 %sum, %tenth
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %new
}
`,
  language: 'ir',
  triple: TRIPLES[0],
  cpu: '',
  level: '2',
};
