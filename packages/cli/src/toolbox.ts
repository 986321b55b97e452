// What RUN lines can use.
import type { Tool, Toolbox } from '@gisel/filecheck/runner';
import { invoke } from './commands.js';

const tool = (name: string): Tool => ({ command: ['gisel', name], run: (args, io) => invoke(name, args, io) });

export const toolbox: Toolbox = {
  tools: new Map([['FileCheck', tool('filecheck')]]),
  features: ['gisel', 'mips-registered-target', 'amdgpu-registered-target'],
};

export const workerScript = new URL('../dist/test-worker.js', import.meta.url);
