// Adds code and locations to the tree. A function that has code in one place only carries them itself. One that is also
// inlined stays abstract, and each copy of it is a concrete instance, whose entries refer to the abstract ones.
import type { DebugEntry } from '../ir/debug-info.js';
import type { DwarfFile } from './file.js';
import { Op } from './names.js';
import type { Scope } from './scopes.js';
import { Die, type Tree } from './tree.js';

const INLINED = 1;

/** Each scope comes after its parent. It completes the tree. */
export function addInstances(file: DwarfFile, tree: Tree, scopes: readonly Scope[]): void {
  const abstract = new Set<DebugEntry>();
  for (const { entry, parent, call, variables } of scopes) {
    if (!parent || call) tree.add(entry);
    if (call) abstract.add(entry);
    for (const [variable] of variables) tree.add(variable);
  }
  tree.complete();
  for (const entry of abstract) tree.add(entry).attributes.inline = INLINED;

  const taken = new Set<Die>();
  function instance(origin: Die, parent: Die, isOwn: boolean, tag = origin.tag): Die {
    if (isOwn && !taken.has(origin)) {
      taken.add(origin);
      return origin;
    }
    const die = parent.adopt(new Die(tag, origin.entry));
    die.attributes.abstract_origin = origin;
    return die;
  }

  const frameBase = file.createContents();
  frameBase.bytes.integer(1, Op.frameAddress);
  const dies = new Map<Scope | undefined, Die>();
  for (const scope of scopes) {
    const { entry, call, ranges, variables } = scope;
    const [origin, parent] = [tree.find(entry), dies.get(scope.parent) ?? tree.unit];
    // A block that declares nothing is left out.
    let die = parent;
    if (origin) {
      const isOwn = scope.parent ? origin.parent === parent : !abstract.has(entry);
      die = call ? instance(origin, parent, false, 'inlined_subroutine') : instance(origin, parent, isOwn);
      Object.assign(
        die.attributes,
        file.describeCode(ranges),
        call && { call_file: call.file || undefined, call_line: call.line, call_column: call.column || undefined },
        !scope.parent && file.module.machine.target.frame && { frame_base: frameBase },
      );
    }
    dies.set(scope, die);
    for (const [variable, location] of variables) {
      const declared = tree.add(variable);
      instance(declared, die, declared.parent === die).attributes.location = location;
    }
  }
}
