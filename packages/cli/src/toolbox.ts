// What RUN lines can use.
import type { Tool, Toolbox } from '@gisel/filecheck/runner';
import { runCommand } from './commands.js';
import { INTERNAL_ERROR_STATUS } from './errors.js';
import { allowInterrupts } from './interrupts.js';

const tool = (name: string): Tool => ({
  command: ['gisel', name],
  async run(args, io) {
    const status = await runCommand([name, ...args], io);
    await allowInterrupts();
    if (status === INTERNAL_ERROR_STATUS) throw new Error(`${name} crashed`);
    return status;
  },
});

export const toolbox: Toolbox = {
  tools: new Map([
    ['llc', tool('llc')],
    ['FileCheck', tool('filecheck')],
  ]),
  features: ['gisel', ...['aarch64', 'amdgpu', 'mips', 'x86'].map((target) => `${target}-registered-target`)],
};

export const workerScript = new URL('../dist/test-worker.js', import.meta.url);
