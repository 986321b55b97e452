// From the bytes of a code object to its memory image and its kernels. Whatever the bytes, it gives one or throws
// a SimulatorError.
import { fail, hex } from '../errors.js';
import { PROCESSORS, type Processor } from '../processors.js';
import { DESCRIPTOR_SIZE, readDescriptor, type Descriptor } from './descriptor.js';
import { Bytes, malformed, readElf } from './elf.js';
import { buildImage, type Image } from './image.js';
import { readMetadata, type KernelMetadata } from './metadata.js';

export interface Kernel extends KernelMetadata, Descriptor {
  /** Where the descriptor is in the image. */
  readonly offset: number;
}

export interface Program {
  readonly processor: Processor;
  readonly image: Image;
  readonly kernels: readonly Kernel[];
}

export function loadProgram(data: Uint8Array): Program {
  const elf = readElf(data);
  const machine = elf.flags & 0xff;
  const processor =
    PROCESSORS.find((candidate) => candidate.machine === machine) ??
    fail(`processor ${hex(machine)} is not simulated: compile for ${PROCESSORS.map(({ name }) => name).join(', ')}`);
  const image = buildImage(elf);
  const memory = new Bytes(image.bytes, 'the section of a kernel descriptor');
  const offsets = new Map(image.symbols.map(({ name, offset }) => [name, offset]));
  const kernels = readMetadata(elf).map((metadata) => {
    const offset = offsets.get(metadata.symbol) ?? malformed(`the descriptor '${metadata.symbol}' is missing`);
    const descriptor = readDescriptor(memory.slice(offset, DESCRIPTOR_SIZE, 'a kernel descriptor'), processor.gen);
    return { ...metadata, ...descriptor, offset };
  });
  return { processor, image, kernels };
}
