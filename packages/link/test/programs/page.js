import { createPipeline } from '@gisel/core';
import { build } from '@gisel/link';
import { parseIR } from '@gisel/llvm-ir';
import { x86 } from '@gisel/target-x86';

export const compile = (ir) => [...build(createPipeline({ target: x86 }), parseIR(ir))];
