// The registers of an aggregate, one for each leaf. It is a persistent tree, so that a chain of `insertvalue`s does not
// copy the whole list at each step.
import type { Reg } from '@gisel/core';

const WIDTH = 16;

type Node = Reg | readonly Node[];

export class RegisterList {
  private constructor(
    private readonly root: readonly Node[],
    /** How many registers lie under each child of the root. */
    private readonly stride: number,
    readonly length: number,
  ) {}

  static of(regs: readonly Reg[]): RegisterList {
    let level: readonly Node[] = regs;
    let stride = 1;
    for (; level.length > WIDTH; stride *= WIDTH) {
      const below = level;
      level = Array.from({ length: Math.ceil(below.length / WIDTH) }, (_, i) =>
        below.slice(i * WIDTH, (i + 1) * WIDTH),
      );
    }
    return new RegisterList(level, stride, regs.length);
  }

  slice(first = 0, count = this.length): Reg[] {
    const regs: Reg[] = [];
    for (let i = first; i < first + count; i++) {
      let node: Node = this.root;
      for (let stride = this.stride; typeof node !== 'number'; stride /= WIDTH)
        node = node[Math.floor(i / stride) % WIDTH];
      regs.push(node);
    }
    return regs;
  }

  /** With `regs` in place of those from `first` on. */
  with(first: number, regs: readonly Reg[]): RegisterList {
    const update = (children: readonly Node[], start: number, stride: number): Node[] =>
      children.map((child, i) => {
        const at = start + i * stride;
        if (at + stride <= first || at >= first + regs.length) return child;
        return typeof child === 'number' ? regs[at - first] : update(child, at, stride / WIDTH);
      });
    return new RegisterList(update(this.root, 0, this.stride), this.stride, this.length);
  }
}
