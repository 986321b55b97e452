import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const dist = (name: string) => new URL(`../dist/${name}.js`, import.meta.url);

// The type checker sees their sources, and so cannot tell that a name is missing from internal.ts.
test.each(['mid-level', 'latency', 'dwarf', 'coff', 'macho'])(
  'core exports all that the bundle %s takes from it',
  async (name) => {
    const lists = readFileSync(dist(name), 'utf8').matchAll(/import \{([^}]*)\} from "\.\/target\.js"/g);
    const taken = [...lists].flatMap(([, list]) => list.split(',').map((each) => each.trim().split(' ')[0]));
    const exported = await import(dist('target').href);
    expect(taken.length).toBeGreaterThan(5);
    expect(taken.filter((each) => !(each in exported))).toEqual([]);
  },
);
