// Runs a launch: one group after another, and within a group each wave in turn, until it ends, reaches a barrier or
// has had its share. An instruction is decoded when it is first reached.
import { checkLaunch } from '../arguments.js';
import { decode } from '../decode/decode.js';
import type { Instruction } from '../decode/decoding.js';
import { fail, hex, SimulatorError } from '../errors.js';
import type { Image } from '../loader/image.js';
import type { Kernel, Program } from '../loader/load.js';
import { IMAGE_BASE, LOCAL_BASE, Memory, Region } from '../machine/memory.js';
import { Status, type Wave } from '../machine/wave.js';
import { alignUp } from '../numbers.js';
import { coordinatesOf, findKernel, gridOf, volumeOf, type Launch } from './launch.js';
import { bytesOf, placeSegments } from './segments.js';
import { startWave, waveCountOf, type Dispatch } from './start-wave.js';

export interface RunStatistics {
  /** Each counts once for its wave, however many lanes are active. */
  readonly instructions: number;
}

const DEFAULT_MAX_STEPS = 1e8;
const DEFAULT_STACK_SIZE = 1 << 14;
const MAX_PRIVATE_SIZE = 1 << 18;
/** So that a wave which spins on another's store does not keep it from running. */
const STEPS_IN_A_TURN = 4096;

class Run {
  steps = 0;
  private readonly decoded = new Map<number, Instruction>();
  private readonly words: DataView;

  constructor(
    private readonly image: Image,
    private readonly dispatch: Dispatch,
    private readonly maxSteps: number,
  ) {
    this.words = new DataView(image.bytes.buffer);
  }

  group(id: readonly number[]): void {
    const { memory, segments } = this.dispatch;
    memory.map(new Region('local memory', LOCAL_BASE, segments.localSize));
    const waves = Array.from({ length: waveCountOf(this.dispatch) }, (_, index) => startWave(this.dispatch, id, index));
    while (waves.some(({ status }) => status !== Status.Ended)) {
      // A wave that has ended holds up no barrier.
      if (waves.every(({ status }) => status !== Status.Running)) {
        for (const wave of waves) if (wave.status === Status.AtBarrier) wave.status = Status.Running;
      }
      waves.forEach((wave, index) => this.turn(wave, index, id));
    }
  }

  private turn(wave: Wave, index: number, group: readonly number[]): void {
    wave.memory.map(wave.scratch);
    let offset = wave.pc - IMAGE_BASE;
    try {
      for (let left = STEPS_IN_A_TURN; left > 0 && wave.status === Status.Running; left--) {
        const next = wave.pc - IMAGE_BASE;
        if (!this.decoded.has(next) && !this.isCode(next)) fail(`execution leaves the code, for ${hex(wave.pc)}`);
        offset = next;
        const instruction = this.decoded.get(offset) ?? this.decodeAt(offset);
        if (++this.steps > this.maxSteps) fail(`the limit of ${this.maxSteps} steps is reached`);
        wave.scoreboard.check(instruction.reads, instruction.writes, instruction.queues);
        wave.pc += instruction.size;
        instruction.execute(wave);
      }
    } catch (error) {
      if (!(error instanceof SimulatorError)) throw error;
      fail(`${this.describe(offset)}: ${error.message}, in wave ${index} of group ${group.join(',')}`);
    }
  }

  private isCode(offset: number): boolean {
    return offset % 4 === 0 && this.image.code.some(({ start, end }) => offset >= start && offset + 4 <= end);
  }

  private decodeAt(offset: number): Instruction {
    const fetch = (index: number): number =>
      this.isCode(offset + 4 * index)
        ? this.words.getUint32(offset + 4 * index, true)
        : fail('the code ends within an instruction');
    const instruction = decode(this.dispatch.gen, this.dispatch.kernel, fetch);
    this.decoded.set(offset, instruction);
    return instruction;
  }

  private describe(offset: number): string {
    const before = this.image.symbols.filter((symbol) => symbol.isFunction && symbol.offset <= offset);
    const owner = before.sort((a, b) => a.offset - b.offset).at(-1);
    const place = owner ? `${owner.name}+${hex(offset - owner.offset)}` : hex(offset);
    const name = this.decoded.get(offset)?.name;
    return name ? `${place} (${name})` : place;
  }
}

function privateSizeOf(kernel: Kernel, { stackSize = DEFAULT_STACK_SIZE }: Launch): number {
  if (stackSize !== stackSize >>> 0) fail('the stack size must be a whole number of bytes');
  const size = kernel.hasScratch ? alignUp(kernel.privateSize + (kernel.hasDynamicStack ? stackSize : 0), 4) : 0;
  if (size > MAX_PRIVATE_SIZE) fail(`a lane needs ${size} bytes of private memory; there are ${MAX_PRIVATE_SIZE}`);
  return size;
}

export function runKernel(program: Program, launch: Launch): RunStatistics {
  checkLaunch(launch);
  const kernel = findKernel(program, launch.kernel);
  const { maxSteps, stackSize } = launch;
  const bytes = program.image.bytes.slice();
  for (const each of kernel.kind === 'init' ? [] : program.kernels) {
    if (each.kind === 'init')
      dispatchKernel(program, bytes, each, { groups: [1], groupSize: [1], args: [], maxSteps, stackSize });
  }
  return dispatchKernel(program, bytes, kernel, launch);
}

/** `bytes` is the image, whose variables the kernel changes. */
function dispatchKernel(
  { image, processor }: Program,
  bytes: Uint8Array,
  kernel: Kernel,
  launch: Launch,
): RunStatistics {
  const grid = gridOf(kernel, launch);
  const memory = new Memory();
  const loaded = memory.map(new Region('the code object', IMAGE_BASE, bytes.length, image.writableFrom));
  loaded.bytes.set(bytes);
  const segments = placeSegments(processor.gen, memory, kernel, grid, launch.args);
  const dispatch = { gen: processor.gen, kernel, grid, memory, segments, privateSize: privateSizeOf(kernel, launch) };
  const run = new Run(image, dispatch, launch.maxSteps ?? DEFAULT_MAX_STEPS);
  for (let group = 0; group < volumeOf(grid.groups); group++) run.group(coordinatesOf(group, grid.groups));
  for (const [buffer, { bytes, size }] of segments.buffers) bytesOf(buffer).set(bytes.subarray(0, size));
  bytes.set(loaded.bytes.subarray(0, bytes.length));
  return { instructions: run.steps };
}
