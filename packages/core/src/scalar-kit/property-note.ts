// The note by which an ELF object says which protections its code has. A program has those that all its objects have.
import { SectionFlag } from '../contracts/mc-symbols.js';
import type { EmitterHook, ModuleOutput } from '../contracts/streamer.js';
import type { Module } from '../ir/module.js';

const NT_GNU_PROPERTY_TYPE_0 = 5;

/** `protections` are the module flags that stand for the bits of the property, lowest first. */
export const propertyNote =
  (property: number, protections: readonly string[]) =>
  ({ flags }: Module, { out }: ModuleOutput): EmitterHook[] => {
    const bits = protections.reduce((sum, name, bit) => sum + (flags.get(name) ? 1 << bit : 0), 0);
    const finish = (): void => {
      out.switchTo({ name: '.note.gnu.property', type: 'note', flags: SectionFlag.Alloc });
      out.align(8);
      for (const word of [4, 16, NT_GNU_PROPERTY_TYPE_0]) out.value(4, word);
      out.bytes(new TextEncoder().encode('GNU\0'));
      for (const word of [property, 4, bits, 0]) out.value(4, word);
    };
    return bits === 0 ? [] : [{ finish }];
  };
