// `gisel run`: launches one kernel of an AMDGPU code object on the simulator.
import type { ToolIO } from '@gisel/filecheck/runner';
import { loadCodeObject, SimulatorError, type KernelArgument } from '@gisel/sim-amdgpu';
import { count, parseCommandLine, repeated, text, toggle } from '../command-line.js';
import { CommandExit } from '../errors.js';
import { checkOutputs, displayName, readInput, writeOutput } from '../files.js';

export const SYNTAX = {
  name: 'run',
  description: 'Runs a kernel of an AMDGPU code object, or of an object file, on the simulator.',
  operands: '<file>',
  flags: {
    kernel: text('name', 'the kernel, if there are several'),
    groups: repeated(count('how many work-groups: X[,Y,Z] (1)'), ','),
    'group-size': repeated(count('how many work-items in each: X[,Y,Z] (1)'), ','),
    arg: repeated(
      text(
        'kind:value',
        'the next argument: buffer:IN[:OUT], zeros:BYTES[:OUT], local:BYTES, bytes:HEX, ' +
          'or a number such as u32:7 (u8 to u64, i8 to i64, f32, f64)',
      ),
    ),
    'max-steps': count('stop after this many wave instructions (100000000)'),
    'stack-size': count('bytes of stack for each lane of a kernel that recurses (16384)'),
    stats: toggle('print how many wave instructions were executed'),
  },
};

const MAX_ZEROS = 2 ** 30;

/** With the files that its buffer comes from, and is to be saved in. */
type Argument = KernelArgument & { readonly input?: string; readonly output?: string };

function integerBytes(value: string, width: number, isSigned: boolean): Uint8Array | undefined {
  const parts = /^(-?)(\d+|0x[\da-f]+)$/i.exec(value);
  if (!parts) return undefined;
  const number = parts[1] ? -BigInt(parts[2]) : BigInt(parts[2]);
  if (number !== (isSigned ? BigInt.asIntN(width, number) : BigInt.asUintN(width, number))) return undefined;
  return new Uint8Array(BigInt64Array.of(number).buffer, 0, width / 8);
}

function valueBytes(kind: string, value: string): ArrayBufferView | undefined {
  if (/^[ui](?:8|16|32|64)$/.test(kind)) return integerBytes(value, Number(kind.slice(1)), kind.startsWith('i'));
  if (kind === 'bytes') return /^(?:[\da-f]{2})+$/i.test(value) ? Buffer.from(value, 'hex') : undefined;
  if (kind !== 'f32' && kind !== 'f64') throw new CommandExit(`there is no kind of argument '${kind}'; see --help`);
  const number = Number(value.replace(/inf$/i, 'Infinity'));
  if (value.trim() === '' || (Number.isNaN(number) && !/^nan$/i.test(value))) return undefined;
  return kind === 'f32' ? Float32Array.of(number) : Float64Array.of(number);
}

function parseArgument(spec: string, io: ToolIO): Argument {
  const [kind, value = '', ...rest] = spec.split(':');
  const [output, size] = [rest.at(0), /^\d+$/.test(value) ? Number(value) : Infinity];
  if (value !== '' && output !== '' && rest.length <= (kind === 'buffer' || kind === 'zeros' ? 1 : 0)) {
    if (kind === 'buffer') return { buffer: readInput(value, io), input: value, output };
    if (kind === 'zeros' || kind === 'local') {
      if (size <= MAX_ZEROS) return kind === 'local' ? { local: size } : { buffer: new Uint8Array(size), output };
    } else {
      const bytes = valueBytes(kind, value);
      if (bytes) return { value: bytes };
    }
  }
  throw new CommandExit(`'${spec}' is not a valid argument; see --help`);
}

export function run(commandLine: readonly string[], io: ToolIO): number {
  const { flags, operands } = parseCommandLine(SYNTAX, commandLine, io);
  const [file] = operands;
  const args = flags.arg.map((spec) => parseArgument(spec, io));
  checkOutputs(
    [file, ...args.flatMap(({ input }) => input ?? [])],
    args.map(({ output }) => output),
    io,
  );
  const orOne = (sizes: readonly number[]): readonly number[] => (sizes.length > 0 ? sizes : [1]);
  try {
    const { instructions } = loadCodeObject(readInput(file, io)).run({
      kernel: flags.kernel,
      groups: orOne(flags.groups),
      groupSize: orOne(flags['group-size']),
      args,
      maxSteps: flags['max-steps'],
      stackSize: flags['stack-size'],
    });
    if (flags.stats) io.stderr(`instructions: ${instructions}\n`);
  } catch (error) {
    if (!(error instanceof SimulatorError)) throw error;
    io.stderr(`${displayName(file)}: error: ${error.message}\n`);
    return 1;
  }
  for (const argument of args) {
    if ('buffer' in argument && argument.output) writeOutput(argument.output, argument.buffer as Uint8Array, io);
  }
  return 0;
}
